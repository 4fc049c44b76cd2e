//! The cells of a CSV file whose first column names its rows.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{Read, Take};

use csv::{ReaderBuilder, StringRecord};
use rollgas::Diagnostics;

use crate::import::report::Omissions;
use crate::import::source::Text;

const MAX_CELLS: usize = 500_000;
/// The CSV reader takes eight bytes for each cell of a row, even an empty one.
const MAX_ROW_BYTES: u64 = 4 << 20;
/// The output repeats a column's name for every row.
const MAX_HEADER_BYTES: usize = 128;
/// How much of the file is read to find its delimiter.
const SAMPLE_BYTES: usize = 1 << 16;

/// A table. Every row has a name of its own, and a cell for each of the header's.
pub(super) struct Sheet {
    pub delimiter: u8,
    pub header: Row,
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    pub line: usize,
    pub name: String,
    /// The cells after the name.
    pub cells: Vec<String>,
}

/// A row as it was written, with its line.
type Record = (usize, Vec<String>);

impl Sheet {
    pub fn read(text: &Text, omissions: &mut Omissions) -> Result<Self, Diagnostics> {
        let delimiter = delimiter(text.as_str());
        let records = records(text, delimiter)?;
        // A spreadsheet also saves the empty columns beside a table.
        let used: BTreeSet<usize> = records.iter().flat_map(|it| filled(&it.1)).collect();
        let first = used.first().copied().unwrap_or_default();
        let top = records.iter().position(|it| filled(&it.1).any(|column| column > first));
        let no_table =
            || text.fault("it has no table; a table is a header row with named rows below it");
        let (titles, table) = records.split_at(top.ok_or_else(no_table)?);
        for (line, cells) in titles.iter().filter(|it| !it.1[first].starts_with("sep=")) {
            omissions.note(*line, format!("`{}`", cells[first]), "it is above the header");
        }

        let columns: Vec<_> = filled(&table[0].1).filter(|&it| it > first).collect();
        let rows = table.iter().map(|record| Row::of(text, record, first, &columns));
        let mut rows = rows.collect::<Result<Vec<_>, _>>()?;
        let header = rows.remove(0);
        if rows.is_empty() {
            return Err(text.fault_at(header.line, "the table has no rows below its header"));
        }
        if let Some(name) = header.cells.iter().find(|it| it.len() > MAX_HEADER_BYTES) {
            let why = format!("the header `{name}` is longer than {MAX_HEADER_BYTES} bytes");
            return Err(text.fault_at(header.line, why));
        }
        check_names(text, "column", header.cells.iter().map(|it| (header.line, it.as_str())))?;
        check_names(text, "row", rows.iter().map(|it| (it.line, it.name.as_str())))?;
        Ok(Self { delimiter, header, rows })
    }
}

impl Row {
    fn of(
        text: &Text,
        (line, cells): &Record,
        first: usize,
        columns: &[usize],
    ) -> Result<Self, Diagnostics> {
        let width = columns.last().unwrap_or(&first) + 1;
        if cells.len() < width {
            let why = format!("the header has {width} cells, but this row has {}", cells.len());
            return Err(text.fault_at(*line, why));
        }
        let is_stray = |column: &usize| *column != first && columns.binary_search(column).is_err();
        if let Some(column) = filled(cells).find(is_stray) {
            let why = format!("cell {}, `{}`, has no header above it", column + 1, cells[column]);
            return Err(text.fault_at(*line, why));
        }
        let name = cells[first].clone();
        Ok(Self { line: *line, name, cells: columns.iter().map(|&it| cells[it].clone()).collect() })
    }
}

/// Refuses a name that is empty, garbled or repeated. Each comes with its line.
pub(super) fn check_names<'a>(
    text: &Text,
    kind: &str,
    names: impl Iterator<Item = (usize, &'a str)>,
) -> Result<(), Diagnostics> {
    let mut seen = BTreeMap::new();
    for (line, name) in names {
        text.check_name(line, name)?;
        if name.is_empty() {
            return Err(text.fault_at(line, format!("the {kind} has no name")));
        }
        if let Some(earlier) = seen.insert(name, line) {
            let why = format!("a second {kind} is named `{name}`; the first is on line {earlier}");
            return Err(text.fault_at(line, why));
        }
    }
    Ok(())
}

fn filled(cells: &[String]) -> impl Iterator<Item = usize> {
    (0..cells.len()).filter(|&column| !cells[column].is_empty())
}

/// Its input ends just past the longest row, so raise that limit again for each row.
fn reader(text: &str, delimiter: u8) -> csv::Reader<Take<&[u8]>> {
    let mut builder = ReaderBuilder::new();
    builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes().take(MAX_ROW_BYTES + 1))
}

/// The delimiter that splits the most rows. A comma loses a tie, since it is also a decimal mark.
fn delimiter(text: &str) -> u8 {
    let sample = &text[..text.floor_char_boundary(SAMPLE_BYTES)];
    let rows_split =
        |it: &u8| reader(sample, *it).into_records().flatten().filter(|row| row.len() > 1).count();
    b",;\t".iter().copied().max_by_key(rows_split).unwrap_or(b',')
}

/// The rows that hold anything.
fn records(text: &Text, delimiter: u8) -> Result<Vec<Record>, Diagnostics> {
    let (mut reader, mut record) = (reader(text.as_str(), delimiter), StringRecord::new());
    let (mut records, mut cell_count) = (Vec::new(), 0);
    loop {
        let start = reader.position().clone();
        reader.get_mut().set_limit(MAX_ROW_BYTES + 1);
        let more = reader.read_record(&mut record).map_err(|why| text.fault(why))?;
        if reader.position().byte() - start.byte() > MAX_ROW_BYTES {
            let why = format!("a row may have at most {} MiB", MAX_ROW_BYTES >> 20);
            return Err(text.fault_at(start.line() as usize, why));
        }
        if !more {
            return Ok(records);
        }
        // The reader's position lies before any empty lines that it skipped.
        let taken = &text.as_str()[start.byte() as usize..reader.position().byte() as usize];
        let written = taken.trim_start_matches('\n');
        let line = start.line() as usize + taken.len() - written.len();
        if record.as_slice().contains('\n') && written.matches('"').count() % 2 == 1 {
            return Err(text.fault_at(line, "a quote on this row is never closed"));
        }
        cell_count += record.len();
        if cell_count > MAX_CELLS {
            return Err(text.fault_at(line, format!("a table may have at most {MAX_CELLS} cells")));
        }
        let cells: Vec<_> = record.iter().map(|it| trimmed(it).to_owned()).collect();
        if filled(&cells).next().is_some() {
            records.push((line, cells));
        }
    }
}

/// Also drops quotes that came after a space, which CSV takes for text.
fn trimmed(cell: &str) -> &str {
    let unquoted = cell.trim().strip_prefix('"').and_then(|it| it.strip_suffix('"'));
    unquoted.filter(|_| cell.starts_with(' ')).unwrap_or(cell).trim()
}
