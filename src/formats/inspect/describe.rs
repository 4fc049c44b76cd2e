//! Building a [`NamedState`] from a simulation.

use std::collections::BTreeSet;

use super::{Entry, GAME_TYPE_PREFIX, NamedField, NamedState, game_type_fields};
use crate::api::{Game, Plain, Simulation};
use crate::state::{Field, Naming, Record, Visitor};

/// The subject of the entries that belong to no actor.
const MATCH: &str = "match";

impl NamedState {
    /// The state that `sim` is in. The game's own types are named by their `Debug` output.
    pub fn of<G: Game>(sim: &Simulation<G>) -> Self {
        let (state, view) = (&sim.state, sim.view());
        let naming = Naming { catalog: &sim.catalog().0, players: state.header.players };
        let mut writer = Writer { naming, subject: MATCH.to_owned(), entries: Vec::new() };
        writer.record("", &state.header);
        writer.game_value("state", view.state());
        state.visit_tables(&mut writer);

        for slot in state.slots() {
            let Some(actor) = view.actor(state.id(slot)) else { continue };
            writer.subject = actor.id().show(naming);
            writer.record("", state.actor(slot));
            state.visit_lists(slot, &mut writer);
            writer.game_value("state", actor.state());
            let player = actor.player();
            player
                .and_then(|it| view.player_setup(it))
                .inspect(|it| writer.game_value("set-up", *it));
            player
                .and_then(|it| view.input(it))
                .inspect(|it| writer.game_value("input", &it.extra));
        }

        // The checksum catches differences that no field shows, such as where a list lies in
        // memory.
        writer.subject = MATCH.to_owned();
        writer.add("checksum", vec![NamedField::minor("", sim.checksum())]);
        Self { entries: writer.entries }
    }
}

struct Writer<'a> {
    naming: Naming<'a>,
    subject: String,
    entries: Vec<Entry>,
}

impl Writer<'_> {
    fn add(&mut self, name: &str, facts: Vec<NamedField>) {
        self.entries.push(Entry::new(&self.subject, name, facts));
    }

    fn facts(&self, record: &impl Record) -> Vec<NamedField> {
        let mut facts = Vec::new();
        record.each_field(&mut |name, field| {
            facts.push(NamedField::new(name, field.show(self.naming)));
        });
        facts
    }

    fn record(&mut self, name: &str, record: &impl Record) {
        self.add(name, self.facts(record));
    }

    fn game_value(&mut self, name: &str, value: &impl Plain) {
        game_type_fields(value)
            .into_iter()
            .for_each(|facts| self.add(&format!("{GAME_TYPE_PREFIX}{name}"), facts));
    }
}

impl Visitor for Writer<'_> {
    fn table<T: Record>(&mut self, table: &'static str, keys: &[&str], records: &[T]) {
        let mut names = BTreeSet::new();
        for (place, record) in records.iter().enumerate() {
            let (mut facts, mut name) = (self.facts(record), table.to_owned());
            for key in keys {
                let found = facts.extract_if(.., |fact| fact.field == *key);
                name.extend(found.map(|fact| format!(" {}", fact.value)));
            }
            if !names.insert(name.clone()) {
                name += &format!(" ({})", place + 1);
            }
            facts.push(NamedField::minor("(place in its list)", place));
            self.add(name.trim_start(), facts);
        }
    }
}
