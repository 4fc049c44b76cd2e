//! Numbering tags, and baking queries on them.

use std::collections::BTreeSet;

use super::baker::{Baker, MAX_DEFINITIONS};
use crate::base::ids::{AbilityId, EffectId, Index, TagId};
use crate::data::catalog::{Ability, Effect, Query, Table, Tag, TagRange, Trigger};
use crate::data::rules;
use crate::data::source::is_word_character;

const MAX_TAG_DEPTH: usize = 16;
const MAX_QUERY_DEPTH: usize = 32;

/// What a bare list of tags means.
#[derive(Clone, Copy)]
enum List {
    All,
    Any,
}

impl<'r> Baker<'r> {
    /// Numbers the tags so that each one's descendants follow it. Sorting by segment, not by text,
    /// keeps `A.B` next to `A` and ahead of `A_`.
    pub(super) fn declare_tags(&mut self) {
        let declared = self.list("tags", &self.rules.tags, |baker, tag| {
            let segments: Vec<&str> = tag.split('.').collect();
            let is_word = |it: &&str| !it.is_empty() && it.chars().all(is_word_character);
            if !segments.iter().all(is_word) {
                baker.error(format!(
                    "`{tag}` is not a tag: use letters, digits and `_`, joined by dots"
                ));
                return None;
            }
            if segments.len() > MAX_TAG_DEPTH {
                baker.error(format!(
                    "`{tag}` has {} parts; the limit is {MAX_TAG_DEPTH}",
                    segments.len()
                ));
                return None;
            }
            Some(segments)
        });
        let with_parents = declared.iter().flat_map(|tag| (1..=tag.len()).map(|len| &tag[..len]));
        let sorted: Vec<&[&str]> = with_parents.collect::<BTreeSet<_>>().into_iter().collect();
        self.too_many_definitions |= !self.at_most("tags", sorted.len(), MAX_DEFINITIONS);
        for (index, tag) in sorted.iter().enumerate() {
            self.names.intern::<TagId>(&tag.join("."));
            self.subtree_lens
                .push(sorted[index..].partition_point(|it| it.starts_with(tag)) as u16);
        }
    }

    pub(super) fn range(&self, tag: TagId) -> TagRange {
        TagRange { first: tag, len: self.subtree_lens[tag.index()] }
    }

    pub(super) fn subtree(&mut self, name: impl AsRef<str>) -> Option<TagRange> {
        self.id(name).map(|tag| self.range(tag))
    }

    /// Bakes a query that matches holders of the named tag, or nobody if the key is absent.
    pub(super) fn holders(&mut self, key: &str, name: &'r Option<String>) -> Query {
        self.optional(key, name, Self::subtree).map_or(Query::Never, Query::Has)
    }

    /// Bakes a query such as `requires`: a list means all of its tags, and an absent key matches
    /// everything.
    pub(super) fn requirement(&mut self, key: &str, query: &'r Option<rules::Query>) -> Query {
        self.query_at(key, query, List::All, 0).unwrap_or(Query::Always)
    }

    /// Bakes a query such as `blocks`: a list means any of its tags, and an absent key matches
    /// nothing.
    pub(super) fn selection(&mut self, key: &str, query: &'r Option<rules::Query>) -> Query {
        self.query_at(key, query, List::Any, 0).unwrap_or(Query::Never)
    }

    pub(super) fn any_of(&mut self, query: &'r rules::Query) -> Query {
        self.query(query, List::Any, 0)
    }

    pub(super) fn all_of(&mut self, query: &'r rules::Query) -> Query {
        self.query(query, List::All, 0)
    }

    fn query_at(
        &mut self,
        key: &str,
        query: &'r Option<rules::Query>,
        list: List,
        depth: usize,
    ) -> Option<Query> {
        let query =
            self.optional(key, query, |baker, query| Some(baker.query(query, list, depth)))?;
        self.longest_scan = self.longest_scan.max(query.size());
        Some(query)
    }

    fn query(&mut self, query: &'r rules::Query, list: List, depth: usize) -> Query {
        if depth > MAX_QUERY_DEPTH {
            self.error(format!("a query may nest at most {MAX_QUERY_DEPTH} deep"));
            return Query::Never;
        }
        match query {
            rules::Query::Tag(name) => self.subtree(name).map_or(Query::Never, Query::Has),
            rules::Query::List(items) => {
                let parts =
                    self.items(items, |baker, it| Some(baker.query(it, List::All, depth + 1)));
                match list {
                    List::All => Query::all(parts),
                    List::Any => Query::any(parts),
                }
            }
            rules::Query::Conditions(conditions) => {
                let exact = self.optional("exact", &conditions.exact, |baker, names| {
                    let tags = baker.items(names, Self::id);
                    Some(Query::all(tags.into_iter().map(TagRange::exactly).map(Query::Has)))
                });
                let parts = [
                    self.query_at("all", &conditions.all, List::All, depth + 1),
                    self.query_at("any", &conditions.any, List::Any, depth + 1),
                    self.query_at("none", &conditions.none, List::Any, depth + 1).map(Query::not),
                    exact,
                ];
                if parts.iter().all(Option::is_none) {
                    return Query::Never;
                }
                Query::all(parts.into_iter().flatten())
            }
        }
    }

    /// Builds the tag table. Each tag records what listens to it, so that changing a tag that
    /// nothing reads costs nothing.
    pub(super) fn tags(
        &self,
        effects: &Table<EffectId, Effect>,
        abilities: &Table<AbilityId, Ability>,
    ) -> Table<TagId, Tag> {
        let blank = |&subtree_len| Tag { subtree_len, ..Tag::default() };
        let mut tags: Table<TagId, Tag> = self.subtree_lens.iter().map(blank).collect();
        let gates = effects.values().flat_map(|it| [&it.ongoing_requires, &it.remove_when]);
        for range in gates.flat_map(Query::ranges).collect::<BTreeSet<_>>() {
            range.tags().for_each(|tag| tags[tag].gates_effects = true);
        }
        let windows = abilities.values().filter_map(|it| it.cancel_window.as_ref());
        for range in windows.filter(|it| it.once).map(|it| it.during).collect::<BTreeSet<_>>() {
            range.tags().for_each(|tag| tags[tag].spans_cancel_chains = true);
        }
        let triggers = abilities.values().flat_map(|ability| &ability.triggers);
        let watched = triggers.filter_map(|trigger| match trigger {
            Trigger::TagAdded(tag) | Trigger::TagRemoved(tag) => Some(*tag),
            Trigger::Event(_) => None,
        });
        for parent in watched.collect::<BTreeSet<_>>() {
            self.range(parent).tags().for_each(|tag| tags[tag].triggers.push(parent));
        }
        tags
    }
}
