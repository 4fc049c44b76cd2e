//! A ring buffer of a session's recent frames: their inputs, checksums and confirmed states.

use crate::api::Game;
use crate::base::command::Command;
use crate::base::ids::{Frame, Player};
use crate::base::pad::Input;
use crate::state::{Checksum, Snapshot};

/// A confirmed frame: every player's real input for it has arrived, so no rollback can change it.
#[derive(Debug)]
#[non_exhaustive]
pub struct ConfirmedFrame<'a, X = ()> {
    /// The frame's number.
    pub frame: Frame,
    /// Every player's input.
    pub inputs: &'a [Input<X>],
    /// The players' commands, in order of player.
    pub commands: &'a [(Player, Command)],
    /// The checksum of the state after this frame.
    pub checksum: Checksum,
    /// The state after this frame.
    pub snapshot: &'a Snapshot,
}

pub(super) struct Slot<X> {
    /// How many steps of the session led to this state. `None` while the slot is unused.
    steps: Option<u32>,
    /// The inputs of the step that produced this state.
    inputs: Vec<Input<X>>,
    pub checksum: Checksum,
    /// The state, once it is confirmed. Until then this holds an earlier one.
    pub snapshot: Snapshot,
}

impl<X> Slot<X> {
    /// The state that `frame` starts from, if the slot has been confirmed as that.
    pub fn state_before(&self, frame: Frame) -> Option<&Snapshot> {
        Some(&self.snapshot).filter(|it| it.frame() == frame)
    }

    /// The slot as the end of a confirmed frame.
    pub fn as_frame(&self, frame: Frame) -> Option<ConfirmedFrame<'_, X>> {
        let snapshot = self.state_before(Frame(frame.0 + 1))?;
        Some(ConfirmedFrame {
            frame,
            inputs: &self.inputs,
            commands: &snapshot.commands,
            checksum: self.checksum,
            snapshot,
        })
    }
}

pub(super) struct FrameRing<G: Game>(Vec<Slot<G::Input>>);

impl<G: Game> FrameRing<G> {
    /// A ring of `length` frames, holding `start` as step 0.
    pub fn new(start: &Snapshot, players: usize, length: u32) -> Self {
        let slot = |index| Slot {
            steps: (index == 0).then_some(0),
            inputs: Vec::with_capacity(players),
            checksum: start.checksum(),
            snapshot: start.clone(),
        };
        Self((0..length).map(slot).collect())
    }

    pub fn len(&self) -> u32 {
        self.0.len() as u32
    }

    pub fn get(&self, steps: u32) -> Option<&Slot<G::Input>> {
        Some(&self.0[steps as usize % self.0.len()]).filter(|slot| slot.steps == Some(steps))
    }

    pub fn get_mut(&mut self, steps: u32) -> Option<&mut Slot<G::Input>> {
        let index = steps as usize % self.0.len();
        Some(&mut self.0[index]).filter(|slot| slot.steps == Some(steps))
    }

    pub fn save(&mut self, steps: u32, checksum: Checksum, inputs: &[Input<G::Input>]) {
        let index = steps as usize % self.0.len();
        let slot = &mut self.0[index];
        slot.inputs.clear();
        slot.inputs.extend_from_slice(inputs);
        (slot.steps, slot.checksum) = (Some(steps), checksum);
    }
}
