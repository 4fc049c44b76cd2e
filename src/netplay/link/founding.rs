//! The start of a match: finding the listed peers, and checking that all are set up for the same
//! match.

use std::io;

use super::connections::Connections;
use super::message::{Greeting, Message};
use super::plan::Claims;
use super::roster::{Roster, Seats};
use crate::netplay::error::NetError;
use crate::netplay::mismatch::{Mismatch, Term};
use crate::netplay::parameters::Parameters;
use crate::netplay::secure::PeerId;
use crate::netplay::transport::{Address, Port};

struct Founder {
    address: Address,
    seats: Seats,
    /// Who has greeted us from there. Until the match starts, a peer that restarts takes its place.
    peer: Option<PeerId>,
    mismatch: Option<Mismatch>,
}

pub(super) struct Founding {
    parameters: Parameters,
    seats: Seats,
    claims: Claims,
    others: Vec<Founder>,
    has_started: bool,
}

impl Founding {
    pub fn new(
        parameters: Parameters,
        seats: Seats,
        peers: &[(Address, Seats)],
        claims: Claims,
    ) -> Self {
        let founder = |&(address, seats)| Founder { address, seats, peer: None, mismatch: None };
        Self {
            parameters,
            seats,
            claims,
            others: peers.iter().map(founder).collect(),
            has_started: false,
        }
    }

    pub fn knows(&self, peer: PeerId) -> bool {
        self.others.iter().any(|it| it.peer == Some(peer))
    }

    fn empty_seats(&self) -> Seats {
        let taken = self.others.iter().fold(self.seats.0, |all, it| all | it.seats.0);
        Seats(Seats::all(self.parameters.players).0 & !taken)
    }

    fn greeting(&self, to: &Founder) -> Greeting {
        Greeting {
            parameters: self.parameters,
            sender_seats: self.seats,
            receiver_seats: to.seats,
            empty_seats: self.empty_seats(),
            is_playing: self.has_started,
        }
    }

    /// Whether a peer is at a founder's address, and has the key that its seats are kept for.
    fn may_be(&self, founder: &Founder, peer: PeerId, net: &Connections) -> bool {
        let has_key = founder
            .seats
            .players()
            .all(|it| self.claims.owners[usize::from(it.0)].is_none_or(|key| key == peer.key));
        has_key
            && net.channels.contact(peer).is_some_and(|it| it.origins.contains(&founder.address))
    }

    pub fn read(&mut self, from: PeerId, message: &Message, net: &mut Connections) {
        let may_shrink = self.claims.is_rematch && !self.has_started;
        let sender = self.others.iter().find(|it| may_shrink && self.may_be(it, from, net));
        match (message, sender.map(|it| it.seats)) {
            // A peer that quits while a rematch is starting leaves an empty seat in it.
            (Message::Goodbye(farewell), Some(seats))
                if !farewell.is_some_and(|it| it.wants_rematch) =>
            {
                self.others.retain(|it| it.seats != seats);
            }
            (Message::Greeting(theirs), Some(_)) => {
                self.others.retain(|it| !it.seats.overlaps(theirs.empty_seats));
                // A peer that has yet to hear of a leaver learns of it from our greeting.
                if theirs.is_playing || theirs.empty_seats == self.empty_seats() {
                    self.read_greeting(from, theirs, net);
                }
            }
            (Message::Greeting(theirs), None) => self.read_greeting(from, theirs, net),
            _ => {}
        }
    }

    fn read_greeting(&mut self, from: PeerId, theirs: &Greeting, net: &mut Connections) {
        let is_sender = |it: &Founder| {
            if self.has_started { it.peer == Some(from) } else { self.may_be(it, from, net) }
        };
        let Some(index) = self.others.iter().position(is_sender) else { return };
        let ours = self.greeting(&self.others[index]);
        if !self.has_started {
            (self.others[index].peer, self.others[index].mismatch) =
                (Some(from), mismatch(&ours, theirs));
        } else if !theirs.is_playing {
            net.post(from, &Message::Greeting(ours));
        }
    }

    /// Dials and greets. The greetings also keep those who are here from timing us out.
    pub fn send(&self, net: &mut Connections, port: &mut dyn Port) -> io::Result<()> {
        for founder in &self.others {
            net.channels.dial(port, founder.address)?;
            let newest = net.channels.contact_at(founder.address).map(|it| it.id);
            if let Some(peer) = newest.filter(|&it| self.may_be(founder, it, net)).or(founder.peer)
            {
                net.post(peer, &Message::Greeting(self.greeting(founder)));
            }
        }
        Ok(())
    }

    fn leave_out_silent_minority(&mut self) {
        let seats = |has_answered: bool| -> u32 {
            self.others
                .iter()
                .filter(|it| it.peer.is_some() == has_answered)
                .map(|it| it.seats.count())
                .sum()
        };
        let missing: u32 = self.claims.missing.iter().map(|it| it.1.count()).sum();
        if self.seats.count() + seats(true) > seats(false) + missing {
            self.others.retain(|it| it.peer.is_some());
        }
    }

    /// The match's first roster, once every founder has agreed to it.
    pub fn start(
        &mut self,
        frame: u32,
        net: &Connections,
        port: &dyn Port,
    ) -> Result<Option<Roster>, NetError> {
        for founder in &self.others {
            if let Some(mismatch) =
                founder.mismatch.or(net.channels.foreign_protocol(founder.address))
            {
                return Err(NetError::Refused { peer: port.describe(founder.address), mismatch });
            }
        }
        if self.claims.is_rematch && net.now() >= net.timeouts.handshake {
            self.leave_out_silent_minority();
        }
        let silent = self.others.iter().filter(|it| it.peer.is_none());
        let (peers, waited) = (
            silent.map(|it| port.describe(it.address)).collect::<Vec<_>>(),
            net.timeouts.handshake,
        );
        if !peers.is_empty() {
            return if net.now() < waited {
                Ok(None)
            } else {
                Err(NetError::NoAnswer { peers, waited })
            };
        }
        let others = self.others.iter().filter_map(|it| Some((it.peer?, it.seats)));
        let mut founders: Vec<_> = others.chain([(net.me(), self.seats)]).collect();
        founders.sort_by_key(|it| it.1.first());
        self.has_started = true;
        Ok(Some(Roster::founded(
            frame,
            &founders,
            self.claims.owners,
            self.claims.missing.clone(),
            self.parameters.input_size as usize,
        )))
    }
}

fn mismatch(ours: &Greeting, theirs: &Greeting) -> Option<Mismatch> {
    let seats = [
        (Term::TheirSeats, ours.receiver_seats, theirs.sender_seats),
        (Term::OurSeats, ours.sender_seats, theirs.receiver_seats),
        (Term::EmptySeats, ours.empty_seats, theirs.empty_seats),
    ];
    let of_seats = seats.into_iter().find(|it| it.1 != it.2);
    let of_seats =
        of_seats.map(|(term, ours, theirs)| Mismatch::new(term, ours.0.into(), theirs.0.into()));
    ours.parameters.mismatch(&theirs.parameters).or(of_seats)
}
