//! `World`, and its methods for actors and for the game's own state.

use std::fmt;
use std::marker::PhantomData;

use bytemuck::Zeroable;

use super::setup::Lineup;
use super::{Game, Setup, Spawn, View, user_state};
use crate::base::command::{Choice, Command};
use crate::base::ids::*;
use crate::base::math::RandomStream;
use crate::base::pad::{Input, Pad};
use crate::data::catalog::{AbilityGrant, Catalog, Named};
use crate::data::rules::{EmptySeat, Removal};
use crate::sim::outputs::Warning;
use crate::sim::step::Engine;
use crate::state::{Actor, ChangeRequest, owner};

/// Write access to a match. Your [`Game`]'s hooks and registered actions receive one.
///
/// A `World` exists only inside a step, so a rollback repeats everything that a hook did through
/// it.
///
/// A method whose description starts with "Requests" queues a *request*. The request is carried out
/// in its phase of the frame, and is answered with an [`Output`](crate::Output). The other methods
/// act at once. `docs/own-code.md` lists the phases.
///
/// Passing a despawned actor, or an id from other rules, changes nothing. It gives a refusal or a
/// [`Warning`].
pub struct World<'a, G: Game = ()> {
    pub(crate) engine: Engine<'a>,
    game: PhantomData<G>,
}

impl<'a, G: Game> World<'a, G> {
    pub(crate) fn new(engine: &'a mut Engine<'_>) -> Self {
        Self { engine: engine.reborrow(), game: PhantomData }
    }

    /// Makes the game actor and the players' actors.
    pub(crate) fn begin(&mut self, setup: &Setup<G::PlayerSetup>, lineup: &Lineup) {
        let engine = &mut self.engine;
        engine.state_mut().write::<owner::Gas>().header().seed = setup.seed_value();
        let game_kind = engine.catalog.settings.game_kind;
        engine.allocate_actor(game_kind, None);
        // All actors exist before any is initialized, since that can run rules that reach them all.
        for (index, (seat, &kind)) in setup.seats.iter().zip(&lineup.kinds).enumerate() {
            let player = Player(index as u8);
            let at = engine.state.user_words().setup_at(player);
            *user_state::edit(&mut engine.state_mut().write::<owner::Game>().seats()[at..]) =
                seat.extra;
            if let Some(slot) = engine.allocate_actor(kind, None) {
                engine.state_mut().actor_mut(slot).set_player(player);
                engine.state_mut().actor_mut(slot).set_team(seat.team);
            }
        }
        for (ability, _) in engine.catalog.abilities.iter().filter(|(_, it)| it.phase.is_some()) {
            let grant =
                AbilityGrant { ability, input: None, level: None, on_removal: Removal::Keep };
            engine.give_ability(Slot::GAME, &grant, Serial::NONE, ActorId::GAME, 1);
        }
        for slot in engine.state.slots() {
            // A mode gives the players their bodies once it has loaded.
            let unready = lineup.mode.is_some() && slot != Slot::GAME;
            engine.initialize_spawn(slot, &Spawn { unready, ..Spawn::default() });
        }
        if lineup.mode.is_some() {
            engine.request_mode(lineup.mode);
            engine.load_mode();
        }
    }

    /// Gives each player's actor its input. Returns whether any seat is empty, or was until now.
    pub(crate) fn take_inputs(&mut self, inputs: &[Input<G::Input>]) -> bool {
        let mut any_vacancy = false;
        for player in (0..self.engine.state.header.players as u8).map(Player) {
            let (slot, input) = (Slot::of(player), inputs.get(usize::from(player.0)));
            let pad = input.map(|it| it.pad).unwrap_or_default();
            let was_vacant = self.engine.state.actor(slot).flags.has(Actor::VACANT);
            any_vacancy |= was_vacant | pad.is_disconnected();
            // An AI that stands in for a player holds the pad itself.
            if !(was_vacant
                && pad.is_disconnected()
                && self.engine.catalog.seats.empty == EmptySeat::Ai)
            {
                self.engine.set_pad(slot, pad);
            }
            if size_of::<G::Input>() > 0 {
                let at = self.engine.state.user_words().input_at(player);
                let seats = self.engine.state_mut().write::<owner::Game>().seats();
                *user_state::edit(&mut seats[at..]) =
                    input.map_or(G::Input::zeroed(), |it| it.extra);
            }
        }
        any_vacancy
    }

    /// Updates the seats of players who have left or joined, and then runs this frame's commands.
    #[cold]
    pub(crate) fn serve_players(
        &mut self,
        inputs: &[Input<G::Input>],
        commands: &[(Player, Command)],
    ) {
        let players = self.engine.state.header.players as u8;
        for player in (0..players).map(Player) {
            let input = inputs.get(usize::from(player.0));
            self.engine
                .update_seat(Slot::of(player), input.is_some_and(|it| it.pad.is_disconnected()));
        }
        for (player, command) in commands.iter().filter(|it| it.0.0 < players) {
            let slot = Slot::of(*player);
            if self.engine.obey(slot, command)
                && let Choice::Character(loadout) = command.choice()
                && let Some(own) = self.actor_state_bytes_mut(self.engine.state.id(slot))
            {
                match own.len() == loadout.own.len() {
                    true => own.copy_from_slice(&loadout.own),
                    false => own.fill(0),
                }
            }
        }
        self.engine.serve_changes();
    }

    /// The actor's slot. If the actor is gone or `id` is from other rules, this warns and returns
    /// `None`.
    pub(super) fn locate(&mut self, actor: ActorId, id: impl Named) -> Option<Slot> {
        if !self.catalog().has_id(id) {
            self.engine.warn(actor, Warning::InvalidRequest);
            return None;
        }
        self.engine.slot_or_warn(actor)
    }

    /// Read-only access to the current state, and to this frame's outputs so far.
    pub fn view(&self) -> View<'_, G> {
        View::new(self.engine.reader())
    }

    /// The rules.
    pub fn catalog(&self) -> &'a Catalog {
        self.engine.host.catalog()
    }

    /// The frame that is being played.
    pub fn frame(&self) -> Frame {
        Frame(self.engine.state.now())
    }

    /// Calls `visit` for each of this frame's outputs so far. `visit` also gets the world, so it
    /// can react to them.
    pub fn for_each_output(
        &mut self,
        mut visit: impl FnMut(&mut Self, crate::sim::outputs::Output),
    ) {
        for index in 0..self.engine.scratch.outputs.len() {
            visit(self, self.engine.scratch.outputs[index]);
        }
    }

    /// Calls `visit` for each actor except the game actor. `visit` also gets the world, so it can
    /// change the actor.
    pub fn for_each_actor(&mut self, mut visit: impl FnMut(&mut Self, ActorId)) {
        for index in 1..self.engine.state.actors.len() {
            if let Some(actor) = self.engine.state.actors.get(index).filter(|it| !it.is_free()) {
                visit(self, actor.id);
            }
        }
    }

    /// Your game's [`State`](Game::State), for writing.
    pub fn state_mut(&mut self) -> &mut G::State {
        user_state::edit(self.engine.state_mut().write::<owner::Game>().game_state())
    }

    /// Your game's [`ActorState`](Game::ActorState) for one actor, for writing. `None` if the actor
    /// has been despawned.
    pub fn actor_state_mut(&mut self, actor: ActorId) -> Option<&mut G::ActorState> {
        self.engine
            .state
            .slot(actor)
            .map(|slot| user_state::edit(self.engine.state_mut().rows_mut(slot)))
    }

    /// Calls `draw` with the actor's own random stream, which rolls back with the state. If the
    /// actor has been despawned, the game actor's stream is used.
    pub fn random<T>(&mut self, actor: ActorId, draw: impl FnOnce(&mut RandomStream) -> T) -> T {
        let slot = self.engine.state.slot(actor).unwrap_or(Slot::GAME);
        self.engine.draw(slot, |_, random| draw(random))
    }

    /// Spawns an actor at once, and returns its id. Pass a kind of actor, or a [`Spawn`] for more
    /// options.
    ///
    /// Returns `None`, with a warning, if there is no room for the actor, or if the execution that
    /// it is tied to has ended. It also does so for the ninth actor in a chain in which each one's
    /// starting effects spawn the next.
    pub fn spawn<'s>(&mut self, spawn: impl Into<Spawn<'s>>) -> Option<ActorId> {
        let spawn = spawn.into();
        if let Some(kind) = spawn.kind {
            self.locate(ActorId::GAME, kind)?;
        }
        let slot = self.engine.spawn_actor(&spawn)?;
        Some(self.engine.state.id(slot))
    }

    /// Requests that an actor be despawned. The game actor and the players' actors cannot be.
    pub fn despawn(&mut self, actor: ActorId) {
        self.engine.request_change(ChangeRequest::new(ChangeRequest::DESPAWN, actor));
    }

    /// Sets whether an actor takes input. When an actor becomes ready, its `on_spawn` abilities
    /// start.
    pub fn set_ready(&mut self, actor: ActorId, ready: bool) {
        self.with_actor(actor, |engine, slot| engine.set_ready(slot, ready));
    }

    /// Moves an actor to a team, or to none.
    pub fn set_team(&mut self, actor: ActorId, team: Option<Team>) {
        self.with_actor(actor, |engine, slot| engine.state_mut().actor_mut(slot).set_team(team));
    }

    /// Sets the buttons and sticks that an actor is holding, such as for a bot. They stay held
    /// until you set them again.
    ///
    /// For a player's actor, the player's input replaces them at the start of each frame.
    #[inline]
    pub fn set_pad(&mut self, actor: ActorId, pad: Pad) {
        self.with_actor(actor, |engine, slot| engine.set_pad(slot, pad));
    }

    /// Puts an actor in hitstop, which stops its own clock for the next `frames`. Freezes do not
    /// add up: if two overlap, the one that ends later counts.
    pub fn freeze(&mut self, actor: ActorId, frames: Frames) {
        self.with_actor(actor, |engine, slot| engine.freeze(slot, frames.0));
    }

    /// Stops an actor from starting abilities for a time, as a stun does. Its activations are
    /// refused as `stunned`.
    ///
    /// `frames` includes this frame, and runs on the actor's own clock, so hitstop pauses it. It
    /// replaces any earlier such time.
    pub fn bar(&mut self, actor: ActorId, frames: Frames) {
        self.with_actor(actor, |engine, slot| engine.bar(slot, frames.0));
    }

    /// Interrupts an actor, as a hit does. This cancels the ability whose timeline is playing, and
    /// any channel, unless they cannot be cancelled.
    pub fn interrupt(&mut self, actor: ActorId) {
        self.with_actor(actor, |engine, slot| engine.interrupt(slot));
    }

    #[inline]
    pub(super) fn with_actor(&mut self, actor: ActorId, act: impl FnOnce(&mut Engine<'a>, Slot)) {
        if let Some(slot) = self.engine.slot_or_warn(actor) {
            act(&mut self.engine, slot);
        }
    }
}

impl<G: Game> fmt::Debug for World<'_, G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "World(frame {})", self.frame())
    }
}
