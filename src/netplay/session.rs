//! Who takes part in a session, and its settings.

use std::{fmt::Debug, hash::Hash, ops::RangeInclusive, time::Duration};

use super::error::NetError;
use super::identity::{Identity, LobbyKey, PublicKey};
use super::limits::{MAX_HISTORY, MAX_INPUT_DELAY, MAX_INPUT_SIZE, MAX_PLAYERS, MAX_PREDICTION};
use super::link::{Claims, Entry, Plan, Seats, Timeouts, Wish};
use super::sticks::Sticks;
use super::transport::Address;
use crate::base::ids::{Frames, Player};

/// Which peer a player is at. Several players may share a peer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Seat<A> {
    /// The player is at this peer.
    Local,
    /// The player is at the peer with this address.
    Remote(A),
    /// Nobody has the seat yet. A player may [join](Session::joining) later.
    Empty,
}

/// A builder for the players, spectators and settings of an online match. Give it to
/// [`Netplay::new`](super::Netplay::new). `A` is the transport's address type.
///
/// All peers must agree on the seats. Each may choose its own input delay, prediction window and
/// timeouts.
#[derive(Clone, Debug)]
#[must_use]
pub struct Session<A> {
    role: Role<A>,
    spectators: Vec<A>,
    reserved: Vec<(Player, PublicKey)>,
    identity: Option<Identity>,
    lobby_key: LobbyKey,
    timeouts: Timeouts,
    pub(super) settings: Settings,
}

#[derive(Clone, Debug)]
enum Role<A> {
    Founder(Vec<Seat<A>>),
    Newcomer { players: Vec<Player>, contacts: Vec<A> },
    Spectator { host: A, wish: Wish },
}

#[derive(Clone, Debug)]
pub(super) struct Settings {
    pub input_delay: RangeInclusive<u32>,
    pub max_prediction: u32,
    pub history: u32,
    pub sticks: Sticks,
    pub pacing: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            input_delay: 0..=0,
            max_prediction: 8,
            history: 120,
            sticks: Sticks::EXACT,
            pacing: true,
        }
    }
}

impl Settings {
    fn check(&self) -> Result<(), NetError> {
        let Self { input_delay, max_prediction, history, .. } = self;
        check_delays(input_delay)?;
        NetError::check_range(
            "the prediction window",
            (*max_prediction).into(),
            0,
            MAX_PREDICTION.0.into(),
        )?;
        NetError::check_range("the history", (*history).into(), 0, MAX_HISTORY.0.into())
    }
}

pub(super) fn check_delays(delays: &RangeInclusive<u32>) -> Result<(), NetError> {
    let (least, most) = (u64::from(*delays.start()), u64::from(*delays.end()));
    NetError::check_range("the input delay", most, 0, MAX_INPUT_DELAY.0.into())?;
    NetError::check_range("the minimum input delay", least, 0, most)
}

impl<A: Clone + PartialEq + Debug> Session<A> {
    fn of(role: Role<A>) -> Self {
        let timeouts = Timeouts {
            handshake: Duration::from_secs(30),
            interrupted: Duration::from_millis(500),
            disconnected: Duration::from_secs(15),
            plays_on: false,
        };
        let (spectators, reserved, identity, lobby_key, settings) = Default::default();
        Self { role, spectators, reserved, identity, lobby_key, timeouts, settings }
    }

    /// Starts a match with one seat for each player, in order.
    pub fn players(seats: impl IntoIterator<Item = Seat<A>>) -> Self {
        Self::of(Role::Founder(seats.into_iter().collect()))
    }

    /// Joins a running match, asking for the seats of `players`.
    ///
    /// The session asks the first address in `peers`, and moves on to the next if that one falls
    /// silent. One address is enough if the transport can
    /// [pass on](super::Transport::address_to_bytes) the others. The simulation needs only the
    /// right rules, since the session replaces its state with the match's.
    pub fn joining(
        players: impl IntoIterator<Item = Player>,
        peers: impl IntoIterator<Item = A>,
    ) -> Self {
        Self::of(Role::Newcomer {
            players: players.into_iter().collect(),
            contacts: peers.into_iter().collect(),
        })
    }

    /// Watches the match at `host` from its start. The host must list this peer as a
    /// [`spectator`](Self::spectator), or [admit](super::Netplay::admit) it.
    pub fn watching(host: A) -> Self {
        Self::of(Role::Spectator { host, wish: Wish::WatchFromStart })
    }

    /// As [`watching`](Self::watching), but starts from the match's current frame. The simulation
    /// needs only the right rules, since the session replaces its state with the match's.
    pub fn watching_live(host: A) -> Self {
        Self::of(Role::Spectator { host, wish: Wish::WatchFromPresent })
    }

    /// Sets this peer's secret key. To rejoin a match, give the key that this peer had before. By
    /// default, the session generates a new one.
    pub fn identity(mut self, identity: Identity) -> Self {
        self.identity = Some(identity);
        self
    }

    /// Sets a shared secret, which your lobby gives to every peer. The session ignores peers that
    /// do not have it. Without a lobby key, whoever answers first from a listed address gets that
    /// address's seats.
    pub fn lobby_key(mut self, key: [u8; 32]) -> Self {
        self.lobby_key = LobbyKey(key);
        self
    }

    /// Reserves a remote or empty seat, so that only the peer with this key can take it.
    pub fn reserve(mut self, player: Player, key: PublicKey) -> Self {
        self.reserved.push((player, key));
        self
    }

    /// Adds a spectator, to which this peer sends the confirmed frames. The players never wait for
    /// it, and it may connect up to [`MAX_SPECTATOR_LAG`](super::MAX_SPECTATOR_LAG) frames late.
    pub fn spectator(mut self, address: A) -> Self {
        self.spectators.push(address);
        self
    }

    /// Delays local input by this many frames, which makes the other peers' rollbacks that much
    /// shorter. The default is 0.
    pub fn input_delay(self, delay: Frames) -> Self {
        self.input_delay_by_ping(delay..=delay)
    }

    /// Makes the input delay automatic. It follows half of the longest ping to another peer, and
    /// stays within `delays`.
    pub fn input_delay_by_ping(mut self, delays: RangeInclusive<Frames>) -> Self {
        self.settings.input_delay = delays.start().0..=delays.end().0;
        self
    }

    /// Sets the prediction window: how many frames may be played on predicted input before the
    /// session stalls. The default is 8.
    pub fn max_prediction(mut self, window: Frames) -> Self {
        self.settings.max_prediction = window.0;
        self
    }

    /// Turns prediction and rollback off, so that each frame waits for every player's input. To run
    /// at full speed, the session then needs an input delay that covers the latency.
    pub fn lockstep(self) -> Self {
        self.max_prediction(Frames(0))
    }

    /// Sets how many confirmed states are kept for desync reports. The default is 120. A desync is
    /// detected a round trip after it happens, so the history must be longer than that.
    pub fn history(mut self, frames: Frames) -> Self {
        self.settings.history = frames.0;
        self
    }

    /// Rounds the local players' movement sticks before their input is played or sent, so that it
    /// is mispredicted less often. By default there is no rounding.
    pub fn sticks(mut self, sticks: Sticks) -> Self {
        self.settings.sticks = sticks;
        self
    }

    /// Whether to skip an occasional tick while ahead of another peer, so that it can catch up. On
    /// by default.
    pub fn pacing(mut self, on: bool) -> Self {
        self.settings.pacing = on;
        self
    }

    /// Sets how long to wait for every peer to answer, or for a join to finish. The default is 30
    /// s.
    pub fn handshake_timeout(mut self, timeout: Duration) -> Self {
        self.timeouts.handshake = timeout;
        self
    }

    /// Sets how long a peer may be silent before `Event::Interrupted` is raised. The default is 500
    /// ms.
    pub fn interrupt_timeout(mut self, timeout: Duration) -> Self {
        self.timeouts.interrupted = timeout;
        self
    }

    /// Sets how long a peer may be silent before this one votes to drop it. The default is 15 s.
    pub fn disconnect_timeout(mut self, timeout: Duration) -> Self {
        self.timeouts.disconnected = timeout;
        self
    }

    /// Drops any peer that is silent for this long and plays on, even if only a minority of the
    /// seats remain. This suits co-op games, and replaces the disconnect timeout. A result is still
    /// [`Disputed`](super::Event::Disputed) unless a majority remains.
    pub fn play_on_after(mut self, silence: Duration) -> Self {
        self.timeouts.plays_on = true;
        self.disconnect_timeout(silence)
    }

    /// Returns a GGRS builder for your own GGRS loop, to use with a
    /// [guarded](super::Driver::guarded) driver. It has this session's seats, prediction window and
    /// minimum input delay.
    ///
    /// # Errors
    /// A setting is out of range; or the session joins, watches or has an empty seat, which only a
    /// [`Netplay`](super::Netplay) supports.
    pub fn ggrs_builder<C>(&self) -> Result<ggrs::SessionBuilder<C>, NetError>
    where
        A: Eq + Hash,
        C: ggrs::Config<Address = A>,
    {
        self.settings.check()?;
        let needs_netplay = || {
            NetError::Ggrs(
                "its players are fixed; to join, watch or leave a seat empty, use a `Netplay`"
                    .into(),
            )
        };
        let Role::Founder(seats) = &self.role else { return Err(needs_netplay()) };
        let builder = ggrs::SessionBuilder::new()
            .with_max_prediction_window(self.settings.max_prediction as usize)
            .with_input_delay(*self.settings.input_delay.start() as usize)
            .with_num_players(seats.len())
            .map_err(NetError::ggrs)?;
        seats.iter().enumerate().try_fold(builder, |builder, (handle, seat)| {
            let place = match seat {
                Seat::Local => ggrs::PlayerType::Local,
                Seat::Remote(address) => ggrs::PlayerType::Remote(address.clone()),
                Seat::Empty => return Err(needs_netplay()),
            };
            builder.add_player(place, handle).map_err(NetError::ggrs)
        })
    }

    /// Validates the session. Returns the link's plan, and the addresses that the plan refers to by
    /// index.
    pub(super) fn into_plan(
        self,
        players: u8,
        input_size: usize,
    ) -> Result<(Plan, Vec<A>), NetError> {
        NetError::check_range("the size of an input", input_size as u64, 0, MAX_INPUT_SIZE as u64)?;
        NetError::check_range("the number of players", players.into(), 1, MAX_PLAYERS.into())?;
        self.settings.check()?;
        let mut addresses = Vec::new();
        let entry = match self.role {
            Role::Founder(seats) => founding_entry(seats, &self.reserved, players, &mut addresses)?,
            Role::Newcomer { players, contacts } => {
                let highest = players.iter().max().map_or(0, |it| it.0.into());
                NetError::check_range("a player's number", highest, 0, u64::from(MAX_PLAYERS) - 1)?;
                let seats = players.iter().copied().fold(Seats::default(), Seats::with);
                NetError::check_range(
                    "the number of local players",
                    seats.count().into(),
                    1,
                    MAX_PLAYERS.into(),
                )?;
                NetError::check_range("the number of peers to ask", contacts.len() as u64, 1, 64)?;
                let contacts = contacts.into_iter().map(|it| number(&mut addresses, it)).collect();
                Entry::Ask { wish: Wish::Seats(seats), contacts }
            }
            Role::Spectator { host, wish } => {
                NetError::check_count("spectators of a spectator", self.spectators.len(), 0)?;
                Entry::Ask { wish, contacts: vec![number(&mut addresses, host)] }
            }
        };
        let spectators =
            self.spectators.into_iter().map(|address| match addresses.contains(&address) {
                true => Err(NetError::AddressInUse { address: format!("{address:?}") }),
                false => Ok(number(&mut addresses, address)),
            });
        let plan = Plan {
            entry,
            spectators: spectators.collect::<Result<_, _>>()?,
            identity: self.identity.map_or_else(Identity::generate, Ok)?,
            lobby_key: self.lobby_key,
            timeouts: self.timeouts,
            takes_requests: true,
        };
        Ok((plan, addresses))
    }
}

/// Returns an address's index in the list, after adding it if it is new.
fn number<A: PartialEq>(addresses: &mut Vec<A>, address: A) -> Address {
    let place = addresses.iter().position(|it| *it == address).unwrap_or(addresses.len());
    addresses.extend((place == addresses.len()).then_some(address));
    Address(place as u64)
}

fn founding_entry<A: PartialEq>(
    all: Vec<Seat<A>>,
    reserved: &[(Player, PublicKey)],
    players: u8,
    addresses: &mut Vec<A>,
) -> Result<Entry, NetError> {
    NetError::check_count("seats for the set-up's players", all.len(), players.into())?;
    let (mut seats, mut peers) = (Seats::default(), Vec::<(Address, Seats)>::new());
    for (seat, player) in all.into_iter().zip((0..).map(Player)) {
        match seat {
            Seat::Local => seats = seats.with(player),
            Seat::Empty => {}
            Seat::Remote(address) => {
                let address = number(addresses, address);
                match peers.iter_mut().find(|it| it.0 == address) {
                    Some((_, seats)) => *seats = seats.with(player),
                    None => peers.push((address, Seats::default().with(player))),
                }
            }
        }
    }
    NetError::check_range("the number of local players", seats.count().into(), 1, players.into())?;
    let mut claims = Box::<Claims>::default();
    for &(player, key) in reserved {
        NetError::check_range(
            "a reserved seat's number",
            player.0.into(),
            0,
            u64::from(players) - 1,
        )?;
        claims.owners[usize::from(player.0)] = Some(key);
    }
    Ok(Entry::Start { seats, peers, claims })
}
