//! What players tell each other once a tick: inputs, checksums, pace and who has left.
//!
//! GGRS never learns of a disconnect, because its handling can panic and can undo frames that it
//! has called confirmed. The remaining peers pool the leaver's inputs until all have the same,
//! and from there on each feeds GGRS the absent player's input in the leaver's name.

use std::{io, time::Duration};

use super::{
    News,
    guard::{self, MAX_UNACKNOWLEDGED},
    mailbox::Mailbox,
    pacing::Lead,
    post::Post,
    rows::Rows,
    wire::{Body, Departure, Play, ShortSum},
};

/// The most bytes of one peer's inputs in a datagram.
const INPUT_BUDGET: usize = 480;
const MAX_SUMS_PER_PACKET: u32 = 96;
/// Checksums are kept this long for a peer that is slow to compare them.
const KEPT_SUMS: u32 = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Presence {
    Here,
    /// No longer listened to, but others may have more of its input.
    Leaving,
    /// Absent from this frame on, by agreement.
    Gone(u32),
}

/// Has the same index as its contact in the [`Post`].
struct Peer {
    seats: u8,
    presence: Presence,
    inputs: Rows,
    /// How many frames of `inputs` GGRS has, and how many of ours the peer has.
    delivered: u32,
    acknowledged: u32,
    lead: Lead,
    /// How many of its checksums we have compared, and how many of ours it has.
    compared: u32,
    compared_ours: u32,
    desync: Option<u32>,
    /// For each seat that it no longer listens to, how many frames of input it has.
    reported: [Option<u32>; 8],
}

pub(super) struct Mesh {
    peers: Vec<Peer>,
    players: usize,
    /// One absent player's input.
    absent: Vec<u8>,
    mailbox: Mailbox,
    /// Our own players' input, as GGRS has sent it.
    ours: Rows,
    sums: Rows,
    ticks_since_skip: u32,
}

impl Peer {
    fn first_seat(&self) -> usize {
        self.seats.trailing_zeros() as usize
    }

    /// How many frames of the peer's real input we have.
    fn frames(&self) -> u32 {
        match self.presence {
            Presence::Gone(frame) => frame,
            Presence::Here | Presence::Leaving => self.inputs.end(),
        }
    }
}

impl Mesh {
    pub fn new(seats: u8, peers: impl Iterator<Item = u8>, absent: &[u8]) -> Self {
        let peer = |seats: u8| Peer {
            seats,
            presence: Presence::Here,
            inputs: Rows::new(seats.count_ones() as usize * absent.len()),
            delivered: 0,
            acknowledged: 0,
            lead: Lead::default(),
            compared: 0,
            compared_ours: 0,
            desync: None,
            reported: [None; 8],
        };
        let peers: Vec<_> = peers.map(peer).collect();
        Self {
            players: peers.iter().fold(seats, |all, peer| all | peer.seats).count_ones() as usize,
            peers,
            absent: absent.to_vec(),
            mailbox: Mailbox::default(),
            ours: Rows::new(seats.count_ones() as usize * absent.len()),
            sums: Rows::new(size_of::<ShortSum>()),
            ticks_since_skip: 0,
        }
    }

    pub fn mailbox(&self) -> Mailbox {
        self.mailbox.clone()
    }

    pub fn frames_ahead_of(&self, peer: usize) -> i32 {
        self.peers[peer].lead.frames()
    }

    pub fn compared_with(&self, peer: usize) -> u32 {
        self.peers[peer].compared
    }

    fn present(&self) -> impl Iterator<Item = &Peer> {
        self.peers.iter().filter(|peer| peer.presence == Presence::Here)
    }

    /// Whether every peer has compared all our checksums and we theirs, up to the first mismatch.
    pub fn is_settled(&self) -> bool {
        self.present().all(|peer| {
            let needed = peer.desync.map_or(self.sums.end(), |frame| frame + 1);
            peer.compared.min(peer.compared_ours) >= needed
        })
    }

    pub fn confirm(&mut self, sum: ShortSum) {
        self.sums.push(&sum);
        self.sums.forget_before(self.sums.end().saturating_sub(KEPT_SUMS));
    }

    pub fn drop_peer(&mut self, post: &mut Post, index: usize) {
        if self.peers[index].presence == Presence::Here {
            self.peers[index].presence = Presence::Leaving;
            post.close(index);
        }
    }

    pub fn read(&mut self, post: &mut Post, from: usize, play: &Play, news: &mut Vec<News>) {
        let peer = &mut self.peers[from];
        let sent = self.ours.end();
        if play.acknowledged > sent || guard::admit(&play.inputs, sent, &mut peer.inputs).is_none()
        {
            post.traffic.rejected += 1;
            return;
        }
        peer.acknowledged = peer.acknowledged.max(play.acknowledged);
        peer.lead.hear(play.frame, play.lead);
        peer.compared_ours = peer.compared_ours.max(play.compared).min(self.sums.end());
        // Checksums of frames that we have yet to confirm come again in the next packet.
        let known = peer.compared.checked_sub(play.first_sum);
        let ours = self.sums.copy(peer.compared, MAX_SUMS_PER_PACKET);
        let theirs = play.sums.iter().skip(known.map_or(usize::MAX, |known| known as usize));
        for (theirs, ours) in theirs.zip(ours.chunks(size_of::<ShortSum>())) {
            if theirs != ours && peer.desync.is_none() {
                peer.desync = Some(peer.compared);
                news.push(News::Desync { contact: from, frame: peer.compared });
            }
            peer.compared += 1;
        }
        for departure in &play.departures {
            self.read_departure(post, from, departure);
        }
    }

    fn read_departure(&mut self, post: &mut Post, from: usize, departure: &Departure) {
        let leaver = self.peers.iter().position(|peer| peer.seats == departure.players);
        let Some(index) = leaver.filter(|&index| index != from) else { return };
        self.drop_peer(post, index);
        let leaver = &mut self.peers[index];
        if leaver.presence == Presence::Leaving
            && guard::admit(&departure.inputs, self.ours.end(), &mut leaver.inputs).is_none()
        {
            post.traffic.rejected += 1;
        }
        let seat = leaver.first_seat();
        let reported = &mut self.peers[from].reported[seat];
        *reported = (*reported).max(Some(departure.frames));
    }

    /// Hands GGRS what has come, and the absent players' input for `frame`.
    pub fn deliver(&mut self, frame: u32, news: &mut Vec<News>) {
        self.agree_on_departures(news);
        for (index, peer) in self.peers.iter_mut().enumerate() {
            if let Presence::Gone(_) = peer.presence {
                let row = self.absent.repeat(peer.seats.count_ones() as usize);
                (peer.inputs.end()..=frame).for_each(|_| peer.inputs.push(&row));
            }
            self.mailbox.deliver(
                index,
                self.players,
                &peer.inputs,
                peer.delivered,
                self.ours.end(),
            );
            peer.delivered = peer.inputs.end();
            peer.inputs.forget_before(peer.delivered.saturating_sub(MAX_UNACKNOWLEDGED));
            peer.lead.sample(frame);
        }
    }

    /// Departures are settled all together, once everyone present has stopped listening to every
    /// leaver and has as much of its input as we do. Then no more can turn up, not even by way of
    /// a second leaver.
    fn agree_on_departures(&mut self, news: &mut Vec<News>) {
        let mut leavers = self.peers.iter().filter(|peer| peer.presence != Presence::Here);
        let agreed = leavers.all(|leaver| {
            self.present().all(|peer| peer.reported[leaver.first_seat()] == Some(leaver.frames()))
        });
        for (contact, peer) in self.peers.iter_mut().enumerate() {
            if agreed && peer.presence == Presence::Leaving {
                peer.presence = Presence::Gone(peer.inputs.end());
                news.push(News::Left { contact, frame: peer.inputs.end() });
            }
        }
    }

    /// Whether to sit this tick out, to let a slower peer catch up.
    pub fn should_skip(&mut self, post: &Post, tick: Duration) -> bool {
        let spacings = self.peers.iter().zip(&post.contacts).filter_map(|(peer, contact)| {
            let round_trip = contact.ping?.as_micros() / tick.as_micros().max(1);
            contact.is_open().then(|| peer.lead.spacing(round_trip as u32))?
        });
        let skip = spacings.min().is_some_and(|spacing| self.ticks_since_skip >= spacing);
        self.ticks_since_skip = if skip { 1 } else { self.ticks_since_skip.saturating_add(1) };
        skip
    }

    /// Sends each peer one datagram, with all that it has yet to acknowledge.
    pub fn send(&mut self, post: &mut Post, frame: u32) -> io::Result<()> {
        self.mailbox.collect(&mut self.ours);
        // The newest row stays, as GGRS codes the next against it.
        let newest = self.ours.end().saturating_sub(1);
        self.ours.forget_before(
            self.present().fold(newest, |oldest, peer| oldest.min(peer.acknowledged)),
        );
        for (to, peer) in self.peers.iter().enumerate() {
            if peer.presence == Presence::Here {
                post.send(to, Body::Play(self.play_for(peer, frame)))?;
            }
        }
        Ok(())
    }

    fn play_for(&self, peer: &Peer, frame: u32) -> Play {
        let mut relaying = false;
        let leavers = self.peers.iter().filter(|leaver| leaver.presence != Presence::Here);
        let departures = leavers.map(|leaver| {
            let frames = leaver.frames();
            let start = peer.reported[leaver.first_seat()].unwrap_or(frames).min(frames);
            let count = if relaying { 0 } else { frames - start };
            relaying |= count > 0;
            let inputs = leaver.inputs.encode(start, count, INPUT_BUDGET).0;
            Departure { players: leaver.seats, frames, inputs }
        });
        let departures = departures.collect();
        let sums =
            self.sums.copy(peer.compared_ours, if relaying { 0 } else { MAX_SUMS_PER_PACKET });
        Play {
            inputs: self.ours.encode(peer.acknowledged, MAX_UNACKNOWLEDGED, INPUT_BUDGET).0,
            acknowledged: peer.inputs.end(),
            frame,
            lead: peer.lead.seen_from(frame),
            compared: peer.compared,
            first_sum: peer.compared_ours,
            sums: sums.as_chunks().0.to_vec(),
            departures,
        }
    }
}
