//! The window: play, two peers side by side, training, replays and the inspector.
//!
//! `sessions` runs matches and draws nothing. `stage` paints one simulation, and `views` are the
//! panels around it. The window affects a simulation only through pads.

#![expect(clippy::float_arithmetic, clippy::disallowed_types, reason = "floats only draw")]

mod app;
mod controls;
mod embedding;
#[cfg(feature = "gamepads")]
mod gamepads;
mod options;
mod peer_form;
#[cfg(not(target_family = "wasm"))]
mod runner;
mod sessions;
mod sides;
mod space;
mod stage;
mod theme;
mod views;

use eframe::egui;
use rollgas::Game;

pub use self::app::Window;
pub use self::options::{Tab, WindowOptions};
use crate::{Error, PeerOptions};

/// Whether the window is part of a web page, which has no files, sockets or threads.
const IS_IN_PAGE: bool = cfg!(target_family = "wasm");

/// Opens the window, and returns when it is closed.
///
/// # Errors
/// The game or the replay cannot be used, or no window can be opened.
pub fn open_window<G: Game>(options: &WindowOptions) -> Result<(), Error> {
    Window::<G>::new(options)?.run()
}

/// Opens the window as one peer of a match over UDP, and returns when it is closed.
///
/// # Errors
/// The game or the options cannot be used, the port is taken, or no window can be opened.
pub fn open_peer_window<G: Game>(options: &PeerOptions) -> Result<(), Error> {
    Window::<G>::for_peer(options)?.run()
}

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

/// Whether there seems to be a screen to open a window on.
pub(crate) fn has_display() -> bool {
    if cfg!(any(windows, target_os = "macos")) {
        !is_set("SSH_CONNECTION") && !is_set("CI")
    } else {
        is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
    }
}

impl<G: Game> Window<G> {
    /// Draws every panel, and acts on what was clicked.
    pub fn show(&mut self, ui: &mut egui::Ui) {
        views::show(self, ui);
    }

    #[cfg(target_family = "wasm")]
    pub(crate) fn run(self) -> Result<(), Error> {
        Err("cannot open a window: in a browser, the page runs it".into())
    }
}
