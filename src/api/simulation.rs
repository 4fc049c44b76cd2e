//! A match: the rules, the state and the game's code, together.

use std::fmt;
use std::sync::Arc;

use crate::api::{Game, Hosted, Setup, SetupError, View, World, user_words};
use crate::base::ids::Frame;
use crate::base::pad::Input;
use crate::data::catalog::{Catalog, Fingerprint};
use crate::sim::combat::CombatReader;
use crate::sim::gas::{Gas, Reader};
use crate::sim::outputs::Output;
use crate::sim::scratch::Scratch;
use crate::sim::step::{Engine, Hook, step};
use crate::state::{Checksum, Context, Layout, MAX_BLOCK_WORDS, Snapshot, State, UserWords};

/// The version of the simulation. It goes up whenever the same rules, set-up and inputs would give
/// other bytes than before.
pub const SIMULATION_VERSION: u32 = 1;

/// The most room that `[limits]` may set aside.
const MAX_BYTES: u64 = 2 << 30;

/// One match. Stepping, saving, restoring and hashing it never allocate or panic.
pub struct Simulation<G: Game = ()> {
    host: Arc<Hosted<G>>,
    setup: Setup<G::PlayerSetup>,
    pub(crate) layout: Layout,
    pub(crate) state: State,
    scratch: Scratch,
}

impl Simulation {
    /// A match whose rules need no Rust code.
    ///
    /// # Errors
    /// The set-up does not suit the rules.
    pub fn new(catalog: Catalog, setup: Setup) -> Result<Self, SetupError> {
        Self::with_game(catalog, setup)
    }
}

impl<G: Game> Simulation<G> {
    /// A match that runs `G`'s code.
    ///
    /// # Errors
    /// The set-up does not suit the rules, or [`Game::new`] failed.
    pub fn with_game(catalog: Catalog, setup: Setup<G::PlayerSetup>) -> Result<Self, SetupError> {
        let lineup = setup.resolve(&catalog)?;
        let user = user_words::<G>(setup.player_count());
        let bytes = bytes_set_aside(&catalog, user);
        if bytes > MAX_BYTES {
            return Err(SetupError::TooLarge { bytes, limit: MAX_BYTES });
        }
        let words = State::block_room(&catalog.0, user);
        if words > MAX_BLOCK_WORDS {
            let [bytes, limit] = [words, MAX_BLOCK_WORDS].map(|words| 8 * words as u64);
            return Err(SetupError::ActorTooLarge { bytes, limit });
        }
        let layout = Layout {
            rules: catalog.fingerprint(),
            game_version: G::VERSION,
            game_sizes: [
                size_of::<G::State>(),
                size_of::<G::ActorState>(),
                size_of::<G::Input>(),
                size_of::<G::PlayerSetup>(),
            ]
            .map(|size| size as u32),
            players: setup.player_count(),
        };
        let (mut state, scratch) = (State::new(&catalog.0, user), Scratch::new(&catalog.0));
        let mut sim = Self {
            host: Arc::new(Hosted::new(catalog, state.keys())?),
            setup: setup.clone(),
            layout,
            state,
            scratch,
        };
        sim.with_engine(|engine, game| {
            World::<G>::new(engine).begin(&setup, &lineup);
            game.start(&mut World::new(engine));
            engine.check_late_requirements();
            engine.state_mut().pack(true);
        });
        Ok(sim)
    }

    pub(crate) fn with_engine<T>(&mut self, run: impl FnOnce(&mut Engine<'_>, &G) -> T) -> T {
        let Self { host, state, scratch, .. } = self;
        run(&mut host.engine(&mut Gas::new(&host.catalog.0, &**host, state, scratch)), &host.game)
    }

    /// Plays one frame. A player with no input holds nothing; inputs past the last are ignored.
    pub fn step(&mut self, inputs: &[Input<G::Input>]) {
        self.step_with(inputs, |_| {});
    }

    /// Plays one frame, running `script` just after [`Game::before`]: for tests, tools and offline
    /// games. A rollback does not run the script again, so a networked game uses [`Game`] instead.
    pub fn step_with(
        &mut self,
        inputs: &[Input<G::Input>],
        script: impl FnOnce(&mut World<'_, G>),
    ) {
        self.play_frame(inputs, script, |_, _| {});
    }

    fn play_frame(
        &mut self,
        inputs: &[Input<G::Input>],
        script: impl FnOnce(&mut World<'_, G>),
        lap: impl FnMut(&'static str, &Engine<'_>),
    ) {
        let mut script = Some(script);
        self.with_engine(|engine, game| {
            step(
                engine,
                #[inline(always)]
                |hook, engine| {
                    let world = &mut World::new(engine);
                    match hook {
                        Hook::Input => world.take_inputs(inputs),
                        Hook::Before => {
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
    }

    /// Plays one frame as [`step`](Self::step) does, and calls `lap` as each phase ends: the place
    /// for a profiler's clock. The phases' names are for people, and may change.
    pub fn step_in_phases(
        &mut self,
        inputs: &[Input<G::Input>],
        mut lap: impl FnMut(&'static str, View<'_, G>),
    ) {
        let lap = |phase, engine: &Engine<'_>| lap(phase, View::new(engine.reader()));
        self.play_frame(inputs, |_| {}, lap);
    }

    /// A new snapshot of the present state. It allocates; [`save`](Self::save) reuses it.
    pub fn snapshot(&self) -> Snapshot {
        self.state.snapshot(self.layout)
    }

    /// Copies the state into `snapshot`.
    pub fn save(&self, snapshot: &mut Snapshot) {
        snapshot.layout = self.layout;
        self.state.save(&mut snapshot.words);
    }

    /// Goes back, or forward, to a saved state. The outputs are then empty.
    ///
    /// # Errors
    /// The snapshot is of another game; nothing has changed.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), RestoreError> {
        RestoreError::check(&self.layout, &snapshot.layout)?;
        self.state.restore(snapshot);
        self.scratch.clear_outputs();
        self.scratch.combat.grid.fresh = false;
        Ok(())
    }

    /// A hash of the whole state, the game's own included.
    pub fn checksum(&self) -> Checksum {
        self.state.checksum()
    }

    /// The frame that the next step plays, which is also the number played so far.
    pub fn frame(&self) -> Frame {
        Frame(self.state.now())
    }

    /// What the last step did, in order; before the first, what setting up did.
    pub fn outputs(&self) -> &[Output] {
        &self.scratch.outputs
    }

    /// The state as the last step left it.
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

    /// What the match was started with.
    pub fn setup(&self) -> &Setup<G::PlayerSetup> {
        &self.setup
    }

    /// What [`Game::new`] made.
    pub fn game(&self) -> &G {
        &self.host.game
    }
}

/// An estimate of the memory that grows with `[limits]`.
fn bytes_set_aside(catalog: &Catalog, user: UserWords) -> u64 {
    // Each queue holds three times its room, and most requests and contacts carry a context.
    const REQUEST_BYTES: u64 = (3 * 6 + 2) * size_of::<Context>() as u64;
    let limits = catalog.0.limits;
    2 * 8 * State::heap_room(&catalog.0, user)
        + limits.request_capacity() as u64 * REQUEST_BYTES
        + limits.output_capacity() as u64 * size_of::<Output>() as u64
}

impl<G: Game> Clone for Simulation<G> {
    fn clone(&self) -> Self {
        let catalog = &self.host.catalog.0;
        let mut state = State::new(catalog, user_words::<G>(self.layout.players));
        state.restore(&self.snapshot());
        let mut scratch = Scratch::new(catalog);
        scratch.outputs.extend_from_slice(self.outputs());
        scratch.dropped_outputs = self.scratch.dropped_outputs;
        Self {
            host: Arc::clone(&self.host),
            setup: self.setup.clone(),
            layout: self.layout,
            state,
            scratch,
        }
    }
}

impl<G: Game> fmt::Debug for Simulation<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Simulation(frame {}, {})", self.frame(), self.checksum())
    }
}

/// How a snapshot's game differs from a simulation's.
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
        }
    }
}

impl std::error::Error for RestoreError {}
