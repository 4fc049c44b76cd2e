//! Recording a replay of a match that the caller steps.

use rollgas::Input;
use rollgas::replay::Recorder;

use crate::bytes::{RollgasBytes, file_error};
use crate::host::{Hooks, RollgasSim, Source, simulation};
use crate::memory::{create, required};
use crate::reentry::free;
use crate::sim::{RollgasSnapshot, check_pad_count, read_pads};
use crate::status::{Fallible, RollgasStatus, guard};
use crate::values::RollgasPad;

/// A replay that is being recorded. A RollgasNetplay records its own.
pub struct RollgasRecorder {
    recorder: Option<Recorder<Vec<u8>, Hooks>>,
    players: u8,
    inputs: Vec<Input>,
}

fn unfinished<T>(recorder: Option<T>) -> Fallible<T> {
    recorder.ok_or_else(|| RollgasStatus::Argument.because("the recorder has finished"))
}

/// Starts a replay from the match's present state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_recorder_new(
    sim: Option<&RollgasSim>,
    out: *mut *mut RollgasRecorder,
) -> RollgasStatus {
    let make = || {
        let sim = simulation(sim)?;
        let recorder = Some(Recorder::new(Vec::new(), sim).map_err(file_error)?);
        Ok(RollgasRecorder { recorder, players: sim.setup().player_count(), inputs: Vec::new() })
    };
    unsafe { create(out, make) }
}

#[unsafe(no_mangle)]
pub extern "C" fn rollgas_recorder_free(recorder: Option<Box<RollgasRecorder>>) {
    free(recorder);
}

/// Adds the frame that rollgas_step has just played, with its pads and commands.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_recorder_record(
    recorder: Option<&mut RollgasRecorder>,
    sim: Option<&RollgasSim>,
) -> RollgasStatus {
    guard(|| {
        let (recorder, played) = (required(recorder, "recorder")?, simulation(sim)?);
        let inputs = match &required(sim, "sim")?.0 {
            Source::Owned(owned) => &owned.inputs[..],
            _ => &[],
        };
        if inputs.len() != usize::from(recorder.players) {
            return Err(
                RollgasStatus::Argument.because("rollgas_step has played no frame of this match")
            );
        }
        unfinished(recorder.recorder.as_mut())?.record(inputs, played).map_err(file_error)
    })
}

/// Adds a confirmed frame, for use in your own rollback loop. Pass the snapshot taken after that
/// frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_recorder_record_snapshot(
    recorder: Option<&mut RollgasRecorder>,
    pads: *const RollgasPad,
    size: usize,
    count: usize,
    after: Option<&RollgasSnapshot>,
) -> RollgasStatus {
    guard(|| {
        let RollgasRecorder { recorder, players, inputs } = required(recorder, "recorder")?;
        check_pad_count(count, *players)?;
        unsafe { read_pads(inputs, pads, size, count) }?;
        unfinished(recorder.as_mut())?
            .record_snapshot(inputs, &required(after, "after")?.0)
            .map_err(file_error)
    })
}

/// Ends the recording, and gives the bytes of the replay file. `rollgas replay` plays it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_recorder_finish(
    recorder: Option<&mut RollgasRecorder>,
    out: *mut *mut RollgasBytes,
) -> RollgasStatus {
    let make = || {
        unfinished(required(recorder, "recorder")?.recorder.take())?
            .finish()
            .map(RollgasBytes)
            .map_err(file_error)
    };
    unsafe { create(out, make) }
}
