//! The `match` command: every peer in one process, on virtual time.

use std::time::Duration;

use rollgas::netplay::{Seat, Session, SimulatedNetwork};
use rollgas::replay::Replay;
use rollgas::{Frame, Game};

use crate::node::Node;
use crate::prepared_match::PreparedMatch;
use crate::reference_run::ReferenceRun;
use crate::report::reports_to_compare;
use crate::{Error, MatchOptions, MatchReport, NodeReport};

/// No peer leaves a simulated match, so silence only means packet loss. After this long without
/// progress the match is abandoned.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(600);

/// Plays a match between a GGRS peer for each player, over a simulated link, as fast as it can.
/// The same options give the same report.
///
/// # Errors
/// The game, the log or the options cannot be used. A desync is in the report instead.
pub fn play_match<G: Game>(options: &MatchOptions) -> Result<MatchReport, Error> {
    let prepared = PreparedMatch::<G>::load(&options.play, options.players)?;
    let network = SimulatedNetwork::new(options.link.conditions(), options.play.seed);
    let mut nodes = create_nodes(options, &prepared, &network)?;
    let mut reference_run = ReferenceRun::new(&prepared.start, &options.play)?;

    let tick = Duration::from_secs(1) / prepared.start.catalog().ticks_per_second().0;
    let mut last_progress = Duration::ZERO;
    while !nodes.iter().all(|node| node.netplay.is_finished()) && !rollgas_cli::is_interrupted() {
        for node in &mut nodes {
            node.tick(|frame, player| prepared.log.pad(frame, player))?;
            if node.netplay.just_confirmed().next().is_some() {
                last_progress = network.now();
            }
        }
        reference_run.follow(&nodes[0].netplay);
        network.advance(tick);
        if network.now() - last_progress > SILENCE_TIMEOUT {
            let frame = nodes[0].netplay.unconfirmed();
            reference_run.finish(&options.play, &prepared);
            return Err(format!("the link is too bad to get past frame {frame}").into());
        }
    }

    let peers: Vec<_> = nodes.iter().map(Node::report).collect();
    Ok(MatchReport {
        summary: reference_run.finish(&options.play, &prepared),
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

/// Creates every peer. Player n has address n. Spectators take the next addresses, and are assigned
/// to hosts in turn.
fn create_nodes<G: Game>(
    options: &MatchOptions,
    prepared: &PreparedMatch<G>,
    network: &SimulatedNetwork,
) -> Result<Vec<Node<G>>, Error> {
    let (players, end) = (prepared.start.setup().player_count(), Frame(prepared.frames.0));
    if let Some(frame) = options.inject_desync.filter(|&frame| frame >= end.0) {
        return Err(
            format!("cannot inject a desync on frame {frame}: the match has {end} frames").into()
        );
    }
    let spectators = players..players.saturating_add(options.spectators);
    let node = |address: u8| {
        let (name, session) = if address < players {
            let seat = |at| if at == address { Seat::Local } else { Seat::Remote(at) };
            let own_spectators = spectators.clone().filter(|at| at % players == address);
            let session =
                own_spectators.fold(Session::players((0..players).map(seat)), Session::spectator);
            (format!("peer {address}"), session)
        } else {
            (format!("spectator {}", address - players), Session::watching(address % players))
        };
        let session = options
            .play
            .configure(session)
            .handshake_timeout(SILENCE_TIMEOUT)
            .disconnect_timeout(2 * SILENCE_TIMEOUT);
        let node = Node::new(name, prepared, &options.play, session, network.transport(address))?;
        Ok(match options.inject_desync {
            Some(frame) if address + 1 == players => node.with_desync_on(Frame(frame)),
            _ => node,
        })
    };
    (0..spectators.end).map(node).collect()
}
