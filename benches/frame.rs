//! `cargo bench`: the parts of a rollback frame, beside a plain copy and xxh3.

#![expect(dead_code, reason = "the other peers use the rest of these modules")]

mod clock;
mod ours;
mod peer;
mod workload;

use std::hint::black_box;

use clock::{SIZES, best_times};
use peer::Peer;

fn main() {
    println!("Microseconds. A snapshot is a whole copy, with its checksum.");
    let headings =
        ["actors", "bytes", "step", "step+save", "rollback", "snapshot", "restore", "copy+xxh3"];
    println!("{}", headings.map(|it| format!("{it:>11}")).concat());
    for (actors, runs) in SIZES {
        let mut game = ours::busy(ours::rules(actors), actors);
        game.play(600);
        let rollback = best_times(1, 100, runs, |_| game.rollback_frame());
        let saved = best_times(1, 100, 16 * runs, |_| game.play(1));
        let step = best_times(1, 100, 16 * runs, |_| game.step());
        let parts = best_times(3, 100, 4 * runs, |part| match part {
            0 => _ = black_box(game.take_snapshot()),
            1 => game.restore_snapshot(),
            _ => game.copy_and_hash(),
        });
        let figures = [step, saved, rollback, parts].concat();
        let figures: String = figures.iter().map(|it| format!("{it:>11.2}")).collect();
        println!("{actors:>11}{:>11}{figures}", game.take_snapshot());
    }
}
