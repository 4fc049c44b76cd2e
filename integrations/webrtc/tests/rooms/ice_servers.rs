//! A room reaches for the STUN servers that it is given, and for no other.

use std::net::UdpSocket;

use crate::{Server, open, outcomes, wait_for};

/// Answers "no such name" to the next query that is waiting, and gives that query.
fn next_query(name_server: &UdpSocket) -> Option<Vec<u8>> {
    let mut buffer = [0; 512];
    let (length, from) = name_server.recv_from(&mut buffer).ok()?;
    let mut answer = buffer[..length].to_vec();
    answer[2..4].copy_from_slice(&[0x81, 0x83]);
    name_server.send_to(&answer, from).unwrap();
    Some(answer)
}

#[test]
#[ignore = "it needs the network that `check` makes, where it is the name server"]
fn no_name_is_looked_up_unless_a_server_is_given() {
    let name_server = UdpSocket::bind("127.0.0.1:53").unwrap();
    name_server.set_nonblocking(true).unwrap();
    let server = Server::start();
    assert!(outcomes(&mut open(&server.room("none"), 2)).iter().all(Result::is_ok));
    assert_eq!(next_query(&name_server), None);

    // This shows that a look-up would have been heard.
    let _rooms = open(&server.room("given").ice_server("stun:given.invalid:3478"), 2);
    let query = wait_for(|| next_query(&name_server));
    assert!(query[12..].starts_with(b"\x05given\x07invalid"), "{query:?}");
    std::thread::sleep(std::time::Duration::from_millis(200));
    while next_query(&name_server).is_some() {}
}
