//! Files that earlier versions wrote, which every later one must open.
//!
//! Each folder of `tests/fixtures` is one simulation version's. To write this version's:
//! `cargo test --test formats -- --ignored write_fixtures`

use std::fs;
use std::path::{Path, PathBuf};

use rollgas::math::Num;
use rollgas::replay::{Deviation, Recorder, Replay, Report};
use rollgas::save::SaveGame;
use rollgas::*;

use crate::brawl::{MATCHES, pads};
use crate::game::{inputs, start};
use crate::samples::sample;
use crate::snapshots::Pads;

const FRAMES: u32 = 600;
const REPORTED: u32 = 3;
const PLAYED_ON: u32 = 300;

/// The stored recordings whose results are no longer today's, and the first frame of the stretch in
/// which they part. Each has been traced to a change that CHANGELOG.md lists.
const PARTINGS: [(&str, u32); 3] = [
    // A fall that ends exactly on the floor no longer takes a frame more.
    ("v1/viking.replay", 120),
    // Bots find their way round walls, and press no button that would be refused.
    ("v1/deathmatch.replay", 0),
    ("v1/deathmatch.report", 598),
];

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

/// What a loaded save must show, in lines that no layout can change.
fn facts<G: Game>(sim: &Simulation<G>) -> String {
    let (view, catalog) = (sim.view(), sim.catalog());
    let mut lines = vec![format!("state {:?}", view.state())];
    lines.extend(view.scores().map(|(team, points)| format!("team {team} has {points}")));
    lines.extend(view.projectiles().map(|it| format!("projectile at {}", it.position)));
    for actor in view.actors().chain([view.game_actor()]) {
        let mut own = vec![format!("{:?}", actor.state())];
        own.extend(
            actor.attributes().map(|it| format!("{} {}", catalog.name(it.attribute), it.current)),
        );
        own.extend(actor.stats().map(|(tag, count)| format!("{} {count}", catalog.name(tag))));
        own.extend(actor.tags().map(|it| catalog.name(it.tag).to_owned()));
        own.extend(actor.effects().map(|it| format!("{} x{}", catalog.name(it.effect), it.stacks)));
        own.extend(actor.executions().map(|it| format!("runs {}", catalog.name(it.ability))));
        own.extend(actor.items().map(|it| format!("carries {}", catalog.name(it.item))));
        own.extend(actor.body().map(|it| format!("at {}", it.position)));
        own.extend(actor.abilities().map(|it| {
            let state = if actor.cooldown(it.ability).is_some() { "waits for" } else { "has" };
            format!("{state} {}", catalog.name(it.ability))
        }));
        own.sort();
        lines.push(format!("actor {}: {}", actor.id().to_bits(), own.join(", ")));
    }
    lines.join("\n") + "\n"
}

fn write_match<G: Game>(stem: &Path, mut sim: Simulation<G>, pads: Pads<G>) {
    let (mut recorder, mut report) = (Recorder::new(Vec::new(), &sim).unwrap(), None);
    for frame in 0..FRAMES {
        if frame == FRAMES - REPORTED {
            report = Some(Report::new(&sim, &sim.snapshot()).unwrap());
        }
        let inputs = pads(&sim);
        sim.step(&inputs);
        recorder.record(&inputs, &sim).unwrap();
        report.iter_mut().for_each(|report| report.push(&inputs, &sim.snapshot()).unwrap());
    }
    for (ending, bytes) in [
        ("replay", recorder.finish()),
        ("report", report.unwrap().finish()),
        ("save", SaveGame::of(&sim).to_bytes()),
        ("snapshot", sim.snapshot().to_bytes()),
        ("txt", Ok(facts(&sim).into_bytes())),
    ] {
        fs::write(stem.with_extension(ending), bytes.unwrap()).unwrap();
    }
}

/// The match at the end of a recording, every checkpoint of which must hold up to its `parting`.
fn played<G: Game>(recording: &Replay, name: &str, parting: Option<u32>) -> Simulation<G> {
    let mut playback = recording.play::<G>().unwrap();
    while playback.step() {}
    let advice = match playback.is_same_version() {
        true => "the same match now gives other bytes: raise SIMULATION_VERSION",
        false => "the same match now has other results",
    };
    let deviation = playback.deviation().map(|it| match it {
        Deviation::Within { first, .. } => first.0,
        _ => 0,
    });
    assert_eq!(deviation, parting, "{name}: {advice}");
    assert!(playback.is_checked() && recording.damage().is_none(), "{name}");
    playback.simulation().clone()
}

fn check_match<G: Game>(stem: &Path, pads: Pads<G>) {
    let read = |ending| fs::read(stem.with_extension(ending)).unwrap();
    let name = &stem.display().to_string();
    let [replay, report] = ["replay", "report"].map(|it| Replay::from_bytes(&read(it)).unwrap());
    let [parting, report_parting] = ["replay", "report"].map(|ending| {
        PARTINGS.iter().find(|it| stem.with_extension(ending).ends_with(it.0)).map(|it| it.1)
    });
    let from_replay = played::<G>(&replay, name, parting);
    // A report is a replay that starts in the middle of its match.
    let from_report = played::<G>(&report, name, report_parting);

    let mut from_snapshot = replay.play::<G>().unwrap().simulation().clone();
    from_snapshot.restore(&from_snapshot.snapshot_from_bytes(&read("snapshot")).unwrap()).unwrap();
    let save = SaveGame::from_bytes(&read("save")).unwrap();
    let (from_save, changes) = save.loader::<G>(from_replay.catalog().clone()).load().unwrap();
    assert_eq!(changes, [], "{name}");

    let again = SaveGame::of(&from_snapshot).compare(&save).differences;
    assert_eq!(again, [], "{name}");
    if report_parting.is_some() {
        check_only_bots_differ::<G>(&report, name);
    } else {
        check_report(&report, &from_report, name);
        assert_eq!(facts(&from_report), facts(&from_snapshot), "{name}");
    }
    let comparison = replay.compare::<G>(&report).unwrap();
    assert_eq!((comparison.differences, comparison.frame), (vec![], None), "{name}");

    let mut all = vec![from_snapshot, from_save];
    all.extend(parting.is_none().then_some([from_report, from_replay]).into_iter().flatten());
    let expected = String::from_utf8(read("txt")).unwrap();
    all.iter()
        .for_each(|sim| assert_eq!((sim.frame().0, &facts(sim)), (FRAMES, &expected), "{name}"));
    for _ in 0..PLAYED_ON {
        all.iter_mut().for_each(|sim| sim.step(&pads(sim)));
        all.iter().for_each(|sim| assert_eq!(sim.outputs(), all[0].outputs(), "{name}"));
    }
    all.iter().for_each(|sim| assert_eq!(facts(sim), facts(&all[0]), "{name}"));
}

/// Compares a stored report with today's of the same frames.
fn check_only_bots_differ<G: Game>(report: &Replay, name: &str) {
    let mut playback = report.play::<G>().unwrap();
    let mut today = Report::new(playback.simulation(), &playback.simulation().snapshot()).unwrap();
    while playback.step() {
        today.push(playback.inputs(), &playback.simulation().snapshot()).unwrap();
    }
    let today = Replay::from_bytes(&today.finish().unwrap()).unwrap();
    let found = report.compare::<G>(&today).unwrap().to_string();
    let lines: Vec<_> = found.lines().filter(|it| it.starts_with("frame")).collect();
    assert!(!lines.is_empty() && lines.iter().all(|it| it.contains(", actor ")), "{name}: {found}");
}

/// Compares a stored report with one of today's, whose last frame has 1 less health for a player.
fn check_report<G: Game>(report: &Replay, end: &Simulation<G>, name: &str) {
    let mut playback = report.play::<G>().unwrap();
    playback.seek(Frame(FRAMES - 1));
    let mut sim = playback.simulation().clone();
    playback.step();
    let health = end.catalog().id("Health").unwrap();
    let mut players = end.view().players().enumerate();
    let (number, hero) = players.find(|it| it.1.attribute(health) > Num::ONE).unwrap();
    let right = hero.attribute(health);
    let (lower, wrong) =
        (sim.view().actor(hero.id()).unwrap().base(health) - Num::ONE, right - Num::ONE);

    let mut today = Report::new(&sim, &sim.snapshot()).unwrap();
    sim.step_with(playback.inputs(), |world| world.set_base(hero.id(), health, lower));
    today.push(playback.inputs(), &sim.snapshot()).unwrap();
    let today = Replay::from_bytes(&today.finish().unwrap()).unwrap();
    let found = report.compare::<G>(&today).unwrap().to_string();
    let line = format!("frame {}, player {number}, Health: {right} against {wrong}\n", FRAMES - 1);
    assert!(found.contains(&line), "{name}: {found}");
    // An AI passes over a move that would be refused, which release 1's pressed.
    let is_of_ai =
        |it: &str| it.contains(", actor ") && (it.contains(", draws: ") || it.contains(", press "));
    let mut of_frame = found.lines().filter(|it| it.starts_with("frame") && !is_of_ai(it));
    let is_of_health = |it: &str| it.contains(&format!("player {number}, Health"));
    assert!(of_frame.all(is_of_health), "{name}: {found}");
}

/// One match of each sample game, and one with types of its own.
fn write(folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    for game in [MATCHES[0], MATCHES[2], MATCHES[3]] {
        write_match(&folder.join(game.0), sample(game), pads);
    }
    write_match(&folder.join("market"), start(), |sim| inputs(sim.frame()).to_vec());
}

fn check(folder: &Path) {
    ["duel", "viking", "deathmatch"]
        .iter()
        .for_each(|game| check_match::<()>(&folder.join(game), pads));
    check_match::<crate::game::Market>(&folder.join("market"), |sim| inputs(sim.frame()).to_vec());
}

#[test]
fn the_files_of_every_version_so_far_open_and_play_on() {
    let today = tempfile::tempdir().unwrap();
    write(today.path());
    check(today.path());
    for folder in fs::read_dir(fixtures()).unwrap() {
        check(&folder.unwrap().path());
    }
}

#[test]
#[ignore = "it writes into the source tree"]
fn write_fixtures() {
    let folder = fixtures().join(format!("v{SIMULATION_VERSION}"));
    assert!(!folder.exists(), "{} is there, and released files never change", folder.display());
    write(&folder);
    check(&folder);
}
