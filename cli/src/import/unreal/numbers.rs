//! The numbers in a table, with a decimal point or a spreadsheet's decimal comma.

use rollgas::math::{Num, ParseNumError};

use super::sheet::Sheet;

/// Reads a table's numbers. Only the other cells can show whether `1,250` is 1250 or 1.25.
pub(super) struct Numbers {
    decimal_mark: Option<char>,
}

impl Numbers {
    pub fn of(sheet: &Sheet) -> Self {
        let shows = |mark: char| {
            let mut cells = sheet.rows.iter().chain([&sheet.header]).flat_map(|it| &it.cells);
            cells.any(|it| it.contains(mark) && doubtful_mark(it).is_none() && parse(it).is_ok())
        };
        let decimal_mark = match (shows('.'), shows(',')) {
            // Where a point groups thousands, spreadsheets do not separate cells with commas.
            (has_point, false) if has_point || sheet.delimiter == b',' => Some('.'),
            (false, true) => Some(','),
            _ => None,
        };
        Self { decimal_mark }
    }

    /// The number in a cell. It fails if the cell is not a number, or is ambiguous.
    pub fn read(&self, cell: &str) -> Result<Num, String> {
        match doubtful_mark(cell).filter(|&mark| Some(mark) != self.decimal_mark) {
            Some(mark) => Err(format!(
                "`{cell}` could have a thousands separator or a decimal mark; write `{}` or `{cell}0`",
                cell.replace(mark, "")
            )),
            None => parse(cell),
        }
    }
}

/// The number in a cell, reading either `.` or `,` as the decimal mark.
pub(super) fn parse(cell: &str) -> Result<Num, String> {
    // `Num` would take `1_2`, which in a table is a name.
    match cell.replace(',', ".").replace('−', "-").parse() {
        Ok(number) if !cell.contains('_') => Ok(number),
        Err(ParseNumError::OutOfRange(_)) => Err(format!("`{cell}` is too large for a number")),
        _ => Err(format!("`{cell}` is not a plain number")),
    }
}

/// The mark in a cell such as `1,250`, which may group thousands.
fn doubtful_mark(cell: &str) -> Option<char> {
    let (whole, rest) = cell.trim_start_matches(['-', '−', '+']).split_once(['.', ','])?;
    let is_grouped = (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3;
    let is_digits = whole.bytes().chain(rest.bytes()).all(|it| it.is_ascii_digit());
    cell.chars().find(|it| matches!(it, '.' | ',')).filter(|_| is_grouped && is_digits)
}
