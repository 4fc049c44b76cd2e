//! Rooms that give no session, and peers that come and go before one starts.

use std::net::TcpListener;

use rollgas_webrtc::{Room, RoomError, RoomOptions};

use crate::{Server, open, outcomes, wait_for};

fn error_of(options: RoomOptions) -> RoomError {
    outcomes(&mut open(&options, 1)).remove(0).unwrap_err()
}

#[test]
fn a_server_that_is_not_there_is_named() {
    let url = format!("ws://{}", TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap());
    let text = error_of(RoomOptions::new(&url, "a")).to_string();
    assert!(text.starts_with(&format!("cannot reach the signalling server {url}: ")), "{text}");
    assert!(text.contains("refused"), "{text}");
}

#[test]
fn a_server_that_never_answers_is_given_up_on() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let server = format!("ws://{}", silent.local_addr().unwrap());
    let cause = "no answer in 10 s".to_owned();
    assert_eq!(error_of(RoomOptions::new(&server, "a")), RoomError::Unreachable { server, cause });
}

#[test]
fn a_server_that_stops_ends_the_wait() {
    let server = Server::start();
    let (mut rooms, url) = (open(&server.room("a"), 1), server.url.clone());
    wait_for(|| (rooms[0].poll().unwrap().is_none() && rooms[0].waiting() == 1).then_some(()));
    drop(server);
    assert_eq!(outcomes(&mut rooms).remove(0).unwrap_err(), RoomError::ServerLost(url));
}

#[test]
fn of_three_who_come_at_once_one_finds_the_room_full_and_so_does_a_fourth() {
    let server = Server::start();
    let errors = |rooms: &mut [Room]| -> Vec<_> {
        outcomes(rooms).into_iter().filter_map(Result::err).collect()
    };
    let mut rooms = open(&server.room("busy"), 3);
    assert_eq!(errors(&mut rooms), [RoomError::Full("busy".to_owned())]);
    rooms.extend(open(&server.room("busy"), 1));
    assert_eq!(errors(&mut rooms), vec![RoomError::Full("busy".to_owned()); 2]);
}

#[test]
fn peers_that_expect_other_seats_are_told() {
    let server = Server::start();
    let mut rooms = [2, 3].map(|players| Room::open(server.room("a").players(players)).unwrap());
    let error = wait_for(|| rooms.iter_mut().find_map(|it| it.poll().err()));
    let either = [((2, 0), (3, 0)), ((3, 0), (2, 0))];
    assert!(either.map(|(ours, theirs)| RoomError::OtherSize { ours, theirs }).contains(&error));
}

#[test]
fn a_peer_that_gives_up_waiting_frees_its_place() {
    let server = Server::start();
    let options = server.room("a").players(3);
    let wait_until_there_are = |count, rooms: &mut [Room]| {
        wait_for(|| {
            rooms.iter_mut().for_each(|it| assert!(it.poll().unwrap().is_none()));
            rooms.iter().all(|it| it.waiting() == count).then_some(())
        });
    };
    let mut rooms = open(&options, 2);
    wait_until_there_are(2, &mut rooms);
    rooms.remove(0);
    wait_until_there_are(1, &mut rooms);
    rooms.extend(open(&options, 2));
    assert!(outcomes(&mut rooms).iter().all(Result::is_ok));
}
