//! Merges the members' streams into one input for each seat and frame.
//!
//! A frame is *complete* once every seat's input for it is known. Its notes then take effect, in
//! order of member. So a seat changes owner on the same frame on every peer, with no further
//! agreement. Only the end of a silent member's stream needs a vote; see `ballots`.

use std::collections::VecDeque;
use std::time::Duration;

use super::message::Cut;
use super::record::{Codec, Decoded, MAX_RECORD_BYTES, Note, Record};
use super::roster::{MAX_LEAD, Member, MemberId, Roster, Seats};
use super::stream::{ByteStream, Chunk};
use crate::base::command::Command;
use crate::base::ids::Player;
use crate::netplay::limits::MAX_PREDICTION;
use crate::netplay::secure::PeerId;

/// Input is released only up to this many frames past the first incomplete frame. A kicked member
/// leaves that much later, on a frame that nobody can have played yet.
const MAX_AHEAD: u32 = MAX_PREDICTION.0 + 2;
const MAX_PARSED: usize = MAX_AHEAD as usize + 1;
/// The bytes of each stream that are kept once played, for peers that are behind.
const KEPT_BYTES: u64 = 2 * MAX_RECORD_BYTES as u64;
/// How many members are remembered after they have left.
const MAX_DEPARTED: usize = 16;

/// One seat's input for its next frame.
pub(super) struct SeatInput {
    pub player: Player,
    pub frame: u32,
    pub bytes: Vec<u8>,
    pub command: Option<Command>,
}

/// Seats that were taken or left.
pub(super) struct SeatChange {
    pub frame: u32,
    pub seats: Seats,
    pub is_taken: bool,
}

pub(super) struct Stream {
    id: MemberId,
    pub bytes: ByteStream,
    codec: Codec,
    parsed: u64,
    /// The records of the frames that are not complete, each with the offset of the next.
    records: VecDeque<(Record, u64)>,
    pub grew_at: Duration,
    pub is_malformed: bool,
}

pub(super) struct SeatLog {
    pub roster: Roster,
    /// Those who have left, and the cuts, oldest first.
    pub departed: VecDeque<Member>,
    pub cuts: VecDeque<Cut>,
    pub changes: VecDeque<SeatChange>,
    streams: Vec<Stream>,
    /// For each seat, the first frame whose input has not been released.
    released: Vec<u32>,
    /// The input of an empty seat.
    vacant: Vec<u8>,
}

impl Stream {
    fn of(member: &Member) -> Self {
        Self {
            id: member.id,
            bytes: ByteStream::starting_at(member.offset),
            codec: Codec::after(member.row.clone()),
            parsed: member.offset,
            records: VecDeque::new(),
            grew_at: Duration::ZERO,
            is_malformed: false,
        }
    }

    fn parse(&mut self) {
        while self.records.len() < MAX_PARSED && !self.is_malformed {
            match self.codec.decode(self.bytes.since(self.parsed)) {
                Decoded::Whole(record, length) => {
                    self.parsed += length as u64;
                    self.records.push_back((record, self.parsed));
                }
                Decoded::Partial => return,
                Decoded::Malformed => self.is_malformed = true,
            }
        }
    }
}

impl SeatLog {
    pub fn new(roster: Roster, players: u8, vacant: Vec<u8>) -> Self {
        let (departed, cuts, changes) = Default::default();
        let streams = roster.members.iter().map(Stream::of).collect();
        Self {
            released: vec![roster.frame; players.into()],
            roster,
            departed,
            cuts,
            changes,
            streams,
            vacant,
        }
    }

    pub fn players(&self) -> u8 {
        self.released.len() as u8
    }

    pub fn stream(&self, id: MemberId) -> Option<&Stream> {
        self.streams.iter().find(|it| it.id == id)
    }

    /// Takes in part of a member's stream, from that member or by way of another.
    pub fn receive(&mut self, id: MemberId, chunk: Chunk, now: Duration) {
        let (Some(member), Some(stream)) =
            (self.roster.member(id), self.streams.iter_mut().find(|it| it.id == id))
        else {
            return;
        };
        if stream.bytes.insert(chunk, member.offset + KEPT_BYTES) {
            stream.grew_at = now;
            stream.parse();
        }
    }

    /// Adds a record to this peer's own stream.
    pub fn append(&mut self, id: MemberId, record: &[u8]) {
        for stream in self.streams.iter_mut().filter(|it| it.id == id) {
            stream.bytes.append(record);
            stream.parse();
        }
    }

    /// A member's record for a frame that is not complete, if it has come.
    pub fn record(&self, member: &Member, frame: u32) -> Option<&Record> {
        let index = frame.checked_sub(member.from.max(self.roster.frame))?;
        Some(&self.stream(member.id)?.records.get(index as usize)?.0)
    }

    /// Whether a cut has been made here, or concerns nobody that this peer has known.
    pub fn is_settled(&self, cut: &Cut) -> bool {
        let mut known = self.roster.members.iter().chain(&self.departed);
        known
            .find(|it| it.id == cut.member)
            .is_none_or(|it| it.until.is_some_and(|until| until <= cut.frame))
    }

    /// Ends a member's stream. Returns false if later input of its has been played here already.
    pub fn cut(&mut self, cut: Cut) -> bool {
        let Some(member) = self.roster.member_mut(cut.member) else { return false };
        let is_played = |player: Player| self.released[usize::from(player.0)] > cut.frame;
        if cut.frame < member.from || member.seats.players().any(is_played) {
            return false;
        }
        (member.until, member.is_contested) = (Some(cut.frame), cut.is_contested);
        self.roster.cuts = self.roster.cuts.wrapping_add(1);
        self.cuts.push_back(cut);
        if self.cuts.len() > MAX_DEPARTED {
            self.cuts.pop_front();
        }
        true
    }

    /// Releases each seat's inputs for the frames before `limit`, as far as they are known. Those
    /// of `frozen` members are held back.
    pub fn release(&mut self, limit: u32, frozen: &mut Vec<MemberId>) -> Vec<SeatInput> {
        let mut inputs = Vec::new();
        loop {
            let end = limit.min(self.roster.frame + MAX_AHEAD);
            for player in (0..self.players()).map(Player) {
                while let Some(input) = self.next_input(player, frozen).filter(|it| it.frame < end)
                {
                    self.released[usize::from(player.0)] += 1;
                    inputs.push(input);
                }
            }
            if self.released.iter().any(|&it| it <= self.roster.frame) {
                return inputs;
            }
            self.complete_frame();
            frozen.clear();
        }
    }

    fn next_input(&self, player: Player, frozen: &[MemberId]) -> Option<SeatInput> {
        let (frame, size) = (self.released[usize::from(player.0)], self.vacant.len());
        let holder = self.roster.holders(Seats::default().with(player)).next();
        if let Some(member) = holder.filter(|it| it.plays_on(frame)) {
            let record = self.record(member, frame).filter(|_| !frozen.contains(&member.id))?;
            let bytes =
                record.row.chunks(size).zip(member.seats.players()).find(|it| it.1 == player)?.0;
            return Some(SeatInput {
                player,
                frame,
                bytes: bytes.to_vec(),
                command: record.command(player),
            });
        }
        // A note on a frame that is not complete may yet give the seat away.
        let is_surely_empty =
            frame <= self.roster.frame || holder.is_some_and(|it| frame < it.from);
        is_surely_empty.then(|| SeatInput {
            player,
            frame,
            bytes: self.vacant.clone(),
            command: None,
        })
    }

    fn complete_frame(&mut self) {
        let frame = self.roster.frame;
        let leavers: Vec<_> =
            self.roster.members.extract_if(.., |it| it.until == Some(frame)).collect();
        leavers.into_iter().for_each(|it| self.depart(it));
        let mut notes = Vec::new();
        for member in self.roster.members.iter_mut().filter(|it| it.plays_on(frame)) {
            let Some(stream) = self.streams.iter_mut().find(|it| it.id == member.id) else {
                continue;
            };
            let Some((record, offset)) = stream.records.pop_front() else { continue };
            (member.offset, member.row) = (offset, record.row);
            notes.extend(record.notes.into_iter().map(|note| (member.seats, note)));
            stream.bytes.forget_before(offset.saturating_sub(KEPT_BYTES));
            stream.parse();
            if member.from == frame && !member.is_founder {
                let Member { peer, seats, .. } = *member;
                seats
                    .players()
                    .for_each(|it| self.roster.owners[usize::from(it.0)] = Some(peer.key));
                member.counts =
                    self.roster.missing.extract_if(.., |it| it.0 == peer.key).count() > 0;
                self.changes.push_back(SeatChange { frame, seats, is_taken: true });
            }
        }
        for (author, note) in notes {
            match note {
                Note::Seat { peer, seats, lead } => {
                    self.seat(peer, seats, frame + lead.clamp(1, MAX_LEAD))
                }
                Note::Kick(id) => self.kick(id, author),
                Note::Command(..) | Note::Checksum(_) => {}
            }
        }
        self.roster.frame += 1;
    }

    fn depart(&mut self, member: Member) {
        let (frame, peer, seats) = (self.roster.frame, member.peer, member.seats);
        if member.has_sat_down(frame) {
            self.changes.push_back(SeatChange { frame, seats, is_taken: false });
        }
        self.roster.members.iter_mut().for_each(|it| it.kicked_by.0 &= !seats.0);
        if member.is_contested && member.counts {
            self.roster.missing.push((peer.key, seats));
        }
        for stream in self.streams.iter_mut().filter(|it| it.id == member.id) {
            stream.bytes.truncate(member.offset);
            stream.records.clear();
        }
        self.departed.push_back(member);
        if self.departed.len() > MAX_DEPARTED
            && let Some(oldest) = self.departed.pop_front()
        {
            self.streams.retain(|it| it.id != oldest.id);
        }
    }

    /// Of two peers that are offered one seat, the first in the log gets it.
    fn seat(&mut self, peer: PeerId, seats: Seats, from: u32) {
        let is_free =
            self.roster.holders(seats).next().is_none() && self.roster.member_of(peer).is_none();
        if is_free && seats.fit(self.players()) {
            let member = self.roster.add(peer, seats, from, self.vacant.len());
            self.streams.push(Stream::of(member));
        }
    }

    fn kick(&mut self, id: MemberId, voter: Seats) {
        let (frame, missing) = (self.roster.frame, self.roster.missing_weight());
        let Some(target) = self.roster.member_mut(id).filter(|it| it.until.is_none()) else {
            return;
        };
        target.kicked_by.0 |= voter.0;
        let voters = target.kicked_by;
        let is_majority = |weight: fn(&Member) -> u32, absent: u32| {
            let total: u32 = self.roster.members.iter().map(weight).sum();
            2 * self.roster.holders(voters).map(weight).sum::<u32>() > total + absent
        };
        let (passes, is_backed) =
            (is_majority(|it| it.seats.count(), 0), is_majority(Member::weight, missing));
        if let Some(target) = self.roster.member_mut(id).filter(|_| passes) {
            (target.until, target.is_contested) =
                (Some(target.from.max(frame + MAX_AHEAD)), !is_backed);
        }
    }
}
