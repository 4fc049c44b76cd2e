//! The rules as authored: what a TOML file holds, as Rust values.
//!
//! Everything here refers to other things by name. [`Catalog::bake`](crate::Catalog::bake)
//! checks the names and turns them into indices.
//!
//! ```
//! use rollgas::rules::{Attribute, Definition, Effect, Modifier, Rules};
//!
//! let mut rules = Rules::default();
//! rules.attributes.insert("Health".into(), Attribute::with(|it| it.base = 100.into()));
//! rules.effects.insert("Cut".into(), Effect::with(|it| {
//!     it.modifiers.push(Modifier::add("Health", -25));
//! }));
//! let catalog = rollgas::Catalog::bake(rules)?;
//! # Ok::<(), rollgas::Diagnostics>(())
//! ```

mod ability;
mod action;
mod ai;
mod attribute;
mod body;
mod combat;
mod effect;
mod flow;
mod game;
mod hit;
mod input;
mod level;
mod limits;
mod load;
mod query;
#[cfg(test)]
mod schema;
mod seats;
mod sheets;
mod table_files;
mod templates;
mod timeline;
mod value;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use self::{
    ability::*, action::*, ai::*, attribute::*, body::*, combat::*, effect::*, flow::*, game::*,
    hit::*, input::*, level::*, limits::*, query::*, seats::*, templates::*, timeline::*, value::*,
};
use crate::base::math::Num;
pub(crate) use load::{read_rules, reparse, rule_files};
pub(crate) use table_files::TableSource;

/// Definitions of one kind, by name.
pub type ByName<T> = BTreeMap<String, T>;

/// A whole game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Rules {
    /// Every tag that the rules or the game's code use. Parents need no entry.
    pub tags: Vec<String>,
    /// Tick rate, buttons and players.
    pub game: GameSettings,
    /// The sizes of the tables.
    pub limits: Limits,
    /// The attributes that every actor has.
    pub attributes: ByName<Attribute>,
    /// Attributes that only the actors given their set have.
    pub attribute_sets: ByName<ByName<Attribute>>,
    /// [Spreadsheets](rules.md#sheets) that give curves, and values of other definitions.
    // Loading moves their cells into the definitions, so a catalog's rules name none.
    #[serde(skip_serializing)]
    sheets: Vec<sheets::Sheet>,
    /// Starting values by level.
    pub tables: ByName<Table>,
    /// Points `[x, y]`: linear between them, flat outside.
    pub curves: ByName<Vec<[Num; 2]>>,
    /// Changes to attributes and tags.
    pub effects: ByName<Effect>,
    /// Things that an actor can do.
    pub abilities: ByName<Ability>,
    /// What a move does, frame by frame.
    pub timelines: ByName<Timeline>,
    /// Stick motions that commands ask for.
    pub motions: ByName<Motion>,
    /// Bundles of attributes, abilities and effects that are granted and revoked together.
    pub ability_sets: ByName<AbilitySet>,
    /// Tag rules that a kind of actor adds to its abilities.
    pub relationships: ByName<Vec<Relationship>>,
    /// What to show for a refusal, by its reason or its failure tag.
    pub failures: ByName<Failure>,
    /// Kinds of actor.
    pub actors: ByName<ActorKind>,
    /// The stage, and the rules that every hit follows.
    pub combat: Combat,
    /// Places to play in.
    pub levels: ByName<Level>,
    /// Hits that an action delivers: rays, projectiles, bursts and areas.
    pub hits: ByName<Hit>,
    /// Ways to play the game.
    pub modes: ByName<Mode>,
    /// Bodies that an actor can lose and get again, with their abilities and items.
    pub pawns: ByName<Pawn>,
    /// Things to carry and equip.
    pub items: ByName<Item>,
    /// How actors die.
    pub death: Option<Death>,
    /// What happens as players leave and join.
    pub seats: Seats,
    /// What players can choose from menus.
    pub commands: ByName<PlayerCommand>,
    /// Keys that many hits, abilities or effects share.
    pub templates: Templates,
}

/// Builds a definition in one expression; struct literals cannot, as keys may be added.
pub trait Definition: Default {
    /// The default definition, changed by `edit`.
    fn with(edit: impl FnOnce(&mut Self)) -> Self {
        let mut definition = Self::default();
        edit(&mut definition);
        definition
    }
}

impl<T: Default + Serialize> Definition for T {}
