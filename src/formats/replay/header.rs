//! The start of a recording: versions, set-up, rules, and a snapshot if it begins in mid-match.

use std::io::Write;

use super::checkpoint::Checkpoint;
use super::{HEADER, RULES};
use crate::api::{Game, GameCode, SIMULATION_VERSION, Simulation};
use crate::data::catalog::{Catalog, CustomNames, to_toml};
use crate::data::source::{SourceFile, TomlSize};
use crate::formats::container::{Fields, FileError, PartWriter, Put};
use crate::formats::snapshot::SNAPSHOT;
use crate::state::Layout;

#[derive(Clone, Debug)]
pub(super) struct Header {
    pub simulation_version: u32,
    pub layout: Layout,
    pub start: Checkpoint,
    pub setup: Vec<u8>,
}

impl Header {
    pub fn read(part: &[u8]) -> Result<Self, FileError> {
        let fields = &mut Fields(part);
        Ok(Self {
            simulation_version: fields.take()?,
            layout: Layout::read(fields)?,
            start: Checkpoint::read(fields)?,
            setup: fields.counted()?.to_vec(),
        })
    }

    /// The size in bytes of the game's own part of one player's input.
    pub fn extra_size(&self) -> usize {
        self.layout.game_sizes[2] as usize
    }
}

pub(super) fn bake(rules: &str, code: &CustomNames, limit: TomlSize) -> Result<Catalog, FileError> {
    Catalog::parse_recorded(rules, code, limit).map_err(FileError::Rules)
}

/// The functions that a replay of `rules` may name: a binding's, or else `G`'s.
pub(super) fn code_of<G: Game>(rules: &Catalog) -> CustomNames {
    GameCode::<G>::carried_by(&rules.0.custom).map_or_else(CustomNames::of::<G>, |it| it.names())
}

/// The same rules, but with no memory reserved for their `[limits]`, so that every allocation
/// counts against the budget.
pub(super) fn unreserved<G: Game>(rules: &Catalog) -> Result<Catalog, FileError> {
    if rules.0.reserved.is_none() {
        return Ok(rules.clone());
    }
    let text = to_toml(rules.rules()).map_err(|_| unstorable())?;
    bake(&text, &code_of::<G>(rules), TomlSize::UNLIMITED)
}

fn unstorable() -> FileError {
    FileError::Request("these rules cannot be written as TOML".to_owned())
}

/// Writes all that comes before the first input of a recording that starts at `sim`'s state.
pub(super) fn write_opening<G: Game>(
    writer: &mut PartWriter<impl Write>,
    sim: &Simulation<G>,
) -> Result<(), FileError> {
    // The rules are written from their definitions, so comments and file names leave no trace.
    let rules = to_toml(sim.catalog().rules()).map_err(|_| unstorable())?;
    FileError::check_limit("bytes of rules", rules.len() as u64, SourceFile::MAX_BYTES)?;
    // Bake the text again now, so that a file which would not play fails while it is recorded.
    let catalog = bake(&rules, &code_of::<G>(sim.catalog()), TomlSize::UNLIMITED)?;
    if catalog.fingerprint() != sim.catalog().fingerprint() {
        return Err(unstorable());
    }
    let fresh = Simulation::<G>::with_game(catalog, sim.setup().clone())?;

    let mut header = Vec::new();
    sim.layout.write(header.put(SIMULATION_VERSION));
    Checkpoint::of(sim).write(&mut header);
    header.put_counted(sim.setup().to_bytes());
    writer.part(HEADER, &header)?;
    writer.part(RULES, rules.as_bytes())?;
    if fresh.checksum() != sim.checksum() {
        writer.part(SNAPSHOT, &sim.compact_snapshot().to_part()?)?;
    }
    Ok(())
}
