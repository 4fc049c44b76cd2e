//! The limits of a session.

use crate::base::ids::Frames;
use crate::base::pad::Pad;

/// The most players in a session.
pub const MAX_PLAYERS: u8 = 8;
/// The largest value for [`Session::max_prediction`](super::Session::max_prediction).
pub const MAX_PREDICTION: Frames = Frames(32);
/// The largest value for [`Session::input_delay`](super::Session::input_delay).
pub const MAX_INPUT_DELAY: Frames = Frames(16);
/// The most bytes in one player's input: the pad and the game's own input together.
pub const MAX_INPUT_SIZE: usize = 64;
/// The most bytes in a game's own [`Input`](crate::Game::Input) type. The limit is 52.
pub const MAX_OWN_INPUT_SIZE: usize = MAX_INPUT_SIZE - size_of::<Pad>();
/// The largest value for [`Session::history`](super::Session::history).
pub const MAX_HISTORY: Frames = Frames(3600);
/// How far behind the players a spectator may be: ten minutes at 60 Hz.
pub const MAX_SPECTATOR_LAG: Frames = Frames(36_000);
