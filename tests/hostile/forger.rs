//! A match in memory whose peers are dishonest: each can change a packet before it is sealed, and
//! a datagram afterwards.

use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rollgas::netplay::*;
use rollgas::{Catalog, Frames, Player, Setup, Simulation};

use crate::brawl::pads;
use crate::dice::Dice;
use crate::play::accepted;
use crate::samples::command;

const TICK: Duration = Duration::from_millis(16);
const FRAMES: u32 = 90;
/// Up to three founders, a spectator from the start, a newcomer and a spectator from the present.
pub const PEERS: usize = 6;
const SPECTATOR: u8 = 3;
const NEWCOMER: u8 = 4;
const LIVE_SPECTATOR: u8 = 5;

/// Bytes on their way from a peer.
pub struct Packet<'a> {
    pub from: u8,
    /// Whether this is a whole datagram, which may be of a handshake, rather than a plaintext.
    pub is_datagram: bool,
    pub body: &'a mut Vec<u8>,
}

/// Encodes `value` as packets do: seven bits to a byte, lowest first, padded here to five bytes.
pub fn varint(value: u32) -> [u8; 5] {
    std::array::from_fn(|at| (value >> (7 * at)) as u8 & 0x7F | if at < 4 { 0x80 } else { 0 })
}

struct Forger<F> {
    inner: SimulatedTransport,
    address: u8,
    tamper: Arc<Mutex<F>>,
}

impl<F: FnMut(Packet<'_>) + 'static> Transport for Forger<F> {
    type Address = u8;

    fn send(&mut self, to: &u8, datagram: &[u8]) -> io::Result<()> {
        let body = &mut datagram.to_vec();
        // A poisoned lock means that a panic is on its way up already.
        if let Ok(mut tamper) = self.tamper.lock() {
            tamper(Packet { from: self.address, is_datagram: true, body });
        }
        self.inner.send(to, body)
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(u8, usize)>> {
        self.inner.receive(buffer)
    }

    fn now(&self) -> Option<Duration> {
        self.inner.now()
    }

    fn address_to_bytes(&self, address: &u8) -> Option<Vec<u8>> {
        self.inner.address_to_bytes(address)
    }

    fn address_from_bytes(&self, bytes: &[u8]) -> Option<u8> {
        self.inner.address_from_bytes(bytes)
    }
}

/// Plays a match with a join, a departure, commands and a vote, and says whether a peer reached its
/// last frame. `tamper` can end or desync the match, but no peer may panic.
pub fn play(
    catalog: &Catalog,
    dice: &mut Dice,
    tamper: impl FnMut(Packet<'_>) + Send + 'static,
) -> bool {
    let founders = 2 + dice.below(2) as u8;
    let start = Simulation::new(catalog.clone(), Setup::players(founders + 1)).unwrap();
    let link = Conditions::default().latency(TICK * dice.below(4) as u32).loss_percent(5);
    let (network, tamper) = (SimulatedNetwork::new(link, 1), Arc::new(Mutex::new(tamper)));
    let (window, delay) =
        (*dice.pick(&[0, 8, 8, MAX_PREDICTION.0]), *dice.pick(&[0, 1, 2, MAX_INPUT_DELAY.0]));
    let join = |address: u8| {
        let seat = |at| if at == address { Seat::Local } else { Seat::Remote(at) };
        let seats = (0..founders).map(seat).chain([Seat::Empty]);
        let session = match address {
            0 => Session::players(seats).spectator(SPECTATOR),
            SPECTATOR => Session::watching(0),
            NEWCOMER => Session::joining([Player(founders)], [0]),
            LIVE_SPECTATOR => Session::watching_live(0),
            _ => Session::players(seats),
        };
        let session = session.max_prediction(Frames(window)).input_delay(Frames(delay));
        let session = session.history(Frames(0)).disconnect_timeout(TICK * 30);
        let forger = Forger { inner: network.transport(address), address, tamper: tamper.clone() };
        let tamper = tamper.clone();
        let netplay = Netplay::new(&start, session, forger).unwrap().with_forgery(move |body| {
            if let Ok(mut tamper) = tamper.lock() {
                tamper(Packet { from: address, is_datagram: false, body });
            }
        });
        (start.clone(), netplay.until(|sim| sim.frame().0 >= FRAMES))
    };
    let mut peers: Vec<_> = (0..founders).chain([SPECTATOR]).map(join).collect();
    let [arrives, leaves, votes] = [30, 2 * FRAMES, 2 * FRAMES].map(|it| dice.below(it as usize));
    let is_silent = dice.one_in(2);
    for tick in 0..3 * FRAMES as usize {
        if tick == arrives {
            peers.extend([NEWCOMER, LIVE_SPECTATOR].map(join));
        }
        // A goodbye has packets of its own, and so does the ballot after a silence.
        if tick == leaves && is_silent {
            let cut = Conditions::default().loss_percent(100);
            (0..PEERS as u8).for_each(|to| network.set_route(1, to, cut));
        } else if tick == leaves && peers.len() > 2 {
            peers.remove(1);
        }
        if tick == votes {
            peers.iter_mut().take(2).for_each(|it| it.1.disconnect(Player(founders)));
        }
        peers.retain_mut(|(sim, netplay)| step(sim, netplay, tick).is_some());
        if tick > arrives && peers.iter().all(|(_, netplay)| netplay.is_finished()) {
            break;
        }
        network.advance(TICK);
    }
    // A newcomer's replay is made of what the others sent.
    peers.iter().for_each(|(sim, netplay)| _ = accepted(netplay.replay(sim)));
    peers.iter().any(|(sim, netplay)| netplay.is_finished() && sim.frame().0 == FRAMES)
}

/// One tick of a peer, which also gives commands and admits whoever asks.
pub fn step(sim: &mut Simulation, netplay: &mut Netplay, tick: usize) -> Option<()> {
    let (all, local) = (pads(sim), netplay.local_players());
    let own: Vec<_> =
        local.iter().map(|it| all.get(usize::from(it.0)).copied()).collect::<Option<_>>()?;
    if let Some(&player) = local.first().filter(|_| tick.is_multiple_of(7)) {
        accepted(sim.command(player, command(sim, tick / 7)))?;
    }
    for event in accepted(netplay.advance(sim, &own))? {
        if let Event::JoinRequested { key, .. } = event {
            netplay.admit(key);
        }
    }
    Some(())
}
