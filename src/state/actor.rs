//! An actor's record, which is its fixed-size part. Its lists are in `lists.rs`.

use super::field::{Deadline, Derived, Nested, PlusOne};
use super::schema::{records, schema};
use super::{Flags, NEVER, Schema};
use crate::base::ids::*;
use crate::base::pad::{Buttons, Pad};
use crate::data::rules::Side;

/// An actor's serials would wrap soon after this, and then two things could share one.
const LAST_SERIAL: Serial = Serial(0xF000_0000);

records! {
    #[repr(align(8))]
    struct Actor {
        /// The actor's id. In a free slot it is [`ActorId::NONE`], and every other field is zero
        /// too.
        id: ActorId = "id",
        flags: Flags = "flags" => {
            /// The actor takes input, and its `on_spawn` abilities have been started.
            READY = 1 "ready",
            /// The actor's tags have changed since its effects' requirements were checked.
            RECHECK = 2 "recheck",
            /// The actor has an ability with a command, so its stick history is recorded.
            READS_STICK = 4 "reads stick",
            /// The actor faces left, so stick motions are mirrored.
            FACES_LEFT = 8 "faces left",
            /// The actor has an ability that activates while its button is held.
            READS_HOLDS = 16 "reads holds",
            /// Something that must not be lost has been put off. See `sim/gas/deferred.rs`.
            DEFERRED = 32 "deferred",
            /// The actor's despawn found no room in its queue.
            LEAVING = 64 "leaving",
            /// A change to the actor's attributes is held open until what it restarted, such as a
            /// passive, has acted. See `sim/gas/attributes/change.rs`.
            AWAITS_PASSIVES = 128 "awaits passives",
            /// The actor has taken a lethal blow while kills counted, or while they did not.
            FELL_SCORED = 256 "fell scored",
            FELL_UNSCORED = 512 "fell unscored",
            /// The actor is a player's, and nobody has the seat.
            VACANT = 1024 "vacant",
            /// Slow motion skips the next frame for the actor and its projectiles.
            PAUSED = 2048 "paused",
        },
        kind: Maybe<KindId> = "kind",
        /// The first frame on which one of the actor's effects can tick or expire.
        effects_due: u32 = Derived("effects due"),
        /// The first time, on the actor's clock, at which a running ability can end or pay for its
        /// channel.
        abilities_due: u32 = Derived("abilities due"),
        pad: Pad = Nested,
        /// The buttons that were down when input was last read.
        held: Buttons = "held",
        /// The buttons that have gone down on this frame, until running abilities have seen them.
        pressed: Buttons = "pressed",
        clock: LocalClock = Nested,
        /// The actor cannot activate abilities before this time on its own clock.
        barred_until: u32 = Deadline("barred until"),
        last_serial: Serial = "last serial",
        /// The actor's position in its random stream.
        draws: u32 = "draws",
        /// The execution whose end despawns the actor.
        tie: ExecutionHandle = ["tied to", "tie"],
        level: u16 = "level",
        relationships: Maybe<RelationshipsId> = Derived("relationships"),
        player_plus_one: u8 = PlusOne("player"),
        team_plus_one: u8 = PlusOne("team"),
        /// The kind that the actor has been asked to change to.
        next_kind: Maybe<KindId> = "next kind",
        /// The actor whose `spawn` action made this one.
        summoner: ActorId = "summoner",
    }

    /// An actor's own clock: the world's, less the frames that it has been frozen for.
    ///
    /// A freeze's whole length is added to `lag` when it starts, so a clock needs no work from
    /// frame to frame.
    struct LocalClock {
        lag: u32 = "lag",
        /// The clock is frozen on the frames after `frozen_after`, up to and including
        /// `frozen_until`.
        frozen_after: u32 = "frozen after",
        frozen_until: u32 = "frozen until",
    }
}

pub(super) const ACTOR_WORDS: usize = size_of::<Actor>() / 8;

pub(crate) static ACTOR: Schema = schema!(Actor {
    name: "actor",
    storage: Stored,
    cleared_by: Despawn,
    limit: ("records", |_| 1),
    key: Shared(&[]),
    check: |it, Place { state, slot, .. }| {
        let seat = slot.0.checked_sub(1).filter(|&seat| seat < state.header.players);
        it.player().map(|player| player.0.into()) == seat
            && state.slot(it.id) == Some(slot)
            && it.id.spawn_number().is_some_and(|number| number <= state.header.spawns)
            && it.last_serial <= LAST_SERIAL
            && it.clock.time(state.now()) <= state.now()
    },
});

impl Actor {
    #[inline]
    pub fn is_free(&self) -> bool {
        bytemuck::must_cast::<_, u32>(self.id) == 0
    }

    pub fn player(&self) -> Option<Player> {
        self.player_plus_one.checked_sub(1).map(Player)
    }

    pub fn set_player(&mut self, player: Player) {
        self.player_plus_one = player.0.wrapping_add(1);
    }

    pub fn team(&self) -> Option<Team> {
        self.team_plus_one.checked_sub(1).map(Team)
    }

    pub fn set_team(&mut self, team: Option<Team>) {
        self.team_plus_one = team.map_or(0, |team| team.0.wrapping_add(1));
    }

    /// Whether `other` is on `side`, as this actor sees it.
    pub fn sees_on(&self, side: Side, other: &Self) -> bool {
        let allied = self.id == other.id
            || (self.team_plus_one != 0 && self.team_plus_one == other.team_plus_one);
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

    /// The first frame on which one of the actor's effects or abilities can run or end.
    #[inline(always)]
    pub fn next_due(&self) -> u32 {
        let of_abilities = match self.clock.earliest_frame(self.abilities_due) {
            _ if self.is_free() => return NEVER,
            // A frozen clock already shows the time at which it will resume.
            frame if frame <= self.clock.frozen_until => 0,
            frame => frame,
        };
        self.effects_due.min(of_abilities)
    }

    #[inline(always)]
    pub fn has_ability_due(&self, now: u32) -> bool {
        self.abilities_due <= self.clock.time(now)
    }

    #[inline]
    pub fn is_stunned(&self, now: u32) -> bool {
        self.clock.is_frozen(now) || self.clock.time(now) < self.barred_until
    }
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

    /// Ends a freeze after `now`, and gives back the frames that were booked for it.
    pub fn thaw(&mut self, now: u32) {
        let unused = self.frozen_until.saturating_sub(now);
        (self.frozen_until, self.lag) =
            (self.frozen_until - unused, self.lag.saturating_sub(unused));
    }

    /// The first frame on which the clock can show `time`.
    #[inline]
    pub fn earliest_frame(self, time: u32) -> u32 {
        time.saturating_add(self.lag)
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;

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
