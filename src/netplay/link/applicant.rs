//! Asking to join or to watch a match: finding a member that will let this peer in, and getting
//! the state from it.

use std::{io, time::Duration};

use super::connections::Connections;
use super::mesh::Mesh;
use super::message::{Answer, Message, Request, Wish};
use super::transfer::Download;
use crate::netplay::error::{JoinRefusal, NetError};
use crate::netplay::parameters::Parameters;
use crate::netplay::secure::PeerId;
use crate::netplay::transport::{Address, Port};

/// How long one member may leave a request unanswered before the next is asked. It doubles with
/// each round, so that a slow link gets its turn.
const FIRST_PATIENCE: Duration = Duration::from_secs(1);
/// How long a newcomer tries to reach every member directly, before it accepts relayed input.
const MEETING_TIME: Duration = Duration::from_millis(1500);
/// A newcomer has caught up once it is within this many frames of what the members last reported.
const CAUGHT_UP: u32 = 8;

pub(super) struct Applicant {
    parameters: Parameters,
    pub wish: Wish,
    contacts: Vec<Address>,
    turn: usize,
    patience: Duration,
    /// When the present member was first asked, or last answered.
    last_answer: Duration,
    /// When the state last grew, or was loaded.
    pub last_progress: Duration,
    /// The match's first incomplete frame on the last tick, and when that was.
    last_tick: (u32, Duration),
    answer: Option<(PeerId, Answer)>,
    /// What is coming from the member that is being asked.
    pub download: Option<Download>,
    /// How many extra frames this peer needs before its seats start, to send its character first.
    pub extra_lead: u8,
}

impl Applicant {
    pub fn new(parameters: Parameters, wish: Wish, contacts: Vec<Address>) -> Self {
        let (last_answer, last_progress, answer, download) = Default::default();
        let patience = FIRST_PATIENCE;
        Self {
            parameters,
            wish,
            contacts,
            turn: 0,
            patience,
            last_answer,
            last_progress,
            last_tick: (0, Duration::ZERO),
            answer,
            download,
            extra_lead: 0,
        }
    }

    /// The member that is being asked.
    pub fn sponsor(&self) -> Option<PeerId> {
        self.download.as_ref().map(|it| it.from)
    }

    pub fn is_admitted(&self) -> bool {
        self.answer == self.sponsor().map(|it| (it, Answer::Admitted)) && self.answer.is_some()
    }

    pub fn read(&mut self, from: PeerId, message: &Message, now: Duration) {
        let Some(download) = self.download.as_mut().filter(|it| it.from == from) else { return };
        match message {
            Message::Answer(answer) => {
                let is_final =
                    matches!(self.answer, Some((_, Answer::Refused(_) | Answer::Mismatch(_))));
                self.answer = if is_final { self.answer } else { Some((from, *answer)) };
                self.last_answer = now;
            }
            Message::Piece(piece) if download.read(piece.clone()) => self.last_progress = now,
            Message::Goodbye(_) => self.next_turn(now),
            _ => {}
        }
    }

    fn next_turn(&mut self, now: Duration) {
        (self.turn, self.last_answer) = (self.turn + 1, now);
    }

    /// The error, if this peer has been refused or has waited too long.
    pub fn check(&self, net: &Connections, port: &dyn Port) -> Result<(), NetError> {
        for &address in &self.contacts {
            if let Some(mismatch) =
                net.channels.foreign_protocol(address).filter(|_| self.answer.is_none())
            {
                return Err(NetError::Refused { peer: port.describe(address), mismatch });
            }
        }
        let name = |peer| {
            net.channels.contact(peer).map(|it| port.describe(it.address)).unwrap_or_default()
        };
        let waited = net.timeouts.handshake;
        Err(match self.answer {
            Some((peer, Answer::Mismatch(mismatch))) => {
                NetError::Refused { peer: name(peer), mismatch }
            }
            Some((peer, Answer::Refused(refusal))) => {
                NetError::NotAdmitted { peer: name(peer), refusal }
            }
            _ if net.now() < self.last_progress + waited => return Ok(()),
            Some((peer, _)) if net.silence(peer, Duration::ZERO) < net.timeouts.interrupted => {
                NetError::NotAdmitted { peer: name(peer), refusal: JoinRefusal::TimedOut }
            }
            _ => NetError::NoAnswer {
                peers: self.contacts.iter().map(|&it| port.describe(it)).collect(),
                waited,
            },
        })
    }

    /// Dials every contact, and repeats the request to the one whose turn it is.
    pub fn send(
        &mut self,
        mesh: Option<&Mesh>,
        net: &mut Connections,
        port: &mut dyn Port,
    ) -> io::Result<()> {
        self.contacts.iter().try_for_each(|&it| net.channels.dial(port, it))?;
        let listed = self.contacts.iter().map(|&it| net.channels.contact_at(it).map(|it| it.id));
        let mut candidates: Vec<_> = listed.collect();
        let members = mesh.into_iter().flat_map(|it| &it.roster().members).map(|it| Some(it.peer));
        let unlisted: Vec<_> = members.filter(|it| !candidates.contains(it)).collect();
        candidates.extend(unlisted);
        if net.now() > self.last_answer + self.patience {
            self.next_turn(net.now());
            self.patience *= if self.turn.is_multiple_of(candidates.len()) { 2 } else { 1 };
        }
        let Some(sponsor) = candidates[self.turn % candidates.len()] else { return Ok(()) };
        self.download.take_if(|it| it.from != sponsor);
        if let Some(frame) = mesh.map(|it| it.roster().frame) {
            // A paused match cannot give out seats, so time spent paused does not count towards the
            // timeout.
            let (last_frame, then) = std::mem::replace(&mut self.last_tick, (frame, net.now()));
            let is_answered = self.is_admitted() && net.now() < self.last_answer + FIRST_PATIENCE;
            if frame == last_frame
                && is_answered
                && net.now() > self.last_progress + 2 * MEETING_TIME
            {
                self.last_progress += net.now() - then;
            }
        }
        let receipt = self.download.get_or_insert_with(|| Download::new(sponsor)).receipt();
        let ready = mesh.filter(|it| self.has_caught_up(it, net)).map(|_| self.extra_lead);
        let request = Request {
            parameters: self.parameters,
            wish: self.wish,
            wants_state: mesh.is_none(),
            ready,
        };
        net.post(sponsor, &Message::Request(request));
        net.post(sponsor, &Message::Receipt(receipt));
        Ok(())
    }

    /// Whether this peer could send its input on time, and has checked its state against a member's.
    fn has_caught_up(&self, mesh: &Mesh, net: &Connections) -> bool {
        let partners = mesh
            .partners
            .of_members(&mesh.log)
            .map(|it| it.1)
            .filter(|it| it.is_open() && !it.is_doubted);
        let in_touch = partners.clone().filter(|it| it.is_in_touch(net));
        (partners.count() == in_touch.clone().count()
            || net.now() > self.last_progress + MEETING_TIME)
            && in_touch.clone().all(|it| it.complete <= mesh.confirmed().saturating_add(CAUGHT_UP))
            && in_touch.clone().any(|it| it.checksums.matched > 0)
    }
}
