//! Hurtboxes, pushboxes and throw boxes, baked.

use super::{FrameRange, Query};
use crate::base::ids::{EffectId, TagId};
use crate::base::math::Num;
use crate::base::space::Shape;
use crate::data::rules::Stance;

/// The kind of one of a body's boxes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BoxKind {
    /// A hurtbox: where the body can be hit.
    Hurt,
    /// A pushbox: the room that the body takes up among other bodies.
    Push,
    /// A throw box: where a throw can catch the body.
    Throw,
}

/// The boxes of a body or of a section, by kind.
#[derive(Default)]
pub(crate) struct Boxes(pub [Vec<Part>; 3]);

impl Boxes {
    #[inline]
    pub fn of(&self, kind: BoxKind) -> &[Part] {
        &self.0[kind as usize]
    }
}

/// One hurtbox, pushbox or throw box of a body or a section.
pub(crate) struct Part {
    pub frames: FrameRange,
    /// One bit for each stance that the entry is for.
    pub stances: u8,
    /// No shape, one shape, or one for each frame.
    pub shapes: Vec<Shape>,
    /// Whether the entry keeps the boxes that it would otherwise replace. It does if it has `adds`,
    /// or only gives an immunity.
    pub adds: bool,
    pub tags: Vec<TagId>,
    pub immune_to: Query,
    pub factor: Num,
    pub requires: Query,
    pub apply: Option<EffectId>,
    pub lockable: bool,
}

impl Part {
    #[inline]
    pub fn covers(&self, frame: u16, stance: Stance) -> bool {
        self.frames.contains(frame) && self.stances >> stance as u8 & 1 == 1
    }

    /// The shape on a frame that the entry covers.
    #[inline]
    pub fn shape_on(&self, frame: u16) -> Option<Shape> {
        self.shapes.get(usize::from(frame - self.frames.first)).or(self.shapes.first()).copied()
    }
}
