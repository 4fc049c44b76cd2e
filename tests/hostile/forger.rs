//! A match in memory whose peers know its key, and so can seal any packet that they like.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::time::Duration;

use rollgas::netplay::*;
use rollgas::{Catalog, Frames, Setup, Simulation};
use twox_hash::XxHash3_64;

use crate::brawl::pads;
use crate::dice::Dice;
use crate::play::accepted;

const TICK: Duration = Duration::from_millis(16);
const FRAMES: u32 = 60;

/// A datagram on its way, without its check.
pub struct Packet {
    pub from: u8,
    pub to: u8,
    pub channel: u8,
    pub body: Vec<u8>,
}

/// Encodes `value` as packets do: seven bits to a byte, lowest first, padded here to five bytes.
pub fn varint(value: u32) -> [u8; 5] {
    std::array::from_fn(|at| (value >> (7 * at)) as u8 & 0x7F | if at < 4 { 0x80 } else { 0 })
}

struct Secrets<F> {
    /// Each peer's nonce, as its greetings show it.
    nonces: [[u8; 8]; 4],
    knew_key: bool,
    tamper: F,
}

struct Forger<F> {
    inner: SimulatedTransport,
    address: u8,
    secrets: Rc<RefCell<Secrets<F>>>,
}

impl<F: FnMut(&mut Packet) + 'static> Transport for Forger<F> {
    type Address = u8;

    fn send(&mut self, to: &u8, datagram: &[u8]) -> io::Result<()> {
        let Secrets { nonces, knew_key, tamper } = &mut *self.secrets.borrow_mut();
        let (from, channel, body) = (self.address, datagram[0], datagram[5..].to_vec());
        let mut packet = Packet { from, to: *to, channel, body };
        if channel == b'H' {
            nonces[usize::from(from)].copy_from_slice(&packet.body[..8]);
        }
        let check = |packet: &Packet| {
            let [sender, receiver] =
                [packet.from, packet.to].map(|it| u64::from_le_bytes(nonces[usize::from(it)]));
            let key = if packet.channel == b'H' { 0 } else { sender.rotate_left(1) ^ receiver };
            (XxHash3_64::oneshot_with_seed(key, &packet.body) as u32).to_le_bytes()
        };
        // After a forged greeting the two ends have other keys.
        if check(&packet) != datagram[1..5] {
            return self.inner.send(to, datagram);
        }
        *knew_key |= channel != b'H';
        tamper(&mut packet);
        self.inner.send(to, &[&[packet.channel][..], &check(&packet), &packet.body].concat())
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(u8, usize)>> {
        self.inner.receive(buffer)
    }

    fn now(&self) -> Option<Duration> {
        self.inner.now()
    }
}

/// Plays two or three peers and a spectator, and says whether one of them reached the end.
/// `tamper` can end or desync the match, but no peer may panic.
pub fn play(catalog: &Catalog, dice: &mut Dice, tamper: impl FnMut(&mut Packet) + 'static) -> bool {
    let players = 2 + dice.below(2) as u8;
    let start = Simulation::new(catalog.clone(), Setup::players(players)).unwrap();
    let link = Conditions::default().latency(TICK * dice.below(5) as u32).loss_percent(5);
    let network = SimulatedNetwork::new(link, 1);
    let secrets = Rc::new(RefCell::new(Secrets { nonces: [[0; 8]; 4], knew_key: false, tamper }));
    let (window, delay) =
        (*dice.pick(&[0, 8, 8, MAX_PREDICTION.0]), *dice.pick(&[0, 1, 2, MAX_INPUT_DELAY.0]));
    let join = |address: u8| {
        let seats =
            (0..players).map(|it| if it == address { Seat::Local } else { Seat::Remote(it) });
        let session = match address {
            0 => Session::players(seats).spectator(players),
            _ if address == players => Session::watching(0),
            _ => Session::players(seats),
        };
        let session = session.max_prediction(Frames(window)).input_delay(Frames(delay));
        let session = session.history(Frames(0)).disconnect_timeout(TICK * 30);
        let forger =
            Forger { inner: network.transport(address), address, secrets: secrets.clone() };
        let netplay = Netplay::new(&start, session, forger).unwrap();
        (start.clone(), netplay.until(|sim| sim.frame().0 >= FRAMES))
    };
    let mut peers: Vec<_> = (0..=players).map(join).collect();
    let leaves = dice.below(2 * FRAMES as usize);
    for tick in 0..4 * FRAMES as usize {
        // A departure has packets of its own.
        if tick == leaves && peers.len() > 2 {
            peers.remove(1);
        }
        peers.retain_mut(|(sim, netplay)| {
            let all = pads(sim);
            let own: Vec<_> =
                netplay.local_players().iter().map(|it| all[usize::from(it.0)]).collect();
            accepted(netplay.advance(sim, &own)).is_some()
        });
        if peers.iter().all(|(_, netplay)| netplay.is_finished()) {
            break;
        }
        network.advance(TICK);
    }
    secrets.borrow().knew_key && peers.iter().any(|(_, netplay)| netplay.is_finished())
}
