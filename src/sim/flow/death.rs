//! Death and respawning. A death is an ability, which match flow follows from its trigger until the
//! actor respawns.

use super::Flow;
use crate::base::ids::{ActorId, Serial, Slot, Team, ValueKey};
use crate::base::math::Num;
use crate::data::catalog::Death;
use crate::sim::outputs::{DeathStage, EndReason, Output};
use crate::sim::phase::Phase;
use crate::state::{
    Actor, ChangeRequest, Context, Execution, FEED_LENGTH, Kill, Life, Playback, Roster,
};

impl Flow<'_> {
    pub(super) fn watch_deaths(&mut self) {
        let Some(death) = &self.catalog.flow.death else { return };
        // A death starts on the next frame. Until then its actor must do nothing more, so what
        // it is doing ends now, and the death goes ahead of any other trigger.
        for index in 0..self.state.triggers.all().len() {
            let trigger = self.state.triggers.all()[index];
            if let Some(slot) =
                self.state.slot(trigger.context.source).filter(|_| trigger.ability == death.ability)
            {
                self.prioritize_trigger(index);
                self.stop_acting(slot, EndReason::Replaced);
                self.make_room_for_death(slot, death);
            }
        }
        self.for_each_awake([Roster::of::<Execution>()], |flow, slot| {
            let dying = flow.state.find(slot, |it: &Execution| it.ability == death.ability);
            if let Some(execution) = dying {
                flow.watch_death(slot, death, &execution);
            }
        });
    }

    /// If abilities that survive death fill the actor's executions, ends the latest so that the
    /// death can start.
    fn make_room_for_death(&mut self, slot: Slot, death: &Death) {
        let running = self.state.rows::<Execution>(slot);
        if running.len() >= usize::from(self.catalog.limits.executions)
            && running.iter().all(|it| it.ability != death.ability)
            && let Some(&latest) = running.last()
        {
            self.end(slot, latest.serial, EndReason::Replaced);
        }
    }

    /// Whether a death will start on the next frame.
    pub(super) fn has_pending_death(&self) -> bool {
        let death = self.catalog.flow.death.as_ref().map(|it| it.ability);
        self.state.triggers.all().iter().any(|it| Some(it.ability) == death)
    }

    /// Ends every ability that does not survive death, whether or not it can be cancelled.
    pub(super) fn stop_acting(&mut self, slot: Slot, reason: EndReason) {
        let (catalog, death) = (self.catalog, self.catalog.flow.death.as_ref());
        // A surviving ability's timeline would keep the death's own timeline from starting.
        let needs_timeline =
            death.is_some_and(|it| catalog.abilities[it.ability].timeline.is_some());
        let playing =
            self.state.row::<Playback>(slot, 0).filter(|_| needs_timeline).map(|it| it.execution);
        self.end_where(slot, reason, |it| {
            death.is_none_or(|death| {
                it.ability != death.ability
                    && (Some(it.serial) == playing
                        || !death.survives.matches(&catalog.abilities[it.ability].tags[..]))
            })
        });
    }

    fn watch_death(&mut self, slot: Slot, death: &Death, execution: &Execution) {
        if execution.serial != self.life(slot).death {
            self.start_death(slot, death, execution);
        }
        let life = self.life(slot);
        if life.flags.has(Life::DEATH_FINISHED)
            || self.state.now().saturating_sub(life.died) < death.dying_time
        {
            return;
        }
        self.finish_death(slot);
        if !life.flags.has(Life::SEATED) && slot.0 > self.state.header.players {
            let actor = self.state.id(slot);
            self.request_change(ChangeRequest::new(ChangeRequest::DESPAWN, actor));
        } else if self.loaded_mode().is_some_and(|it| it.respawn_time.is_some()) {
            self.take_body(slot);
        }
    }

    fn start_death(&mut self, slot: Slot, death: &Death, execution: &Execution) {
        let (victim, killer, frame) = (self.state.id(slot), execution.instigator, self.state.now());
        self.stop_acting(slot, EndReason::Replaced);
        // A warm-up's kills stay off the scoreboard. What counts is the phase of the lethal blow.
        let was_scoring = self.take_lethal_blow(slot).unwrap_or(self.scoring_mode().is_some());
        let scoring_mode = self.undecided_mode().filter(|_| was_scoring);
        let tallied = u16::from(self.loaded_mode().is_none() || scoring_mode.is_some());
        let life = self.life_mut(slot);
        (life.death, life.died, life.deaths, life.killer) =
            (execution.serial, frame, life.deaths.saturating_add(tallied), killer);
        let counts = life.flags.has(Life::SEATED);
        self.emit(Output::Death {
            actor: victim,
            killer: killer.some(),
            stage: DeathStage::Started,
        });
        if let Some(message) = death.message {
            let context =
                Context { ability: Some(death.ability).into(), ..Context::between(killer, victim) };
            self.send_message(message, victim, &context, None, Num::ZERO);
        }
        if self.state.kills.len() >= FEED_LENGTH {
            self.write().kills().remove(0);
        }
        self.write().kills().push(Kill { frame, killer, victim, spare: 0 });
        let team =
            self.reader().execution_context(slot, execution).values.get(ValueKey::KILLER_TEAM);
        let team = team.and_then(|it| u8::try_from(it.to_int()).ok()).map(Team);
        // A death that no event started has only the killer to go by.
        let team = team.or_else(|| self.state.actor(self.state.slot(killer)?).team());
        if killer == victim || (team.is_some() && team == self.state.actor(slot).team()) {
            return;
        }
        let seated = self.state.slot(killer).filter(|&it| self.life(it).flags.has(Life::SEATED));
        if let Some(killer) = seated {
            self.life_mut(killer).kills = self.life(killer).kills.saturating_add(tallied);
        }
        // A turret scores for its players' team; a team of monsters is not in the running.
        let competes = seated.is_some() || self.state.scores.iter().any(|it| Some(it.team) == team);
        if let Some(mode) = scoring_mode.filter(|_| counts && competes) {
            self.add_score(team, mode.kill_score);
        }
    }

    /// Reports the end of a death. Each death is finished exactly once, however it is cut short.
    pub fn finish_death(&mut self, slot: Slot) {
        let life = self.life(slot);
        if life.death != Serial::NONE && !life.flags.has(Life::DEATH_FINISHED) {
            self.life_mut(slot).flags.set(Life::DEATH_FINISHED, true);
            let actor = self.state.id(slot);
            self.emit(Output::Death {
                actor,
                killer: life.killer.some(),
                stage: DeathStage::Finished,
            });
        }
    }

    /// Drops a death that is on its way, as it belongs to the life that is ending.
    pub(super) fn drop_pending_death(&mut self, slot: Slot) {
        let (actor, catalog) = (self.state.id(slot), self.catalog);
        self.withdraw_triggers(|it| it.context.source == actor && catalog.is_death(it.ability));
        self.withdraw_events(|it| it.actor == actor && catalog.is_lethal(it.tag));
        self.take_lethal_blow(slot);
    }

    pub(super) fn end_death(&mut self, slot: Slot) {
        self.finish_death(slot);
        self.check_for_death(slot);
        let life = self.life_mut(slot);
        let death = std::mem::take(&mut life.death);
        (life.killer, life.died) = (ActorId::NONE, 0);
        life.flags.set(Life::DEATH_FINISHED, false);
        self.end(slot, death, EndReason::Completed);
    }

    /// Whether an actor has taken a lethal blow, and its death has yet to start.
    pub(super) fn is_about_to_die(&self, slot: Slot) -> bool {
        let (reader, actor) = (self.reader(), self.state.id(slot));
        reader.has_death_trigger(actor) || reader.has_lethal_event(actor)
    }

    /// The frames until the mode brings a dead actor back, if it will.
    #[inline]
    pub(super) fn respawn_wait(&self, slot: Slot) -> Option<u32> {
        let life = self.life(slot);
        if life.death == Serial::NONE || !life.flags.has(Life::SEATED) {
            return None;
        }
        let wait = self.undecided_mode()?.respawn_time?;
        Some(wait.saturating_sub(self.state.now().saturating_sub(life.died)))
    }

    pub(super) fn respawn_if_due(&mut self, slot: Slot) {
        if self.is_absent(slot) {
            return self.keep_off_stage(slot);
        }
        let life = self.life(slot);
        let (is_dead, is_due) = (life.death != Serial::NONE, self.respawn_wait(slot) == Some(0));
        let (respawns, revives) =
            (is_due || life.flags.has(Life::RESPAWNING), life.flags.has(Life::REVIVING));
        if !(respawns || revives) {
            return;
        }
        self.life_mut(slot).flags =
            life.flags.with(Life::RESPAWNING, false).with(Life::REVIVING, false);
        if respawns || (is_dead && self.reader().body(slot).is_none()) {
            self.respawn(slot);
            self.set_ready_without_pawn(slot);
        } else if is_dead {
            // An actor that took another lethal blow after being healed keeps that pending death.
            if self.reader().lethal_event(slot).is_none() {
                self.drop_pending_death(slot);
            }
            self.end_death(slot);
            self.restart_passives(slot);
        }
    }

    /// Restarts a revived actor's `on_spawn` abilities. Death ended them, and no new body will
    /// start them.
    fn restart_passives(&mut self, slot: Slot) {
        if self.state.actor(slot).flags.has(Actor::READY) {
            self.set_ready(slot, false);
            self.set_ready(slot, true);
        }
    }

    /// Restarts the `on_spawn` abilities of a respawned actor that has no pawn stages to do it.
    pub(super) fn set_ready_without_pawn(&mut self, slot: Slot) {
        let life = self.life(slot);
        if life.pawn.get().is_none() && !life.flags.has(Life::SEATED) {
            self.set_ready(slot, false);
            let is_present = !self.is_absent(slot);
            self.set_ready(slot, is_present);
        }
    }
}
