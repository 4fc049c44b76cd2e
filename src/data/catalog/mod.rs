//! The catalog: a game's rules after *baking*, which checks them, gives each name an id, and
//! compiles them into the tables that the simulation reads.

mod ability;
mod action;
mod ai;
mod bake;
mod boxes;
mod combat;
mod effect;
mod fingerprint;
mod flow;
mod formula;
mod frame_range;
mod hit;
mod id_table;
mod level;
mod names;
mod query;
mod seats;
mod sector;
mod tables;
mod timeline;
mod value_uses;
mod warnings;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub(crate) use self::{
    ability::*,
    action::*,
    ai::*,
    boxes::{Boxes, Part},
    combat::*,
    effect::*,
    flow::*,
    formula::*,
    frame_range::*,
    hit::*,
    id_table::*,
    level::*,
    query::*,
    seats::*,
    sector::*,
    tables::*,
    timeline::*,
    value_uses::*,
};
pub(crate) use bake::bake_query;
pub use boxes::BoxKind;
pub use fingerprint::Fingerprint;
pub(crate) use fingerprint::{describe, to_toml};
pub(crate) use names::{CustomNames, NameKind, NameList};
pub use names::{Named, UnknownName};

use crate::base::ids::{AbilityId, AttributeId, CurveId, EffectId, Frames, TagId};
use crate::base::math::Num;
use crate::data::rules::{self, NetPolicy, Rules, TableSource};
use crate::data::source::{
    Diagnostics, Document, Problem, SourceFile, TomlSize, did_you_mean, join_accents,
};

/// A game's rules, checked and compiled (*baked*) so that they are ready to run. A catalog never
/// changes, and clones share one copy.
///
/// If the rules name your own Rust actions, checks, costs or calculations, bake them with
/// [`load_for`](Self::load_for) or another of the `_for` methods.
#[derive(Clone)]
pub struct Catalog(pub(crate) Arc<Tables>);

impl Catalog {
    /// Bakes a TOML file, or every TOML file under a folder except its scenarios.
    ///
    /// # Errors
    /// Returns the errors in the rules, each with its file and line.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        Self::load_with(path.as_ref(), &CustomNames::default())
    }

    /// Bakes TOML text.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn parse(text: &str) -> Result<Self, Diagnostics> {
        Self::parse_with(&[SourceFile::new("rules.toml", text)], &CustomNames::default())
    }

    /// Bakes rules that were built in Rust.
    ///
    /// # Errors
    /// Returns the errors in the rules, each with the path of its key.
    pub fn bake(rules: Rules) -> Result<Self, Diagnostics> {
        Self::bake_with(rules, &CustomNames::default()).map_err(Diagnostics::from_problems)
    }

    pub(crate) fn load_with(path: &Path, custom: &CustomNames) -> Result<Self, Diagnostics> {
        let document = Document::parse(&rules::rule_files(path, None)?)?;
        Self::from_document(document, custom, TableSource::Disk(Some(path)))
    }

    /// Bakes files held in memory. The `.csv` files among them are read only by the tables that
    /// name them.
    pub(crate) fn parse_with(
        files: &[SourceFile],
        custom: &CustomNames,
    ) -> Result<Self, Diagnostics> {
        let (tables, toml): (Vec<_>, Vec<_>) =
            files.iter().cloned().partition(|it| it.name().to_lowercase().ends_with(".csv"));
        Self::from_document(Document::parse(&toml)?, custom, TableSource::Memory(&tables))
    }

    /// Bakes the rules that are stored in a recording. Playback is allowed to allocate, so the
    /// rules' `[limits]` reserve no memory.
    pub(crate) fn parse_recorded(
        text: &str,
        custom: &CustomNames,
        limit: TomlSize,
    ) -> Result<Self, Diagnostics> {
        let document = Document::parse_within(&[SourceFile::new("recorded rules", text)], limit)?;
        let mut catalog = Self::from_document(document, custom, TableSource::Memory(&[]))?;
        Arc::get_mut(&mut catalog.0).into_iter().for_each(|it| it.reserved = None);
        Ok(catalog)
    }

    pub(crate) fn from_document(
        mut document: Document,
        custom: &CustomNames,
        table_source: TableSource<'_>,
    ) -> Result<Self, Diagnostics> {
        // A scenario's own file may hold its rules.
        document.split_off("scenario");
        let (rules, table_files, mut problems) = rules::read_rules(&mut document, table_source);
        let baked = bake::bake(rules, custom).map_err(|more| problems.extend(more));
        document.report(problems)?;
        let tables = baked.map_err(|()| Diagnostics::single("the rules could not be baked"))?;
        Ok(Self(Arc::new(Tables { sources: document.into_files(), table_files, ..tables })))
    }

    pub(crate) fn bake_with(rules: Rules, custom: &CustomNames) -> Result<Self, Vec<Problem>> {
        bake::bake(rules, custom).map(|tables| Self(Arc::new(tables)))
    }

    /// Warnings about rules that are valid but probably a mistake, such as an ability that nobody
    /// is granted.
    ///
    /// The first call computes the warnings, and may take as long as baking did.
    pub fn warnings(&self) -> Option<&Diagnostics> {
        self.0
            .warnings
            .get_or_init(|| self.find_warnings().map(Diagnostics::into_warnings))
            .as_ref()
    }

    fn find_warnings(&self) -> Option<Diagnostics> {
        let warnings = Some(warnings::find(&self.0)).filter(|it| !it.is_empty())?;
        // The parsed document was not kept, since it takes many times the memory of its text.
        match rules::reparse(&self.0.sources, &self.0.table_files) {
            Ok(mut document) if !self.0.sources.is_empty() => {
                document.split_off("scenario");
                document.report(warnings).err()
            }
            _ => Some(Diagnostics::from_problems(warnings)),
        }
    }

    /// The names of the rule files and tables that this catalog was baked from.
    #[doc(hidden)] // For `rollgas-cli`; no part of the API.
    pub fn file_names(&self) -> impl Iterator<Item = &str> {
        self.0
            .sources
            .iter()
            .map(SourceFile::name)
            .chain(self.0.table_files.iter().map(String::as_str))
    }

    /// The rules that this catalog was baked from.
    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// A hash of the rules. Equal rules have equal fingerprints, however they were ordered or split
    /// into files.
    pub fn fingerprint(&self) -> Fingerprint {
        self.0.fingerprint
    }

    /// The tick rate: how many frames make a second.
    pub fn ticks_per_second(&self) -> Frames {
        Frames(self.0.settings.tick_rate.into())
    }

    /// Looks up the id of a name, such as an ability's or a tag's. Do this once for each catalog,
    /// not on every frame. Ids can change when the rules do.
    ///
    /// # Errors
    /// Fails if the rules have no such name. The error suggests the closest one.
    pub fn id<I: Named>(&self, name: &str) -> Result<I, UnknownName> {
        let found = self.0.names.find(name).or_else(|| self.0.names.find(&join_accents(name)));
        found.ok_or_else(|| UnknownName {
            kind: I::KIND,
            name: name.to_owned(),
            help: did_you_mean(name, self.0.names.known::<I>()),
        })
    }

    /// The name of an id; `"?"` if the id is not from this catalog.
    pub fn name<I: Named>(&self, id: I) -> &str {
        self.0.names.name(id)
    }

    /// Every id of one kind, in order.
    pub fn ids<I: Named>(&self) -> impl ExactSizeIterator<Item = I> + use<I> {
        (0..self.0.names.count::<I>()).map(I::at)
    }

    /// Whether `tag` is `parent` or one of its descendants. For example, `State.Stunned` matches
    /// `State`.
    pub fn tag_matches(&self, tag: TagId, parent: TagId) -> bool {
        self.0.subtree(parent).contains(tag)
    }

    /// The `tags` that describe an effect.
    pub fn effect_tags(&self, effect: EffectId) -> &[TagId] {
        self.0.effects.get(effect).map_or(&[], |it| &it.tags)
    }

    /// The `tags` that describe an ability.
    pub fn ability_tags(&self, ability: AbilityId) -> &[TagId] {
        self.0.abilities.get(ability).map_or(&[], |it| &it.tags)
    }

    /// One entry of a definition's `data`, such as its `"name"` or `"icon"`. Abilities, effects,
    /// attributes, kinds of actor, items, modes and commands can have data.
    pub fn data<I: Named>(&self, id: I, key: &str) -> Option<&str> {
        let (rules, name) = (self.rules(), self.name(id));
        let data = match I::LIST {
            NameList::AbilityId => &rules.abilities.get(name)?.data,
            NameList::EffectId => &rules.effects.get(name)?.data,
            NameList::AttributeId => {
                let mut sets = rules.attribute_sets.values().chain([&rules.attributes]);
                &sets.find_map(|it| it.get(name))?.data
            }
            NameList::KindId => &rules.actors.get(name)?.data,
            NameList::ItemId => &rules.items.get(name)?.data,
            NameList::ModeId => &rules.modes.get(name)?.data,
            NameList::CommandId => &rules.commands.get(name)?.data,
            _ => return None,
        };
        data.0.get(key).map(String::as_str)
    }

    /// An ability's net policy: who may start it, and when its results are shown.
    pub fn net_policy(&self, ability: AbilityId) -> NetPolicy {
        self.0.abilities.get(ability).map(|it| it.net).unwrap_or_default()
    }

    /// Whether an attribute is a meta attribute, which passes amounts on to others and always reads
    /// zero.
    pub fn is_meta(&self, attribute: AttributeId) -> bool {
        self.0.attributes.get(attribute).is_some_and(|it| it.meta.is_some())
    }

    /// A curve's value at `x`.
    pub fn curve(&self, curve: CurveId, x: Num) -> Num {
        self.0.curves.get(curve).and_then(Option::as_ref).map_or(Num::ZERO, |it| it.at(x))
    }

    pub(crate) fn has_id<I: Named>(&self, id: I) -> bool {
        id.index() < self.0.names.count::<I>()
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Catalog({})", self.fingerprint())
    }
}
