//! The values that differ between two sets of rules.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};
use twox_hash::XxHash3_64;

use super::comparison::Comparison;
use super::inspect::Difference;
use crate::base::math::Num;
use crate::data::rules::Rules;
use crate::data::source::KeyPath;

/// The tables that hold settings. Every other holds definitions by name.
const SETTINGS: [&str; 6] = ["tags", "game", "limits", "combat", "death", "seats"];
/// The keys that can name an item of a list, as `attribute` names a cost.
const NAMING_KEYS: [&str; 4] = ["name", "attribute", "stat", "ability"];
/// The most bytes of a level's numbers that are shown as they are.
const LONGEST_MESH: usize = 80;
const NONE: &str = "none";
/// The longest run of added or removed entries that is skipped when two lists are aligned. The
/// limit keeps the work linear.
const LOOK_AHEAD: usize = 32;

impl Comparison {
    /// Lists every value that differs between two sets of rules, however their files are laid out.
    ///
    /// A difference's `subject` is the definition, such as `effects.Burn`. Its `field` is the key
    /// within that definition, written as in the heading of a CSV sheet. A definition that only one
    /// side has gives a single difference, with an empty `field` and the values `none` and
    /// `defined`.
    ///
    /// ```
    /// use rollgas::{Catalog, replay::Comparison};
    ///
    /// let old = Catalog::parse("attributes.Health.base = 100")?;
    /// let new = Catalog::parse("[attributes.Health]\nbase = 120")?;
    /// let changes = Comparison::of_rules(old.rules(), new.rules()).differences;
    /// assert_eq!(changes[0].to_string(), "attributes.Health, base: 100 against 120");
    /// # Ok::<(), rollgas::Diagnostics>(())
    /// ```
    pub fn of_rules(old: &Rules, new: &Rules) -> Self {
        // Rules hold nothing that JSON cannot.
        let [old, new] = [old, new].map(|it| serde_json::to_value(it).unwrap_or_default());
        let mut differences = Vec::new();
        for (table, both) in entries([&old, &new]) {
            if SETTINGS.contains(&table) {
                compare(table, "", both, &mut differences);
                continue;
            }
            for (name, both) in entries(both) {
                let subject = format!("{table}.{name}");
                match both.map(|it| if it.is_null() { NONE } else { "defined" }) {
                    [a, b] if a == b => compare(&subject, "", both, &mut differences),
                    presence => differences.push(Difference::new(&subject, "", presence)),
                }
            }
        }
        Self { differences, ..Self::default() }
    }
}

/// Each key that either table has, with both its values.
fn entries(both: [&Value; 2]) -> impl Iterator<Item = (&str, [&Value; 2])> {
    let keys = both.into_iter().filter_map(Value::as_object).flat_map(Map::keys);
    keys.collect::<BTreeSet<_>>().into_iter().map(move |key| (&key[..], both.map(|it| &it[key])))
}

fn compare(subject: &str, field: &str, both: [&Value; 2], found: &mut Vec<Difference>) {
    match both {
        [old, new] if old == new => {}
        [Value::Object(_), Value::Object(_)] => {
            for (key, both) in entries(both) {
                compare(subject, &below(field, key), both, found);
            }
        }
        [Value::Array(old), Value::Array(new)] if !is_short_row(old) || !is_short_row(new) => {
            let counts = [old, new].map(|it| name_counts(it));
            for (index, both) in align(old, new) {
                let is_unique = |name: &&str| counts.iter().all(|it| it.get(name) <= Some(&1));
                let field = match shared_name(both).filter(is_unique) {
                    Some(name) => below(field, name),
                    None => format!("{field}[{index}]"),
                };
                compare(subject, &field, both, found);
            }
        }
        _ => found.push(Difference::new(subject, field, both.map(text))),
    }
}

fn below(field: &str, key: &str) -> String {
    let mut step = KeyPath::default();
    step.push_key(key);
    if field.is_empty() { step.to_string() } else { format!("{field}.{step}") }
}

fn name_of(item: &Value) -> Option<&str> {
    NAMING_KEYS.iter().filter_map(|key| item[key].as_str()).find(|it| !it.is_empty())
}

/// The name of an item that is added, removed, or keeps its name.
fn shared_name([old, new]: [&Value; 2]) -> Option<&str> {
    let is_kept = old.is_null() || new.is_null() || name_of(old) == name_of(new);
    name_of(old).or(name_of(new)).filter(|_| is_kept)
}

fn name_counts(items: &[Value]) -> BTreeMap<&str, usize> {
    let mut counts = BTreeMap::new();
    items.iter().filter_map(name_of).for_each(|it| *counts.entry(it).or_default() += 1);
    counts
}

/// Whether a list reads best as a whole, as a position or a few tags do.
fn is_short_row(list: &[Value]) -> bool {
    list.len() <= 4 && !list.iter().any(|it| it.is_object() || it.is_array())
}

/// Pairs two lists' entries so that adding or removing one does not change all that follow. Each
/// pair has its index in the new list, or for one that was removed, in the old.
fn align<'a>(old: &'a [Value], new: &'a [Value]) -> Vec<(usize, [&'a Value; 2])> {
    let (mut pairs, mut from, mut to) = (Vec::new(), 0, 0);
    while from < old.len() || to < new.len() {
        let (rest, coming) = (&old[from..], &new[to..]);
        // Only the longer list can have an unpaired entry: one that matches the other list worse
        // than the entry after it does.
        let is_extra = |longer: &[Value], shorter: &[Value]| {
            let fit = |index| likeness(&longer[index], &shorter[0]);
            let spare = longer.len().saturating_sub(shorter.len()).min(LOOK_AHEAD);
            spare > 0 && (shorter.is_empty() || (1..=spare).any(|later| fit(later) > fit(0)))
        };
        let (is_removed, is_added) = (is_extra(rest, coming), is_extra(coming, rest));
        let was = if is_added { &Value::Null } else { &rest[0] };
        let is = if is_removed { &Value::Null } else { &coming[0] };
        pairs.push((if is_removed { from } else { to }, [was, is]));
        (from, to) = (from + usize::from(!is_added), to + usize::from(!is_removed));
    }
    pairs
}

/// How many of the values in two entries are the same.
fn likeness(one: &Value, other: &Value) -> usize {
    match (one, other) {
        (Value::Object(keys), _) => keys.iter().map(|(key, it)| likeness(it, &other[key])).sum(),
        (Value::Array(all), Value::Array(others)) => {
            all.iter().zip(others).map(|(a, b)| likeness(a, b)).sum()
        }
        _ => usize::from(one == other && !is_unset(one)),
    }
}

fn is_unset(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => true,
        Value::Array(all) => all.is_empty(),
        Value::Object(all) => all.values().all(is_unset),
        _ => false,
    }
}

/// A value much as TOML has it, without quotes or the keys that are not set.
fn text(value: &Value) -> String {
    match value {
        Value::Null => NONE.to_owned(),
        // A mesh is too long to read, so only its size and its hash are shown.
        Value::String(text)
            if text.len() > LONGEST_MESH && text.split(' ').all(|it| it.parse::<Num>().is_ok()) =>
        {
            format!(
                "{} numbers ({:08x})",
                text.split(' ').count(),
                XxHash3_64::oneshot(text.as_bytes()) as u32
            )
        }
        Value::String(text) => text.clone(),
        Value::Array(all) => format!("[{}]", all.iter().map(text).collect::<Vec<_>>().join(", ")),
        Value::Object(all) => {
            let set = all.iter().filter(|it| !is_unset(it.1));
            let keys: Vec<_> = set.map(|(key, it)| format!("{key} = {}", text(it))).collect();
            if keys.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", keys.join(", ")) }
        }
        other => other.to_string(),
    }
}
