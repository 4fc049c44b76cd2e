//! Hashes a state into a *situation*, so that two states from which the same combos follow compare
//! equal. A checksum cannot do this: timers are deadlines and handles count up, so no two frames
//! have the same bytes.

use twox_hash::XxHash3_64;

use super::stage::{ATTACKER, Stage, VICTIM};
use crate::api::Game;
use crate::base::ids::Slot;
use crate::base::math::{Num, Vec3};
use crate::data::catalog::WaitCondition;
use crate::sim::combat::CombatReader;
use crate::state::*;

/// A hash of a situation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fingerprint(u64);

/// The lists that are left out of the general comparison. They are compared field by field, or hold
/// only the input history and counts for the scoreboard.
const SPECIAL: [usize; 12] = [
    AttributeValue::LIST,
    Body::LIST,
    Playback::LIST,
    TagCount::LIST,
    Execution::LIST,
    ActiveEffect::LIST,
    ActiveCooldown::LIST,
    Combo::LIST,
    EarlierMove::LIST,
    StickMove::LIST,
    Press::LIST,
    Life::LIST,
];

/// The bits of one word of a row that are a handle, and those that are a deadline.
#[derive(Clone, Copy)]
struct Mask {
    handles: u64,
    deadlines: u64,
}

/// How finely two situations are told apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grain {
    /// Positions are compared to a tenth of a millimetre, which hides only rounding errors.
    Exact,
    /// Positions are compared in steps of [`ROUGH_STEP`], and the distance to a wall in steps that
    /// grow with it. Meters are compared in whole uses of the cheapest move.
    Rough,
}

/// In metres.
pub(super) const ROUGH_STEP: Num = Num::ratio(1, 10);

pub(super) struct Situations {
    lists: Vec<Vec<Mask>>,
    tables: Vec<Vec<Mask>>,
    grain: Grain,
    words: Vec<u64>,
}

fn masks(schema: &Schema) -> Vec<Mask> {
    let [mut handles, mut deadlines] = [(); 2].map(|()| vec![Word(0); schema.row_words]);
    (schema.fields)(&mut handles, &mut |_, value| {
        if let Value::Serial(serial) = value {
            serial.0 = u32::MAX;
        }
    });
    (schema.fields)(&mut deadlines, &mut |_, value| {
        if let Value::Deadline(deadline) = value {
            *deadline = u32::MAX;
        }
    });
    handles.iter().zip(deadlines).map(|(a, b)| Mask { handles: a.0, deadlines: b.0 }).collect()
}

/// The time until a deadline. All that have passed are alike.
fn left(deadline: u32, now: u32) -> u64 {
    if deadline == NEVER { NEVER } else { (deadline + 1).saturating_sub(now) }.into()
}

impl Situations {
    pub fn new() -> Self {
        let [lists, tables] = [&LISTS[..], &TABLES[..]].map(|it| it.iter().map(masks).collect());
        Self { lists, tables, grain: Grain::Exact, words: Vec::new() }
    }

    /// Hashes the *outline*, which is the part of a situation that repeats in a loop: the fighters'
    /// bodies, moves, stuns and tags, wherever they are on the stage. Health, counters and long
    /// timers are left out.
    pub fn outline(&mut self, reader: CombatReader<'_>) -> Fingerprint {
        self.grain = Grain::Exact;
        self.add_outline(reader);
        self.finish([])
    }

    /// Hashes everything that can affect the rest of a combo, except health and random streams.
    /// `more` is extra data from the caller.
    pub fn whole<G: Game>(
        &mut self,
        stage: &Stage<G>,
        reader: CombatReader<'_>,
        grain: Grain,
        more: impl IntoIterator<Item = u64>,
    ) -> Fingerprint {
        self.grain = grain;
        self.add_outline(reader);
        match reader.body(VICTIM).filter(|_| stage.wall.is_some()) {
            Some(body) if grain == Grain::Exact => self.add_vector(body.position),
            _ => self.words.extend(stage.room(reader).map(u64::from)),
        }
        for slot in reader.state.taken_slots() {
            self.add_counters(stage, reader, slot);
            for (list, masks) in self.lists.iter().enumerate() {
                let words = reader.state.words(Unit::OfActor(slot, list as u8));
                if !words.is_empty() && !SPECIAL.contains(&list) {
                    add_rows(&mut self.words, words, masks, reader.state.local_time(slot));
                }
            }
        }
        for ((schema, masks), table) in TABLES.iter().zip(&self.tables).zip(0..) {
            let words = reader.state.words(Unit::Table(table));
            if !words.is_empty()
                && (schema.storage == Storage::Opaque || schema.name.starts_with("waiting"))
            {
                add_rows(&mut self.words, words, masks, reader.state.now());
            }
        }
        self.finish(more)
    }

    fn finish(&mut self, more: impl IntoIterator<Item = u64>) -> Fingerprint {
        self.words.extend(more);
        Fingerprint(XxHash3_64::oneshot(bytemuck::must_cast_slice(&self.words)))
    }

    fn add_vector(&mut self, Vec3 { x, y, z }: Vec3) {
        self.words.extend([x, y, z].map(|it| in_steps(it, 10_000)));
    }

    fn add_place(&mut self, place: Vec3) {
        const STEPS_IN_A_METRE: i64 = Num::ONE.to_bits().div_euclid(ROUGH_STEP.to_bits() - 1);
        match self.grain {
            Grain::Exact => self.add_vector(place),
            Grain::Rough => self
                .words
                .extend([place.x, place.y, place.z].map(|it| in_steps(it, STEPS_IN_A_METRE))),
        }
    }

    fn add_outline(&mut self, reader: CombatReader<'_>) {
        let (state, now) = (reader.state, reader.state.now());
        let origin = reader.body(VICTIM).map_or(Vec3::ZERO, |it| it.position.flat());
        self.words.clear();
        for slot in state.taken_slots().filter(|&it| it != Slot::GAME) {
            let (actor, time) = (state.actor(slot), state.local_time(slot));
            let frozen = left(actor.clock.frozen_until, now);
            self.words.extend([
                actor.flags.with(Actor::READS_STICK, false).0.into(),
                frozen,
                left(actor.barred_until, time + 1),
            ]);
            if let Some(body) = reader.body(slot) {
                self.add_place(body.position - origin);
                self.add_vector(body.velocity);
                let push = Vec3::new(body.push[0], Num::ZERO, body.push[1]);
                self.add_vector(push * body.push_frames.into());
                let flags = body.flags.with(Body::TELEPORTED, false).with(Body::AT_WALL, false);
                let knockdown = if flags.has(Body::STUNNED) { body.knockdown } else { 0 };
                self.words.extend(
                    [flags.0, body.push_frames, knockdown, body.facing.to_bits()].map(u64::from),
                );
            }
            for it in state.rows::<Playback>(slot) {
                self.words.extend([it.timeline.0, it.section, it.jump, it.flags.0].map(u64::from));
                self.words.push(it.position.into());
            }
            for it in state.rows::<Execution>(slot) {
                self.words.extend([it.ability.0.into(), it.flags.0.into(), left(it.ends, time)]);
            }
            self.words.extend(state.tags(slot).iter().map(|it| u64::from(it.tag.0)));
            if reader.catalog.combat.juggle_points < u16::MAX {
                self.words
                    .extend(state.rows::<Combo>(slot).iter().map(|it| u64::from(it.juggle_spent)));
            }
        }
        for it in state.projectiles.iter() {
            self.add_place(it.position - origin);
            self.add_vector(it.velocity);
            self.words.extend([it.hit.0, it.wear, it.hits, it.waits, it.flags.0].map(u64::from));
            self.words.push(it.age.into());
        }
    }

    fn add_counters<G: Game>(&mut self, stage: &Stage<G>, reader: CombatReader<'_>, slot: Slot) {
        let (state, words) = (reader.state, &mut self.words);
        let time = |is_own: bool| if is_own { state.local_time(slot) } else { state.now() };
        words.push(state.actor(slot).held.0.into());
        for it in state
            .rows::<AttributeValue>(slot)
            .iter()
            .filter(|it| !stage.health.contains(&it.attribute))
        {
            let meter = stage.meters.iter().find(|meter| meter.0 == it.attribute);
            let values = match meter.filter(|_| slot == ATTACKER && self.grain == Grain::Rough) {
                Some(&(_, cheapest)) => [(it.current / cheapest).floor(), it.current.signum()],
                None => [it.base, it.current],
            };
            words.extend(values.map(|it| it.to_bits() as u64));
        }
        for it in state.rows::<ActiveEffect>(slot) {
            let now = time(it.flags.has(ActiveEffect::ON_ACTOR_CLOCK));
            words.extend([it.effect.0, it.level, it.stacks, it.flags.0].map(u64::from));
            words.extend([left(it.ends, now), left(it.next_run, now)]);
        }
        for it in state.rows::<ActiveCooldown>(slot) {
            let rest =
                it.recharged - Num::from_count(time(it.flags.has(ActiveCooldown::ON_ACTOR_CLOCK)));
            if rest > Num::ZERO {
                words.extend([it.cooldown.0.into(), rest.to_bits() as u64]);
            }
        }
        for it in state.rows::<Execution>(slot) {
            words.extend([it.level.into(), left(it.next_payment, time(true))]);
        }
        // Formulas can read how long a wait for a button has lasted.
        for it in state.rows::<ActiveWait>(slot) {
            if let Some((execution, wait)) = it.origin(state, reader.catalog, slot)
                && reader.catalog.abilities[execution.ability].timeline.is_some()
                && matches!(wait.until, WaitCondition::Signal(_))
            {
                words.push(time(true).saturating_sub(it.since).into());
            }
        }
        for it in state.rows::<Combo>(slot) {
            words.extend([it.moves.into(), it.skip.into(), it.penalty.to_bits() as u64]);
        }
    }
}

/// Quantises a number. The steps' edges are offset from round numbers, where a rounding error would
/// otherwise decide the step.
fn in_steps(number: Num, steps_in_one: i64) -> u64 {
    (number.to_bits().saturating_mul(steps_in_one).saturating_add(0x8765_4321) >> 32) as u64
}

fn add_rows(out: &mut Vec<u64>, words: &[Word], masks: &[Mask], now: u32) {
    for row in words.chunks_exact(masks.len()) {
        out.extend(row.iter().zip(masks).map(|(&Word(word), mask)| {
            let half = |shift: u32| (left((word >> shift) as u32, now) << shift) & mask.deadlines;
            let timers = if mask.deadlines == 0 { 0 } else { half(0) | half(32) };
            word & !(mask.handles | mask.deadlines) | timers
        }));
    }
}
