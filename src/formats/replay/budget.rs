//! What reading and playing one recording may cost.

use crate::data::source::TomlSize;
use crate::formats::container::FileError;

const MEMORY: u64 = 512 << 20;
/// The work that any file gets, that each of its bytes adds, and the most in all. A real match
/// writes a checkpoint every second, so its file grows with its work.
const BASE_WORK: u64 = 1_000_000_000;
const WORK_PER_BYTE: u64 = 500_000;
const MOST_WORK: u64 = 120_000_000_000;

/// The memory and the work that one recording may take, so that a stranger's file cannot tie up a
/// server. The default is far above what real matches need. Work is counted and not timed, so a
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
    /// This many times the default, for a file that you trust.
    pub fn times(times: u32) -> Self {
        Self { times: times.max(1) }
    }

    pub(super) fn memory(self) -> u64 {
        MEMORY * u64::from(self.times)
    }

    pub(super) fn work(self, file_bytes: u64) -> u64 {
        (BASE_WORK + WORK_PER_BYTE * file_bytes).min(MOST_WORK).saturating_mul(self.times.into())
    }

    /// Recorded rules have spaces between their words, which people may leave out.
    pub(super) fn rules(self) -> TomlSize {
        let scaled = |most: usize| most.saturating_mul(self.times as usize);
        let TomlSize { tokens, tables } = TomlSize::LIMIT;
        TomlSize { tokens: scaled(tokens + tokens / 2), tables: scaled(tables) }
    }

    pub(super) fn check_memory(self, bytes: u64) -> Result<(), FileError> {
        if bytes <= self.memory() { Ok(()) } else { Err(FileError::OverBudget("memory")) }
    }
}
