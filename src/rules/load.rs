//! From files to [`Rules`].

use std::path::Path;

use super::{ByName, Rules};
use crate::math::Num;
use crate::source::{Diagnostics, Document, KeyPath, Problem, Sheet, SourceFile, toml_files};

/// The rule files at `path`. Those of a folder leave out its scenarios.
pub(crate) fn rule_files(path: &Path) -> Result<Vec<SourceFile>, Diagnostics> {
    let mut files = Vec::new();
    for file in toml_files(path)? {
        let file = SourceFile::read(&file)?;
        if !(path.is_dir() && is_scenario(&file)) {
            files.push(file);
        }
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
    for (name, table) in &mut rules.tables {
        let Some(file) = table.file.take() else { continue };
        let mut path = KeyPath::default();
        ["tables", name, "file"].into_iter().for_each(|key| path.push_key(key));
        let beside = document.file_of(&path).and_then(|it| Path::new(it.name()).parent());
        match open(&beside.unwrap_or(Path::new("")).join(file)).and_then(|it| read_table(&it)) {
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
    // Spreadsheets change the letter case of headers.
    let sets = rules.attribute_sets.values().chain([&rules.attributes]);
    let attributes: Vec<&String> = sets.flat_map(ByName::keys).collect();
    for table in rules.tables.values_mut() {
        let columns = std::mem::take(&mut table.values).into_iter();
        for (column, mut points) in columns {
            let alike = attributes.iter().find(|it| it.eq_ignore_ascii_case(&column));
            let name = alike.filter(|_| !attributes.contains(&&column));
            points.sort();
            table.values.entry(name.map_or(column, |it| (*it).clone())).or_default().extend(points);
        }
    }
    (rules, problems)
}

fn read_table(file: &SourceFile) -> Result<ByName<Vec<[Num; 2]>>, Diagnostics> {
    let sheet = Sheet::parse(file, "level")?;
    let level_column = sheet.column("level").unwrap_or_default();
    let mut columns = ByName::<Vec<_>>::new();
    for row in sheet.rows() {
        let level = sheet.number(row, level_column)?;
        for (column, name) in sheet.columns().iter().enumerate() {
            if column != level_column && !row.cell(column).is_empty() {
                columns.entry(name.clone()).or_default().push([level, sheet.number(row, column)?]);
            }
        }
    }
    Ok(columns)
}
