//! Reading the text that users write, and reporting what is wrong with it.

mod csv_number;
mod csv_table;
mod diagnostics;
mod document;
mod file;
mod formula;
pub(crate) mod paths;
mod problem;
mod read;
mod read_error;
mod text;
mod toml_size;
mod tree;

pub(crate) use csv_table::{CsvTable, Row};
pub use diagnostics::{Diagnostic, Diagnostics};
pub(crate) use diagnostics::{MAX_DIAGNOSTICS, escape};
pub(crate) use document::{Document, NAME_COLUMN, SheetReader};
pub(crate) use file::toml_files;
pub(crate) use formula::{Operator, Syntax, parse_formula};
pub(crate) use problem::{KeyPath, Problem, did_you_mean, nearest};
pub use text::{SourceFile, is_unprintable};
pub(crate) use text::{is_word_character, join_accents};
pub(crate) use toml_size::TomlSize;
