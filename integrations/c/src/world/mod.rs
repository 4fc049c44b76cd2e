//! What game code can do inside a step. This file covers its own state and random numbers.

mod abilities;
mod actors;
mod effects;
mod payload;
mod request;

use std::ffi::c_void;

use rollgas::ActorId;

use self::request::request;
use crate::actors::find;
use crate::host::{RollgasSim, RollgasWorld, view};
use crate::memory::{array, put, put_bytes, required};
use crate::status::{Fallible, RollgasStatus, guard};
use crate::values::*;

/// The first `size` bytes of a state.
fn prefix(size: usize, of: usize) -> Fallible<std::ops::RangeTo<usize>> {
    if size <= of {
        return Ok(..size);
    }
    let why = format_args!("`size` is {size}, and this state has room for {of} bytes");
    Err(RollgasStatus::Argument.because(why))
}

unsafe fn read(state: &[u8], out: *mut c_void, size: usize) -> Fallible {
    let bytes = &state[prefix(size, state.len())?];
    unsafe { put_bytes((out.cast(), size, &mut 0), bytes) }
}

unsafe fn write(state: &mut [u8], from: *const c_void, size: usize) -> Fallible {
    let part = prefix(size, state.len())?;
    state[part].copy_from_slice(unsafe { array(from.cast(), size, "state") }?);
    Ok(())
}

/// Gets a read-only RollgasSim of the match as it is now, which you can pass to any function that
/// reads a match. It is valid only during this callback.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_world_sim(
    world: Option<&RollgasWorld>,
    out: *mut *const RollgasSim,
) -> RollgasStatus {
    guard(|| unsafe { put(out, &raw const required(world, "world")?.0) })
}

/// Copies out the game's own state for the match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_state(
    sim: Option<&RollgasSim>,
    out: *mut c_void,
    size: usize,
) -> RollgasStatus {
    guard(|| unsafe { read(view(sim)?.state_bytes(), out, size) })
}

/// Copies out the game's own state for one actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_actor_state(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut c_void,
    size: usize,
) -> RollgasStatus {
    guard(|| unsafe { read(find(sim, actor)?.state_bytes(), out, size) })
}

/// Replaces the game's own state for the match. Every byte is hashed, so give it a struct with no
/// padding, pointer or float.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_world_set_state(
    world: Option<&mut RollgasWorld>,
    state: *const c_void,
    size: usize,
) -> RollgasStatus {
    request(world, |world| unsafe { write(world.state_bytes_mut(), state, size) })
}

/// Replaces the game's own state for one actor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_world_set_actor_state(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    state: *const c_void,
    size: usize,
) -> RollgasStatus {
    request(world, |world| {
        let own = world.actor_state_bytes_mut(ActorId::from_bits(actor)).ok_or_else(|| {
            RollgasStatus::UnknownActor.because(format_args!("the match has no actor {actor}"))
        })?;
        unsafe { write(own, state, size) }
    })
}

/// Draws a random number from 0 to `count` - 1, from an actor's own random stream. The stream rolls
/// back with the match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_world_random(
    world: Option<&mut RollgasWorld>,
    actor: RollgasActorId,
    count: u32,
    out: *mut u32,
) -> RollgasStatus {
    request(world, |world| unsafe {
        put(out, world.random(ActorId::from_bits(actor), |stream| stream.below(count)))
    })
}
