//! What differs between two states.

use std::collections::BTreeMap;
use std::fmt;

use super::{Entry, NamedField, NamedState, Printable};

const ABSENT: &str = "absent";
/// Internal fields, whose values may differ between two versions that play the same match.
const BOOKKEEPING: [&str; 5] = ["abilities due", "effects due", "body", "jump", "winner"];

/// One field on which two states disagree. It prints as `player 2, Stamina: 41 against 40.5`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The owner of the field: an actor, or `match`.
    pub subject: String,
    /// The field, such as `Stamina` or `effect Burn #4 ends`.
    pub field: String,
    /// The field's value in the first state.
    pub first: String,
    /// The field's value in the second state.
    pub second: String,
}

impl Difference {
    pub(crate) fn new(subject: &str, field: &str, values: [impl ToString; 2]) -> Self {
        let [first, second] = values.map(|value| value.to_string());
        Self { subject: subject.to_owned(), field: field.trim().to_owned(), first, second }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { subject, field, first, second } = self;
        let comma = if field.is_empty() { "" } else { ", " };
        Printable(&format!("{subject}{comma}{field}: {first} against {second}")).fmt(formatter)
    }
}

impl NamedState {
    /// Lists the fields that differ between this state and `other`. Minor fields, such as the
    /// checksum, are listed only if nothing else differs. The list is empty only if the two states
    /// have the same bytes.
    pub fn diff(&self, other: &Self) -> Vec<Difference> {
        let (mut major, mut minor) = (Vec::new(), Vec::new());
        for (entry, entries) in paired(&self.entries, &other.entries, |it| (&it.subject, &it.name))
        {
            let [Some(first), Some(second)] = entries else {
                let values = entries.map(|entry| entry.map_or(ABSENT.to_owned(), presence));
                major.push(Difference::new(&entry.subject, &entry.name, values));
                continue;
            };
            if first == second {
                continue;
            }
            for (fact, facts) in paired(&first.facts, &second.facts, |it| &it.field) {
                let values = facts.map(|fact| fact.map_or(ABSENT, |it: &NamedField| &it.value));
                if values[0] != values[1] {
                    let field = format!("{} {}", entry.name, fact.field);
                    let list = if fact.minor { &mut minor } else { &mut major };
                    list.push(Difference::new(&entry.subject, &field, values));
                }
            }
        }
        if major.is_empty() { minor } else { major }
    }

    /// As [`diff`](Self::diff), for states from two simulation versions. It ignores fields that
    /// only one version has, internal bookkeeping, and release 1's different spelling of some
    /// names.
    pub(crate) fn diff_across_versions(&self, other: &Self) -> Vec<Difference> {
        let [a, b] = [self, other].map(|state| {
            let mut state = state.clone();
            // Which values an effect or an ability keeps depends on the version.
            state.entries.retain(|it| !it.name.starts_with("value "));
            for entry in &mut state.entries {
                if entry.name == "match" {
                    entry.name = "mode".to_owned();
                }
                for fact in &mut entry.facts {
                    fact.field = fact.field.replace('_', " ");
                    if fact.field == "flags" {
                        let mut flags: Vec<_> =
                            fact.value.split('|').map(|it| it.replace('_', " ")).collect();
                        flags.retain(|it| it != "struck");
                        flags.sort();
                        fact.value = flags.join("|");
                    }
                }
                entry.facts.retain(|it| !BOOKKEEPING.contains(&&*it.field));
            }
            state
        });
        let is_entry = |value: &str| value.starts_with("present");
        let is_in_both = |it: &Difference| {
            is_entry(&it.first)
                || is_entry(&it.second)
                || (it.first != ABSENT && it.second != ABSENT)
        };
        a.diff(&b).into_iter().filter(is_in_both).collect()
    }
}

fn presence(entry: &Entry) -> String {
    match entry.summary() {
        summary if summary.is_empty() => "present".to_owned(),
        summary => format!("present ({summary})"),
    }
}

/// Pairs the items of two lists by key: the first list's items in order, then those only in the
/// second.
fn paired<'a, T, K: Ord>(
    first: &'a [T],
    second: &'a [T],
    key: impl Fn(&'a T) -> K,
) -> Vec<(&'a T, [Option<&'a T>; 2])> {
    let mut others: BTreeMap<_, _> = second.iter().map(|item| (key(item), item)).collect();
    let mut pairs: Vec<_> =
        first.iter().map(|item| (item, [Some(item), others.remove(&key(item))])).collect();
    let rest = second.iter().filter(|item| others.contains_key(&key(item)));
    pairs.extend(rest.map(|item| (item, [None, Some(item)])));
    pairs
}
