//! Loads the saved characters that a peer's players bring into a match, and saves them afterwards.

use std::path::PathBuf;

use rollgas::save::{Character, Renames};
use rollgas::{Command, FileKind, Game, Player, Simulation};
use rollgas_cli::writer::{Claim, Content, Writer, write_files};

use crate::node::Node;
use crate::{Error, PeerOptions, files};

pub(crate) struct Characters {
    /// The characters that no confirmed frame has brought in yet.
    awaited: Vec<(Player, Command)>,
    homes: Vec<(Player, Claim)>,
    /// Warnings about parts of the characters that the current rules cannot hold.
    pub warnings: Vec<String>,
}

impl Characters {
    /// Reads the files to bring, and checks those to save to, which may be the same.
    pub fn open<G: Game>(
        options: &PeerOptions,
        start: &Simulation<G>,
        writer: &mut Writer,
    ) -> Result<Self, Error> {
        let local = options.local_players();
        let check_count = |flag: &str, files: &[PathBuf]| match (files.len(), local.len()) {
            (given, needed) if given == 0 || given == needed => Ok(()),
            (given, needed) => Err(format!(
                "{flag} takes a file for each player at this peer: {given} given, {needed} needed"
            )),
        };
        check_count("--character", &options.characters)?;
        check_count("--save-character", &options.save_characters)?;
        let (mut awaited, mut homes, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
        for (&player, path) in local.iter().zip(&options.characters) {
            let (command, changes) = Character::load(path)
                .and_then(|it| it.under::<G>(start.catalog(), &Renames::default()))
                .map_err(|cause| format!("cannot bring `{}`: {cause}", path.display()))?;
            warnings.extend(changes.iter().map(|it| format!("`{}`: {it}", path.display())));
            awaited.push((player, command));
        }
        for (&player, path) in local.iter().zip(&options.save_characters) {
            homes.push((player, writer.claim(path, Content::Stored(FileKind::Character))?));
        }
        Ok(Self { awaited, homes, warnings })
    }

    /// Queues the characters, which the session plays on their players' first frame.
    pub fn bring<G: Game>(&self, node: &mut Node<G>) -> Result<(), Error> {
        for (player, command) in self.awaited.iter().cloned() {
            node.sim.command(player, command).map_err(|why| format!("--character: {why}"))?;
        }
        Ok(())
    }

    /// Notes the characters that have arrived. Call it after each tick.
    pub fn follow<G: Game>(&mut self, node: &Node<G>) {
        for frame in node.netplay.just_confirmed() {
            self.awaited.retain(|it| !frame.commands.contains(it));
        }
    }

    /// Saves the characters as they are on the last confirmed frame. A peer that never got into the
    /// match saves nothing, since a stock actor would replace the player's own.
    pub fn save<G: Game>(self, node: &Node<G>) -> Result<(), String> {
        if self.homes.is_empty() {
            return Ok(());
        }
        let sim = node.confirmed_state().filter(|_| node.is_seated() && self.awaited.is_empty());
        let sim = sim.ok_or("no character was saved, because none got into the match")?;
        let encode = |(player, claim): (Player, Claim)| {
            let failed = |why: String| format!("cannot save `{}`: {why}", claim.path().display());
            let character = Character::of(&sim, player)
                .ok_or_else(|| failed(format!("player {player} has no actor")))?;
            let bytes = character.to_bytes().map_err(|cause| failed(cause.to_string()))?;
            Ok((claim, bytes))
        };
        let files = self.homes.into_iter().map(encode).collect::<Result<Vec<_>, String>>()?;
        write_files(files).map_err(files::messages)
    }
}
