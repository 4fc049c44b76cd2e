//! The methods of [`Catalog`] that depend on a game's code, or that deal with queries and refusals.

use std::path::Path;

use super::{Game, Registry};
use crate::base::ids::{AbilityId, AttributeId, Frames, TagId};
use crate::base::refusal::{Cause, Reason, Refusal};
use crate::data::catalog::{self, Catalog, CostResource, CustomNames};
use crate::data::rules::{self, NetPolicy, Rules};
use crate::data::source::{Diagnostics, SourceFile};

/// A test of a set of tags. Build it once with [`Catalog::query`], and reuse it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TagQuery(pub(crate) catalog::Query);

impl TagQuery {
    /// Whether this list of tags passes the test.
    pub fn matches(&self, tags: &[TagId]) -> bool {
        self.0.matches(tags)
    }
}

impl CustomNames {
    pub(crate) fn of<G: Game>() -> Self {
        Registry::<G>::of_game().names
    }
}

impl Catalog {
    /// Like [`load`](Self::load), for rules that call the Rust functions that the game `G`
    /// registers.
    ///
    /// # Errors
    /// Returns every error in the rules, each with its file and line.
    pub fn load_for<G: Game>(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        Self::load_with(path.as_ref(), &CustomNames::of::<G>())
    }

    /// Bakes rules for the game `G` from files in memory: the TOML files, and any CSV tables that
    /// they name.
    ///
    /// # Errors
    /// The same as for [`load_for`](Self::load_for).
    pub fn parse_for<G: Game>(files: &[SourceFile]) -> Result<Self, Diagnostics> {
        Self::parse_with(files, &CustomNames::of::<G>())
    }

    /// Like [`bake`](Self::bake), for rules that call the Rust functions that the game `G`
    /// registers.
    ///
    /// # Errors
    /// Returns every error in the rules, each with the path of its key.
    pub fn bake_for<G: Game>(rules: Rules) -> Result<Self, Diagnostics> {
        Self::bake_with(rules, &CustomNames::of::<G>()).map_err(Diagnostics::from_problems)
    }

    /// Builds a [`TagQuery`] from tag names. A plain list of tags requires all of them.
    ///
    /// # Errors
    /// Returns an error for each tag that the rules do not declare.
    pub fn query(&self, query: impl Into<rules::Query>) -> Result<TagQuery, Diagnostics> {
        catalog::bake_query(self.rules(), &query.into())
            .map(TagQuery)
            .map_err(Diagnostics::from_problems)
    }

    /// The text to show a player when an ability is refused, if the rules' `failures` have one.
    pub fn failure_text(&self, ability: AbilityId, refusal: &Refusal) -> Option<&str> {
        self.0.failure(ability, refusal)?.text.as_deref()
    }

    /// The attributes whose loss counts as damage.
    ///
    /// The first is health. That is the game's first bar, or else the attribute named `Health` or
    /// `HP`, or else the first with `on_empty`. The rest are in a `drains` list with health, as a
    /// shield is.
    #[doc(hidden)] // For `rollgas-cli`; no part of the API.
    pub fn health_attributes(&self) -> Vec<AttributeId> {
        let rules = self.rules();
        let all = || [&rules.attributes].into_iter().chain(rules.attribute_sets.values()).flatten();
        let named = all().find(|(name, _)| ["health", "hp"].contains(&&name.to_lowercase()[..]));
        let likely = named.or_else(|| all().find(|(_, it)| it.on_empty.is_some()));
        let Some(health) = rules.game.bars.first().or(likely.map(|it| it.0)) else {
            return Vec::new();
        };
        let pools = all().map(|(_, it)| &it.drains).filter(|it| it.contains(health));
        [health].into_iter().chain(pools.flatten()).filter_map(|it| self.id(it).ok()).collect()
    }

    /// Describes a refusal for a designer or a debug display, such as "holds State.Stunned".
    pub fn explain(&self, ability: AbilityId, refusal: &Refusal) -> String {
        match refusal.cause {
            Cause::Itself => match refusal.reason {
                Reason::InvalidRequest
                    if self.net_policy(ability) == NetPolicy::ServerInitiated =>
                {
                    "not granted, or asked for by input, which cannot start it".to_owned()
                }
                Reason::InvalidRequest => "not granted".to_owned(),
                Reason::Check => "its `if` does not hold".to_owned(),
                reason => reason.name().replace('_', " "),
            },
            Cause::Wait(Frames(1)) => "ready in 1 frame".to_owned(),
            Cause::Wait(frames) => format!("ready in {frames} frames"),
            Cause::Attribute(attribute) => format!("not enough {}", self.name(attribute)),
            Cause::Stat(tag) => format!("not enough {}", self.name(tag)),
            Cause::Custom(index) => format!(
                "{} said no",
                self.custom_name(ability, refusal.reason, index).unwrap_or("?")
            ),
            Cause::Holds(_, tag) => format!("holds {}", self.name(tag)),
            Cause::Lacks(_, tag) => format!("lacks {}", self.name(tag)),
            Cause::Window(tag) => format!("outside the window {}", self.name(tag)),
            Cause::Chained => "already used in this chain".to_owned(),
            Cause::Ability(other) => format!("{} is running", self.name(other)),
            Cause::NoTarget => "no target".to_owned(),
            Cause::OutOfRange => "the target is out of range".to_owned(),
            Cause::WrongTeam => "the target is on the wrong side".to_owned(),
            Cause::Full(_) => "a table is full".to_owned(),
            Cause::Dead => "the target is dead".to_owned(),
            Cause::OutOfSight => "the target is out of sight".to_owned(),
        }
    }

    fn custom_name(&self, ability: AbilityId, reason: Reason, index: u8) -> Option<&str> {
        let (ability, index) = (self.0.abilities.get(ability)?, usize::from(index));
        let (names, custom) = match (reason, ability.costs.get(index).map(|it| it.resource)) {
            (Reason::Cost, Some(CostResource::Custom(cost))) => (&self.0.custom.costs, cost),
            _ => (&self.0.custom.checks, *ability.checks.get(index)?),
        };
        names.get(usize::from(custom)).map(String::as_str)
    }
}
