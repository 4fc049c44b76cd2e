//! Plays the sample games, and gives text that must be the same on every platform.

#[path = "../../tests/formats/brawl.rs"]
mod brawl;
// By path, since the crate would bring the netcode, which has no place in bare WebAssembly.
#[expect(dead_code, reason = "the games are asked for by name")]
#[path = "../../games/lib.rs"]
mod games;

use std::error::Error;
use std::ffi::{CString, c_char};

use rollgas::replay::Recorder;
use rollgas::save::SaveGame;
use rollgas::{Catalog, Output, SIMULATION_VERSION, Setup, Simulation, Team, World};
use twox_hash::XxHash3_64;

const FRAMES: u32 = 1500;

/// A line for each match.
pub fn results() -> String {
    let line = |game| play(game).unwrap_or_else(|error| panic!("{game:?}: {error}"));
    format!("simulation version {SIMULATION_VERSION}\n") + &brawl::MATCHES.map(line).concat()
}

/// The same for a WebAssembly host.
#[unsafe(no_mangle)]
pub extern "C" fn results_text() -> *const c_char {
    CString::new(results()).unwrap_or_default().into_raw()
}

/// The pads find no way round walls, so each player is put beside an enemy.
fn meet_the_garrison(world: &mut World<'_>) {
    let view = world.view();
    let posts = view.actors().filter(|it| it.team() == Some(Team(1))).filter_map(|it| it.body());
    let meetings: Vec<_> = view.players().map(|it| it.id()).zip(posts).collect();
    for (player, enemy) in meetings {
        world.place(player, enemy.position + enemy.facing.direction(), enemy.facing);
    }
}

/// Half-way, the match goes through a snapshot file into a new simulation.
fn play((game, mode, players): (&str, &str, u8)) -> Result<String, Box<dyn Error>> {
    let catalog = Catalog::parse_for::<()>(&games::files(game).ok_or("no such game")?)?;
    let mut start = Simulation::new(catalog.clone(), Setup::players(players).seed(11).mode(mode))?;
    if mode == "Keep" {
        start.step_with(&[], meet_the_garrison);
    }
    let (mut sim, mut recorder) = (start.clone(), Recorder::new(Vec::new(), &start)?);
    let (mut every_frame, mut hits) = (0, 0);
    for frame in 0..FRAMES {
        if frame == FRAMES / 2 {
            let file = std::mem::replace(&mut sim, start.clone()).snapshot().to_bytes()?;
            sim.restore(&sim.snapshot_from_bytes(&file)?)?;
        }
        let inputs = brawl::pads(&sim);
        sim.step(&inputs);
        recorder.record(&inputs, &sim)?;
        every_frame = XxHash3_64::oneshot_with_seed(every_frame, &sim.checksum().0.to_le_bytes());
        hits += sim.outputs().iter().filter(|it| matches!(it, Output::Hit(_))).count();
    }
    if hits < 10 {
        return Err(format!("{hits} hits are too few to show anything").into());
    }
    let save = SaveGame::of(&sim);
    let (loaded, _) = save.loader::<()>(catalog.clone()).load()?;
    let [replay, save] = [recorder.finish()?, save.to_bytes()?].map(|it| XxHash3_64::oneshot(&it));
    Ok(format!(
        "{game} {mode}: {hits} hits, rules {}, last frame {}, every frame {every_frame:016x}, \
         replay {replay:016x}, save {save:016x}, loaded {}\n",
        catalog.fingerprint(),
        sim.checksum(),
        loaded.checksum(),
    ))
}
