//! A named text, with its line endings and accents normalised.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use unicode_normalization::{UnicodeNormalization, is_nfc};

/// A named text, such as a rules file or an input log. Clones share the text.
///
/// Every line ending becomes `
/// n`, and a byte-order mark or a closing Ctrl-Z is dropped. The text is normalised to Unicode NFC,
/// so that accented names which look the same are equal.
#[derive(Clone, PartialEq, Eq)]
pub struct SourceFile {
    name: Arc<str>,
    text: Arc<String>,
}

impl SourceFile {
    /// A text already in memory. Errors in it are reported under `name`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        for ending in ["\r\n", "\r"] {
            if text.contains(ending) {
                text = text.replace(ending, "\n");
            }
        }
        if let Some(body) = text.trim_end().strip_suffix('\u{1a}') {
            text.truncate(body.trim_end_matches('\u{1a}').len());
        }
        if let Cow::Owned(joined) = join_accents(&text) {
            text = joined;
        }
        Self { name: name.into().into(), text: Arc::new(text) }
    }

    /// The name that errors show.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The cleaned text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line, counted from 1, that holds this byte.
    pub(crate) fn line_of(&self, offset: usize) -> usize {
        1 + self.text[..self.text.floor_char_boundary(offset)].matches('\n').count()
    }
}

/// Joins accents to their letters (NFC).
pub(crate) fn join_accents(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || is_nfc(text) {
        text.into()
    } else {
        text.nfc().collect::<String>().into()
    }
}

/// Whether a character may be part of a name in a tag or a formula. Combining marks may, since many
/// writing systems need them.
pub(crate) fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || unicode_ident::is_xid_continue(character)
}

/// Whether a character could control a terminal, or reorder the text around it.
pub fn is_unprintable(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SourceFile").field("name", &self.name).finish_non_exhaustive()
    }
}
