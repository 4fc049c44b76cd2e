//! A step's working memory. Nothing here may affect a later frame, so a cache must give the same
//! answers when it is empty.

mod combat;
mod meter;
mod pushes;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

pub(crate) use self::combat::{
    Blow, Claim, Clash, CombatScratch, Contact, Defence, Meeting, Overlap,
};
pub(crate) use self::meter::Meter;
pub(crate) use self::pushes::Pushes;
use crate::base::ids::{ActorId, AttributeId, EffectId, Serial, Slot, Team};
use crate::base::math::Num;
use crate::base::pad::Buttons;
use crate::data::catalog::Tables;
use crate::data::rules::Limits;
use crate::sim::outputs::{Limit, Output};
use crate::state::{Context, Flags, State, Values};

pub(crate) struct Scratch {
    pub outputs: Vec<Output>,
    output_capacity: usize,
    pub dropped_outputs: u32,
    /// For each `Limit`, the requests that this frame has refused or put off.
    pub refusals: [u32; Limit::ALL.len()],
    /// How many whole changes are under way, one inside another, and the attributes in them.
    pub open_changes: usize,
    pub changing: Vec<Changing>,
    /// Whether one of those changes is a run of requests to remove effects.
    pub is_dispelling: bool,
    /// Whether effects are expiring or being checked. Each actor is then its own instigator.
    pub is_time_passing: bool,
    /// The actor that is being despawned.
    pub leaving: ActorId,
    /// The actor that is being spawned or granted a set, and the caller values that come with that.
    pub handover: Option<(ActorId, Values)>,
    /// The source and team of this frame's latest effect whose source had already left the match.
    pub departed: Option<(ActorId, Team)>,
    pub activations: ActivationPhase,
    /// The attributes that must be recomputed, lowest rank first.
    pub dirty: BinaryHeap<Reverse<(u16, Slot, AttributeId)>>,
    /// The actors whose effects are being ticked.
    pub due: Vec<Slot>,
    /// The actors that have pressed a button on this frame.
    pub pressers: Vec<Slot>,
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
    pub auras: Vec<AuraReach>,
    pub combat: CombatScratch,
    /// Every amount that was written to a meta attribute. It is `Some` only during a preview.
    pub preview: Option<Vec<Written>>,
    /// The budget of work and memory. It is `Some` only while a replay is played back.
    pub meter: Option<Box<Meter>>,
}

/// An attribute that a change under way has touched, and its current value before that change.
#[derive(Clone, Copy)]
pub(crate) struct Changing {
    pub slot: Slot,
    pub attribute: AttributeId,
    pub before: Num,
    pub instigator: ActorId,
}

/// One aura that reaches one actor.
#[derive(Clone, Copy)]
pub(crate) struct AuraReach {
    pub target: Slot,
    /// The effect that the aura holds, and at which level.
    pub effect: EffectId,
    pub level: u16,
    pub distance: Num,
    pub bearer: Slot,
    /// The bearer's effect that has the aura.
    pub aura: Serial,
}

/// An amount that was written to a meta attribute, and what became of it.
#[derive(Clone, Copy)]
pub(crate) struct Written {
    pub actor: ActorId,
    pub attribute: AttributeId,
    pub amount: Num,
    pub absorbed: Num,
    pub dealt: Num,
}

/// What this frame's activations have done so far.
#[derive(Default)]
pub(crate) struct ActivationPhase {
    /// One bit for each slot whose actor has started an ability.
    pub started: Vec<u64>,
    /// Where their requests begin in the queues of effects and of changes.
    pub first_effect: usize,
    pub first_change: usize,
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
        Self::with_room(catalog, catalog.reserved)
    }

    /// As [`new`](Self::new), with no memory set aside.
    pub fn compact(catalog: &Tables) -> Self {
        Self::with_room(catalog, None)
    }

    fn with_room(catalog: &Tables, room: Option<Limits>) -> Self {
        let reserved = |rows: fn(Limits) -> usize| room.map_or(0, rows);
        let actors = reserved(|it| usize::from(it.actors) + 1);
        let executions = reserved(|it| usize::from(it.executions) + 1);
        Self {
            outputs: Vec::with_capacity(reserved(|it| it.output_capacity())),
            output_capacity: catalog.limits.output_capacity(),
            dropped_outputs: 0,
            refusals: [0; _],
            open_changes: 0,
            changing: Vec::with_capacity(actors * catalog.attributes.len()),
            is_dispelling: false,
            is_time_passing: false,
            leaving: ActorId::NONE,
            handover: None,
            departed: None,
            activations: ActivationPhase {
                started: Vec::with_capacity(actors.div_ceil(64)),
                ..Default::default()
            },
            dirty: BinaryHeap::with_capacity(actors * catalog.attributes.len()),
            due: Vec::with_capacity(actors),
            pressers: Vec::with_capacity(actors),
            commands: Vec::with_capacity(reserved(|it| it.grants.into())),
            requirements_stale: false,
            end_depth: 0,
            // Nothing starts during an end, so at worst every running execution is deferred.
            deferred_cleanups: VecDeque::with_capacity(actors * executions),
            spawn_depth: 0,
            auras: Vec::with_capacity(if catalog.uses.auras {
                actors * reserved(|it| it.effects.into())
            } else {
                0
            }),
            combat: CombatScratch::new(catalog, room),
            preview: None,
            meter: None,
        }
    }

    /// Whether the budget, if there is one, allows another task on an actor.
    #[inline(always)]
    pub fn allows_task(&self, catalog: &Tables, state: &State, slot: Slot) -> bool {
        self.meter
            .as_ref()
            .is_none_or(|it| it.task(catalog, state, slot, size_of_val(&self.outputs[..])))
    }

    /// Whether the budget, if there is one, allows this much more work.
    #[inline(always)]
    pub fn allows(&self, work: usize) -> bool {
        self.meter.as_ref().is_none_or(|it| it.spend(work))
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

    /// Adds an output that must not be dropped, in place of the latest if the outputs are full.
    pub fn emit_surely(&mut self, output: Output) {
        if self.outputs.len() >= self.output_capacity && self.outputs.pop().is_some() {
            self.dropped_outputs = self.dropped_outputs.saturating_add(1);
        }
        self.outputs.push(output);
    }

    pub fn clear_outputs(&mut self) {
        self.outputs.clear();
        (self.dropped_outputs, self.refusals, self.departed) = (0, [0; _], None);
    }

    #[cold]
    pub fn count_refusal(&mut self, limit: Limit) {
        self.refusals[limit as usize] = self.refusals[limit as usize].saturating_add(1);
    }
}
