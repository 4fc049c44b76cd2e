//! What is checked is what is paid, all or nothing.

use crate::scenario;

#[test]
fn a_cost_takes_the_last_point_but_no_more_by_any_way_in() {
    scenario(
        r#"
        tags = ["Go"]
        game.buttons = ["A"]
        attributes.Stamina = { base = 29 }
        abilities.Roll = { costs = [{ attribute = "Stamina", amount = 30 }], triggers = [{ event = "Go" }] }
        abilities.Chain.on_activate = [{ activate = "Roll" }]
        ability_sets.Kit.abilities = [{ ability = "Roll", input = "A" }, { ability = "Chain" }]
        [scenario]
        actors.a.ability_sets = ["Kit"]
        steps = [
          { frame = 0, actor = "a", activate = "Chain", event = "Go" },
          { frame = 1, actor = "a", activate = "Roll", press = "A" },
          { frame = 2, actor = "a", set_base.Stamina = 30, activate = "Roll" },
        ]
        expect = [
          { frame = 1, actor = "a", results.Roll = ["cost", "cost", "cost", "cost"], attributes.Stamina = 29 },
          { frame = 2, actor = "a", results.Roll = "ok", attributes.Stamina = 0 },
        ]
    "#,
    );
}

#[test]
fn a_late_commit_that_cannot_pay_takes_nothing_and_starts_no_cooldown() {
    scenario(
        r#"
        attributes = { Mana.base = 10, Stamina.base = 40 }
        [abilities.Slam]
        commit = "manual"
        duration = "infinite"
        cooldown = 50
        costs = [{ attribute = "Mana", amount = 10 }, { attribute = "Stamina", amount = 30 }]
        [scenario]
        actors.a.abilities = ["Slam"]
        steps = [{ frame = 0, actor = "a", activate = "Slam" }, { frame = 4, actor = "a", set_base.Stamina = 20, commit = "Slam" }]
        expect = [{ frame = 4, actor = "a", ended.Slam = "commit_failed", attributes = { Mana = 10, Stamina = 20 }, cooldown.Slam = 0 }]
    "#,
    );
}

#[test]
fn the_current_value_is_checked_and_the_base_pays_unless_its_bound_would_swallow_the_cost() {
    scenario(
        r#"
        attributes = { Stamina.base = 10, Mana = { base = 10, min = 0 } }
        effects.Buff = { duration = "infinite", modifiers = [{ attribute = "Stamina", value = 30 }, { attribute = "Mana", value = 30 }] }
        abilities.Roll.costs = [{ attribute = "Stamina", amount = 30 }]
        abilities.Cast.costs = [{ attribute = "Mana", amount = 30 }]
        [scenario]
        actors.a.abilities = ["Roll", "Cast"]
        steps = [
          { frame = 0, actor = "a", apply = "Buff" },
          { frame = 1, actor = "a", activate = "Roll" },
          { frame = 1, actor = "a", activate = "Cast" },
        ]
        expect = [{ frame = 1, actor = "a", results = { Roll = "ok", Cast = "cost" }, base = { Stamina = -20, Mana = 10 }, attributes.Stamina = 10 }]
    "#,
    );
}

#[test]
fn a_formula_cost_is_worked_out_once_from_the_caller_the_level_and_the_state_before_paying() {
    scenario(
        r#"
        attributes = { Mana.base = 100, Health.base = 100 }
        abilities.Bet.costs = [{ attribute = "Mana", amount = "caller.Stake" }]
        abilities.Pact.costs = [{ attribute = "Mana", amount = "10 * level" }, { attribute = "Health", amount = "source.Mana / 2" }]
        [scenario]
        actors.a.abilities = ["Bet"]
        steps = [
          { frame = 0, actor = "a", activate = "Bet", caller.Stake = 30 },
          { frame = 1, actor = "a", grant_ability = "Pact", level = 3, activate = "Pact" },
        ]
        expect = [
          { frame = 0, actor = "a", attributes.Mana = 70 },
          { frame = 1, actor = "a", attributes = { Mana = 40, Health = 65 } },
        ]
    "#,
    );
}

#[test]
fn two_costs_on_one_purse_must_be_affordable_together() {
    scenario(
        r#"
        tags = ["Ammo"]
        abilities.Double.costs = [{ stat = "Ammo" }, { stat = "Ammo", amount = 2 }]
        [scenario]
        actors.a = { abilities = ["Double"], stats.Ammo = 5 }
        steps = [{ frame = 0, actor = "a", activate = "Double" }, { frame = 0, actor = "a", activate = "Double" }]
        expect = [{ frame = 0, actor = "a", results.Double = ["ok", "cost"], stats.Ammo = 2 }]
    "#,
    );
}

#[test]
fn an_overdraw_rolls_on_the_last_point_and_not_on_none() {
    scenario(
        r#"
        attributes.Stamina = { base = 1, min = -20 }
        abilities.Roll.costs = [{ attribute = "Stamina", amount = "caller.Cost", overdraw = true }]
        [scenario]
        actors.a.abilities = ["Roll"]
        steps = [
          { frame = 0, actor = "a", activate = "Roll", caller.Cost = 15 },
          { frame = 1, actor = "a", set_base.Stamina = 0, activate = "Roll", caller.Cost = 15 },
          { frame = 2, actor = "a", set_base.Stamina = 1, activate = "Roll", caller.Cost = 50 },
        ]
        expect = [
          { frame = 0, actor = "a", attributes.Stamina = -14 },
          { frame = 1, actor = "a", results.Roll = "cost" },
          { frame = 2, actor = "a", attributes.Stamina = -20 },
        ]
    "#,
    );
}

#[test]
fn a_channel_pays_each_period_and_ends_when_it_cannot() {
    scenario(
        r#"
        tags = ["Pulses"]
        attributes.Mana = { base = 35, min = 0 }
        [abilities.Beam]
        duration = "infinite"
        channel = 10
        cooldown = 100
        costs = [{ attribute = "Mana", amount = 10 }]
        on_channel = [{ add_stat = "Pulses" }]
        [scenario]
        actors.a.abilities = ["Beam"]
        steps = [{ frame = 0, actor = "a", activate = "Beam" }]
        expect = [
          { frame = 9, actor = "a", attributes.Mana = 25 },
          { frame = 10, actor = "a", attributes.Mana = 15 },
          { frame = 29, actor = "a", running = ["Beam"] },
          { frame = 30, actor = "a", ended.Beam = "commit_failed", attributes.Mana = 5, stats.Pulses = 2, cooldown.Beam = 69 },
        ]
    "#,
    );
}

#[test]
fn a_sprint_drains_exactly_once_a_frame_under_rollback() {
    scenario(
        r#"
        attributes.Stamina = { base = 100 }
        abilities.Sprint = { duration = 60, channel = 1, costs = [{ attribute = "Stamina" }] }
        [scenario]
        actors.a.abilities = ["Sprint"]
        steps = [{ frame = 0, actor = "a", activate = "Sprint" }]
        expect = [{ frame = 65, actor = "a", attributes.Stamina = 40 }]
    "#,
    );
}

#[test]
fn shots_that_outlive_their_ability_pay_for_its_first_hit_alone() {
    scenario(
        r#"
        tags = ["Ammo"]
        [hits]
        Arrow.projectile = { speed = 60, radius = 0.2, lifetime = 9, offset = [0, 1, 0], pierce = 1, splash = "Fire" }
        Fire = { sphere.radius = 3, area = { lifetime = 6, period = 2 } }
        Nova = { sphere.radius = 9, on_hit = [{ hit = "Echo", to = "target" }] }
        Echo = {}
        [abilities]
        Shoot = { costs = [{ stat = "Ammo", on_hit = true }], on_commit = [{ hit = "Arrow" }] }
        Nova = { costs = [{ stat = "Ammo", on_hit = true }], on_commit = [{ hit = "Nova" }] }
        [scenario.actors]
        a = { abilities = ["Shoot", "Nova"], stats.Ammo = 9, position = [0, 0, 0], team = 0 }
        b = { abilities = ["Nova"], stats.Ammo = 9, position = [0, 0, 2], team = 0 }
        near.position = [3, 0, 0]
        far.position = [5, 0, 0]
        [scenario]
        steps = [
          { frame = 0, actor = "a", activate = "Shoot" }, { frame = 1, actor = "a", activate = "Shoot" },
          { frame = 20, actor = "a", activate = "Nova" }, { frame = 20, actor = "b", activate = "Nova" },
        ]
        expect = [
          { frame = 19, actor = "a", stats.Ammo = 7 },
          { frame = 21, actor = "a", hits = ["near", "far"], stats.Ammo = 6 },
          { frame = 21, actor = "b", hits = ["near", "far"], stats.Ammo = 8 },
        ]
    "#,
    );
}
