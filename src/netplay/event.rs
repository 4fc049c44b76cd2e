//! What a session tells the game.

use super::Mismatch;
use crate::{Frame, MatchResult, Player, ledger::Notice};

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
    Decided {
        /// The same on every peer and spectator.
        result: MatchResult,
        /// The frame that decided it.
        frame: Frame,
    },
    /// A peer has been silent for a while.
    Interrupted {
        /// Whose peer.
        player: Option<Player>,
    },
    /// It has been heard again.
    Resumed {
        /// Whose peer.
        player: Option<Player>,
    },
    /// A player has left or was dropped. Raised for each player at the peer.
    Disconnected {
        /// Who.
        player: Player,
        /// From this frame on their input is [`Pad::disconnected`](crate::Pad::disconnected), on
        /// every peer that remains.
        frame: Frame,
    },
    /// A peer's state differs from ours. Raised once for each peer; play goes on.
    Desync {
        /// Whose peer.
        player: Option<Player>,
        /// The first frame after which the two differ.
        frame: Frame,
    },
    /// A spectator, counted in the order they were listed, has begun to watch.
    SpectatorJoined(usize),
    /// It has left, fallen silent or fallen too far behind.
    SpectatorLeft(usize),
    /// It would have watched a different match.
    SpectatorRefused(usize, Mismatch),
    /// This spectator has played all that its host sent before leaving. `Finished` follows.
    HostLeft,
    /// The last frame is confirmed, and its checksum compared with every peer that remains. The
    /// session can be dropped, or begin a rematch.
    Finished,
}
