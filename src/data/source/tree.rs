//! Parsed TOML in which every value remembers where it was written.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::problem::Step;
use super::text::join_accents;
use super::toml_size::{MAX_DEPTH, too_deep};
use super::{Diagnostic, KeyPath, Problem, SourceFile};

/// The nodes are boxed, since a `BTreeMap` reserves room for eleven values and most tables are
/// small.
pub(super) type Table = BTreeMap<String, Box<Node>>;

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
    /// Whether the key comes from a sheet's heading, in which case and spaces do not count.
    pub is_heading: bool,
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
            is_heading: false,
        }
    }

    pub fn at(value: Value, location: Location) -> Self {
        Self { value, location: Some(location), ..Self::root(Table::new()) }
    }

    pub fn table(&self) -> Option<&Table> {
        if let Value::Table(table) = &self.value { Some(table) } else { None }
    }

    /// Gives this node and all below it one location.
    pub fn move_to(&mut self, location: &Location) {
        (self.location, self.key_location) = (Some(location.clone()), Some(location.clone()));
        match &mut self.value {
            Value::List(items) => items.iter_mut().for_each(|it| it.move_to(location)),
            Value::Table(table) => table.values_mut().for_each(|it| it.move_to(location)),
            _ => {}
        }
    }

    pub fn is_kept(&self) -> bool {
        self.status == ReadStatus::Kept
    }

    pub fn has_discarded_child(&self) -> bool {
        match &self.value {
            Value::List(items) => !items.iter().all(Self::is_kept),
            Value::Table(table) => !table.values().all(|it| it.is_kept()),
            _ => false,
        }
    }

    pub fn locate(&self, path: &KeyPath) -> Located {
        let mut path = path.clone();
        let mut node = self;
        let mut discarded = !self.is_kept();
        for step in &mut path.steps {
            let child = match (&node.value, step) {
                (Value::Table(table), Step::Key(key)) => {
                    let is_meant = |node: &&Node| matches!(node.status, ReadStatus::Misspelt(k) if k == &**key);
                    let misspelt = || table.values().map(Box::as_ref).find(is_meant);
                    table.get(&**key).map(Box::as_ref).or_else(misspelt)
                }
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
    convert_table(table.into_inner(), index, 1)
        .map_err(|(message, span)| Box::new(Diagnostic::new(&message, None).at(file, span)))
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

/// A message, and the bytes that it is about.
type Fault = (String, Range<usize>);

/// Converts the parser's table, freeing it along the way. Keys are normalised to NFC again, since
/// an escape such as `\u0301` can add an accent.
fn convert_table(table: DeTable<'_>, file: usize, depth: usize) -> Result<Table, Fault> {
    let mut converted = Table::new();
    for (key, value) in table {
        let (mut node, span) = (convert(value, file, depth)?, key.span());
        node.key_location = Some(Location { file, span: span.clone() });
        if matches!(node.value, Value::Table(_)) {
            // Headers and dotted keys give a table no text of its own to point at.
            node.location.clone_from(&node.key_location);
        }
        if converted.insert(join_accents(key.get_ref()).into_owned(), Box::new(node)).is_some() {
            return Err((format!("`{}` is defined twice", key.get_ref()), span));
        }
    }
    Ok(converted)
}

fn convert(value: Spanned<DeValue<'_>>, file: usize, depth: usize) -> Result<Node, Fault> {
    let span = value.span();
    if depth > MAX_DEPTH {
        return Err((too_deep(), span));
    }
    let value = match value.into_inner() {
        DeValue::String(text) => Value::Text(join_accents(&text).into_owned()),
        DeValue::Integer(integer) => i128::from_str_radix(integer.as_str(), integer.radix())
            .map_or(Value::Other("a number far too large"), Value::Integer),
        DeValue::Float(float) => Value::Decimal(float.as_str().to_owned()),
        DeValue::Boolean(value) => Value::Bool(value),
        DeValue::Datetime(_) => Value::Other("a date or a time of day"),
        DeValue::Array(items) => {
            let mut list = Vec::with_capacity(items.len());
            for item in items {
                list.push(convert(item, file, depth + 1)?);
            }
            Value::List(list)
        }
        DeValue::Table(table) => Value::Table(convert_table(table, file, depth + 1)?),
    };
    Ok(Node::at(value, Location { file, span }))
}
