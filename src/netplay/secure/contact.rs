//! A peer that has completed a handshake: its channels, its address, its ping and its silence.

use std::time::Duration;

use super::channel::{Channel, PeerId};
use crate::netplay::transport::Address;

/// Both sides may start a handshake at once, and either may start another later.
const MAX_CHANNELS: usize = 4;
const MAX_ORIGINS: usize = 4;
/// The bytes of timing that go before each payload.
pub(super) const TIMING_BYTES: usize = 10;

pub(in crate::netplay) struct Contact {
    pub id: PeerId,
    pub(super) channels: Vec<Channel>,
    /// Where its newest datagram came from.
    pub address: Address,
    /// The addresses at which it has answered a handshake. Unlike `address`, none can be forged.
    pub origins: Vec<Address>,
    pub ping: Option<Duration>,
    /// The last time at which each side could hear the other.
    pub(super) last_contact: Duration,
    /// The newest timestamp that the peer has sent, by its own clock, and when that arrived.
    newest: Option<(u32, Duration)>,
    /// This poll's latest round trip. The others may have waited in a queue.
    sample: Option<Duration>,
}

impl Contact {
    pub(super) fn new(id: PeerId, address: Address, now: Duration) -> Self {
        let (channels, origins) = Default::default();
        Self {
            id,
            channels,
            address,
            origins,
            ping: None,
            last_contact: now,
            newest: None,
            sample: None,
        }
    }

    pub(super) fn add_channel(&mut self, channel: Channel, origin: Address) {
        self.channels.sort_by_key(|it| std::cmp::Reverse(it.last_used));
        self.channels.truncate(MAX_CHANNELS - 1);
        self.channels.push(channel);
        if !self.origins.contains(&origin) && self.origins.len() < MAX_ORIGINS {
            self.origins.push(origin);
        }
        self.address = origin;
    }

    /// When a channel was last made or used.
    pub(super) fn last_used(&self) -> Duration {
        self.channels.iter().map(|it| it.last_used).max().unwrap_or_default()
    }

    /// The timing header, in milliseconds: our clock, the peer's newest timestamp, and how long ago
    /// that arrived. The last has its maximum value if nothing has arrived.
    pub(super) fn timing(&self, now: Duration) -> Vec<u8> {
        let held = |since| u16::try_from((now - since).as_millis()).unwrap_or(u16::MAX);
        let (echo, held) = self.newest.map_or((0, u16::MAX), |(sent, came)| (sent, held(came)));
        [&(now.as_millis() as u32).to_le_bytes()[..], &echo.to_le_bytes(), &held.to_le_bytes()]
            .concat()
    }

    /// Reads the timing of the newest datagram so far.
    pub(super) fn read_timing(&mut self, timing: [u8; TIMING_BYTES], now: Duration) {
        let [a, b, c, d, e, f, g, h, i, j] = timing;
        let (echo, held) = (u32::from_le_bytes([e, f, g, h]), u16::from_le_bytes([i, j]));
        self.newest = Some((u32::from_le_bytes([a, b, c, d]), now));
        if held < u16::MAX {
            // A peer that sends but does not receive counts as silent.
            let held = Duration::from_millis(held.into());
            self.last_contact = self.last_contact.max(now.saturating_sub(held));
            let elapsed = (now.as_millis() as u32).wrapping_sub(echo).min(u16::MAX.into());
            self.sample = Some(Duration::from_millis(elapsed.into()).saturating_sub(held));
        }
    }

    pub(super) fn update_ping(&mut self) {
        if let Some(sample) = self.sample.take() {
            self.ping = Some(self.ping.map_or(sample, |ping| (ping * 7 + sample) / 8));
        }
    }
}
