//! CSV files, as people and spreadsheets save them.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::io::{Read, Take};
use std::ops::Range;

use csv::{ReaderBuilder, StringRecord, Terminator};

use super::csv_number::{CellNumber, other_mark, read_number};
use super::diagnostics::MAX_DIAGNOSTICS;
use super::{Diagnostic, Diagnostics, SourceFile, is_word_character};
use crate::base::math::{Num, ParseNumError};

/// How far down the header may be.
const MAX_HEADER_LINE: usize = 1000;
const MAX_COLUMNS: usize = 4096;
/// The CSV reader takes eight bytes for each cell of a row, even an empty one.
const MAX_ROW_BYTES: usize = 4 << 20;

/// A table with named columns. The cells share one string, so a row costs no allocation.
#[derive(Debug)]
pub(crate) struct CsvTable {
    file: SourceFile,
    delimiter: u8,
    header: RowStart,
    columns: Vec<String>,
    /// For each cell of the header up to its last name, whether it has one.
    named: Vec<bool>,
    cells: String,
    /// Where each cell starts in `cells`, row after row, and where the last one ends.
    bounds: Vec<u32>,
    starts: Vec<RowStart>,
    /// The decimal marks that unambiguous cells use; only looked for when one is ambiguous.
    decimal_marks: OnceCell<BTreeSet<char>>,
}

/// Where a row starts in the file.
#[derive(Clone, Copy, Debug)]
struct RowStart {
    line: u32,
    byte: u32,
}

/// One row below the header.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row<'a> {
    table: &'a CsvTable,
    index: usize,
}

impl<'a> Row<'a> {
    /// The line where the row starts, counted from 1.
    pub(crate) fn line(&self) -> usize {
        self.table.starts[self.index].line as usize
    }

    /// The trimmed text in a column; empty past the last one.
    pub(crate) fn cell(&self, column: usize) -> &'a str {
        let CsvTable { columns, cells, bounds, .. } = self.table;
        if column >= columns.len() {
            return "";
        }
        let cell = self.index * columns.len() + column;
        &cells[bounds[cell] as usize..bounds[cell + 1] as usize]
    }
}

impl CsvTable {
    /// Reads the table whose header is the first row that holds `key_column`.
    pub(crate) fn parse(file: &SourceFile, key_column: &str) -> Result<Self, Diagnostics> {
        Self::parse_up_to(file, key_column, usize::MAX)
    }

    /// As [`parse`](Self::parse), but refuses a table with more than `max_rows` below its header.
    pub(crate) fn parse_up_to(
        file: &SourceFile,
        key_column: &str,
        max_rows: usize,
    ) -> Result<Self, Diagnostics> {
        let refuse = |message: &str| Diagnostic::new(message, None).in_file(file.name());
        if u32::try_from(file.text().len()).is_err() {
            return Err(refuse("the table is larger than 4 GiB").into());
        }
        let (top, delimiter) = find_header(file.text(), key_column).ok_or_else(|| {
            let searched = format!("the first {MAX_HEADER_LINE} lines");
            refuse(&format!("no header with the column `{key_column}` is in {searched}"))
        })?;
        let mut table = Self {
            file: file.clone(),
            delimiter,
            header: top,
            columns: Vec::new(),
            named: Vec::new(),
            cells: String::new(),
            bounds: vec![0],
            starts: Vec::new(),
            decimal_marks: OnceCell::new(),
        };

        let body = &file.text()[top.byte as usize..];
        let mut reader = reader(body, delimiter);
        let mut record = StringRecord::new();
        let mut next = |record: &mut StringRecord| {
            let from = reader.position().clone();
            reader.get_mut().set_limit(MAX_ROW_BYTES as u64 + 1);
            let more = reader.read_record(record).map_err(|error| refuse(&error.to_string()))?;
            let taken = from.byte() as usize..reader.position().byte() as usize;
            if taken.len() > MAX_ROW_BYTES {
                let line = top.line as usize + from.line() as usize - 1;
                let message = format!("a row may have at most {} MiB", MAX_ROW_BYTES >> 20);
                let help = "if this row is short, look for a quote that is never closed";
                return Err(Diagnostics::at_line(file, line, message, Some(help.into())));
            }
            let taken = &body[taken];
            // The reader's position lies before any empty lines that it skipped.
            let written = taken.trim_start_matches('\n');
            let skipped = (taken.len() - written.len()) as u32;
            let line = top.line + from.line() as u32 - 1 + skipped;
            let start = RowStart { line, byte: top.byte + from.byte() as u32 + skipped };
            Ok::<_, Diagnostics>(more.then_some((start, written)))
        };

        next(&mut record)?;
        let named =
            table.set_header(&record).map_err(|message| table.error(top, &message, None))?;
        let key = record.iter().position(|it| normalized(trim(it)).eq(normalized(key_column)));
        let (key, mut errors) = (key.unwrap_or_default(), Vec::new());
        while errors.len() <= MAX_DIAGNOSTICS
            && let Some((start, written)) = next(&mut record)?
        {
            if record.as_slice().contains('\n') && written.matches('"').count() % 2 == 1 {
                errors.push(table.error(start, "a quote on this row is never closed", None));
            } else if table.swallows_rows(written, named.len(), key) {
                let last = start.line as usize + written.trim_end().matches('\n').count();
                let message =
                    format!("a quote on this row turns the rows down to line {last} into one cell");
                let help = "if it is a ditto mark, write the text out or leave the cell empty";
                errors.push(table.error(start, &message, Some(help)));
            } else if let Err(message) = table.push_row(start, &record, &named) {
                errors.push(table.error(start, &message, None));
            } else if table.starts.len() > max_rows {
                let message = format!("a table may have at most {max_rows} rows");
                return Err(table.error(start, &message, None).into());
            }
        }
        Diagnostics::check(errors).map(|()| Self { named, ..table })
    }

    /// Whether [`parse`](Self::parse) would find a header.
    pub(crate) fn has_header(file: &SourceFile, key_column: &str) -> bool {
        find_header(file.text(), key_column).is_some()
    }

    pub(super) fn file(&self) -> &SourceFile {
        &self.file
    }

    /// Where each column's name is written.
    pub(super) fn heading_spans(&self) -> Vec<Range<usize>> {
        self.spans(self.header)
    }

    /// Where a row's cell in each column is written.
    pub(super) fn cell_spans(&self, row: Row<'_>) -> Vec<Range<usize>> {
        self.spans(self.starts[row.index])
    }

    /// Finds the bytes of each named cell in a row. The CSV reader locates only whole records.
    fn spans(&self, row: RowStart) -> Vec<Range<usize>> {
        let (text, mut start) = (self.file.text().as_bytes(), row.byte as usize);
        let mut next = || {
            let rest = text.get(start..).unwrap_or_default();
            let (is_quoted, mut is_open) = (rest.starts_with(b"\""), false);
            let length = rest.iter().position(|&byte| {
                is_open ^= is_quoted && byte == b'"';
                !is_open && (byte == self.delimiter || byte == b'\n')
            });
            let span = start..start + length.unwrap_or(rest.len());
            start = span.end + 1;
            span
        };
        self.named.iter().filter_map(|&is_named| is_named.then_some(next())).collect()
    }

    /// How many cells below the header are not empty.
    pub(crate) fn filled_cells(&self) -> usize {
        self.bounds.windows(2).filter(|it| it[0] < it[1]).count()
    }

    /// Whether a quoted cell seems to have swallowed other rows, as happens between two ditto marks
    /// (`"`). A note can span lines too, so this looks for a later line that is a full row, with
    /// the same kind of `key` cell (a number or a name) as the first line.
    fn swallows_rows(&self, written: &str, width: usize, key: usize) -> bool {
        let cells = |line| str::split(line, char::from(self.delimiter));
        let has_number = |line| {
            let key = cells(line).nth(key).filter(|_| cells(line).count() >= width)?.trim();
            (!key.is_empty()).then(|| read_number(key).is_ok())
        };
        let first = written.lines().next().and_then(has_number);
        first.is_some() && written.lines().skip(1).any(|it| has_number(it) == first)
    }

    /// The names in the header, as written.
    pub(crate) fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The column with this name, ignoring case, spaces and underscores.
    pub(crate) fn column(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| normalized(column).eq(normalized(name)))
    }

    /// Whether two names are the same, ignoring case, spaces and underscores.
    pub(super) fn is_alike(one: &str, other: &str) -> bool {
        normalized(one).eq(normalized(other))
    }

    /// A column's name as it is compared: without letter case, spaces and underscores.
    pub(crate) fn plain_name(name: &str) -> String {
        normalized(name).collect()
    }

    /// The letters and digits of a name, up to any unit in brackets: `power` of `Power (%)`.
    pub(crate) fn stem(name: &str) -> String {
        let before_unit = name.split(['(', '[', '{']).next().unwrap_or_default();
        normalized(before_unit).filter(|&it| is_word_character(it)).collect()
    }

    pub(crate) fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.starts.len()).map(|index| Row { table: self, index })
    }

    /// The number in a cell. A form like `1,234` is read only if the rest of the table shows what
    /// it means.
    pub(crate) fn number(&self, row: Row<'_>, column: usize) -> Result<Num, Diagnostics> {
        self.number_in(row.cell(column)).map_err(|(message, help)| {
            let name = self.columns.get(column).map_or("", String::as_str);
            self.row_error(row, &format!("column `{name}`: {message}"), help.as_deref())
        })
    }

    /// As [`number`](Self::number), given a cell's text. Fails with a message and its help.
    pub(super) fn number_in(&self, cell: &str) -> Result<Num, (String, Option<String>)> {
        Err(match read_number(cell) {
            Ok(CellNumber::Certain { value, .. }) => return Ok(value),
            Ok(CellNumber::Ambiguous { decimal, mark }) if self.uses_decimal_mark(mark) => {
                return Ok(decimal);
            }
            Ok(CellNumber::Ambiguous { decimal, mark })
                if self.decimal_marks().iter().eq([&other_mark(mark)]) =>
            {
                return Ok((decimal * Num::from_int(1000)).round());
            }
            Ok(CellNumber::Ambiguous { mark, .. }) => (
                format!("`{cell}` could have a thousands separator or a decimal mark"),
                Some(format!("write `{}` or `{cell}0`", cell.replace(mark, ""))),
            ),
            Err(_) if cell.is_empty() => ("the cell is empty, but needs a number".into(), None),
            Err(error) => (error.to_string(), None),
        })
    }

    /// As [`number`](Self::number), in a column that has no fractions; `None` if the cell has one.
    pub(crate) fn whole_number(
        &self,
        row: Row<'_>,
        column: usize,
    ) -> Result<Option<i32>, Diagnostics> {
        let cell = row.cell(column);
        if let Ok(plain) = cell.parse() {
            return Ok(Some(plain));
        }
        let grouping = if self.delimiter == b';' { '.' } else { ',' };
        match read_number(cell) {
            Ok(CellNumber::Ambiguous { mark, .. })
                if mark == grouping && !self.uses_decimal_mark(mark) =>
            {
                Ok(cell.replace(mark, "").parse().ok())
            }
            Err(ParseNumError::OutOfRange(_)) => Ok(None),
            _ => self.number(row, column).map(|it| (it == it.floor()).then(|| it.to_int())),
        }
    }

    /// Whether a column holds text, and never a number or a percentage.
    pub(crate) fn is_text(&self, column: usize) -> bool {
        let mut cells = self.rows().map(|row| row.cell(column).trim_end_matches('%').trim_end());
        cells.all(|cell| matches!(read_number(cell), Err(ParseNumError::Invalid(_))))
    }

    /// An error that marks a row.
    pub(crate) fn row_error(&self, row: Row<'_>, message: &str, help: Option<&str>) -> Diagnostics {
        self.error(self.starts[row.index], message, help).into()
    }

    /// An error that marks the header.
    pub(crate) fn header_error(&self, message: &str, help: Option<&str>) -> Diagnostics {
        self.error(self.header, message, help).into()
    }

    /// The decimal separators that the table's numeric columns use. A column that has any text is
    /// skipped, since a person typed its numbers and may have used another convention.
    fn decimal_marks(&self) -> &BTreeSet<char> {
        self.decimal_marks.get_or_init(|| {
            let marks_of = |column| {
                let cells = self.rows().map(|row| row.cell(column)).filter(|it| !it.is_empty());
                let shown_mark = |cell| match read_number(cell).ok()? {
                    CellNumber::Certain { mark, .. } => Some(mark),
                    CellNumber::Ambiguous { .. } => Some(None),
                };
                cells.map(shown_mark).collect::<Option<BTreeSet<_>>>()
            };
            (0..self.columns.len()).filter_map(marks_of).flatten().flatten().collect()
        })
    }

    fn uses_decimal_mark(&self, mark: char) -> bool {
        let marks = self.decimal_marks();
        if marks.is_empty() {
            // In locales where `.` groups thousands, spreadsheets separate cells with `;` or tabs.
            return mark == '.' && self.delimiter == b',';
        }
        marks.iter().eq([&mark])
    }

    /// Returns, for each cell of the header up to its last name, whether it has one.
    fn set_header(&mut self, record: &StringRecord) -> Result<Vec<bool>, String> {
        let mut seen = BTreeSet::new();
        for name in record.iter().map(trim).filter(|name| !name.is_empty()) {
            if !seen.insert(normalized(name).collect::<String>()) {
                return Err(format!("the header has two columns named `{name}`"));
            }
            if seen.len() > MAX_COLUMNS {
                return Err(format!("the header has more than {MAX_COLUMNS} columns"));
            }
            self.columns.push(name.to_owned());
        }
        let mut named: Vec<_> = record.iter().map(|name| !trim(name).is_empty()).collect();
        while named.pop_if(|named| !*named).is_some() {}
        Ok(named)
    }

    fn push_row(
        &mut self,
        start: RowStart,
        row: &StringRecord,
        named: &[bool],
    ) -> Result<(), String> {
        if row.iter().all(|cell| trim(cell).is_empty()) {
            return Ok(());
        }
        if row.len() < named.len() {
            return Err(format!(
                "the header has {} cells, but this row has {}",
                named.len(),
                row.len()
            ));
        }
        for (position, cell) in row.iter().map(trim).enumerate() {
            if named.get(position) == Some(&true) {
                self.cells.push_str(cell);
                self.bounds.push(self.cells.len() as u32);
            } else if !cell.is_empty() {
                let number = position + 1;
                return Err(format!("cell {number}, `{cell}`, has no name above it in the header"));
            }
        }
        self.starts.push(start);
        Ok(())
    }

    fn error(&self, row: RowStart, message: &str, help: Option<&str>) -> Diagnostic {
        let span = row.byte as usize..self.file.text().len();
        Diagnostic::new(message, help).at_known_line(&self.file, row.line as usize, span)
    }
}

/// The header, and the delimiter that splits it into the most cells.
fn find_header(text: &str, key_column: &str) -> Option<(RowStart, u8)> {
    let mut byte = 0;
    // Line by line, so that a stray quote in a title cannot swallow the header.
    for (line, written) in (1..).zip(text.split_inclusive('\n').take(MAX_HEADER_LINE)) {
        let splits = [b'\t', b';', b','].into_iter().filter_map(|delimiter| {
            let record = reader(written, delimiter).into_records().next()?.ok()?;
            let has_key =
                record.iter().any(|cell| normalized(trim(cell)).eq(normalized(key_column)));
            has_key.then_some((delimiter, record.len()))
        });
        if let Some((delimiter, _)) = splits.max_by_key(|&(_, cells)| cells) {
            return Some((RowStart { line, byte }, delimiter));
        }
        byte += written.len() as u32;
    }
    None
}

/// Its input ends just past the longest row, so raise that limit again for each row.
fn reader(text: &str, delimiter: u8) -> csv::Reader<Take<&[u8]>> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).terminator(Terminator::Any(b'\n'));
    let first_row = text.as_bytes().take(MAX_ROW_BYTES as u64 + 1);
    builder.has_headers(false).flexible(true).from_reader(first_row)
}

/// Trims a cell. Also removes quotes that follow a space, which the CSV reader keeps as text.
fn trim(cell: &str) -> &str {
    let trimmed = cell.trim();
    let quoted = trimmed.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    quoted.filter(|_| cell.starts_with(' ')).map_or(trimmed, str::trim)
}

fn normalized(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|&c| c != '_' && !c.is_whitespace()).flat_map(char::to_lowercase)
}

#[cfg(test)]
mod tests;
