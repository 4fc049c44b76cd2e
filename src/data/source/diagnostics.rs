//! Errors in users' text, and how they are shown.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{KeyPath, Problem, SourceFile, is_unprintable};

/// The most errors that one report holds.
pub(crate) const MAX_DIAGNOSTICS: usize = 100;
/// Messages quote users' text, which can be any length.
const MAX_MESSAGE_BYTES: usize = 600;
/// How much of a line is shown before a mistake, of the mistake, and after it.
const EXCERPT_PART_BYTES: usize = 80;

/// One error or warning about a file, such as a rules file, with its location. Control characters
/// in quoted text are escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    message: String,
    help: Option<String>,
    file: Option<String>,
    key: Option<String>,
    excerpt: Option<Excerpt>,
    is_warning: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Excerpt {
    line: usize,
    column: usize,
    text: String,
    marked: Range<usize>,
}

impl Diagnostic {
    /// The message that says what is wrong.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// A suggested fix, if there is one.
    pub fn help(&self) -> Option<&str> {
        self.help.as_deref()
    }

    /// The name of the file.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.excerpt.as_ref().map(|excerpt| excerpt.line)
    }

    /// The column in characters, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.excerpt.as_ref().map(|excerpt| excerpt.column)
    }

    /// The path of the key that the message is about, such as
    /// `effects.Burn.modifiers[0].attribute`.
    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    pub(super) fn new(message: &str, help: Option<&str>) -> Self {
        Self {
            message: escape_and_shorten(message),
            help: help.map(escape_and_shorten),
            file: None,
            key: None,
            excerpt: None,
            is_warning: false,
        }
    }

    pub(super) fn with_key(self, path: &KeyPath) -> Self {
        Self {
            key: (!path.steps.is_empty()).then(|| escape_and_shorten(&path.to_string())),
            ..self
        }
    }

    pub(super) fn in_file(self, name: &str) -> Self {
        Self { file: Some(escape(name)), ..self }
    }

    /// Marks these bytes of a file, as far as the end of their first line.
    pub(super) fn at(self, file: &SourceFile, span: Range<usize>) -> Self {
        self.at_known_line(file, file.line_of(span.start), span)
    }

    /// As [`at`](Self::at), without the cost of counting lines.
    pub(super) fn at_known_line(self, file: &SourceFile, line: usize, span: Range<usize>) -> Self {
        let (before, rest) = file.text().split_at(file.text().floor_char_boundary(span.start));
        let before = before.rsplit('\n').next().unwrap_or_default();
        let rest = rest.split('\n').next().unwrap_or_default();
        let marked = &rest[..rest.ceil_char_boundary(span.len().min(EXCERPT_PART_BYTES))];
        let after = &rest[marked.len()..];

        let head = before.floor_char_boundary(before.len().saturating_sub(EXCERPT_PART_BYTES));
        let tail = after.ceil_char_boundary(EXCERPT_PART_BYTES);
        let ellipsis = |cut: bool| if cut { "..." } else { "" };
        let mut text = format!("{}{}", ellipsis(head > 0), escape(&before[head..]));
        let start = text.len();
        text += &escape(marked);
        let marked = start..text.len();
        text += &escape(&after[..tail]);
        text += ellipsis(tail < after.len());

        let excerpt = Excerpt { line, column: before.chars().count() + 1, text, marked };
        Self { excerpt: Some(excerpt), ..self.in_file(file.name()) }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.is_warning { Level::WARNING } else { Level::ERROR };
        let mut group = Group::with_title(level.primary_title(&self.message));
        if let Some(file) = &self.file {
            // Set the location separately. The snippet's column would count from where it was cut.
            group = group.element(match &self.excerpt {
                Some(at) => Origin::path(file).line(at.line).char_column(at.column),
                None => Origin::path(file),
            });
        }
        if let Some(Excerpt { line, text, marked, .. }) = &self.excerpt {
            let mark = AnnotationKind::Primary.span(marked.clone());
            group = group.element(Snippet::source(text).line_start(*line).annotation(mark));
        }
        let key = self.key.iter().map(|key| Level::NOTE.message(format!("in `{key}`")));
        group = group.elements(key).elements(self.help().map(|help| Level::HELP.message(help)));
        let rendered = Renderer::plain().render(&[group]);
        // A snippet with no path of its own is given an empty heading.
        let lines: Vec<_> = rendered.lines().filter(|line| line.trim() != ":::").collect();
        f.write_str(&lines.join("\n"))
    }
}

/// A report of the errors, or the warnings, that one run found. It holds from 1 to 100 of them.
///
/// `Debug` prints what `Display` does, so `unwrap` and `?` in `main` give a readable report.
#[derive(Clone, PartialEq, Eq)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    is_truncated: bool,
}

impl Diagnostics {
    /// A report of one error that has no location.
    pub fn single(message: impl Into<String>) -> Self {
        Diagnostic::new(&message.into(), None).into()
    }

    /// A report of one unknown name, which suggests the nearest of the `known` names.
    #[doc(hidden)] // For `rollgas-cli`; no part of the API.
    pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let help = super::did_you_mean(name, known);
        Diagnostic::new(&format!("unknown {kind} `{name}`"), help.as_deref()).into()
    }

    /// A report of one error that marks a whole line, counted from 1.
    #[doc(hidden)] // For `rollgas-cli`; no part of the API.
    pub fn at_line(
        file: &SourceFile,
        line: usize,
        message: impl Into<String>,
        help: Option<String>,
    ) -> Self {
        let earlier_lines = file.text().split_inclusive('\n').take(line.saturating_sub(1));
        let span = earlier_lines.map(str::len).sum()..file.text().len();
        Diagnostic::new(&message.into(), help.as_deref()).at_known_line(file, line, span).into()
    }

    /// Adds another report's errors after these.
    pub fn extend(&mut self, other: Self) {
        self.list.extend(other.list);
        self.is_truncated |= other.is_truncated || self.list.len() > MAX_DIAGNOSTICS;
        self.list.truncate(MAX_DIAGNOSTICS);
    }

    /// The errors, in the order shown.
    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.list.iter()
    }

    /// How many errors the report holds.
    #[expect(clippy::len_without_is_empty, reason = "a report is never empty")]
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// A report on rules built in Rust, whose errors have key paths but no lines.
    pub(crate) fn from_problems(problems: Vec<Problem>) -> Self {
        Self::gather(problems.iter().map(|problem| {
            Diagnostic::new(&problem.message, problem.help.as_deref()).with_key(&problem.path)
        }))
    }

    pub(crate) fn into_warnings(mut self) -> Self {
        self.list.iter_mut().for_each(|it| it.is_warning = true);
        self
    }

    /// Fails with all of these reports as one, if there are any.
    pub(crate) fn join(reports: impl IntoIterator<Item = Self>) -> Result<(), Self> {
        let mut reports = reports.into_iter();
        let Some(mut all) = reports.next() else { return Ok(()) };
        reports.for_each(|report| all.extend(report));
        Err(all)
    }

    /// Collects a report, and stops reading the iterator once the report is full.
    pub(super) fn gather(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        let mut diagnostics = diagnostics.into_iter().fuse();
        let list = diagnostics.by_ref().take(MAX_DIAGNOSTICS).collect();
        Self { list, is_truncated: diagnostics.next().is_some() }
    }

    /// Fails if there are any errors.
    pub(super) fn check(found: impl IntoIterator<Item = Diagnostic>) -> Result<(), Self> {
        let report = Self::gather(found);
        if report.list.is_empty() { Ok(()) } else { Err(report) }
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::gather([diagnostic])
    }
}

impl<'a> IntoIterator for &'a Diagnostics {
    type Item = &'a Diagnostic;
    type IntoIter = std::slice::Iter<'a, Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, diagnostic) in self.iter().enumerate() {
            write!(f, "{}{diagnostic}", if position == 0 { "" } else { "\n\n" })?;
        }
        if self.is_truncated {
            let what = if self.list[0].is_warning { "warnings" } else { "errors" };
            write!(f, "\n\nnote: there are more {what}; only {MAX_DIAGNOSTICS} are shown")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostics {}

/// Escapes a text, and cuts the middle out of a very long one.
fn escape_and_shorten(text: &str) -> String {
    if text.len() <= MAX_MESSAGE_BYTES {
        return escape(text);
    }
    let head = &text[..text.floor_char_boundary(MAX_MESSAGE_BYTES / 2)];
    let tail = &text[text.ceil_char_boundary(text.len() - MAX_MESSAGE_BYTES / 2)..];
    format!("{}...{}", escape(head), escape(tail))
}

/// Escapes the characters that could control a terminal or reorder its text.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if is_unprintable(character) && character != '\t' {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_shows_the_place_the_line_and_the_help() {
        let file = SourceFile::new("log.csv", "one\ntwo\nthree\n");
        let report = Diagnostics::at_line(&file, 2, "too few", Some("add one".into()));
        let expected =
            "error: too few\n --> log.csv:2:1\n  |\n2 | two\n  | ^^^\n  |\n  = help: add one";
        assert_eq!(report.to_string(), expected);
        assert_eq!(format!("{report:?}"), expected);
    }

    #[test]
    fn a_huge_line_is_trimmed_but_keeps_its_column() {
        let padding = "é".repeat(50_000);
        let file = SourceFile::new("a", format!("{padding}HERE{padding}"));
        let shown = Diagnostic::new(&padding, None).at(&file, 100_000..100_004).to_string();
        assert!(shown.len() < 1200 && shown.contains("éHEREé") && shown.contains("a:1:50001"));
    }

    #[test]
    fn control_characters_are_spelled_out_everywhere() {
        let text = "\u{1b}[2J\u{202e}\u{9b}";
        let file = SourceFile::new(text, text);
        let shown = Diagnostics::at_line(&file, 1, text, Some(text.into())).to_string();
        assert_eq!(shown.matches(r"\u{1b}[2J\u{202e}\u{9b}").count(), 4, "{shown}");
    }

    #[test]
    fn any_span_of_any_text_can_be_shown() {
        for text in ["", "\n", "火\t🔥\n\ne\u{301}"] {
            let file = SourceFile::new("a", text);
            for (start, end) in (0..16).flat_map(|start| (0..16).map(move |end| (start, end))) {
                assert!(
                    Diagnostic::new("x", None).at(&file, start..end).to_string().contains("a:")
                );
            }
        }
    }

    #[test]
    fn definitions_built_in_rust_show_their_key_and_long_reports_are_capped() {
        let mut path = KeyPath::default();
        path.push_key("tags");
        let problem = Problem { path, message: "bad".into(), help: None };
        let mut report = Diagnostics::from_problems(vec![problem; 100]);
        assert!(report.to_string().ends_with("in `tags`"));
        report.extend(Diagnostics::single("one more"));
        assert_eq!(report.len(), 100);
        assert!(report.to_string().ends_with("only 100 are shown"));
    }
}
