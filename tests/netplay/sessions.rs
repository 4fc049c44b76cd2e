//! Whole matches, by rollback and in lockstep.

use std::rc::Rc;

use rollgas::{
    Frame, Frames, Pad, Player,
    ledger::Change,
    math::Num,
    netplay::{Conditions, Event, NetError, Netplay, Session, SimulatedNetwork, Sticks},
};

use crate::{game::*, harness::*};

#[test]
fn two_to_eight_peers_on_a_bad_link_confirm_the_straight_run() {
    for players in [2, 3, 8] {
        let sim = game(players);
        let script = mashing(&sim, 1);
        let mut test = TestMatch::new(&sim, script.clone(), 150, bad_link());
        test.finish_in_sync();
        for peer in &test.peers {
            assert_eq!(peer.sim.checksum(), straight(&sim, &script, 150).checksum());
            assert_eq!(peer.events, [Event::Connected, Event::Finished]);
            assert!(peer.netplay.stats().rollbacks() > 20);
            assert!(peer.notices_about("Cue.Hit").iter().any(|it| it.1 == Change::Confirmed));
            assert_eq!(peer.netplay.traffic().rejected, 0);
        }
    }
}

#[test]
fn one_seed_gives_the_same_rollbacks_and_notices() {
    let play = || {
        let sim = game(3);
        let mut test = TestMatch::new(&sim, mashing(&sim, 1), 200, bad_link());
        test.finish_in_sync();
        test.peers
            .iter()
            .map(|it| (it.netplay.stats().clone(), it.notices.clone()))
            .collect::<Vec<_>>()
    };
    assert_eq!(play(), play());
}

#[test]
fn players_can_share_a_peer() {
    let sim = game(4);
    let script = mashing(&sim, 2);
    let mut test =
        TestMatch::empty(&sim, script.clone(), 200, SimulatedNetwork::new(bad_link(), 1));
    (0..2).for_each(|at| test.join(at, seated(&[0, 1, 0, 0], at), 0));
    test.finish_in_sync();
    assert_eq!(test.peers[1].sim.checksum(), straight(&sim, &script, 200).checksum());
}

#[test]
fn a_match_can_start_from_a_later_state() {
    let script = mashing(&game(2), 3);
    let sim = straight(&game(2), &script, 50);
    let mut test = TestMatch::new(&sim, script.clone(), 100, bad_link());
    test.finish_in_sync();
    assert_eq!(test.peers[0].sim.checksum(), straight(&game(2), &script, 150).checksum());
}

#[test]
fn lockstep_survives_heavy_loss_and_never_rolls_back() {
    let sim = game(2);
    for delay in [0, 2] {
        let link = bad_link().loss_percent(40);
        let mut test =
            TestMatch::configured(&sim, mashing(&sim, 4), 200, link, delay, |it, _| it.lockstep());
        test.finish_in_sync();
        let peer = &test.peers[0];
        assert_eq!(peer.netplay.stats().rollbacks(), 0);
        assert!(peer.netplay.stats().stalls > 100);
        assert!(
            peer.notices.iter().all(|it| !matches!(it.change, Change::Cancelled | Change::Updated))
        );
    }
}

#[test]
fn input_delay_plays_a_press_later_and_takes_as_much_off_the_rollback() {
    let sim = game(2);
    for (delay, depth) in [(0, 5), (2, 3), (5, 0)] {
        let script = holding(&sim, &[(0, "Swing", 40..60)]);
        let mut test = TestMatch::configured(&sim, script, 50, lag(5), delay, |it, _| it);
        test.peers[0].delay = 0;
        test.finish_in_sync();
        assert_eq!(
            test.peers[1].notices_about("Cue.Hit")[0],
            (40 + delay, Change::Started { late: Frames(depth) })
        );
        assert_eq!(test.peers[1].netplay.stats().resimulated(), u64::from(depth));
    }
}

#[test]
fn a_window_of_n_frames_hides_n_ticks_of_latency_and_no_more() {
    let sim = game(2);
    for (window, ticks) in [1, 2, 8].into_iter().flat_map(|it| [(it, it), (it, it + 1)]) {
        let configure = |it: Session<u8>, _| it.max_prediction(Frames(window)).pacing(false);
        let mut test = TestMatch::configured(&sim, mashing(&sim, 1), 100, lag(ticks), 0, configure);
        test.run_to(30);
        assert_eq!(test.run_until(|it| it.peers[0].sim.frame().0 >= 90) == 60, window == ticks);
        assert_eq!(test.peers[0].netplay.stats().depths().len() as u32, window + 1);
    }
}

#[test]
fn drain_and_rate_of_fire_do_not_depend_on_latency() {
    let sim = game(2);
    for ticks in [1, 7, 15] {
        let script =
            holding(&sim, &[(0, "Sprint", 10..70), (1, "Shoot", 0..600), (1, "Aim", 20..28)]);
        let mut test = TestMatch::new(&sim, script, 600, lag(ticks));
        test.finish_in_sync();
        let starts = |peer: &Peer, tag| {
            peer.notices_about(tag)
                .iter()
                .filter(|it| matches!(it.1, Change::Started { .. }))
                .count()
        };
        for peer in &test.peers {
            assert_eq!(attribute(&peer.sim, 0, "Stamina"), Num::from(100_000 - 60));
            assert_eq!(starts(peer, "Cue.Shot"), 60);
        }
        assert_eq!(starts(&test.peers[1], "Cue.Reticle"), 1);
    }
}

#[test]
fn a_release_that_comes_five_ticks_late_ends_the_ability_on_the_same_frame() {
    let sim = game(2);
    let mut test = TestMatch::new(&sim, holding(&sim, &[(0, "Aura", 10..30)]), 50, lag(5));
    test.finish_in_sync();
    for (peer, late) in test.peers.iter().zip([0, 5]) {
        let started = Change::Started { late: Frames(late) };
        let expected =
            [(10, started), (10, Change::Confirmed), (30, started), (30, Change::Confirmed)];
        assert_eq!(peer.notices_about("Cue.Aura"), expected);
    }
}

#[test]
fn a_stall_at_the_limit_then_contradicting_input_repeats_no_cue() {
    let sim = game(2);
    let script = holding(&sim, &[(0, "Shoot", 22..23), (0, "Swing", 24..25), (1, "Parry", 23..24)]);
    let mut test = TestMatch::new(&sim, script, 60, lag(1));
    test.run_to(20);
    test.network.set_route(1, 0, cut());
    (0..25).for_each(|_| test.tick());
    // Frames 0 to 19 have the other's input, and eight more are predicted.
    assert_eq!(test.peers[0].sim.frame(), Frame(20 + 8));
    test.network.set_route(1, 0, lag(1));
    test.finish_in_sync();
    let (peer, at_once) = (&test.peers[0], Change::Started { late: Frames(0) });
    assert_eq!(peer.notices_about("Cue.Shot"), [(22, at_once), (22, Change::Confirmed)]);
    assert_eq!(peer.notices_about("Cue.Hit"), [(24, at_once), (24, Change::Cancelled)]);
    assert_eq!(peer.notices_about("Cue.Parry").len(), 2);
}

#[test]
fn a_tap_during_a_stall_is_pressed_once_play_resumes() {
    let sim = game(2);
    let mut test = TestMatch::new(&sim, holding(&sim, &[]), 60, lag(1));
    test.run_to(20);
    test.network.set_route(1, 0, cut());
    (0..15).for_each(|_| test.tick());
    test.peers[0].tick(&holding(&sim, &[(0, "Swing", 0..60)])).unwrap();
    test.network.set_route(1, 0, lag(1));
    test.finish_in_sync();
    assert_eq!(
        test.peers[1]
            .notices_about("Cue.Hit")
            .iter()
            .filter(|it| it.1 == Change::Confirmed)
            .count(),
        1
    );
}

#[test]
fn a_predicted_knockout_that_is_undone_neither_ends_the_match_nor_is_confirmed() {
    let sim = game(2);
    let script =
        holding(&sim, &[(0, "Finish", 20..21), (1, "Parry", 19..20), (0, "Finish", 50..51)]);
    let mut test = TestMatch::new(&sim, script, 100, lag(6));
    (0..2).for_each(|at| test.alter(at, |netplay| netplay.until(anyone_is_dead)));
    test.finish_in_sync();
    let at_once = Change::Started { late: Frames(0) };
    let expected = [(20, at_once), (20, Change::Cancelled), (50, at_once), (50, Change::Confirmed)];
    assert_eq!(test.peers[0].notices_about("Message.Knockout"), expected);
    assert!(test.peers.iter().all(|peer| peer.sim.frame() == Frame(51)));
}

#[test]
fn the_peer_that_runs_ahead_waits_until_both_are_level() {
    let sim = game(2);
    for (pacing, lead) in [(true, 0..=1), (false, 10..=10)] {
        let configure = |it: Session<u8>, _| it.max_prediction(Frames(20)).pacing(pacing);
        let mut test = TestMatch::configured(&sim, mashing(&sim, 5), 400, lag(4), 0, configure);
        test.run_to(30);
        for _ in 0..10 {
            test.peers[0].tick(&test.script).unwrap();
            test.network.advance(TICK);
        }
        test.run_to(350);
        let [fast, slow] = [0, 1].map(|at| test.peers[at].sim.frame().0 as i32);
        assert!(lead.contains(&(fast - slow).abs()), "{fast} against {slow}");
        assert!(test.peers[1].netplay.stats().paced <= 1);
    }
}

#[test]
fn level_peers_on_a_jittery_link_hardly_wait_and_know_their_ping() {
    let sim = game(2);
    let link = Conditions::default().latency(50 * MS).jitter(20 * MS).loss_percent(5);
    let mut test = TestMatch::new(&sim, holding(&sim, &[]), 1000, link);
    test.finish_in_sync();
    assert!(test.peers.iter().all(|peer| peer.netplay.stats().paced <= 5));
    let link = test.peers[0].netplay.peer_stats(Player(1)).unwrap();
    assert!((80 * MS..=100 * MS + 2 * TICK).contains(&link.ping.unwrap()), "{link:?}");
    assert_eq!(link.frames_compared, 1000);
}

#[test]
fn rounding_a_trembling_stick_leaves_one_rollback() {
    let sim = game(2);
    for (sticks, rollbacks) in [(Sticks::EXACT, 100), (Sticks::EIGHT_WAY, 1)] {
        let script: Script = Rc::new(|frame, _| Pad::default().stick(110 + (frame % 7) as i8, 0));
        let mut test =
            TestMatch::configured(&sim, script, 100, lag(3), 0, |it, _| it.sticks(sticks));
        test.finish_in_sync();
        assert_eq!(test.peers[0].netplay.stats().rollbacks(), rollbacks);
    }
}

#[test]
fn a_pause_longer_than_the_timeout_drops_nobody() {
    let sim = game(2);
    let mut test = TestMatch::new(&sim, mashing(&sim, 6), 60, bad_link());
    test.run_to(20);
    for _ in 0..200 {
        let paused = &mut test.peers[0];
        assert_eq!(paused.netplay.wait(&mut paused.sim).unwrap(), []);
        test.peers[1].tick(&test.script).unwrap();
        test.network.advance(TICK);
    }
    test.finish_in_sync();
    assert_eq!(test.peers[1].events, [Event::Connected, Event::Finished]);
}

#[test]
fn a_rematch_equals_a_fresh_session_cues_included() {
    let sim = game(2);
    let mut test = TestMatch::new(&sim, mashing(&sim, 7), 100, bad_link());
    test.finish_in_sync();
    let record = |peer: &Peer| {
        let confirmed = peer.notices.iter().filter(|it| it.change == Change::Confirmed);
        (peer.sim.checksum(), confirmed.map(|it| (it.frame, it.output)).collect::<Vec<_>>())
    };
    let first = record(&test.peers[0]);
    // The peers rematch one after the other, with the first match's datagrams still in flight.
    for at in 0..2 {
        test.rematch(at);
        (0..3).for_each(|_| test.tick());
    }
    test.finish_in_sync();
    assert_eq!(record(&test.peers[0]), first);
    assert!(test.peers.iter().all(|peer| peer.events == [Event::Connected, Event::Finished]));
}

#[test]
fn a_desync_is_reported_on_both_peers_at_its_first_frame_by_rollback_and_in_lockstep() {
    let sim = game(2);
    for window in [8, 0] {
        let configure = |it: Session<u8>, _| it.max_prediction(Frames(window));
        let mut test = TestMatch::configured(&sim, mashing(&sim, 8), 100, bad_link(), 0, configure);
        test.alter(1, |netplay| netplay.with_fault(fault_on(40)));
        test.peers[1].audit = None;
        test.finish();
        for (peer, other) in test.peers.iter().zip([1, 0]) {
            let [Event::Connected, Event::Desync { player, frame, .. }, Event::Finished] =
                peer.events[..]
            else {
                panic!("{:?}", peer.events)
            };
            assert_eq!((player, frame), (Some(Player(other)), Frame(40)));
        }
        let sums = |frame| {
            [0, 1].map(|at| test.peers[at].netplay.confirmed_frame(Frame(frame)).unwrap().checksum)
        };
        assert_eq!(sums(39)[0], sums(39)[1]);
        assert_ne!(sums(40)[0], sums(40)[1]);
    }
}

#[test]
fn a_session_that_cannot_work_is_refused_with_the_value_and_the_limit() {
    let network = SimulatedNetwork::new(lag(1), 1);
    let two = || seated(&[0, 1], 0);
    for (session, message) in [
        (seated(&[0, 1, 2], 0), "seats for the set-up's players: 3 given, 2 needed"),
        (seated(&[1, 2], 0), "the number of local players is 0, but must be from 1 to 2"),
        (two().input_delay(Frames(17)), "the input delay is 17, but must be from 0 to 16"),
        (two().max_prediction(Frames(33)), "the prediction window is 33, but must be from 0 to 32"),
        (two().spectator(1), "the spectator's address 1 is already in the session"),
    ] {
        let error = Netplay::new(&game(2), session, network.transport(0)).err().unwrap();
        assert_eq!(error.to_string(), message);
    }
}

#[test]
fn stepping_behind_the_sessions_back_is_an_error() {
    let sim = game(2);
    let mut test = TestMatch::new(&sim, holding(&sim, &[]), 60, lag(1));
    test.run_to(10);
    test.peers[0].sim.step(&inputs(&test.script, 0, 2));
    let error = test.peers[0].tick(&test.script).unwrap_err();
    assert!(matches!(
        error,
        NetError::WrongSimulation { expected: Frame(10), found: Frame(11), .. }
    ));
}
