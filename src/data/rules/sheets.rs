//! Sheets: CSV files that fill in values of the rules.

use serde::Deserialize;

use super::table_files::{MAX_VALUES, TableFiles, unreal_fault};
use crate::data::source::{
    CsvTable, Diagnostics, Document, KeyPath, MAX_DIAGNOSTICS, NAME_COLUMN, Problem, SheetReader,
    SourceFile, did_you_mean,
};

/// The headings that the column of `x` may have, in a sheet with a column for each curve.
const X_COLUMNS: [&str; 2] = ["x", "level"];

/// A CSV file that fills in values of the rules. It has a row for each definition, and a column for
/// each key.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub(super) struct Sheet {
    /// The file's path, relative to the rule file that names it.
    file: String,
    /// The table that the sheet fills in, such as `"abilities"`, `"timelines"` or `"curves"`.
    fills: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Named {
    sheets: Vec<Sheet>,
}

/// Loads each sheet that the document lists, and copies its cells into the document.
pub(super) fn fill(document: &mut Document, files: &mut TableFiles<'_>) {
    let errors_before = document.error_count();
    for (index, sheet) in document.read_key::<Named>("sheets").sheets.iter().enumerate() {
        if document.error_count() > MAX_DIAGNOSTICS {
            break;
        }
        let path_of = |key| {
            let mut path = KeyPath::default();
            path.push_key("sheets");
            path.push_index(index);
            path.push_key(key);
            path
        };
        let is_curves = sheet.fills == "curves";
        let table = KeyPath::parse(&sheet.fills).filter(|it| is_curves || document.has_table(it));
        let Some(table) = table else {
            document.add_problem(Problem {
                path: path_of("fills"),
                message: format!("the rules have no table `{}` to fill in", sheet.fills),
                help: did_you_mean(&sheet.fills, document.keys().chain(["curves"])),
            });
            continue;
        };
        let Some(rules) = document.file_of(&path_of("file")) else { continue };
        let parsed = files.load(rules, &sheet.file).and_then(|it| parse(&it, is_curves, files));
        match parsed {
            Ok((csv, xs)) => {
                let reader = SheetReader::new(document, &csv, table);
                match xs {
                    Some(xs) => reader.read_curves_in_columns(xs),
                    None if is_curves => reader.read_curves_in_rows(),
                    None => reader.read_definitions(),
                }
            }
            Err(errors) => {
                for error in &errors {
                    match error.file() {
                        Some(_) => document.add_error(error.clone()),
                        None => document.add_problem(Problem {
                            path: path_of("file"),
                            message: error.message().to_owned(),
                            help: None,
                        }),
                    }
                }
            }
        }
    }
    // Stop here: each value missing from a broken sheet would add an error, and bury the cause.
    if document.error_count() > errors_before {
        document.give_up();
    }
}

/// Parses a sheet. If it has a column for each curve, this also returns the index of its `x`
/// column.
fn parse(
    file: &SourceFile,
    is_curves: bool,
    files: &mut TableFiles<'_>,
) -> Result<(CsvTable, Option<usize>), Diagnostics> {
    let has = |column: &&str| CsvTable::has_header(file, column);
    let xs = X_COLUMNS.into_iter().filter(|_| is_curves && !has(&NAME_COLUMN)).find(has);
    let csv = CsvTable::parse_up_to(file, xs.unwrap_or(NAME_COLUMN), MAX_VALUES)
        .map_err(|fault| unreal_fault(file).filter(|_| !has(&NAME_COLUMN)).unwrap_or(fault))?;
    // A failed export can leave only the header, and every value would go back to its default.
    if csv.rows().len() == 0 {
        return Err(csv.header_error("the sheet has no rows below its header", None));
    }
    files.count(csv.filled_cells())?;
    let xs = xs.and_then(|it| csv.column(it));
    Ok((csv, xs))
}
