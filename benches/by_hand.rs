//! The usual hand-written GGRS game: heap collections, `Clone` to save, and bincode and xxh3 for
//! the checksum.

use serde::Serialize;
use twox_hash::XxHash3_64;

use crate::parts::{Abilities, Attributes, Effects, Tags};
use crate::peer::{Peer, RING, ring_index};
use crate::workload::{Values, WorkloadPeer, button};

#[derive(Clone, Default, Serialize)]
struct Actor {
    attributes: Attributes,
    tags: Tags,
    effects: Effects,
    abilities: Abilities,
}

#[derive(Clone, Serialize)]
pub struct State {
    frame: u32,
    actors: Vec<Actor>,
}

pub struct ByHand {
    pub state: State,
    /// GGRS's cells take a state by value, and give a clone back.
    cells: Vec<State>,
    serialised: Vec<u8>,
}

impl ByHand {
    pub fn new(actors: u16) -> Self {
        let state = State { frame: 1, actors: vec![Actor::default(); actors.into()] };
        Self { cells: vec![state.clone(); RING], state, serialised: Vec::new() }
    }

    pub fn checksum(&mut self) -> u64 {
        self.serialised.clear();
        bincode::serialize_into(&mut self.serialised, &self.state).expect("a vector has room");
        XxHash3_64::oneshot(&self.serialised)
    }
}

impl Peer for ByHand {
    fn frame(&self) -> u32 {
        self.state.frame
    }

    fn step(&mut self) {
        let now = self.state.frame;
        for (index, actor) in (0..).zip(&mut self.state.actors) {
            let Actor { attributes, tags, effects, abilities } = actor;
            if let Some(effect) = abilities.update(now, button(now, index), attributes, tags) {
                effects.apply(effect, now, attributes, tags);
            }
            effects.tick(now, attributes, tags);
        }
        self.state.frame += 1;
    }

    fn save(&mut self) -> u64 {
        self.cells[ring_index(self.state.frame)] = self.state.clone();
        self.checksum()
    }

    fn load(&mut self, frame: u32) {
        self.state = self.cells[ring_index(frame)].clone();
    }
}

impl WorkloadPeer for ByHand {
    fn values(&mut self) -> Vec<Values> {
        self.state.actors.iter().map(|it| it.attributes.values(&it.tags)).collect()
    }
}
