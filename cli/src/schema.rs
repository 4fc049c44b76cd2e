//! `rollgas schema`

use std::fmt;
use std::path::PathBuf;

use rollgas::Diagnostics;
use serde::Serialize;

use crate::writer::{Content, Writer, write_files};
use crate::{Report, printable};

const SCHEMA: &str = include_str!("../rules.schema.json");

/// The arguments of [`schema`].
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct SchemaArgs {
    /// Write the schema to this file instead of standard output
    #[arg(long, short)]
    pub output: Option<PathBuf>,
    /// Let --output overwrite a file that is not a schema
    #[arg(long)]
    pub force: bool,
}

/// The schema, or the file that it was written to. `Display` gives what the command prints.
#[derive(Clone, Debug, Serialize)]
pub struct SchemaReport(Outcome);

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
enum Outcome {
    Schema(serde_json::Value),
    Written { file: String },
}

/// Returns or writes the JSON Schema of rule files. An editor uses it to complete and explain their
/// keys.
///
/// # Errors
/// The output file cannot be written, or it exists and is not a schema.
pub fn schema(args: &SchemaArgs) -> Result<SchemaReport, Diagnostics> {
    let outcome = match &args.output {
        Some(path) => {
            write_files([(Writer::new(args.force).claim(path, Content::Schema)?, SCHEMA)])?;
            Ok(Outcome::Written { file: path.display().to_string() })
        }
        None => serde_json::from_str(SCHEMA)
            .map(Outcome::Schema)
            .map_err(|error| Diagnostics::single(error.to_string())),
    };
    outcome.map(SchemaReport)
}

impl Report for SchemaReport {}

impl fmt::Display for SchemaReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Outcome::Schema(schema) => write!(f, "{schema:#}"),
            Outcome::Written { file } => write!(f, "Wrote {}", printable(file)),
        }
    }
}
