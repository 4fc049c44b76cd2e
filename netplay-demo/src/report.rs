//! The reports that the commands return. `--json` prints them as they are.

use std::collections::BTreeMap;

use rollgas::netplay::Ending;
use serde::Serialize;

/// A summary of the match, from replaying its confirmed inputs with no network.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The game's name or path.
    pub game: String,
    /// The mode that the match ended in.
    pub mode: Option<String>,
    /// The match's random seed.
    #[serde(serialize_with = "rollgas_cli::as_text")]
    pub seed: u64,
    /// The number of players.
    pub players: u8,
    /// How many frames were played.
    pub frames: u32,
    /// Frames per second.
    pub tick_rate: u32,
    /// The number of ability activations.
    pub activations: u64,
    /// The number of hits that made contact, including blocked ones.
    pub hits: u64,
    /// For each table of `[limits]` that filled up, how many requests it refused or postponed.
    pub refusals: std::collections::BTreeMap<&'static str, u64>,
    /// The match's result, if a majority of the seats agree on one.
    pub result: Option<Decision>,
    /// This peer's result, if no majority agrees on it. Other peers may have a different one, so it
    /// does not count as a win.
    pub disputed_result: Option<Decision>,
    /// The mode's players and bots, best first.
    pub standings: Vec<Standing>,
    /// The final checksum of the match when it is played with no network or rollback. Every peer
    /// should end on it.
    pub straight_checksum: String,
    /// Warnings about the input log, the characters, and drops or joins that came too late.
    pub warnings: Vec<String>,
    /// Why the recording stopped, if it did. That does not stop the match.
    pub record_error: Option<String>,
    /// Why the characters could not be saved, if `--save-character` failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub character_error: Option<String>,
    /// Whether Ctrl-C ended the match early. The recording is complete up to that point.
    pub interrupted: bool,
}

/// A match's result, taken from confirmed frames.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// The frame that decided the match.
    pub frame: u32,
    /// The team that won. `None` in a draw.
    pub team: Option<u8>,
    /// The names of the winning team's players and bots.
    pub winners: Vec<String>,
}

/// One line of the scoreboard.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// The name, by seat, such as "player 0" or "bot 5".
    pub name: String,
    /// The player's team.
    pub team: u8,
    /// That team's score.
    pub score: i32,
    /// The number of enemies that the player killed.
    pub kills: u16,
    /// The number of times that the player died.
    pub deaths: u16,
}

/// One peer's statistics and incidents.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NodeReport {
    /// The peer's name, such as "peer 0" or "spectator 1".
    pub name: String,
    /// The checksum of the peer's state after the last frame.
    pub checksum: String,
    /// How the match ended at this peer. `None` if it was interrupted.
    pub ending: Option<Ending>,
    /// The number of rollbacks.
    pub rollbacks: u64,
    /// The number of frames that were simulated again.
    pub resimulated: u64,
    /// A histogram of rollbacks: element `n` counts those that went back `n` frames.
    pub depths: Vec<u64>,
    /// Ticks spent waiting for input.
    pub stalls: u64,
    /// Ticks skipped to let a slower peer catch up.
    pub paced: u64,
    /// The longest round-trip time to another peer, in milliseconds.
    pub ping_ms: Option<u64>,
    /// The total size of the packets sent, in bytes.
    pub bytes_sent: u64,
    /// The number of packets that were ignored because they were damaged or came from outside the
    /// match.
    pub rejected: u64,
    /// Counts of the peer's cue and message notices, by tag.
    pub cues: BTreeMap<String, CueCounts>,
    /// The peer's desyncs, disconnects and joins, in order.
    pub incidents: Vec<Incident>,
}

/// What happened to the cues or messages with one tag, counted from the ledger's notices.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct CueCounts {
    /// Cues that were started.
    pub started: u64,
    /// Started cues that were shown late, because only a rollback revealed them.
    pub late: u64,
    /// Corrections that moved or changed a cue without starting it again.
    pub updated: u64,
    /// Cues that were mispredicted and cancelled.
    pub cancelled: u64,
    /// Cues that were confirmed.
    pub confirmed: u64,
}

/// A desync, a disconnect or a join. Each makes the command exit with status 1, except a join and a
/// disconnect that `--drop` caused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Incident {
    /// Another peer's state differs.
    #[non_exhaustive]
    Desync {
        /// The first frame after which the states differ.
        frame: u32,
        /// A player at the other peer. `None` if this peer is a spectator and the other is its
        /// host.
        player: Option<u8>,
        /// The path of the desync report that this peer wrote.
        report: Option<String>,
        /// Why the desync report could not be written.
        #[serde(skip_serializing_if = "Option::is_none")]
        report_error: Option<String>,
    },
    /// A player left before the end.
    #[non_exhaustive]
    Disconnect {
        /// The first frame without the player's input.
        frame: u32,
        /// The player who left.
        player: u8,
        /// Whether `--drop` caused it.
        asked_for: bool,
    },
    /// A player took an empty seat.
    #[non_exhaustive]
    Join {
        /// The first frame with the player's input.
        frame: u32,
        /// The player who joined.
        player: u8,
    },
    /// A spectator's host left before the end.
    #[non_exhaustive]
    HostLeft {
        /// The first frame that the host did not send.
        frame: u32,
    },
}

/// How one `--join` went.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct JoinReport {
    /// The seat that was asked for.
    pub player: u8,
    /// The frame that `--join` named.
    pub asked_on: u32,
    /// The first frame with the player's input. `None` if the match ended first.
    pub frame: Option<u32>,
    /// The simulated time from the request until the newcomer had confirmed that frame, in
    /// milliseconds.
    pub took_ms: Option<u64>,
}

/// The result of [`play_match`](crate::play_match).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchReport {
    /// The summary of the match.
    #[serde(flatten)]
    pub summary: Summary,
    /// How the match ended for the peers that stayed in it. `None` if it was interrupted.
    pub ending: Option<Ending>,
    /// How many peers `--drop` disconnected.
    pub drops: usize,
    /// Each join, in the order of asking.
    pub joins: Vec<JoinReport>,
    /// The link's conditions, in words.
    pub link: String,
    /// The number of packets sent over the link.
    pub datagrams: u64,
    /// The number of packets that the link lost.
    pub lost: u64,
    /// Each peer's final checksum, in the order of `peers`.
    pub checksums: Vec<String>,
    /// The total number of rollbacks on all peers.
    pub rollbacks: u64,
    /// How many times a peer found that another's state differs.
    pub desyncs: usize,
    /// After a desync: the first frame, actor and field that differ, as `rollgas diff` names them.
    pub differences: Vec<String>,
    /// A report for each player's peer that is still in the match at the end, and then one for each
    /// spectator.
    pub peers: Vec<NodeReport>,
}

/// The result of [`play_peer`](crate::play_peer).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PeerReport {
    /// The summary of the match.
    #[serde(flatten)]
    pub summary: Summary,
    /// A description of the latency and loss added to outgoing datagrams, if any.
    pub link: Option<String>,
    /// This peer's statistics and incidents.
    #[serde(flatten)]
    pub peer: NodeReport,
    /// How many peers' states differ from this one's.
    pub desyncs: usize,
}

impl NodeReport {
    pub(crate) fn desyncs(&self) -> usize {
        self.incidents.iter().filter(|it| matches!(it, Incident::Desync { .. })).count()
    }

    /// Whether nothing went wrong here. A result may be disputed only if a `--drop` explains that.
    pub(crate) fn passed(&self, summary: &Summary, has_drops: bool) -> bool {
        let is_planned = |it: &Incident| {
            matches!(it, Incident::Join { .. } | Incident::Disconnect { asked_for: true, .. })
        };
        let ended_well = match self.ending {
            None | Some(Ending::Agreed | Ending::NoResult) => true,
            Some(Ending::Disputed) => has_drops,
            Some(_) => false,
        };
        ended_well
            && self.incidents.iter().all(is_planned)
            && self.checksum == summary.straight_checksum
    }
}

/// Picks two desync reports to compare: the first that was written, and another peer's that should
/// differ from it.
pub(crate) fn reports_to_compare(peers: &[NodeReport]) -> Option<(&str, Option<&str>)> {
    let mut files = peers.iter().filter_map(|peer| {
        peer.incidents.iter().find_map(|incident| match incident {
            Incident::Desync { report, .. } => Some((report.as_deref()?, &peer.checksum)),
            _ => None,
        })
    });
    let (ours, checksum) = files.next()?;
    let theirs = files.clone().find(|(_, other)| *other != checksum).or(files.next_back());
    Some((ours, theirs.map(|(file, _)| file)))
}

impl MatchReport {
    /// Whether every peer played to the end, and agrees with a run that has no network. Peers that
    /// `--drop` disconnected do not count.
    pub fn passed(&self) -> bool {
        self.peers.iter().all(|peer| peer.passed(&self.summary, self.drops > 0))
    }
}

impl PeerReport {
    /// Whether everyone played to the end, and this peer agrees with the others and with a run that
    /// has no network.
    pub fn passed(&self) -> bool {
        self.peer.passed(&self.summary, false)
    }
}
