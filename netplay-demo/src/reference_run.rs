//! Replays a match's confirmed inputs in a second simulation that never rolls back. That simulation
//! gives the match's result, and the checksum that every peer must reach.

use std::cmp::Reverse;

use rollgas::netplay::Ending;
use rollgas::{Command, Game, Input, MatchResult, Player, Simulation, View};
use rollgas_cli::Tally;

use crate::prepared_match::PreparedMatch;
use crate::{Decision, PlayOptions, Standing, Summary};

pub(crate) struct ReferenceRun<G: Game> {
    pub sim: Simulation<G>,
    tally: Tally,
    result: Option<Decision>,
}

impl<G: Game> ReferenceRun<G> {
    pub fn new(start: Simulation<G>) -> Self {
        Self { tally: Tally::new(&start), sim: start, result: None }
    }

    /// Plays the next confirmed frame.
    pub fn play(&mut self, inputs: &[Input<G::Input>], commands: &[(Player, Command)]) {
        let (frame, was_decided) = (self.sim.frame(), self.sim.view().result().is_some());
        rollgas_cli::give_commands(&mut self.sim, commands);
        self.sim.step(inputs);
        self.tally.count(&self.sim);
        if let Some(result) = self.sim.view().result().filter(|_| !was_decided) {
            let team = if let MatchResult::Won(team) = result { Some(team.0) } else { None };
            let members = standings(self.sim.view()).into_iter().filter(|it| Some(it.team) == team);
            let winners = members.map(|it| it.name).collect();
            self.result = Some(Decision { frame: frame.0, team, winners });
        }
    }

    /// The summary of a match that ended so, with no errors about files.
    pub fn finish(
        self,
        options: &PlayOptions,
        prepared: &PreparedMatch<G>,
        ending: Option<Ending>,
    ) -> Summary {
        let is_agreed = ending == Some(Ending::Agreed);
        Summary {
            record_error: None,
            character_error: None,
            interrupted: rollgas_cli::is_interrupted(),
            game: options.game.clone(),
            mode: self.sim.view().mode().map(|it| self.sim.catalog().name(it).to_owned()),
            seed: self.sim.setup().seed_value(),
            players: self.sim.setup().player_count(),
            frames: self.sim.frame().0,
            tick_rate: self.sim.catalog().ticks_per_second().0,
            activations: self.tally.activations,
            hits: self.tally.hits,
            refusals: self.tally.refusals,
            result: self.result.clone().filter(|_| is_agreed),
            disputed_result: self.result.filter(|_| !is_agreed),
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
