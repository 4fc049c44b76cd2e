//! Parsed TOML in which every value remembers where it was written.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::problem::Step;
use super::{Diagnostic, KeyPath, Problem, SourceFile};

/// How deeply tables and lists may nest.
const MAX_DEPTH: usize = 64;

pub(super) type Table = BTreeMap<String, Node>;

/// A byte range in one of a document's files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Location {
    pub file: usize,
    pub span: Range<usize>,
}

/// A problem, with its location in the text.
#[derive(Clone, Debug)]
pub(super) struct LocatedProblem {
    pub problem: Problem,
    pub location: Option<Location>,
    /// For a repeated key, its first definition.
    pub first: Option<Location>,
}

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub value: Value,
    /// Where the value is written. Only the root has no location.
    pub location: Option<Location>,
    pub key_location: Option<Location>,
    pub status: ReadStatus,
}

/// Whether deserializing kept a value or discarded it as an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ReadStatus {
    Kept,
    Discarded,
    /// Discarded because its key is unknown. Holds the nearest valid key.
    Misspelt(&'static str),
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Text(String),
    Integer(i128),
    /// A float, as written.
    Decimal(String),
    Bool(bool),
    List(Vec<Node>),
    Table(Table),
    /// Valid TOML that no rule accepts, such as a date. Holds a description for errors.
    Other(&'static str),
}

/// Describes the value to the designer who wrote it.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => write!(f, "the text {text:?}"),
            Self::Integer(value) => write!(f, "the number {value}"),
            Self::Decimal(text) => write!(f, "the decimal {text}"),
            Self::Bool(value) => write!(f, "`{value}`"),
            Self::List(items) => write!(f, "a list of {}", items.len()),
            Self::Table(_) => f.write_str("a table"),
            Self::Other(description) => f.write_str(description),
        }
    }
}

/// The result of finding a key path in the text.
pub(super) struct Located {
    /// The location of the deepest part of the path that exists.
    pub location: Option<Location>,
    /// The path with its indices as written, which count discarded items too.
    pub path: KeyPath,
    pub discarded: bool,
}

impl Node {
    pub fn root(table: Table) -> Self {
        Self {
            value: Value::Table(table),
            location: None,
            key_location: None,
            status: ReadStatus::Kept,
        }
    }

    pub fn is_kept(&self) -> bool {
        self.status == ReadStatus::Kept
    }

    pub fn has_discarded_child(&self) -> bool {
        match &self.value {
            Value::List(items) => !items.iter().all(Self::is_kept),
            Value::Table(table) => !table.values().all(Self::is_kept),
            _ => false,
        }
    }

    pub fn locate(&self, path: &KeyPath) -> Located {
        let mut path = path.clone();
        let mut node = self;
        let mut discarded = !self.is_kept();
        for step in &mut path.steps {
            let child = match (&node.value, step) {
                (Value::Table(table), Step::Key(key)) => table.get(key).or_else(|| {
                    table
                        .values()
                        .find(|node| matches!(node.status, ReadStatus::Misspelt(k) if k == key))
                }),
                (Value::List(items), Step::Index(index)) => {
                    let mut kept = items.iter().enumerate().filter(|(_, item)| item.is_kept());
                    kept.nth(*index).map(|(written, item)| {
                        *index = written;
                        item
                    })
                }
                // Short forms leave a level out: a list for `{ all = [..] }`, one item for a list.
                (Value::List(_), Step::Key(_)) | (Value::Table(_), Step::Index(0)) => Some(node),
                _ => None,
            };
            let Some(child) = child else { break };
            node = child;
            discarded |= !node.is_kept();
        }
        Located { location: node.location.clone(), path, discarded }
    }
}

/// Parses a document's file number `index`, up to its first syntax error.
pub(super) fn parse(file: &SourceFile, index: usize) -> Result<Table, Box<Diagnostic>> {
    let table = DeTable::parse(file.text()).map_err(|error| syntax_error(file, &error))?;
    let converted = convert_table(table.get_ref(), index, 1);
    drop_iteratively(DeValue::Table(table.into_inner()));
    converted.map_err(|span| Box::new(Diagnostic::new(&too_deep(), None).at(file, span)))
}

fn too_deep() -> String {
    format!("tables and lists may nest at most {MAX_DEPTH} deep")
}

/// Drops a value without recursion. Dotted keys in nested tables can go thousands deep, which would
/// overflow the stack.
fn drop_iteratively(value: DeValue<'_>) {
    let mut pending = vec![value];
    while let Some(value) = pending.pop() {
        match value {
            DeValue::Array(items) => pending.extend(items.into_iter().map(Spanned::into_inner)),
            DeValue::Table(table) => pending.extend(table.into_iter().map(|(_, v)| v.into_inner())),
            _ => {}
        }
    }
}

fn syntax_error(file: &SourceFile, error: &toml::de::Error) -> Diagnostic {
    // The parser has a limit of its own, above ours, and does not say what it is.
    let message = if error.message().contains("recursion") { &too_deep() } else { error.message() };
    let Some(span) = error.span() else {
        return Diagnostic::new(message, None).in_file(file.name());
    };
    let written = file.text().get(span.clone()).unwrap_or_default();
    let diagnostic = if error.message() == "duplicate key" {
        Diagnostic::new(&format!("`{written}` is defined twice"), None)
    } else {
        let line = file.text().lines().nth(file.line_of(span.start) - 1).unwrap_or_default();
        Diagnostic::new(message, paste_help(line))
    };
    diagnostic.at(file, span)
}

/// Suggests a fix for what a word processor, a web page or a chat leaves in a pasted line.
fn paste_help(line: &str) -> Option<&'static str> {
    let is_odd_space = |c: char| !c.is_ascii() && c.is_whitespace() || c == '\u{200b}';
    if line.trim_start().starts_with("```") {
        Some("this line is a Markdown fence, not TOML; remove it")
    } else if line.contains(['“', '”', '‘', '’']) {
        Some("write straight quotes (\") in place of curly ones")
    } else if line.contains(is_odd_space) {
        Some("this line holds a no-break or other special space; type plain spaces")
    } else {
        None
    }
}

/// The error is the span of a value nested too deeply.
fn convert_table(table: &DeTable<'_>, file: usize, depth: usize) -> Result<Table, Range<usize>> {
    let mut converted = Table::new();
    for (key, value) in table {
        let mut node = convert(value, file, depth)?;
        node.key_location = Some(Location { file, span: key.span() });
        if matches!(node.value, Value::Table(_)) {
            // Headers and dotted keys give a table no text of its own to point at.
            node.location.clone_from(&node.key_location);
        }
        converted.insert(key.get_ref().to_string(), node);
    }
    Ok(converted)
}

fn convert(value: &Spanned<DeValue<'_>>, file: usize, depth: usize) -> Result<Node, Range<usize>> {
    let span = value.span();
    if depth > MAX_DEPTH {
        return Err(span);
    }
    let value = match value.get_ref() {
        DeValue::String(text) => Value::Text(text.to_string()),
        DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix())
            .map_or(Value::Other("a number far too large"), Value::Integer),
        DeValue::Float(float) => Value::Decimal(float.as_str().to_owned()),
        DeValue::Boolean(value) => Value::Bool(*value),
        DeValue::Datetime(_) => Value::Other("a date or a time of day"),
        DeValue::Array(items) => {
            let items = items.iter().map(|item| convert(item, file, depth + 1));
            Value::List(items.collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => Value::Table(convert_table(table, file, depth + 1)?),
    };
    Ok(Node {
        value,
        location: Some(Location { file, span }),
        key_location: None,
        status: ReadStatus::Kept,
    })
}
