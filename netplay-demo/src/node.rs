//! One peer of a match, player or spectator, on any transport.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rollgas::ledger::{Change, Notice};
use rollgas::math::Num;
use rollgas::netplay::{Event, Netplay, Session, Transport};
use rollgas::{Frame, Frames, Game, Input, Output, Pad, Player, Simulation, World};

use crate::{CueCounts, Error, Incident, NodeReport, PlayOptions, files};

pub(crate) struct Node<G: Game> {
    pub sim: Simulation<G>,
    pub netplay: Netplay<G>,
    name: String,
    admits: bool,
    is_connected: bool,
    /// The first frame with this peer's input. A newcomer learns it once that frame is confirmed.
    first_frame: Option<Frame>,
    reports: PathBuf,
    cues: BTreeMap<String, CueCounts>,
    incidents: Vec<Incident>,
}

impl<G: Game> Node<G> {
    /// Creates a peer that plays from `start` until the match reaches `frames`.
    pub fn new<T: Transport>(
        name: String,
        start: &Simulation<G>,
        frames: Frames,
        options: &PlayOptions,
        session: Session<T::Address>,
        transport: T,
    ) -> Result<Self, Error> {
        // The default folder is not checked. It may be read-only, which does not matter if there is
        // no desync.
        if options.reports.as_os_str() != "." {
            rollgas_cli::writer::check_folder(&options.reports)?;
        }
        let end = Frame(frames.0);
        let netplay = Netplay::new(start, session, transport)?.until(move |sim| sim.frame() >= end);
        Ok(Self {
            sim: start.clone(),
            netplay,
            name,
            admits: false,
            is_connected: false,
            first_frame: Some(start.frame()),
            reports: options.reports.clone(),
            cues: BTreeMap::new(),
            incidents: Vec::new(),
        })
    }

    /// Sets whether this peer lets in those who ask. By default it turns them away.
    pub fn admitting(self, admits: bool) -> Self {
        Self { admits, ..self }
    }

    /// Marks a peer whose session asks for seats in a running match.
    pub fn joining(self) -> Self {
        Self { first_frame: None, ..self }
    }

    pub fn is_connected(&self) -> bool {
        self.is_connected
    }

    pub fn first_frame(&self) -> Option<Frame> {
        self.first_frame
    }

    pub fn is_seated(&self) -> bool {
        self.is_connected && self.first_frame.is_some()
    }

    /// The match after its last confirmed frame, if it has one.
    pub fn confirmed_state(&self) -> Option<Simulation<G>> {
        let last = Frame(self.netplay.unconfirmed().0.checked_sub(1)?);
        let mut sim = self.sim.clone();
        sim.restore(self.netplay.confirmed_frame(last)?.snapshot).ok()?;
        Some(sim)
    }

    /// The present state, without the commands that wait to be sent. Call it on `Connected` for the
    /// state that the confirmed frames start from.
    pub fn state_without_queue(&self) -> Result<Simulation<G>, Error> {
        let mut sim = Simulation::with_game(self.sim.catalog().clone(), self.sim.setup().clone())?;
        sim.restore(&self.sim.snapshot())?;
        Ok(sim)
    }

    /// Corrupts this peer's state on `frame`, to cause a desync.
    pub fn with_desync_on(self, frame: Frame) -> Self {
        let netplay = self.netplay.with_fault(move |world| {
            if world.frame() == frame {
                corrupt_state(world);
            }
        });
        Self { netplay, ..self }
    }

    /// Plays one tick. `pad` gives a local player's input from this peer's state.
    pub fn tick(
        &mut self,
        mut pad: impl FnMut(&Simulation<G>, Player) -> Pad,
    ) -> Result<Vec<Event>, Error> {
        // Until it is connected, a newcomer's simulation is a stand-in that may lack its players.
        let mut pad = |player| {
            if self.is_connected || self.first_frame.is_some() {
                pad(&self.sim, player)
            } else {
                Pad::default()
            }
        };
        let local = self.netplay.local_players().iter();
        let inputs: Vec<Input<G::Input>> = local.map(|&player| pad(player).into()).collect();
        let events = self.netplay.advance(&mut self.sim, &inputs)?;
        for event in &events {
            match *event {
                Event::Notice(notice) => self.count(&notice),
                Event::Desync { player, frame, .. } => self.note_desync(player, frame),
                Event::Connected => self.is_connected = true,
                Event::JoinRequested { key, .. } if self.admits => self.netplay.admit(key),
                Event::JoinRequested { key, .. } => self.netplay.refuse(key),
                Event::Joined { player, frame, .. } => {
                    if self.netplay.local_players().contains(&player) {
                        self.first_frame = Some(frame);
                    }
                    self.incidents.push(Incident::Join { frame: frame.0, player: player.0 });
                }
                // A peer that rejoins may see its own earlier stay end, which is no fault of this one.
                Event::Disconnected { player, .. }
                    if !self.is_seated() && self.netplay.local_players().contains(&player) => {}
                Event::Disconnected { player, frame, .. } => {
                    let (frame, player) = (frame.0, player.0);
                    self.incidents.push(Incident::Disconnect { frame, player, asked_for: false });
                }
                Event::HostLeft => {
                    self.incidents.push(Incident::HostLeft { frame: self.sim.frame().0 })
                }
                _ => {}
            }
        }
        Ok(events)
    }

    /// Records a desync. Failing to write its report does not hide the desync or end the match.
    fn note_desync(&mut self, player: Option<Player>, frame: Frame) {
        let written = self.write_report(frame);
        let report_error = written.as_ref().err().map(ToString::to_string);
        let (frame, player, report) = (frame.0, player.map(|it| it.0), written.ok());
        self.incidents.push(Incident::Desync { frame, player, report, report_error });
    }

    /// Writes a desync report and returns its path. Desyncs with several peers on one frame share a
    /// report.
    fn write_report(&self, frame: Frame) -> Result<String, Error> {
        let earlier = self.incidents.iter().find_map(|incident| match incident {
            Incident::Desync { frame: at, report, .. } if *at == frame.0 => report.clone(),
            _ => None,
        });
        earlier.map(Ok).unwrap_or_else(|| {
            let bytes = self.netplay.desync_report(&self.sim, frame)?;
            Ok(files::write_report(&self.reports, &self.name, &bytes)?.display().to_string())
        })
    }

    fn count(&mut self, notice: &Notice) {
        let tag = match notice.output {
            Output::Cue(cue) => cue.tag,
            Output::Message(message) => message.tag,
            _ => return,
        };
        let counts = self.cues.entry(self.sim.catalog().name(tag).to_owned()).or_default();
        match notice.change {
            Change::Started { late } => {
                counts.started += 1;
                counts.late += u64::from(late.0 > 0);
            }
            Change::Updated => counts.updated += 1,
            Change::Cancelled => counts.cancelled += 1,
            Change::Confirmed => counts.confirmed += 1,
        }
    }

    pub fn report(&self) -> NodeReport {
        let (stats, traffic) = (self.netplay.stats(), self.netplay.traffic());
        let links = (0..self.sim.setup().player_count())
            .filter_map(|at| self.netplay.peer_stats(Player(at)));
        NodeReport {
            name: self.name.clone(),
            checksum: self.sim.checksum().to_string(),
            ending: self.netplay.ending(),
            rollbacks: stats.rollbacks(),
            resimulated: stats.resimulated(),
            depths: stats.depths().to_vec(),
            stalls: stats.stalls,
            paced: stats.paced,
            ping_ms: links.filter_map(|link| link.ping).max().map(|ping| ping.as_millis() as u64),
            bytes_sent: traffic.bytes_sent,
            rejected: traffic.rejected,
            cues: self.cues.clone(),
            incidents: self.incidents.clone(),
        }
    }
}

/// Subtracts 0.5 from the last player's first bar, or else from its largest attribute. The rules
/// might undo that within the frame, so this also draws one of the player's random numbers.
fn corrupt_state<G: Game>(world: &mut World<'_, G>) {
    let Some(victim) = world.view().players().last() else { return };
    let bar = victim.bars().next().map(|it| it.attribute);
    let chosen = victim.attributes().max_by_key(|it| (Some(it.attribute) == bar, it.base));
    let actor = victim.id();
    if let Some(it) = chosen.filter(|it| it.base > Num::ZERO) {
        world.set_base(actor, it.attribute, it.base - Num::HALF);
    }
    world.random(actor, |stream| stream.next_u32());
}
