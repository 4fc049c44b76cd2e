//! Definitions as text, with just the keys that the fingerprint covers.

use serde::Serialize;
use serde::de::value::Error;

use super::tree::Node;
use crate::data::rules::Rules;

/// The rules as TOML, with a line for each definition.
pub(crate) fn to_toml(rules: &Rules) -> Result<String, Error> {
    let (rules, default) = (Node::of(rules)?, Node::of(&Rules::default())?);
    let (mut lists, mut tables) = (String::new(), String::new());
    let line = |(key, value, default): Entry<'_>| format!("{key} = {}\n", inline(value, default));
    for top in entries(&rules, Some(&default)).into_iter().flatten() {
        match entries(top.1, top.2) {
            Some(entries) => {
                tables += &format!("\n[{}]\n", top.0);
                tables.extend(entries.into_iter().map(line));
            }
            None => lists += &line(top),
        }
    }
    Ok(lists + &tables)
}

/// A key as TOML writes it, its value, and the default that the value is measured against.
type Entry<'a> = (String, &'a Node, Option<&'a Node>);

/// A table's entries; `None` for any other value.
fn entries<'a>(node: &'a Node, default: Option<&'a Node>) -> Option<Vec<Entry<'a>>> {
    let key = |name: &Node| match name {
        Node::Text(name)
            if !name.is_empty() && name.bytes().all(|it| it.is_ascii_alphanumeric()) =>
        {
            name.clone()
        }
        other => inline(other, None),
    };
    match node {
        Node::Given(inner) => entries(inner, None),
        Node::Map(items) => {
            Some(items.as_chunks().0.iter().map(|[name, value]| (key(name), value, None)).collect())
        }
        Node::Keys(keys) => Some(
            Node::given(keys, default)
                .map(|(key, value, default)| (key.to_owned(), value, default))
                .collect(),
        ),
        _ => None,
    }
}

fn inline(node: &Node, default: Option<&Node>) -> String {
    // JSON's escapes are all TOML's too, and TOML needs one more.
    let quoted =
        |text: &str| serde_json::Value::from(text).to_string().replace('\u{7f}', r"\u007f");
    match node {
        Node::Given(inner) => inline(inner, None),
        Node::Bool(value) => value.to_string(),
        Node::Integer(number) => number.to_string(),
        Node::Text(text) => quoted(text),
        Node::Variant { name, .. } => quoted(name),
        Node::List(items) => {
            format!("[{}]", items.iter().map(|it| inline(it, None)).collect::<Vec<_>>().join(", "))
        }
        Node::Absent | Node::Map(_) | Node::Keys(_) => {
            let pair =
                |(key, value, default): Entry<'_>| format!("{key} = {}", inline(value, default));
            let pairs: Vec<_> = entries(node, default).into_iter().flatten().map(pair).collect();
            format!("{{{}}}", pairs.join(", "))
        }
    }
}

/// The keys and values of a definition as words, without those that are left at their default.
pub(crate) fn describe(definition: &impl Serialize) -> String {
    fn add(node: &Node, words: &mut Vec<String>) {
        match node {
            Node::Absent => {}
            Node::Given(inner) => add(inner, words),
            Node::Bool(value) => words.push(u8::from(*value).to_string()),
            Node::Integer(number) => words.push(number.to_string()),
            Node::Text(text) => words.push(text.clone()),
            Node::Variant { name, .. } => words.push((*name).to_owned()),
            Node::List(items) | Node::Map(items) => items.iter().for_each(|item| add(item, words)),
            Node::Keys(keys) => {
                for (key, value) in keys.iter().filter(|(_, value)| !value.is_blank()) {
                    words.push(format!("{key}:"));
                    add(value, words);
                }
            }
        }
    }
    let mut words = Vec::new();
    Node::of(definition).iter().for_each(|node| add(node, &mut words));
    words.join(" ")
}
