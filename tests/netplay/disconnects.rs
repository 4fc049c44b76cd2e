//! A player who leaves gets the disconnected input, from the same frame on every remaining peer.

use rollgas::{
    Frame, Frames, Player,
    ledger::Change,
    netplay::{Ending, Event, Session, SimulatedNetwork},
};

use crate::{game::*, harness::*};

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
            drop(test.crash(1))
        }
        test.finish_in_sync();

        let peer = &test.peers[0];
        let [(1, absent)] = peer.disconnects()[..] else { panic!("{:?}", peer.events) };
        // A stalled peer has already sent the input of the frame that it waits on.
        assert!((played..=played + 1).contains(&absent));
        for (frame, (inputs, _)) in (0..).zip(peer.confirmed()) {
            assert_eq!(inputs[1].pad.is_disconnected(), frame >= absent);
        }
        assert_eq!(peer.notices_about("Cue.Aura").last(), Some(&(absent, Change::Confirmed)));
    }
}

#[test]
fn silence_interrupts_after_half_a_second_and_disconnects_after_fifteen() {
    let sim = game(2);
    let mut test = TestMatch::new(&sim, mashing(&sim, 1), 200, lag(1));
    test.run_to(20);
    test.network.set_route(1, 0, cut());
    let interrupted = |it: &Event| matches!(it, Event::Interrupted { player: Some(Player(1)), .. });
    assert_eq!(test.run_until(|it| it.peers[0].events.last().is_some_and(interrupted)), 1 + 30);
    test.network.set_route(1, 0, lag(1));
    test.run_to(50);
    assert!(matches!(test.peers[0].events[2], Event::Resumed { player: Some(Player(1)), .. }));
    test.crash(1);
    assert_eq!(test.run_until(|it| !it.peers[0].disconnects().is_empty()), 1 + 900);
}

#[test]
fn last_inputs_that_reached_only_one_survivor_count_for_all() {
    let sim = game(3);
    let mut test = TestMatch::new(&sim, mashing(&sim, 2), 100, lag(2));
    test.run_to(30);
    test.network.set_route(2, 0, cut());
    test.run_to(34);
    test.crash(2);
    test.finish_in_sync();
    assert!(test.peers.iter().all(|peer| peer.disconnects() == [(2, 34)]));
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
        test.crash(3);
        (0..gap).for_each(|_| test.tick());
        test.network.set_route(2, 0, cut());
        (0..3).for_each(|_| test.tick());
        test.crash(2);
        test.finish_in_sync();
        assert_eq!(test.peers[0].disconnects().len(), 2);
    }
}

#[test]
fn a_peer_is_thrown_out_with_all_its_players_by_a_majority_and_not_by_one() {
    let sim = game(5);
    let mut test = TestMatch::empty(&sim, mashing(&sim, 3), 200, SimulatedNetwork::new(lag(2), 1));
    (0..4).for_each(|at| test.join(at, seated(&[0, 1, 2, 3, 3], at), 0));
    test.run_to(30);
    (0..2).for_each(|at| test.peers[at].netplay.disconnect(Player(4)));
    test.run_to(100);
    assert!(test.peers.iter().all(|it| it.disconnects().is_empty()));
    test.peers[2].netplay.disconnect(Player(3));
    test.finish();
    let dropped = test.peers.remove(3);
    test.finish_in_sync();
    let [(3, frame), (4, same)] = test.peers[1].disconnects()[..] else { panic!() };
    assert_eq!(frame, same);
    assert_eq!(dropped.netplay.ending(), Some(Ending::Dropped));
}

#[test]
fn the_peer_that_stops_receiving_is_the_one_that_goes() {
    let sim = game(4);
    for seed in 0..8 {
        let mut test = TestMatch::empty(
            &sim,
            mashing(&sim, seed),
            60,
            SimulatedNetwork::new(bad_link(), seed),
        );
        (0..4).for_each(|at| {
            test.join(at, seated(&[0, 1, 2, 3], at).disconnect_timeout(2000 * MS), 0)
        });
        test.run_to(20);
        let deaf = seed as u8 % 4;
        test.set_routes(&[0, 1, 2, 3], &[deaf], cut());
        test.finish();
        assert_eq!(test.peers.remove(deaf.into()).netplay.ending(), Some(Ending::Isolated));
        test.finish_in_sync();
        assert!(
            test.peers
                .iter()
                .all(|peer| matches!(peer.disconnects()[..], [(gone, _)] if gone == deaf))
        );
    }
}

#[test]
fn a_player_whom_one_peer_cannot_hear_plays_on_by_way_of_the_others() {
    let sim = game(3);
    let configure = |it: Session<u8>, _| it.disconnect_timeout(1000 * MS);
    let mut test = TestMatch::configured(&sim, mashing(&sim, 1), 300, lag(2), 0, configure);
    test.run_to(20);
    test.set_links(&[0], &[2], cut());
    assert!(test.finish_in_sync() < 400);
    assert!(test.peers.iter().all(|peer| peer.disconnects().is_empty()));
}

#[test]
fn a_co_op_game_plays_on_alone_after_its_own_short_time() {
    let sim = game(4);
    let configure = |it: Session<u8>, _| it.play_on_after(1000 * MS);
    let mut test = TestMatch::configured(&sim, mashing(&sim, 1), 60, lag(1), 0, configure);
    test.run_to(20);
    (1..4).for_each(|_| drop(test.crash(1)));
    assert_eq!(test.run_until(|it| it.peers[0].disconnects().len() == 3), 1 + 60);
    test.finish_in_sync();
    assert_eq!(test.peers[0].sim.frame(), Frame(60));
}

#[test]
fn a_peer_that_restarts_is_dropped_rather_than_waited_for() {
    let sim = game(2);
    let mut test = TestMatch::new(&sim, mashing(&sim, 4), 100, lag(1));
    test.run_to(30);
    test.crash(1);
    test.join(1, seated(&[0, 1], 1), 0);
    test.run_until(|it| it.peers[0].netplay.is_finished());
    assert_eq!(test.peers[0].disconnects(), [(1, 30)]);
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

#[test]
fn a_majority_can_throw_out_a_player_whose_pause_stalls_the_match() {
    let sim = game(5);
    let mut test = TestMatch::new(&sim, mashing(&sim, 1), 60, lag(2));
    test.run_to(20);
    test.peers[4].is_waiting = true;
    test.run_for(30);
    (0..2).for_each(|at| test.peers[at].netplay.disconnect(Player(4)));
    test.run_for(200);
    assert_eq!(test.peers[0].disconnects(), []);
    test.peers[2].netplay.disconnect(Player(4));
    assert!(test.run_until(|it| !it.peers[3].disconnects().is_empty()) < 30);
    test.peers.pop();
    test.finish_in_sync();
}

#[test]
fn a_paused_player_whom_too_few_would_throw_out_plays_on() {
    let sim = game(5);
    let mut test = TestMatch::new(&sim, mashing(&sim, 1), 60, lag(2));
    test.run_to(20);
    test.peers[4].is_waiting = true;
    (0..2).for_each(|at| test.peers[at].netplay.disconnect(Player(4)));
    test.run_for(1200);
    test.peers[4].is_waiting = false;
    assert!(test.finish_in_sync() < 80);
    assert_eq!(test.peers[0].disconnects(), []);
}
