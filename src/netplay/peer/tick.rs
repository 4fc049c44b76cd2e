//! One tick of a session: receive, simulate, send.

use std::time::Duration;

use super::{Netplay, SPECTATOR_TOP_SPEED};
use crate::api::{Game, Simulation};
use crate::base::pad::Input;
use crate::netplay::config::{input_bytes, input_size, read_input};
use crate::netplay::link::{self, Link, LinkEvent, ShortChecksum};
use crate::netplay::{Event, NetError};
use crate::state::Checksum;

/// A spectator with more than this many frames queued plays several a tick, to catch up.
const SPECTATOR_SLACK: u32 = 20;

fn shorten(checksum: Checksum) -> ShortChecksum {
    (checksum.0 as u32).to_le_bytes()
}

impl<G: Game> Netplay<G> {
    pub(super) fn tick(
        &mut self,
        sim: &mut Simulation<G>,
        inputs: Option<&[Input<G::Input>]>,
    ) -> Result<Vec<Event>, NetError> {
        let (mut events, mut link_events) = (Vec::new(), Vec::new());
        self.driver.begin(sim)?;
        if let Some(link) = &mut self.link {
            link.receive(self.driver.ggrs_frame(), &mut link_events)?;
            if !link.is_connected() {
                return Ok(events);
            }
        }
        link_events.drain(..).for_each(|event| self.translate_event(event, &mut events));

        let inputs = inputs.filter(|_| self.driver.confirmed_end().is_none());
        let decided_before = self.ledger().decided_on();
        self.play(sim, inputs, &mut events)?;
        let host_left = inputs.is_some() && self.spectate(sim, &mut events)?;
        let decided = self.ledger().decided_on().filter(|&frame| Some(frame) != decided_before);
        if let Some((frame, result)) = decided.zip(self.result()) {
            events.push(Event::Decided { result, frame });
        }

        if let Some(link) = &mut self.link {
            for frame in self.driver.just_confirmed() {
                let inputs: Vec<u8> = frame.inputs.iter().flat_map(input_bytes).collect();
                link.confirm(&inputs, shorten(frame.checksum));
            }
            link.send(self.driver.ggrs_frame(), &mut link_events)?;
        }
        link_events.drain(..).for_each(|event| self.translate_event(event, &mut events));
        let ended = self.driver.confirmed_end().is_some()
            && self.link.as_ref().is_none_or(Link::is_acknowledged);
        if (ended || host_left) && !std::mem::replace(&mut self.finished, true) {
            events.extend((!ended).then_some(Event::HostLeft));
            events.push(Event::Finished);
        }
        Ok(events)
    }

    fn play(
        &mut self,
        sim: &mut Simulation<G>,
        inputs: Option<&[Input<G::Input>]>,
        events: &mut Vec<Event>,
    ) -> Result<(), NetError> {
        let Some(ggrs_session) = &mut self.ggrs_session else { return Ok(()) };
        let tick = Duration::from_secs(1) / sim.catalog().ticks_per_second().0.max(1);
        let paced = inputs.is_some()
            && self.settings.pacing
            && self.link.as_mut().is_some_and(|link| link.should_skip(tick));
        self.driver.stats.paced += u64::from(paced);
        match inputs.filter(|_| !paced) {
            Some(inputs) => {
                let (requests, confirmed) = ggrs_session.advance(inputs).map_err(NetError::ggrs)?;
                events.extend(
                    self.driver.serve(sim, requests, confirmed)?.iter().copied().map(Event::Notice),
                );
            }
            None => ggrs_session.idle(inputs.unwrap_or_default()),
        }
        Ok(())
    }

    /// Plays a spectator's queued frames. Returns whether the host has left and none remain.
    fn spectate(
        &mut self,
        sim: &mut Simulation<G>,
        events: &mut Vec<Event>,
    ) -> Result<bool, NetError> {
        let (None, Some(link)) = (&self.ggrs_session, &mut self.link) else { return Ok(false) };
        self.driver.stats.stalls += u64::from(link.frames_waiting() == 0);
        let mut host_checksums = Vec::new();
        for _ in 0..link.frames_waiting().div_ceil(SPECTATOR_SLACK).min(SPECTATOR_TOP_SPEED) {
            let Some((inputs, host_checksum)) = link.take_frame() else { break };
            self.driver.step(sim, inputs.chunks(input_size::<G::Input>()).map(read_input))?;
            host_checksums.push(host_checksum);
        }
        events.extend(self.driver.confirm(u32::MAX).iter().copied().map(Event::Notice));
        for (ours, host_checksum) in self.driver.just_confirmed().zip(host_checksums) {
            if shorten(ours.checksum) != host_checksum
                && !std::mem::replace(&mut self.differs_from_host, true)
            {
                events.push(Event::Desync { player: None, frame: ours.frame });
            }
        }
        Ok(!link.is_open(0) && link.frames_waiting() == 0)
    }

    fn translate_event(&self, event: LinkEvent, events: &mut Vec<Event>) {
        let seated = |endpoint: usize| {
            let seats = self
                .link
                .as_ref()
                .filter(|_| !self.local.is_empty())
                .map(|link| link.config().peers[endpoint]);
            link::players(seats.unwrap_or(0))
        };
        let ended = self.driver.confirmed_end().is_some();
        events.push(match event {
            // A peer that leaves after the match has ended is not reported.
            LinkEvent::Disconnected { .. }
            | LinkEvent::Interrupted { .. }
            | LinkEvent::Resumed { .. }
                if ended =>
            {
                return;
            }
            LinkEvent::Disconnected { endpoint, frame } => {
                let frame = self.driver.absolute(frame);
                return events
                    .extend(seated(endpoint).map(|player| Event::Disconnected { player, frame }));
            }
            LinkEvent::Connected => Event::Connected,
            LinkEvent::Interrupted { endpoint } => {
                Event::Interrupted { player: seated(endpoint).next() }
            }
            LinkEvent::Resumed { endpoint } => Event::Resumed { player: seated(endpoint).next() },
            LinkEvent::Desync { endpoint, frame } => Event::Desync {
                player: seated(endpoint).next(),
                frame: self.driver.absolute(frame),
            },
            LinkEvent::SpectatorJoined(spectator) => Event::SpectatorJoined { spectator },
            LinkEvent::SpectatorLeft(spectator) => Event::SpectatorLeft { spectator },
            LinkEvent::SpectatorRefused(spectator, mismatch) => {
                Event::SpectatorRefused { spectator, mismatch }
            }
        });
    }
}
