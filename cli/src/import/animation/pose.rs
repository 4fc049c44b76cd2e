//! The boxes of one picture of an animation.

use std::rc::Rc;

/// A rectangle in half pixels from the feet, since the feet may be in the middle of a pixel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rect {
    /// The back and the front.
    pub x: [i64; 2],
    /// The bottom and the top.
    pub y: [i64; 2],
}

impl Rect {
    /// From any two opposite corners, in half pixels with y down. `None` if it has no area.
    pub fn from_corners([x1, y1, x2, y2]: [i64; 4]) -> Option<Self> {
        let rect = Self { x: [x1.min(x2), x1.max(x2)], y: [-y1.max(y2), -y1.min(y2)] };
        (x1 != x2 && y1 != y2).then_some(rect)
    }
}

/// Shared, since many pictures may have one list.
pub(super) type Boxes = Rc<[Rect]>;

#[derive(Clone, Debug)]
pub(super) struct Pose {
    /// How many game frames the picture shows for; at least 1.
    pub frames: u32,
    pub hits: Boxes,
    /// With an empty list the actor cannot be hit. With `None` its hurtbox is the body's shape.
    pub hurtboxes: Option<Boxes>,
    pub pushboxes: Boxes,
}

/// What follows an animation's last frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Then {
    End,
    Hold,
    Loop,
}
