//! `View`: reading the match as a whole.

use std::fmt;
use std::marker::PhantomData;

use super::user_state;
use super::{ActorView, Game};
use crate::base::ids::{ActorId, Frame, Player, Slot};
use crate::base::pad::Input;
use crate::data::catalog::Catalog;
use crate::sim::combat::CombatReader;
use crate::sim::outputs::Output;

/// Read-only access to a match. Get one from `Simulation::view` or `World::view`.
///
/// Reading never allocates, and never changes a checksum.
pub struct View<'a, G: Game = ()> {
    pub(crate) reader: CombatReader<'a>,
    game: PhantomData<G>,
}

impl<G: Game> Clone for View<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<G: Game> Copy for View<'_, G> {}

impl<'a, G: Game> View<'a, G> {
    pub(crate) fn new(reader: CombatReader<'a>) -> Self {
        Self { reader, game: PhantomData }
    }

    /// The rules.
    pub fn catalog(self) -> &'a Catalog {
        self.reader.host.catalog()
    }

    /// The frame that is being played. Between steps, it is the frame that will be played next.
    pub fn frame(self) -> Frame {
        Frame(self.reader.state.now())
    }

    /// What this frame has done so far. Between steps, it is everything that the last frame did.
    pub fn outputs(self) -> &'a [Output] {
        &self.reader.scratch.outputs
    }

    /// How many of the frame's outputs were dropped because `limits.outputs` is too low.
    pub fn dropped_outputs(self) -> u32 {
        self.reader.scratch.dropped_outputs
    }

    /// Your game's [`State`](Game::State).
    pub fn state(self) -> &'a G::State {
        user_state::read(&self.reader.state.game_state)
    }

    /// The actor with this id, or `None` if it has been despawned.
    pub fn actor(self, id: ActorId) -> Option<ActorView<'a, G>> {
        self.reader.state.slot(id).map(|slot| ActorView::new(self.reader, slot))
    }

    /// Every actor except the game actor. The players' actors come first.
    pub fn actors(self) -> impl Iterator<Item = ActorView<'a, G>> + Clone {
        let state = self.reader.state;
        let live = state.slots().skip(1).filter(|&slot| !state.actor(slot).is_free());
        live.map(move |slot| ActorView::new(self.reader, slot))
    }

    /// The game actor, which stands for the match itself and runs its phases.
    pub fn game_actor(self) -> ActorView<'a, G> {
        ActorView::new(self.reader, Slot::GAME)
    }

    /// A player's actor, which lasts for the whole match. `None` if the match has no such player.
    pub fn player(self, player: Player) -> Option<ActorView<'a, G>> {
        (u16::from(player.0) < self.reader.state.header.players)
            .then(|| ActorView::new(self.reader, Slot::of(player)))
    }

    /// Every player's actor, in order.
    pub fn players(self) -> impl Iterator<Item = ActorView<'a, G>> + Clone {
        self.actors().take(self.reader.state.header.players.into())
    }

    /// A player's latest input.
    pub fn input(self, player: Player) -> Option<Input<G::Input>> {
        let pad = self.player(player)?.pad();
        let state = self.reader.state;
        Some(Input {
            pad,
            extra: *user_state::read(&state.seats[state.user_words().input_at(player)..]),
        })
    }

    /// A player's [`PlayerSetup`](Game::PlayerSetup), as it was given to `Setup::extra`.
    pub fn player_setup(self, player: Player) -> Option<&'a G::PlayerSetup> {
        let state = self.reader.state;
        self.player(player)
            .map(|_| user_state::read(&state.seats[state.user_words().setup_at(player)..]))
    }
}

impl<G: Game> fmt::Debug for View<'_, G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "View(frame {})", self.frame())
    }
}
