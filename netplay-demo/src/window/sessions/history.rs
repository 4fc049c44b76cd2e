//! A match with all its inputs and commands, which can seek to any frame.

use std::collections::{BTreeMap, BTreeSet};

use rollgas::ledger::Ledger;
use rollgas::netplay::{Ending, Netplay};
use rollgas::replay::Recorder;
use rollgas::{Command, Game, Input, Limit, Player, Simulation, Snapshot};
use rollgas_cli::give_commands;
use rollgas_cli::inspector::Inspector;

use super::{FrameMeter, Sparks};
use crate::Error;

const LEDGER_CAPACITY: usize = 4096;
/// Past this many keyframes, every second one is dropped.
const MAX_KEYFRAMES: usize = 512;
const FIRST_SPACING: usize = 60;

/// Everyone's input on one frame.
pub type FrameInputs<G> = Vec<Input<<G as Game>::Input>>;

pub struct MatchHistory<G: Game> {
    start: Simulation<G>,
    sim: Simulation<G>,
    rows: Vec<FrameInputs<G>>,
    /// The commands of each row that has any.
    pub(super) commands: BTreeMap<usize, Vec<(Player, Command)>>,
    /// How the match ended, if it was played over a network.
    pub ending: Option<Ending>,
    position: usize,
    /// The state at each multiple of `spacing`, as far as has been played.
    keyframes: Vec<Keyframe>,
    spacing: usize,
    ledger: Ledger,
    pub sparks: Sparks,
    pub meter: FrameMeter,
    pub inspector: Inspector,
    /// The tables that have refused something because they were full.
    pub full_tables: BTreeSet<Limit>,
}

/// A snapshot, with the presentation state of that frame.
struct Keyframe {
    snapshot: Snapshot,
    shown: (Sparks, FrameMeter, Inspector),
}

impl<G: Game> MatchHistory<G> {
    /// A history of `rows`, positioned at its start.
    pub fn new(start: Simulation<G>, rows: Vec<FrameInputs<G>>) -> Self {
        let mut history = Self {
            sim: start.clone(),
            rows,
            commands: BTreeMap::new(),
            ending: None,
            position: 0,
            keyframes: Vec::new(),
            spacing: FIRST_SPACING,
            ledger: Ledger::new((0..start.setup().player_count()).map(Player), LEDGER_CAPACITY),
            sparks: Sparks::default(),
            meter: FrameMeter::default(),
            inspector: Inspector::new(&start),
            full_tables: start.refusals().map(|it| it.0).collect(),
            start,
        };
        history.keep_keyframe();
        history
    }

    pub fn simulation(&self) -> &Simulation<G> {
        &self.sim
    }

    pub fn start(&self) -> &Simulation<G> {
        &self.start
    }

    pub fn rows(&self) -> &[FrameInputs<G>] {
        &self.rows
    }

    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// How many rows have been played.
    pub fn position(&self) -> usize {
        self.position
    }

    /// Plays `row` as the next frame, and discards any later frames.
    pub fn play(&mut self, row: FrameInputs<G>) {
        self.play_with(row, &[]);
    }

    fn play_with(&mut self, row: FrameInputs<G>, commands: &[(Player, Command)]) {
        self.truncate();
        self.commands.extend((!commands.is_empty()).then(|| (self.position, commands.to_vec())));
        self.rows.push(row);
        self.step();
    }

    /// Discards the frames after the current position.
    pub fn truncate(&mut self) {
        self.rows.truncate(self.position);
        self.commands.split_off(&self.position);
        self.keyframes.truncate(self.position / self.spacing + 1);
    }

    /// Replaces the inputs with `rows` and seeks to their end. Only frames from the first
    /// difference on are simulated again.
    pub fn replace(&mut self, rows: Vec<FrameInputs<G>>) {
        let pads = |row: &FrameInputs<G>| row.iter().map(|input| input.pad).collect::<Vec<_>>();
        self.seek(self.rows.iter().zip(&rows).take_while(|(a, b)| pads(a) == pads(b)).count());
        self.truncate();
        self.rows = rows;
        self.seek(self.len());
    }

    /// Plays the frames that a session's last tick confirmed.
    pub fn follow(&mut self, netplay: &Netplay<G>) {
        netplay.just_confirmed().for_each(|it| self.play_with(it.inputs.to_vec(), it.commands));
        self.ending = netplay.ending();
    }

    /// Plays the next frame. Returns false at the end.
    pub fn step(&mut self) -> bool {
        let Some(row) = self.rows.get(self.position) else { return false };
        self.commands
            .get(&self.position)
            .into_iter()
            .for_each(|it| give_commands(&mut self.sim, it));
        self.inspector.step(&mut self.sim, row);
        self.position += 1;
        self.full_tables.extend(self.sim.refusals().map(|it| it.0));
        self.ledger.record(&self.sim);
        self.sparks.follow(self.sim.view(), self.ledger.settle(self.sim.frame()));
        self.meter.record(self.sim.view());
        self.keep_keyframe();
        true
    }

    fn keep_keyframe(&mut self) {
        if self.position == self.keyframes.len() * self.spacing {
            let shown = (self.sparks.clone(), self.meter.clone(), self.inspector.clone());
            self.keyframes.push(Keyframe { snapshot: self.sim.snapshot(), shown });
        }
        if self.keyframes.len() > MAX_KEYFRAMES {
            self.keyframes = std::mem::take(&mut self.keyframes).into_iter().step_by(2).collect();
            self.spacing *= 2;
        }
    }

    pub fn seek(&mut self, position: usize) {
        let position = position.min(self.len());
        let index = (position / self.spacing).min(self.keyframes.len() - 1);
        if !(index * self.spacing..=position).contains(&self.position) {
            // This cannot fail, as the snapshot came from the same simulation.
            _ = self.sim.restore(&self.keyframes[index].snapshot);
            self.position = index * self.spacing;
            self.ledger.clear();
            (self.sparks, self.meter, self.inspector) = self.keyframes[index].shown.clone();
        }
        while self.position < position && self.step() {}
    }

    /// Encodes the whole match as a replay file.
    pub fn to_replay(&self) -> Result<Vec<u8>, Error> {
        let mut sim = self.start.clone();
        let mut recorder = Recorder::new(Vec::new(), &sim)?;
        for (position, row) in self.rows.iter().enumerate() {
            self.commands.get(&position).into_iter().for_each(|it| give_commands(&mut sim, it));
            sim.step(row);
            recorder.record(row, &sim)?;
        }
        Ok(match self.ending {
            Some(ending) => recorder.finish_as(ending),
            None => recorder.finish(),
        }?)
    }
}
