//! The ability system: attributes, tags, effects, abilities, timelines and input. They call each
//! other freely, so they are all methods of one context, [`Gas`], with a module for each concept.

mod abilities;
mod actions;
mod actors;
mod attributes;
mod call;
mod deferred;
mod effects;
mod evaluate;
mod input;
mod outliving;
mod renewal;
mod sleep;
mod slow_motion;
mod tags;
mod timelines;

pub use call::Call;

use crate::base::ids::*;
use crate::base::math::{Num, Vec3};
use crate::base::space::{Footing, Stride};
use crate::data::catalog::{Catalog, CombatVerb, FlowVerb, MAX_ARGUMENTS, Tables};
use crate::sim::outputs::{Cue, CueKind, Limit, Output, Warning};
use crate::sim::phase::Phase;
use crate::sim::scratch::Scratch;
use crate::state::{Context, Key, Locked, State, Writer, owner};

/// The most links in a chain of events, or in a cycle of effects, that one phase follows.
pub(crate) const MAX_CHAIN: usize = 8;

/// The ability system's only way to call upward: to the game's code, combat and match flow.
pub(crate) trait Host: Send + Sync {
    fn catalog(&self) -> &Catalog;
    fn action(&self, gas: &mut Gas<'_>, action: u16, call: &Call<'_>);
    fn check(&self, reader: Reader<'_>, check: u16, call: &Call<'_>) -> bool;
    fn can_pay(&self, reader: Reader<'_>, cost: u16, call: &Call<'_>) -> bool;
    fn pay(&self, gas: &mut Gas<'_>, cost: u16, call: &Call<'_>);
    fn calculate(
        &self,
        reader: Reader<'_>,
        calculation: u16,
        call: &Call<'_>,
        arguments: &[Num; MAX_ARGUMENTS],
    ) -> Num;
    fn position(&self, reader: Reader<'_>, actor: ActorId) -> Option<Vec3>;
    /// Whether `actor` has a clear line to `target`, or to `point` if there is no target.
    fn sees(&self, reader: Reader<'_>, actor: ActorId, target: ActorId, point: Vec3) -> bool;
    /// Visits each other actor within `radius` of this one, with its distance. Ghosts are left out.
    fn each_near(
        &self,
        reader: Reader<'_>,
        slot: Slot,
        radius: Num,
        visit: &mut dyn FnMut(Slot, Num),
    );
    fn own_wall(&self, reader: Reader<'_>, from: Vec3, to: Vec3) -> Option<Num>;
    fn move_body(&self, reader: Reader<'_>, actor: ActorId, stride: &Stride) -> Option<Footing>;
    fn act_in_combat(&self, gas: &mut Gas<'_>, args: &ActionArgs<'_>, verb: &CombatVerb);
    fn act_in_flow(&self, gas: &mut Gas<'_>, args: &ActionArgs<'_>, verb: &FlowVerb);
    /// Tells combat that a new timeline section has begun, whose swings have hit nobody yet. If
    /// the move `goes_on`, its groups that span sections keep their victims.
    fn reset_victims(&self, gas: &mut Gas<'_>, slot: Slot, goes_on: bool);
    /// Tells combat to save the actor's current values on the hits that it has queued.
    fn fix_pending_hits(&self, gas: &mut Gas<'_>, slot: Slot);
    /// Tells match flow to make any change of item that the actor has asked for, at once.
    fn change_item(&self, gas: &mut Gas<'_>, slot: Slot);
    /// Tells combat and match flow that the actor is about to leave the match.
    fn despawning(&self, gas: &mut Gas<'_>, slot: Slot);
}

/// The arguments of an action that combat or match flow carries out.
#[derive(Clone, Copy)]
pub(crate) struct ActionArgs<'a> {
    /// The action's recipient.
    pub slot: Slot,
    /// The recipient's team, or that of the departed owner whom it stands in for.
    pub team: Option<Team>,
    pub context: &'a Context,
    pub amount: Option<Num>,
    pub tie: ExecutionHandle,
}

/// The ability system's context. It writes the actors, and all their lists and the request queues
/// that are not combat's or match flow's.
pub(crate) struct Gas<'a> {
    pub catalog: &'a Tables,
    pub host: &'a dyn Host,
    pub state: Locked<'a>,
    pub scratch: &'a mut Scratch,
    key: Key<owner::Gas>,
}

/// The ability system's queries. A function that takes this changes nothing.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub catalog: &'a Tables,
    pub host: &'a dyn Host,
    pub state: &'a State,
    pub scratch: &'a Scratch,
}

impl Phase for Gas<'_> {
    #[inline(always)]
    fn state(&self) -> &State {
        &self.state
    }

    #[inline(always)]
    fn may_work_on(&self, slot: Slot) -> bool {
        self.scratch.allows_task(self.catalog, &self.state, slot)
    }
}

impl<'a> Gas<'a> {
    #[inline(always)]
    pub fn new(
        catalog: &'a Tables,
        host: &'a dyn Host,
        state: &'a mut State,
        scratch: &'a mut Scratch,
    ) -> Self {
        Self { catalog, host, key: state.keys().gas, state: state.lock(), scratch }
    }

    #[inline(always)]
    fn write(&mut self) -> Writer<'_, owner::Gas> {
        self.state.write(self.key)
    }

    #[inline]
    pub fn reader(&self) -> Reader<'_> {
        Reader { catalog: self.catalog, host: self.host, state: &self.state, scratch: self.scratch }
    }

    /// Runs `steps` as one whole change. See `attributes/change.rs`.
    #[inline(always)]
    pub fn as_one_change<T>(&mut self, steps: impl FnOnce(&mut Self) -> T) -> T {
        self.begin_change();
        let result = steps(self);
        self.end_change();
        result
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Gas<'_> {
        Gas { state: self.state.reborrow(), scratch: self.scratch, ..*self }
    }

    #[inline]
    pub fn emit(&mut self, output: Output) {
        self.scratch.emit(output);
    }

    #[cold]
    pub fn warn(&mut self, actor: ActorId, warning: Warning) {
        if let Warning::Full(limit) = warning {
            self.scratch.count_refusal(limit);
        }
        self.emit(Output::Warning { actor, warning });
    }

    /// Reports a full table unless `fitted`.
    #[inline]
    pub fn expect_room(&mut self, fitted: bool, actor: ActorId, limit: Limit) {
        if !fitted {
            self.warn(actor, Warning::Full(limit));
        }
    }

    /// The slot of a request's actor. If the actor is gone, the request is reported as invalid.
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
}
