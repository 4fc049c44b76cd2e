//! Saving a scenario's match, and loading it under other rules.

use super::format;
use super::{MAX_FRAME, files};
use crate::api::{Game, Simulation};
use crate::base::ids::{ButtonId, Frame};
use crate::base::pad::{Buttons, Pad};
use crate::data::catalog::{Catalog, NameList};
use crate::data::source::{Diagnostics, Document, KeyPath, Problem, SourceFile};
use crate::formats::save::{Renames, SaveGame};

/// One entry of `patches`, with its rules baked.
pub(super) struct Patch {
    /// The first frame that is played under the new rules.
    pub frame: Frame,
    pub catalog: Catalog,
    renames: Renames,
    /// What the load must report, if the scenario says.
    changes: Option<Vec<String>>,
    path: KeyPath,
}

impl Patch {
    pub fn read_all<G: Game>(
        file: &SourceFile,
        table: &format::Table,
        document: &Document,
    ) -> Result<Vec<Self>, Diagnostics> {
        let mut patches: Vec<Self> = Vec::new();
        for (index, patch) in table.patches.iter().enumerate() {
            let mut path = files::key_path(&["scenario", "patches"]);
            path.push_index(index);
            let fault = |key: &str, message: String| {
                files::refuse(document, files::problem_at(&path, key, message))
            };
            let earliest = patches.last().map_or(1, |it| it.frame.0 + 1);
            let frame = patch.frame.ok_or_else(|| fault("frame", "`frame` is missing".into()))?;
            if !(earliest..=MAX_FRAME.0).contains(&frame) {
                let message = format!("this patch's frame must be from {earliest} to {MAX_FRAME}");
                return Err(fault("frame", message));
            }
            let rules =
                patch.rules.as_ref().ok_or_else(|| fault("rules", "`rules` is missing".into()))?;
            let rules = files::beside(file, rules).map_err(|why| fault("rules", why))?;
            // The rules in the file add to its `rules`. If it has none, they are the old rules.
            let own = table.rules.is_some().then_some(file);
            let catalog = files::bake::<G>(Some(&rules), own)?;
            let renames = match &patch.renames {
                Some(name) => {
                    let path = files::beside(file, name).map_err(|why| fault("renames", why))?;
                    Renames::parse(&SourceFile::load(path)?)?
                }
                None => Renames::new(),
            };
            let changes = patch.changes.clone();
            patches.push(Self { frame: Frame(frame), catalog, renames, changes, path });
        }
        Ok(patches)
    }

    pub fn expects_changes(&self) -> bool {
        self.changes.is_some()
    }

    /// A pad of the `old` rules, with its buttons numbered as the new rules number them.
    pub fn carry(&self, pad: Pad, old: &Catalog) -> Pad {
        let find = |name: &str| self.catalog.id::<ButtonId>(name).ok();
        let held = old.ids::<ButtonId>().filter(|&it| pad.buttons.contains(it));
        let kept = held.filter_map(|button| {
            find(&self.renames.apply(
                NameList::ButtonId,
                old.name(button),
                |name| find(name).is_some(),
                |name| old.id::<ButtonId>(name).is_ok(),
            ))
        });
        kept.fold(Pad { buttons: Buttons::default(), ..pad }, Pad::holding)
    }

    /// Takes `sim` through a save file into the new rules. `None` if the load was refused.
    pub fn apply<G: Game>(
        &self,
        sim: &Simulation<G>,
        failures: &mut Vec<Problem>,
    ) -> Option<Simulation<G>> {
        let mut fail = |key, message| {
            let message = format!("frame {}, {message}", self.frame);
            failures.push(files::problem_at(&self.path, key, message));
        };
        let file = SaveGame::of(sim).to_bytes();
        let loaded = file.and_then(|it| SaveGame::from_bytes(&it)).and_then(|save| {
            save.loader::<G>(self.catalog.clone()).renames(self.renames.clone()).load()
        });
        let (sim, changes) =
            loaded.map_err(|error| fail("rules", format!("the load is refused: {error}"))).ok()?;
        if let Some(expected) = &self.changes {
            let found: Vec<_> = changes.iter().map(ToString::to_string).collect();
            for line in expected.iter().filter(|it| !found.contains(it)) {
                fail("changes", format!("the load does not report: {line}"));
            }
            for line in found.iter().filter(|it| !expected.contains(it)) {
                fail("changes", format!("the load also reports: {line}"));
            }
        }
        Some(sim)
    }
}
