//! Laws: invariants that hold after every frame, whatever the rules. They catch the bugs that
//! checksums miss, because every peer makes the same mistake.

mod of_actors;
mod records;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use self::records::Records;
use super::Narrator;
use crate::api::{Game, Simulation};
use crate::base::ids::{ActorId, Frame};
use crate::state::Actor;

/// Validating the whole state is slow, and corruption persists, so it is not done on every frame.
const FRAMES_BETWEEN_VALIDATIONS: u32 = 32;
/// For how many frames in a row an actor may have a death that is due but not yet requested.
const LONGEST_REPRIEVE: u32 = 2;

/// An invariant: something that is true after every frame of every game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Law {
    /// An actor whose lethal attribute (such as health) is empty is dead, or is about to die.
    Death,
    /// Each tag's count on an actor equals the number of sources that give it.
    Tags,
    /// Each attribute is within its bounds, and equals the value that recalculating it gives.
    Attributes,
    /// An effect that is not inhibited meets its requirements. A tied effect does not outlast the
    /// ability or the grant that it is tied to.
    Effects,
    /// A granted ability does not outlast the set or effect that granted it, unless it is meant to
    /// be kept. Each set and effect has granted all of its abilities.
    Grants,
    /// No body is inside a wall or outside the arena. A body that is marked as stunned cannot act.
    Bodies,
    /// Each activation, effect or grant that was queued for this frame has output a result.
    Results,
    /// Each actor, execution, lasting effect, grant and death starts once and ends once.
    Lifetimes,
    /// Once a match is decided, its scores and its result do not change.
    Verdict,
    /// The state passes the validation that a saved state gets when it is loaded. This is checked
    /// every 32 frames.
    State,
}

impl Law {
    /// The law's name in reports, such as `"death"`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Death => "death",
            Self::Tags => "tags",
            Self::Attributes => "attributes",
            Self::Effects => "effects",
            Self::Grants => "grants",
            Self::Bodies => "bodies",
            Self::Results => "results",
            Self::Lifetimes => "lifetimes",
            Self::Verdict => "verdict",
            Self::State => "state",
        }
    }
}

/// The error for a frame that broke a law. `Debug` prints the same message as `Display`.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The law.
    pub law: Law,
    /// The frame that broke it.
    pub frame: Frame,
    /// A description of what was wrong, which names the actor.
    pub found: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { law, frame, found } = self;
        write!(formatter, "frame {frame} breaks the law of {}: {found}", law.name())
    }
}

impl fmt::Debug for Violation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Violation {}

/// A law, the actor that breaks it, and how.
type Breach = (Law, ActorId, String);

/// Checks every [`Law`] after each frame of a match. It is slow and allocates, so use it only in
/// tests and tools. [`check_rollback`](super::check_rollback) runs it for you, and so does every
/// scenario.
///
/// ```
/// use rollgas::testing::Laws;
/// use rollgas::{Catalog, Setup, Simulation};
///
/// let mut sim = Simulation::new(Catalog::parse("")?, Setup::players(2))?;
/// let mut laws = Laws::new(&sim);
/// for _ in 0..60 {
///     sim.step(&[]);
///     laws.check(&sim)?;
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Laws {
    records: Records,
    /// For each actor that should be dying but is not, how many frames in a row that has been true.
    reprieves: BTreeMap<ActorId, u32>,
}

impl Laws {
    /// Makes a checker that starts from `sim`'s current state.
    pub fn new<G: Game>(sim: &Simulation<G>) -> Self {
        Self { records: Records::of(sim, &BTreeSet::new(), true), reprieves: BTreeMap::new() }
    }

    /// Checks the frame that `sim` has just played. Call it after every step. Some laws compare a
    /// frame with the one before, and those are skipped once after a restore or a missed frame.
    ///
    /// # Errors
    /// Returns the first law that the frame broke.
    pub fn check<G: Game>(&mut self, sim: &Simulation<G>) -> Result<(), Violation> {
        let checked = self.records.advance(sim).and_then(|()| self.check_state(sim));
        checked.map_err(|(law, actor, how)| Violation {
            law,
            frame: Frame(sim.frame().0.saturating_sub(1)),
            found: format!("{} {how}", Narrator::new(sim).actor(actor)),
        })
    }

    fn check_state<G: Game>(&mut self, sim: &Simulation<G>) -> Result<(), Breach> {
        let (reader, earlier) = (sim.reader(), std::mem::take(&mut self.reprieves));
        for slot in reader.state.taken_slots() {
            let actor = reader.state.actor(slot);
            of_actors::check(sim.view(), slot, &self.records.revoked)
                .map_err(|(law, how)| (law, actor.id, how))?;
            if let Some(attribute) =
                of_actors::empty_attribute(*reader, slot).filter(|_| reader.is_spared(slot))
            {
                let frames = earlier.get(&actor.id).map_or(1, |it| it + 1);
                if frames > LONGEST_REPRIEVE || !actor.flags.has(Actor::DEFERRED) {
                    let how = format!("is still alive with no {}", sim.catalog().name(attribute));
                    return Err((Law::Death, actor.id, how));
                }
                self.reprieves.insert(actor.id, frames);
            }
        }
        if !sim.frame().0.is_multiple_of(FRAMES_BETWEEN_VALIDATIONS) {
            return Ok(());
        }
        reader.state.validate(reader.catalog).map_err(|fault| {
            let how = format!("has a wrong `{}`: {:?}", fault.unit.schema().name, fault.kind);
            (Law::State, reader.state.id(fault.unit.slot()), how)
        })
    }
}

#[cfg(test)]
mod tests;
