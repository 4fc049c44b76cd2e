//! A snapshot as bytes, for another process under the same rules.

use bytemuck::{cast_slice, pod_read_unaligned};

use crate::api::{Game, RestoreError, SIMULATION_VERSION, Simulation, user_words};
use crate::data::catalog::Fingerprint;
use crate::formats::container::{Fields, FileError, FileKind, PartWriter, Parts, Put};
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
    /// The snapshot as a file, for [`Simulation::snapshot_from_bytes`].
    ///
    /// # Errors
    /// The state is larger than a file may be.
    pub fn to_bytes(&self) -> Result<Vec<u8>, FileError> {
        let mut writer = PartWriter::new(Vec::new(), FileKind::Snapshot)?;
        writer.part(SNAPSHOT, &self.to_part())?;
        writer.finish()
    }

    pub(crate) fn to_part(&self) -> Vec<u8> {
        let mut part = Vec::new();
        self.layout.write(part.put(SIMULATION_VERSION));
        part.put_counted(cast_slice(&self.words));
        part
    }
}

impl<G: Game> Simulation<G> {
    /// Reads what [`Snapshot::to_bytes`] wrote, ready for [`restore`](Self::restore). Every index
    /// and count in it is checked, so the bytes need not be trusted.
    ///
    /// # Errors
    /// The bytes are damaged, or come from other rules, other game code, another number of
    /// players or another [`SIMULATION_VERSION`].
    pub fn snapshot_from_bytes(&self, bytes: &[u8]) -> Result<Snapshot, FileError> {
        self.snapshot_from_part(&Parts::only(bytes, FileKind::Snapshot, SNAPSHOT)?)
    }

    pub(crate) fn snapshot_from_part(&self, part: &[u8]) -> Result<Snapshot, FileError> {
        let mut fields = Fields(part);
        let found = fields.take()?;
        if found != SIMULATION_VERSION {
            return Err(FileError::SimulationVersion { found });
        }
        RestoreError::check(&self.layout, &Layout::read(&mut fields)?)?;
        let words = fields.counted()?.chunks_exact(8).map(pod_read_unaligned).collect();
        let user = user_words::<G>(self.layout.players);
        let state = State::checked(&self.catalog().0, user, self.layout, words);
        Ok(state.map_err(FileError::Damaged)?.snapshot(self.layout))
    }
}
