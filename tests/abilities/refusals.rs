//! Saying why not: to a player, to a designer, and when the rules are baked.

use rollgas::*;

use crate::{player, scenario, simulation};

#[test]
fn why_not_names_the_very_thing_in_the_way_and_the_refusal_agrees_and_changes_nothing() {
    let mut sim = simulation::<()>(
        r#"
        tags = ["Stunned.Hard", "Wand", "Ammo", "Busy", "Open", "Spell"]
        game.player = "Hero"
        actors.Hero = { tags = ["Stunned.Hard"], ability_sets = ["All"] }
        attributes.Mana = { base = 5 }
        ability_sets.All.abilities = [
          { ability = "Pose" }, { ability = "Cool" }, { ability = "Dear" }, { ability = "Shoot" },
          { ability = "Kick" }, { ability = "Zap" }, { ability = "Roll" }, { ability = "Cast" },
          { ability = "Sprint" }, { ability = "Hex" },
        ]
        [abilities]
        Pose = { policy = "on_spawn", duration = 99, group = "blocking", owned_tags = ["Busy"], blocks = ["Spell"] }
        Cool = { policy = "on_spawn", cooldown = 20, costs = [{ attribute = "Mana" }] }
        Dear = { cooldown = 9, costs = [{ attribute = "Mana", amount = 5 }], cancels = { none = [] } }
        Shoot = { costs = [{ attribute = "Mana" }, { stat = "Ammo" }] }
        Kick = { cooldown = 9, costs = [{ attribute = "Mana" }], blocked_by = ["Stunned"] }
        Zap = { requires = ["Busy", "Wand"] }
        Roll = { cancel_window = { during = "Busy", needs = "Open" } }
        Cast = { tags = ["Spell"], cooldown = 9 }
        Sprint = { group = "replaceable" }
        Hex = { target.required = true, costs = [{ attribute = "Mana" }] }
        Fly = {}
    "#,
        1,
    );
    sim.step(&[]);
    let mut untouched = sim.clone();
    untouched.step(&[]);
    for (name, reason, words) in [
        ("Fly", Reason::InvalidRequest, "not granted"),
        ("Pose", Reason::AlreadyActive, "Pose is running"),
        ("Cool", Reason::Cooldown, "ready in 19 frames"),
        ("Dear", Reason::Cost, "not enough Mana"),
        ("Shoot", Reason::Cost, "not enough Ammo"),
        ("Kick", Reason::Tags, "holds Stunned.Hard"),
        ("Zap", Reason::Tags, "lacks Wand"),
        ("Roll", Reason::Tags, "outside the window Open"),
        ("Cast", Reason::Blocked, "Pose is running"),
        ("Sprint", Reason::Blocked, "Pose is running"),
        ("Hex", Reason::Target, "no target"),
    ] {
        let (hero, ability) = (player(&sim, 0), sim.catalog().id(name).unwrap());
        let refusal = hero.why_not(ability).unwrap();
        assert_eq!((refusal.reason, &*sim.catalog().explain(ability, &refusal)), (reason, words));

        let mut tried = sim.clone();
        tried.step_with(&[], |world| world.activate(hero.id(), ability));
        assert!(
            matches!(tried.outputs(), [Output::Activation { result: Err(it), .. }] if *it == refusal)
        );
        assert_eq!(tried.checksum(), untouched.checksum(), "{name}");
    }
}

#[test]
fn a_failure_tag_comes_before_a_reason_and_an_abilitys_own_entry_before_the_games() {
    scenario(
        r#"
        tags = ["Ammo", "Empty", "Cue.Click", "Cue.Shrug", "Cue.Pant"]
        failures = { cost.cue = "Cue.Shrug", Empty.cue = "Cue.Click" }
        [abilities]
        Throw = { costs = [{ stat = "Ammo" }] }
        Roll = { costs = [{ stat = "Ammo" }], failures.cost.cue = "Cue.Pant" }
        Shoot = { costs = [{ stat = "Ammo", failure_tag = "Empty" }], failures.cost.cue = "Cue.Pant" }
        [scenario]
        actors.a.abilities = ["Throw", "Roll", "Shoot"]
        steps = [
          { frame = 0, actor = "a", activate = "Throw" }, { frame = 1, actor = "a", activate = "Roll" },
          { frame = 2, actor = "a", activate = "Shoot" },
        ]
        expect = [
          { frame = 0, actor = "a", cues = ["Cue.Shrug"] }, { frame = 1, actor = "a", cues = ["Cue.Pant"] },
          { frame = 2, actor = "a", cues = ["Cue.Click"] },
        ]
    "#,
    );
}

#[test]
fn contradictory_rules_are_refused_with_their_place() {
    let cases = [
        (
            r#"abilities.A = { group = "replaceable", cancellable = false }"#,
            "replaceable\"` must be cancellable",
        ),
        (r#"abilities.A = { waits = [{ delay = 1 }] }"#, "ends on the frame it starts"),
        (
            r#"abilities.A = { duration = 9, instancing = "none", channel = 1 }"#,
            "cannot have a timeline, a wait",
        ),
        (
            r#"abilities.A = { retrigger = true, instancing = "per_execution" }"#,
            "`retrigger` needs",
        ),
        (r#"abilities.A = { charges = 2 }"#, "`charges` needs a `cooldown`"),
        (r#"abilities.A = { cooldown = "60/min", charges = 2 }"#, "rate cannot have `charges`"),
        (r#"abilities.A = { target.alive = true }"#, "needs a `dead_tag`"),
        (
            r#"abilities.A = { net = "local_only", on_end = [{ add_tag = "T" }] }"#,
            "may only raise cues",
        ),
        (
            r#"abilities.A = { duration = 9, waits = [{ on = "timeline_end" }] }"#,
            "needs a `timeline`",
        ),
        (r#"abilities.A = { checks = ["Grounded"] }"#, "Grounded"),
        (r#"abilities.A = { costs = [{ custom = "Gold" }] }"#, "Gold"),
        (r#"abilities.A = { failures.coldown.text = "Wait" }"#, "`cooldown`"),
        (
            r#"abilities = { A.on_activate = [{ wait = "W" }], B = { duration = 9, waits = [{ name = "W", delay = 1 }] } }"#,
            "belongs to another ability",
        ),
        (
            r#"abilities = { A = { cooldown = 9, cooldown_tag = "T" }, B = { cooldown = 9, cooldown_tag = "T", charges = 2 } }"#,
            "the same `charges`",
        ),
        (
            r#"abilities.A = { duration = 9, on_activate = [{ add_tag = "T", tied = true }] }"#,
            "`tied` goes with",
        ),
        (
            r#"abilities.A.on_commit = [{ apply = "E", tied = true }]"#,
            "ends on the frame it starts",
        ),
        (r#"abilities.A.on_commit = [{ apply = "E", amount = 30 }]"#, "takes no `amount`"),
        (r#"abilities.A.on_commit = [{ activate = "A", level = 2 }]"#, "takes no `level`"),
        (r#"abilities.A.target.range = -1"#, "cannot be negative"),
        (r#"abilities.A = { duration = 9, waits = [{ delay = 9 }] }"#, "never fires"),
        (
            r#"abilities.A = { duration = 9, waits = [{ attribute = "Damage", at_least = 1 }] }"#,
            "keeps no value",
        ),
        (
            r#"abilities.A = { duration = 9, waits = [{ attribute = "Life", at_least = 2, at_most = 1 }] }"#,
            "below `at_least`",
        ),
        (r#"abilities.A = { net = "local_only", tags = ["Rude"] }"#, "a relationship gives"),
        (
            r#"effects.F = { duration = 9, on_expire = [{ apply = "E", to = "instigator" }] }"#,
            "use `source` for the actor",
        ),
        (r#"effects.F = { duration = 9, stacking.overflow.deny = true }"#, "needs a `limit`"),
    ];
    let shared = r#"
        tags = ["T", "Rude"]
        attributes = { Life = {}, Damage.drains = ["Life"] }
        effects.E.duration = 9
        relationships.Manners = [{ ability = ["Rude"], cancels = ["T"] }]
    "#;
    for (rules, words) in cases {
        let faults = Catalog::parse(&format!("{rules}{shared}")).unwrap_err().to_string();
        assert!(faults.contains(words) && faults.contains("rules.toml:1:"), "{faults}");
    }
}

#[test]
fn a_bad_entry_in_a_set_is_reported_with_the_set_and_its_index() {
    let catalog = Catalog::parse(
        r#"
        abilities.Jab = {}
        ability_sets.Kit.abilities = [{ ability = "Jab" }, { ability = "Jab" }]
    "#,
    );
    let mut rules = catalog.unwrap().rules().clone();
    rules.ability_sets.get_mut("Kit").unwrap().abilities[1].ability = "Jib".to_owned();
    let faults = Catalog::bake(rules).unwrap_err().to_string();
    assert!(
        faults.contains("ability_sets.Kit.abilities[1]") && faults.contains("`Jab`"),
        "{faults}"
    );
}
