//! Sessions, the driver and the ledger, from the outside.
#![cfg(feature = "netplay")]

mod audit;
mod commands;
mod delay;
mod desync_reports;
mod disconnects;
mod driver;
mod encryption;
mod game;
mod handshake;
mod harness;
mod joining;
mod ledger;
mod results;
mod sessions;
mod soak;
mod spectators;
mod state;
mod transports;
