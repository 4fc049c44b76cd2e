//! Finds and loads the CSV files that the rules name, enforces their size limits, and reads tables
//! of starting values.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::ByName;
use crate::base::math::Num;
use crate::data::source::{
    CsvTable, Diagnostics, MAX_DIAGNOSTICS, Row, SourceFile, did_you_mean, paths,
};

/// The most values in all of a game's table files. A file counts each time that it is named.
pub(super) const MAX_VALUES: usize = 1_000_000;

/// Each attribute's points, as `[level, value]`.
type Columns = ByName<Vec<[Num; 2]>>;

/// Where table files come from.
#[derive(Clone, Copy)]
pub(crate) enum TableSource<'a> {
    Memory(&'a [SourceFile]),
    /// The disk. A table must be inside the folder of the game at this path, or inside the folder
    /// of the rule file that names it.
    Disk(Option<&'a Path>),
}

pub(super) struct TableFiles<'a> {
    source: TableSource<'a>,
    attributes: BTreeSet<&'a String>,
    /// The attributes by their normalised names, since spreadsheets change a header's case and
    /// spacing.
    alike: BTreeMap<String, &'a String>,
    /// The files that have been read.
    pub names: Vec<String>,
    bytes: u64,
    values: usize,
}

impl<'a> TableFiles<'a> {
    pub fn new(source: TableSource<'a>) -> Self {
        let (attributes, alike) = Default::default();
        Self { source, attributes, alike, names: Vec::new(), bytes: 0, values: 0 }
    }

    /// Sets the attributes that a table of starting values may have a column for.
    pub fn with_attributes(self, attributes: impl Iterator<Item = &'a String>) -> Self {
        let attributes: BTreeSet<_> = attributes.collect();
        let alike = attributes.iter().rev().map(|&it| (CsvTable::plain_name(it), it)).collect();
        Self { attributes, alike, ..self }
    }

    /// Reads a table of starting values. `written` is its path as the rule file `rules` gives it.
    pub fn read(&mut self, rules: &SourceFile, written: &str) -> Result<Columns, Diagnostics> {
        let file = self.load(rules, written)?;
        self.columns(
            &CsvTable::parse_up_to(&file, "level", MAX_VALUES)
                .map_err(|fault| unreal_fault(&file).unwrap_or(fault))?,
        )
    }

    /// Loads a CSV file. `written` is its path as the rule file `rules` gives it.
    pub fn load(&mut self, rules: &SourceFile, written: &str) -> Result<SourceFile, Diagnostics> {
        self.check_totals()?;
        let path = paths::beside(rules, written);
        let file = match self.source {
            TableSource::Memory(files) => {
                let wanted = paths::simplified(&path);
                let file =
                    files.iter().find(|it| paths::simplified(Path::new(it.name())) == wanted);
                let missing =
                    || Diagnostics::single(format!("no file `{}` was given", path.display()));
                file.cloned().ok_or_else(missing)?
            }
            TableSource::Disk(game) => SourceFile::load(confined(&path, rules, game)?)?,
        };
        self.names.push(file.name().to_owned());
        self.bytes += file.text().len() as u64;
        self.check_totals().map(|()| file)
    }

    /// Counts values towards the limit.
    pub fn count(&mut self, values: usize) -> Result<(), Diagnostics> {
        self.values += values;
        self.check_totals()
    }

    fn check_totals(&self) -> Result<(), Diagnostics> {
        if self.bytes <= SourceFile::MAX_BYTES && self.values <= MAX_VALUES {
            return Ok(());
        }
        let size = SourceFile::MAX_BYTES >> 20;
        Err(Diagnostics::single(format!(
            "a game's table files may have {size} MiB and {MAX_VALUES} values in all"
        )))
    }

    /// Reads each attribute's column. A column of text whose heading is not like an attribute's
    /// name is treated as notes, and ignored.
    fn columns(&mut self, csv: &CsvTable) -> Result<Columns, Diagnostics> {
        let level_column = csv.column("level").unwrap_or_default();
        let mut columns = Vec::new();
        for (column, written) in csv.columns().iter().enumerate().filter(|it| it.0 != level_column)
        {
            let alike = || self.alike.get(&CsvTable::plain_name(written));
            if let Some(&name) = self.attributes.get(written).or_else(alike) {
                columns.push((column, name));
            } else if !csv.is_text(column) {
                let help = did_you_mean(written, self.attributes.iter().map(|it| it.as_str()));
                return Err(
                    csv.header_error(&format!("unknown attribute `{written}`"), help.as_deref())
                );
            } else if let Some(name) = self.alike.get(&CsvTable::stem(written))
                && csv.column(name).is_none()
            {
                let help = format!("name it `{name}`, and give plain numbers");
                return Err(
                    csv.header_error(&format!("unknown attribute `{written}`"), Some(&help))
                );
            }
        }
        let filled = |row: Row<'_>| columns.iter().filter(|it| !row.cell(it.0).is_empty()).count();
        self.count(csv.rows().map(filled).sum())?;

        let mut values = Columns::new();
        let read_row = |row| {
            let level = csv.number(row, level_column)?;
            for &(column, name) in
                columns.iter().filter(|(column, _)| !row.cell(*column).is_empty())
            {
                values.entry(name.clone()).or_default().push([level, csv.number(row, column)?]);
            }
            Ok(())
        };
        let faults = csv.rows().map(read_row).filter_map(Result::err);
        Diagnostics::join(faults.take(MAX_DIAGNOSTICS + 1))?;
        if values.is_empty() {
            return Err(csv.header_error("the table has no numbers below its header", None));
        }
        Ok(values)
    }
}

/// Refuses a path that leads out of the game's folder, even through a symbolic link. A table's
/// numbers are copied into every replay, so untrusted rules must not be able to read other files.
fn confined(path: &Path, rules: &SourceFile, game: Option<&Path>) -> Result<PathBuf, Diagnostics> {
    let path = paths::as_on_disk(path);
    let game = game.map(|it| if it.is_dir() { it } else { paths::folder_of(it) });
    let folders = game.into_iter().chain([paths::folder_of(Path::new(rules.name()))]);
    // A missing file is checked by its folder, so the error does not reveal whether it exists.
    let real = path.ancestors().find_map(|it| Path::new(".").join(it).canonicalize().ok());
    match folders
        .flat_map(Path::canonicalize)
        .any(|it| real.as_ref().is_some_and(|real| real.starts_with(it)))
    {
        true => Ok(path),
        false => Err(Diagnostics::single(format!(
            "`{}` is outside the game's folder; move the table into it",
            path.display()
        ))),
    }
}

/// Returns an error that suggests `rollgas import`, if the file's header looks like an Unreal
/// export and has no `level` column.
pub(super) fn unreal_fault(file: &SourceFile) -> Option<Diagnostics> {
    let cells = |line: &str| {
        line.split([',', ';', '\t'])
            .map(|it| it.trim_matches([' ', '"']).to_lowercase())
            .collect::<Vec<_>>()
    };
    let header = file.text().lines().map(cells).find(|it| it.len() > 1)?;
    let is_number = |cell: &String| cell.parse::<Num>().is_ok();
    let is_unreals = ["---", "name", "rowname"].contains(&header[0].as_str())
        || header.iter().any(|it| it == "basevalue")
        || (!is_number(&header[0]) && header[1..].iter().all(is_number));
    (is_unreals && header.iter().all(|it| it != "level")).then(|| {
        Diagnostics::single(format!(
            "`{}` looks like a table from Unreal; turn it into rules with `rollgas import FILE --output RULES.toml`",
            file.name()
        ))
    })
}
