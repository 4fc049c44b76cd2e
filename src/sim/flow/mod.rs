//! Match flow: modes, pawns, death, items and scores.
//!
//! An action such as `respawn` or `equip` only records what is wanted. The change is made here,
//! between the ability system's phases, so that a rule never removes a body while other code is
//! using it.

mod characters;
mod death;
mod groups;
mod held_sets;
mod items;
mod modes;
mod pawns;
mod score;
mod seats;
mod sleep;
mod spawn;

use std::ops::{Deref, DerefMut};

use bytemuck::Zeroable;

pub(crate) use self::modes::load_state;
pub(crate) use self::score::match_result;
pub use self::spawn::Spawn;
use crate::base::ids::{BodyId, Slot};
use crate::base::math::Num;
use crate::base::space::Cylinder;
use crate::data::catalog::FlowVerb;
use crate::sim::combat::Combat;
use crate::sim::gas::ActionArgs;
use crate::sim::outputs::Warning;
use crate::sim::phase::Phase;
use crate::state::{Holding, Key, Life, Roster, State, Writer, owner};

/// Match flow's context. It writes the match, scores, the kill feed, lives and holdings.
pub(crate) struct Flow<'a> {
    combat: Combat<'a>,
    key: Key<owner::Flow>,
}

impl<'a> Deref for Flow<'a> {
    type Target = Combat<'a>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.combat
    }
}

impl DerefMut for Flow<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.combat
    }
}

impl Phase for Flow<'_> {
    #[inline(always)]
    fn state(&self) -> &State {
        &self.state
    }

    #[inline(always)]
    fn may_work_on(&self, slot: Slot) -> bool {
        self.scratch.allows_task(self.catalog, &self.state, slot)
    }
}

impl<'a> Flow<'a> {
    #[inline(always)]
    pub fn new(combat: Combat<'a>, key: Key<owner::Flow>) -> Self {
        Self { combat, key }
    }

    #[inline(always)]
    fn write(&mut self) -> Writer<'_, owner::Flow> {
        self.combat.state.write(self.key)
    }

    /// Runs before requests are served: modes change and load, and the next phase is requested.
    #[inline]
    pub fn begin_flow(&mut self) {
        if !self.state.matches.is_empty() {
            self.load_mode();
            self.start_next_phase();
        }
    }

    #[inline]
    pub fn run_flow(&mut self) {
        let flow = &self.catalog.flow;
        if flow.death.is_some()
            || flow.modes.len() + flow.pawns.len() + flow.items.len() > 0
            || self.state.any_with::<Life>()
        {
            self.advance_match();
        }
    }

    /// Runs deaths, respawns and items, then judges the match. Deaths come first, so that all of a
    /// frame's kills count.
    fn advance_match(&mut self) {
        self.watch_deaths();
        if !self.state.resets.is_empty() {
            self.reset_groups();
        }
        self.for_each_awake([Roster::of::<Life>(), Roster::of::<Holding>()], |flow, slot| {
            // Losing one body or item and gaining the next is one change.
            flow.begin_change();
            if flow.state.has::<Life>(slot) {
                flow.apply_deferred_effects(slot);
                flow.respawn_if_due(slot);
                flow.change_kind_if_due(slot);
                flow.advance_pawn(slot);
            }
            if flow.state.has::<Holding>(slot) {
                flow.change_item(slot);
                flow.grant_deferred_sets(slot);
            }
            flow.end_change();
        });
        self.decide_match();
    }

    pub fn act_in_flow(&mut self, args: &ActionArgs<'_>, verb: &FlowVerb) {
        let ActionArgs { slot, team, context, amount, tie } = *args;
        let points = amount.unwrap_or(Num::ONE).round().to_int();
        match verb {
            FlowVerb::Spawn { kind, has_level, offset, at_point } => {
                let (reader, kind_rules) = (self.reader(), &self.catalog.kinds[*kind]);
                let body = reader.body(slot);
                let facing = body.map(|it| it.facing).unwrap_or_default();
                let origin = context
                    .values
                    .point()
                    .filter(|_| *at_point)
                    .or(body.map(|it| it.position))
                    .unwrap_or_default();
                let level = has_level.then_some(context.level);
                let mut spawn =
                    Spawn { team, tie, level, ..Spawn::kind(*kind).summoner(context.source) };
                if kind_rules.has_body_or_pawn() {
                    if reader.awaits_body(slot) && !at_point {
                        return;
                    }
                    let pawn = kind_rules.pawn.map(|it| self.catalog.flow.pawns[it].body);
                    let size =
                        &self.catalog.combat.bodies[pawn.or(kind_rules.body).unwrap_or(BodyId(0))];
                    let shape = Cylinder { feet: origin, radius: size.radius, height: size.height };
                    // A point that an ability was aimed at has to be reached from its owner.
                    let from =
                        body.filter(|_| context.is_of_ability()).map_or(origin, |it| it.position);
                    let Some(place) =
                        reader.place_for_summon(from, shape, offset.rotated(facing), size.ghost)
                    else {
                        let actor = self.state.id(slot);
                        return self.warn(actor, Warning::InvalidRequest);
                    };
                    spawn = spawn.at(place, facing);
                }
                if let Some(summon) = self.spawn_with(&spawn, context.values.of_callers()) {
                    self.share_fall(slot, summon);
                }
            }
            FlowVerb::Give(item) => self.give_item(slot, *item),
            FlowVerb::Equip(item) => self.request_equip(slot, *item),
            FlowVerb::Unequip(item) => self.request_unequip(slot, *item),
            FlowVerb::ResetGroup(group) => self.request_reset(*group),
            FlowVerb::AddScore => self.add_score(team, points),
            FlowVerb::ScoreBest(measure) => self.add_score(self.best_team(measure), points),
            FlowVerb::Respawn => self.request_respawn(slot),
            FlowVerb::Revive => self.life_mut(slot).flags.set(Life::REVIVING, true),
            FlowVerb::ChangeKind(kind) => self.request_kind(slot, *kind),
            FlowVerb::LoadMode(mode) => self.request_mode(Some(*mode)),
        }
    }

    /// Asks for a respawn. The new body is given when match flow next runs.
    pub fn request_respawn(&mut self, slot: Slot) {
        self.life_mut(slot).flags.set(Life::RESPAWNING, true);
    }

    /// The actor's `Life`, which is added if it has none.
    fn life_mut(&mut self, slot: Slot) -> &mut Life {
        if !self.state.has::<Life>(slot) {
            self.write().push(slot, Life::zeroed());
        }
        &mut self.write().rows_mut(slot)[0]
    }

    fn life(&self, slot: Slot) -> Life {
        self.state.row(slot, 0).unwrap_or(Life::zeroed())
    }
}
