//! What game code can do to actors, their bodies and items, and the match.

use rollgas::math::Angle;
use rollgas::{ActorId, Frames, Spawn};

use super::request::request;
use crate::host::RollgasWorld;
use crate::memory::{put, record, required};
use crate::status::RollgasStatus;
use crate::values::{self, *};

/// Spawns an actor. If there is no room, this gives 0 and returns ABSENT. `position` is optional,
/// and gives the actor a body there. `team` is -1 for none, and `summoner` may be 0.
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

/// Requests that an actor be despawned. The game actor and the players' actors cannot be.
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

/// Sets whether an actor accepts input.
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

/// Sets an actor's team. -1 is no team.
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

/// Sets an actor's input, as a bot would. The actor holds that pad until you set another.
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

/// Puts an actor in hitstop, which stops its own clock for the next `frames`.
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

/// Stops an actor from starting abilities for `frames`, as a stun does. Its activations are refused
/// as STUNNED. The time runs on the actor's own clock, so hitstop pauses it.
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

/// Teleports an actor at once. An actor with no body is given one.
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

/// Removes an actor's body, and everything that its pawn gave it.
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

/// Sets an actor's pawn, which defines its body, abilities and items. A body that is already in
/// play keeps its old pawn until it respawns.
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

/// Gives an actor an item, or refills the item if the actor already carries it.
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

/// Requests that a carried item be unequipped.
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

/// Requests a change to another mode at the start of the next frame. 0 is no mode.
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
