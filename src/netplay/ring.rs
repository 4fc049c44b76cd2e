//! A ring buffer of the most recent snapshots, which reuses their memory.

use crate::api::{Game, Simulation};
use crate::base::ids::Frame;
use crate::base::pad::Input;
use crate::state::{Checksum, Snapshot};

/// A frame that no rollback can change.
#[derive(Debug)]
#[non_exhaustive]
pub struct ConfirmedFrame<'a, X = ()> {
    /// The frame's number.
    pub frame: Frame,
    /// Every player's input.
    pub inputs: &'a [Input<X>],
    /// The checksum of the state after this frame.
    pub checksum: Checksum,
    /// The state after this frame.
    pub snapshot: &'a Snapshot,
}

pub(super) struct Slot<X> {
    /// How many steps of the session led to this state. `None` while the slot is unused.
    steps: Option<u32>,
    pub snapshot: Snapshot,
    /// The inputs of the step that produced this state.
    pub inputs: Vec<Input<X>>,
    /// The snapshot's checksum. It is computed on demand, since most predicted states are
    /// discarded.
    checksum: Option<Checksum>,
}

impl<X> Slot<X> {
    pub fn checksum(&mut self) -> Checksum {
        *self.checksum.get_or_insert_with(|| self.snapshot.checksum())
    }

    /// The slot as a confirmed frame. `None` until [`checksum`](Self::checksum) has been called.
    pub fn as_frame(&self, frame: Frame) -> Option<ConfirmedFrame<'_, X>> {
        let (inputs, snapshot) = (&self.inputs[..], &self.snapshot);
        Some(ConfirmedFrame { frame, inputs, checksum: self.checksum?, snapshot })
    }
}

pub(super) struct SnapshotRing<G: Game>(Vec<Slot<G::Input>>);

impl<G: Game> SnapshotRing<G> {
    /// A ring of `length` states, holding `sim`'s as step 0.
    pub fn new(sim: &Simulation<G>, players: usize, length: u32) -> Self {
        let slot = |index| Slot {
            steps: (index == 0).then_some(0),
            snapshot: sim.snapshot(),
            inputs: Vec::with_capacity(players),
            checksum: None,
        };
        Self((0..length).map(slot).collect())
    }

    pub fn get(&self, steps: u32) -> Option<&Slot<G::Input>> {
        Some(&self.0[steps as usize % self.0.len()]).filter(|slot| slot.steps == Some(steps))
    }

    pub fn get_mut(&mut self, steps: u32) -> Option<&mut Slot<G::Input>> {
        let index = steps as usize % self.0.len();
        Some(&mut self.0[index]).filter(|slot| slot.steps == Some(steps))
    }

    pub fn save(&mut self, steps: u32, sim: &Simulation<G>, inputs: &[Input<G::Input>]) {
        let index = steps as usize % self.0.len();
        let slot = &mut self.0[index];
        sim.save(&mut slot.snapshot);
        slot.inputs.clear();
        slot.inputs.extend_from_slice(inputs);
        (slot.steps, slot.checksum) = (Some(steps), None);
    }
}
