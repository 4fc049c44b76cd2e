//! The lists that each actor has. A new list is one more declaration here.
//!
//! They lie in an actor's block in this order. The more often a list's length changes, the later
//! it comes, so that fewer words have to move.

use super::field::{Deadline, Derived, Padding, PlusOne};
use super::schema::lists;
use super::{Flags, HitGroup, VALUE_SLOTS, Word};
use crate::base::ids::*;
use crate::base::math::{Angle, Num, Vec3};
use crate::base::navmesh::Path;
use crate::base::pad::Buttons;

/// The most stick moves that an actor remembers.
pub(crate) const STICK_HISTORY: usize = 24;

lists! {
    /// One attribute of an actor.
    struct AttributeValue {
        current: Num = "",
        base: Num = "base",
        attribute: AttributeId = "attribute",
        flags: Flags = "flags" => {
            /// The attribute is waiting to be recomputed. This is never set between requests.
            MARKED = 1 "marked",
            EMPTY = 2 "empty",
            FULL = 4 "full",
            /// The attribute is part of a change that has not ended. This is never set between
            /// phases.
            CHANGING = 8 "changing",
        },
        /// How many times the attribute's set has been granted. The row goes when this reaches
        /// zero.
        grants: u32 = "grants",
    }
    list of Gas {
        name: "attribute",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("attributes", |it| it.catalog.attributes.len()),
        key: Sorted(&["attribute"]),
        check: |it, _| it.grants > 0 && !it.flags.has(AttributeValue::MARKED) && !it.flags.has(AttributeValue::CHANGING),
    }

    /// Part of the game's own state for one actor.
    struct UserWord {
        bits: u64 = "",
    }
    list of Game {
        name: "own state",
        storage: Opaque,
        cleared_by: Despawn,
        limit: ("words", |it| it.user.per_actor),
        key: Shared(&[]),
        check: |_, _| true,
    }

    /// An actor's body. Velocities are in metres a frame.
    struct Body {
        position: Vec3 = "position",
        /// The body's position when the frame began.
        previous: Vec3 = "previous",
        /// The velocity of a jump, a launch or a fall. It is zero on the ground.
        velocity: Vec3 = "velocity",
        /// The pushback along x and z on each of the next `push_frames` frames.
        push: [Num; 2] = "push",
        /// The attacker that slides back instead, if this body is in a corner.
        pushed_by: ActorId = "pushed by",
        lock: ActorId = "lock",
        focus: ActorId = "focus",
        /// The enemy that has hit this body most of late. `threat_lead` is its lead in hits.
        threat: ActorId = "threat",
        threat_lead: u16 = "threat lead",
        push_frames: u16 = "push frames",
        /// The frames that a launched body will stay down for once it lands.
        knockdown: u16 = "knockdown",
        /// For how many more frames the AI holds its button.
        hold: u16 = "hold",
        facing: Angle = "facing",
        previous_facing: Angle = "previous facing",
        definition: BodyId = "body",
        flags: Flags = "flags" => {
            AIRBORNE = 1 "airborne",
            CROUCHING = 2 "crouching",
            HITSTUN = 4 "hitstun",
            BLOCKSTUN = 8 "blockstun",
            DOWN = 16 "down",
            HAS_FOCUS = 32 "has focus",
            /// The body has been launched by a hit, and is stunned until it lands.
            LAUNCHED = 64 "launched",
            /// The body was placed on this frame, so a renderer should not interpolate its move.
            TELEPORTED = 128 "teleported",
            /// The actor has asked, on this frame, to interact with its focus.
            REACHING = 512 "reaching",
            /// The body is launched or down, and its hit's `untechable` time is over.
            MAY_RECOVER = 1024 "may recover",
            /// The body is knocked down when its hitstun ends.
            CRUMPLING = 2048 "crumpling",
            /// The body is launched, and sticks to a wall.
            SPLATTED = 4096 "splatted",
            PROXIMITY_GUARD = 8192 "proximity guard",
            /// A wall stopped the body's last move.
            AT_WALL = 16384 "at wall",
            /// A taunt gave the body its lock.
            TAUNTED = 32768 "taunted",
        },
    }
    list of Combat {
        name: "body",
        storage: Stored,
        cleared_by: BodyRemoval,
        limit: ("bodies", |_| 1),
        key: Shared(&[]),
        check: |_, _| true,
    }

    /// A fighter's guard timing and screen axis, in a game with instant blocks or a `free_axis`.
    struct Posture {
        /// When the guard went up, on the actor's clock; `NEVER` while it is down.
        guarding_since: u32 = Deadline("guarding since"),
        /// The heading that is to the right on the screen.
        axis: Angle = "axis",
        /// 1 once this guard has blocked, after which it is no longer new.
        has_blocked: u16 = "has blocked",
    }
    list of Combat {
        name: "posture",
        storage: Stored,
        cleared_by: BodyRemoval,
        limit: ("postures", |_| 1),
        key: Shared(&[]),
        check: |_, _| true,
    }

    /// An AI's memory and plans. An AI has one only if it uses a navmesh or its rules need one.
    struct Mind {
        home: Vec3 = "home",
        /// Where it is going, and the x and z of the next `corners` on the way.
        goal: Vec3 = "goal",
        path: [Num; 2 * Path::CORNERS] = "path",
        /// The enemy that it is after, which it may no longer see.
        enemy: ActorId = "enemy",
        seen_at: u32 = Deadline("seen at"),
        /// Since when it has waited for a path search.
        asked_at: u32 = Deadline("asked at"),
        /// When it gives up on the next button of its string.
        string_ends: u32 = Deadline("string ends"),
        /// `string` is the index, plus one, of the move whose string of buttons the AI is pressing,
        /// or zero for none. `pressed` is how many of those buttons it has pressed.
        string: u16 = "string",
        pressed: u16 = "pressed",
        corners: u16 = "corners",
        home_facing: Angle = "home facing",
        /// With `SWERVES`, the heading that takes it round a body in its way.
        swerve: Angle = "swerve",
        flags: Flags = "flags" => {
            /// It has been after an enemy, and has not yet gone home.
            HUNTS = 1 "hunts",
            RETURNS = 2 "returns",
            /// It is circling its enemy or backing off, and so does not stop at its `approach`.
            MANOEUVRES = 4 "manoeuvres",
            CIRCLES_LEFT = 8 "circles left",
            /// Its path goes on after the last of the corners.
            GOES_ON = 16 "goes on",
            WAITS = 32 "waits",
            SWERVES = 64 "swerves",
            /// It stands on something that has no navmesh, and so may walk off that.
            STRANDED = 128 "stranded",
            /// It is locked on to an enemy behind a wall, which it has heard or been taunted by.
            IS_BLIND = 256 "is blind",
        },
        spare: u32 = Padding,
    }
    list of Combat {
        name: "mind",
        storage: Stored,
        cleared_by: BodyRemoval,
        limit: ("minds", |_| 1),
        key: Shared(&[]),
        check: |it, _| usize::from(it.corners) <= Path::CORNERS,
    }

    /// The part of an enemy that a body is locked on to. It counts while the body's lock is on
    /// `actor`.
    struct LockedPart {
        actor: ActorId = "actor",
        part: TagId = "part",
        spare: u16 = Padding,
    }
    list of Combat {
        name: "locked part",
        storage: Stored,
        cleared_by: BodyRemoval,
        limit: ("locks", |_| 1),
        key: Shared(&[]),
        check: |_, _| true,
    }

    /// A grab that holds this body, and where it holds it.
    struct Hold {
        offset: Vec3 = "offset",
        by: ExecutionHandle = ["held by", "run"],
        turn: Angle = "turn",
        spare: [u16; 3] = Padding,
    }
    list of Combat {
        name: "hold",
        storage: Stored,
        cleared_by: BodyRemoval,
        limit: ("holds", |_| 1),
        key: Shared(&[]),
        check: |_, _| true,
    }

    /// Where a body left the ground, and the highest that it has been since.
    struct Fall {
        from: Vec3 = "from",
        peak: Num = "peak",
    }
    list of Combat {
        name: "fall",
        storage: Stored,
        cleared_by: BodyRemoval,
        limit: ("falls", |_| 1),
        key: Shared(&[]),
        check: |_, _| true,
    }

    /// A tag that a body holds for where it is: in a volume, or on a surface.
    struct Zone {
        tag: TagId = "tag",
        flags: Flags = "flags" => {
            SURFACE = 1 "surface",
        },
        spare: u32 = Padding,
    }
    list of Combat {
        name: "zone",
        storage: Stored,
        cleared_by: BodyRemoval,
        limit: ("zones", |it| 1 + it.catalog.tags.len() * usize::from(it.catalog.combat.levels.len() > 0)),
        key: Shared(&["tag"]),
        check: |_, _| true,
    }

    /// Match flow's record of one actor. An actor has one if it plays in the mode, has a pawn, or
    /// is dead.
    struct Life {
        /// The execution of the death ability, and the frame on which that started.
        death: Serial = "death",
        died: u32 = Deadline("died"),
        kills: u16 = "kills",
        deaths: u16 = "deaths",
        pawn: Maybe<PawnId> = "pawn",
        /// The actor's number among the players and bots.
        seat: u16 = "seat",
        flags: Flags = "flags" => {
            /// The actor is a player or a bot of the mode.
            SEATED = 1 "seated",
            /// The mode spawned the actor, and despawns it on unloading.
            OF_MODE = 2 "of mode",
            DEATH_FINISHED = 4 "death finished",
            /// The actor has been asked to come back at a spawn point.
            RESPAWNING = 8 "respawning",
            /// The actor has been asked to come back where it lies.
            REVIVING = 16 "reviving",
            /// The mode chose the actor's team, and clears it on unloading.
            DEALT_TEAM = 32 "dealt team",
            /// The actor's group is being reset. This is never set between phases.
            RESETTING = 64 "resetting",
        },
        /// The `PawnStage` that the actor has reached, or 0 if it has no body.
        stage: u16 = "stage",
        killer: ActorId = "killer",
        /// For an actor in a `group`: its place among the mode's actors, plus one.
        placement: u16 = "placement",
        spare: [u16; 3] = Padding,
    }
    list of Flow {
        name: "life",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("lives", |_| 1),
        key: Shared(&[]),
        check: |_, _| true,
    }

    /// An ability that an actor has. The list is in order of granting.
    struct Grant {
        serial: Serial = "serial",
        ability: AbilityId = "ability",
        input: Maybe<ButtonId> = "input",
        /// The receipt or effect that gave the ability, and whose removal revokes it.
        giver: Serial = "giver",
        source: ActorId = "source",
        level: u16 = "level",
        /// The timeline section that the next activation plays, which is how a combo advances.
        next_section: u16 = "next section",
        flags: Flags = "flags" => {
            /// The grant has been revoked, and stays only until its executions end.
            RETIRED = 1 "retired",
            FINISH_ON_REMOVAL = 2 "finish on removal",
            KEEP_ON_REMOVAL = 4 "keep on removal",
            /// The ability may be used once in a chain of cancels, and the current chain has used
            /// it.
            CHAINED = 8 "chained",
            /// The ability is a passive or a phase that found no room to start, and is tried again.
            DEFERRED = 16 "deferred",
        },
        spare: u16 = Padding,
    }
    list of Gas {
        name: "ability",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("grants", |it| it.limits.grants.into()),
        key: Unique(&["ability", "serial"]),
        check: |it, place| {
            let timeline = place.catalog.abilities[it.ability].timeline;
            let sections = timeline.map_or(1, |it| place.catalog.timelines[it].sections.len());
            usize::from(it.next_section) < sections
        },
    }

    /// The grant behind a receipt: an ability set, or a single ability if `set` is empty.
    struct SetGrant {
        serial: Serial = "serial",
        /// The execution whose end revokes the grant.
        tie: ExecutionHandle = ["tied to", "tie"],
        set: Maybe<AbilitySetId> = "set",
        spare: u16 = Padding,
    }
    list of Gas {
        name: "receipt",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("grants", |it| it.limits.grants.into()),
        key: Unique(&["serial"]),
        check: |_, _| true,
    }

    /// An item that an actor carries, or the receipt for a set that match flow will take back.
    struct Holding {
        receipt: Serial = "serial",
        /// The item, if this row is a carried item and not a receipt.
        item: Maybe<ItemId> = "item",
        flags: Flags = "flags" => {
            FROM_MODE = 1 "from mode",
            FROM_PAWN = 2 "from pawn",
            FROM_ITEM = 4 "from item",
            EQUIPPED = 8 "equipped",
            /// The item is to be equipped when match flow next runs.
            WANTED = 16 "wanted",
            /// The item came with a character, and outlasts its bodies.
            BROUGHT = 32 "brought",
            /// The item is to be taken off when match flow next runs.
            UNWANTED = 64 "unwanted",
        },
        /// For a receipt: the item that gave the set, if that has `slots`.
        giver: Maybe<ItemId> = "giver",
        spare: [u16; 3] = Padding,
    }
    list of Flow {
        name: "holding",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("grants", |it| usize::from(it.limits.grants) + it.catalog.flow.items.len()),
        key: Unique(&["item", "serial"]),
        check: |it, _| it.item.get().is_some() == (it.receipt == Serial::NONE),
    }

    /// One of a mode's `spawn_effects` that found no room on an actor's new body.
    struct DeferredEffect {
        effect: EffectId = "effect",
        spare: [u16; 3] = Padding,
    }
    list of Flow {
        name: "deferred effect",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("effects", |it| it.limits.effects.into()),
        key: Unique(&["effect"]),
        check: |_, _| true,
    }

    /// A set that match flow owes an actor, because there was no room to grant it.
    struct DeferredSet {
        receipt: Serial = "serial",
        set: AbilitySetId = "set",
        spare: u16 = Padding,
    }
    list of Flow {
        name: "deferred set",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("grants", |it| it.limits.grants.into()),
        key: Unique(&["serial"]),
        check: |_, _| true,
    }

    /// One entry of an actor's stick history. The list is oldest first.
    struct StickMove {
        /// When the stick entered this direction. It is on the actor's clock, so that a motion
        /// outlasts hitstop.
        since: u32 = Deadline("since"),
        /// How long the direction was held. It is on the world's clock, so that a charge builds
        /// during hitstop.
        held_for: u32 = "held for",
        /// The direction in numpad notation, as if the actor faced right.
        direction: u16 = "direction",
        flags: Flags = "flags" => {
            /// A motion has been used up to here, so this entry cannot end another.
            SPENT = 1 "spent",
            /// A command with no button has started from this entry, so no other such command can.
            SPENT_ALONE = 2 "spent alone",
        },
        /// The buttons that went down while the stick was in this direction.
        pressed: Buttons = "pressed",
    }
    list of Gas {
        name: "stick move",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("stick moves", |_| STICK_HISTORY),
        key: Shared(&[]),
        check: |it, _| (1..=9).contains(&it.direction),
    }

    /// A stat tag's count, such as rounds of ammunition.
    struct Stat {
        tag: TagId = "tag",
        spare: u16 = Padding,
        count: u32 = "",
    }
    list of Gas {
        name: "stat",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("stats", |it| it.catalog.tags.len()),
        key: Sorted(&["tag"]),
        check: |it, _| it.count > 0,
    }

    /// A cooldown that has been started. Its row is used again once it is over.
    struct ActiveCooldown {
        /// The time at which every charge is back. The fraction carries a rate of fire's remainder.
        recharged: Num = "recharged",
        /// The frames that one charge takes.
        length: u32 = "length",
        cooldown: CooldownId = "ability",
        flags: Flags = "flags" => {
            ON_ACTOR_CLOCK = 1 "on actor clock",
        },
    }
    list of Gas {
        name: "cooldown",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("grants", |it| it.limits.grants.into()),
        key: Unique(&["ability"]),
        check: |_, _| true,
    }

    /// Another actor that holds effects whose magnitudes track this actor's attributes or tags.
    struct Follower {
        actor: ActorId = "actor",
        effects: u32 = "effects",
    }
    list of Gas {
        name: "follower",
        storage: Derived,
        cleared_by: Despawn,
        limit: ("actors", |it| usize::from(it.limits.actors) + 1),
        key: Unique(&["actor"]),
        check: |it, _| it.effects > 0,
    }

    /// A lasting effect on an actor. The list is in order of application.
    struct ActiveEffect {
        serial: Serial = "serial",
        source: ActorId = "source",
        causer: ActorId = "causer",
        /// What the effect is removed with: a receipt, or with `TIED_TO_SOURCE` an execution of its
        /// source.
        tie: Serial = "tie",
        ends: u32 = Deadline("ends"),
        duration: u32 = "duration",
        next_run: u32 = Deadline("next run"),
        effect: EffectId = "effect",
        ability: Maybe<AbilityId> = "from ability",
        level: u16 = "level",
        stacks: u16 = "stacks",
        flags: Flags = "flags" => {
            IN_FORCE = 1 "in force",
            TIED_TO_SOURCE = 2 "tied to source",
            ON_ACTOR_CLOCK = 4 "on actor clock",
            /// An aura of the source holds the effect, which lasts for as long as that reaches
            /// here.
            OF_AURA = 8 "of aura",
        },
        spare: u16 = Padding,
    }
    list of Gas {
        name: "effect",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("effects", |it| it.limits.effects.into()),
        key: Unique(&["effect", "serial"]),
        check: |it, place| {
            let effect = &place.catalog.effects[it.effect];
            (1..=effect.stacking.as_ref().map_or(1, |it| it.most())).contains(&it.stacks)
                && (effect.is_of_aura || !it.is_of_aura())
        },
    }

    /// The magnitude of one modifier of a held effect, in order of latest application.
    struct HeldModifier {
        value: Num = "",
        effect: Serial = "keeper",
        attribute: AttributeId = "attribute",
        /// The modifier's index in the effect's definition.
        index: u16 = "index",
    }
    list of Gas {
        name: "modifier",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("modifiers", |it| usize::from(it.limits.effects) * it.modifiers),
        key: Unique(&["attribute", "keeper", "index"]),
        check: |it, Place { state, catalog, slot }| {
            let effect = state.effect(slot, it.effect).map(|it| &catalog.effects[it.effect]);
            let modifier = effect.and_then(|effect| effect.modifiers.get(usize::from(it.index)));
            modifier.is_some_and(|modifier| modifier.attribute == it.attribute)
        },
    }

    /// The bounces, wall splat and recovery time that the latest hit gave a stunned body, and the
    /// bounces that its combo has used. Speeds are in metres a frame, times are on the actor's
    /// clock, and zero means none.
    struct Tumble {
        gravity: Num = "gravity",
        ground_bounce: Num = "ground bounce",
        wall_bounce: [Num; 2] = "wall bounce",
        /// When the body may recover, or `NEVER`.
        recovers_at: u32 = Deadline("recovers at"),
        stuck_until: u32 = Deadline("stuck until"),
        wall_splat: u16 = "wall splat",
        ground_bounces: u16 = "ground bounces",
        wall_bounces: u16 = "wall bounces",
        spare: u16 = Padding,
    }
    list of Combat {
        name: "tumble",
        storage: Stored,
        cleared_by: BodyRemoval,
        limit: ("tumbles", |_| 1),
        key: Shared(&[]),
        check: |it, _| it.gravity >= Num::ZERO,
    }

    /// What one attacker, or with `team_combos` one team, has done to this actor since it could
    /// last act.
    struct Combo {
        /// The extra damage scaling that the combo's first move imposed.
        penalty: Num = "penalty",
        attacker: ActorId = "attacker",
        last_move: Serial = "last move",
        moves: u16 = "moves",
        hits: u16 = "hits",
        juggle_spent: u16 = "juggle spent",
        /// How many entries of `combat.scaling` the combo's first move skipped.
        skip: u16 = "skip",
        /// The team whose combo it is plus one, or zero if it is the attacker's alone.
        team_plus_one: u8 = PlusOne("team"),
        spare: [u8; 7] = Padding,
    }
    list of Combat {
        name: "combo",
        storage: Stored,
        cleared_by: BodyRemoval,
        limit: ("victims", |it| it.limits.victims.into()),
        key: Unique(&["attacker"]),
        check: |_, _| true,
    }

    /// A move of a combo, before its latest, that may yet hit again and must not count twice.
    struct EarlierMove {
        attacker: ActorId = "attacker",
        execution: Serial = "run",
    }
    list of Combat {
        name: "earlier move",
        storage: Stored,
        cleared_by: BodyRemoval,
        limit: ("victims", |it| it.limits.victims.into()),
        key: Unique(&["attacker", "run"]),
        check: |_, _| true,
    }

    /// A victim that one hit group of the playing section has already hit, and will not hit again.
    struct Victim {
        victim: ActorId = "victim",
        group: HitGroup = "group",
    }
    list of Combat {
        name: "struck",
        storage: Stored,
        cleared_by: BodyRemoval,
        limit: ("victims", |it| it.limits.victims.into()),
        key: Shared(&["victim", "group"]),
        check: |_, _| true,
    }

    /// A number that an effect or an execution carries.
    struct KeptValue {
        value: Num = "",
        keeper: Serial = "keeper",
        key: ValueKey = "key",
        spare: u16 = Padding,
    }
    list of Gas {
        name: "value",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("values", |it| usize::from(it.limits.effects + it.limits.executions) * VALUE_SLOTS),
        key: Unique(&["key", "keeper"]),
        check: |it, Place { state, slot, .. }| {
            let kept = state.rows::<KeptValue>(slot).iter().filter(|kept| kept.keeper == it.keeper);
            kept.count() <= VALUE_SLOTS
                && (state.effect(slot, it.keeper).is_some()
                    || state.execution(slot, it.keeper).is_some())
        },
    }

    /// A wait that an execution has started. The times are on the actor's clock.
    struct ActiveWait {
        execution: Serial = "run",
        since: u32 = Deadline("since"),
        deadline: u32 = Deadline("deadline"),
        /// The wait's index in the ability's definition.
        index: u16 = "index",
        flags: Flags = "flags" => {
            /// The wait is about to fire. This is never set between phases.
            DUE = 1 "due",
            /// The wait has fired, and its condition must turn false before it can fire again.
            SPENT = 2 "spent",
            /// The wait's button came up during a freeze, so it fires when that ends.
            RELEASED = 4 "released",
        },
    }
    list of Gas {
        name: "wait",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("waits", |it| usize::from(it.limits.executions) * it.waits),
        key: Unique(&["run", "index"]),
        check: |it, Place { state, catalog, slot }| {
            let ability = state.execution(slot, it.execution).map(|it| &catalog.abilities[it.ability]);
            ability.is_some_and(|ability| usize::from(it.index) < ability.waits.len())
                && !it.flags.has(ActiveWait::DUE)
        },
    }

    /// The timeline that an actor is playing.
    struct Playback {
        execution: Serial = "run",
        /// How much of the section had been played before the latest frame, and has been now, in
        /// `UNIT`s of a frame.
        before: u32 = "before",
        position: u32 = "position",
        /// One bit for each window that is open.
        windows: u32 = Derived("windows"),
        timeline: TimelineId = Derived("timeline"),
        section: u16 = "section",
        /// The index of the section to play next, plus one. Zero means that no jump is pending.
        jump: u16 = "jump",
        flags: Flags = "flags" => {
            /// The timeline has advanced on this frame, so its actions and hitboxes are live.
            MOVED = 1 "moved",
            FINISHED = 2 "finished",
            HIT = 4 "hit",
            BLOCKED = 8 "blocked",
            /// An earlier section of this execution has played active frames.
            WAS_ACTIVE = 16 "was active",
        },
    }
    list of Gas {
        name: "timeline",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("timelines", |_| 1),
        key: Shared(&["timeline"]),
        check: |it, Place { state, catalog, slot }| {
            let ability = state.execution(slot, it.execution).map(|it| &catalog.abilities[it.ability]);
            let sections = &catalog.timelines[it.timeline].sections;
            ability.is_some_and(|ability| ability.timeline == Some(it.timeline))
                && usize::from(it.jump) <= sections.len()
                && sections.get(usize::from(it.section)).is_some_and(|section| {
                    it.before <= it.position
                        && it.position <= u32::from(section.length) * Playback::UNIT
                        && u64::from(it.windows) >> section.windows.len() == 0
                })
        },
    }

    /// A buffered press of one button.
    struct Press {
        /// When the button went down, on the actor's clock.
        time: u32 = Deadline("time"),
        buttons: Buttons = "buttons",
        flags: Flags = "flags" => {
            /// The actor has turned round since the press.
            TURNED = 1 "turned",
            /// The button came up, which only a command with `negative_edge` takes for a press.
            RELEASE = 2 "release",
        },
        /// For a chord: the frames since the press. Unlike `time`, these go on in hitstop.
        age: u16 = "age",
        spare: [u16; 2] = Padding,
    }
    list of Gas {
        name: "press",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("presses", |_| Buttons::MAX),
        key: Unique(&["buttons"]),
        check: |it, _| it.buttons.0.is_power_of_two(),
    }

    /// How many times an actor holds a tag. Parent tags are not listed: a query finds their
    /// descendants by range.
    struct TagCount {
        tag: TagId = "tag",
        /// The part of `count` that was added as a loose tag, not granted by an effect or an
        /// ability.
        loose: u16 = "loose",
        count: u32 = Derived("count"),
    }
    list of Gas {
        name: "tag",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("tags", |it| it.catalog.tags.len()),
        key: Sorted(&["tag"]),
        check: |it, _| it.count >= u32::from(it.loose.max(1)),
    }

    /// A running ability. The list is in order of activation, and the deadlines are on the actor's
    /// clock.
    struct Execution {
        serial: Serial = "serial",
        grant: Serial = "grant",
        target: ActorId = "target",
        instigator: ActorId = "instigator",
        /// The frame of the match on which it started.
        started: u32 = "started",
        ends: u32 = Deadline("ends"),
        next_payment: u32 = Deadline("next payment"),
        ability: AbilityId = "ability",
        level: u16 = "level",
        flags: Flags = "flags" => {
            COMMITTED = 1 "committed",
            CANCELLABLE = 2 "cancellable",
            PAID_FOR_HIT = 4 "paid for hit",
            /// An effect or a grant may be tied to the execution.
            HAS_TIES = 8 "has ties",
            REPLACEABLE = 16 "replaceable",
            BLOCKING = 32 "blocking",
            /// Some of what is tied to the execution may be on other actors.
            TIES_OTHERS = 64 "ties others",
        },
        spare: [u16; 3] = Padding,
    }
    list of Gas {
        name: "running",
        storage: Stored,
        cleared_by: Despawn,
        limit: ("executions", |it| it.limits.executions.into()),
        key: Sorted(&["serial", "ability"]),
        check: |it, Place { state, slot, .. }| {
            let is_its_grant = |grant: &Grant| (grant.serial, grant.ability) == (it.grant, it.ability);
            state.rows(slot).iter().any(is_its_grant) && state.actor(slot).abilities_due <= it.due()
        },
    }
}
