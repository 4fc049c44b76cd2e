//! Bodies, hits and interaction. A game whose actors have no bodies pays nothing for it.

mod actions;
mod ai;
mod blow;
mod body;
mod boxes;
mod clash;
mod collect;
mod combos;
mod crush;
mod dash;
mod defence;
mod external_hits;
mod falls;
mod guard;
mod holds;
mod impact;
mod interaction;
mod level;
mod lock;
mod movement;
mod pending_hits;
mod projectiles;
mod push;
mod resolve;
mod search;
mod sleep;
mod stance;
mod steering;
mod tumble;
mod walls;
mod zones;

use std::ops::{Deref, DerefMut};

use crate::base::ids::Slot;
use crate::sim::gas::{Gas, Reader};
use crate::sim::phase::Phase;
use crate::state::{Body, Key, Roster, State, Writer, owner};

const BODIES: Roster = Roster::of::<Body>();

/// Combat's queries, on top of the ability system's. A function that takes this changes nothing.
#[derive(Clone, Copy)]
pub(crate) struct CombatReader<'a>(pub Reader<'a>);

impl<'a> Deref for CombatReader<'a> {
    type Target = Reader<'a>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

/// Combat's context. It writes bodies, combos, victims, projectiles and the queue of hits.
pub(crate) struct Combat<'a> {
    gas: Gas<'a>,
    key: Key<owner::Combat>,
}

impl<'a> Deref for Combat<'a> {
    type Target = Gas<'a>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.gas
    }
}

impl DerefMut for Combat<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.gas
    }
}

impl Phase for Combat<'_> {
    #[inline(always)]
    fn state(&self) -> &State {
        &self.state
    }

    #[inline(always)]
    fn may_work_on(&self, slot: Slot) -> bool {
        self.scratch.allows_task(self.catalog, &self.state, slot)
    }
}

impl<'a> Combat<'a> {
    #[inline(always)]
    pub fn new(gas: Gas<'a>, key: Key<owner::Combat>) -> Self {
        Self { gas, key }
    }

    #[inline(always)]
    fn write(&mut self) -> Writer<'_, owner::Combat> {
        self.gas.state.write(self.key)
    }

    #[inline(always)]
    pub fn reader(&self) -> CombatReader<'_> {
        CombatReader(self.gas.reader())
    }

    /// Runs before input is read: stuns wear off, and fighters crouch and turn to face each other.
    #[inline]
    pub fn prepare_bodies(&mut self) {
        self.for_each_awake([BODIES], Self::prepare_body);
    }

    /// Collects and resolves this frame's hits, then runs interaction and AI. All hits are judged
    /// on one state before any changes it, so that two attacks can trade.
    #[inline]
    pub fn run_combat(&mut self) {
        let nothing_in_flight =
            self.state.hits.all().is_empty() && self.state.projectiles.is_empty();
        if self.state.any_with::<Body>() || !nothing_in_flight {
            self.run_hits_and_ai();
        }
    }

    fn run_hits_and_ai(&mut self) {
        let mut contacts = std::mem::take(&mut self.scratch.combat.contacts);
        self.collect_hits(&mut contacts);
        self.resolve_hits(&mut contacts);
        self.run_end_actions();
        contacts.clear();
        self.scratch.combat.contacts = contacts;
        if self.state.any_with::<Body>() {
            self.interact();
            self.wake_watchers();
            self.serve_waiting_paths();
            self.for_each_awake([BODIES], Self::update_lock_and_ai);
        }
    }
}
