//! Replays, desync reports, snapshots and saves.

mod brawl;
mod diffs;
mod fixtures;
mod forge;
mod game;
#[path = "../abilities/monkey.rs"]
mod monkey;
mod replays;
mod samples;
mod saves;
mod snapshots;
