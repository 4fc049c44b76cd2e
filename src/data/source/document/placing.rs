//! Adding one value to a document, at a key path as a sheet's heading writes it.

use super::Document;
use crate::data::source::problem::Step;
use crate::data::source::tree::{Location, Node, Table, Value};
use crate::data::source::{CsvTable, KeyPath, TomlSize};

/// The lists whose items are each mainly one number, and that number's key. So `costs.Mana` is
/// short for `costs.Mana.amount`.
const MAIN_NUMBERS: [(&str, &str); 2] = [("costs", "amount"), ("modifiers", "value")];

/// Where a sheet gives a value, and where it names the value's key.
pub(super) struct Origin {
    pub key: Location,
    pub value: Location,
}

/// Why a cell cannot be used.
pub(super) struct Refusal {
    pub message: String,
    pub help: Option<String>,
    /// For a value that is given twice, where it was given first.
    pub first: Option<Location>,
}

impl Refusal {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, first: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    fn twice(path: &KeyPath, first: &Node) -> Self {
        let refusal = Self::new(format!("`{path}` is defined twice"));
        Self { first: first.location.clone(), ..refusal.help("keep it in one place") }
    }
}

impl From<(String, Option<String>)> for Refusal {
    fn from((message, help): (String, Option<String>)) -> Self {
        Self { message, help, first: None }
    }
}

impl Document {
    /// Whether there is a table at this path.
    pub(crate) fn has_table(&self, path: &KeyPath) -> bool {
        self.entries(path).is_some()
    }

    pub(super) fn entries(&self, path: &KeyPath) -> Option<&Table> {
        path.steps.iter().try_fold(self.root.table()?, |table, step| match step {
            Step::Key(key) => table.get(&**key)?.table(),
            Step::Index(_) => None,
        })
    }

    /// Adds a whole definition to a top-level table, under exactly this name.
    pub(super) fn define(
        &mut self,
        table: &KeyPath,
        name: &str,
        value: Value,
        origin: &Origin,
    ) -> Result<(), Refusal> {
        let mut cursor = Cursor { path: KeyPath::default(), size: &mut self.size, origin };
        let node = cursor.descend(&mut self.root, &table.steps)?;
        let Value::Table(entries) = &mut node.value else {
            return Err(cursor.no_parts(&node.value));
        };
        cursor.path.push_key(name);
        if let Some(first) = entries.get(name) {
            return Err(Refusal::twice(&cursor.path, first));
        }
        entries.insert(name.into(), cursor.node(value));
        Ok(())
    }

    /// Gives a key its value, and makes any tables on the way to it. No value is ever replaced.
    pub(super) fn place(
        &mut self,
        path: &KeyPath,
        value: Value,
        origin: &Origin,
    ) -> Result<(), Refusal> {
        let mut cursor = Cursor { path: KeyPath::default(), size: &mut self.size, origin };
        let mut node = cursor.descend(&mut self.root, &path.steps)?;
        if let [.., Step::Key(list), Step::Index(_)] = &cursor.path.steps[..]
            && let Some(key) = main_number(list)
        {
            node = cursor.descend(node, &[Step::Key(key.into())])?;
        }
        // If the node has this cell's location, it is an empty table that `descend` has just made.
        // Otherwise the key already has a value.
        if node.location.as_ref() != Some(&origin.value) {
            return Err(Refusal::twice(&cursor.path, node));
        }
        node.value = value;
        cursor.size.tables -= 1;
        Ok(())
    }
}

/// A walk down the tree.
struct Cursor<'a> {
    /// The path so far, with the document's own keys and indices.
    path: KeyPath,
    /// The walk counts towards the limits of TOML, which bounds its time and memory.
    size: &'a mut TomlSize,
    origin: &'a Origin,
}

impl Cursor<'_> {
    fn descend<'n>(&mut self, node: &'n mut Node, steps: &[Step]) -> Result<&'n mut Node, Refusal> {
        let Some((step, rest)) = steps.split_first() else { return Ok(node) };
        self.charge(1)?;
        match (&mut node.value, step) {
            (Value::Table(table), Step::Key(written)) => {
                let key = self.key_in(table, written)?;
                self.path.push_key(&key);
                let is_list = main_number(&key).is_some() || matches!(rest, [Step::Index(_), ..]);
                if let (true, false, [item, ..]) = (is_list, table.contains_key(&key), rest) {
                    return Err(self.no_item(item));
                }
                let child = table.entry(key).or_insert_with(|| {
                    self.size.tables += 1;
                    self.node(Value::Table(Table::new()))
                });
                self.descend(child, rest)
            }
            (Value::List(items), _) => {
                let (index, is_step_used) = self.item_in(items, step)?;
                self.path.push_index(index);
                self.descend(&mut items[index], if is_step_used { rest } else { steps })
            }
            (other, _) => Err(self.no_parts(other)),
        }
    }

    /// The table's own spelling of a key, since spreadsheets change the case and spaces of headings.
    fn key_in(&mut self, table: &Table, written: &str) -> Result<String, Refusal> {
        if table.contains_key(written) {
            return Ok(written.to_owned());
        }
        self.charge(table.len())?;
        let alike = table.keys().find(|it| CsvTable::is_alike(it, written));
        Ok(alike.map_or(written, String::as_str).to_owned())
    }

    /// Returns the index of the item that `step` picks, and whether the step was used up. A path
    /// may leave out the step for a list with one item.
    fn item_in(&mut self, items: &[Node], step: &Step) -> Result<(usize, bool), Refusal> {
        let name = match step {
            Step::Index(index) if *index < items.len() => return Ok((*index, true)),
            Step::Index(_) => return Err(self.no_item(step)),
            Step::Key(name) => name,
        };
        self.charge(items.iter().map(|it| it.table().map_or(1, Table::len)).sum())?;
        let named = |is_same: fn(&str, &str) -> bool| -> Vec<_> {
            let has_name = |item: &Node| {
                let mut values = item.table().into_iter().flat_map(Table::values);
                values.any(|it| matches!(&it.value, Value::Text(text) if is_same(text, name)))
            };
            (0..items.len()).filter(|&index| has_name(&items[index])).collect()
        };
        let mut found = named(|a, b| a == b);
        if found.is_empty() {
            if items.len() == 1 && self.path.keys().last().and_then(main_number).is_none() {
                return Ok((0, false));
            }
            found = named(CsvTable::is_alike);
        }
        match found[..] {
            [] => Err(self.no_item(step)),
            [only] => Ok((only, true)),
            [first, ..] => {
                Err(Refusal::new(format!("`{}` has `{name}` more than once", self.path))
                    .help(format!("pick one by its index in the list, such as `[{first}]`")))
            }
        }
    }

    fn node(&self, value: Value) -> Box<Node> {
        let node = Node::at(value, self.origin.value.clone());
        Box::new(Node { key_location: Some(self.origin.key.clone()), is_heading: true, ..node })
    }

    fn charge(&mut self, tokens: usize) -> Result<(), Refusal> {
        self.size.tokens += tokens;
        match self.size.passed(TomlSize::LIMIT) {
            Some(message) => Err(Refusal::new(message)),
            None => Ok(()),
        }
    }

    fn no_item(&self, step: &Step) -> Refusal {
        let step = KeyPath { steps: vec![step.clone()] };
        Refusal::new(format!("`{}` has no item `{step}`", self.path)).help(
            "a sheet can only fill in items that a rule file lists; pick one by a name in it, or \
             by its index, starting at `[0]`",
        )
    }

    fn no_parts(&self, value: &Value) -> Refusal {
        Refusal::new(format!("`{}` is {value}, so it has no such key or item", self.path))
    }
}

fn main_number(list: &str) -> Option<&'static str> {
    MAIN_NUMBERS.iter().find(|it| CsvTable::is_alike(it.0, list)).map(|it| it.1)
}
