//! Generates the JSON Schema and `docs/reference.md` from the definitions' doc comments, so that
//! neither can miss a key. `UPDATE_REFERENCE=1 cargo test --lib schema` writes them.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::fmt::Write;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::{Value as Json, json};

use super::*;

macro_rules! written_as {
    ($($type:ident: |$generator:pat_param| $schema:tt)*) => {$(
        impl JsonSchema for $type {
            fn schema_name() -> Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

written_as! {
    Num: |_| { "type": "number" }
    Value: |_| { "type": ["number", "string"], "description": "A number, or a formula in quotes." }
    Time: |_| { "type": ["integer", "string"], "description": "A number of frames, or a time such as \"0.5s\"." }
    Count: |_| { "type": ["integer", "string"], "description": "A whole number, or a formula in quotes." }
    Data: |_| { "type": "object", "additionalProperties": { "type": ["string", "number", "boolean"] } }
    Refresh: |_| { "enum": [true, false, "extend"] }
    Query: |generator| {
        "description": "A tag, a list of queries, or a table of conditions.",
        "anyOf": [
            { "type": "string" },
            generator.subschema_for::<Vec<Query>>(),
            generator.subschema_for::<Conditions>(),
        ],
    }
}

impl<T: JsonSchema> JsonSchema for OneOrMany<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        "OneOrMany".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [generator.subschema_for::<T>(), generator.subschema_for::<Vec<T>>()] })
    }
}

/// Adapts a generated schema to rule files: TOML has no null, and an unknown key is an error.
fn fit_to_toml(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.remove("default");
    schema.remove("format");
    for key in ["anyOf", "type"] {
        let Some(Json::Array(choices)) = schema.get_mut(key) else { continue };
        choices.retain(|it| *it != "null" && it["type"] != "null");
        if let ("type", [only]) = (key, &choices[..]) {
            schema[key] = only.clone();
        }
    }
    if let Some(Json::String(text)) = schema.get_mut("description") {
        *text = text.replace('\n', " ");
    }
    if schema.contains_key("properties") {
        schema.insert("additionalProperties".into(), false.into());
    }
}

fn schema() -> Json {
    let settings = SchemaSettings::draft07()
        .with_transform(schemars::transform::RecursiveTransform(fit_to_toml));
    let mut schema = settings.into_generator().into_root_schema_for::<Rules>().to_value();
    schema["properties"]["scenario"] = json!({ "type": "object", "description": "Makes the file a test, which `rollgas test` runs. It is then not loaded as part of the game." });
    schema
}

/// Writes `docs/reference.md`: a table of keys for each type, in order of first mention.
struct Reference<'a> {
    schema: &'a Json,
    seen: Vec<&'a str>,
    waiting: VecDeque<(&'a str, &'a Json)>,
}

impl<'a> Reference<'a> {
    fn page(schema: &'a Json) -> String {
        let mut page = String::from(
            "# Rules reference\n\n\
             This page lists every key that a rule file can have. It starts with the top-level \
             keys, and each later\nsection describes one kind of table or one set of choices. \
             [Rules](rules.md) explains how to write\nrule files, and the \
             [glossary](glossary.md) defines the words used here.\n\n\
             | Takes | You write |\n|---|---|\n\
             | boolean | `true` or `false`. The meaning describes `true`, and the default is \
             `false` unless it says otherwise. |\n\
             | value | A number, or a [formula](rules.md#formulas) in quotes. |\n\
             | time | A number of frames, or a [time](rules.md#times) such as `\"0.5s\"`. |\n\
             | query | A [test of tags](rules.md#tag-queries): one tag, a list, or a table of \
             [conditions](#conditions). |\n\
             | 3 × number | A list of exactly that many items, such as `[0, 1.5, 0]`. |\n\
             | table of X | A table whose keys are names, each with an X as its value. |\n\n\
             `rollgas schema` gives your editor the same descriptions. Both are generated from \
             the doc comments in\n`src/data/rules/`.\n",
        );
        let mut reference = Self { schema, seen: Vec::new(), waiting: [("Rules", schema)].into() };
        while let Some((name, definition)) = reference.waiting.pop_front() {
            write!(page, "\n## {name}\n\n{}\n\n", meaning(definition)).unwrap();
            if let Some(keys) = definition["properties"].as_object() {
                page += "| Key | Takes | Meaning |\n|---|---|---|\n";
                for (key, it) in keys {
                    writeln!(page, "| `{key}` | {} | {} |", reference.takes(it), meaning(it))
                        .unwrap();
                }
            } else {
                page += "| Value | Meaning |\n|---|---|\n";
                for it in definition["oneOf"].as_array().unwrap() {
                    writeln!(page, "| `{}` | {} |", it["const"], meaning(it)).unwrap();
                }
            }
        }
        page
    }

    fn takes(&mut self, schema: &'a Json) -> String {
        if let Some(name) = schema["$ref"].as_str().and_then(|it| it.rsplit('/').next()) {
            return self.link(name);
        }
        if let Some(choices) = schema["anyOf"].as_array().or(schema["allOf"].as_array()) {
            return choices.iter().map(|it| self.takes(it)).collect::<Vec<_>>().join(", or ");
        }
        match (schema["type"].as_str().unwrap(), schema["maxItems"].as_u64()) {
            ("array", Some(count)) => format!("{count} × {}", self.takes(&schema["items"])),
            ("array", None) => format!("list of {}", self.takes(&schema["items"])),
            ("object", _) if schema["additionalProperties"].is_null() => "table".into(),
            ("object", _) => format!("table of {}", self.takes(&schema["additionalProperties"])),
            (plain, _) => plain.into(),
        }
    }

    fn link(&mut self, name: &'a str) -> String {
        match name {
            "Num" => "number".into(),
            "Value" => "[value](rules.md#formulas)".into(),
            "Count" => "integer, or [formula](rules.md#formulas)".into(),
            "Data" => "[table](hud.md#names-and-icons)".into(),
            "Time" => "[time](rules.md#times)".into(),
            "Query" => {
                self.link("Conditions");
                "[query](rules.md#tag-queries)".into()
            }
            "Refresh" => "boolean, or `\"extend\"`".into(),
            _ => {
                if !self.seen.contains(&name) {
                    self.seen.push(name);
                    self.waiting.push_back((name, &self.schema["definitions"][name]));
                }
                format!("[{name}](#{})", name.to_lowercase())
            }
        }
    }
}

fn meaning(schema: &Json) -> String {
    schema["description"].as_str().expect("every key is documented").replace('|', "\\|")
}

fn is_current(path: &str, text: &str) -> bool {
    if std::env::var_os("UPDATE_REFERENCE").is_some() {
        std::fs::write(path, text).unwrap();
    }
    std::fs::read_to_string(path).is_ok_and(|it| it.replace("\r\n", "\n") == text)
}

#[test]
fn the_schema_and_the_reference_have_every_key() {
    let schema = schema();
    let current = [
        is_current("cli/rules.schema.json", &format!("{schema:#}\n")),
        is_current("docs/reference.md", &Reference::page(&schema)),
    ];
    assert_eq!(current, [true; 2], "run `UPDATE_REFERENCE=1 cargo test --lib schema`");
}
