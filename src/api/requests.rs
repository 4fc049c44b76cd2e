//! The arguments of a [`World`](crate::World)'s requests.

use bytemuck::{Pod, Zeroable};

use crate::base::ids::*;
use crate::base::math::{Num, Vec3};
use crate::sim::gas::Call;
use crate::state::{self, ChangeRequest, Context, EffectRequest};

/// What comes with an effect, an event, a cue or an activation. All of it is optional.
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
    /// Passes on all that the rules gave a Rust function.
    fn from(call: &Call<'_>) -> Self {
        Self {
            context: Context { source: call.source, level: call.level, ..*call.context },
            ..Self::default()
        }
    }
}

impl Payload {
    /// Sets the actor that the request is from: an effect's source, or an event's instigator.
    pub fn source(source: ActorId) -> Self {
        Self { context: Context::between(source, ActorId::NONE), overfull: false, tied: false }
    }

    /// Makes this execution's owner the source. A lasting effect is removed when the execution
    /// ends.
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

    /// Sets `event.magnitude`, or a cue's or a message's.
    #[must_use]
    pub fn magnitude(self, magnitude: Num) -> Self {
        self.with(ValueKey::MAGNITUDE, magnitude)
    }

    /// Sets `caller.Name`. A payload holds 16 numbers; past that, its request is refused.
    #[must_use]
    pub fn caller(self, name: CallerId, value: Num) -> Self {
        self.with(ValueKey::caller(name), value)
    }

    /// Sets `hit.distance`, `hit.falloff`, `hit.material` and `hit.team`, for a hit of your own.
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

/// An effect with its source as it was when the spec was made. It is plain data: keep it in
/// your own state, as a projectile would, and apply it later.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Spec(pub(super) EffectRequest);

/// A spec is written as its words, which mean something only under the rules that made it.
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

/// An ability or a set to give. An [`AbilityId`] or an [`AbilitySetId`] converts to one.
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

    /// Binds a single ability to a button.
    #[must_use]
    pub fn input(mut self, button: ButtonId) -> Self {
        self.request.input = Some(button).into();
        self
    }

    /// Sets the level of what is given.
    #[must_use]
    pub fn level(mut self, level: u16) -> Self {
        self.request.level = level;
        self
    }

    /// Sets the actor that gives the grant. The default is the actor that gets it.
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

    /// Makes the grant permanent: its receipt revokes nothing.
    #[must_use]
    pub fn permanent(self) -> Self {
        Self { permanent: true, ..self }
    }
}

/// One execution, from its handle; or every execution of an ability, from `(actor, ability)`.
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
