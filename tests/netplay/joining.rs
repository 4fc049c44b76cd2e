//! Players who come into a running match, or back into one.

use std::path::Path;

use rollgas::{
    Catalog, Frame, Player, Setup, Simulation,
    netplay::{
        Conditions, Event, Identity, JoinRefusal, NetError, Session, SimulatedNetwork, Term,
    },
    replay::Replay,
    save::{Character, Renames},
};

use crate::{game::*, harness::*};

/// A match that has reached frame 30, with a peer at each of `places` that is not empty.
fn running(sim: &Simulation, places: &[u8], frames: u32, link: Conditions, seed: u64) -> TestMatch {
    let mut test =
        TestMatch::empty(sim, mashing(sim, seed), frames, SimulatedNetwork::new(link, seed));
    places.iter().filter(|&&at| at != EMPTY).for_each(|&at| test.join(at, seated(places, at), 0));
    test.run_to(30);
    test
}

fn asking(seat: u8, peer: u8) -> Session<u8> {
    Session::joining([Player(seat)], [peer])
}

fn run_until_joined(test: &mut TestMatch) -> u32 {
    test.run_until(|it| it.peers.last().unwrap().has_joined())
}

fn refusal(test: &mut TestMatch) -> JoinRefusal {
    match test.run_to_error() {
        NetError::NotAdmitted { refusal, .. } => refusal,
        other => panic!("{other}"),
    }
}

fn identity(peer: &Peer) -> Identity {
    peer.netplay.identity().unwrap().clone()
}

/// Finishes, and checks that every peer has one replay, which holds the whole match.
fn finish_with_one_replay(test: &mut TestMatch) {
    test.finish_in_sync();
    let replays: Vec<_> = test.peers.iter().map(|it| it.netplay.replay(&it.sim).unwrap()).collect();
    assert!(replays.iter().all(|it| *it == replays[0]), "the replays differ");
    assert_eq!(Replay::from_bytes(&replays[0]).unwrap().frames(), Frame(0)..test.end());
}

#[test]
fn a_lone_player_is_joined_on_one_frame_for_both_and_they_have_one_replay() {
    let mut test = running(&game(2), &[0, EMPTY], 300, bad_link(), 1);
    test.arrive(1, asking(1, 0));
    finish_with_one_replay(&mut test);
    let [(1, first)] = test.peers[0].joins()[..] else { panic!("{:?}", test.peers[0].events) };
    assert_eq!(test.peers[1].joins(), [(1, first)]);
    for (frame, (inputs, _)) in (0..).zip(test.peers[0].confirmed()) {
        assert_eq!(inputs[1].pad.is_disconnected(), frame < first);
    }
}

#[test]
fn nobody_joins_unless_the_game_says_so() {
    let mut test = running(&game(2), &[0, EMPTY], 400, lag(1), 1);
    test.peers[0].admits = false;
    test.arrive(1, asking(1, 0).handshake_timeout(1000 * MS));
    assert_eq!(refusal(&mut test), JoinRefusal::TimedOut);
    let key = identity(test.arrive(2, asking(1, 0))).public_key();
    test.run_for(20);
    let asked = test.peers[0].events.last();
    assert!(
        matches!(asked, Some(&Event::JoinRequested { key: theirs, is_returning: false, .. }) if theirs == key)
    );
    test.peers[0].netplay.refuse(key);
    assert_eq!(refusal(&mut test), JoinRefusal::Declined);
    assert_eq!(test.peers[0].joins(), []);
}

#[test]
fn a_seat_is_kept_for_its_owner_until_the_game_releases_it() {
    let mut test = running(&game(3), &[0, 1, 2], 600, lag(1), 1);
    for (seat, expected) in [(2, JoinRefusal::SeatTaken), (3, JoinRefusal::NoSuchSeat)] {
        test.arrive(7, asking(seat, 0));
        assert_eq!(refusal(&mut test), expected);
    }
    let owner = identity(&test.peers.remove(2));
    test.run_until(|it| !it.peers[0].disconnects().is_empty());
    test.arrive(7, asking(2, 0));
    assert_eq!(refusal(&mut test), JoinRefusal::SeatKept);
    test.arrive(8, asking(2, 1).identity(owner));
    run_until_joined(&mut test);
    assert!(
        test.peers[1]
            .events
            .iter()
            .any(|it| matches!(it, Event::JoinRequested { is_returning: true, .. }))
    );

    test.peers.remove(2);
    test.run_until(|it| it.peers[0].disconnects().len() == 2);
    test.peers[0].netplay.release_seat(Player(2));
    let heir = identity(test.arrive(9, asking(2, 0))).public_key();
    finish_with_one_replay(&mut test);
    assert!(test.peers.iter().all(|it| it.netplay.seat_owner(Player(2)) == Some(heir)));
}

#[test]
fn a_crashed_player_who_comes_straight_back_spares_the_others_the_timeout() {
    for places in [&[0, 1][..], &[0, 1, 2]] {
        let mut test = running(&race(places.len() as u8, 12), places, 700, lag(3), 1);
        let owner = identity(&test.crash(1));
        test.arrive(1, asking(1, 0).identity(owner));
        assert!(run_until_joined(&mut test) < 120);
        finish_with_one_replay(&mut test);
        assert!(test.peers.iter().all(|it| it.decided().len() == 1));
    }
}

#[test]
fn two_join_at_once_through_different_peers_and_one_seat_goes_to_only_one() {
    let mut test = running(&game(4), &[0, 1, EMPTY, EMPTY], 300, bad_link(), 1);
    (2..4).for_each(|at| _ = test.arrive(at, asking(at, at - 2)));
    finish_with_one_replay(&mut test);
    assert_eq!(test.peers[0].joins().len(), 2);

    let mut test = running(&game(3), &[0, 1, EMPTY], 300, lag(3), 1);
    (2..4).for_each(|at| _ = test.arrive(at, asking(2, at - 2)));
    assert_eq!(refusal(&mut test), JoinRefusal::SeatTaken);
    finish_with_one_replay(&mut test);
    assert_eq!((test.peers.len(), test.peers[0].joins().len()), (3, 1));
}

#[test]
fn a_newcomer_that_vanishes_before_it_has_played_holds_the_others_up_for_under_a_second() {
    for ticks in (0..).step_by(2) {
        let mut test = running(&game(3), &[0, 1, EMPTY], 130, lag(2), 1);
        test.arrive(2, asking(2, 0));
        test.run_for(ticks);
        test.crash(2);
        let took = test.finish_in_sync();
        if !test.peers[0].joins().is_empty() {
            return assert!(ticks > 12);
        }
        assert!(ticks + took < 110 + 60, "gone after {ticks} ticks, it took {took} more");
        assert_eq!(test.peers[0].disconnects(), []);
    }
}

#[test]
fn a_newcomer_whose_sponsor_leaves_at_any_moment_gets_in_through_another() {
    for ticks in (0..40).step_by(3) {
        let mut test = running(&game(4), &[0, 1, 2, EMPTY], 240, lag(2), 1);
        test.arrive(3, Session::joining([Player(3)], [0, 1]));
        test.run_for(ticks);
        test.peers.remove(0);
        finish_with_one_replay(&mut test);
        assert_eq!(test.peers[0].joins().len(), 1, "after {ticks} ticks");
    }
}

#[test]
fn a_newcomer_that_has_played_input_which_the_others_then_cut_starts_again() {
    let mut test = running(&game(3), &[0, 1, EMPTY], 200, lag(1), 1);
    test.arrive(2, asking(2, 0));
    test.run_until(|it| it.peers[2].events == [Event::Connected]);
    test.set_routes(&[0], &[1], cut());
    test.run_for(3);
    // Peer 0's last inputs have reached the newcomer alone, which has no say in the ballot.
    test.set_routes(&[2], &[0], cut());
    test.run_for(3);
    test.crash(0);
    finish_with_one_replay(&mut test);
    assert_eq!(test.peers[1].events.iter().filter(|it| **it == Event::Connected).count(), 2);
    assert!(test.peers[1].has_joined());
}

#[test]
fn a_newcomer_waits_for_as_long_as_the_match_is_paused() {
    let mut test = running(&game(2), &[0, EMPTY], 120, lag(2), 1);
    test.peers[0].is_waiting = true;
    test.arrive(1, asking(1, 0).handshake_timeout(5000 * MS));
    test.run_for(900);
    test.peers[0].is_waiting = false;
    finish_with_one_replay(&mut test);
    assert!(test.peers[1].has_joined());
}

#[test]
fn a_match_that_ends_at_any_moment_of_a_join_ends_for_the_newcomer_too() {
    for frames in 40..80 {
        let link = lag(2).loss_percent(5);
        let mut test = running(&race(3, 9999), &[0, 1, EMPTY], frames, link, frames.into());
        test.arrive(2, asking(2, 0));
        let is_over = (0..300).any(|_| {
            let error = test.try_tick();
            assert!(matches!(
                error,
                None | Some(NetError::NotAdmitted { refusal: JoinRefusal::MatchOver, .. })
            ));
            test.peers.iter().all(|it| it.netplay.is_finished())
        });
        assert!(is_over, "a match of {frames} frames");
    }
}

#[test]
fn on_a_slow_link_newcomers_that_ask_several_peers_still_get_the_whole_replay() {
    for seed in 0..3 {
        let link = bad_link().latency(250 * MS).loss_percent(20);
        let mut test = running(&race(4, 9999), &[0, 1, EMPTY, EMPTY], 200, link, seed);
        (2..4).for_each(|at| _ = test.arrive(at, Session::joining([Player(at)], [at - 2, 3 - at])));
        finish_with_one_replay(&mut test);
        assert_eq!(test.peers[0].joins().len(), 2);
    }
}

#[test]
fn players_can_take_turns_to_leave_and_come_back_forty_times() {
    let mut test = running(&race(2, 9999), &[0, 1], 2000, lag(1), 1);
    for turn in 0..40 {
        let owner = identity(&test.peers.remove(0));
        let stayer = test.peers[0].address;
        test.arrive(10 + turn, asking(turn % 2, stayer).identity(owner));
        run_until_joined(&mut test);
        test.run_for(15);
    }
    finish_with_one_replay(&mut test);
}

#[test]
fn a_newcomer_with_other_rules_is_refused_by_name() {
    let mut test = running(&game(2), &[0, EMPTY], 100, lag(1), 1);
    let mut other = TestMatch::empty(&race(2, 5), test.script.clone(), 100, test.network.clone());
    other.arrive(1, asking(1, 0));
    test.peers.append(&mut other.peers);
    assert!(
        matches!(test.run_to_error(), NetError::Refused { mismatch, .. } if mismatch.term == Term::Rules)
    );
}

#[test]
fn a_character_is_there_from_its_players_first_frame() {
    let rules = format!("{RULES}\n[seats]\ncharacters = true");
    let home = game_of(&rules, Setup::players(1));
    let home = straight(&home, &holding(&home, &[(0, "Sprint", 0..25)]), 30);
    let character = Character::of(&home, Player(0)).unwrap();

    let sim = game_of(&rules, Setup::players(2));
    let mut test = running(&sim, &[0, EMPTY], 200, bad_link(), 1);
    test.script = holding(&sim, &[]);
    test.arrive(1, asking(1, 0));
    test.run_until(|it| it.peers[1].events == [Event::Connected]);
    let (command, _) = character.under::<()>(sim.catalog(), &Renames::default()).unwrap();
    test.peers[1].sim.command(Player(1), command).unwrap();
    finish_with_one_replay(&mut test);
    let host = &test.peers[0];
    assert_eq!(attribute(&host.sim, 1, "Stamina"), (100_000 - 25).into());
    assert_eq!(host.audit().commands[0].0.0, host.joins()[0].1);
}

/// The times are on the network's virtual clock. `JOIN_SEEDS` sets how many links are tried.
#[test]
fn joining_a_raid_at_100_ms_and_5_percent_loss_takes_under_two_seconds_and_hardly_stalls() {
    let catalog =
        Catalog::load(Path::new(env!("CARGO_MANIFEST_DIR")).join("games/viking")).unwrap();
    let sim = Simulation::new(catalog, Setup::players(4).mode("Raid")).unwrap();
    let link = Conditions::default().latency(100 * MS).loss_percent(5);
    let seeds = std::env::var("JOIN_SEEDS").map_or(2, |it| it.parse().unwrap());
    let (mut times, mut all_stalls) = (Vec::new(), Vec::new());
    for seed in 0..seeds {
        let mut test = running(&sim, &[0, 1, 2, EMPTY], 9999, link, seed);
        test.run_to(300);
        let stalls = |test: &TestMatch| [0, 1, 2].map(|at| test.peers[at].netplay.stats().stalls);
        let before = stalls(&test);
        test.arrive(3, Session::joining([Player(3)], [0, 1, 2]));
        times.push(run_until_joined(&mut test));
        test.run_for(15);
        all_stalls
            .extend(stalls(&test).into_iter().zip(before).map(|(now, before)| now - before).max());
    }
    println!("ticks to join: {times:?}\nthe most ticks that another stalled: {all_stalls:?}");
    assert!(times.iter().all(|&it| it < 120) && all_stalls.iter().all(|&it| it <= 4));
}
