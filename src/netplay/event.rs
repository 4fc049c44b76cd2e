//! What a session tells the game.

use super::identity::PublicKey;
use super::mismatch::Mismatch;
use crate::api::ledger::Notice;
use crate::base::ids::{Frame, Player};
use crate::formats::replay::Ending;
use crate::sim::outputs::MatchResult;

/// Something that happened during [`Netplay::advance`](super::Netplay::advance).
///
/// Some events are about another peer. Their `player` field names the first of that peer's players.
/// On a spectator it is `None`, and the other peer is the host.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// The handshake has succeeded, and the match begins.
    ///
    /// On a peer that joins or watches live, it means that the simulation has just been replaced
    /// with the running match. If a player drops out during the join, it can be raised again before
    /// `Joined`.
    Connected,
    /// A cue or a message has started, or was updated, cancelled or confirmed.
    Notice(Notice),
    /// The match has a winner or is a draw, and more than half of the occupied seats agree on that
    /// result. It is final, so announce it now.
    #[non_exhaustive]
    Decided {
        /// The result, which is the same on every peer and spectator.
        result: MatchResult,
        /// The frame that decided it.
        frame: Frame,
    },
    /// This peer has reached a result, but a majority of the seats cannot agree on it, because of a
    /// lost connection or a desync. Other peers may have a different result, so award nothing.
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
        /// The reason, which is `Dropped`, `Isolated` or `Desynced`.
        ending: Ending,
    },
    /// Another peer asks to join or to watch. Answer with [`admit`](super::Netplay::admit) or
    /// [`refuse`](super::Netplay::refuse).
    #[non_exhaustive]
    JoinRequested {
        /// The peer's public key. The peer has proved that it owns this key.
        key: PublicKey,
        /// The first seat that it asks for, or `None` if it asks to watch.
        player: Option<Player>,
        /// How many seats it asks for.
        seats: u8,
        /// Whether the seat is being kept for this key, because the key had it before or it was
        /// reserved.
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
    /// A player has left or was dropped. If their peer had several players, it is raised for each.
    #[non_exhaustive]
    Disconnected {
        /// The player who left.
        player: Player,
        /// The first frame without this player. From it on, every remaining peer plays
        /// [`Pad::disconnected`](crate::Pad::disconnected) as their input.
        frame: Frame,
    },
    /// Another peer has a different state from this one for the same confirmed frame. It is raised
    /// once for each such peer, and play goes on.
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
        /// The spectator's index. Those listed with `Session::spectator` come first, in order, and
        /// then those that were admitted later.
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
    /// This spectator's host has left, and every frame that it sent has been played. `Finished`
    /// follows.
    HostLeft,
    /// The match is over at this peer, and [`ending`](super::Netplay::ending) says how it ended.
    /// You can now drop the session, or begin a rematch.
    Finished,
}
