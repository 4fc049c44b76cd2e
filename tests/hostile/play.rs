//! What is asked of anything that loads.

use std::fmt::Display;
use std::hint::black_box;

use rollgas::inspect::NamedState;
use rollgas::math::{Angle, Vec3};
use rollgas::testing::Trace;
use rollgas::*;

use crate::brawl::pads;
use crate::dice::Dice;

/// Nothing that is printed may drive a terminal.
pub fn check_text(text: impl Display) {
    let text = text.to_string();
    let is_unsafe = |it: char| it.is_control() && it != '\n' || it == '\u{202e}';
    assert!(!text.contains(is_unsafe), "{text:?}");
}

/// `None` for an error, which must be fit to print.
pub fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(check_text).ok()
}

pub fn start(catalog: Catalog) -> Option<Simulation> {
    catalog.warnings().into_iter().for_each(check_text);
    let players = catalog.rules().game.players.map_or(2, |[fewest, _]| fewest);
    accepted(Simulation::new(catalog, Setup::players(players)))
}

/// Plays with no panic and no allocation, asking for all sorts of things by the way.
pub fn exercise(sim: &mut Simulation, frames: u32, dice: &mut Dice) {
    let (mut room, mut trace) = (sim.snapshot(), Trace::new(sim));
    for frame in 0..frames {
        let inputs = pads(sim);
        let actors: Vec<_> = sim.view().actors().map(|it| it.id()).chain([ActorId::GAME]).collect();
        let allocated = allocation_counter::measure(|| {
            sim.step_with(&inputs, |world| meddle(world, &actors, dice));
            sim.save(&mut room);
            look(sim.view());
        });
        assert_eq!(allocated.count_total, 0, "frame {frame} allocated");
        if frame % 8 == 0 {
            trace.record(sim);
        }
    }
    check_text(trace);
    check_text(NamedState::of(sim));
}

pub fn meddle(world: &mut World<'_>, actors: &[ActorId], dice: &mut Dice) {
    fn any<I: Named>(world: &World<'_>, dice: &mut Dice) -> Option<I> {
        let mut ids = world.catalog().ids();
        ids.nth(dice.below(ids.len()))
    }
    let (actor, other) = (*dice.pick(actors), *dice.pick(actors));
    let payload = Payload::source(actor).target(other);
    let near = Vec3::new((dice.below(3) as i32).into(), 0.into(), 0.into());
    let facing = *dice.pick(&[Angle::ZERO, Angle::HALF]);
    match dice.below(24) {
        0..=2 => any::<AbilityId>(world, dice).map(|it| {
            world.grant(actor, it);
            world.activate_with(actor, it, &payload);
        }),
        3 | 4 => any(world, dice).map(|it| world.apply_with(other, it, &payload)),
        5 => any::<AbilitySetId>(world, dice).map(|it| _ = world.grant(actor, it)),
        6 => any::<KindId>(world, dice).map(|it| _ = world.spawn(Spawn::kind(it).at(near, facing))),
        7 => any(world, dice).map(|it| world.deliver(it, &payload)),
        8 => any(world, dice).map(|it| world.send_event(actor, it, &payload)),
        9 => any(world, dice).map(|it| world.give_item(actor, it)),
        10 | 11 if actor != ActorId::GAME => {
            world.place(actor, near, facing);
            None
        }
        _ => None,
    };
}

fn look(view: View<'_>) {
    black_box((view.phases().count(), view.time_left(), view.projectiles().count()));
    for actor in view.actors() {
        black_box((
            actor.body(),
            actor.animation(),
            actor.move_part(),
            actor.prompt(),
            actor.life(),
        ));
        black_box((actor.hit_shapes().count(), actor.bars().count(), actor.items().count()));
        actor.effects().for_each(|it| _ = black_box(it));
        actor.executions().for_each(|it| _ = black_box(it));
        actor.abilities().for_each(|it| _ = black_box(actor.cooldown(it.ability)));
    }
}
