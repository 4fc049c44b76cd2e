//! One rule each, at the edge where it stops applying.

use rollgas::Output;

use crate::{player, scenario, simulation};

#[test]
fn only_what_can_be_cancelled_may_become_replaceable() {
    scenario(
        r#"
        abilities.Soft = { duration = 9, on_activate = [{ group = "replaceable" }] }
        abilities.Hard = { duration = 9, cancellable = false, on_activate = [{ group = "replaceable" }] }
        abilities.Next = { duration = 9, group = "replaceable" }
        [scenario]
        actors.hero = { abilities = ["Soft", "Hard", "Next"] }
        steps = [
          { frame = 0, actor = "hero", activate = "Soft" },
          { frame = 1, actor = "hero", activate = "Hard" },
          { frame = 2, actor = "hero", activate = "Next" },
        ]
        expect = [
          { frame = 0, actor = "hero", warnings = [] },
          { frame = 1, actor = "hero", warnings = ["invalid_request"] },
          { frame = 2, actor = "hero", running = ["Hard", "Next"] },
        ]
        "#,
    );
}

#[test]
fn a_cancel_window_and_a_timeline_displace_only_their_own() {
    scenario(
        r#"
        tags = ["Acting", "Open"]
        timelines.Move.sections = [{ length = 9 }]
        abilities.Aura = { duration = 20 }
        abilities.Swing = { duration = 20, owned_tags = ["Acting", "Open"] }
        abilities.Cut = { duration = 20, cancel_window = { during = "Acting", needs = "Open" } }
        abilities.Dance = { timeline = "Move" }
        abilities.Bow = { timeline = "Move" }
        [scenario]
        actors.hero = { abilities = ["Aura", "Swing", "Cut", "Dance", "Bow"] }
        steps = [
          { frame = 0, actor = "hero", activate = "Dance" },
          { frame = 1, actor = "hero", activate = "Aura" },
          { frame = 1, actor = "hero", activate = "Swing" },
          { frame = 2, actor = "hero", activate = "Cut" },
          { frame = 3, actor = "hero", activate = "Bow" },
        ]
        expect = [
          { frame = 2, actor = "hero", running = ["Dance", "Aura", "Cut"] },
          { frame = 3, actor = "hero", running = ["Aura", "Cut", "Bow"] },
        ]
        "#,
    );
}

#[test]
fn ending_what_is_not_running_is_a_warning() {
    scenario(
        r#"
        abilities.Aura = { duration = 9 }
        [scenario]
        actors.hero = { abilities = ["Aura"] }
        steps = [
          { frame = 0, actor = "hero", activate = "Aura" },
          { frame = 1, actor = "hero", end = "Aura" },
          { frame = 2, actor = "hero", end = "Aura" },
        ]
        expect = [
          { frame = 1, actor = "hero", warnings = [] },
          { frame = 2, actor = "hero", warnings = ["invalid_request"] },
        ]
        "#,
    );
}

#[test]
fn an_end_leaves_other_abilities_waiting_and_a_chain_of_events_takes_one_frame() {
    scenario(
        r#"
        tags = ["A", "B", "C", "D", "Heard"]
        abilities.Blink = { duration = 1 }
        [abilities.Listen]
        duration = 9
        waits = [
          { event = "A", actions = [{ event = "B" }] },
          { event = "B", actions = [{ event = "C" }] },
          { event = "C", actions = [{ event = "D" }] },
          { event = "D", actions = [{ add_tag = "Heard" }] },
        ]
        [scenario]
        actors.hero = { abilities = ["Blink", "Listen"] }
        steps = [
          { frame = 0, actor = "hero", activate = "Listen" },
          { frame = 0, actor = "hero", activate = "Blink" },
          { frame = 3, actor = "hero", event = "A" },
        ]
        expect = [{ frame = 3, actor = "hero", has = ["Heard"] }]
        "#,
    );
}

#[test]
fn a_revoked_ability_that_finishes_frees_its_room_but_not_its_cooldowns() {
    scenario(
        r#"
        limits.grants = 1
        abilities.Old = { duration = 3, cooldown = 10 }
        abilities.New = { cooldown = 10 }
        ability_sets.Old.abilities = [{ ability = "Old", on_removal = "finish" }]
        ability_sets.New.abilities = [{ ability = "New" }]
        [scenario]
        actors.hero = { ability_sets = ["Old"] }
        steps = [
          { frame = 0, actor = "hero", activate = "Old" },
          { frame = 1, actor = "hero", revoke = "Old" },
          { frame = 2, actor = "hero", grant = "New" },
          { frame = 4, actor = "hero", grant = "New", activate = "New" },
          { frame = 12, actor = "hero", activate = "New" },
        ]
        expect = [
          { frame = 2, actor = "hero", abilities = [], running = ["Old"] },
          { frame = 4, actor = "hero", abilities = ["New"], results = { New = "capacity" } },
          { frame = 12, actor = "hero", results = { New = "ok" } },
        ]
        "#,
    );
}

#[test]
fn a_set_is_refused_whole_if_its_effects_abilities_do_not_fit() {
    scenario(
        r#"
        limits.grants = 1
        abilities = { A = {}, B = {} }
        effects.Gift = { duration = "infinite", grants_abilities = [{ ability = "B" }] }
        ability_sets.Both = { abilities = [{ ability = "A" }], effects = ["Gift"] }
        [scenario]
        actors.hero = {}
        steps = [{ frame = 0, actor = "hero", grant = "Both" }]
        expect = [{ frame = 0, actor = "hero", abilities = [], stacks = { Gift = 0 } }]
        "#,
    );
}

#[test]
fn a_boost_cannot_pay_what_the_bases_lower_bound_would_swallow() {
    scenario(
        r#"
        attributes.Blood = { base = 30, min = 10 }
        effects.Boost = { duration = "infinite", modifiers = [{ attribute = "Blood", value = 50 }] }
        abilities.Greater.costs = [{ attribute = "Blood", amount = 21 }]
        abilities.Lesser.costs = [{ attribute = "Blood", amount = 20 }]
        [scenario]
        actors.hero = { abilities = ["Greater", "Lesser"] }
        steps = [
          { frame = 0, actor = "hero", apply = "Boost" },
          { frame = 1, actor = "hero", activate = "Greater" },
          { frame = 1, actor = "hero", activate = "Lesser" },
        ]
        expect = [{ frame = 1, actor = "hero", results = { Greater = "cost", Lesser = "ok" } }]
        "#,
    );
}

#[test]
fn running_empty_reports_how_much_was_lost() {
    scenario(
        r#"
        tags = ["Empty", "Lost"]
        attributes.Health = { base = 30, min = 5, on_empty = "Empty" }
        effects.Blow.modifiers = [{ attribute = "Health", value = -90 }]
        [abilities.Count]
        triggers = [{ event = "Empty" }]
        on_activate = [{ add_stat = "Lost", amount = "event.magnitude" }]
        [scenario]
        actors.hero = { abilities = ["Count"] }
        steps = [{ frame = 0, actor = "hero", apply = "Blow" }]
        expect = [{ frame = 1, actor = "hero", stats = { Lost = 25 } }]
        "#,
    );
}

#[test]
fn a_committed_ability_takes_a_new_target_only_if_it_waits_for_one() {
    scenario(
        r#"
        tags = ["Fixed", "Steered"]
        abilities.Fixed = { duration = 3, on_end = [{ add_stat = "Fixed", to = "target" }] }
        [abilities.Steered]
        duration = 9
        on_activate = [{ remember = { Power = 7 } }]
        waits = [{ on = "target", actions = [{ add_stat = "Steered", amount = "caller.Power", to = "target" }] }]
        [scenario]
        actors = { hero = { abilities = ["Fixed", "Steered"] }, first = {}, second = {} }
        steps = [
          { frame = 0, actor = "hero", activate = "Fixed", target = "first" },
          { frame = 0, actor = "hero", activate = "Steered", target = "first" },
          { frame = 1, actor = "hero", aim_at = "second" },
        ]
        expect = [
          { frame = 3, actor = "first", stats = { Fixed = 1, Steered = 0 } },
          { frame = 3, actor = "second", stats = { Fixed = 0, Steered = 7 } },
        ]
        "#,
    );
}

#[test]
fn a_passive_starts_when_its_owner_becomes_ready_and_at_no_other_time() {
    scenario(
        r#"
        tags = ["Starts"]
        abilities.Greet = { policy = "on_spawn", on_activate = [{ add_stat = "Starts" }] }
        [scenario]
        actors.hero = { abilities = ["Greet"] }
        steps = [
          { frame = 2, actor = "hero", ready = true },
          { frame = 4, actor = "hero", ready = false },
          { frame = 6, actor = "hero", ready = false },
          { frame = 8, actor = "hero", ready = true },
        ]
        expect = [
          { frame = 7, actor = "hero", stats = { Starts = 1 } },
          { frame = 9, actor = "hero", stats = { Starts = 2 } },
        ]
        "#,
    );
}

#[test]
fn others_means_anyone_but_the_owner() {
    scenario(
        r#"
        abilities.Wave.target = { required = true, team = "others" }
        [scenario]
        actors = { hero = { abilities = ["Wave"], team = 0 }, friend = { team = 0 } }
        steps = [
          { frame = 0, actor = "hero", activate = "Wave", target = "hero" },
          { frame = 1, actor = "hero", activate = "Wave", target = "friend" },
        ]
        expect = [
          { frame = 0, actor = "hero", results = { Wave = "target" } },
          { frame = 1, actor = "hero", results = { Wave = "ok" } },
        ]
        "#,
    );
}

#[test]
fn only_a_lasting_effects_result_has_a_handle() {
    let rules = "effects = { Flash = {}, Glow = { duration = 9 } }";
    let mut sim = simulation::<()>(rules, 1);
    let (hero, catalog) = (player(&sim, 0).id(), sim.catalog().clone());
    sim.step_with(&[], |world| catalog.ids().for_each(|effect| world.apply(hero, effect)));
    let handles = sim.outputs().iter().filter_map(|output| match output {
        Output::Effect { result, .. } => result.ok(),
        _ => None,
    });
    let glow = player(&sim, 0).effects().next().unwrap().handle;
    assert_eq!(handles.collect::<Vec<_>>(), [None, Some(glow)]);
}
