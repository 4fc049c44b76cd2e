//! Checks whether an ability can start. Nothing here changes the state, so `why_not` runs the same
//! code as a real activation.

use super::cost::CostAmounts;
use super::room::Payment;
use crate::base::ids::*;
use crate::base::math::Num;
use crate::base::refusal::{Cause, Limit, Reason, Refusal};
use crate::data::catalog::{Ability, DecidingTag, HoldsTags, Query, Tables};
use crate::data::rules::{Group, NetPolicy};
use crate::sim::gas::{Call, Reader};
use crate::sim::outputs::EndReason;
use crate::state::{ActivationRequest, Actor, Execution, Grant, Playback};

/// An activation that has passed every check.
pub(super) struct Approved<'a> {
    pub slot: Slot,
    pub grant: Grant,
    pub ability: &'a Ability,
    relationships: Option<RelationshipsId>,
    /// Whether the ability is cancelling another, through that one's cancel window.
    pub cuts_in: bool,
    pub amounts: CostAmounts,
}

impl<'a> Approved<'a> {
    /// An activation that is taken as it is, with no checks.
    pub fn unchecked(slot: Slot, grant: Grant, ability: &'a Ability, amounts: CostAmounts) -> Self {
        Self { slot, grant, ability, relationships: None, cuts_in: false, amounts }
    }

    /// How a running ability is ended by this one's start, if it is.
    pub fn displaces(&self, reader: Reader<'_>, other: &Execution) -> Option<EndReason> {
        let (ability, running) = (self.ability, &reader.catalog.abilities[other.ability]);
        if ability.retrigger && other.ability == self.grant.ability {
            return Some(EndReason::Retriggered);
        }
        // A new match phase ends every running phase except its ancestors.
        if ability
            .phase
            .zip(running.phase)
            .is_some_and(|(new, old)| !reader.catalog.subtree(old).contains(new))
        {
            return Some(EndReason::Replaced);
        }
        if !other.is_cancellable() {
            return None;
        }
        let owns_window =
            ability.cancel_window.as_ref().and_then(|it| running.owned_tags.find_in(it.during));
        let mut tag_rules = reader.catalog.tag_rules(ability, self.relationships);
        if tag_rules.any(|it| it.cancels.matches(&running.tags[..]))
            || (self.cuts_in && owns_window.is_some())
            || (ability.group != Group::Independent && other.group() == Group::Replaceable)
        {
            return Some(EndReason::Replaced);
        }
        self.needs_timeline_of(reader, other).then_some(EndReason::Interrupted)
    }

    fn needs_timeline_of(&self, reader: Reader<'_>, other: &Execution) -> bool {
        self.ability.timeline.is_some()
            && reader
                .state
                .row::<Playback>(self.slot, 0)
                .is_some_and(|it| it.execution == other.serial)
    }
}

impl Reader<'_> {
    pub fn why_not(self, mut request: ActivationRequest) -> Option<Refusal> {
        approve(self, self.catalog, &mut request).err()
    }

    /// Refuses unless the query's answer for the actor is the one `wanted`.
    #[inline(always)]
    pub(super) fn check_tags(
        self,
        query: &Query,
        wanted: bool,
        actor: ActorId,
    ) -> Result<(), Refusal> {
        match (query, wanted) {
            (Query::Always, true) | (Query::Never, false) => Ok(()),
            _ => self.look_up_tags(query, wanted, actor),
        }
    }

    fn look_up_tags(self, query: &Query, wanted: bool, actor: ActorId) -> Result<(), Refusal> {
        let tags = self.state.tags_of(actor);
        if query.matches(tags) == wanted {
            return Ok(());
        }
        Err(Reason::Tags.because(match query.deciding_tag(tags) {
            Some(DecidingTag::Held(tag)) => Cause::Holds(actor, tag),
            Some(DecidingTag::Missing(tag)) => Cause::Lacks(actor, tag),
            None => Cause::Itself,
        }))
    }

    /// Checks the cancel window. Returns whether the ability would be cancelling another through
    /// it.
    fn check_window(self, slot: Slot, ability: &Ability, grant: &Grant) -> Result<bool, Refusal> {
        match ability.cancel_window.as_ref().filter(|it| self.state.has_tag(slot, it.during)) {
            Some(window) if !self.state.has_tag(slot, window.needs) => {
                Err(Reason::Tags.because(Cause::Window(window.needs.first)))
            }
            Some(_) if grant.flags.has(Grant::CHAINED) => Err(Reason::Tags.because(Cause::Chained)),
            window => Ok(window.is_some()),
        }
    }

    fn check_running(self, approved: &Approved<'_>) -> Result<(), Refusal> {
        let (slot, ability) = (approved.slot, approved.ability);
        let mut staying = 0;
        for other in self.state.rows::<Execution>(slot) {
            let fate = approved.displaces(self, other);
            if fate == Some(EndReason::Retriggered) {
                continue;
            }
            let running = &self.catalog.abilities[other.ability];
            let mut tag_rules = self.catalog.tag_rules(running, approved.relationships);
            if (tag_rules.any(|it| it.blocks.matches(&ability.tags[..])) && !ability.unstoppable)
                || (ability.group != Group::Independent && other.group() == Group::Blocking)
                || (fate.is_none() && approved.needs_timeline_of(self, other))
            {
                return Err(Reason::Blocked.because(Cause::Ability(other.ability)));
            }
            staying += u16::from(fate.is_none());
        }
        match staying < self.catalog.limits.executions {
            true => Ok(()),
            false => Err(Limit::Executions.into()),
        }
    }
}

/// Checks an activation in the order of [`Reason`], and fills in its context from the grant.
pub(super) fn approve<'a>(
    reader: Reader<'_>,
    catalog: &'a Tables,
    request: &mut ActivationRequest,
) -> Result<Approved<'a>, Refusal> {
    let (state, id, flags) = (reader.state, request.ability, request.flags);
    let slot = state.slot(request.context.source).ok_or(Reason::InvalidRequest)?;
    let grant = reader.grant_for(slot, request).ok_or(Reason::InvalidRequest)?;
    let ability = &catalog.abilities[id];
    if (flags.has(ActivationRequest::FROM_INPUT) && ability.net == NetPolicy::ServerInitiated)
        || (flags.has(ActivationRequest::ON_SPAWN) && !state.actor(slot).flags.has(Actor::READY))
    {
        return Err(Reason::InvalidRequest.into());
    }
    (request.context.ability, request.context.level) =
        (Some(id).into(), reader.grant_level(slot, &grant));
    reader.choose_target(slot, ability, request);
    let (actor, context) = (state.actor(slot), &request.context);
    let call = Call::of(context);

    let involuntary =
        flags.has(ActivationRequest::FROM_TRIGGER) || flags.has(ActivationRequest::ON_SPAWN);
    let (now, ignores_stun) = (state.now(), ability.ignores_stun.unwrap_or(involuntary));
    let is_stunned = if !actor.flags.has(Actor::PAUSED) {
        actor.is_stunned(now) && !ignores_stun
    } else if involuntary || slot == Slot::GAME || flags.has(ActivationRequest::FROM_ACTION) {
        // The rules ask only once, so a frame that slow motion leaves out must not lose the
        // request.
        actor.is_stunned(now + 1) && !ignores_stun
    } else {
        // A fighter cannot break out of stopped time as it can out of a stun.
        true
    };
    if is_stunned {
        return Err(Reason::Stunned.into());
    }
    if ability.runs_once_at_a_time
        && !ability.retrigger
        && state.find(slot, |it: &Execution| it.ability == id).is_some()
    {
        return Err(Reason::AlreadyActive.because(Cause::Ability(id)));
    }
    reader.check_cooldown(slot, ability, &call)?;
    reader.check_cooldown_length(ability, &call)?;
    let amounts = reader.cost_amounts(slot, ability, &call)?;

    // The press was read before this frame's triggers ran, and one of those may be a death.
    if flags.has(ActivationRequest::FROM_INPUT) {
        reader.check_tags(&catalog.settings.input_blocked, false, actor.id)?;
    }
    let relationships = actor.relationships.get();
    for rules in catalog.tag_rules(ability, relationships) {
        reader.check_tags(&rules.requires, true, actor.id)?;
    }
    if let Some(instigator) = context.instigator.some() {
        reader.check_tags(&ability.source_requires, true, instigator)?;
    }
    reader.check_target_tags(ability, context.target)?;
    let cuts_in = reader.check_window(slot, ability, &grant)?;

    let approved = Approved { slot, grant, ability, relationships, cuts_in, amounts };
    reader.check_running(&approved)?;
    reader.check_cooldown_room(slot, ability)?;
    if flags.has(ActivationRequest::OVERFULL) {
        return Err(Limit::Values.into());
    }
    let section = request.section.checked_sub(1).unwrap_or(grant.next_section);
    reader.check_room(slot, ability, context, Payment::Start(section))?;
    reader.check_target(ability, context, ability.commits_on_activate)?;
    if ability.condition.as_ref().is_some_and(|it| reader.evaluate(it, &call) == Num::ZERO) {
        return Err(Reason::Check.into());
    }
    match ability.checks.iter().position(|&check| !reader.host.check(reader, check, &call)) {
        Some(index) => Err(Reason::Check.because(Cause::Custom(index as u8))),
        None => Ok(approved),
    }
}
