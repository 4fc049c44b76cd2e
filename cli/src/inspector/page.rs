//! What the inspector shows, and its text form.

use std::fmt::{self, Display};

use rollgas::ActorId;
use serde::Serialize;

use crate::printable;

/// The dashboard, or one actor. It prints as aligned text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Page {
    /// What it is about.
    pub title: String,
    /// Its parts, in order.
    pub sections: Vec<Section>,
}

/// A titled list.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Section {
    /// Such as "Tags".
    pub title: &'static str,
    /// There may be none.
    pub rows: Vec<Row>,
}

/// One fact. Its texts hold no control characters.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// What it is about.
    pub name: String,
    /// What there is to say.
    pub value: String,
    /// The parts that make the value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub details: Vec<String>,
    /// A part and its whole, for a gauge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gauge: Option<[u32; 2]>,
    /// How much it matters.
    #[serde(skip)]
    #[doc(hidden)] // For `netplay-demo`; no part of the API.
    pub tone: Tone,
    /// The actor whose page it leads to.
    #[serde(skip)]
    #[doc(hidden)] // For `netplay-demo`; no part of the API.
    pub actor: Option<ActorId>,
}

/// How much a row matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)] // For `netplay-demo`; no part of the API.
pub enum Tone {
    /// As much as any.
    #[default]
    Plain,
    /// It is idle or not in force.
    Faint,
    /// It failed, or is near a limit.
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

    /// Its value is those of `parts` that there are.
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
