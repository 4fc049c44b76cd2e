//! What game code can ask of effects, attributes and tags, and what it can announce.

use rollgas::ActorId;
use rollgas::bytemuck::must_cast;

use super::payload::{RollgasPayload, read_payload};
use super::request::request;
use crate::host::RollgasWorld;
use crate::status::RollgasStatus;
use crate::values::*;

/// Requests that an effect be applied to an actor. If the payload has no source, the actor itself
/// is the source.
///
/// Every request is queued until its phase of the frame, and reports its result as an output. If
/// it names an actor that is gone, that output is a refusal or a warning, and nothing changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_world_apply(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    effect: RollgasId,
    payload: *const RollgasPayload,
    size: usize,
) -> RollgasStatus {
    request(world, |world| {
        let payload = unsafe { read_payload(world.catalog(), payload, size) }?;
        world.apply_with(ActorId::from_bits(actor), known(world.catalog(), effect)?, &payload);
        Ok(())
    })
}

/// Requests that one lasting effect be removed, with all its stacks.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_remove_effect(
    world: Option<&mut RollgasWorld>,
    effect: RollgasHandle,
) -> RollgasStatus {
    request(world, |world| {
        world.remove_effect(must_cast(effect));
        Ok(())
    })
}

/// Requests that some of a lasting effect's stacks be removed.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_remove_stacks(
    world: Option<&mut RollgasWorld>,
    effect: RollgasHandle,
    stacks: u32,
) -> RollgasStatus {
    request(world, |world| {
        world.remove_stacks(must_cast(effect), short(stacks, "stacks")?);
        Ok(())
    })
}

/// Requests that every instance of an effect be removed.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_remove_effects(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    effect: RollgasId,
) -> RollgasStatus {
    request(world, |world| {
        world.remove_effects(ActorId::from_bits(actor), known(world.catalog(), effect)?);
        Ok(())
    })
}

/// Requests that the effects which have or grant a tag be removed.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_remove_effects_tagged(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    tag: RollgasId,
) -> RollgasStatus {
    request(world, |world| {
        world.remove_effects_tagged(ActorId::from_bits(actor), known(world.catalog(), tag)?);
        Ok(())
    })
}

/// Sets an attribute's base value, within its bounds.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_set_base(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    attribute: RollgasId,
    value: RollgasNum,
) -> RollgasStatus {
    request(world, |world| {
        world.set_base(ActorId::from_bits(actor), known(world.catalog(), attribute)?, num(value));
        Ok(())
    })
}

/// Adds one count of a loose tag, which is a tag that you add and remove yourself.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_add_tag(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    tag: RollgasId,
) -> RollgasStatus {
    request(world, |world| {
        world.add_tag(ActorId::from_bits(actor), known(world.catalog(), tag)?);
        Ok(())
    })
}

/// Removes one count of a loose tag. It never removes a count that an effect or an ability grants.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_remove_tag(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    tag: RollgasId,
) -> RollgasStatus {
    request(world, |world| {
        world.remove_tag(ActorId::from_bits(actor), known(world.catalog(), tag)?);
        Ok(())
    })
}

/// Adds to a stat tag's count, or subtracts from it. The count never goes below zero.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_world_add_stat(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    tag: RollgasId,
    change: i32,
) -> RollgasStatus {
    request(world, |world| {
        world.add_stat(ActorId::from_bits(actor), known(world.catalog(), tag)?, change);
        Ok(())
    })
}

/// Requests that an event be sent to an actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_world_send_event(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    tag: RollgasId,
    payload: *const RollgasPayload,
    size: usize,
) -> RollgasStatus {
    request(world, |world| {
        let payload = unsafe { read_payload(world.catalog(), payload, size) }?;
        world.send_event(ActorId::from_bits(actor), known(world.catalog(), tag)?, &payload);
        Ok(())
    })
}

/// Raises a cue on an actor. It is confirmed or cancelled like those of the rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_world_cue(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    tag: RollgasId,
    payload: *const RollgasPayload,
    size: usize,
) -> RollgasStatus {
    request(world, |world| {
        let payload = unsafe { read_payload(world.catalog(), payload, size) }?;
        world.cue(ActorId::from_bits(actor), known(world.catalog(), tag)?, &payload);
        Ok(())
    })
}

/// Sends a message about an actor to your presentation code, such as the HUD.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_world_message(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    tag: RollgasId,
    payload: *const RollgasPayload,
    size: usize,
) -> RollgasStatus {
    request(world, |world| {
        let payload = unsafe { read_payload(world.catalog(), payload, size) }?;
        world.message(ActorId::from_bits(actor), known(world.catalog(), tag)?, &payload);
        Ok(())
    })
}
