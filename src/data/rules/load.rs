//! From files to [`Rules`].

use std::fmt::Display;
use std::path::Path;

use super::table_files::{TableFiles, TableSource};
use super::{Rules, sheets};
use crate::data::source::{
    Diagnostics, Document, KeyPath, MAX_DIAGNOSTICS, Problem, SourceFile, toml_files,
};

/// The endings of the files that `rollgas import` reads.
const IMPORTED: [&str; 8] = ["air", "ase", "aseprite", "csv", "glb", "gltf", "ini", "obj"];

/// Loads the rule file at `path`, or every rule file under a folder except its scenarios. The rules
/// of `own_scenario` are added by the caller.
pub(crate) fn rule_files(
    path: &Path,
    own_scenario: Option<&SourceFile>,
) -> Result<Vec<SourceFile>, Diagnostics> {
    let ending = path.extension().unwrap_or_default();
    if path.is_file() && IMPORTED.iter().any(|it| ending.eq_ignore_ascii_case(it)) {
        return Err(Diagnostics::single(format!(
            "`{}` is not TOML; turn it into rules with `rollgas import FILE --output RULES.toml`",
            path.display()
        )));
    }
    let mut files = Vec::new();
    for found in toml_files(path)? {
        let file = SourceFile::load(&found)?;
        if path.is_file()
            || is_rules(&file, found.strip_prefix(path).unwrap_or(&found), own_scenario)?
        {
            files.push(file);
        }
    }
    // A failed export leaves an empty file, which would otherwise bake as a game of nothing.
    if files.iter().all(|file| file.text().trim().is_empty()) {
        return Err(no_rules(path.display()));
    }
    Ok(files)
}

fn no_rules(place: impl Display) -> Diagnostics {
    Diagnostics::single(format!("`{place}` holds no rules"))
}

impl SourceFile {
    /// The files of a game's `folder` without its scenarios, as loading that folder from disk chooses
    /// them. It is for an engine that reads the files from its own archive.
    ///
    /// # Errors
    /// A scenario outside a folder of tests has rules of its own, or every file is a scenario.
    pub fn without_scenarios(folder: &str, files: Vec<Self>) -> Result<Vec<Self>, Diagnostics> {
        let (mut kept, has_files) = (Vec::new(), !files.is_empty());
        for file in files {
            let in_game = Path::new(file.name().strip_prefix(folder).unwrap_or(file.name()));
            if is_rules(&file, in_game, None)? {
                kept.push(file);
            }
        }
        if has_files && kept.is_empty() { Err(no_rules(folder)) } else { Ok(kept) }
    }
}

/// Whether the file at `in_game`, a path inside a game's folder, is rules and not a scenario.
fn is_rules(
    file: &SourceFile,
    in_game: &Path,
    own_scenario: Option<&SourceFile>,
) -> Result<bool, Diagnostics> {
    let parsed =
        file.text().contains("scenario").then(|| Document::parse(std::slice::from_ref(file)));
    let Some(scenario) = parsed.and_then(Result::ok).filter(|it| it.has_key("scenario")) else {
        return Ok(true);
    };
    let is_own = own_scenario.is_some_and(|it| it.text() == file.text());
    if !is_own && !is_among_tests(in_game) {
        refuse_rules_in(&scenario)?;
    }
    Ok(false)
}

/// Whether a file lies under a folder such as `scenarios` or `unit-tests`, but not `latest`.
fn is_among_tests(in_game: &Path) -> bool {
    let mut folders =
        in_game.parent().into_iter().flatten().map(|it| it.to_string_lossy().to_lowercase());
    folders.any(|name| {
        let last_word = name.rsplit(|it: char| !it.is_alphabetic()).next();
        matches!(last_word, Some("scenario" | "scenarios" | "test" | "tests"))
    })
}

/// Among the rule files, a scenario's rules may be meant for the game, which would silently lack them.
fn refuse_rules_in(scenario: &Document) -> Result<(), Diagnostics> {
    if scenario.keys().all(|key| key == "scenario") {
        return Ok(());
    }
    let mut path = KeyPath::default();
    path.push_key("scenario");
    scenario.report(vec![Problem {
        path,
        message: "this file has rules and a `[scenario]`, and a game leaves scenarios out"
            .to_owned(),
        help: Some(
            "if the rules are the game's, move the scenario to a file of its own; if they are for \
             the test alone, move the file to a folder named `scenarios`"
                .to_owned(),
        ),
    }])
}

/// Reads the rules of a document, with the sheets and tables that they name. Also returns those
/// files' names.
pub(crate) fn read_rules(
    document: &mut Document,
    source: TableSource<'_>,
) -> (Rules, Vec<String>, Vec<Problem>) {
    let mut files = TableFiles::new(source);
    sheets::fill(document, &mut files);
    document.expand_templates();
    let mut rules = Rules { sheets: Vec::new(), templates: Default::default(), ..document.read() };
    let mut problems = Vec::new();
    let sets = rules.attribute_sets.values().chain([&rules.attributes]);
    let mut files = files.with_attributes(sets.flat_map(|it| it.keys()));
    for (name, table) in &mut rules.tables {
        let Some(written) = table.file.take() else { continue };
        let mut path = KeyPath::default();
        ["tables", name, "file"].into_iter().for_each(|key| path.push_key(key));
        let Some(file) = document.file_of(&path) else { continue };
        match files.read(file, &written) {
            Ok(columns) => {
                for (attribute, points) in columns {
                    table.values.entry(attribute).or_default().extend(points);
                }
            }
            Err(errors) => problems.extend(errors.iter().map(|error| {
                let line = error.line().map(|line| format!(":{line}")).unwrap_or_default();
                let place = error.file().map(|file| format!("{file}{line}: ")).unwrap_or_default();
                Problem {
                    path: path.clone(),
                    message: format!("{place}{}", error.message()),
                    help: error.help().map(str::to_owned),
                }
            })),
        }
        if problems.len() > MAX_DIAGNOSTICS {
            break;
        }
    }
    let names = files.names;
    // Rows may come in any order.
    let columns = rules.tables.values_mut().flat_map(|table| table.values.values_mut());
    columns.for_each(|points| points.sort());
    (rules, names, problems)
}

/// Makes again the document that had these files. Those among them named in `csv` are its sheets.
pub(crate) fn reparse(files: &[SourceFile], csv: &[String]) -> Result<Document, Diagnostics> {
    let (sheets, toml): (Vec<_>, Vec<_>) =
        files.iter().cloned().partition(|file| csv.iter().any(|name| name == file.name()));
    let mut document = Document::parse(&toml)?;
    sheets::fill(&mut document, &mut TableFiles::new(TableSource::Memory(&sheets)));
    document.expand_templates();
    Ok(document)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(files: &[(&str, &str)]) -> Result<Vec<String>, String> {
        let files = files.iter().map(|&(name, text)| SourceFile::new(name, text)).collect();
        let kept = SourceFile::without_scenarios("res://tests/game", files);
        Ok(kept.map_err(|it| it.to_string())?.iter().map(|it| it.name().to_owned()).collect())
    }

    #[test]
    fn files_in_memory_lose_their_scenarios_as_a_folder_does() {
        let rules = ("res://tests/game/a.toml", "tags = [\"scenario\"]");
        let plain = ("res://tests/game/b.toml", "[scenario]");
        let with_rules = "tags = []\n[scenario]";
        let among_tests = ("res://tests/game/scenarios/c.toml", with_rules);
        assert_eq!(kept(&[rules, plain, among_tests]).unwrap(), [rules.0]);
        let among_rules = ("res://tests/game/c.toml", with_rules);
        assert!(kept(&[rules, among_rules]).unwrap_err().contains("rules and a `[scenario]`"));
        assert!(kept(&[plain]).unwrap_err().contains("holds no rules"));
    }
}
