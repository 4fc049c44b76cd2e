//! Laws that hold after every frame, whatever the rules. Peers that agree can still agree on a
//! wrong game, and these are what show it.

mod of_actors;
mod records;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use self::records::Records;
use super::Narrator;
use crate::api::{Game, Simulation};
use crate::base::ids::{ActorId, Frame};
use crate::state::Actor;

/// The state's own consistency takes long to check, and a fault in it lasts.
const FRAMES_BETWEEN_VALIDATIONS: u32 = 32;
/// How many frames in a row may end with a death that has yet to be asked for.
const LONGEST_REPRIEVE: u32 = 2;

/// Something that is true after every frame of every game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Law {
    /// Nobody lives on with an empty attribute that triggers the death, unless that is on its way.
    Death,
    /// Each tag's count is the number of its sources.
    Tags,
    /// Each attribute is within its bounds, and is what a fresh calculation gives.
    Attributes,
    /// An effect in force meets its requirements, and one that is tied has what it is tied to.
    Effects,
    /// Each ability has its giver, and each giver has given all of its abilities.
    Grants,
    /// No body is inside a wall or out of the arena, and one that shows a stun is stunned.
    Bodies,
    /// Each request that waited for this frame has had its result.
    Results,
    /// Each actor, execution, lasting effect, grant and death starts once and ends once.
    Lifetimes,
    /// A decided match keeps its scores and its result.
    Verdict,
    /// The state passes the checks that a saved one must.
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

/// A law that a frame broke. `Debug` prints the same message as `Display`.
#[derive(Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Violation {
    /// The law.
    pub law: Law,
    /// The frame that broke it.
    pub frame: Frame,
    /// What was found, in words.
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

/// Checks every [`Law`] after each frame of a match. It is slow and allocates, so it is for tests
/// and tools. [`check_rollback`](super::check_rollback), and so every scenario, runs it.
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
    /// For each actor that should be dying, how many frames have ended so.
    reprieves: BTreeMap<ActorId, u32>,
}

impl Laws {
    /// Starts to watch a match from its present state.
    pub fn new<G: Game>(sim: &Simulation<G>) -> Self {
        Self { records: Records::of(sim, &BTreeSet::new(), true), reprieves: BTreeMap::new() }
    }

    /// Checks the frame that `sim` has just played. After a restore or a gap, the laws that compare
    /// two frames start afresh.
    ///
    /// # Errors
    /// The first law that the frame broke.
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
                    let how = format!("lives on with no {}", sim.catalog().name(attribute));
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
