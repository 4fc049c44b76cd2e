//! One rule each, at the edge where it stops applying.

use rollgas::*;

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

#[test]
fn an_ability_that_displaces_its_own_giver_is_revoked_before_it_acts() {
    scenario(
        r#"
        tags = ["Form", "Acted"]
        abilities.Form = { tags = ["Form"], duration = 9, on_activate = [{ grant = "Claws", tied = true }] }
        abilities.Pounce = { duration = 9, cancels = ["Form"], on_activate = [{ add_stat = "Acted" }] }
        ability_sets.Claws.abilities = [{ ability = "Pounce" }]
        [scenario]
        actors.hero = { abilities = ["Form"] }
        steps = [
          { frame = 0, actor = "hero", activate = "Form" },
          { frame = 2, actor = "hero", activate = "Pounce" },
        ]
        expect = [
          { frame = 2, actor = "hero", ended = { Form = "replaced", Pounce = "revoked" }, stats = { Acted = 0 } },
        ]
        "#,
    );
}

#[test]
fn a_longer_cooldown_does_not_lengthen_the_charge_that_is_returning() {
    // Two charges are due on 10 and 20. The third, used on 10, follows them on 50.
    scenario(
        r#"
        attributes.Wait.base = 10
        abilities.Dash = { charges = 3, cooldown = "source.Wait" }
        [scenario]
        actors.hero = { abilities = ["Dash"] }
        steps = [
          { frame = 0, actor = "hero", activate = "Dash" },
          { frame = 1, actor = "hero", activate = "Dash" },
          { frame = 5, actor = "hero", set_base = { Wait = 30 } },
          { frame = 10, actor = "hero", activate = "Dash" },
        ]
        expect = [
          { frame = 21, actor = "hero", charges = { Dash = 2 } },
          { frame = 48, actor = "hero", charges = { Dash = 2 } },
          { frame = 50, actor = "hero", charges = { Dash = 3 } },
        ]
        "#,
    );
}

#[test]
fn a_penalty_leaves_only_what_is_above_the_lower_bound_to_pay_with() {
    scenario(
        r#"
        attributes.Blood = { base = 30, min = 10 }
        effects.Wound = { duration = "infinite", modifiers = [{ attribute = "Blood", value = -15 }] }
        abilities.Greater.costs = [{ attribute = "Blood", amount = 6 }]
        abilities.Lesser.costs = [{ attribute = "Blood", amount = 5 }]
        [scenario]
        actors.hero = { abilities = ["Greater", "Lesser"] }
        steps = [
          { frame = 0, actor = "hero", apply = "Wound" },
          { frame = 1, actor = "hero", activate = "Greater" },
          { frame = 1, actor = "hero", activate = "Lesser" },
        ]
        expect = [{ frame = 1, actor = "hero", results = { Greater = "cost", Lesser = "ok" } }]
        "#,
    );
}

#[test]
fn a_revoked_ability_frees_its_room_with_its_own_last_run() {
    scenario(
        r#"
        limits.grants = 2
        abilities = { Aura.duration = 20, Old = { duration = 4, instancing = "per_execution" }, New = {} }
        ability_sets.Base.abilities = [{ ability = "Aura" }]
        ability_sets.Old.abilities = [{ ability = "Old", on_removal = "finish" }]
        ability_sets.New.abilities = [{ ability = "New" }]
        [scenario]
        actors.hero = { ability_sets = ["Base", "Old"] }
        steps = [
          { frame = 0, actor = "hero", activate = "Aura" },
          { frame = 0, actor = "hero", activate = "Old" },
          { frame = 2, actor = "hero", activate = "Old" },
          { frame = 3, actor = "hero", revoke = "Old" },
          { frame = 5, actor = "hero", grant = "New" },
          { frame = 6, actor = "hero", grant = "New" },
        ]
        expect = [
          { frame = 5, actor = "hero", abilities = ["Aura"] },
          { frame = 6, actor = "hero", abilities = ["Aura", "New"] },
        ]
        "#,
    );
}

#[test]
fn a_kinds_sets_are_given_at_the_actors_level() {
    scenario(
        r#"
        tags = ["Level"]
        abilities.Boast = { policy = "on_spawn", on_activate = [{ add_stat = "Level", amount = "level" }] }
        ability_sets.Manners.abilities = [{ ability = "Boast" }]
        actors.Knight = { level = 4, ability_sets = ["Manners"] }
        [scenario]
        actors.hero.kind = "Knight"
        expect = [{ frame = 1, actor = "hero", stats = { Level = 4 } }]
        "#,
    );
}

#[test]
fn a_set_needs_room_for_its_lasting_effects_and_none_for_its_instant_ones() {
    scenario(
        r#"
        limits.effects = 1
        abilities = { A = {}, B = {} }
        effects = { Glow.duration = "infinite", Flash = {} }
        ability_sets.Lasting = { abilities = [{ ability = "A" }], effects = ["Glow"] }
        ability_sets.Instant = { abilities = [{ ability = "B" }], effects = ["Flash"] }
        [scenario]
        actors.hero = {}
        steps = [
          { frame = 0, actor = "hero", apply = "Glow" },
          { frame = 1, actor = "hero", grant = "Lasting" },
          { frame = 1, actor = "hero", grant = "Instant" },
        ]
        expect = [{ frame = 1, actor = "hero", abilities = ["B"] }]
        "#,
    );
}

#[test]
fn only_a_grant_with_a_receipt_needs_room_for_one() {
    let mut sim = simulation::<()>("limits.grants = 1\nability_sets.Nothing = {}", 1);
    let (hero, set) = (player(&sim, 0).id(), Grant::set(sim.catalog().id("Nothing").unwrap()));
    sim.step_with(&[], |world| _ = [set, set, set.permanent()].map(|it| world.grant(hero, it)));
    let results = sim.outputs().iter().filter_map(|output| match output {
        Output::Granted { result, .. } => Some(*result),
        _ => None,
    });
    assert_eq!(results.collect::<Vec<_>>(), [Ok(()), Err(GrantRefusal::Capacity), Ok(())]);
}

#[test]
fn an_effect_that_resumes_takes_up_the_ability_that_it_left_to_finish() {
    scenario(
        r#"
        tags = ["Mute"]
        limits.grants = 1
        abilities.Song.duration = 20
        [effects.Gift]
        duration = "infinite"
        ongoing_requires = { none = ["Mute"] }
        grants_abilities = [{ ability = "Song", on_removal = "finish" }]
        [scenario]
        actors.hero = {}
        steps = [
          { frame = 0, actor = "hero", apply = "Gift" },
          { frame = 1, actor = "hero", activate = "Song" },
          { frame = 2, actor = "hero", add_tag = "Mute" },
          { frame = 3, actor = "hero", remove_tag = "Mute" },
        ]
        expect = [
          { frame = 2, actor = "hero", abilities = [], running = ["Song"] },
          { frame = 3, actor = "hero", abilities = ["Song"], warnings = [] },
        ]
        "#,
    );
}

#[test]
fn what_is_given_to_keep_is_apart_from_what_is_lent() {
    scenario(
        r#"
        abilities.Song = {}
        ability_sets.Loan.abilities = [{ ability = "Song" }]
        ability_sets.Lesson.abilities = [{ ability = "Song", on_removal = "keep" }]
        [scenario]
        actors.hero = {}
        steps = [
          { frame = 0, actor = "hero", grant = "Loan" },
          { frame = 1, actor = "hero", grant = "Lesson" },
          { frame = 2, actor = "hero", revoke = "Loan" },
        ]
        expect = [{ frame = 2, actor = "hero", abilities = ["Song"] }]
        "#,
    );
}

#[test]
fn a_passive_is_handed_to_its_other_grant_whatever_was_given_before() {
    scenario(
        r#"
        abilities = { Kick = {}, Aura = { policy = "on_spawn", duration = "infinite" } }
        ability_sets.Left.abilities = [{ ability = "Aura" }]
        ability_sets.Right.abilities = [{ ability = "Aura" }]
        [scenario]
        actors.hero = { abilities = ["Kick"] }
        steps = [
          { frame = 1, actor = "hero", grant = "Left" },
          { frame = 2, actor = "hero", grant = "Right" },
          { frame = 3, actor = "hero", revoke = "Left" },
        ]
        expect = [{ frame = 3, actor = "hero", ended = { Aura = "revoked" }, running = ["Aura"] }]
        "#,
    );
}

#[test]
fn a_wait_for_something_else_does_not_open_an_ability_to_a_new_target() {
    scenario(
        r#"
        tags = ["Struck"]
        abilities.Bolt = { duration = 9, waits = [{ delay = 3, actions = [{ add_stat = "Struck", to = "target" }] }] }
        [scenario]
        actors = { hero = { abilities = ["Bolt"] }, first = {}, second = {} }
        steps = [
          { frame = 0, actor = "hero", activate = "Bolt", target = "first" },
          { frame = 1, actor = "hero", aim_at = "second" },
        ]
        expect = [{ frame = 3, actor = "first", stats = { Struck = 1 } }]
        "#,
    );
}

/// One player, who has been given every ability at level 3.
fn adept(rules: &str) -> (Simulation, ActorId, Catalog) {
    let mut sim = simulation::<()>(rules, 1);
    let (hero, catalog) = (player(&sim, 0).id(), sim.catalog().clone());
    sim.step_with(&[], |world| {
        catalog.ids().for_each(|ability| _ = world.grant(hero, Grant::ability(ability).level(3)));
    });
    (sim, hero, catalog)
}

fn cues(sim: &Simulation) -> Vec<Cue> {
    let cues = sim.outputs().iter().filter_map(|output| match output {
        Output::Cue(cue) => Some(*cue),
        _ => None,
    });
    cues.collect()
}

#[test]
fn the_cues_of_an_abilitys_effect_and_of_its_refusal_name_it() {
    let (mut sim, hero, catalog) = adept(
        "tags = ['Glow', 'Click']
         failures.cooldown.cue = 'Click'
         effects.Ward = { duration = 9, cues = ['Glow'] }
         abilities.Cast = { cooldown = 9, on_activate = [{ apply = 'Ward' }] }",
    );
    let cast = catalog.id("Cast").unwrap();
    for tag in ["Glow", "Click"] {
        sim.step_with(&[], |world| world.activate(hero, cast));
        let [cue] = cues(&sim)[..] else { panic!("one cue") };
        assert_eq!((catalog.name(cue.tag), cue.ability), (tag, Some(cast)));
    }
}

#[test]
fn aiming_at_an_actor_forgets_the_point() {
    let (mut sim, hero, catalog) = adept(
        "tags = ['Mark']
         [abilities.Aim]
         duration = 9
         waits = [{ on = 'target', repeat = true, actions = [{ cue = 'Mark' }] }]",
    );
    let point = math::Vec3::new(1.into(), 2.into(), 3.into());
    sim.step_with(&[], |world| world.activate(hero, catalog.id("Aim").unwrap()));
    sim.step_with(&[], |world| world.aim_at_point(hero, point));
    assert_eq!(cues(&sim)[0].point, Some(point));
    sim.step_with(&[], |world| world.aim_at(hero, hero));
    assert_eq!(cues(&sim)[0].point, None);
}

#[test]
fn a_hit_after_the_end_is_paid_for_at_the_grants_level() {
    let (mut sim, hero, catalog) = adept(
        "attributes.Mana.base = 100
         abilities.Shoot.costs = [{ attribute = 'Mana', amount = '10 * level', on_hit = true }]",
    );
    let shoot: AbilityId = catalog.id("Shoot").unwrap();
    sim.step_with(&[], |world| world.pay_for_hit((hero, shoot)));
    assert_eq!(player(&sim, 0).attribute(catalog.id("Mana").unwrap()), 70.into());
}

#[test]
fn past_eight_links_a_chain_of_ends_waits_for_the_first_to_finish() {
    let tags: Vec<_> = (0..=10).map(|link| format!("Link{link}")).collect();
    let mut rules = format!("tags = {tags:?}\n");
    for (link, [own, next]) in (1..).zip(tags.windows(2).map(|it| [&it[0], &it[1]])) {
        rules += &format!(
            "abilities.{own} = {{ tags = ['{own}'], duration = 9, on_end = [
               {{ cancel = ['{next}'] }}, {{ cue = '{own}', amount = {link} }}] }}\n"
        );
    }
    let (mut sim, hero, catalog) = adept(&(rules + "limits.executions = 10"));
    sim.step_with(&[], |world| catalog.ids().for_each(|ability| world.activate(hero, ability)));
    sim.step_with(&[], |world| world.end((hero, catalog.id::<AbilityId>("Link0").unwrap())));
    let links: Vec<_> = cues(&sim).iter().map(|cue| cue.magnitude.to_int()).collect();
    assert_eq!(links, [8, 7, 6, 5, 4, 3, 2, 1, 10, 9]);
}
