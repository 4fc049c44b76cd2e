//! What the ledger tells the presentation.

use crate::base::ids::{Frame, Frames};
use crate::sim::outputs::Output;

/// Names one cue or message from its start to its confirmation or cancellation, so that the game
/// can find the sound or the spark that it began. It is local to one ledger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(clippy::exhaustive_structs, reason = "a number with a name")]
pub struct NoticeId(pub u64);

/// What became of a cue or a message. Each is `Started` once, `Updated` any number of times, and
/// then either `Confirmed` or `Cancelled`. It will never grow: what is new goes in [`Notice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "a game must handle every one")]
pub enum Change {
    /// Begin to show it.
    Started {
        /// How long ago it happened; skip this far into the sound or the animation.
        late: Frames,
    },
    /// A correction changed its frame, its place or its magnitude. Do not play it again.
    Updated,
    /// It was a misprediction. Stop or undo it.
    Cancelled,
    /// It is final.
    Confirmed,
}

/// One change to one cue or message.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Notice {
    /// The same in all the notices about it.
    pub id: NoticeId,
    /// What became of it.
    pub change: Change,
    /// The frame that raised it, as now believed.
    pub frame: Frame,
    /// An [`Output::Cue`] or an [`Output::Message`], as now believed.
    pub output: Output,
}
