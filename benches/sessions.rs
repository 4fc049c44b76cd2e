//! A whole tick of an online match between two peers, which is what a player pays: a `Netplay` over
//! rollgas, and a plain GGRS session over the hand-written game.
//!
//! Each player's input changes on every frame, so every prediction is wrong and every tick rolls back.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ggrs::{GgrsRequest, Message, NonBlockingSocket, P2PSession, PlayerType, SessionBuilder};
use rollgas::netplay::{Conditions, Netplay, Seat, Session, SimulatedNetwork};
use rollgas::{Game, Pad, Simulation};

use crate::by_hand::{ByHand, State};
use crate::peer::{DEPTH, Peer};

const TICK: Duration = Duration::from_millis(16);
/// The ticks that a packet is on its way, which makes a tick one restore and [`DEPTH`] steps.
const DELAY: u32 = DEPTH - 1;
const WARM_UP_TICKS: u32 = 600;

pub trait TwoPeers {
    /// Plays one tick of each peer.
    fn tick(&mut self);
    /// How many steps the two have played in all, first runs and reruns.
    fn steps(&self) -> u64;

    fn warm_up(&mut self) {
        (0..WARM_UP_TICKS).for_each(|_| self.tick());
    }
}

pub struct Ours<G: Game> {
    network: SimulatedNetwork,
    peers: [(Netplay<G>, Simulation<G>); 2],
}

impl<G: Game> Ours<G> {
    /// Two peers that start from `sim`. Its first player is at one, and the rest at the other.
    pub fn new(sim: Simulation<G>) -> Self {
        let network = SimulatedNetwork::new(Conditions::default().latency(TICK * DELAY), 1);
        let players = sim.setup().player_count();
        let peers = [(0, sim.clone()), (1, sim)].map(|(address, sim)| {
            let seat = |player: u8| match player.min(1) {
                home if home == address => Seat::Local,
                home => Seat::Remote(home),
            };
            let session = Session::players((0..players).map(seat));
            (Netplay::new(&sim, session, network.transport(address)).expect("the seats fit"), sim)
        });
        Self { network, peers }
    }
}

impl<G: Game> TwoPeers for Ours<G> {
    fn tick(&mut self) {
        for (netplay, sim) in &mut self.peers {
            let inputs = [Pad::default().stick(sim.frame().0 as i8, 0).into(); 4];
            let inputs = &inputs[..netplay.local_players().len()];
            netplay.advance(sim, inputs).expect("the link is good");
        }
        self.network.advance(TICK);
    }

    fn steps(&self) -> u64 {
        self.peers.iter().map(|it| it.0.stats().resimulated() + u64::from(it.1.frame().0)).sum()
    }
}

struct Config;

impl ggrs::Config for Config {
    type Input = u8;
    type InputPredictor = ggrs::PredictRepeatLast;
    type State = State;
    type Address = usize;
}

/// The tick, and the messages on their way to each peer with the ticks on which they arrive.
#[derive(Default)]
struct Wires(u32, [VecDeque<(u32, Message)>; 2]);

struct Socket(usize, Arc<Mutex<Wires>>);

impl NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &Message, &to: &usize) {
        let Wires(now, queues) = &mut *self.1.lock().expect("nothing panics");
        queues[to].push_back((*now + DELAY, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        let Wires(now, queues) = &mut *self.1.lock().expect("nothing panics");
        let arrived = queues[self.0].partition_point(|it| it.0 <= *now);
        queues[self.0].drain(..arrived).map(|it| (1 - self.0, it.1)).collect()
    }
}

/// The usual GGRS loop. Its packets are neither encoded nor encrypted.
pub struct Plain {
    wires: Arc<Mutex<Wires>>,
    peers: [(P2PSession<Config>, ByHand); 2],
    steps: u64,
}

impl Plain {
    pub fn new(actors: u16) -> Self {
        let wires = Arc::default();
        let peers = [0, 1].map(|own| {
            let session = SessionBuilder::new()
                .with_max_prediction_window(DEPTH as usize + 1)
                .add_player(PlayerType::Local, own)
                .and_then(|it| it.add_player(PlayerType::Remote(1 - own), 1 - own))
                .and_then(|it| it.start_p2p_session(Socket(own, Arc::clone(&wires))));
            (session.expect("the seats fit"), ByHand::new(actors))
        });
        Self { wires, peers, steps: 0 }
    }
}

impl TwoPeers for Plain {
    fn tick(&mut self) {
        for (own, (session, game)) in self.peers.iter_mut().enumerate() {
            let input = session.current_frame() as u8;
            session.add_local_input(own, input).expect("the player is local");
            // It fails until the peers have met.
            for request in session.advance_frame().unwrap_or_default() {
                match request {
                    GgrsRequest::SaveGameState { cell, frame } => {
                        cell.save(frame, Some(game.state.clone()), Some(game.checksum().into()));
                    }
                    GgrsRequest::LoadGameState { cell, .. } => {
                        game.state = cell.load().expect("it was saved");
                    }
                    GgrsRequest::AdvanceFrame { .. } => {
                        game.step();
                        self.steps += 1;
                    }
                }
            }
            session.events().for_each(drop);
        }
        self.wires.lock().expect("nothing panics").0 += 1;
    }

    fn steps(&self) -> u64 {
        self.steps
    }
}
