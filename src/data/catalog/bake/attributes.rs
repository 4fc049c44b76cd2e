//! Baking attributes and their sets.

use std::sync::Arc;

use super::baker::{Baker, MAX_DEFINITIONS};
use super::edge::EdgeKind;
use super::formulas::Scope;
use crate::base::ids::AttributeId;
use crate::data::catalog::{Attribute, Meta, Table, Veto};
use crate::data::rules::{self, ByName};

impl<'r> Baker<'r> {
    /// Visits the default attribute set and then the named sets. This is also the order of the ids.
    fn each_attribute<T>(
        &mut self,
        mut visit: impl FnMut(&mut Self, &'r str, &'r rules::Attribute) -> Option<T>,
    ) -> Vec<T> {
        let rules = self.rules;
        let mut visited = self.entries("attributes", &rules.attributes, &mut visit);
        self.at("attribute_sets", |baker| {
            for (name, set) in &rules.attribute_sets {
                visited.extend(baker.entries(name, set, &mut visit));
            }
        });
        visited
    }

    pub(super) fn declare_attributes(&mut self) {
        let declared = self.each_attribute(|baker, name, definition| {
            match baker.names.find::<AttributeId>(name) {
                Some(_) => baker.error(format!("the attribute `{name}` is in two sets")),
                None => baker.attributes.push(definition),
            }
            Some(baker.names.intern::<AttributeId>(name))
        });
        self.too_many_definitions |= !self.at_most("attributes", declared.len(), MAX_DEFINITIONS);
    }

    pub(super) fn attributes(&mut self) -> Table<AttributeId, Attribute> {
        let count = self.names.count::<AttributeId>();
        let mut table: Table<_, _> = (0..count).map(|_| Attribute::default()).collect();
        self.each_attribute(|baker, name, definition| {
            let id = baker.names.find(name)?;
            table[id] = baker.attribute(id, definition);
            Some(())
        });
        table
    }

    /// The definition of an attribute, in whichever set it is.
    pub(super) fn attribute_definition(&self, id: AttributeId) -> Option<&'r rules::Attribute> {
        self.attributes.get(usize::from(id.0)).copied()
    }

    /// Resolves the name of an attribute that is written to, and reports a write that it does not
    /// allow. `to_base` is false for a held modifier, which changes only the current value.
    /// `privileged` allows hidden attributes.
    pub(super) fn writable(
        &mut self,
        name: &str,
        to_base: bool,
        privileged: bool,
    ) -> Option<AttributeId> {
        let id = self.id(name)?;
        let definition = self.attribute_definition(id)?;
        if definition.hidden && !privileged {
            self.error(format!(
                "`{name}` is hidden: only `executions` and meta attributes may change it"
            ));
        } else if to_base && definition.derived.is_some() {
            self.error(format!(
                "`{name}` is derived: only an effect with a `duration` and no `period` may \
                 change it"
            ));
        } else if !to_base && is_meta(definition) {
            self.error(format!(
                "`{name}` is a meta attribute: only instant and periodic effects may write it"
            ));
        }
        Some(id)
    }

    pub(super) fn is_meta(&self, id: AttributeId) -> bool {
        self.attribute_definition(id).is_some_and(is_meta)
    }

    fn attribute(&mut self, id: AttributeId, definition: &'r rules::Attribute) -> Attribute {
        let mut followed = |key, value: &'r Option<rules::Value>| {
            self.optional(key, value, |baker, value| {
                baker.record_dependencies(id, EdgeKind::Bound, |baker| {
                    baker.value(value, Scope::Bound)
                })
            })
        };
        let derived = followed("derived", &definition.derived);
        let (min, max) = (followed("min", &definition.min), followed("max", &definition.max));
        let start = self.at("base", |baker| {
            baker.record_dependencies(id, EdgeKind::Start, |baker| {
                baker.value(&definition.base, Scope::Start)
            })
        });
        let has_base = definition.base != rules::Value::default();
        self.require(
            !has_base || definition.derived.is_none(),
            "derived",
            "give `base` or `derived`, not both",
        );
        self.require(
            definition.on_full.is_none() || definition.max.is_some(),
            "on_full",
            "`on_full` needs a `max`",
        );
        if let (Some(rules::Value::Number(min)), Some(rules::Value::Number(max))) =
            (&definition.min, &definition.max)
        {
            self.require(min <= max, "max", &format!("`max` is {max}, below the `min` of {min}"));
        }
        Attribute {
            start: start.unwrap_or_default(),
            derived,
            min,
            max,
            strongest_penalty_only: definition.strongest_penalty_only,
            vetoes: self.list("veto", &definition.veto, |baker, veto| {
                let target = baker.requirement("target", &veto.target);
                Some(Veto { target, unless: baker.selection("unless", &veto.unless) })
            }),
            meta: self.meta(definition),
            on_empty: self.maybe_id("on_empty", &definition.on_empty),
            on_full: self.maybe_id("on_full", &definition.on_full),
            ..Attribute::default()
        }
    }

    fn meta(&mut self, definition: &'r rules::Attribute) -> Option<Meta> {
        let message = self.maybe_id("message", &definition.message);
        let event = self.maybe_id("event", &definition.event);
        let dealt = self.maybe_id("dealt", &definition.dealt);
        let taken = self.maybe_id("taken", &definition.taken);
        let adjust = self.maybe_value("adjust", &definition.adjust, Scope::Now);
        if !is_meta(definition) {
            self.require(
                adjust.is_none(),
                "adjust",
                "only an attribute with `drains` or `fills` has an `adjust`",
            );
            for (key, tag) in
                [("message", message), ("event", event), ("dealt", dealt), ("taken", taken)]
            {
                self.require(
                    tag.is_none(),
                    key,
                    "only an attribute with `drains` or `fills` sends this",
                );
            }
            return None;
        }
        let drains = definition.fills.is_empty();
        self.require(
            drains || definition.drains.is_empty(),
            "fills",
            "give `drains` or `fills`, not both",
        );
        let keeps_a_value = definition.base != rules::Value::default()
            || [&definition.derived, &definition.min, &definition.max]
                .iter()
                .any(|it| it.is_some());
        if keeps_a_value {
            self.error(
                "a meta attribute keeps no value, so it takes no `base`, `derived`, `min` or `max`",
            );
        }
        let (key, names) =
            if drains { ("drains", &definition.drains) } else { ("fills", &definition.fills) };
        let into = self.list(key, names, |baker, name| {
            let id = baker.writable(name, true, true)?;
            if baker.is_meta(id) {
                baker.error(format!(
                    "`{name}` is a meta attribute itself, so it has no value to drain or fill"
                ));
            }
            Some(id)
        });
        Some(Meta { into, drains, adjust, message, event, dealt, taken, has_shields: false })
    }

    fn members(&self, set: &ByName<rules::Attribute>) -> Vec<AttributeId> {
        set.keys().filter_map(|name| self.names.find(name)).collect()
    }

    /// The members of the sets that an `attribute_sets` key lists.
    pub(super) fn members_of_sets(&mut self, names: &'r [String]) -> Vec<AttributeId> {
        let sets = names.iter().filter_map(|name| self.rules.attribute_sets.get(name));
        let sets: Vec<_> = sets.collect();
        let fits = self.derive(sets.iter().map(|it| it.len()).sum());
        sets.into_iter().filter(|_| fits).flat_map(|set| self.members(set)).collect()
    }

    pub(super) fn default_attributes(
        &self,
        attributes: &Table<AttributeId, Attribute>,
    ) -> Arc<[AttributeId]> {
        in_starting_order(self.members(&self.rules.attributes), attributes).into()
    }
}

pub(super) fn in_starting_order(
    mut ids: Vec<AttributeId>,
    attributes: &Table<AttributeId, Attribute>,
) -> Vec<AttributeId> {
    ids.sort_by_key(|&id| (attributes[id].start_rank, id));
    ids.dedup();
    ids
}

fn is_meta(definition: &rules::Attribute) -> bool {
    !definition.drains.is_empty() || !definition.fills.is_empty()
}
