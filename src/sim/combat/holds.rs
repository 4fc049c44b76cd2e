//! Grabs that hold their victims, and carry them.

use super::{Combat, CombatReader};
use crate::base::ids::{ExecutionHandle, Slot};
use crate::base::math::Vec3;
use crate::base::space::Stride;
use crate::data::catalog::Grab;
use crate::sim::phase::Phase;
use crate::state::{Body, Hold, NEVER, Roster};

impl<'a> CombatReader<'a> {
    #[inline(always)]
    pub(super) fn is_carried(self, slot: Slot) -> bool {
        self.catalog.combat.has_holds && self.state.has::<Hold>(slot)
    }

    /// The grabber's body, for as long as its grabbing ability runs.
    fn holder(self, by: ExecutionHandle) -> Option<&'a Body> {
        let slot = self
            .state
            .slot(by.actor)
            .filter(|&it| self.state.is_running(by) && !self.is_benched(it))?;
        self.body(slot)
    }
}

impl Combat<'_> {
    /// Stuns a victim for as long as it is held, in place of any other stun or hold.
    pub(super) fn take_hold(
        &mut self,
        slot: Slot,
        by: ExecutionHandle,
        Grab { offset, turn, .. }: Grab,
    ) {
        if !self.state.has::<Body>(slot)
            || by.actor == self.state.id(slot)
            || self.reader().holder(by).is_none()
        {
            return;
        }
        self.interrupt(slot);
        for flag in Body::STUN_FLAGS.into_iter().filter(|&it| it != Body::HITSTUN) {
            self.set_flag(slot, flag, false);
        }
        self.set_flag(slot, Body::HITSTUN, true);
        self.bar(slot, NEVER);
        self.write().clear::<Hold>(slot);
        self.write().push(slot, Hold { offset, by, turn, spare: [0; 3] });
    }

    /// Keeps a held body stunned, or lets it go. One that a hit has stunned meanwhile keeps that
    /// stun.
    pub(super) fn keep_hold(&mut self, slot: Slot) {
        let reader = self.reader();
        let Some((hold, body)) = self.state.first::<Hold>(slot).zip(reader.body(slot)) else {
            return;
        };
        let is_felled =
            [Body::LAUNCHED, Body::DOWN, Body::CRUMPLING].into_iter().any(|it| body.flags.has(it));
        let (is_held, has_own_stun) =
            (reader.holder(hold.by).is_some(), self.state.actor(slot).barred_until != NEVER);
        if is_felled || (!is_held && has_own_stun) {
            self.write().clear::<Hold>(slot);
        } else if !is_held {
            self.recover(slot);
        } else if has_own_stun {
            self.bar(slot, NEVER);
        }
    }

    /// Brings each held body to its place, as far as the level allows.
    pub(super) fn carry_victims(&mut self) {
        self.for_each_on([Roster::of::<Hold>()], |this, slot| {
            let reader = this.reader();
            let Some((hold, body)) = this.state.first::<Hold>(slot).zip(reader.body(slot)) else {
                return;
            };
            let Some(holder) = reader.holder(hold.by) else { return };
            let (place, facing) =
                (holder.position + hold.offset.rotated(holder.facing), holder.facing + hold.turn);
            let stride =
                Stride { pushback: place - body.position, ..Stride::at(body.position, facing) };
            let footing = reader.footing(slot, body, &stride, false);
            this.edit_body(slot, |body| {
                (body.position, body.velocity, body.push_frames) = (footing.position, Vec3::ZERO, 0)
            });
            this.set_facing(slot, facing);
            this.set_flag(slot, Body::AIRBORNE, !footing.grounded);
            this.set_surface(slot, footing.surface);
            if !footing.grounded {
                this.track_fall(slot, stride.position);
            }
            this.restart_fall(slot);
        });
    }
}
