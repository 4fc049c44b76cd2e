//! Limits on the size of TOML, checked before parsing. A parsed table can take a hundred times the
//! memory of its text, and the parser drops a deep tree by recursion.

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::{Diagnostic, SourceFile};

/// How deeply tables and lists may nest.
pub(super) const MAX_DEPTH: usize = 64;

pub(super) fn too_deep() -> String {
    format!("tables and lists may nest at most {MAX_DEPTH} deep")
}

/// The size of a document's files, or the most that they may have.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct TomlSize {
    pub tokens: usize,
    pub tables: usize,
}

impl TomlSize {
    /// The limit for what people write.
    pub const LIMIT: Self = Self { tokens: 4_000_000, tables: 200_000 };
    pub const UNLIMITED: Self = Self { tokens: usize::MAX, tables: usize::MAX };

    pub fn add(&mut self, file: &SourceFile, limit: Self) -> Result<(), Box<Diagnostic>> {
        // The dots in the current key, the depth of brackets, and the latest table header.
        let (mut dots, mut depth, mut header) = (0, 0usize, "");
        let (mut in_value, mut opened, mut nesting) = (false, 0, Nesting::default());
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
            // The count of dots is an estimate, so the exact limit is checked after parsing.
            let is_deep =
                nesting.after(token.kind()) > 2 * MAX_DEPTH || nesting.open.len() > MAX_DEPTH;
            if let Some(message) = is_deep.then(too_deep).or_else(|| self.passed(limit)) {
                return Err(Box::new(Diagnostic::new(&message, None).at(file, at..at + 1)));
            }
        }
        Ok(())
    }

    /// The message for a size that is over the limit.
    pub(super) fn passed(&self, limit: Self) -> Option<String> {
        let passes = |most, what| format!("here the text passes the limit of {most} {what}");
        if self.tokens > limit.tokens {
            return Some(passes(limit.tokens, "words, symbols and spaces"));
        }
        (self.tables > limit.tables).then(|| passes(limit.tables, "tables"))
    }
}

/// Tracks how deeply a value is nested below its table's header. The parser carries on past a
/// syntax error, so when in doubt this treats a bracket as still open.
#[derive(Default)]
struct Nesting {
    /// For each open bracket, the token that closes it and the depth inside it.
    open: Vec<(TokenKind, usize)>,
    dots: usize,
}

impl Nesting {
    fn after(&mut self, token: TokenKind) -> usize {
        let (closer, inside) = self.open.last().copied().unwrap_or((TokenKind::Eof, 0));
        let depth = inside + self.dots + 1;
        match token {
            TokenKind::LeftCurlyBracket => self.open.push((TokenKind::RightCurlyBracket, depth)),
            TokenKind::LeftSquareBracket => self.open.push((TokenKind::RightSquareBracket, depth)),
            TokenKind::Dot => self.dots += 1,
            _ if token == closer => _ = self.open.pop(),
            TokenKind::Comma => {}
            TokenKind::Newline if closer != TokenKind::RightCurlyBracket => {}
            _ => return depth,
        }
        if token != TokenKind::Dot {
            self.dots = 0;
        }
        depth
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
            size.add(&SourceFile::new("rules.toml", text), TomlSize::LIMIT).unwrap();
            assert_eq!(size.tables, tables, "{text}");
        }
    }
}
