//! Plays a route with real pad input, and measures it. The lab reports only combos that work here.

use std::collections::BTreeMap;

use super::bout::{Bout, Choice, Controls, Entry, Played, Victim, started};
use super::explore::{LONGEST_WAIT, is_in_move};
use super::fingering::Fingering;
use super::graph::{EdgeId, Graph, Ranking, Route};
use super::moves::{MoveId, Role};
use super::results::{Combo, Held};
use super::stage::ATTACKER;
use crate::api::Game;
use crate::base::ids::{ButtonId, Frames};
use crate::base::math::Num;
use crate::sim::outputs::Output;

/// How many of the best paths are tried, if real pads cannot play them.
const MOST_TRIES: usize = 300;

/// One move of a performance.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Done {
    pub id: MoveId,
    pub frame: u32,
    pub is_cancel: bool,
    pub is_held: bool,
    /// Whether it is an attack that has not hit.
    pub whiffs: bool,
    /// Whether the attacker walked forward, and back, since the move before.
    pub walks: [bool; 2],
}

#[derive(Default)]
pub(super) struct Performance {
    pub moves: Vec<Done>,
    /// The walking after the last move's start.
    pub walks: [bool; 2],
    pub hits: u16,
    pub damage: Num,
    pub cost: BTreeMap<String, Num>,
    pub advantage: Option<i32>,
    pub fingering: Fingering,
}

impl<G: Game> Bout<'_, G> {
    /// Plays a route to its last hit, with real pads unless motions are `assumed`. `watch` sees the
    /// bout after each frame.
    ///
    /// # Errors
    /// If the combo drops, the error is the number of hits that landed.
    pub fn perform(
        &mut self,
        route: &Route,
        assumed: bool,
        mut watch: impl FnMut(&Self, u32),
    ) -> Result<Performance, u16> {
        let moves = &self.stage.moves;
        let fingering = if assumed { Fingering::default() } else { Fingering::of(route, moves) };
        self.begin(route.start, &fingering.lead_in);
        let (mut done, mut choices) = (Performance::default(), route.choices.iter().peekable());
        let mut frame = 0;
        // The first frames of a motion may shift the attacker a little, and so delay the last hit.
        while frame < route.frames
            || (done.hits < route.hits && frame < route.frames + LONGEST_WAIT)
        {
            let choice = choices.next_if(|it| it.frame == frame).map(|it| it.choice);
            let controls =
                fingering.controls.get(frame as usize).copied().unwrap_or(Controls::NEUTRAL);
            let entry = if assumed { Entry::Assumed(choice) } else { Entry::Real(controls) };
            let victim = if done.hits == 0 { Victim::Waits } else { Victim::Resists };
            let mut is_cancel = false;
            let played = self
                .step(entry, victim, |it| is_cancel = choice.is_some() && is_in_move(moves, it));
            if played.is_over || started(choice).is_some_and(|it| !self.has_started(it)) {
                return Err(done.hits);
            }
            match choice {
                Some(Choice::Start(id)) => {
                    let (walks, whiffs) = (std::mem::take(&mut done.walks), moves[id].is_attack);
                    done.moves.push(Done { id, frame, is_cancel, is_held: false, whiffs, walks });
                }
                Some(Choice::Walk(direction)) => done.walks[usize::from(direction == 4)] = true,
                Some(Choice::Hold) => {
                    done.moves.last_mut().into_iter().for_each(|it| it.is_held = true)
                }
                None => {}
            }
            self.count(&mut done, &played);
            frame += 1;
            watch(self, frame);
        }
        if done.hits < route.hits { Err(done.hits) } else { Ok(Performance { fingering, ..done }) }
    }

    fn count(&self, done: &mut Performance, played: &Played) {
        (done.hits, done.damage) =
            (done.hits.saturating_add(played.hits), done.damage + played.damage);
        let (stage, attacker) = (self.stage, self.sim.state.id(ATTACKER));
        for hit in self.hits() {
            let is_its = |it: &Done| Some(stage.moves[it.id].ability) == hit.ability;
            let place =
                done.moves.iter().rposition(is_its).or(done.moves.iter().rposition(|it| it.whiffs));
            // A follow-up's hit also counts for the press that it followed.
            let first = place.and_then(|last| {
                done.moves[..=last].iter().rposition(|it| stage.moves[it.id].role == Role::Starts)
            });
            if let Some((first, last)) = first.zip(place) {
                done.moves[first..=last].iter_mut().for_each(|it| it.whiffs = false);
            }
        }
        for output in self.sim.outputs() {
            let (name, spent) = match *output {
                Output::Attribute { actor, attribute, old, new, .. }
                    if actor == attacker
                        && new < old
                        && stage.meters.iter().any(|it| it.0 == attribute) =>
                {
                    (stage.catalog().name(attribute), old - new)
                }
                Output::Stat { actor, tag, old, new }
                    if actor == attacker && new < old && stage.ammunition.contains(&tag) =>
                {
                    (stage.catalog().name(tag), Num::from_count(old - new))
                }
                _ => continue,
            };
            *done.cost.entry(name.to_owned()).or_default() += spent;
        }
    }

    /// Plays on after a performance until both fighters can act, for its advantage and late damage.
    pub fn finish(&mut self, done: &mut Performance) {
        let (mut victim, mut free_at) = (Victim::Resists, [None; 2]);
        for frame in 0..LONGEST_WAIT as i32 {
            let played = self.step(Entry::Real(Controls::NEUTRAL), victim, |_| {});
            if played.is_over {
                victim = Victim::Idles;
            } else if victim == Victim::Resists {
                self.count(done, &played);
            }
            for (at, is_free) in free_at.iter_mut().zip([played.was_neutral, played.is_victim_free])
            {
                *at = at.or(is_free.then_some(frame));
            }
            if let [Some(attacker), Some(victim)] = free_at {
                done.advantage = Some(victim - attacker);
                return;
            }
        }
    }

    /// The best combo that starts with one of `first`, and that real pads can play.
    pub fn perform_best(
        &mut self,
        graph: &Graph,
        ranking: &mut Ranking<'_>,
        first: &[EdgeId],
    ) -> Option<(Vec<EdgeId>, Performance)> {
        let mut found = None;
        for _ in 0..MOST_TRIES {
            let Some(path) = ranking.best_path(first) else { break };
            match self.perform(&graph.route(&path), false, |_, _| {}) {
                Ok(mut done) => {
                    self.finish(&mut done);
                    found = Some((path, done));
                    break;
                }
                Err(hits) => {
                    let passed = path
                        .iter()
                        .take_while(|&&it| graph[graph[it].to].progress.hits <= hits)
                        .count();
                    ranking.ban(&path[..path.len().min(passed + 1)]);
                }
            }
        }
        ranking.lift_bans();
        found
    }

    /// A performance as a result, written as `notation`.
    pub fn result(&self, route: &Route, done: Performance, notation: String) -> Combo {
        let (stage, catalog) = (self.stage, self.stage.catalog());
        let Fingering { lead_in, controls } = &done.fingering;
        let all: Vec<_> = lead_in.iter().chain(controls).collect();
        let held = |run: &[&Controls]| Held {
            frames: Frames(run.len() as u32),
            direction: run[0].direction,
            buttons: catalog
                .ids::<ButtonId>()
                .filter(|&it| run[0].buttons.contains(it))
                .map(|it| catalog.name(it).to_owned())
                .collect(),
        };
        let starter = done
            .moves
            .iter()
            .find(|it| stage.moves[it.id].is_attack && !it.whiffs)
            .or(done.moves.first());
        Combo {
            notation,
            scene: route.start.scene.words(catalog),
            starter: starter
                .map(|it| catalog.name(stage.moves[it.id].ability).to_owned())
                .unwrap_or_default(),
            gap: route.start.gap,
            hits: done.hits,
            damage: done.damage,
            kills: stage.full_health > Num::ZERO && done.damage >= stage.full_health,
            cost: done.cost,
            advantage: done.advantage,
            inputs: all.chunk_by(|a, b| a == b).map(held).collect(),
            start: route.start,
            fingering: done.fingering,
        }
    }
}
