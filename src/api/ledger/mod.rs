//! Makes each cue play once, even when a rollback simulates its frame many times.
//!
//! A netplay session already has a [`Ledger`]. Make your own only if you write your own rollback
//! loop, or to use the same presentation code offline.

mod identity;
mod notice;
mod result_tracker;

use self::identity::{CueIdentity, ShowWhen};
pub use self::notice::{Change, Notice, NoticeId};
use self::result_tracker::ResultTracker;
use crate::api::{Game, Simulation};
use crate::base::ids::{Frame, Frames, Player};
use crate::sim::outputs::{MatchResult, Output};

/// The most unconfirmed cues that a ledger grows to hold, so that runaway rules cannot fill the
/// memory.
const CEILING: usize = 1 << 20;

/// Tells your presentation code when to start, update or cancel each cue and message. It remembers
/// what has been shown, and compares that with the outputs of each re-simulated frame.
///
/// Call [`record`](Self::record) after every step, including re-simulated ones. Call
/// [`settle`](Self::settle) once you have caught up to the current frame, and act on the notices
/// that it returns. You need not tell the ledger about a restore. Both methods allocate only when
/// the ledger has to grow.
#[derive(Debug)]
pub struct Ledger {
    local: Vec<Player>,
    drift: u32,
    ceiling: usize,
    /// The cues from the latest run of each unconfirmed frame, in order.
    raised: Vec<PendingCue>,
    /// Cues that were shown for frames since rolled back, and have not been raised again.
    undone: Vec<UndoneCue>,
    notices: Vec<Notice>,
    /// The frame after the last one recorded.
    next_frame: u32,
    /// The first frame that is not confirmed.
    confirmed: u32,
    next_id: u64,
    overflowed: u64,
    result_tracker: ResultTracker,
}

#[derive(Debug)]
struct PendingCue {
    identity: CueIdentity,
    show_when: ShowWhen,
    frame: Frame,
    output: Output,
    /// The last notice sent about this cue, if any.
    last_notice: Option<Notice>,
}

#[derive(Debug)]
struct UndoneCue {
    identity: CueIdentity,
    last_notice: Notice,
    raised_again: bool,
}

impl Ledger {
    /// The default for [`drift`](Self::drift).
    pub const DEFAULT_DRIFT: Frames = Frames(3);

    /// Creates a ledger for a peer whose own players are `local`. It reserves memory for `capacity`
    /// unconfirmed cues and messages, and grows past that as a [`Vec`] does.
    pub fn new(local: impl IntoIterator<Item = Player>, capacity: usize) -> Self {
        Self {
            local: local.into_iter().collect(),
            drift: Self::DEFAULT_DRIFT.0,
            ceiling: capacity.max(CEILING),
            raised: Vec::with_capacity(capacity),
            undone: Vec::with_capacity(capacity),
            notices: Vec::with_capacity(2 * capacity),
            next_frame: 0,
            confirmed: 0,
            next_id: 0,
            overflowed: 0,
            result_tracker: ResultTracker::new(),
        }
    }

    /// Sets how many frames a rollback may move a cue that still counts as the same cue.
    ///
    /// A mispredicted cue is not cancelled until this long after its frame, in case it is raised
    /// again slightly later.
    #[must_use]
    pub fn drift(self, drift: Frames) -> Self {
        Self { drift: drift.0, ..self }
    }

    /// How many cues and messages were dropped because over a million were already unconfirmed.
    pub fn overflowed(&self) -> u64 {
        self.overflowed
    }

    /// The match's result, once the frame that decided it is confirmed. This is the result to
    /// announce to players.
    ///
    /// If another mode loads, the old result stays here until the new mode's match is decided.
    pub fn result(&self) -> Option<MatchResult> {
        self.result_tracker.announced.map(|(_, result)| result)
    }

    /// The frame that decided [`result`](Self::result).
    pub fn decided_on(&self) -> Option<Frame> {
        self.result_tracker.announced.map(|(frame, _)| frame)
    }

    /// Records the outputs of the step that `sim` has just played.
    ///
    /// Recording a frame for a second time means that there was a rollback. The cues of that frame
    /// and of later ones are then cancelled, unless they are raised again. A frame that is already
    /// confirmed is ignored.
    pub fn record<G: Game>(&mut self, sim: &Simulation<G>) {
        let Some(frame) = sim.frame().0.checked_sub(1).filter(|&frame| frame >= self.confirmed)
        else {
            return;
        };
        self.undo_from(frame);
        self.next_frame = frame + 1;
        self.result_tracker.record(Frame(frame), sim.view().result());
        for &output in sim.outputs() {
            let Some((identity, show_when)) = identity::of(&output, sim, &self.local) else {
                continue;
            };
            if self.raised.len() + self.undone.len() < self.ceiling {
                self.raised.push(PendingCue {
                    identity,
                    show_when,
                    frame: Frame(frame),
                    output,
                    last_notice: None,
                });
            } else {
                self.overflowed += 1;
            }
        }
    }

    /// Confirms the frames before `unconfirmed`, and returns a notice for each change since the
    /// last call. Cancellations come first. The other notices follow in the order that their cues
    /// were raised.
    pub fn settle(&mut self, unconfirmed: Frame) -> &[Notice] {
        self.report(unconfirmed.0, self.next_frame.saturating_sub(self.drift))
    }

    /// Confirms every recorded frame and returns the last notices. Call it when the match ends.
    pub fn finish(&mut self) -> &[Notice] {
        self.report(self.next_frame, u32::MAX)
    }

    /// The notices that were last returned.
    #[cfg(feature = "netplay")]
    pub(crate) fn notices(&self) -> &[Notice] {
        &self.notices
    }

    /// Cancels all that has been shown and is not confirmed.
    #[cfg(feature = "netplay")]
    pub(crate) fn cancel_unconfirmed(&mut self) -> &[Notice] {
        self.undo_from(self.confirmed);
        self.report(self.confirmed, u32::MAX)
    }

    /// Clears the ledger, for a match that starts over. Old [`NoticeId`]s are not reused.
    pub fn clear(&mut self) {
        self.raised.clear();
        self.undone.clear();
        self.result_tracker = ResultTracker::new();
        (self.next_frame, self.confirmed, self.overflowed) = (0, 0, 0);
    }

    fn undo_from(&mut self, frame: u32) {
        let first_undone = self.raised.partition_point(|raised| raised.frame.0 < frame);
        self.undone.extend(self.raised.drain(first_undone..).filter_map(|raised| {
            Some(UndoneCue {
                identity: raised.identity,
                last_notice: raised.last_notice?,
                raised_again: false,
            })
        }));
    }

    fn report(&mut self, unconfirmed: u32, cancel_before: u32) -> &[Notice] {
        self.notices.clear();
        self.confirmed = self.confirmed.max(unconfirmed.min(self.next_frame));
        self.result_tracker.settle(Frame(self.confirmed));
        self.match_resimulated();
        let over = |undone: &mut UndoneCue| {
            undone.raised_again || undone.last_notice.frame.0 < cancel_before
        };
        let cancelled = self.undone.extract_if(.., over).filter(|undone| !undone.raised_again);
        self.notices.extend(
            cancelled.map(|undone| Notice { change: Change::Cancelled, ..undone.last_notice }),
        );
        // Cancellations go newest first, so that a looping cue's end is undone before its start.
        self.notices.sort_unstable_by_key(|notice| std::cmp::Reverse((notice.frame, notice.id)));

        self.raised.retain_mut(|raised| {
            let PendingCue { frame, output, .. } = *raised;
            let confirmed = frame.0 < self.confirmed;
            let (id, change) = match raised.last_notice {
                None if raised.show_when == ShowWhen::Confirmed && !confirmed => return true,
                None => {
                    self.next_id += 1;
                    let late = Frames(self.next_frame - 1 - frame.0);
                    (NoticeId(self.next_id), Some(Change::Started { late }))
                }
                Some(last_notice) if (last_notice.frame, last_notice.output) == (frame, output) => {
                    (last_notice.id, None)
                }
                Some(last_notice) => (last_notice.id, Some(Change::Updated)),
            };
            for change in change.into_iter().chain(confirmed.then_some(Change::Confirmed)) {
                raised.last_notice = Some(Notice { id, change, frame, output });
                self.notices.extend(raised.last_notice);
            }
            !confirmed
        });
        &self.notices
    }

    /// Pairs each newly raised cue with an undone cue of the same identity, nearest in time first.
    fn match_resimulated(&mut self) {
        let place = |undone: &UndoneCue| (undone.identity, undone.last_notice.frame.0);
        self.undone.sort_unstable_by_key(|undone| (place(undone), undone.last_notice.id));
        let Some(oldest) = self.undone.iter().map(|undone| undone.last_notice.frame.0).min() else {
            return;
        };
        let newest =
            self.undone.iter().fold(self.next_frame, |newest, undone| newest.max(place(undone).1));
        let furthest =
            newest - oldest.min(self.raised.first().map_or(oldest, |first| first.frame.0));
        for distance in 0..=self.drift.min(furthest) {
            for raised in self.raised.iter_mut().filter(|raised| raised.last_notice.is_none()) {
                let frames =
                    [raised.frame.0.checked_sub(distance), raised.frame.0.checked_add(distance)];
                raised.last_notice = frames.into_iter().flatten().find_map(|frame| {
                    let wanted = (raised.identity, frame);
                    // Identical cues are paired in order, so the ones that are already paired sort
                    // first.
                    let first = self
                        .undone
                        .partition_point(|it| (place(it), !it.raised_again) < (wanted, true));
                    let undone = self.undone.get_mut(first).filter(|it| place(it) == wanted)?;
                    undone.raised_again = true;
                    Some(undone.last_notice)
                });
            }
        }
    }
}
