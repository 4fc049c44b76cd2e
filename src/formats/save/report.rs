//! Finding what a load changed, by comparing the state as it was read with the state at the end.
//!
//! No step of a load has to remember to report itself, so none can forget to.

use std::collections::{BTreeMap, BTreeSet};

use super::{Change, Fate};
use crate::base::ids::{ActorId, Serial};
use crate::data::catalog::Tables;
use crate::formats::field_text;
use crate::formats::records::{MATCH, subject};
use crate::state::{ActiveEffect, Execution, State, Storage, Unit, Value, Word};

/// The executions that a load has started over.
pub(super) type Restarted = BTreeSet<(ActorId, Serial)>;

/// Fields that count things for the simulation, or only say where in a list something is.
const BOOKKEEPING: [&str; 7] =
    ["last serial", "draws", "grants", "spawns", "index", "group", "next phase"];
/// The tables whose flags are bookkeeping too.
const OWN_FLAGS: [&str; 3] = ["actor", "attribute", "running"];

/// One row, as a player would know it.
struct Row {
    subject: String,
    kind: &'static str,
    name: String,
    /// The effect or execution that the row is, or with `is_part` belongs to.
    serial: Option<Serial>,
    is_part: bool,
    /// What comes before a field's name, for a part: `modifier Armor`.
    part: String,
    fields: Vec<(&'static str, String)>,
}

/// The stored rows of a state, by actor, table, key, and place among rows with that key.
pub(super) struct Listing(BTreeMap<(ActorId, &'static str, Vec<String>, usize), Row>);

impl Listing {
    pub fn of(state: &State, catalog: &Tables) -> Self {
        let (mut rows, mut counts) = (BTreeMap::new(), BTreeMap::new());
        for unit in state.units().filter(|it| it.schema().storage == Storage::Stored) {
            let actor = matches!(unit, Unit::OfActor(..))
                .then(|| state.id(unit.slot()))
                .unwrap_or_default();
            for (key, row) in state.rows_of(unit).filter_map(|it| Row::of(state, catalog, unit, it))
            {
                let table = unit.schema().name;
                let count = counts.entry((actor, table, key.clone())).or_insert(0);
                *count += 1;
                rows.insert((actor, table, key, *count), row);
            }
        }
        Self(rows)
    }

    /// Every difference from this listing to a later one, but for the parts of `restarted` executions.
    pub fn changes_to(&self, after: &Self, restarted: &Restarted) -> Vec<Change> {
        let wholes = |listing: &Self| -> BTreeSet<_> {
            let rows = listing.0.iter().filter(|it| !it.1.is_part);
            rows.filter_map(|(key, row)| Some((key.0, row.serial?))).collect()
        };
        let lasting = &(&wholes(self) & &wholes(after)) - restarted;
        let has_actor = |listing: &Self, actor| {
            actor == ActorId::NONE || listing.0.contains_key(&(actor, "actor", Vec::new(), 1))
        };
        let mut changes = Vec::new();
        for key in self.0.keys().chain(after.0.keys()).collect::<BTreeSet<_>>() {
            let (old, new) = (self.0.get(key), after.0.get(key));
            let Some(row) = old.or(new) else { continue };
            let is_with_lasting_actor =
                key.1 == "actor" || (has_actor(self, key.0) && has_actor(after, key.0));
            if !is_with_lasting_actor
                || (row.is_part && row.serial.is_none_or(|it| !lasting.contains(&(key.0, it))))
            {
                continue;
            }
            let change = |fate| Change::new(&row.subject, fate, row.kind, &row.name);
            match (old, new) {
                (Some(old), Some(new)) => {
                    for ((field, from), (_, to)) in
                        old.fields.iter().zip(&new.fields).filter(|it| it.0 != it.1)
                    {
                        changes.push(change(Fate::Changed).of_field(
                            &format!("{} {field}", row.part),
                            from,
                            to,
                        ));
                    }
                }
                // A request that the load queued is only a consequence of a change, so it is not
                // reported.
                (None, _) if row.kind.starts_with("waiting") => {}
                _ if row.is_part => {
                    let [from, to] = [old, new].map(|it| it.map_or("", |it| it.main_value()));
                    changes.push(change(Fate::Changed).of_field(&row.part, from, to));
                }
                (None, _) => changes.push(change(Fate::Added)),
                _ => changes.push(change(Fate::Removed)),
            }
        }
        changes
    }
}

impl Row {
    /// A row and its key; `None` for one that tells a player nothing.
    fn of(
        state: &State,
        catalog: &Tables,
        unit: Unit,
        words: &[Word],
    ) -> Option<(Vec<String>, Self)> {
        let (schema, slot) = (unit.schema(), unit.slot());
        let (mut key, mut fields, mut named) = (Vec::new(), Vec::new(), None);
        let (mut serial, mut whole) = (None, None);
        schema.read_fields(words, |field, value| {
            let is_bookkeeping = BOOKKEEPING.contains(&field.name)
                || (field.name == "flags" && OWN_FLAGS.contains(&schema.name));
            if field.is_derived || is_bookkeeping {
                return;
            }
            let text = field_text::write(&value, catalog);
            match (&value, field.name, unit) {
                (Value::Serial(it), "serial", _)
                    if ["effect", "running"].contains(&schema.name) =>
                {
                    serial = Some(**it)
                }
                (Value::Serial(it), "keeper" | "run", Unit::OfActor(..)) => whole = Some(**it),
                (Value::Id(list, _) | Value::MaybeId(list, _), ..)
                    if !text.is_empty() && field.name != "from ability" =>
                {
                    named.get_or_insert((list.kind(), text.clone()));
                }
                (Value::Cooldown(_) | Value::Key(_), ..) => {
                    named = Some((schema.name, text.clone()))
                }
                _ => {}
            }
            match schema.key.fields().contains(&field.name) {
                true => key.push(text),
                false => fields.push((field.name, text)),
            }
        });
        if schema.name.starts_with("waiting") {
            key.extend(named.iter().map(|it| it.1.clone()));
        }
        let subject = match unit {
            Unit::Table(_) => MATCH.to_owned(),
            Unit::OfActor(..) => subject(state.id(slot), state.actor(slot).player()),
        };
        let (list, name) = named.unwrap_or_default();
        let mut row = Self {
            subject,
            kind: schema.name,
            name,
            serial,
            is_part: false,
            part: String::new(),
            fields,
        };
        match schema.name {
            "tag" if row.fields == [("loose", "0".to_owned())] => return None,
            "receipt" | "holding" if row.name.is_empty() => return None,
            "receipt" | "holding" => row.kind = list,
            "running" => row.kind = "running ability",
            _ => {}
        }
        if let Some(whole) = whole {
            let effect = state
                .find(slot, |it: &ActiveEffect| it.serial == whole)
                .map(|it| ("effect", catalog.names.name(it.effect)));
            let run = state
                .find(slot, |it: &Execution| it.serial == whole)
                .map(|it| ("running ability", catalog.names.name(it.ability)));
            let (kind, name) = effect.or(run)?;
            row.part = format!("{} {}", schema.name, row.name).trim_end().to_owned();
            (row.kind, row.name, row.serial, row.is_part) =
                (kind, name.to_owned(), Some(whole), true);
        }
        Some((key, row))
    }

    fn main_value(&self) -> &str {
        self.fields.iter().find(|it| it.0.is_empty()).map_or("present", |it| &it.1)
    }
}
