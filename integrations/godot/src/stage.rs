//! The simulation that a session writes and its views read.

use std::cell::RefCell;
use std::rc::Rc;

use rollgas::Simulation;
use rollgas::replay::{Playback, Replay};

type PlaybackOf<'a> = Playback<'a>;

self_cell::self_cell! {
    /// A replay, together with the playback that borrows it.
    pub struct Recording {
        owner: Replay,
        #[covariant]
        dependent: PlaybackOf,
    }
}

pub enum Stage {
    Live(Box<Simulation>),
    Recorded(Recording),
}

/// Views keep the state alive, but not the socket, so a script may hold one after its match.
pub type SharedStage = Rc<RefCell<Stage>>;

impl Stage {
    pub fn sim(&self) -> &Simulation {
        match self {
            Self::Live(sim) => sim,
            Self::Recorded(recording) => recording.borrow_dependent().simulation(),
        }
    }
}
