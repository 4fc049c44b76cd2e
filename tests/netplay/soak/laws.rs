//! What must hold at the end of a soak's match. Each peer's audit has checked its frames and cues.

use rollgas::{
    Checksum, Frame, MatchResult,
    ledger::Change,
    netplay::{Ending, Event},
};

use super::{Totals, faults::Faults};
use crate::harness::*;

/// The most frames for which a command waits behind others and the input delay.
const COMMAND_WAIT: u32 = 300;

/// The results that a peer has announced as final, and the states that it has confirmed.
pub struct Announced {
    results: Vec<(Frame, MatchResult)>,
    first: Frame,
    checksums: Vec<Checksum>,
}

impl Announced {
    pub fn by(peer: &Peer) -> Self {
        check_peer(peer);
        let checksums = peer.confirmed().iter().map(|it| it.1).collect();
        Self { results: peer.decided(), first: peer.audit().first, checksums }
    }

    fn checksum(&self, frame: Frame) -> Option<&Checksum> {
        self.checksums.get(frame.0.checked_sub(self.first.0)? as usize)
    }

    /// Whether the match that gave this peer its last final result had all of `other`'s earlier ones.
    fn agrees_with(&self, other: &Self) -> bool {
        let Some(&(last, _)) = self.results.last() else { return true };
        let earlier = other.results.iter().filter(|it| (self.first..=last).contains(&it.0));
        earlier.map(|it| it.0).all(|frame| self.checksum(frame) == other.checksum(frame))
    }
}

fn check_peer(peer: &Peer) {
    let desync = peer.events.iter().find(|it| matches!(it, Event::Desync { .. }));
    assert_eq!(desync, None, "at address {}", peer.address);
    assert!(peer.decided().iter().all(|it| peer.audit().results.contains(it)));

    let Some(&player) = peer.netplay.local_players().first() else { return };
    // A newcomer that is sent an old state also sees its seat's earlier owners join.
    let since = peer.joins().iter().rfind(|it| it.0 == player.0).map_or(u32::MAX, |it| it.1);
    let since = Frame(if peer.is_founder { 0 } else { since });
    let played = peer.audit().commands.iter().filter(|it| it.1 == player && it.0 >= since);
    let count = played.clone().count();
    assert!(
        played.map(|it| &it.2).eq(peer.given.iter().map(|it| &it.1).take(count)),
        "commands are out of order"
    );
    let waiting = peer.given.get(count).map(|it| it.0.0 + COMMAND_WAIT);
    assert!(waiting.is_none_or(|due| due > peer.netplay.unconfirmed().0), "a command was lost");
}

pub fn check(test: &TestMatch, faults: &Faults, totals: &mut Totals) {
    let announced: Vec<_> = test.peers.iter().map(Announced::by).collect();
    let all = || announced.iter().chain(&faults.past_results);
    assert!(all().all(|one| all().all(|other| one.agrees_with(other))), "a second winner");

    let is_player = |it: &&Peer| !it.netplay.local_players().is_empty();
    let players: Vec<_> = test.peers.iter().filter(is_player).collect();
    if !faults.is_harsh {
        for peer in &players {
            assert_eq!(peer.sim.checksum(), players[0].sim.checksum(), "the match has split");
            assert_eq!(peer.sim.frame(), test.end(), "{:?}", peer.netplay.ending());
            assert!(peer.disconnects().len() <= faults.departures, "a player was dropped");
        }
        let replay = |peer: &Peer| peer.netplay.replay(&peer.sim).unwrap();
        let [oldest, newest] = [players[0], players[players.len() - 1]];
        assert!(players.iter().all(|it| it.netplay.ending() == oldest.netplay.ending()));
        assert!(replay(oldest) == replay(newest), "the replays differ");
        totals.add("mild matches", 1);
    }

    for peer in &test.peers {
        let ending: Ending = peer.netplay.ending().unwrap();
        totals.add(&format!("endings: {}", ending.name()), 1);
        totals.add("rollbacks", peer.netplay.stats().rollbacks());
        totals.add("joins", peer.has_joined() && !peer.is_founder);
        let count = |change| peer.notices.iter().filter(|it| it.change == change).count();
        totals.add("cues confirmed", count(Change::Confirmed));
        totals.add("cues cancelled", count(Change::Cancelled));
    }
    let longest = |measure: fn(&Peer) -> u64| test.peers.iter().map(measure).max().unwrap_or(0);
    totals.add("frames", longest(|it| it.netplay.unconfirmed().0.into()));
    totals.add("hits", longest(|it| it.audit().hits));
    totals.add("commands", longest(|it| it.audit().commands.len() as u64));
}
