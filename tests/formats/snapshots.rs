use std::hint::black_box;

use rollgas::bytemuck::cast;
use rollgas::inspect::NamedState;
use rollgas::math::RandomStream;
use rollgas::*;

use crate::dice::Dice;
use crate::forge::Forgery;
use crate::game::*;
use crate::monkey::Monkey;
use crate::records::{snapshot_records, snapshot_with, spoil};

pub type Pads<G> = fn(&Simulation<G>) -> Vec<Input<<G as Game>::Input>>;

/// Pads that change every few frames, as a function of the frame alone.
pub fn mashing<G: Game>(sim: &Simulation<G>) -> Vec<Input<G::Input>> {
    let inputs = (0..sim.setup().player_count()).map(|player| {
        let mut dice = RandomStream::new(9, player.into(), sim.frame().0 / 5 * 4);
        let mut pad = Pad::default().stick(dice.next_u32() as i8, dice.next_u32() as i8);
        pad.buttons = cast(dice.next_u32() & dice.next_u32() & 0xff);
        let mut input = Input::from(pad);
        let mut dice = RandomStream::new(sim.frame().0.into(), 0, 0);
        bytemuck::bytes_of_mut(&mut input.extra).fill_with(|| dice.next_u32() as u8);
        input
    });
    inputs.collect()
}

pub fn monkey() -> Simulation<Monkey> {
    let rules = SourceFile::new("monkey.toml", include_str!("../abilities/monkey.toml"));
    Simulation::with_game(Catalog::parse_for::<Monkey>(&[rules]).unwrap(), Setup::players(2))
        .unwrap()
}

fn look_at_everything<G: Game>(sim: &Simulation<G>) {
    fn all<T>(items: impl Iterator<Item = T>) {
        items.for_each(|item| _ = black_box(item));
    }
    let view = sim.view();
    black_box((view.mode(), view.load_state(), view.time_left(), view.result()));
    all(view.phases());
    all(view.scores());
    all(view.kill_feed());
    all(view.projectiles());
    for actor in view.actors().chain([view.game_actor()]) {
        black_box((actor.state(), actor.is_stunned(), actor.animation()));
        actor.attributes().for_each(|it| all(actor.modifiers(it.attribute)));
        black_box((
            actor.body(),
            actor.move_part(),
            actor.prompt(),
            actor.life(),
            actor.equipped(),
        ));
        all(actor.hit_shapes());
        all(actor.combos());
        all(actor.bars());
        all(actor.items());
        all(actor.tags());
        all(actor.stats());
        all(actor.effects());
        all(actor.executions());
        all(actor.waits());
        all(actor.cues());
        all(actor.abilities().map(|it| (actor.cooldown(it.ability), actor.why_not(it.ability))));
    }
}

/// Plays `frames`, and after every `stride` of them forges `tries` snapshots. Whatever loads must
/// be safe to play. Gives how many loaded, and how many were refused.
pub fn mutate<G: Game>(
    mut sim: Simulation<G>,
    pads: Pads<G>,
    [frames, stride, tries]: [u32; 3],
) -> [u32; 2] {
    let scale: u32 = std::env::var("ROLLGAS_MUTATIONS").map_or(1, |it| it.parse().unwrap());
    let (mut victim, mut counts) = (sim.clone(), [0; 2]);
    for frame in 0..frames {
        sim.step(&pads(&sim));
        if frame % 5 != 4 {
            continue;
        }
        let file = sim.snapshot().to_bytes().unwrap();
        let honest =
            sim.snapshot_from_bytes(&file).unwrap_or_else(|it| panic!("frame {frame}: {it}"));
        assert_eq!(honest.checksum(), sim.checksum());
        if frame % stride != stride - 1 {
            continue;
        }
        let mut file = Forgery::open(&file);
        let part = file.part(b'S').clone();
        let records = snapshot_records(&part);
        for attempt in 0..tries * scale {
            let dice = &mut Dice::new(u64::from(frame) << 32 | u64::from(attempt));
            *file.part(b'S') = snapshot_with(&part, &spoil(&records, dice));
            let Ok(forged) = sim.snapshot_from_bytes(&file.seal()) else {
                counts[1] += 1;
                continue;
            };
            counts[0] += 1;
            let _seed = Seed { frame, attempt };
            victim.restore(&forged).unwrap();
            for _ in 0..12 {
                look_at_everything(&victim);
                victim.step(&pads(&victim));
            }
        }
    }
    counts
}

/// Says which forgery it was that failed.
struct Seed {
    frame: u32,
    attempt: u32,
}

impl Drop for Seed {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("on attempt {} after frame {}", self.attempt, self.frame);
        }
    }
}

#[test]
fn a_forged_snapshot_is_refused_or_safe_to_play() {
    let [loaded, refused] = mutate(monkey(), mashing, [300, 30, 40]);
    assert!(loaded > 50 && refused > 50, "{loaded} loaded and {refused} were refused");
}

#[test]
fn a_snapshot_of_another_match_or_version_is_refused_by_name() {
    let file = played(20).snapshot().to_bytes().unwrap();
    let refusal = |result: Result<Snapshot, FileError>| result.unwrap_err().to_string();
    let patched = market::<1>(&RULES.replace("cooldown = 20", "cooldown = 21"));
    assert!(refusal(patched.snapshot_from_bytes(&file)).contains("other rules"));
    assert!(refusal(market::<2>(RULES).snapshot_from_bytes(&file)).contains("other game code"));
    let mut later = Forgery::open(&file);
    later.part(b'S')[0] = 99;
    assert!(refusal(start().snapshot_from_bytes(&later.seal())).contains("simulation version 99"));
    let sim = start();
    assert!((0..file.len()).all(|cut| sim.snapshot_from_bytes(&file[..cut]).is_err()));
}

#[test]
fn every_field_that_changes_the_checksum_is_named() {
    let mut sim = monkey();
    (0..150).for_each(|_| sim.step(&mashing(&sim)));
    let (honest, checksum) = (NamedState::of(&sim), sim.checksum());
    let mut file = Forgery::open(&sim.snapshot().to_bytes().unwrap());
    let part = file.part(b'S').clone();
    let (records, mut named) = (snapshot_records(&part), 0);
    let fields =
        records.iter().enumerate().flat_map(|(at, it)| (1..it.len()).map(move |it| (at, it)));
    let mut tried = std::collections::BTreeMap::<_, u32>::new();
    for (at, field) in fields {
        // A few of each kind of field are enough.
        let count = tried.entry((&records[at][0][0], &records[at][field][0])).or_default();
        *count += 1;
        if *count > 8 {
            continue;
        }
        let mut changed = records.clone();
        let [name, value] = &mut changed[at][field];
        let namesake = records.iter().flatten().find(|it| it[0] == *name && it[1] != *value);
        *value = namesake.map_or("1".to_owned(), |it| it[1].clone());
        *file.part(b'S') = snapshot_with(&part, &changed);
        let Ok(forged) = sim.snapshot_from_bytes(&file.seal()) else { continue };
        sim.restore(&forged).unwrap();
        if sim.checksum() != checksum {
            let differences = honest.diff(&NamedState::of(&sim));
            assert_ne!(differences[0].field, "checksum", "{:?}", changed[at]);
            named += 1;
        }
    }
    assert!(named > 200, "{named}");
}
