//! A player who leaves gets the disconnected input, from the same frame on every remaining peer.

use rollgas::{
    Frame, Frames, Player,
    ledger::Change,
    netplay::{Event, Session, SimulatedNetwork},
};

use crate::{game::*, harness::*};

/// Removes a peer as a crash would: its goodbye never arrives.
fn crash(test: &mut TestMatch, index: usize) {
    (0..8).for_each(|to| test.network.set_route(index as u8, to, cut()));
    test.peers.remove(index);
}

fn disconnects(peer: &Peer) -> Vec<(u8, u32)> {
    let departure = |event: &Event| match *event {
        Event::Disconnected { player, frame, .. } => Some((player.0, frame.0)),
        _ => None,
    };
    peer.events.iter().filter_map(departure).collect()
}

#[test]
fn leaving_mid_charge_at_any_lag_releases_the_button_on_the_first_frame_without_input() {
    let sim = game(2);
    for (ticks, window, says_goodbye) in
        (0..=8).flat_map(|it| [(it, 8, true), (it, 8, false), (it, 0, true)])
    {
        let script = holding(&sim, &[(1, "Aura", 10..999)]);
        let configure = |it: Session<u8>, _| it.max_prediction(Frames(window));
        let mut test = TestMatch::configured(&sim, script, 80, lag(ticks), 0, configure);
        test.run_to(30);
        let played = test.peers[1].sim.frame().0;
        if says_goodbye {
            drop(test.peers.remove(1))
        } else {
            crash(&mut test, 1)
        }
        test.finish_in_sync();

        let peer = &test.peers[0];
        let [(1, absent)] = disconnects(peer)[..] else { panic!("{:?}", peer.events) };
        // A stalled peer has already sent the input of the frame that it waits on.
        assert!((played..=played + 1).contains(&absent));
        for (frame, (inputs, _)) in (0..).zip(peer.confirmed()) {
            assert_eq!(inputs[1].pad.is_disconnected(), frame >= absent);
        }
        assert_eq!(peer.notices_about("Cue.Aura").last(), Some(&(absent, Change::Confirmed)));
    }
}

#[test]
fn silence_interrupts_after_half_a_second_and_disconnects_after_two() {
    let sim = game(2);
    let mut test = TestMatch::new(&sim, mashing(&sim, 1), 200, lag(1));
    test.run_to(20);
    test.network.set_route(1, 0, cut());
    let interrupted = |it: &Event| matches!(it, Event::Interrupted { player: Some(Player(1)), .. });
    assert_eq!(test.run_until(|it| it.peers[0].events.last().is_some_and(interrupted)), 1 + 30);
    test.network.set_route(1, 0, lag(1));
    test.run_to(50);
    assert!(matches!(test.peers[0].events[2], Event::Resumed { player: Some(Player(1)), .. }));
    crash(&mut test, 1);
    assert_eq!(test.run_until(|it| !disconnects(&it.peers[0]).is_empty()), 1 + 120);
}

#[test]
fn last_inputs_that_reached_only_one_survivor_count_for_all() {
    let sim = game(3);
    let mut test = TestMatch::new(&sim, mashing(&sim, 2), 100, lag(2));
    test.run_to(30);
    test.network.set_route(2, 0, cut());
    test.run_to(34);
    crash(&mut test, 2);
    test.finish_in_sync();
    assert!(test.peers.iter().all(|peer| disconnects(peer) == [(2, 34)]));
}

#[test]
fn a_second_leaver_at_any_moment_leaves_the_rest_agreed() {
    let sim = game(4);
    for gap in (0..30).step_by(2) {
        let configure = |it: Session<u8>, _| it.disconnect_timeout(300 * MS);
        let mut test = TestMatch::configured(
            &sim,
            mashing(&sim, gap),
            50,
            bad_link().latency(40 * MS),
            0,
            configure,
        );
        test.run_to(20);
        (0..2).for_each(|to| test.network.set_route(3, to, cut()));
        (0..4).for_each(|_| test.tick());
        crash(&mut test, 3);
        (0..gap).for_each(|_| test.tick());
        test.network.set_route(2, 0, cut());
        (0..3).for_each(|_| test.tick());
        crash(&mut test, 2);
        test.finish_in_sync();
        assert_eq!(disconnects(&test.peers[0]).len(), 2);
    }
}

#[test]
fn dropping_a_peer_drops_all_its_players_for_everyone() {
    let sim = game(4);
    let mut test = TestMatch::empty(&sim, mashing(&sim, 3), 100, SimulatedNetwork::new(lag(2), 1));
    (0..3).for_each(|at| test.join(at, seated(&[0, 1, 2, 2], at), 0));
    test.run_to(30);
    test.peers[0].netplay.disconnect(Player(3));
    test.finish();
    let dropped = test.peers.remove(2);
    test.finish_in_sync();
    let [(2, frame), (3, same)] = disconnects(&test.peers[1])[..] else { panic!() };
    assert_eq!(frame, same);
    assert_eq!(disconnects(&dropped).len(), 2);
}

#[test]
fn a_peer_that_restarts_is_dropped_rather_than_waited_for() {
    let sim = game(2);
    let mut test = TestMatch::new(&sim, mashing(&sim, 4), 100, lag(1));
    test.run_to(30);
    crash(&mut test, 1);
    test.network.set_route(1, 0, lag(1));
    test.join(1, seated(&[0, 1], 1), 0);
    test.run_until(|it| it.peers[0].netplay.is_finished());
    assert_eq!(disconnects(&test.peers[0]), [(1, 30)]);
    assert_eq!(test.peers[1].sim.frame(), Frame(0));
}

#[test]
fn leaving_as_soon_as_finished_is_no_disconnect() {
    let sim = game(3);
    for seed in 0..8 {
        let network = SimulatedNetwork::new(bad_link().loss_percent(40), seed);
        let mut test = TestMatch::empty(&sim, mashing(&sim, seed), 30, network);
        (0..3).for_each(|at| test.join(at, seated(&[0, 1, 2], at), 0));
        while !test.peers.is_empty() {
            test.run_until(|it| it.peers.iter().any(|peer| peer.netplay.is_finished()));
            for peer in test.peers.extract_if(.., |peer| peer.netplay.is_finished()) {
                assert_eq!(peer.events, [Event::Connected, Event::Finished]);
            }
        }
    }
}
