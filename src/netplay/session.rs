//! Who takes part in a session, and its settings.

use std::{fmt::Debug, time::Duration};

use super::{
    MAX_HISTORY, MAX_INPUT_DELAY, MAX_PLAYERS, MAX_PREDICTION, NetError, Sticks,
    link::{LinkConfig, Timeouts},
};
use crate::base::ids::Frames;

/// Where a player is. Several may share a peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Seat<A> {
    /// At this peer.
    Local,
    /// At the peer with this address.
    Remote(A),
}

/// The players, spectators and settings of a session. Peers must agree on the seats. Each picks its
/// own input delay, prediction window and timeouts.
#[derive(Clone, Debug)]
#[must_use]
pub struct Session<A> {
    seats: Vec<Seat<A>>,
    host: Option<A>,
    spectators: Vec<A>,
    timeouts: Timeouts,
    pub(super) settings: Settings,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    pub input_delay: u32,
    pub max_prediction: u32,
    pub history: u32,
    pub sticks: Sticks,
    pub pacing: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            input_delay: 0,
            max_prediction: 8,
            history: 120,
            sticks: Sticks::EXACT,
            pacing: true,
        }
    }
}

impl<A: Clone + PartialEq + Debug> Session<A> {
    /// A match with one seat for each player, in order.
    pub fn players(seats: impl IntoIterator<Item = Seat<A>>) -> Self {
        let timeouts = Timeouts {
            handshake: Duration::from_secs(30),
            interrupted: Duration::from_millis(500),
            disconnected: Duration::from_secs(2),
        };
        let seats = seats.into_iter().collect();
        Self { seats, host: None, spectators: Vec::new(), timeouts, settings: Settings::default() }
    }

    /// Watches the match at `host`, which must list this peer as a [`spectator`](Self::spectator).
    pub fn watching(host: A) -> Self {
        Self { host: Some(host), ..Self::players([]) }
    }

    /// Sends the confirmed frames to a spectator. The players never wait for it, and it may join
    /// up to [`MAX_SPECTATOR_LAG`](super::MAX_SPECTATOR_LAG) frames late.
    pub fn spectator(mut self, address: A) -> Self {
        self.spectators.push(address);
        self
    }

    /// Plays local input this much later, which makes the others' rollbacks that much shallower.
    /// The default is 0.
    pub fn input_delay(mut self, delay: Frames) -> Self {
        self.settings.input_delay = delay.0;
        self
    }

    /// How many frames to run on predicted input before stalling. The default is 8.
    pub fn max_prediction(mut self, window: Frames) -> Self {
        self.settings.max_prediction = window.0;
        self
    }

    /// Never predicts: a frame waits for everyone's input. To run at full speed it needs an input
    /// delay that covers the latency.
    pub fn lockstep(self) -> Self {
        self.max_prediction(Frames(0))
    }

    /// How many confirmed states to keep for desync reports. A desync is found a round trip after
    /// it begins, and that frame must still be kept. The default is 120.
    pub fn history(mut self, frames: Frames) -> Self {
        self.settings.history = frames.0;
        self
    }

    /// Rounds local sticks before they are played or sent. The default leaves them as they are.
    pub fn sticks(mut self, sticks: Sticks) -> Self {
        self.settings.sticks = sticks;
        self
    }

    /// Whether to skip an occasional tick while ahead of another peer, so that it can catch up. On
    /// by default.
    pub fn pacing(mut self, on: bool) -> Self {
        self.settings.pacing = on;
        self
    }

    /// How long to wait for every peer to answer. The default is 30 s.
    pub fn handshake_timeout(mut self, timeout: Duration) -> Self {
        self.timeouts.handshake = timeout;
        self
    }

    /// The silence after which a peer is reported as interrupted. The default is 500 ms.
    pub fn interrupt_timeout(mut self, timeout: Duration) -> Self {
        self.timeouts.interrupted = timeout;
        self
    }

    /// The silence after which a peer is dropped. The default is 2 s.
    pub fn disconnect_timeout(mut self, timeout: Duration) -> Self {
        self.timeouts.disconnected = timeout;
        self
    }

    /// Validates the session. Returns the link's configuration and each endpoint's address.
    pub(super) fn into_link_config(
        self,
        players: usize,
        disconnected_input: Vec<u8>,
    ) -> Result<(LinkConfig, Vec<A>), NetError> {
        let Settings { input_delay, max_prediction, history, .. } = self.settings;
        NetError::check_range("the number of players", players as u64, 1, MAX_PLAYERS.into())?;
        NetError::check_range("the input delay", input_delay.into(), 0, MAX_INPUT_DELAY.0.into())?;
        NetError::check_range(
            "the prediction window",
            max_prediction.into(),
            0,
            MAX_PREDICTION.0.into(),
        )?;
        NetError::check_range("the history", history.into(), 0, MAX_HISTORY.0.into())?;
        let spectators = self.spectators.len();
        let mut config = LinkConfig {
            seats: 0,
            peers: Vec::new(),
            spectators,
            disconnected_input,
            timeouts: self.timeouts,
        };
        if let Some(host) = self.host {
            NetError::check_count("spectators of a spectator", spectators, 0)?;
            config.peers.push(u8::MAX >> (usize::from(MAX_PLAYERS) - players));
            return Ok((config, vec![host]));
        }

        NetError::check_count("seats for the set-up's players", self.seats.len(), players)?;
        let mut addresses = Vec::new();
        for (player, seat) in self.seats.into_iter().enumerate() {
            let Seat::Remote(address) = seat else {
                config.seats |= 1 << player;
                continue;
            };
            match addresses.iter().position(|known| *known == address) {
                Some(peer) => config.peers[peer] |= 1 << player,
                None => {
                    addresses.push(address);
                    config.peers.push(1 << player);
                }
            }
        }
        let local = config.seats.count_ones().into();
        NetError::check_range("the number of local players", local, 1, players as u64)?;
        for address in self.spectators {
            if addresses.contains(&address) {
                return Err(NetError::AddressInUse { address: format!("{address:?}") });
            }
            addresses.push(address);
        }
        Ok((config, addresses))
    }
}
