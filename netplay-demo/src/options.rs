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
    /// A built-in game, or a rules file or folder
    #[arg(long, default_value = "viking")]
    pub game: String,
    /// One of the game's modes, in place of its default
    #[arg(long)]
    pub mode: Option<String>,
    /// The input log to play; without one, bots play
    #[arg(long, value_name = "LOG")]
    pub inputs: Option<PathBuf>,
    /// The seed of the game, the bots and the simulated link
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The most frames to play [default: the whole log, or until the bots have a result]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(InputLog::MAX_FRAMES.0)))]
    pub frames: Option<u32>,
    /// Waits for everyone's input, and never predicts
    #[arg(long, conflicts_with = "max_prediction")]
    pub lockstep: bool,
    /// How many frames to run on predicted input before waiting
    #[arg(long, value_name = "FRAMES", default_value_t = 8, value_parser = value_parser!(u32).range(0..=i64::from(MAX_PREDICTION.0)))]
    pub max_prediction: u32,
    /// Sends input this many frames before it is played
    #[arg(long, value_name = "FRAMES", default_value_t = 0, value_parser = value_parser!(u32).range(0..=i64::from(MAX_INPUT_DELAY.0)))]
    pub input_delay: u32,
    /// Rounds each stick axis to this many steps from the centre; 1 is an eight-way stick
    #[arg(long, value_name = "N", default_value_t = 127, value_parser = value_parser!(u8).range(1..=127))]
    pub stick_steps: u8,
    /// Writes a replay of the confirmed frames as the match goes
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Lets --record or --save-character replace a file of another kind
    #[arg(long)]
    pub force: bool,
    /// Where each peer writes a report if it finds a desync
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
    /// The time a datagram takes one way
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u16).range(0..=2000))]
    pub latency_ms: u16,
    /// How much sooner or later each datagram may come
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u16).range(0..=2000))]
    pub jitter_ms: u16,
    /// The share of datagrams that are lost
    #[arg(long, value_name = "PERCENT", default_value = "0", value_parser = percent)]
    pub loss: Num,
    /// The share of datagrams that come twice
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

/// Plays a peer for each player in one process, over a simulated link, as fast as it can
#[derive(Parser, Clone, Debug)]
#[non_exhaustive]
pub struct MatchOptions {
    /// The game, its input and the session's settings.
    #[command(flatten)]
    pub play: PlayOptions,
    /// How many bots play [default: 2, or the fewest that the game takes]
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(PLAYERS))]
    pub players: Option<u8>,
    /// How many spectators watch, shared among the players' peers
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = value_parser!(u8).range(0..=32))]
    pub spectators: u8,
    /// The link between the peers.
    #[command(flatten)]
    pub link: LinkOptions,
    /// Spoils the last peer's state on this frame, to show how a desync is caught
    #[arg(long, value_name = "FRAME")]
    pub inject_desync: Option<u32>,
    /// Has that seat's peer fall silent on that frame; the others play on after 15 seconds
    #[arg(long = "drop", value_name = "SEAT@FRAME")]
    pub drops: Vec<SeatAt>,
    /// Has a new peer ask for that seat on that frame; the seat starts empty unless it is dropped first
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
    /// Each player in order: `localhost` for one at this peer, `empty` for none yet, or else HOST:PORT
    #[arg(long, value_name = "PLACE", num_args = 1.., required_unless_present_any = ["watch", "join"])]
    pub players: Vec<Place>,
    /// Asks for these seats in a match that is under way
    #[arg(long, value_name = "SEAT", num_args = 1.., requires = "via", conflicts_with_all = ["players", "watch"], value_parser = value_parser!(u8).range(0..i64::from(MAX_PLAYERS)))]
    pub join: Vec<u8>,
    /// The peers that --join asks, in turn
    #[arg(long, value_name = "HOST:PORT", num_args = 1.., requires = "join", conflicts_with_all = ["players", "watch"], value_parser = address)]
    pub via: Vec<SocketAddr>,
    /// Lets in whoever asks this peer for a free seat, or to watch
    #[arg(long, conflicts_with = "watch")]
    pub admit: bool,
    /// The spectators that may watch from this peer
    #[arg(long, value_name = "HOST:PORT", num_args = 1.., value_parser = address)]
    pub spectators: Vec<SocketAddr>,
    /// Watches the match at a peer that lists this one in its --spectators, or has --admit
    #[arg(long, value_name = "HOST:PORT", conflicts_with_all = ["players", "spectators"], value_parser = address)]
    pub watch: Option<SocketAddr>,
    /// Watches from the present, instead of from the start
    #[arg(long, requires = "watch", conflicts_with_all = ["players", "join"])]
    pub live: bool,
    /// How many players the watched match has [default: as many as the log, or 2]
    #[arg(long, value_name = "N", conflicts_with = "players", value_parser = value_parser!(u8).range(PLAYERS))]
    pub seats: Option<u8>,
    /// How long to wait for the other peers to start, or to let this one in
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    pub wait: u16,
    /// Plays on without peers that have been silent for this long, however few remain
    #[arg(long, value_name = "SECONDS", conflicts_with = "watch", value_parser = value_parser!(u16).range(1..))]
    pub play_on_after: Option<u16>,
    /// Keeps this peer's secret key, which it needs to rejoin; the file is made if it is missing
    #[arg(long, value_name = "FILE")]
    pub key_file: Option<PathBuf>,
    /// Answers only peers that have the secret in this file: 64 hexadecimal digits
    #[arg(long, value_name = "FILE")]
    pub lobby_key: Option<PathBuf>,
    /// The character that each player at this peer brings
    #[arg(long = "character", value_name = "FILE", num_args = 1.., conflicts_with = "watch")]
    pub characters: Vec<PathBuf>,
    /// Where each player at this peer saves their character at the end
    #[arg(long = "save-character", value_name = "FILE", num_args = 1.., conflicts_with = "watch")]
    pub save_characters: Vec<PathBuf>,
    /// Opens no window; unless it admits or joins, it plays as fast as the other peers allow
    #[arg(long)]
    pub headless: bool,
    /// What is done to the datagrams that this peer sends, on top of what the real link does.
    #[command(flatten, next_help_heading = "A bad link, for what this peer sends")]
    pub link: LinkOptions,
}

impl PeerOptions {
    /// A peer on `local_port`, with each player's place in order, and the command's defaults.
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
    /// Nowhere yet. A player may join later.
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
