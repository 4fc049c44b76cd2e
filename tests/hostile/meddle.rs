//! A game's own code, which asks for anything at all.

use rollgas::math::{Angle, Num, Vec3};
use rollgas::*;

use crate::dice::Dice;

/// Holds what must be allocated before a step.
pub struct Meddler {
    actors: Vec<ActorId>,
    everything: TagQuery,
}

fn any<I: Named>(world: &World<'_>, dice: &mut Dice) -> Option<I> {
    let mut ids = world.catalog().ids();
    ids.nth(dice.below(ids.len()))
}

fn near(dice: &mut Dice) -> Vec3 {
    Vec3::new((dice.below(3) as i32).into(), 0.into(), 0.into())
}

impl Meddler {
    pub fn of(sim: &Simulation) -> Self {
        let actors = sim.view().actors().map(|it| it.id()).chain([ActorId::GAME]).collect();
        Self { actors, everything: sim.catalog().query(rules::Query::List(Vec::new())).unwrap() }
    }

    /// Mostly it starts things, so that there is something to disturb.
    pub fn meddle(&self, world: &mut World<'_>, dice: &mut Dice) {
        self.start(world, dice);
        if dice.one_in(3) {
            self.disturb(world, dice);
        }
    }

    fn start(&self, world: &mut World<'_>, dice: &mut Dice) -> Option<()> {
        let [actor, other] = [(); 2].map(|()| *dice.pick(&self.actors));
        let payload = Payload::source(actor).target(other);
        let (place, facing) = (near(dice), *dice.pick(&[Angle::ZERO, Angle::HALF]));
        match dice.below(24) {
            0..=2 => {
                let ability: AbilityId = any(world, dice)?;
                world.grant(actor, ability);
                world.activate_with(actor, ability, &payload);
            }
            3 | 4 => world.apply_with(other, any(world, dice)?, &payload),
            5 => _ = world.grant(actor, any::<AbilitySetId>(world, dice)?),
            6 => _ = world.spawn(Spawn::kind(any(world, dice)?).at(place, facing)),
            7 => world.deliver(any(world, dice)?, &payload),
            8 => world.send_event(actor, any(world, dice)?, &payload),
            9 => world.give_item(actor, any(world, dice)?),
            10 | 11 if actor != ActorId::GAME => world.place(actor, place, facing),
            _ => {}
        }
        Some(())
    }

    fn disturb(&self, world: &mut World<'_>, dice: &mut Dice) -> Option<()> {
        let [actor, other] = [(); 2].map(|()| *dice.pick(&self.actors));
        let payload = Payload::source(actor).target(other);
        let view = world.view().actor(actor)?;
        let running = view.executions().nth(dice.below(2)).map(|it| it.handle);
        let effect = view.effects().nth(dice.below(2)).map(|it| it.handle);
        let frames = Frames(*dice.pick(&[0, 1, 2, 5, 20, u32::MAX]));
        let amount = *dice.pick(&[0, 1, -1, 50, i32::MAX, i32::MIN]);
        let team = Team(*dice.pick(&[0, 1, 2, u8::MAX]));
        match dice.below(31) {
            0 => world.despawn(actor),
            1 => world.set_ready(actor, !dice.one_in(3)),
            2 => world.set_team(actor, Some(team)),
            3 => world.freeze(actor, frames),
            4 => world.bar(actor, frames),
            5 => world.interrupt(actor),
            6 => world.revoke_set(actor, any(world, dice)?),
            7 => world.commit(running?),
            8 => world.end(running?),
            9 => world.cancel(running?),
            10 => world.pay_for_hit(running?),
            11 => world.apply_with(other, any(world, dice)?, &Payload::tied_to(running?)),
            12 => world.cancel_matching(actor, &self.everything),
            13 => world.confirm(actor),
            14 => world.back_out(actor),
            15 => world.aim_at(actor, other),
            16 => world.aim_at_point(actor, near(dice)),
            17 => world.shorten_cooldowns(actor, &self.everything, frames),
            18 => world.remove_stacks(effect?, amount as u16),
            19 => world.remove_effects_matching(actor, &self.everything),
            20 => world.set_base(actor, any(world, dice)?, Num::from(amount)),
            21 => world.add_tag(actor, any(world, dice)?),
            22 => world.remove_tag(actor, any(world, dice)?),
            23 => world.add_stat(actor, any(world, dice)?, amount),
            24 => world.hit(other, any(world, dice)?, &payload),
            25 => world.set_pawn(actor, any(world, dice)?),
            26 => world.respawn(actor),
            27 => world.equip(actor, any(world, dice)?),
            28 => world.remove_body(actor),
            // These two can end the match.
            29 if dice.one_in(4) => world.add_score(team, amount),
            30 if dice.one_in(4) => world.load_mode(any(world, dice)),
            _ => {}
        }
        Some(())
    }
}
