//! What programs write: replays, reports, snapshots and saves. Each is sealed again after the
//! damage, as a cheat would seal it.

use rollgas::replay::Replay;
use rollgas::save::SaveGame;
use rollgas::*;

use crate::dice::Dice;
use crate::forge::Forgery;
use crate::harness::fuzz;
use crate::mutate::{self, NUMBERS};
use crate::play::{accepted, check_text, exercise};
use crate::records::{part_of, records};
use crate::samples::{moments, recordings};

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

#[test]
fn snapshots() {
    let mut moments: Vec<_> = moments()
        .into_iter()
        .map(|sim| (Forgery::open(&sim.snapshot().to_bytes().unwrap()), sim))
        .collect();
    fuzz(300, |dice| {
        let chosen = dice.below(moments.len());
        let (file, sim) = &mut moments[chosen];
        let mut file = file.clone();
        mutate::words(file.part(b'S'), dice);
        let Some(forged) = accepted(sim.snapshot_from_bytes(&file.seal())) else { return false };
        sim.restore(&forged).unwrap();
        exercise(sim, 12, dice);
        check_text(SaveGame::of(sim));
        true
    });
}

#[test]
fn saves() {
    let saved = |sim: Simulation| {
        let mut file = Forgery::open(&SaveGame::of(&sim).to_bytes().unwrap());
        (records(file.part(b'G')), file, sim)
    };
    let saves: Vec<_> = moments().into_iter().map(saved).collect();
    fuzz(150, |dice| {
        let (honest, file, sim) = dice.pick(&saves);
        let (mut records, mut file) = (honest.clone(), file.clone());
        for _ in 0..=dice.below(3) {
            // By table, so that the rare ones get their share.
            let table = &dice.pick(&honest.chunk_by(|a, b| a[0] == b[0]).collect::<Vec<_>>())[0][0];
            let places: Vec<_> =
                (0..records.len()).filter(|&it| records[it][0] == *table).collect();
            let at = if places.is_empty() { 0 } else { *dice.pick(&places) };
            let field = (1 + dice.below(records[at].len() - 1)).min(records[at].len() - 1);
            let namesakes = honest.iter().flatten().filter(|it| it[0] == records[at][field][0]);
            let values: Vec<_> = namesakes.map(|it| it[1].as_str()).chain(["", "never"]).collect();
            match dice.below(10) {
                0 => _ = records.remove(at),
                1 => records.extend(vec![records[at].clone(); *dice.pick(&[1, 40, 400])]),
                2 => records[at][0][0].clone_from(&dice.pick(honest)[0][0]),
                3 => records[at][field][1] = mutate::text(&records[at][field][1], dice),
                4..=6 => records[at][field][1] = (*dice.pick(&NUMBERS)).to_owned(),
                _ => records[at][field][1] = (*dice.pick(&values)).to_owned(),
            }
        }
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
