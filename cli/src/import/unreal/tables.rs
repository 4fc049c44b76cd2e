//! CurveTables and DataTables.

use std::collections::BTreeSet;

use rollgas::Diagnostics;
use rollgas::math::Num;
use toml_writer::ToTomlKey;

use super::numbers::{self, Numbers};
use super::sheet::{Row, Sheet, check_names};
use crate::import::report::Omissions;
use crate::import::rules_text::RulesText;
use crate::import::source::Text;

const BASE_VALUE: &str = "BaseValue";
const DERIVED_INFO: &str = "DerivedAttributeInfo";
/// The fields of Unreal's `FAttributeMetaData`.
const META_DATA: [&str; 5] = [BASE_VALUE, "MinValue", "MaxValue", DERIVED_INFO, "bCanStack"];

/// Imports a table as curves, attributes or kinds of actor, going by its header.
pub(in crate::import) fn table(
    text: &Text,
    omissions: &mut Omissions,
) -> Result<RulesText, Diagnostics> {
    let sheet = Sheet::read(text, omissions)?;
    let table = Table { text, numbers: Numbers::of(&sheet), sheet };
    let headers = &table.sheet.header.cells;
    // A DataTable may have a `BaseValue` too, but it would not have `DerivedAttributeInfo`.
    let is_meta_data = headers.iter().all(|it| is_meta_field(it))
        || headers.iter().any(|it| is_field(it, DERIVED_INFO));
    if are_mostly_numbers(headers.iter()) {
        return table.curves(omissions);
    }
    match headers.iter().position(|it| is_field(it, BASE_VALUE)) {
        Some(base) if is_meta_data => table.attributes(base, omissions),
        _ => table.actors(omissions),
    }
}

/// A majority decides, so that a stray `#N/A` is an error. Otherwise it would make a whole column
/// count as text, or change the kind of the table.
fn are_mostly_numbers<'a>(cells: impl Iterator<Item = &'a String> + Clone) -> bool {
    2 * cells.clone().filter(|it| numbers::parse(it).is_ok()).count() > cells.count()
}

/// Unreal's editor shows `BaseValue` as `Base Value`, and people copy that.
fn is_field(header: &str, field: &str) -> bool {
    header.replace([' ', '_'], "").eq_ignore_ascii_case(field)
}

fn is_meta_field(header: &str) -> bool {
    META_DATA.iter().any(|it| is_field(header, it))
}

struct Table<'a> {
    text: &'a Text,
    sheet: Sheet,
    numbers: Numbers,
}

impl Table<'_> {
    fn number(&self, row: &Row, column: usize) -> Result<Num, Diagnostics> {
        self.numbers.read(&row.cells[column]).map_err(|why| {
            let header = &self.sheet.header.cells[column];
            self.text.fault_at(row.line, format!("column `{header}`: {why}"))
        })
    }

    fn curves(&self, omissions: &mut Omissions) -> Result<RulesText, Diagnostics> {
        let header = &self.sheet.header;
        let keys = (0..header.cells.len()).map(|column| Ok((self.number(header, column)?, column)));
        let mut keys = keys.collect::<Result<Vec<_>, Diagnostics>>()?;
        keys.sort();
        if let Some(pair) = keys.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let why = format!("two columns have the key {}", pair[0].0);
            return Err(self.text.fault_at(header.line, why));
        }

        let mut rules = RulesText::new("curves", "[curves]\n");
        for row in &self.sheet.rows {
            let points = keys.iter().filter(|(_, column)| !row.cells[*column].is_empty());
            let points =
                points.map(|&(x, column)| Ok(format!("[{x}, {}]", self.number(row, column)?)));
            let points = points.collect::<Result<Vec<_>, Diagnostics>>()?;
            if points.is_empty() {
                omissions.note(row.line, format!("row `{}`", row.name), "it has no numbers");
            } else {
                let curve = format!("{} = [{}]\n", row.name.to_toml_key(), points.join(", "));
                rules.define(&row.name, &curve);
            }
        }
        Ok(rules)
    }

    fn attributes(&self, base: usize, omissions: &mut Omissions) -> Result<RulesText, Diagnostics> {
        let Sheet { header, rows, .. } = &self.sheet;
        for (_, name) in header.cells.iter().enumerate().filter(|it| it.0 != base) {
            omissions.note(header.line, format!("column `{name}`"), "Unreal ignores it too");
        }
        let names = rows.iter().map(|it| (it.line, it.name.rsplit('.').next().unwrap_or_default()));
        check_names(self.text, "attribute", names.clone())?;

        let mut rules = RulesText::new("attributes", "[attributes]\n");
        for (row, (_, name)) in rows.iter().zip(names) {
            let start =
                if row.cells[base].is_empty() { Num::ZERO } else { self.number(row, base)? };
            rules.define(name, &format!("{} = {{ base = {start} }}\n", name.to_toml_key()));
        }
        Ok(rules)
    }

    fn actors(&self, omissions: &mut Omissions) -> Result<RulesText, Diagnostics> {
        let Sheet { header, rows, .. } = &self.sheet;
        let mut columns = BTreeSet::new();
        for (column, name) in header.cells.iter().enumerate() {
            match self.why_not_numbers(column) {
                Some((line, why)) => omissions.note(line, format!("column `{name}`"), why),
                None => _ = columns.insert(column),
            }
        }

        let mut rules = RulesText::new("actors", "");
        rules.attributes = columns.iter().map(|&it| header.cells[it].clone()).collect();
        for row in rows {
            let mut kind = format!("\n[actors.{}.attributes]\n", row.name.to_toml_key());
            for &column in columns.iter().filter(|&&it| !row.cells[it].is_empty()) {
                let name = header.cells[column].to_toml_key();
                kind += &format!("{name} = {}\n", self.number(row, column)?);
            }
            rules.define(&row.name, &kind);
        }
        Ok(rules)
    }

    /// Why a column cannot be an attribute, and the line that shows it.
    fn why_not_numbers(&self, column: usize) -> Option<(usize, String)> {
        let cells = self.sheet.rows.iter().map(|row| (row.line, &row.cells[column]));
        let mut filled = cells.filter(|(_, cell)| !cell.is_empty());
        if are_mostly_numbers(filled.clone().map(|it| it.1)) {
            return None;
        }
        if filled.clone().next().is_none() {
            return Some((self.sheet.header.line, "it is empty".into()));
        }
        filled.find_map(|(line, cell)| Some((line, numbers::parse(cell).err()?)))
    }
}
