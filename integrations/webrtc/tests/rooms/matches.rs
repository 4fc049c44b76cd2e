//! Matches over rooms, held to the same inputs played with no network.

use rollgas::netplay::{Event, Netplay, Session};
use rollgas::replay::Replay;
use rollgas::{Catalog, Frame, Pad, Player, Setup, Simulation};
use rollgas_webrtc::{PeerId, Room, RoomOptions};

use crate::{Server, open, outcomes, wait_for};

/// Every press adds to a count, so a lost or doubled input changes the checksum.
const RULES: &str = r#"
    game = { buttons = ["Fire"], player = "Gunner" }
    attributes.Shots = { base = 0 }
    effects.Count.modifiers = [{ attribute = "Shots", value = 1 }]
    abilities.Fire = { on_activate = [{ apply = "Count" }] }
    ability_sets.Gun.abilities = [{ ability = "Fire", input = "Fire" }]
    actors.Gunner.ability_sets = ["Gun"]
"#;

struct Peer {
    sim: Simulation,
    netplay: Netplay,
    events: Vec<Event>,
}

fn start(seats: u8, seed: u64) -> Simulation {
    Simulation::new(Catalog::parse(RULES).unwrap(), Setup::players(seats).seed(seed)).unwrap()
}

fn pad(sim: &Simulation, player: Player, frame: Frame) -> Pad {
    let fire = Pad::default().holding(sim.catalog().id("Fire").unwrap());
    if frame.0 % (7 + u32::from(player.0)) == 3 { fire } else { Pad::default() }
}

impl Peer {
    fn new(room: Room, session: Session<PeerId>, seats: u8, end: u32) -> Self {
        let sim = start(seats, room.seed().unwrap_or(0));
        let netplay = Netplay::new(&sim, session, room).unwrap();
        Self { netplay: netplay.until(move |sim| sim.frame().0 >= end), sim, events: Vec::new() }
    }

    fn tick(&mut self) {
        let frame = self.netplay.input_frame();
        let local = self.netplay.local_players().iter();
        let inputs: Vec<_> = local.map(|&player| pad(&self.sim, player, frame).into()).collect();
        for event in self.netplay.advance(&mut self.sim, &inputs).unwrap() {
            if let Event::JoinRequested { key, .. } = event {
                self.netplay.admit(key);
            }
            assert!(!matches!(event, Event::Desync { .. }), "{event:?}");
            self.events.push(event);
        }
    }

    fn has_seen_leave(&self) -> bool {
        self.events.iter().any(|it| matches!(it, Event::Disconnected { .. }))
    }
}

fn gather(options: &RoomOptions, count: usize, seats: u8, end: u32) -> Vec<Peer> {
    let mut rooms = open(options, count);
    let sessions = outcomes(&mut rooms);
    let seated = rooms.into_iter().zip(sessions);
    seated.map(|(room, session)| Peer::new(room, session.unwrap(), seats, end)).collect()
}

#[track_caller]
fn play_until(peers: &mut [Peer], is_done: impl Fn(&Peer) -> bool) {
    wait_for(|| {
        peers.iter_mut().for_each(Peer::tick);
        peers.iter().all(&is_done).then_some(())
    });
}

fn assert_as_offline(peers: &[Peer], seats: u8, end: u32) {
    let mut offline = start(seats, peers[0].sim.setup().seed_value());
    for frame in (0..end).map(Frame) {
        let inputs: Vec<_> = (0..seats).map(|at| pad(&offline, Player(at), frame).into()).collect();
        offline.step(&inputs);
    }
    let shots =
        offline.view().player(Player(0)).unwrap().attribute(offline.catalog().id("Shots").unwrap());
    assert_eq!(shots, ((end as i32 + 3) / 7).into());
    for peer in peers {
        assert_eq!(peer.sim.checksum(), offline.checksum());
    }
}

#[test]
fn four_peers_take_four_seats_and_end_on_the_checksum_of_their_inputs() {
    let server = Server::start();
    let mut peers = gather(&server.room("four").players(4), 4, 4, 120);
    let mut seats: Vec<_> =
        peers.iter().flat_map(|it| it.netplay.local_players()).copied().collect();
    seats.sort();
    assert_eq!(seats, [0, 1, 2, 3].map(Player));
    play_until(&mut peers, |it| it.netplay.is_finished());
    assert_as_offline(&peers, 4, 120);
}

#[test]
fn two_rooms_play_at_once_and_outlive_their_server() {
    let server = Server::start();
    let mut peers = gather(&server.room("one"), 2, 2, 120);
    peers.extend(gather(&server.room("other"), 2, 2, 120));
    drop(server);
    play_until(&mut peers, |it| it.netplay.is_finished());
    assert_ne!(peers[0].sim.setup().seed_value(), peers[2].sim.setup().seed_value());
    peers.chunks(2).for_each(|pair| assert_as_offline(pair, 2, 120));
}

#[test]
fn two_newcomers_and_a_spectator_come_into_a_running_match() {
    let (server, end) = (Server::start(), 600);
    let options = server.room("late").empty_seats(2);
    let mut peers = gather(&options, 2, 4, end);
    play_until(&mut peers, |it| it.sim.frame().0 > 20);

    let joining = |seat| options.clone().joining([Player(seat)]);
    let late = [joining(2), joining(3), options.clone().watching()];
    let mut rooms = late.map(|it| Room::open(it).unwrap());
    let sessions: Vec<_> = wait_for(|| {
        // The match stands still, so that a slow machine cannot finish it first.
        peers.iter_mut().for_each(|it| _ = it.netplay.wait(&mut it.sim).unwrap());
        let polled: Vec<_> = rooms.iter_mut().map(|it| it.poll().unwrap()).collect();
        polled.into_iter().collect()
    });
    peers.extend(rooms.into_iter().zip(sessions).map(|(room, it)| Peer::new(room, it, 4, end)));
    play_until(&mut peers, |it| it.netplay.is_finished());

    let joins = peers[0].events.iter().filter(|it| matches!(it, Event::Joined { .. }));
    assert_eq!(joins.count(), 2);
    // Only an introduction, by the address's bytes, can have linked the two newcomers.
    assert!(peers[2].netplay.peer_stats(Player(3)).is_some_and(|it| it.ping.is_some()));
    let replay = Replay::from_bytes(&peers[3].netplay.replay(&peers[3].sim).unwrap()).unwrap();
    let mut playback = replay.play::<()>().unwrap();
    while playback.step() {}
    assert_eq!(replay.frames(), Frame(0)..Frame(end));
    for peer in &peers {
        assert_eq!(peer.sim.checksum(), playback.simulation().checksum());
    }
}

#[test]
fn a_peer_that_quits_is_missed_with_no_timeout() {
    let server = Server::start();
    let mut rooms = open(&server.room("quit"), 2);
    let sessions = outcomes(&mut rooms).into_iter();
    // Far longer than a test waits, so only the goodbye can do it.
    let patient =
        sessions.map(|it| it.unwrap().disconnect_timeout(std::time::Duration::from_secs(600)));
    let mut peers: Vec<_> =
        rooms.into_iter().zip(patient).map(|(room, it)| Peer::new(room, it, 2, 100_000)).collect();
    play_until(&mut peers, |it| it.sim.frame().0 > 20);
    assert!(!peers[0].has_seen_leave());
    peers.pop();
    play_until(&mut peers, Peer::has_seen_leave);
}
