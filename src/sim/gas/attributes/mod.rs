//! Attributes: keeps current values up to date as their dependencies change.
//!
//! A change marks its dependants as dirty, and [`recompute`](Gas::recompute) updates them in order
//! of rank, so each comes after its dependencies. Every request recomputes before it returns. So
//! nothing reads a stale value, and a bound that two changes move is never seen half-way.

mod aggregate;
mod change;
mod write;

use std::cmp::Reverse;

use crate::base::ids::*;
use crate::base::math::Num;
use crate::data::catalog::{ActorRole, Attribute, Dependants, Formula, Quantity, StateRead};
use crate::sim::gas::{Call, Gas, Reader};
use crate::sim::outputs::Output;
use crate::sim::phase::Phase;
use crate::state::{Actor, AttributeValue, Context, Flags, Follower};

impl Reader<'_> {
    /// The lowest and the highest value that the attribute may have now.
    #[inline]
    pub fn bounds(self, slot: Slot, attribute: &Attribute) -> (Num, Num) {
        (self.bound(slot, &attribute.min, Num::MIN), self.bound(slot, &attribute.max, Num::MAX))
    }

    /// The attribute's upper or lower bound, if it has that one.
    #[cold]
    pub fn bound_toward(self, slot: Slot, id: AttributeId, is_upper: bool) -> Option<Num> {
        let attribute = &self.catalog.attributes[id];
        self.own_formula(slot, if is_upper { &attribute.max } else { &attribute.min }.as_ref()?)
    }

    /// A bound that is missing or infinite is `open`.
    #[inline(always)]
    pub fn bound(self, slot: Slot, formula: &Option<Formula>, open: Num) -> Num {
        formula.as_ref().and_then(|it| self.own_formula(slot, it)).unwrap_or(open)
    }

    /// The value at which the attribute counts as empty: its `min`, or else zero.
    pub fn floor(self, slot: Slot, attribute: &Attribute) -> Num {
        self.bound(slot, &attribute.min, Num::ZERO)
    }

    #[inline(always)]
    pub fn own_formula(self, slot: Slot, formula: &Formula) -> Option<Num> {
        // A bound is read on every write, and is nearly always a number or another attribute.
        match *formula {
            Formula::Constant(number) => Some(number),
            Formula::Read(StateRead {
                who: ActorRole::Source | ActorRole::Target,
                what: Quantity::Current(id),
            }) => Some(self.state.current(slot, id)),
            _ => self.evaluate_for_actor(slot, formula),
        }
    }

    #[inline(never)]
    fn evaluate_for_actor(self, slot: Slot, formula: &Formula) -> Option<Num> {
        let actor = self.state.actor(slot);
        self.finite(formula, &Call::for_actor(actor.id, actor.level))
    }
}

impl Gas<'_> {
    pub fn mark_dirty(&mut self, slot: Slot, attribute: AttributeId) {
        let Ok(place) = self.state.attribute_place(slot, attribute) else { return };
        let row = &mut self.write().rows_mut::<AttributeValue>(slot)[place];
        if !row.flags.has(AttributeValue::MARKED) {
            row.flags.set(AttributeValue::MARKED, true);
            self.scratch.dirty.push(Reverse((
                self.catalog.attributes[attribute].rank,
                slot,
                attribute,
            )));
        }
    }

    #[inline(always)]
    pub fn mark_dependants(&mut self, slot: Slot, dependants: &Dependants) {
        if !dependants.is_empty() {
            self.mark_each(slot, dependants);
        }
    }

    fn mark_each(&mut self, slot: Slot, dependants: &Dependants) {
        dependants.same_actor.iter().for_each(|&attribute| self.mark_dirty(slot, attribute));
        if dependants.followers.is_empty() {
            return;
        }
        for index in 0..self.state.count::<Follower>(slot) {
            let follower = self.state.row::<Follower>(slot, index);
            if let Some(follower) = follower.and_then(|it| self.state.slot(it.actor)) {
                dependants
                    .followers
                    .iter()
                    .for_each(|&attribute| self.mark_dirty(follower, attribute));
            }
        }
    }

    /// Recomputes every dirty attribute, and reports the changes as caused by `instigator`.
    #[inline(always)]
    pub fn recompute(&mut self, instigator: ActorId) {
        if !self.scratch.dirty.is_empty() {
            self.recompute_dirty((!self.scratch.is_time_passing).then_some(instigator));
        }
    }

    /// As [`recompute`](Self::recompute), for changes that time or a requirement caused. Each actor
    /// is reported as the instigator of its own.
    #[inline(always)]
    pub fn recompute_unattributed(&mut self) {
        if !self.scratch.dirty.is_empty() {
            self.recompute_dirty(None);
        }
    }

    fn recompute_dirty(&mut self, instigator: Option<ActorId>) {
        while let Some(Reverse((_, slot, attribute))) = self.scratch.dirty.pop() {
            self.refresh(slot, attribute, None, Some(instigator.unwrap_or(self.state.id(slot))));
        }
    }

    /// Sets a base value, within its bounds, and brings all that follows it up to date.
    pub fn set_base(&mut self, slot: Slot, attribute: AttributeId, base: Num, instigator: ActorId) {
        self.recompute(instigator);
        self.refresh(slot, attribute, Some(base), Some(instigator));
        self.recompute(instigator);
    }

    /// Recomputes one attribute. Without an instigator this sets its starting value, which is not
    /// reported as a change.
    fn refresh(
        &mut self,
        slot: Slot,
        id: AttributeId,
        new_base: Option<Num>,
        instigator: Option<ActorId>,
    ) {
        let Ok(place) = self.state.attribute_place(slot, id) else { return };
        let attribute = &self.catalog.attributes[id];
        self.scratch.allows(16 + attribute.dependants.same_actor.len());
        let (min, max) = self.reader().bounds(slot, attribute);
        let (old, actor) = (self.state.rows::<AttributeValue>(slot)[place], self.state.id(slot));
        let derived = attribute.derived.as_ref().and_then(|it| {
            let value = self.reader().own_formula(slot, it);
            self.expect_finite(value, actor)
        });
        let wanted = derived.or(new_base).unwrap_or(old.base);
        let open_change = instigator.filter(|_| self.scratch.open_changes > 0);
        let awaits_passives =
            self.state.actor(slot).flags.has(Actor::AWAITS_PASSIVES) && instigator.is_some();
        let base = match open_change.is_some() || awaits_passives {
            // A bound that moves inside a change takes nothing, as it may yet move back.
            true if derived.is_none() => wanted.clamp(min.min(old.base), max.max(old.base)),
            _ => wanted.clamp(min, max),
        };
        let mut current = base;
        if self.reader().is_modified(slot, id) {
            // A live modifier may read the base.
            self.write().rows_mut::<AttributeValue>(slot)[place].base = base;
            current = self.aggregate(slot, id, base);
        }
        current = current.clamp(min, max);
        let floor = if attribute.min.is_some() { min } else { Num::ZERO };
        let empty =
            attribute.on_empty.filter(|_| current <= floor && (!awaits_passives || base <= floor));
        let was_full = old.flags.has(AttributeValue::FULL);
        let full =
            attribute.on_full.filter(|_| if awaits_passives { was_full } else { current >= max });
        let row = &mut self.write().rows_mut::<AttributeValue>(slot)[place];
        (row.base, row.current) = (base, current);
        row.flags = match open_change {
            Some(_) => {
                old.flags.with(AttributeValue::MARKED, false).with(AttributeValue::CHANGING, true)
            }
            None => Flags::default()
                .with(AttributeValue::EMPTY, empty.is_some())
                .with(AttributeValue::FULL, full.is_some()),
        };
        if (base, current) != (old.base, old.current) {
            self.mark_dependants(slot, &attribute.dependants);
        }

        let Some(instigator) = instigator else { return };
        if open_change.is_some() {
            return self.note_changing(slot, &old, instigator, base != old.base);
        }
        if current != old.current {
            let (old, new) = (old.current, current);
            self.emit(Output::Attribute { actor, attribute: id, old, new, instigator });
        }
        for (event, latch) in [(empty, AttributeValue::EMPTY), (full, AttributeValue::FULL)] {
            if let Some(event) = event.filter(|_| !old.flags.has(latch)) {
                let (context, moved) =
                    (Context::between(instigator, actor), current.minus(old.current));
                if !self.send_event(actor, event, &context, moved.abs()) {
                    // The queue is full. With this flag clear, the attribute sends the event when
                    // it is next recomputed.
                    self.write().rows_mut::<AttributeValue>(slot)[place].flags.set(latch, false);
                    self.defer(slot);
                }
            }
        }
    }

    /// Gives an actor attributes, which `ids` lists in the order that they start in. One that the
    /// actor already has keeps its value.
    pub fn add_attributes(
        &mut self,
        slot: Slot,
        ids: &[AttributeId],
        starts: &[(AttributeId, Num)],
    ) {
        let actor = self.state.id(slot);
        for &attribute in ids {
            if !self.may_work_on(slot) {
                return;
            }
            let place = match self.state.attribute_place(slot, attribute) {
                Ok(place) => {
                    let grants = &mut self.write().rows_mut::<AttributeValue>(slot)[place].grants;
                    *grants = grants.saturating_add(1);
                    continue;
                }
                Err(place) => place,
            };
            let given = starts.iter().rfind(|it| it.0 == attribute).map(|it| it.1);
            let base = given.unwrap_or_else(|| self.starting_value(slot, attribute));
            let row = AttributeValue {
                base: Num::ZERO,
                current: Num::ZERO,
                attribute,
                flags: Flags::default(),
                grants: 1,
            };
            self.write().insert(slot, place, row);
            self.refresh(slot, attribute, Some(base), None);
            self.recompute(actor);
        }
    }

    fn starting_value(&mut self, slot: Slot, attribute: AttributeId) -> Num {
        let (catalog, actor) = (self.catalog, self.state.actor(slot));
        let call = Call::for_actor(actor.id, actor.level);
        let kind = actor.kind.get().map(|kind| &catalog.kinds[kind]);
        let table = kind.and_then(|it| it.table).map_or(&[][..], |it| &catalog.start_tables[it]);
        let own = kind.into_iter().flat_map(|it| &it.starts).find(|it| it.0 == attribute);
        match (own, table.binary_search_by_key(&attribute, |it| it.0)) {
            (Some((_, formula)), _) => self.evaluate(formula, &call),
            (None, Ok(column)) => table[column].1.at(actor.level.into()),
            (None, Err(_)) => self.evaluate(&catalog.attributes[attribute].start, &call),
        }
    }

    /// Takes back one grant of each attribute. An attribute is removed with its last grant.
    pub fn remove_attributes(&mut self, slot: Slot, ids: &[AttributeId]) {
        self.recompute(self.state.id(slot));
        for &attribute in ids {
            if let Some(row) =
                self.write().find_mut(slot, |row: &AttributeValue| row.attribute == attribute)
            {
                row.grants = row.grants.saturating_sub(1);
            }
        }
        self.write().remove(slot, |row: &AttributeValue| row.grants == 0);
        self.forget_removed_attributes();
        for &attribute in ids {
            self.mark_dependants(slot, &self.catalog.attributes[attribute].dependants);
        }
        self.recompute(self.state.id(slot));
    }
}
