//! A session's statistics: rollbacks, ping and traffic.

use std::time::Duration;

use super::limits::MAX_PREDICTION;

/// How much re-simulating and waiting a session has done.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Ticks on which no frame was played, because remote input had not arrived.
    pub stalls: u64,
    /// Ticks skipped to let a slower peer catch up.
    pub paced: u64,
    depths: [u64; MAX_PREDICTION.0 as usize + 1],
}

impl Default for Stats {
    fn default() -> Self {
        Self { stalls: 0, paced: 0, depths: [0; _] }
    }
}

impl Stats {
    /// How many times the state was rolled back.
    pub fn rollbacks(&self) -> u64 {
        self.depths.iter().sum()
    }

    /// How many frames were simulated again.
    pub fn resimulated(&self) -> u64 {
        (0..).zip(self.depths).map(|(depth, count)| depth * count).sum()
    }

    /// A histogram of rollback depths. Entry `n` counts the rollbacks of `n` frames, and the last
    /// entry is for the deepest so far.
    pub fn depths(&self) -> &[u64] {
        &self.depths[..=self.depths.iter().rposition(|&count| count > 0).unwrap_or(0)]
    }

    pub(super) fn count_rollback(&mut self, depth: u32) {
        self.depths[depth.min(MAX_PREDICTION.0) as usize] += 1;
    }
}

/// The state of the connection to one peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PeerStats {
    /// The smoothed round-trip time, or `None` until it has been measured. It includes up to a tick
    /// of waiting at each end.
    pub ping: Option<Duration>,
    /// How many frames this peer is ahead of the remote one; negative when behind.
    pub frames_ahead: i32,
    /// How many frames' checksums have been compared with the remote peer's.
    pub frames_compared: u32,
    /// Whether the remote peer is still in the session.
    pub connected: bool,
}

/// The datagrams that a session has sent and received. Sizes are in bytes, and leave out the
/// transport's own headers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Datagrams sent.
    pub datagrams_sent: u64,
    /// The total size of the datagrams sent.
    pub bytes_sent: u64,
    /// Datagrams received.
    pub datagrams_received: u64,
    /// The total size of the datagrams received.
    pub bytes_received: u64,
    /// Datagrams ignored because they were damaged, forged, invalid or from another match.
    pub rejected: u64,
}
