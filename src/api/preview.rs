//! `Simulation::preview`, which gives a tooltip an ability's numbers.

use super::views::{Amount, Change, Cost, Preview};
use super::world_abilities::activation;
use super::{Game, Payload, Simulation};
use crate::base::ids::{AbilityId, ActorId};
use crate::data::catalog::CostResource;
use crate::sim::gas::{Call, Reader};
use crate::sim::preview::Rehearsal;
use crate::sim::scratch::Written;

impl<G: Game> Simulation<G> {
    /// Works out the numbers for a tooltip: what an ability would cost now, and what it would deal
    /// to the payload's target if all its hits landed. Returns `None` if the actor lacks the
    /// ability. `docs/hud.md` has the exact rules.
    ///
    /// The match and its random streams do not change, because the preview runs on a copy of the
    /// state. Copying takes time, so call this when a tooltip is shown, and not for every ability
    /// on every frame.
    pub fn preview(
        &self,
        actor: ActorId,
        ability: AbilityId,
        payload: &Payload,
    ) -> Option<Preview> {
        let definition = self.catalog().0.abilities.get(ability)?;
        let refusal = self.view().actor(actor)?.why_not_with(ability, payload);
        let mut copy = self.clone();
        copy.clear_outputs();
        let (context, costs, applied, written) = copy.with_engine(|engine, _| {
            let mut rehearsal =
                Rehearsal::start(engine.reborrow(), &activation(actor, ability, payload))?;
            rehearsal.play()?;
            let (applied, Rehearsal { context, costs, .. }) = (rehearsal.applied(), rehearsal);
            Some((context, costs, applied, engine.scratch.preview.clone()?))
        })?;
        let costs = definition.costs.iter().zip(costs).map(|(cost, amount)| match cost.resource {
            CostResource::Attribute(id) => Cost { attribute: Some(id), stat: None, amount },
            CostResource::Stat(id) => Cost { attribute: None, stat: Some(id), amount },
            CostResource::Custom(_) => Cost { attribute: None, stat: None, amount },
        });
        // The cooldown is read from the real state, but with the preview's scratch memory.
        let reader = Reader { state: &self.state, ..*copy.reader() };
        let cooldown =
            definition.cooldown.as_ref().map(|it| reader.cooldown_length(it, &Call::of(&context)));
        let (before, after) = (self.view(), copy.view());
        let actors = std::iter::once(actor).chain(context.target.some().filter(|&it| it != actor));
        let changes = actors.filter_map(|it| before.actor(it).zip(after.actor(it))).flat_map(
            |(before, after)| {
                after.attributes().map(move |it| Change {
                    actor: after.id(),
                    attribute: it.attribute,
                    old: before.attribute(it.attribute),
                    new: it.current,
                })
            },
        );
        let effects = applied.into_iter().filter_map(|(slot, serial)| {
            after.actor(copy.state.id(slot))?.effects().find(|it| it.handle.serial == serial)
        });
        Some(Preview {
            refusal,
            level: context.level,
            target: context.target.some(),
            costs: costs.collect(),
            cooldown,
            amounts: totals(&written),
            changes: changes.filter(|it| it.old != it.new).collect(),
            effects: effects.collect(),
        })
    }
}

fn totals(written: &[Written]) -> Vec<Amount> {
    let mut totals: Vec<Amount> = Vec::new();
    for &Written { actor, attribute, amount, absorbed, dealt } in written {
        match totals.iter_mut().find(|it| (it.actor, it.attribute) == (actor, attribute)) {
            Some(it) => {
                let sums = [it.amount + amount, it.absorbed + absorbed, it.dealt + dealt];
                [it.amount, it.absorbed, it.dealt] = sums.map(|it| it.tidy());
            }
            None => totals.push(Amount { actor, attribute, amount, absorbed, dealt }),
        }
    }
    totals
}
