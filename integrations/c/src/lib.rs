//! rollgas as a C library. `include/rollgas.h` is generated from this crate.
//!
//! # Safety
//! Every `unsafe` function here has the one contract at the top of that header: a pointer is null,
//! or valid for its type and for the lengths given with it.
//!
//! # Changing it
//! A released function, enum value or field never changes. Add functions and values, or append
//! fields for which zero means "absent", and raise [`ROLLGAS_API_VERSION`].

#[cfg(panic = "abort")]
compile_error!("a panic must unwind, to be returned as ROLLGAS_STATUS_PANIC");

mod memory;
mod reentry;
mod status;
mod values;

mod bytes;
mod maths;

mod calls;
mod code;
mod host;

mod rules;
mod setup;
mod sim;

mod abilities;
mod actors;
mod boxes;
mod detail;
mod hud;
mod level;
mod outputs;
mod standing;

mod world;

mod ledger;
mod log;
mod recorder;
mod replay;
mod saves;

mod netplay;

/// The version of this header. It goes up when something is added; nothing is ever taken away.
pub const ROLLGAS_API_VERSION: u32 = 4;

/// The ROLLGAS_API_VERSION that the library was built with. It must be at least the version that
/// your program was compiled with.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_api_version() -> u32 {
    ROLLGAS_API_VERSION
}

/// The simulation's version, which goes up whenever the same rules and inputs would play
/// differently. All peers must have the same one.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_simulation_version() -> u32 {
    rollgas::SIMULATION_VERSION
}
