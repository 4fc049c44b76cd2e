//! What is asked of anything that loads.

use std::fmt::Display;
use std::hint::black_box;

use rollgas::inspect::NamedState;
use rollgas::rules::Limits;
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

/// Plays with no panic, asking for all sorts of things by the way. A frame may allocate only where a
/// table has no cap, and never when it is played a second time.
pub fn exercise(sim: &mut Simulation, frames: u32, dice: &mut Dice) {
    let it = sim.catalog().rules().limits;
    let caps = [it.actors, it.effects, it.executions, it.grants, it.projectiles, it.victims];
    let may_grow = caps.contains(&Limits::UNSET) || it.requests.and(it.outputs).is_none();
    let (mut before, mut after, mut trace) = (sim.snapshot(), sim.snapshot(), Trace::new(sim));
    for frame in 0..frames {
        let (inputs, meddler, first_dice) = (pads(sim), Meddler::of(sim), dice.clone());
        sim.save(&mut before);
        let mut allocates = |sim: &mut Simulation| {
            *dice = first_dice.clone();
            let counted = allocation_counter::measure(|| {
                sim.restore(&before).unwrap();
                sim.step_with(&inputs, |world| meddler.meddle(world, dice));
                sim.save(&mut after);
                look(sim.view());
            });
            counted.count_total > 0
        };
        assert!(!allocates(sim) || (may_grow && !allocates(sim)), "frame {frame} allocated");
        if frame % 8 == 0 {
            trace.record(sim);
        }
    }
    check_text(trace);
    check_text(NamedState::of(sim));
}

/// Plays the first frames of a log, with its commands.
pub fn follow_log(sim: &mut Simulation, log: &InputLog) {
    for frame in (0..14).map(Frame) {
        log.commands(frame).for_each(|(player, it)| _ = accepted(sim.command(player, it)));
        sim.step(&log.inputs(frame).collect::<Vec<_>>());
    }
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
