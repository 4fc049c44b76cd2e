//! The vote on where a silent member's stream ends.
//!
//! Members relay each other's input, so all the connected members stall on the same frame: the
//! first for which none of them has the silent member's input. Each then *suspects* that member,
//! and holds its input back if it arrives after all. A member *votes* once every member that it can
//! reach suspects too, so that one peer's bad connection cannot get anyone dropped. When more than
//! half of the seats have voted, the stream is cut.
//!
//! A member that already has the input *refuses* to vote. One that has voted never plays the input
//! unless half of the seats refuse. So a frame that a majority has played can never be cut, and two
//! majorities cannot have different results.
//!
//! Without a majority, exactly half of the seats may still play on by themselves. With
//! `Session::play_on_after`, any number may. The members that they cut are then *missing*, and
//! count against any result.

use std::time::Duration;

use super::connections::Connections;
use super::message::{Ballot, Cut, Stance};
use super::partner::{Partner, Partners, Standing};
use super::roster::{Member, MemberId, Roster};
use super::seat_log::SeatLog;
use crate::formats::replay::Ending;

/// How long a peer without a majority waits, in case relayed messages show that it has one after
/// all.
const GRACE: Duration = Duration::from_secs(1);
/// How long this peer waits for the other members' stances, after taking its own.
const PATIENCE: Duration = Duration::from_secs(5);

struct OpenBallot {
    ballot: Ballot,
    /// When this peer took its stance.
    since: Duration,
    is_frozen: bool,
}

/// The ballots on the first frame that is not complete.
#[derive(Default)]
pub(super) struct Ballots(Vec<OpenBallot>);

pub(super) enum Outcome {
    Cut(Cut),
    Abandon(Ending),
}

/// What is needed to count a ballot.
pub(super) struct Electorate<'a> {
    pub log: &'a SeatLog,
    pub partners: &'a Partners,
    pub net: &'a Connections,
}

impl Ballot {
    fn stance(&self, id: MemberId) -> Option<Stance> {
        self.stances.iter().find(|it| it.0 == id).map(|it| it.1)
    }

    /// Sets a member's stance. `Suspects` can be replaced, but the other stances are final.
    fn take(&mut self, id: MemberId, stance: Stance) {
        match self.stances.iter_mut().find(|it| it.0 == id) {
            None => self.stances.push((id, stance)),
            Some((_, held @ Stance::Suspects)) => *held = stance,
            Some(_) => {}
        }
    }
}

impl Electorate<'_> {
    fn members(&self) -> impl Iterator<Item = &Member> + Clone {
        let Roster { frame, members, .. } = &self.log.roster;
        // One that has been cut on this very frame still counts, so that the order of cuts cannot matter.
        members.iter().filter(move |it| it.from <= *frame)
    }

    fn partner(&self, member: &Member) -> Option<&Partner> {
        self.partners.get(member.peer)
    }

    fn is_gone(&self, member: &Member) -> bool {
        member.until == Some(self.log.roster.frame)
            || self.partner(member).is_some_and(|it| it.is_gone(member, self.log, self.net))
    }

    fn is_excused(&self, member: &Member) -> bool {
        self.partner(member).is_some_and(|it| it.is_excused(self.net))
    }

    /// The seats of the members that match, as they count in a ballot.
    fn seats(&self, matches: impl Fn(&Member) -> bool) -> u32 {
        let counts = |it: &&Member| it.has_sat_down(self.log.roster.frame) && !self.is_excused(it);
        self.members().filter(counts).filter(|it| matches(it)).map(|it| it.seats.count()).sum()
    }

    /// Whether the members that match have enough seats to agree on a result by themselves.
    fn could_decide(&self, matches: impl Fn(&Member) -> bool) -> bool {
        let counting = self.members().filter(|it| !self.is_excused(it));
        let total =
            counting.clone().map(Member::weight).sum::<u32>() + self.log.roster.missing_weight();
        2 * counting.filter(|it| matches(it)).map(Member::weight).sum::<u32>() > total
    }

    /// Whether a member is still there to take a stance. One whose match has ended takes none.
    fn is_present(&self, member: &Member) -> bool {
        let has_ended =
            |it: &Partner| it.farewell.is_some() && it.complete <= self.log.roster.frame;
        !self.is_gone(member) && !self.partner(member).is_some_and(has_ended)
    }

    /// Why a side with `side` seats cannot play on, or `None` if it can.
    fn obstacle(&self, side: u32) -> Option<Ending> {
        let (total, plays_on) = (self.seats(|_| true), self.net.timeouts.plays_on);
        let any =
            |test: fn(&Partner) -> bool| self.members().filter_map(|it| self.partner(it)).any(test);
        if 2 * side > total {
            None
        } else if any(|it| it.checksums.desync.is_some() && it.farewell.is_some()) {
            Some(Ending::Desynced)
        } else if any(|it| it.standing == Standing::RemovedUs) && !plays_on {
            Some(Ending::Dropped)
        } else {
            (2 * side < total && !plays_on).then_some(Ending::Isolated)
        }
    }
}

impl Ballots {
    pub fn messages(&self) -> impl Iterator<Item = &Ballot> {
        self.0.iter().map(|it| &it.ballot)
    }

    /// The members whose input for the frame must not be played yet.
    pub fn frozen(&self, frame: u32) -> Vec<MemberId> {
        self.0
            .iter()
            .filter(|it| it.is_frozen && it.ballot.frame == frame)
            .map(|it| it.ballot.suspect)
            .collect()
    }

    pub fn stance(&self, cut: &Cut, of: MemberId) -> Option<Stance> {
        self.messages().find(|it| (it.frame, it.suspect) == (cut.frame, cut.member))?.stance(of)
    }

    /// Whether more than half of the seats suspect a member.
    pub fn is_outvoted(&self, id: MemberId, roster: &Roster) -> bool {
        let ballot = self.messages().find(|it| (it.frame, it.suspect) == (roster.frame, id));
        let suspects = |member: &&Member| {
            ballot.and_then(|it| it.stance(member.id)).is_some_and(|it| it != Stance::Refuses)
        };
        let seats = |it: &Member| it.seats.count();
        2 * roster.members.iter().filter(suspects).map(seats).sum::<u32>()
            > roster.members.iter().map(seats).sum::<u32>()
    }

    fn open(&mut self, frame: u32, suspect: MemberId) -> &mut OpenBallot {
        let index = self.messages().position(|it| (it.frame, it.suspect) == (frame, suspect));
        let index = index.unwrap_or_else(|| {
            let ballot = Ballot { frame, suspect, stances: Vec::new() };
            self.0.push(OpenBallot { ballot, since: Duration::ZERO, is_frozen: false });
            self.0.len() - 1
        });
        &mut self.0[index]
    }

    /// Adds the stances that another member knows of.
    pub fn read(&mut self, theirs: &Ballot, roster: &Roster, me: MemberId) {
        let is_other = |id| id != me && roster.member(id).is_some();
        if theirs.frame == roster.frame && is_other(theirs.suspect) {
            let ours = &mut self.open(theirs.frame, theirs.suspect).ballot;
            let stances =
                theirs.stances.iter().filter(|it| is_other(it.0) && it.0 != theirs.suspect);
            stances.for_each(|&(id, stance)| ours.take(id, stance));
        }
    }

    /// Takes this peer's stances, and returns what has been decided.
    pub fn decide(&mut self, all: &Electorate<'_>, me: &Member) -> Vec<Outcome> {
        let (frame, now) = (all.log.roster.frame, all.net.now());
        let is_playing = |id| all.log.roster.member(id).is_some_and(|it| it.plays_on(frame));
        self.0.retain(|it| it.ballot.frame == frame && is_playing(it.ballot.suspect));
        let mut outcomes = Vec::new();
        for suspect in all.members().filter(|it| it.id != me.id && it.plays_on(frame)) {
            let has_input = all.log.record(suspect, frame).is_some();
            let suspects = !has_input && all.is_gone(suspect);
            if suspects || self.messages().any(|it| it.suspect == suspect.id) {
                let open = self.open(frame, suspect.id);
                let before = open.ballot.stance(me.id);
                if has_input {
                    open.ballot.take(me.id, Stance::Refuses);
                } else if suspects && before.is_none() {
                    open.ballot.take(me.id, Stance::Suspects);
                    open.is_frozen = true;
                }
                open.since = if open.ballot.stance(me.id) == before { open.since } else { now };
                outcomes.extend(open.count(all, me, suspect));
            }
        }
        outcomes
    }
}

impl OpenBallot {
    fn count(&mut self, all: &Electorate<'_>, me: &Member, suspect: &Member) -> Option<Outcome> {
        let (frame, now, total) = (self.ballot.frame, all.net.now(), all.seats(|_| true));
        let mut present = all.members().filter(|it| it.id != suspect.id && all.is_present(it));
        let side = all.seats(|it| {
            it.id != suspect.id && (all.is_present(it) || self.ballot.stance(it.id).is_some())
        });
        let obstacle = all.obstacle(side);
        if self.ballot.stance(me.id) == Some(Stance::Suspects) && all.is_gone(suspect) {
            let is_willing =
                |it: &Member| self.ballot.stance(it.id).is_some_and(|it| it != Stance::Refuses);
            match obstacle {
                Some(ending) if now >= self.since + GRACE => return Some(Outcome::Abandon(ending)),
                None if present.clone().all(is_willing) => {
                    self.ballot.take(me.id, Stance::Votes);
                    self.since = now;
                }
                _ => {}
            }
        }

        let votes = |it: &Member| self.ballot.stance(it.id) == Some(Stance::Votes);
        let is_binding = 2 * all.seats(votes) > total;
        let is_unanimous = present.all(votes) && all.obstacle(all.seats(votes)).is_none();
        if votes(me) && (is_binding || is_unanimous) {
            let is_contested =
                !((is_binding && all.could_decide(votes)) || all.is_excused(suspect));
            return Some(Outcome::Cut(Cut { frame, member: suspect.id, is_binding, is_contested }));
        }

        let has_played_it =
            |it: &Partner| it.complete > frame && it.checksums.has_cuts(all.log.roster.cuts);
        let refusals = all.seats(|it| {
            it.id == suspect.id
                || self.ballot.stance(it.id) == Some(Stance::Refuses)
                || (!votes(it) && all.partner(it).is_some_and(has_played_it))
        });
        let is_overdue = now >= self.since + PATIENCE.max(all.net.timeouts.disconnected);
        match self.ballot.stance(me.id)? {
            Stance::Suspects => {}
            _ if 2 * refusals >= total && all.log.record(suspect, frame).is_some() => {
                self.is_frozen = false
            }
            // Having never voted, this peer may play the input whatever the others do.
            Stance::Refuses => self.is_frozen &= now < self.since + PATIENCE,
            Stance::Votes if is_overdue && self.is_frozen => {
                return Some(Outcome::Abandon(Ending::Isolated));
            }
            Stance::Votes => {}
        }
        None
    }
}
