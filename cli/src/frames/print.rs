//! Frame data as a table, or as CSV.

use std::fmt;

use comfy_table::{CellAlignment, Table, presets};

use super::{FramesReport, Invulnerability, MoveChange, MoveData};
use crate::printable;

const COLUMNS: [&str; 16] = [
    "actor",
    "move",
    "startup",
    "active",
    "recovery",
    "total",
    "on_hit",
    "on_block",
    "damage",
    "chip",
    "guard",
    "notes",
    "range",
    "invulnerable",
    "on_knockdown",
    "on_quick_rise",
];
// Indices into `COLUMNS`.
const FIRST_FIGURE: usize = 2;
const GUARD: usize = 10;
const NOTES: usize = 11;
const INVULNERABLE: usize = 13;
/// The columns that hold a user's words.
const TEXTS: [usize; 4] = [0, 1, NOTES, INVULNERABLE];

type Row = [String; COLUMNS.len()];

/// A person reads the notes last. CSV keeps its columns where spreadsheets expect them.
fn reading_order() -> impl Iterator<Item = usize> {
    (0..COLUMNS.len()).filter(|&at| at != NOTES).chain([NOTES])
}

impl MoveData {
    /// The move's cells. With `signed`, a positive advantage is written as `+2`.
    fn row(&self, signed: bool) -> Row {
        fn cell(value: Option<impl ToString>) -> String {
            value.map(|it| it.to_string()).unwrap_or_default()
        }
        let advantage = |frames: Option<i64>| match frames {
            Some(ahead @ 1..) if signed => format!("+{ahead}"),
            _ => cell(frames),
        };
        let run = |it: &Invulnerability| match it.frames {
            [first, last] if first == last => format!("{} {first}", it.to),
            [first, last] => format!("{} {first}-{last}", it.to),
        };
        [
            cell(self.actor.as_deref().map(printable)),
            printable(&self.name),
            cell(self.startup),
            cell(self.active),
            cell(self.recovery),
            cell(self.total),
            advantage(self.on_hit),
            advantage(self.on_block),
            cell(self.damage),
            cell(self.chip),
            cell(self.guard.map(|it| format!("{it:?}").to_lowercase())),
            printable(&self.notes.join("; ")),
            cell(self.range),
            printable(&self.invulnerable.iter().map(run).collect::<Vec<_>>().join("; ")),
            advantage(self.on_knockdown),
            advantage(self.on_quick_rise),
        ]
    }

    /// The figures that the move has, on one line.
    pub(super) fn summary(&self) -> String {
        let row = self.row(true);
        let figures = reading_order().skip(FIRST_FIGURE).filter(|&at| !row[at].is_empty());
        let figures = figures.map(|at| match at {
            NOTES => row[at].clone(),
            _ => format!("{} {}", COLUMNS[at].replace('_', " "), row[at]),
        });
        figures.collect::<Vec<_>>().join(", ")
    }
}

impl MoveChange {
    fn rows(&self, signed: bool) -> [Option<Row>; 2] {
        [&self.before, &self.after].map(|it| it.as_ref().map(|it| it.row(signed)))
    }

    /// The move's row, in which each changed cell reads `old -> new`.
    fn table_row(&self) -> Row {
        let (mut row, note) = match self.rows(true) {
            [Some(before), Some(mut after)] => {
                let shown = |cell: &str| if cell.is_empty() { "none" } else { cell }.to_owned();
                for (old, new) in before.iter().zip(&mut after).filter(|(old, new)| old != new) {
                    *new = format!("{} -> {}", shown(old), shown(new));
                }
                return after;
            }
            [None, Some(after)] => (after, "added"),
            [before, _] => (before.unwrap_or_default(), "removed"),
        };
        row[NOTES] = note.to_owned();
        row
    }

    /// One CSV line for each figure that changed.
    fn csv_lines(&self) -> Vec<String> {
        let [before, after] = self.rows(false);
        let Some(named) = after.as_ref().or(before.as_ref()) else { return Vec::new() };
        let name = format!("{},{}", csv_cell(named, 0), csv_cell(named, 1));
        let cell =
            |row: &Option<Row>, at| row.as_ref().map_or(String::new(), |it| csv_cell(it, at));
        (FIRST_FIGURE..COLUMNS.len())
            .map(|at| (COLUMNS[at], cell(&before, at), cell(&after, at)))
            .filter(|(_, old, new)| old != new)
            .map(|(column, old, new)| format!("{name},{column},{old},{new}"))
            .collect()
    }
}

/// Quotes a cell for CSV. A leading apostrophe stops a spreadsheet from running a name as a
/// formula, or reading it as a number or a date.
fn csv_cell(row: &Row, column: usize) -> String {
    let text = &row[column];
    if text.is_empty() || !TEXTS.contains(&column) {
        return text.clone();
    }
    let mark = if reads_as_text(text) { "" } else { "'" };
    format!("\"{mark}{}\"", text.replace('"', "\"\""))
}

fn reads_as_text(text: &str) -> bool {
    // The letters that can appear in a number, a time, a date or a boolean.
    const SPECIAL: &str = "e am pm true false jan feb mar apr may jun jul aug sep sept oct nov dec \
        january february march april june july august september october november december";
    let letters: String = text.chars().filter(|it| it.is_alphabetic()).collect();
    text.starts_with(char::is_alphanumeric)
        && !letters.is_empty()
        && !SPECIAL.split(' ').any(|word| word.eq_ignore_ascii_case(&letters))
}

/// Aligns the rows under the column headings, with figures to the right and no borders.
fn table(rows: impl Iterator<Item = Row>) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(reading_order().map(|at| COLUMNS[at]));
    table.add_rows(rows.map(|row| reading_order().map(|at| row[at].clone()).collect::<Vec<_>>()));
    for (column, at) in table.column_iter_mut().zip(reading_order()) {
        column.set_padding((0, 2));
        if at != GUARD && !TEXTS.contains(&at) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// Says whether the rules differ, since frame data leaves out cooldowns, costs and much else.
fn verdict(rule_changes: usize, changes: &[MoveChange]) -> String {
    let differ = match rule_changes {
        0 => return "no move has changed".to_owned(),
        1 => "the rules differ in 1 value".to_owned(),
        count => format!("the rules differ in {count} values"),
    };
    let unseen = if changes.is_empty() { ", which frame data does not show" } else { "" };
    format!("{differ}{unseen}; `rollgas diff OLD NEW` lists every change")
}

impl fmt::Display for FramesReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let csv_line = |data: &MoveData| {
            let row = data.row(false);
            (0..COLUMNS.len()).map(|at| csv_cell(&row, at)).collect::<Vec<_>>().join(",")
        };
        let lines: Vec<String> = match (&self.changes, self.csv) {
            (None, true) => {
                [COLUMNS.join(",")].into_iter().chain(self.moves.iter().map(csv_line)).collect()
            }
            (Some(changes), true) => (["actor,move,figure,before,after".to_owned()].into_iter())
                .chain(changes.iter().flat_map(MoveChange::csv_lines))
                .collect(),
            (None, false) if self.moves.is_empty() => {
                vec!["no moves: no ability plays a timeline, hits or does damage".to_owned()]
            }
            (None, false) => vec![table(self.moves.iter().map(|it| it.row(true)))],
            (Some(changes), false) => {
                let rows = changes.iter().map(MoveChange::table_row);
                let table = (!changes.is_empty()).then(|| table(rows));
                table
                    .into_iter()
                    .chain([verdict(self.rule_changes.unwrap_or(0), changes)])
                    .collect()
            }
        };
        f.write_str(&lines.join("\n"))?;
        match self.drawing.as_ref().filter(|_| !self.csv) {
            Some(path) => write!(f, "\n\nWrote {}", printable(&path.to_string_lossy())),
            None => Ok(()),
        }
    }
}
