//! The notices that tell a game's presentation code to start, update or stop a cue.

use crate::base::ids::{Frame, Frames};
use crate::sim::outputs::Output;

/// Identifies one cue or message from its start until it is confirmed or cancelled, so that the
/// game can find the sound or particle that it started. Ids are unique within one ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(clippy::exhaustive_structs, reason = "a number with a name")]
pub struct NoticeId(pub u64);

/// What happened to a cue or a message. Each is `Started` once, `Updated` any number of times, and
/// then either `Confirmed` or `Cancelled`. No variant will be added: new data goes in [`Notice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "a game must handle every one")]
pub enum Change {
    /// The cue is new. Start playing it.
    Started {
        /// How many frames ago the cue was raised. Skip this far into the sound or the animation.
        late: Frames,
    },
    /// A rollback changed the cue's frame, position or magnitude. Do not play it again.
    Updated,
    /// The cue was mispredicted. Stop or undo it.
    Cancelled,
    /// The cue's frame is confirmed, so it can no longer be cancelled.
    Confirmed,
}

/// One change to one cue or message.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Notice {
    /// The id shared by all notices about this cue or message.
    pub id: NoticeId,
    /// What happened to the cue or message.
    pub change: Change,
    /// The frame that raised the cue or message, in the latest simulation.
    pub frame: Frame,
    /// The [`Output::Cue`] or [`Output::Message`], as the latest simulation raised it.
    pub output: Output,
}
