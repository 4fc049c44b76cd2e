//! Where a modifier's value comes from, and when it is read.

use std::error::Error;

use rollgas::{
    Catalog, EffectId, Game, Payload, Registry, SourceFile, Spawn, Spec, Warning, World,
};

use crate::arena::*;

#[test]
fn a_curve_is_read_at_the_effects_level() {
    let mut it = arena(
        "attributes.V = {}
         curves.Power = [[1, 10], [3, 30]]
         effects.E.modifiers = [{ attribute = 'V', value = '1.5 * curve(Power, level)' }]",
    );
    for (player, level) in [(A, 3), (B, 2), (C, 9)] {
        it.apply_with(player, "E", Payload::default().level(level));
    }
    it.after(0).is(A, "V", 45).is(B, "V", 30).is(C, "V", 45);
}

#[test]
fn a_formula_reads_the_current_value_the_base_or_the_bonus() {
    let mut it = arena(
        "attributes = { Strength.base = 20, Current = {}, Base = {}, Bonus = {} }
         effects.Might = { duration = 9, modifiers = [{ attribute = 'Strength', value = 10 }] }
         effects.E.modifiers = [
             { attribute = 'Current', value = '2 * (5 + source.Strength) + 3' },
             { attribute = 'Base', value = '2 * (5 + base(source.Strength)) + 3' },
             { attribute = 'Bonus', value = '2 * (5 + bonus(source.Strength)) + 3' },
         ]",
    );
    it.apply(B, "Might").on(1).apply_from(B, A, "E").after(1);
    it.is(A, "Current", 73).is(A, "Base", 53).is(A, "Bonus", 33);
}

#[test]
fn all_magnitudes_are_worked_out_before_any_is_applied() {
    let mut it = arena(
        "attributes = { Left.base = 1, Right.base = 2 }
         effects.Swap.modifiers = [
             { attribute = 'Left', op = 'override', value = 'target.Right' },
             { attribute = 'Right', op = 'override', value = 'target.Left' },
         ]",
    );
    it.apply(A, "Swap").after(0).is(A, "Left", 2).is(A, "Right", 1);
}

#[test]
fn a_live_modifier_follows_its_attributes() {
    let mut it = arena(
        "attributes = { A.base = 10, B.base = 5, C.base = 3 }
         effects.E = { duration = 'infinite', modifiers = [
             { attribute = 'A', value = 'target.B', snapshot = false },
             { attribute = 'A', op = 'multiply', value = '2 * target.C', snapshot = false },
         ] }",
    );
    it.apply(A, "E").on(1).set(A, "C", 4).after(1).changed(A, "A", &[(0, 90), (1, 120)]);
}

#[test]
fn a_live_modifier_follows_another_actor_and_keeps_its_last_value_when_that_one_goes() {
    let mut it = arena(
        "tags = ['Lit']
         attributes = { Power.base = 10, Ward = {} }
         effects.Aura = { duration = 'infinite', modifiers = [{ attribute = 'Ward', snapshot = false,
             value = 'source.Power + 100 * has(source, Lit)' }] }",
    );
    it.ask(|world| _ = world.spawn(Spawn::default())).after(0);
    let totem = it.sim.view().actors().last().unwrap().id();
    let (power, lit) = (it.id("Power"), it.id("Lit"));
    it.apply_with(A, "Aura", Payload::source(totem)).apply_with(B, "Aura", Payload::source(totem));
    it.on(2).ask(move |world| world.set_base(totem, power, num(20))).remove(B, "Aura");
    it.on(3).ask(move |world| world.add_tag(totem, lit));
    it.on(4).ask(move |world| world.despawn(totem));
    it.on(5).ask(|world| _ = world.spawn(Spawn::default())).set(A, "Ward", 1).after(5);
    it.changed(A, "Ward", &[(1, 10), (2, 20), (3, 120), (5, 121)]);
    it.changed(B, "Ward", &[(1, 10), (2, 20), (2, 0)]);
}

#[test]
fn a_periodic_run_uses_its_snapshot_or_reads_afresh() {
    let mut it = arena(
        "attributes = { Power.base = 1, Then = {}, Now = {} }
         effects.E = { duration = 10, period = 10, modifiers = [
             { attribute = 'Then', value = 'source.Power + 10 * target.Power' },
             { attribute = 'Now', value = 'source.Power + 10 * target.Power', snapshot = false },
         ] }",
    );
    it.apply_from(B, A, "E").on(5).set(A, "Power", 2).set(B, "Power", 3).after(10);
    it.is(A, "Then", 11 + 11).is(A, "Now", 11 + 23);
}

#[test]
fn a_value_that_the_caller_forgot_is_reported_and_reads_as_zero() {
    let mut it = arena(
        "attributes.V = {}
         effects.E.modifiers = [{ attribute = 'V', value = 'caller.X + 1' }]",
    );
    it.apply(A, "E").apply_x(B, "E", 4).after(0).is(A, "V", 1).is(B, "V", 5);
    assert_eq!(it.warnings(), [(0, Warning::MissingCallerValue(it.id("X")))]);
}

/// Keeps one spec in its own state, as a projectile would, and names a calculation and a check.
struct Archer;

impl Game for Archer {
    type State = Spec;
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self)
    }

    fn register(registry: &mut Registry<Self>) {
        registry.calculation("Root", |_, _, _, [square]| square.sqrt());
        registry.calculation("X", |_, view, call, []| {
            call.caller(view.catalog().id("X").unwrap()).unwrap_or_default()
        });
        registry.check("IsHostile", |_, _, call| call.source() != call.target());
    }
}

fn archery(rules: &str) -> Arena<Archer> {
    Arena::of(&[SourceFile::new("rules.toml", rules)])
}

fn shoot(it: &mut Arena<Archer>, effect: &str, payload: Payload) {
    let effect: EffectId = it.id(effect);
    it.ask(move |world| *world.state_mut() = world.spec(effect, &payload));
}

fn land(it: &mut Arena<Archer>) {
    let target = it.actor(A);
    it.ask(move |world: &mut World<'_, Archer>| {
        let spec = *world.view().state();
        world.apply_spec(target, &spec);
    });
}

#[test]
fn a_spec_keeps_its_source_as_it_was_and_reads_its_target_on_landing() {
    let mut it = archery(
        "attributes = { Attack.base = 10, Snapshot = {}, Live = {}, Target = {} }
         effects.Arrow.modifiers = [
             { attribute = 'Snapshot', value = 'source.Attack' },
             { attribute = 'Live', value = 'source.Attack', snapshot = false },
             { attribute = 'Target', value = 'target.Attack' },
         ]",
    );
    let from_b = Payload::source(it.actor(B));
    shoot(&mut it, "Arrow", from_b);
    land(it.on(5).set(B, "Attack", 25).set(A, "Attack", 7).on(10));
    it.after(10).is(A, "Snapshot", 10).is(A, "Live", 25).is(A, "Target", 7);
}

#[test]
fn a_spec_keeps_its_sources_tags() {
    let mut it = archery(
        "tags = ['Boss']
         effects.Ward = { duration = 'infinite', immune_to_sources = ['Boss'] }
         effects.Arrow.source_requires = ['Boss']",
    );
    let from_b = Payload::source(it.actor(B));
    shoot(it.tag(B, "Boss"), "Arrow", from_b);
    land(it.on(5).untag(B, "Boss"));
    land(it.on(6).apply(A, "Ward"));
    it.apply_from(B, C, "Arrow").after(6).results("Arrow", &["ok", "immune", "requirements"]);
}

#[test]
fn a_spec_made_with_no_target_grants_its_ability_later_and_keeps_its_context() {
    let mut it = archery(
        "abilities.Fly = {}
         effects.Wings = { duration = 50, grants_abilities = [{ ability = 'Fly' }] }",
    );
    let (source, causer) = (it.actor(B), it.actor(C));
    shoot(&mut it, "Wings", Payload::source(source).causer(causer).level(4));
    land(it.on(10));
    let landed = it.after(10).view(A);
    let (effect, ability) = (landed.effects().next().unwrap(), landed.abilities().next().unwrap());
    assert_eq!((effect.source, effect.causer, effect.level), (source, Some(causer), 4));
    assert_eq!((ability.source, ability.level), (source, 4));
}

#[test]
fn a_spec_that_was_never_made_is_refused() {
    let mut it = archery("effects.First = {}");
    land(&mut it);
    it.after(0).results("First", &["invalid_request"]);
}

#[test]
fn rust_can_calculate_a_magnitude_and_refuse_an_effect() {
    let mut it = archery(
        "attributes = { Power.base = 49, V = {} }
         effects.E = { duration = 9, checks = ['IsHostile'], modifiers = [
             { attribute = 'V', value = '2 * calc(Root, source.Power)', snapshot = false }] }",
    );
    it.apply(A, "E").apply_from(B, A, "E").on(1).set(B, "Power", 81).after(1);
    it.results("E", &["check", "ok"]).changed(A, "V", &[(0, 14), (1, 18)]);
}

#[test]
fn rust_sees_a_caller_value_that_no_formula_of_the_effect_names() {
    let mut it = archery(
        "attributes.V = {}
         effects.Lead.on_apply = [{ apply = 'E', caller.X = 5 }]
         effects.E = { duration = 2, period = 2, modifiers = [{ attribute = 'V', value = 'calc(X)' }] }",
    );
    it.apply(A, "Lead").after(2).changed(A, "V", &[(0, 5), (2, 10)]);
}

#[test]
fn values_that_an_effect_does_not_read_never_crowd_out_those_that_it_does() {
    let others: Vec<_> = (0..12).map(|n| format!("N{n} = 1")).collect();
    let reads: Vec<_> = (0..11).map(|n| format!("stat(source, T{n})")).collect();
    let tags: Vec<_> = (0..11).map(|n| format!("T{n}")).collect();
    let mut it = arena(&format!(
        "tags = {tags:?}
         attributes.V = {{}}
         effects.Lead.on_apply = [{{ apply = 'E', caller = {{ {} }} }}]
         effects.E.modifiers = [{{ attribute = 'V', value = 'caller.X + {}' }}]",
        others.join(", "),
        reads.join(" + ")
    ));
    it.apply_x(A, "Lead", 5).after(0).is(A, "V", 5);
    assert_eq!(it.warnings(), []);
}
