//! Two peers of one match, over a simulated link.

use std::time::Duration;

use rollgas::netplay::{Conditions, Seat, Session, SimulatedNetwork};
use rollgas::{Frames, Game, InputLog, Simulation};

use super::local::Bots;
use super::{GameSource, HeldPads, MatchHistory, Peer};
use crate::node::Node;
use crate::{Error, MatchOptions};

/// Neither peer can leave, so silence only means packet loss and must not end the match.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(3600);

/// The settings of the Rollback view's sliders.
#[derive(Clone, Copy)]
pub struct LinkSettings {
    pub latency_ms: u16,
    pub jitter_ms: u16,
    pub loss_percent: u8,
    pub input_delay: u32,
    pub lockstep: bool,
}

impl Default for LinkSettings {
    fn default() -> Self {
        Self { latency_ms: 80, jitter_ms: 20, loss_percent: 5, input_delay: 1, lockstep: false }
    }
}

pub struct Pair<G: Game> {
    /// The two peers. The first has player 0, and the second has the rest.
    pub peers: [Peer<G>; 2],
    pub confirmed: MatchHistory<G>,
    network: SimulatedNetwork,
    /// The settings when the peers connected.
    connected_with: LinkSettings,
    bots: Bots,
}

impl<G: Game> Pair<G> {
    pub fn new(source: &GameSource, link: LinkSettings) -> Result<Self, Error> {
        let start = source.start(None)?;
        if start.setup().player_count() < 2 {
            return Err("two peers need a game for two players".into());
        }
        let (network, peers) = connect(&start, &link)?;
        let bots = Bots::new(&start);
        Ok(Self {
            peers,
            confirmed: MatchHistory::new(start, Vec::new()),
            network,
            connected_with: link,
            bots,
        })
    }

    pub fn tick(&mut self, held: &HeldPads, link: &LinkSettings) -> Result<(), Error> {
        // A session's prediction window is fixed, so start a new one from the confirmed state.
        if link.lockstep != self.connected_with.lockstep {
            (self.network, self.peers) = connect(self.confirmed.simulation(), link)?;
            self.connected_with = *link;
        }
        let conditions = Conditions::default()
            .latency(Duration::from_millis(link.latency_ms.into()))
            .jitter(Duration::from_millis(link.jitter_ms.into()))
            .loss_percent(i32::from(link.loss_percent));
        self.network.set_route(0, 1, conditions);
        self.network.set_route(1, 0, conditions);
        for peer in &mut self.peers {
            peer.node.netplay.set_input_delay(Frames(link.input_delay))?;
            peer.tick(|sim, player| self.bots.pad_or_bot(sim, held, player))?;
        }
        self.confirmed.follow(self.peers[0].netplay());
        let rate = self.confirmed.simulation().catalog().ticks_per_second();
        self.network.advance(Duration::from_secs(1) / rate.0);
        Ok(())
    }
}

fn connect<G: Game>(
    start: &Simulation<G>,
    link: &LinkSettings,
) -> Result<(SimulatedNetwork, [Peer<G>; 2]), Error> {
    let network = SimulatedNetwork::new(Conditions::default(), start.setup().seed_value());
    let mut options = MatchOptions::default().play;
    (options.input_delay, options.lockstep) = (link.input_delay, link.lockstep);
    let peer = |address: u8| {
        let seat =
            |at: u8| if at.min(1) == address { Seat::Local } else { Seat::Remote(at.min(1)) };
        let session = (options
            .configure(Session::players((0..start.setup().player_count()).map(seat))))
        .handshake_timeout(SILENCE_TIMEOUT)
        .disconnect_timeout(SILENCE_TIMEOUT);
        let (name, transport) = (format!("peer {address}"), network.transport(address));
        Node::new(name, start, InputLog::MAX_FRAMES, &options, session, transport).map(Peer::new)
    };
    let peers = [peer(0)?, peer(1)?];
    Ok((network, peers))
}
