//! The `match` command: every peer in one process, on virtual time.

use std::collections::BTreeMap;
use std::time::Duration;

use rollgas::netplay::{Ending, SimulatedNetwork};
use rollgas::replay::Replay;
use rollgas::{Command, Frame, Game, Input, Player};

use crate::files::{self, Recording};
use crate::node::Node;
use crate::prepared_match::PreparedMatch;
use crate::reference_run::ReferenceRun;
use crate::report::reports_to_compare;
use crate::simulated_peers::{SILENCE_TIMEOUT, SimulatedPeers};
use crate::{Error, MatchOptions, MatchReport, NodeReport};

/// Plays a match in one process, with a GGRS peer for each player, over a simulated link. It runs
/// as fast as it can, and the same options always give the same report.
///
/// # Errors
/// The game, the log or the options cannot be used. A desync is not an error: it is listed in the
/// report.
pub fn play_match<G: Game>(options: &MatchOptions) -> Result<MatchReport, Error> {
    let prepared = PreparedMatch::<G>::load(&options.play, options.players)?;
    let network = SimulatedNetwork::new(options.link.conditions(), options.play.seed);
    let mut all = SimulatedPeers::new(options, &prepared, network.clone())?;
    let writer = files::writer_for(&options.play, prepared.start.catalog());
    let record = options.play.record.as_ref();
    let mut shared = SharedFrames {
        pending: BTreeMap::new(),
        reference_run: ReferenceRun::new(prepared.start.clone()),
        recording: record
            .map(|path| Recording::create(path, &prepared.start, writer))
            .transpose()?,
    };

    let tick = Duration::from_secs(1) / prepared.start.catalog().ticks_per_second().0;
    let mut last_progress = Duration::ZERO;
    while !all.is_finished() && !rollgas_cli::is_interrupted() {
        if all.tick()? {
            last_progress = network.now();
        }
        shared.follow(all.players());
        network.advance(tick);
        if network.now() - last_progress > SILENCE_TIMEOUT {
            let frame = shared.reference_run.sim.frame();
            _ = shared.recording.map(|it| it.finish(None));
            return Err(format!("the link is too bad to get past frame {frame}").into());
        }
    }
    if all.is_finished() {
        shared.play_until(Frame(u32::MAX));
    }

    // Ignore a peer that lost its seat: its ending is not that of the peers that played on.
    let endings = all.players().filter(|it| it.is_seated()).map(|it| it.netplay.ending());
    let played_on =
        |it: &Option<_>| matches!(it, Some(Ending::Agreed | Ending::Disputed | Ending::NoResult));
    let ending = endings.clone().find(played_on).or(endings.clone().next()).flatten();
    let mut summary = shared.reference_run.finish(&options.play, &prepared, ending);
    summary.record_error = shared.recording.and_then(|it| it.finish(ending).err());
    summary.warnings.extend(all.warnings());
    let peers = all.reports();
    Ok(MatchReport {
        summary,
        ending,
        drops: all.dropped.len(),
        joins: all.joins.clone(),
        link: options.link.describe("each way"),
        datagrams: network.sent(),
        lost: network.lost(),
        checksums: peers.iter().map(|peer| peer.checksum.clone()).collect(),
        rollbacks: peers.iter().map(|peer| peer.rollbacks).sum(),
        desyncs: peers.iter().map(NodeReport::desyncs).sum(),
        differences: differences::<G>(&peers),
        peers,
    })
}

/// Reads the peers' report files back, as a person with `rollgas diff` would.
fn differences<G: Game>(peers: &[NodeReport]) -> Vec<String> {
    let Some((ours, Some(theirs))) = reports_to_compare(peers) else { return Vec::new() };
    match Replay::load(ours).and_then(|ours| ours.compare::<G>(&Replay::load(theirs)?)) {
        Ok(comparison) => comparison.to_string().lines().map(str::to_owned).collect(),
        Err(cause) => vec![format!("the reports cannot be compared: {cause}")],
    }
}

/// One frame's inputs and commands.
type Played<G> = (Vec<Input<<G as Game>::Input>>, Vec<(Player, Command)>);

/// Passes on the frames that every player's peer has confirmed. One peer's word is not enough: it
/// may be dropped before its last inputs reach the others, who then play those frames without them.
struct SharedFrames<G: Game> {
    /// Each frame as it was last confirmed.
    pending: BTreeMap<Frame, Played<G>>,
    reference_run: ReferenceRun<G>,
    recording: Option<Recording<G>>,
}

impl<G: Game> SharedFrames<G> {
    /// Call it after each tick.
    fn follow<'a>(&mut self, players: impl Iterator<Item = &'a Node<G>> + Clone) {
        let confirmed = players.clone().flat_map(|it| it.netplay.just_confirmed());
        for it in confirmed.filter(|it| it.frame >= self.reference_run.sim.frame()) {
            self.pending.insert(it.frame, (it.inputs.to_vec(), it.commands.to_vec()));
        }
        let playing = players.filter(|it| !it.netplay.is_finished());
        if let Some(end) = playing.map(|it| it.netplay.unconfirmed()).min() {
            self.play_until(end);
        }
    }

    fn play_until(&mut self, end: Frame) {
        while self.reference_run.sim.frame() < end
            && let Some((inputs, commands)) = self.pending.remove(&self.reference_run.sim.frame())
        {
            self.reference_run.play(&inputs, &commands);
            self.recording.iter_mut().for_each(|it| it.record(&inputs, &self.reference_run.sim));
        }
    }
}
