//! What running abilities wait for.

use crate::scenario;

#[test]
fn a_charged_shot_knows_how_long_it_was_held_and_a_disconnect_releases_it() {
    scenario(
        r#"
        tags = ["Power"]
        game.buttons = ["A"]
        abilities.Bow = { duration = "infinite", waits = [{ on = "release", actions = [{ set_stat = "Power", amount = "held" }, { end = true }] }] }
        ability_sets.Kit.abilities = [{ ability = "Bow", input = "A" }]
        [scenario]
        players = 1
        actors.player0.ability_sets = ["Kit"]
        steps = [
          { frame = 2, actor = "player0", press = "A" }, { frame = 5, actor = "player0", freeze = 4 },
          { frame = 32, actor = "player0", release = "A" },
          { frame = 40, actor = "player0", press = "A" }, { frame = 47, actor = "player0", connected = false },
        ]
        expect = [
          { frame = 31, actor = "player0", running = ["Bow"] },
          { frame = 32, actor = "player0", stats.Power = 26, running = [] },
          { frame = 47, actor = "player0", stats.Power = 7, ended.Bow = "completed" },
        ]
    "#,
    );
}

#[test]
fn a_repeating_release_times_each_hold_of_its_own_button() {
    scenario(
        r#"
        tags = ["Held"]
        game.buttons = ["B"]
        [abilities.Watch]
        policy = "on_spawn"
        duration = "infinite"
        waits = [{ on = "release", button = "B", repeat = true, actions = [{ add_stat = "Held", amount = "held" }] }]
        [scenario]
        actors.a.abilities = ["Watch"]
        steps = [
          { frame = 5, actor = "a", press = "B" }, { frame = 8, actor = "a", release = "B" },
          { frame = 9, actor = "a", press = "B" }, { frame = 19, actor = "a", release = "B" },
        ]
        expect = [{ frame = 8, actor = "a", stats.Held = 3 }, { frame = 25, actor = "a", stats.Held = 13 }]
    "#,
    );
}

#[test]
fn delays_fire_on_time_can_be_chained_and_go_with_their_ability() {
    scenario(
        r#"
        tags = ["Ticks", "Second"]
        attributes.Health = { base = 100 }
        effects.Burn.modifiers = [{ attribute = "Health", value = -1 }]
        [abilities.Fuse]
        duration = 12
        waits = [
          { delay = 4, repeat = true, actions = [{ add_stat = "Ticks" }] },
          { delay = 3, actions = [{ apply = "Burn" }, { remember.Rest = 2 }, { wait = "Again" }] },
          { name = "Again", delay = "caller.Rest", actions = [{ add_stat = "Second" }] },
        ]
        [scenario]
        actors.a.abilities = ["Fuse"]
        steps = [{ frame = 1, actor = "a", activate = "Fuse" }]
        expect = [
          { frame = 4, actor = "a", stats.Ticks = 0, attributes.Health = 100 },
          { frame = 5, actor = "a", stats = { Ticks = 1, Second = 0 }, attributes.Health = 99 },
          { frame = 6, actor = "a", stats.Second = 1 },
          { frame = 20, actor = "a", stats = { Ticks = 2, Second = 1 } },
        ]
    "#,
    );
}

#[test]
fn tags_and_thresholds_fire_once_each_time_they_come_true() {
    scenario(
        r#"
        tags = ["Wet", "Soakings", "Scares"]
        attributes.Health = { base = 100 }
        [abilities.Watch]
        policy = "on_spawn"
        duration = "infinite"
        waits = [
          { tags = ["Wet"], repeat = true, actions = [{ add_stat = "Soakings" }] },
          { attribute = "Health", at_most = 30, repeat = true, actions = [{ add_stat = "Scares" }] },
        ]
        [scenario]
        actors.a = { abilities = ["Watch"], tags = ["Wet"] }
        steps = [
          { frame = 1, actor = "a", set_base.Health = 30.0001 }, { frame = 2, actor = "a", set_base.Health = 30 },
          { frame = 3, actor = "a", set_base.Health = 5 },
          { frame = 4, actor = "a", set_base.Health = 50, remove_tag = "Wet" },
          { frame = 5, actor = "a", set_base.Health = 5, add_tag = "Wet" },
        ]
        expect = [
          { frame = 1, actor = "a", stats = { Soakings = 1, Scares = 0 } },
          { frame = 2, actor = "a", stats.Scares = 1 },
          { frame = 4, actor = "a", stats = { Soakings = 1, Scares = 1 } },
          { frame = 9, actor = "a", stats = { Soakings = 2, Scares = 2 } },
        ]
    "#,
    );
}

#[test]
fn an_event_hands_over_its_payload_but_never_turns_the_ability_on_its_owner() {
    scenario(
        r#"
        tags = ["Hit.Hard", "Marked", "Blamed"]
        [abilities.Link]
        duration = "infinite"
        waits = [{ event = "Hit", repeat = true, actions = [
          { add_stat = "Marked", to = "target", amount = "event.magnitude" },
          { add_stat = "Blamed", to = "instigator" },
        ] }]
        [scenario]
        actors = { a.abilities = ["Link"], b = {}, c = {} }
        steps = [
          { frame = 0, actor = "a", activate = "Link", target = "b" },
          { frame = 1, actor = "a", event = "Hit.Hard", source = "c", target = "a", magnitude = 3 },
          { frame = 2, actor = "a", event = "Hit", source = "b", target = "c", magnitude = 4 },
        ]
        expect = [
          { frame = 2, actor = "a", stats.Marked = 0 },
          { frame = 2, actor = "b", stats = { Marked = 3, Blamed = 1 } },
          { frame = 2, actor = "c", stats = { Marked = 4, Blamed = 1 } },
        ]
    "#,
    );
}

#[test]
fn a_confirm_pays_and_starts_nothing_else_and_a_cancel_is_free_only_before_it() {
    scenario(
        r#"
        tags = ["SeenMana", "BackedOut"]
        game = { buttons = ["Fire", "Back"], confirm_button = "Fire", cancel_button = "Back", input_buffer = 4 }
        attributes.Mana = { base = 50 }
        ability_sets.Kit.abilities = [{ ability = "Shoot", input = "Fire" }, { ability = "Meteor" }]
        abilities.Shoot = {}
        [abilities.Meteor]
        commit = "on_confirm"
        duration = 30
        costs = [{ attribute = "Mana", amount = 20 }]
        waits = [
          { on = "confirm", actions = [{ set_stat = "SeenMana", amount = "source.Mana" }] },
          { on = "cancel", actions = [{ add_stat = "BackedOut" }] },
        ]
        [scenario]
        actors = { sure.ability_sets = ["Kit"], shy.ability_sets = ["Kit"] }
        steps = [
          { frame = 0, actor = "sure", activate = "Meteor" }, { frame = 0, actor = "shy", activate = "Meteor" },
          { frame = 2, actor = "sure", press = "Fire" }, { frame = 4, actor = "sure", back_out = true },
          { frame = 2, actor = "shy", press = "Back" }, { frame = 3, actor = "shy", press = "Fire" },
        ]
        expect = [
          { frame = 2, actor = "sure", commits.Meteor = "ok", stats.SeenMana = 30, results.Shoot = [] },
          { frame = 3, actor = "sure", results.Shoot = [] },
          { frame = 4, actor = "sure", running = ["Meteor"] },
          { frame = 2, actor = "shy", ended.Meteor = "cancelled", attributes.Mana = 50, stats.BackedOut = 1 },
          { frame = 3, actor = "shy", results.Shoot = "ok" },
        ]
    "#,
    );
}

#[test]
fn a_wait_for_the_timelines_end_can_choose_what_comes_next() {
    scenario(
        r#"
        timelines.Cast.sections = [{ name = "Wind", length = 4 }, { name = "Throw", length = 3 }]
        abilities.Cast = { timeline = "Cast", waits = [{ on = "timeline_end", actions = [{ jump = "Throw" }] }] }
        [scenario]
        actors.a.abilities = ["Cast"]
        steps = [{ frame = 0, actor = "a", activate = "Cast" }]
        expect = [
          { frame = 3, actor = "a", section.Cast = "Wind" },
          { frame = 4, actor = "a", section.Cast = "Throw" },
          { frame = 7, actor = "a", ended.Cast = "completed" },
        ]
    "#,
    );
}
