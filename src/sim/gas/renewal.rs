//! Strips an actor of everything, so that it can restart as another kind under the same id.

use super::Gas;
use crate::base::ids::{AttributeId, KindId, Slot};
use crate::base::math::Num;
use crate::sim::outputs::{EffectChange, EndReason};
use crate::state::{
    ActiveCooldown, ActiveEffect, Actor, AttributeValue, Grant, Press, SetGrant, Stat, StickMove,
    TagCount,
};

impl Gas<'_> {
    /// Takes away all that an actor has and is doing. Call it inside a change, so that nothing dies
    /// of losing its attributes.
    pub fn strip(&mut self, slot: Slot) {
        self.set_ready(slot, false);
        self.end_where(slot, EndReason::Despawned, |_| true);
        while let Some(grant) = self.state.row::<SetGrant>(slot, 0) {
            self.revoke(slot, &grant);
        }
        while let Some(effect) = self.state.row::<ActiveEffect>(slot, 0) {
            self.drop_effect(slot, effect.serial, EffectChange::Removed);
        }
        self.write().clear::<Grant>(slot);
        self.write().clear::<ActiveCooldown>(slot);
        self.write().clear::<Press>(slot);
        self.write().clear::<StickMove>(slot);
        while let Some(stat) = self.state.row::<Stat>(slot, 0) {
            self.set_stat(slot, stat.tag, 0);
        }
        while let Some(held) = self.state.find(slot, |it: &TagCount| it.loose > 0) {
            self.remove_loose_tag(slot, held.tag);
        }
        while let Some(row) = self.state.row::<AttributeValue>(slot, 0) {
            self.remove_attributes(slot, &[row.attribute]);
        }
    }

    /// Gives an actor that has been stripped a kind, and all that this starts with.
    pub fn start_over(&mut self, slot: Slot, kind: Option<KindId>, level: Option<u16>) {
        let definition = kind.map(|kind| &self.catalog.kinds[kind]);
        let actor = self.write().actor_mut(slot);
        (actor.kind, actor.next_kind) = (kind.into(), None.into());
        actor.level = level.or(definition.map(|it| it.level)).unwrap_or(1);
        actor.relationships = definition.and_then(|it| it.relationships).into();
        actor.flags = actor.flags.with(Actor::READS_STICK, false).with(Actor::READS_HOLDS, false);
        self.initialize_actor(slot, &[]);
    }

    pub fn set_next_kind(&mut self, slot: Slot, kind: KindId) {
        self.write().actor_mut(slot).next_kind = Some(kind).into();
    }

    pub fn set_vacant(&mut self, slot: Slot, is_vacant: bool) {
        self.write().actor_mut(slot).flags.set(Actor::VACANT, is_vacant);
    }

    /// Writes a saved base value. Call it inside a change: the bounds may rest on values that are
    /// still to come, so they apply only when that ends.
    pub fn load_base(&mut self, slot: Slot, attribute: AttributeId, base: Num) {
        if self.catalog.attributes[attribute].meta.is_none()
            && let Some(row) =
                self.write().find_mut(slot, |it: &AttributeValue| it.attribute == attribute)
        {
            row.base = base;
            self.mark_dirty(slot, attribute);
            self.mark_dependants(slot, &self.catalog.attributes[attribute].dependants);
        }
    }
}
