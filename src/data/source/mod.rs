//! Reading the text that users write, and reporting what is wrong with it.

mod diagnostics;
mod document;
mod file;
mod formula;
mod problem;
mod read;
mod read_error;
mod sheet;
mod sheet_number;
mod size;
mod text;
mod tree;

pub use diagnostics::{Diagnostic, Diagnostics};
pub(crate) use diagnostics::{MAX_DIAGNOSTICS, escape};
pub(crate) use document::Document;
pub(crate) use file::toml_files;
pub(crate) use formula::{Operator, Syntax, parse_formula};
pub(crate) use problem::{KeyPath, Problem, did_you_mean, nearest};
pub(crate) use sheet::{Row, Sheet};
pub use text::SourceFile;
