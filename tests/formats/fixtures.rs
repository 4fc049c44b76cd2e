//! Files that earlier versions wrote, which every later one must open.
//!
//! Each folder of `tests/fixtures` is one simulation version's. To write this version's:
//! `cargo test --test formats -- --ignored write_fixtures`

use std::fs;
use std::path::{Path, PathBuf};

use rollgas::replay::{Recorder, Replay, Report};
use rollgas::save::SaveGame;
use rollgas::*;

use crate::brawl::{MATCHES, pads};
use crate::game::{inputs, start};
use crate::samples::sample;
use crate::snapshots::Pads;

const FRAMES: u32 = 600;
const REPORTED: u32 = 3;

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

fn check_match<G: Game>(stem: &Path) {
    let (read, name) = (|ending| fs::read(stem.with_extension(ending)).unwrap(), stem.display());
    let [replay, report] = ["replay", "report"].map(|it| Replay::from_bytes(&read(it)).unwrap());
    let is_current = replay.simulation_version() == SIMULATION_VERSION;
    let mut playback = replay.play::<G>().unwrap();
    while playback.step() {}
    let sim = playback.simulation();
    assert_eq!((sim.frame().0, replay.damage(), report.damage()), (FRAMES, None, None), "{name}");
    let snapshot = sim.snapshot_from_bytes(&read("snapshot"));
    if is_current {
        let advice = "the same match now gives other bytes: raise SIMULATION_VERSION";
        assert_eq!(playback.deviation(), None, "{name}: {advice}");
        assert_eq!(snapshot.unwrap().checksum(), sim.checksum(), "{name}");
        assert!(replay.compare::<G>(&report).unwrap().is_same(), "{name}");
    } else {
        assert!(matches!(snapshot, Err(FileError::SimulationVersion { .. })), "{name}");
    }

    let last = report.recorded_state(Frame(FRAMES - 1)).unwrap().unwrap();
    assert!(last.to_string().contains("Health"), "{name}");
    assert!(report.compare::<G>(&report).unwrap().is_same(), "{name}");

    let save = SaveGame::from_bytes(&read("save")).unwrap();
    let (loaded, changes) = save.loader::<G>(sim.catalog().clone()).load().unwrap();
    assert_eq!(changes, [], "{name}");
    let expected = String::from_utf8(read("txt")).unwrap().replace('\r', "");
    assert_eq!(facts(&loaded), expected, "{name}");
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
    ["duel", "viking", "deathmatch"].iter().for_each(|game| check_match::<()>(&folder.join(game)));
    check_match::<crate::game::Market>(&folder.join("market"));
}

#[test]
fn the_files_of_every_version_so_far_still_open() {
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
