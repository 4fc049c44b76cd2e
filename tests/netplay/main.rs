//! Sessions, the driver and the ledger, from the outside.
#![cfg(feature = "netplay")]

mod audit;
mod desync_reports;
mod disconnects;
mod driver;
mod game;
mod handshake;
mod harness;
mod ledger;
mod sessions;
mod soak;
mod spectators;
mod state;
mod transports;
