//! Files that users keep: input logs, snapshots, saves, replays and desync reports.

pub(crate) mod container;
pub(crate) mod input_log;
pub mod inspect;
pub mod replay;
pub mod save;
