//! The sample games' rule files, built in so that the programs work wherever they are installed.

use rollgas::SourceFile;

type Files = &'static [(&'static str, &'static str)];

/// A game's name, with the named files of its folder.
macro_rules! game {
    ($name:literal: $($file:literal),+) => {
        ($name, &[$((concat!($name, "/", $file), include_str!(concat!($name, "/", $file)))),+])
    };
}

const GAMES: &[(&str, Files)] = &[
    // One line for each, in order of name.
    game!("deathmatch": "arena.toml", "game.toml", "modes.toml", "weapons.toml"),
    game!("duel": "common.toml", "ember.toml", "game.toml", "granite.toml", "moves.toml", "rounds.toml", "tag.toml"),
    game!("heroes": "bulwark.toml", "cinder.toml", "control.toml", "game.toml", "modes.toml", "reaver.toml", "sylva.toml"),
    game!("viking": "attacks.toml", "defence.toml", "equipment.toml", "game.toml", "garrison.toml", "keep.toml", "monsters.toml", "quest.toml", "things.toml", "vitals.toml"),
];

/// The games' names.
pub fn names() -> impl Iterator<Item = &'static str> {
    GAMES.iter().map(|(name, _)| *name)
}

/// One game's rule files, for [`Catalog::parse_for`](rollgas::Catalog::parse_for).
pub fn files(game: &str) -> Option<Vec<SourceFile>> {
    let (_, files) = GAMES.iter().find(|(name, _)| *name == game)?;
    Some(files.iter().map(|(name, text)| SourceFile::new(*name, *text)).collect())
}
