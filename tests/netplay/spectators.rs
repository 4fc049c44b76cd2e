//! Spectators see the confirmed match, and never hold it up.

use rollgas::{
    Frame, Player, Setup,
    ledger::Change,
    netplay::{Event, JoinRefusal, NetError, Netplay, Session, SimulatedNetwork, Term},
};

use crate::{game::*, harness::*};

const SPECTATOR: u8 = 9;

fn hosted(players: u8, frames: u32) -> TestMatch {
    let sim = game(players);
    let list =
        |session: Session<u8>, at| if at == 0 { session.spectator(SPECTATOR) } else { session };
    TestMatch::configured(&sim, mashing(&sim, 1), frames, bad_link().loss_percent(25), 0, list)
}

#[test]
fn a_spectator_sees_the_same_match_and_nothing_is_taken_back() {
    let mut test = hosted(3, 200);
    test.join(SPECTATOR, Session::watching(0), 0);
    test.finish_in_sync();
    let spectator = &test.peers[3];
    assert!(spectator.notices.len() > 50);
    assert!(
        spectator
            .notices
            .iter()
            .all(|it| matches!(it.change, Change::Started { .. } | Change::Confirmed))
    );
    assert_eq!(spectator.notices_about("Cue.Reticle"), []);
    assert!(
        test.peers[0]
            .events
            .iter()
            .any(|it| matches!(it, Event::SpectatorJoined { spectator: 0, .. }))
    );
}

#[test]
fn a_spectator_that_joins_ten_seconds_in_catches_up() {
    let mut test = hosted(2, 900);
    test.run_to(600);
    test.join(SPECTATOR, Session::watching(0), 0);
    test.run_to(890);
    assert!(test.peers[2].sim.frame().0 > 840);
    test.finish_in_sync();
}

#[test]
fn a_spectator_that_never_comes_or_falls_silent_holds_nobody_up() {
    hosted(2, 60).finish_in_sync();
    let mut test = hosted(2, 1100);
    test.join(SPECTATOR, Session::watching(0), 0);
    test.run_to(100);
    test.crash(2);
    test.finish_in_sync();
    assert!(
        test.peers[0]
            .events
            .iter()
            .any(|it| matches!(it, Event::SpectatorLeft { spectator: 0, .. }))
    );
}

#[test]
fn a_spectator_finds_its_own_desync() {
    let mut test = hosted(2, 100);
    test.join(SPECTATOR, Session::watching(0), 0);
    test.alter(2, |netplay| netplay.with_fault(fault_on(40)));
    test.peers[2].audit = None;
    test.finish();
    let events = &test.peers[2].events[..];
    let [Event::Connected, desync, Event::Finished] = events else { panic!("{events:?}") };
    assert!(matches!(desync, Event::Desync { player: None, frame: Frame(40), .. }), "{desync:?}");
}

#[test]
fn a_spectator_plays_what_it_has_when_its_host_leaves() {
    let mut test = hosted(2, 300);
    test.join(SPECTATOR, Session::watching(0), 0);
    test.run_to(100);
    let host = test.peers.remove(0).confirmed().to_vec();
    test.finish();
    let spectator = &test.peers[1];
    assert!(spectator.events.ends_with(&[Event::HostLeft, Event::Finished]));
    assert!(spectator.confirmed().len() > 60 && host.starts_with(spectator.confirmed()));
}

#[test]
fn a_spectator_with_another_set_up_is_refused_and_the_match_goes_on() {
    let mut test = hosted(2, 100);
    let mut other = game_of(RULES, Setup::players(2).seed(8));
    let mut spectator =
        Netplay::new(&other, Session::watching(0), test.network.transport(SPECTATOR)).unwrap();
    let mut last = Ok(Vec::new());
    for _ in 0..100 {
        last = spectator.advance(&mut other, &[]);
        test.tick();
    }
    test.finish_in_sync();
    assert!(matches!(last, Err(NetError::Refused { mismatch, .. }) if mismatch.term == Term::Seed));
    assert!(
        test.peers[0]
            .events
            .iter()
            .any(|it| matches!(it, Event::SpectatorRefused { spectator: 0, .. }))
    );
}

#[test]
fn a_spectator_can_start_from_the_present_with_nothing_but_the_rules() {
    let mut test = hosted(3, 400);
    test.run_to(200);
    test.arrive(7, Session::watching_live(1));
    test.finish_in_sync();
    assert!(test.peers[3].audit().first.0 > 190);
}

#[test]
fn a_spectator_that_comes_before_a_player_who_is_twenty_seconds_late_is_kept() {
    let mut test = hosted(2, 60);
    test.peers.pop();
    test.join(SPECTATOR, Session::watching(0), 0);
    test.run_for(1200);
    test.join(1, seated(&[0, 1], 1), 0);
    test.finish_in_sync();
    assert_eq!(test.peers[1].confirmed().len(), 60);
}

#[test]
fn a_spectator_that_crashes_at_the_end_delays_its_hosts_finish_by_two_seconds_at_most() {
    let mut test = hosted(2, 100);
    test.join(SPECTATOR, Session::watching(0), 0);
    test.run_to(90);
    test.crash(2);
    assert!(test.finish_in_sync() <= 120 + 10);
}

#[test]
fn a_host_that_joined_late_cannot_be_watched_from_the_start() {
    let sim = game(2);
    let mut test = TestMatch::empty(&sim, mashing(&sim, 1), 200, SimulatedNetwork::new(lag(1), 1));
    test.join(0, seated(&[0, EMPTY], 0), 0);
    test.run_to(10);
    test.arrive(1, Session::joining([Player(1)], [0]));
    test.run_to(60);
    test.join(SPECTATOR, Session::watching(1), 0);
    let error = test.run_to_error();
    assert!(
        matches!(error, NetError::NotAdmitted { refusal: JoinRefusal::TooLate, .. }),
        "{error}"
    );
}
