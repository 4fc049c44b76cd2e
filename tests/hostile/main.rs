//! Seeded mutation of everything that the library reads. Whatever loads is played.
//!
//! `docs/limits.md` says how to run it for longer, and how to repeat one case.

#[path = "../formats/brawl.rs"]
mod brawl;
mod dice;
mod files;
#[path = "../formats/forge.rs"]
mod forge;
#[cfg(feature = "netplay")]
mod forger;
mod harness;
mod meddle;
mod mutate;
#[cfg(feature = "netplay")]
mod packets;
mod play;
mod records;
mod samples;
mod texts;
