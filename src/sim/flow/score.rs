//! Scores, and deciding the match.

use super::Flow;
use crate::base::ids::{ActorId, Slot, Team};
use crate::data::catalog::{Formula, Mode};
use crate::sim::gas::Call;
use crate::sim::outputs::{MatchResult, Output};
use crate::state::{ActivationRequest, Life, Match, Score, State};

/// The one team with the highest value.
fn sole_leader<T: Ord + Copy>(values: impl Iterator<Item = (Team, T)> + Clone) -> Option<Team> {
    let (team, best) = values.clone().max_by_key(|it| it.1)?;
    values.filter(|it| it.1 == best).all(|it| it.0 == team).then_some(team)
}

pub(crate) fn match_result(state: &State) -> Option<MatchResult> {
    let game = state.matches.first().filter(|it| it.flags.has(Match::DECIDED))?;
    let winner = game.winner.checked_sub(1);
    Some(winner.map_or(MatchResult::Draw, |team| MatchResult::Won(Team(team as u8))))
}

impl<'a> Flow<'a> {
    /// The team of the player or bot for whom `measure` is highest, or `None` if teams tie. An
    /// absent player is not in the running.
    pub(super) fn best_team(&self, measure: &Formula) -> Option<Team> {
        let reader = self.reader();
        let seated = self.state.slots().filter(|&slot| self.life(slot).flags.has(Life::SEATED));
        let present = seated.filter(|&slot| !self.is_absent(slot));
        sole_leader(present.map(|slot| self.state.actor(slot)).filter_map(|it| {
            Some((it.team()?, reader.evaluate(measure, &Call::for_actor(it.id, it.level))))
        }))
    }

    /// The loaded mode, or `None` once the match is decided.
    pub(super) fn undecided_mode(&self) -> Option<&'a Mode> {
        self.loaded_mode().filter(|_| match_result(&self.state).is_none())
    }

    /// The loaded mode, or `None` while kills and time do not count.
    pub(super) fn scoring_mode(&self) -> Option<&'a Mode> {
        self.undecided_mode().filter(|mode| mode.scoring.matches(self.state.tags(Slot::GAME)))
    }

    pub fn add_score(&mut self, team: Option<Team>, points: i32) {
        let Some(team) = team.filter(|_| self.undecided_mode().is_some()) else { return };
        let scores = self.write().scores();
        let place = scores.binary_search_by_key(&team, |it| it.team).unwrap_or_else(|place| {
            scores.insert(place, Score { points: 0, team, spare: [0; 3] });
            place
        });
        let score = scores[place].points.saturating_add(points);
        scores[place].points = score;
        if points != 0 {
            self.emit(Output::Score { team, score });
        }
    }

    pub(super) fn teams_at_limit(&self, mode: &Mode) -> impl Iterator<Item = Team> + Clone {
        let has_reached = |it: &&Score| mode.score_limit.is_some_and(|limit| it.points >= limit);
        self.state.scores.iter().filter(has_reached).map(|it| it.team)
    }

    pub(super) fn decide_match(&mut self) {
        let Some(mode) = self.undecided_mode() else { return };
        let counts = self.scoring_mode().is_some() && !self.reader().is_paused(ActorId::GAME);
        let game = &mut self.write().matches()[0];
        game.clock = game.clock.saturating_add(counts.into());
        let clock = game.clock;
        // A lethal blow on the last frame is in time, though its kill is scored on the next.
        let is_up =
            |limit| clock > limit || (clock == limit && !(counts && self.has_pending_death()));
        let winner = if self.teams_at_limit(mode).next().is_some() {
            sole_leader(self.teams_at_limit(mode).map(|team| (team, ())))
        } else if mode.time_limit.is_some_and(is_up) {
            sole_leader(self.state.scores.iter().map(|it| (it.team, it.points)))
        } else {
            return;
        };
        let game = &mut self.write().matches()[0];
        game.flags.set(Match::DECIDED, true);
        game.winner = winner.map_or(0, |team| u16::from(team.0) + 1);
        self.scratch
            .emit_surely(Output::Decided(winner.map_or(MatchResult::Draw, MatchResult::Won)));
        self.withdraw_deferred_phases();
        if let Some(phase) = mode.end_phase {
            self.request_activation(&ActivationRequest::new(ActorId::GAME, phase));
        }
    }
}
