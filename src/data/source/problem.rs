//! Errors in definitions, addressed by key path, and suggestions for misspelt names.

use std::fmt;
use std::sync::Arc;

use super::toml_size::MAX_DEPTH;

/// Only this many characters of a name count when looking for the nearest.
const COMPARED_CHARS: usize = 64;

/// The longest path that is parsed, in bytes. Each of a sheet's rows may get a copy of its keys.
const MAX_WRITTEN_BYTES: usize = 200;

/// The path from the top of a document to one value, such as `effects.Burn.modifiers[0]`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct KeyPath {
    pub(super) steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// Shared, since many paths can run through one long name.
    Key(Arc<str>),
    Index(usize),
}

impl KeyPath {
    /// Reads a path as it is displayed, such as `stats."Stat.Ammo"` or `modifiers[0].value`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (mut path, mut rest) = (Self::default(), text);
        while text.len() <= MAX_WRITTEN_BYTES && path.steps.len() < MAX_DEPTH {
            let (key, after) = match rest.trim_start().strip_prefix('"') {
                Some(quoted) => quoted.split_once('"')?,
                None => rest.split_at(rest.find(['.', '[']).unwrap_or(rest.len())),
            };
            path.push_key(Some(key.trim()).filter(|it| !it.is_empty())?);
            rest = after.trim_start();
            while let Some(bracketed) = rest.strip_prefix('[') {
                let (index, after) = bracketed.split_once(']')?;
                path.push_index(index.trim().parse().ok()?);
                rest = after.trim_start();
            }
            if rest.is_empty() {
                return Some(path);
            }
            rest = rest.strip_prefix('.')?;
        }
        None
    }

    /// This path, and then `more`.
    pub(crate) fn join(&self, more: &Self) -> Self {
        Self { steps: [&self.steps[..], &more.steps].concat() }
    }

    pub(crate) fn push_key(&mut self, key: &str) {
        self.steps.push(Step::Key(key.into()));
    }

    pub(crate) fn push_index(&mut self, index: usize) {
        self.steps.push(Step::Index(index));
    }

    pub(crate) fn pop(&mut self) {
        self.steps.pop();
    }

    /// The keys on the path, from the top.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|it| if let Step::Key(key) = it { Some(&**key) } else { None })
    }
}

impl fmt::Display for KeyPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_bare = |key: &str| {
            !key.is_empty() && key.chars().all(|c| super::is_word_character(c) || c == '-')
        };
        for (position, step) in self.steps.iter().enumerate() {
            let dot = if position == 0 { "" } else { "." };
            match step {
                Step::Key(key) if is_bare(key) => write!(f, "{dot}{key}")?,
                Step::Key(key) => write!(f, "{dot}{key:?}")?,
                Step::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}

/// An error or warning about a definition. It has a key path, but no file or line yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Problem {
    pub path: KeyPath,
    pub message: String,
    pub help: Option<String>,
}

/// The candidate fewest edits from `name`, ignoring case. Ties go to the first by name.
pub(crate) fn nearest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let fold = |text: &str| -> String {
        text.chars().take(COMPARED_CHARS).flat_map(char::to_lowercase).collect()
    };
    let name = fold(name);
    candidates.into_iter().min_by_key(|&other| (strsim::osa_distance(&name, &fold(other)), other))
}

/// The help line that offers the [`nearest`] candidate.
pub(crate) fn did_you_mean<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    nearest(name, candidates).map(|nearest| format!("did you mean `{nearest}`?"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_reads_as_toml_would_write_it() {
        let mut path = KeyPath::default();
        ["cues", "Hit.Heavy", "tags"].iter().for_each(|key| path.push_key(key));
        path.push_index(2);
        assert_eq!(path.to_string(), "cues.\"Hit.Heavy\".tags[2]");
        assert_eq!(KeyPath::parse(&path.to_string()).as_ref(), Some(&path));
        path.pop();
        assert_eq!(path.to_string(), "cues.\"Hit.Heavy\".tags");
        for text in ["", "a.", "a..b", "[0]", "a[x]", "a[0]b", "\"a"] {
            assert_eq!(KeyPath::parse(text), None, "{text}");
        }
    }

    #[test]
    fn the_nearest_name_ignores_case_and_breaks_ties_by_name() {
        assert_eq!(nearest("HEALHT", ["HEAT", "Health", "Mana"]), Some("Health"));
        assert_eq!(nearest("bat", ["cat", "bar"]), Some("bar"));
        assert_eq!(nearest(&"x".repeat(1 << 20), ["y"]), Some("y"));
        assert_eq!(did_you_mean("a", []), None);
    }
}
