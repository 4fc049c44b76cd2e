//! The frame, from top to bottom. The numbers are those of the manual's "The frame".

use crate::api::{Game, World};
use crate::base::pad::Input;
use crate::sim::gas::Engine;
use crate::state::LAST_FRAME;

/// `lap` is called as each phase ends, with its name.
pub(crate) fn step<G: Game>(
    engine: &mut Engine<'_>,
    game: &G,
    inputs: &[Input<G::Input>],
    script: impl FnOnce(&mut World<'_, G>),
    mut lap: impl FnMut(&'static str, &Engine<'_>),
) {
    engine.scratch.clear_outputs();
    engine.state.triggers.claim();
    World::<G>::new(engine).take_inputs(inputs);

    // 1. Timelines move on, abilities whose time is up end, and stuns wear off.
    engine.advance_abilities();
    engine.wake_bodies();
    engine.begin_flow();
    lap("timelines", engine);

    // 2. Last frame's requests, then game code, then input.
    engine.serve_changes();
    game.before(&mut World::new(engine));
    script(&mut World::new(engine));
    engine.serve_changes();
    engine.collect_input();
    lap("input", engine);

    // 3 to 6. Ends, activations, commits, and what running abilities do on this frame.
    engine.serve_ends();
    engine.serve_activations();
    engine.serve_signals();
    engine.serve_commits();
    engine.run_abilities();
    lap("abilities", engine);

    // 7. Bodies move. All hits are collected, and then all are resolved.
    engine.move_bodies();
    game.physics(&mut World::new(engine));
    lap("movement", engine);
    engine.fight();
    lap("hits", engine);

    // 8 to 10. Effects land and tick.
    engine.serve_effects();
    engine.tick_effects();
    lap("effects", engine);

    // 11. Events and waits, then deaths, spawns and scores.
    engine.serve_events();
    engine.check_waits();
    engine.serve_events();
    engine.run_flow();
    lap("events and flow", engine);

    // 12. Game code reads the outputs. What it asks for waits for the next frame.
    game.after(&mut World::new(engine));
    engine.check_late_requirements();
    engine.state.tidy();
    engine.state.header.frame = (engine.state.now() + 1).min(LAST_FRAME);
    lap("finish", engine);
}
