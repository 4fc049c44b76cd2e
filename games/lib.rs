//! The sample games' rule files, built in so that the programs work wherever they are installed.

use rollgas::SourceFile;

type Files = &'static [(&'static str, &'static str)];

const GAMES: &[(&str, Files)] = &[];

/// The games' names.
pub fn names() -> impl Iterator<Item = &'static str> {
    GAMES.iter().map(|(name, _)| *name)
}

/// One game's rule files, for [`Catalog::parse_for`](rollgas::Catalog::parse_for).
pub fn files(game: &str) -> Option<Vec<SourceFile>> {
    let (_, files) = GAMES.iter().find(|(name, _)| *name == game)?;
    Some(files.iter().map(|(name, text)| SourceFile::new(*name, *text)).collect())
}
