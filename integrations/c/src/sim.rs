//! Stepping, saving and restoring a match.

use std::ffi::c_char;

use rollgas::{Command, Input, InputLog, Pad, Player, Simulation, Snapshot};

use crate::host::{Owned, RollgasSim, outside_callback, owned, simulation, view};
use crate::memory::{array, create, put, put_bytes, records, required, text};
use crate::reentry::free;
use crate::rules::RollgasRules;
use crate::setup::RollgasSetup;
use crate::status::{Fallible, RollgasStatus, guard};
use crate::values::{RollgasPad, byte};

/// A saved state of a match, which can be restored. It can hold any state of its game.
pub struct RollgasSnapshot(pub(crate) Snapshot);

/// Replaces `inputs` with the caller's pads.
pub(crate) unsafe fn read_pads(
    inputs: &mut Vec<Input>,
    pads: *const RollgasPad,
    size: usize,
    count: usize,
) -> Fallible {
    // A spectator has no pads, and so may have no size for them.
    let size = if count == 0 { size_of::<RollgasPad>() } else { size };
    let pads = unsafe { records(pads, size, count, "pads") }?;
    inputs.clear();
    inputs.extend(pads.map(|pad| Input::from(Pad::from(pad))));
    Ok(())
}

pub(crate) fn check_pad_count(count: usize, players: u8) -> Fallible {
    if count == usize::from(players) {
        return Ok(());
    }
    Err(RollgasStatus::Argument.because(format_args!("{count} pads for {players} players")))
}

pub(crate) fn command_error(why: rollgas::CommandError) -> RollgasStatus {
    RollgasStatus::Argument.because(why)
}

pub(crate) unsafe fn read_command(
    player: u32,
    command: *const c_char,
) -> Fallible<(Player, Command)> {
    let player = Player(byte(player, InputLog::MAX_PLAYERS - 1, "player")?);
    Ok((player, unsafe { text(command, "command") }?.parse().map_err(command_error)?))
}

fn snapshot_error(why: impl std::fmt::Display) -> RollgasStatus {
    RollgasStatus::Snapshot.because(why)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_sim_new(
    rules: Option<&RollgasRules>,
    setup: Option<&RollgasSetup>,
    out: *mut *mut RollgasSim,
) -> RollgasStatus {
    let make = || {
        let (catalog, setup) = (&outside_callback(rules, "rules")?.0, &required(setup, "setup")?.0);
        let sim = Simulation::with_game(catalog.clone(), setup.clone());
        sim.map(RollgasSim::from).map_err(|why| RollgasStatus::Setup.because(why))
    };
    unsafe { create(out, make) }
}

#[unsafe(no_mangle)]
pub extern "C" fn rollgas_sim_free(sim: Option<Box<RollgasSim>>) {
    free(sim);
}

/// Gets the rules that a match uses, as a new object that you must free.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_sim_rules(
    sim: Option<&RollgasSim>,
    out: *mut *mut RollgasRules,
) -> RollgasStatus {
    unsafe { create(out, || Ok(RollgasRules(view(sim)?.catalog().clone()))) }
}

/// Plays one frame, with a pad for each player, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_step(
    sim: Option<&mut RollgasSim>,
    pads: *const RollgasPad,
    size: usize,
    count: usize,
) -> RollgasStatus {
    guard(|| {
        let Owned { sim, inputs } = owned(sim)?;
        check_pad_count(count, sim.setup().player_count())?;
        unsafe { read_pads(inputs, pads, size, count) }?;
        sim.step(inputs);
        Ok(())
    })
}

/// Queues one of the rules' commands for a player, such as "Buy Slot=2". Each step carries out the
/// oldest queued command of each player. With a RollgasNetplay, queue it once, for a local player.
/// In your own rollback loop, treat it as input: queue it again each time that its frame is
/// re-simulated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_command(
    sim: Option<&mut RollgasSim>,
    player: u32,
    command: *const c_char,
) -> RollgasStatus {
    guard(|| {
        let (player, command) = unsafe { read_command(player, command) }?;
        owned(sim)?.sim.command(player, command).map_err(command_error)
    })
}

/// Gets the frame that the next step plays, which is also the number of frames played so far.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_frame(sim: Option<&RollgasSim>, out: *mut u32) -> RollgasStatus {
    guard(|| unsafe { put(out, view(sim)?.frame().0) })
}

/// Gets a hash of the whole state. `rollgas run` prints it as 16 hexadecimal digits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_checksum(
    sim: Option<&RollgasSim>,
    out: *mut u64,
) -> RollgasStatus {
    guard(|| unsafe { put(out, simulation(sim)?.checksum().0) })
}

/// Creates a snapshot of the present state. Create a few at the start, and reuse them with
/// rollgas_save.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_snapshot_new(
    sim: Option<&RollgasSim>,
    out: *mut *mut RollgasSnapshot,
) -> RollgasStatus {
    unsafe { create(out, || Ok(RollgasSnapshot(simulation(sim)?.snapshot()))) }
}

#[unsafe(no_mangle)]
pub extern "C" fn rollgas_snapshot_free(snapshot: Option<Box<RollgasSnapshot>>) {
    free(snapshot);
}

/// Copies the state into a snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_save(
    sim: Option<&RollgasSim>,
    snapshot: Option<&mut RollgasSnapshot>,
) -> RollgasStatus {
    guard(|| {
        simulation(sim)?.save(&mut required(snapshot, "snapshot")?.0);
        Ok(())
    })
}

/// Restores a saved state, whether earlier or later than the present. This clears the outputs.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_restore(
    sim: Option<&mut RollgasSim>,
    snapshot: Option<&RollgasSnapshot>,
) -> RollgasStatus {
    guard(|| owned(sim)?.sim.restore(&required(snapshot, "snapshot")?.0).map_err(snapshot_error))
}

/// Serialises a snapshot as a list of bytes, for a file or another process. This is too slow to do
/// on every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_snapshot_to_bytes(
    snapshot: Option<&RollgasSnapshot>,
    out: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let bytes = required(snapshot, "snapshot")?.0.to_bytes().map_err(snapshot_error)?;
        unsafe { put_bytes((out, capacity, count), &bytes) }
    })
}

/// Reads the bytes of rollgas_snapshot_to_bytes back into a snapshot that `sim` can restore. They
/// are validated, so they may come from an untrusted source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_snapshot_from_bytes(
    sim: Option<&RollgasSim>,
    bytes: *const u8,
    count: usize,
    out: *mut *mut RollgasSnapshot,
) -> RollgasStatus {
    unsafe {
        create(out, || {
            let snapshot = simulation(sim)?.snapshot_from_bytes(array(bytes, count, "bytes")?);
            snapshot.map(RollgasSnapshot).map_err(snapshot_error)
        })
    }
}
