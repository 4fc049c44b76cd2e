//! The tables of `docs/performance.md`, as Markdown.

#![expect(clippy::float_arithmetic, reason = "no simulation is here")]

use std::hint::black_box;

use rollgas::replay::{Recorder, Replay};
use rollgas::rules::Rules;
use rollgas::{Catalog, SourceFile};
use rollgas_cli::bench_match;

use crate::by_hand::ByHand;
use crate::clock::{Figure, SIZES, best_times};
use crate::flat::Flat;
use crate::matches::{self, Match};
use crate::peer::{DEPTH, Peer};
use crate::workload::WorkloadPeer;
use crate::{PeerFactory, counts, ours, scenery};

/// Frames to play before timing, by which the numbers of effects and cooldowns have levelled off.
const WARM_UP_FRAMES: u32 = 600;
const ROUNDS: u32 = 100;

/// Prints every table. Without `bevy`, its rows are left out.
pub fn print(bevy: Option<PeerFactory>) {
    let times = SIZES.map(|(actors, runs)| rollback_frames(actors, runs, bevy));
    println!("| A rollback frame, µs | 2 actors | 64 | 1,024 |\n|---|--:|--:|--:|");
    let names = ["**rollgas**", "One-purpose flat struct", "Hand-written game", "bevy_ggrs"];
    for (peer, name) in names.iter().enumerate().take(times[0].len()) {
        println!("| {name} | {} |", times.each_ref().map(|it| digits(it[peer])).join(" | "));
    }

    let saves = SIZES.map(|(actors, runs)| saving(actors, runs));
    let alone = saves.each_ref().map(|it| digits(it.ours * Figure::from(DEPTH)));
    println!("| *rollgas's saves and checksums alone* | {} |", alone.join(" | "));
    let bytes = saves.each_ref().map(|it| grouped(it.bytes as u64));
    println!("| *Its snapshot, in bytes* | {} |", bytes.join(" | "));

    println!("\n| Target | Wanted | Measured | |\n|---|---|---|---|");
    let lead = |peer: usize| times.each_ref().map(|it| it[peer] / it[0]);
    if bevy.is_some() {
        ahead("Faster than bevy_ggrs", 10.0, lead(3));
    }
    ahead("Faster than the hand-written game", 3.0, lead(2));
    within("Slower than the flat struct, at 64 and 1,024", 2.0, &lead(1).map(Figure::recip)[1..]);
    let saves = saves[1..].iter().map(|it| it.ours / it.plain);
    let name = "Save and checksum over copy and xxh3, at 64 and 1,024";
    within(name, 1.25, &saves.collect::<Vec<_>>());
    let idle = SIZES[1..].iter().map(|&(actors, runs)| idle_against_busy(actors, runs));
    within("An idle step over a busy one, at 64 and 1,024", 0.1, &idle.collect::<Vec<_>>());
    let standing = SIZES[1..].iter().map(|&(actors, runs)| standing_against_fighting(actors, runs));
    within("The same, for actors with bodies", 0.1, &standing.collect::<Vec<_>>());
    let (time, memory) = ten_times_the_actors();
    within("10,000 fighting actors over 1,000: time", 12.0, &[time]);
    within("The same: largest snapshot", 10.0, &[memory]);
    let [catalog, limits] = ten_times_the_rules();
    within("Ten times the catalog", 1.2, &[catalog]);
    within("Ten times the `[limits]`", 1.2, &[limits]);
    let [wider, finer, walls] = larger_levels();
    within("Ten times the triangles: a wider keep, and a finer one", 1.3, &[wider, finer]);
    within("4,096 `walls` away from the fight, over none", 1.5, &[walls]);

    let games = [
        ("`duel`", matches::duel()),
        ("`viking`, 4 players and 50 enemies", matches::viking()),
        ("The same on the keep", matches::keep()),
        ("`deathmatch`, 8 rifles firing", matches::gunfight()),
    ];
    let reports = games.each_ref().map(|(_, it)| bench_match(&it.start, &it.log).expect("long"));
    at_most("`duel`: instructions in a rollback frame", 200_000, counts::count("duel"));
    at_most("`duel`: bytes in its largest snapshot", 5120, Ok(reports[0].snapshot_bytes as u64));
    at_most("`viking`: instructions in a rollback frame", 3_000_000, counts::count("viking"));
    at_most("The same on the keep", 6_000_000, counts::count("keep"));

    println!("\n| Match | Step, µs | Rollback frame, µs | The worst one, µs | Snapshot, bytes |");
    println!("|---|--:|--:|--:|--:|");
    for ((name, _), it) in games.iter().zip(&reports) {
        let times = [it.step_ns, it.rollback_frame_ns, it.worst_rollback_frame_ns];
        let times = times.map(|ns| digits(ns as Figure / 1e3)).join(" | ");
        println!("| {name} | {times} | {} |", grouped(it.snapshot_bytes as u64));
    }

    println!("\n| Other work | |\n|---|--:|");
    println!("| Reading and baking 5,000 abilities | {} ms |", digits(baking() / 1e3));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    for (threads, name) in [(1, "one core".to_owned()), (cores, format!("all {cores} cores"))] {
        let rate = digits(verifying(&games[0].1, threads));
        println!("| Verifying `duel` replays on {name} | {rate} frames a second |");
    }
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

fn idle_against_busy(actors: u16, runs: u32) -> Figure {
    let mut busy = ours::busy(ours::rules(actors), actors);
    busy.play(WARM_UP_FRAMES);
    let games: [&mut dyn Peer; 2] = [&mut ours::idle(actors), &mut busy];
    let times = best_times(2, ROUNDS, 12 * runs, |game| games[game].step());
    times[0] / times[1]
}

fn standing_against_fighting(actors: u16, runs: u32) -> Figure {
    let mut games = [matches::bystanders(actors), matches::horde(actors)];
    let times = best_times(2, ROUNDS, 4 * runs, |game| games[game].step());
    times[0] / times[1]
}

fn ten_times_the_actors() -> (Figure, Figure) {
    let mut hordes = [1000, 10_000].map(matches::horde);
    hordes.iter_mut().for_each(|horde| horde.play(DEPTH));
    let mut largest = [0; 2];
    let times = best_times(2, 30, 2, |horde| {
        hordes[horde].rollback_frame();
        largest[horde] = hordes[horde].take_snapshot().max(largest[horde]);
    });
    (times[1] / times[0], largest[1] as Figure / largest[0] as Figure)
}

fn ten_times_the_rules() -> [Figure; 2] {
    let (actors, runs) = SIZES[1];
    let mut roomy = ours::rules(10 * actors);
    // These are ten times what rules that cap only their actors set aside.
    let it = &mut roomy.limits;
    (it.effects, it.executions, it.grants, it.projectiles, it.victims) = (320, 80, 640, 2560, 640);
    let rules = [ours::rules(actors), tenfold(ours::rules(actors)), roomy];
    let mut games = rules.map(|rules| ours::busy(rules, actors));
    games.iter_mut().for_each(|game| game.play(WARM_UP_FRAMES));
    let times = best_times(3, ROUNDS, runs, |game| games[game].rollback_frame());
    [times[1] / times[0], times[2] / times[0]]
}

/// Times the rollback frames of whole matches, since their frames differ.
fn larger_levels() -> [Figure; 3] {
    let games = [
        matches::keep(),
        matches::keep_with(scenery::wider_keep),
        matches::keep_with(scenery::finer_keep),
        matches::viking_with(|it| scenery::far_walls(it, 0)),
        matches::viking_with(|it| scenery::far_walls(it, 4096)),
    ];
    let times = best_times(games.len(), 5, 1, |game| {
        let mut peer = games[game].peer();
        peer.play(DEPTH);
        (DEPTH..600).for_each(|_| peer.rollback_frame());
    });
    [times[1] / times[0], times[2] / times[0], times[4] / times[3]]
}

/// The rules, with nine more of each tag, attribute, effect and ability, which nobody has.
fn tenfold(mut rules: Rules) -> Rules {
    let original = rules.clone();
    for copy in 1..10 {
        let renamed = |name: &String| format!("{name}{copy}");
        let attributes = original.attributes.keys().map(|it| (renamed(it), Default::default()));
        rules.attribute_sets.insert(format!("Set{copy}"), attributes.collect());
        rules.tags.extend(original.tags.iter().map(renamed));
        rules.effects.extend(original.effects.iter().map(|it| (renamed(it.0), it.1.clone())));
        rules.abilities.extend(original.abilities.iter().map(|it| (renamed(it.0), it.1.clone())));
    }
    rules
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
    let verify = || {
        let replay = Replay::from_bytes(&bytes).expect("the replay is whole");
        let mut playback = replay.play::<()>().expect("the replay needs no code");
        while playback.step() {}
        assert_eq!(playback.deviation(), None);
    };
    let time = best_times(1, 30, 1, |_| {
        std::thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(verify)));
    });
    Figure::from(played.log.frames().0) * threads as Figure / time[0] * 1e6
}

/// Prints a target of being `factor` times faster. With 2 actors fixed costs dominate, so any lead
/// meets it.
fn ahead(name: &str, factor: Figure, leads: [Figure; 3]) {
    let met = leads[0] > 1.0 && leads[1..].iter().all(|&lead| lead >= factor);
    let wanted = format!("1×, {factor}×, {factor}× or more");
    row(&format!("{name}, at 2, 64 and 1,024"), &wanted, &ratios(&leads), met);
}

fn within(name: &str, factor: Figure, measured: &[Figure]) {
    let met = measured.iter().all(|&it| it <= factor);
    row(name, &format!("{factor}× or less"), &ratios(measured), met);
}

fn at_most(name: &str, most: u64, measured: Result<u64, String>) {
    let wanted = format!("{} or less", grouped(most));
    match measured {
        Ok(measured) => row(name, &wanted, &grouped(measured), measured <= most),
        Err(fault) => println!("| {name} | {wanted} | {fault} | |"),
    }
}

fn row(name: &str, wanted: &str, measured: &str, met: bool) {
    println!("| {name} | {wanted} | {measured} | {} |", if met { "met" } else { "**missed**" });
}

fn ratios(figures: &[Figure]) -> String {
    figures.iter().map(|&it| digits(it) + "×").collect::<Vec<_>>().join(", ")
}

fn digits(figure: Figure) -> String {
    match figure {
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
