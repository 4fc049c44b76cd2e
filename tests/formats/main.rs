//! Replays, desync reports, snapshots and saves.

mod brawl;
mod characters;
mod commands;
#[path = "../hostile/dice.rs"]
#[expect(dead_code, reason = "the hostile tests use the rest")]
mod dice;
mod diffs;
mod fixtures;
mod forge;
mod game;
mod growth;
#[path = "../abilities/monkey.rs"]
mod monkey;
#[path = "../hostile/records.rs"]
mod records;
mod replays;
mod samples;
mod saves;
mod snapshots;
