//! From files to [`Rules`].

use std::path::Path;

use super::{ByName, Rules};
use crate::base::math::Num;
use crate::data::source::{
    CsvTable, Diagnostics, Document, KeyPath, MAX_DIAGNOSTICS, Problem, SourceFile, toml_files,
};

/// Loads the rule file at `path`, or every rule file under a folder except its scenarios.
pub(crate) fn rule_files(path: &Path) -> Result<Vec<SourceFile>, Diagnostics> {
    let mut files = Vec::new();
    for file in toml_files(path)? {
        let file = SourceFile::load(&file)?;
        if !(path.is_dir() && is_scenario(&file)) {
            files.push(file);
        }
    }
    // A failed export leaves an empty file, which would otherwise bake as a game of nothing.
    if files.iter().all(|file| file.text().trim().is_empty()) {
        return Err(Diagnostics::single(format!("`{}` holds no rules", path.display())));
    }
    Ok(files)
}

fn is_scenario(file: &SourceFile) -> bool {
    file.text().contains("scenario")
        && Document::parse(std::slice::from_ref(file)).is_ok_and(|it| it.has_key("scenario"))
}

/// Reads the rules of a document, with the CSV tables that they name.
pub(crate) fn read_rules(
    document: &mut Document,
    open: &dyn Fn(&Path) -> Result<SourceFile, Diagnostics>,
) -> (Rules, Vec<Problem>) {
    let mut rules: Rules = document.read();
    let mut problems = Vec::new();
    let sets = rules.attribute_sets.values().chain([&rules.attributes]);
    let attributes: Vec<&String> = sets.flat_map(ByName::keys).collect();
    for (name, table) in &mut rules.tables {
        let Some(file) = table.file.take() else { continue };
        let mut path = KeyPath::default();
        ["tables", name, "file"].into_iter().for_each(|key| path.push_key(key));
        let beside = document.file_of(&path).and_then(|it| Path::new(it.name()).parent());
        match open(&beside.unwrap_or(Path::new("")).join(file))
            .and_then(|it| read_table(&it, &attributes))
        {
            Ok(columns) => {
                for (attribute, points) in columns {
                    table.values.entry(attribute).or_default().extend(points);
                }
            }
            Err(errors) => problems.extend(errors.iter().map(|error| {
                let line = error.line().map(|line| format!(":{line}")).unwrap_or_default();
                let place = error.file().map(|file| format!("{file}{line}: ")).unwrap_or_default();
                Problem {
                    path: path.clone(),
                    message: format!("{place}{}", error.message()),
                    help: error.help().map(str::to_owned),
                }
            })),
        }
    }
    // Rows may come in any order.
    let columns = rules.tables.values_mut().flat_map(|table| table.values.values_mut());
    columns.for_each(|points| points.sort());
    (rules, problems)
}

/// Reads a CSV table of attribute values by level. A text column that names no attribute is taken
/// for notes, and ignored.
fn read_table(
    file: &SourceFile,
    attributes: &[&String],
) -> Result<ByName<Vec<[Num; 2]>>, Diagnostics> {
    let csv = CsvTable::parse(file, "level")?;
    let level_column = csv.column("level").unwrap_or_default();
    let mut columns = Vec::new();
    for (column, written) in csv.columns().iter().enumerate() {
        // People and spreadsheets change the letter case and the spaces of headers.
        let exact = attributes.iter().find(|name| **name == written);
        let alike = || attributes.iter().find(|name| csv.column(name) == Some(column));
        match exact.or_else(alike) {
            _ if column == level_column => {}
            None if csv.is_text(column) => {}
            name => columns.push((column, name.map_or(written, |name| name))),
        }
    }

    let mut values = ByName::<Vec<_>>::new();
    let read_row = |row| {
        let level = csv.number(row, level_column)?;
        for &(column, name) in columns.iter().filter(|(column, _)| !row.cell(*column).is_empty()) {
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
