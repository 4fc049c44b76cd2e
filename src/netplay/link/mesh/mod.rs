//! The exchange between players' peers: inputs, checksums, seats and pacing.

mod read;
mod send;

use std::time::Duration;

use super::ballots::{Ballots, Electorate, Outcome};
use super::checksums::OwnChecksums;
use super::connections::Connections;
use super::message::Farewell;
use super::partner::{Partner, Partners};
use super::record::{Codec, Note, Record, ShortChecksum};
use super::roster::{Member, Roster, Seats};
use super::seat_log::{SeatInput, SeatLog};
use crate::base::ids::{Frame, Player};
use crate::formats::replay::Ending;
use crate::netplay::event::Event;
use crate::netplay::limits::MAX_PLAYERS;
use crate::netplay::secure::PeerId;
use crate::netplay::stats::PeerStats;

/// How long a guest stays accepted after a member vouches for it. That is long enough for the guest
/// to ask another member.
const VOUCH_LASTS: Duration = Duration::from_secs(10);
const MAX_PARTNERS: usize = 48;
/// How many frames ahead a newcomer's seats start, on top of the time that the message takes to
/// reach it.
const LEAD_MARGIN: u32 = 6;

pub(super) struct Mesh {
    me: PeerId,
    pub log: SeatLog,
    pub partners: Partners,
    ballots: Ballots,
    checksums: OwnChecksums,
    /// The encoder of this peer's own stream, and the frame of its next record.
    own: Option<(Codec, u32)>,
    /// The notes for this peer's next record.
    motions: Vec<Note>,
    /// The frame of the latest result that has been confirmed.
    pub last_result: Option<u32>,
    pub has_ended: bool,
    /// Why this peer cannot play on, once it cannot.
    pub abandoned: Option<Ending>,
    /// On a guest: a member that has cut input which this peer has already played.
    pub strayed_from: Option<PeerId>,
    ticks_since_skip: u32,
}

/// Whether the seats that count agree with our state after a frame.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Backing {
    Majority,
    Undecided,
    Minority,
}

impl Mesh {
    pub fn new(roster: Roster, players: u8, vacant: Vec<u8>, net: &Connections) -> Self {
        let mut mesh = Self {
            me: net.me(),
            checksums: OwnChecksums::starting_at(roster.frame),
            log: SeatLog::new(roster, players, vacant),
            partners: Partners::default(),
            ballots: Ballots::default(),
            own: None,
            motions: Vec::new(),
            last_result: None,
            has_ended: false,
            abandoned: None,
            strayed_from: None,
            ticks_since_skip: 0,
        };
        mesh.follow_roster(net);
        mesh
    }

    pub fn roster(&self) -> &Roster {
        &self.log.roster
    }

    /// This peer as a member; `None` until a newcomer has been given its seats.
    pub fn own_member(&self) -> Option<&Member> {
        self.roster().member_of(self.me)
    }

    /// The first frame that is not confirmed.
    pub fn confirmed(&self) -> u32 {
        self.checksums.end()
    }

    pub fn next_own_frame(&self) -> Option<u32> {
        self.own_member().and(self.own.as_ref()).map(|it| it.1)
    }

    pub fn push_own(&mut self, mut record: Record) {
        let (Some(id), Some((codec, next))) = (self.own_member().map(|it| it.id), &mut self.own)
        else {
            return;
        };
        let count = self.motions.len().min(MAX_PLAYERS.into());
        record.notes.extend(self.motions.drain(..count));
        self.log.append(id, &codec.encode(&record));
        *next += 1;
    }

    pub fn farewell(&self, wants_rematch: bool) -> Farewell {
        let sent = self.own.as_ref().map_or(0, |it| it.1);
        Farewell { confirmed: self.confirmed(), sent, result: self.last_result, wants_rematch }
    }

    /// The inputs that have become known, for the frames before `limit`.
    pub fn release(&mut self, limit: u32, net: &Connections) -> Vec<SeatInput> {
        let inputs = self.log.release(limit, &mut self.ballots.frozen(self.log.roster.frame));
        self.follow_roster(net);
        inputs
    }

    /// Keeps a partner for each member and guest, and for a while for those who have left.
    fn follow_roster(&mut self, net: &Connections) {
        let (now, frame) = (net.now(), self.confirmed());
        for member in &self.log.roster.members {
            if member.peer == self.me {
                self.own.get_or_insert_with(|| {
                    (Codec::after(member.row.clone()), member.from.max(frame))
                });
            } else if self.partners.get(member.peer).is_none() {
                self.partners.0.push(Partner::new(member.peer, frame, now));
            }
            if let Some(partner) = self.partners.get_mut(member.peer).filter(|it| !it.is_member) {
                (partner.is_member, partner.since) = (true, now);
            }
        }
        let log = &self.log;
        let has_left = |peer| log.departed.iter().any(|it| it.peer == peer);
        for member in log.departed.iter().filter(|it| log.roster.member_of(it.peer).is_none()) {
            self.partners.remove(member.peer, now);
        }
        self.partners.0.retain(|it| {
            let is_guest =
                !it.is_member && it.vouched.is_some_and(|(_, said)| now < said + VOUCH_LASTS);
            is_guest || log.roster.member_of(it.peer).is_some() || has_left(it.peer)
        });
    }

    /// Notes the next confirmed frame, and announces the seats that changed on it.
    pub fn confirm(&mut self, checksum: ShortChecksum, net: &mut Connections) {
        self.checksums.push(checksum);
        while let Some(change) = self.log.changes.pop_front_if(|it| it.frame < self.checksums.end())
        {
            let frame = Frame(change.frame);
            net.events.extend(change.seats.players().map(|player| match change.is_taken {
                true => Event::Joined { player, frame },
                false => Event::Disconnected { player, frame },
            }));
        }
    }

    /// Compares checksums. A newcomer's seats start to count once a majority has seen it take them.
    pub fn compare(&mut self, net: &mut Connections) {
        let is_seated = self.own_member().is_some();
        for partner in &mut self.partners.0 {
            let desync = partner.checksums.update(&self.checksums, self.log.roster.cuts);
            let member = self.log.roster.member_of(partner.peer).filter(|_| is_seated);
            if let Some((frame, member)) = desync.zip(member) {
                net.events
                    .push(Event::Desync { player: member.seats.first(), frame: Frame(frame) });
            }
        }
        for index in 0..self.roster().members.len() {
            let Member { counts, from, .. } = self.roster().members[index];
            if !counts && from < self.confirmed() && self.backing(from, net) == Backing::Majority {
                self.log.roster.members[index].counts = true;
            }
        }
    }

    /// Whether more than half of the seats have our state after a confirmed frame, or still may.
    pub fn backing(&self, frame: u32, net: &Connections) -> Backing {
        let (mut backers, mut unsure, mut total) = (0, 0, self.roster().missing_weight());
        for member in &self.roster().members {
            let partner = self.partners.get(member.peer).filter(|it| it.checksums.matched <= frame);
            let may_yet = |it: &Partner| {
                it.is_reachable(net)
                    && it.checksums.desync.is_none()
                    && it.farewell.is_none_or(|it| it.confirmed > frame)
            };
            match partner {
                None => backers += member.weight(),
                Some(partner) if may_yet(partner) => unsure += member.weight(),
                Some(partner) if partner.is_excused(net) => continue,
                Some(_) => {}
            }
            total += member.weight();
        }
        match (2 * backers > total, 2 * (backers + unsure) > total) {
            (true, _) => Backing::Majority,
            (_, true) => Backing::Undecided,
            _ => Backing::Minority,
        }
    }

    /// Whether this peer's state differs from that of at least half of the seats.
    pub fn is_outnumbered(&self) -> bool {
        let seats = |it: &Member| it.seats.count();
        let differing =
            self.partners.of_members(&self.log).filter(|it| it.1.checksums.desync.is_some());
        2 * differing.map(|it| seats(it.0)).sum::<u32>()
            >= self.roster().members.iter().map(seats).sum::<u32>().max(1)
    }

    /// Raises `Interrupted` and `Resumed`, and cuts the streams of members that have gone.
    pub fn check_silence(&mut self, net: &mut Connections) {
        if self.has_ended {
            return;
        }
        for member in
            self.log.roster.members.iter().filter(|it| it.has_sat_down(self.log.roster.frame))
        {
            let Some(partner) = self.partners.get_mut(member.peer).filter(|it| it.is_open()) else {
                continue;
            };
            let is_interrupted =
                partner.absence(member, &self.log, net) >= net.timeouts.interrupted;
            if std::mem::replace(&mut partner.is_interrupted, is_interrupted) != is_interrupted {
                let player = member.seats.first();
                net.events.push(if is_interrupted {
                    Event::Interrupted { player }
                } else {
                    Event::Resumed { player }
                });
            }
        }
        // The frames that are complete come first, since the match may end on one of them.
        if self.confirmed() >= self.roster().frame {
            self.hold_ballots(net);
        }
    }

    fn hold_ballots(&mut self, net: &Connections) {
        for member in &self.log.roster.members {
            let is_outvoted = self.ballots.is_outvoted(member.id, &self.log.roster);
            self.partners
                .get_mut(member.peer)
                .into_iter()
                .for_each(|it| it.is_outvoted = is_outvoted);
        }
        let (log, partners) = (&self.log, &self.partners);
        let Some(me) = log.roster.member_of(self.me) else {
            // A peer that has had seats, and no longer does, has been thrown out.
            self.abandoned = self.own.as_ref().map(|_| Ending::Dropped);
            return;
        };
        if me.from > log.roster.frame {
            let is_alone =
                partners.of_members(log).all(|(member, it)| it.is_gone(member, log, net));
            self.abandoned = is_alone.then_some(Ending::Isolated);
            return;
        }
        for outcome in self.ballots.decide(&Electorate { log, partners, net }, me) {
            match outcome {
                Outcome::Cut(cut) => _ = self.log.cut(cut),
                Outcome::Abandon(ending) => self.abandoned = Some(ending),
            }
        }
    }

    /// Lets a peer that has been admitted follow the match before it has seats.
    pub fn vouch(&mut self, peer: PeerId, seats: Seats, now: Duration) {
        if self.partners.get(peer).is_none()
            && peer != self.me
            && self.partners.0.len() < MAX_PARTNERS
        {
            self.partners.0.push(Partner::new(peer, self.confirmed(), now));
        }
        self.partners.get_mut(peer).into_iter().for_each(|it| it.vouched = Some((seats, now)));
    }

    /// Notes that a member's key has asked to rejoin, so that its old connection is dropped soon.
    pub fn replace(&mut self, old: PeerId) {
        self.partners
            .get_mut(old)
            .into_iter()
            .for_each(|it| (it.is_doubted, it.is_replaced) = (true, true));
    }

    /// Grants a guest its seats in this peer's next record. They start far enough ahead for the
    /// guest's input to arrive on time.
    pub fn offer_seats(&mut self, peer: PeerId, seats: Seats, extra_lead: u8, net: &Connections) {
        let latencies =
            self.partners.0.iter().filter(|it| it.is_open()).map(|it| net.latency(it.peer));
        let lead = latencies.max().unwrap_or(0) + LEAD_MARGIN + u32::from(extra_lead);
        if !self
            .motions
            .iter()
            .any(|it| matches!(it, Note::Seat { peer: offered, .. } if *offered == peer))
        {
            self.motions.push(Note::Seat { peer, seats, lead });
        }
    }

    /// Votes to kick a player's peer. If there is nobody else to vote, this peer just disconnects
    /// from it.
    pub fn kick(&mut self, player: Player, now: Duration) {
        let holder =
            self.roster().holders(Seats::default().with(player)).find(|it| it.peer != self.me);
        let Some(&Member { id, peer, .. }) = holder else { return };
        self.partners.get_mut(peer).into_iter().for_each(|it| it.is_kicked = true);
        if self.roster().members.len() == 2 {
            self.partners.remove(peer, now);
        } else if !self.motions.contains(&Note::Kick(id)) {
            self.motions.push(Note::Kick(id));
        }
    }

    /// Whether every member that can answer has compared all our checksums and we theirs, up to the
    /// first that differs.
    pub fn is_acknowledged(&self, net: &Connections) -> bool {
        self.partners.of_members(&self.log).filter(|it| it.1.is_reachable(net)).all(
            |(member, partner)| {
                let checksums = &partner.checksums;
                let needed = checksums.desync.map_or(self.confirmed(), |frame| frame + 1);
                let needed = partner.farewell.map_or(needed, |it| needed.min(it.confirmed));
                member.from >= needed || checksums.compared.min(checksums.their_compared) >= needed
            },
        )
    }

    /// Whether to skip this tick, to let a slower peer catch up.
    pub fn should_skip(&mut self, net: &Connections) -> bool {
        let playing = self
            .partners
            .of_members(&self.log)
            .filter(|it| it.0.has_sat_down(self.log.roster.frame));
        let in_touch = playing.filter(|it| it.1.is_in_touch(net));
        let spacings =
            in_touch.filter_map(|(_, it)| it.advantage.spacing(2 * net.latency(it.peer)));
        let skip = spacings.min().is_some_and(|spacing| self.ticks_since_skip >= spacing);
        self.ticks_since_skip = if skip { 1 } else { self.ticks_since_skip.saturating_add(1) };
        skip
    }

    /// The frame that the members are on by now, as far as can be told.
    pub fn present_frame(&self, net: &Connections) -> Option<u32> {
        let estimate =
            |it: &Partner| Some(it.advantage.their_frame?.saturating_add(net.latency(it.peer)));
        self.partners.of_members(&self.log).filter_map(|it| estimate(it.1)).max()
    }

    /// The longest round trip to a member.
    pub fn longest_ping(&self, net: &Connections) -> Option<Duration> {
        self.partners
            .of_members(&self.log)
            .filter(|it| it.1.is_in_touch(net))
            .filter_map(|it| net.ping(it.0.peer))
            .max()
    }

    /// The member that has a player's seat, or last had it.
    pub fn last_holder(&self, player: Player) -> Option<&Member> {
        self.roster()
            .members
            .iter()
            .chain(self.log.departed.iter().rev())
            .find(|it| it.seats.contains(player))
    }

    pub fn peer_stats(&self, player: Player, net: &Connections) -> Option<PeerStats> {
        let partner = self.partners.get(self.last_holder(player)?.peer)?;
        Some(PeerStats {
            ping: net.ping(partner.peer),
            frames_ahead: partner.advantage.frames(),
            frames_compared: partner.checksums.count,
            connected: partner.is_open(),
        })
    }
}
