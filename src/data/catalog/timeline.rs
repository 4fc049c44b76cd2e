//! Timelines, baked.

use std::ops::RangeInclusive;

use super::{Action, Formula, FrameRange, SectionCombat};
use crate::base::ids::{ButtonId, TagId};
use crate::base::math::Num;
use crate::data::rules::Contact;

/// The most windows in one section: one bit each in the state.
pub(crate) const MAX_WINDOWS: usize = 32;
pub(crate) const PLAY_RATES: RangeInclusive<Num> = Num::ratio(1, 100)..=Num::from_int(100);

pub(crate) struct Timeline {
    pub play_rate: Option<Formula>,
    pub sections: Vec<Section>,
}

impl Timeline {
    /// Whether going from section `from` to section `to` is a loop. It is if `to` is the first
    /// section, or if playing on from `to` reaches `from` again.
    pub fn is_loop(&self, from: u16, to: u16) -> bool {
        let next = |it: &u16| match self.sections.get(usize::from(*it))?.then {
            SectionEnd::Play(next) => Some(next),
            _ => None,
        };
        to == 0
            || std::iter::successors(Some(to), next).take(self.sections.len()).any(|it| it == from)
    }
}

pub(crate) struct Section {
    pub name: String,
    pub animation: String,
    pub length: u16,
    pub then: SectionEnd,
    pub combo: u16,
    pub branches: Vec<(ButtonId, u16)>,
    pub windows: Vec<Window>,
    /// Each action with its frame, sorted by frame.
    pub actions: Vec<(u16, Action)>,
    pub moves: SectionCombat,
}

/// What a timeline does after a section's last frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SectionEnd {
    End,
    Hold,
    Play(u16),
}

pub(crate) struct Window {
    pub frames: FrameRange,
    pub tags: Vec<TagId>,
    pub on: Vec<Contact>,
}
