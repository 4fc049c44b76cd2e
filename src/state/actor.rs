//! The fixed part of an actor.

use bytemuck::{Pod, Zeroable};

use super::heap::{Block, Row};
use crate::base::ids::*;
use crate::base::pad::{Buttons, Pad};
use crate::data::rules::Side;

/// Up to sixteen booleans; each record names its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Flags(pub u16);

impl Flags {
    #[inline]
    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    #[inline]
    pub fn set(&mut self, flag: Self, on: bool) {
        self.0 = if on { self.0 | flag.0 } else { self.0 & !flag.0 };
    }

    #[inline]
    pub fn with(mut self, flag: Self, on: bool) -> Self {
        self.set(flag, on);
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Actor {
    /// The actor's id. In a free slot it is [`ActorId::NONE`], and every other field is zero too.
    pub id: ActorId,
    pub flags: Flags,
    pub kind: Maybe<KindId>,
    /// The first frame on which one of the actor's effects can tick or expire.
    pub effects_due: u32,
    /// The first time, on the actor's clock, at which a running ability can end or pay for its
    /// channel.
    pub abilities_due: u32,
    pub pad: Pad,
    /// The buttons that were down when input was last read.
    pub held: Buttons,
    /// The buttons that had just gone down when input was last read.
    pub pressed: Buttons,
    pub clock: LocalClock,
    /// The actor cannot activate abilities before this time on its own clock.
    pub barred_until: u32,
    pub last_serial: Serial,
    /// The actor's position in its random stream.
    pub draws: u32,
    /// The execution whose end despawns the actor.
    pub tie: ExecutionHandle,
    pub level: u16,
    pub relationships: Maybe<RelationshipsId>,
    /// The player's number plus one, or zero for none. `team` is stored in the same way.
    pub(super) player: u8,
    pub(super) team: u8,
    pub(super) spare: u16,
    pub(super) block: Block,
}

impl Actor {
    /// The actor takes input, and its `on_spawn` abilities have been started.
    pub const READY: Flags = Flags(1);
    /// The actor's tags have changed since its effects' requirements were checked.
    pub const RECHECK: Flags = Flags(2);
    /// The actor has an ability with a command, so its stick history is recorded.
    pub const READS_STICK: Flags = Flags(4);
    /// The actor faces left, so stick motions are mirrored.
    pub const FACES_LEFT: Flags = Flags(8);
    /// The actor has an ability that activates while its button is held.
    pub const READS_HOLDS: Flags = Flags(16);

    pub fn is_free(&self) -> bool {
        self.id == ActorId::NONE
    }

    #[inline(always)]
    pub fn has<T: Row>(&self) -> bool {
        !self.block.list(T::LIST).is_empty()
    }

    pub fn player(&self) -> Option<Player> {
        self.player.checked_sub(1).map(Player)
    }

    pub fn set_player(&mut self, player: Player) {
        self.player = player.0.wrapping_add(1);
    }

    pub fn team(&self) -> Option<Team> {
        self.team.checked_sub(1).map(Team)
    }

    pub fn set_team(&mut self, team: Option<Team>) {
        self.team = team.map_or(0, |team| team.0.wrapping_add(1));
    }

    /// Whether `other` is on `side`, as this actor sees it.
    pub fn sees_on(&self, side: Side, other: &Self) -> bool {
        let allied = self.id == other.id || (self.team != 0 && self.team == other.team);
        match side {
            Side::Any => true,
            Side::Others => self.id != other.id,
            Side::Enemies => !allied,
            Side::Allies => allied,
        }
    }

    pub fn next_serial(&mut self) -> Serial {
        self.last_serial = Serial(self.last_serial.0.wrapping_add(1).max(1));
        self.last_serial
    }

    #[inline]
    pub fn is_stunned(&self, now: u32) -> bool {
        self.clock.is_frozen(now) || self.clock.time(now) < self.barred_until
    }
}

/// An actor's own clock: the world's, less the frames that it has been frozen for.
///
/// A freeze is booked whole when it starts, so a clock needs no work from frame to frame.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct LocalClock {
    pub lag: u32,
    /// The clock is frozen on the frames after `frozen_after`, up to and including `frozen_until`.
    pub frozen_after: u32,
    pub frozen_until: u32,
}

impl LocalClock {
    #[inline]
    pub fn time(self, now: u32) -> u32 {
        now.max(self.frozen_until).saturating_sub(self.lag)
    }

    #[inline]
    pub fn is_frozen(self, now: u32) -> bool {
        self.frozen_after < now && now <= self.frozen_until
    }

    /// Stops the clock for the `frames` after `now`. Of overlapping freezes the longer counts.
    pub fn freeze(&mut self, now: u32, frames: u32) {
        if !self.is_frozen(now) {
            self.frozen_after = now;
        }
        let booked = self.frozen_until.max(now);
        self.frozen_until = booked.max(now.saturating_add(frames));
        self.lag = self.lag.saturating_add(self.frozen_until - booked);
    }

    /// The first frame on which the clock can show `time`.
    pub fn earliest_frame(self, time: u32) -> u32 {
        time.saturating_add(self.lag)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_freezes_stop_the_clock_for_the_longer() {
        let mut clock = LocalClock::zeroed();
        clock.freeze(10, 5);
        assert!(!clock.is_frozen(10));
        clock.freeze(12, 1);
        clock.freeze(13, 4);
        assert_eq!([13, 17, 18].map(|now| clock.is_frozen(now)), [true, true, false]);
        assert_eq!([13, 17, 18].map(|now| clock.time(now)), [10, 10, 11]);
        assert_eq!(clock.earliest_frame(11), 18);
    }
}
