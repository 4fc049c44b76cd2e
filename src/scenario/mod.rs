//! Tests that a designer writes in TOML: rules, actors, steps and expectations.
//!
//! ```
//! use rollgas::SourceFile;
//! use rollgas::scenario::Scenario;
//!
//! let scenario: Scenario = Scenario::parse(&SourceFile::new("cut.toml", r#"
//!     attributes.Health = { base = 100 }
//!     effects.Cut.modifiers = [{ attribute = "Health", value = -25 }]
//!
//!     [scenario]
//!     actors.hero = {}
//!     steps = [{ frame = 3, actor = "hero", apply = "Cut" }]
//!     expect = [{ frame = 3, actor = "hero", attributes = { Health = 75 } }]
//! "#))?;
//! scenario.run()?;
//! # Ok::<(), rollgas::Diagnostics>(())
//! ```

mod expect;
mod format;
mod resolver;
mod setup;
mod steps;

use std::path::{Path, PathBuf};
use std::{fmt, slice};

use self::expect::Check;
use self::resolver::Resolver;
use self::steps::Script;
use crate::api::{Game, Simulation};
use crate::base::ids::{Frame, Frames};
use crate::data::catalog::{Catalog, CustomNames};
use crate::data::rules;
use crate::data::source::{Diagnostics, Document, KeyPath, Problem, SourceFile, toml_files};
use crate::testing::{Narrator, Play, Trace, check_rollback, independent_copy};

/// The last frame that a scenario may name: an hour at 60 Hz.
pub const MAX_FRAME: Frame = Frame(60 * 60 * 60);

/// Lists the scenario files at `path`: the file itself, or all those under a folder, sorted.
///
/// A file that cannot be read, or whose `[scenario]` is misspelt, is listed too, so that loading
/// it reports the fault.
///
/// # Errors
/// The path cannot be read, or holds no scenario.
pub fn find(path: impl AsRef<Path>) -> Result<Vec<PathBuf>, Diagnostics> {
    let path = path.as_ref();
    let is_rules_only = |file: &PathBuf| {
        let document = SourceFile::load(file).and_then(|file| Document::parse(&[file]));
        let is_far = |key: &str| strsim::osa_distance(&key.to_lowercase(), "scenario") > 2;
        document.is_ok_and(|document| document.keys().all(is_far))
    };
    let mut files = toml_files(path)?;
    files.retain(|file| !(path.is_dir() && is_rules_only(file)));
    if files.is_empty() {
        return Err(Diagnostics::single(format!("`{}` holds no scenarios", path.display())));
    }
    Ok(files)
}

/// A scenario with its rules baked and its names looked up, ready to run with `G`'s code.
pub struct Scenario<G: Game = ()> {
    /// The parsed `[scenario]` table, kept to give each failure its file and line.
    document: Document,
    start: Simulation<G>,
    narrator: Narrator,
    script: Script<G>,
    checks: Vec<Check<G>>,
}

impl<G: Game> Scenario<G> {
    /// Reads a scenario file.
    ///
    /// # Errors
    /// Every fault in the scenario or its rules, each with its file and line.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        Self::parse(&SourceFile::load(path)?)
    }

    /// Reads a scenario from text. Its `rules` path is relative to the folder in the file's name.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn parse(file: &SourceFile) -> Result<Self, Diagnostics> {
        let mut document =
            Document::parse(slice::from_ref(file))?.split_off("scenario").ok_or_else(|| {
                Diagnostics::single(format!("`{}` has no `[scenario]` table", file.name()))
            })?;
        let table = document.read::<format::File>().scenario;
        let catalog = bake::<G>(file, table.rules.as_deref(), &document)?;

        let mut resolver = Resolver::new(&catalog);
        let start = setup::start_match(&mut resolver, &table);
        let script = Script::read(&mut resolver, &table.steps);
        let checks = Check::read_all(&mut resolver, &table.expect);
        if table.expect.is_empty() {
            let help = Some("add `expect = [{ frame = 0, actor = … }]`".to_owned());
            resolver.empty_entries.push(resolver.problem("the scenario has no expectations", help));
        }
        document.report(resolver.problems)?;
        document.report(resolver.empty_entries)?;

        let start = start.ok_or_else(|| Diagnostics::single("the match could not be set up"))?;
        let names = resolver.actors.iter();
        let narrator = names.fold(Narrator::new(&start), |all, (name, id)| all.name(*id, name));
        Ok(Self { document, start, narrator, script, checks })
    }

    /// The scenario's length, through the frame of its last step or expectation.
    pub fn frames(&self) -> Frames {
        let last = self.script.last_frame().max(self.checks.last().map(|check| check.frame));
        Frames(last.map_or(0, |frame| frame.0 + 1))
    }

    /// Plays the scenario and checks its expectations, then plays it under [`check_rollback`].
    ///
    /// # Errors
    /// Each expectation that failed, with its line, frame, actor and what was found; and the first
    /// frame that a rollback changed.
    pub fn run(&self) -> Result<(), Diagnostics> {
        let (play, mut failures) = (self.play(), Vec::new());
        let mut checks = self.checks.iter().peekable();
        play.run(&mut self.fresh()?, |sim| {
            while let Some(check) = checks.next_if(|check| check.frame < sim.frame()) {
                failures.extend(check.failure(sim.view()));
            }
        });
        if let Err(divergence) = check_rollback(&mut self.fresh()?, &play) {
            failures.push(problem_at(&["scenario"], divergence.to_string()));
        }
        self.document.report(failures)
    }

    /// Plays the scenario and returns its trace, with actors named as in the file.
    pub fn trace(&self) -> Trace {
        Trace::from(self.narrator.clone()).play(&mut self.start.clone(), &self.play())
    }

    fn play(&self) -> Play<'_, G> {
        self.script.play(&self.start, self.frames().0)
    }

    fn fresh(&self) -> Result<Simulation<G>, Diagnostics> {
        independent_copy(&self.start, &self.start.snapshot()).map_err(Diagnostics::single)
    }
}

impl<G: Game> fmt::Debug for Scenario<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Scenario({} frames, {} checks)", self.frames(), self.checks.len())
    }
}

/// Bakes the rules at the `rules` path together with those in `file`. If that fails, the errors
/// also include any wrong keys or types in the `[scenario]` table.
fn bake<G: Game>(
    file: &SourceFile,
    rules: Option<&str>,
    scenario: &Document,
) -> Result<Catalog, Diagnostics> {
    let mut files = Vec::new();
    if let Some(rules) = rules {
        let folder = Path::new(file.name()).parent().filter(|it| !it.as_os_str().is_empty());
        let path = folder.unwrap_or(Path::new(".")).join(rules.replace('\\', "/"));
        if let Err(error) = path.metadata() {
            let message = format!("cannot read `{}`: {error}", path.display());
            scenario.report(vec![problem_at(&["scenario", "rules"], message)])?;
        }
        files = rules::rule_files(&path)?;
    }
    files.push(file.clone());
    Catalog::from_document(Document::parse(&files)?, &CustomNames::of::<G>(), &|path| {
        SourceFile::load(path)
    })
    .map_err(|mut faults| {
        scenario.report(Vec::new()).unwrap_or_else(|more| faults.extend(more));
        faults
    })
}

fn problem_at(keys: &[&str], message: String) -> Problem {
    let mut path = KeyPath::default();
    keys.iter().for_each(|key| path.push_key(key));
    Problem { path, message, help: None }
}
