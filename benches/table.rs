//! The tables of `docs/performance.md`, as Markdown.

#![expect(clippy::float_arithmetic, reason = "no simulation is here")]

use std::hint::black_box;

use rollgas::replay::Recorder;
use rollgas::{Catalog, SourceFile};
use rollgas_cli::bench_match;

use crate::by_hand::ByHand;
use crate::clock::{Figure, ROUNDS, SIZES, best_times};
use crate::flat::Flat;
use crate::matches::{self, Match};
use crate::peer::{DEPTH, Peer};
use crate::sessions::{Ours, Plain, TwoPeers};
use crate::workload::{WARM_UP_FRAMES, WorkloadPeer};
use crate::{PeerFactory, counts, footprint, growth, ours};

/// Prints every table. Without `bevy`, its rows are left out.
pub fn print(bevy: Option<PeerFactory>) {
    let times = SIZES.map(|(actors, runs)| rollback_frames(actors, runs, bevy));
    println!("| A rollback frame, µs | 2 actors | 64 actors | 1,024 actors |\n|---|--:|--:|--:|");
    let names = ["**rollgas**", "One-purpose flat struct", "Hand-written game", "bevy_ggrs"];
    for (peer, name) in names.iter().enumerate().take(times[0].len()) {
        println!("| {name} | {} |", times.each_ref().map(|it| digits(it[peer])).join(" | "));
    }

    let saves = SIZES.map(|(actors, runs)| saving(actors, runs));
    let alone = saves.each_ref().map(|it| digits(it.ours * Figure::from(DEPTH)));
    println!("| *rollgas's saves and checksums alone* | {} |", alone.join(" | "));
    let bytes = saves.each_ref().map(|it| grouped(it.bytes as u64));
    println!("| *rollgas's snapshot, in bytes* | {} |", bytes.join(" | "));

    let lead = |peer: usize| times.each_ref().map(|it| digits(it[peer] / it[0]) + "×").join(" | ");
    if bevy.is_some() {
        println!("| rollgas is faster than bevy_ggrs by | {} |", lead(3));
    }
    println!("| rollgas is faster than the hand-written game by | {} |", lead(2));
    let lag = times.each_ref().map(|it| digits(it[0] / it[1]) + "×");
    println!("| rollgas is slower than the flat struct by | {} |", lag.join(" | "));

    println!("\n| A whole tick online, 64 actors | µs | Steps in the tick |\n|---|--:|--:|");
    let ticks = session_ticks(SIZES[1].0);
    for (name, (time, steps)) in
        ["**`Netplay`**, encrypted", "Plain GGRS, with the hand-written game"].iter().zip(ticks)
    {
        println!("| {name} | {} | {} |", digits(time), digits(steps));
    }
    println!("| `Netplay` is faster by | {}× | |", digits(ticks[1].0 / ticks[0].0));

    print_growth(&saves);
    let games = [
        ("`duel`", "duel", matches::duel()),
        ("`viking` on a bare floor, 4 players and 50 enemies", "viking", matches::viking()),
        ("The same on the keep, a 3D level", "keep", matches::keep()),
        (
            "12 enemies fighting, among 5,000 [asleep](#sleep)",
            "sleepers-5000",
            matches::among_sleepers(5000),
        ),
        ("`deathmatch`, 8 rifles firing", "gunfight", matches::gunfight()),
    ];
    println!(
        "\n| Match | Step, µs | Rollback frame, µs | Worst rollback frame, µs | Instructions in a rollback frame | Snapshot, bytes |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    for (name, case, game) in &games {
        let it = bench_match(&game.start, &game.log).expect("the log is long enough");
        let times = [it.step_ns, it.rollback_frame_ns, it.worst_rollback_frame_ns];
        let times = times.map(|ns| digits(ns as Figure / 1e3)).join(" | ");
        let count = counts::count(case).map_or("needs valgrind".to_owned(), grouped);
        println!("| {name} | {times} | {count} | {} |", grouped(it.snapshot_bytes as u64));
    }

    println!("\n| Work | Figure |\n|---|--:|");
    println!(
        "| Loading rules with 5,000 abilities (reading and baking) | {} ms |",
        digits(baking() / 1e3)
    );
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for (threads, name) in [(1, "one core".to_owned()), (cores, format!("all {cores} cores"))] {
        let rate = digits(verifying(&games[0].2, threads));
        println!("| Verifying `duel` replays on {name} | {rate} frames a second |");
    }
    if let Some(peaks) = footprint::measure(&["viking"]) {
        let megabytes = digits(peaks.address_space as Figure * 1024.0 / 1e6);
        println!(
            "| Address space of a process with two `viking` peers on the keep | {megabytes} MB |"
        );
    }
}

fn print_growth(saves: &[SaveTimes]) {
    println!("\n| This case | Compared with | Costs |\n|---|---|--:|");
    let row = |case: &str, other: &str, figures: &[Figure]| {
        let ratios: Vec<_> = figures.iter().map(|&it| digits(it) + "×").collect();
        println!("| {case} | {other} | {} |", ratios.join(", "));
    };
    let at_sizes = |ratio: fn(u16, u32) -> Figure| [1, 2].map(|it| ratio(SIZES[it].0, SIZES[it].1));
    row(
        "A save and checksum, at 64 and 1,024 actors",
        "Copying the snapshot and hashing it with xxh3",
        &[1, 2].map(|it| saves[it].ours / saves[it].plain),
    );
    let idle = at_sizes(growth::idle_against_busy);
    row("A step of idle actors, at 64 and 1,024", "A step of busy actors", &idle);
    let idle = at_sizes(growth::standing_against_fighting);
    row("A step of idle actors with bodies, at 64 and 1,024", "A step of fighting actors", &idle);
    let sleepers = growth::ten_times_the_sleepers();
    row("A fight among 5,000 sleeping enemies", "The same fight among 500", &[sleepers]);
    let (time, bytes) = growth::ten_times_the_actors();
    row("10,000 fighting actors", "1,000", &[time]);
    row("The largest snapshot of 10,000 fighting actors, in bytes", "That of 1,000", &[bytes]);
    row("20,000 bodies on one spot", "2,000", &[growth::ten_times_the_pile()]);
    let [definitions, limits] = growth::ten_times_the_rules();
    row("Rules with ten times the definitions", "The workload's rules", &[definitions]);
    row("Rules with ten times the `[limits]`", "The workload's rules", &[limits]);
    let [wider, finer, walls] = growth::larger_levels();
    row("A wider level, with ten times the triangles", "The keep", &[wider]);
    row("A more detailed level, with ten times the triangles", "The keep", &[finer]);
    row("4,096 `walls` far from the fight", "No walls", &[walls]);
    let (recording, replay) = growth::recording();
    row("Playing and recording 10,000 idle actors", "Only playing them", &[recording]);
    let file = tempfile::NamedTempFile::new().expect("there is a temporary folder");
    std::fs::write(&file, replay).expect("the folder has room");
    let verifying = footprint::measure(&["verify", &file.path().to_string_lossy()]);
    if let Some((verifying, playing)) = verifying.zip(footprint::measure(&["play"])) {
        let ratio = verifying.resident as Figure / playing.resident as Figure;
        row("The memory to verify that replay", "The memory to play the match", &[ratio]);
    }
}

/// The time and the steps of one peer's tick: for rollgas, and for plain GGRS.
fn session_ticks(actors: u16) -> [(Figure, Figure); 2] {
    const RUNS: u32 = 20;
    let ours = ours::crowd::<ours::ScriptedPads>(ours::rules(actors), "Busy", 2, actors);
    let mut matches: [&mut dyn TwoPeers; 2] = [&mut Ours::new(ours), &mut Plain::new(actors)];
    matches.iter_mut().for_each(|it| it.warm_up());
    let before = matches.each_ref().map(|it| it.steps());
    let times = best_times(2, ROUNDS, RUNS, |it| matches[it].tick());
    let ticks = Figure::from(2 * ROUNDS * (RUNS + 1));
    [0, 1].map(|it| (times[it] / 2.0, (matches[it].steps() - before[it]) as Figure / ticks))
}

/// Times a rollback frame of rollgas, the flat struct, the hand-written game and Bevy, and checks
/// that all end in the same state.
fn rollback_frames(actors: u16, runs: u32, bevy: Option<PeerFactory>) -> Vec<Figure> {
    let mut peers: Vec<Box<dyn WorkloadPeer>> = vec![
        Box::new(ours::busy(ours::rules(actors), actors)),
        Box::new(Flat::new(actors)),
        Box::new(ByHand::new(actors)),
    ];
    peers.extend(bevy.map(|new_peer| new_peer(actors)));
    peers.iter_mut().for_each(|peer| peer.play(WARM_UP_FRAMES));
    let times = best_times(peers.len(), ROUNDS, runs, |peer| peers[peer].rollback_frame());
    let ours = peers[0].values();
    assert!(peers.iter_mut().all(|peer| peer.values() == ours), "the peers ended differently");
    times
}

/// One save and checksum, beside a plain copy and hash of as many bytes.
struct SaveTimes {
    ours: Figure,
    plain: Figure,
    bytes: usize,
}

/// A save costs what its step wrote, so it is timed as the difference between two like games.
fn saving(actors: u16, runs: u32) -> SaveTimes {
    let [mut saved, mut unsaved] = [(); 2].map(|()| ours::busy(ours::rules(actors), actors));
    saved.play(WARM_UP_FRAMES);
    unsaved.play(WARM_UP_FRAMES);
    let bytes = saved.take_snapshot();
    let times = best_times(3, ROUNDS, 12 * runs, |candidate| match candidate {
        0 => saved.play(1),
        1 => unsaved.step(),
        _ => saved.copy_and_hash(),
    });
    SaveTimes { ours: times[0] - times[1], plain: times[2], bytes }
}

/// Times baking 5,000 abilities, each with a tag, a cost, a cooldown and an effect with a formula.
fn baking() -> Figure {
    let tags: Vec<_> = (0..5000).map(|it| format!("Spell.N{it}")).collect();
    let mut text = format!("tags = {tags:?}\nattributes.Mana.base = 100\n");
    for it in 0..5000 {
        text += &format!(
            r#"
            [abilities.Cast{it}]
            owned_tags = ["Spell.N{it}"]
            blocked_by = ["Spell"]
            duration = 20
            cooldown = 60
            costs = [{{ attribute = "Mana", amount = 5 }}]
            on_activate = [{{ apply = "Boon{it}" }}]
            [effects.Boon{it}]
            modifiers = [{{ attribute = "Mana", value = "level * {it}" }}]
            "#
        );
    }
    let files = [SourceFile::new("spells.toml", text)];
    best_times(1, 3, 1, |_| {
        _ = black_box(Catalog::parse_for::<()>(&files).expect("they are sound"))
    })[0]
}

/// Measures the frames verified per second, from a replay's bytes to its verdict, with one replay
/// on each thread.
fn verifying(played: &Match, threads: usize) -> Figure {
    let mut sim = played.start.clone();
    let mut recorder = Recorder::new(Vec::new(), &sim).expect("a vector has room");
    for inputs in played.inputs() {
        sim.step(&inputs);
        recorder.record(&inputs, &sim).expect("a vector has room");
    }
    let bytes = recorder.finish().expect("a vector has room");
    let verify = || footprint::verify(&bytes);
    let time = best_times(1, 30, 1, |_| {
        std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(verify)));
    });
    Figure::from(played.log.frames().0) * threads as Figure / time[0] * 1e6
}

fn digits(figure: Figure) -> String {
    match figure {
        ..0.1 => format!("{figure:.3}"),
        ..10.0 => format!("{figure:.2}"),
        ..100.0 => format!("{figure:.1}"),
        _ => grouped(figure.round() as u64),
    }
}

fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}
