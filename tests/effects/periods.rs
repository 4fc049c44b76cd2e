//! Durations, periods and clocks.

use rollgas::CueKind::{Added, Executed, Removed};
use rollgas::Frames;

use crate::arena::*;

fn poison(keys: &str) -> Arena {
    arena(&format!(
        "tags = ['Cleansed', 'Cue']
         attributes.Health.base = 100
         effects.Cleanse = {{ duration = 70, grants_tags = ['Cleansed'] }}
         effects.Poison = {{ {keys}, modifiers = [{{ attribute = 'Health', value = -10 }}] }}"
    ))
}

#[test]
fn a_period_on_the_last_frame_runs_and_its_damage_stays() {
    let mut it = poison("duration = 180, period = 60, tick_on_apply = false");
    it.apply(A, "Poison").after(600).base_is(A, "Health", 70).stacks(A, "Poison", 0);
    it.changed(A, "Health", &[(60, 90), (120, 80), (180, 70)]);
}

#[test]
fn a_periodic_effect_runs_as_it_lands_by_default() {
    let mut it = poison("duration = '3s', period = '1000ms'");
    it.apply(A, "Poison").after(250);
    it.changed(A, "Health", &[(0, 90), (60, 80), (120, 70), (180, 60)]);
}

#[test]
fn there_is_no_partial_last_run() {
    let mut it = poison("duration = 150, period = 60, tick_on_apply = false");
    it.apply(A, "Poison").after(200).changed(A, "Health", &[(60, 90), (120, 80)]);
}

#[test]
fn a_drain_on_every_frame_takes_exactly_its_frames() {
    let mut it = poison("duration = 60, period = 1, tick_on_apply = false");
    it.apply(A, "Poison").after(70).is(A, "Health", -500);
}

#[test]
fn a_periodic_cue_is_added_once_executed_on_each_run_and_removed_once() {
    let mut it = poison("duration = 180, period = 60, tick_on_apply = false, cues = ['Cue']");
    it.apply(A, "Poison").after(100);
    assert_eq!(it.view(A).cues().count(), 1);
    it.after(200);
    let expected = [(0, Added), (60, Executed), (120, Executed), (180, Executed), (180, Removed)];
    assert_eq!(it.cues(), expected);
    assert_eq!(it.view(A).cues().count(), 0);
}

#[test]
fn a_run_that_is_inhibited_is_lost_and_the_period_resumes_by_its_policy() {
    let policies: [(&str, &[_]); 3] = [
        ("keep", &[(120, 90)]),
        ("restart", &[(160, 90)]),
        ("run_and_restart", &[(100, 90), (160, 80)]),
    ];
    for (policy, runs) in policies {
        let mut it = poison(&format!(
            "duration = 'infinite', period = 60, tick_on_apply = false, on_resume = '{policy}', \
             ongoing_requires.none = ['Cleansed']"
        ));
        it.apply(A, "Poison").apply(B, "Poison").on(30).apply(A, "Cleanse").tag(B, "Cleansed");
        it.on(100).untag(B, "Cleansed").after(170);
        it.changed(A, "Health", runs).changed(B, "Health", runs);
    }
}

#[test]
fn a_freeze_stops_only_effects_on_the_actors_clock_and_not_their_first_run() {
    let clocks = [("world", [0, 10, 20]), ("actor", [0, 15, 25])];
    for (clock, [first, second, third]) in clocks {
        let mut it = poison(&format!("duration = 20, period = 10, clock = '{clock}'"));
        let actor = it.actor(A);
        it.ask(move |world| world.freeze(actor, Frames(5))).apply(A, "Poison");
        it.after(third - 1).stacks(A, "Poison", 1).after(third).stacks(A, "Poison", 0);
        it.changed(A, "Health", &[(first, 90), (second, 80), (third, 70)]);
    }
}

#[test]
fn a_duration_can_be_a_formula_and_rounds_to_the_nearest_frame() {
    for (asked, ends) in [("10", 20), ("1.3", 3), ("0", 0), ("-5", 0)] {
        let mut it = poison("duration = 'caller.X * target.Health / 50'");
        it.apply_x(A, "Poison", asked).after(30).changed(A, "Health", &[(0, 90), (ends, 100)]);
    }
}

#[test]
fn the_view_gives_the_time_left() {
    let mut it = poison("duration = 30");
    it.apply(A, "Poison").after(9);
    let effect = it.view(A).effects().next().unwrap();
    assert_eq!((effect.duration, effect.remaining), (Some(Frames(30)), Some(Frames(20))));
}
