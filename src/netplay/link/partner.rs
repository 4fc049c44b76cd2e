//! What this peer knows of one other player's peer.

use std::time::Duration;

use super::checksums::Comparison;
use super::connections::Connections;
use super::message::{Farewell, Past, Status};
use super::pacing::FrameAdvantage;
use super::roster::{Member, MemberId, Seats};
use super::seat_log::SeatLog;
use super::stream::Sender;
use crate::netplay::limits::MAX_PLAYERS;
use crate::netplay::secure::PeerId;
use crate::netplay::transport::Address;

/// After this much silence, the others are asked to pass a member's input on.
pub(super) const RELAY_AFTER: Duration = Duration::from_millis(250);
/// How long a newcomer that has sent no input yet may be silent, besides two round trips.
const NEWCOMER_TIMEOUT: Duration = Duration::from_millis(500);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    Open,
    /// It has said goodbye.
    Left,
    /// It plays on without us.
    RemovedUs,
    /// We play on without it, since this time.
    Removed(Duration),
}

pub(super) struct Partner {
    pub peer: PeerId,
    pub standing: Standing,
    /// When it became a partner, or then a member. No silence before that counts.
    pub since: Duration,
    pub is_member: bool,
    /// For a guest: the seats that it was admitted to, and when a member last vouched for it.
    pub vouched: Option<(Seats, Duration)>,
    /// The streams that it wants from us.
    pub senders: Vec<(MemberId, Sender)>,
    pub advantage: FrameAdvantage,
    pub checksums: Comparison,
    /// The first frame for which it lacks some input.
    pub complete: u32,
    pub past: Past,
    /// The farewell that it sent on leaving or ending, and the one that another member reports for
    /// it.
    pub farewell: Option<Farewell>,
    pub reported_farewell: Option<Farewell>,
    /// Whether it has probably gone, so that the interrupt timeout is enough to drop it.
    pub is_doubted: bool,
    /// Whether its key has asked to rejoin, which means that this connection is over.
    pub is_replaced: bool,
    /// Whether this peer, or a majority, has voted to remove it. It then counts as gone as soon as
    /// its input stops, since a stalled match cannot carry the votes.
    pub is_kicked: bool,
    pub is_outvoted: bool,
    pub is_interrupted: bool,
    /// Where another member says that it is, and when.
    pub introduced: Option<(Address, Duration)>,
}

impl Partner {
    pub fn new(peer: PeerId, frame: u32, now: Duration) -> Self {
        Self {
            peer,
            standing: Standing::Open,
            since: now,
            is_member: false,
            vouched: None,
            senders: Vec::new(),
            advantage: FrameAdvantage::default(),
            checksums: Comparison::starting_at(frame),
            complete: 0,
            past: Past::Lost,
            farewell: None,
            reported_farewell: None,
            is_doubted: false,
            is_replaced: false,
            is_kicked: false,
            is_outvoted: false,
            is_interrupted: false,
            introduced: None,
        }
    }

    pub fn is_open(&self) -> bool {
        self.standing == Standing::Open
    }

    pub fn read_status(&mut self, status: Status) {
        // A datagram that has been overtaken says nothing new.
        if status.complete < self.complete {
            return;
        }
        (self.complete, self.past) = (status.complete, status.past);
        self.farewell = self.farewell.or(status.farewell);
        self.advantage.record_report(status.frame, status.advantage);
        self.checksums.their_compared = self.checksums.their_compared.max(status.compared);
        self.want(status.wants);
    }

    /// Replaces the list of streams that it wants.
    pub fn want(&mut self, wants: impl IntoIterator<Item = (MemberId, u64)>) {
        let mut before = std::mem::take(&mut self.senders);
        for (id, offset) in wants.into_iter().take(MAX_PLAYERS.into()) {
            let known =
                before.iter().position(|it| it.0 == id).map(|index| before.swap_remove(index).1);
            let mut sender = known.unwrap_or_default();
            sender.acknowledge(offset);
            self.senders.push((id, sender));
        }
    }

    /// For how long it and this peer have not both heard the other.
    pub fn silence(&self, net: &Connections) -> Duration {
        net.silence(self.peer, self.since)
    }

    /// Whether it is exchanging input with this peer directly.
    pub fn is_in_touch(&self, net: &Connections) -> bool {
        self.is_open() && self.advantage.their_frame.is_some() && self.silence(net) < RELAY_AFTER
    }

    /// Whether it may still answer this peer directly.
    pub fn is_reachable(&self, net: &Connections) -> bool {
        self.is_open() && self.silence(net) < net.timeouts.disconnected
    }

    /// For how long there has been no sign of a member, directly or by way of another.
    pub fn absence(&self, member: &Member, log: &SeatLog, net: &Connections) -> Duration {
        let grew_at = log.stream(member.id).map_or(Duration::ZERO, |it| it.grew_at);
        self.silence(net).min(net.now() - grew_at)
    }

    /// Whether no more of a member's input is to be expected.
    pub fn is_gone(&self, member: &Member, log: &SeatLog, net: &Connections) -> bool {
        let (frame, timeouts) = (log.roster.frame, net.timeouts);
        let patience = if self.is_doubted {
            timeouts.interrupted
        } else if member.has_sat_down(frame) {
            timeouts.disconnected
        } else {
            let pings = log.roster.members.iter().filter_map(|it| net.ping(it.peer));
            NEWCOMER_TIMEOUT + 2 * pings.max().unwrap_or_default()
        };
        let has_stopped =
            log.stream(member.id).is_some_and(|it| net.now() >= it.grew_at + timeouts.interrupted);
        !self.is_open()
            || ((self.is_kicked || self.is_outvoted)
                && has_stopped
                && log.record(member, frame).is_none())
            || self.farewell.is_some_and(|it| it.sent <= frame)
            || log.stream(member.id).is_some_and(|it| it.is_malformed)
            || self.absence(member, log, net) >= patience.min(timeouts.disconnected)
    }

    /// Whether its seats no longer count, because it left cleanly: it was in sync, and had agreed
    /// on no result but ours.
    pub fn is_excused(&self, net: &Connections) -> bool {
        let reported =
            self.reported_farewell.filter(|_| self.silence(net) >= net.timeouts.interrupted);
        let is_ours = |it: Farewell| it.result.is_none_or(|frame| frame < self.checksums.matched);
        self.checksums.desync.is_none() && self.farewell.or(reported).is_some_and(is_ours)
    }
}

/// Every other player's peer: the members, those about to join, and the latest to have left.
#[derive(Default)]
pub(super) struct Partners(pub Vec<Partner>);

impl Partners {
    pub fn get(&self, peer: PeerId) -> Option<&Partner> {
        self.0.iter().find(|it| it.peer == peer)
    }

    pub fn get_mut(&mut self, peer: PeerId) -> Option<&mut Partner> {
        self.0.iter_mut().find(|it| it.peer == peer)
    }

    /// Each member but this peer, with what is known of it.
    pub fn of_members<'a>(
        &'a self,
        log: &'a SeatLog,
    ) -> impl Iterator<Item = (&'a Member, &'a Partner)> + Clone {
        log.roster.members.iter().filter_map(|it| Some((it, self.get(it.peer)?)))
    }

    /// Stops talking to a peer, and tells it so.
    pub fn remove(&mut self, peer: PeerId, now: Duration) {
        self.get_mut(peer)
            .into_iter()
            .filter(|it| it.is_open())
            .for_each(|it| it.standing = Standing::Removed(now));
    }
}
