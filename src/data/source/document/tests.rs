use std::collections::BTreeMap;
use std::fmt;

use proptest::prelude::*;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::*;
use crate::base::math::{Num, Vec3};

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Rules {
    tags: Vec<String>,
    effects: BTreeMap<String, Effect>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Effect {
    limit: u8,
    offset: Option<Vec3>,
    modifiers: Vec<Modifier>,
    requires: Option<Query>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
struct Modifier {
    attribute: String,
    op: Option<Op>,
    value: Num,
}

#[derive(Debug, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Op {
    Add,
    Multiply,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct QueryTable {
    all: Vec<String>,
    none: Vec<String>,
}

/// Read by a visitor of its own, as types with several written forms are.
#[derive(Debug)]
struct Query(QueryTable);

impl<'de> Deserialize<'de> for Query {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Forms;
        impl<'de> Visitor<'de> for Forms {
            type Value = Query;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a query")
            }
            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Query, A::Error> {
                QueryTable::deserialize(MapAccessDeserializer::new(map)).map(Query)
            }
        }
        deserializer.deserialize_any(Forms)
    }
}

fn parse(texts: &[&str]) -> Result<Document, Diagnostics> {
    let files = ["a", "b", "c"].iter().zip(texts).map(|(name, text)| SourceFile::new(*name, *text));
    Document::parse(&files.collect::<Vec<_>>())
}

fn problem(dotted: &str) -> Problem {
    let mut path = KeyPath::default();
    for step in dotted.split('.') {
        match step.parse() {
            Ok(index) => path.push_index(index),
            Err(_) => path.push_key(step),
        }
    }
    Problem { path, message: "bad".into(), help: None }
}

fn summary(report: Result<(), Diagnostics>) -> Vec<String> {
    let line = |error: &Diagnostic| {
        let (file, line) = (error.file().unwrap_or("-"), error.line().unwrap_or(0));
        let (key, help) = (error.key().unwrap_or("-"), error.help().unwrap_or_default());
        format!("{file}:{line} {key}: {} {help}", error.message()).trim_end().to_owned()
    };
    report.err().iter().flatten().map(line).collect()
}

#[test]
fn files_merge_and_decimals_never_pass_through_a_float() {
    let first = "tags = ['A']\n[effects.X]\nmodifiers = [{ op = 'add', value = 1e9 }]";
    let second = "tags = ['B']\n[[effects.Y.modifiers]]\nvalue = 1_000_000_000.000_000_001";
    let mut document = parse(&[first, second]).unwrap();
    let rules: Rules = document.read();
    assert_eq!(document.report(Vec::new()), Ok(()));
    assert_eq!(rules.tags, ["A", "B"]);
    let [x, y] = ["X", "Y"].map(|name| &rules.effects[name].modifiers[0]);
    assert_eq!((&x.op, (y.value - x.value).to_bits()), (&Some(Op::Add), 4));
    assert_eq!(document.file_of(&problem("effects.Y.absent").path).unwrap().name(), "b");
}

#[test]
fn every_error_of_shape_is_found_in_one_run() {
    let mut document = parse(&["tags = ['A', 1.5]
        [effects.X]
        limit = 300
        offset = [1, 'far', 3]
        modifiers = [{ atribute = 'Health', op = 'multply', value = true }]
        requires = { al = ['A'], non = [], none = ['B'] }
        [effects.Y]
        limit = 2.0
        offset = [1, 2]
        requires = 1979-05-27
        [efects]"])
    .unwrap();
    let rules: Rules = document.read();
    assert_eq!(rules.effects["X"].requires.as_ref().unwrap().0.none, ["B"]);
    let expected = [
        "a:1 tags[1]: expected text in quotes, found the decimal 1.5",
        "a:3 effects.X.limit: expected a whole number from 0 to 255, found the number 300",
        "a:4 effects.X.offset[1]: `far` is not a number",
        "a:5 effects.X.modifiers[0].atribute: unknown key `atribute` did you mean `attribute`?",
        "a:5 effects.X.modifiers[0].op: \"multply\" is not one of \"add\", \"multiply\" \
         did you mean `multiply`?",
        "a:5 effects.X.modifiers[0].value: expected a number, found `true`",
        "a:6 effects.X.requires.al: unknown key `al` did you mean `all`?",
        "a:6 effects.X.requires.non: unknown key `non` did you mean `none`?",
        "a:8 effects.Y.limit: expected a whole number, found the decimal 2.0",
        "a:9 effects.Y.offset: expected a list of 3, found a list of 2",
        "a:10 effects.Y.requires: expected a query, found a date or a time of day",
        "a:11 efects: unknown key `efects` did you mean `effects`?",
    ];
    let echoes = ["effects.X.offset.2", "effects.X.modifiers.0.attribute", "effects.Y.limit"];
    assert_eq!(summary(document.report(echoes.map(problem).to_vec())), expected);
}

#[test]
fn later_problems_are_placed_past_discarded_items_sorted_and_not_repeated() {
    let mut document = parse(&["tags = [\n7,\n'A',\n]", "tags = ['B']\n\n[effects.X]"]).unwrap();
    assert_eq!(document.read::<Rules>().tags, ["A", "B"]);
    let problems = ["effects.X.limit", "tags.1.all.0", "tags.0", "tags.0", "game"].map(problem);
    let expected = [
        "-:0 game: bad",
        "a:2 tags[0]: expected text in quotes, found the number 7",
        "a:3 tags[1]: bad",
        "b:1 tags[2].all[0]: bad",
        "b:3 effects.X.limit: bad",
    ];
    assert_eq!(summary(document.report(problems.to_vec())), expected);
}

#[test]
fn a_name_in_two_files_names_both_places_and_follows_its_key_when_split() {
    let mut document = parse(&["tags = []\n[effects.X]", "\n\n[effects.X]"]).unwrap();
    let effects = document.split_off("effects").unwrap();
    assert!(effects.has_key("effects") && !effects.has_key("tags") && !document.has_key("effects"));
    assert_eq!(document.report(Vec::new()), Ok(()));
    let expected = ["b:3 effects.X: `effects.X` is defined twice: here, and at a:2"];
    assert_eq!(summary(effects.report(Vec::new())), expected);
}

#[test]
fn syntax_errors_of_all_files_come_together() {
    let errors = summary(parse(&["\nx = “A”", "x = 1", "[e.X]\n[e.X]"]).map(drop));
    assert_eq!(errors.len(), 2);
    assert!(errors[0].starts_with("a:2") && errors[0].contains("curly"), "{errors:?}");
    assert_eq!(errors[1], "c:2 -: `X` is defined twice");
}

#[test]
fn deep_nesting_is_refused() {
    let nested = |depth| format!("x = {}{}", "[".repeat(depth), "]".repeat(depth));
    assert!(parse(&[&nested(64)]).is_ok());
    for text in [nested(65), nested(5000), "a.".repeat(5000) + "a = 1"] {
        assert!(parse(&[&text]).unwrap_err().to_string().contains("at most 64 deep"));
    }
    assert!(parse(&[&nested(100_000)]).is_err());
    let dotted = format!("{{ {}a = ", "a.".repeat(70));
    assert!(parse(&[&format!("x = {}1{}", dotted.repeat(70), "}".repeat(70))]).is_err());
}

#[test]
fn a_flood_of_errors_is_capped() {
    let mut document = parse(&[&format!("tags = [{}]", "1,".repeat(20_000))]).unwrap();
    document.read::<Rules>();
    let report = document.report(Vec::new()).unwrap_err();
    assert_eq!(report.len(), 100);
    assert!(report.to_string().ends_with("only 100 are shown"));
}

proptest! {
    #[test]
    fn every_error_in_mangled_rules_has_a_line(at in 0..90usize, cut in 0..9usize, new in "(?s).{0,3}") {
        let mut text = String::from(
            "tags = ['A']\n[effects.X]\noffset = [1, 2, 3]\nrequires = { all = ['A'] }\n\
             modifiers = [{ op = 'add', value = 0.5 }]",
        );
        text.replace_range(at..at + cut, &new);
        let report = parse(&[&text]).and_then(|mut document| {
            document.read::<Rules>();
            document.report(Vec::new())
        });
        for error in report.err().iter().flatten() {
            prop_assert!(error.to_string().contains("--> a:"), "{}", error);
        }
    }
}
