//! The network protocol between a transport and GGRS. It handles inputs as bytes, and runs no game.
//!
//! These words are used throughout:
//!
//! - A *member* is a peer that has seats. A *founder* is a member that started the match.
//! - A *guest* is a peer that has asked to come in, and has no seats yet. Its *sponsor* is the
//!   member that it asked.
//! - A *partner* is this peer's record of another member or guest.
//! - Each member sends a *stream* with one *record* for each frame. A record has a *row*, which is
//!   the input bytes, and *notes*, such as commands.
//! - A frame is *complete* once every seat's input for it is known.
//! - A *cut* ends a member's stream at a frame, which leaves its seats empty.
//! - A *verdict* says whether a majority of the seats agree on a result.
//! - The *past* is the frames from before a newcomer joined.
//!
//! | Part | Job |
//! |---|---|
//! | `founding`, `applicant`, `admissions` | Coming into a match: at its start, or by asking |
//! | `roster`, `seat_log`, `ballots` | Who has which seat on each frame |
//! | `mesh`, `partner`, `checksums`, `pacing` | The exchange between players' peers |
//! | `audience`, `viewer` | Spectators |
//! | `archive`, `backfill`, `results` | What has been confirmed |
//! | `message`, `record`, `stream`, `transfer` | What is sent |

mod admissions;
mod applicant;
mod archive;
mod audience;
mod backfill;
mod ballots;
mod checksums;
mod connections;
mod founding;
mod mesh;
mod message;
mod pacing;
mod partner;
mod plan;
mod record;
mod results;
mod roster;
mod seat_log;
mod stream;
mod tick;
mod transfer;
mod viewer;

use std::time::Duration;

use self::{
    admissions::Admissions,
    applicant::Applicant,
    audience::Audience,
    backfill::Backfill,
    connections::Connections,
    founding::Founding,
    mesh::Mesh,
    message::Past,
    partner::Standing,
    results::Results,
    roster::{Member, Roster},
    seat_log::SeatInput,
    viewer::Viewer,
};
pub(super) use self::{
    archive::{Archive, Start},
    connections::{Forgery, Timeouts},
    message::Wish,
    plan::{Claims, Entry, Plan},
    record::Record,
    roster::Seats,
    transfer::Welcome,
};
use super::config::{input_bytes, input_size, mark};
use super::error::NetError;
use super::event::Event;
use super::identity::PublicKey;
use super::limits::MAX_PLAYERS;
use super::parameters::Parameters;
use super::secure::Channels;
use super::stats::{PeerStats, Traffic};
use crate::api::{Game, Simulation};
use crate::base::command::CommandLog;
use crate::base::ids::{Frame, Player};
use crate::base::pad::Pad;
use crate::formats::replay::Ending;
use crate::sim::outputs::MatchResult;

pub(super) struct Link {
    net: Connections,
    plan: Plan,
    parameters: Parameters,
    setup: Vec<u8>,
    /// The input of an empty seat.
    vacant: Vec<u8>,
    founding: Option<Founding>,
    applicant: Option<Applicant>,
    /// Once connected, a player's peer has a mesh, and a spectator a viewer.
    mesh: Option<Mesh>,
    viewer: Option<Viewer>,
    admissions: Admissions,
    audience: Audience,
    archive: Archive,
    backfill: Backfill,
    results: Results,
    /// Whether the match's last frame has been confirmed.
    has_ended: bool,
    /// Why the match finished, once it has. It is the ending if there was no result.
    finished: Option<Ending>,
    /// Whether this peer has said goodbye.
    is_closed: bool,
}

impl Link {
    pub fn new<G: Game>(plan: Plan, sim: &Simulation<G>) -> Result<Self, NetError> {
        let channels = Channels::new(plan.identity.clone(), plan.lobby_key, plan.addresses())?;
        let tick = Duration::from_secs(1) / sim.catalog().ticks_per_second().0.max(1);
        let parameters = Parameters::of(sim);
        let (founding, applicant) = match &plan.entry {
            Entry::Start { seats, peers, claims } => {
                (Some(Founding::new(parameters, *seats, peers, (**claims).clone())), None)
            }
            Entry::Ask { wish, contacts } => {
                (None, Some(Applicant::new(parameters, *wish, contacts.clone())))
            }
        };
        Ok(Self {
            net: Connections::new(channels, plan.timeouts, tick),
            plan,
            parameters,
            setup: sim.setup().to_bytes(),
            vacant: input_bytes::<G::Input>(&Pad::disconnected().into()).collect(),
            founding,
            applicant,
            mesh: None,
            viewer: None,
            admissions: Admissions::default(),
            audience: Audience::default(),
            archive: archive_of(sim, Past::Held),
            backfill: Backfill::default(),
            results: Results::default(),
            has_ended: false,
            finished: None,
            is_closed: false,
        })
    }

    /// Comes into the running match, whose state `sim` now has.
    pub fn enter<G: Game>(
        &mut self,
        welcome: Welcome,
        sim: &Simulation<G>,
    ) -> Result<(), NetError> {
        let (frame, players) = (sim.frame().0, sim.setup().player_count());
        if players > MAX_PLAYERS || !welcome.roster.is_valid(frame, players, self.vacant.len()) {
            return Err(NetError::BadState("its list of seats is not valid".to_owned()));
        }
        let is_player = self.plan.seats().count() > 0;
        (self.parameters, self.setup) = (Parameters::of(sim), welcome.setup);
        self.archive = archive_of(sim, if is_player { Past::Wanted } else { Past::Lost });
        self.results = Results::joined(frame, sim.view().result(), welcome.was_agreed);
        if is_player {
            self.mesh = Some(Mesh::new(welcome.roster, players, self.vacant.clone(), &self.net));
            self.net.events.push(Event::Connected);
        } else {
            self.start_viewing();
        }
        Ok(())
    }

    fn start_viewing(&mut self) {
        let download = self.applicant.take().and_then(|it| it.download);
        self.viewer = download.map(|it| Viewer::new(it, self.archive.new_codec()));
        self.net.events.push(Event::Connected);
    }

    /// The plan for another match between the same peers.
    pub fn plan_rematch(&self) -> Plan {
        let Some(mesh) = self.mesh.as_ref().filter(|_| self.applicant.is_none()) else {
            return self.plan.clone();
        };
        let is_last = |it: &&Member| {
            it.seats
                .players()
                .all(|seat| mesh.last_holder(seat).is_some_and(|last| last.id == it.id))
        };
        // A member that says goodbye after the last frame is still on the roster.
        let stays = |member: &&Member| {
            let Some(partner) = mesh.partners.get(member.peer) else { return false };
            let farewell = partner.farewell.or(partner.reported_farewell);
            let has_left =
                partner.standing == Standing::Left || mesh.roster().member(member.id).is_none();
            !has_left || farewell.is_some_and(|it| it.wants_rematch)
        };
        let again = mesh
            .roster()
            .members
            .iter()
            .chain(mesh.log.departed.iter().filter(is_last))
            .filter(stays);
        let peers =
            again.filter_map(|it| Some((self.net.channels.contact(it.peer)?.address, it.seats)));
        let Roster { owners, missing, .. } = mesh.roster().clone();
        let claims = Box::new(Claims { owners, missing, is_rematch: true });
        let entry = Entry::Start { seats: self.plan.seats(), peers: peers.collect(), claims };
        Plan { entry, ..self.plan.clone() }
    }

    /// The plan for asking to join again, if this guest has played input that the members then cut.
    pub fn plan_retry(&self) -> Option<Plan> {
        let member = self.net.channels.contact(self.mesh.as_ref()?.strayed_from?)?.address;
        let mut plan = self.plan.clone();
        if let Entry::Ask { contacts, .. } = &mut plan.entry {
            contacts.retain(|&it| it != member);
            contacts.insert(0, member);
        }
        Some(plan)
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn players(&self) -> u8 {
        self.parameters.players
    }

    pub fn archive(&self) -> &Archive {
        &self.archive
    }

    pub fn is_connected(&self) -> bool {
        self.mesh.is_some() || self.viewer.is_some()
    }

    pub fn is_finished(&self) -> bool {
        self.finished.is_some()
    }

    /// Whether no further frame can be played here, though the match may go on elsewhere.
    pub fn is_abandoned(&self) -> bool {
        self.mesh.as_ref().is_some_and(|it| it.abandoned.is_some())
    }

    pub fn ending(&self) -> Option<Ending> {
        self.results.ending().or(self.finished)
    }

    /// The latest result, if a majority agrees on it.
    pub fn result(&self) -> Option<MatchResult> {
        self.results.agreed
    }

    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.net.events)
    }

    pub fn traffic(&self) -> Traffic {
        self.net.channels.traffic
    }

    pub fn peer_stats(&self, player: Player) -> Option<PeerStats> {
        let of_host = self
            .viewer
            .as_ref()
            .filter(|_| player.0 < self.players())
            .map(|it| it.stats(&self.net));
        of_host.or_else(|| self.mesh.as_ref()?.peer_stats(player, &self.net))
    }

    /// The key that a seat belongs to.
    pub fn owner(&self, player: Player) -> Option<PublicKey> {
        *self.mesh.as_ref()?.roster().owners.get(usize::from(player.0))?
    }

    pub fn admit(&mut self, key: PublicKey) {
        self.admissions.admit(key);
    }

    pub fn refuse(&mut self, key: PublicKey) {
        self.admissions.refuse(key);
    }

    pub fn release_seat(&mut self, player: Player) {
        self.admissions.released = self.admissions.released.with(player);
    }

    pub fn kick(&mut self, player: Player) {
        self.mesh.iter_mut().for_each(|it| it.kick(player, self.net.now()));
        self.viewer.iter_mut().for_each(|it| it.has_lost_host = true);
    }

    pub fn set_forgery(&mut self, forgery: Forgery) {
        self.net.forgery = Some(forgery);
    }

    /// The first frame of this peer's own input, and the frame of its next; `None` with no seats.
    pub fn own_frames(&self) -> Option<(u32, u32)> {
        let mesh = self.mesh.as_ref()?;
        Some((mesh.own_member()?.from, mesh.next_own_frame()?))
    }

    /// Whether this peer has the match's state, but has yet to play in it.
    pub fn is_catching_up(&self, frame: u32) -> bool {
        self.mesh.is_some()
            && self.founding.is_none()
            && self.own_frames().is_none_or(|(first, _)| frame < first)
    }

    /// Asks for this peer's seats to start `frames` later, to give its character time to arrive.
    pub fn set_extra_lead(&mut self, frames: u8) {
        self.applicant.iter_mut().for_each(|it| it.extra_lead = frames);
    }

    pub fn push_own(&mut self, record: Record) {
        if let Some(mesh) = &mut self.mesh {
            mesh.push_own(record);
        }
    }

    /// Returns the newly known inputs of each seat, up to and including `frame`, in the form that
    /// GGRS takes. Their commands go to `commands`.
    pub fn release(&mut self, frame: u32, commands: &mut CommandLog) -> Vec<(Player, Vec<u8>)> {
        let Some(mesh) = &mut self.mesh else { return Vec::new() };
        let split = |SeatInput { player, frame, mut bytes, command }| {
            mark(&mut bytes, command.is_some());
            command.into_iter().for_each(|it| commands.insert(Frame(frame), player, it));
            (player, bytes)
        };
        mesh.release(frame + 1, &self.net).into_iter().map(split).collect()
    }

    /// Whether to skip this tick, to let a slower peer catch up.
    pub fn should_skip(&mut self) -> bool {
        self.mesh.as_mut().is_some_and(|it| it.should_skip(&self.net))
    }

    /// The frame that the members are on by now.
    pub fn present_frame(&self) -> Option<u32> {
        self.mesh.as_ref()?.present_frame(&self.net)
    }

    /// The longest round trip to a member, and the length of a frame.
    pub fn longest_ping(&self) -> Option<(Duration, Duration)> {
        Some((self.mesh.as_ref()?.longest_ping(&self.net)?, self.net.tick))
    }

    /// How many frames a spectator has yet to play; `None` at a player's peer.
    pub fn frames_waiting(&self) -> Option<u32> {
        self.viewer.as_ref().map(Viewer::waiting)
    }

    pub fn take_frame(&mut self) -> Option<Record> {
        self.viewer.as_mut()?.take()
    }

    /// Notes that a spectator's state is not its host's, after `frame`.
    pub fn differ_from_host(&mut self, frame: Frame) {
        if self
            .viewer
            .as_mut()
            .is_some_and(|it| !std::mem::replace(&mut it.differs_from_host, true))
        {
            self.net.events.push(Event::Desync { player: None, frame });
        }
    }
}

fn archive_of<G: Game>(sim: &Simulation<G>, past: Past) -> Archive {
    let width = usize::from(sim.setup().player_count()) * input_size::<G::Input>();
    Archive::new(sim.compact_snapshot(), width, past)
}
