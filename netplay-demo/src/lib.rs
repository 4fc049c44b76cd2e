//! Plays rollgas games over GGRS: in a window, on a simulated link, or as one peer over UDP.
//!
//! Each command is a function that is generic over the game's own code. If your rules call your own
//! Rust, this `main` builds the whole program. Write your [`Game`](rollgas::Game) in place of `()`:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     netplay_demo::main::<()>()
//! }
//! ```
//!
//! Such a program has no default game, so its user must give `--game`. To set a default, call
//! [`main_with_game`].

#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs, clippy::missing_errors_doc)]

// What to play.
mod headless_input;
mod options;
mod peer_files;
mod prepared_match;
mod schedule;

// Sessions, which print nothing.
mod characters;
mod clock;
mod files;
mod keys;
mod node;
mod reference_run;
mod report;
mod simulated;
mod simulated_peers;
mod udp;

// The terminal.
mod program;
mod text;

#[cfg(feature = "window")]
mod window;

pub use self::options::{LinkOptions, MatchOptions, PeerOptions, Place, PlayOptions, SeatAt};
pub use self::program::{main, main_with_game};
pub use self::report::{
    CueCounts, Decision, Incident, JoinReport, MatchReport, NodeReport, PeerReport, Standing,
    Summary,
};
pub use self::simulated::play_match;
pub use self::udp::play_peer;
#[cfg(feature = "window")]
pub use self::window::{Tab, WindowOptions, open_peer_window, open_window};

// For the tests and the web page; no part of the API, which would otherwise be tied to one release of egui.
#[cfg(feature = "window")]
#[doc(hidden)]
pub use self::window::Window;

/// Why a command could not play a match, such as errors in the rules or the log, a refused
/// handshake, or a file that could not be written.
pub type Error = Box<dyn std::error::Error + Send + Sync>;
