//! Checks, before an ability pays its costs, that the tables have room for its projectiles,
//! summons, effects and grants.

use crate::base::ids::{HitId, Serial, Slot};
use crate::base::refusal::Limit;
use crate::data::catalog::{
    Ability, Action, CombatVerb, Delivery, DurationPolicy, FlowVerb, Query, Verb, Wait,
    WaitCondition,
};
use crate::data::rules::{Policy, Recipient};
use crate::sim::gas::Reader;
use crate::state::{ActiveEffect, ActiveWait, Context, Execution, Grant, HitRequest, Playback};

/// When an ability pays.
#[derive(Clone, Copy)]
pub(super) enum Payment {
    /// As it starts, on this section of its timeline.
    Start(u16),
    Commit,
    Channel,
}

/// How many rows of the shared tables some actions will take.
#[derive(Default)]
struct Needs {
    hits: usize,
    effects: usize,
    projectiles: usize,
    actors: usize,
}

/// A wait's actions if it is a plain delay, which is sure to fire. Otherwise none.
fn timed_actions(wait: &Wait) -> &[Action] {
    if matches!(wait.until, WaitCondition::Delay(_)) { &wait.actions } else { &[] }
}

impl Reader<'_> {
    /// Checks the actions that an ability is sure to run for a payment. A passive pays nothing, but
    /// waits until its effects fit, since it would not apply them again.
    #[inline]
    pub(super) fn check_room(
        self,
        slot: Slot,
        ability: &Ability,
        context: &Context,
        payment: Payment,
    ) -> Result<(), Limit> {
        let Ability { on_activate, on_commit, on_channel, waits, timeline, .. } = ability;
        let acts = on_activate.len() + on_commit.len() + on_channel.len() + waits.len() > 0
            || timeline.is_some();
        match acts && (ability.has_price() || ability.policy == Policy::OnSpawn) {
            true => self.check_actions(slot, ability, context, payment),
            false => Ok(()),
        }
    }

    #[inline(never)]
    fn check_actions(
        self,
        slot: Slot,
        ability: &Ability,
        context: &Context,
        payment: Payment,
    ) -> Result<(), Limit> {
        let at_commit = if ability.commits_on_activate { &ability.on_commit[..] } else { &[] };
        let now = match payment {
            Payment::Start(_) => [&ability.on_activate[..], at_commit],
            Payment::Commit => [&ability.on_commit[..], &[]],
            Payment::Channel => [&ability.on_channel[..], &[]],
        };
        let is_sure = |it: &&Action| {
            it.condition.is_none()
                && matches!(it.matching, Query::Always)
                && (it.to != Recipient::Target || self.state.slot(context.target).is_some())
        };
        let now = now.into_iter().flatten().filter(is_sure);
        if !ability.retrigger {
            self.check_lists(slot, context, now.clone())?;
        }
        if !ability.has_price() {
            return Ok(());
        }
        let mut needs = Needs::default();
        for action in now {
            needs.hits += usize::from(matches!(action.verb, Verb::Combat(CombatVerb::Hit { .. })));
            needs.effects += usize::from(matches!(action.verb, Verb::Apply(_)));
            self.add_lasting(&mut needs, action);
        }
        if let Payment::Start(section) = payment {
            let timeline = ability.timeline.map(|it| &self.catalog.timelines[it]);
            let playing = timeline.and_then(|it| it.sections.get(usize::from(section)));
            let timed = ability.waits.iter().filter(|it| it.name.is_none()).flat_map(timed_actions);
            let later = playing.iter().flat_map(|it| &it.actions).map(|it| &it.1).chain(timed);
            later.filter(is_sure).for_each(|it| self.add_lasting(&mut needs, it));
        }
        self.check_tables(needs, context)
    }

    fn launches(self, hit: HitId) -> bool {
        matches!(
            self.catalog.combat.hits[hit].delivery,
            Delivery::Projectile(_) | Delivery::Area { .. }
        )
    }

    #[inline]
    fn add_lasting(self, needs: &mut Needs, action: &Action) {
        match action.verb {
            Verb::Combat(CombatVerb::Hit { hit, .. }) => {
                needs.projectiles += usize::from(self.launches(hit))
            }
            Verb::Flow(FlowVerb::Spawn { .. }) => needs.actors += 1,
            _ => {}
        }
    }

    /// Checks the effects and grants that go to the owner, the target and the game actor, up to any
    /// action that may make room for them.
    #[inline]
    fn check_lists<'a>(
        self,
        owner: Slot,
        context: &Context,
        actions: impl Iterator<Item = &'a Action>,
    ) -> Result<(), Limit> {
        let (catalog, state) = (self.catalog, self.state);
        // The effects and the grants that are added to the owner, to the target and to the game
        // actor.
        let mut added = [[0; 2]; 3];
        for action in actions {
            let slot = match action.to {
                Recipient::Owner => Some(owner),
                Recipient::Target => state.slot(context.target),
                Recipient::Game => Some(Slot::GAME),
                _ => None,
            };
            let Some(slot) = slot else { continue };
            let [effects, grants] =
                &mut added[if slot == Slot::GAME { 2 } else { usize::from(slot != owner) }];
            match action.verb {
                Verb::Remove(_) | Verb::RemoveTagged { .. } | Verb::Revoke(_) => break,
                Verb::Apply(id) if catalog.effects[id].duration != DurationPolicy::Instant => {
                    let effect = &catalog.effects[id];
                    if effect.stacking.is_some()
                        && state.find(slot, |it: &ActiveEffect| it.effect == id).is_some()
                    {
                        continue;
                    }
                    self.room_for(slot, effect)?;
                    if !matches!(effect.removes, Query::Never) {
                        break;
                    }
                    (*effects, *grants) = (*effects + 1, *grants + effect.grants_abilities.len());
                }
                Verb::Grant(set) => {
                    self.room_for_grant(slot, Some(&catalog.ability_sets[set]), Serial(1))?;
                    *grants += catalog.ability_sets[set].abilities.len();
                }
                _ => continue,
            }
            if state.count::<ActiveEffect>(slot) + *effects > usize::from(catalog.limits.effects) {
                return Err(Limit::Effects);
            }
            if state.count::<Grant>(slot) + *grants > usize::from(catalog.limits.grants) {
                return Err(Limit::Grants);
            }
        }
        Ok(())
    }

    #[inline]
    fn check_tables(self, needs: Needs, context: &Context) -> Result<(), Limit> {
        let (state, limits) = (self.state, &self.catalog.limits);
        let lacks = |needed: usize, used: usize, most: usize| needed > 0 && used + needed > most;
        let requests = limits.request_capacity();
        if lacks(needs.hits, state.hits.waiting().len(), requests)
            || lacks(needs.effects, state.effects.waiting().len(), requests)
        {
            return Err(Limit::Requests);
        }
        // Counting what has been promised takes long, and matters only near a limit.
        let [projectiles, actors] = [limits.projectiles, limits.actors].map(usize::from);
        let margin = 16 * state.actors.len();
        if !lacks(
            needs.projectiles,
            state.projectiles.len() + state.hits.all().len() + margin,
            projectiles,
        ) && !lacks(needs.actors, margin, actors)
        {
            return Ok(());
        }
        let promised = self.promised(context);
        let launching = state
            .hits
            .all()
            .iter()
            .filter(|it| it.op == HitRequest::DELIVER && self.launches(it.hit));
        if lacks(
            needs.projectiles,
            state.projectiles.len() + launching.count() + promised.projectiles,
            projectiles,
        ) {
            Err(Limit::Projectiles)
        } else if lacks(needs.actors, state.taken_slots().count() - 1 + promised.actors, actors) {
            Err(Limit::Actors)
        } else {
            Ok(())
        }
    }

    /// What other actors' running abilities have paid for, and have yet to launch or spawn.
    #[cold]
    fn promised(self, context: &Context) -> Needs {
        let (catalog, state, mut needs) = (self.catalog, self.state, Needs::default());
        for slot in state.with::<Execution>().filter(|&it| state.id(it) != context.source) {
            let paid = |serial| {
                let execution = state
                    .execution(slot, serial)
                    .filter(|it| it.flags.has(Execution::COMMITTED))?;
                Some(&catalog.abilities[execution.ability]).filter(|it| it.has_price())
            };
            let playing = state.first::<Playback>(slot).filter(|it| paid(it.execution).is_some());
            let of_timeline = playing.into_iter().flat_map(|playback| {
                let is_ahead =
                    |frame: u16| playback.position == 0 || frame >= playback.entered().first;
                catalog
                    .section(playback)
                    .actions
                    .iter()
                    .filter(move |it| is_ahead(it.0))
                    .map(|it| &it.1)
            });
            let waits = state.rows::<ActiveWait>(slot).iter();
            let waits = waits.filter_map(|it| paid(it.execution)?.waits.get(usize::from(it.index)));
            let actions = of_timeline.chain(waits.flat_map(timed_actions));
            actions
                .filter(|it| it.condition.is_none())
                .for_each(|it| self.add_lasting(&mut needs, it));
        }
        needs
    }
}
