//! Timelines from glTF's clips: their length, their root motion, and the tracks of chosen bones.

mod channel;
mod clip;
mod rig;
mod timelines;

pub(in crate::import) use self::timelines::{ClipOptions, clips};
