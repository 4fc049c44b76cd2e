//! One tick of a session: receive, simulate, send.

use super::{Mode, Netplay, Online, TOP_SPEED};
use crate::api::{Game, Setup, Simulation};
use crate::base::command::Command;
use crate::base::ids::Player;
use crate::base::pad::Input;
use crate::formats::container::FileError;
use crate::netplay::config::{input_size, read_input};
use crate::netplay::driver::Driver;
use crate::netplay::error::NetError;
use crate::netplay::event::Event;
use crate::netplay::guard::check_queue;
use crate::netplay::link::{Link, Record, Welcome};

/// A spectator with more than this many frames queued plays several a tick, to catch up.
const SPECTATOR_SLACK: u32 = 20;
/// About how many bytes of a character reach the other peers in a frame.
const BYTES_PER_FRAME: usize = 2000;

impl<G: Game> Netplay<G> {
    pub(super) fn tick(
        &mut self,
        sim: &mut Simulation<G>,
        inputs: Option<&[Input<G::Input>]>,
    ) -> Result<Vec<Event>, NetError> {
        self.driver.begin(sim)?;
        let inputs = inputs.filter(|_| self.driver.confirmed_end().is_none());
        let Mode::Online(online) = &mut self.mode else { return self.test_sync(sim, inputs) };
        check_queue(sim, online.link.plan().seats())?;
        let welcome = online.link.receive(&mut *online.port)?;
        if let Some(plan) = online.link.plan_retry() {
            let link = Link::new(plan, sim)?;
            std::mem::replace(&mut online.link, link).close(false, &mut *online.port);
            return Ok(self.driver.abandon(sim)?.iter().copied().map(Event::Notice).collect());
        }
        let inputs = inputs.filter(|_| online.link.is_connected());
        // No frame is played on the tick of the join, so that the game sees the state as it
        // arrived.
        welcome.map_or(Ok(()), |it| self.enter(it, sim))?;

        let (Mode::Online(online), driver) = (&mut self.mode, &mut self.driver) else {
            return Ok(Vec::new());
        };
        let mut events = online.link.take_events();
        match inputs {
            _ if online.link.is_finished() => {}
            _ if online.link.is_abandoned() => {
                events.extend(driver.abandon(sim)?.iter().copied().map(Event::Notice))
            }
            Some(inputs) if online.rollback.is_some() => {
                online.play(driver, sim, inputs, self.settings.pacing, &mut events)?
            }
            Some(_) => online.spectate(driver, sim, &mut events)?,
            None => {}
        }
        if online.link.is_connected() {
            driver.report(&mut online.link);
        }
        online.link.send(driver.absolute(driver.ggrs_frame()).0, &mut *online.port)?;
        events.extend(online.link.take_events());
        Ok(events)
    }

    /// Replaces `sim` with the running match. Nothing in `welcome` is trusted.
    fn enter(&mut self, welcome: Welcome, sim: &mut Simulation<G>) -> Result<(), NetError> {
        let load = || {
            let mut entered = Simulation::<G>::with_game(
                sim.catalog().clone(),
                Setup::from_bytes(&welcome.setup)?,
            )?;
            entered.restore(&entered.snapshot_from_bytes(&welcome.state)?)?;
            Ok(entered)
        };
        let mut entered =
            load().map_err(|cause: FileError| NetError::BadState(cause.to_string()))?;
        if let Mode::Online(online) = &mut self.mode {
            online.link.enter(welcome, &entered)?;
            online.start_rollback(&self.settings)?;
        }
        (entered.queued, entered.dormant) = (std::mem::take(&mut sim.queued), sim.dormant.clone());
        *sim = entered;
        self.driver.fault = self.restart_driver(sim)?.fault;
        Ok(())
    }

    fn test_sync(
        &mut self,
        sim: &mut Simulation<G>,
        inputs: Option<&[Input<G::Input>]>,
    ) -> Result<Vec<Event>, NetError> {
        let (Mode::SyncTest { session, is_finished }, driver) = (&mut self.mode, &mut self.driver)
        else {
            return Ok(Vec::new());
        };
        let (mut events, decided_before) = (Vec::new(), driver.ledger().decided_on());
        if let Some(inputs) = inputs {
            let (requests, confirmed) = session.advance(inputs)?;
            events
                .extend(driver.serve(sim, requests, confirmed)?.iter().copied().map(Event::Notice));
        }
        let decided = driver.ledger().decided_on().filter(|&frame| Some(frame) != decided_before);
        events.extend(
            decided.zip(driver.result()).map(|(frame, result)| Event::Decided { result, frame }),
        );
        if driver.confirmed_end().is_some() && !std::mem::replace(is_finished, true) {
            events.push(Event::Finished);
        }
        Ok(events)
    }
}

impl<G: Game> Online<G> {
    /// Plays one frame, or several on a newcomer that is catching up.
    fn play(
        &mut self,
        driver: &mut Driver<G>,
        sim: &mut Simulation<G>,
        inputs: &[Input<G::Input>],
        paces: bool,
        events: &mut Vec<Event>,
    ) -> Result<(), NetError> {
        let present = |driver: &Driver<G>| driver.absolute(driver.ggrs_frame()).0;
        let first = present(driver);
        self.link.longest_ping().into_iter().for_each(|(ping, tick)| self.input.follow(ping, tick));
        if paces && !self.link.is_catching_up(first) && self.link.should_skip() {
            driver.stats.paced += 1;
            self.input.remember_taps(inputs);
            return Ok(());
        }
        for frame in first..first + TOP_SPEED {
            self.submit(sim, inputs, frame);
            self.advance(driver, sim, frame, events)?;
            let is_behind =
                self.link.is_catching_up(frame + 1) && self.link.present_frame() > Some(frame + 1);
            if present(driver) == frame || !is_behind || driver.confirmed_end().is_some() {
                break;
            }
        }
        driver.stats.stalls += u64::from(present(driver) == first);
        Ok(())
    }

    /// Adds this tick's local inputs and commands to this peer's stream.
    fn submit(&mut self, sim: &mut Simulation<G>, inputs: &[Input<G::Input>], frame: u32) {
        let seats = self.link.plan().seats();
        let neutral = vec![0; inputs.len() * input_size::<G::Input>()];
        // A character goes on the very first frame, so that its player never appears without it.
        let characters = |sim: &mut Simulation<G>| {
            let is_next = |sim: &Simulation<G>, player| {
                sim.queued.iter().find(|it| it.0 == player).is_some_and(|it| it.1.name().is_none())
            };
            let take = |player: Player| {
                Some((player, is_next(sim, player).then(|| sim.next_command(player))??))
            };
            seats.players().filter_map(take).collect::<Vec<(Player, Command)>>()
        };
        let Some((first, next)) = self.link.own_frames() else {
            let bytes: usize = sim
                .queued
                .iter()
                .filter(|it| it.1.name().is_none())
                .map(|it| it.1.to_string().len())
                .sum();
            return self.link.set_extra_lead((bytes / BYTES_PER_FRAME).min(u8::MAX.into()) as u8);
        };
        if frame + self.input.delay < first {
            let brought = if next == first { characters(sim) } else { Vec::new() };
            if !brought.is_empty() {
                self.link.push_own(Record::new(neutral, brought));
            }
            return;
        }
        let Some(batch) = self.input.take(inputs, frame, next, !sim.queued.is_empty()) else {
            return;
        };
        (0..batch.neutral)
            .for_each(|_| self.link.push_own(Record::new(neutral.clone(), characters(sim))));
        for _ in 0..batch.copies {
            let commands = seats.players().filter_map(|it| Some((it, sim.next_command(it)?)));
            self.link.push_own(Record::new(batch.row.clone(), commands));
        }
    }

    /// Gives GGRS the inputs that are known up to `frame`, and does what it then asks.
    fn advance(
        &mut self,
        driver: &mut Driver<G>,
        sim: &mut Simulation<G>,
        frame: u32,
        events: &mut Vec<Event>,
    ) -> Result<(), NetError> {
        let Some(rollback) = &mut self.rollback else { return Ok(()) };
        let mut rows = vec![Vec::new(); self.link.players().into()];
        for (player, bytes) in self.link.release(frame, &mut driver.commands) {
            rows[usize::from(player.0)].push(bytes);
        }
        for (rows, player) in rows.into_iter().zip((0..).map(Player)).filter(|it| !it.0.is_empty())
        {
            rollback.give(player, rows);
        }
        let (requests, confirmed) = rollback.advance()?;
        driver.carry_out(sim, requests)?;
        events.extend(driver.confirm(confirmed).iter().copied().map(Event::Notice));
        Ok(())
    }

    /// Plays a spectator's queued frames.
    fn spectate(
        &mut self,
        driver: &mut Driver<G>,
        sim: &mut Simulation<G>,
        events: &mut Vec<Event>,
    ) -> Result<(), NetError> {
        let waiting = self.link.frames_waiting().unwrap_or(0);
        driver.stats.stalls += u64::from(waiting == 0);
        let count = waiting.div_ceil(SPECTATOR_SLACK).min(TOP_SPEED);
        let records: Vec<_> = (0..count).map_while(|_| self.link.take_frame()).collect();
        for record in &records {
            let frame = driver.absolute(driver.ggrs_frame());
            record
                .commands(self.link.players())
                .for_each(|(player, it)| driver.commands.insert(frame, player, it));
            driver.step(
                sim,
                record.row.chunks(input_size::<G::Input>()).map(read_input),
                |_| false,
            )?;
        }
        events.extend(driver.confirm(ggrs::Frame::MAX).iter().copied().map(Event::Notice));
        if let Some((ours, _)) =
            driver.just_confirmed().zip(&records).find(|(ours, host)| !host.leads_to(ours.checksum))
        {
            self.link.differ_from_host(ours.frame);
        }
        Ok(())
    }
}
