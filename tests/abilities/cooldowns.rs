//! Cooldowns, charges and rates. The time left is read after the frame, so it is one less.

use rollgas::{Output, Pad};

use crate::{scenario, simulation};

#[test]
fn a_shared_cooldown_counts_from_the_commit_for_all_who_share_it() {
    scenario(
        r#"
        tags = ["Shared"]
        [abilities]
        A = { cooldown = 90, cooldown_tag = "Shared", commit = "manual", duration = 11 }
        B = { cooldown = 90, cooldown_tag = "Shared" }
        Meek = { cooldown_tag = "Shared" }
        [scenario]
        actors.a.abilities = ["A", "B", "Meek"]
        steps = [
          { frame = 0, actor = "a", activate = "Meek" }, { frame = 0, actor = "a", activate = "A" },
          { frame = 10, actor = "a", commit = "A" }, { frame = 11, actor = "a", activate = "B" },
          { frame = 99, actor = "a", activate = "A" }, { frame = 99, actor = "a", activate = "B" },
          { frame = 99, actor = "a", activate = "Meek" },
          { frame = 100, actor = "a", activate = "A" }, { frame = 100, actor = "a", activate = "B" },
          { frame = 101, actor = "a", commit = "A" },
        ]
        expect = [
          { frame = 0, actor = "a", results = { Meek = "ok", A = "ok" } },
          { frame = 11, actor = "a", results.B = "cooldown" },
          { frame = 99, actor = "a", results = { A = "cooldown", B = "cooldown", Meek = "cooldown" } },
          { frame = 100, actor = "a", results = { A = "ok", B = "ok" } },
          { frame = 101, actor = "a", commits.A = "cooldown", running = [] },
        ]
    "#,
    );
}

#[test]
fn charges_return_one_after_another() {
    scenario(
        r#"
        abilities = { Dash = { cooldown = 20, charges = 2 }, Ward = { cooldown = 60, charges = 1 } }
        [scenario]
        actors.a.abilities = ["Dash", "Ward"]
        steps = [
          { frame = 0, actor = "a", activate = "Dash" }, { frame = 0, actor = "a", activate = "Ward" },
          { frame = 5, actor = "a", activate = "Dash" }, { frame = 19, actor = "a", activate = "Dash" },
          { frame = 20, actor = "a", activate = "Dash" }, { frame = 60, actor = "a", activate = "Ward" },
        ]
        expect = [
          { frame = 0, actor = "a", charges.Dash = 1, cooldown.Dash = 19 },
          { frame = 5, actor = "a", charges.Dash = 0, cooldown.Dash = 14 },
          { frame = 19, actor = "a", results.Dash = "cooldown", charges.Dash = 1 },
          { frame = 20, actor = "a", results.Dash = "ok", charges.Dash = 0, cooldown.Dash = 19 },
          { frame = 58, actor = "a", charges.Dash = 1, cooldown.Dash = 1 },
          { frame = 60, actor = "a", charges.Dash = 2, results.Ward = "ok" },
        ]
    "#,
    );
}

/// Shot k is on frame ⌈36k / 7⌉, so the eighth is on 36 exactly.
#[test]
fn a_rate_carries_its_remainder_but_saves_nothing_up() {
    scenario(
        r#"
        tags = ["Shots"]
        game.buttons = ["Fire"]
        abilities.Fire = { policy = "while_held", cooldown = "700/min", on_commit = [{ add_stat = "Shots" }] }
        ability_sets.Gun.abilities = [{ ability = "Fire", input = "Fire" }]
        [scenario]
        actors.a.ability_sets = ["Gun"]
        steps = [
          { frame = 0, actor = "a", press = "Fire" },
          { frame = 73, actor = "a", release = "Fire" },
          { frame = 100, actor = "a", press = "Fire" },
        ]
        expect = [
          { frame = 5, actor = "a", stats.Shots = 1 }, { frame = 6, actor = "a", stats.Shots = 2 },
          { frame = 35, actor = "a", stats.Shots = 7 }, { frame = 36, actor = "a", stats.Shots = 8 },
          { frame = 72, actor = "a", stats.Shots = 15 }, { frame = 105, actor = "a", stats.Shots = 16 },
        ]
    "#,
    );
}

#[test]
fn a_formula_sets_the_cooldown_and_effects_shorten_or_clear_only_those_that_match() {
    scenario(
        r#"
        tags = ["Spell.Fire", "Spell.Ice"]
        attributes.Haste = { base = 0.25 }
        effects.Focus.on_apply = [{ shorten_cooldown = ["Spell"], by = 10 }]
        effects.Rekindle.on_apply = [{ clear_cooldown = ["Spell.Fire"] }]
        [abilities]
        Fire = { tags = ["Spell.Fire"], cooldown = "100 / (1 + source.Haste)" }
        Ice = { cooldown_tag = "Spell.Ice", cooldown = 50 }
        Kick = { cooldown = 50 }
        [scenario]
        actors.a.abilities = ["Fire", "Ice", "Kick"]
        steps = [
          { frame = 0, actor = "a", activate = "Fire" }, { frame = 0, actor = "a", activate = "Ice" },
          { frame = 0, actor = "a", activate = "Kick" }, { frame = 1, actor = "a", apply = "Focus" },
          { frame = 2, actor = "a", apply = "Rekindle" }, { frame = 3, actor = "a", activate = "Fire" },
        ]
        expect = [
          { frame = 1, actor = "a", cooldown = { Fire = 68, Ice = 38, Kick = 48 } },
          { frame = 2, actor = "a", cooldown = { Fire = 0, Ice = 37, Kick = 47 } },
          { frame = 3, actor = "a", results.Fire = "ok", cooldown.Fire = 79 },
        ]
    "#,
    );
}

#[test]
fn a_cooldown_outlasts_its_grant_and_only_the_actors_clock_stops_for_a_freeze() {
    scenario(
        r#"
        abilities = { World.cooldown = 20, Own = { cooldown = 20, cooldown_clock = "actor" } }
        ability_sets.Kit.abilities = [{ ability = "World" }, { ability = "Own" }]
        [scenario]
        actors.a.ability_sets = ["Kit"]
        steps = [
          { frame = 0, actor = "a", activate = "World" }, { frame = 0, actor = "a", activate = "Own" },
          { frame = 1, actor = "a", freeze = 5, revoke = "Kit", grant = "Kit" },
        ]
        expect = [{ frame = 9, actor = "a", cooldown = { World = 10, Own = 15 } }]
    "#,
    );
}

#[test]
fn every_shot_of_a_rate_is_on_the_first_frame_at_or_after_its_time() {
    for rate in [90_u32, 130, 350, 550, 650, 700, 850, 1100, 1300, 2100, 3500, 3600] {
        let mut sim = simulation::<()>(
            &format!(
                r#"
            game = {{ buttons = ["A"], player = "Hero" }}
            actors.Hero.ability_sets = ["Gun"]
            ability_sets.Gun.abilities = [{{ ability = "Fire", input = "A" }}]
            abilities.Fire = {{ policy = "while_held", cooldown = "{rate}/min" }}
        "#
            ),
            1,
        );
        let pad = Pad::default().holding(sim.catalog().id("A").unwrap());
        let fired = (0..=720).filter(|_| {
            sim.step(&[pad.into()]);
            matches!(sim.outputs().first(), Some(Output::Activation { result: Ok(_), .. }))
        });
        let due = (0..=rate / 5).map(|shot| (shot * 3600).div_ceil(rate));
        assert_eq!(fired.collect::<Vec<_>>(), due.collect::<Vec<_>>(), "{rate}/min");
    }
}

#[test]
fn a_change_in_the_cooldowns_length_neither_takes_a_charge_nor_gives_one() {
    scenario(
        r#"
        attributes.Length = {}
        abilities.Dash = { cooldown = "source.Length", charges = 3 }
        [scenario]
        actors.hasted = { abilities = ["Dash"], attributes.Length = 100 }
        actors.slowed = { abilities = ["Dash"], attributes.Length = 20 }
        steps = [
          { frame = 0, actor = "hasted", activate = "Dash" },
          { frame = 2, actor = "hasted", set_base.Length = 20, activate = "Dash" },
          { frame = 0, actor = "slowed", activate = "Dash" }, { frame = 1, actor = "slowed", activate = "Dash" },
          { frame = 2, actor = "slowed", set_base.Length = 100, activate = "Dash" },
        ]
        expect = [
          { frame = 2, actor = "hasted", charges.Dash = 1, cooldown.Dash = 19 },
          { frame = 41, actor = "hasted", charges.Dash = 3 },
          { frame = 2, actor = "slowed", charges.Dash = 0, cooldown.Dash = 17 },
          { frame = 19, actor = "slowed", charges.Dash = 1, cooldown.Dash = 100 },
        ]
    "#,
    );
}

#[test]
fn one_that_only_respects_shared_charges_needs_one_and_takes_none() {
    scenario(
        r#"
        tags = ["Shared"]
        abilities = { Aim.cooldown_tag = "Shared", Throw = { cooldown = 99, cooldown_tag = "Shared", charges = 2 } }
        [scenario]
        actors.a.abilities = ["Aim", "Throw"]
        steps = [
          { frame = 0, actor = "a", activate = "Throw" }, { frame = 1, actor = "a", activate = "Aim" },
          { frame = 2, actor = "a", activate = "Throw" }, { frame = 3, actor = "a", activate = "Aim" },
        ]
        expect = [
          { frame = 1, actor = "a", results.Aim = "ok", charges.Throw = 1 },
          { frame = 3, actor = "a", results.Aim = "cooldown" },
        ]
    "#,
    );
}
