//! From a log to CSV.

use std::collections::BTreeSet;

use bytemuck::bytes_of;

use super::{COMMAND_COLUMN, FORMULA_STARTS, InputLog, KEYS};
use crate::base::ids::{ButtonId, Frame, Player};
use crate::base::math::Angle;
use crate::base::pad::Pad;
use crate::data::catalog::Catalog;

type Cell = fn(Pad, &Catalog) -> Option<String>;

/// The optional columns. Each is written only if some row has a value for it.
const OPTIONAL: [(&str, Cell); 5] = [
    ("aim_yaw", |pad, _| degrees(pad.aim_yaw)),
    ("aim_pitch", |pad, _| degrees(pad.aim_pitch)),
    ("keys", |pad, _| {
        let held = KEYS.iter().enumerate().filter(|(bit, _)| pad.keys >> bit & 1 != 0);
        (pad.keys != 0).then(|| held.map(|(_, name)| *name).collect::<Vec<_>>().join("|"))
    }),
    ("disconnected", |pad, _| pad.is_disconnected().then(|| "1".to_owned())),
    ("raw", |pad, catalog| {
        let digits = || bytes_of(&pad).iter().map(|byte| format!("{byte:02x}")).collect::<String>();
        (nearest_writable(pad, catalog) != pad).then(|| format!("0x{}", digits()))
    }),
];

pub(super) fn write(log: &InputLog, catalog: &Catalog) -> String {
    let rows = rows(log);
    let is_used = |(_, cell): &&(_, Cell)| rows.iter().any(|row| cell(row.2, catalog).is_some());
    let optional: Vec<_> = OPTIONAL.iter().filter(is_used).collect();

    let mut csv = "frame,player,move_x,move_y,buttons".to_owned();
    csv.extend(optional.iter().flat_map(|(name, _)| [",", name]));
    let has_commands = !log.commands.0.is_empty();
    csv.extend([",", COMMAND_COLUMN].into_iter().filter(|_| has_commands));
    csv.push('\n');
    for (frame, player, pad) in rows {
        let Pad { move_x, move_y, .. } = nearest_writable(pad, catalog);
        csv += &format!("{frame},{player},{move_x},{move_y},{}", buttons(pad, catalog));
        for (_, cell) in &optional {
            csv.push(',');
            csv.extend(cell(pad, catalog));
        }
        if has_commands {
            csv.push(',');
            csv.extend(log.commands.0.get(&(frame, player)).map(|it| quoted(it.to_string())));
        }
        csv.push('\n');
    }
    csv
}

/// The rows to write: every change of pad, every command, and enough others to show the number of
/// players and frames.
fn rows(log: &InputLog) -> Vec<(Frame, Player, Pad)> {
    let mut places: BTreeSet<_> = log.commands.0.keys().copied().collect();
    if let Some(last) = log.frames.0.checked_sub(1) {
        for (player, track) in (0..log.players()).map(Player).zip(&log.tracks) {
            let changes = track.0.iter().map(|&(frame, _)| frame);
            places.extend(changes.chain([Frame(0)]).map(|frame| (frame, player)));
        }
        if places.last().is_some_and(|(frame, _)| frame.0 < last) {
            places.insert((Frame(last), Player(0)));
        }
    }
    places.into_iter().map(|(frame, player)| (frame, player, log.pad(frame, player))).collect()
}

/// The nearest pad that the named columns can express. They cannot express a stick at -128, or bits
/// with no name.
pub(super) fn nearest_writable(pad: Pad, catalog: &Catalog) -> Pad {
    let mut writable = if pad.is_disconnected() { Pad::disconnected() } else { Pad::default() };
    catalog.ids().for_each(|button| writable.buttons.set(button, pad.buttons.contains(button)));
    (writable.aim_yaw, writable.aim_pitch) = (pad.aim_yaw, pad.aim_pitch);
    writable.keys = pad.keys & ((1 << KEYS.len()) - 1);
    writable.stick(pad.move_x.max(-127), pad.move_y.max(-127))
}

/// An angle in degrees. Four decimal places are enough to tell any two angles apart.
fn degrees(angle: Angle) -> Option<String> {
    (angle != Angle::ZERO).then(|| angle.signed_degrees().snap().to_string())
}

fn buttons(pad: Pad, catalog: &Catalog) -> String {
    let held = catalog.ids::<ButtonId>().filter(|&button| pad.buttons.contains(button));
    let mut cell = held.map(|button| catalog.name(button)).collect::<Vec<_>>().join("|");
    if cell.starts_with(FORMULA_STARTS) {
        cell.insert(0, '\'');
    }
    quoted(cell)
}

fn quoted(cell: String) -> String {
    match cell.contains([',', ';', '\t', '"', '\n']) {
        true => format!("\"{}\"", cell.replace('"', "\"\"")),
        false => cell,
    }
}
