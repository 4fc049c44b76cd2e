//! Copying what `based_on` names into the definitions that name it.
//!
//! This works on the text's tree, where a key that is left out can be told from one that is set to
//! its default. A copied value keeps its location, so its faults point at the template.

use super::Document;
use crate::data::source::tree::{LocatedProblem, Node, Table, Value};
use crate::data::source::{KeyPath, Problem, did_you_mean};

const BASED_ON: &str = "based_on";
/// Groups of mutually exclusive keys. A definition that sets one inherits none of the others.
const RIVALS: [&[&str]; 2] = [&["box", "sphere", "capsule", "track"], &["radius", "size"]];
/// The lists in which a section's own entries are added to the inherited ones, instead of replacing
/// them.
const JOINED: [&str; 3] = ["hurtboxes", "pushboxes", "throwboxes"];
/// The longest chain of templates.
const MAX_CHAIN: usize = 8;
/// The most values that may be copied, since a short text could otherwise fill the memory.
const MAX_COPIES: usize = 1_000_000;

struct Expander<'a> {
    found: &'a mut Vec<LocatedProblem>,
    copies: usize,
}

fn table_at<'a>(table: &'a Table, key: &str) -> Option<&'a Table> {
    table.get(key)?.table()
}

fn table_of(node: &mut Node) -> Option<&mut Table> {
    if let Value::Table(table) = &mut node.value { Some(table) } else { None }
}

fn definitions<'a>(root: &'a mut Table, kind: &str) -> impl Iterator<Item = &'a mut Table> {
    root.get_mut(kind)
        .and_then(|it| table_of(it))
        .into_iter()
        .flat_map(|it| it.values_mut().filter_map(|it| table_of(it)))
}

fn items<'a>(table: &'a mut Table, key: &str) -> impl Iterator<Item = &'a mut Table> {
    let list = table
        .get_mut(key)
        .and_then(|it| if let Value::List(list) = &mut it.value { Some(list) } else { None });
    list.into_iter().flatten().filter_map(table_of)
}

fn text_at<'a>(table: &'a Table, key: &str) -> Option<&'a str> {
    if let Value::Text(text) = &table.get(key)?.value { Some(text) } else { None }
}

fn size(node: &Node) -> usize {
    1 + match &node.value {
        Value::List(items) => items.iter().map(size).sum(),
        Value::Table(table) => table.values().map(|it| size(it)).sum(),
        _ => 0,
    }
}

impl Document {
    pub(crate) fn expand_templates(&mut self) {
        let Some(root) = table_of(&mut self.root) else { return };
        let mut expander = Expander { found: &mut self.found, copies: 0 };
        let templates = table_at(root, "templates").cloned().unwrap_or_default();
        let none = Table::new();
        let of_kind = |kind| table_at(&templates, kind).unwrap_or(&none);
        for kind in ["hits", "abilities", "effects"] {
            definitions(root, kind).for_each(|it| expander.follow(it, of_kind(kind)));
        }
        let mut has_based_sections = false;
        for section in definitions(root, "timelines").flat_map(|it| items(it, "sections")) {
            has_based_sections |= section.contains_key(BASED_ON);
            items(section, "hits").for_each(|it| expander.follow(it, of_kind("hits")));
        }
        if let Some(timelines) = table_at(root, "timelines").filter(|_| has_based_sections).cloned()
        {
            let sections =
                definitions(root, "timelines").flat_map(|it| items(it, "sections").enumerate());
            sections.for_each(|(index, it)| expander.base_section(it, index, &timelines));
        }
    }
}

impl Expander<'_> {
    fn fault(&mut self, at: &Node, message: String, help: Option<String>) {
        let problem = Problem { path: KeyPath::default(), message, help };
        self.found.push(LocatedProblem { problem, location: at.location.clone(), first: None });
    }

    /// Removes `based_on` from a definition, and finds what it names. A `based_on` that is not a
    /// string is left in place, so that deserializing reports it.
    fn take_base<'t>(
        &mut self,
        definition: &mut Table,
        known: &'t Table,
        kind: &str,
    ) -> Option<(Box<Node>, &'t Node)> {
        let name = text_at(definition, BASED_ON)?.to_owned();
        let written = definition.remove(BASED_ON)?;
        if !known.contains_key(&name) {
            let help = did_you_mean(&name, known.keys().map(String::as_str));
            let help =
                help.or_else(|| Some(format!("`based_on` must name an entry under `[{kind}s]`")));
            self.fault(&written, format!("unknown {kind} `{name}`"), help);
        }
        Some((written, known.get(&name)?))
    }

    /// Counts a copy. Returns false if it must not be made.
    fn may_copy(&mut self, node: &Node) -> bool {
        let before = self.copies;
        if before <= MAX_COPIES {
            self.copies += size(node);
        }
        if before <= MAX_COPIES && self.copies > MAX_COPIES {
            self.fault(
                node,
                format!("here `based_on` passes the limit of {MAX_COPIES} copied values"),
                None,
            );
        }
        self.copies <= MAX_COPIES
    }

    /// Gives a table the keys of `base` that it lacks. Tables within the two are joined likewise.
    fn inherit(&mut self, table: &mut Table, base: &Table) {
        let replaced = RIVALS.iter().filter(|keys| keys.iter().any(|it| table.contains_key(*it)));
        let replaced: Vec<_> = replaced.flat_map(|keys| keys.iter().copied()).collect();
        for (key, theirs) in base {
            match (table.get_mut(key).map(|it| table_of(it)), theirs.table()) {
                (Some(Some(ours)), Some(theirs)) => self.inherit(ours, theirs),
                (None, _) if !replaced.contains(&key.as_str()) && self.may_copy(theirs) => {
                    _ = table.insert(key.clone(), theirs.clone())
                }
                _ => {}
            }
        }
    }

    /// Follows a chain of templates.
    fn follow(&mut self, definition: &mut Table, templates: &Table) {
        for link in 0..=MAX_CHAIN {
            let Some((written, template)) = self.take_base(definition, templates, "template")
            else {
                return;
            };
            if link == MAX_CHAIN {
                let message = format!(
                    "templates are based on each other in a circle, or more than {MAX_CHAIN} deep"
                );
                return self.fault(&written, message, None);
            }
            template.table().into_iter().for_each(|it| self.inherit(definition, it));
        }
    }

    fn base_section(&mut self, section: &mut Table, index: usize, timelines: &Table) {
        let name = text_at(section, BASED_ON).unwrap_or_default().to_owned();
        let Some((written, timeline)) = self.take_base(section, timelines, "timeline") else {
            return;
        };
        let base = match timeline.table().and_then(|it| it.get("sections")).map(|it| &it.value) {
            Some(Value::List(sections)) if sections.len() == 1 => sections[0].table(),
            _ => None,
        };
        let Some(base) = base.filter(|it| !it.contains_key(BASED_ON)) else {
            return self.fault(
                &written,
                format!(
                    "`{name}` must have one section, with no `based_on` of its own, for a section \
                     to be based on it"
                ),
                None,
            );
        };
        for key in JOINED {
            if let (Some(ours), Some(theirs)) = (section.get_mut(key), base.get(key))
                && let (Value::List(ours), Value::List(inherited)) =
                    (&mut ours.value, &theirs.value)
                && self.may_copy(theirs)
            {
                ours.extend(inherited.iter().cloned());
            }
        }
        let own = section.remove("hits");
        self.inherit(section, base);
        let (mut list, entries) = match own.map(|it| *it) {
            Some(Node { value: Value::List(entries), location, .. }) => {
                (Node { location, ..Node::root(Table::new()) }, entries)
            }
            Some(other) => {
                section.insert("hits".to_owned(), other.into());
                return;
            }
            None => (*written, Vec::new()),
        };
        let (mut values, extra): (Vec<_>, Vec<_>) = entries
            .into_iter()
            .partition(|it| it.table().is_some_and(|it| !it.contains_key("frames")));
        // Apply a group's entry last, so that it overrides an entry for all the hits.
        values.sort_by_key(|it| it.table().is_some_and(|it| it.contains_key("group")));
        let mut hits = match section.remove("hits").map(|it| it.value) {
            Some(Value::List(hits)) => hits,
            _ => Vec::new(),
        };
        values.iter().for_each(|entry| self.give_values(entry, &mut hits, &name));
        // A group spans sections, so rename each copy. Two sections that both inherit a group "1"
        // must be able to hit once each.
        for group in hits.iter_mut().filter_map(|it| table_of(it)?.get_mut("group")) {
            if let Value::Text(group) = &mut group.value {
                *group = format!("{name}.{index}.{group}");
            }
        }
        list.value = Value::List([hits, extra].concat());
        section.insert("hits".to_owned(), list.into());
    }

    /// Sets an entry's keys on the hits that it is for.
    fn give_values(&mut self, entry: &Node, hits: &mut [Node], base: &str) {
        let Some(keys) = entry.table() else { return };
        let (group, mut is_used) = (text_at(keys, "group"), false);
        for hit in hits.iter_mut().filter_map(table_of) {
            if group.is_none_or(|it| text_at(hit, "group") == Some(it)) && self.may_copy(entry) {
                let old = std::mem::replace(hit, keys.clone());
                self.inherit(hit, &old);
                is_used = true;
            }
        }
        if !is_used {
            let which = group.map(|it| format!(" in the group `{it}`")).unwrap_or_default();
            self.fault(entry, format!("`{base}` has no hit{which} for these values"), None);
        }
    }
}
