//! Real sockets on loopback, and a transport that damages what it carries.

use std::{cell::Cell, io, net::UdpSocket, rc::Rc, thread, time::Duration};

use rollgas::{
    Player,
    netplay::{
        Event, MAX_DATAGRAM, Netplay, Seat, Session, SimulatedNetwork, SimulatedTransport,
        Transport, Udp,
    },
};

use crate::{game::*, harness::*};

/// Two peers on loopback, and a second handle to each one's socket.
fn udp_pair(frames: u32, timeout: Duration) -> (Vec<Peer>, [UdpSocket; 2]) {
    let sockets = [(); 2].map(|()| UdpSocket::bind("127.0.0.1:0").unwrap());
    let sim = game(2);
    let peer = |at: usize| {
        let mut seats = [Seat::Remote(sockets[1 - at].local_addr().unwrap()); 2];
        seats[at] = Seat::Local;
        let session = Session::players(seats).disconnect_timeout(timeout);
        let udp = Udp::from_socket(sockets[at].try_clone().unwrap()).unwrap();
        Peer::new(
            &sim,
            Netplay::new(&sim, session, udp).unwrap().until(move |it| it.frame().0 >= frames),
            0,
        )
    };
    (vec![peer(0), peer(1)], sockets)
}

fn run(peers: &mut [Peer], script: &Script, mut each_tick: impl FnMut(&[Peer]) -> bool) {
    for _ in 0..20_000 {
        peers.iter_mut().for_each(|peer| peer.tick(script).unwrap());
        if each_tick(peers) {
            return;
        }
        thread::sleep(MS);
    }
    panic!("the match hangs");
}

#[test]
fn a_match_over_udp_ignores_junk_from_its_peers_address_and_from_a_stranger() {
    let (mut peers, sockets) = udp_pair(150, 60_000 * MS);
    let stranger = UdpSocket::bind("127.0.0.1:0").unwrap();
    let script = mashing(&game(2), 1);
    // The first is a GGRS input message whose payload, a lone 0x80, panics GGRS's decoder.
    let panics_ggrs =
        [&[1, 0, 2, 0, 0, 0, 2][..], &[0; 26], &[1, 0, 0, 0, 0, 0, 0, 0, 0x80]].concat();
    let junk = [panics_ggrs, vec![], b"M".to_vec(), b"H1234".to_vec(), vec![0xFF; 4000]];
    let mut junk = junk.iter().cycle();
    run(&mut peers, &script, |peers| {
        let (datagram, to) = (junk.next().unwrap(), sockets[0].local_addr().unwrap());
        sockets[1].send_to(datagram, to).unwrap();
        stranger.send_to(datagram, to).unwrap();
        peers.iter().all(|peer| peer.netplay.is_finished())
    });
    assert!(
        peers.iter().all(|it| it.sim.checksum() == straight(&game(2), &script, 150).checksum())
    );
    assert!(peers[0].netplay.traffic().rejected > 250);
}

#[test]
fn a_caught_up_peer_that_goes_silent_over_udp_times_out_on_the_real_clock() {
    let (mut peers, _sockets) = udp_pair(60, 1000 * MS);
    let script = mashing(&game(2), 2);
    run(&mut peers, &script, |peers| peers[1].sim.frame().0 >= 20);
    run(&mut peers[..1], &script, |peers| peers[0].netplay.is_finished());
    assert!(
        peers[0]
            .events
            .iter()
            .any(|it| matches!(it, Event::Disconnected { player: Player(1), .. }))
    );
}

#[test]
fn a_taken_port_is_named() {
    let first = Udp::bind(0, &[]).unwrap();
    let address = first.local_address().unwrap();
    assert!(address.ip().is_loopback());
    let error = Udp::bind(address.port(), &[address]).unwrap_err();
    assert!(error.to_string().starts_with(&format!("cannot bind {address}")));
}

/// Flips a bit in one datagram of four, cuts another short, and notes the longest.
struct Damaging {
    inner: SimulatedTransport,
    count: u64,
    longest: Rc<Cell<usize>>,
}

impl Transport for Damaging {
    type Address = u8;

    fn send(&mut self, to: &u8, datagram: &[u8]) -> io::Result<()> {
        self.count += 1;
        self.longest.set(self.longest.get().max(datagram.len()));
        let (mut datagram, draw) = (datagram.to_vec(), mix(self.count) as usize);
        let at = draw / 32 % datagram.len();
        match draw % 4 {
            0 => datagram[at] ^= 1 << (draw / 4 % 8),
            1 => datagram.truncate(at),
            _ => {}
        }
        self.inner.send(to, &datagram)
    }

    fn receive(&mut self, buffer: &mut [u8]) -> io::Result<Option<(u8, usize)>> {
        self.inner.receive(buffer)
    }

    fn now(&self) -> Option<Duration> {
        self.inner.now()
    }
}

#[test]
fn damaged_datagrams_are_only_loss_and_the_busiest_session_fits_the_size_limit() {
    let sim = game(8);
    let noisy = mashing(&sim, 3);
    let script: Script = Rc::new(move |frame, player| noisy(frame * 23, player));
    let mut test = TestMatch::empty(&sim, script, 120, SimulatedNetwork::new(lag(40), 1));
    let longest = Rc::new(Cell::new(0));
    for at in 0..2 {
        let session = seated(&[0, 0, 0, 0, 0, 0, 0, 1], at).disconnect_timeout(9000 * MS);
        let session = session.max_prediction(rollgas::Frames(32)).input_delay(rollgas::Frames(16));
        let transport =
            Damaging { inner: test.network.transport(at), count: 0, longest: longest.clone() };
        let netplay = Netplay::new(&sim, session, transport).unwrap();
        test.peers.push(Peer::new(&sim, netplay.until(|it| it.frame().0 >= 120), 16));
    }
    test.finish_in_sync();
    assert!(test.peers[1].netplay.traffic().rejected > 50);
    assert!((400..=MAX_DATAGRAM).contains(&longest.get()), "{longest:?}");
}

#[test]
fn a_peer_can_be_written_as_another_loopback_address_or_as_a_mapped_one() {
    for host in ["127.0.1.1", "[::ffff:127.0.0.1]"] {
        let sim = game(2);
        let sockets = [(); 2].map(|()| Udp::bind(0, &[]).unwrap());
        let ports = sockets.each_ref().map(|it| it.local_address().unwrap().port());
        let peer = |(at, udp): (usize, Udp)| {
            let mut seats = [Seat::Remote(format!("{host}:{}", ports[1 - at]).parse().unwrap()); 2];
            seats[at] = Seat::Local;
            let netplay = Netplay::new(&sim, Session::players(seats), udp).unwrap();
            Peer::new(&sim, netplay.until(|it| it.frame().0 >= 30), 0)
        };
        let mut peers: Vec<_> = sockets.into_iter().enumerate().map(peer).collect();
        run(&mut peers, &mashing(&sim, 1), |peers| peers.iter().all(|it| it.netplay.is_finished()));
        assert!(peers.iter().all(|it| it.confirmed().len() == 30));
    }
}

#[test]
fn a_send_that_the_system_refuses_is_a_lost_datagram() {
    let mut udp = Udp::bind(0, &[]).unwrap();
    let own = udp.local_address().unwrap();
    let too_long = vec![0; 70_000];
    assert!(UdpSocket::bind("127.0.0.1:0").unwrap().send_to(&too_long, own).is_err());
    assert!(udp.send(&own, &too_long).is_ok());
}

#[test]
fn an_offline_session_plays_and_confirms_a_frame_on_every_tick() {
    let (mut sim, mut straight) = (game(2), game(2));
    let mut netplay = Netplay::offline(&sim).unwrap().until(|it| it.frame().0 == 30);
    for frame in 0..30 {
        let inputs = [frame, -frame].map(|x| rollgas::Pad::default().stick(x, 127).into());
        netplay.advance(&mut sim, &inputs).unwrap();
        straight.step(&inputs);
        assert_eq!(sim.checksum(), straight.checksum());
        assert_eq!(netplay.unconfirmed(), sim.frame());
    }
    netplay.wait(&mut sim).unwrap();
    assert!(netplay.is_finished());
    let replay = rollgas::replay::Replay::from_bytes(&netplay.replay(&sim).unwrap()).unwrap();
    assert_eq!(replay.frames().end, straight.frame());
}
