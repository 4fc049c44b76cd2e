//! Sessions, the driver and the ledger, from the outside.
#![cfg(feature = "netplay")]

mod audit;
mod disconnects;
mod driver;
mod evidence;
mod game;
mod handshake;
mod ledger;
mod sessions;
mod soak;
mod spectators;
mod state;
mod table;
mod transports;
