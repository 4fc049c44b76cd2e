//! The window, and the room that it may be waiting in.

use eframe::egui::{Context, Ui};
use netplay_demo::{Error, Window};
use rollgas::netplay::Session;
use rollgas::{Frames, Setup};
use rollgas_webrtc::{PeerId, Room, RoomOptions};

const PLAYERS: u8 = 2;
/// How often a room is polled while nothing is being played, in seconds.
const POLL_INTERVAL: f32 = 0.1;

pub struct App {
    pub window: Window,
    pub waiting: Option<Waiting>,
    /// Why the last room gave no match.
    pub room_error: Option<String>,
    context: Context,
}

/// A room that has not filled. The game is fixed now, since the user may try others meanwhile.
pub struct Waiting {
    pub room: Room,
    game: String,
    mode: Option<String>,
}

impl App {
    pub fn new(window: Window) -> Self {
        Self { window, waiting: None, room_error: None, context: Context::default() }
    }

    pub fn on(self, context: &Context) -> Self {
        Self { context: context.clone(), ..self }
    }

    /// The window, which is then drawn again even if it was paused.
    pub fn change(&mut self) -> &mut Window {
        self.context.request_repaint();
        &mut self.window
    }

    pub fn enter_room(&mut self, options: RoomOptions) -> Result<(), Error> {
        let room = Room::open(options.players(PLAYERS))?;
        self.leave_room();
        let (game, mode) = self.window.game();
        self.waiting = Some(Waiting { room, game: game.to_owned(), mode: mode.map(str::to_owned) });
        Ok(())
    }

    pub fn leave_room(&mut self) {
        (self.waiting, self.room_error) = (None, None);
        self.change().play_a_bot();
    }

    pub fn advance_unseen(&mut self, seconds: f64) {
        self.poll_room();
        self.window.advance_unseen(seconds);
    }

    fn poll_room(&mut self) {
        let Some(mut waiting) = self.waiting.take() else { return };
        self.context.request_repaint_after_secs(POLL_INTERVAL);
        let outcome = match waiting.room.poll() {
            Ok(None) => return self.waiting = Some(waiting),
            Ok(Some(session)) => self.start_match(waiting, session),
            Err(error) => Err(error.into()),
        };
        self.room_error = outcome.err().map(|it| it.to_string());
    }

    fn start_match(&mut self, waiting: Waiting, session: Session<PeerId>) -> Result<(), Error> {
        let Waiting { room, game, mode } = waiting;
        let setup = Setup::players(PLAYERS).seed(room.seed().unwrap_or_default());
        let setup = mode.as_deref().into_iter().fold(setup, Setup::mode);
        let session = session.input_delay_by_ping(Frames(0)..=Frames(3));
        self.change().play_online(&game, &setup, session, room)
    }
}

impl eframe::App for App {
    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        // A hidden page gets about one frame a second, so it calls `advance_unseen` instead.
        if !web_sys::window().and_then(|it| it.document()).is_some_and(|it| it.hidden()) {
            self.poll_room();
            self.window.advance(context);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.window.show(ui);
    }

    fn as_any_mut(&mut self) -> Option<&mut dyn std::any::Any> {
        Some(self)
    }
}
