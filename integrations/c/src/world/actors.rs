//! What game code can do to actors, their bodies and items, and the match.

use rollgas::math::Angle;
use rollgas::{ActorId, Frames, Spawn};

use super::request::request;
use crate::host::RollgasWorld;
use crate::memory::{put, record, required};
use crate::status::RollgasStatus;
use crate::values::{self, *};

/// Adds an actor; ABSENT, and 0, if there is no room. `position` is optional, and gives it a body
/// there. `team` is -1 for none, and `summoner` may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_world_spawn(
    world: Option<&mut RollgasWorld>,
    kind: RollgasId,
    position: Option<&RollgasVec3>,
    facing: RollgasAngle,
    team: i32,
    summoner: RollgasActorId,
    out: *mut RollgasActorId,
) -> RollgasStatus {
    request(world, |world| {
        unsafe { put(out, 0) }?;
        let spawn =
            Spawn::kind(known(world.catalog(), kind)?).summoner(ActorId::from_bits(summoner));
        let spawn = position.map_or(spawn, |&it| spawn.at(it.into(), Angle::from_bits(facing)));
        let spawn = maybe_team(team)?.map_or(spawn, |it| spawn.team(it));
        unsafe { put(out, world.spawn(spawn).ok_or(RollgasStatus::Absent)?.to_bits()) }
    })
}

/// Requests that an actor leave the match. The game's and the players' actors cannot.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_despawn(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
) -> RollgasStatus {
    request(world, |world| {
        world.despawn(ActorId::from_bits(actor));
        Ok(())
    })
}

/// Requests a new body for an actor, dead or alive, at a spawn point.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_respawn(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
) -> RollgasStatus {
    request(world, |world| {
        world.respawn(ActorId::from_bits(actor));
        Ok(())
    })
}

/// Says whether an actor takes input.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_set_ready(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    ready: bool,
) -> RollgasStatus {
    request(world, |world| {
        world.set_ready(ActorId::from_bits(actor), ready);
        Ok(())
    })
}

/// Moves an actor to a team, or with -1 to none.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_set_team(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    team: i32,
) -> RollgasStatus {
    request(world, |world| {
        world.set_team(ActorId::from_bits(actor), maybe_team(team)?);
        Ok(())
    })
}

/// Holds a pad for an actor, as a bot would, until it is set again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_world_set_pad(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    pad: *const RollgasPad,
    size: usize,
) -> RollgasStatus {
    request(world, |world| {
        world.set_pad(ActorId::from_bits(actor), unsafe { record(pad, size, "pad") }?.into());
        Ok(())
    })
}

/// Stops an actor's own clock for the next `frames`, as hitstop does.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_freeze(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    frames: u32,
) -> RollgasStatus {
    request(world, |world| {
        world.freeze(ActorId::from_bits(actor), Frames(frames));
        Ok(())
    })
}

/// Refuses an actor's activations as STUNNED for `frames` of its own time.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_bar(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    frames: u32,
) -> RollgasStatus {
    request(world, |world| {
        world.bar(ActorId::from_bits(actor), Frames(frames));
        Ok(())
    })
}

/// Puts an actor somewhere at once. If it has no body it gets one.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_place(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    position: Option<&RollgasVec3>,
    facing: RollgasAngle,
) -> RollgasStatus {
    request(world, |world| {
        world.place(
            ActorId::from_bits(actor),
            (*required(position, "position")?).into(),
            Angle::from_bits(facing),
        );
        Ok(())
    })
}

/// Takes away an actor's body, with all that its pawn brought.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_remove_body(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
) -> RollgasStatus {
    request(world, |world| {
        world.remove_body(ActorId::from_bits(actor));
        Ok(())
    })
}

/// Gives an actor its pawn. A body that is in play keeps its own until it respawns.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_set_pawn(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    pawn: RollgasId,
) -> RollgasStatus {
    request(world, |world| {
        world.set_pawn(ActorId::from_bits(actor), known(world.catalog(), pawn)?);
        Ok(())
    })
}

/// Gives an item, or refills one that is carried.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_give_item(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    item: RollgasId,
) -> RollgasStatus {
    request(world, |world| {
        world.give_item(ActorId::from_bits(actor), known(world.catalog(), item)?);
        Ok(())
    })
}

/// Requests that a carried item be equipped.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_equip(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    item: RollgasId,
) -> RollgasStatus {
    request(world, |world| {
        world.equip(ActorId::from_bits(actor), known(world.catalog(), item)?);
        Ok(())
    })
}

/// Requests that a carried item be taken off.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_unequip(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    item: RollgasId,
) -> RollgasStatus {
    request(world, |world| {
        world.unequip(ActorId::from_bits(actor), known(world.catalog(), item)?);
        Ok(())
    })
}

/// Adds to a team's score, while a mode is loaded and the match is undecided.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_add_score(
    world: Option<&mut RollgasWorld>,
    team: u32,
    points: i32,
) -> RollgasStatus {
    request(world, |world| {
        world.add_score(values::team(team)?, points);
        Ok(())
    })
}

/// Requests a change to another mode, or with 0 to none, as the next frame begins.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_load_mode(
    world: Option<&mut RollgasWorld>,
    mode: RollgasId,
) -> RollgasStatus {
    request(world, |world| {
        world.load_mode(maybe_known(world.catalog(), mode)?);
        Ok(())
    })
}
