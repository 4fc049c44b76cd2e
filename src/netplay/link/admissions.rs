//! Answering peers that ask to join or to watch. Nobody gets in unless the game lets them.

use std::time::Duration;

use super::archive::Archive;
use super::audience::Audience;
use super::connections::Connections;
use super::mesh::Mesh;
use super::message::{Answer, Message, Request, Wish};
use super::plan::Plan;
use super::roster::Seats;
use super::transfer::{MAX_TRANSFER, Upload};
use crate::base::ids::Player;
use crate::netplay::error::JoinRefusal;
use crate::netplay::event::Event;
use crate::netplay::identity::PublicKey;
use crate::netplay::limits::MAX_SPECTATOR_LAG;
use crate::netplay::parameters::Parameters;
use crate::netplay::secure::PeerId;

const MAX_GUESTS: usize = 48;
const MAX_INVITATIONS: usize = 64;
/// A guest that has not repeated its request for this long has gone.
const REQUEST_LASTS: Duration = Duration::from_secs(5);
/// An offer of seats that has had no effect is repeated after this long.
const OFFER_LASTS: Duration = Duration::from_secs(2);
const BURST: u64 = 6;

struct Guest {
    peer: PeerId,
    request: Request,
    asked_at: Duration,
    answer: Answer,
    /// Whether the game has been asked.
    is_announced: bool,
    /// Its index, if the session lists it as a spectator.
    listed: Option<usize>,
    upload: Option<Upload>,
    offered_at: Option<Duration>,
}

/// The parts of the match that are needed to answer a request.
pub(super) struct Venue<'a> {
    pub plan: &'a Plan,
    pub parameters: &'a Parameters,
    pub mesh: Option<&'a mut Mesh>,
    pub archive: &'a Archive,
    pub audience: &'a mut Audience,
}

#[derive(Default)]
pub(super) struct Admissions {
    guests: Vec<Guest>,
    /// Keys that the game has admitted before they asked.
    invited: Vec<PublicKey>,
    /// Seats that are no longer kept for those who left them.
    pub released: Seats,
    unlisted_spectators: usize,
}

impl Admissions {
    pub fn peers(&self) -> impl Iterator<Item = PeerId> {
        self.guests.iter().map(|it| it.peer)
    }

    pub fn admit(&mut self, key: PublicKey) {
        if !self.invited.contains(&key) {
            self.invited.push(key);
        }
        self.invited.drain(..self.invited.len().saturating_sub(MAX_INVITATIONS));
    }

    pub fn refuse(&mut self, key: PublicKey) {
        self.invited.retain(|it| *it != key);
        let of_key = self.guests.iter_mut().filter(|it| it.peer.key == key);
        of_key.for_each(|it| it.answer = Answer::Refused(JoinRefusal::Declined));
    }

    pub fn read(
        &mut self,
        from: PeerId,
        message: &Message,
        venue: &Venue<'_>,
        net: &mut Connections,
    ) {
        let (now, guest) = (net.now(), self.guests.iter_mut().find(|it| it.peer == from));
        match (message, guest) {
            (Message::Request(_), _) if venue.audience.peers().any(|it| it == from) => {
                net.post(from, &Message::Answer(Answer::Admitted));
            }
            (Message::Request(request), Some(guest)) if request.wish == guest.request.wish => {
                (guest.request.ready, guest.asked_at) =
                    (request.ready.or(guest.request.ready), now);
                guest.request.wants_state &= request.wants_state;
            }
            (Message::Request(request), None) => self.add(from, request, venue, net),
            (Message::Receipt(receipt), Some(guest)) => {
                guest.upload.iter_mut().for_each(|it| it.read(receipt))
            }
            (Message::Goodbye(_), Some(_)) => self.guests.retain(|it| it.peer != from),
            _ => {}
        }
    }

    fn add(&mut self, peer: PeerId, request: &Request, venue: &Venue<'_>, net: &mut Connections) {
        let origins = net.channels.contact(peer).map_or(&[][..], |it| &it.origins);
        let listed = venue.plan.spectators.iter().position(|it| origins.contains(it));
        let listed = listed.filter(|_| !matches!(request.wish, Wish::Seats(_)));
        if self.guests.len() >= MAX_GUESTS {
            let is_stranger = |it: &Guest| it.listed.is_none() && it.answer != Answer::Admitted;
            let Some(oldest) = self.guests.iter().position(is_stranger) else { return };
            self.guests.remove(oldest);
        }
        let mismatch = match request.wish {
            Wish::WatchFromStart if venue.archive.since_start().is_some() => {
                venue.parameters.mismatch(&request.parameters)
            }
            _ => venue.parameters.game_mismatch(&request.parameters),
        };
        if let Some((spectator, mismatch)) = listed.zip(mismatch) {
            net.events.push(Event::SpectatorRefused { spectator, mismatch });
        }
        self.guests.push(Guest {
            peer,
            request: *request,
            asked_at: net.now(),
            answer: mismatch.map_or(Answer::Waiting, |it| Answer::Mismatch(it.reversed())),
            is_announced: false,
            listed,
            upload: None,
            offered_at: None,
        });
    }

    /// Checks each request again, advances the guests that are admitted, and answers the requests
    /// that have just arrived.
    pub fn send(&mut self, venue: &mut Venue<'_>, net: &mut Connections) {
        let mut guests = std::mem::take(&mut self.guests);
        guests.retain_mut(|guest| {
            self.judge(guest, venue, net);
            if guest.asked_at == net.now() {
                net.post(guest.peer, &Message::Answer(guest.answer));
            }
            let has_left = guest.answer == Answer::Admitted && self.advance(guest, venue, net);
            !has_left && net.now() < guest.asked_at + REQUEST_LASTS
        });
        self.guests = guests;
    }

    fn judge(&mut self, guest: &mut Guest, venue: &mut Venue<'_>, net: &mut Connections) {
        let (Answer::Waiting | Answer::Admitted, wish) = (guest.answer, guest.request.wish) else {
            return;
        };
        if let Some(refusal) = self.obstacle(guest, venue) {
            return guest.answer = Answer::Refused(refusal);
        }
        let seats = if let Wish::Seats(seats) = wish { seats } else { Seats::default() };
        let mesh = venue.mesh.as_deref().filter(|it| it.own_member().is_some());
        if guest.answer == Answer::Admitted || (mesh.is_none() && guest.listed.is_none()) {
            return;
        }
        let vouched = mesh.and_then(|it| it.partners.get(guest.peer)?.vouched);
        let is_invited = self.invited.extract_if(.., |it| *it == guest.peer.key).count() > 0;
        if is_invited
            || guest.listed.is_some()
            || vouched.is_some_and(|it| it.0 == seats && seats.count() > 0)
        {
            guest.answer = Answer::Admitted;
        } else if !std::mem::replace(&mut guest.is_announced, true) {
            let (key, player) = (guest.peer.key, seats.first());
            let owner =
                mesh.zip(player).and_then(|(mesh, it)| mesh.roster().owners[usize::from(it.0)]);
            let (seats, is_returning) = (seats.count() as u8, owner == Some(key));
            net.events.push(Event::JoinRequested { key, player, seats, is_returning });
        }
    }

    fn obstacle(&self, guest: &Guest, venue: &Venue<'_>) -> Option<JoinRefusal> {
        let (archive, key) = (venue.archive, guest.peer.key);
        let seats = match guest.request.wish {
            _ if !venue.plan.takes_requests && guest.listed.is_none() => {
                return Some(JoinRefusal::Declined);
            }
            Wish::Seats(seats) => seats,
            Wish::WatchFromPresent => {
                return venue.mesh.as_ref()?.has_ended.then_some(JoinRefusal::MatchOver);
            }
            Wish::WatchFromStart => {
                let is_near = archive.end - archive.first_frame() <= MAX_SPECTATOR_LAG.0;
                return (!is_near || archive.since_start().is_none())
                    .then_some(JoinRefusal::TooLate);
            }
        };
        let mesh = venue.mesh.as_deref()?;
        let is_kept = |player: Player| {
            let owner = mesh.roster().owners[usize::from(player.0)];
            owner.is_some_and(|it| it != key) && !self.released.contains(player)
        };
        if mesh.roster().member_of(guest.peer).is_some() {
            None
        } else if mesh.has_ended {
            Some(JoinRefusal::MatchOver)
        } else if !seats.fit(mesh.log.players()) {
            Some(JoinRefusal::NoSuchSeat)
        } else if mesh
            .roster()
            .holders(seats)
            .any(|it| it.peer.key != key || Some(it.id) == mesh.own_member().map(|it| it.id))
        {
            Some(JoinRefusal::SeatTaken)
        } else {
            seats.players().any(is_kept).then_some(JoinRefusal::SeatKept)
        }
    }

    /// Takes the next step for an admitted guest. Returns whether it has stopped being a guest.
    fn advance(&mut self, guest: &mut Guest, venue: &mut Venue<'_>, net: &mut Connections) -> bool {
        let (archive, now) = (venue.archive, net.now());
        let (upload, codec, frame) = match (guest.request.wish, &mut venue.mesh) {
            (Wish::Seats(seats), Some(mesh)) => {
                guest.upload.take_if(|_| !guest.request.wants_state);
                // A guest that has stopped asking may have turned to another member.
                if let Some(upload) = guest
                    .upload
                    .as_mut()
                    .filter(|_| now < guest.asked_at + net.timeouts.interrupted)
                {
                    upload.send(BURST, Message::Piece, net);
                }
                if mesh.roster().member_of(guest.peer).is_some() {
                    self.released.0 &= !seats.0;
                } else {
                    sponsor(guest, seats, mesh, net, now);
                }
                return false;
            }
            (Wish::WatchFromStart, _) => {
                let Some((records, codec)) = archive.since_start() else { return false };
                let mut upload = Upload::new(guest.peer, net);
                upload.append(records);
                (upload, codec, archive.first_frame())
            }
            _ => match guest.upload.take() {
                Some(upload) => (upload, archive.new_codec(), archive.end),
                None => return false,
            },
        };
        self.unlisted_spectators += usize::from(guest.listed.is_none());
        let index = guest
            .listed
            .unwrap_or_else(|| venue.plan.spectators.len() + self.unlisted_spectators - 1);
        venue.audience.add(index, upload, codec, frame, net);
        true
    }

    /// Whether a guest that has been admitted is waiting for the state.
    pub fn wants_state(&self) -> bool {
        self.guests.iter().any(Guest::wants_state)
    }

    /// Starts to send the state to the guests that are waiting for it. `None` means that the state
    /// is too large.
    pub fn welcome(
        &mut self,
        welcome: Option<&[u8]>,
        venue: &mut Venue<'_>,
        net: &mut Connections,
    ) {
        let mut guests = std::mem::take(&mut self.guests);
        guests.retain_mut(|guest| {
            if !guest.wants_state() {
                return true;
            }
            let Some(bytes) = welcome.filter(|it| it.len() <= MAX_TRANSFER) else {
                guest.answer = Answer::Refused(JoinRefusal::TooLarge);
                return true;
            };
            guest.upload.insert(Upload::new(guest.peer, net)).append_whole(bytes);
            let (Wish::Seats(seats), Some(mesh)) = (guest.request.wish, &mut venue.mesh) else {
                return !self.advance(guest, venue, net);
            };
            // Every stream goes out from here too, so that the newcomer need not ask first.
            mesh.vouch(guest.peer, seats, net.now());
            let offsets: Vec<_> =
                mesh.roster().members.iter().map(|it| (it.id, it.offset)).collect();
            mesh.partners
                .get_mut(guest.peer)
                .into_iter()
                .for_each(|it| it.want(offsets.iter().copied()));
            true
        });
        self.guests = guests;
    }
}

impl Guest {
    fn wants_state(&self) -> bool {
        let needs_one = self.request.wish != Wish::WatchFromStart && self.request.wants_state;
        self.answer == Answer::Admitted && needs_one && self.upload.is_none()
    }
}

/// Tells the other members of a guest, and offers it its seats once it is ready and they are free.
fn sponsor(guest: &mut Guest, seats: Seats, mesh: &mut Mesh, net: &mut Connections, now: Duration) {
    mesh.vouch(guest.peer, seats, now);
    for (_, partner) in mesh.partners.of_members(&mesh.log).filter(|it| it.1.is_open()) {
        net.post(partner.peer, &Message::Guest { peer: guest.peer, seats });
    }
    let earlier_stays: Vec<_> = mesh.roster().holders(seats).map(|it| it.peer).collect();
    earlier_stays.iter().for_each(|&it| mesh.replace(it));
    let is_due = earlier_stays.is_empty()
        && net.silence(guest.peer, Duration::ZERO) < net.timeouts.interrupted
        && guest.offered_at.is_none_or(|it| now > it + OFFER_LASTS);
    if let Some(extra_lead) = guest.request.ready.filter(|_| is_due) {
        mesh.offer_seats(guest.peer, seats, extra_lead, net);
        guest.offered_at = Some(now);
    }
}
