//! All that Unreal's GAS cannot predict: each is guessed wrong, corrected, and ends right.

use std::ops::Range;

use rollgas::math::Num;
use rollgas::testing::{Play, check_rollback};
use rollgas::{ActorView, Catalog, Pad, Player, Setup, Simulation};

use crate::arena::{A, B, num};

/// A player holds a button on these frames.
type Press = (Player, &'static str, Range<u32>);

fn press(player: Player, button: &'static str, frame: u32) -> Press {
    (player, button, frame..frame + 1)
}

struct Outcome(Simulation);

impl Outcome {
    fn actor(&self) -> ActorView<'_> {
        self.0.view().player(A).unwrap()
    }

    fn value(&self, attribute: &str) -> Num {
        self.actor().attribute(self.0.catalog().id(attribute).unwrap())
    }

    fn count(&self, tag: &str) -> u32 {
        self.actor().tag_count(self.0.catalog().id(tag).unwrap())
    }
}

/// Plays to the end of `last` as guessed, rolls back to the first wrong frame, and plays what
/// really happened. Gives the first player as predicted and as corrected.
fn mispredict(known: &[Press], guess: &[Press], truth: &[Press], last: u32) -> [Outcome; 2] {
    let catalog = Catalog::parse(include_str!("prediction.toml")).unwrap();
    let play = |frames, unknown: &[Press]| {
        let (presses, catalog) = ([known, unknown].concat(), &catalog);
        Play::frames(frames).inputs(move |frame, player| {
            let held = presses.iter().filter(|it| it.0 == player && it.2.contains(&frame.0));
            held.fold(Pad::default(), |pad, it| pad.holding(catalog.id(it.1).unwrap()))
        })
    };
    let mut sim = Simulation::new(catalog.clone(), Setup::players(2).seed(3)).unwrap();
    let mut straight = sim.clone();
    check_rollback(&mut straight, &play(last + 1, truth)).unwrap();

    let confirmed = guess.iter().chain(truth).map(|it| it.2.start).min().unwrap();
    play(confirmed, &[]).run(&mut sim, |_| {});
    let saved = sim.snapshot();
    play(last + 1 - confirmed, guess).run(&mut sim, |_| {});
    let predicted = sim.clone();
    sim.restore(&saved).unwrap();
    play(last + 1 - confirmed, truth).run(&mut sim, |_| {});
    assert_eq!(sim.checksum(), straight.checksum());
    [predicted, sim].map(Outcome)
}

#[track_caller]
fn assert_values(outcomes: &[Outcome; 2], attribute: &str, expected: [i32; 2]) {
    assert_eq!(outcomes.each_ref().map(|it| it.value(attribute)), expected.map(num));
}

#[test]
fn an_effect_that_was_wrongly_removed_comes_back_with_its_time() {
    let outcomes = mispredict(&[press(A, "Poison", 0)], &[press(B, "Cure", 3)], &[], 9);
    assert_eq!(outcomes.each_ref().map(|it| it.count("State.Poisoned")), [0, 1]);
    assert_eq!(outcomes[1].actor().effects().next().unwrap().remaining.unwrap().0, 20);
    assert_values(&outcomes, "Health", [98, 95]);
}

#[test]
fn periodic_runs_that_a_late_cure_prevented_are_undone() {
    let outcomes = mispredict(&[press(A, "Poison", 0)], &[], &[press(B, "Cure", 3)], 10);
    assert_values(&outcomes, "Health", [94, 98]);
}

#[test]
fn a_cooldown_ends_on_its_frame_so_lag_costs_no_shots() {
    // The guessed stun, on frames 10 to 13, would put every later shot four frames back.
    let outcomes = mispredict(&[(A, "Fire", 0..600)], &[press(B, "Stun", 9)], &[], 20);
    assert_values(&outcomes, "Shots", [2, 3]);
}

#[test]
fn a_predicted_death_by_an_execution_and_a_meta_attribute_is_undone() {
    let outcomes = mispredict(&[press(B, "Smite", 4)], &[], &[press(A, "Ward", 2)], 8);
    assert_values(&outcomes, "Health", [0, 100]);
    assert_eq!(outcomes.each_ref().map(|it| it.count("State.Dead")), [1, 0]);

    // The undone death has not used up "out of health".
    let outcomes = mispredict(&[], &[press(B, "Smite", 2)], &[press(B, "Smite", 6)], 8);
    let died = |it: &Outcome| it.actor().executions().next().unwrap().started.0;
    assert_eq!(outcomes.each_ref().map(died), [3, 7]);
}

#[test]
fn an_ability_that_a_refused_one_would_have_started_never_ran() {
    let outcomes = mispredict(&[press(A, "Parry", 4)], &[], &[press(B, "Stun", 2)], 8);
    assert_eq!(outcomes.each_ref().map(|it| it.actor().executions().count()), [1, 0]);
    assert_values(&outcomes, "Shots", [1, 0]);
}

#[test]
fn percentages_are_right_both_as_predicted_and_as_corrected() {
    let (mine, theirs) = ([press(A, "Haste", 0)], [press(B, "Haste", 2)]);
    assert_values(&mispredict(&mine, &theirs, &[], 8), "Speed", [600, 550]);
    assert_values(&mispredict(&mine, &[], &theirs, 8), "Speed", [550, 600]);
}

#[test]
fn what_an_ability_does_long_after_its_first_frame_is_corrected_too() {
    let outcomes = mispredict(&[press(B, "Throw", 0)], &[], &[press(A, "Ward", 3)], 9);
    assert_values(&outcomes, "Health", [70, 100]);
}

#[test]
fn a_change_to_another_actor_counts_exactly_once() {
    let blast = |frame| [press(B, "Blast", frame), press(B, "Mark", frame)];
    let outcomes = mispredict(&[], &[blast(2), blast(4)].concat(), &blast(3), 8);
    assert_values(&outcomes, "Health", [40, 70]);
    assert_eq!(outcomes.each_ref().map(|it| it.count("State.Marked")), [2, 1]);
}

#[test]
fn a_draw_that_was_undone_is_drawn_again() {
    let gamble = [press(A, "Gamble", 6)];
    let [predicted, corrected] = mispredict(&gamble, &[press(A, "Gamble", 2)], &[], 8);
    let [first_draw, _] = mispredict(&[], &[press(A, "Gamble", 2)], &[], 3);
    assert_ne!(predicted.value("Luck"), corrected.value("Luck"));
    assert_eq!(corrected.value("Luck"), first_draw.value("Luck"));

    let [predicted, corrected] = mispredict(&gamble, &[press(B, "Gamble", 2)], &[], 8);
    assert_eq!(predicted.value("Luck"), corrected.value("Luck"), "another's draw shifts nothing");
}
