//! One rule each, at the edge where it stops applying.

use rollgas::math::Vec3;
use rollgas::{Frames, Output, Payload};

use crate::arena::*;

#[test]
fn an_effect_that_an_expiry_applies_has_its_first_run_on_that_frame() {
    let mut it = arena(
        "attributes.V = {}
         effects.Fuse = { duration = 3, on_expire = [{ apply = 'Burn' }] }
         effects.Burn = { duration = 9, period = 5, modifiers = [{ attribute = 'V', value = 1 }] }",
    );
    it.apply(A, "Fuse").after(2).is(A, "V", 0).after(3).is(A, "V", 1);
}

#[test]
fn a_modifier_whose_condition_fails_does_not_multiply_by_zero() {
    let mut it = arena(
        "tags = ['Wet']
         attributes.V.base = 10
         effects.Shock.modifiers = [
           { attribute = 'V', op = 'multiply', value = 2, target_requires = ['Wet'] },
           { attribute = 'V', value = 1 },
         ]",
    );
    it.tag(B, "Wet").apply(A, "Shock").apply(B, "Shock").after(0).is(A, "V", 11).is(B, "V", 21);
}

#[test]
fn one_tag_removes_neighbours_together() {
    let mut it = arena(
        "tags = ['Wet']
         effects.Glow.duration = 9
         effects.Flame = { duration = 9, remove_when = ['Wet'] }",
    );
    it.apply(A, "Glow").apply(A, "Flame").apply(A, "Flame").after(0).stacks(A, "Flame", 2);
    it.tag(A, "Wet").after(1).stacks(A, "Flame", 0).stacks(A, "Glow", 1);
}

#[test]
fn a_frozen_effect_does_not_expire_when_one_on_the_worlds_clock_does() {
    let mut it = arena("effects = { Own = { duration = 4, clock = 'actor' }, World.duration = 4 }");
    let actor = it.actor(A);
    it.apply(A, "Own").apply(A, "World").on(1).ask(move |world| world.freeze(actor, Frames(5)));
    it.after(4).stacks(A, "World", 0).after(8).stacks(A, "Own", 1).after(9).stacks(A, "Own", 0);
}

#[test]
fn the_last_stack_to_expire_takes_the_effect_along() {
    let mut it = arena(
        "tags = ['Chilled']
         effects.Chill = { duration = 3, grants_tags = ['Chilled'], stacking.on_expiry = 'remove_one' }",
    );
    it.apply(A, "Chill").apply(A, "Chill");
    it.after(5).counts(A, "Chilled", 1).after(6).counts(A, "Chilled", 0);
}

#[test]
fn removing_no_stacks_is_no_change() {
    let mut it = arena("effects.Chill = { duration = 9, stacking = {} }");
    let handle = it.apply(A, "Chill").after(0).handle(A);
    it.ask(move |world| world.remove_stacks(handle, 0)).after(1).stacks(A, "Chill", 1);
    let changes = it.outputs(|output| matches!(output, Output::EffectChanged { .. }).then_some(()));
    assert_eq!((changes, it.warnings()), (vec![], vec![]));
}

#[test]
fn an_effect_is_refused_if_its_abilities_do_not_fit() {
    let mut it = arena(
        "limits.grants = 1
         abilities.Song = {}
         effects.Gift = { duration = 9, grants_abilities = [{ ability = 'Song' }] }",
    );
    it.apply(A, "Gift").apply(A, "Gift").after(0).results("Gift", &["ok", "capacity"]);
}

#[test]
fn a_stacks_abilities_pass_to_its_latest_source() {
    let mut it = arena(
        "abilities.Song = {}
         effects.Gift = { duration = 9, stacking = {}, grants_abilities = [{ ability = 'Song' }] }",
    );
    it.apply_from(B, A, "Gift").apply_from(C, A, "Gift").after(0);
    assert_eq!(it.view(A).abilities().map(|it| it.source).collect::<Vec<_>>(), [it.actor(C)]);
}

#[test]
fn a_snapshot_loads_after_an_effect_has_stopped_following_its_source() {
    let mut it = arena(
        "attributes = { V = {}, W.base = 5 }
         effects.Link = { duration = 2, modifiers = [{ attribute = 'V', value = 'source.W', snapshot = false }] }",
    );
    it.apply_from(B, A, "Link").after(1).is(A, "V", 5).after(2).is(A, "V", 0);
    let loaded = it.sim.snapshot_from_bytes(&it.sim.snapshot().to_bytes().unwrap());
    assert_eq!(loaded.unwrap().checksum(), it.sim.checksum());
}

#[test]
fn a_removal_by_query_takes_no_room_for_what_others_are_about_to_get() {
    let mut it = arena(
        "tags = ['Curse']
         limits.requests = 1
         effects.Hex = { duration = 9, tags = ['Curse'] }",
    );
    let (actor, curses) = (it.actor(A), it.sim.catalog().query(["Curse"]).unwrap());
    it.apply(B, "Hex").ask(move |world| world.remove_effects_matching(actor, &curses));
    assert_eq!(it.after(0).stacks(B, "Hex", 1).warnings(), []);
}

#[test]
fn an_effect_hands_on_twelve_values_that_it_does_not_read_beside_a_point() {
    let names: Vec<_> = (1..=12).map(|number| format!("N{number}")).collect();
    let sum: Vec<_> = names.iter().map(|name| format!("caller.{name}")).collect();
    let mut it = arena(&format!(
        "tags = ['Relay']
         attributes.V = {{}}
         effects.Send.on_apply = [{{ event = 'Relay' }}]
         effects.Sum.modifiers = [{{ attribute = 'V', value = '{}' }}]
         effects.Ear = {{ duration = 9, grants_abilities = [{{ ability = 'Hear' }}] }}
         abilities.Hear = {{ triggers = [{{ event = 'Relay' }}], on_activate = [{{ apply = 'Sum' }}] }}",
        sum.join(" + ")
    ));
    let give = |payload: Payload, name: &String| payload.caller(it.id(name), num(1));
    let payload = names.iter().fold(Payload::default().point(Vec3::ZERO), give);
    it.apply(A, "Ear").apply_with(A, "Send", payload).after(1).is(A, "V", 12);
}

#[test]
fn each_stack_adds_once_more_whether_held_or_periodic() {
    let mut it = arena(
        "attributes = { V = {}, W = {} }
         effects.Held = { duration = 9, stacking = {}, modifiers = [{ attribute = 'V', op = 'add_final', value = 6 }] }
         effects.Drip = { duration = 9, period = 5, stacking = {}, modifiers = [{ attribute = 'W', value = 8 }] }",
    );
    it.apply(A, "Held").apply(A, "Held").apply(A, "Drip").apply(A, "Drip");
    it.after(0).is(A, "V", 12).is(A, "W", 16);
}

#[test]
fn a_drain_leaves_each_its_min_and_the_last_takes_the_rest() {
    let mut it = arena(
        "attributes = { Shield = { base = 30, min = 10 }, Health.base = 15, Damage.drains = ['Shield', 'Health'] }
         effects.Blow.modifiers = [{ attribute = 'Damage', value = 50 }]",
    );
    it.apply(A, "Blow").after(0).is(A, "Shield", 10).is(A, "Health", -15);
}

#[test]
fn a_modifier_that_changes_nothing_is_never_the_strongest_penalty() {
    let mut it = arena(
        "attributes.V = { base = -10, strongest_penalty_only = true }
         effects.Halve = { duration = 9, modifiers = [
           { attribute = 'V', op = 'multiply', value = 0.5 },
           { attribute = 'V', value = 0 },
           { attribute = 'V', op = 'multiply', value = 1 },
           { attribute = 'V', op = 'divide', value = 1 },
         ] }",
    );
    it.apply(A, "Halve").after(0).is(A, "V", -5);
}

#[test]
fn an_effect_that_is_given_no_level_has_the_first() {
    let mut it = arena(
        "attributes.V = {}
         effects.Train = { duration = 9, modifiers = [{ attribute = 'V', value = '10 * level' }] }",
    );
    it.apply(A, "Train").after(0).is(A, "V", 10);
    assert_eq!(it.view(A).effects().next().unwrap().level, 1);
}
