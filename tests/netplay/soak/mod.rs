//! Random matches on random links, with random faults. One seed gives the game, the inputs and
//! the faults.
//!
//! `SOAK_FRAMES` sets how many frames of matches to play, `SOAK_SEED` the first seed, and
//! `SOAK_GAME` one game to keep to. `SOAK_ONLY` repeats one seed's match.

mod faults;
mod laws;

use std::{collections::BTreeMap, env, fs, panic, path::Path};

use rollgas::{
    Catalog, Setup, Simulation,
    netplay::{Conditions, Session, SimulatedNetwork},
};

use self::faults::Faults;
use crate::{game::*, harness::*};

const SPECTATOR: u8 = 9;

/// Counts by name.
#[derive(Debug, Default)]
struct Totals(BTreeMap<String, u64>);

impl Totals {
    fn add(&mut self, name: &str, count: impl TryInto<u64>) {
        *self.0.entry(name.to_owned()).or_default() += count.try_into().ok().unwrap();
    }

    fn get(&self, name: &str) -> u64 {
        self.0.get(name).copied().unwrap_or(0)
    }
}

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: u32) -> u32 {
        self.0 = mix(self.0);
        (self.0 % u64::from(limit)) as u32
    }

    fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.below(all.len() as u32) as usize]
    }
}

/// The test game, every sample game, and a race that is decided well before `frames`. Each gets
/// the test game's command.
fn catalogs(frames: u32) -> Vec<(String, Catalog)> {
    let games = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("games")).unwrap();
    let mut paths: Vec<_> =
        games.map(|entry| entry.unwrap().path()).filter(|it| it.is_dir()).collect();
    paths.sort();
    let mut command = game(2).catalog().rules().commands["Mark"].clone();
    command.actions.clear();
    let with_command = |(name, catalog): (String, Catalog)| {
        let mut rules = catalog.rules().clone();
        rules.commands.insert("Mark".to_owned(), command.clone());
        (name, Catalog::bake(rules).unwrap())
    };
    let own = [("race", race(2, frames / 40)), ("test", game(2))];
    paths
        .iter()
        .map(|path| (path.file_name().unwrap().display().to_string(), Catalog::load(path).unwrap()))
        .chain(own.map(|(name, sim)| (name.to_owned(), sim.catalog().clone())))
        .filter(|it| env::var("SOAK_GAME").ok().is_none_or(|name| name == it.0))
        .map(with_command)
        .collect()
}

fn play(seed: u64, catalogs: &[(String, Catalog)], longest: u32, totals: &mut Totals) {
    let mut dice = Dice(seed);
    // The games are taken in turn, so that even a short run plays them all.
    let (name, catalog) = &catalogs[(seed % catalogs.len() as u64) as usize];
    let [fewest, most] = catalog.rules().game.players.unwrap_or([2, 8]).map(|it| it.clamp(2, 8));
    let players = dice.pick(&[2, 2, 3, 3, 4, 4, 5, 8]).clamp(fewest, most);
    let modes = &catalog.rules().modes;
    let mode = modes.keys().nth(dice.below(modes.len().max(1) as u32) as usize);
    let setup = mode.iter().fold(Setup::players(players).seed(seed), |it, mode| it.mode(mode));
    let sim = Simulation::new(catalog.clone(), setup).unwrap();
    let frames = longest / 2 + dice.below(longest / 2);
    let link = Conditions::default()
        .latency(dice.below(251) * MS)
        .jitter(dice.below(60) * MS)
        .loss_percent(dice.below(26) as i32)
        .duplicate_percent(dice.below(15) as i32);

    let network = SimulatedNetwork::new(link, seed);
    let mut test = TestMatch::empty(&sim, mashing(&sim, seed), frames, network);
    let is_empty = |at| at > 0 && mix(seed ^ u64::from(at) << 32).is_multiple_of(5);
    let places: Vec<_> = (0..players).map(|at| if is_empty(at) { EMPTY } else { at }).collect();
    let is_watched = dice.below(3) == 0;
    let mut faults = Faults::new(dice, link, players);
    for at in places.iter().copied().filter(|&at| at != EMPTY) {
        let session = faults.configure(seated(&places, at));
        test.join(
            at,
            if is_watched && at == 0 { session.spectator(SPECTATOR) } else { session },
            0,
        );
    }
    if is_watched {
        test.join(SPECTATOR, Session::watching(0), 0);
    }
    let checked = panic::catch_unwind(panic::AssertUnwindSafe(|| {
        faults.play(&mut test, totals);
        laws::check(&test, &faults, totals);
    }));
    if let Err(failure) = checked {
        eprintln!("{name}, {frames} frames, {link:?}\n{}", faults.log.join("\n"));
        for Peer { address, netplay, events, .. } in &test.peers {
            eprintln!("at {address}: {netplay:?} {events:?}");
        }
        panic::resume_unwind(failure);
    }
    totals.add("matches", 1);
    totals.add(&format!("matches of {name}"), 1);
}

#[test]
fn random_matches_never_desync_hang_crown_two_lose_a_command_or_repeat_a_cue() {
    let setting =
        |name, default| env::var(name).map_or(default, |it| it.parse::<u64>().expect(name));
    let (first, wanted) =
        (setting("SOAK_ONLY", setting("SOAK_SEED", 0)), setting("SOAK_FRAMES", 2500));
    let longest = if wanted < 20_000 { 600 } else { 3000 };
    let (catalogs, mut totals) = (catalogs(longest), Totals::default());
    let (mut seed, mut failed) = (first, Vec::new());
    while totals.get("frames") < wanted && failed.len() < 10 {
        let play = panic::AssertUnwindSafe(|| play(seed, &catalogs, longest, &mut totals));
        failed.extend(
            panic::catch_unwind(play)
                .err()
                .map(|_| seed)
                .inspect(|it| eprintln!("that was seed {it}")),
        );
        seed += 1;
        if env::var("SOAK_ONLY").is_ok() {
            return assert!(failed.is_empty());
        }
    }
    println!("seeds {first} to {}: {:#?}", seed - 1, totals.0);
    assert!(failed.is_empty(), "repeat one with SOAK_FRAMES={wanted} and SOAK_ONLY: {failed:?}");
    let exercised = ["rollbacks", "hits", "cues confirmed", "cues cancelled", "commands", "joins"];
    assert!(env::var("SOAK_GAME").is_ok() || exercised.iter().all(|it| totals.get(it) > 0));
}
