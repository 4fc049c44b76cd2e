//! The training dummy, which is the second player.

use rollgas::math::{Angle, Num};
use rollgas::rules::Guard;
use rollgas::{ActorView, ButtonId, Catalog, Game, Pad, Player, Simulation, View};

use super::local::Bots;

pub(super) const DUMMY: Player = Player(1);
/// The longest recording.
const MAX_SECONDS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub enum DummyMode {
    Stand,
    Crouch,
    Guard,
    Fight,
    /// The user controls the dummy, and the input is recorded.
    Record,
    PlayBack,
}

pub struct Dummy {
    pub mode: DummyMode,
    /// The recorded input, stored as if facing right so that it plays back from either side.
    pub recording: Vec<Pad>,
    /// The frame on which recording or playing back began.
    since: u32,
    bots: Bots,
}

impl Dummy {
    pub(super) fn new<G: Game>(sim: &Simulation<G>) -> Self {
        Self { mode: DummyMode::Stand, recording: Vec::new(), since: 0, bots: Bots::new(sim) }
    }

    pub(super) fn set_mode<G: Game>(&mut self, mode: DummyMode, sim: &Simulation<G>) {
        self.mode = mode;
        if mode == DummyMode::Record {
            self.recording.clear();
        }
        self.start_over(sim);
    }

    pub(super) fn start_over<G: Game>(&mut self, sim: &Simulation<G>) {
        self.since = sim.frame().0;
        self.reset_bot(sim);
    }

    /// Moves the start of playback back to `frame` at the latest, after the history was cut there.
    pub(super) fn clamp_start(&mut self, frame: u32) {
        self.since = self.since.min(frame);
    }

    /// Resets the bot. Its plans are tied to frame numbers, so they are invalid after a step back.
    pub(super) fn reset_bot<G: Game>(&mut self, sim: &Simulation<G>) {
        self.bots = Bots::new(sim);
    }

    pub(super) fn pad<G: Game>(&mut self, sim: &Simulation<G>) -> Pad {
        let Some(dummy) = sim.view().player(DUMMY) else { return Pad::default() };
        let mut still = Pad::default();
        still.aim_yaw = dummy.body().map_or(Angle::ZERO, |body| body.facing);
        match self.mode {
            DummyMode::Stand | DummyMode::Record => still,
            DummyMode::Crouch => still.stick(0, -127),
            DummyMode::Guard => guard(sim.view(), dummy, still),
            DummyMode::Fight => self.bots.pad_or_bot(sim, &[], DUMMY),
            DummyMode::PlayBack => {
                let played = sim.frame().0.saturating_sub(self.since) as usize;
                let at = played.checked_rem(self.recording.len());
                at.map_or(still, |at| mirror_for_facing(sim.view(), self.recording[at]))
            }
        }
    }

    /// Records the dummy's input, in record mode. Call it after each new frame.
    pub(super) fn record<G: Game>(&mut self, sim: &Simulation<G>) {
        let dummy = sim.view().player(DUMMY).filter(|_| self.mode == DummyMode::Record);
        let Some(dummy) = dummy else { return };
        // The simulation has already resolved opposite directions (SOCD) into the stick.
        let settled = dummy.pad().keys(false, false, false, false);
        self.recording.truncate(sim.frame().0.saturating_sub(self.since + 1) as usize);
        self.recording.push(mirror_for_facing(sim.view(), settled));
        if self.recording.len() >= MAX_SECONDS * sim.catalog().ticks_per_second().0 as usize {
            self.set_mode(DummyMode::PlayBack, sim);
        }
    }
}

/// In a side-on game, mirrors the stick while the dummy faces left.
fn mirror_for_facing<G: Game>(view: View<'_, G>, pad: Pad) -> Pad {
    let body = view.player(DUMMY).and_then(|dummy| dummy.body());
    let faces_left = body.is_some_and(|body| body.facing.cos() < Num::ZERO);
    match view.catalog().rules().combat.side_on && faces_left {
        true => pad.stick(pad.move_x.saturating_neg(), pad.move_y),
        false => pad,
    }
}

/// The pad that guards: the button that gives the guard tag, or else holding back. It crouches for
/// lows.
fn guard<G: Game>(view: View<'_, G>, dummy: ActorView<'_, G>, still: Pad) -> Pad {
    let rules = view.catalog().rules();
    let attack = view.player(Player(0)).and_then(|attacker| attacker.animation());
    let section = attack.and_then(|it| super::section(view.catalog(), &it));
    let is_low = section.is_some_and(|it| it.hits.iter().any(|hit| hit.guard == Guard::Low));
    let down = if is_low && rules.combat.side_on { -127 } else { 0 };
    let is_threatened = attack.is_some() || view.projectiles().next().is_some();
    match guard_button(view.catalog(), dummy) {
        Some(button) => still.stick(0, down).holding(button),
        None if rules.combat.hold_back_to_guard && is_threatened => {
            mirror_for_facing(view, still.stick(-127, down))
        }
        None => still,
    }
}

fn guard_button<G: Game>(catalog: &Catalog, dummy: ActorView<'_, G>) -> Option<ButtonId> {
    let guard = catalog.id(catalog.rules().combat.guard_tag.as_ref()?).ok()?;
    let is_guard = |tag: &String| catalog.id(tag).is_ok_and(|tag| catalog.tag_matches(tag, guard));
    let owns_guard = |ability| {
        let ability = catalog.rules().abilities.get(catalog.name(ability));
        ability.is_some_and(|it| it.owned_tags.iter().any(is_guard))
    };
    dummy.abilities().filter(|it| owns_guard(it.ability)).find_map(|it| it.input)
}
