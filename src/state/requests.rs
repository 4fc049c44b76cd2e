//! The records in the queues.

use bytemuck::Zeroable;

use super::field::{Nested, Padding};
use super::schema::records;
use super::{Context, Execution, Flags, Grant, Immunities, Op, Values};
use crate::base::ids::*;
use crate::base::math::{Angle, Num, Vec3};
use crate::base::pad::Buttons;

records! {
    /// A request to grant, to revoke or to despawn.
    #[repr(align(8))]
    struct ChangeRequest {
        /// The caller values for the granted set's effects and passives.
        values: Values = "values",
        actor: ActorId = "actor",
        source: ActorId = "source",
        receipt: Serial = "receipt",
        tie: ExecutionHandle = ["tied to", "tie"],
        op: Op = "ask" => {
            /// Grant the set, or the ability if there is no set.
            GRANT = 0 "grant",
            /// Revoke every grant of the set, or the receipt if there is no set.
            REVOKE = 1 "revoke",
            DESPAWN = 2 "despawn",
        },
        set: Maybe<AbilitySetId> = "set",
        ability: Maybe<AbilityId> = "ability",
        input: Maybe<ButtonId> = "input",
        level: u16 = "level",
        spare: u16 = Padding,
    }

    /// One execution, or with `Serial::NONE` every execution of an ability.
    struct Running {
        handle: ExecutionHandle = ["actor", "run"],
        ability: Maybe<AbilityId> = "ability",
        spare: u16 = Padding,
    }

    #[repr(align(8))]
    struct EndRequest {
        running: Running = Nested,
        cancel: u32 = "cancel",
    }

    #[repr(align(8))]
    struct CommitRequest {
        running: Running = Nested,
        spare: u32 = Padding,
    }

    /// A request to activate an ability of the context's source.
    #[repr(align(8))]
    struct ActivationRequest {
        context: Context = Nested,
        /// The grant to activate. With none, it is the actor's first grant of the ability.
        grant: Serial = "grant",
        /// The buffered presses that the activation consumes.
        buttons: Buttons = "buttons",
        ability: AbilityId = "ability",
        /// The index of the section to play plus one, or zero to follow the combo. Only input asks
        /// for a section, and its requests never wait for another frame.
        section: u16 = Padding,
        flags: Flags = "flags" => {
            FROM_INPUT = 1 "from input",
            FROM_TRIGGER = 2 "from trigger",
            /// The request only repeats a held or buffered press, so a refusal is not reported.
            RETRY = 4 "retry",
            /// The request is dropped if one of this actor's commands has already activated on this
            /// frame.
            COMMAND = 8 "command",
            /// The context could not hold all the values that it was given, so the request is
            /// refused.
            OVERFULL = 16 "overfull",
            /// The request is refused unless the actor is still ready.
            ON_SPAWN = 32 "on spawn",
            FROM_ACTION = 64 "from action",
        },
        spare: u16 = Padding,
    }

    #[repr(align(8))]
    struct SignalRequest {
        point: Vec3 = "point",
        actor: ActorId = "actor",
        target: ActorId = "target",
        op: Op = "ask" => {
            CONFIRM = 0 "confirm",
            CANCEL = 1 "cancel",
            TARGET_ACTOR = 2 "target actor",
            TARGET_POINT = 3 "target point",
        },
        spare: [u16; 3] = Padding,
    }

    /// A named hit, from the context's source.
    #[repr(align(8))]
    struct HitRequest {
        context: Context = Nested,
        hit: HitId = "hit",
        op: Op = "ask" => {
            /// Deliver the hit as its definition says.
            DELIVER = 0 "deliver",
            /// The game's own physics found that the hit touched the context's target.
            LAND = 1 "land",
            /// As `LAND`, but the hit counts as a swing of the context's execution.
            SWING = 2 "swing",
        },
        /// The actor that the hit is delivered from. With none, it starts at the context's point.
        origin: ActorId = "origin",
        /// With `PLACED`, the origin's body as it was when it was removed: its feet, the height of
        /// its middle, and its aim.
        feet: Vec3 = "feet",
        lift: Num = "lift",
        facing: Angle = "facing",
        pitch: Angle = "pitch",
        flags: Flags = "flags" => {
            PLACED = 1 "placed",
            /// The source's body has gone, and `facing` and `pitch` are its last.
            AIMED = 2 "aimed",
        },
        spare: u16 = Padding,
    }

    /// A request to apply an effect to the context's target, or to remove some from it. A game's
    /// own state may hold one as a `Spec`, so its layout never changes.
    #[repr(align(8))]
    struct EffectRequest {
        context: Context = Nested,
        /// The effect to remove, or the receipt that an applied effect is tied to.
        serial: Serial = "serial",
        effect: EffectId = "effect",
        tag: TagId = "tag",
        op: Op = "ask" => {
            APPLY = 0 "apply",
            REMOVE_ONE = 1 "remove one",
            REMOVE_EFFECT = 2 "remove effect",
            REMOVE_TAGGED = 3 "remove tagged",
        },
        flags: Flags = "flags" => {
            /// The effect is removed when the context's execution ends.
            TIED = 1 "tied",
            /// The context could not hold all the values that it was given, so the request is
            /// refused.
            OVERFULL = 2 "overfull",
            /// This removal is one change with the one before it.
            SAME_CHANGE = 4 "same change",
            /// An aura is to hold the effect. Such a request is served at once, and never queued.
            OF_AURA = 8 "of aura",
        },
        source_matches: Immunities = "source matches",
    }

    #[repr(align(8))]
    struct EventRequest {
        context: Context = Nested,
        actor: ActorId = "actor",
        tag: TagId = "tag",
        /// The effect whose writing of a meta attribute sent the event.
        effect: Maybe<EffectId> = "effect",
    }
}

impl ChangeRequest {
    pub fn new(op: Op, actor: ActorId) -> Self {
        Self { actor, source: actor, op, level: 1, ..Self::zeroed() }
    }
}

impl Running {
    pub fn includes(&self, execution: &Execution) -> bool {
        execution.serial == self.handle.serial || self.ability.get() == Some(execution.ability)
    }
}

impl ActivationRequest {
    #[inline]
    pub fn new(actor: ActorId, ability: AbilityId) -> Self {
        let mut request = Self { ability, ..Self::zeroed() };
        request.context.source = actor;
        request
    }

    /// The request that an actor's input makes for one of its grants.
    #[inline]
    pub fn from_input(actor: ActorId, grant: &Grant) -> Self {
        Self { grant: grant.serial, flags: Self::FROM_INPUT, ..Self::new(actor, grant.ability) }
    }

    /// Whether the request can be served from this grant.
    #[inline]
    pub fn is_for(&self, grant: &Grant) -> bool {
        grant.ability == self.ability
            && grant.is_usable()
            && [Serial::NONE, grant.serial].contains(&self.grant)
    }
}

impl EffectRequest {
    pub fn new(op: Op, target: ActorId) -> Self {
        Self { context: Context::between(target, target), op, ..Self::zeroed() }
    }
}

impl HitRequest {
    pub fn new(op: Op, hit: HitId, context: &Context, origin: ActorId) -> Self {
        Self { context: *context, hit, op, origin, ..Self::zeroed() }
    }
}
