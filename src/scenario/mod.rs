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

mod combos;
mod expect;
mod files;
mod format;
mod mode_actors;
mod patch;
mod resolver;
mod setup;
mod steps;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, slice};

use self::combos::Combos;
use self::expect::Check;
use self::patch::Patch;
use self::resolver::Resolver;
use self::steps::Script;
use crate::api::{Game, Simulation};
use crate::base::ids::{ActorId, Frame, Frames};
use crate::base::pad::Pad;
use crate::data::catalog::Catalog;
use crate::data::source::{Diagnostics, Document, KeyPath, SourceFile, toml_files};
use crate::testing::{Narrator, Play, Trace, check_rollback, independent_copy};

/// The last frame that a scenario may name: an hour at 60 Hz.
pub const MAX_FRAME: Frame = Frame(60 * 60 * 60);

/// Lists the scenario files at `path`: the file itself, or all those under a folder, sorted.
///
/// A file that cannot be read, or in which `[scenario]` is misspelt, is listed too, so that loading
/// it reports the error.
///
/// # Errors
/// Fails if the path cannot be read, or holds no scenario.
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

/// A test that was written in TOML, loaded and ready to [`run`](Self::run). `G` is your `Game`
/// type, if the rules use your own code.
pub struct Scenario<G: Game = ()> {
    /// The parsed `[scenario]` table, kept to give each failure its file and line.
    document: Document,
    start: Simulation<G>,
    narrator: Narrator,
    /// The frames under the first rules, and then those after each patch.
    stages: Vec<Stage<G>>,
    patches: Vec<Patch>,
    combos: Combos<G>,
}

/// The steps and expectations of the frames that are played under one set of rules.
struct Stage<G: Game> {
    script: Script<G>,
    checks: Vec<Check<G>>,
}

impl<G: Game> Stage<G> {
    fn read(
        resolver: &mut Resolver<'_>,
        table: &format::Table,
        held: BTreeMap<ActorId, Pad>,
    ) -> Self {
        let script = Script::read(resolver, &table.steps, held);
        Self { script, checks: Check::read_all(resolver, &table.expect) }
    }

    fn last_frame(&self) -> Option<Frame> {
        self.script.last_frame().max(self.checks.last().map(|check| check.frame))
    }
}

impl<G: Game> Scenario<G> {
    /// Reads a scenario file.
    ///
    /// # Errors
    /// Returns the errors in the scenario or its rules, each with its file and line.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Diagnostics> {
        Self::parse(&SourceFile::load(path)?)
    }

    /// Reads a scenario from text. The name of `file` is treated as its path, and the scenario's
    /// `rules` path is relative to that folder.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    pub fn parse(file: &SourceFile) -> Result<Self, Diagnostics> {
        let mut document =
            Document::parse(slice::from_ref(file))?.split_off("scenario").ok_or_else(|| {
                Diagnostics::single(format!("`{}` has no `[scenario]` table", file.name()))
            })?;
        let table = document.read::<format::File>().scenario;
        let catalog = first_rules::<G>(file, &table, &document)?;
        let patches = Patch::read_all::<G>(file, &table, &document)?;

        let last_before = |index: usize| patches.get(index).map_or(u32::MAX, |it| it.frame.0 - 1);
        let mut resolver = Resolver::new(&catalog, 0..=last_before(0));
        let start = setup::start_match(&mut resolver, &table);
        resolver.players = start.as_ref().map_or(u8::MAX, |it| it.setup().player_count());
        start.iter().for_each(|it| mode_actors::name(&mut resolver, &table, it));
        let combos = Combos::read(&mut resolver, &table);
        let mut stages = vec![Stage::read(&mut resolver, &table, BTreeMap::new())];
        for (index, patch) in patches.iter().enumerate() {
            let mut held = stages[index].script.last_pads();
            held.values_mut().for_each(|pad| *pad = patch.carry(*pad, resolver.catalog));
            resolver.catalog = &patch.catalog;
            resolver.frames = patch.frame.0..=last_before(index + 1);
            stages.push(Stage::read(&mut resolver, &table, held));
        }
        if table.expect.is_empty()
            && table.combos.is_empty()
            && !patches.iter().any(Patch::expects_changes)
        {
            let help = Some("add `expect = [{ frame = 0, actor = … }]`".to_owned());
            resolver.empty_entries.push(resolver.problem("the scenario has no expectations", help));
        }
        document.report(resolver.problems)?;
        document.report(resolver.empty_entries)?;

        let start = start.ok_or_else(|| Diagnostics::single("the match could not be set up"))?;
        let names = resolver.actors.iter();
        let narrator = names.fold(Narrator::new(&start), |all, (name, id)| all.name(*id, name));
        Ok(Self { document, start, narrator, stages, patches, combos })
    }

    /// How many frames the scenario plays: up to and including the frame of its last step,
    /// expectation or patch.
    pub fn frames(&self) -> Frames {
        let entries = self.stages.iter().filter_map(Stage::last_frame);
        let last = entries.chain(self.patches.iter().map(|it| it.frame)).max();
        Frames(last.map_or(0, |frame| frame.0 + 1))
    }

    /// Plays the scenario and checks its expectations, then plays it under [`check_rollback`].
    ///
    /// # Errors
    /// Returns each expectation that failed, with its line, frame and actor, and the value that was
    /// found. Also reports the first frame that played differently after a rollback, or broke a
    /// law.
    pub fn run(&self) -> Result<(), Diagnostics> {
        let (mut sim, mut failures) = (fresh(&self.start)?, self.combos.failures());
        for (index, stage) in self.stages.iter().enumerate() {
            let (play, mut rolled) = (self.play(index, &sim), fresh(&sim)?);
            let mut checks = stage.checks.iter().peekable();
            play.run(&mut sim, |sim| {
                while let Some(check) = checks.next_if(|check| check.frame < sim.frame()) {
                    failures.extend(check.failure(sim.view()));
                }
            });
            if let Err(divergence) = check_rollback(&mut rolled, &play) {
                let message = divergence.to_string();
                failures.push(files::problem_at(&KeyPath::default(), "scenario", message));
            }
            let patch = self.patches.get(index);
            let Some(loaded) = patch.and_then(|it| it.apply(&sim, &mut failures)) else { break };
            sim = loaded;
        }
        self.document.report(failures)
    }

    /// Plays the scenario and returns its trace, with actors named as in the file.
    pub fn trace(&self) -> Trace {
        let (mut trace, mut sim) = (Trace::from(self.narrator.clone()), self.start.clone());
        for index in 0..self.stages.len() {
            let play = self.play(index, &sim);
            trace = trace.play(&mut sim, &play);
            let patch = self.patches.get(index);
            let Some(loaded) = patch.and_then(|it| it.apply(&sim, &mut Vec::new())) else { break };
            sim = loaded;
        }
        trace
    }

    /// The play of one stage, which starts from `sim`.
    fn play(&self, stage: usize, sim: &Simulation<G>) -> Play<'_, G> {
        let end = self.patches.get(stage).map_or(self.frames().0, |it| it.frame.0);
        self.stages[stage].script.play(sim, end - sim.frame().0)
    }
}

impl<G: Game> fmt::Debug for Scenario<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let checks: usize = self.stages.iter().map(|it| it.checks.len()).sum();
        write!(formatter, "Scenario({} frames, {checks} checks)", self.frames())
    }
}

fn fresh<G: Game>(sim: &Simulation<G>) -> Result<Simulation<G>, Diagnostics> {
    let mut copy = independent_copy(sim, &sim.snapshot()).map_err(Diagnostics::single)?;
    copy.dormant.clone_from(&sim.dormant);
    Ok(copy)
}

/// Bakes the rules at the `rules` path together with those in `file`. If that fails, the errors
/// also include any wrong keys or types in the `[scenario]` table.
fn first_rules<G: Game>(
    file: &SourceFile,
    table: &format::Table,
    document: &Document,
) -> Result<Catalog, Diagnostics> {
    let path =
        table.rules.as_ref().map(|it| files::beside(file, it)).transpose().map_err(|why| {
            files::refuse(
                document,
                files::problem_at(&files::key_path(&["scenario"]), "rules", why),
            )
        })?;
    files::bake::<G>(path.as_deref(), Some(file)).map_err(|mut faults| {
        document.report(Vec::new()).unwrap_or_else(|more| faults.extend(more));
        faults
    })
}
