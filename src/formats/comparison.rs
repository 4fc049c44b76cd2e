//! The result of comparing two files.

use std::fmt;

use super::inspect::{Difference, Printable};
use crate::base::ids::Frame;

/// How two replays, reports, saves or sets of rules differ.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Comparison {
    /// Differences in what the files were made with, such as the versions, the rules or the set-up.
    pub terms: Vec<Difference>,
    /// The first frame after which the states differ. It is `None` if they never differ, or if they
    /// differ before any frame is played.
    pub frame: Option<Frame>,
    /// The fields that differ at that point.
    pub differences: Vec<Difference>,
    /// Whether some part of the files could not be compared, as when one is cut short. One of the
    /// `notes` says why.
    pub is_incomplete: bool,
    /// Remarks that help to interpret the result, such as that one file is damaged.
    pub notes: Vec<String>,
}

impl Comparison {
    /// Whether the files were compared in full, and no difference was found in what both cover.
    pub fn is_same(&self) -> bool {
        self.terms.is_empty() && self.differences.is_empty() && !self.is_incomplete
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let frame = self.frame.map(|frame| format!("frame {frame}, ")).unwrap_or_default();
        self.terms.iter().try_for_each(|term| writeln!(formatter, "{term}"))?;
        self.differences.iter().try_for_each(|it| writeln!(formatter, "{frame}{it}"))?;
        if self.is_same() {
            writeln!(formatter, "no difference")?;
        } else if self.terms.is_empty() && self.differences.is_empty() {
            writeln!(formatter, "no verdict: the files could not be compared in full")?;
        }
        self.notes.iter().try_for_each(|note| writeln!(formatter, "note: {}", Printable(note)))
    }
}
