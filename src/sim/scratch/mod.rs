//! Memory that a step works in. Nothing here may affect a later frame, so a cache must give the
//! same answers when it is cold.

mod combat;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

pub(crate) use self::combat::{Claim, CombatScratch, Contact, Defence, Overlap};
use crate::base::ids::{AttributeId, Slot};
use crate::base::pad::Buttons;
use crate::data::catalog::Tables;
use crate::data::rules::Limits;
use crate::sim::outputs::Output;
use crate::state::{Context, Flags};

pub(crate) struct Scratch {
    pub outputs: Vec<Output>,
    output_capacity: usize,
    pub dropped_outputs: u32,
    /// The attributes that must be recomputed, lowest rank first.
    pub dirty: BinaryHeap<Reverse<(u16, Slot, AttributeId)>>,
    /// The actors whose effects are being ticked.
    pub due: Vec<Slot>,
    /// The commands that one actor has entered: each one's priority, its index among the actor's
    /// grants, its buttons, and whether one of those went down on this frame.
    pub commands: Vec<(Reverse<i16>, u16, Buttons, bool)>,
    /// Whether some actor's tags may disagree with its effects' requirements.
    pub requirements_stale: bool,
    /// How many ability ends are under way, one inside another.
    pub end_depth: usize,
    /// The cleanups that wait because `end_depth` had reached its limit.
    pub deferred_cleanups: VecDeque<Cleanup>,
    /// How many spawns are under way, one inside another.
    pub spawn_depth: usize,
    pub combat: CombatScratch,
}

/// What is left to do after an execution has ended: releasing its ties and running its `on_end`
/// actions. Either can end other executions.
#[derive(Clone, Copy)]
pub(crate) struct Cleanup {
    pub context: Context,
    pub cancelled: bool,
    /// The execution's flags, which say where its ties are.
    pub flags: Flags,
}

impl Scratch {
    pub fn new(catalog: &Tables) -> Self {
        let reserved = |rows: fn(Limits) -> usize| catalog.reserved.map_or(0, rows);
        let actors = reserved(|it| usize::from(it.actors) + 1);
        let executions = reserved(|it| usize::from(it.executions) + 1);
        Self {
            outputs: Vec::with_capacity(reserved(|it| it.output_capacity())),
            output_capacity: catalog.limits.output_capacity(),
            dropped_outputs: 0,
            dirty: BinaryHeap::with_capacity(actors * catalog.attributes.len()),
            due: Vec::with_capacity(actors),
            commands: Vec::with_capacity(reserved(|it| it.grants.into())),
            requirements_stale: false,
            end_depth: 0,
            // Nothing starts during an end, so at worst every running execution is deferred.
            deferred_cleanups: VecDeque::with_capacity(actors * executions),
            spawn_depth: 0,
            combat: CombatScratch::new(catalog),
        }
    }

    /// Adds an output, or counts it as dropped if the frame's outputs are full.
    #[inline]
    pub fn emit(&mut self, output: Output) {
        if self.outputs.len() < self.output_capacity {
            self.outputs.push(output);
        } else {
            self.dropped_outputs = self.dropped_outputs.saturating_add(1);
        }
    }

    pub fn clear_outputs(&mut self) {
        self.outputs.clear();
        self.dropped_outputs = 0;
    }
}
