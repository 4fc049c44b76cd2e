//! A game's code as one value, which a binding for another language can put together at run time.

use std::any::Any;
use std::fmt;
use std::panic::{AssertUnwindSafe, RefUnwindSafe, UnwindSafe};
use std::path::Path;
use std::sync::Arc;

use super::{ActorView, Game, Registry, SetupError, View, World, user_state};
use crate::base::ids::ActorId;
use crate::data::catalog::{Catalog, CustomNames};
use crate::data::source::{Diagnostics, SourceFile};
use crate::state::owner;

/// Which of a game's two kinds of state some bytes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "it is hidden, and for our own bindings")]
pub enum StateOwner {
    /// The state for the whole match.
    Match,
    /// One actor's state.
    Actor,
}

/// Makes today's bytes, which start as zeros, from those that another version of the code saved.
/// It returns false to refuse the save.
type Upgrade = Box<
    dyn Fn(StateOwner, u32, &[u8], &mut [u8]) -> bool + Send + Sync + UnwindSafe + RefUnwindSafe,
>;

/// A [`Game`] with its functions, its version and the sizes of its state.
///
/// A Rust game's comes from its types. A binding makes its own and bakes the rules with it, and
/// the catalog then carries it to every match, replay and save. Its state is untyped bytes, so
/// `G::State` and `G::ActorState` must be `()`.
#[non_exhaustive]
pub struct GameCode<G: Game> {
    /// The hooks.
    pub game: G,
    /// The functions that rules may name.
    pub registry: Registry<G>,
    /// As [`Game::VERSION`].
    pub version: u32,
    /// How a save of another version is read. Without it, such a save is refused.
    pub upgrade: Option<Upgrade>,
    pub(crate) state_sizes: [usize; 2],
}

impl<G: Game> GameCode<G> {
    /// Code with no functions yet, and so many bytes of state for the match and for each actor.
    /// Each size is rounded up to a multiple of 8.
    pub fn new(game: G, state_sizes: [usize; 2]) -> Self {
        const { assert!(size_of::<G::State>() + size_of::<G::ActorState>() == 0) };
        let state_sizes = state_sizes.map(|size| size.next_multiple_of(8));
        Self { game, registry: Registry::empty(), version: 0, upgrade: None, state_sizes }
    }

    /// The code that `catalog` was baked with, or else `G`'s own.
    pub(crate) fn of(catalog: &Catalog) -> Result<Arc<Self>, SetupError> {
        if let Some(code) = Self::carried_by(&catalog.0.custom) {
            return Ok(code);
        }
        let registry = Registry::of_game();
        // Rules that were baked with no functions name none, and suit any game.
        if ![&registry.names, &Default::default()].contains(&&catalog.0.custom) {
            let (baked, registered) = (catalog.0.custom.list(), registry.names.list());
            return Err(SetupError::OtherGame { baked, registered });
        }
        let game = G::new(catalog).map_err(|error| SetupError::Game(error.to_string()))?;
        let state_sizes = [size_of::<G::State>(), size_of::<G::ActorState>()];
        Ok(Arc::new(Self { game, registry, version: G::VERSION, upgrade: None, state_sizes }))
    }

    /// The binding's code, if these names are a binding's.
    pub(crate) fn carried_by(names: &CustomNames) -> Option<Arc<Self>> {
        Arc::clone(&names.binding.0.as_ref()?.0).downcast().ok()
    }

    pub(crate) fn names(self: &Arc<Self>) -> CustomNames {
        let mut names = self.registry.names.clone();
        names.binding.0 = Some(AssertUnwindSafe(Arc::clone(self) as Arc<dyn Any + Send + Sync>));
        names
    }

    /// As [`Catalog::load_for`].
    ///
    /// # Errors
    /// Every fault in the rules, each with its file and line.
    pub fn load(self: &Arc<Self>, path: &Path) -> Result<Catalog, Diagnostics> {
        Catalog::load_with(path, &self.names())
    }

    /// As [`Catalog::parse_for`].
    ///
    /// # Errors
    /// Every fault in the rules, each with its file and line.
    pub fn parse(self: &Arc<Self>, files: &[SourceFile]) -> Result<Catalog, Diagnostics> {
        Catalog::parse_with(files, &self.names())
    }
}

impl<G: Game> fmt::Debug for GameCode<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "GameCode(version {}, {:?})", self.version, self.registry)
    }
}

#[doc(hidden)] // For `rollgas-c`; no part of the API.
impl<'a, G: Game> View<'a, G> {
    /// The bytes of the game's own state.
    pub fn state_bytes(self) -> &'a [u8] {
        user_state::bytes::<G::State>(&self.reader.state.game_state)
    }

    /// Says, in [`Game::move_body`], that the game has no controller, so that bodies may sleep.
    pub fn note_no_controller(self) {
        self.reader.note_no_controller();
    }
}

#[doc(hidden)] // For `rollgas-c`; no part of the API.
impl<'a, G: Game> ActorView<'a, G> {
    /// The bytes of the game's own state for this actor.
    pub fn state_bytes(self) -> &'a [u8] {
        user_state::bytes::<G::ActorState>(self.reader.state.rows(self.slot))
    }
}

#[doc(hidden)] // For `rollgas-c`; no part of the API.
impl<G: Game> World<'_, G> {
    /// The bytes of the game's own state.
    pub fn state_bytes_mut(&mut self) -> &mut [u8] {
        let words = self.engine.state_mut().write::<owner::Game>().game_state();
        user_state::bytes_mut::<G::State>(words)
    }

    /// The bytes of the game's own state for one actor.
    pub fn actor_state_bytes_mut(&mut self, actor: ActorId) -> Option<&mut [u8]> {
        let slot = self.engine.state.slot(actor)?;
        Some(user_state::bytes_mut::<G::ActorState>(self.engine.state_mut().rows_mut(slot)))
    }
}
