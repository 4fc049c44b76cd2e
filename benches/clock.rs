//! Times several candidates in turns, so that a busy machine slows them all alike.

#![expect(clippy::disallowed_types, clippy::float_arithmetic, reason = "no simulation is here")]

use std::time::Instant;

/// A time in microseconds, or a ratio.
pub type Figure = f64;

/// Returns the time of one `run` of each candidate. They take turns, in `rounds` short rounds of
/// `runs`, and each keeps its best round. An untimed first run warms the caches.
pub fn best_times(
    candidates: usize,
    rounds: u32,
    runs: u32,
    mut run: impl FnMut(usize),
) -> Vec<Figure> {
    let mut best = vec![Figure::INFINITY; candidates];
    for _ in 0..rounds {
        for (candidate, best) in best.iter_mut().enumerate() {
            run(candidate);
            let began = Instant::now();
            (0..runs).for_each(|_| run(candidate));
            *best = best.min(began.elapsed().as_secs_f64() * 1e6 / Figure::from(runs));
        }
    }
    best
}

pub const ROUNDS: u32 = 100;

/// The numbers of actors that are measured, each with the runs that make a short round.
pub const SIZES: [(u16, u32); 3] = [(2, 320), (64, 20), (1024, 5)];
