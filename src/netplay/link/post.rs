//! Sealed datagrams to and from known contacts: the handshake, ping and silence.

use std::{
    hash::{BuildHasher, RandomState},
    io,
    time::Duration,
};

use super::{
    port::Port,
    terms::{Offer, Terms},
    wire::{self, Body, Envelope, HANDSHAKE, Hello, MATCH, PROTOCOL_VERSION},
};
use crate::netplay::{MAX_DATAGRAM, Mismatch, Term, Traffic};

const HELLO_INTERVAL: Duration = Duration::from_millis(50);
/// A flood must not keep the game from its frame.
const MAX_DATAGRAMS_PER_POLL: usize = 4096;
/// Nothing acknowledges a last word, so it is said several times.
pub(super) const LAST_WORD_COPIES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Standing {
    Unknown,
    Agreed {
        nonce: [u8; 8],
    },
    Refused(Mismatch),
    /// Nothing more is sent or read.
    Closed,
}

pub(super) struct Contact {
    /// The players there, a bit each. A spectator has none, and is never called first.
    pub seats: u8,
    pub standing: Standing,
    pub ping: Option<Duration>,
    heard: Duration,
    /// Its newest `Envelope::sent`, and when that came.
    stamp: Option<(u32, Duration)>,
}

pub(super) struct Post {
    port: Box<dyn Port>,
    terms: Terms,
    seats: u8,
    nonce: [u8; 8],
    pub contacts: Vec<Contact>,
    pub traffic: Traffic,
    /// Whether the handshake is over, so that nobody who agreed can be replaced.
    connected: bool,
    opened: Option<Duration>,
    now: Duration,
    next_hello: Duration,
}

impl Contact {
    fn new(seats: u8) -> Self {
        Self { seats, standing: Standing::Unknown, ping: None, heard: Duration::ZERO, stamp: None }
    }

    pub fn is_open(&self) -> bool {
        matches!(self.standing, Standing::Agreed { .. })
    }
}

fn fresh_nonce(previous: [u8; 8]) -> [u8; 8] {
    (RandomState::new().hash_one(previous) | 1).to_le_bytes()
}

fn key(sender: [u8; 8], receiver: [u8; 8]) -> u64 {
    u64::from_le_bytes(sender).rotate_left(1) ^ u64::from_le_bytes(receiver)
}

impl Post {
    pub fn new(port: Box<dyn Port>, terms: Terms, seats: u8, contacts: &[u8]) -> Self {
        Self {
            port,
            terms,
            seats,
            nonce: fresh_nonce([0; 8]),
            contacts: contacts.iter().map(|&seats| Contact::new(seats)).collect(),
            traffic: Traffic::default(),
            connected: false,
            opened: None,
            now: Duration::ZERO,
            next_hello: Duration::ZERO,
        }
    }

    /// Begins a new handshake with the same contacts.
    pub fn reopen(&mut self, terms: Terms) {
        self.contacts.iter_mut().for_each(|contact| *contact = Contact::new(contact.seats));
        (self.terms, self.nonce) = (terms, fresh_nonce(self.nonce));
        (self.traffic, self.connected, self.opened) = (Traffic::default(), false, None);
    }

    pub fn is_connected(&self) -> bool {
        self.connected
    }

    /// The time since the first poll.
    pub fn age(&self) -> Duration {
        self.now.saturating_sub(self.opened.unwrap_or(self.now))
    }

    pub fn silence(&self, of: usize) -> Duration {
        self.now.saturating_sub(self.contacts[of].heard)
    }

    pub fn address(&self, of: usize) -> String {
        self.port.address(of)
    }

    /// Moves the handshake along, and gives what has come from contacts that agreed.
    pub fn poll(&mut self) -> io::Result<Vec<(usize, Body)>> {
        self.now = self.port.now();
        self.opened.get_or_insert(self.now);
        let (mut bodies, mut buffer) = (Vec::new(), [0; MAX_DATAGRAM]);
        for _ in 0..MAX_DATAGRAMS_PER_POLL {
            let Some((from, length)) = self.port.receive(&mut buffer)? else { break };
            let datagram = &buffer[..length];
            self.traffic.datagrams_received += 1;
            self.traffic.bytes_received += length as u64;
            let Some(from) = from else {
                self.traffic.rejected += 1;
                continue;
            };
            if let Some(hello) = wire::open(HANDSHAKE, 0, datagram) {
                self.read_hello(from, &hello)?;
            } else if let Standing::Agreed { nonce } = self.contacts[from].standing {
                match wire::open(MATCH, key(nonce, self.nonce), datagram) {
                    Some(envelope) => bodies.push((from, self.unwrap(from, envelope))),
                    None => self.traffic.rejected += 1,
                }
            }
        }
        if !self.connected {
            self.call()?;
        }
        Ok(bodies)
    }

    pub fn send(&mut self, to: usize, body: Body) -> io::Result<()> {
        let contact = &self.contacts[to];
        let Standing::Agreed { nonce } = contact.standing else { return Ok(()) };
        let held = |since| self.now.saturating_sub(since).as_millis() as u32;
        let echo = contact.stamp.map(|(sent, came)| sent.wrapping_add(held(came)));
        let envelope = Envelope { sent: self.age().as_millis() as u32, echo, body };
        self.transmit(to, &wire::seal(MATCH, key(self.nonce, nonce), &envelope))
    }

    /// Says goodbye, and reads nothing more from that contact.
    pub fn close(&mut self, contact: usize) {
        for _ in 0..LAST_WORD_COPIES {
            // If this fails, the other end's timeout says the same a little later.
            let _ = self.send(contact, Body::Goodbye);
        }
        self.contacts[contact].standing = Standing::Closed;
    }

    fn transmit(&mut self, to: usize, datagram: &[u8]) -> io::Result<()> {
        self.traffic.datagrams_sent += 1;
        self.traffic.bytes_sent += datagram.len() as u64;
        self.port.send(to, datagram)
    }

    fn unwrap(&mut self, from: usize, envelope: Envelope) -> Body {
        let age = self.age().as_millis() as u32;
        let contact = &mut self.contacts[from];
        contact.heard = self.now;
        if contact.stamp.is_none_or(|(newest, _)| envelope.sent > newest) {
            contact.stamp = Some((envelope.sent, self.now));
            if let Some(echo) = envelope.echo {
                let sample = Duration::from_millis(age.saturating_sub(echo).into());
                contact.ping = Some(contact.ping.map_or(sample, |ping| (ping * 7 + sample) / 8));
            }
        }
        envelope.body
    }

    /// Greets the players that have not answered, and connects once none is left.
    fn call(&mut self) -> io::Result<()> {
        if self.contacts.iter().all(|contact| contact.seats == 0 || contact.is_open()) {
            self.connected = true;
            self.contacts.iter_mut().for_each(|contact| contact.heard = self.now);
        } else if self.now >= self.next_hello {
            self.next_hello = self.now + HELLO_INTERVAL;
            for to in 0..self.contacts.len() {
                let contact = &self.contacts[to];
                if contact.seats != 0 && contact.standing == Standing::Unknown {
                    self.send_hello(to, [0; 8], true)?;
                }
            }
        }
        Ok(())
    }

    fn offer(&self, to: usize) -> Offer {
        Offer {
            terms: self.terms,
            sender_seats: self.seats,
            receiver_seats: self.contacts[to].seats,
        }
    }

    fn send_hello(&mut self, to: usize, echo: [u8; 8], wants_answer: bool) -> io::Result<()> {
        let offer = wire::encode(&self.offer(to));
        let hello =
            Hello { nonce: self.nonce, echo, wants_answer, protocol: PROTOCOL_VERSION, offer };
        self.transmit(to, &wire::seal(HANDSHAKE, 0, &hello))
    }

    fn read_hello(&mut self, from: usize, hello: &Hello) -> io::Result<()> {
        let before = self.contacts[from].standing;
        let known = before == Standing::Agreed { nonce: hello.nonce };
        // Whoever has restarted since the match began cannot take part in it.
        if before == Standing::Closed || (self.connected && self.contacts[from].is_open() && !known)
        {
            return Ok(());
        }
        let answers_us = hello.echo == self.nonce;
        if answers_us && !known {
            let Some(standing) = self.judge(from, hello) else {
                self.traffic.rejected += 1;
                return Ok(());
            };
            (self.contacts[from].standing, self.contacts[from].heard) = (standing, self.now);
        }
        let after = self.contacts[from].standing;
        let just_refused = after != before && matches!(after, Standing::Refused(_));
        let copies = if just_refused { LAST_WORD_COPIES } else { hello.wants_answer.into() };
        (0..copies).try_for_each(|_| self.send_hello(from, hello.nonce, !answers_us && !known))
    }

    fn judge(&self, from: usize, hello: &Hello) -> Option<Standing> {
        let mismatch = if hello.protocol == PROTOCOL_VERSION {
            self.offer(from).mismatch(&wire::decode(&hello.offer)?)
        } else {
            let (ours, theirs) = (PROTOCOL_VERSION.into(), hello.protocol.into());
            Some(Mismatch { term: Term::Protocol, ours, theirs })
        };
        Some(mismatch.map_or(Standing::Agreed { nonce: hello.nonce }, Standing::Refused))
    }
}
