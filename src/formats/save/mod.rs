//! Save games and characters, which still load after the rules are patched or rollgas is upgraded.
//!
//! ```
//! use rollgas::save::{Renames, SaveGame};
//! use rollgas::{AttributeId, Catalog, Player, Setup, Simulation};
//!
//! let old = Catalog::parse("attributes = { Mana.base = 40, Luck.base = 7 }")?;
//! let file = SaveGame::of(&Simulation::new(old, Setup::players(1))?).to_bytes()?;
//!
//! let new = Catalog::parse("attributes = { Magic.base = 100 }")?;
//! let renames = Renames::new().rename::<AttributeId>("Mana", "Magic");
//! let save = SaveGame::from_bytes(&file)?;
//! let (sim, changes) = save.loader::<()>(new.clone()).renames(renames).load()?;
//!
//! let hero = sim.view().player(Player(0)).unwrap();
//! assert_eq!(hero.attribute(new.id("Magic")?), 40.into());
//! assert_eq!(changes[0].to_string(), "game: attribute `Luck` no longer exists");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod change;
mod character;
mod cooldowns;
mod dormant;
mod game;
mod game_types;
mod grants;
mod install;
mod load;
mod outline;
mod realign;
mod rebuild;
mod renames;
mod report;
mod rule_grants;
mod running;

pub(super) use self::install::unpatched;
pub use self::{
    change::{Change, Fate},
    character::Character,
    game::SaveGame,
    game_types::OldValue,
    load::Loader,
    renames::Renames,
};
