//! Files that users keep: input logs, snapshots, saves, replays and desync reports.

mod comparison;
pub(crate) mod container;
mod field_text;
pub(crate) mod input_log;
pub mod inspect;
mod records;
pub mod replay;
mod rule_diff;
pub mod save;
mod snapshot;
mod v1;
