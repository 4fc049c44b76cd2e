//! What a player holds on one frame.

use bytemuck::{Pod, Zeroable};

use crate::base::ids::ButtonId;
use crate::base::math::{Angle, Num};

/// A set of buttons.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Pod,
    Zeroable,
    serde::Serialize,
    serde::Deserialize,
)]
#[repr(transparent)]
pub struct Buttons(pub(crate) u32);

impl Buttons {
    pub(crate) const MAX: usize = 32;

    /// Whether `button` is in the set.
    #[inline]
    pub fn contains(self, button: ButtonId) -> bool {
        self.intersects(button.into())
    }

    /// Adds or removes `button`.
    #[inline]
    pub fn set(&mut self, button: ButtonId, down: bool) {
        *self = if down { self.union(button.into()) } else { self.without(button.into()) };
    }

    /// Whether no button is in the set.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Iterates over the buttons in the set, each as a set of one.
    pub(crate) fn each(mut self) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let lowest = Self(self.0 & self.0.wrapping_neg());
            self = self.without(lowest);
            (!lowest.is_empty()).then_some(lowest)
        })
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub(crate) fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl From<ButtonId> for Buttons {
    #[inline]
    fn from(button: ButtonId) -> Self {
        Self(1u32.checked_shl(button.0.into()).unwrap_or(0))
    }
}

/// The buttons, stick and aim that a player holds on one frame. The default, which is all zeros, is
/// neutral. Any bytes make a valid pad.
///
/// Report only what is held, and not what was just pressed. The simulation detects presses itself,
/// so when rollback predicts an input by repeating the last one, nothing is pressed twice.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Hash,
    Pod,
    Zeroable,
    serde::Serialize,
    serde::Deserialize,
)]
#[repr(C)]
pub struct Pad {
    /// The buttons that are down.
    pub buttons: Buttons,
    /// The horizontal direction of the player's aim.
    pub aim_yaw: Angle,
    /// The vertical angle of the player's aim; positive is up.
    pub aim_pitch: Angle,
    /// The stick's horizontal axis, from -127 (left) to 127.
    pub move_x: i8,
    /// The stick's vertical axis, from -127 (down) to 127.
    pub move_y: i8,
    /// Direction keys, which the rules' `socd` turns into a stick.
    pub(crate) keys: u8,
    pub(crate) disconnected: u8,
}

impl Pad {
    /// The pad of a player who has left. It is neutral, and is marked as disconnected.
    pub fn disconnected() -> Self {
        Self { disconnected: 1, ..Self::default() }
    }

    /// Whether the player has left.
    pub fn is_disconnected(&self) -> bool {
        self.disconnected != 0
    }

    /// This pad with `button` down.
    #[must_use]
    #[inline]
    pub fn holding(mut self, button: ButtonId) -> Self {
        self.buttons.set(button, true);
        self
    }

    /// This pad with the stick at `x`, `y`.
    #[must_use]
    pub fn stick(self, x: i8, y: i8) -> Self {
        Self { move_x: x, move_y: y, ..self }
    }

    /// This pad with direction keys in place of a stick. The simulation resolves opposite
    /// directions by the rules' `socd` setting, so every peer gets the same result.
    #[must_use]
    pub fn keys(self, left: bool, right: bool, down: bool, up: bool) -> Self {
        let keys = u8::from(left) | u8::from(right) << 1 | u8::from(down) << 2 | u8::from(up) << 3;
        Self { keys, ..self }
    }

    /// The stick as `[x, y]`, each from -1 to 1.
    pub fn axes(&self) -> [Num; 2] {
        [self.move_x, self.move_y].map(|axis| Num::ratio(axis.max(-127).into(), 127))
    }
}

/// One player's input for one frame: the pad, and whatever the game's own code adds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "the pad grows instead")]
pub struct Input<X = ()> {
    /// Sticks and buttons.
    pub pad: Pad,
    /// The game's [`Input`](crate::Game::Input).
    pub extra: X,
}

impl<X: Zeroable> From<Pad> for Input<X> {
    fn from(pad: Pad) -> Self {
        Self { pad, extra: X::zeroed() }
    }
}
