//! A match as text, for snapshot tests.

use std::fmt;
use std::iter::once;

use super::narrator::Line;
use super::{Kind, Narrator, Play};
use crate::api::{Game, Simulation, View};
use crate::base::ids::{ActorId, Frame};
use crate::sim::outputs::Output;

/// A readable log of a match's outputs, frame by frame. Print it, or pass it to a snapshot test.
///
/// It shows names instead of ids, so unrelated changes to the rules do not change it.
///
/// Filter it with [`actor`](Self::actor), [`kinds`](Self::kinds) and [`prefix`](Self::prefix). A
/// line is shown if it passes all three filters. Calling one of them again adds an alternative to
/// that filter.
///
/// If you record a frame a second time, the trace shows a rollback. `x` marks the predicted lines
/// that the rollback undid, and `!` marks the lines that are new in the corrected frame.
#[derive(Clone, Debug)]
pub struct Trace {
    /// One narrator for each set of rules that the match has been played under.
    narrators: Vec<Narrator>,
    actors: Vec<String>,
    kinds: Vec<Kind>,
    prefixes: Vec<String>,
    steps: Vec<Step>,
}

#[derive(Clone, Debug)]
struct Step {
    frame: Frame,
    narrator: usize,
    outputs: Vec<Output>,
    dropped: u32,
    /// The actors that are frozen on the next frame, each with the last frame of its freeze.
    frozen: Vec<(ActorId, Frame)>,
    /// The entries of `frozen` whose freeze began or was extended on this frame.
    freezes: Vec<(ActorId, Frame)>,
    /// The step that played the same frame before a rollback.
    corrects: Option<usize>,
    undone: bool,
    corrected_by: Option<usize>,
}

impl Trace {
    /// Makes an empty trace for `sim`'s match.
    pub fn new<G: Game>(sim: &Simulation<G>) -> Self {
        Narrator::new(sim).into()
    }

    /// Gives an actor a name in place of the [`Narrator`]'s.
    #[must_use]
    pub fn name(self, actor: ActorId, name: &str) -> Self {
        let narrators = self.narrators.into_iter().map(|it| it.name(actor, name)).collect();
        Self { narrators, ..self }
    }

    /// Shows only the lines that involve this actor. `name` is its name in the trace, such as
    /// `player0`.
    #[must_use]
    pub fn actor(mut self, name: &str) -> Self {
        self.actors.push(name.to_owned());
        self
    }

    /// Shows only these kinds of output.
    #[must_use]
    pub fn kinds(mut self, kinds: impl IntoIterator<Item = Kind>) -> Self {
        self.kinds.extend(kinds);
        self
    }

    /// Shows only the abilities, effects, attributes and tags whose names start with this.
    #[must_use]
    pub fn prefix(mut self, prefix: &str) -> Self {
        self.prefixes.push(prefix.to_owned());
        self
    }

    /// Records the frame that `sim` has just played. Does nothing before the first step.
    pub fn record<G: Game>(&mut self, sim: &Simulation<G>) {
        let Some(frame) = sim.frame().0.checked_sub(1).map(Frame) else { return };
        let patched = self.narrators.last().and_then(|it| it.for_other_rules(sim.catalog()));
        self.narrators.extend(patched);
        let index = self.steps.len();
        let rolls_back = self.steps.last().is_some_and(|last| last.frame >= frame);
        if rolls_back {
            let live = self.steps.iter_mut().rev().filter(|step| !step.undone);
            live.take_while(|step| step.frame >= frame).for_each(|step| step.undone = true);
        }
        // Find the prediction that this frame corrects. The search stops at an earlier frame that
        // was played only once, since no rollback reached back past it.
        let mut earlier = self.steps.iter().enumerate().rev();
        let ends_search =
            |step: &Step| !step.undone && step.corrects.is_none() && step.frame < frame;
        let found = earlier.find(|(_, step)| step.frame == frame || ends_search(step));
        let corrects = found.filter(|(_, step)| step.frame == frame).map(|(place, _)| place);
        if let Some(place) = corrects {
            self.steps[place].corrected_by = Some(index);
        }
        let (outputs, dropped) = (sim.outputs().to_vec(), sim.view().dropped_outputs());
        let frozen = frozen_after(frame, sim.view());
        let before = self.steps.iter().rfind(|step| !step.undone);
        let is_new = |freeze: &_| before.is_none_or(|step| !step.frozen.contains(freeze));
        let freezes = frozen.iter().copied().filter(is_new).collect();
        self.steps.push(Step {
            frame,
            narrator: self.narrators.len() - 1,
            outputs,
            dropped,
            frozen,
            freezes,
            corrects,
            undone: false,
            corrected_by: None,
        });
    }

    /// Runs `play` on `sim`, and records each frame.
    #[must_use]
    pub fn play<G: Game>(mut self, sim: &mut Simulation<G>, play: &Play<'_, G>) -> Self {
        play.run(sim, |sim| self.record(sim));
        self
    }

    /// Plays `guess` on a copy of `sim`, and records it as a prediction. `sim` is unchanged, so you
    /// can then [`play`](Self::play) the same frames with the real inputs to show a rollback.
    #[must_use]
    pub fn predict<G: Game>(self, sim: &Simulation<G>, guess: &Play<'_, G>) -> Self {
        self.play(&mut sim.clone(), guess)
    }

    fn shows(&self, line: &Line) -> bool {
        fn allows<T>(filters: &[T], matches: impl Fn(&T) -> bool) -> bool {
            filters.is_empty() || filters.iter().any(matches)
        }
        allows(&self.actors, |actor| *actor == line.actor || Some(actor) == line.other.as_ref())
            && allows(&self.kinds, |kind| *kind == line.kind)
            && allows(&self.prefixes, |prefix| line.name.starts_with(prefix))
    }

    fn lines(&self, step: &Step) -> Vec<Line> {
        let narrator = &self.narrators[step.narrator];
        let lines = step.outputs.iter().map(|output| narrator.line(output));
        let freezes = step.freezes.iter().map(|&(actor, last)| narrator.freeze(actor, last));
        lines.chain(freezes).filter(|line| self.shows(line)).collect()
    }

    fn marked_lines(&self, step: &Step) -> Vec<(char, Line)> {
        let lines_of = |index: Option<usize>| index.map(|index| self.lines(&self.steps[index]));
        let mut later = step.undone.then(|| lines_of(step.corrected_by).unwrap_or_default());
        let mut earlier = lines_of(step.corrects);
        let lacks = |lines: &mut Option<Vec<Line>>, line: &Line| {
            let Some(lines) = lines else { return false };
            lines.iter().position(|it| it == line).map(|place| lines.remove(place)).is_none()
        };
        let marked = |line| match (lacks(&mut later, &line), lacks(&mut earlier, &line)) {
            (true, _) => ('x', line),
            (_, true) => ('!', line),
            _ => (' ', line),
        };
        self.lines(step).into_iter().map(marked).collect()
    }
}

/// Lists the actors that are frozen after `frame`. A freeze has no output, so this reads their
/// clocks.
fn frozen_after<G: Game>(frame: Frame, view: View<'_, G>) -> Vec<(ActorId, Frame)> {
    let state = view.reader.state;
    let last = |id| Some((id, Frame(state.actor(state.slot(id)?).clock.frozen_until)));
    let actors = once(view.game_actor()).chain(view.actors());
    actors.filter_map(|actor| last(actor.id())).filter(|&(_, last)| last > frame).collect()
}

impl From<Narrator> for Trace {
    fn from(narrator: Narrator) -> Self {
        Self {
            narrators: vec![narrator],
            actors: vec![],
            kinds: vec![],
            prefixes: vec![],
            steps: vec![],
        }
    }
}

impl fmt::Display for Trace {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut previous, mut narrator) = (None, 0);
        for step in &self.steps {
            if std::mem::replace(&mut narrator, step.narrator) != step.narrator {
                writeln!(formatter, "other rules from frame {}", step.frame)?;
            }
            if previous.replace(step.frame) >= Some(step.frame) {
                writeln!(formatter, "rollback to frame {}", step.frame)?;
            }
            let lines = self.marked_lines(step);
            if !lines.is_empty() || step.dropped > 0 {
                let note = if step.undone { " (predicted)" } else { "" };
                writeln!(formatter, "frame {}{note}", step.frame)?;
            }
            lines.iter().try_for_each(|(mark, line)| writeln!(formatter, "  {mark} {line}"))?;
            if step.dropped > 0 {
                writeln!(formatter, "    and {} more, past `limits.outputs`", step.dropped)?;
            }
        }
        Ok(())
    }
}
