//! The sample games through snapshots and saves, in this process and in others.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use rollgas::save::SaveGame;
use rollgas::*;

use crate::brawl::{MATCHES, pads};
use crate::saves::check_saves_play_on;
use crate::snapshots::mutate;

pub fn sample((game, mode, players): (&str, &str, u8)) -> Simulation {
    let catalog = Catalog::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("games").join(game));
    Simulation::new(catalog.unwrap(), Setup::players(players).seed(3).mode(mode)).unwrap()
}

/// The checksum after each of the next frames, a line each.
fn play_on(sim: &mut Simulation, frames: u32) -> String {
    let next = |_| {
        sim.step(&pads(sim));
        format!("{}\n", sim.checksum())
    };
    (0..frames).map(next).collect()
}

const CHILD: &str = "ROLLGAS_TEST_CHILD";

/// Run by the next test, in a process of its own: restores a snapshot, or loads a save.
#[test]
#[ignore = "it is another test's child process"]
fn child() {
    let Ok(job) = env::var(CHILD) else { return };
    let (game, path) = job.split_once(' ').unwrap();
    let (mut sim, bytes) =
        (sample(MATCHES[game.parse::<usize>().unwrap()]), fs::read(path).unwrap());
    match FileKind::of(&bytes).unwrap() {
        FileKind::Snapshot => sim.restore(&sim.snapshot_from_bytes(&bytes).unwrap()).unwrap(),
        _ => sim = load(&bytes, &sim),
    }
    fs::write(path, play_on(&mut sim, 300)).unwrap();
}

fn load(save: &[u8], like: &Simulation) -> Simulation {
    SaveGame::from_bytes(save).unwrap().loader(like.catalog().clone()).load().unwrap().0
}

#[test]
fn a_fresh_process_carries_on_to_the_same_checksums() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("state");
    for (index, game) in MATCHES.into_iter().enumerate() {
        let in_child = |file: &[u8]| {
            fs::write(&path, file).unwrap();
            let mut child = Command::new(env::current_exe().unwrap());
            child.args(["--ignored", "--exact", "samples::child"]);
            let output = child.env(CHILD, format!("{index} {}", path.display())).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
            fs::read_to_string(&path).unwrap()
        };
        let mut sim = sample(game);
        play_on(&mut sim, 700);
        let (snapshot, save) =
            (sim.snapshot().to_bytes().unwrap(), SaveGame::of(&sim).to_bytes().unwrap());
        assert!(in_child(&save) == play_on(&mut load(&save, &sim), 300), "{game:?}, from a save");
        assert!(in_child(&snapshot) == play_on(&mut sim, 300), "{game:?}, from a snapshot");
    }
}

#[test]
fn a_save_from_any_moment_plays_on_as_the_match_did() {
    for game in MATCHES {
        check_saves_play_on(sample(game), pads, 1200, 47);
    }
}

#[test]
fn a_forged_snapshot_is_refused_or_safe_to_play() {
    for game in MATCHES {
        let [loaded, refused] = mutate(sample(game), pads, [450, 90, 12]);
        assert!(loaded > 8 && refused > 8, "{game:?}: {loaded} loaded and {refused} were refused");
    }
}
