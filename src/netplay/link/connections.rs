//! What every part of the link shares: the channels, this tick's outgoing messages, and the events.

use std::{io, time::Duration};

use super::message::Message;
use crate::netplay::event::Event;
use crate::netplay::secure::{Channels, MAX_PAYLOAD, PeerId};
use crate::netplay::transport::Port;
use crate::netplay::wire;

/// Changes a payload before it is sealed, as a dishonest peer could.
pub(in crate::netplay) type Forgery = Box<dyn FnMut(&mut Vec<u8>) + Send>;

#[derive(Clone, Copy, Debug)]
pub(in crate::netplay) struct Timeouts {
    pub handshake: Duration,
    pub interrupted: Duration,
    pub disconnected: Duration,
    /// Whether even a minority plays on without those who are silent.
    pub plays_on: bool,
}

pub(super) struct Connections {
    pub channels: Channels,
    pub timeouts: Timeouts,
    /// The length of a frame.
    pub tick: Duration,
    pub events: Vec<Event>,
    pub forgery: Option<Forgery>,
    /// How many transfers this peer has begun, which numbers them.
    pub transfers: u32,
    /// The outgoing payloads, each packed with as many messages as fit.
    outbox: Vec<(PeerId, Vec<u8>)>,
}

impl Connections {
    pub fn new(channels: Channels, timeouts: Timeouts, tick: Duration) -> Self {
        Self {
            channels,
            timeouts,
            tick,
            events: Vec::new(),
            forgery: None,
            transfers: 0,
            outbox: Vec::new(),
        }
    }

    pub fn me(&self) -> PeerId {
        self.channels.id()
    }

    pub fn now(&self) -> Duration {
        self.channels.now()
    }

    pub fn ping(&self, peer: PeerId) -> Option<Duration> {
        self.channels.contact(peer)?.ping
    }

    /// The frames that a datagram takes to reach a peer, rounded up.
    pub fn latency(&self, peer: PeerId) -> u32 {
        (self.ping(peer).unwrap_or_default() / 2).as_micros().div_ceil(self.tick.as_micros().max(1))
            as u32
    }

    /// How long it is since we and a peer could both hear each other. Time before `since` does not
    /// count.
    pub fn silence(&self, peer: PeerId, since: Duration) -> Duration {
        self.now().saturating_sub(self.channels.last_contact(peer).unwrap_or_default().max(since))
    }

    /// This tick's messages, in order of arrival but with goodbyes last, since one may have
    /// overtaken its sender's final inputs.
    pub fn receive(&mut self, port: &mut dyn Port) -> io::Result<Vec<(PeerId, Message)>> {
        let mut messages = Vec::new();
        for (from, payload) in self.channels.poll(port)? {
            let mut rest = &payload[..];
            while !rest.is_empty() {
                let Ok((message, more)) = postcard::take_from_bytes(rest) else {
                    self.channels.traffic.rejected += 1;
                    break;
                };
                messages.push((from, message));
                rest = more;
            }
        }
        messages.sort_by_key(|it| matches!(it.1, Message::Goodbye(_)));
        Ok(messages)
    }

    pub fn post(&mut self, to: PeerId, message: &Message) {
        let bytes = wire::encode(message);
        debug_assert!(bytes.len() <= MAX_PAYLOAD);
        match self
            .outbox
            .iter_mut()
            .find(|it| it.0 == to && it.1.len() + bytes.len() <= MAX_PAYLOAD)
        {
            Some((_, payload)) => payload.extend(bytes),
            None => self.outbox.push((to, bytes)),
        }
    }

    /// Sends `copies` copies of everything that has been posted.
    pub fn flush(&mut self, port: &mut dyn Port, copies: usize) -> io::Result<()> {
        for (to, mut payload) in std::mem::take(&mut self.outbox) {
            self.forgery.iter_mut().for_each(|forge| forge(&mut payload));
            payload.truncate(MAX_PAYLOAD);
            (0..copies).try_for_each(|_| self.channels.send(port, to, &payload))?;
        }
        Ok(())
    }
}
