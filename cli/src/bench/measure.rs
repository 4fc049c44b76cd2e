//! Times a match. The match is played several times and each frame keeps its best time, which
//! filters out noise from the machine.

#![expect(clippy::disallowed_types, reason = "the clock stays outside the simulation")]

use std::hint::black_box;
use std::time::{Duration, Instant};

use rollgas::inspect::TableUse;
use rollgas::{Checksum, Diagnostics, Frame, Frames, Game, History, InputLog, Simulation};
use twox_hash::XxHash3_64;

use super::{BenchReport, PhaseTime, TablePeak};
use crate::frame_input::{FrameInput, give_commands};

/// The steps in a rollback frame.
const DEPTH: usize = 8;
/// Ten minutes at 60 Hz.
const MAX_FRAMES: u32 = 36_000;
const PASSES: std::ops::Range<u32> = 3..15;
/// Once the minimum number of passes is done, no more start after this much time.
const TIME_BUDGET: Duration = Duration::from_secs(3);

/// Times `log`, or its first 36,000 frames, played on from `start`.
///
/// # Errors
/// The log is shorter than one rollback frame.
pub fn bench_match<G: Game>(
    start: &Simulation<G>,
    log: &InputLog,
) -> Result<BenchReport, Diagnostics> {
    let frames = log.frames().0.min(MAX_FRAMES);
    if (frames as usize) < DEPTH {
        let fault = format!("the log has {frames} frames, but timing needs at least {DEPTH}");
        return Err(Diagnostics::single(fault));
    }
    let inputs = (0..frames).map(|frame| FrameInput::of(log, Frame(frame))).collect();
    let played = Match { start, inputs };
    let (checksum, snapshot_bytes, tables) = played.peak_usage();

    let [mut steps, mut saves, mut copies, mut rollbacks] = [(); 4].map(|()| BestTimes::new());
    let mut phases = Vec::new();
    let began = Instant::now();
    for _ in
        (0..PASSES.end).take_while(|&pass| pass < PASSES.start || began.elapsed() < TIME_BUDGET)
    {
        played.time_steps(&mut steps, &mut saves, &mut copies);
        played.time_rollbacks(&mut rollbacks);
        played.time_phases(&mut phases);
    }
    let (worst, worst_rollback_frame_ns) = rollbacks.worst();
    Ok(BenchReport {
        players: log.players(),
        frames,
        checksum,
        step_ns: steps.mean(),
        rollback_frame_ns: rollbacks.mean(),
        worst_rollback_frame_ns,
        worst_frame: start.frame().0 + (worst + DEPTH - 1) as u32,
        save_checksum_ns: saves.mean(),
        copy_hash_ns: copies.mean(),
        snapshot_bytes,
        phases: phases.iter().map(|(name, best)| PhaseTime { name, ns: best.mean() }).collect(),
        tables,
    })
}

struct Match<'a, G: Game> {
    start: &'a Simulation<G>,
    inputs: Vec<FrameInput<G>>,
}

impl<G: Game> Match<'_, G> {
    /// Plays the match once. Returns the last checksum, the largest snapshot's size, and each
    /// table's peak use.
    fn peak_usage(&self) -> (Checksum, usize, Vec<TablePeak>) {
        let (mut sim, mut snapshot, mut bytes) = (self.start.clone(), self.start.snapshot(), 0);
        let mut tables: Vec<_> = TableUse::of(sim.view())
            .map(|it| TablePeak { name: it.name, peak: it.used, limit: it.limit })
            .collect();
        for FrameInput { inputs, commands } in &self.inputs {
            give_commands(&mut sim, commands);
            sim.step_in_phases(inputs, |_, view| {
                for (table, now) in tables.iter_mut().zip(TableUse::of(view)) {
                    table.peak = table.peak.max(now.used);
                }
            });
            sim.save(&mut snapshot);
            bytes = bytes.max(snapshot.state_bytes().len());
        }
        (sim.checksum(), bytes, tables)
    }

    fn time_steps(&self, steps: &mut BestTimes, saves: &mut BestTimes, copies: &mut BestTimes) {
        let (mut sim, mut snapshot, mut copy) = (self.start.clone(), self.start.snapshot(), vec![]);
        let mut history = History::new(&sim, Frames(DEPTH as u32));
        for (frame, inputs) in self.inputs.iter().enumerate() {
            steps.time(frame, || inputs.play(&mut sim));
            saves.time(frame, || history.save(&mut sim));
            sim.save(&mut snapshot);
            copies.time(frame, || {
                snapshot.state_bytes().clone_into(&mut copy);
                XxHash3_64::oneshot(&copy)
            });
        }
    }

    fn time_rollbacks(&self, rollbacks: &mut BestTimes) {
        let mut sim = self.start.clone();
        let mut history = History::new(&sim, Frames(DEPTH as u32));
        for (first, window) in self.inputs.windows(DEPTH).enumerate() {
            rollbacks.time(first, || {
                let frame = Frame(self.start.frame().0 + first as u32);
                history.restore(&mut sim, frame).expect("the last window began a frame earlier");
                for inputs in window {
                    inputs.play(&mut sim);
                    black_box(history.save(&mut sim));
                }
            });
        }
    }

    fn time_phases(&self, phases: &mut Vec<(&'static str, BestTimes)>) {
        let (mut sim, mut laps) = (self.start.clone(), Vec::new());
        for (frame, FrameInput { inputs, commands }) in self.inputs.iter().enumerate() {
            give_commands(&mut sim, commands);
            let mut since = Instant::now();
            sim.step_in_phases(inputs, |name, _| laps.push((name, Instant::now())));
            phases.extend(laps[phases.len()..].iter().map(|lap| (lap.0, BestTimes::new())));
            for ((_, best), (_, until)) in phases.iter_mut().zip(laps.drain(..)) {
                best.note(frame, until - std::mem::replace(&mut since, until));
            }
        }
    }
}

/// The best time so far of each frame.
struct BestTimes {
    times: Vec<Duration>,
    /// The cost of reading the clock, which is subtracted from every time.
    overhead: Duration,
}

impl BestTimes {
    fn new() -> Self {
        let overhead = (0..100).map(|_| Instant::now().elapsed()).min().unwrap_or_default();
        Self { times: Vec::new(), overhead }
    }

    fn time<T>(&mut self, frame: usize, work: impl FnOnce() -> T) {
        let began = Instant::now();
        black_box(work());
        self.note(frame, began.elapsed());
    }

    fn note(&mut self, frame: usize, time: Duration) {
        let time = time.saturating_sub(self.overhead);
        match self.times.get_mut(frame) {
            Some(best) => *best = time.min(*best),
            None => self.times.push(time),
        }
    }

    fn mean(&self) -> u64 {
        (self.times.iter().sum::<Duration>().as_nanos() / self.times.len() as u128) as u64
    }

    fn worst(&self) -> (usize, u64) {
        let nanoseconds = self.times.iter().map(|time| time.as_nanos() as u64);
        nanoseconds.enumerate().max_by_key(|it| it.1).unwrap_or_default()
    }
}
