//! Bodies, hits and interaction. A game whose actors have no bodies pays nothing for it.

mod actions;
mod ai;
mod body;
mod collect;
mod dash;
mod handed;
mod interaction;
mod meet;
mod movement;
mod projectiles;
mod push;
mod resolve;
mod search;

use crate::sim::gas::Engine;
use crate::state::{Body, Roster};

const BODIES: Roster = Roster::of::<Body>();

impl Engine<'_> {
    /// Before input is read: stuns wear off, and fighters crouch and turn to face each other.
    pub fn wake_bodies(&mut self) {
        self.scratch.fray.has_bodies = self.state.any_on(BODIES);
        if self.scratch.fray.has_bodies {
            self.for_each_on([BODIES], Self::wake_body);
        }
    }

    /// Every hit is judged on one state before any changes it, so a trade is a trade.
    #[inline]
    pub fn fight(&mut self) {
        let is_peace = self.state.hits.all().is_empty() && self.state.projectiles.is_empty();
        if self.scratch.fray.has_bodies || !is_peace {
            self.exchange_hits();
        }
    }

    fn exchange_hits(&mut self) {
        let mut contacts = std::mem::take(&mut self.scratch.fray.contacts);
        self.refresh_grid();
        self.collect_hits(&mut contacts);
        self.resolve_hits(&mut contacts);
        contacts.clear();
        self.scratch.fray.contacts = contacts;
        if self.scratch.fray.has_bodies {
            self.refresh_grid();
            self.interact();
            self.for_each_on([BODIES], Self::think);
        }
    }
}
