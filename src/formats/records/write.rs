//! From a state to its records.

use bytemuck::must_cast_slice;

use super::{MATCH, Own, SLOT};
use crate::base::ids::{ActorId, Player, Slot};
use crate::data::catalog::Tables;
use crate::formats::field_text::{self, VALUE_OF};
use crate::formats::inspect::{Entry, NamedField};
use crate::state::{Layout, Schema, State, Storage, Unit, UserWord, Value, Word};

/// The subject of an actor's records.
pub(in crate::formats) fn subject(id: ActorId, player: Option<Player>) -> String {
    match player {
        Some(player) => format!("player {player}"),
        None if id == ActorId::GAME => "game".to_owned(),
        None => format!("actor {id:?}"),
    }
}

fn row_fields(schema: &Schema, row: &[Word], catalog: &Tables) -> Vec<NamedField> {
    let mut facts = Vec::new();
    schema.read_fields(row, |field, value| match value {
        Value::Values(values) => facts.extend(values.iter().map(|(key, number)| {
            NamedField::new(&format!("{VALUE_OF}{}", field_text::key_text(key, catalog)), number)
        })),
        other => facts.push(NamedField::new(field.name, field_text::write(&other, catalog))),
    });
    facts
}

/// Every record of a state. `own` gives the fields for the bytes of one of the game's own values.
pub(in crate::formats) fn write_state(
    state: &State,
    catalog: &Tables,
    layout: &Layout,
    own: impl Fn(Own, &[u8]) -> Vec<NamedField>,
) -> Vec<Entry> {
    let rows = |subject: &str, unit: Unit| {
        let schema = unit.schema();
        let rows = state.rows_of(unit).filter(|_| schema.storage != Storage::Opaque);
        rows.map(|row| Entry::new(subject, schema.name, row_fields(schema, row, catalog)))
            .collect::<Vec<_>>()
    };
    let own = |subject: &str, which: Own, words: &[UserWord]| {
        let bytes = &must_cast_slice::<_, u8>(words)[..layout.game_sizes[which as usize] as usize];
        (!bytes.is_empty()).then(|| Entry::new(subject, which.record(), own(which, bytes)))
    };
    let mut entries: Vec<_> = Unit::tables().flat_map(|unit| rows(MATCH, unit)).collect();
    entries.extend(own(MATCH, Own::State, &state.game_state));
    for slot in state.taken_slots() {
        let (actor, user) = (state.actor(slot), state.user_words());
        let subject = subject(actor.id, actor.player());
        for mut record in rows(&subject, Unit::record(slot)) {
            record
                .facts
                .extend((Slot(actor.id.slot) != slot).then(|| NamedField::new(SLOT, slot.0)));
            entries.push(record);
        }
        if let Some(player) = actor.player() {
            entries.extend(own(&subject, Own::PlayerSetup, &state.seats[user.setup_at(player)..]));
            entries.extend(own(&subject, Own::Input, &state.seats[user.input_at(player)..]));
        }
        entries.extend(own(&subject, Own::ActorState, state.rows(slot)));
        entries.extend(Unit::lists(slot).flat_map(|unit| rows(&subject, unit)));
    }
    entries
}
