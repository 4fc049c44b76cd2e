//! The level that an ability starts at, and which of its grants that comes from.

use std::cmp::Reverse;

use crate::base::ids::{AbilityId, ActorId, Serial, Slot};
use crate::data::catalog::AbilityGrant;
use crate::sim::gas::{Call, Reader};
use crate::state::{ActivationRequest, Grant};

impl Reader<'_> {
    /// The grant that serves a request: the one that it names, or else the oldest of the highest
    /// level.
    #[inline]
    pub(super) fn grant_for(self, slot: Slot, request: &ActivationRequest) -> Option<Grant> {
        let mut grants = self.state.rows::<Grant>(slot).iter().filter(|it| request.is_for(it));
        match request.grant {
            Serial::NONE => grants.min_by_key(|it| Reverse(it.level)).copied(),
            _ => grants.next().copied(),
        }
    }

    /// The level that a grant's ability would start at now.
    #[inline]
    pub fn grant_level(self, slot: Slot, grant: &Grant) -> u16 {
        self.catalog.abilities[grant.ability].level.as_ref().map_or(grant.level, |formula| {
            self.count(formula, &Call::for_actor(self.state.id(slot), grant.level), 0)
        })
    }

    /// The level that an ability would start at now, if the actor has it.
    pub fn level_of(self, slot: Slot, ability: AbilityId) -> Option<u16> {
        let grants = self.state.rows::<Grant>(slot).iter().filter(|it| it.ability == ability);
        Some(self.grant_level(slot, grants.max_by_key(|it| (it.is_usable(), it.level))?))
    }

    /// The level at which an ability is given by something of this `source` and `level`.
    pub(super) fn granted_level(
        self,
        slot: Slot,
        given: &AbilityGrant,
        source: ActorId,
        level: u16,
    ) -> u16 {
        let call = Call { source, ..Call::for_actor(self.state.id(slot), level) };
        given.level.as_ref().map_or(level, |formula| self.count(formula, &call, 0))
    }
}

impl Grant {
    /// Whether a press goes to this grant and not to `other`, which has the same ability on the
    /// same button. One press must not spend two uses, and the higher level is the one to cast.
    #[inline]
    pub fn outranks(&self, other: &Self) -> bool {
        self.ability == other.ability
            && self.input == other.input
            && self.is_usable()
            && (self.level, other.serial) > (other.level, self.serial)
    }
}
