//! A snapshot as bytes, for another process under the same rules.

use crate::api::{Game, RestoreError, SIMULATION_VERSION, Simulation};
use crate::data::catalog::Fingerprint;
use crate::formats::container::{Fields, FileError, FileKind, Part, PartWriter, Parts, Put};
use crate::formats::field_text::Resolver;
use crate::formats::inspect::{NamedField, NamedState, Printable};
use crate::formats::{records, save, v1};
use crate::state::{Layout, Snapshot, State};

pub(crate) const SNAPSHOT: u8 = b'S';

impl Layout {
    pub(crate) fn write(&self, bytes: &mut Vec<u8>) {
        let Self { rules, game_version, game_sizes, players } = *self;
        bytes.put(rules.0).put(game_version).put(game_sizes).put(players);
    }

    pub(crate) fn read(fields: &mut Fields<'_>) -> Result<Self, FileError> {
        Ok(Self {
            rules: Fingerprint(fields.take()?),
            game_version: fields.take()?,
            game_sizes: fields.take()?,
            players: fields.take()?,
        })
    }
}

impl Snapshot {
    /// Serialises the snapshot. [`Simulation::snapshot_from_bytes`] reads it back.
    ///
    /// # Errors
    /// The state is over the size limit of a file.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        let mut writer = PartWriter::new(Vec::new(), FileKind::Snapshot)?;
        writer.part(SNAPSHOT, &self.to_part()?)?;
        writer.finish()
    }

    pub(crate) fn to_part(&self) -> Result<Vec<u8>, FileError> {
        let (catalog, layout) = (&self.catalog.0, &self.layout);
        let mut state = State::new(catalog, layout.user_words());
        state.restore(self);
        let entries = records::write_state(&state, catalog, layout, |_, bytes| {
            vec![NamedField::of_bytes(bytes)]
        });
        let records = NamedState { entries };
        records.check_size()?;
        let mut part = Vec::new();
        layout.write(part.put(SIMULATION_VERSION));
        part.put_counted(records.delta_from(&NamedState::default()));
        Ok(part)
    }
}

/// The part of a file that holds a snapshot.
#[derive(Clone)]
pub(crate) struct StoredSnapshot {
    content: Vec<u8>,
    is_format_1: bool,
}

impl StoredSnapshot {
    pub fn unpack(part: &Part<'_>) -> Result<Self, FileError> {
        Ok(Self { content: part.unpack()?, is_format_1: part.is_format_1 })
    }
}

impl<G: Game> Simulation<G> {
    /// Reads what [`Snapshot::to_bytes`] wrote, ready for [`restore`](Self::restore). Every index
    /// and count in it is checked, so the bytes need not be trusted.
    ///
    /// # Errors
    /// The bytes are damaged. Or they were written with different rules, different game code, a
    /// different number of players or a later [`SIMULATION_VERSION`].
    pub fn snapshot_from_bytes(&self, bytes: &[u8]) -> Result<Snapshot, FileError> {
        self.read_snapshot(&StoredSnapshot::unpack(&Parts::only(
            bytes,
            FileKind::Snapshot,
            SNAPSHOT,
        )?)?)
    }

    pub(crate) fn read_snapshot(&self, stored: &StoredSnapshot) -> Result<Snapshot, FileError> {
        let (mut fields, catalog, layout) =
            (Fields(&stored.content), &*self.catalog().0, &self.layout);
        let found = fields.take()?;
        if found > SIMULATION_VERSION {
            return Err(FileError::SimulationVersion { found });
        }
        RestoreError::check(layout, &Layout::read(&mut fields)?)?;
        let entries = match stored.is_format_1 {
            true => v1::decode_image(fields.counted()?, catalog, layout)?,
            false => NamedState::default().after_delta(fields.counted()?)?.entries,
        };
        let is_exact = found == SIMULATION_VERSION && !stored.is_format_1;
        let mut resolver = Resolver::new(catalog, &|_, name| name.to_owned(), true);
        let own = &mut |_, _: &str, facts: &[NamedField]| records::bytes_in(facts);
        let state =
            records::read_state(&records::index(&entries), layout, &mut resolver, is_exact, own)?;
        if let Some((subject, kind, name)) = resolver.missing.iter().chain(&resolver.dropped).next()
        {
            return Err(FileError::damaged(Printable(&format!(
                "{subject}: the {kind} `{name}` does not fit its rules"
            ))));
        }
        Ok(Snapshot::compact(&save::unpatched(state, catalog, is_exact)?, self.catalog(), *layout))
    }
}
