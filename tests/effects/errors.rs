//! What a designer is told about rules that do not bake.

use rollgas::rules::{Definition, Effect, Modifier, Rules};
use rollgas::{Catalog, SourceFile};

use crate::arena::faults;

const ATTRIBUTES: &str = r#"tags = ["State.Burning", "State..Wet"]

[attributes]
MaxHealth = { base = 100 }
Health = { base = "MaxHelth", min = 0, maximum = 100 }
Armor = { derived = "Bulk" }
Bulk = { max = "Armor * 2" }

[effects.Cut]
modifiers = [{ attribute = "Health", value = -5 }]
"#;

const EFFECTS: &str = r#"[effects.Burn]
duration = "3 seconds"
period = -1
grants_tags = ["State.Burnning"]
modifiers = [
  { attribute = "Helth", value = -1 },
  { attribute = "Health", op = "multipy", value = 2 },
  { attribute = "Health", value = "flor(source.Armor)" },
]
on_expire = [{ apply = "cut" }]

[effects.Cut]
chance = 0.5
"#;

#[test]
fn every_fault_is_reported_in_one_run_with_its_file_line_and_nearest_name() {
    let files = [("attributes.toml", ATTRIBUTES), ("effects.toml", EFFECTS)];
    let files = files.map(|(name, text)| SourceFile::new(name, text));
    let errors = Catalog::parse_for::<()>(&files).unwrap_err();
    let places: Vec<_> = errors.iter().map(|it| (it.file().unwrap(), it.line().unwrap())).collect();
    let expected = [1, 5, 5, 6].map(|line| ("attributes.toml", line));
    let expected = [&expected[..], &[2, 3, 4, 6, 7, 8, 10, 12].map(|line| ("effects.toml", line))];
    assert_eq!(places, expected.concat(), "{errors}");
    insta::with_settings!({ snapshot_path => "../../snapshots", prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!("rule_errors", errors.to_string());
    });
}

#[test]
fn a_fault_in_rules_built_in_rust_names_its_key() {
    let mut rules = Rules::default();
    rules.attributes.insert("Health".into(), Default::default());
    rules
        .effects
        .insert("Cut".into(), Effect::with(|it| it.modifiers.push(Modifier::add("Helth", 1))));
    let errors = Catalog::bake(rules).unwrap_err();
    let error = errors.iter().next().unwrap();
    assert_eq!(error.key(), Some("effects.Cut.modifiers[0].attribute"));
    assert!(error.help().unwrap().contains("Health"));
}

#[test]
fn rules_that_could_never_work_are_refused() {
    let held = |attribute: &str, value: &str| {
        format!(
            "effects.E = {{ duration = 5, modifiers = [{{ attribute = '{attribute}', value = '{value}', snapshot = false }}] }}"
        )
    };
    let instant =
        |value: &str| format!("effects.E.modifiers = [{{ attribute = 'V', value = '{value}' }}]");
    let callers: Vec<_> = (0..13).map(|n| format!("caller.N{n}")).collect();
    let built = [
        (held("Hurt", "1"), "is a meta attribute"),
        (held("Half", "random(0, 1)"), "`random` cannot be used here"),
        (held("Half", "game.V"), "cannot read the game actor"),
        (instant("recipient.V"), "only an action's `if` can read `recipient`"),
        (
            "effects.E = { duration = 9, time_rate = 0, spares_source = true, stacking.limit = 1 }"
                .into(),
            "a stack has one source",
        ),
        (instant("V"), "Write `source.V` or `target.V`"),
        (instant("1 +"), "column 4"),
        (instant("clamp(1, 2)"), "write `clamp(x, low, high)`"),
        (instant("has(self, T)"), "unknown actor `self`"),
        (instant("curve(Nope, 1)"), "unknown curve `Nope`"),
        (instant("calc(Nope)"), "no Rust code registers it"),
        (instant(&callers.join(" + ")), "more than 12"),
    ];
    let written = [
        ("effects.E.grants_tags = ['T']", "needs a `duration`"),
        ("effects.E.period = 5", "needs a `duration`"),
        ("effects.E = { duration = 5, period = 0 }", "at least one frame"),
        ("effects.E = { duration = 5, tick_on_apply = false }", "needs a `period`"),
        ("effects.E.duration = 1.5", "a whole number of frames"),
        ("effects.E.duration = 100000001", "longer than the limit"),
        ("effects.E.chance = 25", "from 0 to 1"),
        ("effects.E.modifiers = [{ attribute = 'V' }]", "needs a `value`"),
        ("effects.E.modifiers = [{ attribute = 'Half', value = 1 }]", "is derived"),
        (
            "effects.E = { duration = 5, executions = [{ attribute = 'V', value = 1 }] }",
            "only instant",
        ),
        ("effects.E.apply_requires = { nome = ['T'] }", "nome"),
        ("effects.E.on_apply = [{ end = true }]", "a running ability"),
        ("effects.E.on_apply = [{ cue = 'T', event = 'T' }]", "takes only one of"),
        ("attributes.W = { min = 2, max = 1 }", "below the `min`"),
        ("attributes.W.base = 3000000000", "3000000000"),
        ("attributes.W.base = 'caller.X'", "has no value in an attribute's formula"),
        ("attributes.W.drains = ['Hurt']", "a meta attribute itself"),
        ("attribute_sets.S.V = {}", "in two sets"),
        ("curves.C = [[1, 2], [1, 1]]", "two points"),
        ("limits.effects = 0", "from 1 to 1024"),
    ];
    let written = written.map(|(rules, message)| (rules.to_owned(), message));
    for (rules, message) in built.into_iter().chain(written) {
        let errors = faults(&format!(
            "tags = ['T']\nattributes.V = {{}}\nattributes.Half.derived = 'V / 2'\nattributes.Hurt.drains = ['V']\n{rules}"
        ));
        assert!(errors.len() == 1 && errors[0].contains(message), "{rules}\n{errors:?}");
    }
}

#[test]
fn a_fault_in_a_table_gives_its_line_in_the_csv() {
    let files = [
        SourceFile::new("rules.toml", "attributes.Health = {}\ntables.T.file = 'stats.csv'"),
        SourceFile::new("stats.csv", "level,Health\n1,100\n2,lots\n"),
    ];
    let errors = Catalog::parse_for::<()>(&files).unwrap_err().to_string();
    assert!(errors.contains("stats.csv:3") && errors.contains("lots"), "{errors}");
}

#[test]
fn immunities_to_sources_have_a_stated_limit() {
    let rules = |count| {
        let tags: Vec<_> = (0..count).map(|n| format!("T{n}")).collect();
        let ward =
            |tag| format!("effects.{tag} = {{ duration = 1, immune_to_sources = '{tag}' }}\n");
        format!("tags = {tags:?}\n{}", tags.iter().map(ward).collect::<String>())
    };
    assert!(Catalog::parse(&rules(32)).is_ok());
    assert!(faults(&rules(33))[0].contains("more than 32"));
}
