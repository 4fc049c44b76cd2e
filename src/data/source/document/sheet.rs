//! A spreadsheet's cells, put into a document as if its TOML had given them.
//!
//! This happens before the document is read, so a sheet can give any key, and each later error
//! finds its cell as it would find a line of TOML.

use std::collections::BTreeMap;
use std::ops::Range;

use super::Document;
use super::placing::{Origin, Refusal};
use crate::base::math::{Num, ParseNumError};
use crate::data::source::csv_number::read_number;
use crate::data::source::tree::{self, LocatedProblem, Location, Node, Value};
use crate::data::source::{
    CsvTable, KeyPath, MAX_DIAGNOSTICS, Problem, Row, SourceFile, TomlSize, did_you_mean,
};

/// The column that names each row.
pub(crate) const NAME_COLUMN: &str = "name";

/// The headings of columns that are skipped, with or without an `s`.
const NOTE_COLUMNS: [&str; 3] = ["note", "comment", "remark"];

/// A curve's point counts towards the limits as `[x, y], ` does in TOML.
const POINT_TOKENS: usize = 8;

/// A sheet that is being put into a document.
pub(crate) struct SheetReader<'a> {
    document: &'a mut Document,
    csv: &'a CsvTable,
    /// The sheet's number among the document's files.
    file: usize,
    headings: Vec<Range<usize>>,
    /// The table whose entries the sheet gives.
    table: KeyPath,
}

/// One coordinate of a curve's point.
type Coordinate = (Num, Location);

impl<'a> SheetReader<'a> {
    pub fn new(document: &'a mut Document, csv: &'a CsvTable, table: KeyPath) -> Self {
        document.files.push(csv.file().clone());
        Self { file: document.files.len() - 1, document, csv, headings: csv.heading_spans(), table }
    }

    /// Reads a sheet with a row for each definition, and a column for each key.
    pub fn read_definitions(mut self) {
        let (csv, names) = (self.csv, self.csv.column(NAME_COLUMN).unwrap_or_default());
        let mut keys = Vec::new();
        for column in self.data_columns(names) {
            match KeyPath::parse(&csv.columns()[column]) {
                Some(path) => keys.push((column, path)),
                None => {
                    let message = format!("`{}` is not a key", csv.columns()[column]);
                    let help = "write one such as `cooldown`, `costs.Mana` or \
                                `modifiers[0].value`; start a column of notes with `#`";
                    self.refuse(self.heading(column), Refusal::new(message).help(help));
                }
            }
        }
        for row in csv.rows().filter(|it| !is_note(it.cell(names))) {
            if self.is_full() {
                break;
            }
            let spans = csv.cell_spans(row);
            let filled: Vec<_> = keys.iter().filter(|it| !row.cell(it.0).is_empty()).collect();
            // A row with no values is a heading, or a definition that the sheet says nothing of.
            if filled.is_empty() {
                continue;
            }
            let definition = match self.definition(row.cell(names)) {
                Ok(definition) => definition,
                Err(refusal) => {
                    self.refuse(self.at(&spans[names]), refusal);
                    continue;
                }
            };
            for (column, key) in filled {
                let origin = Origin { key: self.heading(*column), value: self.at(&spans[*column]) };
                let cell = row.cell(*column);
                let value = match key.keys().next() {
                    // The game's own data is text, in which `007` is not `7`.
                    Some("data") => Ok(Value::Text(cell.into())),
                    _ => self.value(cell, &origin.value),
                };
                let placed =
                    value.and_then(|it| self.document.place(&definition.join(key), it, &origin));
                if let Err(refusal) = placed {
                    self.refuse(origin.value, refusal);
                }
            }
        }
    }

    /// Reads a sheet with a row for each curve, whose headings are the points' `x`.
    pub fn read_curves_in_rows(mut self) {
        let (csv, names) = (self.csv, self.csv.column(NAME_COLUMN).unwrap_or_default());
        let columns = self.data_columns(names).into_iter();
        let xs: Vec<_> = columns
            .filter_map(|it| Some((it, self.number(&csv.columns()[it], self.heading(it))?)))
            .collect();
        for row in csv.rows().filter(|it| !is_note(it.cell(names))) {
            let spans = csv.cell_spans(row);
            let points = xs.iter().filter_map(|(column, x)| {
                Some([x.clone(), self.filled_number(row, *column, &spans)?])
            });
            let points = points.collect();
            self.add_curve(row.cell(names), self.at(&spans[names]), points);
        }
    }

    /// Reads a sheet with a column for each curve, beside the column of `x`.
    pub fn read_curves_in_columns(mut self, xs: usize) {
        let csv = self.csv;
        let mut curves: BTreeMap<_, _> =
            self.data_columns(xs).into_iter().map(|it| (it, Vec::new())).collect();
        for row in csv.rows().filter(|it| !is_note(it.cell(xs))) {
            let spans = csv.cell_spans(row);
            if curves.keys().all(|&it| row.cell(it).is_empty()) {
                continue;
            }
            let Some(x) = self.number(row.cell(xs), self.at(&spans[xs])) else { continue };
            for (&column, points) in &mut curves {
                points.extend(self.filled_number(row, column, &spans).map(|y| [x.clone(), y]));
            }
        }
        for (column, points) in curves {
            self.add_curve(&csv.columns()[column], self.heading(column), points);
        }
    }

    fn add_curve(&mut self, name: &str, at: Location, mut points: Vec<[Coordinate; 2]>) {
        if points.is_empty() {
            return;
        }
        if name.is_empty() {
            return self.refuse(at, Refusal::new("this row has no name"));
        }
        self.document.size.tokens += POINT_TOKENS * points.len();
        if let Some(message) = self.document.size.passed(TomlSize::LIMIT) {
            return self.refuse(at, Refusal::new(message));
        }
        points.sort_by_key(|[x, _]| x.0);
        let point = |point: [Coordinate; 2]| {
            let at = point[1].1.clone();
            Node::at(Value::List(point.map(|(it, at)| Node::at(number(it), at)).into()), at)
        };
        let curve = Value::List(points.into_iter().map(point).collect());
        let origin = Origin { key: at.clone(), value: at };
        if let Err(refusal) = self.document.define(&self.table, name, curve, &origin) {
            self.refuse(origin.value, refusal);
        }
    }

    /// The path that a row's name stands for: a definition, or a part of one.
    fn definition(&self, name: &str) -> Result<KeyPath, Refusal> {
        let mut whole = KeyPath::default();
        whole.push_key(name);
        let known = self.document.entries(&self.table);
        let is_defined = |path: &KeyPath| {
            path.keys().next().is_some_and(|name| known.is_some_and(|it| it.contains_key(name)))
        };
        match [Some(whole), KeyPath::parse(name)].into_iter().flatten().find(is_defined) {
            Some(path) => Ok(self.table.join(&path)),
            None if name.is_empty() => Err(Refusal::new("this row has no name")),
            None => Err(Refusal {
                help: did_you_mean(name, known.into_iter().flatten().map(|it| it.0.as_str())),
                ..Refusal::new(format!("no rule file defines `{name}` under `{}`", self.table))
            }),
        }
    }

    /// What a cell holds: a number, `true` or `false`, a list as TOML writes it, or else text.
    fn value(&mut self, cell: &str, at: &Location) -> Result<Value, Refusal> {
        if !matches!(read_number(cell), Err(ParseNumError::Invalid(_))) {
            return self.csv.number_in(cell).map(number).map_err(Refusal::from);
        }
        if is_spreadsheet_error(cell) {
            return Err(Refusal::new(format!(
                "this cell holds the spreadsheet error `{cell}`; fix its formula"
            )));
        }
        if is_date(cell) {
            let help = "format the column as text, so that the spreadsheet leaves it alone";
            return Err(Refusal::new(format!("`{cell}` looks like a date")).help(help));
        }
        let is_number = |it: &str| read_number(it).is_ok() || self.csv.number_in(it).is_ok();
        if cell.strip_prefix('(').and_then(|it| it.strip_suffix(')')).is_some_and(is_number) {
            let help = "write it with a minus sign if it is negative, or else without the brackets";
            return Err(Refusal::new(format!(
                "`{cell}` may be a negative number in accounting format"
            ))
            .help(help));
        }
        if cell.strip_suffix('%').is_some_and(|it| is_number(it.trim_end())) {
            let help = "write the number that the key takes, such as 0.25 for a quarter";
            return Err(Refusal::new(format!("`{cell}` is a percentage")).help(help));
        }
        if !cell.starts_with('[') {
            return Ok(cell.to_lowercase().parse().map_or(Value::Text(cell.into()), Value::Bool));
        }
        let text = SourceFile::new("", format!("cell = {cell}"));
        let parsed = (self.document.size.add(&text, TomlSize::LIMIT))
            .and_then(|()| tree::parse(&text, self.file))
            .map_err(|error| Refusal::new(format!("`{cell}`: {}", error.message())))?;
        let Ok([mut list]) = <[_; 1]>::try_from(Vec::from_iter(parsed.into_values())) else {
            return Err(Refusal::new("a cell may hold only one value"));
        };
        list.move_to(at);
        Ok(list.value)
    }

    fn number(&mut self, text: &str, at: Location) -> Option<Coordinate> {
        let number = self.csv.number_in(text).map_err(|it| self.refuse(at.clone(), it.into()));
        Some((number.ok()?, at))
    }

    fn filled_number(
        &mut self,
        row: Row<'_>,
        column: usize,
        spans: &[Range<usize>],
    ) -> Option<Coordinate> {
        let cell = Some(row.cell(column)).filter(|it| !it.is_empty())?;
        self.number(cell, self.at(&spans[column]))
    }

    /// Every column but `key` and those of notes.
    fn data_columns(&self, key: usize) -> Vec<usize> {
        let holds_notes = |heading: &str| {
            let plain = CsvTable::plain_name(heading);
            is_note(heading) || NOTE_COLUMNS.contains(&plain.trim_end_matches('s'))
        };
        let columns = self.csv.columns().iter().enumerate();
        columns.filter(|it| it.0 != key && !holds_notes(it.1)).map(|it| it.0).collect()
    }

    fn heading(&self, column: usize) -> Location {
        self.at(&self.headings[column])
    }

    fn at(&self, span: &Range<usize>) -> Location {
        Location { file: self.file, span: span.clone() }
    }

    fn is_full(&self) -> bool {
        self.document.error_count() > MAX_DIAGNOSTICS
    }

    fn refuse(&mut self, at: Location, Refusal { message, help, first }: Refusal) {
        if !self.is_full() {
            let problem = Problem { path: KeyPath::default(), message, help };
            self.document.found.push(LocatedProblem { problem, location: Some(at), first });
        }
    }
}

fn is_note(text: &str) -> bool {
    text.starts_with('#') && !is_spreadsheet_error(text)
}

/// What a spreadsheet saves for a formula of its own that failed, such as `#DIV/0!`.
fn is_spreadsheet_error(text: &str) -> bool {
    let is_code =
        text.starts_with('#') && !text.contains(|it: char| it.is_lowercase() || it == ' ');
    is_code && (text.ends_with(['!', '?']) || text == "#N/A")
}

fn number(number: Num) -> Value {
    match number == number.floor() {
        true => Value::Integer(number.to_int().into()),
        false => Value::Decimal(number.to_string()),
    }
}

/// A spreadsheet turns `1/2` into a date such as `1/2/2026`, which would pass for a formula.
fn is_date(cell: &str) -> bool {
    ['/', '-'].into_iter().any(|mark| {
        let is_digits = |it: &str| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit());
        cell.split(mark).count() == 3 && cell.split(mark).all(is_digits)
    })
}
