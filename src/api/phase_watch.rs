//! Watching phases start and end.

use super::{Game, View};
use crate::base::ids::{ExecutionHandle, Frame, TagId};
use crate::sim::outputs::Output;

/// Tells your presentation code when match phases, such as a warm-up or a round, start and end.
///
/// Call [`poll`](Self::poll) after each step or netplay advance, and drop the watch to stop. The
/// first poll reports the phases that are already running. A phase that a rollback undoes is
/// reported as ended.
#[derive(Clone, Debug)]
pub struct PhaseWatch {
    tag: TagId,
    exact: bool,
    running: Vec<(ExecutionHandle, TagId)>,
    polled: Option<Frame>,
}

/// What a [`PhaseWatch`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PhaseChange {
    /// The phase with this tag has started.
    Started(TagId),
    /// The phase with this tag has ended.
    Ended(TagId),
}

impl PhaseWatch {
    /// Watches the phase with exactly this tag.
    pub fn exact(tag: TagId) -> Self {
        Self { tag, exact: true, running: Vec::new(), polled: None }
    }

    /// Watches the phases with this tag or a descendant of it.
    pub fn prefix(tag: TagId) -> Self {
        Self { exact: false, ..Self::exact(tag) }
    }

    /// Calls `report` for each change since the last poll. Phases that ended come first, from the
    /// innermost out, and then phases that started.
    pub fn poll<G: Game>(&mut self, view: View<'_, G>, mut report: impl FnMut(PhaseChange)) {
        let (watched, exact) = (self.tag, self.exact);
        let wants =
            |tag: &TagId| *tag == watched || (!exact && view.catalog().tag_matches(*tag, watched));
        let now = || view.phases().map(|it| (it.execution, it.tag)).filter(|it| wants(&it.1));
        let ended = self.running.iter().rev().filter(|&&old| now().all(|it| it != old));
        ended.for_each(|it| report(PhaseChange::Ended(it.1)));
        // A phase that lasted for less than a frame shows only in the outputs.
        if self.polled.replace(view.frame()).is_some_and(|it| it != view.frame()) {
            for output in view.outputs() {
                if let Output::Ended { execution, ability, .. } = *output
                    && let Some(tag) = view.reader.catalog.abilities[ability].phase.filter(wants)
                    && !self.running.contains(&(execution, tag))
                {
                    report(PhaseChange::Started(tag));
                    report(PhaseChange::Ended(tag));
                }
            }
        }
        now()
            .filter(|it| !self.running.contains(it))
            .for_each(|it| report(PhaseChange::Started(it.1)));
        self.running.clear();
        self.running.extend(now());
    }
}
