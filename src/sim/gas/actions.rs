//! Carrying out actions: the one place where effects, abilities and timelines call each other.

use super::{ActionArgs, Call, Gas};
use crate::base::ids::*;
use crate::base::math::Num;
use crate::data::catalog::{Action, FlowVerb, Verb};
use crate::data::rules::Recipient;
use crate::sim::outputs::{CueKind, EndReason, Limit, Message, Output, Warning};
use crate::sim::phase::Phase;
use crate::state::{ActivationRequest, ChangeRequest, Context, EffectRequest, Life};

impl Gas<'_> {
    #[inline]
    pub fn run_actions(&mut self, owner: Slot, actions: &[Action], context: &Context) {
        for action in actions {
            self.run_action(Some(owner), action, context);
        }
    }

    /// Runs actions of the context's source, which may have left the match.
    pub fn run_source_actions(&mut self, actions: &[Action], context: &Context) {
        let owner = self.state.slot(context.source);
        actions.iter().for_each(|action| self.run_action(owner, action, context));
    }

    /// Runs a running ability's actions for as long as it runs.
    #[inline]
    pub fn run_ability_actions<'r>(
        &mut self,
        owner: Slot,
        serial: Serial,
        actions: impl IntoIterator<Item = &'r Action>,
    ) {
        for action in actions {
            // Read each time, as an action may have changed what the execution remembers.
            let Some(execution) = self.state.execution(owner, serial) else { return };
            let context = self.reader().execution_context(owner, &execution);
            self.run_action(Some(owner), action, &context);
        }
    }

    fn run_action(&mut self, owner: Option<Slot>, action: &Action, context: &Context) {
        let call = Call::of(context);
        if !self.may_work_on(owner.unwrap_or(Slot::GAME))
            || (!action.asks_each && !self.is_wanted(action, &call))
        {
            return;
        }
        let recipient = match action.to {
            Recipient::Owner => owner.map_or(context.source, |slot| self.state.id(slot)),
            Recipient::Target => context.target,
            Recipient::Source => context.source,
            Recipient::Instigator => context.instigator,
            Recipient::Game => ActorId::GAME,
            Recipient::Summoner => {
                self.state.summoner_of(owner.map_or(context.source, |slot| self.state.id(slot)))
            }
            Recipient::Players
            | Recipient::Summons
            | Recipient::Allies
            | Recipient::Enemies
            | Recipient::Others => {
                return self.act_on_each(owner, action, context);
            }
        };
        // An ability that found no target, or whose target has gone, simply does nothing to it.
        if let Some(slot) = self.state.slot(recipient) {
            self.act_on(owner, (slot, self.state.actor(slot).team()), action, context);
        } else if recipient == context.source
            && (action.verb.is_at_point() || matches!(action.verb, Verb::Flow(FlowVerb::AddScore)))
        {
            // These need only the team of a source that has gone.
            let stand_in = self.state.slot(context.target).unwrap_or(Slot::GAME);
            self.act_on(owner, (stand_in, self.reader().source_team(context)), action, context);
        }
    }

    #[inline]
    fn is_wanted(&mut self, action: &Action, call: &Call<'_>) -> bool {
        action.condition.as_ref().is_none_or(|it| self.evaluate(it, call) != Num::ZERO)
    }

    /// Carries out an action for each of several recipients, in order of slot.
    fn act_on_each(&mut self, owner: Option<Slot>, action: &Action, context: &Context) {
        let own = owner.map_or(context.source, |slot| self.state.id(slot));
        let team =
            owner.map_or(self.reader().source_team(context), |it| self.state.actor(it).team());
        let spawns = self.state.header.spawns;
        for slot in self.state.slots().skip(1) {
            let actor = self.state.actor(slot);
            let is_allied = actor.id == own || (team.is_some() && actor.team() == team);
            // What the action itself spawns is no recipient.
            let is_meant = actor.id.spawn_number().is_some_and(|it| it <= spawns)
                && match action.to {
                    Recipient::Summons => actor.summoner == own,
                    Recipient::Allies => is_allied,
                    Recipient::Enemies => !is_allied,
                    Recipient::Others => actor.id != own,
                    _ => {
                        actor.player().is_some()
                            || self
                                .state
                                .find(slot, |it: &Life| it.flags.has(Life::SEATED))
                                .is_some()
                    }
                };
            if self.may_work_on(slot) && is_meant {
                self.act_on(owner, (slot, self.state.actor(slot).team()), action, context);
            }
        }
    }

    fn act_on(
        &mut self,
        owner: Option<Slot>,
        (slot, team): (Slot, Option<Team>),
        action: &Action,
        context: &Context,
    ) {
        let actor = self.state.id(slot);
        if !action.matching.matches(self.state.tags(slot))
            || (action.asks_each
                && !self.is_wanted(action, &Call { recipient: actor, ..Call::of(context) }))
        {
            return;
        }
        // An action with an infinite value is left out.
        let amount = match action.amount.as_ref().map(|it| self.finite(it, &Call::of(context))) {
            Some(None) => return,
            amount => amount.flatten(),
        };
        let magnitude = amount.unwrap_or_default();
        let adjusted;
        let context = if action.caller.is_empty() && action.level.is_none() {
            context
        } else {
            let Some(context) = self.adjusted_context(action, context) else { return };
            adjusted = context;
            &adjusted
        };
        let placed;
        let context = if action.verb.is_at_point() && context.values.point().is_none() {
            // Like an action for a target that is not there, one with no place does nothing.
            let Some(feet) = self.host.position(self.reader(), context.target) else { return };
            let mut at_target = *context;
            if !at_target.values.set_point(feet) {
                return self.warn(context.source, Warning::Full(Limit::Values));
            }
            placed = at_target;
            &placed
        } else {
            context
        };
        let tie = if action.tied {
            self.tie_to(context.execution_handle(), Some(actor))
        } else {
            ExecutionHandle::default()
        };
        match &action.verb {
            Verb::Apply(effect) => {
                let mut request = self.make_spec(*effect, context);
                request.context.target = actor;
                request.flags.set(EffectRequest::TIED, action.tied);
                self.request_effect(&request);
            }
            Verb::Remove(effect) => {
                let mut request = EffectRequest::new(EffectRequest::REMOVE_EFFECT, actor);
                (request.effect, request.context.source) = (*effect, context.source);
                self.request_removal(request, amount);
            }
            Verb::RemoveTagged { tags, at_random } => {
                let (source, first) = (context.source, self.state.effects.all().len());
                self.request_removal_of(slot, tags, amount, source);
                if let Some(count) = at_random {
                    self.keep_at_random(first, count, &Call::of(context));
                }
            }
            Verb::Event(tag) => _ = self.send_event(actor, *tag, context, magnitude),
            Verb::Cue(tag) => self.raise_cue(*tag, CueKind::Executed, actor, context, magnitude),
            Verb::Message(tag) => {
                // An ability that an event started reports on that event: death names the killer.
                let source = context.instigator.some().unwrap_or(context.source);
                self.send_message(*tag, actor, &Context { source, ..*context }, None, magnitude);
            }
            Verb::AddTag(tag) => self.add_loose_tag(slot, *tag),
            Verb::RemoveTag(tag) => self.remove_loose_tag(slot, *tag),
            Verb::AddStat(tag) => {
                self.add_stat(slot, *tag, amount.unwrap_or(Num::ONE).round().to_int())
            }
            Verb::SetStat(tag) => {
                self.set_stat(slot, *tag, magnitude.round().to_int().max(0).unsigned_abs())
            }
            Verb::Activate(ability) => {
                let mut request = ActivationRequest::new(actor, *ability);
                request.context.values = context.values.only(ValueKey::is_handed_on);
                request.context.target = context.target;
                request.context.instigator = context.instigator.some().unwrap_or(context.source);
                request.flags.set(ActivationRequest::FROM_ACTION, true);
                self.request_activation(&request);
            }
            Verb::Cancel { tags, excludes_self } => {
                let own = (*excludes_self && actor == context.source).then_some(context.execution);
                self.cancel_where(slot, EndReason::Cancelled, |catalog, execution| {
                    Some(execution.serial) != own
                        && tags.matches(&catalog.abilities[execution.ability].tags[..])
                });
            }
            Verb::Grant(set) => {
                let request = ChangeRequest::new(ChangeRequest::GRANT, actor);
                let (source, level) = (context.source, context.level);
                self.request_grant(ChangeRequest {
                    values: context.values.of_callers(),
                    set: Some(*set).into(),
                    source,
                    level,
                    tie,
                    ..request
                });
            }
            Verb::Revoke(set) => {
                let request = ChangeRequest::new(ChangeRequest::REVOKE, actor);
                self.request_change(ChangeRequest {
                    set: Some(*set).into(),
                    source: context.source,
                    ..request
                });
            }
            Verb::ShortenCooldown { tags, by } => {
                let by = self.evaluate_frames(by, &Call::of(context));
                self.shorten_cooldowns(slot, tags, by);
            }
            Verb::Despawn => self.request_change(ChangeRequest::new(ChangeRequest::DESPAWN, actor)),
            Verb::Custom(custom) => {
                self.recompute(context.source);
                let call = Call { target: actor, ..Call::of(context).with_amount(magnitude) };
                self.host.action(self, *custom, &call);
            }
            Verb::Combat(verb) => self.host.act_in_combat(
                self,
                &ActionArgs { slot, team, context, amount, tie },
                verb,
            ),
            Verb::Flow(verb) => {
                self.host.act_in_flow(self, &ActionArgs { slot, team, context, amount, tie }, verb)
            }
            Verb::Ability(verb) => {
                owner.into_iter().for_each(|it| self.run_own_action(it, *verb, context))
            }
        }
    }

    fn adjusted_context(&mut self, action: &Action, context: &Context) -> Option<Context> {
        let mut adjusted = *context;
        if let Some(level) = &action.level {
            let level = self.finite(level, &Call::of(context))?.round().to_int();
            adjusted.level = level.clamp(0, u16::MAX.into()) as u16;
        }
        for (key, formula) in &action.caller {
            let value = self.finite(formula, &Call::of(context))?;
            let fitted = adjusted.values.set(*key, value);
            self.expect_room(fitted, context.source, Limit::Values);
        }
        Some(adjusted)
    }

    pub fn send_message(
        &mut self,
        tag: TagId,
        target: ActorId,
        context: &Context,
        effect: Option<EffectId>,
        magnitude: Num,
    ) {
        let (source, ability, point) =
            (context.source, context.ability.get(), context.values.point());
        self.emit(Output::Message(Message {
            tag,
            source,
            target,
            ability,
            effect,
            magnitude,
            point,
        }));
    }
}
