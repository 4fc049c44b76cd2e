//! Inputs as they are stored.
//!
//! A frame is one row of bytes: each player's pad, then that player's extra. A part holds its rows
//! column by column, each byte as its difference from the frame before, which is mostly zero.

use bytemuck::{bytes_of, pod_read_unaligned};

use super::checkpoint::Checkpoint;
use crate::api::Plain;
use crate::base::command::Command;
use crate::base::ids::{Frame, Player};
use crate::base::pad::{Input, Pad};
use crate::formats::container::{Fields, FileError, Put};

pub(super) const PAD_BYTES: usize = 12;
const _: () = assert!(size_of::<Pad>() == PAD_BYTES, "stored pads need converting");

/// Appends one frame's inputs. As in a step, a missing input is neutral and extra inputs are
/// ignored.
pub(super) fn push_row<X: Plain>(rows: &mut Vec<u8>, players: u8, inputs: &[Input<X>]) {
    for player in 0..usize::from(players) {
        let input = inputs.get(player).copied().unwrap_or_else(|| Pad::default().into());
        rows.extend(bytes_of(&input.pad).iter().chain(bytes_of(&input.extra)));
    }
}

pub(super) fn read_row<X: Plain>(row: &[u8]) -> impl Iterator<Item = Input<X>> {
    row.chunks_exact(PAD_BYTES + size_of::<X>()).map(|input| {
        let (pad, extra) = input.split_at(PAD_BYTES);
        Input { pad: pod_read_unaligned(pad), extra: pod_read_unaligned(extra) }
    })
}

/// Encodes an inputs part: `frames` rows, and the checkpoint that they led to.
pub(super) fn pack(checkpoint: Checkpoint, rows: &[u8], frames: usize) -> Vec<u8> {
    let mut part = Vec::new();
    checkpoint.write(&mut part);
    let width = rows.len() / frames;
    for column in 0..width {
        let mut before = 0;
        let bytes = rows[column..].iter().step_by(width);
        part.extend(bytes.map(|&byte| byte.wrapping_sub(std::mem::replace(&mut before, byte))));
    }
    part
}

/// Decodes `frames` rows from `columns`, and appends them to `rows`.
pub(super) fn unpack(rows: &mut Vec<u8>, columns: &[u8], frames: usize) {
    let (start, width) = (rows.len(), columns.len() / frames);
    rows.resize(start + columns.len(), 0);
    for (column, changes) in columns.chunks_exact(frames).enumerate() {
        let mut byte = 0u8;
        for (frame, &change) in changes.iter().enumerate() {
            byte = byte.wrapping_add(change);
            rows[start + frame * width + column] = byte;
        }
    }
}

/// Appends one frame's commands to a part, each with its frame, its player and its text.
pub(super) fn push_commands(part: &mut Vec<u8>, frame: Frame, commands: &[(Player, Command)]) {
    for (player, command) in commands {
        part.put(frame).put(*player).put_counted(command.to_string());
    }
}

pub(super) fn read_command(
    fields: &mut Fields<'_>,
) -> Result<((Frame, Player), Command), FileError> {
    Ok(((fields.take()?, fields.take()?), fields.text()?.parse().map_err(FileError::damaged)?))
}
