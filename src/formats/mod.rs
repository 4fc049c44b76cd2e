//! Files that users keep: input logs, snapshots, saves, replays and desync reports.

mod comparison;
pub(crate) mod container;
pub(crate) mod input_log;
pub mod inspect;
pub mod replay;
pub mod save;
mod snapshot;
