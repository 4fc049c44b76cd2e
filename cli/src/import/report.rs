//! What an import wrote, and what it left out.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::rules_text::RulesText;
use crate::{Report, printable};

const MAX_LISTED: usize = 1000;
/// An entry quotes a user's text, which can be any length.
const MAX_ENTRY_BYTES: usize = 200;

/// What [`import`](crate::import()) did.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ImportReport {
    /// The file that was read.
    pub file: String,
    /// The file that was written.
    pub output: String,
    /// The top-level key of the rules that were written, such as `curves`.
    pub kind: String,
    /// The name of each definition, in the order written.
    pub names: Vec<String>,
    /// For a level, how many `triangles`, `spawn_points`, `volumes` and `doors` it has.
    pub counts: BTreeMap<String, usize>,
    /// The parts of the file that did not become rules, up to 1,000 of them.
    pub left_out: Vec<LeftOut>,
    /// How many further entries are not listed.
    pub more_left_out: usize,
}

/// A part of a file that an import did not turn into rules.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// The line, counted from 1, if the file is text.
    pub line: Option<usize>,
    /// What was left out, such as a column.
    pub what: String,
    /// Why it was left out.
    pub why: String,
}

/// Collects what an importer leaves out.
#[derive(Debug, Default)]
pub(super) struct Omissions {
    listed: Vec<LeftOut>,
    more: usize,
}

impl Omissions {
    pub fn note(
        &mut self,
        line: impl Into<Option<usize>>,
        what: impl fmt::Display,
        why: impl fmt::Display,
    ) {
        if self.listed.len() == MAX_LISTED {
            self.more += 1;
            return;
        }
        let [what, why] = [what.to_string(), why.to_string()].map(shortened);
        self.listed.push(LeftOut { line: line.into(), what, why });
    }
}

/// A count and its noun, such as `1 level` or `2 levels`.
pub(super) fn counted(count: usize, plural: &str) -> String {
    format!("{count} {}", if count == 1 { plural.trim_end_matches('s') } else { plural })
}

pub(super) fn shortened(text: String) -> String {
    match text.len() > MAX_ENTRY_BYTES {
        true => format!("{}...", &text[..text.floor_char_boundary(MAX_ENTRY_BYTES)]),
        false => text,
    }
}

impl ImportReport {
    pub(super) fn new(file: &Path, output: &Path, rules: &RulesText, omissions: Omissions) -> Self {
        let mut left_out = omissions.listed;
        left_out.sort_by_key(|it| it.line);
        Self {
            file: file.display().to_string(),
            output: output.display().to_string(),
            kind: rules.kind.into(),
            names: rules.names.clone(),
            counts: rules.counts.iter().map(|&(what, count)| (what.into(), count)).collect(),
            left_out,
            more_left_out: omissions.more,
        }
    }
}

impl Report for ImportReport {}

impl fmt::Display for ImportReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = counted(self.names.len(), &self.kind);
        write!(f, "Wrote {written} to {}", printable(&self.output))?;
        for (what, &count) in self.counts.iter().filter(|it| *it.1 > 0) {
            write!(f, "\n  {}", counted(count, &what.replace('_', " ")))?;
        }
        if !self.left_out.is_empty() {
            f.write_str("\nLeft out:")?;
        }
        for LeftOut { line, what, why } in &self.left_out {
            let place = line.map(|line| format!("line {line}: ")).unwrap_or_default();
            write!(f, "\n  {place}{}: {}", printable(what), printable(why))?;
        }
        if self.more_left_out > 0 {
            write!(f, "\n  and {} more", self.more_left_out)?;
        }
        Ok(())
    }
}
