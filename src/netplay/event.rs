//! What a session tells the game.

use super::identity::PublicKey;
use super::mismatch::Mismatch;
use crate::api::ledger::Notice;
use crate::base::ids::{Frame, Player};
use crate::formats::replay::Ending;
use crate::sim::outputs::MatchResult;

/// Something that happened during [`Netplay::advance`](super::Netplay::advance).
///
/// For a spectator, `player` is `None` and the peer meant is its host. Otherwise it is the first
/// of the players at that peer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Every peer has agreed to the match, which now begins. At a peer that joins or watches from
    /// the present, the simulation has just become the running match. That can happen again before
    /// `Joined`, if a player drops out meanwhile.
    Connected,
    /// A cue or a message has started, or was updated, cancelled or confirmed.
    Notice(Notice),
    /// The mode has a winner or a draw, and more than half of the occupied seats stand behind
    /// that. Announce it now.
    #[non_exhaustive]
    Decided {
        /// The result, which is the same on every peer and spectator.
        result: MatchResult,
        /// The frame that decided it.
        frame: Frame,
    },
    /// This peer has confirmed a result that no majority can stand behind, after a split or a
    /// desync. Other peers may have another, so award nothing for it.
    #[non_exhaustive]
    Disputed {
        /// The result at this peer.
        result: MatchResult,
        /// The frame that decided it.
        frame: Frame,
    },
    /// This peer cannot play on. The simulation is back at its last confirmed frame, and `Finished`
    /// follows.
    #[non_exhaustive]
    Abandoned {
        /// `Dropped`, `Isolated` or `Desynced`.
        ending: Ending,
    },
    /// A peer asks for a seat, or to watch. Answer with [`admit`](super::Netplay::admit) or
    /// [`refuse`](super::Netplay::refuse).
    #[non_exhaustive]
    JoinRequested {
        /// The key that the peer has proved to hold.
        key: PublicKey,
        /// The first seat that it asks for, or `None` if it would watch.
        player: Option<Player>,
        /// How many seats it asks for.
        seats: u8,
        /// Whether this key has had the seat before.
        is_returning: bool,
    },
    /// A player has taken an empty seat. Raised on every player's peer, the newcomer's too.
    #[non_exhaustive]
    Joined {
        /// The player who joined.
        player: Player,
        /// The first frame with their input.
        frame: Frame,
    },
    /// A peer has been silent for the [interrupt timeout](super::Session::interrupt_timeout).
    #[non_exhaustive]
    Interrupted {
        /// The first player at the silent peer, or `None` for a spectator's host.
        player: Option<Player>,
    },
    /// An interrupted peer has sent a packet again.
    #[non_exhaustive]
    Resumed {
        /// The first player at that peer, or `None` for a spectator's host.
        player: Option<Player>,
    },
    /// A player has left or was dropped. Raised for each player at the peer.
    #[non_exhaustive]
    Disconnected {
        /// The player who left.
        player: Player,
        /// From this frame on their input is [`Pad::disconnected`](crate::Pad::disconnected), on
        /// every peer that remains.
        frame: Frame,
    },
    /// A peer's state differs from ours. Raised once for each peer; play goes on.
    #[non_exhaustive]
    Desync {
        /// The first player at the peer that differs, or `None` for a spectator's host.
        player: Option<Player>,
        /// The first frame after which the two states differ.
        frame: Frame,
    },
    /// A spectator has begun to watch.
    #[non_exhaustive]
    SpectatorJoined {
        /// The spectator's index, in the order of the `Session::spectator` calls. Those that were
        /// admitted later follow.
        spectator: usize,
    },
    /// A spectator has left, timed out or fallen too far behind.
    #[non_exhaustive]
    SpectatorLeft {
        /// The spectator's index, as in [`Event::SpectatorJoined`].
        spectator: usize,
    },
    /// A spectator was refused, because it was set up for a different match.
    #[non_exhaustive]
    SpectatorRefused {
        /// The spectator's index, as in [`Event::SpectatorJoined`].
        spectator: usize,
        /// The first difference that the handshake found.
        mismatch: Mismatch,
    },
    /// This spectator has played all that its host sent before leaving. `Finished` follows.
    HostLeft,
    /// The match is over at this peer, and [`ending`](super::Netplay::ending) says how. The session
    /// can be dropped, or begin a rematch.
    Finished,
}
