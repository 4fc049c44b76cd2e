//! The errors of opening and filling a room.

use std::fmt;

use rollgas::netplay::MAX_PLAYERS;

use crate::options::MAX_NAME;

/// Why a room could not set up a session.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RoomError {
    /// The signalling server's address is not a `ws://` or `wss://` URL.
    BadServer(String),
    /// The room's name is empty, too long, or has a character that is not allowed.
    BadName(String),
    /// A STUN or TURN server cannot be used.
    BadIceServer {
        /// Its URL.
        url: String,
        /// What is wrong.
        why: &'static str,
    },
    /// The match would have no player, or more seats than a session has.
    BadSize {
        /// The players that the room waits for.
        players: u8,
        /// The seats that are left empty.
        empty: u8,
    },
    /// The signalling server did not answer.
    Unreachable {
        /// Its address.
        server: String,
        /// What went wrong.
        cause: String,
    },
    /// The connection to this signalling server ended before the room filled.
    ServerLost(String),
    /// The match in the room of this name has started without this peer.
    Full(String),
    /// Another peer in the room expects a different number of players or empty seats.
    OtherSize {
        /// The numbers of players and of empty seats that this peer expects.
        ours: (u8, u8),
        /// The numbers of players and of empty seats that the other peer expects.
        theirs: (u8, u8),
    },
    /// A peer in the room of this name runs another program, or another version of this crate.
    OtherProtocol(String),
}

impl fmt::Display for RoomError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // These texts may come from a stranger's link.
        let shown =
            |text: &str| text.chars().take(100).collect::<String>().escape_debug().to_string();
        let size = |&(players, empty): &(u8, u8)| match empty {
            0 => format!("{players} players"),
            _ => format!("{players} players and {empty} to join later"),
        };
        match self {
            Self::BadServer(server) => write!(
                f,
                "`{}` is not a signalling server's address, such as `ws://127.0.0.1:3536` or \
                 `wss://example.org`",
                shown(server)
            ),
            Self::BadName(name) => write!(
                f,
                "`{}` is not a room's name, which is 1 to {MAX_NAME} ASCII letters, digits, `-` \
                 and `_`",
                shown(name)
            ),
            Self::BadIceServer { url, why } => {
                write!(f, "cannot use the ICE server `{}`: {why}", shown(url))
            }
            Self::BadSize { players, empty } => write!(
                f,
                "a room cannot have {}: it needs a player, and has at most {MAX_PLAYERS} seats",
                size(&(*players, *empty))
            ),
            Self::Unreachable { server, cause } => {
                write!(f, "cannot reach the signalling server {server}: {cause}")
            }
            Self::ServerLost(server) => {
                write!(f, "lost the signalling server {server} before the room filled")
            }
            Self::Full(name) => write!(f, "the room `{name}` is full: its match has started"),
            Self::OtherSize { ours, theirs } => {
                write!(f, "this peer expects {}, but another expects {}", size(ours), size(theirs))
            }
            Self::OtherProtocol(name) => {
                write!(f, "a peer in the room `{name}` runs another program or version")
            }
        }
    }
}

impl std::error::Error for RoomError {}
