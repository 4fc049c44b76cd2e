//! What reading and playing one recording may cost.

use crate::data::source::TomlSize;
use crate::formats::container::FileError;

const MEMORY: u64 = 512 << 20;
/// The work that every file is allowed, the extra for each of its bytes, and the overall cap. A
/// real match writes a checkpoint every second, so its file grows with its work.
const BASE_WORK: u64 = 1_000_000_000;
const WORK_PER_BYTE: u64 = 500_000;
const MOST_WORK: u64 = 120_000_000_000;

/// A limit on the memory and work that reading and playing one recording may take, so that a forged
/// file cannot tie up a server.
///
/// The default is far above what real matches need. It allows 512 MiB of memory, and from about a
/// second to two minutes of work, depending on the file's size. Work is counted and not timed, so a
/// file gets the same answer on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    times: u32,
}

impl Default for Budget {
    fn default() -> Self {
        Self::times(1)
    }
}

impl Budget {
    /// A budget of `times` times the default, for a large file that you trust. Zero counts as 1.
    pub fn times(times: u32) -> Self {
        Self { times: times.max(1) }
    }

    pub(super) fn memory(self) -> u64 {
        MEMORY * u64::from(self.times)
    }

    pub(super) fn work(self, file_bytes: u64) -> u64 {
        (BASE_WORK + WORK_PER_BYTE * file_bytes).min(MOST_WORK).saturating_mul(self.times.into())
    }

    /// The size limit for a recording's rules. It is above the usual one, because recorded rules
    /// have spaces that the original may have left out.
    pub(super) fn rules(self) -> TomlSize {
        let scaled = |most: usize| most.saturating_mul(self.times as usize);
        let TomlSize { tokens, tables } = TomlSize::LIMIT;
        TomlSize { tokens: scaled(tokens + tokens / 2), tables: scaled(tables) }
    }

    pub(super) fn check_memory(self, bytes: u64) -> Result<(), FileError> {
        if bytes <= self.memory() { Ok(()) } else { Err(FileError::OverBudget("memory")) }
    }
}
