//! Playing online: sessions, their transports and their events.

mod events;
mod keys;
mod peer;
mod report;
mod session;
mod start;
mod transport;
