//! What the page's controls show of the demo.

use rollgas::netplay::Netplay;
use wasm_bindgen::prelude::*;

use crate::app::App;

/// What is being played.
#[wasm_bindgen(getter_with_clone)]
pub struct Status {
    /// The chosen game.
    pub game: String,
    /// Its mode, if that is not the default.
    pub mode: Option<String>,
    /// The frame that is shown, if there is a match.
    pub frame: Option<u32>,
    /// `outside`, `connecting`, `waiting`, `playing` or `finished`.
    pub room: String,
    /// This page's player in an online match.
    pub seat: Option<u8>,
    /// Why the last room gave no match.
    pub error: Option<String>,
    /// Whether the open replay plays as it was recorded, in words.
    pub verification: Option<String>,
}

impl Status {
    pub(crate) fn of(app: &App) -> Self {
        let (window, netplay) = (&app.window, app.window.netplay());
        let room = match (&app.waiting, netplay.map(Netplay::is_finished)) {
            (Some(waiting), _) if waiting.room.waiting() == 0 => "connecting",
            (Some(_), _) => "waiting",
            (None, Some(false)) => "playing",
            (None, Some(true)) => "finished",
            (None, None) => "outside",
        };
        let (game, mode) = window.game();
        Self {
            game: game.to_owned(),
            mode: mode.map(str::to_owned),
            frame: window.simulation().map(|sim| sim.frame().0),
            room: room.to_owned(),
            seat: netplay.and_then(|it| Some(it.local_players().first()?.0)),
            error: app.room_error.clone(),
            verification: window.verification().map(|(Ok(it) | Err(it))| it.to_owned()),
        }
    }
}
