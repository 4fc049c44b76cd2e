//! The rules that an importer gives.

use toml_writer::ToTomlKey;

/// Rules as TOML text. Numbers are written as decimals, and never pass through a float.
#[derive(Debug)]
pub(super) struct RulesText {
    /// The top-level key that the definitions are under, such as `curves`.
    pub kind: &'static str,
    pub names: Vec<String>,
    pub definitions: String,
    /// Attributes that the definitions use, and that some file must declare.
    pub attributes: Vec<String>,
    /// Counts for the report, such as the number of `triangles`.
    pub counts: Vec<(&'static str, usize)>,
}

impl RulesText {
    /// Starts the rules with `opening`, such as a table's header.
    pub fn new(kind: &'static str, opening: &str) -> Self {
        let (names, attributes, counts) = Default::default();
        Self { kind, names, definitions: opening.into(), attributes, counts }
    }

    /// Adds the definition of `name`. The caller has quoted whatever in `text` a user wrote.
    pub fn define(&mut self, name: &str, text: &str) {
        self.names.push(name.into());
        self.definitions += text;
    }

    pub fn text(&self, declares_attributes: bool) -> String {
        let mut text = String::new();
        if declares_attributes && !self.attributes.is_empty() {
            text += "[attributes]\n";
            text.extend(self.attributes.iter().map(|it| format!("{} = {{}}\n", it.to_toml_key())));
        }
        (text + &self.definitions).trim_start().to_owned()
    }
}
