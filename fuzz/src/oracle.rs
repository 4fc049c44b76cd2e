//! What is asked of a match that loaded, beyond `play::exercise`.

use rollgas::save::SaveGame;
use rollgas::testing::{Play, check_rollback};
use rollgas::*;

use crate::brawl::pads;
use crate::dice::Dice;
use crate::meddle::Meddler;
use crate::play::{check_text, exercise};

/// Rules may rightly ask for gigabytes. Without those that do, memory past the cap is a finding.
pub fn is_modest(catalog: &Catalog) -> bool {
    let it = catalog.rules().limits;
    // A table with no cap is given at most 64 rows at the start.
    let rows = |cap: u16| if cap == rules::Limits::UNSET { 64 } else { u64::from(cap) };
    let each = [it.effects, it.executions, it.grants, it.victims].map(rows);
    let queues = [it.requests, it.outputs].map(Option::unwrap_or_default);
    (rows(it.actors) + 1) * each.iter().sum::<u64>() < 100_000
        && rows(it.actors) <= 1000
        && queues.iter().all(|&room| room < 100_000)
}

/// It plays, rolls back without a trace, and comes back from its snapshot with the same checksum.
pub fn plays(sim: &mut Simulation, frames: u32, dice: &mut Dice) {
    play_on(sim, frames, dice, false);
}

/// As `plays`, for a state that was forged. It can hold what no match could reach, such as an
/// attribute that its modifiers do not add up to, so it may break a law.
pub fn plays_forged(sim: &mut Simulation, frames: u32, dice: &mut Dice) {
    play_on(sim, frames, dice, true);
}

fn play_on(sim: &mut Simulation, frames: u32, dice: &mut Dice, is_forged: bool) {
    exercise(sim, frames, dice);

    let inputs = pads(sim);
    let meddler = Meddler::of(sim);
    let play = Play::frames(2)
        .inputs(|_, player| inputs[usize::from(player.0)])
        .script(|world| meddler.meddle(world, &mut Dice::new(world.frame().0.into())));
    // A broken law is reported only if every rollback agreed.
    if let Err(fault) = check_rollback(sim, &play) {
        assert!(is_forged && fault.to_string().contains("breaks the law"), "{fault}");
    }

    let (checksum, file) = (sim.checksum(), sim.snapshot().to_bytes().unwrap());
    sim.step(&inputs);
    sim.restore(&sim.snapshot_from_bytes(&file).unwrap()).unwrap();
    assert_eq!(sim.checksum(), checksum);
}

/// Its save loads under its own rules with no change.
pub fn saves(sim: &Simulation) {
    let save = SaveGame::from_bytes(&SaveGame::of(sim).to_bytes().unwrap()).unwrap();
    let (loaded, changes) = save.loader::<()>(sim.catalog().clone()).load().unwrap();
    assert_eq!(changes, []);
    assert_eq!(loaded.frame(), sim.frame());
    check_text(save);
}
