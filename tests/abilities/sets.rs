//! Granting, and taking back exactly what was given.

use rollgas::testing::{Play, check_rollback};
use rollgas::*;

use crate::{player, scenario, simulation};

const KIT: &str = r#"
    tags = ["Lit"]
    attribute_sets.Lamp.Oil = { base = 10 }
    effects.Fill.modifiers = [{ attribute = "Oil", value = "level" }]
    effects.Reserve = { duration = "infinite", stacking = {}, modifiers = [{ attribute = "Oil", value = 100 }] }
    abilities.Shine = { policy = "on_spawn", duration = "infinite", instancing = "per_execution", owned_tags = ["Lit"], costs = [{ attribute = "Oil" }] }
    ability_sets.Lamp = { attribute_sets = ["Lamp"], abilities = [{ ability = "Shine" }], effects = ["Fill", "Reserve"] }
"#;

#[test]
fn a_receipt_takes_back_its_own_grant_once_and_a_permanent_grant_stays() {
    let mut sim = simulation::<()>(KIT, 2);
    let (lamp, oil): (AbilitySetId, _) =
        (sim.catalog().id("Lamp").unwrap(), sim.catalog().id("Oil").unwrap());
    let (hero, giver) = (player(&sim, 0).id(), player(&sim, 1).id());
    let mut receipts = Vec::new();
    sim.step_with(&[], |world| {
        receipts.push(world.grant(hero, Grant::set(lamp).level(3)));
        receipts.push(world.grant(hero, Grant::set(lamp).level(5).source(giver).permanent()));
    });
    // Two fillings by level, two reserves, and two starts.
    assert_eq!(player(&sim, 0).attribute(oil), (10 + 3 + 5 + 200 - 2).into());

    let play = Play::frames(3).script(|world| {
        receipts.iter().for_each(|&receipt| world.revoke(receipt));
        world.revoke_set(hero, lamp);
    });
    check_rollback(&mut sim, &play).unwrap();
    let left: Vec<_> = player(&sim, 0).abilities().map(|it| (it.level, it.source)).collect();
    assert_eq!(left, [(5, giver)]);
    assert_eq!(player(&sim, 0).executions().map(|it| it.level).collect::<Vec<_>>(), [5]);
    assert_eq!(player(&sim, 0).attribute(oil), (10 + 3 + 5 + 100 - 2).into());
    let warns =
        |it: &Output| matches!(it, Output::Warning { warning: Warning::InvalidRequest, .. });
    assert!(matches!(sim.outputs(), [stale, void] if warns(stale) && warns(void)));
}

#[test]
fn a_set_that_does_not_fit_gives_nothing() {
    scenario(&format!(
        r#"{KIT}
        limits.effects = 1
        [scenario]
        actors.a = {{}}
        steps = [{{ frame = 0, actor = "a", apply = "Reserve" }}, {{ frame = 1, actor = "a", grant = "Lamp" }}]
        expect = [{{ frame = 1, actor = "a", abilities = [], stacks.Reserve = 1, effect_results.Fill = [] }}]
    "#
    ));
}

#[test]
fn on_spawn_waits_for_both_the_grant_and_the_body_and_never_starts_during_teardown() {
    scenario(
        r#"
        abilities.Aura = { policy = "on_spawn", duration = "infinite" }
        [scenario]
        actors = { late = {}, doomed = {}, ghost = {} }
        steps = [
          { frame = 0, actor = "late", ready = false, grant_ability = "Aura" },
          { frame = 3, actor = "late", ready = true },
          { frame = 4, actor = "late", ready = false },
          { frame = 5, actor = "late", ready = true },
          { frame = 0, actor = "doomed", grant_ability = "Aura" },
          { frame = 0, actor = "doomed", despawn = true },
          { frame = 0, actor = "ghost", ready = false, grant_ability = "Aura" },
          { frame = 1, actor = "ghost", ready = true },
          { frame = 1, actor = "ghost", ready = false },
        ]
        expect = [
          { frame = 2, actor = "late", running = [] },
          { frame = 3, actor = "late", running = ["Aura"] },
          { frame = 5, actor = "late", results.Aura = [] },
          { frame = 0, actor = "doomed", results.Aura = "invalid_request" },
          { frame = 2, actor = "ghost", running = [] },
        ]
    "#,
    );
}

#[test]
fn inhibiting_the_effect_that_grants_an_ability_cancels_every_instance() {
    scenario(
        r#"
        tags = ["Silenced"]
        abilities.Orb = { instancing = "per_execution", duration = "infinite" }
        effects.Lesson = { duration = "infinite", ongoing_requires = { none = ["Silenced"] }, grants_abilities = [{ ability = "Orb" }] }
        [scenario]
        actors.a = {}
        steps = [
          { frame = 0, actor = "a", apply = "Lesson" }, { frame = 1, actor = "a", activate = "Orb" },
          { frame = 1, actor = "a", activate = "Orb" }, { frame = 1, actor = "a", activate = "Orb" },
          { frame = 2, actor = "a", add_tag = "Silenced" }, { frame = 3, actor = "a", remove_tag = "Silenced" },
        ]
        expect = [
          { frame = 2, actor = "a", ended.Orb = ["revoked", "revoked", "revoked"], abilities = [] },
          { frame = 3, actor = "a", abilities = ["Orb"], running = [] },
        ]
    "#,
    );
}

#[test]
fn an_ability_may_be_left_to_finish_or_be_kept_once() {
    scenario(
        r#"
        abilities = { Finish = { duration = 5, instancing = "per_execution" }, Keep = {} }
        ability_sets.Kit.abilities = [{ ability = "Finish", on_removal = "finish" }, { ability = "Keep", on_removal = "keep" }]
        [scenario]
        actors.a.ability_sets = ["Kit"]
        steps = [
          { frame = 0, actor = "a", activate = "Finish" },
          { frame = 1, actor = "a", revoke = "Kit", activate = "Finish" },
          { frame = 6, actor = "a", grant = "Kit" },
        ]
        expect = [
          { frame = 1, actor = "a", results.Finish = "invalid_request", running = ["Finish"], abilities = ["Keep"] },
          { frame = 5, actor = "a", ended.Finish = "completed" },
          { frame = 6, actor = "a", abilities = ["Keep", "Finish"] },
        ]
    "#,
    );
}

#[test]
fn a_passive_that_two_sets_give_outlasts_either() {
    scenario(
        r#"
        abilities.Aura = { policy = "on_spawn", duration = "infinite" }
        ability_sets = { Left.abilities = [{ ability = "Aura" }], Right.abilities = [{ ability = "Aura" }] }
        [scenario]
        actors.a.ability_sets = ["Left", "Right"]
        steps = [{ frame = 1, actor = "a", revoke = "Left" }, { frame = 2, actor = "a", revoke = "Right" }]
        expect = [{ frame = 1, actor = "a", running = ["Aura"] }, { frame = 2, actor = "a", running = [] }]
    "#,
    );
}

#[test]
fn attributes_start_alike_in_whatever_order_a_set_lists_them() {
    scenario(
        r#"
        attribute_sets.Cap.MaxMana = { base = 50 }
        attribute_sets.Pool.Mana = { base = "MaxMana", max = "MaxMana" }
        ability_sets = { Forwards.attribute_sets = ["Cap", "Pool"], Backwards.attribute_sets = ["Pool", "Cap"] }
        [scenario]
        actors = { a.ability_sets = ["Forwards"], b.ability_sets = ["Backwards"] }
        expect = [{ frame = 0, actor = "a", attributes.Mana = 50 }, { frame = 0, actor = "b", attributes.Mana = 50 }]
    "#,
    );
}

#[test]
fn an_ability_that_a_stack_grants_takes_the_level_of_the_latest_application() {
    scenario(
        r#"
        tags = ["Level"]
        abilities.Roar.on_activate = [{ set_stat = "Level", amount = "level" }]
        effects.Rage = { duration = 99, stacking = {}, grants_abilities = [{ ability = "Roar" }] }
        [scenario]
        actors.a = {}
        steps = [
          { frame = 0, actor = "a", apply = "Rage" }, { frame = 1, actor = "a", apply = "Rage", level = 4 },
          { frame = 2, actor = "a", activate = "Roar", apply = "Rage", level = 2 },
          { frame = 3, actor = "a", activate = "Roar" },
        ]
        expect = [{ frame = 2, actor = "a", stats.Level = 4 }, { frame = 3, actor = "a", stats.Level = 2 }]
    "#,
    );
}
