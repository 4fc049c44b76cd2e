//! The rename table.

use std::collections::BTreeMap;

use toml::Spanned;

use crate::data::catalog::{NameList, Named, Tables};
use crate::data::source::{Diagnostics, SourceFile, TomlSize, did_you_mean};
use crate::formats::inspect::NamedField;

/// Each table of a renames file, and the kind of name that it holds.
pub(super) const TABLES: [(&str, NameList); 12] = [
    ("abilities", NameList::AbilityId),
    ("ability_sets", NameList::AbilitySetId),
    ("actors", NameList::KindId),
    ("attributes", NameList::AttributeId),
    ("buttons", NameList::ButtonId),
    ("callers", NameList::CallerId),
    ("effects", NameList::EffectId),
    ("hits", NameList::HitId),
    ("items", NameList::ItemId),
    ("modes", NameList::ModeId),
    ("pawns", NameList::PawnId),
    ("tags", NameList::TagId),
];

/// Every name in the rules that can be renamed, with a field for each kind.
pub(super) fn all_names(catalog: &Tables) -> Vec<NamedField> {
    TABLES.map(|(_, list)| NamedField::new(list.kind(), catalog.names.all(list).join("|"))).into()
}

/// Maps the names in older saves to the names in the current rules.
///
/// Renaming a tag also renames the tags below it. Renames chain: if a new name is not in the rules
/// either, it is looked up in the table again. So you can keep one table, and add to it with each
/// patch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Renames(BTreeMap<NameList, BTreeMap<String, String>>);

impl Renames {
    /// A table that renames nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one rename, such as `rename::<EffectId>("Burn", "Ignite")`.
    #[must_use]
    pub fn rename<I: Named>(mut self, old: &str, new: &str) -> Self {
        self.0.entry(I::LIST).or_default().insert(old.to_owned(), new.to_owned());
        self
    }

    /// Reads a rename table from TOML. Its tables have the same names as in the rules, as in
    /// `effects = { Burn = "Ignite" }`.
    ///
    /// # Errors
    /// The file has a mistake. The first one is reported, with its line.
    pub fn parse(file: &SourceFile) -> Result<Self, Diagnostics> {
        TomlSize::default().add(file, TomlSize::LIMIT).map_err(|it| Diagnostics::from(*it))?;
        let fault = |at: usize, message: String, help| {
            Diagnostics::at_line(file, file.line_of(at), message, help)
        };
        let tables: BTreeMap<Spanned<String>, BTreeMap<String, String>> =
            toml::from_str(file.text()).map_err(|error| {
                let help = r#"write `Old = "New"`, with quotes round a name that has dots"#;
                let at = error.span().unwrap_or_default().start;
                fault(at, error.message().to_owned(), Some(help.to_owned()))
            })?;
        let kinds = tables.into_iter().map(|(table, names)| {
            let name = table.get_ref();
            let kind = TABLES.iter().find(|(known, _)| known == name).ok_or_else(|| {
                let help = did_you_mean(name, TABLES.map(|(known, _)| known));
                fault(table.span().start, format!("unknown table `{name}`"), help)
            })?;
            Ok((kind.1, names))
        });
        kinds.collect::<Result<_, _>>().map(Self)
    }

    /// Returns a saved name as the current rules spell it. `exists` tests for a name in the current
    /// rules, and `knew` for one in the rules that the save was written under.
    pub(crate) fn apply(
        &self,
        list: NameList,
        name: &str,
        exists: impl Fn(&str) -> bool,
        knew: impl Fn(&str) -> bool,
    ) -> String {
        let renamed = self.follow(list, name, &exists);
        // If the save's rules had a later name in the chain, the save was written after that
        // rename, and the old name has been reused for something new. The exception is when the
        // later name has itself been renamed, as in a swap.
        let is_given_up = |name: &str| self.follow(list, name, &exists) != name && exists(name);
        let first_known = self.follow(list, name, |it| exists(it) || knew(it));
        let is_reuse = exists(name) && knew(&first_known) && !is_given_up(&first_known);
        if is_reuse { name.to_owned() } else { renamed }
    }

    /// Follows the chain of renames from `name`. Returns the first new name that `exists`, or else
    /// the last in the chain.
    pub(super) fn follow(
        &self,
        list: NameList,
        name: &str,
        exists: impl Fn(&str) -> bool,
    ) -> String {
        let Some(table) = self.0.get(&list) else { return name.to_owned() };
        let next = |name: &str| {
            let parents = name.rmatch_indices('.').filter(|_| list == NameList::TagId);
            let mut ends = [name.len()].into_iter().chain(parents.map(|(end, _)| end));
            ends.find_map(|end| Some(format!("{}{}", table.get(&name[..end])?, &name[end..])))
        };
        let mut name = name.to_owned();
        // A chain longer than the table must be a cycle.
        for _ in 0..table.len() {
            let Some(next) = next(&name) else { break };
            name = next;
            if exists(&name) {
                break;
            }
        }
        name
    }
}
