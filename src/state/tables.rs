//! The tables and queues that belong to no actor. A new table is one more declaration here.

use super::container::{Container, One};
use super::field::{Deadline, Nested, Padding};
use super::schema::{records, tables};
use super::{
    ActivationRequest, ChangeRequest, CommitRequest, Context, EffectRequest, EndRequest,
    EventRequest, Flags, HitRequest, LAST_FRAME, Queue, SignalRequest, UserWord, Word,
};
use crate::base::ids::*;
use crate::base::math::{Angle, Num, Vec3};
use crate::data::catalog::{MAX_LENGTH, MAX_PIERCED};

/// The size of the score table, which has room for every possible team.
const TEAMS: usize = 256;

/// The most kills that the feed keeps.
pub(crate) const FEED_LENGTH: usize = 8;

records! {
    #[repr(align(8))]
    struct Header {
        seed: u64 = "seed",
        /// The frame being stepped, or between steps the next one.
        frame: u32 = "frame",
        /// How many actors there have ever been, the game's and the players' included.
        spawns: u32 = "spawns",
        players: u16 = "players",
        spare: [u16; 3] = Padding,
    }

    /// The slot of an actor whose id does not contain it. See [`ActorId::of_spawn`].
    #[repr(align(8))]
    struct LateActor {
        id: ActorId = "id",
        slot: u16 = "slot",
        spare: u16 = Padding,
    }

    /// A projectile or an area.
    #[repr(align(8))]
    struct Projectile {
        /// The context of the launch, with the source's attributes as they were captured then.
        context: Context = Nested,
        position: Vec3 = "position",
        previous: Vec3 = "previous",
        velocity: Vec3 = "velocity",
        /// The radius, lifetime and period that the hit's formulas gave at the launch. Where the
        /// hit has a plain number, that is used instead.
        radius: Num = "radius",
        lifetime: u32 = "lifetime",
        period: u32 = "period",
        pierced: [ActorId; MAX_PIERCED] = "pierced",
        /// The projectile's serial, from its owner's counter.
        serial: Serial = "serial",
        /// The frames since the launch.
        age: u32 = "age",
        /// The durability that clashes have taken, and the hits that have been made.
        wear: u16 = "wear",
        hits: u16 = "hits",
        /// The frames until it flies on after one of its hits.
        waits: u16 = "waits",
        spare: u16 = Padding,
        hit: HitId = "hit",
        facing: Angle = "facing",
        /// The owner's team at launch plus one, or zero for none.
        team: u8 = "side",
        /// Whether the projectile is removed once this frame's hits are collected. This is never
        /// set between frames.
        spent: u8 = Padding,
        flags: Flags = "flags" => {
            /// The area is what a projectile left.
            SPLASHED = 1 "splashed",
            /// The projectile follows its context's target, and touches nobody else.
            HOMING = 2 "homing",
            /// The projectile is on its way back to its owner.
            RETURNING = 4 "returning",
            /// The projectile turns toward its context's target at its `turn_rate`.
            SEEKING = 8 "seeking",
        },
    }

    /// The state of the match, in a game that has modes.
    #[repr(align(8))]
    struct Match {
        /// The frame on which loading ends.
        loads_at: u32 = Deadline("loads at"),
        /// The frames that have counted toward the time limit.
        clock: u32 = "clock",
        mode: Maybe<ModeId> = "mode",
        /// The mode to change to, with `CHANGING`.
        next_mode: Maybe<ModeId> = "next mode",
        flags: Flags = "flags" => {
            LOADED = 1 "loaded",
            DECIDED = 2 "decided",
            CHANGING = 4 "changing",
        },
        /// Once `DECIDED` is set: the winning team's number plus one, or zero for a draw.
        winner: u16 = "winner",
        /// The index, among the mode's phases, of the one to start next.
        next_phase: u16 = "next phase",
        spare: [u16; 3] = Padding,
    }

    /// One team's score.
    #[repr(align(8))]
    struct Score {
        points: i32 = "",
        team: Team = "team",
        spare: [u8; 3] = Padding,
    }

    /// A group of the mode's actors that is to be put back as it began.
    #[repr(align(8))]
    struct Reset {
        group: TagId = "group",
        spare: [u16; 3] = Padding,
    }

    /// One entry of the kill feed.
    #[repr(align(8))]
    struct Kill {
        frame: u32 = "frame",
        killer: ActorId = "killer",
        victim: ActorId = "victim",
        spare: u32 = Padding,
    }
}

tables! {
    header: One<Header> of Gas {
        name: "header",
        storage: Stored,
        cleared_by: Nothing,
        limit: ("headers", |_| 1),
        key: Shared(&[]),
        check: |it, _| it.frame <= LAST_FRAME && it.spawns <= ActorId::MAX_SPAWNS,
    }

    late_actors: Vec<LateActor> of Gas {
        name: "late actor",
        storage: Derived,
        cleared_by: Nothing,
        limit: ("actors", |it| it.limits.actors.into()),
        key: Sorted(&["id"]),
        check: |it, place| {
            it.id.is_late() && place.state.actors.get(usize::from(it.slot)).map(|it| it.id) == Some(it.id)
        },
    }

    /// The game's own state for the whole match.
    game_state: Vec<UserWord> of Game {
        name: "own state",
        storage: Opaque,
        cleared_by: Nothing,
        limit: ("words", |it| it.user.global),
        key: Shared(&[]),
        check: |_, _| true,
    }

    /// The game's own set-up and input for each player.
    seats: Vec<UserWord> of Game {
        name: "own set-up",
        storage: Opaque,
        cleared_by: Nothing,
        limit: ("words", |it| it.user.seats()),
        key: Shared(&[]),
        check: |_, _| true,
    }

    /// The projectiles and areas, in order of launch.
    projectiles: Vec<Projectile> of Combat {
        name: "projectile",
        storage: Stored,
        cleared_by: ModeChange,
        limit: ("projectiles", |it| it.limits.projectiles.into()),
        key: Shared(&["hit", "source", "serial"]),
        check: |it, _| (Num::ZERO..=MAX_LENGTH.into()).contains(&it.radius),
    }

    /// The match's record. The table is empty until a mode is first requested.
    matches: Vec<Match> of Flow {
        name: "mode",
        storage: Stored,
        cleared_by: Nothing,
        limit: ("modes", |_| 1),
        key: Shared(&[]),
        check: |it, _| usize::from(it.winner) <= TEAMS,
    }

    scores: Vec<Score> of Flow {
        name: "score",
        storage: Stored,
        cleared_by: ModeChange,
        limit: ("scores", |_| TEAMS),
        key: Sorted(&["team"]),
        check: |_, _| true,
    }

    /// The kill feed, oldest first.
    kills: Vec<Kill> of Flow {
        name: "kill",
        storage: Stored,
        cleared_by: ModeChange,
        limit: ("kills", |_| FEED_LENGTH),
        key: Shared(&[]),
        check: |_, _| true,
    }

    resets: Vec<Reset> of Flow {
        name: "waiting reset",
        storage: Stored,
        cleared_by: ModeChange,
        limit: ("resets", |it| it.catalog.tags.len()),
        key: Unique(&["group"]),
        check: |_, _| true,
    }

    changes: Queue<ChangeRequest> of Gas {
        name: "waiting change",
        storage: Stored,
        cleared_by: Nothing,
        limit: ("requests", |it| it.limits.request_capacity()),
        key: Shared(&[]),
        check: |it, _| {
            it.op != ChangeRequest::GRANT || it.set.get().is_some() != it.ability.get().is_some()
        },
    }

    ends: Queue<EndRequest> of Gas {
        name: "waiting end",
        storage: Stored,
        cleared_by: Nothing,
        limit: ("requests", |it| it.limits.request_capacity()),
        key: Shared(&[]),
        check: |_, _| true,
    }

    /// The activations that events and tags have asked for. They are served on the next frame. Past
    /// `limits.requests`, there is room for each actor's death.
    triggers: Queue<ActivationRequest> of Gas {
        name: "waiting trigger",
        storage: Stored,
        cleared_by: Nothing,
        limit: ("requests", |it| it.limits.request_capacity() + usize::from(it.limits.actors) + 1),
        key: Shared(&[]),
        check: |_, _| true,
    }

    activations: Queue<ActivationRequest> of Gas {
        name: "waiting activation",
        storage: Stored,
        cleared_by: Nothing,
        limit: ("requests", |it| it.limits.request_capacity()),
        key: Shared(&[]),
        check: |_, _| true,
    }

    signals: Queue<SignalRequest> of Gas {
        name: "waiting signal",
        storage: Stored,
        cleared_by: Nothing,
        limit: ("requests", |it| it.limits.request_capacity()),
        key: Shared(&[]),
        check: |_, _| true,
    }

    commits: Queue<CommitRequest> of Gas {
        name: "waiting commit",
        storage: Stored,
        cleared_by: Nothing,
        limit: ("requests", |it| it.limits.request_capacity()),
        key: Shared(&[]),
        check: |_, _| true,
    }

    hits: Queue<HitRequest> of Combat {
        name: "waiting hit",
        storage: Stored,
        cleared_by: ModeChange,
        limit: ("requests", |it| it.limits.request_capacity()),
        key: Shared(&[]),
        check: |_, _| true,
    }

    effects: Queue<EffectRequest> of Gas {
        name: "waiting effect",
        storage: Stored,
        cleared_by: Nothing,
        limit: ("requests", |it| it.limits.request_capacity()),
        key: Shared(&[]),
        check: |_, _| true,
        ignores: |it, field| match field {
            "effect" => ![EffectRequest::APPLY, EffectRequest::REMOVE_EFFECT].contains(&it.op),
            "tag" => it.op != EffectRequest::REMOVE_TAGGED,
            _ => false,
        },
    }

    /// Past `limits.requests`, there is room for each actor's lethal event, and for one of each
    /// event to the game actor.
    events: Queue<EventRequest> of Gas {
        name: "waiting event",
        storage: Stored,
        cleared_by: Nothing,
        limit: ("requests", |it| {
            it.limits.request_capacity() + usize::from(it.limits.actors) + it.catalog.tags.len()
        }),
        key: Shared(&[]),
        check: |_, _| true,
    }
}
