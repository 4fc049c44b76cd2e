//! One tick of the link: receive; be told what was confirmed; send.

use super::Link;
use super::admissions::Venue;
use super::backfill;
use super::mesh::{Backing, Mesh};
use super::message::{Message, Wish};
use super::record::{Note, Record, shorten};
use super::transfer::Welcome;
use crate::base::ids::Frame;
use crate::formats::replay::Ending;
use crate::netplay::error::NetError;
use crate::netplay::event::Event;
use crate::netplay::secure::{FINAL_COPIES, PeerId};
use crate::netplay::transport::Port;
use crate::netplay::wire;
use crate::sim::outputs::MatchResult;
use crate::state::{Checksum, Snapshot};

/// Lends the parts of a link that judge a request, and leaves its other fields free.
macro_rules! venue {
    ($link:ident) => {
        Venue {
            plan: &$link.plan,
            parameters: &$link.parameters,
            mesh: $link.mesh.as_mut(),
            archive: &$link.archive,
            audience: &mut $link.audience,
        }
    };
}

impl Link {
    /// Reads the waiting datagrams. Returns the state to come in with, once it has all arrived.
    pub fn receive(&mut self, port: &mut dyn Port) -> Result<Option<Welcome>, NetError> {
        if self.is_closed {
            return Ok(None);
        }
        if self.net.channels.traffic.datagrams_sent == 0 {
            // This opens a way through our own router, and shows the transport how they are written.
            self.plan.spectators.iter().try_for_each(|&it| self.net.channels.probe(port, it))?;
        }
        let messages = self.net.receive(port)?;
        if let Some(founding) = &mut self.founding {
            messages
                .iter()
                .for_each(|(from, message)| founding.read(*from, message, &mut self.net));
        }
        self.found(port)?;
        messages.into_iter().for_each(|(from, message)| self.read(from, message, port));
        self.forget_strangers();
        let welcome = self.apply(port)?;
        if let Some(mesh) = &mut self.mesh {
            mesh.compare(&mut self.net);
            mesh.check_silence(&mut self.net);
        }
        self.viewer.iter_mut().for_each(|it| it.update(self.has_ended, &mut self.net));
        Ok(welcome)
    }

    /// Greets the other founders, and starts the match once all have agreed to it.
    fn found(&mut self, port: &mut dyn Port) -> Result<(), NetError> {
        let Some(founding) = self.founding.as_mut().filter(|_| self.mesh.is_none()) else {
            return Ok(());
        };
        let started = founding.start(self.archive.end, &self.net, port);
        founding.send(&mut self.net, port)?;
        if let Some(roster) = started.inspect_err(|_| _ = self.net.flush(port, FINAL_COPIES))? {
            self.mesh =
                Some(Mesh::new(roster, self.parameters.players, self.vacant.clone(), &self.net));
            self.net.events.push(Event::Connected);
        }
        Ok(())
    }

    fn read(&mut self, from: PeerId, message: Message, port: &mut dyn Port) {
        self.applicant.iter_mut().for_each(|it| it.read(from, &message, self.net.now()));
        if self.plan.seats().count() > 0 {
            self.admissions.read(from, &message, &venue!(self), &mut self.net);
            self.audience.read(from, &message);
        }
        match (&mut self.mesh, &mut self.viewer, &message) {
            (Some(mesh), _, Message::WantsPast | Message::PastPiece(_) | Message::Receipt(_)) => {
                self.backfill.read(from, message, mesh, &mut self.archive, &mut self.net);
            }
            (Some(mesh), ..) => mesh.read(from, message, &mut self.net, port),
            (_, Some(viewer), _) if viewer.host() == from => viewer.read(message),
            _ => {}
        }
    }

    fn forget_strangers(&mut self) {
        let Self { founding, applicant, mesh, viewer, admissions, audience, .. } = self;
        self.net.channels.forget_strangers(|peer| {
            founding.as_ref().is_some_and(|it| it.knows(peer))
                || applicant.as_ref().is_some_and(|it| it.sponsor() == Some(peer))
                || mesh.as_ref().is_some_and(|it| it.partners.get(peer).is_some())
                || viewer.as_ref().is_some_and(|it| it.host() == peer)
                || admissions.peers().chain(audience.peers()).any(|it| it == peer)
        });
    }

    /// Advances this peer's own request to join or to watch.
    fn apply(&mut self, port: &dyn Port) -> Result<Option<Welcome>, NetError> {
        let Some(applicant) = &mut self.applicant else { return Ok(None) };
        match &self.mesh {
            Some(mesh) if mesh.own_member().is_some_and(|it| it.seats != self.plan.seats()) => {
                return Err(NetError::BadState(
                    "this peer was given seats that it did not ask for".to_owned(),
                ));
            }
            Some(mesh) if mesh.own_member().is_some() => self.applicant = None,
            Some(mesh) if mesh.is_outnumbered() => {
                return Err(NetError::BadState(
                    "it is not the state that the players have".to_owned(),
                ));
            }
            Some(_) => applicant.check(&self.net, port)?,
            None if applicant.wish == Wish::WatchFromStart && applicant.is_admitted() => {
                self.start_viewing()
            }
            None => {
                applicant.check(&self.net, port)?;
                let download =
                    applicant.download.as_mut().filter(|_| applicant.wish != Wish::WatchFromStart);
                let Some(bytes) = download.and_then(|it| it.take_whole()) else { return Ok(None) };
                let unreadable = || NetError::BadState("it cannot be read".to_owned());
                return wire::decode(&bytes).map(Some).ok_or_else(unreadable);
            }
        }
        Ok(None)
    }

    /// Takes the next confirmed frame: every seat's input, and the state's checksum after it.
    pub fn confirm(&mut self, mut record: Record, checksum: Checksum) {
        record.notes.push(Note::Checksum(shorten(checksum)));
        self.archive.push(&record);
        self.audience.push(&record);
        self.mesh.iter_mut().for_each(|it| it.confirm(shorten(checksum), &mut self.net));
    }

    /// Takes the latest result among the confirmed frames.
    pub fn confirm_result(&mut self, frame: Frame, result: MatchResult) {
        self.results.confirm(frame.0, result);
        self.mesh.iter_mut().for_each(|it| it.last_result = Some(frame.0));
    }

    /// Notes that the match's last frame has been confirmed.
    pub fn end(&mut self) {
        self.has_ended = true;
        self.mesh.iter_mut().for_each(|it| it.has_ended = true);
    }

    /// Gives the latest confirmed state to any peer that is waiting to come in with one.
    pub fn offer_state(&mut self, state: &Snapshot) {
        // Wait for the verdict, since a newcomer could never learn it for a result from before it
        // joined.
        if !self.results.is_settled() {
            return;
        }
        let frame = state.frame().0;
        let is_current = |it: &&Mesh| {
            self.admissions.wants_state() && it.roster().frame == frame && self.archive.end == frame
        };
        let Some(roster) = self.mesh.as_ref().filter(is_current).map(|it| it.roster().clone())
        else {
            return;
        };
        let (setup, was_agreed) = (self.setup.clone(), self.results.was_agreed);
        let bytes = state
            .to_bytes()
            .ok()
            .map(|state| wire::encode(&Welcome { setup, state, roster, was_agreed }));
        self.admissions.welcome(bytes.as_deref(), &mut venue!(self), &mut self.net);
    }

    /// Announces what has been settled, and sends this tick's datagrams. `frame` is the one that
    /// this peer plays next.
    pub fn send(&mut self, frame: u32, port: &mut dyn Port) -> Result<(), NetError> {
        if self.is_closed {
            return Ok(());
        }
        self.settle();
        if self.is_abandoned() {
            self.close(false, port);
            return Ok(());
        }
        self.post(frame, port)?;
        Ok(self.net.flush(port, 1)?)
    }

    fn post(&mut self, frame: u32, port: &mut dyn Port) -> Result<(), NetError> {
        if let Some(applicant) = &mut self.applicant {
            applicant.send(self.mesh.as_ref(), &mut self.net, port)?;
        }
        self.admissions.send(&mut venue!(self), &mut self.net);
        self.audience.send(self.archive.end, &self.results.verdicts, &mut self.net);
        if let Some(mesh) = &mut self.mesh {
            mesh.send(frame, self.archive.past, &mut self.net, port)?;
            self.backfill.send(mesh, &self.archive, &mut self.net);
        }
        self.viewer.iter().for_each(|it| it.send(frame, &mut self.net));
        Ok(())
    }

    /// Gives each confirmed result its verdict, and finishes the match once nothing is left to
    /// exchange.
    fn settle(&mut self) {
        self.mesh.iter_mut().for_each(|it| it.compare(&mut self.net));
        let Self { mesh, viewer, net, .. } = self;
        let verdicts = self.results.settle(|frame| match (&mesh, &viewer) {
            (Some(mesh), _) => match mesh.backing(frame, net) {
                Backing::Undecided if mesh.abandoned.is_none() => None,
                backing => Some(backing == Backing::Majority),
            },
            (_, Some(viewer)) if !viewer.differs_from_host => {
                let verdict = viewer.verdicts.iter().find(|it| it.frame == frame);
                verdict.map(|it| it.is_agreed).or(viewer.has_lost_host.then_some(false))
            }
            _ => Some(false),
        });
        self.net.events.extend(verdicts);
        if self.finished.is_none() {
            self.finished = self.how_finished();
            self.net.events.extend(match self.finished {
                Some(Ending::HostLeft) => Some(Event::HostLeft),
                ending => {
                    ending.filter(|_| self.is_abandoned()).map(|ending| Event::Abandoned { ending })
                }
            });
            self.net.events.extend(self.finished.map(|_| Event::Finished));
        }
    }

    fn how_finished(&self) -> Option<Ending> {
        let is_over = self.has_ended && self.results.is_settled();
        if let Some(viewer) = &self.viewer {
            let is_stranded = !self.has_ended && viewer.has_lost_host && viewer.waiting() == 0;
            let played_out =
                if viewer.differs_from_host { Ending::Desynced } else { Ending::NoResult };
            return is_stranded.then_some(Ending::HostLeft).or(is_over.then_some(played_out));
        }
        let mesh = self.mesh.as_ref()?;
        let is_all_said = is_over
            && mesh.is_acknowledged(&self.net)
            && self.audience.is_acknowledged(&self.results.verdicts, &self.net)
            && backfill::is_done(mesh, &self.archive, &self.net);
        let played_out = if mesh.is_outnumbered() { Ending::Desynced } else { Ending::NoResult };
        mesh.abandoned.or(is_all_said.then_some(played_out))
    }

    /// Sends all that is left to send, and says goodbye to everyone.
    pub fn close(&mut self, wants_rematch: bool, port: &mut dyn Port) {
        if std::mem::replace(&mut self.is_closed, true) {
            return;
        }
        // If sending fails, the others time out instead.
        self.applicant = None;
        _ = self.post(self.archive.end, port);
        let farewell = self.mesh.as_ref().map(|it| it.farewell(wants_rematch));
        // Without a farewell a goodbye means quitting. Strangers hear it too, since one may be a
        // member that has begun the rematch.
        let is_silent = wants_rematch && self.founding.is_some() && farewell.is_none();
        let is_parted = |peer| {
            self.mesh.as_ref().and_then(|it| it.partners.get(peer)).is_some_and(|it| !it.is_open())
        };
        let peers: Vec<_> =
            self.net.channels.peers().filter(|&it| !(is_silent || is_parted(it))).collect();
        peers.into_iter().for_each(|peer| self.net.post(peer, &Message::Goodbye(farewell)));
        _ = self.net.flush(port, FINAL_COPIES);
    }
}
