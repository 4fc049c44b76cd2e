//! *Dormant* values: saved attributes, stats and items that the current rules have no place for.
//!
//! They are carried from save to save, so that nothing is lost if a patch drops or misnames one and
//! a later patch fixes that.

use crate::api::Dormant;
use crate::base::ids::*;
use crate::data::catalog::{NameList, Tables};
use crate::formats::field_text::{Resolver, number};
use crate::formats::inspect::{Entry, NamedField};
use crate::formats::records::{Index as Records, subject, text_of};
use crate::sim::step::Engine;
use crate::state::{AttributeValue, Flags, Holding, State};

const DORMANT: &str = "dormant";

/// For each kind that is carried: its table, the field with its name, and the one with its value.
const CARRIED: [(NameList, &str, &str, &str); 3] = [
    (NameList::AttributeId, "attribute", "attribute", "base"),
    (NameList::TagId, "stat", "tag", ""),
    (NameList::ItemId, "holding", "item", "flags"),
];

/// The records of the dormant values of the actors that still exist.
pub(super) fn write<'a>(all: &'a [Dormant], state: &'a State) -> impl Iterator<Item = Entry> + 'a {
    all.iter().filter_map(|Dormant { actor, kind, name, value }| {
        let subject = subject(*actor, state.actor(state.slot(*actor)?).player());
        let fields = [("kind", kind.kind()), ("name", name), ("", value)];
        Some(Entry::new(
            &subject,
            DORMANT,
            fields.map(|(field, value)| NamedField::new(field, value)).into(),
        ))
    })
}

/// What was dormant in the save already.
pub(super) fn saved(records: &Records<'_>, state: &State) -> Vec<Dormant> {
    let mut all = Vec::new();
    for_each_record(records, state, DORMANT, |actor, facts| {
        let kind = CARRIED.iter().map(|it| it.0).find(|it| it.kind() == text_of(facts, "kind"));
        let [name, value] = ["name", ""].map(|it| text_of(facts, it).to_owned());
        all.extend(kind.map(|kind| Dormant { actor, kind, name, value }));
    });
    all
}

/// What the save holds and the loaded `state` has had to leave out.
pub(super) fn left_out(
    records: &Records<'_>,
    state: &State,
    resolver: &Resolver<'_>,
) -> Vec<Dormant> {
    let mut all = Vec::new();
    for (kind, table, name_field, value_field) in CARRIED {
        for_each_record(records, state, table, |actor, facts| {
            let [name, value] = [name_field, value_field].map(|it| text_of(facts, it).to_owned());
            let is_held = |index| {
                let attribute = |slot| state.attribute(slot, AttributeId::at(index));
                kind != NameList::AttributeId || state.slot(actor).and_then(attribute).is_some()
            };
            if !name.is_empty() && !resolver.look_up(kind, &name).is_some_and(is_held) {
                all.push(Dormant { actor, kind, name, value });
            }
        });
    }
    all
}

fn for_each_record(
    records: &Records<'_>,
    state: &State,
    table: &str,
    mut visit: impl FnMut(ActorId, &[NamedField]),
) {
    for actor in state.taken_slots().map(|slot| state.actor(slot)) {
        let subject = subject(actor.id, actor.player());
        let entries = records.get(&(&subject[..], table)).cloned().unwrap_or_default();
        entries.into_iter().for_each(|entry| visit(actor.id, &entry.facts));
    }
}

/// The index that a dormant name has in today's rules. `follow` gives the end of its chain of renames.
pub(super) fn find(
    it: &Dormant,
    catalog: &Tables,
    follow: impl Fn(NameList, &str) -> String,
) -> Option<usize> {
    let index_of = |name: &str| catalog.names.index_of(it.kind, name);
    index_of(&it.name).or_else(|| index_of(&follow(it.kind, &it.name)))
}

/// Puts something dormant back, in place of any value that the actor has for it by now. Returns
/// false if there is still no place for it.
pub(super) fn wake(engine: &mut Engine<'_>, it: &Dormant, index: usize) -> bool {
    let Some(slot) = engine.state.slot(it.actor) else { return false };
    match it.kind {
        NameList::AttributeId => {
            let row = engine
                .state_mut()
                .find_mut(slot, |row: &AttributeValue| row.attribute.index() == index);
            row.zip(number(&it.value).ok()).map(|(row, base)| row.base = base).is_some()
        }
        NameList::TagId => {
            let count = if it.value == "never" { Ok(u32::MAX) } else { number(&it.value) };
            count.map(|count| engine.set_stat(slot, TagId::at(index), count)).is_ok()
        }
        _ => {
            let item = ItemId::at(index);
            if engine.state.find(slot, |row: &Holding| row.item.get() == Some(item)).is_none() {
                engine.state_mut().push(slot, Holding::carrying(item, Flags::default()));
            }
            if it.value.contains("equipped") {
                engine.request_equip(slot, Some(item));
            }
            true
        }
    }
}
