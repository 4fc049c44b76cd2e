//! The frame, from top to bottom. The numbers are those of the manual's "The frame".

use std::ops::{Deref, DerefMut};

use crate::sim::combat::Combat;
use crate::sim::flow::Flow;
use crate::sim::gas::Gas;
use crate::state::{Keys, LAST_FRAME, State, owner};

/// The outermost context, which may write anything. The frame, the game's code and the loading
/// of a save work through it.
pub(crate) struct Engine<'a> {
    flow: Flow<'a>,
    keys: Keys,
}

impl<'a> Engine<'a> {
    #[inline(always)]
    pub fn new(gas: Gas<'a>, keys: Keys) -> Self {
        Self { flow: Flow::new(Combat::new(gas, keys.combat), keys.flow), keys }
    }

    #[inline(always)]
    pub fn reborrow(&mut self) -> Engine<'_> {
        let keys = self.keys;
        Engine::new(self.flow.reborrow(), keys)
    }

    #[inline(always)]
    pub fn state_mut(&mut self) -> &mut State {
        self.flow.state.unlock(self.keys)
    }
}

impl<'a> Deref for Engine<'a> {
    type Target = Flow<'a>;

    #[inline(always)]
    fn deref(&self) -> &Flow<'a> {
        &self.flow
    }
}

impl DerefMut for Engine<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.flow
    }
}

/// The points in a frame at which the game's own code runs.
#[derive(Clone, Copy)]
pub(crate) enum Hook {
    Input,
    Before,
    Physics,
    After,
}

/// Plays one frame. `lap` is called as each phase ends, with the phase's name.
pub(crate) fn step(
    engine: &mut Engine<'_>,
    mut game: impl FnMut(Hook, &mut Engine<'_>),
    mut lap: impl FnMut(&'static str, &Engine<'_>),
) {
    engine.scratch.clear_outputs();
    engine.state_mut().find_due();
    engine.check_sleepers_level();
    engine.claim_triggers();
    game(Hook::Input, engine);

    // 1. Timelines move on, abilities whose time is up end, and stuns wear off.
    engine.hasten_cooldowns();
    engine.advance_abilities();
    engine.prepare_bodies();
    engine.begin_flow();
    lap("timelines", engine);

    // 2. Last frame's requests, then game code, then input.
    engine.serve_changes();
    game(Hook::Before, engine);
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
    game(Hook::Physics, engine);
    lap("movement", engine);
    engine.run_combat();
    lap("hits", engine);

    // 8 to 10. Effects land and tick.
    engine.serve_effects();
    engine.update_auras();
    engine.tick_effects();
    lap("effects", engine);

    // 11. Events and waits, then deaths, spawns and scores.
    engine.catch_up_deferred();
    engine.serve_events();
    engine.check_waits();
    engine.serve_events();
    engine.run_flow();
    lap("events and flow", engine);

    // 12. Game code reads the outputs. What it asks for waits for the next frame.
    game(Hook::After, engine);
    engine.check_late_requirements();
    // An aura may have ended, or a body died or respawned, since auras were updated.
    engine.update_auras();
    engine.check_late_requirements();
    engine.clear_doorways();
    engine.book_pauses();
    engine.put_to_sleep();
    let state = engine.state_mut();
    state.write::<owner::Gas>().header().frame = (state.now() + 1).min(LAST_FRAME);
    lap("finish", engine);
}
