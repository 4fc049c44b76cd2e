//! The demo's window in a web page. `page/` has the controls around it: files and rooms.

#![cfg(target_family = "wasm")]

mod app;
mod status;

use std::cell::RefMut;

use eframe::{WebOptions, WebRunner};
use netplay_demo::{Tab, Window, WindowOptions};
use rollgas_webrtc::RoomOptions;
use wasm_bindgen::prelude::*;
use web_sys::HtmlCanvasElement;

use self::{app::App, status::Status};

/// The running demo.
#[wasm_bindgen]
pub struct Demo(WebRunner);

#[wasm_bindgen]
impl Demo {
    /// Starts a match of a built-in game against a bot.
    pub async fn start(
        canvas: HtmlCanvasElement,
        game: String,
        mode: Option<String>,
    ) -> Result<Demo, JsValue> {
        let mut options = WindowOptions::default();
        (options.game, options.mode, options.view) = (game, mode, Tab::Play);
        let app = App::new(Window::new(&options).map_err(to_js)?);
        let runner = WebRunner::new();
        let options = WebOptions { dithering: false, ..WebOptions::default() };
        let create: eframe::AppCreator<'_> = Box::new(|it| Ok(Box::new(app.on(&it.egui_ctx))));
        runner.start(canvas, options, create).await?;
        Ok(Self(runner))
    }

    /// What is being played.
    pub fn status(&self) -> Result<Status, JsError> {
        Ok(Status::of(&*self.app()?))
    }

    /// Plays the replay in `bytes`. `name` is for errors.
    #[wasm_bindgen(js_name = openReplay)]
    pub fn open_replay(&self, name: &str, bytes: &[u8]) -> Result<(), JsError> {
        self.app()?.change().open_replay_bytes(name, bytes).map_err(to_js)
    }

    /// The match so far, as a replay file.
    pub fn replay(&self) -> Result<Vec<u8>, JsError> {
        self.app()?.window.replay().map_err(to_js)
    }

    /// Waits in a room, and plays the chosen game once a second player is there.
    #[wasm_bindgen(js_name = enterRoom)]
    pub fn enter_room(
        &self,
        server: &str,
        name: &str,
        ice_servers: Vec<String>,
        turn_user: &str,
        turn_password: &str,
    ) -> Result<(), JsError> {
        let options = RoomOptions::new(server, name).turn_login(turn_user, turn_password);
        let options = ice_servers.into_iter().fold(options, RoomOptions::ice_server);
        self.app()?.enter_room(options).map_err(to_js)
    }

    /// Leaves the room or its match, and plays a bot.
    #[wasm_bindgen(js_name = leaveRoom)]
    pub fn leave_room(&self) -> Result<(), JsError> {
        self.app().map(|mut app| app.leave_room())
    }

    /// Keeps a room and its match going while the page is hidden, and so is not drawn.
    #[wasm_bindgen(js_name = advanceUnseen)]
    pub fn advance_unseen(&self, seconds: f64) -> Result<(), JsError> {
        self.app().map(|mut app| app.advance_unseen(seconds))
    }

    fn app(&self) -> Result<RefMut<'_, App>, JsError> {
        self.0.app_mut().ok_or_else(|| {
            let cause = self.0.panic_summary().map(|it| it.message()).unwrap_or_default();
            JsError::new(&format!("the demo has stopped; reload the page. {cause}"))
        })
    }
}

fn to_js(error: impl ToString) -> JsError {
    JsError::new(&error.to_string())
}
