//! A GGRS loop of the user's own, and sync tests.

use std::{
    net::SocketAddr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
};

use rollgas::{
    Frame, Frames, Input, Pad, Player, Setup, World,
    ledger::Ledger,
    netplay::{
        Driver, GgrsConfig, GgrsInput, NetError, Netplay, SimulatedNetwork,
        ggrs::{
            self, DesyncDetection, GgrsEvent, Message, PlayerType, SessionBuilder, SessionState,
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

#[test]
fn the_driver_serves_a_plain_ggrs_session_without_allocating_even_with_sparse_saving() {
    for sparse in [false, true] {
        let (start, queues) = (game(2), <[Queue; 2]>::default());
        let script = mashing(&start, 1);
        let mut peers = [0, 1].map(|at| {
            let session = SessionBuilder::<GgrsConfig<(), u8>>::new()
                .with_sparse_saving_mode(sparse)
                .with_desync_detection_mode(DesyncDetection::On { interval: 1 })
                .with_disconnect_timeout(60_000 * MS)
                .add_player(PlayerType::Local, at.into())
                .and_then(|it| it.add_player(PlayerType::Remote(1 - at), (1 - at).into()))
                .and_then(|it| it.start_p2p_session(Pipe { address: at, queues: queues.clone() }));
            let driver = Driver::new(&start, Ledger::new([Player(at)], 256), Frames(8)).unwrap();
            (session.unwrap(), driver, start.clone(), Audit::new(&start, &[Player(at)]))
        });
        (0..12).for_each(|_| peers.iter_mut().for_each(|peer| peer.0.poll_remote_clients()));
        // The peers alternate five ticks at a time, so each has to predict the other.
        for at in (0..400).map(|tick| tick / 5 % 2) {
            let (session, driver, sim, audit) = &mut peers[usize::from((at % 2) as u8)];
            assert_eq!(session.current_state(), SessionState::Running);
            session.add_local_input(at, GgrsInput(script(sim.frame().0, at as u8).into())).unwrap();
            let (requests, mut notices) =
                (session.advance_frame().unwrap(), Vec::with_capacity(512));
            let counted = allocation_counter::measure(|| {
                notices.extend(driver.serve(sim, requests, session.confirmed_frame()).unwrap());
            });
            assert_eq!(counted.count_total, 0);
            audit.tick(driver.just_confirmed(), &notices);
            assert!(!session.events().any(|it| matches!(it, GgrsEvent::DesyncDetected { .. })));
        }
        let (_, driver, _, audit) = &peers[0];
        assert!(driver.stats().rollbacks() > 10 && audit.confirmed.len() > 150);
        let expected = straight(&start, &script, audit.confirmed.len() as u32).checksum();
        assert_eq!(audit.confirmed.last().unwrap().1, expected);
    }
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
