//! Replays a peer's confirmed inputs in a second simulation that never rolls back. That simulation
//! gives the match's result, the checksum that every peer must reach, and the replay file.

use std::cmp::Reverse;

use rollgas::netplay::Netplay;
use rollgas::{Game, MatchResult, Simulation, View};
use rollgas_cli::Tally;

use crate::files::Recording;
use crate::prepared_match::PreparedMatch;
use crate::{Decision, Error, PlayOptions, Standing, Summary};

pub(crate) struct ReferenceRun<G: Game> {
    sim: Simulation<G>,
    tally: Tally,
    result: Option<Decision>,
    recording: Option<Recording<G>>,
}

impl<G: Game> ReferenceRun<G> {
    pub fn new(start: &Simulation<G>, options: &PlayOptions) -> Result<Self, Error> {
        let recording = Recording::create(options, start)?;
        Ok(Self { sim: start.clone(), tally: Tally::new(start), result: None, recording })
    }

    /// Plays the newly confirmed frames. Call it after each tick.
    pub fn follow(&mut self, netplay: &Netplay<G>) {
        for frame in netplay.just_confirmed() {
            let was_decided = self.sim.view().result().is_some();
            self.sim.step(frame.inputs);
            self.tally.count(&self.sim);
            if let Some(result) = self.sim.view().result().filter(|_| !was_decided) {
                let team = if let MatchResult::Won(team) = result { Some(team.0) } else { None };
                let members =
                    standings(self.sim.view()).into_iter().filter(|it| Some(it.team) == team);
                let winners = members.map(|it| it.name).collect();
                self.result = Some(Decision { frame: frame.frame.0, team, winners });
            }
        }
        self.recording.iter_mut().for_each(|recording| recording.follow(netplay));
    }

    /// Closes the replay, and returns the match's summary.
    pub fn finish(self, options: &PlayOptions, prepared: &PreparedMatch<G>) -> Summary {
        Summary {
            record_error: self.recording.and_then(|it| it.finish().err()),
            interrupted: rollgas_cli::is_interrupted(),
            game: options.game.clone(),
            mode: self.sim.view().mode().map(|it| self.sim.catalog().name(it).to_owned()),
            seed: options.seed,
            players: self.sim.setup().player_count(),
            frames: self.sim.frame().0,
            tick_rate: self.sim.catalog().ticks_per_second().0,
            activations: self.tally.activations,
            hits: self.tally.hits,
            refusals: self.tally.refusals,
            result: self.result,
            standings: standings(self.sim.view()),
            straight_checksum: self.sim.checksum().to_string(),
            warnings: prepared.warnings.clone(),
        }
    }
}

fn standings<G: Game>(view: View<'_, G>) -> Vec<Standing> {
    let seated = view.actors().filter_map(|actor| {
        let (life, team) = (actor.life()?, actor.team()?);
        let role = if actor.player().is_some() { "player" } else { "bot" };
        Some(Standing {
            name: format!("{role} {}", life.seat?),
            team: team.0,
            score: view.scores().find(|it| it.0 == team).map_or(0, |it| it.1),
            kills: life.kills,
            deaths: life.deaths,
        })
    });
    let mut standings: Vec<_> = seated.collect();
    standings.sort_by_key(|it| (Reverse(it.score), it.team, Reverse(it.kills)));
    standings
}
