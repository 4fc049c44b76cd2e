//! Stacks: who shares them, their timers, and overflow.

use rollgas::CueKind::{Added, Removed};
use rollgas::{Grant, Output};

use crate::arena::*;

const ADD_10: &str = "modifiers = [{ attribute = 'V', value = 10 }]";

fn stacking(keys: &str) -> Arena {
    arena(&format!(
        "tags = ['Marked']
         attributes = {{ V = {{}}, Health.base = 100 }}
         effects.Burst.modifiers = [{{ attribute = 'Health', value = -50 }}]
         effects.Spend.on_apply = [{{ remove = 'E', amount = 2 }}]
         effects.E = {{ {keys} }}"
    ))
}

#[test]
fn a_limit_holds_for_each_source_or_for_the_target() {
    let kinds = [("stacking = { by = 'source', limit = 2 },", 30), ("stacking.limit = 2,", 20)];
    for (keys, total) in kinds.into_iter().chain([("", 40), ("stacking = {},", 40)]) {
        let mut it = stacking(&format!("duration = 'infinite', {keys} {ADD_10}"));
        for source in [B, B, B, C] {
            it.apply_from(source, A, "E");
        }
        it.after(0).is(A, "V", total);
    }
}

#[test]
fn each_stack_is_one_more_copy_of_a_modifier_but_not_of_a_tag() {
    let held = [("multiply", "1.5", "250"), ("compound", "1.5", "337.5"), ("divide", "2", "25")];
    for (op, value, result) in held.into_iter().chain([("override", "7", "7")]) {
        let mut it = stacking(&format!(
            "duration = 9, stacking = {{}}, grants_tags = ['Marked'], \
             modifiers = [{{ attribute = 'Health', op = '{op}', value = {value} }}]"
        ));
        it.apply(A, "E").apply(A, "E").apply(A, "E").after(0);
        it.is(A, "Health", result).counts(A, "Marked", 1);
    }
}

#[test]
fn the_latest_application_replaces_the_stacks_spec() {
    let mut it = stacking(
        "duration = 9, stacking = {}, modifiers = [{ attribute = 'V', value = 'caller.X' }]",
    );
    it.apply_x(A, "E", 10).apply_x(A, "E", 4).after(0).is(A, "V", 8);
}

#[test]
fn a_new_stack_restarts_keeps_or_extends_the_time() {
    for (policy, ends) in [("true", 180), ("false", 120), ("'extend'", 240)] {
        let mut it =
            stacking(&format!("duration = 120, stacking.refresh_duration = {policy}, {ADD_10}"));
        it.apply(A, "E").on(60).apply(A, "E").after(250);
        it.changed(A, "V", &[(0, 10), (60, 20), (ends, 0)]);
    }
}

#[test]
fn a_later_stack_keeps_a_duration_that_the_caller_set() {
    let mut it =
        stacking(&format!("duration = 'caller.X', stacking.refresh_duration = false, {ADD_10}"));
    it.apply_x(A, "E", 300).on(30).apply_x(A, "E", 300).after(310);
    it.changed(A, "V", &[(0, 10), (30, 20), (300, 0)]);
}

#[test]
fn a_new_stack_restarts_the_period_or_leaves_it() {
    let policies: [(_, _, &[_]); 3] = [
        (true, false, &[(100, 20)]),
        (false, false, &[(60, 20)]),
        (true, true, &[(0, 10), (40, 30), (100, 50)]),
    ];
    for (reset, at_once, runs) in policies {
        let mut it = stacking(&format!(
            "duration = 'infinite', period = 60, tick_on_apply = {at_once}, \
             stacking.reset_period = {reset}, {ADD_10}"
        ));
        it.apply(A, "E").on(40).apply(A, "E").after(110).changed(A, "V", runs);
    }
}

#[test]
fn an_expiry_clears_drops_one_or_only_restarts() {
    for (policy, left) in [("clear", [0, 0, 0]), ("remove_one", [2, 1, 0]), ("refresh", [3, 3, 3])]
    {
        let mut it = stacking(&format!("duration = 60, stacking.on_expiry = '{policy}', {ADD_10}"));
        it.apply(A, "E").apply(A, "E").apply(A, "E");
        let mut before = 3;
        for (frame, left) in [60, 120, 180].into_iter().zip(left) {
            it.after(frame - 1).stacks(A, "E", before);
            it.after(frame).stacks(A, "E", left).is(A, "V", 10 * left);
            before = left;
        }
    }
}

#[test]
fn overflow_applies_its_effects_and_may_deny_and_clear() {
    let policies = [
        ("", 150, "ok"),
        (", deny = true", 140, "overflow"),
        (", deny = true, clear = true", 30, "overflow"),
        (", clear = true", 150, "ok"),
    ];
    for (keys, ends, result) in policies {
        let mut it = stacking(&format!(
            "duration = 120, stacking = {{ limit = 3, overflow = {{ apply = ['Burst']{keys} }} }}, {ADD_10}"
        ));
        for frame in [0, 10, 20, 30] {
            it.on(frame).apply(A, "E");
        }
        it.after(160).changed(A, "Health", &[(30, 50)]).results("E", &["ok", "ok", "ok", result]);
        it.changed(A, "V", &[(0, 10), (10, 20), (20, 30), (ends, 0)]);
    }
}

#[test]
fn stacks_can_be_removed_singly_while_the_timer_runs_on() {
    let mut it = stacking(&format!("duration = 50, stacking = {{}}, {ADD_10}"));
    for _ in 0..4 {
        it.apply(A, "E");
    }
    let handle = it.apply(B, "E").after(0).handle(A);
    it.ask(move |world| world.remove_stacks(handle, 1)).after(1).is(A, "V", 30);
    it.apply(A, "Spend").apply(B, "Spend").after(2).is(A, "V", 10).stacks(B, "E", 0);
    it.after(49).stacks(A, "E", 1).after(50).stacks(A, "E", 0);
}

#[test]
fn a_full_table_refuses_new_effects_but_not_stacks_instants_or_replacements() {
    let mut it = arena(
        "tags = ['Old']
         limits.effects = 2
         effects.Plain = { duration = 9, tags = ['Old'] }
         effects.Pile = { duration = 9, stacking = {} }
         effects.Swap = { duration = 9, removes = ['Old'] }
         effects.Now = {}",
    );
    for effect in ["Plain", "Pile", "Plain", "Pile", "Now", "Swap", "Swap"] {
        it.apply(A, effect);
    }
    it.after(0).results("Plain", &["ok", "capacity"]).results("Pile", &["ok", "ok"]);
    it.results("Now", &["ok"]).results("Swap", &["ok", "capacity"]).stacks(A, "Plain", 0);
}

#[test]
fn a_stacks_cue_stops_under_the_source_that_it_started_under() {
    let mut it = stacking("duration = 9, stacking = {}, cues = ['Marked']");
    it.apply_from(B, A, "E").apply_from(B, A, "E").on(1).apply_from(C, A, "E").after(10);
    let cues = it.outputs(|output| match output {
        Output::Cue(cue) => Some((cue.kind, cue.source)),
        _ => None,
    });
    let (first, second) = (it.actor(B), it.actor(C));
    let handed_over = [(1, (Removed, first)), (1, (Added, second))];
    assert_eq!(
        cues,
        [[(0, (Added, first))].as_slice(), &handed_over, &[(10, (Removed, second))]].concat()
    );
}

#[test]
fn a_stack_that_a_set_gave_is_taken_back_alone() {
    let mut it = arena(&format!(
        "attributes.V = {{}}
         ability_sets.Ring.effects = ['E', 'E']
         effects.E = {{ duration = 'infinite', stacking = {{}}, {ADD_10} }}"
    ));
    let (actor, ring) = (it.actor(A), it.id("Ring"));
    it.ask(move |world| _ = world.grant(actor, Grant::set(ring))).apply(A, "E").after(0);
    let parts: Vec<_> = it.view(A).modifiers(it.id("V")).map(|it| (it.value, it.stacks)).collect();
    assert_eq!(parts, [(num(10), 2), (num(10), 1)]);
    it.ask(move |world| world.revoke_set(actor, ring)).after(1).is(A, "V", 10);
}
