//! The view methods for match flow: modes, phases, scores, lives and items.

use super::{ActorView, Game, View, views};
use crate::base::ids::*;
use crate::base::math::Num;
use crate::sim::flow::{load_state, match_result};
use crate::sim::gas::Call;
use crate::sim::outputs::{LoadState, MatchResult, PawnStage};
use crate::state::{Holding, Life};

impl<G: Game> View<'_, G> {
    /// The mode that is loading or loaded.
    pub fn mode(self) -> Option<ModeId> {
        self.reader.state.matches.first()?.mode.get()
    }

    /// How far the mode has loaded.
    pub fn load_state(self) -> LoadState {
        load_state(self.reader.state)
    }

    /// The running match phases, such as a round, from the outermost in.
    pub fn phases(self) -> impl Iterator<Item = views::Phase> {
        self.game_actor().executions().filter_map(move |it| {
            Some(views::Phase {
                tag: self.reader.catalog.abilities[it.ability].phase?,
                ability: it.ability,
                execution: it.handle,
                elapsed: Frames(self.frame().0.saturating_sub(it.started.0)),
                remaining: it.remaining,
            })
        })
    }

    /// The time left of the mode's `time_limit`, if it has one.
    pub fn time_left(self) -> Option<Frames> {
        let played = self.reader.state.matches.first()?.clock;
        Some(Frames(
            self.reader.state.loaded_mode(self.reader.catalog)?.time_limit?.saturating_sub(played),
        ))
    }

    /// Each team's score, in order of team.
    pub fn scores(self) -> impl Iterator<Item = (Team, i32)> {
        self.reader.state.scores.iter().map(|it| (it.team, it.points))
    }

    /// The last eight deaths, oldest first.
    pub fn kill_feed(self) -> impl DoubleEndedIterator<Item = views::Kill> {
        self.reader.state.kills.iter().map(|it| views::Kill {
            frame: Frame(it.frame),
            killer: it.killer.some(),
            victim: it.victim,
        })
    }

    /// The match's result, if it has been decided in this state.
    ///
    /// Online, the state may be a prediction that gets rolled back, so announce
    /// [`Ledger::result`](crate::ledger::Ledger::result) instead.
    pub fn result(self) -> Option<MatchResult> {
        match_result(self.reader.state)
    }
}

impl<G: Game> ActorView<'_, G> {
    /// Whether the actor holds the game's `dead_tag`.
    pub fn is_dead(self) -> bool {
        self.reader.is_dead(self.slot)
    }

    /// The actor's seat, kills, deaths and respawn time. `None` unless the actor plays in the mode,
    /// has a pawn or has died.
    pub fn life(self) -> Option<views::Life> {
        let life = self.rows::<Life>().next()?;
        let seated = life.flags.has(Life::SEATED);
        let waits =
            seated && life.death != Serial::NONE && match_result(self.reader.state).is_none();
        let wait = self
            .reader
            .state
            .loaded_mode(self.reader.catalog)
            .and_then(|mode| mode.respawn_time)
            .filter(|_| waits);
        Some(views::Life {
            seat: seated.then_some(life.seat),
            pawn: life.pawn.get(),
            stage: PawnStage::ALL.into_iter().find(|&stage| stage as u16 == life.stage),
            kills: life.kills,
            deaths: life.deaths,
            killer: life.killer.some(),
            respawns_in: wait.map(|wait| {
                Frames(life.died.saturating_add(wait).saturating_sub(self.reader.state.now()))
            }),
        })
    }

    /// The actor's HUD bars: one for each attribute in `game.bars` that the actor has.
    pub fn bars(self) -> impl Iterator<Item = views::Bar> {
        let (reader, call) = (self.reader, Call::for_actor(self.id(), self.level()));
        reader.catalog.flow.bars.iter().filter_map(move |&attribute| {
            Some(views::Bar {
                attribute,
                value: reader.state.attribute(self.slot, attribute)?.current,
                max: reader.catalog.attributes[attribute]
                    .max
                    .as_ref()
                    .map(|max| reader.evaluate(max, &call)),
            })
        })
    }

    /// The items that the actor carries, in the order that they were given.
    pub fn items(self) -> impl Iterator<Item = views::Item> {
        self.rows::<Holding>().filter_map(move |holding| {
            let (item, equipped) = (holding.item.get()?, holding.flags.has(Holding::EQUIPPED));
            let rules = &self.reader.catalog.flow.items[item];
            Some(views::Item {
                item,
                equipped,
                magazine: rules.magazine.map(|tag| self.stat(tag)),
                reserve: rules.reserve.map(|tag| self.stat(tag)),
                reload: rules
                    .reload
                    .filter(|_| equipped)
                    .and_then(|ability| self.progress(ability)),
            })
        })
    }

    /// The item in the actor's hand. That is the equipped item that has no `slots`, or else the
    /// first equipped item.
    pub fn equipped(self) -> Option<views::Item> {
        let equipped = self.items().filter(|it| it.equipped);
        equipped.min_by_key(|it| self.reader.catalog.flow.items[it.item].has_named_slots)
    }

    /// How far a running ability is through its section, or else its duration.
    fn progress(self, ability: AbilityId) -> Option<Num> {
        let execution = self.executions().find(|it| it.ability == ability)?;
        if let Some(animation) = self.animation().filter(|it| it.execution == execution.handle) {
            return Some(animation.position / Num::from_count(animation.length.0));
        }
        let elapsed = Num::from_count(self.reader.state.now().saturating_sub(execution.started.0));
        Some(
            execution
                .remaining
                .map_or(Num::ZERO, |left| elapsed / (elapsed + Num::from_count(left.0))),
        )
    }
}
