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
    /// The number of hits that landed.
    pub hits: u64,
    /// For each table that filled, how many requests it refused or put off.
    pub refusals: std::collections::BTreeMap<&'static str, u64>,
    /// The match's result, if it has one that a majority of the seats stands behind.
    pub result: Option<Decision>,
    /// A result with no such majority. Other peers may have another, so it is nobody's win.
    pub disputed_result: Option<Decision>,
    /// The mode's players and bots, best first.
    pub standings: Vec<Standing>,
    /// The checksum that every peer should end on.
    pub straight_checksum: String,
    /// Warnings about the input log, the characters, and drops or joins that came too late.
    pub warnings: Vec<String>,
    /// Why the recording stopped, if it did. The match went on.
    pub record_error: Option<String>,
    /// Why the characters were not saved, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub character_error: Option<String>,
    /// Whether Ctrl-C ended the match early. Its recording is whole up to there.
    pub interrupted: bool,
}

/// A match's result, taken from confirmed frames.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// The frame that decided the match.
    pub frame: u32,
    /// The team that won; none in a draw.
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
    /// How the match ended at this peer; none if it was interrupted.
    pub ending: Option<Ending>,
    /// The number of rollbacks.
    pub rollbacks: u64,
    /// The number of frames that were simulated again.
    pub resimulated: u64,
    /// The number of rollbacks of each depth, from 0.
    pub depths: Vec<u64>,
    /// Ticks spent waiting for input.
    pub stalls: u64,
    /// Ticks skipped to let a slower peer catch up.
    pub paced: u64,
    /// The longest round-trip time to another peer, in milliseconds.
    pub ping_ms: Option<u64>,
    /// The total size of the datagrams sent.
    pub bytes_sent: u64,
    /// The number of datagrams ignored as damaged or from outside the match.
    pub rejected: u64,
    /// Counts of the peer's cue and message notices, by tag.
    pub cues: BTreeMap<String, CueCounts>,
    /// The peer's desyncs, disconnects and joins, in order.
    pub incidents: Vec<Incident>,
}

/// Counts of the ledger's notices for one tag.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct CueCounts {
    /// Cues that were started.
    pub started: u64,
    /// Started cues that were shown after the frame that raised them.
    pub late: u64,
    /// Corrections that moved or changed one without playing it again.
    pub updated: u64,
    /// Cues that were mispredicted and cancelled.
    pub cancelled: u64,
    /// Cues that were confirmed.
    pub confirmed: u64,
}

/// A fault, or a seat that changed. All but a join and a `--drop` make a command exit with status 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Incident {
    /// Another peer's state differs.
    #[non_exhaustive]
    Desync {
        /// The first frame after which the states differ.
        frame: u32,
        /// A player at that peer; none for a spectator's host.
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
    /// The first frame with the player's input; none if the match ended first.
    pub frame: Option<u32>,
    /// The virtual time from asking until the newcomer had confirmed that frame, in milliseconds.
    pub took_ms: Option<u64>,
}

/// The result of [`play_match`](crate::play_match).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchReport {
    /// The summary of the match.
    #[serde(flatten)]
    pub summary: Summary,
    /// How the match ended for the peers that played on; none if it was interrupted.
    pub ending: Option<Ending>,
    /// How many peers `--drop` silenced.
    pub drops: usize,
    /// Each join, in the order of asking.
    pub joins: Vec<JoinReport>,
    /// The link's conditions, in words.
    pub link: String,
    /// The number of datagrams sent over the link.
    pub datagrams: u64,
    /// The number of datagrams that the link lost.
    pub lost: u64,
    /// Each peer's final checksum, in the order of `peers`.
    pub checksums: Vec<String>,
    /// The total number of rollbacks on all peers.
    pub rollbacks: u64,
    /// How many times a peer found that another's state differs.
    pub desyncs: usize,
    /// After a desync: the first frame, actor and field that differ, as `rollgas diff` names them.
    pub differences: Vec<String>,
    /// The reports of the players' peers that are there at the end, then of the spectators.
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
    /// Whether every peer but those of `--drop` played to the end, and agrees with a straight run.
    pub fn passed(&self) -> bool {
        self.peers.iter().all(|peer| peer.passed(&self.summary, self.drops > 0))
    }
}

impl PeerReport {
    /// Whether everyone played to the end, and this peer agrees with them and a straight run.
    pub fn passed(&self) -> bool {
        self.peer.passed(&self.summary, false)
    }
}
