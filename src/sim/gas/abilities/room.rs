//! Whether there is room for what an ability is paid for: its shots, summons and effects.

use crate::base::ids::Slot;
use crate::base::refusal::Limit;
use crate::data::catalog::{Ability, Action, CombatVerb, Delivery, DurationPolicy, FlowVerb, Verb};
use crate::data::rules::Recipient;
use crate::sim::gas::Reader;
use crate::state::{ActiveEffect, Context, HitRequest};

/// How many rows of each table some actions will take.
#[derive(Default)]
struct Needs {
    hits: usize,
    effects: usize,
    projectiles: usize,
    actors: usize,
}

impl Reader<'_> {
    /// Checks the actions that an ability with a price is sure to run as it pays, and those of its
    /// timeline's `section`.
    #[inline]
    pub(super) fn check_room(
        self,
        slot: Slot,
        ability: &Ability,
        context: &Context,
        section: Option<u16>,
    ) -> Result<(), Limit> {
        if ability.costs.is_empty() && ability.cooldown.is_none() {
            return Ok(());
        }
        let (catalog, state, limits) = (self.catalog, self.state, &self.catalog.limits);
        let is_sure = |it: &&Action| {
            it.condition.is_none()
                && (it.to != Recipient::Target || state.slot(context.target).is_some())
        };
        let at_start = ability.on_activate.iter().filter(|_| section.is_some());
        let at_commit =
            ability.on_commit.iter().filter(|_| section.is_none() || ability.commits_on_activate);
        let timeline = ability.timeline.zip(section);
        let playing = timeline
            .and_then(|(it, section)| catalog.timelines[it].sections.get(usize::from(section)));
        let later = playing.iter().flat_map(|it| &it.actions).map(|it| (&it.1, false));
        let launches = |hit| {
            matches!(
                catalog.combat.hits[hit].delivery,
                Delivery::Projectile(_) | Delivery::Area { .. }
            )
        };

        let (mut needs, mut may_free_effects) = (Needs::default(), ability.retrigger);
        let now = at_start.chain(at_commit).map(|it| (it, true));
        for (action, is_now) in now.chain(later).filter(|it| is_sure(&it.0)) {
            match action.verb {
                Verb::Combat(CombatVerb::Hit { hit, .. }) => {
                    needs.hits += usize::from(is_now);
                    needs.projectiles += usize::from(launches(hit));
                }
                Verb::Flow(FlowVerb::Spawn { .. }) => needs.actors += 1,
                Verb::Remove(_) | Verb::RemoveTagged(_) => may_free_effects = true,
                Verb::Apply(id) if is_now => {
                    needs.effects += 1;
                    let effect = &catalog.effects[id];
                    let may_stack = effect.stacking.is_some()
                        && state.find(slot, |it: &ActiveEffect| it.effect == id).is_some();
                    let takes_own_row =
                        action.to == Recipient::Owner && effect.duration != DurationPolicy::Instant;
                    if takes_own_row && !may_stack && !may_free_effects {
                        self.room_for(slot, effect)?;
                    }
                }
                _ => {}
            }
        }

        let lacks = |needed: usize, used: usize, most: usize| needed > 0 && used + needed > most;
        let launching =
            state.hits.all().iter().filter(|it| it.op == HitRequest::DELIVER && launches(it.hit));
        let (flying, projectiles) = (state.projectiles.len(), usize::from(limits.projectiles));
        let requests = limits.request_capacity();
        if lacks(needs.hits, state.hits.waiting().len(), requests)
            || lacks(needs.effects, state.effects.waiting().len(), requests)
        {
            Err(Limit::Requests)
        } else if lacks(needs.projectiles, flying + state.hits.all().len(), projectiles)
            && lacks(needs.projectiles, flying + launching.count(), projectiles)
        {
            Err(Limit::Projectiles)
        } else if lacks(needs.actors, state.actors.len() - 1, limits.actors.into())
            && lacks(needs.actors, state.taken_slots().count() - 1, limits.actors.into())
        {
            Err(Limit::Actors)
        } else {
            Ok(())
        }
    }
}
