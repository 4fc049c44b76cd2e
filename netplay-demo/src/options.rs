//! The command-line options.

use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use clap::{Args, Parser, value_parser};
use rollgas::math::Num;
use rollgas::netplay::{
    Conditions, MAX_INPUT_DELAY, MAX_PLAYERS, MAX_PREDICTION, Session, Sticks, Udp,
};
use rollgas::{Frames, InputLog, Player};

const PLAYERS: std::ops::RangeInclusive<i64> = 1..=MAX_PLAYERS as i64;

/// The options that `match` and `peer` share.
#[derive(Args, Clone, Debug)]
#[non_exhaustive]
pub struct PlayOptions {
    /// A rules file or folder, or the name of a built-in game
    #[arg(long, default_value = "viking")]
    pub game: String,
    /// The mode to play [default: the game's default mode]
    #[arg(long)]
    pub mode: Option<String>,
    /// The input log to play, a CSV file. Without one, bots play
    #[arg(long, value_name = "LOG")]
    pub inputs: Option<PathBuf>,
    /// The random seed for the game, the bots and the simulated link
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The most frames to play [default: the whole log, or until the bots have a result]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(InputLog::MAX_FRAMES.0)))]
    pub frames: Option<u32>,
    /// Turns rollback off: each frame waits for every player's input
    #[arg(long, conflicts_with = "max_prediction")]
    pub lockstep: bool,
    /// The most frames to run ahead on predicted input before waiting for the real input
    #[arg(long, value_name = "FRAMES", default_value_t = 8, value_parser = value_parser!(u32).range(0..=i64::from(MAX_PREDICTION.0)))]
    pub max_prediction: u32,
    /// Delays local input by this many frames, which makes rollbacks shorter
    #[arg(long, value_name = "FRAMES", default_value_t = 0, value_parser = value_parser!(u32).range(0..=i64::from(MAX_INPUT_DELAY.0)))]
    pub input_delay: u32,
    /// Rounds each stick axis to N steps on either side of the centre. 1 gives an eight-way stick
    #[arg(long, value_name = "N", default_value_t = 127, value_parser = value_parser!(u8).range(1..=127))]
    pub stick_steps: u8,
    /// Writes a replay of the confirmed frames to this file, as the match goes on
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Lets --record or --save-character overwrite a file that holds something else
    #[arg(long)]
    pub force: bool,
    /// The folder in which each peer writes a report if it finds a desync
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    pub reports: PathBuf,
}

impl PlayOptions {
    pub(crate) fn configure<A: Clone + PartialEq + std::fmt::Debug>(
        &self,
        session: Session<A>,
    ) -> Session<A> {
        session
            .max_prediction(Frames(if self.lockstep { 0 } else { self.max_prediction }))
            .input_delay(Frames(self.input_delay))
            .sticks(self.sticks())
    }

    pub(crate) fn sticks(&self) -> Sticks {
        Sticks::steps(self.stick_steps)
    }
}

/// The latency, jitter and loss of a simulated link. The default is a perfect link.
#[derive(Args, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LinkOptions {
    /// The time that a packet takes one way, in milliseconds
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u16).range(0..=2000))]
    pub latency_ms: u16,
    /// How much earlier or later each packet may arrive, in milliseconds
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u16).range(0..=2000))]
    pub jitter_ms: u16,
    /// The percentage of packets that are lost
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = percent)]
    pub loss: Num,
    /// The percentage of packets that arrive twice
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = percent)]
    pub duplicates: Num,
}

impl LinkOptions {
    pub(crate) fn conditions(&self) -> Conditions {
        Conditions::default()
            .latency(Duration::from_millis(self.latency_ms.into()))
            .jitter(Duration::from_millis(self.jitter_ms.into()))
            .loss_percent(self.loss)
            .duplicate_percent(self.duplicates)
    }

    /// Describes the link in words. `way` names the direction in which the latency applies.
    pub(crate) fn describe(&self, way: &str) -> String {
        let Self { latency_ms, jitter_ms, loss, duplicates } = self;
        let twice = (*duplicates > 0.into()).then(|| format!(", {duplicates}% duplicates"));
        format!(
            "{latency_ms} ms {way}, {jitter_ms} ms jitter, {loss}% loss{}",
            twice.unwrap_or_default()
        )
    }
}

/// Plays a whole match in one process, with a peer for each player, over a simulated link, as fast
/// as it can
#[derive(Parser, Clone, Debug)]
#[non_exhaustive]
pub struct MatchOptions {
    /// The game, its input and the session's settings.
    #[command(flatten)]
    pub play: PlayOptions,
    /// How many bots play [default: 2, or the fewest that the game takes]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(PLAYERS))]
    pub players: Option<u8>,
    /// How many spectators watch. They are spread across the players' peers
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u8).range(0..=32))]
    pub spectators: u8,
    /// The link between the peers.
    #[command(flatten)]
    pub link: LinkOptions,
    /// Corrupts the last peer's state on this frame, to show how a desync is detected
    #[arg(long, value_name = "FRAME")]
    pub inject_desync: Option<u32>,
    /// Cuts off a seat's peer on a frame, such as 1@300. The others play on after 15 seconds
    #[arg(long = "drop", value_name = "SEAT@FRAME")]
    pub drops: Vec<SeatAt>,
    /// Adds a peer that asks for a seat on a frame, such as 1@300. The seat starts empty, unless it
    /// has an earlier --drop
    #[arg(long = "join", value_name = "SEAT@FRAME")]
    pub joins: Vec<SeatAt>,
}

/// A seat and a frame, written `SEAT@FRAME`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SeatAt {
    /// The player's number, from 0.
    pub seat: u8,
    /// The frame, from 0.
    pub frame: u32,
}

impl FromStr for SeatAt {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let (seat, frame) = text.split_once('@')?;
            Some(Self { seat: seat.parse().ok()?, frame: frame.parse().ok()? })
        };
        read().ok_or_else(|| "write a seat and a frame, such as 1@300".to_owned())
    }
}

impl Default for MatchOptions {
    /// What the program plays when it is given no command: bots, over a bad link.
    fn default() -> Self {
        Self::parse_from(["match", "--latency-ms=80", "--jitter-ms=20", "--loss=5"])
    }
}

/// Plays one peer over UDP
#[derive(Parser, Clone, Debug)]
#[non_exhaustive]
pub struct PeerOptions {
    /// The game, its input and the session's settings.
    #[command(flatten)]
    pub play: PlayOptions,
    /// The UDP port of this peer
    #[arg(long, value_name = "PORT", value_parser = value_parser!(u16).range(1..))]
    pub local_port: u16,
    /// The address to listen on, such as 0.0.0.0 [default: loopback, unless a listed peer is elsewhere]
    #[arg(long, value_name = "IP")]
    pub listen: Option<IpAddr>,
    /// Where each player is, in order: `localhost` for a player at this peer, HOST:PORT for a
    /// remote one, or `empty` for a seat that is free to join
    #[arg(long, value_name = "PLACE", num_args = 1.., required_unless_present_any = ["watch", "join"])]
    pub players: Vec<Place>,
    /// Joins a match that has already started, and asks for these seats
    #[arg(long, value_name = "SEAT", num_args = 1.., requires = "via", conflicts_with_all = ["players", "watch"], value_parser = value_parser!(u8).range(0..i64::from(MAX_PLAYERS)))]
    pub join: Vec<u8>,
    /// The peers to ask for --join, tried in turn
    #[arg(long, value_name = "HOST:PORT", num_args = 1.., requires = "join", conflicts_with_all = ["players", "watch"], value_parser = address)]
    pub via: Vec<SocketAddr>,
    /// Lets anyone who asks this peer take a free seat, or watch
    #[arg(long, conflicts_with = "watch")]
    pub admit: bool,
    /// The addresses of the spectators that may watch through this peer
    #[arg(long, value_name = "HOST:PORT", num_args = 1.., value_parser = address)]
    pub spectators: Vec<SocketAddr>,
    /// Spectates through the peer at this address. That peer must list this one in --spectators, or
    /// have --admit
    #[arg(long, value_name = "HOST:PORT", conflicts_with_all = ["players", "spectators"], value_parser = address)]
    pub watch: Option<SocketAddr>,
    /// With --watch, starts at the match's current frame instead of its first
    #[arg(long, requires = "watch", conflicts_with_all = ["players", "join"])]
    pub live: bool,
    /// How many players the watched match has [default: as many as the log, or 2]
    #[arg(long, value_name = "N", conflicts_with = "players", value_parser = value_parser!(u8).range(PLAYERS))]
    pub seats: Option<u8>,
    /// How long to wait for the other peers to start, or to let this one in
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    pub wait: u16,
    /// Drops peers that have been silent for this long and plays on, however few peers remain
    #[arg(long, value_name = "SECONDS", conflicts_with = "watch", value_parser = value_parser!(u16).range(1..))]
    pub play_on_after: Option<u16>,
    /// The file that holds this peer's secret key, which it needs to rejoin. The file is created if
    /// it is missing
    #[arg(long, value_name = "FILE")]
    pub key_file: Option<PathBuf>,
    /// Accepts only peers that have the same secret key as this file, which holds 64 hexadecimal
    /// digits
    #[arg(long, value_name = "FILE")]
    pub lobby_key: Option<PathBuf>,
    /// The saved characters to bring: one file for each player at this peer
    #[arg(long = "character", value_name = "FILE", num_args = 1.., conflicts_with = "watch")]
    pub characters: Vec<PathBuf>,
    /// Where to save the characters when the match ends: one file for each player at this peer
    #[arg(long = "save-character", value_name = "FILE", num_args = 1.., conflicts_with = "watch")]
    pub save_characters: Vec<PathBuf>,
    /// Opens no window, and plays as fast as the other peers allow. With --admit or --join, it
    /// plays in real time
    #[arg(long)]
    pub headless: bool,
    /// Simulated latency and loss for the packets that this peer sends, added to those of the real
    /// link.
    #[command(flatten, next_help_heading = "Simulated bad link (outgoing packets only)")]
    pub link: LinkOptions,
}

impl PeerOptions {
    /// Options for a peer on `local_port`. `players` says where each player is, in order.
    /// Everything else has the command's default.
    pub fn new(local_port: u16, players: impl IntoIterator<Item = Place>) -> Self {
        let defaults = Self::parse_from(["peer", "--local-port=1", "--players=localhost"]);
        Self { local_port, players: players.into_iter().collect(), ..defaults }
    }

    /// The players at this peer, in order.
    pub(crate) fn local_players(&self) -> Vec<Player> {
        let is_local = |&seat: &u8| {
            self.join.contains(&seat) || self.players.get(usize::from(seat)) == Some(&Place::Here)
        };
        (0..=u8::MAX).filter(is_local).map(Player).collect()
    }

    /// Whether this peer is sent the state of a match that is under way.
    pub(crate) fn comes_late(&self) -> bool {
        self.live || !self.join.is_empty()
    }

    /// Whether to keep to the tick rate. A match that ran faster would leave newcomers behind.
    pub(crate) fn is_paced(&self) -> bool {
        !self.headless || self.admit || !self.join.is_empty()
    }

    /// How many players the match has, if the options say.
    pub(crate) fn player_count(&self) -> Option<u8> {
        let listed = u8::try_from(self.players.len()).unwrap_or(u8::MAX);
        if listed > 0 { Some(listed) } else { self.seats }
    }
}

/// Where a player is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Place {
    /// At this peer.
    Here,
    /// At the peer with this address.
    At(SocketAddr),
    /// The seat is empty. A player may join later.
    Empty,
}

impl Place {
    pub(crate) fn address(&self) -> Option<SocketAddr> {
        if let Self::At(address) = *self { Some(address) } else { None }
    }
}

impl FromStr for Place {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text {
            "localhost" => Ok(Self::Here),
            "empty" => Ok(Self::Empty),
            _ => address(text).map(Self::At),
        }
    }
}

fn address(text: &str) -> Result<SocketAddr, String> {
    Udp::resolve(text).map_err(|why| why.to_string())
}

fn percent(text: &str) -> Result<Num, &'static str> {
    let share = text.strip_suffix('%').unwrap_or(text).parse().ok();
    share
        .filter(|share| (Num::ZERO..=Num::from(95)).contains(share))
        .ok_or("give a percentage from 0 to 95")
}
