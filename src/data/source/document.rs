//! Several TOML files, read as one.

mod placing;
mod sheet;
mod templates;

use std::collections::BTreeSet;
use std::collections::btree_map::Entry;

use serde::de::DeserializeOwned;

pub(crate) use self::sheet::{NAME_COLUMN, SheetReader};
use super::problem::Step;
use super::toml_size::TomlSize;
use super::tree::{self, LocatedProblem, Node, ReadStatus, Table, Value};
use super::{Diagnostic, Diagnostics, KeyPath, MAX_DIAGNOSTICS, Problem, SourceFile, read};

/// Merged TOML files, and the errors found in them so far.
#[derive(Clone, Debug)]
pub(crate) struct Document {
    files: Vec<SourceFile>,
    root: Node,
    found: Vec<LocatedProblem>,
    /// Errors in the files that the document names, such as a sheet that cannot be parsed.
    elsewhere: Vec<Diagnostic>,
    size: TomlSize,
}

impl Document {
    /// Merges top-level tables by key and joins top-level lists.
    ///
    /// Only syntax errors fail here. Each file reports its first, since later ones mostly follow
    /// from it.
    pub(crate) fn parse(files: &[SourceFile]) -> Result<Self, Diagnostics> {
        Self::parse_within(files, TomlSize::LIMIT)
    }

    pub(crate) fn parse_within(files: &[SourceFile], limit: TomlSize) -> Result<Self, Diagnostics> {
        let (mut root, mut found, mut errors) = (Table::new(), Vec::new(), Vec::new());
        let mut size = TomlSize::default();
        Diagnostics::check(
            files.iter().try_for_each(|file| size.add(file, limit)).err().map(|it| *it),
        )?;
        for (index, file) in files.iter().enumerate() {
            match tree::parse(file, index) {
                Ok(table) => merge(&mut root, table, &KeyPath::default(), &mut found),
                Err(error) => errors.push(*error),
            }
        }
        Diagnostics::check(errors)?;
        Ok(Self {
            files: files.to_vec(),
            root: Node::root(root),
            found,
            elsewhere: Vec::new(),
            size,
        })
    }

    pub(crate) fn into_files(self) -> Vec<SourceFile> {
        self.files
    }

    /// Whether this top-level key is there.
    pub(crate) fn has_key(&self, key: &str) -> bool {
        self.keys().any(|it| it == key)
    }

    /// The top-level keys.
    pub(crate) fn keys(&self) -> impl Iterator<Item = &str> {
        self.root.table().into_iter().flat_map(Table::keys).map(String::as_str)
    }

    /// Moves a top-level entry, with its errors, into a document of its own.
    pub(crate) fn split_off(&mut self, key: &str) -> Option<Self> {
        let Value::Table(table) = &mut self.root.value else { return None };
        let root = Node::root(Table::from([table.remove_entry(key)?]));
        let top = [Step::Key(key.into())];
        let found = self.found.extract_if(.., |found| found.problem.path.steps.starts_with(&top));
        let (files, found) = (self.files.clone(), found.collect());
        Some(Self { files, root, found, elsewhere: Vec::new(), size: self.size })
    }

    /// As [`read`](Self::read), as if `key` were the only top-level key.
    pub(crate) fn read_key<T: DeserializeOwned + Default>(&mut self, key: &str) -> T {
        let Some(mut part) = self.split_off(key) else { return T::default() };
        let value = part.read();
        self.found.extend(part.found);
        if let (Value::Table(all), Value::Table(part)) = (&mut self.root.value, part.root.value) {
            all.extend(part);
        }
        value
    }

    /// Keeps a problem for [`report`](Self::report), whatever is discarded later.
    pub(crate) fn add_problem(&mut self, problem: Problem) {
        let tree::Located { location, path, .. } = self.root.locate(&problem.path);
        let problem = Problem { path, ..problem };
        self.found.push(LocatedProblem { problem, location, first: None });
    }

    /// How many errors have been found so far.
    pub(crate) fn error_count(&self) -> usize {
        self.found.len() + self.elsewhere.len()
    }

    /// Discards every value, so that only the errors found so far are reported.
    pub(crate) fn give_up(&mut self) {
        self.root.status = ReadStatus::Discarded;
    }

    /// Keeps an error in another file for [`report`](Self::report).
    pub(crate) fn add_error(&mut self, error: Diagnostic) {
        self.elsewhere.push(error);
    }

    /// The file that holds the deepest existing part of the path.
    pub(crate) fn file_of(&self, path: &KeyPath) -> Option<&SourceFile> {
        self.root.locate(path).location.map(|location| &self.files[location.file])
    }

    /// Deserializes every value of the right type, and keeps the errors of the rest for
    /// [`report`](Self::report).
    pub(crate) fn read<T: DeserializeOwned + Default>(&mut self) -> T {
        read::read(&mut self.root, &mut self.found)
    }

    /// Fails with the document's own errors and `problems`, in the order of the text.
    ///
    /// The paths of `problems` lead into the value that [`read`](Self::read) gave, so their
    /// indices do not count discarded items. Problems with a discarded value are dropped.
    pub(crate) fn report(&self, problems: Vec<Problem>) -> Result<(), Diagnostics> {
        let mut all = self.found.clone();
        for problem in problems {
            // Locating a problem walks its list, and far fewer than this many are shown.
            if all.len() > 10 * MAX_DIAGNOSTICS {
                break;
            }
            let tree::Located { location, path, discarded } = self.root.locate(&problem.path);
            if !discarded {
                all.push(LocatedProblem {
                    problem: Problem { path, ..problem },
                    location,
                    first: None,
                });
            }
        }
        // Problems at one place, such as a table's rows, stay in the order found.
        all.sort_by_key(|it| self.position(it));
        let mut seen = BTreeSet::new();
        let new = all.iter().filter(|it| seen.insert((self.position(it), &it.problem.message)));
        Diagnostics::check(self.elsewhere.iter().cloned().chain(new.map(|it| self.diagnose(it))))
    }

    fn position(&self, finding: &LocatedProblem) -> Option<(&str, usize, usize)> {
        finding.location.as_ref().map(|at| (self.files[at.file].name(), at.file, at.span.start))
    }

    fn diagnose(&self, LocatedProblem { problem, location, first }: &LocatedProblem) -> Diagnostic {
        let mut message = problem.message.clone();
        if let Some(first) = first {
            let file = &self.files[first.file];
            message +=
                &format!(": here, and at {}:{}", file.name(), file.line_of(first.span.start));
        }
        let diagnostic = Diagnostic::new(&message, problem.help.as_deref()).with_key(&problem.path);
        match (location, self.files.as_slice()) {
            (Some(location), files) => diagnostic.at(&files[location.file], location.span.clone()),
            (None, [only]) => diagnostic.in_file(only.name()),
            (None, _) => diagnostic,
        }
    }
}

fn merge(into: &mut Table, from: Table, parent: &KeyPath, found: &mut Vec<LocatedProblem>) {
    let at_top = parent.steps.is_empty();
    // Templates lie one level deeper than other definitions.
    let joins_tables = at_top || parent.keys().eq(["templates"]);
    for (key, node) in from {
        let mut first = match into.entry(key) {
            Entry::Occupied(first) => first,
            Entry::Vacant(vacant) => {
                vacant.insert(node);
                continue;
            }
        };
        let mut path = parent.clone();
        path.push_key(first.key());
        match (&mut first.get_mut().value, node.value) {
            (Value::Table(table), Value::Table(more)) if joins_tables => {
                merge(table, more, &path, found)
            }
            (Value::List(items), Value::List(more)) if at_top => items.extend(more),
            _ => found.push(LocatedProblem {
                problem: Problem {
                    message: format!("`{path}` is defined twice"),
                    path,
                    help: None,
                },
                location: node.key_location,
                first: first.get().key_location.clone(),
            }),
        }
    }
}

#[cfg(test)]
mod tests;
