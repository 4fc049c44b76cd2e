//! The input and the result of a character controller, for one body on one frame.

use crate::base::ids::TagId;
use crate::base::math::{Angle, Vec3};

/// The movement that a body wants to make on one frame, split by its cause. A character controller
/// takes this and returns a [`Footing`]. All vectors are in world space, in metres.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stride {
    /// The position of the body's feet before the move.
    pub position: Vec3,
    /// The body's facing, after this frame's turn.
    pub facing: Angle,
    /// Movement from the stick.
    pub walk: Vec3,
    /// Root motion from the timeline section that the actor is playing.
    pub root_motion: Vec3,
    /// Pushback from hits and from overlapping bodies.
    pub pushback: Vec3,
    /// Movement from jumps, launches and gravity.
    pub flight: Vec3,
    /// Whether the body is in hitstop. If so, every movement above is zero.
    pub frozen: bool,
}

impl Stride {
    /// Creates a stride with no movement. Set its `walk` to ask a controller where a step would
    /// end.
    #[inline]
    #[must_use]
    pub fn at(position: Vec3, facing: Angle) -> Self {
        let still = Vec3::ZERO;
        Self {
            position,
            facing,
            walk: still,
            root_motion: still,
            pushback: still,
            flight: still,
            frozen: false,
        }
    }

    /// The sum of `walk`, `root_motion`, `pushback` and `flight`.
    #[inline]
    pub fn total(&self) -> Vec3 {
        self.walk + self.root_motion + self.pushback + self.flight
    }
}

/// Where a body ends up after a [`Stride`]: the result of a character controller's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Footing {
    /// The position of the body's feet.
    pub position: Vec3,
    /// The body's facing.
    pub facing: Angle,
    /// Whether the body stands on something. If not, it starts to fall.
    pub grounded: bool,
    /// The surface that the body stands on, whose tag it then holds.
    pub surface: Option<TagId>,
}

impl Footing {
    /// A footing from its parts.
    pub fn new(position: Vec3, facing: Angle, grounded: bool) -> Self {
        Self { position, facing, grounded, surface: None }
    }
}
