//! One peer, and what each of its recent ticks did.

use std::collections::VecDeque;

use rollgas::ledger::Change;
use rollgas::netplay::{Event, Netplay};
use rollgas::{Game, Pad, Player, Simulation};

use super::Sparks;
use crate::node::Node;
use crate::{Error, text};

#[derive(Clone, Copy)]
pub struct Tick {
    /// How many frames were simulated again.
    pub depth: u64,
    pub stalled: bool,
    pub cancelled_a_cue: bool,
}

pub struct Peer<G: Game> {
    pub(super) node: Node<G>,
    pub sparks: Sparks,
    /// The recent ticks, oldest first.
    pub ticks: VecDeque<Tick>,
    pub cancelled_cues: usize,
    pub connected: bool,
    pub desync: bool,
    /// A description of the latest network event.
    pub last_event: Option<String>,
}

impl<G: Game> Peer<G> {
    /// How many ticks are kept.
    pub const HISTORY: usize = 240;

    pub(super) fn new(node: Node<G>) -> Self {
        Self {
            node,
            sparks: Sparks::default(),
            ticks: VecDeque::new(),
            cancelled_cues: 0,
            connected: false,
            desync: false,
            last_event: None,
        }
    }

    pub fn simulation(&self) -> &Simulation<G> {
        &self.node.sim
    }

    pub fn netplay(&self) -> &Netplay<G> {
        &self.node.netplay
    }

    /// Plays one tick. `pad` gives a local player's input from this peer's state.
    pub(super) fn tick(
        &mut self,
        pad: impl FnMut(&Simulation<G>, Player) -> Pad,
    ) -> Result<(), Error> {
        let before = self.netplay().stats().clone();
        let events = self.node.tick(pad)?;

        let notices = events.iter().filter_map(|event| match event {
            Event::Notice(notice) => Some(notice),
            _ => None,
        });
        let cancelled = notices.clone().filter(|it| it.change == Change::Cancelled).count();
        self.sparks.follow(self.node.sim.view(), notices);
        self.cancelled_cues += cancelled;
        self.connected |= events.contains(&Event::Connected);
        self.desync |= events.iter().any(|event| matches!(event, Event::Desync { .. }));
        self.last_event =
            events.iter().rev().find_map(text::describe_event).or(self.last_event.take());

        let stats = self.node.netplay.stats();
        if self.ticks.len() == Self::HISTORY {
            self.ticks.pop_front();
        }
        self.ticks.push_back(Tick {
            depth: stats.resimulated().saturating_sub(before.resimulated()),
            stalled: stats.stalls > before.stalls,
            cancelled_a_cue: cancelled > 0,
        });
        Ok(())
    }
}
