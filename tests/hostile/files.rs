//! What programs write: replays, reports, snapshots and saves. Each is sealed again after the
//! damage, as a cheat would seal it.

use rollgas::replay::Replay;
use rollgas::save::SaveGame;
use rollgas::*;

use crate::dice::Dice;
use crate::forge::Forgery;
use crate::harness::fuzz;
use crate::mutate;
use crate::play::{accepted, check_text, exercise};
use crate::records::{part_of, records, snapshot_records, snapshot_with, spoil};
use crate::samples::{moments, of_release_1, recordings};

fn spoil_parts(file: &Forgery, dice: &mut Dice) -> Vec<u8> {
    let mut file = file.clone();
    let [at, other] = [(); 2].map(|()| dice.below(file.parts.len()));
    match dice.below(10) {
        0 => _ = file.parts.remove(at),
        1 => file.parts.insert(other, file.parts[at].clone()),
        2 => file.parts[at].0 = file.parts[other].0,
        3 => mutate::bytes(file.part(b'H'), dice),
        _ => mutate::bytes(&mut file.parts[at].1, dice),
    }
    let mut bytes = file.seal();
    if dice.one_in(10) {
        mutate::bytes(&mut bytes, dice);
    }
    bytes
}

#[test]
fn replays_and_reports() {
    let files: Vec<_> = recordings()
        .iter()
        .map(|it| (Forgery::open(it), Replay::from_bytes(it).unwrap()))
        .collect();
    fuzz(500, |dice| {
        let (file, honest) = dice.pick(&files);
        let Some(replay) = accepted(Replay::from_bytes(&spoil_parts(file, dice))) else {
            return false;
        };
        accepted(replay.compare::<()>(honest)).into_iter().for_each(check_text);
        accepted(replay.recorded_state(replay.frames().start))
            .flatten()
            .into_iter()
            .for_each(check_text);
        let Some(mut playback) = accepted(replay.play::<()>()) else { return false };
        while playback.step() {}
        playback.seek(Frame(dice.below(60) as u32));
        check_text(replay.input_log().to_csv(playback.simulation().catalog()));
        true
    });
}

fn fuzz_snapshots(mut files: Vec<(Forgery, Simulation)>, spoil: fn(&mut Vec<u8>, &mut Dice)) {
    fuzz(200, |dice| {
        let chosen = dice.below(files.len());
        let (file, sim) = &mut files[chosen];
        let mut file = file.clone();
        spoil(file.part(b'S'), dice);
        let Some(forged) = accepted(sim.snapshot_from_bytes(&file.seal())) else { return false };
        sim.restore(&forged).unwrap();
        exercise(sim, 12, dice);
        check_text(SaveGame::of(sim));
        true
    });
}

#[test]
fn snapshots() {
    let stored = |sim: Simulation| (Forgery::open(&sim.snapshot().to_bytes().unwrap()), sim);
    fuzz_snapshots(moments().into_iter().map(stored).collect(), |part, dice| {
        *part = snapshot_with(part, &spoil(&snapshot_records(part), dice));
    });
}

#[test]
fn snapshots_of_release_1() {
    fuzz_snapshots(of_release_1("snapshot"), |part, dice| mutate::words(part, dice));
}

#[test]
fn saves() {
    let stored = |sim: Simulation| (Forgery::open(&SaveGame::of(&sim).to_bytes().unwrap()), sim);
    let files = moments().into_iter().map(stored).chain(of_release_1("save"));
    let saves: Vec<_> =
        files.map(|(mut file, sim)| (records(file.part(b'G')), file, sim)).collect();
    fuzz(200, |dice| {
        let (honest, file, sim) = dice.pick(&saves);
        let (mut records, mut file) = (spoil(honest, dice), file.clone());
        // Without its fingerprint it is patched, too.
        if let Some(rules) = records[0].get_mut(3).filter(|_| dice.one_in(2)) {
            rules[1] = "0".to_owned();
        }
        *file.part(b'G') = part_of(&records);
        if dice.one_in(10) {
            mutate::bytes(file.part(b'G'), dice);
        }
        let Some(save) = accepted(SaveGame::from_bytes(&file.seal())) else { return false };
        let Some((mut loaded, changes)) = accepted(save.loader(sim.catalog().clone()).load())
        else {
            return false;
        };
        changes.iter().for_each(check_text);
        exercise(&mut loaded, 12, dice);
        true
    });
}
