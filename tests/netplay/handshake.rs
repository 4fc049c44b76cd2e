//! Peers that would play different matches never start.

use rollgas::{
    Frame, Game, Pad, Setup, Simulation,
    netplay::{NetError, Netplay, Session, SimulatedNetwork, Term, Transport},
};
use twox_hash::XxHash3_64;

use crate::{game::*, harness::*};

/// The error of the peer at address 0, having checked that the other names the same term.
fn refusal<G: Game>(mut theirs: Simulation<G>, their_session: Session<u8>) -> (Term, String) {
    let network = SimulatedNetwork::new(bad_link(), 1);
    let mut ours = game(2);
    let mut first = Netplay::new(&ours, seated(&[0, 1], 0), network.transport(0)).unwrap();
    let mut second = Netplay::new(&theirs, their_session, network.transport(1)).unwrap();
    let (mut here, mut there) = (None, None);
    for _ in 0..200 {
        here = here.or_else(|| first.advance(&mut ours, &[Pad::default().into()]).err());
        there = there.or_else(|| second.wait(&mut theirs).err());
        network.advance(TICK);
    }
    assert_eq!(ours.frame(), Frame(0));
    match (&here, &there) {
        (
            Some(error @ NetError::Refused { mismatch, .. }),
            Some(NetError::Refused { mismatch: other, .. }),
        ) => {
            assert_eq!(mismatch.term, other.term);
            (mismatch.term, error.to_string())
        }
        other => panic!("{other:?}"),
    }
}

fn second() -> Session<u8> {
    seated(&[0, 1], 1)
}

#[test]
fn one_changed_damage_value_is_refused_as_other_rules() {
    let patched =
        game_of(&RULES.replace("random(1, 20)", "random(1, 21)"), Setup::players(2).seed(7));
    let [ours, theirs] = [&game(2), &patched].map(|sim| sim.catalog().fingerprint());
    let message =
        format!("cannot play with 1: the rules fingerprint is {ours} here and {theirs} there");
    assert_eq!(refusal(patched, second()), (Term::Rules, message));
}

#[test]
fn rules_that_carry_a_version_are_refused_with_both_named() {
    let network = SimulatedNetwork::new(lag(1), 1);
    let mut peers = [(0, "1.4"), (1, "1.3 beta")].map(|(at, version)| {
        let rules = RULES.replace("[game]", &format!("[game]\nversion = '{version}'"));
        let sim = game_of(&rules, Setup::players(2));
        (Netplay::new(&sim, seated(&[0, 1], at), network.transport(at)).unwrap(), sim)
    });
    let refusal = (0..20).find_map(|_| {
        network.advance(TICK);
        let [ours, _] = peers.each_mut().map(|(netplay, sim)| netplay.wait(sim).err());
        ours
    });
    let message = refusal.unwrap().to_string();
    assert!(message.contains("1.4") && message.contains("1.3 beta"), "{message}");
}

#[test]
fn seed_players_state_and_seats_are_each_refused_by_name() {
    let reseeded = game_of(RULES, Setup::players(2).seed(8));
    assert_eq!(refusal(reseeded, second()).1, "cannot play with 1: the seed is 7 here and 8 there");
    assert_eq!(refusal(game(3), seated(&[0, 1, 1], 1)).0, Term::Players);
    assert_eq!(
        refusal(straight(&game(2), &mashing(&game(2), 1), 1), second()).0,
        Term::StartingState
    );
    assert_eq!(
        refusal(game(2), seated(&[1, 0], 1)).1,
        "cannot play with 1: the list of players at that peer is [1] here and [0] there"
    );
}

#[test]
fn another_version_of_the_games_code_is_refused_by_name() {
    let theirs = custom_game::<Custom<9>>(Setup::players(2));
    let message =
        format!("cannot play with 1: the game version is {} here and 9 there", <()>::VERSION);
    assert_eq!(refusal(theirs, second()), (Term::GameVersion, message));
}

/// Plays the other peer by hand, in the byte layout of protocol 1.
#[test]
fn a_peer_of_release_1_is_refused_by_name_and_can_read_why() {
    let network = SimulatedNetwork::new(lag(0), 1);
    let (mut sim, mut old_peer) = (game(2), network.transport(1));
    let mut netplay = Netplay::new(&sim, seated(&[0, 1], 0), network.transport(0)).unwrap();
    netplay.wait(&mut sim).unwrap();
    let mut buffer = [0; 200];
    let (_, length) = old_peer.receive(&mut buffer).unwrap().unwrap();
    let nonce = buffer[5..13].to_vec();
    // After the channel, the check and two nonces: wants an answer, protocol, bytes that follow.
    assert_eq!(buffer[21..24], [1, 2, length as u8 - 24]);
    assert!(length - 24 < 128);

    let (old_nonce, unreadable_parameters) = ([9; 8], [253; 43]);
    let hello = [&old_nonce, &nonce[..], &[0, 1, 43], &unreadable_parameters].concat();
    let check = (XxHash3_64::oneshot(&hello) as u32).to_le_bytes();
    old_peer.send(&0, &[b"H", &check[..], &hello].concat()).unwrap();
    assert_eq!(
        netplay.wait(&mut sim).unwrap_err().to_string(),
        "cannot play with 1: the network protocol version is 2 here and 1 there"
    );
    // Release 1 passes over the encrypted handshake, whose first byte it does not know.
    while old_peer.receive(&mut buffer).unwrap().is_some() && buffer[0] != b'H' {}
    assert_eq!((&buffer[13..21], buffer[22]), (&old_nonce[..], 2));
}

#[test]
fn a_peer_that_never_answers_is_named_after_the_timeout() {
    let sim = game(3);
    let mut test = TestMatch::configured(&sim, mashing(&sim, 1), 10, lag(1), 0, |it, _| {
        it.handshake_timeout(1000 * MS)
    });
    test.peers.pop();
    (0..60).for_each(|_| test.tick());
    let error = test.peers[0].tick(&test.script).unwrap_err();
    assert_eq!(error.to_string(), "no answer from 2 within 1s");
}

#[test]
fn a_peer_that_starts_ten_seconds_late_is_waited_for() {
    let sim = game(3);
    let mut test = TestMatch::new(&sim, mashing(&sim, 1), 30, bad_link());
    test.peers.pop();
    (0..600).for_each(|_| test.tick());
    test.join(2, seated(&[0, 1, 2], 2), 0);
    test.finish_in_sync();
    assert!(test.peers.iter().all(|peer| peer.events.len() == 2));
}
