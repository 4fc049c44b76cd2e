//! What the player sees when frames are simulated again.

use std::ops::Range;

use rollgas::{
    CueKind, Frame, Frames, Output, Player, Simulation, Snapshot,
    ledger::{
        Change::{self, Cancelled, Confirmed, Updated},
        Ledger,
    },
};

use crate::game::{game, holding, inputs, mashing, tag_of};

/// Player 0's peer, with the rollbacks done by hand.
struct Screen {
    sim: Simulation,
    start: Snapshot,
    ledger: Ledger,
}

fn started(late: u32) -> Change {
    Change::Started { late: Frames(late) }
}

impl Screen {
    fn new() -> Self {
        let sim = game(2);
        Self { start: sim.snapshot(), sim, ledger: Ledger::new([Player(0)], 64) }
    }

    /// Goes back to frame 0, and plays `frames` frames.
    fn replay(&mut self, frames: u32, holds: &[(u8, &str, Range<u32>)]) -> &mut Self {
        self.sim.restore(&self.start).unwrap();
        self.play_to(frames, holds)
    }

    fn play_to(&mut self, frames: u32, holds: &[(u8, &str, Range<u32>)]) -> &mut Self {
        let script = holding(&self.sim, holds);
        for frame in self.sim.frame().0..frames {
            self.sim.step(&inputs(&script, frame, 2));
            self.ledger.record(&self.sim);
        }
        self
    }

    /// Each notice's id, tag, frame and change, with the first `confirmed` frames final.
    fn settle(&mut self, confirmed: u32) -> Vec<(u64, &str, u32, Change)> {
        let notices = self.ledger.settle(Frame(confirmed)).iter();
        notices.map(|it| (it.id.0, tag_of(&self.sim, &it.output), it.frame.0, it.change)).collect()
    }
}

const SWING: (u8, &str, Range<u32>) = (0, "Swing", 5..6);

#[test]
fn a_hit_that_is_run_eight_times_starts_once() {
    let mut screen = Screen::new();
    assert_eq!(screen.replay(6, &[SWING]).settle(0), [(1, "Cue.Hit", 5, started(0))]);
    for frames in 7..15 {
        assert_eq!(screen.replay(frames, &[SWING]).settle(5), []);
        screen.ledger.record(&screen.sim);
    }
    assert_eq!(screen.settle(6), [(1, "Cue.Hit", 5, Confirmed)]);
    assert_eq!(screen.replay(15, &[SWING]).settle(15), []);
}

#[test]
fn a_hit_corrected_into_a_parry_cancels_one_and_starts_the_other_with_its_age() {
    let mut screen = Screen::new();
    screen.replay(9, &[SWING]).settle(0);
    assert_eq!(
        screen.replay(10, &[SWING, (1, "Parry", 3..4)]).settle(4),
        [(1, "Cue.Hit", 5, Cancelled), (2, "Cue.Parry", 5, started(4))]
    );
    assert_eq!(screen.settle(10), [(2, "Cue.Parry", 5, Confirmed)]);
}

#[test]
fn a_hit_moved_by_up_to_three_frames_is_updated_and_one_moved_further_is_another_hit() {
    for frame in 1..=9u32 {
        let mut screen = Screen::new();
        screen.replay(12, &[SWING]).settle(0);
        let expected = match frame.abs_diff(5) {
            0 => vec![],
            1..=3 => vec![(1, "Cue.Hit", frame, Updated)],
            _ => vec![(1, "Cue.Hit", 5, Cancelled), (2, "Cue.Hit", frame, started(11 - frame))],
        };
        assert_eq!(screen.replay(12, &[(0, "Swing", frame..frame + 1)]).settle(0), expected);
    }
}

#[test]
fn a_hit_moved_past_the_present_is_waited_for_but_only_that_long() {
    let later = [(0, "Swing", 8..9)];
    for (holds, verdict) in
        [(&later[..], (1, "Cue.Hit", 8, Updated)), (&[], (1, "Cue.Hit", 5, Cancelled))]
    {
        let mut screen = Screen::new();
        screen.replay(6, &[SWING]).settle(0);
        assert_eq!(screen.replay(8, holds).settle(7), []);
        assert_eq!(screen.play_to(9, holds).settle(7), [verdict]);
    }
}

#[test]
fn a_correction_that_changes_only_a_magnitude_is_an_update() {
    let shot = (0, "Shoot", 5..6);
    let mut screen = Screen::new();
    screen.replay(7, std::slice::from_ref(&shot)).settle(0);
    assert_eq!(
        screen.replay(7, &[shot, (1, "Swing", 2..3)]).settle(0),
        [(2, "Cue.Hit", 2, started(4)), (1, "Cue.Shot", 5, Updated)]
    );
}

#[test]
fn of_two_hits_close_together_the_undone_one_is_cancelled() {
    let second = (0, "Swing", 7..8);
    let mut screen = Screen::new();
    screen.replay(12, &[SWING, second.clone()]).settle(0);
    let notices = screen.replay(12, &[second]).settle(0);
    // The second hit now draws the first's random damage.
    let others: Vec<_> =
        notices.into_iter().filter(|it| *it != (2, "Cue.Hit", 7, Updated)).collect();
    assert_eq!(others, [(1, "Cue.Hit", 5, Cancelled)]);
}

#[test]
fn a_restore_raises_nothing() {
    let mut screen = Screen::new();
    screen.replay(6, &[SWING, (0, "Aura", 2..9)]).settle(0);
    screen.sim.restore(&screen.start).unwrap();
    assert_eq!(screen.sim.outputs(), []);
    assert_eq!(screen.settle(0), []);
}

#[test]
fn a_mispredicted_loop_is_taken_back_end_first() {
    let mut screen = Screen::new();
    screen.replay(12, &[(1, "Aura", 2..6)]).settle(0);
    let undone =
        screen.replay(12, &[]).ledger.settle(Frame(0)).iter().map(|notice| match notice.output {
            Output::Cue(cue) => (cue.kind, notice.change),
            other => panic!("{other:?}"),
        });
    assert_eq!(
        undone.collect::<Vec<_>>(),
        [(CueKind::Removed, Cancelled), (CueKind::Added, Cancelled)]
    );
}

#[test]
fn server_only_waits_for_confirmation_and_server_initiated_does_not() {
    let mut screen = Screen::new();
    assert_eq!(
        screen.replay(8, &[(1, "Loot", 2..3)]).settle(2),
        [(1, "Cue.Flinch", 3, started(4))]
    );
    assert_eq!(screen.settle(3), [(2, "Cue.Loot", 2, started(5)), (2, "Cue.Loot", 2, Confirmed)]);
}

#[test]
fn a_mispredicted_server_only_cue_is_never_heard_of() {
    let mut screen = Screen::new();
    screen.replay(3, &[(1, "Loot", 2..3)]).settle(0);
    assert_eq!(screen.replay(9, &[]).settle(9), []);
}

#[test]
fn local_only_shows_on_its_owners_peer_alone() {
    let mut screen = Screen::new();
    let notices = screen.replay(5, &[(1, "Aim", 1..2), (0, "Aim", 3..4)]).settle(0);
    assert_eq!(notices, [(1, "Cue.Reticle", 3, started(1))]);
}

#[test]
fn a_full_ledger_grows() {
    let mut screen = Screen { ledger: Ledger::new([], 2), ..Screen::new() };
    assert_eq!(screen.replay(45, &[(0, "Shoot", 0..45)]).settle(0).len(), 5);
    assert_eq!(screen.ledger.overflowed(), 0);
}

#[test]
fn recording_and_settling_do_not_allocate() {
    let mut screen = Screen::new();
    let scripts: Vec<_> = (0..20).map(|seed| mashing(&screen.sim, seed)).collect();
    let runs: Vec<Vec<_>> =
        scripts.iter().map(|it| (0..40).map(|frame| inputs(it, frame, 2)).collect()).collect();
    let mut cancelled = 0;
    let counted = allocation_counter::measure(|| {
        for run in &runs {
            screen.sim.restore(&screen.start).unwrap();
            for inputs in run {
                screen.sim.step(inputs);
                screen.ledger.record(&screen.sim);
            }
            cancelled +=
                screen.ledger.settle(Frame(0)).iter().filter(|it| it.change == Cancelled).count();
        }
        screen.ledger.finish();
    });
    assert_eq!(counted.count_total, 0);
    assert!(cancelled > 20);
}
