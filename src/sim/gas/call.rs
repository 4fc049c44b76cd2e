//! `Call`: the actors and values that a formula or a registered Rust function runs with.

use crate::base::ids::*;
use crate::base::math::{Num, Vec3};
use crate::state::Context;

static NO_CONTEXT: Context = bytemuck::must_cast([0_u64; size_of::<Context>() / 8]);

/// The context that the rules pass to your action, check, cost or calculation: the actors, the
/// level and the values.
///
/// Its actors may have been despawned by now, so do not `unwrap` when you look one up.
#[derive(Clone, Copy, Debug)]
pub struct Call<'a> {
    pub(crate) source: ActorId,
    pub(crate) target: ActorId,
    pub(crate) recipient: ActorId,
    pub(crate) level: u16,
    pub(crate) amount: Num,
    pub(crate) context: &'a Context,
}

impl<'a> Call<'a> {
    /// The call for a context. An ability without a target reads its owner as the target.
    #[inline]
    pub(crate) fn of(context: &'a Context) -> Self {
        let target = context.target.some().unwrap_or(context.source);
        Self {
            source: context.source,
            target,
            recipient: target,
            level: context.level,
            amount: Num::ZERO,
            context,
        }
    }

    /// The call for an actor's own attribute formulas, in which it is both source and target.
    #[inline]
    pub(crate) fn for_actor(actor: ActorId, level: u16) -> Self {
        Self {
            source: actor,
            target: actor,
            recipient: actor,
            level,
            amount: Num::ZERO,
            context: &NO_CONTEXT,
        }
    }

    pub(crate) fn with_amount(self, amount: Num) -> Self {
        Self { amount, ..self }
    }

    /// The ability's owner, or the effect's source.
    pub fn source(&self) -> ActorId {
        self.source
    }

    /// The actor to act on. For an action, that is its recipient. Otherwise it is the effect's or
    /// the ability's target. An ability with no target gives its owner.
    pub fn target(&self) -> ActorId {
        self.target
    }

    /// The actor that sent the event which triggered the ability.
    pub fn instigator(&self) -> Option<ActorId> {
        self.context.instigator.some()
    }

    /// The actor that delivered the effect, such as a turret.
    pub fn causer(&self) -> Option<ActorId> {
        self.context.causer.some()
    }

    /// The ability that the call comes from, if there is one.
    pub fn ability(&self) -> Option<AbilityId> {
        self.context.ability.get()
    }

    /// The execution that the call comes from. It may have ended by now.
    pub fn execution(&self) -> Option<ExecutionHandle> {
        (self.context.execution != Serial::NONE).then(|| self.context.execution_handle())
    }

    /// The level of the ability or the effect.
    pub fn level(&self) -> u16 {
        self.level
    }

    /// The action's or the cost's `amount`.
    pub fn amount(&self) -> Num {
        self.amount
    }

    /// The value that formulas read as `caller.Name`, or `None` if it was not set.
    pub fn caller(&self, name: CallerId) -> Option<Num> {
        self.context.values.get(ValueKey::caller(name))
    }

    /// The magnitude of the event that triggered the ability, or zero if there was none.
    pub fn event_magnitude(&self) -> Num {
        self.context.values.get(ValueKey::MAGNITUDE).unwrap_or_default()
    }

    /// Where the hit landed, or where the ability is aimed.
    pub fn point(&self) -> Option<Vec3> {
        self.context.values.point()
    }
}
