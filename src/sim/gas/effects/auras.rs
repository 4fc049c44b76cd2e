//! Auras. No list of who is inside one is stored. Each update works out from positions which aura
//! effects each actor should have, and adds or removes effects to match.

use std::cmp::Reverse;

use crate::base::ids::{EffectId, Slot, ValueKey};
use crate::base::math::Num;
use crate::data::rules::StackBy;
use crate::sim::gas::{Call, Gas, Reader};
use crate::sim::outputs::EffectChange;
use crate::sim::phase::Phase;
use crate::sim::scratch::AuraReach;
use crate::state::{ActiveEffect, Context, EffectRequest, Roster};

impl Reader<'_> {
    /// Lists everyone whom a bearer's auras reach. The dead neither give an aura nor get one.
    fn add_reaches(self, bearer: Slot, reaches: &mut Vec<AuraReach>) {
        let is_alive = |slot| !self.is_dead(slot);
        for row in self.state.rows::<ActiveEffect>(bearer).iter().filter(|it| it.is_in_force()) {
            let aura = self.catalog.effects[row.effect].aura.as_ref();
            let Some(aura) = aura.filter(|_| is_alive(bearer)) else { continue };
            let radius = self.length(&aura.radius, &Call::of(&self.effect_context(bearer, row)));
            let mut add = |target, distance| {
                let (ours, theirs) = (self.state.actor(bearer), self.state.actor(target));
                if is_alive(target) && ours.sees_on(aura.team, theirs) {
                    let (effect, level, aura) = (aura.effect, row.level, row.serial);
                    reaches.push(AuraReach { target, effect, level, distance, bearer, aura });
                }
            };
            add(bearer, Num::ZERO);
            self.host.each_near(self, bearer, radius, &mut add);
            self.scratch.meter.iter().for_each(|it| it.hold(size_of_val(&reaches[..]) as u64));
        }
    }

    /// Whether several auras that hold an effect on one actor share one stack.
    fn pools_auras(self, effect: EffectId) -> bool {
        self.catalog.effects[effect].stacking.as_ref().is_some_and(|it| it.by == StackBy::Target)
    }
}

impl Gas<'_> {
    /// Gives auras' effects to those in range, and takes them from those who no longer are.
    #[inline]
    pub fn update_auras(&mut self) {
        if self.catalog.uses.auras {
            self.hold_auras();
        }
    }

    fn hold_auras(&mut self) {
        let mut reaches = std::mem::take(&mut self.scratch.auras);
        reaches.clear();
        let reader = self.reader();
        self.state.awake_with::<ActiveEffect>().for_each(|it| reader.add_reaches(it, &mut reaches));
        // Nearer bearers come first, so that the order does not depend on slots.
        reaches.sort_unstable_by_key(|it| (it.target, it.effect, it.distance, it.bearer, it.aura));
        // Going from one aura into another must not move a bound twice, or drop a tag in between.
        self.as_one_change(|gas| {
            for rivals in reaches.chunk_by(|a, b| (a.target, a.effect) == (b.target, b.effect)) {
                match gas.reader().pools_auras(rivals[0].effect) {
                    true => gas.hold(rivals),
                    false => {
                        rivals.chunk_by(|a, b| a.bearer == b.bearer).for_each(|it| gas.hold(it))
                    }
                }
            }
            gas.for_each_awake([Roster::of::<ActiveEffect>()], |gas, slot| {
                let first = reaches.partition_point(|it| it.target < slot);
                let count = reaches[first..].partition_point(|it| it.target == slot);
                gas.release(slot, &reaches[first..first + count]);
            });
        });
        self.scratch.auras = reaches;
    }

    /// Makes one actor hold one effect for some auras: one stack of it, or with no stacking a copy
    /// for each. A stack is from the aura of the highest level.
    fn hold(&mut self, auras: &[AuraReach]) {
        let AuraReach { target, effect, .. } = auras[0];
        if !self.may_work_on(target) {
            return;
        }
        let Some(stacking) = &self.catalog.effects[effect].stacking else {
            for (index, aura) in auras.iter().enumerate() {
                let is_alike = |it: &&AuraReach| it.level == aura.level;
                let copies = self.state.rows(target).iter().filter(|it| self.is_from(it, aura));
                if copies.count() <= auras[..index].iter().filter(is_alike).count() {
                    self.start_holding(aura);
                }
            }
            return;
        };
        let find_stack = |gas: &Self| {
            gas.state.find(target, |it: &ActiveEffect| {
                let is_shared = stacking.by == StackBy::Target;
                it.is_of_aura()
                    && it.effect == effect
                    && (is_shared || it.source == gas.state.id(auras[0].bearer))
            })
        };
        let held = find_stack(self);
        // On a tie, the aura that holds the stack now keeps it.
        let rank =
            |it: &&AuraReach| (Reverse(it.level), !held.is_some_and(|row| self.is_from(&row, it)));
        let best = auras.iter().min_by_key(rank).unwrap_or(&auras[0]);
        if held.is_none() {
            self.start_holding(best);
        }
        let Some(stack) = find_stack(self) else { return };
        let is_settled = self.is_from(&stack, best);
        if is_settled && auras.len() == 1 && stack.stacks == 1 {
            return;
        }
        let Some(spec) = self.spec_of(best) else { return };
        let limit = self.reader().count(&stacking.limit, &Call::of(&spec.context), 1);
        let stacks = limit.min(auras.len().try_into().unwrap_or(u16::MAX));
        if !is_settled || stacks != stack.stacks {
            let stack = self.replace_spec(target, stack, &spec, stacks);
            self.store_effect(target, &stack);
            self.recompute(spec.context.source);
        }
    }

    fn is_from(&self, row: &ActiveEffect, aura: &AuraReach) -> bool {
        row.is_of_aura()
            && (row.effect, row.level, row.source)
                == (aura.effect, aura.level, self.state.id(aura.bearer))
    }

    /// The application that an aura makes: from its bearer, with its level and caller values.
    fn spec_of(&mut self, aura: &AuraReach) -> Option<EffectRequest> {
        let row = self.state.effect(aura.bearer, aura.aura)?;
        let own = self.reader().effect_context(aura.bearer, &row);
        let values = own.values.only(ValueKey::is_handed_on);
        let context =
            Context { source: own.target, target: self.state.id(aura.target), values, ..own };
        let mut spec = self.make_spec(aura.effect, &context);
        spec.flags.set(EffectRequest::OF_AURA, true);
        self.reader().capture(&mut spec, None);
        Some(spec)
    }

    /// An aura tries again on every frame, so it does not report being refused.
    fn start_holding(&mut self, aura: &AuraReach) {
        let Some(spec) = self.spec_of(aura) else { return };
        let (reader, effect) = (self.reader(), &self.catalog.effects[aura.effect]);
        if reader.check_effect(aura.target, effect, &spec, &Call::of(&spec.context)).is_ok() {
            match reader.room_for(aura.target, effect) {
                Ok(()) => self.apply_effect(&spec),
                Err(limit) => self.scratch.count_refusal(limit),
            }
        }
    }

    /// Removes what an actor holds from auras that are not among those which reach it.
    fn release(&mut self, slot: Slot, reaching: &[AuraReach]) {
        let unheld = |gas: &Self| {
            let rows = gas.state.rows::<ActiveEffect>(slot);
            let is_unheld = |&(index, row): &(usize, &ActiveEffect)| {
                let is_alike = |it: &&ActiveEffect| {
                    it.is_of_aura()
                        && (it.effect, it.level, it.source) == (row.effect, row.level, row.source)
                };
                row.is_of_aura()
                    && reaching.iter().filter(|it| gas.is_from(row, it)).count()
                        <= rows[..index].iter().filter(is_alike).count()
            };
            rows.iter().enumerate().find(is_unheld).map(|it| *it.1)
        };
        while let Some(row) = unheld(self) {
            self.finish_effect(slot, &row, EffectChange::Removed);
            self.recompute(row.source);
        }
    }
}
