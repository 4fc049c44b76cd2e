//! Peers that know the match's key, and so can seal any packet that they like.

use std::cell::{Cell, RefCell};
use std::io;
use std::rc::Rc;
use std::time::Duration;

use rollgas::netplay::*;
use rollgas::{Catalog, Frames, Setup, Simulation};
use twox_hash::XxHash3_64;

use crate::brawl::pads;
use crate::harness::{Dice, fuzz};
use crate::mutate;
use crate::play::accepted;

const TICK: Duration = Duration::from_millis(16);
const FRAMES: u32 = 60;

struct Forger {
    inner: SimulatedTransport,
    address: u8,
    /// Each peer's nonce, as its greetings show it.
    nonces: Rc<RefCell<[[u8; 8]; 4]>>,
    knew_key: Rc<Cell<bool>>,
    dice: Dice,
    /// One packet in so many is forged.
    rarity: usize,
}

impl Transport for Forger {
    type Address = u8;

    fn send(&mut self, to: &u8, datagram: &[u8]) -> io::Result<()> {
        let (channel, mut body, nonces) =
            (datagram[0], datagram[5..].to_vec(), &mut *self.nonces.borrow_mut());
        let [from, receiver] = [self.address, *to].map(usize::from);
        let key = if channel == b'H' {
            nonces[from].copy_from_slice(&body[..8]);
            0
        } else {
            u64::from_le_bytes(nonces[from]).rotate_left(1) ^ u64::from_le_bytes(nonces[receiver])
        };
        let check = |body: &[u8]| (XxHash3_64::oneshot_with_seed(key, body) as u32).to_le_bytes();
        // After a forged greeting the two ends have other keys.
        if check(&body) != datagram[1..5] {
            return self.inner.send(to, datagram);
        }
        self.knew_key.set(self.knew_key.get() || channel != b'H');
        if self.dice.one_in(self.rarity) {
            let honest = body.clone();
            mutate::bytes(&mut body, &mut self.dice);
            // In the wire's coding, 252 starts a number of four bytes.
            if self.dice.one_in(3) {
                let at = self.dice.below(honest.len());
                let large = *self.dice.pick(&[u32::MAX, u32::MAX - 1, 1 << 31, 70_000]);
                body = [&honest[..at], &[252], &large.to_le_bytes(), &honest[at + 1..]].concat();
            }
        }
        self.inner.send(to, &[&[channel][..], &check(&body), &body].concat())
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(u8, usize)>> {
        self.inner.receive(buffer)
    }

    fn now(&self) -> Option<Duration> {
        self.inner.now()
    }
}

/// A forger can end or desync a match, but no peer may panic.
#[test]
fn packets() {
    let catalog = Catalog::parse(include_str!("../formats/rules.toml")).unwrap();
    fuzz(60, |dice| {
        let players = 2 + dice.below(2) as u8;
        let start = Simulation::new(catalog.clone(), Setup::players(players)).unwrap();
        let link = Conditions::default().latency(TICK * dice.below(5) as u32).loss_percent(5);
        let (network, nonces) = (SimulatedNetwork::new(link, 1), Rc::default());
        let knew_key = Rc::new(Cell::new(false));
        let (window, delay) = (*dice.pick(&[0, 8, 8]), dice.below(3) as u32);
        let mut join = |address: u8| {
            let seats =
                (0..players).map(|it| if it == address { Seat::Local } else { Seat::Remote(it) });
            let session = match address {
                0 => Session::players(seats).spectator(players),
                _ if address == players => Session::watching(0),
                _ => Session::players(seats),
            };
            let session = session.max_prediction(Frames(window)).input_delay(Frames(delay));
            let forger = Forger {
                inner: network.transport(address),
                address,
                nonces: Rc::clone(&nonces),
                knew_key: Rc::clone(&knew_key),
                dice: Dice::new(dice.below(1 << 30) as u64),
                rarity: *dice.pick(&[3, 30, 1000]),
            };
            let netplay =
                Netplay::new(&start, session.disconnect_timeout(TICK * 30), forger).unwrap();
            (start.clone(), netplay.until(|sim| sim.frame().0 >= FRAMES))
        };
        let mut peers: Vec<_> = (0..=players).map(&mut join).collect();
        let leaves = dice.below(3 * FRAMES as usize);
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
            network.advance(TICK);
        }
        knew_key.get() && peers.iter().any(|(_, netplay)| netplay.is_finished())
    });
}
