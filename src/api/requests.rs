//! The arguments of a [`World`](crate::World)'s requests.

use bytemuck::{Pod, Zeroable};

use crate::base::ids::*;
use crate::base::math::{Num, Vec3};
use crate::sim::gas::Call;
use crate::state::{self, ChangeRequest, Context, EffectRequest};

/// The context that goes with an effect, an event, a cue or an activation: a source, a target, a
/// level, a point and named values.
///
/// Every part is optional. Start from `Payload::default()`, [`source`](Self::source) or
/// [`tied_to`](Self::tied_to), and chain the other methods.
#[derive(Clone, Copy, Debug)]
pub struct Payload {
    pub(crate) context: Context,
    pub(crate) overfull: bool,
    pub(crate) tied: bool,
}

impl Default for Payload {
    fn default() -> Self {
        Self::source(ActorId::NONE)
    }
}

impl From<&Call<'_>> for Payload {
    /// Copies a call's context, so that your function can pass it on to a request of its own.
    fn from(call: &Call<'_>) -> Self {
        Self {
            context: Context { source: call.source, level: call.level, ..*call.context },
            ..Self::default()
        }
    }
}

impl Payload {
    /// Creates a payload that comes from this actor. The actor is an effect's source, or an event's
    /// instigator.
    pub fn source(source: ActorId) -> Self {
        Self { context: Context::between(source, ActorId::NONE), overfull: false, tied: false }
    }

    /// Creates a payload that comes from a running ability. The ability's owner is the source. A
    /// lasting effect that is applied with this payload is removed when the execution ends.
    pub fn tied_to(execution: ExecutionHandle) -> Self {
        let mut payload = Self { tied: true, ..Self::source(execution.actor) };
        payload.context.execution = execution.serial;
        payload
    }

    /// Sets the target of the ability that the request starts.
    #[must_use]
    pub fn target(mut self, target: ActorId) -> Self {
        self.context.target = target;
        self
    }

    /// Sets the actor that delivered the effect, such as a turret.
    #[must_use]
    pub fn causer(mut self, causer: ActorId) -> Self {
        self.context.causer = causer;
        self
    }

    /// Sets an effect's level.
    #[must_use]
    pub fn level(mut self, level: u16) -> Self {
        self.context.level = level;
        self
    }

    /// Sets the magnitude of an event, a cue or a message. Formulas read an event's as
    /// `event.magnitude`.
    #[must_use]
    pub fn magnitude(self, magnitude: Num) -> Self {
        self.with(ValueKey::MAGNITUDE, magnitude)
    }

    /// Sets a caller value, which formulas read as `caller.Name`. It is like Unreal's SetByCaller.
    ///
    /// A payload holds at most 16 numbers. If you set more, the request that uses it is refused.
    #[must_use]
    pub fn caller(self, name: CallerId, value: Num) -> Self {
        self.with(ValueKey::caller(name), value)
    }

    /// Sets the values that formulas read as `hit.distance`, `hit.falloff`, `hit.material` and
    /// `hit.team`. Use it for a hit that your own code found.
    #[must_use]
    pub fn hit(self, distance: Num, falloff: Num, material: Num, team: Num) -> Self {
        self.with(ValueKey::DISTANCE, distance)
            .with(ValueKey::FALLOFF, falloff)
            .with(ValueKey::MATERIAL, material)
            .with(ValueKey::TEAM, team)
    }

    /// Sets where the hit or event happened, or where the ability is aimed.
    #[must_use]
    pub fn point(mut self, point: Vec3) -> Self {
        self.overfull |= !self.context.values.set_point(point);
        self
    }

    fn with(mut self, key: ValueKey, value: Num) -> Self {
        self.overfull |= !self.context.values.set(key, value.tidy_product());
        self
    }

    pub(super) fn magnitude_value(&self) -> Num {
        self.context.values.get(ValueKey::MAGNITUDE).unwrap_or_default()
    }
}

/// An effect that is ready to apply, with its source's values as they were when `World::spec` made
/// it.
///
/// A spec is plain data, so you can keep it in your own state and apply it later, as a projectile
/// would.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Spec(pub(super) EffectRequest);

/// A spec is serialized as raw words, which are valid only under the rules that made it.
type SpecWords = [u64; size_of::<Spec>() / 8];

impl serde::Serialize for Spec {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        bytemuck::must_cast::<_, SpecWords>(*self).serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Spec {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        SpecWords::deserialize(deserializer).map(bytemuck::must_cast)
    }
}

impl Spec {
    /// The effect that the spec applies.
    pub fn effect(&self) -> EffectId {
        self.0.effect
    }
}

/// An ability or an ability set to give with `World::grant`, and the options for it. An
/// [`AbilityId`] or an [`AbilitySetId`] converts into a `Grant`.
#[derive(Clone, Copy, Debug)]
pub struct Grant {
    pub(super) request: ChangeRequest,
    pub(super) permanent: bool,
    pub(super) forged: bool,
}

impl From<AbilityId> for Grant {
    fn from(ability: AbilityId) -> Self {
        Self::ability(ability)
    }
}

impl From<AbilitySetId> for Grant {
    fn from(set: AbilitySetId) -> Self {
        Self::set(set)
    }
}

impl Grant {
    /// A grant of one ability, at level 1.
    pub fn ability(ability: AbilityId) -> Self {
        Self::of(Some(ability), None)
    }

    /// A grant of a whole set, at level 1.
    pub fn set(set: AbilitySetId) -> Self {
        Self::of(None, Some(set))
    }

    fn of(ability: Option<AbilityId>, set: Option<AbilitySetId>) -> Self {
        let request = ChangeRequest {
            ability: ability.into(),
            set: set.into(),
            ..ChangeRequest::new(ChangeRequest::GRANT, ActorId::NONE)
        };
        Self {
            request,
            permanent: false,
            forged: (request.ability.get(), request.set.get()) != (ability, set),
        }
    }

    /// Binds the ability to a button. This is for a grant of one ability, and not of a set.
    #[must_use]
    pub fn input(mut self, button: ButtonId) -> Self {
        self.request.input = Some(button).into();
        self
    }

    /// Sets the level of the ability or the set.
    #[must_use]
    pub fn level(mut self, level: u16) -> Self {
        self.request.level = level;
        self
    }

    /// Sets the actor that the grant comes from. The default is the actor that receives it.
    #[must_use]
    pub fn source(mut self, source: ActorId) -> Self {
        self.request.source = source;
        self
    }

    /// Revokes the grant when `execution` ends.
    #[must_use]
    pub fn tied_to(mut self, execution: ExecutionHandle) -> Self {
        self.request.tie = execution;
        self
    }

    /// Makes the grant permanent, so that it cannot be revoked.
    #[must_use]
    pub fn permanent(self) -> Self {
        Self { permanent: true, ..self }
    }
}

/// Which running abilities a `World` method acts on.
///
/// Pass an [`ExecutionHandle`] for one execution, or `(actor, ability)` for every execution of that
/// ability on the actor.
#[derive(Clone, Copy, Debug)]
pub struct Running(pub(super) state::Running);

impl From<ExecutionHandle> for Running {
    fn from(handle: ExecutionHandle) -> Self {
        Self(state::Running { handle, ability: None.into(), spare: 0 })
    }
}

impl From<(ActorId, AbilityId)> for Running {
    fn from((actor, ability): (ActorId, AbilityId)) -> Self {
        let handle = ExecutionHandle { actor, serial: Serial::NONE };
        Self(state::Running { handle, ability: Some(ability).into(), spare: 0 })
    }
}
