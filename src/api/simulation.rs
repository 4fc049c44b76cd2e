//! A match: the rules, the state and the game's code, together.

use std::fmt;
use std::sync::Arc;

use crate::api::{Game, GameCode, Hosted, Setup, SetupError, View, World};
use crate::base::command::Command;
use crate::base::ids::{ActorId, Frame, Player};
use crate::base::pad::Input;
use crate::data::catalog::{Catalog, Fingerprint, NameList};
use crate::sim::combat::CombatReader;
use crate::sim::gas::{Gas, Reader};
use crate::sim::outputs::{Limit, Output};
use crate::sim::scratch::{Meter, Scratch};
use crate::sim::step::{Engine, Hook, step};
use crate::state::{Checksum, Layout, Reservation, Snapshot, State};

/// The version of the library's gameplay.
///
/// It goes up whenever the same rules, set-up and inputs would give different checksums than
/// before. File formats have their own version, so a change to this one does not stop a file from
/// opening.
pub const SIMULATION_VERSION: u32 = 2;

/// The most memory that `[limits]` may reserve, in bytes.
const MAX_BYTES: u64 = 2 << 30;
/// The most memory that `[limits]` may reserve for one actor, in bytes.
const MAX_ACTOR_BYTES: u64 = 512 << 10;

/// One running match: the rules, the state and your [`Game`].
///
/// Call [`step`](Self::step) once for each frame. Then read what happened from
/// [`outputs`](Self::outputs), and the new state from [`view`](Self::view).
///
/// Stepping, saving, restoring and checksumming never panic. They allocate only when a table has to
/// grow.
pub struct Simulation<G: Game = ()> {
    host: Arc<Hosted<G>>,
    setup: Setup<G::PlayerSetup>,
    pub(crate) layout: Layout,
    pub(crate) state: State,
    scratch: Scratch,
    /// Data from a loaded save that these rules have no definition for. It never affects play.
    pub(crate) dormant: Arc<[Dormant]>,
    /// The queued commands, oldest first. They are input and not state, so a restore leaves them
    /// alone.
    pub(crate) queued: Vec<(Player, Command)>,
    /// The commands of the last step, in order of player.
    pub(crate) commands: Vec<(Player, Command)>,
}

/// An attribute's value, a stat or an item that is kept only to be written into later saves.
#[derive(Clone)]
pub(crate) struct Dormant {
    pub actor: ActorId,
    pub kind: NameList,
    pub name: String,
    pub value: String,
}

impl Simulation {
    /// Starts a match whose rules need no Rust code. With a [`Game`], use
    /// [`with_game`](Self::with_game).
    ///
    /// # Errors
    /// Fails if the set-up does not suit the rules, such as when it has too many players.
    pub fn new(catalog: Catalog, setup: Setup) -> Result<Self, SetupError> {
        Self::with_game(catalog, setup)
    }
}

impl<G: Game> Simulation<G> {
    /// Starts a match that runs the code of your game `G`.
    ///
    /// # Errors
    /// Fails if the set-up does not suit the rules, or if [`Game::new`] fails.
    pub fn with_game(catalog: Catalog, setup: Setup<G::PlayerSetup>) -> Result<Self, SetupError> {
        Self::with_meter(catalog, setup, None)
    }

    /// Like [`with_game`](Self::with_game), but charges all work to `meter`, including the set-up.
    pub(crate) fn with_meter(
        catalog: Catalog,
        setup: Setup<G::PlayerSetup>,
        meter: Option<Box<Meter>>,
    ) -> Result<Self, SetupError> {
        let lineup = setup.resolve(&catalog)?;
        let code = GameCode::<G>::of(&catalog)?;
        let layout = Layout {
            rules: catalog.fingerprint(),
            game_version: code.version,
            game_sizes: [
                code.state_sizes[0],
                code.state_sizes[1],
                size_of::<G::Input>(),
                size_of::<G::PlayerSetup>(),
            ]
            .map(|size| size as u32),
            players: setup.player_count(),
        };
        check_reservation(&catalog, &layout)?;
        let mut state = State::new(&catalog.0, layout.user_words());
        let mut scratch = Scratch::new(&catalog.0);
        // An untrusted replay has a meter. It builds navmeshes on demand, within its budget.
        if meter.is_none() {
            catalog.0.prepare_navmeshes(lineup.mode);
        }
        scratch.meter = meter;
        let mut sim = Self {
            host: Arc::new(Hosted { catalog, code, keys: state.keys() }),
            setup: setup.clone(),
            layout,
            state,
            scratch,
            dormant: Arc::default(),
            queued: Vec::new(),
            commands: Vec::new(),
        };
        sim.with_engine(|engine, game| {
            World::<G>::new(engine).begin(&setup, &lineup);
            game.start(&mut World::new(engine));
            engine.check_late_requirements();
        });
        Ok(sim)
    }

    pub(crate) fn with_engine<T>(&mut self, run: impl FnOnce(&mut Engine<'_>, &G) -> T) -> T {
        let Self { host, state, scratch, .. } = self;
        let gas = &mut Gas::new(&host.catalog.0, &**host, state, scratch);
        let result = run(&mut host.engine(gas), &host.code.game);
        state.commit();
        result
    }

    pub(crate) fn meter(&mut self) -> &mut Option<Box<Meter>> {
        &mut self.scratch.meter
    }

    /// Replaces the state with one that has the same layout.
    pub(crate) fn set_state(&mut self, state: State) {
        (self.state, self.scratch) = (state, Scratch::new(&self.host.catalog.0));
    }

    /// Forgets the outputs, as the frame that gave them has been undone.
    pub(super) fn clear_outputs(&mut self) {
        self.scratch.clear_outputs();
        self.commands.clear();
    }

    /// A copy of the state.
    pub(super) fn copy_state(&self) -> State {
        let mut state = State::new(&self.host.catalog.0, self.layout.user_words());
        state.restore(&self.compact_snapshot());
        state
    }

    /// A copy of the state that reserves no spare memory, whatever the rules' `[limits]`.
    pub(super) fn compact_state(&self) -> State {
        let mut state = State::compact(&self.host.catalog.0, self.layout.user_words());
        state.restore(&self.compact_snapshot());
        state
    }

    /// A copy for reading, and not for stepping. It reserves no spare memory.
    pub(crate) fn compact_clone(&self) -> Self {
        self.with_parts(self.compact_state(), Scratch::compact(&self.host.catalog.0))
    }

    fn with_parts(&self, state: State, scratch: Scratch) -> Self {
        Self {
            host: Arc::clone(&self.host),
            setup: self.setup.clone(),
            layout: self.layout,
            state,
            scratch,
            dormant: Arc::clone(&self.dormant),
            queued: self.queued.clone(),
            commands: self.commands.clone(),
        }
    }

    /// A snapshot with no spare capacity. Use it when the snapshot will not be saved into again.
    pub(crate) fn compact_snapshot(&self) -> Snapshot {
        Snapshot::compact(&self.state, self.catalog(), self.layout)
    }

    /// Plays one frame. `inputs` has one entry for each player, in order.
    ///
    /// A player with no entry gets a neutral pad. Extra entries are ignored.
    pub fn step(&mut self, inputs: &[Input<G::Input>]) {
        self.step_with(inputs, |_| {});
    }

    /// Plays one frame, and runs `script` with a [`World`] just after [`Game::before`]. Use it in
    /// tests, tools and offline games.
    ///
    /// **In a networked game, use a [`Game`] hook instead,** because a rollback does not run the
    /// script again.
    pub fn step_with(
        &mut self,
        inputs: &[Input<G::Input>],
        script: impl FnOnce(&mut World<'_, G>),
    ) {
        self.take_commands();
        self.play_frame(inputs, script, |_, _| {});
    }

    /// Plays one frame with these commands, and leaves those that are queued alone.
    pub(crate) fn step_exactly(
        &mut self,
        inputs: &[Input<G::Input>],
        commands: impl IntoIterator<Item = (Player, Command)>,
        script: impl FnOnce(&mut World<'_, G>),
    ) {
        self.commands.clear();
        self.commands.extend(commands);
        self.play_frame(inputs, script, |_, _| {});
    }

    /// Moves each player's oldest queued command into the frame that is about to be played.
    #[inline]
    fn take_commands(&mut self) {
        if !(self.queued.is_empty() && self.commands.is_empty()) {
            self.commands.clear();
            for player in (0..self.setup.player_count()).map(Player) {
                let command = self.next_command(player);
                self.commands.extend(command.map(|it| (player, it)));
            }
        }
    }

    /// Takes a player's oldest command out of the queue.
    pub(crate) fn next_command(&mut self, player: Player) -> Option<Command> {
        self.queued.iter().position(|it| it.0 == player).map(|place| self.queued.remove(place).1)
    }

    pub(crate) fn play_frame(
        &mut self,
        inputs: &[Input<G::Input>],
        script: impl FnOnce(&mut World<'_, G>),
        lap: impl FnMut(&'static str, &Engine<'_>),
    ) {
        let (mut script, commands) = (Some(script), std::mem::take(&mut self.commands));
        let mut any_vacancy = false;
        self.with_engine(|engine, game| {
            step(
                engine,
                #[inline(always)]
                |hook, engine| {
                    let world = &mut World::new(engine);
                    match hook {
                        Hook::Input => any_vacancy = world.take_inputs(inputs),
                        Hook::Before => {
                            if any_vacancy || !commands.is_empty() {
                                world.serve_players(inputs, &commands);
                            }
                            game.before(world);
                            script.take().into_iter().for_each(|script| script(world));
                        }
                        Hook::Physics => game.physics(world),
                        Hook::After => game.after(world),
                    }
                },
                lap,
            );
        });
        self.commands = commands;
    }

    /// Plays one frame like [`step`](Self::step), and calls `lap` at the end of each phase of the
    /// frame. Use it for profiling. The phase names are for display, and may change.
    pub fn step_in_phases(
        &mut self,
        inputs: &[Input<G::Input>],
        mut lap: impl FnMut(&'static str, View<'_, G>),
    ) {
        let lap = |phase, engine: &Engine<'_>| lap(phase, View::new(engine.reader()));
        self.take_commands();
        self.play_frame(inputs, |_| {}, lap);
    }

    /// Copies the current state into a new snapshot. This allocates. To reuse a snapshot's memory,
    /// call [`save`](Self::save).
    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = self.compact_snapshot();
        snapshot.make_room_for(&self.state);
        snapshot.commands.clone_from(&self.commands);
        snapshot
    }

    /// Copies the current state into an existing snapshot, and reuses its memory.
    pub fn save(&self, snapshot: &mut Snapshot) {
        if snapshot.layout != self.layout {
            (snapshot.catalog, snapshot.layout) = (self.catalog().clone(), self.layout);
        }
        snapshot.make_room_for(&self.state);
        snapshot.copy(&self.state);
        snapshot.commands.clone_from(&self.commands);
    }

    /// Restores a saved state, which may be earlier or later than the current one. This clears the
    /// outputs.
    ///
    /// # Errors
    /// Fails, and changes nothing, if the snapshot was saved with different rules, different game
    /// code or a different number of players.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), RestoreError> {
        RestoreError::check(&self.layout, &snapshot.layout)?;
        self.state.restore(snapshot);
        self.clear_outputs();
        Ok(())
    }

    /// A hash of the whole state, including your game's own. Only the parts that have changed since
    /// the last checksum are hashed again.
    pub fn checksum(&self) -> Checksum {
        self.state.checksum()
    }

    /// The frame that the next step will play. That is also the number of frames played so far.
    pub fn frame(&self) -> Frame {
        Frame(self.state.now())
    }

    /// What the last step did, in order. Before the first step, this is what the set-up did.
    pub fn outputs(&self) -> &[Output] {
        &self.scratch.outputs
    }

    /// The tables that were full during the last step, each with the number of requests that it
    /// refused or delayed.
    ///
    /// If this is empty, larger `[limits]` would have changed nothing.
    pub fn refusals(&self) -> impl Iterator<Item = (Limit, u32)> + use<G> {
        let mut counts = self.scratch.refusals;
        counts[Limit::Outputs as usize] = self.scratch.dropped_outputs;
        Limit::ALL.into_iter().zip(counts).filter(|it| it.1 > 0)
    }

    /// How many bodies are asleep. The step skips a body while nothing can affect it.
    ///
    /// Sleep never changes gameplay and is not part of the state, so two peers may report different
    /// numbers.
    pub fn sleeping_bodies(&self) -> usize {
        self.state.sleeper_count()
    }

    /// Read-only access to the current state.
    pub fn view(&self) -> View<'_, G> {
        View::new(self.reader())
    }

    pub(crate) fn reader(&self) -> CombatReader<'_> {
        CombatReader(Reader {
            catalog: &self.host.catalog.0,
            host: &*self.host,
            state: &self.state,
            scratch: &self.scratch,
        })
    }

    /// The rules.
    pub fn catalog(&self) -> &Catalog {
        &self.host.catalog
    }

    /// The set-up that the match was started with.
    pub fn setup(&self) -> &Setup<G::PlayerSetup> {
        &self.setup
    }

    /// Your game, as [`Game::new`] created it.
    pub fn game(&self) -> &G {
        &self.host.code.game
    }
}

/// Refuses `[limits]` that would reserve too much memory.
fn check_reservation(catalog: &Catalog, layout: &Layout) -> Result<(), SetupError> {
    let room = Reservation::of(&catalog.0, layout.user_words());
    let outputs = catalog.0.reserved.map_or(0, |it| it.output_capacity());
    let bytes = room.bytes() + outputs as u64 * size_of::<Output>() as u64;
    if bytes > MAX_BYTES {
        return Err(SetupError::TooLarge { bytes, limit: MAX_BYTES });
    }
    match 8 * room.block_words as u64 {
        bytes if bytes > MAX_ACTOR_BYTES => {
            Err(SetupError::ActorTooLarge { bytes, limit: MAX_ACTOR_BYTES })
        }
        _ => Ok(()),
    }
}

impl<G: Game> Clone for Simulation<G> {
    fn clone(&self) -> Self {
        let mut scratch = Scratch::new(&self.host.catalog.0);
        scratch.outputs.extend_from_slice(self.outputs());
        (scratch.dropped_outputs, scratch.refusals) =
            (self.scratch.dropped_outputs, self.scratch.refusals);
        self.with_parts(self.copy_state(), scratch)
    }
}

impl<G: Game> fmt::Debug for Simulation<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Simulation(frame {}, {})", self.frame(), self.checksum())
    }
}

/// Why a state could not be restored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreError {
    /// The snapshot was saved under other rules.
    #[non_exhaustive]
    Rules {
        /// The fingerprint of the snapshot's rules.
        found: Fingerprint,
        /// The fingerprint of the simulation's rules.
        wanted: Fingerprint,
    },
    /// The snapshot was saved by another [`Game::VERSION`].
    #[non_exhaustive]
    GameVersion {
        /// The version that saved the snapshot.
        found: u32,
        /// The version of the simulation's game.
        wanted: u32,
    },
    /// One of the [`Game`]'s types had another size.
    #[non_exhaustive]
    GameType {
        /// The type's name, such as `"ActorState"`.
        name: &'static str,
        /// The type's size in the snapshot, in bytes.
        found: u32,
        /// The type's size in the simulation, in bytes.
        wanted: u32,
    },
    /// The snapshot has another number of players.
    #[non_exhaustive]
    Players {
        /// The number of players in the snapshot.
        found: u8,
        /// The number of players in the simulation.
        wanted: u8,
    },
    /// A [`History`](crate::History) does not hold the frame that was asked for.
    #[non_exhaustive]
    NotHeld {
        /// The frame that was asked for.
        frame: Frame,
    },
}

impl RestoreError {
    #[inline]
    pub(crate) fn check(ours: &Layout, theirs: &Layout) -> Result<(), Self> {
        if ours == theirs { Ok(()) } else { Err(Self::between(ours, theirs)) }
    }

    #[cold]
    fn between(ours: &Layout, theirs: &Layout) -> Self {
        let sizes = theirs.game_sizes.into_iter().zip(ours.game_sizes);
        let mut types = ["State", "ActorState", "Input", "PlayerSetup"].into_iter().zip(sizes);
        if ours.rules != theirs.rules {
            Self::Rules { found: theirs.rules, wanted: ours.rules }
        } else if ours.game_version != theirs.game_version {
            Self::GameVersion { found: theirs.game_version, wanted: ours.game_version }
        } else if let Some((name, (found, wanted))) = types.find(|(_, (a, b))| a != b) {
            Self::GameType { name, found, wanted }
        } else {
            Self::Players { found: theirs.players, wanted: ours.players }
        }
    }
}

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const OTHER_CODE: &str = "the snapshot was saved by other game code";
        match self {
            Self::Rules { found, wanted } => {
                write!(f, "the snapshot was saved under other rules: {found}, not {wanted}")
            }
            Self::GameVersion { found, wanted } => {
                write!(f, "{OTHER_CODE}: version {found}, not {wanted}")
            }
            Self::GameType { name, found, wanted } => {
                write!(f, "{OTHER_CODE}: its `{name}` has {found} bytes, not {wanted}")
            }
            Self::Players { found, wanted } => {
                write!(f, "the snapshot has another number of players: {found}, not {wanted}")
            }
            Self::NotHeld { frame } => write!(f, "the history does not hold frame {frame}"),
        }
    }
}

impl std::error::Error for RestoreError {}
