//! An actor as a game's own programmer would write it. The hand-written game keeps these parts in
//! one struct, and the Bevy game makes a component of each.

use serde::Serialize;

use crate::workload::*;

#[derive(Clone, Copy, Hash, Serialize)]
pub struct Attributes {
    base: [Fixed; 8],
    current: [Fixed; 8],
}

/// An actor's tags. A tag appears once for each source that grants it.
#[derive(Clone, Default, Hash, Serialize)]
pub struct Tags(Vec<u8>);

#[derive(Clone, Hash, Serialize)]
pub struct Effects(Vec<ActiveEffect>);

#[derive(Clone, Copy, Hash, Serialize)]
struct ActiveEffect {
    effect: u8,
    ends: u32,
    next_run: u32,
}

#[derive(Clone, Hash, Serialize)]
pub struct Abilities {
    granted: Vec<Granted>,
    /// The ability that is running, and the frame on which it ends.
    running: Option<(u8, u32)>,
    held: Option<u8>,
}

#[derive(Clone, Copy, Hash, Serialize)]
struct Granted {
    ability: u8,
    ready: u32,
}

impl Default for Attributes {
    fn default() -> Self {
        let base = ATTRIBUTES.map(|it| it.1);
        Self { base, current: base }
    }
}

impl Attributes {
    fn add(&mut self, pool: usize, amount: Fixed) {
        self.base[pool] = (self.base[pool] + amount).clamp(0, self.current[POOLS + pool]);
        self.current[pool] = self.base[pool];
    }

    fn recompute(&mut self, effects: &Effects) {
        self.current = self.base;
        for active in &effects.0 {
            match EFFECTS[usize::from(active.effect)].change {
                Change::Add(at, amount) => self.current[at] += amount,
                Change::Multiply(at, factor) => self.current[at] = times(self.current[at], factor),
                Change::Instant(_) | Change::Periodic(..) => {}
            }
        }
    }

    pub fn values(&self, tags: &Tags) -> Values {
        (self.current, tags.0.iter().fold(0, |bits, tag| bits | 1 << tag))
    }
}

impl Tags {
    fn remove(&mut self, tag: u8) {
        if let Some(place) = self.0.iter().position(|&it| it == tag) {
            self.0.swap_remove(place);
        }
    }
}

impl ActiveEffect {
    fn new(effect: u8, now: u32) -> Self {
        let rule = &EFFECTS[usize::from(effect)];
        let next_run =
            if let Change::Periodic(period, _) = rule.change { now + period } else { NEVER };
        Self { effect, ends: now.saturating_add(rule.duration), next_run }
    }
}

impl Default for Effects {
    fn default() -> Self {
        Self(vec![ActiveEffect::new(REGENERATION, 0)])
    }
}

impl Effects {
    #[inline]
    pub fn apply(&mut self, effect: u8, now: u32, attributes: &mut Attributes, tags: &mut Tags) {
        let rule = &EFFECTS[usize::from(effect)];
        if let Change::Instant(changes) = rule.change {
            changes.iter().for_each(|&(pool, amount)| attributes.add(pool, amount));
        } else if let Some(active) = self.0.iter_mut().find(|it| it.effect == effect) {
            *active = ActiveEffect::new(effect, now);
        } else {
            self.0.push(ActiveEffect::new(effect, now));
            tags.0.extend(rule.tag);
            attributes.recompute(self);
        }
    }

    #[inline]
    pub fn tick(&mut self, now: u32, attributes: &mut Attributes, tags: &mut Tags) {
        let before = self.0.len();
        self.0.retain_mut(|active| {
            let rule = &EFFECTS[usize::from(active.effect)];
            if active.next_run <= now
                && let Change::Periodic(period, changes) = rule.change
            {
                active.next_run = now + period;
                changes.iter().for_each(|&(pool, amount)| attributes.add(pool, amount));
            }
            if active.ends <= now {
                rule.tag.into_iter().for_each(|tag| tags.remove(tag));
            }
            active.ends > now
        });
        if self.0.len() < before {
            attributes.recompute(self);
        }
    }
}

impl Default for Abilities {
    fn default() -> Self {
        let granted = (0..8).map(|ability| Granted { ability, ready: 0 }).collect();
        Self { granted, running: None, held: None }
    }
}

impl Abilities {
    /// Ends the running ability if its time is up, and starts a newly pressed one. Returns the
    /// effect that the new ability applies.
    #[inline]
    pub fn update(
        &mut self,
        now: u32,
        held: Option<u8>,
        attributes: &mut Attributes,
        tags: &mut Tags,
    ) -> Option<u8> {
        if let Some((ability, _)) = self.running.take_if(|(_, ends)| *ends <= now) {
            ABILITIES[usize::from(ability)].owned_tags.iter().for_each(|&tag| tags.remove(tag));
        }
        let before = std::mem::replace(&mut self.held, held);
        let granted = &mut self.granted[usize::from(held.filter(|_| held != before)?)];
        let rule = &ABILITIES[usize::from(granted.ability)];
        let (pool, cost) = rule.cost;
        if granted.ready > now
            || attributes.current[pool] < cost
            || tags.0.contains(&ACTING)
            || rule.requires.is_some_and(|tag| !tags.0.contains(&tag))
        {
            return None;
        }
        attributes.add(pool, -cost);
        tags.0.extend(rule.owned_tags);
        granted.ready = now + rule.cooldown;
        self.running = Some((granted.ability, now + rule.duration));
        rule.applies
    }
}
