//! Encrypted channels to peers that are known by their keys. Nothing else touches the transport.
//!
//! A sender that has not completed a handshake can cost only a little. It gets one short answer to
//! each datagram, and both the time and the memory spent on such senders are limited.

mod channel;
mod contact;
mod handshake;
mod version_probe;

use std::{io, time::Duration};

pub(super) use self::{channel::PeerId, contact::Contact};
use self::{
    channel::{ChannelId, OVERHEAD, Opened, SEALED},
    contact::TIMING_BYTES,
    handshake::{COMPLETION, Credentials, Handshake, INITIATION, RESPONSE},
    version_probe::{PROBE, PROTOCOL_VERSION, Probe},
};
use super::identity::{Identity, LobbyKey, random};
use super::mismatch::{Mismatch, Term};
use super::stats::Traffic;
use super::transport::{Address, MAX_DATAGRAM, Port};

/// The most bytes that one datagram carries for the link.
pub(super) const MAX_PAYLOAD: usize = MAX_DATAGRAM - OVERHEAD - TIMING_BYTES;
/// How many copies are sent of a message that is never acknowledged, such as a goodbye.
pub(super) const FINAL_COPIES: usize = 4;

const DIAL_INTERVAL: Duration = Duration::from_millis(50);
/// A peer that has answered a handshake and then says nothing for this long is dialled again.
const REDIAL_AFTER: Duration = Duration::from_secs(1);
/// Limits the work of one poll, so that a flood cannot stall the game.
const MAX_DATAGRAMS_PER_POLL: usize = 4096;
/// The most handshake messages read in one poll from listed addresses. All other addresses share a
/// second allowance of this size.
const MAX_HANDSHAKES_PER_POLL: usize = 12;
const MAX_HALF_OPEN: usize = 64;
/// The most contacts that the link has no use for.
const MAX_STRANGERS: usize = 32;
/// A longer gap between polls means that this peer was paused. It counts as only this much silence.
const MAX_GAP: Duration = Duration::from_secs(1);

pub(super) struct Channels {
    credentials: Credentials,
    /// The addresses that the session knows beforehand.
    listed: Vec<Address>,
    contacts: Vec<Contact>,
    /// The handshakes that we started, each with when it was last sent.
    dials: Vec<(Handshake, Duration)>,
    /// The handshakes that we answered, oldest first.
    half_open: Vec<Handshake>,
    /// The listed addresses that have proved to speak another version of the protocol.
    foreign: Vec<(Address, Mismatch)>,
    pub traffic: Traffic,
    now: Duration,
    last_poll: Option<Duration>,
}

impl Channels {
    pub fn new(identity: Identity, lobby_key: LobbyKey, listed: Vec<Address>) -> io::Result<Self> {
        let id = PeerId { key: identity.public_key(), nonce: random()? };
        Ok(Self {
            credentials: Credentials { identity, lobby_key, id },
            listed,
            contacts: Vec::new(),
            dials: Vec::new(),
            half_open: Vec::new(),
            foreign: Vec::new(),
            traffic: Traffic::default(),
            now: Duration::ZERO,
            last_poll: None,
        })
    }

    pub fn id(&self) -> PeerId {
        self.credentials.id
    }

    /// The time since the first poll, less our own pauses.
    pub fn now(&self) -> Duration {
        self.now
    }

    pub fn contact(&self, peer: PeerId) -> Option<&Contact> {
        self.contacts.iter().find(|it| it.id == peer)
    }

    pub fn peers(&self) -> impl Iterator<Item = PeerId> {
        self.contacts.iter().map(|it| it.id)
    }

    /// The peer that last showed itself at an address.
    pub fn contact_at(&self, origin: Address) -> Option<&Contact> {
        self.contacts
            .iter()
            .filter(|it| it.origins.contains(&origin))
            .max_by_key(|it| it.last_used())
    }

    /// The last time at which we and a peer could each hear the other.
    pub fn last_contact(&self, peer: PeerId) -> Option<Duration> {
        self.contact(peer).map(|it| it.last_contact)
    }

    /// How the protocol differs at an address, if it is known to.
    pub fn foreign_protocol(&self, address: Address) -> Option<Mismatch> {
        self.foreign.iter().find(|it| it.0 == address).map(|it| it.1)
    }

    /// Forgets the oldest of the contacts that are not `wanted`, if there are many.
    pub fn forget_strangers(&mut self, wanted: impl Fn(PeerId) -> bool) {
        while self.contacts.len() > MAX_STRANGERS {
            let strangers = self.contacts.iter().enumerate().filter(|it| !wanted(it.1.id));
            match strangers.clone().min_by_key(|it| it.1.last_used()) {
                Some((oldest, _)) if strangers.count() > MAX_STRANGERS => {
                    self.contacts.remove(oldest)
                }
                _ => return,
            };
        }
    }

    /// Reads the waiting datagrams, and returns the payloads that are genuine and new.
    pub fn poll(&mut self, port: &mut dyn Port) -> io::Result<Vec<(PeerId, Vec<u8>)>> {
        let time = port.now();
        self.now += time.saturating_sub(self.last_poll.replace(time).unwrap_or(time)).min(MAX_GAP);
        let (mut payloads, mut handshakes) = (Vec::new(), [0; 2]);
        let mut buffer = [0; MAX_DATAGRAM];
        for _ in 0..MAX_DATAGRAMS_PER_POLL {
            port.tidy(&|address| self.refers_to(address));
            let Some((from, length)) = port.receive(&mut buffer)? else { break };
            self.traffic.datagrams_received += 1;
            self.traffic.bytes_received += length as u64;
            let budget = &mut handshakes[usize::from(self.listed.contains(&from))];
            let is_valid = match &buffer[..length] {
                [SEALED, rest @ ..] => self.open(from, rest, &mut payloads).is_some(),
                [PROBE, rest @ ..] => self.read_probe(port, from, rest)?,
                [INITIATION, rest @ ..] => self.answer(port, from, rest, budget)?,
                [kind @ (RESPONSE | COMPLETION), rest @ ..] => {
                    self.finish(*kind == RESPONSE, from, rest, budget).is_some()
                }
                _ => false,
            };
            self.traffic.rejected += u64::from(!is_valid);
        }
        self.contacts.iter_mut().for_each(Contact::update_ping);
        self.dials.retain(|(_, last_sent)| self.now < *last_sent + 4 * REDIAL_AFTER);
        Ok(payloads)
    }

    /// Starts or retries a handshake with whoever is at an address. Keep calling it for as long as
    /// a channel is wanted.
    pub fn dial(&mut self, port: &mut dyn Port, address: Address) -> io::Result<()> {
        let now = self.now;
        if self.contact_at(address).is_some_and(|it| now < it.last_used() + REDIAL_AFTER) {
            return Ok(());
        }
        let datagram = match self.dials.iter_mut().find(|it| it.0.address == address) {
            Some((_, last_sent)) if now < *last_sent + DIAL_INTERVAL => return Ok(()),
            Some((handshake, last_sent)) => {
                *last_sent = now;
                handshake.datagram.clone()
            }
            None => {
                let Some(handshake) = Handshake::initiate(&self.credentials, address) else {
                    return Err(io::Error::other("no randomness for a handshake"));
                };
                let datagram = handshake.datagram.clone();
                self.dials.push((handshake, now));
                datagram
            }
        };
        self.probe(port, address)?;
        self.transmit(port, address, &datagram)
    }

    /// Tells an address our version of the protocol.
    pub fn probe(&mut self, port: &mut dyn Port, address: Address) -> io::Result<()> {
        self.transmit(port, address, &Probe::datagram(self.id().nonce, [0; 8], true))
    }

    /// Sends up to [`MAX_PAYLOAD`] bytes, if there is a channel to the peer.
    pub fn send(&mut self, port: &mut dyn Port, to: PeerId, payload: &[u8]) -> io::Result<()> {
        let Some(contact) = self.contacts.iter_mut().find(|it| it.id == to) else { return Ok(()) };
        let (address, plaintext) = (contact.address, [&contact.timing(self.now), payload].concat());
        let Some(channel) = contact.channels.iter_mut().max_by_key(|it| it.last_used) else {
            return Ok(());
        };
        let datagrams = [channel.completion.clone(), channel.seal(&plaintext)];
        datagrams.into_iter().flatten().try_for_each(|it| self.transmit(port, address, &it))
    }

    fn transmit(&mut self, port: &mut dyn Port, to: Address, datagram: &[u8]) -> io::Result<()> {
        self.traffic.datagrams_sent += 1;
        self.traffic.bytes_sent += datagram.len() as u64;
        port.send(to, datagram)
    }

    fn refers_to(&self, address: Address) -> bool {
        let mut handshakes = self.dials.iter().map(|it| &it.0).chain(&self.half_open);
        self.listed.contains(&address)
            || handshakes.any(|it| it.address == address)
            || self.contacts.iter().any(|it| it.address == address || it.origins.contains(&address))
    }

    fn open(
        &mut self,
        from: Address,
        bytes: &[u8],
        payloads: &mut Vec<(PeerId, Vec<u8>)>,
    ) -> Option<()> {
        let (id, sealed) = bytes.split_first_chunk()?;
        let is_it = |it: &channel::Channel| it.id == ChannelId(*id);
        let Some(contact) = self.contacts.iter_mut().find(|it| it.channels.iter().any(is_it))
        else {
            // The datagram arrived before the last message of its handshake.
            return self.half_open.iter().any(|it| it.id == ChannelId(*id)).then_some(());
        };
        let channel = contact.channels.iter_mut().find(|it| is_it(it))?;
        if let Opened::Fresh { plaintext, is_newest } = channel.open(sealed, self.now)? {
            let (timing, payload) = plaintext.split_first_chunk()?;
            if is_newest {
                contact.address = from;
                contact.read_timing(*timing, self.now);
            }
            payloads.push((contact.id, payload.to_vec()));
        }
        Some(())
    }

    fn read_probe(&mut self, port: &mut dyn Port, from: Address, bytes: &[u8]) -> io::Result<bool> {
        let Some(probe) = Probe::read(bytes) else { return Ok(false) };
        if probe.protocol == PROTOCOL_VERSION {
            return Ok(true);
        }
        let answers_us = probe.echo == self.id().nonce;
        let is_news =
            answers_us && self.listed.contains(&from) && self.foreign_protocol(from).is_none();
        let mismatch =
            Mismatch::new(Term::Protocol, PROTOCOL_VERSION.into(), probe.protocol.into());
        self.foreign.extend(is_news.then_some((from, mismatch)));
        let answer = Probe::datagram(self.id().nonce, probe.nonce, !answers_us);
        let copies = if is_news { FINAL_COPIES } else { probe.wants_answer.into() };
        (0..copies).try_for_each(|_| self.transmit(port, from, &answer)).map(|()| true)
    }

    /// Answers an initiation. A repeat gets the same answer again.
    fn answer(
        &mut self,
        port: &mut dyn Port,
        from: Address,
        initiation: &[u8],
        budget: &mut usize,
    ) -> io::Result<bool> {
        let known =
            self.half_open.iter().find(|it| it.address == from && it.initiation == initiation);
        let response = match known {
            Some(handshake) => handshake.datagram.clone(),
            None if !spend(budget) => return Ok(true),
            None => {
                let Some(handshake) = Handshake::respond(&self.credentials, initiation, from)
                else {
                    return Ok(false);
                };
                if self.half_open.len() == MAX_HALF_OPEN {
                    let stranger =
                        self.half_open.iter().position(|it| !self.listed.contains(&it.address));
                    self.half_open.remove(stranger.unwrap_or(0));
                }
                let response = handshake.datagram.clone();
                self.half_open.push(handshake);
                response
            }
        };
        self.transmit(port, from, &response).map(|()| true)
    }

    /// Reads a response or a completion. Returns `None` if it is forged or damaged.
    fn finish(
        &mut self,
        is_response: bool,
        from: Address,
        bytes: &[u8],
        budget: &mut usize,
    ) -> Option<()> {
        let (id, message) = bytes.split_first_chunk()?;
        // A response may come from another of the dialled machine's addresses. A completion proves
        // that its sender is at the address that we answered, so it must come from there.
        let index = match is_response {
            true => self.dials.iter().position(|it| it.0.id == ChannelId(*id)),
            false => {
                self.half_open.iter().position(|it| it.id == ChannelId(*id) && it.address == from)
            }
        };
        let Some(index) = index.filter(|_| spend(budget)) else { return Some(()) };
        let waiting =
            if is_response { &mut self.dials[index].0 } else { &mut self.half_open[index] };
        let peer = waiting.read_last(&self.credentials, message)?;
        let handshake =
            if is_response { self.dials.remove(index).0 } else { self.half_open.remove(index) };
        if peer == self.id() {
            return None;
        }
        let origin = handshake.address;
        if self.contact(peer).is_none() {
            self.contacts.push(Contact::new(peer, origin, self.now));
        }
        let contact = self.contacts.iter_mut().find(|it| it.id == peer)?;
        contact.add_channel(handshake.into_channel(self.now)?, origin);
        Some(())
    }
}

/// Counts one handshake message, and says whether this poll still has time for it.
fn spend(budget: &mut usize) -> bool {
    *budget += 1;
    *budget <= MAX_HANDSHAKES_PER_POLL
}
