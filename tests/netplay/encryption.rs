//! What is on the wire, and who can make use of it.

use std::{cell::RefCell, io, rc::Rc, time::Duration};

use rollgas::{
    Player,
    netplay::{
        Identity, NetError, Netplay, Session, SimulatedNetwork, SimulatedTransport, Transport,
    },
};

use crate::{game::*, harness::*};

type Tape = Rc<RefCell<Vec<Vec<u8>>>>;

/// Keeps a copy of all that a peer sends.
struct Tapped(SimulatedTransport, Tape);

impl Transport for Tapped {
    type Address = u8;

    fn send(&mut self, to: &u8, datagram: &[u8]) -> io::Result<()> {
        self.1.borrow_mut().push(datagram.to_vec());
        self.0.send(to, datagram)
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(u8, usize)>> {
        self.0.receive(buffer)
    }

    fn now(&self) -> Option<Duration> {
        self.0.now()
    }
}

/// A match of two with fixed keys, and the tape of what peer 1 sends.
fn tapped(frames: u32) -> (TestMatch, Tape) {
    let (sim, tape) = (game(2), Tape::default());
    let mut test =
        TestMatch::empty(&sim, mashing(&sim, 1), frames, SimulatedNetwork::new(lag(1), 1));
    let session = |at| seated(&[0, 1], at).identity(Identity::from_secret([at + 1; 32]));
    test.join(0, session(0), 0);
    let netplay = Netplay::new(&sim, session(1), Tapped(test.network.transport(1), tape.clone()));
    let peer = Peer::new(&sim, netplay.unwrap().until(move |it| it.frame().0 >= frames), 0);
    test.peers.push(Peer { address: 1, ..peer });
    (test, tape)
}

#[test]
fn nothing_is_in_the_clear_and_the_same_match_never_gives_the_same_bytes() {
    let [first, second] = [(); 2].map(|()| {
        let (mut test, tape) = tapped(40);
        test.peers[1].sim.command(Player(1), mark(123_456)).unwrap();
        test.finish_in_sync();
        assert_eq!(test.peers[0].audit().commands.len(), 1);
        tape.take()
    });
    let key = Identity::from_secret([2; 32]).public_key().0;
    for secret in [&b"Number=123456"[..], &key] {
        assert!(!first.concat().windows(secret.len()).any(|it| it == secret));
    }
    let tail = |datagram: &Vec<u8>| datagram[datagram.len() - 16..].to_vec();
    assert!(first.iter().all(|it| second.iter().all(|other| tail(it) != tail(other))));
}

#[test]
fn replayed_datagrams_neither_move_a_seat_nor_keep_it_alive() {
    let (mut test, tape) = tapped(100);
    test.run_to(40);
    let mut stranger = test.network.transport(7);
    let mut replay = |test: &mut TestMatch| {
        tape.borrow().iter().take(50).for_each(|it| stranger.send(&0, it).unwrap());
        test.tick();
    };
    (0..30).for_each(|_| replay(&mut test));
    assert_eq!(test.peers[0].sim.frame().0, 70);
    test.crash(1);
    (0..905).for_each(|_| replay(&mut test));
    assert_eq!(test.peers[0].disconnects().len(), 1);
}

#[test]
fn an_unproven_sender_gets_back_less_than_it_sends() {
    let (mut test, tape) = tapped(100);
    test.run_to(10);
    let (mut sent, mut received, mut buffer) = (0, 0, [0; 1200]);
    let mut strangers: Vec<_> = (10..210).map(|at| test.network.transport(at)).collect();
    let initiation = tape.borrow().iter().find(|it| it[0] == b'1').unwrap().clone();
    for _ in 0..10 {
        for stranger in &mut strangers {
            stranger.send(&0, &initiation).unwrap();
            sent += initiation.len();
            while let Some((_, length)) = stranger.receive(&mut buffer).unwrap() {
                assert!(length < initiation.len());
                received += length;
            }
        }
        test.tick();
    }
    assert!((1..sent / 2).contains(&received), "{received} for {sent}");
    test.finish_in_sync();
}

#[test]
fn a_seat_follows_its_key_to_a_new_address_and_the_old_address_gives_nothing() {
    let sim = game(3);
    let mut test = TestMatch::new(&sim, mashing(&sim, 1), 200, bad_link());
    test.run_to(40);
    test.network.change_address(1, 8);
    test.join(1, seated(&[0, 1, 2], 1), 0);
    test.run_until(|it| it.peers[..3].iter().all(|peer| peer.netplay.is_finished()));
    assert_eq!(test.peers.pop().unwrap().sim.frame().0, 0);
    test.finish_in_sync();
    assert!(test.peers.iter().all(|peer| peer.disconnects().is_empty()));
}

#[test]
fn one_player_cannot_speak_for_another_who_is_heard() {
    let sim = game(3);
    let mut test = TestMatch::new(&sim, holding(&sim, &[]), 100, lag(2));
    // The message for inputs, member 1, offset 0, and 120 bytes: 50 resting frames, then nonsense.
    let forged = [&[4, 1, 0, 120][..], &[0; 100], &[0xFF; 20]].concat();
    test.alter(2, |netplay| netplay.with_forgery(move |packet| packet.extend(&forged)));
    test.finish_in_sync();
    assert!(
        test.peers
            .iter()
            .all(|it| it.disconnects().is_empty() && it.netplay.traffic().rejected == 0)
    );
}

#[test]
fn a_lobby_key_or_a_reserved_seat_keeps_out_whoever_is_first_at_the_address() {
    let (sim, friend) = (game(2), Identity::from_secret([5; 32]));
    let guards: [&dyn Fn(Session<u8>) -> Session<u8>; 2] =
        [&|it| it.lobby_key([3; 32]), &|it| it.reserve(Player(1), friend.public_key())];
    for guard in guards {
        let mut test =
            TestMatch::empty(&sim, mashing(&sim, 1), 30, SimulatedNetwork::new(lag(1), 1));
        test.join(0, guard(seated(&[0, 1], 0)), 0);
        test.join(1, seated(&[0, 1], 1).handshake_timeout(1000 * MS), 0);
        assert!(matches!(test.run_to_error(), NetError::NoAnswer { .. }));
        assert_eq!(test.peers[0].events, []);
        test.join(1, guard(seated(&[0, 1], 1).identity(friend.clone())), 0);
        test.finish_in_sync();
    }
}
