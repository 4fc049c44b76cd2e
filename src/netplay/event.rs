//! What a session tells the game.

use super::Mismatch;
use crate::api::ledger::Notice;
use crate::base::ids::{Frame, Player};
use crate::sim::outputs::MatchResult;

/// Something that happened during [`Netplay::advance`](super::Netplay::advance).
///
/// For a spectator, `player` is `None` and the peer meant is its host. Otherwise it is the first
/// of the players at that peer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Every peer has agreed to the match, which now begins.
    Connected,
    /// A cue or a message is to be started, updated, cancelled or confirmed.
    Notice(Notice),
    /// The mode has a winner or a draw, on a confirmed frame. Announce it now.
    #[non_exhaustive]
    Decided {
        /// The same on every peer and spectator.
        result: MatchResult,
        /// The frame that decided it.
        frame: Frame,
    },
    /// A peer has been silent for a while.
    #[non_exhaustive]
    Interrupted {
        /// Whose peer.
        player: Option<Player>,
    },
    /// It has been heard again.
    #[non_exhaustive]
    Resumed {
        /// Whose peer.
        player: Option<Player>,
    },
    /// A player has left or was dropped. Raised for each player at the peer.
    #[non_exhaustive]
    Disconnected {
        /// Who.
        player: Player,
        /// From this frame on their input is [`Pad::disconnected`](crate::Pad::disconnected), on
        /// every peer that remains.
        frame: Frame,
    },
    /// A peer's state differs from ours. Raised once for each peer; play goes on.
    #[non_exhaustive]
    Desync {
        /// Whose peer.
        player: Option<Player>,
        /// The first frame after which the two differ.
        frame: Frame,
    },
    /// A spectator, counted in the order they were listed, has begun to watch.
    #[non_exhaustive]
    SpectatorJoined {
        /// Which.
        spectator: usize,
    },
    /// It has left, fallen silent or fallen too far behind.
    #[non_exhaustive]
    SpectatorLeft {
        /// Which.
        spectator: usize,
    },
    /// It would have watched a different match.
    #[non_exhaustive]
    SpectatorRefused {
        /// Which.
        spectator: usize,
        /// What differs.
        mismatch: Mismatch,
    },
    /// This spectator has played all that its host sent before leaving. `Finished` follows.
    HostLeft,
    /// The last frame is confirmed, and its checksum compared with every peer that remains. The
    /// session can be dropped, or begin a rematch.
    Finished,
}
