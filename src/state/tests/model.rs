//! Random writes, beside a map that holds the same rows.

use std::collections::BTreeMap;

use bytemuck::{Zeroable, cast_slice};

use super::*;
use crate::base::math::{RandomStream, Vec3};
use crate::base::space::Bounds;

type Model = BTreeMap<Unit, Vec<Word>>;

fn model_of(state: &State) -> Model {
    let filled = state.units().filter(|&unit| !state.words(unit).is_empty());
    filled.map(|unit| (unit, state.words(unit).to_vec())).collect()
}

/// Makes one write to both.
fn write(state: &mut State, model: &mut Model, dice: &mut RandomStream) {
    let taken: Vec<_> = state.taken_slots().collect();
    let slot = taken.get(dice.below(taken.len() as u32) as usize).copied();
    let noise = |dice: &mut RandomStream| Word(dice.next_u32().into());
    match (dice.below(10), slot) {
        (0 | 1, _) | (_, None) => {
            let Some(slot) = state.allocate(69) else { return };
            for unit in [Unit::record(slot), Unit::Table(0)] {
                model.insert(unit, state.words(unit).to_vec());
            }
        }
        (2, Some(slot)) => {
            state.free(slot);
            Unit::lists(slot).chain([Unit::record(slot)]).for_each(|it| _ = model.remove(&it));
        }
        (3, Some(slot)) => {
            let due = [NEVER, 0][dice.below(2) as usize];
            state.actor_mut(slot).effects_due = due;
            let record = model.entry(Unit::record(slot)).or_default();
            bytemuck::cast_slice_mut::<_, Actor>(record)[0].effects_due = due;
        }
        (4 | 5, Some(slot)) => {
            let rows = model.entry(Unit::OfActor(slot, Stat::LIST as u8)).or_default();
            let at = dice.below(rows.len() as u32 + 1) as usize;
            if at < rows.len() && dice.below(2) == 0 {
                rows.remove(at);
                state.remove_at::<Stat>(slot, at);
            } else {
                rows.insert(at, noise(dice));
                state.insert::<Stat>(slot, at, cast_slice(rows)[at]);
            }
        }
        (6, _) => {
            let kills = state.write::<owner::Flow>().kills();
            kills.resize(dice.below(3) as usize, Kill { frame: dice.next_u32(), ..Kill::zeroed() });
            let unit = Unit::tables().find(|it| it.schema().name == "kill").unwrap();
            model.insert(unit, cast_slice(&state.kills).to_vec());
        }
        (_, Some(slot)) => {
            let unit = Unit::OfActor(slot, dice.below(LIST_COUNT as u32) as u8);
            let rows = [0, 0, 1, 3, 20][dice.below(5) as usize];
            let words: Vec<_> = (0..rows * unit.schema().row_words).map(|_| noise(dice)).collect();
            state.replace(unit, &words);
            model.insert(unit, words);
        }
    }
    model.retain(|_, words| !words.is_empty());
}

/// The state must hold the model's rows, and all that follows from them must be as in a state that
/// was given those rows and nothing else.
fn check(state: &mut State, model: &Model, sim: &Simulation) {
    assert_eq!(&model_of(state), model);
    let mut fresh = State::new(&sim.catalog().0, UserWords::default());
    model.iter().for_each(|(&unit, words)| fresh.replace(unit, words));
    fresh.commit();
    let [ours, theirs] =
        [&*state, &fresh].map(|it| Snapshot::compact(it, sim.catalog(), sim.layout));
    assert_eq!((ours.checksum(), &ours), (theirs.checksum(), &theirs));

    assert!(state.with::<Stat>().eq(state.slots().filter(|&slot| state.has::<Stat>(slot))));
    state.find_due();
    let next = |from| state.next_on([Roster::EffectDue], Among::All, from);
    let due = std::iter::successors(next(0), |slot| next(slot.index() + 1));
    assert!(due.eq(state.taken_slots().filter(|&it| state.actor(it).effects_due != NEVER)));
    let everywhere = Bounds::around(Vec3::ZERO, Vec3::ZERO, Num::MAX);
    let mut found = Vec::new();
    state.grid().search(&everywhere, |_| true, |slot| found.push(slot));
    assert!(state.with::<Body>().eq(found));
}

#[test]
fn writes_rollbacks_and_restores_keep_rows_rosters_and_checksum_right() {
    let sim = Simulation::new(Catalog::parse("").unwrap(), Setup::players(0)).unwrap();
    let empty = || State::new(&sim.catalog().0, UserWords::default());
    for seed in 0..12 {
        let (mut state, mut first, dice) = (empty(), empty(), &mut RandomStream::new(seed, 0, 0));
        [&mut state, &mut first].into_iter().for_each(State::commit);
        let (mut journal, mut model) = (Journal::new(&state, first, 4), model_of(&state));
        let (mut frames, mut follower) = (vec![model.clone()], empty());
        let mut kept = (Snapshot::compact(&state, sim.catalog(), sim.layout), model.clone());
        for _ in 0..150 {
            (0..dice.below(24)).for_each(|_| write(&mut state, &mut model, dice));
            state.commit();
            match dice.below(12) {
                0 | 1 => {
                    let undone = dice.below(journal.len() as u32 + 1) as usize;
                    journal.rewind(&mut state, journal.len() - undone);
                    frames.truncate(frames.len() - undone);
                    model.clone_from(&frames[frames.len() - 1]);
                }
                2 => kept = (Snapshot::compact(&state, sim.catalog(), sim.layout), model.clone()),
                3 => {
                    state.restore(&kept.0);
                    model.clone_from(&kept.1);
                }
                _ => {
                    assert_eq!(journal.record(&mut state), state.checksum());
                    frames.push(model.clone());
                }
            }
            check(&mut state, &model, &sim);
            if dice.below(3) == 0 {
                follower.copy_from(&state);
                check(&mut follower, &model, &sim);
            }
        }
    }
}
