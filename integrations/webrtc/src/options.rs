//! Where a room is, and what this peer wants there.

use std::net::Ipv6Addr;

use matchbox_socket::RtcIceServerConfig;
use rollgas::{Player, netplay::MAX_PLAYERS};

use crate::RoomError;

pub(crate) const MAX_NAME: usize = 64;

/// Which room to open, and whether to start, join or watch its match. The default is to start a
/// match of two players, with no STUN or TURN server.
#[derive(Clone)]
#[must_use]
pub struct RoomOptions {
    pub(crate) server: String,
    pub(crate) name: String,
    pub(crate) ice: RtcIceServerConfig,
    pub(crate) players: u8,
    pub(crate) empty: u8,
    pub(crate) visit: Option<Visit>,
}

/// What a peer wants of a match that has started.
#[derive(Clone)]
pub(crate) enum Visit {
    Join(Vec<Player>),
    Watch,
}

impl RoomOptions {
    /// The room `name` on a signalling server, such as `ws://127.0.0.1:3536`.
    pub fn new(server: impl Into<String>, name: impl Into<String>) -> Self {
        // matchbox's own default names public STUN servers.
        let ice = RtcIceServerConfig { urls: Vec::new(), username: None, credential: None };
        Self { server: server.into(), name: name.into(), ice, players: 2, empty: 0, visit: None }
    }

    /// Waits for this many peers, this one included. Each has one player.
    pub fn players(self, players: u8) -> Self {
        Self { players, ..self }
    }

    /// Adds empty seats after the players', for those who join later.
    pub fn empty_seats(self, empty: u8) -> Self {
        Self { empty, ..self }
    }

    /// Asks for these seats in the room's running match, in place of starting one.
    pub fn joining(self, seats: impl IntoIterator<Item = Player>) -> Self {
        Self { visit: Some(Visit::Join(seats.into_iter().collect())), ..self }
    }

    /// Asks to watch the room's running match from the present, in place of starting one.
    pub fn watching(self) -> Self {
        Self { visit: Some(Visit::Watch), ..self }
    }

    /// Adds a STUN or TURN server, such as `stun:example.org:3478`.
    pub fn ice_server(mut self, url: impl Into<String>) -> Self {
        self.ice.urls.push(url.into());
        self
    }

    /// Sets the user name and the password for every TURN server.
    pub fn turn_login(mut self, user: impl Into<String>, password: impl Into<String>) -> Self {
        (self.ice.username, self.ice.credential) = (Some(user.into()), Some(password.into()));
        self
    }

    pub(crate) fn url(&self) -> String {
        format!("{}/{}", self.server.trim_end_matches('/'), self.name)
    }

    pub(crate) fn check(&self) -> Result<(), RoomError> {
        if !is_server(&self.server) {
            return Err(RoomError::BadServer(self.server.clone()));
        }
        if self.name.len() > MAX_NAME || !is_made_of(&self.name, "-_") {
            return Err(RoomError::BadName(self.name.clone()));
        }
        let (players, empty) = (self.players, self.empty);
        if players == 0 || players.saturating_add(empty) > MAX_PLAYERS {
            return Err(RoomError::BadSize { players, empty });
        }
        let login = [&self.ice.username, &self.ice.credential];
        let has_login = login.iter().all(|it| it.as_ref().is_some_and(|it| !it.is_empty()));
        self.ice.urls.iter().try_for_each(|url| {
            check_ice_server(url, has_login)
                .map_err(|why| RoomError::BadIceServer { url: url.clone(), why })
        })
    }
}

fn is_server(url: &str) -> bool {
    let Some(("ws" | "wss", rest)) = url.split_once("://") else { return false };
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    is_host_and_port(authority) && (path.is_empty() || is_made_of(path, "-_.~/%"))
}

/// matchbox panics on a URL that WebRTC refuses, and only once a second peer has come.
fn check_ice_server(url: &str, has_login: bool) -> Result<(), &'static str> {
    let address = match url.split_once(':') {
        Some(("stun" | "stuns", address)) => address,
        Some(("turn" | "turns", _)) if !has_login => {
            return Err("a TURN server needs a user name and a password");
        }
        Some(("turn" | "turns", rest)) => ["?transport=udp", "?transport=tcp"]
            .iter()
            .find_map(|query| rest.strip_suffix(query))
            .unwrap_or(rest),
        _ => return Err("it must start with `stun:`, `stuns:`, `turn:` or `turns:`"),
    };
    is_host_and_port(address).then_some(()).ok_or("write it as `stun:example.org:3478`")
}

fn is_host_and_port(text: &str) -> bool {
    let is_port = |port: &str| is_made_of(port, "") && port.parse::<u16>().is_ok_and(|it| it > 0);
    let host = text.rsplit_once(':').filter(|it| is_port(it.1)).map_or(text, |it| it.0);
    match host.strip_prefix('[').and_then(|it| it.strip_suffix(']')) {
        Some(address) => address.parse::<Ipv6Addr>().is_ok(),
        None => is_made_of(host, "-_."),
    }
}

/// Whether `text` is one or more ASCII letters, digits and characters of `others`.
fn is_made_of(text: &str, others: &str) -> bool {
    !text.is_empty() && text.chars().all(|it| it.is_ascii_alphanumeric() || others.contains(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    const SERVER: &str = "ws://127.0.0.1:3536";

    #[test]
    fn no_ice_server_is_a_default() {
        assert_eq!(RoomOptions::new(SERVER, "a").ice.urls, [""; 0]);
    }

    #[test]
    fn a_name_cannot_change_the_url_that_it_is_put_in() {
        let (longest, too_long) = ("n".repeat(64), "n".repeat(65));
        for name in ["", "a b", "a/b", "..", "a?next=2", "a#b", "a%20", "é", "a\n", &too_long] {
            let error = RoomOptions::new(SERVER, name).check().unwrap_err();
            assert_eq!(error, RoomError::BadName(name.to_owned()));
            assert!(!error.to_string().contains('\n'));
        }
        for name in ["a", "Friday-night_2", &longest] {
            assert_eq!(RoomOptions::new(SERVER, name).check(), Ok(()));
        }
        assert_eq!(RoomOptions::new("wss://a.test/rooms/", "b").url(), "wss://a.test/rooms/b");
    }

    #[test]
    fn a_server_is_a_websocket_url() {
        for server in ["", "a.test", "http://a.test", "ws://", "ws://a:0", "ws://a:x", "ws://a/?b"]
        {
            let checked = RoomOptions::new(server, "a").check();
            assert_eq!(checked, Err(RoomError::BadServer(server.to_owned())));
        }
        for server in ["ws://localhost", "wss://a.test/rooms/", "ws://[::1]:3536", "ws://[::1]"] {
            assert_eq!(RoomOptions::new(server, "a").check(), Ok(()));
        }
    }

    #[test]
    fn an_ice_server_is_checked_before_it_is_needed() {
        let with = |url| RoomOptions::new(SERVER, "a").ice_server(url);
        for url in ["", "a.test", "stun://a.test", "stun:a:99999", "stun:a?transport=udp", "turn:a"]
        {
            assert!(matches!(with(url).check(), Err(RoomError::BadIceServer { .. })), "{url}");
        }
        assert_eq!(with("stun:a.test:3478").check(), Ok(()));
        assert_eq!(with("turn:a.test?transport=tcp").turn_login("me", "secret").check(), Ok(()));
        assert!(with("turn:a.test").turn_login("me", "").check().is_err());
    }

    #[test]
    fn a_room_has_a_player_and_at_most_eight_seats() {
        let with =
            |players, empty| RoomOptions::new(SERVER, "a").players(players).empty_seats(empty);
        for (players, empty) in [(0, 2), (9, 0), (4, 5), (255, 255)] {
            assert_eq!(with(players, empty).check(), Err(RoomError::BadSize { players, empty }));
        }
        assert_eq!(with(1, 7).check(), Ok(()));
    }
}
