//! What the inspector shows, and its text form.

use std::fmt::{self, Display};

use rollgas::ActorId;
use serde::Serialize;

use crate::printable;

/// One page of the inspector: the dashboard, or one actor. It prints as aligned text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Page {
    /// The page's heading.
    pub title: String,
    /// The page's sections, in order.
    pub sections: Vec<Section>,
}

/// A titled list.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Section {
    /// The section's heading, such as "Tags".
    pub title: &'static str,
    /// The section's rows, which may be empty.
    pub rows: Vec<Row>,
}

/// One name and value on a page. Control characters in its texts are escaped.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The row's label, such as an attribute's name.
    pub name: String,
    /// The text shown beside the label.
    pub value: String,
    /// Lines that explain the value, such as an attribute's modifiers.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<String>,
    /// The current and the maximum value, if the row can be drawn as a bar.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gauge: Option<[u32; 2]>,
    /// How the row is highlighted.
    #[serde(skip)]
    #[doc(hidden)] // For `netplay-demo`; no part of the API.
    pub tone: Tone,
    /// The actor whose page this row links to.
    #[serde(skip)]
    #[doc(hidden)] // For `netplay-demo`; no part of the API.
    pub actor: Option<ActorId>,
}

/// How a row is highlighted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)] // For `netplay-demo`; no part of the API.
pub enum Tone {
    /// No highlight.
    #[default]
    Plain,
    /// Dimmed, for something idle or inhibited.
    Faint,
    /// Highlighted, for a failure or something near its limit.
    Warning,
}

impl Section {
    pub(super) fn new(title: &'static str, rows: impl IntoIterator<Item = Row>) -> Self {
        Self { title, rows: rows.into_iter().collect() }
    }
}

impl Row {
    pub(super) fn new(name: impl Display, value: impl Display) -> Self {
        let [name, value] = [name.to_string(), value.to_string()].map(|text| printable(&text));
        Self { name, value, ..Self::default() }
    }

    /// Makes a row whose value is the `parts` that are present, joined by commas.
    pub(super) fn listing(
        name: impl Display,
        parts: impl IntoIterator<Item = Option<String>>,
    ) -> Self {
        Self::new(name, parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }

    pub(super) fn detailed(self, details: impl IntoIterator<Item = String>) -> Self {
        Self { details: details.into_iter().map(|it| printable(&it)).collect(), ..self }
    }

    pub(super) fn toned(self, tone: Tone, when: bool) -> Self {
        if when { Self { tone, ..self } } else { self }
    }
}

impl Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.title)?;
        for Section { title, rows } in &self.sections {
            writeln!(f, "  {title}{}", if rows.is_empty() { ": none" } else { "" })?;
            let width = rows.iter().map(|row| row.name.chars().count()).max().unwrap_or(0);
            for row in rows {
                writeln!(f, "{}", format!("    {:width$}  {}", row.name, row.value).trim_end())?;
                row.details.iter().try_for_each(|it| writeln!(f, "    {:width$}    {it}", ""))?;
            }
        }
        Ok(())
    }
}
