//! A match has one final result at most, and every peer is told how it ended.

use rollgas::{
    MatchResult,
    netplay::{Ending, Event, Session, SimulatedNetwork},
    replay::Replay,
};

use crate::{game::*, harness::*};

/// Every player holds Fire, so the race is a draw unless one is dropped.
fn dead_heat(players: u8, configure: impl Fn(Session<u8>, u8) -> Session<u8>) -> TestMatch {
    let sim = race(players, 10);
    let holds: Vec<_> = (0..players).map(|player| (player, "Fire", 0..999)).collect();
    let mut test = TestMatch::configured(&sim, holding(&sim, &holds), 150, lag(3), 0, configure);
    test.run_to(30);
    test
}

fn impatient(session: Session<u8>, _: u8) -> Session<u8> {
    session.disconnect_timeout(1000 * MS)
}

/// Finishes, and lists the endings, having checked that each peer's replay gives the same one.
fn endings(test: &mut TestMatch) -> Vec<Ending> {
    test.finish();
    let ending = |peer: &Peer| {
        let replay = Replay::from_bytes(&peer.netplay.replay(&peer.sim).unwrap()).unwrap();
        assert_eq!(replay.ending(), peer.netplay.ending());
        assert_eq!(peer.decided().is_empty(), replay.ending() != Some(Ending::Agreed));
        assert_eq!(peer.netplay.result().is_some(), replay.ending() == Some(Ending::Agreed));
        assert_eq!(peer.events.last(), Some(&Event::Finished));
        replay.ending().unwrap()
    };
    test.peers.iter().map(ending).collect()
}

fn pause(test: &mut TestMatch, index: usize, seconds: u32) {
    test.peers[index].is_paused = true;
    test.run_for(60 * seconds);
    test.peers[index].is_paused = false;
}

#[test]
fn a_pause_or_a_cut_link_of_up_to_fourteen_seconds_changes_nothing() {
    for (seconds, is_cut) in [(3, false), (14, false), (14, true)] {
        let mut test = dead_heat(2, |it, _| it);
        if is_cut {
            test.set_links(&[0], &[1], cut());
            test.run_for(60 * seconds);
            test.set_links(&[0], &[1], lag(3));
        } else {
            pause(&mut test, 1, seconds);
        }
        assert_eq!(endings(&mut test), [Ending::Agreed; 2]);
        assert!(test.peers.iter().all(|it| it.netplay.result() == Some(MatchResult::Draw)));
    }
}

#[test]
fn after_a_pause_of_a_minute_neither_of_two_has_a_final_result() {
    let mut test = dead_heat(2, |it, _| it);
    pause(&mut test, 1, 60);
    assert_eq!(endings(&mut test), [Ending::Disputed, Ending::Dropped]);
    assert!(test.peers[0].events.iter().any(|it| matches!(it, Event::Disputed { .. })));
    assert!(test.peers[1].events.iter().any(|it| matches!(it, Event::Abandoned { .. })));
}

#[test]
fn a_player_who_says_goodbye_no_longer_counts() {
    let mut test = dead_heat(2, |it, _| it);
    test.peers.remove(1);
    assert_eq!(endings(&mut test), [Ending::Agreed]);
    assert!(matches!(test.peers[0].netplay.result(), Some(MatchResult::Won(team)) if team.0 == 0));
}

#[test]
fn only_the_larger_side_of_a_split_has_a_final_result() {
    use Ending::{Agreed, Disputed, Isolated};
    for (side, expected) in
        [(&[0][..], [Isolated, Agreed, Agreed, Agreed]), (&[0, 1], [Disputed; 4])]
    {
        let mut test = dead_heat(4, impatient);
        test.set_links(side, &[0, 1, 2, 3][side.len()..], cut());
        assert_eq!(endings(&mut test), expected);
    }
}

#[test]
fn a_side_of_a_split_cannot_make_itself_a_majority_by_letting_people_in() {
    let sim = race(4, 40);
    let script = holding(&sim, &[(0, "Fire", 0..999)]);
    let mut test = TestMatch::empty(&sim, script, 450, SimulatedNetwork::new(lag(2), 1));
    (0..2).for_each(|at| test.join(at, impatient(seated(&[0, 1, EMPTY, EMPTY], at), at), 0));
    test.run_to(30);
    test.set_links(&[0, 2, 3], &[1], cut());
    test.run_to(60);
    (2..4).for_each(|at| _ = test.arrive(at, Session::joining([rollgas::Player(at)], [0])));
    use Ending::{Disputed, NoResult};
    assert_eq!(endings(&mut test), [Disputed, NoResult, Disputed, Disputed]);
    assert_eq!(test.peers[0].joins().len(), 2);
}

#[test]
fn after_a_desync_every_peer_ends_and_only_a_majority_is_crowned() {
    use Ending::{Agreed, Disputed};
    for expected in [&[Disputed, Disputed][..], &[Agreed, Disputed, Agreed]] {
        let mut test = dead_heat(expected.len() as u8, |it, _| it);
        test.alter(1, |netplay| netplay.with_fault(fault_on(50)));
        test.peers[1].audit = None;
        test.finish();
        let endings: Vec<_> = test.peers.iter().map(|it| it.netplay.ending().unwrap()).collect();
        assert_eq!(endings, expected);
    }
}

#[test]
fn a_peer_whose_match_ends_early_after_a_desync_leaves_nobody_waiting() {
    let mut test = dead_heat(2, |it, _| it);
    test.alter(1, |netplay| netplay.with_fault(fault_on(50)).until(|it| it.frame().0 >= 60));
    test.peers[1].audit = None;
    test.finish();
    assert!(test.peers.iter().all(|it| it.netplay.ending() == Some(Ending::Desynced)));
}

#[test]
fn the_two_sides_of_a_split_get_no_final_result_from_a_rematch_either() {
    let mut test = dead_heat(2, impatient);
    test.set_links(&[0], &[1], cut());
    test.finish();
    (0..2).for_each(|at| test.rematch(at));
    assert_eq!(endings(&mut test), [Ending::Disputed; 2]);
}

#[test]
fn a_player_who_quits_at_the_result_screen_leaves_an_empty_seat_in_the_rematch() {
    for early in [&[][..], &[0], &[0, 1], &[0, 2]] {
        let mut test = dead_heat(3, |it, _| it);
        test.finish();
        early.iter().for_each(|&at| test.rematch(at));
        test.run_for(30);
        test.peers.pop();
        test.run_for(30);
        (0..2).filter(|at| !early.contains(at)).for_each(|at| test.rematch(at));
        assert_eq!(endings(&mut test), [Ending::Agreed; 2]);
        assert!(test.peers[0].confirmed()[0].0[2].pad.is_disconnected());
    }
}

#[test]
fn a_majority_starts_its_rematch_without_a_peer_that_has_crashed() {
    let mut test = dead_heat(3, |it, _| it.handshake_timeout(2000 * MS));
    test.finish();
    test.crash(2);
    for at in 0..2 {
        test.rematch(at);
        test.run_for(30);
    }
    assert_eq!(endings(&mut test), [Ending::Agreed; 2]);
}
