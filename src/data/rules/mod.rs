//! A game's rules as Rust values, with one type for each table of a TOML rule file.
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

/// A table of definitions, in which each key is a definition's name.
pub type ByName<T> = BTreeMap<String, T>;

/// All of a game's rules. These are the top-level keys of a rule file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Rules {
    /// Declares every tag that the rules or the game's code use. A parent, such as `State` for
    /// `State.Stunned`, needs no entry of its own.
    pub tags: Vec<String>,
    /// Settings for the whole game, such as the tick rate, the buttons and the number of players.
    pub game: GameSettings,
    /// Optional caps on the number of actors, effects, projectiles and so on.
    pub limits: Limits,
    /// The attributes that every actor has, such as health.
    pub attributes: ByName<Attribute>,
    /// Named groups of attributes that only some actors have. An actor gets a group from its kind
    /// or from an ability set.
    pub attribute_sets: ByName<ByName<Attribute>>,
    /// [Spreadsheets](rules.md#sheets), saved as CSV, that define curves or fill in values of other
    /// definitions.
    // Loading moves their cells into the definitions, so this is empty in a catalog's rules.
    #[serde(skip_serializing)]
    sheets: Vec<sheets::Sheet>,
    /// Tables of attributes' starting values, by actor level.
    pub tables: ByName<Table>,
    /// Curves that formulas read with `curve(Name, x)`. Each is a list of points `[x, y]`. It is
    /// linear between the points, and flat before the first and after the last.
    pub curves: ByName<Vec<[Num; 2]>>,
    /// Changes to attributes and tags, such as damage, buffs and stuns.
    pub effects: ByName<Effect>,
    /// Things that an actor can do, such as attacks, spells and dodges.
    pub abilities: ByName<Ability>,
    /// The frame data of moves: what each does on each frame.
    pub timelines: ByName<Timeline>,
    /// Stick motions, such as a quarter circle, for an ability's `command` to name.
    pub motions: ByName<Motion>,
    /// Bundles of attributes, abilities and effects that are granted and revoked together.
    pub ability_sets: ByName<AbilitySet>,
    /// Tables that state a tag rule once for many abilities, such as "silence blocks all spells". A
    /// table applies to the kinds of actor that name it.
    pub relationships: ByName<Vec<Relationship>>,
    /// What to show the player when an ability is refused. Each key is a reason, such as
    /// `cooldown`, or a cost's `failure_tag`.
    pub failures: ByName<Failure>,
    /// Kinds of actor. Each says what a new actor starts with.
    pub actors: ByName<ActorKind>,
    /// The stage, and the rules that every hit follows.
    pub combat: Combat,
    /// The levels that a match can be played on: their ground, walls and spawn points.
    pub levels: ByName<Level>,
    /// Named hits, which a `hit` action delivers: hitscan rays, projectiles, blasts, lingering
    /// areas and direct hits.
    pub hits: ByName<Hit>,
    /// Game modes, such as free-for-all or team deathmatch.
    pub modes: ByName<Mode>,
    /// Bodies that an actor can lose and get again, as when it dies and respawns, with their
    /// abilities and items.
    pub pawns: ByName<Pawn>,
    /// Things that an actor can carry and equip, such as weapons.
    pub items: ByName<Item>,
    /// How actors die.
    pub death: Option<Death>,
    /// What happens as players leave and join.
    pub seats: Seats,
    /// Choices that a player makes from a menu, such as buying an item.
    pub commands: ByName<PlayerCommand>,
    /// Values that many hits, abilities or effects share. Each of those names its template in
    /// `based_on`.
    pub templates: Templates,
}

/// Builds a definition in one expression.
///
/// The definition types are `#[non_exhaustive]`, because a release may add keys, so you cannot
/// write them as struct literals.
pub trait Definition: Default {
    /// The default definition, changed by `edit`.
    fn with(edit: impl FnOnce(&mut Self)) -> Self {
        let mut definition = Self::default();
        edit(&mut definition);
        definition
    }
}

impl<T: Default + Serialize> Definition for T {}
