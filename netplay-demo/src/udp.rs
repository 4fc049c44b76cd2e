//! The `peer` command: one peer on a real socket and the real clock.

use std::net::SocketAddr;
use std::thread;
use std::time::Duration;

use rollgas::netplay::{Event, Impaired, Seat, Session, Udp};
use rollgas::{Game, Player};

use crate::clock::Clock;
use crate::headless_input::{self, HeadlessInput};
use crate::node::Node;
use crate::peer_files::PeerFiles;
use crate::prepared_match::PreparedMatch;
use crate::reference_run::ReferenceRun;
use crate::{Error, LinkOptions, PeerOptions, PeerReport, Place, keys};

const HEADLESS_SLEEP: Duration = Duration::from_millis(1);

/// Plays one peer of a match over UDP, and calls `on_event` with each network event. Without an
/// input log, bots play until the match is decided or the other players have left.
///
/// # Errors
/// The game, the log or the options cannot be used, or the port is taken. It also fails if another
/// peer does not answer, is set up for a different match, or does not let this one in. A desync or
/// a disconnect is not an error: it is listed in the report.
pub fn play_peer<G: Game>(
    options: &PeerOptions,
    mut on_event: impl FnMut(&Event),
) -> Result<PeerReport, Error> {
    let prepared =
        PreparedMatch::<G>::load_for(&options.play, options.player_count(), &options.join)?;
    let mut reference_run = ReferenceRun::new(prepared.start.clone());
    let (mut node, mut files) = open(options, &prepared)?;
    let mut headless_input = HeadlessInput::new(&prepared, &options.play);
    let has_bots = options.play.inputs.is_none();
    if has_bots && options.play.frames.is_none() {
        node.netplay = node.netplay.until(headless_input::end_condition(&prepared));
    }
    let stops_alone = has_bots && !options.admit && options.play_on_after.is_none();

    let tick = Duration::from_secs(1) / prepared.start.catalog().ticks_per_second().0;
    let mut due = Clock::now();
    while !node.netplay.is_finished() && !rollgas_cli::is_interrupted() {
        let before = node.sim.frame();
        for event in headless_input.tick(&mut node)? {
            on_event(&event);
            match event {
                Event::Connected if options.comes_late() => {
                    reference_run = ReferenceRun::new(node.state_without_queue()?);
                }
                Event::Disconnected { .. } if stops_alone && is_alone(&node) => {
                    let now = node.sim.frame();
                    node.netplay = node.netplay.until(move |sim| sim.frame() > now);
                }
                _ => {}
            }
        }
        node.netplay.just_confirmed().for_each(|it| reference_run.play(it.inputs, it.commands));
        files.follow(&node);
        if options.is_paced() {
            due = (due + tick).max(Clock::now());
            thread::sleep(due.saturating_duration_since(Clock::now()));
        } else if node.sim.frame() == before {
            thread::sleep(HEADLESS_SLEEP);
        }
    }
    let peer = node.report();
    let mut summary = reference_run.finish(&options.play, &prepared, peer.ending);
    summary.warnings.append(&mut files.characters.warnings);
    [summary.record_error, summary.character_error] = files.finish(&node);
    if !node.is_seated() && !summary.interrupted {
        return Err("the match ended before this peer had its seat".into());
    }
    Ok(PeerReport {
        summary,
        link: (options.link != LinkOptions::default()).then(|| options.link.describe("outward")),
        desyncs: peer.desyncs(),
        peer,
    })
}

/// Whether a player's peer has just confirmed a frame on which every other seat is empty.
fn is_alone<G: Game>(node: &Node<G>) -> bool {
    let local = node.netplay.local_players();
    let last = node.netplay.just_confirmed().last().filter(|_| !local.is_empty());
    last.is_some_and(|frame| {
        let mut seats = frame.inputs.iter().zip((0..).map(Player));
        seats.all(|(input, player)| input.pad.is_disconnected() || local.contains(&player))
    })
}

/// Checks the files, binds the port, and begins the handshake.
pub(crate) fn open<G: Game>(
    options: &PeerOptions,
    prepared: &PreparedMatch<G>,
) -> Result<(Node<G>, PeerFiles<G>), Error> {
    let others = options.players.iter().filter_map(Place::address).chain(options.watch);
    let others: Vec<_> =
        others.chain(options.via.iter().chain(&options.spectators).copied()).collect();
    if options.watch.is_none() && options.local_players().is_empty() {
        return Err("no player is at this peer; write `localhost` for one in --players".into());
    }
    let role = if options.watch.is_some() { "spectator" } else { "peer" };
    let (name, session) = (format!("{role} {}", options.local_port), session(options)?);
    // By now the key file exists, so no output can take its path.
    let files = PeerFiles::open(options, &prepared.start)?;
    // The port is mixed in so that two peers with one seed do not lose the same datagrams.
    let (seed, link) = (options.play.seed ^ u64::from(options.local_port), &options.link);
    let udp = Udp::open(options.listen, options.local_port, &others)?;
    let transport = Impaired::new(udp, link.conditions(), seed);
    let node =
        Node::new(name, &prepared.start, prepared.frames, &options.play, session, transport)?;
    let mut node =
        if options.join.is_empty() { node } else { node.joining() }.admitting(options.admit);
    files.characters.bring(&mut node)?;
    Ok((node, files))
}

fn session(options: &PeerOptions) -> Result<Session<SocketAddr>, Error> {
    let seat = |place: &Place| match *place {
        Place::Here => Seat::Local,
        Place::At(address) => Seat::Remote(address),
        Place::Empty => Seat::Empty,
    };
    let session = match options.watch {
        Some(host) if options.live => Session::watching_live(host),
        Some(host) => Session::watching(host),
        None if options.join.is_empty() => Session::players(options.players.iter().map(seat)),
        None => Session::joining(options.local_players(), options.via.iter().copied()),
    };
    let session = options.spectators.iter().copied().fold(session, Session::spectator);
    let seconds = |count: u16| Duration::from_secs(count.into());
    let mut session = (options.play.configure(session))
        .pacing(options.is_paced())
        .handshake_timeout(seconds(options.wait));
    if let Some(silence) = options.play_on_after {
        session = session.play_on_after(seconds(silence));
    }
    if let Some(path) = &options.key_file {
        session = session.identity(keys::identity(path)?);
    }
    if let Some(path) = &options.lobby_key {
        session = session.lobby_key(keys::read(path)?);
    }
    Ok(session)
}
