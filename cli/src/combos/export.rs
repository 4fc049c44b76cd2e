//! Writing a search's results as scenarios.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use rollgas::lab::{Findings, Lab};
use rollgas::{Catalog, Diagnostics, Game};
use toml_writer::ToTomlValue;

use super::CombosArgs;
use crate::writer::{COMBO_MARK, Content, Writer, cannot_write, write_files};

/// Where a built-in game's rules are copied to, since a scenario needs a path.
const RULES_FOLDER: &str = "rules";
const LONGEST_NAME: usize = 60;

/// Writes one scenario for each result, and gives their paths and the notations that got none.
pub(super) fn write<G: Game>(
    folder: &Path,
    args: &CombosArgs,
    game: &Catalog,
    actor: &str,
    lab: &Lab<G>,
    findings: &Findings,
) -> Result<[Vec<String>; 2], Diagnostics> {
    let failed = |why: std::io::Error| cannot_write(folder, why);
    let built_in = rollgas_games::files(&args.game);
    fs::create_dir_all(folder.join(if built_in.is_some() { RULES_FOLDER } else { "" }))
        .map_err(failed)?;
    let mut files = Vec::new();
    for file in built_in.iter().flatten() {
        let name = Path::new(file.name()).file_name().unwrap_or_default();
        files.push((folder.join(RULES_FOLDER).join(name), file.text().to_owned()));
    }
    let rules = match built_in {
        Some(_) => RULES_FOLDER.to_owned(),
        None => relative(
            &folder.canonicalize().map_err(failed)?,
            &Path::new(&args.game).canonicalize().map_err(failed)?,
        ),
    };

    let matchup = &args.matchup;
    let mut keys = format!("actor = {}\n", actor.to_toml_value());
    for (key, value) in [("against", &matchup.against), ("mode", &matchup.mode)] {
        keys.extend(value.as_ref().map(|it| format!("{key} = {}\n", it.to_toml_value())));
    }
    keys.extend(matchup.meter.map(|it| format!("meter = \"{it}\"\n")));
    keys.extend(matchup.bursts.then_some("bursts = true\n"));

    let (copies, mut names, mut left_out) = (files.len(), BTreeSet::new(), Vec::new());
    let loops =
        findings.infinites.iter().chain(&findings.block_infinites).map(|it| (it, "infinite"));
    for (combo, kind) in loops.chain(findings.combos.iter().map(|it| (it, ""))) {
        // A scenario searches for the timing again, so it must expect that search's figures.
        let Some(trial) = lab.try_combo(&combo.notation).ok().filter(|it| it.connects) else {
            left_out.push(combo.notation.clone());
            continue;
        };
        let stem = file_stem(&format!("{actor} {kind} {} {}", combo.scene, combo.starter));
        let numbered = (2..).map(|copy| format!("{stem}-{copy}"));
        let name = [stem.clone()]
            .into_iter()
            .chain(numbered)
            .find(|it| names.insert(it.clone()))
            .unwrap_or_default();
        let text = format!(
            "[scenario]\nrules = {}\n\n[[scenario.combos]]\nnotation = {}\n{keys}hits = {}\ndamage = {}\n",
            rules.to_toml_value(),
            combo.notation.to_toml_value(),
            trial.combo.hits,
            trial.combo.damage.snap(),
        );
        files.push((folder.join(format!("{name}.toml")), text));
    }
    let mut writer = Writer::new(args.force).reading_game(Some(game));
    let claims = files.iter().map(|(path, text)| {
        Ok((writer.claim(path, Content::Combo)?, format!("{COMBO_MARK}\n{text}")))
    });
    write_files(claims.collect::<Result<Vec<_>, Diagnostics>>()?)?;
    Ok([files[copies..].iter().map(|it| it.0.display().to_string()).collect(), left_out])
}

fn file_stem(words: &str) -> String {
    let words: Vec<_> =
        words.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty()).collect();
    words.join("-").to_lowercase().chars().take(LONGEST_NAME).collect()
}

/// The relative path from the folder `from` to `to`, with `/` as the separator. Both must be
/// canonical.
fn relative(from: &Path, to: &Path) -> String {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let ups = from.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf =
        if shared == 0 { to.to_owned() } else { ups.chain(to.components().skip(shared)).collect() };
    let way = way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if way.is_empty() { ".".to_owned() } else { way }
}
