//! From CSV to a log.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use bytemuck::pod_read_unaligned;

use super::write::nearest_writable;
use super::{COMMAND_COLUMN, FORMULA_STARTS, InputLog, KEYS};
use crate::base::command::Command;
use crate::base::ids::{ButtonId, Frame, Frames, Player};
use crate::base::math::{Angle, Num};
use crate::base::pad::{Buttons, Pad};
use crate::data::catalog::Catalog;
use crate::data::source::{CsvTable, Diagnostics, MAX_DIAGNOSTICS, Row, SourceFile, did_you_mean};

const REQUIRED: [&str; 5] = ["frame", "player", "move_x", "move_y", "buttons"];
const OPTIONAL: [&str; 5] = ["aim_yaw", "aim_pitch", "keys", "disconnected", "raw"];

struct Entry<'a> {
    frame: Frame,
    player: u8,
    pad: Pad,
    command: Option<Command>,
    row: Row<'a>,
}

pub(super) fn read(file: &SourceFile, catalog: &Catalog) -> Result<InputLog, Diagnostics> {
    let table = CsvTable::parse(file, "frame")?;
    let reader = RowReader::new(&table, catalog)?;
    let (mut entries, mut faults) = (Vec::with_capacity(table.rows().len()), Vec::new());
    for row in table.rows() {
        match reader.entry(row) {
            Ok(entry) => entries.push(entry),
            Err(_) if faults.len() > MAX_DIAGNOSTICS => break,
            Err(fault) => faults.push(fault),
        }
    }
    entries.sort_by_key(|entry| (entry.frame, entry.player));
    let pairs = entries.iter().zip(entries.iter().skip(1));
    let clashes = pairs.filter(|(a, b)| {
        (a.frame, a.player) == (b.frame, b.player) && (a.pad, &a.command) != (b.pad, &b.command)
    });
    faults.extend(clashes.take(MAX_DIAGNOSTICS + 1).map(|(first, second)| {
        let (player, frame, line) = (first.player, first.frame, first.row.line());
        let message = format!("player {player} has other input for frame {frame} on line {line}");
        table.row_error(second.row, &message, Some("keep one of the two rows"))
    }));
    Diagnostics::join(faults)?;

    let (Some(last), Some(highest)) = (entries.last(), entries.iter().map(|it| it.player).max())
    else {
        return Err(table.header_error("the log has no rows below its header", None));
    };
    let mut log = InputLog { frames: Frames(last.frame.0 + 1), ..InputLog::new(highest + 1) };
    for entry in entries {
        log.tracks[usize::from(entry.player)].hold(entry.frame, entry.pad);
        if let Some(command) = entry.command {
            log.commands.insert(entry.frame, Player(entry.player), command);
        }
    }
    Ok(log)
}

struct RowReader<'a> {
    table: &'a CsvTable,
    catalog: &'a Catalog,
    required: [usize; REQUIRED.len()],
    optional: [Option<usize>; OPTIONAL.len()],
    command_column: Option<usize>,
    /// Names and aliases, in lower case.
    buttons: BTreeMap<String, ButtonId>,
}

impl<'a> RowReader<'a> {
    fn new(table: &'a CsvTable, catalog: &'a Catalog) -> Result<Self, Diagnostics> {
        check_header(table)?;
        check_command_column(table, catalog)?;
        let names = &catalog.0.names;
        let buttons = names.known::<ButtonId>();
        Ok(Self {
            table,
            catalog,
            required: REQUIRED.map(|name| table.column(name).unwrap_or_default()),
            optional: OPTIONAL.map(|name| table.column(name)),
            command_column: table.column(COMMAND_COLUMN),
            buttons: buttons.filter_map(|it| Some((it.to_lowercase(), names.find(it)?))).collect(),
        })
    }

    fn entry(&self, row: Row<'a>) -> Result<Entry<'a>, Diagnostics> {
        let [frame, player, move_x, move_y, buttons] = self.required;
        let [yaw, pitch, keys, disconnected, raw] =
            self.optional.map(|column| column.filter(|&column| !row.cell(column).is_empty()));
        let frame = self.whole(row, frame, 0..=InputLog::MAX_FRAMES.0 as i32 - 1)?;
        let player = self.whole(row, player, 0..=i32::from(InputLog::MAX_PLAYERS) - 1)?;

        let has_left = disconnected.map_or(Ok(false), |column| self.flag(row, column))?;
        let mut pad = if has_left { Pad::disconnected() } else { Pad::default() };
        pad.move_x = self.whole(row, move_x, -127..=127)? as i8;
        pad.move_y = self.whole(row, move_y, -127..=127)? as i8;
        pad.buttons = self.buttons(row, buttons)?;
        pad.aim_yaw = yaw.map_or(Ok(Angle::ZERO), |column| self.angle(row, column))?;
        pad.aim_pitch = pitch.map_or(Ok(Angle::ZERO), |column| self.angle(row, column))?;
        pad.keys = keys.map_or(Ok(0), |column| self.keys(row, column))?;
        let pad = raw.map_or(Ok(pad), |column| self.raw(row, column, pad))?;
        let command = self.command(row)?;
        Ok(Entry { frame: Frame(frame as u32), player: player as u8, pad, command, row })
    }

    fn command(&self, row: Row<'_>) -> Result<Option<Command>, Diagnostics> {
        let cell = self.command_column.map(|it| row.cell(it)).filter(|it| !it.is_empty());
        let read =
            |text: &str| text.parse().and_then(|it| self.catalog.check_command(&it).map(|()| it));
        cell.map(read).transpose().map_err(|fault| {
            self.table.row_error(row, &format!("column `{COMMAND_COLUMN}`: {fault}"), None)
        })
    }

    fn refuse(&self, row: Row<'_>, column: usize, needed: &str) -> Diagnostics {
        let (name, cell) = (&self.table.columns()[column], row.cell(column));
        self.table.row_error(row, &format!("column `{name}`: `{cell}` is not {needed}"), None)
    }

    fn whole(
        &self,
        row: Row<'_>,
        column: usize,
        range: RangeInclusive<i32>,
    ) -> Result<i32, Diagnostics> {
        let number = self.table.whole_number(row, column)?;
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            let (low, high) = range.into_inner();
            self.refuse(row, column, &format!("a whole number from {low} to {high}"))
        })
    }

    fn angle(&self, row: Row<'_>, column: usize) -> Result<Angle, Diagnostics> {
        match self.table.number(row, column)? {
            degrees if degrees.abs() <= Num::from_int(360) => Ok(Angle::from_degrees(degrees)),
            _ => Err(self.refuse(row, column, "an angle from -360 to 360 degrees")),
        }
    }

    fn flag(&self, row: Row<'_>, column: usize) -> Result<bool, Diagnostics> {
        match row.cell(column).to_lowercase().as_str() {
            "1" | "true" | "yes" => Ok(true),
            "0" | "false" | "no" => Ok(false),
            _ => Err(self.refuse(row, column, "1 or 0")),
        }
    }

    fn buttons(&self, row: Row<'_>, column: usize) -> Result<Buttons, Diagnostics> {
        let cell = row.cell(column);
        let unguarded = cell.strip_prefix('\'').filter(|rest| rest.starts_with(FORMULA_STARTS));
        names(unguarded.unwrap_or(cell)).try_fold(Buttons::default(), |held, name| {
            let button = self.buttons.get(&name.to_lowercase()).ok_or_else(|| {
                let help = did_you_mean(name, self.catalog.0.names.known::<ButtonId>());
                let help = help.as_deref().unwrap_or("the game has no buttons");
                self.table.row_error(row, &format!("unknown button `{name}`"), Some(help))
            })?;
            Ok(held.union((*button).into()))
        })
    }

    fn keys(&self, row: Row<'_>, column: usize) -> Result<u8, Diagnostics> {
        names(row.cell(column)).try_fold(0, |held, name| {
            let bit = KEYS.iter().position(|key| key.eq_ignore_ascii_case(name));
            bit.map(|bit| held | 1 << bit)
                .ok_or_else(|| self.refuse(row, column, "one or more of `left|right|down|up`"))
        })
    }

    /// Reads the `raw` column, which holds the pad's exact bytes. The row's other cells must agree
    /// with it.
    fn raw(&self, row: Row<'_>, column: usize, written: Pad) -> Result<Pad, Diagnostics> {
        let cell = row.cell(column).to_lowercase();
        let digits = cell.strip_prefix("0x").filter(|it| it.len() == 2 * size_of::<Pad>());
        let bytes = digits.and_then(|it| u128::from_str_radix(it, 16).ok()).map(u128::to_be_bytes);
        bytes
            .map(|bytes| pod_read_unaligned(&bytes[bytes.len() - size_of::<Pad>()..]))
            .filter(|&pad| nearest_writable(pad, self.catalog) == written)
            .ok_or_else(|| self.refuse(row, column, "this row's pad; clear it after an edit"))
    }
}

fn names(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('|').map(str::trim).filter(|name| !name.is_empty())
}

/// Reports missing columns, and columns that look like an optional one with a typo or an added
/// unit. Other columns, such as notes, are ignored.
fn check_header(table: &CsvTable) -> Result<(), Diagnostics> {
    let missing = REQUIRED.iter().filter(|name| table.column(name).is_none()).map(|name| {
        let help = format!("a log has the columns `{}`", REQUIRED.join(","));
        table.header_error(&format!("the header has no column `{name}`"), Some(&help))
    });
    let misspelt = OPTIONAL.iter().filter(|name| table.column(name).is_none()).filter_map(|name| {
        let wanted = CsvTable::stem(name);
        let word = wanted.trim_start_matches("aim");
        let is_near = |(index, column): &(usize, &String)| {
            let stem = CsvTable::stem(column);
            let is_known = OPTIONAL.iter().any(|it| table.column(it) == Some(*index));
            let starts_alike = stem.get(..3).is_some_and(|it| wanted.starts_with(it))
                && (word != wanted || wanted.starts_with(&stem));
            let is_akin = word != "raw" && !is_known && (stem.contains(word) || starts_alike);
            strsim::osa_distance(&stem, &wanted) <= 1 || (is_akin && !table.is_text(*index))
        };
        let (_, column) = table.columns().iter().enumerate().find(is_near)?;
        let help = did_you_mean(column, [*name]);
        Some(table.header_error(&format!("unknown column `{column}`"), help.as_deref()))
    });
    Diagnostics::join(missing.chain(misspelt))
}

/// If the game has commands, reports a column that looks meant for them, so that it is not ignored
/// as notes.
fn check_command_column(table: &CsvTable, catalog: &Catalog) -> Result<(), Diagnostics> {
    let seats = &catalog.0.seats;
    let is_missed =
        (seats.characters || seats.commands.len() > 0) && table.column(COMMAND_COLUMN).is_none();
    let is_near = |column: &&String| {
        let stem = CsvTable::stem(column);
        ["command", "playercommand"].iter().any(|it| strsim::osa_distance(&stem, it) <= 2)
            && !stem.contains("comment")
    };
    match table.columns().iter().find(is_near).filter(|_| is_missed) {
        Some(column) => {
            let help = format!("name it `{COMMAND_COLUMN}`, or `notes` if it holds notes");
            Err(table.header_error(&format!("unknown column `{column}`"), Some(&help)))
        }
        None => Ok(()),
    }
}
