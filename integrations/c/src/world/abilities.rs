//! What game code can ask of abilities and hits.

use rollgas::bytemuck::must_cast;
use rollgas::{ActorId, ExecutionHandle, Grant};

use super::payload::{RollgasPayload, read_payload};
use super::request::request;
use crate::host::RollgasWorld;
use crate::memory::{put, required};
use crate::status::RollgasStatus;
use crate::values::*;

fn execution_of(handle: RollgasHandle) -> ExecutionHandle {
    must_cast(handle)
}

/// Requests that an actor be granted an ability. `button` may be 0. `out` gets a receipt, which you
/// can pass to rollgas_world_revoke.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_world_grant(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    ability: RollgasId,
    level: u32,
    button: RollgasId,
    out: *mut RollgasHandle,
) -> RollgasStatus {
    request(world, |world| {
        required(unsafe { out.as_ref() }, "out")?;
        let grant = Grant::ability(known(world.catalog(), ability)?).level(short(level, "level")?);
        let grant = maybe_known(world.catalog(), button)?.map_or(grant, |it| grant.input(it));
        unsafe { put(out, handle(world.grant(ActorId::from_bits(actor), grant))) }
    })
}

/// Requests that an actor be granted an ability set. The actor gets either all of it or none of it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_world_grant_set(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    set: RollgasId,
    level: u32,
    out: *mut RollgasHandle,
) -> RollgasStatus {
    request(world, |world| {
        required(unsafe { out.as_ref() }, "out")?;
        let grant = Grant::set(known(world.catalog(), set)?).level(short(level, "level")?);
        unsafe { put(out, handle(world.grant(ActorId::from_bits(actor), grant))) }
    })
}

/// Requests that a grant be revoked. This removes exactly what that grant gave.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_revoke(
    world: Option<&mut RollgasWorld>,
    receipt: RollgasHandle,
) -> RollgasStatus {
    request(world, |world| {
        world.revoke(must_cast(receipt));
        Ok(())
    })
}

/// Requests that an ability start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_world_activate(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    ability: RollgasId,
    payload: *const RollgasPayload,
    size: usize,
) -> RollgasStatus {
    request(world, |world| {
        let payload = unsafe { read_payload(world.catalog(), payload, size) }?;
        world.activate_with(ActorId::from_bits(actor), known(world.catalog(), ability)?, &payload);
        Ok(())
    })
}

/// Requests that a running ability commit: pay its costs and start its cooldown.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_commit(
    world: Option<&mut RollgasWorld>,
    execution: RollgasHandle,
) -> RollgasStatus {
    request(world, |world| {
        world.commit(execution_of(execution));
        Ok(())
    })
}

/// Requests that a running ability end as completed.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_end(
    world: Option<&mut RollgasWorld>,
    execution: RollgasHandle,
) -> RollgasStatus {
    request(world, |world| {
        world.end(execution_of(execution));
        Ok(())
    })
}

/// Requests that a running ability be cancelled. This does nothing to one that cannot be cancelled.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_cancel(
    world: Option<&mut RollgasWorld>,
    execution: RollgasHandle,
) -> RollgasStatus {
    request(world, |world| {
        world.cancel(execution_of(execution));
        Ok(())
    })
}

/// Interrupts an actor, as a hit does. This cancels the ability whose timeline is playing, and any
/// channel, unless they cannot be cancelled.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_interrupt(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
) -> RollgasStatus {
    request(world, |world| {
        world.interrupt(ActorId::from_bits(actor));
        Ok(())
    })
}

/// Requests that an actor's abilities be aimed at a target. This affects those that are waiting for
/// a target, and those that have not committed yet.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_aim_at(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    target: RollgasActorId,
) -> RollgasStatus {
    request(world, |world| {
        world.aim_at(ActorId::from_bits(actor), ActorId::from_bits(target));
        Ok(())
    })
}

/// Like rollgas_world_aim_at, but aims at a point.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_aim_at_point(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    point: Option<&RollgasVec3>,
) -> RollgasStatus {
    request(world, |world| {
        world.aim_at_point(ActorId::from_bits(actor), (*required(point, "point")?).into());
        Ok(())
    })
}

/// Requests that a named hit be delivered from the payload's source, in the way that its definition
/// says, such as by a projectile or a ray.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_world_deliver(
    world: Option<&mut RollgasWorld>,
    hit: RollgasId,
    payload: *const RollgasPayload,
    size: usize,
) -> RollgasStatus {
    request(world, |world| {
        let payload = unsafe { read_payload(world.catalog(), payload, size) }?;
        world.deliver(known(world.catalog(), hit)?, &payload);
        Ok(())
    })
}

/// Requests that a named hit from the payload's source be resolved on an actor. Use it when your
/// own physics has found the contact. Like any other hit, it may be blocked or parried, or may
/// miss.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_world_hit(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    hit: RollgasId,
    payload: *const RollgasPayload,
    size: usize,
) -> RollgasStatus {
    request(world, |world| {
        let payload = unsafe { read_payload(world.catalog(), payload, size) }?;
        world.hit(ActorId::from_bits(actor), known(world.catalog(), hit)?, &payload);
        Ok(())
    })
}
