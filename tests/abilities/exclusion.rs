//! How abilities keep each other out: tags, windows, groups and relationships.

use crate::scenario;

#[test]
fn a_dodge_cancels_an_attack_and_blocks_it_for_exactly_its_duration() {
    scenario(
        r#"
        tags = ["Attack.Light", "Invulnerable"]
        abilities.Attack = { tags = ["Attack.Light"], duration = 60 }
        abilities.Dodge = { cancels = ["Attack"], blocks = ["Attack"], owned_tags = ["Invulnerable"], duration = 20 }
        [scenario]
        actors.a.abilities = ["Attack", "Dodge"]
        steps = [
          { frame = 0, actor = "a", activate = "Attack" }, { frame = 5, actor = "a", activate = "Dodge" },
          { frame = 24, actor = "a", activate = "Attack" }, { frame = 25, actor = "a", activate = "Attack" },
        ]
        expect = [
          { frame = 5, actor = "a", ended.Attack = "replaced" },
          { frame = 24, actor = "a", results.Attack = "blocked", has = ["Invulnerable"] },
          { frame = 25, actor = "a", results.Attack = "ok", lacks = ["Invulnerable"] },
        ]
    "#,
    );
}

#[test]
fn a_blocking_tag_refuses_a_start_but_only_an_action_cancels() {
    scenario(
        r#"
        tags = ["Spell", "Silenced"]
        abilities.Cast = { tags = ["Spell"], blocked_by = ["Silenced"], duration = 60 }
        effects.Kick.on_apply = [{ cancel = ["Spell"] }]
        [scenario]
        actors.a.abilities = ["Cast"]
        steps = [
          { frame = 0, actor = "a", activate = "Cast" }, { frame = 1, actor = "a", add_tag = "Silenced" },
          { frame = 3, actor = "a", apply = "Kick" }, { frame = 4, actor = "a", activate = "Cast" },
        ]
        expect = [
          { frame = 2, actor = "a", running = ["Cast"] },
          { frame = 3, actor = "a", ended.Cast = "cancelled" },
          { frame = 4, actor = "a", results.Cast = "tags" },
        ]
    "#,
    );
}

#[test]
fn a_cancel_window_lets_an_ability_in_only_while_it_is_open() {
    scenario(
        r#"
        tags = ["Busy", "Open"]
        abilities.Slash = { timeline = "Slash", owned_tags = ["Busy"] }
        abilities.Roll = { cancel_window = { during = "Busy", needs = "Open" } }
        timelines.Slash.sections = [{ name = "A", length = 20, windows = [{ frames = [6, 9], tags = ["Open"] }] }]
        [scenario]
        actors = { a.abilities = ["Slash", "Roll"], late.abilities = ["Slash", "Roll"] }
        steps = [
          { frame = 0, actor = "a", activate = "Slash" }, { frame = 0, actor = "late", activate = "Slash" },
          { frame = 4, actor = "a", activate = "Roll" }, { frame = 5, actor = "a", activate = "Roll" },
          { frame = 6, actor = "a", activate = "Roll" }, { frame = 9, actor = "late", activate = "Roll" },
        ]
        expect = [
          { frame = 4, actor = "a", results.Roll = "tags" },
          { frame = 5, actor = "a", ended.Slash = "replaced", lacks = ["Busy", "Open"] },
          { frame = 6, actor = "a", results.Roll = "ok" },
          { frame = 9, actor = "late", results.Roll = "tags" },
        ]
    "#,
    );
}

#[test]
fn a_death_cancels_all_but_survivors_then_blocks_and_cannot_be_cancelled() {
    scenario(
        r#"
        tags = ["Died", "Survives"]
        attributes.Health = { base = 10, min = 0, on_empty = "Died" }
        [abilities]
        Aura = { tags = ["Survives"], policy = "on_spawn", duration = "infinite" }
        Finisher = { group = "blocking", duration = 60 }
        [abilities.Death]
        triggers = [{ event = "Died" }]
        duration = 30
        on_activate = [{ cancel = { none = ["Survives"] } }, { cancellable = false }, { group = "blocking" }]
        [scenario]
        actors.a.abilities = ["Aura", "Finisher", "Death"]
        steps = [
          { frame = 0, actor = "a", activate = "Finisher" }, { frame = 2, actor = "a", set_base.Health = 0 },
          { frame = 4, actor = "a", cancel = "Death", activate = "Finisher" },
          { frame = 5, actor = "a", end = "Death", activate = "Finisher" },
        ]
        expect = [
          { frame = 3, actor = "a", running = ["Aura", "Death"], warnings = [] },
          { frame = 4, actor = "a", running = ["Aura", "Death"], results.Finisher = "blocked" },
          { frame = 5, actor = "a", running = ["Aura", "Finisher"] },
        ]
    "#,
    );
}

#[test]
fn a_change_of_group_follows_the_rules_of_a_start() {
    scenario(
        r#"
        [abilities]
        Run = { group = "replaceable", duration = 60, on_activate = [{ cancellable = false }] }
        Wall = { group = "blocking", duration = 60, waits = [{ delay = 5, actions = [{ group = "independent" }] }] }
        Rise = { duration = 60, waits = [{ delay = 2, actions = [{ group = "blocking" }] }] }
        [scenario]
        actors = { a.abilities = ["Run", "Rise"], b.abilities = ["Wall", "Rise", "Run"] }
        steps = [
          { frame = 0, actor = "a", activate = "Run" }, { frame = 0, actor = "a", activate = "Rise" },
          { frame = 0, actor = "b", activate = "Wall" }, { frame = 0, actor = "b", activate = "Rise" },
          { frame = 6, actor = "b", activate = "Run" },
        ]
        expect = [
          { frame = 0, actor = "a", warnings = ["invalid_request"] },
          { frame = 2, actor = "a", ended.Run = "replaced" },
          { frame = 2, actor = "b", warnings = ["invalid_request"] },
          { frame = 6, actor = "b", running = ["Wall", "Rise", "Run"] },
        ]
    "#,
    );
}

#[test]
fn a_timeline_interrupts_another_unless_that_cannot_be_cancelled() {
    scenario(
        r#"
        timelines.Move.sections = [{ name = "A", length = 9 }]
        abilities = { Jab.timeline = "Move", Super = { timeline = "Move", cancellable = false } }
        [scenario]
        actors.a.abilities = ["Jab", "Super"]
        steps = [
          { frame = 0, actor = "a", activate = "Jab" }, { frame = 1, actor = "a", activate = "Super" },
          { frame = 2, actor = "a", interrupt = true, activate = "Jab" },
        ]
        expect = [
          { frame = 1, actor = "a", ended.Jab = "interrupted" },
          { frame = 2, actor = "a", results.Jab = "blocked", running = ["Super"] },
        ]
    "#,
    );
}

#[test]
fn a_relationship_table_binds_only_the_kinds_that_name_it() {
    scenario(
        r#"
        tags = ["Spell.Fire", "Move", "Wand", "Silenced"]
        abilities = { Cast = { tags = ["Spell.Fire"], duration = 60 }, Run = { tags = ["Move"], duration = 60 } }
        actors.Mage.relationships = "Casters"
        relationships.Casters = [
          { ability = ["Spell"], requires = ["Wand"], blocked_by = ["Silenced"] },
          { ability = ["Move"], cancels = ["Spell"], blocks = ["Spell"] },
        ]
        [scenario]
        actors.mage = { kind = "Mage", abilities = ["Cast", "Run"] }
        actors.imp = { abilities = ["Cast", "Run"], tags = ["Silenced"] }
        steps = [
          { frame = 0, actor = "imp", activate = "Cast" }, { frame = 0, actor = "imp", activate = "Run" },
          { frame = 0, actor = "mage", activate = "Cast" },
          { frame = 1, actor = "mage", add_tag = "Wand", activate = "Cast" },
          { frame = 2, actor = "mage", activate = "Run" }, { frame = 2, actor = "mage", activate = "Cast" },
          { frame = 3, actor = "mage", end = "Run", add_tag = "Silenced", activate = "Cast" },
        ]
        expect = [
          { frame = 0, actor = "imp", running = ["Cast", "Run"] },
          { frame = 0, actor = "mage", results.Cast = "tags" },
          { frame = 2, actor = "mage", ended.Cast = "replaced", results.Cast = "blocked" },
          { frame = 3, actor = "mage", results.Cast = "tags" },
        ]
    "#,
    );
}

#[test]
fn an_effect_or_a_reaction_can_cancel_the_ability_that_brought_it_about() {
    scenario(
        r#"
        tags = ["Move", "Parrying"]
        combat.reactions = [{ victim = ["Parrying"], outcome = "deflect", actions = [{ cancel = "Move", to = "source" }] }]
        effects.Overheat.on_apply = [{ cancel = "Move" }]
        hits.Blow = { sphere.radius = 3, on_hit = [{ cancel = "Move" }] }
        abilities.Beam = { tags = ["Move"], duration = 9, on_commit = [{ apply = "Overheat" }] }
        abilities.Swing = { tags = ["Move"], duration = 9, on_commit = [{ hit = "Blow" }] }
        [scenario]
        actors = { a = { abilities = ["Beam", "Swing"], position = [0, 0, 0] }, b.position = [2, 0, 0] }
        steps = [
          { frame = 0, actor = "a", activate = "Beam" }, { frame = 1, actor = "a", activate = "Swing" },
          { frame = 20, actor = "b", add_tag = "Parrying" }, { frame = 20, actor = "a", activate = "Swing" },
        ]
        expect = [
          { frame = 0, actor = "a", ended.Beam = "cancelled" },
          { frame = 1, actor = "a", hits = ["b"], running = ["Swing"] },
          { frame = 20, actor = "a", ended.Swing = "cancelled" },
        ]
    "#,
    );
}
