//! What a command found. `--json` prints these as they are.

use std::collections::BTreeMap;

use serde::Serialize;

/// The match, as its confirmed inputs give it with no network.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The game's name or path.
    pub game: String,
    /// The mode that it ended in.
    pub mode: Option<String>,
    /// The seed.
    #[serde(serialize_with = "rollgas_cli::as_text")]
    pub seed: u64,
    /// How many played.
    pub players: u8,
    /// How many frames were played.
    pub frames: u32,
    /// Frames in a second.
    pub tick_rate: u32,
    /// Abilities that started.
    pub activations: u64,
    /// Hits that landed.
    pub hits: u64,
    /// How it was decided, if it was.
    pub result: Option<Decision>,
    /// The mode's players and bots, best first.
    pub standings: Vec<Standing>,
    /// The checksum that every peer should end on.
    pub straight_checksum: String,
    /// What the user should know about the input.
    pub warnings: Vec<String>,
}

/// A result, from confirmed frames.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Decision {
    /// The frame that decided it.
    pub frame: u32,
    /// The team that won; none in a draw.
    pub team: Option<u8>,
    /// Its players and bots.
    pub winners: Vec<String>,
}

/// One line of the scoreboard.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Standing {
    /// Such as "player 0" or "bot 5", by seat.
    pub name: String,
    /// Its team.
    pub team: u8,
    /// That team's score.
    pub score: i32,
    /// The enemies that it killed.
    pub kills: u16,
    /// The times that it died.
    pub deaths: u16,
}

/// What one peer went through.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct NodeReport {
    /// Such as "peer 0" or "spectator 1".
    pub name: String,
    /// Of its state after the last frame.
    pub checksum: String,
    /// How often it rolled back.
    pub rollbacks: u64,
    /// How many frames it simulated again.
    pub resimulated: u64,
    /// The number of rollbacks of each depth, from 0.
    pub depths: Vec<u64>,
    /// Ticks spent waiting for input.
    pub stalls: u64,
    /// Ticks sat out for a slower peer.
    pub paced: u64,
    /// The round trip to its furthest peer.
    pub ping_ms: Option<u64>,
    /// The bytes of the datagrams that it sent.
    pub bytes_sent: u64,
    /// Datagrams that it ignored as damaged or foreign.
    pub rejected: u64,
    /// What it showed, by the cue's or the message's tag.
    pub cues: BTreeMap<String, CueCounts>,
    /// What went wrong, in order.
    pub incidents: Vec<Incident>,
}

/// What became of one tag's cues or messages.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct CueCounts {
    /// Shown.
    pub started: u64,
    /// Of those, shown after their own frame.
    pub late: u64,
    /// Corrections that moved or changed one without playing it again.
    pub updated: u64,
    /// Mispredicted, and taken back.
    pub cancelled: u64,
    /// Final.
    pub confirmed: u64,
}

/// Something that makes a command exit with status 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Incident {
    /// Another peer's state differs.
    #[non_exhaustive]
    Desync {
        /// The first frame after which it does.
        frame: u32,
        /// A player at that peer; none for a spectator's host.
        player: Option<u8>,
        /// The file that this peer wrote about it.
        report: Option<String>,
        /// Why there is none.
        #[serde(skip_serializing_if = "Option::is_none")]
        report_error: Option<String>,
    },
    /// A player left before the end.
    #[non_exhaustive]
    Disconnect {
        /// The first frame without them.
        frame: u32,
        /// Who.
        player: u8,
    },
    /// A spectator's host left before the end.
    #[non_exhaustive]
    HostLeft {
        /// The first frame that never came.
        frame: u32,
    },
}

/// The result of [`play_match`](crate::play_match).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MatchReport {
    /// The match.
    #[serde(flatten)]
    pub summary: Summary,
    /// The link's conditions, in words.
    pub link: String,
    /// Datagrams sent over it.
    pub datagrams: u64,
    /// Those that it lost.
    pub lost: u64,
    /// One for each peer, in the order of `peers`.
    pub checksums: Vec<String>,
    /// Over all peers.
    pub rollbacks: u64,
    /// How many times a peer found that another's state differs.
    pub desyncs: usize,
    /// After a desync: the first frame, actor and field that differ, as `rollgas diff` names them.
    pub differences: Vec<String>,
    /// The players' peers, then the spectators.
    pub peers: Vec<NodeReport>,
}

/// The result of [`play_peer`](crate::play_peer).
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PeerReport {
    /// The match.
    #[serde(flatten)]
    pub summary: Summary,
    /// What was done to the datagrams that it sent, in words, if anything was.
    pub link: Option<String>,
    /// This peer.
    #[serde(flatten)]
    pub peer: NodeReport,
    /// How many peers' states differ from this one's.
    pub desyncs: usize,
}

impl NodeReport {
    pub(crate) fn desyncs(&self) -> usize {
        self.incidents.iter().filter(|it| matches!(it, Incident::Desync { .. })).count()
    }

    pub(crate) fn passed(&self, summary: &Summary) -> bool {
        self.incidents.is_empty() && self.checksum == summary.straight_checksum
    }
}

/// The report file of the first peer that has one, and another's that should differ from it.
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
    /// Whether every peer played to the end and agrees with a straight run.
    pub fn passed(&self) -> bool {
        self.peers.iter().all(|peer| peer.passed(&self.summary))
    }
}

impl PeerReport {
    /// Whether everyone played to the end, and this peer agrees with them and a straight run.
    pub fn passed(&self) -> bool {
        self.peer.passed(&self.summary)
    }
}
