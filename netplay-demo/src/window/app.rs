//! The window's state, its clock and its keyboard shortcuts.

use std::path::{Path, PathBuf};

use eframe::egui::{Context, DroppedFile, Event, Key};
use rollgas::{ActorId, Game, Pad, Player, Simulation};

use super::controls::{self, Controls};
use super::peer_form::PeerForm;
use super::sessions::{
    self, GameSource, LinkSettings, Local, Pair, Remote, Session, Training, Viewer,
};
use super::stage::Overlays;
use super::{Tab, WindowOptions, stage, theme};
use crate::prepared_match::has_no_game_code;
use crate::{Error, PeerOptions};

/// The most time, in seconds, that is caught up after a hitch.
const MAX_CATCH_UP: f64 = 0.25;
/// How often training looks at the rule files, in seconds.
const WATCH_INTERVAL: f64 = 0.25;

/// Who controls the second player.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Opponent {
    Bot,
    Person,
    Peer,
}

/// The whole interface. [`open_window`](super::open_window) runs it, and a test calls
/// [`advance`](Self::advance) and then [`show`](Self::show) on each of its frames.
pub struct Window<G: Game = ()> {
    pub(super) title: String,
    pub(super) source: GameSource,
    pub(super) tab: Tab,
    pub(super) session: Session<G>,
    pub(super) opponent: Opponent,
    pub(super) link: LinkSettings,
    pub(super) peer_form: PeerForm,
    pub(super) replay_path: String,
    pub(super) rules_path: String,
    pub(super) controls: Controls,
    /// Attract mode: bots play until someone touches a control. It turns on again in each new view.
    pub(super) attract: bool,
    pub(super) paused: bool,
    pub(super) speed: f64,
    pub(super) overlays: Overlays,
    /// The place on the first person's ability bar whose tooltip is open without the mouse.
    pub(super) tooltip: Option<usize>,
    pub(super) inspecting: bool,
    /// The actor whose page the inspector shows, or `None` for the dashboard.
    pub(super) inspected: Option<ActorId>,
    /// The success or error message of the user's last action.
    pub(super) notice: Option<Result<String, String>>,
    /// The time of the last `advance`, in seconds.
    pub(super) clock: Option<f64>,
    /// The time of the last check for changed rule files, in seconds.
    watched: f64,
    ticks_due: f64,
}

impl<G: Game> Window<G> {
    /// A window that has not been shown yet.
    ///
    /// # Errors
    /// The game or the replay cannot be used.
    pub fn new(options: &WindowOptions) -> Result<Self, Error> {
        let source = GameSource::load::<G>(&options.game, options.mode.clone(), options.seed)?;
        let is_for_one = source.catalog.rules().game.players.is_some_and(|[_, most]| most < 2);
        let tab =
            if is_for_one && options.view == Tab::Rollback { Tab::Play } else { options.view };
        let mut window = Self::empty(source, tab);
        match &options.replay {
            Some(path) => window.open_replay(path)?,
            None => window.session = window.new_session()?,
        }
        window.inspecting = options.inspect;
        if let Some(frames) = options.frame {
            window.session.play_to(frames, &window.link)?;
            window.paused = true;
        }
        Ok(window)
    }

    /// A window on one peer of a match over UDP.
    ///
    /// # Errors
    /// The game or the options cannot be used, or the port is taken.
    pub fn for_peer(options: &PeerOptions) -> Result<Self, Error> {
        let play = &options.play;
        let source = GameSource::load::<G>(&play.game, play.mode.clone(), play.seed)?;
        let session = Session::Remote(Box::new(Remote::open(&source, options)?));
        let peer_form = PeerForm::of(options);
        Ok(Self { session, peer_form, opponent: Opponent::Peer, ..Self::empty(source, Tab::Play) })
    }

    fn empty(source: GameSource, tab: Tab) -> Self {
        Self {
            title: if has_no_game_code::<G>() {
                "rollgas".to_owned()
            } else {
                rollgas_cli::program_name()
            },
            source,
            tab,
            session: Session::Empty,
            opponent: Opponent::Bot,
            link: LinkSettings::default(),
            peer_form: PeerForm::default(),
            replay_path: String::new(),
            rules_path: String::new(),
            controls: Controls::default(),
            attract: true,
            paused: false,
            speed: 1.0,
            overlays: Overlays { boxes: tab == Tab::Training, ..Overlays::default() },
            tooltip: None,
            inspecting: false,
            inspected: None,
            notice: None,
            clock: None,
            watched: 0.0,
            ticks_due: 0.0,
        }
    }

    /// The simulation being shown, if any. With two peers it is the first peer's.
    pub fn simulation(&self) -> Option<&Simulation<G>> {
        self.session.simulation()
    }

    /// Reads the controls, and plays the frames that are due.
    pub fn advance(&mut self, ctx: &Context) {
        let now = ctx.input(|input| input.time);
        let Some(before) = self.clock.replace(now) else {
            theme::install(ctx);
            return ctx.request_repaint();
        };
        self.controls.listen(ctx);
        self.handle_shortcuts(ctx);
        if let Session::Training(training) = &mut self.session {
            if now - self.watched >= WATCH_INTERVAL {
                self.watched = now;
                if let Some(outcome) = training.reload_if_saved(&mut self.source) {
                    self.paused &= outcome.is_err();
                    self.notice = Some(outcome.map_err(|error| error.to_string()));
                }
            }
            ctx.request_repaint_after_secs(WATCH_INTERVAL as f32);
        }
        if self.play_for(now - before) {
            ctx.request_repaint();
        }
    }

    /// Plays the frames that fall due in this time. Returns false if nothing is playing.
    pub(super) fn play_for(&mut self, seconds: f64) -> bool {
        let Some(sim) = self.simulation() else { return false };
        let rate = f64::from(sim.catalog().ticks_per_second().0);
        if self.paused {
            // Discard the input, so that a key tapped now is not played on resuming.
            self.read_pads();
            return false;
        }
        self.ticks_due += seconds.clamp(0.0, MAX_CATCH_UP) * rate * self.speed;
        // Round to the nearest tick, so that a display at the tick rate gets one tick a frame
        // despite jitter.
        while self.ticks_due >= 0.5 {
            self.ticks_due -= 1.0;
            self.tick();
        }
        true
    }

    fn handle_shortcuts(&mut self, ctx: &Context) {
        let dropped = ctx.input(|input| input.raw.dropped_files.first().cloned());
        match dropped {
            Some(DroppedFile { path: Some(path), .. }) => {
                self.try_action(|it| it.open_dropped(path))
            }
            // A browser gives a file's bytes, and not its path.
            Some(DroppedFile { name, bytes: Some(bytes), .. }) => {
                self.try_action(|it| it.open_replay_bytes(&name, &bytes));
            }
            _ => {}
        }
        #[cfg(feature = "gamepads")]
        if self.simulation().is_some_and(|sim| self.controls.asks_for_tooltip(sim.catalog())) {
            self.open_next_tooltip();
        }
        if ctx.text_edit_focused() {
            return;
        }
        for event in ctx.input(|input| input.events.clone()) {
            if let Event::Key { key, physical_key, pressed: true, repeat, .. } = event {
                let key = controls::position(key, physical_key);
                // Key repeat applies to frame stepping, but not to toggles.
                if !repeat || matches!(key, Key::Period | Key::Comma) {
                    self.handle_key(key);
                }
            }
        }
    }

    fn handle_key(&mut self, key: Key) {
        let can_pause = self.session.can_pause();
        match (key, &mut self.session) {
            (Key::F1, _) => self.inspecting ^= true,
            (Key::F2, _) => self.open_next_tooltip(),
            (Key::F3, _) => self.overlays.navmesh ^= true,
            (Key::F4, _) => self.overlays.paths ^= true,
            (Key::B, _) => self.overlays.boxes ^= true,
            _ if !can_pause => {}
            (Key::Space, _) => self.toggle_pause(),
            (Key::Period, _) => self.step_forward(),
            (Key::Comma, _) => self.step_back(),
            (Key::Backspace, _) => self.restart(),
            (Key::F5, Session::Training(training)) => training.save(),
            (Key::F9, Session::Training(training)) => training.load(),
            _ => {}
        }
    }

    /// Goes along the ability bar, and closes the tooltip after its last place.
    fn open_next_tooltip(&mut self) {
        let player = self.first_person();
        let count = self.simulation().map_or(0, |sim| stage::places(sim.view(), player).len());
        self.tooltip = Some(self.tooltip.map_or(0, |it| it + 1)).filter(|&next| next < count);
    }

    /// The first person's player. In a replay, the player whose HUD is shown.
    pub(super) fn first_person(&self) -> Player {
        self.people().first().copied().unwrap_or_default()
    }

    fn read_pads(&mut self) -> Vec<(Player, Pad)> {
        let Some(sim) = self.session.simulation() else { return Vec::new() };
        self.controls.take(sim.view(), &self.people())
    }

    /// The players that people at this window control.
    pub(super) fn people(&self) -> Vec<Player> {
        self.session.people(self.opponent == Opponent::Person)
    }

    /// Whether a bot is playing for the first person.
    pub(super) fn is_attracting(&self) -> bool {
        self.attract && matches!(self.session, Session::Local(_) | Session::Pair(_))
    }

    fn tick(&mut self) {
        let mut held = self.read_pads();
        self.attract &= held.iter().all(|(_, pad)| sessions::is_idle(*pad));
        if self.is_attracting() {
            held.clear();
        }
        match self.session.tick(&held, &self.link) {
            Ok(goes_on) => self.paused |= !goes_on,
            Err(error) => {
                (self.session, self.notice) = (Session::Empty, Some(Err(error.to_string())));
            }
        }
    }

    /// Pauses or resumes. A replay that has ended resumes from its start.
    pub(super) fn toggle_pause(&mut self) {
        match &self.session {
            Session::Viewer(it) if self.paused && it.history.position() == it.history.len() => {
                self.restart();
            }
            _ => self.paused ^= true,
        }
    }

    pub(super) fn step_forward(&mut self) {
        self.paused = true;
        self.tick();
    }

    pub(super) fn step_back(&mut self) {
        self.paused |= self.session.step_back();
    }

    /// Runs `action`, and shows its error if it fails.
    pub(super) fn try_action(&mut self, action: impl FnOnce(&mut Self) -> Result<(), Error>) {
        self.notice = None;
        if let Err(error) = action(self) {
            self.notice = Some(Err(error.to_string()));
        }
    }

    pub(super) fn switch_to(&mut self, tab: Tab) {
        (self.tab, self.overlays.boxes, self.speed) = (tab, tab == Tab::Training, 1.0);
        self.hand_over_to_a_bot();
        self.restart();
    }

    /// Turns on attract mode, unless two people share the keyboard.
    pub(super) fn hand_over_to_a_bot(&mut self) {
        self.attract = self.opponent != Opponent::Person;
    }

    pub(super) fn restart(&mut self) {
        self.paused = false;
        match (&mut self.session, self.tab) {
            (Session::Viewer(viewer), Tab::Replay) => viewer.history.seek(0),
            (Session::Training(training), Tab::Training) => training.reset(),
            _ => self.start_new_session(),
        }
    }

    pub(super) fn start_new_session(&mut self) {
        self.paused = false;
        self.try_action(|it| {
            let session = it.new_session();
            it.session = Session::Empty;
            it.session = session?;
            Ok(())
        });
    }

    fn new_session(&self) -> Result<Session<G>, Error> {
        Ok(match self.tab {
            Tab::Play if self.opponent == Opponent::Peer => Session::Empty,
            Tab::Play => Session::Local(Box::new(Local::new(&self.source)?)),
            Tab::Rollback => Session::Pair(Box::new(Pair::new(&self.source, self.link)?)),
            Tab::Training => Session::Training(Box::new(Training::new(&self.source)?)),
            Tab::Replay => match self.session.history().filter(|history| history.len() > 0) {
                Some(history) => Session::Viewer(Box::new(Viewer::of_last_match(history))),
                None => Session::Empty,
            },
        })
    }

    pub(super) fn change_game(&mut self, game: &str) -> Result<(), Error> {
        self.source = GameSource::load::<G>(game, None, self.source.seed)?;
        self.start_new_session();
        Ok(())
    }

    /// Switches from a built-in game to a copy of its files, in the same mode.
    pub(super) fn edit_a_copy(&mut self) -> Result<(), Error> {
        let GameSource { mode, seed, .. } = &self.source;
        self.source = GameSource::load::<G>(&self.source.copy_out()?, mode.clone(), *seed)?;
        self.start_new_session();
        Ok(())
    }

    pub(super) fn open_replay(&mut self, path: &Path) -> Result<(), Error> {
        self.watch(Viewer::open(path)?);
        self.replay_path = path.display().to_string();
        Ok(())
    }

    pub(super) fn watch(&mut self, viewer: Viewer<G>) {
        self.session = Session::Viewer(Box::new(viewer));
        (self.tab, self.paused) = (Tab::Replay, false);
    }

    fn open_dropped(&mut self, path: PathBuf) -> Result<(), Error> {
        if !path.is_dir() && !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml")) {
            return self.open_replay(&path);
        }
        if self.tab == Tab::Replay {
            self.tab = Tab::Play;
        }
        self.change_game(&path.to_string_lossy())
    }
}
