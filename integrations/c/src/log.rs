//! Reading and writing the input logs that `rollgas run` plays.

use std::ffi::c_char;

use rollgas::{Frame, InputLog, Pad};

use crate::host::{RollgasSim, owned};
use crate::memory::{create, put, put_bytes, put_list, records, required, text};
use crate::reentry::free;
use crate::rules::{RollgasRules, source_error};
use crate::sim::{check_pad_count, command_error, read_command};
use crate::status::{RollgasStatus, guard};
use crate::values::{RollgasPad, byte};

/// An input log: every player's pad and commands on every frame of a match.
pub struct RollgasLog(pub(crate) InputLog);

/// Loads an input log from a CSV file. Its button names are looked up in `rules`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_log_load(
    rules: Option<&RollgasRules>,
    path: *const c_char,
    out: *mut *mut RollgasLog,
) -> RollgasStatus {
    unsafe {
        create(out, || {
            let log = InputLog::load(text(path, "path")?, &required(rules, "rules")?.0);
            log.map(RollgasLog).map_err(source_error)
        })
    }
}

/// Makes an empty log, for rollgas_log_push.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_log_new(players: u32, out: *mut *mut RollgasLog) -> RollgasStatus {
    let make = || Ok(RollgasLog(InputLog::new(byte(players, InputLog::MAX_PLAYERS, "players")?)));
    unsafe { create(out, make) }
}

#[unsafe(no_mangle)]
pub extern "C" fn rollgas_log_free(log: Option<Box<RollgasLog>>) {
    free(log);
}

/// Gets the number of frames in the log.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_log_frames(
    log: Option<&RollgasLog>,
    out: *mut u32,
) -> RollgasStatus {
    guard(|| unsafe { put(out, required(log, "log")?.0.frames().0) })
}

/// Reads each player's pad on one frame. A frame past the end gives the last frame's pads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_log_pads(
    log: Option<&RollgasLog>,
    frame: u32,
    out: *mut RollgasPad,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let pads = required(log, "log")?.0.inputs::<()>(Frame(frame)).map(|it| it.pad.into());
        unsafe { put_list((out, size, capacity, count), pads) }
    })
}

/// Queues the log's commands for the frame that `sim` plays next.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_log_give_commands(
    log: Option<&RollgasLog>,
    sim: Option<&mut RollgasSim>,
) -> RollgasStatus {
    guard(|| {
        let (log, sim) = (&required(log, "log")?.0, &mut owned(sim)?.sim);
        let mut commands = log.commands(sim.frame());
        commands.try_for_each(|(player, it)| sim.command(player, it)).map_err(command_error)
    })
}

/// Adds a frame, with a pad for each player. Online, add only frames that are final.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_log_push(
    log: Option<&mut RollgasLog>,
    pads: *const RollgasPad,
    size: usize,
    count: usize,
) -> RollgasStatus {
    guard(|| {
        let log = &mut required(log, "log")?.0;
        check_pad_count(count, log.players())?;
        log.push(unsafe { records(pads, size, count, "pads") }?.map(Pad::from));
        Ok(())
    })
}

/// Gives a player a command on the frame that was last pushed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_log_set_command(
    log: Option<&mut RollgasLog>,
    player: u32,
    command: *const c_char,
) -> RollgasStatus {
    guard(|| {
        let log = &mut required(log, "log")?.0;
        let (player, command) = unsafe { read_command(player, command) }?;
        if player.0 >= log.players() || log.frames().0 == 0 {
            let why = format_args!("the log has no frame for player {player}");
            return Err(RollgasStatus::Argument.because(why));
        }
        log.set_command(player, command);
        Ok(())
    })
}

/// Writes the log as CSV text. The text is a list of bytes with no NUL terminator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_log_to_csv(
    log: Option<&RollgasLog>,
    rules: Option<&RollgasRules>,
    out: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let csv = required(log, "log")?.0.to_csv(&required(rules, "rules")?.0);
        unsafe { put_bytes((out, capacity, count), csv.as_bytes()) }
    })
}
