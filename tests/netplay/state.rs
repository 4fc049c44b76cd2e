//! Faults of state and identity that other rollback games have shipped.

use std::{ops::Range, rc::Rc};

use rollgas::{
    CueKind, Frame, Frames, Output, Player, Setup, Simulation,
    ledger::Change,
    math::{Angle, Num, Vec3},
    netplay::Session,
};

use crate::{game::*, harness::*};

const MOVES: &str = include_str!("moves.toml");

fn moves() -> Simulation {
    game_of(MOVES, Setup::players(2).seed(7))
}

/// Plays `script`, but before every frame simulates 1 to 8 frames of wrong input and rolls back. It
/// restores into the same simulation and into a fresh one, and each must match a straight run byte
/// for byte.
///
/// Gives the frame and tag of each cue.
fn with_mispredictions(start: &Simulation, script: &Script, frames: u32) -> Vec<(u32, String)> {
    let (mut plain, mut rolled, mut cues) = (start.clone(), start.clone(), Vec::new());
    for frame in 0..frames {
        let (saved, real) = (rolled.snapshot(), inputs(script, frame, 2));
        plain.step(&real);
        for depth in 1..=8 {
            let junk = mashing(start, u64::from(frame * 8 + depth));
            rolled.restore(&saved).unwrap();
            (0..depth).for_each(|at| rolled.step(&inputs(&junk, 3 * at, 2)));
            rolled.restore(&saved).unwrap();
            assert_eq!(rolled.outputs(), [], "a restore is no transition");
            rolled.step(&real);
            assert_eq!(rolled.outputs(), plain.outputs(), "frame {frame}, depth {depth}");
            assert!(rolled.snapshot() == plain.snapshot(), "frame {frame}, depth {depth}");
        }
        let mut fresh = Simulation::new(start.catalog().clone(), start.setup().clone()).unwrap();
        fresh.restore(&saved).unwrap();
        fresh.step(&real);
        assert!(fresh.snapshot() == plain.snapshot(), "frame {frame}, restored afresh");

        let raised = rolled.outputs().iter().filter(|it| matches!(it, Output::Cue(_)));
        cues.extend(raised.map(|cue| (frame, tag_of(start, cue).to_owned())));
    }
    cues
}

#[track_caller]
fn assert_cues(holds: &[(u8, &str, Range<u32>)], frames: u32, expected: &[(u32, &str)]) {
    let cues = with_mispredictions(&moves(), &holding(&moves(), holds), frames);
    assert_eq!(cues.iter().map(|(at, tag)| (*at, &tag[..])).collect::<Vec<_>>(), expected);
}

/// Player 0 rolls the stick from down to forward, four frames a step from `start`, then presses.
fn quarter_circle(sim: &Simulation, start: u32) -> Script {
    let press = holding(sim, &[(0, "Cast", start + 12..start + 13)]);
    Rc::new(move |frame, player| match (player, frame.wrapping_sub(start) / 4) {
        (0, 0) => press(frame, 0).stick(0, -127),
        (0, 1) => press(frame, 0).stick(127, -127),
        (0, 2 | 3) => press(frame, 0).stick(127, 0),
        _ => press(frame, player),
    })
}

#[test]
fn a_combos_place_and_the_sticks_history_are_in_the_snapshot() {
    let presses = [(0, "Combo", 1..2), (0, "Combo", 8..9), (0, "Combo", 15..16)];
    assert_cues(&presses, 30, &[(3, "Cue.First"), (10, "Cue.Second"), (17, "Cue.Third")]);
    let cues = with_mispredictions(&moves(), &quarter_circle(&moves(), 2), 20);
    assert_eq!(cues, [(14, "Cue.Fireball".to_owned())]);
}

#[test]
fn a_random_roll_comes_out_the_same_after_a_rollback_and_without_its_cue() {
    let luck = |rules: &str| {
        let sim = game_of(rules, Setup::players(2).seed(7));
        let script = holding(&sim, &[(0, "Gamble", 2..3), (0, "Gamble", 6..7)]);
        (
            with_mispredictions(&sim, &script, 10).len(),
            attribute(&straight(&sim, &script, 10), 0, "Luck"),
        )
    };
    let (cues, rolled) = luck(MOVES);
    assert!(cues == 2 && rolled >= Num::from(2));
    assert_eq!(luck(&MOVES.replace(r#"{ cue = "Cue.Dust" }, "#, "")), (0, rolled));
}

#[test]
fn a_move_of_five_hits_lands_five_at_every_depth() {
    let hit = |at| {
        format!(
            "{{ frames = [{at}, {}], box = {{ offset = [1, 1, 0], size = [2, 1, 1] }}, apply = 'Cut' }}",
            at + 1
        )
    };
    let hits = [2, 4, 6, 8, 10].map(hit).join(", ");
    let rules = format!(
        r#"
        tags = ["Cue.Cut"]
        game = {{ player = "Fighter", buttons = ["Flurry"] }}
        attributes.Health.base = 100
        actors.Fighter.ability_sets = ["Moves"]
        ability_sets.Moves.abilities = [{{ ability = "Flurry", input = "Flurry" }}]
        abilities.Flurry.timeline = "Flurry"
        timelines.Flurry.sections = [{{ length = 12, hits = [{hits}] }}]
        effects.Cut = {{ modifiers = [{{ attribute = "Health", value = -7 }}], cues = ["Cue.Cut"] }}
        "#
    );
    let mut sim = game_of(&rules, Setup::players(2));
    sim.step_with(&[], |world| {
        for seat in 0..2 {
            let actor = world.view().player(Player(seat)).unwrap().id();
            world.place(
                actor,
                Vec3::new(i32::from(seat).into(), Num::ZERO, Num::ZERO),
                Angle::ZERO,
            );
        }
    });
    let script = holding(&sim, &[(0, "Flurry", 3..4)]);
    let frames: Vec<_> =
        with_mispredictions(&sim, &script, 20).into_iter().map(|cue| cue.0).collect();
    assert_eq!(frames, [4, 6, 8, 10, 12]);
    assert_eq!(attribute(&straight(&sim, &script, 20), 1, "Health"), Num::from(65));
}

#[test]
fn an_undone_spawn_leaves_no_mark_on_later_ids_or_their_order() {
    let rules =
        MOVES.replace("{ event = \"Event.Alarm\" }]\n\n", "{ spawn = 'Wisp' }]\n[actors.Wisp]\n");
    let mut right = game_of(&rules, Setup::players(2));
    let (mut wrong, start) = (right.clone(), right.snapshot());
    let guess = holding(&right, &[(1, "Alarm", 1..2)]);
    (0..4).for_each(|frame| wrong.step(&inputs(&guess, frame, 2)));
    assert_eq!(wrong.view().actors().count(), right.view().actors().count() + 1);
    wrong.restore(&start).unwrap();

    let (before, truth) =
        (right.view().actors().count(), holding(&right, &[(0, "Alarm", 2..3), (1, "Alarm", 5..6)]));
    let [expected, found] = [&mut right, &mut wrong].map(|sim| {
        (0..8).for_each(|frame| sim.step(&inputs(&truth, frame, 2)));
        (sim.view().actors().map(|it| it.id()).collect::<Vec<_>>(), sim.checksum())
    });
    assert_eq!(expected.0.len(), before + 2);
    assert_eq!(found, expected);
}

#[test]
fn a_grab_that_is_undone_frees_both_sides_and_lands_again() {
    assert_cues(&[(0, "Grab", 4..5)], 20, &[(4, "Cue.Seized"), (14, "Cue.Freed")]);
}

#[test]
fn a_trigger_that_waits_for_the_next_frame_fires_once() {
    assert_cues(&[(1, "Alarm", 4..5)], 12, &[(5, "Cue.Answer")]);
}

#[test]
fn pulses_and_cooldowns_keep_their_frames_at_every_depth() {
    let pulses = [2, 5, 8, 11, 22, 25, 28, 31].map(|frame| (frame, "Cue.Pulse"));
    assert_cues(&[(0, "Poison", 2..30)], 40, &pulses);
}

#[test]
fn a_held_button_that_is_predicted_for_eight_frames_presses_once() {
    let sim = moves();
    let mut test = TestMatch::new(&sim, holding(&sim, &[(1, "Gamble", 10..40)]), 60, lag(8));
    test.finish_in_sync();
    for peer in &test.peers {
        assert!(matches!(
            peer.notices_about("Cue.Dust")[..],
            [(10, Change::Started { .. }), (10, Change::Confirmed)]
        ));
    }
}

#[test]
fn a_motion_that_spans_a_pause_and_a_stall_still_comes_out() {
    let sim = moves();
    let mut test = TestMatch::new(&sim, quarter_circle(&sim, 20), 50, lag(1));
    test.run_to(22);
    test.network.set_route(1, 0, cut());
    for _ in 0..40 {
        let paused = &mut test.peers[0];
        paused.netplay.wait(&mut paused.sim).unwrap();
        test.peers[1].tick(&test.script).unwrap();
        test.network.advance(TICK);
    }
    (0..40).for_each(|_| test.tick());
    assert!(test.peers[0].sim.frame() < Frame(32), "it stalls before the press");
    test.network.set_route(1, 0, lag(1));
    test.finish_in_sync();
    assert!(
        test.peers
            .iter()
            .all(|it| it.notices_about("Cue.Fireball").ends_with(&[(32, Change::Confirmed)]))
    );
}

#[test]
fn the_ring_wraps_and_each_frame_still_in_it_is_its_own_state() {
    let sim = moves();
    let script = mashing(&sim, 1);
    let configure = |it: Session<u8>, _| it.history(Frames(20));
    let mut test = TestMatch::configured(&sim, script.clone(), 100, bad_link(), 0, configure);
    test.finish_in_sync();
    let netplay = &test.peers[0].netplay;
    for frame in 80..100 {
        let kept = netplay.confirmed_frame(Frame(frame)).unwrap();
        assert!(*kept.snapshot == straight(&sim, &script, frame + 1).snapshot());
    }
    assert!([0, 60, 100].iter().all(|&frame| netplay.confirmed_frame(Frame(frame)).is_none()));
}

#[test]
fn looking_at_everything_on_one_peer_alone_changes_nothing() {
    let sim = moves();
    let mut test = TestMatch::new(&sim, mashing(&sim, 2), 100, bad_link());
    let mut seen = 0;
    while !test.peers[0].netplay.is_finished() {
        test.tick();
        let sim = &test.peers[0].sim;
        let me = sim.view().player(Player(0)).unwrap();
        seen += me.effects().count() + me.executions().count() + me.attributes().count();
        seen += sim.catalog().ids().filter_map(|ability| me.why_not(ability)).count();
    }
    test.finish_in_sync();
    assert!(seen > 300);
}

#[test]
fn loops_started_and_stopped_by_notices_end_up_as_the_state_has_them() {
    let rules = MOVES.replace("[effects.Hold]", "[effects.Hold]\ncues = ['Cue.Held']");
    let sim = game_of(&rules, Setup::players(2));
    // Player 0's grab is shown, and then found to have come second.
    let script = holding(&sim, &[(1, "Grab", 20..21), (0, "Grab", 22..23), (0, "Grab", 50..51)]);
    let mut test = TestMatch::new(&sim, script, 80, bad_link());
    let mut ticks_astray = 0;
    while !test.peers[0].netplay.is_finished() {
        test.tick();
        let peer = &test.peers[0];
        let playing: i32 = (peer.notices.iter())
            .map(|notice| match (notice.output, notice.change) {
                (Output::Cue(cue), Change::Started { .. }) => loop_change(cue.kind),
                (Output::Cue(cue), Change::Cancelled) => -loop_change(cue.kind),
                _ => 0,
            })
            .sum();
        let lasting = peer.sim.view().players().flat_map(|actor| actor.cues()).count() as i32;
        // A cancellation may wait out the drift, in case the cue only comes later.
        ticks_astray = if playing == lasting { 0 } else { ticks_astray + 1 };
        assert!(ticks_astray <= 10, "{playing} loops play, but the state has {lasting}");
    }
    assert_eq!(ticks_astray, 0);
    assert!(test.peers[0].notices_about("Cue.Held").iter().any(|it| it.1 == Change::Cancelled));
}

fn loop_change(kind: CueKind) -> i32 {
    i32::from(kind == CueKind::Added) - i32::from(kind == CueKind::Removed)
}
