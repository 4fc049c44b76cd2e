//! Random matches on random links. One seed gives the game, the inputs and the faults.
//!
//! `SOAK_FRAMES` sets how many frames of matches to play, and `SOAK_SEED` the first seed.

use std::{collections::BTreeMap, env, fs, panic, path::Path};

use rollgas::{
    Catalog, Frames, Setup, Simulation,
    ledger::Change,
    netplay::{Conditions, Event, Session, SimulatedNetwork},
};

use crate::{game::*, harness::*};

const SPECTATOR: u8 = 9;

#[derive(Debug, Default)]
struct Totals {
    matches: u64,
    frames: u64,
    hits: u64,
    rollbacks: u64,
    resimulated: u64,
    confirmed_cues: u64,
    updated_cues: u64,
    cancelled_cues: u64,
    disconnects: u64,
    decided: u64,
    /// Matches by game.
    games: BTreeMap<String, u64>,
}

/// The test game and every sample game.
fn catalogs() -> Vec<(String, Catalog)> {
    let games = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("games")).unwrap();
    let mut paths: Vec<_> =
        games.map(|entry| entry.unwrap().path()).filter(|it| it.is_dir()).collect();
    paths.sort();
    paths
        .iter()
        .map(|path| (path.file_name().unwrap().display().to_string(), Catalog::load(path).unwrap()))
        .chain([("test".to_owned(), game(2).catalog().clone())])
        .collect()
}

fn play(seed: u64, catalogs: &[(String, Catalog)], longest: u64, totals: &mut Totals) {
    let mut state = seed;
    let mut below = |limit: u64| {
        state = mix(state);
        (state % limit) as u32
    };
    // The games are taken in turn, so that even a short run plays them all.
    let (name, catalog) = &catalogs[(seed % catalogs.len() as u64) as usize];
    let [fewest, most] = catalog.rules().game.players.unwrap_or([2, 8]).map(|it| it.clamp(2, 8));
    let players = ([2, 2, 2, 3, 4, 4, 6, 8][below(8) as usize]).clamp(fewest, most);
    let modes = &catalog.rules().modes;
    let mode = modes.keys().nth(below(modes.len().max(1) as u64) as usize);
    let setup = mode.iter().fold(Setup::players(players).seed(seed), |it, mode| it.mode(mode));
    let sim = Simulation::new(catalog.clone(), setup).unwrap();
    let frames = longest as u32 / 2 + below(longest / 2);
    let link = Conditions::default()
        .latency(below(251) * MS)
        .jitter(below(60) * MS)
        .loss_percent(below(26) as i32)
        .duplicate_percent(below(15) as i32);

    let mut test =
        TestMatch::empty(&sim, mashing(&sim, seed), frames, SimulatedNetwork::new(link, seed));
    let places: Vec<_> = (0..players).collect();
    let watched = below(3) == 0;
    for &at in &places {
        let window = [0, 1, 4, 8, 8, 8, 8, 8, 12, 20, 32][below(11) as usize];
        let session =
            seated(&places, at).max_prediction(Frames(window)).disconnect_timeout(5000 * MS);
        let session = if watched && at == 0 { session.spectator(SPECTATOR) } else { session };
        test.join(at, session, [0, 0, 1, 2, 3, 16][below(6) as usize]);
    }
    if watched {
        test.join(SPECTATOR, Session::watching(0).disconnect_timeout(5000 * MS), 0);
    }
    let leaves = below(4) == 0;
    if leaves {
        test.run_to(10 + below(u64::from(frames) / 2));
        test.peers.remove(usize::from(players) - 1);
    }
    test.finish_in_sync();

    totals.matches += 1;
    *totals.games.entry(name.clone()).or_default() += 1;
    totals.decided += u64::from(test.peers[0].netplay.result().is_some());
    totals.frames += u64::from(frames);
    totals.hits += test.peers[0].audit.as_ref().unwrap().hits;
    totals.disconnects += u64::from(leaves);
    for peer in &test.peers {
        assert_eq!(peer.confirmed().len(), frames as usize);
        let announced = peer.events.iter().filter_map(|event| match *event {
            Event::Decided { result, frame, .. } => Some((frame, result)),
            _ => None,
        });
        assert_eq!(announced.collect::<Vec<_>>(), peer.audit.as_ref().unwrap().results);
        let left = peer.events.iter().filter(|it| matches!(it, Event::Disconnected { .. })).count();
        assert_eq!(left, usize::from(leaves && !peer.netplay.local_players().is_empty()));
        let count = |change| peer.notices.iter().filter(|it| it.change == change).count() as u64;
        totals.rollbacks += peer.netplay.stats().rollbacks();
        totals.resimulated += peer.netplay.stats().resimulated();
        totals.confirmed_cues += count(Change::Confirmed);
        totals.updated_cues += count(Change::Updated);
        totals.cancelled_cues += count(Change::Cancelled);
    }
}

#[test]
fn random_matches_never_desync_hang_or_repeat_a_cue() {
    let setting =
        |name, default| env::var(name).map_or(default, |it| it.parse::<u64>().expect(name));
    let (first, wanted) = (setting("SOAK_SEED", 0), setting("SOAK_FRAMES", 1500));
    let (catalogs, mut totals) = (catalogs(), Totals::default());
    let longest = if wanted < 20_000 { 300 } else { 10_000 };
    while totals.frames < wanted {
        let seed = first + totals.matches;
        let played = panic::catch_unwind(panic::AssertUnwindSafe(|| {
            play(seed, &catalogs, longest, &mut totals)
        }));
        assert!(played.is_ok(), "to repeat this failure: SOAK_SEED={seed} SOAK_FRAMES={wanted}");
    }
    println!("seeds {first} to {}: {totals:#?}", first + totals.matches - 1);
    let Totals { rollbacks, hits, confirmed_cues, cancelled_cues, .. } = totals;
    assert!(rollbacks > wanted / 20 && hits > 0 && confirmed_cues > 0 && cancelled_cues > 0);
}
