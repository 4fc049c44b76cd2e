//! What is asked of anything that loads.

use std::fmt::Display;
use std::hint::black_box;

use rollgas::inspect::NamedState;
use rollgas::testing::Trace;
use rollgas::*;

use crate::brawl::pads;
use crate::dice::Dice;
use crate::meddle::Meddler;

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
        let meddler = Meddler::of(sim);
        let allocated = allocation_counter::measure(|| {
            sim.step_with(&inputs, |world| meddler.meddle(world, dice));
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

fn look(view: View<'_>) {
    black_box((view.phases().count(), view.time_left(), view.projectiles().count()));
    black_box((view.scores().count(), view.kill_feed().count(), view.result()));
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
        actor.waits().for_each(|it| _ = black_box(it));
        black_box((actor.cues().count(), actor.combos().count(), actor.tags().count()));
        for it in actor.attributes() {
            actor.modifiers(it.attribute).for_each(|it| _ = black_box(it));
        }
        for it in actor.abilities() {
            black_box((actor.cooldown(it.ability), actor.why_not(it.ability)));
        }
    }
}
