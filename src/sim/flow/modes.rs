//! Loading and unloading modes, and running their phases in turn.

use bytemuck::Zeroable;

use super::Flow;
use super::Spawn;
use super::score::match_result;
use crate::base::ids::{AbilityId, ActorId, Index, ModeId, Player, Slot, Team};
use crate::data::catalog::Mode;
use crate::sim::outputs::{EndReason, LoadState, Output};
use crate::state::{ActivationRequest, ClearedBy, Execution, Grant, Holding, Life, Match, State};

pub(crate) fn load_state(state: &State) -> LoadState {
    match state.matches.first().filter(|it| it.mode.get().is_some()) {
        None => LoadState::Unloaded,
        Some(game) if game.flags.has(Match::LOADED) => LoadState::Loaded,
        Some(_) => LoadState::Loading,
    }
}

impl<'a> Flow<'a> {
    pub(super) fn loaded_mode(&self) -> Option<&'a Mode> {
        self.state.loaded_mode(self.catalog)
    }

    /// Asks for another mode, or for none. The change is made as the next frame begins.
    pub fn request_mode(&mut self, mode: Option<ModeId>) {
        if self.state.matches.is_empty() {
            self.write().matches().push(Match::zeroed());
        }
        self.write().matches()[0].next_mode = mode.into();
        self.write().matches()[0].flags.set(Match::CHANGING, true);
    }

    /// Unloads the old mode and loads the new, as far as either is due, in one change.
    pub fn load_mode(&mut self) {
        self.begin_change();
        self.change_mode();
        self.end_change();
    }

    fn change_mode(&mut self) {
        let now = self.state.now();
        if let Some(old) =
            self.state.matches.first().copied().filter(|it| it.flags.has(Match::CHANGING))
        {
            let loads_at = old
                .next_mode
                .get()
                .map_or(0, |mode| now.saturating_add(self.catalog.flow.modes[mode].load_time));
            self.write().matches()[0] = Match { mode: old.next_mode, loads_at, ..Match::zeroed() };
            if let Some(mode) = old.mode.get() {
                self.unload();
                if loads_at > now {
                    self.hold_change_open();
                }
                self.emit(Output::Mode { mode, state: LoadState::Unloaded });
            }
            if self.catalog.level_of(old.mode.get()).id
                != self.catalog.level_of(old.next_mode.get()).id
            {
                self.enter_level();
            }
            for slot in self.player_slots() {
                let is_ready = old.next_mode.get().is_none() && !self.is_absent(slot);
                self.set_ready(slot, is_ready);
            }
            if let Some(mode) = old.next_mode.get() {
                self.emit(Output::Mode { mode, state: LoadState::Loading });
            }
        }
        let Some(game) = self
            .write()
            .matches()
            .first_mut()
            .filter(|it| !it.flags.has(Match::LOADED) && it.loads_at <= now)
        else {
            return;
        };
        let Some(mode) = game.mode.get() else { return };
        game.flags.set(Match::LOADED, true);
        self.emit(Output::Mode { mode, state: LoadState::Loaded });
        self.populate(&self.catalog.flow.modes[mode]);
    }

    fn player_slots(&self) -> impl Iterator<Item = Slot> + use<> {
        (0..self.state.header.players as u8).map(|player| Slot::of(Player(player)))
    }

    fn populate(&mut self, mode: &Mode) {
        let players = self.state.header.players;
        self.player_slots().for_each(|slot| self.seat(slot, slot.0 - 1, mode));
        let (kinds, fill) = mode.bots.as_ref().map_or((&[][..], 0), |it| (&it.0[..], it.1));
        for seat in players..fill.into() {
            let taken = |kind: &&_| {
                let seated =
                    self.state.with::<Life>().filter(|&it| self.life(it).flags.has(Life::SEATED));
                seated.filter(|&it| self.state.actor(it).kind.get() == Some(**kind)).count()
            };
            let Some(&kind) = kinds.iter().min_by_key(taken) else { break };
            if let Some(slot) = self.spawn_actor(&Spawn::kind(kind).unready()) {
                self.life_mut(slot).flags.set(Life::OF_MODE, true);
                self.seat(slot, seat, mode);
            }
        }
        (0..mode.actors.len()).for_each(|index| self.place_actor(mode, index));
    }

    /// Takes a player or a bot into the mode. It joins the smallest team, unless it has its own.
    fn seat(&mut self, slot: Slot, seat: u16, mode: &Mode) {
        let dealt = self.state.actor(slot).team().is_none();
        if dealt {
            let size = |team: &u8| {
                // In a free-for-all, a turret or a mine keeps its team number from being reused. In
                // a team mode it does not count toward the team's size.
                let is_member = |&slot: &Slot| {
                    let actor = self.state.actor(slot);
                    let plays = actor.player().is_some() || self.life(slot).flags.has(Life::SEATED);
                    actor.team() == Some(Team(*team)) && (plays || mode.teams.is_none())
                };
                self.state.slots().filter(is_member).count()
            };
            let team = match mode.teams {
                Some(teams) => (0..teams).min_by_key(size),
                None => (seat as u8..u8::MAX).find(|team| size(team) == 0),
            };
            self.set_team(slot, team.map(Team));
        }
        self.add_score(self.state.actor(slot).team(), 0);
        let own_pawn =
            self.state.actor(slot).kind.get().and_then(|kind| self.catalog.kinds[kind].pawn);
        let life = self.life_mut(slot);
        (life.seat, life.pawn) = (seat, life.pawn.get().or(own_pawn).or(mode.pawn).into());
        life.flags = life.flags.with(Life::SEATED, true).with(Life::DEALT_TEAM, dealt);
        self.hold_sets(slot, &mode.ability_sets, Holding::FROM_MODE, None);
        self.respawn(slot);
        self.advance_pawn(slot);
    }

    fn unload(&mut self) {
        let abilities = &self.catalog.abilities;
        self.end_where(Slot::GAME, EndReason::Cancelled, |it| {
            abilities[it.ability].phase.is_some()
        });
        for slot in self.player_slots() {
            let life = self.life(slot);
            self.stop_acting(slot, EndReason::Despawned);
            self.take_body(slot);
            self.drop_pending_death(slot);
            self.end_death(slot);
            self.release_sets(slot, Holding::FROM_MODE);
            self.write().clear::<Life>(slot);
            if life.flags.has(Life::DEALT_TEAM) {
                self.set_team(slot, None);
            }
        }
        for index in (0..self.state.actors.len()).rev() {
            if index < self.state.actors.len()
                && self.life(Slot::at(index)).flags.has(Life::OF_MODE)
            {
                self.despawn(Slot::at(index));
            }
        }
        self.despawn_orphans();
        // What the old phases asked for, even as they ended, must not start one in the next mode.
        let is_phase = |it: &ActivationRequest| abilities[it.ability].phase.is_some();
        self.withdraw_activations(is_phase);
        self.withdraw_deferred_phases();
        self.withdraw_events(|it| it.actor == ActorId::GAME);
        self.clear_for_next_mode();
        self.write().clear_tables(ClearedBy::ModeChange);
    }

    /// Whenever no phase is running or about to, the mode's next one starts, wrapping round.
    pub(super) fn start_next_phase(&mut self) {
        let Some(mode) = self.loaded_mode().filter(|it| !it.phases.is_empty()) else { return };
        let is_phase = |ability: AbilityId| self.catalog.abilities[ability].phase.is_some();
        let mut asked = self.state.triggers.all().iter().chain(self.state.activations.all());
        let busy = self.state.rows::<Execution>(Slot::GAME).iter().any(|it| is_phase(it.ability))
            || asked.any(|it| is_phase(it.ability))
            || self
                .state
                .find(Slot::GAME, |it: &Grant| {
                    it.flags.has(Grant::DEFERRED) && is_phase(it.ability)
                })
                .is_some();
        // A round that ended as this frame began may have scored the point that decides the match.
        if !busy
            && match_result(&self.state).is_none()
            && self.teams_at_limit(mode).next().is_none()
        {
            let game = &mut self.write().matches()[0];
            let next = usize::from(game.next_phase) % mode.phases.len();
            game.next_phase = next as u16 + 1;
            self.request_activation(&ActivationRequest::new(ActorId::GAME, mode.phases[next]));
        }
    }
}
