//! Starting, ending once, and giving back what was held.

use rollgas::testing::Play;
use rollgas::{Cue, CueKind, Output, Pad};

use crate::{scenario, simulation};

#[test]
fn every_kind_of_end_says_which_it_was_and_only_cancels_run_on_cancel() {
    scenario(
        r#"
        tags = ["Spell", "Ends", "Cancels"]
        ability_sets.Book.abilities = [{ ability = "Cast" }]
        abilities.Jolt.cancels = ["Spell"]
        [abilities.Cast]
        tags = ["Spell"]
        duration = 5
        retrigger = true
        on_cancel = [{ add_stat = "Cancels" }]
        on_end = [{ add_stat = "Ends" }]

        [scenario]
        actors.a = { ability_sets = ["Book"], abilities = ["Jolt"] }
        steps = [
          { frame = 0, actor = "a", activate = "Cast" },
          { frame = 6, actor = "a", activate = "Cast" },
          { frame = 7, actor = "a", end = "Cast", activate = "Cast" },
          { frame = 8, actor = "a", cancel = "Cast", activate = "Cast" },
          { frame = 9, actor = "a", cancel_tagged = "Spell", activate = "Cast" },
          { frame = 10, actor = "a", activate = "Cast" },
          { frame = 11, actor = "a", activate = "Jolt" },
          { frame = 12, actor = "a", activate = "Cast" },
          { frame = 13, actor = "a", revoke = "Book" },
        ]
        expect = [
          { frame = 4, actor = "a", running = ["Cast"] },
          { frame = 5, actor = "a", ended.Cast = "completed" },
          { frame = 7, actor = "a", ended.Cast = "completed", stats = { Ends = 2, Cancels = 0 } },
          { frame = 8, actor = "a", ended.Cast = "cancelled" },
          { frame = 9, actor = "a", ended.Cast = "cancelled" },
          { frame = 10, actor = "a", ended.Cast = "retriggered" },
          { frame = 11, actor = "a", ended = { Cast = "replaced", Jolt = "completed" } },
          { frame = 13, actor = "a", ended.Cast = "revoked", stats = { Ends = 7, Cancels = 5 } },
        ]
    "#,
    );
}

#[test]
fn cancelling_twice_ends_once() {
    scenario(
        r#"
        tags = ["Ends", "Spell"]
        abilities.Cast = { tags = ["Spell"], duration = 9, on_end = [{ add_stat = "Ends" }, { cancel = ["Spell"] }] }
        [scenario]
        actors.a.abilities = ["Cast"]
        steps = [
          { frame = 0, actor = "a", activate = "Cast" },
          { frame = 2, actor = "a", cancel = "Cast" },
          { frame = 2, actor = "a", cancel = "Cast" },
        ]
        expect = [
          { frame = 2, actor = "a", warnings = ["invalid_request"] },
          { frame = 10, actor = "a", stats.Ends = 1 },
        ]
    "#,
    );
}

#[test]
fn an_end_gives_back_what_the_ability_held_and_nothing_else() {
    scenario(
        r#"
        tags = ["Glow", "Hum", "Move"]
        attributes.Armor = { base = 0 }
        effects.Ward = { duration = "infinite", stacking = {}, modifiers = [{ attribute = "Armor", value = 5 }] }
        abilities.Blink = {}
        abilities.Run.tags = ["Move"]
        ability_sets.Gift.abilities = [{ ability = "Blink" }]
        [abilities.Bless]
        duration = 10
        owned_tags = ["Glow"]
        cues = ["Hum"]
        blocks = ["Move"]
        on_activate = [
          { apply = "Ward", to = "target", tied = true },
          { apply = "Ward", to = "target" },
          { grant = "Gift", to = "target", tied = true },
        ]

        [scenario]
        actors = { a.abilities = ["Bless", "Run"], b = { abilities = ["Bless"], tags = ["Glow"] }, c = {} }
        steps = [
          { frame = 0, actor = "a", activate = "Bless", target = "c" },
          { frame = 5, actor = "b", activate = "Bless", target = "c" },
          { frame = 9, actor = "a", activate = "Run" },
          { frame = 10, actor = "a", activate = "Run" },
        ]
        expect = [
          { frame = 9, actor = "a", has = ["Glow"], lasting_cues = ["Hum"], results.Run = "blocked" },
          { frame = 9, actor = "c", attributes.Armor = 20, abilities = ["Blink", "Blink"] },
          { frame = 10, actor = "a", lacks = ["Glow"], lasting_cues = [], results.Run = "ok" },
          { frame = 10, actor = "c", attributes.Armor = 15, abilities = ["Blink"] },
          { frame = 15, actor = "b", has = ["Glow"], running = [] },
          { frame = 15, actor = "c", attributes.Armor = 10, abilities = [] },
        ]
    "#,
    );
}

#[test]
fn a_despawn_ends_abilities_and_frees_their_victims() {
    scenario(
        r#"
        tags = ["Held"]
        effects.Grip = { duration = "infinite", grants_tags = ["Held"] }
        abilities.Grab = { duration = "infinite", cancellable = false, on_activate = [{ apply = "Grip", to = "target", tied = true }] }
        [scenario]
        actors = { a.abilities = ["Grab"], b = {} }
        steps = [
          { frame = 0, actor = "a", activate = "Grab", target = "b" },
          { frame = 3, actor = "a", despawn = true, activate = "Grab" },
        ]
        expect = [
          { frame = 2, actor = "b", has = ["Held"] },
          { frame = 3, actor = "a", exists = false, ended.Grab = "despawned", results.Grab = "invalid_request" },
          { frame = 3, actor = "b", lacks = ["Held"] },
        ]
    "#,
    );
}

#[test]
fn instancing_and_the_limit_decide_how_many_run() {
    scenario(
        r#"
        limits.executions = 4
        [abilities]
        One = { duration = 9 }
        Many = { duration = 9, instancing = "per_execution" }
        Bare = { duration = 9, instancing = "none" }
        [scenario]
        actors.a.abilities = ["One", "Many", "Bare"]
        actors.b.abilities = ["Bare"]
        steps = [
          { frame = 0, actor = "a", activate = "One" }, { frame = 0, actor = "a", activate = "One" },
          { frame = 1, actor = "a", activate = "Many" }, { frame = 2, actor = "a", activate = "Many" },
          { frame = 3, actor = "a", activate = "Bare" }, { frame = 3, actor = "a", activate = "Bare" },
          { frame = 3, actor = "b", activate = "Bare" }, { frame = 3, actor = "b", activate = "Bare" },
        ]
        expect = [
          { frame = 0, actor = "a", results.One = ["ok", "already_active"] },
          { frame = 3, actor = "a", results.Bare = ["ok", "capacity"], running = ["One", "Many", "Many", "Bare"] },
          { frame = 3, actor = "b", running = ["Bare", "Bare"] },
          { frame = 10, actor = "a", running = ["Many", "Bare"] },
        ]
    "#,
    );
}

#[test]
fn a_commit_on_a_timeline_frame_is_free_until_then_and_stops_the_move_if_it_fails() {
    scenario(
        r#"
        tags = ["Swung"]
        attributes.Stamina = { base = 30, min = 0 }
        abilities.Swing = { timeline = "Swing", commit = "manual", costs = [{ attribute = "Stamina", amount = 20 }] }
        timelines.Swing.sections = [{ name = "A", length = 8, actions = [{ frame = 5, commit = true }, { frame = 5, add_stat = "Swung" }] }]
        [scenario]
        actors = { paid.abilities = ["Swing"], hit.abilities = ["Swing"], drained.abilities = ["Swing"] }
        steps = [
          { frame = 0, actor = "paid", activate = "Swing" },
          { frame = 0, actor = "hit", activate = "Swing" },
          { frame = 0, actor = "drained", activate = "Swing" },
          { frame = 3, actor = "hit", interrupt = true },
          { frame = 3, actor = "drained", set_base.Stamina = 19 },
          { frame = 6, actor = "paid", commit = "Swing" },
        ]
        expect = [
          { frame = 3, actor = "paid", attributes.Stamina = 30 },
          { frame = 3, actor = "hit", ended.Swing = "interrupted", attributes.Stamina = 30 },
          { frame = 4, actor = "paid", commits.Swing = "ok", attributes.Stamina = 10, stats.Swung = 1 },
          { frame = 4, actor = "drained", commits.Swing = "cost", ended.Swing = "commit_failed", stats.Swung = 0 },
          { frame = 6, actor = "paid", warnings = ["invalid_request"], running = ["Swing"], attributes.Stamina = 10 },
        ]
    "#,
    );
}

#[test]
fn a_freeze_lengthens_an_ability_and_refuses_all_but_triggers() {
    scenario(
        r#"
        tags = ["Hit"]
        [abilities]
        Pose = { duration = 5 }
        Jab = {}
        Burst = { ignores_stun = true }
        Flinch = { triggers = [{ event = "Hit" }] }
        Riposte = { triggers = [{ event = "Hit" }], ignores_stun = false }
        [scenario]
        actors.a.abilities = ["Pose", "Jab", "Burst", "Flinch", "Riposte"]
        steps = [
          { frame = 0, actor = "a", activate = "Pose" },
          { frame = 1, actor = "a", freeze = 3, event = "Hit" },
          { frame = 2, actor = "a", activate = "Jab" },
          { frame = 2, actor = "a", activate = "Burst" },
        ]
        expect = [
          { frame = 2, actor = "a", results = { Jab = "stunned", Burst = "ok", Flinch = "ok", Riposte = "stunned" } },
          { frame = 7, actor = "a", running = ["Pose"] },
          { frame = 8, actor = "a", running = [] },
        ]
    "#,
    );
}

#[test]
fn an_event_trigger_carries_its_payload_and_fires_once() {
    scenario(
        r#"
        tags = ["Hit.Melee", "Count"]
        attributes.Health = { base = 100 }
        effects.Hurt.modifiers = [{ attribute = "Health", value = "-caller.Amount" }]
        [abilities.Thorns]
        triggers = [{ event = "Hit" }]
        on_activate = [{ apply = "Hurt", to = "instigator", caller.Amount = "event.magnitude / 2 + caller.Amount" }, { add_stat = "Count" }]
        [scenario]
        actors = { a.abilities = ["Thorns"], b = {} }
        steps = [{ frame = 2, actor = "a", event = "Hit.Melee", source = "b", magnitude = 30, caller.Amount = 1 }]
        expect = [
          { frame = 2, actor = "b", attributes.Health = 100 },
          { frame = 3, actor = "b", attributes.Health = 84 },
          { frame = 12, actor = "a", stats.Count = 1 },
        ]
    "#,
    );
}

#[test]
fn a_parent_tag_triggers_with_its_first_child_and_its_last() {
    scenario(
        r#"
        tags = ["Ill.Fire", "Ill.Ice"]
        abilities = { Groan.triggers = [{ tag_added = "Ill" }], Sigh.triggers = [{ tag_removed = "Ill" }] }
        [scenario]
        actors.a.abilities = ["Groan", "Sigh"]
        steps = [
          { frame = 1, actor = "a", add_tag = "Ill.Fire" }, { frame = 3, actor = "a", add_tag = "Ill.Ice" },
          { frame = 5, actor = "a", remove_tag = "Ill.Fire" }, { frame = 7, actor = "a", remove_tag = "Ill.Ice" },
        ]
        expect = [
          { frame = 1, actor = "a", results.Groan = [] }, { frame = 2, actor = "a", results.Groan = "ok" },
          { frame = 4, actor = "a", results.Groan = [] }, { frame = 6, actor = "a", results.Sigh = [] },
          { frame = 8, actor = "a", results.Sigh = "ok" },
        ]
    "#,
    );
}

#[test]
fn a_retrigger_never_drops_the_owned_tags() {
    scenario(
        r#"
        tags = ["Guard"]
        abilities.Block = { duration = 4, retrigger = true, group = "blocking", blocks = ["Guard"], tags = ["Guard"], owned_tags = ["Guard"] }
        abilities.Relax.triggers = [{ tag_removed = "Guard" }]
        [scenario]
        actors.a.abilities = ["Block", "Relax"]
        steps = [{ frame = 0, actor = "a", activate = "Block" }, { frame = 2, actor = "a", activate = "Block" }]
        expect = [
          { frame = 3, actor = "a", results.Relax = [] },
          { frame = 5, actor = "a", running = ["Block"] },
          { frame = 7, actor = "a", results.Relax = "ok" },
        ]
    "#,
    );
}

#[test]
fn a_cancel_that_arrives_late_ends_the_ability_and_its_cue_once_on_the_same_frame() {
    let mut local = simulation::<()>(
        r#"
        tags = ["Spell", "Glow"]
        game = { buttons = ["Stop"], player = "Mage" }
        actors.Mage.ability_sets = ["Book"]
        ability_sets.Book.abilities = [{ ability = "Cast" }, { ability = "Stop", input = "Stop" }]
        abilities.Cast = { tags = ["Spell"], policy = "on_spawn", duration = 6, cues = ["Glow"] }
        abilities.Stop.cancels = ["Spell"]
    "#,
        1,
    );
    let (cast, stop) = (local.catalog().id("Cast").unwrap(), local.catalog().id("Stop").unwrap());
    // The frames on which the ability ends or its cue stops.
    let ends = |sim: &mut rollgas::Simulation, pad: Pad| {
        let mut frames = Vec::new();
        Play::frames(5).inputs(|_, _| pad).run(sim, |sim| {
            let ends = sim.outputs().iter().filter(|it| match it {
                Output::Ended { ability, .. } => *ability == cast,
                _ => matches!(it, Output::Cue(Cue { kind: CueKind::Removed, .. })),
            });
            frames.extend(ends.map(|_| sim.frame().0 - 1));
        });
        frames
    };
    (0..3).for_each(|_| local.step(&[]));
    let (mut remote, confirmed) = (local.clone(), local.snapshot());

    assert_eq!(ends(&mut local, Pad::default().holding(stop)), [3, 3]);
    assert_eq!(ends(&mut remote, Pad::default()), [6, 6], "as predicted");
    remote.restore(&confirmed).unwrap();
    assert_eq!(ends(&mut remote, Pad::default().holding(stop)), [3, 3]);
    assert_eq!(remote.checksum(), local.checksum());
}
