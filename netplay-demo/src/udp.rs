//! The `peer` command: one peer on a real socket and the real clock.

use std::net::SocketAddr;
use std::thread;
use std::time::Duration;

use rollgas::Game;
use rollgas::netplay::{Event, Seat, Session, Udp};

use crate::clock::Clock;
use crate::headless_input::{self, HeadlessInput};
use crate::impaired::ImpairedTransport;
use crate::node::Node;
use crate::prepared_match::PreparedMatch;
use crate::reference_run::ReferenceRun;
use crate::{Error, LinkOptions, PeerOptions, PeerReport, Place};

/// This timeout is longer than a game's, since peers on one machine can starve each other of CPU.
const DISCONNECT_TIMEOUT: Duration = Duration::from_secs(5);
const HEADLESS_SLEEP: Duration = Duration::from_millis(1);

/// Plays one peer of a match over UDP, and tells `on_event` what happens as it goes. Without a log,
/// bots play until the match is decided or the other players have left.
///
/// # Errors
/// The game, the log or the options cannot be used, the port is taken, or a peer does not answer
/// or would play another match. A desync or a disconnect is in the report instead.
pub fn play_peer<G: Game>(
    options: &PeerOptions,
    mut on_event: impl FnMut(&Event),
) -> Result<PeerReport, Error> {
    let listed = u8::try_from(options.players.len()).unwrap_or(u8::MAX);
    let prepared = PreparedMatch::<G>::load(
        &options.play,
        if listed > 0 { Some(listed) } else { options.seats },
    )?;
    let mut reference_run = ReferenceRun::new(&prepared.start, &options.play)?;
    let mut node = open(options, &prepared)?;
    let mut headless_input = HeadlessInput::new(&prepared, &options.play);
    let has_bots = options.play.inputs.is_none();
    if has_bots && options.play.frames.is_none() {
        node.netplay = node.netplay.until(headless_input::end_condition(&prepared));
    }
    let mut others = options.players.iter().filter(|&&place| place != Place::Here).count();

    let tick = Duration::from_secs(1) / prepared.start.catalog().ticks_per_second().0;
    let mut due = Clock::now();
    while !node.netplay.is_finished() && !rollgas_cli::is_interrupted() {
        let before = node.sim.frame();
        let pads = headless_input.pads(&node);
        for event in node.tick(|_, player| pads[usize::from(player.0)])? {
            on_event(&event);
            if matches!(event, Event::Disconnected { .. }) {
                others = others.saturating_sub(1);
                if has_bots && others == 0 {
                    // No other player remains, so stop after the current frame.
                    let now = node.sim.frame();
                    node.netplay = node.netplay.until(move |sim| sim.frame() > now);
                }
            }
        }
        reference_run.follow(&node.netplay);
        headless_input.follow(&node);
        if !options.headless {
            due = (due + tick).max(Clock::now());
            thread::sleep(due.saturating_duration_since(Clock::now()));
        } else if node.sim.frame() == before {
            thread::sleep(HEADLESS_SLEEP);
        }
    }
    let peer = node.report();
    Ok(PeerReport {
        summary: reference_run.finish(&options.play, &prepared),
        link: (options.link != LinkOptions::default()).then(|| options.link.describe("outward")),
        desyncs: peer.desyncs(),
        peer,
    })
}

/// Binds the port, and begins the handshake.
pub(crate) fn open<G: Game>(
    options: &PeerOptions,
    prepared: &PreparedMatch<G>,
) -> Result<Node<G>, Error> {
    let remote = |place: &Place| match *place {
        Place::Here => None,
        Place::At(address) => Some(address),
    };
    let others = options.players.iter().filter_map(remote).chain(options.watch);
    let others: Vec<SocketAddr> = others.chain(options.spectators.iter().copied()).collect();
    if let Some(own) =
        others.iter().find(|it| it.ip().is_loopback() && it.port() == options.local_port)
    {
        return Err(
            format!("{own} is this peer's own address; a player here is `localhost`").into()
        );
    }
    if options.watch.is_none() && !options.players.contains(&Place::Here) {
        return Err("no player is at this peer; write `localhost` for one in --players".into());
    }
    let seats = options.players.iter().map(|place| remote(place).map_or(Seat::Local, Seat::Remote));
    let (name, session) = match options.watch {
        Some(host) => ("spectator", Session::watching(host)),
        None => (
            "peer",
            options.spectators.iter().copied().fold(Session::players(seats), Session::spectator),
        ),
    };
    let session = (options.play.configure(session))
        .pacing(!options.headless)
        .handshake_timeout(Duration::from_secs(options.wait.into()))
        .disconnect_timeout(DISCONNECT_TIMEOUT);
    let (name, udp) =
        (format!("{name} {}", options.local_port), Udp::bind(options.local_port, &others)?);
    // The port is mixed in so that two peers with one seed do not lose the same datagrams.
    let seed = options.play.seed ^ u64::from(options.local_port);
    let transport =
        ImpairedTransport::new(udp, options.link.conditions(), options.link.longest_delay(), seed);
    Node::new(name, prepared, &options.play, session, transport)
}
