//! Limits on the size of TOML, checked before parsing, since a parsed table can take a thousand
//! times the memory of its text.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::{Diagnostic, SourceFile};

const MAX_TOKENS: usize = 4_000_000;
const MAX_TABLES: usize = 200_000;

/// Running totals over the files of one document.
#[derive(Default)]
pub(super) struct TomlSize {
    tokens: usize,
    tables: usize,
}

impl TomlSize {
    pub fn add(&mut self, file: &SourceFile) -> Result<(), Box<Diagnostic>> {
        // The dots in the current key, the depth of brackets, and the latest table header.
        let (mut dots, mut depth, mut header) = (0, 0usize, "");
        let (mut in_value, mut opened) = (false, 0);
        for token in Source::new(file.text()).lex() {
            let at = token.span().start();
            self.tokens += 1;
            match token.kind() {
                TokenKind::Dot => dots += 1,
                TokenKind::Equals => (self.tables, dots, in_value) = (self.tables + dots, 0, true),
                TokenKind::Comma => dots = 0,
                TokenKind::Newline => (dots, in_value) = (0, in_value && depth > 0),
                TokenKind::LeftCurlyBracket => (self.tables, depth) = (self.tables + 1, depth + 1),
                TokenKind::LeftSquareBracket if in_value => depth += 1,
                TokenKind::LeftSquareBracket => opened = at + 1,
                TokenKind::RightSquareBracket if !in_value && opened > 0 => {
                    let next = &file.text()[std::mem::take(&mut opened)..at];
                    let shared = next.split('.').zip(header.split('.')).take_while(|(a, b)| a == b);
                    self.tables += (next.split('.').count() - shared.count()).max(1);
                    header = next;
                }
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    depth = depth.saturating_sub(1);
                }
                _ => {}
            }
            let (what, limit) = match self {
                Self { tokens, .. } if *tokens > MAX_TOKENS => {
                    ("words, marks and spaces", MAX_TOKENS)
                }
                Self { tables, .. } if *tables > MAX_TABLES => ("tables", MAX_TABLES),
                _ => continue,
            };
            let message = format!("here the text passes the limit of {limit} {what}");
            return Err(Box::new(Diagnostic::new(&message, None).at(file, at..at + 1)));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_are_counted_however_they_are_written() {
        for (text, tables) in [
            ("a = 1.5 # b.c = {}\nd = ['e.f = {', 2.5,\n[3.5]]", 0),
            ("a.b.c = { d.e = [{}, {}] }", 6),
            ("[a.b]\n[a.b.c]\n[[a.d]]\n[[a.d]]", 5),
        ] {
            let mut size = TomlSize::default();
            size.add(&SourceFile::new("rules.toml", text)).unwrap();
            assert_eq!(size.tables, tables, "{text}");
        }
    }
}
