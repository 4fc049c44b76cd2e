//! What comes with a request.

use rollgas::bytemuck::{Pod, Zeroable, must_cast};
use rollgas::{ActorId, Catalog, Payload};

use crate::memory::record;
use crate::status::Fallible;
use crate::values::*;

/// The context that goes with an effect, an event, a cue, a hit or an activation. A field that is
/// zero is unset. Every `payload` parameter is optional.
#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "rollgas::bytemuck")]
#[repr(C)]
pub struct RollgasPayload {
    /// The handle of a running ability to tie this to. Its owner becomes the source, and a lasting
    /// effect is removed when the ability ends.
    pub tied_to: RollgasHandle,
    /// The magnitude of a cue, a message or an event. Formulas read an event's as
    /// `event.magnitude`.
    pub magnitude: RollgasNum,
    /// The point where it happened or is aimed, if `has_point` is 1.
    pub point: RollgasVec3,
    /// The value for each entry of `caller_names`.
    pub caller_values: [RollgasNum; 8],
    /// The ids of the `caller.Name` values that are set.
    pub caller_names: [RollgasId; 8],
    /// An effect's source, or an event's instigator.
    pub source: RollgasActorId,
    pub target: RollgasActorId,
    /// The actor that delivered the effect, such as a turret.
    pub causer: RollgasActorId,
    pub level: u16,
    pub has_point: u8,
    pub reserved: u8,
}

pub(super) unsafe fn read_payload(
    catalog: &Catalog,
    payload: *const RollgasPayload,
    size: usize,
) -> Fallible<Payload> {
    if payload.is_null() {
        return Ok(Payload::default());
    }
    let given = unsafe { record(payload, size, "payload") }?;
    let mut payload = match given.tied_to {
        0 => Payload::source(ActorId::from_bits(given.source)),
        execution => Payload::tied_to(must_cast(execution)),
    };
    payload =
        payload.target(ActorId::from_bits(given.target)).causer(ActorId::from_bits(given.causer));
    if given.level != 0 {
        payload = payload.level(given.level);
    }
    if given.magnitude != 0 {
        payload = payload.magnitude(num(given.magnitude));
    }
    if given.has_point != 0 {
        payload = payload.point(given.point.into());
    }
    for (name, value) in given.caller_names.into_iter().zip(given.caller_values) {
        if let Some(name) = maybe_known(catalog, name)? {
            payload = payload.caller(name, num(value));
        }
    }
    Ok(payload)
}
