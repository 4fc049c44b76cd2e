//! How the peers in a room agree on who plays. Nothing here touches the network.
//!
//! Peers connect in any order, so counting them could seat one peer in two matches. Instead each
//! starts as a leader, and a leader follows any with a lower id. A follower is bound until its
//! leader seats a match, leaves, or follows another. Only a leader hands out seats.

use std::collections::BTreeMap;

use matchbox_socket::PeerId;
use serde::{Deserialize, Serialize};

use crate::{RoomError, RoomOptions};

/// Starts every message. Change it when [`Status`] changes.
const PROTOCOL: &[u8] = b"rollgas room 1\n";

/// What a peer tells every other, over a reliable channel, whenever it changes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Status {
    /// `term` counts the times that `leader` has led, so that an old promise to it does not count.
    Waiting { size: (u8, u8), leader: PeerId, term: u32 },
    /// The peers that started the match, in the order of their seats.
    Playing(Vec<PeerId>),
    /// The peer takes no part in starting a match.
    Aside,
}

impl Status {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_extend(self, PROTOCOL.to_vec()).expect("a vector has room")
    }

    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes.strip_prefix(PROTOCOL)?).ok()
    }
}

/// The latest status of each other peer in the room.
pub(crate) type Others = BTreeMap<PeerId, Status>;

pub(crate) struct Seating {
    name: String,
    size: (u8, u8),
    me: PeerId,
    own_term: u32,
    /// The leader that this peer is bound to, which may be itself, and that leader's term.
    following: (PeerId, u32),
}

impl Seating {
    pub fn new(options: &RoomOptions, me: PeerId) -> Self {
        let (name, size) = (options.name.clone(), (options.players, options.empty));
        Self { name, size, me, own_term: 0, following: (me, 0) }
    }

    /// This peer's next status. Once it is `Playing`, it is final.
    pub fn update(&mut self, others: &Others) -> Result<Status, RoomError> {
        let players = usize::from(self.size.0);
        let mut matches = others.values().filter_map(|status| match status {
            Status::Playing(seats) => Some(seats),
            _ => None,
        });
        if let Some(seats) = matches.clone().find(|it| it.len() == players && it.contains(&self.me))
        {
            return Ok(Status::Playing(seats.clone()));
        }
        // A follower's leader may have seated it already, so only a free peer gives up.
        let (leader, term) = self.following;
        if leader != self.me && others.get(&leader) == Some(&self.waiting()) {
            return Ok(self.waiting());
        }
        if matches.next().is_some() {
            return Err(RoomError::Full(self.name.clone()));
        }

        let mut lowest = (self.me, term);
        for (&peer, status) in others {
            let &Status::Waiting { size, leader, term } = status else { continue };
            if size != self.size {
                return Err(RoomError::OtherSize { ours: self.size, theirs: size });
            }
            if leader == peer && peer < lowest.0 {
                lowest = (peer, term);
            }
        }
        if lowest.0 != self.me {
            self.following = lowest;
            return Ok(self.waiting());
        }
        self.own_term += u32::from(leader != self.me);
        self.following = (self.me, self.own_term);

        let waiting = self.waiting();
        let followers = others.iter().filter(|it| *it.1 == waiting).map(|it| *it.0);
        let seats: Vec<_> = [self.me].into_iter().chain(followers).take(players).collect();
        Ok(if seats.len() == players { Status::Playing(seats) } else { waiting })
    }

    fn waiting(&self) -> Status {
        Status::Waiting { size: self.size, leader: self.following.0, term: self.following.1 }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::VecDeque;

    use super::*;

    fn id(number: usize) -> PeerId {
        PeerId(uuid::Uuid::from_u128(number as u128))
    }

    fn seating(players: u8, me: usize) -> Seating {
        Seating::new(&RoomOptions::new("", "room").players(players), id(me))
    }

    /// Runs `count` peers, with each link delivering in order at its own random pace. The peer
    /// `quitter` leaves at a random moment. Gives the last status of each, or `None` for an error.
    fn run(
        players: u8,
        count: usize,
        quitter: Option<usize>,
        mut seed: u64,
    ) -> Vec<Option<Status>> {
        let mut random = |below: usize| {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 33) as usize % below
        };
        let mut peers: Vec<_> =
            (0..count).map(|me| (seating(players, me), Others::new())).collect();
        let mut statuses = vec![Some(Status::Aside); count];
        let mut links = vec![vec![VecDeque::new(); count]; count];
        let quits_on = random(100);
        for step in 0..4000 {
            let (me, from) = (random(count), random(count));
            let (seating, others) = &mut peers[me];
            if let Some(status) = links[from][me].pop_front().filter(|_| from != me) {
                others.insert(id(from), status);
            }
            let next = match &statuses[me] {
                None | Some(Status::Playing(_)) => continue,
                _ if quitter == Some(me) && step >= quits_on => None,
                _ => seating.update(others).ok(),
            };
            if next != statuses[me] {
                let told = next.clone().unwrap_or(Status::Aside);
                links[me].iter_mut().for_each(|link| link.push_back(told.clone()));
                statuses[me] = next;
            }
        }
        statuses
    }

    #[test]
    fn in_any_order_of_messages_each_seated_peer_has_its_leaders_seats() {
        for seed in 0..600 {
            let (players, extra) = (2 + seed as u8 % 3, seed as usize / 3 % 3);
            let count = usize::from(players) + extra;
            let quitter = (extra > 0 && seed % 2 == 0).then_some(seed as usize / 18 % count);
            let statuses = run(players, count, quitter, seed);
            let mut seated = 0;
            for status in statuses.iter().flatten() {
                let Status::Playing(seats) = status else { panic!("seed {seed}: {statuses:?}") };
                assert_eq!(seats.len(), usize::from(players));
                for peer in (0..count).filter(|&it| seats.contains(&id(it)) && Some(it) != quitter)
                {
                    assert_eq!(statuses[peer].as_ref(), Some(status), "seed {seed}");
                }
                seated += 1;
            }
            assert!(seated > 0, "seed {seed}");
        }
    }

    #[test]
    fn a_promise_from_before_the_leader_followed_another_does_not_count() {
        let waiting = |leader, term| Status::Waiting { size: (2, 0), leader: id(leader), term };
        let mut peer = seating(2, 1);
        let mut others = Others::from([(id(0), waiting(0, 0)), (id(2), waiting(1, 0))]);
        assert_eq!(peer.update(&others), Ok(waiting(0, 0)));
        others.remove(&id(0));
        assert_eq!(peer.update(&others), Ok(waiting(1, 1)));
        others.insert(id(2), waiting(1, 1));
        assert_eq!(peer.update(&others), Ok(Status::Playing(vec![id(1), id(2)])));
    }

    #[test]
    fn a_message_that_is_cut_short_or_foreign_is_not_read() {
        let status = Status::Playing(vec![id(1), id(2)]);
        let bytes = status.to_bytes();
        assert_eq!(Status::from_bytes(&bytes), Some(status));
        assert!((0..bytes.len()).all(|end| Status::from_bytes(&bytes[..end]).is_none()));
        assert_eq!(Status::from_bytes(&bytes[1..]), None);
    }
}
