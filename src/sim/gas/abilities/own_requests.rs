//! Requests that an activation makes for its own actor, such as a buff on itself.
//!
//! They normally wait for their phase, like any request. They are served at once if the actor
//! activates another ability first, or if they may replace something that the activation removed.

use crate::base::ids::{Index, Slot};
use crate::sim::gas::{Gas, MAX_CHAIN};
use crate::state::{ChangeRequest, EffectRequest};

impl Gas<'_> {
    /// Starts the phase in which abilities are activated.
    #[inline]
    pub(super) fn begin_activations(&mut self) {
        let phase = &mut self.scratch.activations;
        phase.first_effect = self.state.effects.all().len();
        phase.first_change = self.state.changes.all().len();
        phase.started.clear();
    }

    #[inline]
    pub(super) fn note_start(&mut self, slot: Slot) {
        let started = &mut self.scratch.activations.started;
        if started.len() <= slot.index() / 64 {
            started.resize(slot.index() / 64 + 1, 0);
        }
        started[slot.index() / 64] |= 1 << (slot.index() % 64);
    }

    /// Whether the actor has started an ability on this frame.
    #[inline]
    pub(super) fn has_started(&self, slot: Slot) -> bool {
        let bits = self.scratch.activations.started.get(slot.index() / 64);
        bits.is_some_and(|bits| bits >> (slot.index() % 64) & 1 == 1)
    }

    /// Serves the grants, effects and removals that this frame's activations of an actor have asked
    /// for that actor, and their follow-ups.
    #[inline(never)]
    pub(super) fn serve_own_requests(&mut self, slot: Slot) {
        let (actor, phase) = (self.state.id(slot), &self.scratch.activations);
        let (first_effect, first_change) = (phase.first_effect, phase.first_change);
        let is_own_change = |it: &ChangeRequest| {
            [it.actor, it.source] == [actor; 2] && it.op != ChangeRequest::DESPAWN
        };
        let is_own = |it: &EffectRequest| [it.context.target, it.context.source] == [actor; 2];
        if !(self.state.changes.all().iter().skip(first_change).any(is_own_change)
            || self.state.effects.all().iter().skip(first_effect).any(is_own))
        {
            return;
        }
        // Capture the queued hits' values first, so that a shot which heats its gun is not spread
        // by its own heat.
        self.host.fix_pending_hits(self, slot);
        let mut end = self.state.changes.all().len();
        while let Some(request) =
            self.write().changes().take_among(first_change..end, is_own_change)
        {
            end -= 1;
            self.serve_change(&request);
        }
        for links in 0..MAX_CHAIN {
            let asked = self.state.effects.all().len();
            let mut end = asked;
            while let Some(request) = self.write().effects().take_among(first_effect..end, is_own) {
                end -= 1;
                self.serve_effect(&request, links);
            }
            self.end_dispel();
            if end == asked {
                break;
            }
        }
    }
}
