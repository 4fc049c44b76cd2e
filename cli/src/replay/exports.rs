//! The files that `rollgas replay` writes.

use std::path::{Path, PathBuf};

use rollgas::replay::Replay;
use rollgas::save::SaveGame;
use rollgas::{Catalog, Diagnostics, FileKind, Game, Simulation};

use super::ReplayArgs;
use crate::files::file_error;
use crate::writer::{Claim, Content, EXPORTED_RULES, Writer, write_files};

pub(super) struct Exports {
    rules: Option<Claim>,
    inputs: Option<Claim>,
    save: Option<Claim>,
}

impl Exports {
    pub fn claim(
        replay: &Path,
        args: &ReplayArgs,
        game: Option<&Catalog>,
    ) -> Result<Self, Diagnostics> {
        let mut writer = Writer::new(args.force).reading([replay]).reading_game(game);
        let mut claim = |path: &Option<PathBuf>, content| {
            path.as_ref().map(|it| writer.claim(it, content)).transpose()
        };
        Ok(Self {
            rules: claim(&args.export_rules, Content::Rules)?,
            inputs: claim(&args.export_inputs, Content::InputLog)?,
            save: claim(&args.export_save, Content::Stored(FileKind::Save))?,
        })
    }

    /// Exports only the rules, for a replay whose rules this program cannot bake. The user needs
    /// them to find the problem. Returns the path that was written.
    pub fn rescue_rules(self, replay: &Replay) -> Result<Option<PathBuf>, Diagnostics> {
        let path = self.rules.as_ref().map(|it| it.path().to_owned());
        write_files(self.rules.map(|it| (it, rules_of(replay)))).map(|()| path)
    }

    pub fn write<G: Game>(self, replay: &Replay, last: &Simulation<G>) -> Result<(), Diagnostics> {
        let mut files = Vec::from_iter(self.rules.map(|it| (it, rules_of(replay))));
        files.extend(self.inputs.map(|it| (it, replay.input_log().to_csv(last.catalog()).into())));
        if let Some(claim) = self.save {
            let bytes = SaveGame::of(last).to_bytes().map_err(file_error(claim.path()))?;
            files.push((claim, bytes));
        }
        write_files(files)
    }
}

fn rules_of(replay: &Replay) -> Vec<u8> {
    [EXPORTED_RULES, replay.rules()].concat().into()
}
