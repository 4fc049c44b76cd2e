//! Helper methods on the rows of an actor's lists.

use super::{
    ActiveEffect, AttributeValue, Body, Execution, Flags, Grant, LocalClock, Playback, State,
    TagCount, Zone,
};
use crate::base::ids::{AttributeId, ExecutionHandle, HitId, Index, Slot, TagId};
use crate::data::catalog::{FrameRange, HoldsTags, Section, Tables, TagRange};
use crate::data::rules::{Contact, Group, StackBy};

impl HoldsTags for [TagCount] {
    #[inline]
    fn find_in(&self, range: TagRange) -> Option<TagId> {
        self.iter().map(|row| row.tag).find(|&tag| range.contains(tag))
    }
}

impl AttributeValue {
    /// The index of an attribute among an actor's, or as `Err` the index where it would go.
    #[inline(always)]
    pub fn place(rows: &[Self], id: AttributeId) -> Result<usize, usize> {
        // The default set is numbered first, so its attributes are found without a search.
        match rows.get(id.index()) {
            Some(row) if row.attribute == id => Ok(id.index()),
            _ => rows.binary_search_by_key(&id, |row| row.attribute),
        }
    }

    #[inline(always)]
    pub fn find(rows: &[Self], id: AttributeId) -> Option<(usize, &Self)> {
        let place = Self::place(rows, id).ok()?;
        Some((place, rows.get(place)?))
    }
}

impl Body {
    pub const STUNNED: Flags = Flags(Self::HITSTUN.0 | Self::BLOCKSTUN.0 | Self::DOWN.0);
    /// Each flag that goes when a stun ends.
    pub const STUN_FLAGS: [Flags; 7] = [
        Self::HITSTUN,
        Self::BLOCKSTUN,
        Self::DOWN,
        Self::LAUNCHED,
        Self::MAY_RECOVER,
        Self::CRUMPLING,
        Self::SPLATTED,
    ];
}

impl Grant {
    #[inline]
    pub fn is_usable(&self) -> bool {
        !self.flags.has(Self::RETIRED)
    }
}

impl ActiveEffect {
    pub fn is_in_force(&self) -> bool {
        self.flags.has(Self::IN_FORCE)
    }

    /// The first frame on which the effect can run or end, given its actor's clock.
    #[inline(always)]
    pub fn due(&self, clock: LocalClock, now: u32) -> u32 {
        let due = self.ends.min(self.next_run);
        match self.flags.has(Self::ON_ACTOR_CLOCK) {
            false => due,
            // A freeze holds back what is still to come, not what is due already.
            true if due <= clock.time(now) => now,
            true => clock.earliest_frame(due),
        }
    }

    pub fn is_of_aura(&self) -> bool {
        self.flags.has(Self::OF_AURA)
    }

    pub fn is_tied_to(&self, execution: ExecutionHandle) -> bool {
        self.flags.has(Self::TIED_TO_SOURCE)
            && (self.source, self.tie) == (execution.actor, execution.serial)
    }

    /// Whether two applications of an effect that stacks `by` this belong on one stack.
    #[inline]
    pub fn stacks_with(&self, other: &Self, by: StackBy) -> bool {
        let is_tied = self.flags.has(Self::TIED_TO_SOURCE);
        (self.effect, self.tie, is_tied)
            == (other.effect, other.tie, other.flags.has(Self::TIED_TO_SOURCE))
            && self.is_of_aura() == other.is_of_aura()
            && (self.source == other.source || (by == StackBy::Target && !is_tied))
    }
}

impl Execution {
    /// The earlier of the execution's end and its next channel payment.
    pub fn due(&self) -> u32 {
        self.ends.min(self.next_payment)
    }

    pub fn group(&self) -> Group {
        match (self.flags.has(Self::BLOCKING), self.flags.has(Self::REPLACEABLE)) {
            (true, _) => Group::Blocking,
            (_, true) => Group::Replaceable,
            _ => Group::Independent,
        }
    }

    pub fn set_group(&mut self, group: Group) {
        self.flags.set(Self::BLOCKING, group == Group::Blocking);
        self.flags.set(Self::REPLACEABLE, group == Group::Replaceable);
    }

    pub fn is_cancellable(&self) -> bool {
        self.flags.has(Self::CANCELLABLE)
    }
}

impl Playback {
    /// Play rates snap to this many parts, so positions are exact.
    pub const UNIT: u32 = 10_000;

    /// The current frame of the section, counted from 1.
    pub fn frame(&self) -> u16 {
        self.position.div_ceil(Self::UNIT).max(1) as u16
    }

    /// The section's frames that the latest advance covered, wholly or in part.
    pub fn touched(&self) -> FrameRange {
        let first = (self.before / Self::UNIT + 1) as u16;
        FrameRange { first: first.min(self.frame()), last: self.frame() }
    }

    /// The section's frames that the latest advance was the first to reach. The range may be empty.
    pub fn entered(&self) -> FrameRange {
        FrameRange { first: (self.before.div_ceil(Self::UNIT) + 1) as u16, last: self.frame() }
    }

    /// One bit for each of the section's windows that should be open at this point.
    #[inline]
    pub fn open_windows(&self, section: &Section) -> u32 {
        let (hit, blocked) = (self.flags.has(Self::HIT), self.flags.has(Self::BLOCKED));
        let happened = |contact: &Contact| match contact {
            Contact::Whiff => !hit && !blocked,
            Contact::Hit => hit,
            Contact::Block => blocked,
        };
        section.windows.iter().enumerate().fold(0, |bits, (index, window)| {
            let open = window.frames.overlaps(self.touched())
                && (window.on.is_empty() || window.on.iter().any(happened));
            bits | u32::from(open) << index
        })
    }
}

impl State {
    /// Each tag that an actor's effects, abilities, windows, body and projectiles grant, once for
    /// each grant.
    pub fn granted_tags(&self, catalog: &Tables, slot: Slot) -> Vec<TagId> {
        let in_force = self.rows::<ActiveEffect>(slot).iter().filter(|it| it.is_in_force());
        let of_effects = in_force.flat_map(|it| &catalog.effects[it.effect].grants_tags);
        let of_runs = self
            .rows::<Execution>(slot)
            .iter()
            .flat_map(|it| &catalog.abilities[it.ability].owned_tags);
        let of_windows = self.rows::<Playback>(slot).iter().flat_map(|playback| {
            let section =
                catalog.timelines[playback.timeline].sections.get(usize::from(playback.section));
            let windows = section.into_iter().flat_map(|it| it.windows.iter().zip(0..));
            windows.filter(|(_, bit)| playback.windows >> bit & 1 == 1).flat_map(|it| &it.0.tags)
        });
        let of_body = self.rows::<Body>(slot).iter().flat_map(|body| {
            let tags = catalog.combat.flag_tags.iter().zip(0..);
            tags.filter(|(_, bit)| body.flags.has(Flags(1 << bit))).flat_map(|it| it.0)
        });
        let of_projectiles = self.owner_tags(catalog, slot).map(|it| it.1);
        of_effects
            .chain(of_runs)
            .chain(of_windows)
            .chain(of_body)
            .copied()
            .chain(self.rows::<Zone>(slot).iter().map(|it| it.tag))
            .chain(of_projectiles)
            .collect()
    }

    /// The `owner_tag` of each of an actor's projectiles and areas that has one.
    pub fn owner_tags(&self, catalog: &Tables, slot: Slot) -> impl Iterator<Item = (HitId, TagId)> {
        let own = self.projectiles.iter().filter(move |it| it.context.source == self.id(slot));
        own.filter_map(|it| Some((it.hit, catalog.combat.hits[it.hit].owner_tag?)))
    }
}
