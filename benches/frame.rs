//! `cargo bench`: the parts of a rollback frame, beside a plain copy and xxh3.

#![expect(dead_code, reason = "the other peers use the rest of these modules")]
#![expect(clippy::float_arithmetic, reason = "no simulation is here")]

mod clock;
mod ours;
mod peer;
mod workload;

use std::hint::black_box;

use clock::{SIZES, best_times};
use peer::Peer;

fn main() {
    println!("Microseconds; the last column is save and checksum over copy and xxh3.");
    let headings = ["actors", "bytes", "step", "rollback", "save", "restore", "checksum"];
    let more = ["save+sum", "copy+xxh3", "ratio"];
    println!("{}", headings.iter().chain(&more).map(|it| format!("{it:>11}")).collect::<String>());
    for (actors, runs) in SIZES {
        let mut game = ours::busy(ours::rules(actors), actors);
        game.play(600);
        let rollback = best_times(1, 100, runs, |_| game.rollback_frame());
        let step = best_times(1, 100, 16 * runs, |_| game.step());
        let parts = best_times(5, 100, 4 * runs, |part| match part {
            0 => game.save_only(),
            1 => game.load(game.frame()),
            2 => _ = black_box(game.sim.checksum()),
            3 => _ = black_box(game.save()),
            _ => game.copy_and_hash(),
        });
        let ratio = vec![parts[3] / parts[4]];
        let figures = [step, rollback, parts, ratio].concat();
        let figures: String = figures.iter().map(|it| format!("{it:>11.2}")).collect();
        println!("{actors:>11}{:>11}{figures}", game.bytes().len());
    }
}
