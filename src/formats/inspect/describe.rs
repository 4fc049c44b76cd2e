//! Building a [`NamedState`] from a simulation.

use std::collections::BTreeSet;

use bytemuck::bytes_of;

use super::own_types::leaves_in;
use super::{Entry, GAME_TYPE_PREFIX, NONE, NamedField, NamedState};
use crate::api::{Game, Plain, Simulation};
use crate::base::ids::{ActorId, Serial};
use crate::data::catalog::Tables;
use crate::formats::field_text;
use crate::state::{State, Storage, Unit, Value};

/// The subject of the entries that belong to no actor.
const MATCH: &str = "match";

impl NamedState {
    /// Captures `sim`'s current state. Fields of the game's own types have the names that serde
    /// gives them.
    pub fn of<G: Game>(sim: &Simulation<G>) -> Self {
        let (state, view, catalog) = (&sim.state, sim.view(), &*sim.catalog().0);
        let mut writer = Writer { state, catalog, subject: MATCH.to_owned(), entries: Vec::new() };
        Unit::tables().for_each(|unit| writer.unit(unit));
        writer.game_value::<G::State>("state", view.state_bytes());

        for slot in state.taken_slots() {
            let Some(actor) = view.actor(state.id(slot)) else { continue };
            writer.subject = writer.actor(actor.id());
            [Unit::record(slot)]
                .into_iter()
                .chain(Unit::lists(slot))
                .for_each(|unit| writer.unit(unit));
            writer.game_value::<G::ActorState>("state", actor.state_bytes());
            let player = actor.player();
            player
                .and_then(|it| view.player_setup(it))
                .inspect(|it| writer.game_value::<G::PlayerSetup>("set-up", bytes_of(*it)));
            player
                .and_then(|it| view.input(it))
                .inspect(|it| writer.game_value::<G::Input>("input", bytes_of(&it.extra)));
        }

        // The checksum catches a difference that no field shows.
        writer.subject = MATCH.to_owned();
        writer.add("checksum", vec![NamedField::minor("", sim.checksum())]);
        Self { entries: writer.entries }
    }
}

struct Writer<'a> {
    state: &'a State,
    catalog: &'a Tables,
    subject: String,
    entries: Vec<Entry>,
}

impl Writer<'_> {
    fn add(&mut self, name: &str, facts: Vec<NamedField>) {
        self.entries.push(Entry::new(&self.subject, name, facts));
    }

    /// Actors are numbered as in a trace.
    fn actor(&self, id: ActorId) -> String {
        let players = u32::from(self.state.header.players);
        match id.spawn_number() {
            _ if id == ActorId::NONE => NONE.to_owned(),
            _ if id == ActorId::GAME => "game".to_owned(),
            Some(number) if number <= players + 1 && u32::from(id.slot) == number - 1 => {
                format!("player {}", number - 2)
            }
            // Only a forged file, or `ActorId::from_bits`, gives an id that no spawn could have.
            None => format!("{id:?}"),
            Some(number) if number <= players + 1 => format!("{id:?}"),
            Some(number) if id.is_late() => format!("actor {}", number - players - 1),
            Some(number) => format!("actor {} (slot {})", number - players - 1, id.slot),
        }
    }

    /// A field's text as a file stores it, or in a more readable form where that would be obscure.
    fn show(&self, value: &Value<'_>) -> String {
        match value {
            Value::Actors([one]) => self.actor(*one),
            Value::Actors(all) => {
                format!("[{}]", all.iter().map(|&it| self.actor(it)).collect::<Vec<_>>().join(", "))
            }
            Value::Nums(_) => format!("[{}]", field_text::write(value, self.catalog)),
            Value::Angle(angle) => angle.degrees().snap().to_string(),
            Value::Serial(it) if **it == Serial::NONE => NONE.to_owned(),
            other => Some(field_text::write(other, self.catalog))
                .filter(|it| !it.is_empty())
                .unwrap_or(NONE.to_owned()),
        }
    }

    fn game_value<T: Plain>(&mut self, name: &str, bytes: &[u8]) {
        if !bytes.is_empty() {
            // A `Serialize` written by hand may leave something out.
            let facts = [leaves_in::<T>(bytes), vec![NamedField::of_bytes(bytes)]].concat();
            self.add(&format!("{GAME_TYPE_PREFIX}{name}"), facts);
        }
    }

    fn unit(&mut self, unit: Unit) {
        let (schema, mut names) = (unit.schema(), BTreeSet::new());
        let rows = self.state.rows_of(unit).filter(|_| schema.storage != Storage::Opaque);
        for (place, row) in rows.enumerate() {
            let (mut facts, mut keys) = (Vec::new(), Vec::new());
            schema.read_fields(row, |field, value| {
                match schema.key.fields().iter().position(|it| *it == field.name) {
                    // A row is named by its definition first, and then by what tells it from others.
                    Some(place) => keys.push((
                        !matches!(value, Value::Id(..) | Value::MaybeId(..) | Value::Key(_)),
                        place,
                        self.show(&value),
                    )),
                    None if field.name == "id" => {}
                    None => facts.push(NamedField::new(field.name, self.show(&value))),
                }
            });
            keys.sort();
            let title =
                Some(schema.name).filter(|it| !["header", "actor", "attribute"].contains(it));
            let mut name = title
                .into_iter()
                .chain(keys.iter().map(|it| &it.2[..]))
                .collect::<Vec<_>>()
                .join(" ");
            if !names.insert(name.clone()) {
                name += &format!(" ({})", place + 1);
            }
            facts.push(NamedField::minor("(place in its list)", place));
            self.add(&name, facts);
        }
    }
}
