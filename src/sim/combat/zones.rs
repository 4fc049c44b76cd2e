//! The tags that a body gets from the surface under it, and from the volumes that it is in.

use super::{BODIES, Combat, CombatReader};
use crate::base::ids::{Slot, TagId};
use crate::base::math::Num;
use crate::base::space::Bounds;
use crate::data::catalog::Volume;
use crate::sim::phase::Phase;
use crate::state::{Context, Flags, Zone};

impl<'a> CombatReader<'a> {
    /// Of the `wanted` volumes that a body is in, the one with the lowest tag id. With `is_swept`,
    /// a volume that it has just passed right through counts too. Volumes ignore ghosts.
    fn volume_at(
        self,
        slot: Slot,
        is_swept: bool,
        wanted: impl Fn(TagId) -> bool,
    ) -> Option<&'a Volume> {
        let body = self.body(slot).filter(|it| !self.is_intangible(slot, it))?;
        let (level, shape, mut first) = (self.level(), self.cylinder(slot, body), None::<&Volume>);
        let from = if is_swept { body.previous } else { body.position };
        let mut axis = Bounds::around(from, shape.feet, Num::ZERO);
        axis.max.y += shape.height;
        self.scratch.allows(0).then_some(())?;
        let work = level.volume_tree.search(&axis, |index| {
            let volume = &level.volumes[index];
            if first.is_none_or(|it| volume.tag < it.tag)
                && wanted(volume.tag)
                && (volume.holds(shape) || volume.is_crossed(shape, from))
            {
                first = Some(volume);
            }
        });
        self.scratch.allows(work * (16 + self.state.count::<Zone>(slot)));
        first
    }
}

impl Combat<'_> {
    #[inline]
    pub(super) fn set_surface(&mut self, slot: Slot, surface: Option<TagId>) {
        let old = self.state.find(slot, |it: &Zone| it.flags.has(Zone::SURFACE));
        // A game's own controller may name any tag, or one that the rules lack.
        if old.map(|it| it.tag) != surface
            && surface.is_none_or(|it| self.catalog.tags.get(it).is_some())
        {
            // Add the new tag first, so that a parent tag of both surfaces is never lost in
            // between.
            surface.into_iter().for_each(|it| self.enter_zone(slot, it, Zone::SURFACE));
            old.into_iter().for_each(|it| self.leave_zone(slot, it));
        }
    }

    /// Gives and takes the tags of volumes, and sends their events.
    pub(super) fn update_volumes(&mut self) {
        self.for_each_awake([BODIES], |this, slot| {
            let level = this.state.level(this.catalog);
            while let Some(left) = this.state.find(slot, |zone: &Zone| {
                !zone.flags.has(Zone::SURFACE)
                    && this.reader().volume_at(slot, false, |it| it == zone.tag).is_none()
            }) {
                this.leave_zone(slot, left);
                this.scratch.allows(level.volumes.len());
                let volume = level.volumes.iter().find(|it| it.tag == left.tag);
                this.announce(slot, volume.and_then(|it| it.leave_event));
            }
            let is_new = |this: &Self, tag| {
                this.state
                    .find(slot, |it: &Zone| it.tag == tag && !it.flags.has(Zone::SURFACE))
                    .is_none()
            };
            while let Some((tag, event)) = this
                .reader()
                .volume_at(slot, true, |it| is_new(this, it))
                .map(|it| (it.tag, it.enter_event))
            {
                this.enter_zone(slot, tag, Flags::default());
                this.announce(slot, event);
            }
        });
    }

    /// Takes away all the tags of a body's place, with no event.
    pub(super) fn leave_zones(&mut self, slot: Slot) {
        while let Some(zone) = self.state.row(slot, 0) {
            self.leave_zone(slot, zone);
        }
    }

    fn announce(&mut self, slot: Slot, event: Option<TagId>) {
        let actor = self.state.id(slot);
        event.into_iter().for_each(|it| {
            _ = self.send_event(actor, it, &Context::between(actor, actor), Num::ZERO)
        });
    }

    fn enter_zone(&mut self, slot: Slot, tag: TagId, flags: Flags) {
        self.write().push(slot, Zone { tag, flags, spare: 0 });
        self.add_tags(slot, &[tag]);
        let actor = self.state.id(slot);
        self.recompute(actor);
    }

    fn leave_zone(&mut self, slot: Slot, zone: Zone) {
        self.write().remove(slot, |it: &Zone| *it == zone);
        self.remove_tags(slot, &[zone.tag]);
        let actor = self.state.id(slot);
        self.recompute(actor);
    }
}
