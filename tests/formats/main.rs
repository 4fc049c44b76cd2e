//! Replays, desync reports, snapshots and saves.

mod diffs;
mod forge;
mod game;
#[path = "../abilities/monkey.rs"]
mod monkey;
mod replays;
mod snapshots;
