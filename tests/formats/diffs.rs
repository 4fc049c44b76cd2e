use std::ops::Range;

use rollgas::inspect::NamedState;
use rollgas::replay::{Recorder, Replay, Report};
use rollgas::*;

use crate::game::*;

/// A report on the states at the end of `frames`, by a peer with a `fault`.
pub fn report(frames: Range<u32>, fault: impl Fn(&mut World<'_, Market>)) -> Vec<u8> {
    let mut sim = start();
    (0..=frames.start).for_each(|frame| sim.step_with(&inputs(Frame(frame)), &fault));
    let mut report = Report::new(&sim, &sim.snapshot()).unwrap();
    for frame in frames.skip(1).map(Frame) {
        sim.step_with(&inputs(frame), &fault);
        report.push(&inputs(frame), &sim.snapshot()).unwrap();
    }
    report.finish().unwrap()
}

fn compare<G: Game>(first: &[u8], second: &[u8]) -> String {
    let [first, second] = [first, second].map(|it| Replay::from_bytes(it).unwrap());
    first.compare::<G>(&second).unwrap().to_string()
}

fn apply_on(frame: u32, effect: &str) -> impl Fn(&mut World<'_, Market>) {
    move |world| {
        if world.frame() == Frame(frame) {
            let actor = world.view().player(Player(1)).unwrap().id();
            world.apply(actor, world.catalog().id::<EffectId>(effect).unwrap());
        }
    }
}

const TIRED: &str = "\
frame 43, player 1, Stamina: 100 against 99.5
frame 43, player 1, Stamina base: 100 against 99.5
";

#[test]
fn two_reports_name_the_first_frame_and_field_and_the_peer_at_fault() {
    let (good, bad) = (report(20..60, |_| {}), report(35..70, apply_on(43, "Tire")));
    let blame = "note: played here from its own inputs, the second file departs from what it \
                 recorded on frame 43\n";
    assert_eq!(compare::<Market>(&good, &bad), format!("{TIRED}{blame}"));
    assert_eq!(compare::<Market>(&record(70), &bad), format!("{TIRED}{blame}"));
    assert_eq!(compare::<()>(&good, &bad), TIRED);
    assert_eq!(compare::<Market>(&good, &good), "no difference\n");
}

#[test]
fn the_games_own_fields_are_named_without_its_code() {
    let bad = report(0..20, |world| {
        if world.frame() == Frame(9) {
            world.state_mut().takings[1] += 5;
            world.actor_state_mut(world.view().player(Player(0)).unwrap().id()).unwrap().coins = 1;
        }
    });
    let expected = "frame 9, match, own state takings[1]: 30 against 35\n\
                    frame 9, player 0, own state coins: 0 against 1\n";
    assert_eq!(compare::<()>(&report(0..20, |_| {}), &bad), expected);
}

#[test]
fn a_row_that_only_one_side_has_is_named() {
    let found = compare::<()>(&report(0..9, |_| {}), &report(0..9, apply_on(3, "Burn")));
    assert!(found.contains("frame 3, player 1, tag State.Burning: absent against present"));
    assert!(
        found.contains("effect Burn #3: absent against present (source player 1, ends 33"),
        "{found}"
    );
}

#[test]
fn a_desync_older_than_the_reports_is_not_given_a_false_start() {
    let found = compare::<()>(&report(50..60, |_| {}), &report(50..60, apply_on(43, "Tire")));
    assert!(found.starts_with("frame 50, ") && found.contains("the cause is earlier"), "{found}");

    let [early, late] = [0..5, 9..12].map(|it| Replay::from_bytes(&report(it, |_| {})).unwrap());
    assert!(early.compare::<Market>(&late).unwrap_err().to_string().contains("no frame in common"));
}

#[test]
fn two_replays_differ_at_an_input_or_else_within_a_second() {
    let mut sim = start();
    let mut recorder = Recorder::new(Vec::new(), &sim).unwrap();
    for frame in (0..30).map(Frame) {
        let mut inputs = inputs(frame);
        inputs[0].pad.move_y += i8::from(frame == Frame(17));
        sim.step(&inputs);
        recorder.record(&inputs, &sim).unwrap();
    }
    let other = recorder.finish().unwrap();
    let expected = "frame 17, player 0, move y: -128 against -127\n";
    assert_eq!(compare::<Market>(&record(30), &other), expected);
    assert!(compare::<()>(&record(30), &other).starts_with("frame 17, player 0, input: "));

    let found = compare::<Market>(&record(60), &record_with(60, apply_on(43, "Tire")));
    assert!(found.starts_with("frame 49, match, recorded checksum: "), "{found}");
    assert!(
        found.contains("states differ within frames 40 to 49") && found.contains("second file")
    );
}

#[test]
fn other_rules_are_named_before_their_effects() {
    let sim = market::<1>(&RULES.replace("Ammo = 6", "Ammo = 7"));
    let found =
        compare::<Market>(&record(5), &Recorder::new(vec![], &sim).unwrap().finish().unwrap());
    assert!(found.starts_with("match, rules fingerprint: "), "{found}");
    assert!(found.contains("\nplayer 0, stat Ammo: 6 against 7\n"), "{found}");
}

#[test]
fn another_set_up_is_named_choice_by_choice() {
    let setup = start().setup().clone().seed(4).team(Player(0), Team(5)).extra(Player(1), 9);
    let sim = Simulation::<Market>::with_game(start().catalog().clone(), setup).unwrap();
    let other = Recorder::new(vec![], &sim).unwrap().finish().unwrap();
    let expected = "match, set-up seed: 18446744073709551615 against 4\n\
                    player 0, set-up team: the default against 5\n\
                    player 1, own set-up: 3 against 9\n";
    let found = compare::<Market>(&record(5), &other);
    assert!(found.starts_with(expected), "{found}");
    assert!(compare::<()>(&record(5), &other).starts_with("match, set-up: ffff"));
}

#[test]
fn the_state_reads_as_text() {
    let text = NamedState::of(&played(14)).to_string();
    insta::with_settings!({ snapshot_path => "../../snapshots", prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("named_state", text);
    });
    let recorded = Replay::from_bytes(&report(9..20, |_| {})).unwrap().recorded_state(Frame(13));
    assert_eq!(recorded.unwrap().unwrap().to_string(), text);
}
