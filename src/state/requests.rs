//! The records in the queues.

use bytemuck::{Pod, Zeroable};

use super::{Context, Flags};
use crate::base::ids::*;
use crate::base::math::Vec3;
use crate::base::pad::Buttons;

/// The operation that a request asks for. Each kind of request names its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Op(pub u16);

/// A request to grant, to revoke or to despawn.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct ChangeRequest {
    pub actor: ActorId,
    pub source: ActorId,
    pub receipt: Serial,
    pub tie: ExecutionHandle,
    pub op: Op,
    pub set: Maybe<AbilitySetId>,
    pub ability: Maybe<AbilityId>,
    pub input: Maybe<ButtonId>,
    pub level: u16,
    pub spare: u16,
}

impl ChangeRequest {
    /// Grant the set, or the ability if there is no set.
    pub const GRANT: Op = Op(0);
    /// Revoke every grant of the set, or the receipt if there is no set.
    pub const REVOKE: Op = Op(1);
    pub const DESPAWN: Op = Op(2);

    pub fn new(op: Op, actor: ActorId) -> Self {
        Self { actor, source: actor, op, level: 1, ..Self::zeroed() }
    }
}

/// One execution, or with `Serial::NONE` every execution of an ability.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Running {
    pub handle: ExecutionHandle,
    pub ability: Maybe<AbilityId>,
    pub spare: u16,
}

impl Running {
    pub fn includes(&self, execution: &super::Execution) -> bool {
        execution.serial == self.handle.serial || self.ability.get() == Some(execution.ability)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct EndRequest {
    pub running: Running,
    pub cancel: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct CommitRequest {
    pub running: Running,
    pub spare: u32,
}

/// A request to activate an ability of the context's source.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct ActivationRequest {
    pub context: Context,
    /// The grant to activate. With none, it is the actor's first grant of the ability.
    pub grant: Serial,
    /// The buffered presses that the activation consumes.
    pub buttons: Buttons,
    pub ability: AbilityId,
    /// The index of the section to play plus one, or zero to follow the combo.
    pub section: u16,
    pub flags: Flags,
    pub spare: u16,
}

impl ActivationRequest {
    pub const FROM_INPUT: Flags = Flags(1);
    pub const FROM_TRIGGER: Flags = Flags(2);
    /// The request only repeats a held or buffered press, so a refusal is not reported.
    pub const RETRY: Flags = Flags(4);
    /// The request is dropped if one of this actor's commands has already activated on this frame.
    pub const COMMAND: Flags = Flags(8);
    /// The context could not hold all the values that it was given, so the request is refused.
    pub const OVERFULL: Flags = Flags(16);
    /// The request is refused unless the actor is still ready.
    pub const ON_SPAWN: Flags = Flags(32);

    #[inline]
    pub fn new(actor: ActorId, ability: AbilityId) -> Self {
        let mut request = Self { ability, ..Self::zeroed() };
        request.context.source = actor;
        request
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct SignalRequest {
    pub point: Vec3,
    pub actor: ActorId,
    pub target: ActorId,
    pub op: Op,
    pub spare: [u16; 3],
}

impl SignalRequest {
    pub const CONFIRM: Op = Op(0);
    pub const CANCEL: Op = Op(1);
    pub const TARGET_ACTOR: Op = Op(2);
    pub const TARGET_POINT: Op = Op(3);
}

/// A request to apply an effect to the context's target, or to remove some from it.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct EffectRequest {
    pub context: Context,
    /// The effect to remove, or the receipt that an applied effect is tied to.
    pub serial: Serial,
    pub effect: EffectId,
    pub tag: TagId,
    pub op: Op,
    pub flags: Flags,
    /// One bit for each of the catalog's `source_immunities` that the source matched.
    pub source_matches: u32,
}

impl EffectRequest {
    pub const APPLY: Op = Op(0);
    pub const REMOVE_ONE: Op = Op(1);
    pub const REMOVE_EFFECT: Op = Op(2);
    pub const REMOVE_TAGGED: Op = Op(3);

    /// The effect is removed when the context's execution ends.
    pub const TIED: Flags = Flags(1);
    /// The context could not hold all the values that it was given, so the request is refused.
    pub const OVERFULL: Flags = Flags(2);

    pub fn new(op: Op, target: ActorId) -> Self {
        Self { context: Context::between(target, target), op, ..Self::zeroed() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct EventRequest {
    pub context: Context,
    pub actor: ActorId,
    pub tag: TagId,
    pub spare: u16,
}
