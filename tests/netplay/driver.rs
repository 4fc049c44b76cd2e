//! A GGRS loop of the user's own, and sync tests.

use std::{
    net::SocketAddr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use rollgas::{
    Frame, Frames, Input, Pad, Player, Setup, Simulation, World,
    ledger::Ledger,
    netplay::{
        Driver, Event, GgrsConfig, GgrsInput, NetError, Netplay, SimulatedNetwork,
        ggrs::{
            self, DesyncDetection, GgrsEvent, Message, P2PSession, PlayerType, SessionBuilder,
            SessionState,
        },
    },
};

use crate::{audit::Audit, game::*, harness::*};

type Queue = Arc<Mutex<Vec<(u8, Message)>>>;

/// A plain GGRS socket.
struct Pipe {
    address: u8,
    queues: [Queue; 2],
}

impl ggrs::NonBlockingSocket<u8> for Pipe {
    fn send_to(&mut self, message: &Message, &to: &u8) {
        self.queues[usize::from(to)].lock().unwrap().push((self.address, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(u8, Message)> {
        std::mem::take(&mut self.queues[usize::from(self.address)].lock().unwrap())
    }
}

/// One peer of a game that runs its own GGRS loop.
struct OwnLoop {
    at: u8,
    session: P2PSession<GgrsConfig<(), u8>>,
    driver: Driver,
    sim: Simulation,
    audit: Audit,
}

fn builder(at: u8, sparse: bool) -> SessionBuilder<GgrsConfig<(), u8>> {
    SessionBuilder::new()
        .with_sparse_saving_mode(sparse)
        .with_desync_detection_mode(DesyncDetection::On { interval: 1 })
        .add_player(PlayerType::Local, at.into())
        .and_then(|it| it.add_player(PlayerType::Remote(1 - at), (1 - at).into()))
        .unwrap()
}

const PATIENT: Duration = Duration::from_secs(600);

/// Two peers that have been through GGRS's handshake. `timeout` is the first's; with none, they
/// have no guard.
fn own_loops(sims: [Simulation; 2], sparse: bool, timeout: Option<Duration>) -> Vec<OwnLoop> {
    let queues = <[Queue; 2]>::default();
    let start = |(sim, at): (Simulation, u8)| {
        let (pipe, ledger) =
            (Pipe { address: at, queues: queues.clone() }, Ledger::new([Player(at)], 256));
        let (driver, session) = if let Some(timeout) = timeout {
            let session =
                seated(&[0, 1], at).disconnect_timeout([timeout, PATIENT][usize::from(at)]);
            let (driver, socket) = Driver::guarded(&sim, ledger, Frames(8), session, pipe).unwrap();
            (driver, builder(at, sparse).start_p2p_session(socket))
        } else {
            (
                Driver::new(&sim, ledger, Frames(8)).unwrap(),
                builder(at, sparse).start_p2p_session(pipe),
            )
        };
        OwnLoop {
            at,
            session: session.unwrap(),
            driver,
            audit: Audit::new(&sim, &[Player(at)]),
            sim,
        }
    };
    let mut peers: Vec<_> = sims.into_iter().zip(0..).map(start).collect();
    (0..30).for_each(|_| peers.iter_mut().for_each(|peer| peer.session.poll_remote_clients()));
    assert!(peers.iter().all(|it| it.session.current_state() == SessionState::Running));
    peers
}

impl OwnLoop {
    fn tick(&mut self, script: &Script) -> Result<(), NetError> {
        let Self { at, session, driver, sim, audit } = self;
        session
            .add_local_input((*at).into(), GgrsInput(script(sim.frame().0, *at).into()))
            .unwrap();
        let requests = session.advance_frame().unwrap();
        let notices = driver.serve(sim, requests, session.confirmed_frame())?.to_vec();
        audit.tick(driver.just_confirmed(), &notices);
        assert!(driver.just_confirmed().all(|it| driver.confirmed_frame(it.frame).is_some()));
        assert!(!session.events().any(|it| matches!(it, GgrsEvent::DesyncDetected { .. })));
        Ok(())
    }
}

#[test]
fn a_guarded_loop_confirms_every_frame_and_command_even_with_sparse_saving() {
    for sparse in [false, true] {
        let script = mashing(&game(2), 1);
        let mut peers = own_loops([game(2), game(2)], sparse, Some(PATIENT));
        (0..30).for_each(|number| peers[1].sim.command(Player(1), mark(number)).unwrap());
        // The peers alternate five ticks at a time, so the first has to predict the second.
        (0..400).for_each(|tick| peers[tick / 5 % 2].tick(&script).unwrap());
        assert!(peers[0].driver.stats().rollbacks() > 10);
        for OwnLoop { audit, .. } in &peers {
            assert!(audit.confirmed.len() > 150);
            assert!(audit.commands.iter().map(|it| it.2.clone()).eq((0..30).map(mark)));
            assert_eq!(audit.confirmed[150].1, peers[0].audit.confirmed[150].1);
            assert!(
                (0..150).all(|frame| audit.confirmed[frame].0 == inputs(&script, frame as u32, 2))
            );
        }
    }
}

#[test]
fn a_loop_over_a_transport_that_serves_its_requests_singly_plays_against_a_netplay() {
    let (network, script) = (SimulatedNetwork::new(bad_link(), 1), mashing(&game(2), 1));
    let (mut sim, mut other_sim) = (game(2), game(2));
    let mut other = Netplay::new(&other_sim, seated(&[0, 1], 1), network.transport(1)).unwrap();
    let (seats, ledger) = (seated(&[0, 1], 0), Ledger::new([Player(0)], 256));
    let builder = seats.ggrs_builder::<GgrsConfig<(), u8>>().unwrap();
    let (mut driver, socket) =
        Driver::over(&sim, ledger, Frames(8), seats, network.transport(0)).unwrap();
    let mut session = builder.start_p2p_session(socket).unwrap();
    for _ in 0..300 {
        session.poll_remote_clients();
        if session.current_state() == SessionState::Running {
            session.add_local_input(0, GgrsInput(script(sim.frame().0, 0).into())).unwrap();
            for request in session.advance_frame().unwrap() {
                driver.serve_part(&mut sim, [request]).unwrap();
            }
            driver.settle(&mut sim, session.confirmed_frame()).unwrap();
        }
        let input = script(other.input_frame().0, 1).into();
        other.advance(&mut other_sim, &[input]).unwrap();
        network.advance(TICK);
    }
    let frames = driver.unconfirmed().0;
    assert!(frames > 100 && driver.stats().rollbacks() > 10);
    let last = driver.confirmed_frame(Frame(frames - 1)).unwrap();
    assert_eq!(last.checksum, straight(&game(2), &script, frames).checksum());
    assert_eq!(driver.events().unwrap(), [Event::Connected]);
}

#[test]
fn a_guarded_loop_refuses_other_rules_and_an_unguarded_one_is_refused_itself() {
    let script = mashing(&game(2), 1);
    let patched =
        game_of(&RULES.replace("random(1, 20)", "random(1, 21)"), Setup::players(2).seed(7));
    for mut peer in own_loops([game(2), patched], false, Some(PATIENT)) {
        assert!(matches!(peer.tick(&script), Err(NetError::Refused { .. })));
    }
    let unguarded = own_loops([game(2), game(2)], false, None)[0].tick(&script);
    assert!(matches!(unguarded, Err(NetError::Unguarded)));
}

#[test]
fn a_guarded_loop_plays_on_when_a_caught_up_peer_leaves() {
    let script = mashing(&game(2), 1);
    let mut peers = own_loops([game(2), game(2)], false, Some(PATIENT));
    (0..40).for_each(|tick| peers[1 - tick % 2].tick(&script).unwrap());
    peers.pop();
    (0..40).for_each(|_| peers[0].tick(&script).unwrap());
    let events = peers[0].driver.events().unwrap();
    assert!(
        matches!(events[..], [Event::Connected, Event::Disconnected { frame: Frame(20), .. }]),
        "{events:?}"
    );
    assert!(peers[0].audit.confirmed.len() > 50);
}

#[test]
fn a_guarded_loop_that_was_dropped_takes_back_what_it_had_predicted() {
    let script = mashing(&game(2), 1);
    let mut peers = own_loops([game(2), game(2)], false, Some(200 * MS));
    (0..5).for_each(|_| peers[1].tick(&script).unwrap());
    for (peer, last) in peers.iter_mut().zip([
        |it: &Event| matches!(it, Event::Disconnected { .. }),
        |it: &Event| *it == Event::Finished,
    ]) {
        let has_happened = (0..2000).any(|_| {
            thread::sleep(5 * MS);
            peer.tick(&script).unwrap();
            peer.driver.events().unwrap().iter().any(last)
        });
        assert!(has_happened);
        // The guard sends no oftener than every 8 ms, and has yet to tell the other.
        thread::sleep(10 * MS);
        peer.tick(&script).unwrap();
    }
    assert_eq!(peers[1].sim.frame(), peers[1].driver.unconfirmed());
    peers[1].audit.finish();
}

#[test]
fn serving_a_session_of_local_players_does_not_allocate() {
    let (mut sim, script) = (game(2), mashing(&game(2), 1));
    let mut driver = Driver::new(&sim, Ledger::new([Player(0)], 256), Frames(8)).unwrap();
    let builder = SessionBuilder::<GgrsConfig<(), SocketAddr>>::new().with_check_distance(5);
    let mut session = builder.start_synctest_session().unwrap();
    for frame in 0..200 {
        (0..2).for_each(|at| {
            session.add_local_input(at, GgrsInput(script(frame, at as u8).into())).unwrap()
        });
        let (requests, confirmed) = (session.advance_frame().unwrap(), session.current_frame() - 6);
        let counted = allocation_counter::measure(|| {
            _ = driver.serve(&mut sim, requests, confirmed).unwrap()
        });
        assert_eq!(counted.count_total, 0);
    }
    assert_eq!(sim.checksum(), straight(&game(2), &script, 200).checksum());
}

#[test]
fn a_frame_that_has_left_the_ring_is_an_error() {
    let mut sim = game(1);
    let mut driver = Driver::new(&sim, Ledger::new([], 16), Frames(2)).unwrap();
    let builder = SessionBuilder::<GgrsConfig<(), SocketAddr>>::new().with_check_distance(5);
    let mut session = builder.with_num_players(1).unwrap().start_synctest_session().unwrap();
    let error = (0..10).find_map(|_| {
        session.add_local_input(0, GgrsInput::default()).unwrap();
        driver.serve(&mut sim, session.advance_frame().unwrap(), -1).err()
    });
    assert!(matches!(error, Some(NetError::NoSnapshot { frame: Frame(1), .. })), "{error:?}");
}

#[test]
fn a_sync_test_rolls_back_on_every_tick_and_confirms_the_straight_run() {
    let sim = game(2);
    let script = mashing(&sim, 2);
    for distance in [1, 7] {
        let netplay =
            Netplay::sync_test(&sim, Frames(distance)).unwrap().until(|it| it.frame().0 >= 100);
        let mut test =
            TestMatch::empty(&sim, script.clone(), 100, SimulatedNetwork::new(lag(0), 0));
        test.peers.push(Peer::new(&sim, netplay, 0));
        test.finish_in_sync();
        assert_eq!(test.peers[0].sim.checksum(), straight(&sim, &script, 100).checksum());
        assert!(
            test.peers[0].netplay.stats().depths()[distance as usize] >= u64::from(99 - distance)
        );
    }
}

#[test]
fn a_sync_test_catches_a_fault_that_only_a_frames_first_run_has() {
    let sim = game(2);
    let seen = AtomicBool::new(false);
    let once = move |world: &mut World<'_, ()>| {
        if world.frame() == Frame(20) && !seen.swap(true, Ordering::Relaxed) {
            fault_on(20)(world);
        }
    };
    let mut peer =
        Peer::new(&sim, Netplay::sync_test(&sim, Frames(2)).unwrap().with_fault(once), 0);
    let error = (0..30).find_map(|_| peer.tick(&mashing(&sim, 3)).err());
    assert!(
        matches!(error, Some(NetError::NotDeterministic { frame: Frame(20), .. })),
        "{error:?}"
    );
}

#[test]
fn the_games_own_input_crosses_the_link() {
    let network = SimulatedNetwork::new(bad_link(), 1);
    let mut peers = [0, 1].map(|at| {
        let sim = custom_game::<Custom<0>>(Setup::players(2));
        let netplay = Netplay::new(&sim, seated(&[0, 1], at), network.transport(at)).unwrap();
        (sim, netplay, Vec::new())
    });
    for _ in 0..200 {
        for ((sim, netplay, seen), base) in peers.iter_mut().zip([1000, 2000]) {
            let input = Input { pad: Pad::default(), extra: base + sim.frame().0 as u16 };
            netplay.advance(sim, &[input]).unwrap();
            seen.extend(
                netplay.just_confirmed().map(|it| [it.inputs[0].extra, it.inputs[1].extra]),
            );
        }
        network.advance(TICK);
    }
    let expected: Vec<_> = (0..100).map(|frame| [1000 + frame, 2000 + frame]).collect();
    assert!(peers.iter().all(|(_, _, seen)| seen.starts_with(&expected)));
}
