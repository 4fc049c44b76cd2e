//! Frame data, as measured: what the first two players did on each frame of the last exchange.

use std::collections::VecDeque;

use rollgas::rules::MovePart;
use rollgas::views::Stun;
use rollgas::{ActorView, Buttons, Catalog, Game, Player, View};

/// A pause of this many frames ends an exchange.
const EXCHANGE_GAP: usize = 20;
const KEPT_INPUTS: usize = 16;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum FrameState {
    #[default]
    Free,
    Startup,
    Active,
    Recovery,
    /// Performing a move that has no hits.
    Busy,
    Blockstun,
    Hitstun,
}

/// One line of the input history: consecutive frames with the same input.
#[derive(Clone)]
pub struct InputEntry {
    /// Each axis of the stick, as -1, 0 or 1.
    pub direction: [i8; 2],
    pub buttons: Buttons,
    pub frames: u32,
}

#[derive(Clone, Default)]
pub struct FrameMeter {
    /// Both players' states on each frame, oldest first. Frames on which both are in hitstop are
    /// left out, as in published frame data.
    pub cells: VecDeque<[FrameState; 2]>,
    /// The first player's inputs, newest first.
    pub inputs: VecDeque<InputEntry>,
    /// How many consecutive frames both players have been free.
    idle_frames: usize,
    frozen_next: bool,
}

impl FrameMeter {
    pub const LENGTH: usize = 90;

    pub(super) fn record<G: Game>(&mut self, view: View<'_, G>) {
        let players = [0, 1].map(|at| view.player(Player(at)));
        if let Some(first) = players[0] {
            self.record_input(first, view.catalog().rules().game.stick_threshold.unwrap_or(40));
        }
        let frozen_next = players.iter().flatten().all(|it| it.is_frozen());
        if std::mem::replace(&mut self.frozen_next, frozen_next) {
            return;
        }
        let cell = players.map(|it| it.map(|it| state(view.catalog(), it)).unwrap_or_default());
        if cell == [FrameState::Free; 2] {
            self.idle_frames += 1;
            return;
        }
        match std::mem::take(&mut self.idle_frames) {
            EXCHANGE_GAP.. => self.cells.clear(),
            gap => self.cells.extend(std::iter::repeat_n([FrameState::Free; 2], gap)),
        }
        self.cells.push_back(cell);
        self.cells.drain(..self.cells.len().saturating_sub(Self::LENGTH));
    }

    fn record_input<G: Game>(&mut self, actor: ActorView<'_, G>, threshold: u8) {
        let pad = actor.pad();
        let direction = [pad.move_x, pad.move_y]
            .map(|axis| if axis.unsigned_abs() >= threshold { axis.signum() } else { 0 });
        match self.inputs.front_mut() {
            Some(last) if (last.direction, last.buttons) == (direction, pad.buttons) => {
                last.frames += 1;
            }
            _ => self.inputs.push_front(InputEntry { direction, buttons: pad.buttons, frames: 1 }),
        }
        self.inputs.truncate(KEPT_INPUTS);
    }

    /// How many frames sooner the first player was free than the second, once both are, after
    /// an exchange that stunned one of them.
    pub fn advantage(&self) -> Option<i32> {
        let is_stun =
            |state: &FrameState| matches!(state, FrameState::Hitstun | FrameState::Blockstun);
        let last_stun = self.cells.iter().rposition(|cell| cell.iter().any(is_stun))?;
        let stunned = usize::from(is_stun(&self.cells[last_stun][1]));
        let contact = self.cells.range(..=last_stun).rposition(|cell| !is_stun(&cell[stunned]));
        let free = |side: usize| {
            let since = self.cells.range(contact.map_or(0, |before| before + 1)..);
            since.rev().skip_while(|cell| cell[side] == FrameState::Free).count() as i32
        };
        (self.idle_frames > 0).then(|| free(1) - free(0))
    }

    /// The startup, active and recovery frames of a player's last attack. Startup counts the
    /// first active frame, as published frame data does.
    pub fn last_attack(&self, side: usize) -> Option<[usize; 3]> {
        let last = self.cells.iter().rposition(|cell| cell[side] == FrameState::Active)?;
        let states = |from, to| self.cells.range(from..to).map(move |cell| cell[side]);
        let active = states(0, last + 1).rev().take_while(|&it| it == FrameState::Active).count();
        let startup =
            states(0, last + 1 - active).rev().take_while(|&it| it == FrameState::Startup);
        let recovery =
            states(last + 1, self.cells.len()).take_while(|&it| it == FrameState::Recovery);
        Some([startup.count() + 1, active, recovery.count()])
    }
}

fn state<G: Game>(catalog: &Catalog, actor: ActorView<'_, G>) -> FrameState {
    let is_winding_up = actor.animation().is_some_and(|playing| {
        let main_hits = super::section(catalog, &playing).into_iter().flat_map(super::main_hits);
        main_hits.filter_map(|hit| hit.frames).min().is_some_and(|[first, _]| playing.frame < first)
    });
    match (actor.body().and_then(|body| body.stun), actor.move_part()) {
        (Some(Stun::Block), _) => FrameState::Blockstun,
        (Some(_), _) => FrameState::Hitstun,
        (_, Some(MovePart::Startup)) => FrameState::Startup,
        (_, Some(_)) if is_winding_up => FrameState::Startup,
        (_, Some(MovePart::Active)) => FrameState::Active,
        (_, Some(_)) => FrameState::Recovery,
        _ if actor.animation().is_some() => FrameState::Busy,
        _ => FrameState::Free,
    }
}
