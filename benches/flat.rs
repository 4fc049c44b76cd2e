//! The best case: plain bytes with one field for each thing that this workload can do.

use bytemuck::{Pod, Zeroable, cast_slice};
use twox_hash::XxHash3_64;

use crate::peer::{Peer, RING, ring_index};
use crate::workload::*;

/// Regeneration and poison come first among the effects, and only they have periods.
const PERIODIC: usize = 2;
const LASTING: usize = 4;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Actor {
    base: [Fixed; 8],
    current: [Fixed; 8],
    ready: [u32; 8],
    ends: [u32; LASTING],
    next_run: [u32; PERIODIC],
    acting_until: u32,
    tags: u8,
    /// One bit for the button that is down.
    held: u8,
    spare: u16,
}

impl Actor {
    fn new() -> Self {
        let base = ATTRIBUTES.map(|it| it.1);
        let (ends, next_run) = ([NEVER; LASTING], [NEVER; PERIODIC]);
        let mut actor = Self { base, current: base, ends, next_run, ..Self::zeroed() };
        actor.apply(REGENERATION.into(), 0);
        actor
    }

    fn step(&mut self, now: u32, held: Option<u8>) {
        if self.acting_until == now {
            self.tags &= !(1 << ACTING | 1 << ROLLING);
        }
        let before = std::mem::replace(&mut self.held, held.map_or(0, |it| 1 << it));
        if self.held & !before != 0 {
            self.activate(self.held.trailing_zeros() as usize, now);
        }
        for (effect, rule) in EFFECTS[..PERIODIC].iter().enumerate() {
            if self.next_run[effect] == now
                && let Change::Periodic(period, changes) = rule.change
            {
                self.next_run[effect] = now + period;
                changes.iter().for_each(|&(pool, amount)| self.add(pool, amount));
            }
        }
        for effect in 1..LASTING {
            if self.ends[effect] == now {
                self.expire(effect);
            }
        }
    }

    fn activate(&mut self, ability: usize, now: u32) {
        let rule = &ABILITIES[ability];
        let ((pool, cost), needs) = (rule.cost, rule.requires.map_or(0, |tag| 1 << tag));
        let allowed = self.tags & (needs | 1 << ACTING) == needs;
        if allowed && self.ready[ability] <= now && self.current[pool] >= cost {
            self.add(pool, -cost);
            rule.owned_tags.iter().for_each(|tag| self.tags |= 1 << tag);
            (self.ready[ability], self.acting_until) = (now + rule.cooldown, now + rule.duration);
            rule.applies.into_iter().for_each(|effect| self.apply(effect.into(), now));
        }
    }

    fn apply(&mut self, effect: usize, now: u32) {
        let rule = &EFFECTS[effect];
        match rule.change {
            Change::Instant(changes) => {
                return changes.iter().for_each(|&(pool, amount)| self.add(pool, amount));
            }
            Change::Periodic(period, _) => self.next_run[effect] = now + period,
            Change::Add(at, amount) => self.current[at] = self.base[at] + amount,
            Change::Multiply(at, factor) => self.current[at] = times(self.base[at], factor),
        }
        self.ends[effect] = now.saturating_add(rule.duration);
        self.tags |= rule.tag.map_or(0, |tag| 1 << tag);
    }

    fn expire(&mut self, effect: usize) {
        let rule = &EFFECTS[effect];
        match rule.change {
            Change::Add(at, _) | Change::Multiply(at, _) => self.current[at] = self.base[at],
            Change::Instant(_) | Change::Periodic(..) => self.next_run[effect] = NEVER,
        }
        self.tags &= !rule.tag.map_or(0, |tag| 1 << tag);
    }

    fn add(&mut self, pool: usize, amount: Fixed) {
        self.base[pool] = (self.base[pool] + amount).clamp(0, self.current[POOLS + pool]);
        self.current[pool] = self.base[pool];
    }
}

pub struct Flat {
    frame: u32,
    actors: Vec<Actor>,
    ring: Vec<Vec<Actor>>,
}

impl Flat {
    pub fn new(actors: u16) -> Self {
        let actors = vec![Actor::new(); actors.into()];
        Self { frame: 1, ring: vec![actors.clone(); RING], actors }
    }
}

impl Peer for Flat {
    fn frame(&self) -> u32 {
        self.frame
    }

    fn step(&mut self) {
        for (index, actor) in (0..).zip(&mut self.actors) {
            actor.step(self.frame, button(self.frame, index));
        }
        self.frame += 1;
    }

    fn save(&mut self) -> u64 {
        self.ring[ring_index(self.frame)].copy_from_slice(&self.actors);
        XxHash3_64::oneshot(cast_slice(&self.actors))
    }

    fn load(&mut self, frame: u32) {
        self.frame = frame;
        self.actors.copy_from_slice(&self.ring[ring_index(frame)]);
    }
}

impl WorkloadPeer for Flat {
    fn values(&mut self) -> Vec<Values> {
        self.actors.iter().map(|actor| (actor.current, actor.tags)).collect()
    }
}
