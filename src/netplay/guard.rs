//! The guard, which runs the link for a game's own GGRS session. GGRS sees it as a socket.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, hash::Hash, time::Duration};

use ggrs::{Message, NonBlockingSocket};

use super::config::input_size;
use super::error::NetError;
use super::event::Event;
use super::ggrs_messages::{Body, Rows};
use super::link::{Entry, Link, Plan, Record, Seats};
use super::transport::{AddressBook, GgrsTransport, Port, Transport};
use crate::api::{Game, Simulation};
use crate::base::command::{Command, CommandLog};
use crate::base::ids::Player;

/// The shortest time between packets that have nothing new. A game may poll far more often than it
/// ticks.
const SEND_INTERVAL: Duration = Duration::from_millis(8);

/// The socket to give to your own GGRS session, from [`Driver::guarded`](super::Driver::guarded).
/// Dropping the session drops it too, which tells the other peers that this one has left.
pub struct GuardedSocket<S, A>(pub(super) GuardedTransport<GgrsTransport<S, A>>)
where
    GgrsTransport<S, A>: Transport<Address = A>;

/// A [`GuardedSocket`] over any transport, from [`Driver::over`](super::Driver::over).
pub struct GuardedTransport<T: Transport> {
    port: AddressBook<T>,
    /// The address of each of the guard's remotes.
    addresses: Vec<T::Address>,
    guard: SharedGuard,
}

#[derive(Clone)]
pub(super) struct SharedGuard(Arc<Mutex<Guard>>);

impl SharedGuard {
    pub fn lock(&self) -> MutexGuard<'_, Guard> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One of the addresses that GGRS expects input from.
struct Remote {
    seats: Seats,
    rows: Rows,
    /// The nonce of GGRS's handshake request, which is answered once our own handshake has
    /// finished.
    sync_request: Option<u32>,
    replies: Vec<Body>,
}

pub(super) struct Guard {
    pub link: Link,
    remotes: Vec<Remote>,
    own: Rows,
    /// For each seat, the inputs that GGRS has yet to be given.
    inputs: Vec<VecDeque<Vec<u8>>>,
    /// The commands for the local players' next input, and those that the driver has yet to take.
    outgoing: Vec<(Player, Command)>,
    incoming: CommandLog,
    /// The frame that GGRS is on.
    frame: u32,
    has_news: bool,
    last_sent: Duration,
    error: Option<NetError>,
    has_failed: bool,
}

impl Guard {
    /// Takes each local player's next queued command to send, and moves the commands whose frame is
    /// known into the driver's log.
    pub fn exchange_commands<G: Game>(
        &mut self,
        sim: &mut Simulation<G>,
        played: &mut CommandLog,
    ) -> Result<(), NetError> {
        self.error.take().map_or(Ok(()), Err)?;
        let seats = self.link.plan().seats();
        check_queue(sim, seats)?;
        for player in seats.players() {
            if self.outgoing.iter().all(|it| it.0 != player) {
                self.outgoing.extend(sim.next_command(player).map(|it| (player, it)));
            }
        }
        self.release();
        played.0.append(&mut self.incoming.0);
        Ok(())
    }

    pub fn follow(&mut self, frame: u32) {
        self.frame = frame;
    }

    pub fn take_events(&mut self) -> Result<Vec<Event>, NetError> {
        self.error.take().map_or(Ok(self.link.take_events()), Err)
    }

    fn release(&mut self) {
        for (player, bytes) in self.link.release(self.frame, &mut self.incoming) {
            if !self.link.plan().seats().contains(player) {
                self.inputs[usize::from(player.0)].push_back(bytes);
            }
        }
    }

    fn send(&mut self, port: &mut dyn Port) {
        let now = port.now();
        if std::mem::take(&mut self.has_news)
            || self.own.count == 0
            || now >= self.last_sent + SEND_INTERVAL
        {
            self.last_sent = now;
            let sent = self.link.send(self.frame, port);
            self.note(sent);
        }
    }

    fn note<T>(&mut self, result: Result<T, NetError>) {
        if let Err(error) = result {
            (self.error, self.has_failed) = (Some(error), true);
        }
    }

    /// Answers GGRS's question about a peer's ping, and how far ahead each side is.
    fn report_quality(&mut self, remote: usize, advantage: i16, clock: u128) {
        let stats = self.remotes[remote].seats.first().and_then(|it| self.link.peer_stats(it));
        let (ping, ahead) =
            stats.map_or((0, 0), |it| (it.ping.unwrap_or_default().as_millis(), it.frames_ahead));
        self.remotes[remote].replies.extend([
            Body::QualityReply { clock: clock.saturating_sub(ping) },
            Body::QualityReport { advantage: advantage.saturating_add(2 * ahead as i16), clock },
        ]);
    }

    /// The messages to give GGRS from one remote address. GGRS is never told of a timeout or a
    /// disconnect.
    fn messages(&mut self, remote: usize) -> Vec<Body> {
        let Remote { seats, rows, sync_request, replies } = &mut self.remotes[remote];
        // If our handshake has failed, let GGRS's finish, so that the game's loop goes on and gets
        // the error.
        if !(self.link.is_connected() || self.has_failed) {
            return Vec::new();
        }
        let held = |player: Player| self.inputs[usize::from(player.0)].len();
        let count = seats.players().map(held).min().unwrap_or(0);
        let row = |_| {
            seats
                .players()
                .flat_map(|it| self.inputs[usize::from(it.0)].pop_front())
                .flatten()
                .collect()
        };
        let input = rows.write((0..count).map(row), self.link.players(), self.own.count);
        sync_request
            .take()
            .map(Body::SyncReply)
            .into_iter()
            .chain(replies.drain(..))
            .chain([input])
            .collect()
    }
}

/// Fails if a command is waiting for a player who is not at this peer, and drops that command.
pub(super) fn check_queue<G: Game>(sim: &mut Simulation<G>, local: Seats) -> Result<(), NetError> {
    let stray = sim.queued.iter().position(|it| !local.contains(it.0));
    stray.map_or(Ok(()), |index| Err(NetError::NotLocal { player: sim.queued.remove(index).0 }))
}

impl<T: Transport> GuardedTransport<T> {
    pub(super) fn new<G: Game>(
        sim: &Simulation<G>,
        plan: Plan,
        addresses: Vec<T::Address>,
        transport: T,
    ) -> Result<(Self, SharedGuard), NetError> {
        let (players, size) = (sim.setup().player_count(), input_size::<G::Input>());
        let peers = if let Entry::Start { peers, .. } = &plan.entry { &peers[..] } else { &[] };
        let seated = peers.iter().map(|it| it.1.count()).sum::<u32>() + plan.seats().count();
        let starting = if let Entry::Start { .. } = plan.entry { seated } else { 0 };
        NetError::check_count(
            "local and remote seats for a GGRS session",
            starting as usize,
            players.into(),
        )?;
        NetError::check_range("the number of remote peers", peers.len() as u64, 1, players.into())?;
        let rows = |seats: Seats| Rows::new(seats.count() as usize * size);
        let remote = |&(_, seats)| Remote {
            seats,
            rows: rows(seats),
            sync_request: None,
            replies: Vec::new(),
        };
        let guard = Guard {
            remotes: peers.iter().map(remote).collect(),
            own: rows(plan.seats()),
            inputs: vec![VecDeque::new(); players.into()],
            outgoing: Vec::new(),
            incoming: CommandLog::default(),
            frame: sim.frame().0,
            has_news: false,
            last_sent: Duration::ZERO,
            error: None,
            has_failed: false,
            link: Link::new(Plan { takes_requests: false, ..plan.clone() }, sim)?,
        };
        let (of_remotes, guard) =
            (addresses[..peers.len()].to_vec(), SharedGuard(Arc::new(Mutex::new(guard))));
        let port = AddressBook::new(transport, addresses);
        Ok((Self { port, addresses: of_remotes, guard: guard.clone() }, guard))
    }

    fn hear_from_ggrs(&mut self, message: &Message, to: &T::Address) {
        let guard = &mut *self.guard.lock();
        let Some(remote) = self.addresses.iter().position(|it| it == to) else {
            let why = format!(
                "it has a player or a spectator at {to:?}, which is not a remote seat in the \
                 `Session` that the driver was given"
            );
            return guard.note::<()>(Err(NetError::Ggrs(why)));
        };
        match Body::of(message) {
            Some(Body::SyncRequest(nonce)) => guard.remotes[remote].sync_request = Some(nonce),
            Some(Body::QualityReport { advantage, clock }) => {
                guard.report_quality(remote, advantage, clock)
            }
            Some(Body::Input { start, payload, .. }) => {
                for row in guard.own.read(start as u32, &payload) {
                    guard.link.push_own(Record::new(row, guard.outgoing.drain(..)));
                    guard.has_news = true;
                }
                guard.send(&mut self.port);
            }
            _ => {}
        }
    }

    fn messages_for_ggrs(&mut self) -> Vec<(T::Address, Message)> {
        let guard = &mut *self.guard.lock();
        let received = guard.link.receive(&mut self.port);
        guard.note(received);
        guard.release();
        guard.send(&mut self.port);
        let mut messages = Vec::new();
        for (remote, address) in self.addresses.iter().enumerate() {
            let bodies = guard.messages(remote).into_iter();
            messages.extend(bodies.filter_map(Body::into_message).map(|it| (address.clone(), it)));
        }
        messages
    }
}

impl<T> NonBlockingSocket<T::Address> for GuardedTransport<T>
where
    T: Transport<Address: Eq + Hash + Send + Sync> + Send + Sync,
{
    fn send_to(&mut self, message: &Message, to: &T::Address) {
        self.hear_from_ggrs(message, to);
    }

    fn receive_all_messages(&mut self) -> Vec<(T::Address, Message)> {
        self.messages_for_ggrs()
    }
}

// This one needs `Send` only if GGRS's `sync-send` feature asks it of `S`.
impl<S, A> NonBlockingSocket<A> for GuardedSocket<S, A>
where
    S: NonBlockingSocket<A> + 'static,
    A: Clone + Eq + Hash + fmt::Debug + Send + Sync + 'static,
{
    fn send_to(&mut self, message: &Message, to: &A) {
        self.0.hear_from_ggrs(message, to);
    }

    fn receive_all_messages(&mut self) -> Vec<(A, Message)> {
        self.0.messages_for_ggrs()
    }
}

impl<T: Transport> Drop for GuardedTransport<T> {
    fn drop(&mut self) {
        self.guard.lock().link.close(false, &mut self.port);
    }
}

impl<S, A> fmt::Debug for GuardedSocket<S, A>
where
    GgrsTransport<S, A>: Transport<Address = A>,
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("GuardedSocket")
    }
}

impl<T: Transport> fmt::Debug for GuardedTransport<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("GuardedTransport")
    }
}
