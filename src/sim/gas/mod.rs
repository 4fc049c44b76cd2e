//! The working context of one step. The ability system is written as its methods, one module
//! for each concept.

mod abilities;
mod actions;
mod actors;
mod attributes;
mod call;
mod effects;
mod evaluate;
mod input;
mod tags;
mod timelines;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub use call::Call;

use crate::base::ids::*;
use crate::base::math::{Num, Vec3};
use crate::base::space::{Footing, Stride};
use crate::data::catalog::{Catalog, CombatVerb, FlowVerb, MAX_ARGUMENTS, Tables};
use crate::sim::outputs::{Cue, CueKind, Limit, Output, Warning};
use crate::state::{Actor, Context, Fray, Queue, Roster, State};

/// The most links in a chain of effects, or of events, that one phase follows.
pub(crate) const MAX_CHAIN: usize = 8;

/// All that the ability system calls above itself: the game's code, combat and match flow.
pub(crate) trait Host: Send + Sync {
    fn catalog(&self) -> &Catalog;
    /// The size of the game's own state for one actor.
    fn actor_words(&self) -> usize;
    fn action(&self, engine: &mut Engine<'_>, action: u16, call: &Call<'_>);
    fn check(&self, reader: Reader<'_>, check: u16, call: &Call<'_>) -> bool;
    fn can_pay(&self, reader: Reader<'_>, cost: u16, call: &Call<'_>) -> bool;
    fn pay(&self, engine: &mut Engine<'_>, cost: u16, call: &Call<'_>);
    fn calculate(
        &self,
        reader: Reader<'_>,
        calculation: u16,
        call: &Call<'_>,
        arguments: &[Num; MAX_ARGUMENTS],
    ) -> Num;
    fn position(&self, reader: Reader<'_>, actor: ActorId) -> Option<Vec3>;
    /// Whether no wall is between `actor` and the target, or failing that the point.
    fn sees(&self, reader: Reader<'_>, actor: ActorId, target: ActorId, point: Vec3) -> bool;
    fn own_wall(&self, reader: Reader<'_>, from: Vec3, to: Vec3) -> Option<Num>;
    fn move_body(&self, reader: Reader<'_>, actor: ActorId, stride: &Stride) -> Option<Footing>;
    fn act_in_combat(&self, engine: &mut Engine<'_>, deed: &Deed<'_>, verb: CombatVerb);
    fn act_in_flow(&self, engine: &mut Engine<'_>, deed: &Deed<'_>, verb: &FlowVerb);
    /// The actor is about to leave the match.
    fn despawning(&self, engine: &mut Engine<'_>, slot: Slot);
}

/// An action that is being done to the actor in `slot`.
#[derive(Clone, Copy)]
pub(crate) struct Deed<'a> {
    pub slot: Slot,
    pub context: &'a Context,
    pub amount: Option<Num>,
    pub tie: ExecutionHandle,
}

/// Memory that a step works in. Nothing here reaches a later frame.
pub(crate) struct Scratch {
    pub outputs: Vec<Output>,
    output_capacity: usize,
    pub dropped_outputs: u32,
    /// Attributes to recompute, lowest rank first.
    pub marked: BinaryHeap<Reverse<(u16, Slot, AttributeId)>>,
    /// The actors whose effects are being ticked.
    pub due: Vec<Slot>,
    /// One actor's commands, by priority and place among its grants, with their buttons and
    /// whether one was pressed on this frame.
    pub commands: Vec<(Reverse<i16>, u16, crate::base::pad::Buttons, bool)>,
    /// Some actor's tags may disagree with its effects' requirements.
    pub requirements_stale: bool,
    pub endings: crate::sim::gas::abilities::Endings,
    /// How many spawns are under way, one inside another.
    pub furnishing: usize,
    pub fray: Fray,
}

impl Scratch {
    pub fn new(catalog: &Tables) -> Self {
        let actors = usize::from(catalog.limits.actors) + 1;
        let output_capacity = catalog.limits.output_capacity();
        Self {
            outputs: Vec::with_capacity(output_capacity),
            output_capacity,
            dropped_outputs: 0,
            marked: BinaryHeap::with_capacity(actors * catalog.attributes.len()),
            due: Vec::with_capacity(actors),
            commands: Vec::with_capacity(catalog.limits.grants.into()),
            requirements_stale: false,
            endings: crate::sim::gas::abilities::Endings::new(catalog),
            furnishing: 0,
            fray: Fray::new(catalog),
        }
    }

    pub fn clear_outputs(&mut self) {
        self.outputs.clear();
        self.dropped_outputs = 0;
    }
}

pub(crate) struct Engine<'a> {
    pub catalog: &'a Tables,
    pub host: &'a dyn Host,
    pub state: &'a mut State,
    pub scratch: &'a mut Scratch,
}

/// An [`Engine`] that can only look.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub catalog: &'a Tables,
    pub host: &'a dyn Host,
    pub state: &'a State,
    pub scratch: &'a Scratch,
}

impl Engine<'_> {
    #[inline]
    pub fn reader(&self) -> Reader<'_> {
        Reader { catalog: self.catalog, host: self.host, state: self.state, scratch: self.scratch }
    }

    pub fn reborrow(&mut self) -> Engine<'_> {
        Engine { catalog: self.catalog, host: self.host, state: self.state, scratch: self.scratch }
    }

    #[inline]
    pub fn emit(&mut self, output: Output) {
        if self.scratch.outputs.len() < self.scratch.output_capacity {
            self.scratch.outputs.push(output);
        } else {
            self.scratch.dropped_outputs = self.scratch.dropped_outputs.saturating_add(1);
        }
    }

    #[cold]
    pub fn warn(&mut self, actor: ActorId, warning: Warning) {
        self.emit(Output::Warning { actor, warning });
    }

    /// Reports a full table unless `fitted`.
    #[inline]
    pub fn expect_room(&mut self, fitted: bool, actor: ActorId, limit: Limit) {
        if !fitted {
            self.warn(actor, Warning::Full(limit));
        }
    }

    /// Where a request's actor is; a request for one that is gone is reported.
    #[inline]
    pub fn slot_or_warn(&mut self, actor: ActorId) -> Option<Slot> {
        let slot = self.state.slot(actor);
        if slot.is_none() {
            self.warn(actor, Warning::InvalidRequest);
        }
        slot
    }

    pub fn raise_cue(
        &mut self,
        tag: TagId,
        kind: CueKind,
        target: ActorId,
        context: &Context,
        magnitude: Num,
    ) {
        let (source, ability, point) =
            (context.source, context.ability.get(), context.values.point());
        self.emit(Output::Cue(Cue { tag, kind, source, target, ability, magnitude, point }));
    }

    /// Visits each actor that is on any of the rosters when its turn comes, in order of slot.
    /// Slots that are added meanwhile wait for the next pass.
    #[inline(always)]
    pub fn for_each_on<const N: usize>(
        &mut self,
        rosters: [Roster; N],
        visit: impl FnMut(&mut Self, Slot),
    ) {
        self.for_each_where(rosters, |_| true, visit);
    }

    /// As [`for_each_on`](Self::for_each_on), but quick to pass over those that are not `wanted`.
    #[inline(always)]
    pub fn for_each_where<const N: usize>(
        &mut self,
        rosters: [Roster; N],
        wanted: impl Fn(&Actor) -> bool,
        mut visit: impl FnMut(&mut Self, Slot),
    ) {
        let (mut from, end) = (0, self.state.actors.len());
        while let Some(slot) = self.state.next_on(rosters, from, &wanted)
            && slot.index() < end
        {
            visit(self, slot);
            from = slot.index() + 1;
        }
    }

    /// Serves all that is waiting in a queue; false if nothing was.
    #[inline]
    pub fn serve<T: Copy>(
        &mut self,
        queue: impl Fn(&mut State) -> &mut Queue<T>,
        mut serve: impl FnMut(&mut Self, &T),
    ) -> bool {
        let any = queue(self.state).claim();
        if any {
            self.serve_claimed(queue, |engine, request| serve(engine, request));
        }
        any
    }

    /// Out of line, so that a phase with an empty queue costs one comparison.
    #[inline(never)]
    pub fn serve_claimed<T: Copy>(
        &mut self,
        queue: impl Fn(&mut State) -> &mut Queue<T>,
        mut serve: impl FnMut(&mut Self, &mut T),
    ) {
        let mut index = 0;
        while let Some(&(mut request)) = queue(self.state).claimed(index) {
            serve(self, &mut request);
            index += 1;
        }
        queue(self.state).release();
    }
}
