//! What befalls a soak's match.
//!
//! In a *mild* match the faults come one at a time, and none outlasts 10 s, so nobody may be
//! dropped who has not left. In a *harsh* one they overlap, and outlast the timeout.

use std::collections::BTreeMap;

use rollgas::{
    Frames, Player,
    netplay::{Conditions, Identity, JoinRefusal, NetError, Session},
};

use super::{Dice, Totals};
use crate::{game::mark, harness::*};

const SECOND: u32 = 60;
/// A match hangs if no peer confirms a frame or finishes for this long after its last fault.
const HANG: u32 = 90 * SECOND;

#[derive(Clone, Copy, Debug)]
enum Fault {
    Pause,
    OneWayLink,
    Deafness,
    Split,
    Goodbye,
    Crash,
    Join,
    LiveSpectator,
    NewAddress,
}

enum Remedy {
    Resume(Identity),
    Mend(Vec<u8>, Vec<u8>),
}

pub struct Faults {
    dice: Dice,
    link: Conditions,
    players: u8,
    pub is_harsh: bool,
    plays_on: bool,
    tick: u32,
    next_fault: u32,
    next_address: u8,
    remedies: Vec<(u32, Remedy)>,
    /// The key that last had each seat.
    owners: BTreeMap<Player, Identity>,
    /// How many commands have been given, which numbers them.
    commands: i32,
    /// How many players have been made to leave.
    pub departures: usize,
    /// A line for each fault, to show if the match breaks a law.
    pub log: Vec<String>,
    /// What the peers that are gone had announced.
    pub past_results: Vec<super::laws::Announced>,
}

impl Faults {
    pub fn new(mut dice: Dice, link: Conditions, players: u8) -> Self {
        let is_harsh = dice.below(2) == 0;
        let plays_on = is_harsh && dice.below(3) == 0;
        let (remedies, owners, commands, departures, past_results) = Default::default();
        Self {
            dice,
            link,
            players,
            is_harsh,
            plays_on,
            tick: 0,
            next_fault: 0,
            next_address: 10,
            remedies,
            owners,
            commands,
            departures,
            log: vec![format!("harsh: {is_harsh}, playing on: {plays_on}")],
            past_results,
        }
    }

    pub fn configure(&mut self, session: Session<u8>) -> Session<u8> {
        let window = self.dice.pick(&[0, 1, 4, 8, 8, 8, 8, 8, 12, 12, 20, 32]);
        let session = session.max_prediction(Frames(window));
        if self.plays_on { session.play_on_after(2000 * MS) } else { session }
    }

    /// Plays the match to its end on every peer.
    pub fn play(&mut self, test: &mut TestMatch, totals: &mut Totals) {
        test.run_until(|it| it.peers.iter().all(|peer| !peer.events.is_empty()));
        for netplay in test.peers.iter().map(|it| &it.netplay) {
            self.owners.extend(
                netplay.local_players().iter().map(|&it| (it, netplay.identity().unwrap().clone())),
            );
        }
        let (mut progress, mut since) = (Vec::new(), 0);
        while !test.peers.iter().all(|it| it.netplay.is_finished()) {
            self.tick += 1;
            self.heal(test);
            self.use_menus(test, totals);
            let is_playing = |it: &Peer| it.sim.frame() < test.end() && is_seated(it);
            if self.tick >= self.next_fault
                && self.next_address < EMPTY - 1
                && test.peers.iter().any(is_playing)
            {
                self.strike(test, totals);
            }
            if let Some(error) = test.try_tick() {
                let is_late =
                    matches!(error, NetError::NotAdmitted { refusal: JoinRefusal::MatchOver, .. });
                let is_of_joining = matches!(
                    error,
                    NetError::NotAdmitted { .. }
                        | NetError::NoAnswer { .. }
                        | NetError::BadState(_)
                );
                assert!(is_late || (self.is_harsh && is_of_joining), "{error}");
                totals.add("joins that failed", 1);
            }
            let now: Vec<_> = test
                .peers
                .iter()
                .map(|it| (it.netplay.unconfirmed().0, it.netplay.is_finished()))
                .collect();
            if now != progress {
                (progress, since) = (now, self.tick);
            }
            assert!(self.tick < since + HANG, "the match hangs at {progress:?}");
        }
    }

    fn heal(&mut self, test: &mut TestMatch) {
        for (_, remedy) in self.remedies.extract_if(.., |it| it.0 <= self.tick) {
            match remedy {
                Remedy::Mend(some, others) => test.set_links(&some, &others, self.link),
                Remedy::Resume(key) => {
                    let paused =
                        test.peers.iter_mut().filter(|it| it.netplay.identity() == Some(&key));
                    paused.for_each(|it| it.is_paused = false);
                }
            }
        }
    }

    /// Gives commands and changes input delays.
    fn use_menus(&mut self, test: &mut TestMatch, totals: &mut Totals) {
        for peer in test.peers.iter_mut().filter(|it| is_seated(it) && !it.is_paused) {
            let player = peer.netplay.local_players()[0];
            if self.dice.below(40) == 0 && peer.sim.command(player, mark(self.commands)).is_ok() {
                peer.given.push((peer.sim.frame(), mark(self.commands)));
                self.commands += 1;
            }
            if self.dice.below(400) == 0 {
                let [least, most] =
                    self.dice.pick(&[[0, 0], [0, 0], [1, 1], [3, 3], [16, 16], [0, 8], [2, 16]]);
                peer.netplay.set_input_delay_by_ping(Frames(least)..=Frames(most)).unwrap();
                totals.add("changes of delay", 1);
            }
        }
    }

    fn strike(&mut self, test: &mut TestMatch, totals: &mut Totals) {
        use Fault::*;
        let seated: Vec<_> =
            (0..test.peers.len()).filter(|&at| is_seated(&test.peers[at])).collect();
        let is_coming = |it: &Peer| !(it.netplay.is_finished() || is_seated(it) || is_watching(it));
        if !self.is_harsh && test.peers.iter().any(is_coming) {
            return self.next_fault = self.tick + 2 * SECOND;
        }
        let fault = self.dice.pick(&[
            Pause,
            OneWayLink,
            Deafness,
            Split,
            Goodbye,
            Crash,
            Join,
            Join,
            Join,
            LiveSpectator,
            NewAddress,
        ]);
        let (victim, longest) = (self.dice.pick(&seated), if self.is_harsh { 25 } else { 10 });
        let longest = self.dice.pick(&[1, 3, longest]);
        let mut length = self.dice.below(longest * SECOND);
        let (address, all) = (
            test.peers[victim].address,
            test.peers.iter().map(|it| it.address).collect::<Vec<_>>(),
        );
        let frame = test.peers[victim].sim.frame();
        match fault {
            Pause => {
                test.peers[victim].is_paused = true;
                let key = test.peers[victim].netplay.identity().unwrap().clone();
                self.remedies.push((self.tick + length, Remedy::Resume(key)));
            }
            OneWayLink | Deafness | Split => {
                let (from, to) = match fault {
                    OneWayLink => (vec![address], vec![self.dice.pick(&all)]),
                    Deafness => (all, vec![address]),
                    _ => all.into_iter().partition(|_| self.dice.below(2) == 0),
                };
                test.set_routes(&from, &to, cut());
                if let Split = fault {
                    test.set_routes(&to, &from, cut());
                }
                self.log.push(format!("cut from {from:?} to {to:?}:"));
                self.remedies.push((self.tick + length, Remedy::Mend(from, to)));
            }
            Goodbye | Crash if seated.len() > 1 => {
                let peer =
                    if let Crash = fault { test.crash(victim) } else { test.peers.remove(victim) };
                self.past_results.push(super::laws::Announced::by(&peer));
                self.departures += 1;
                // A goodbye can be lost too.
                length = if self.is_harsh { length } else { 18 * SECOND };
            }
            Join if self.send_newcomer(test, &seated) => length = 0,
            LiveSpectator if test.peers.len() < 10 => {
                test.arrive(self.new_address(), Session::watching_live(address));
                length = 0;
            }
            NewAddress => {
                test.peers[victim].address = self.new_address();
                test.network.change_address(address, test.peers[victim].address);
                length = 0;
            }
            _ => return,
        }
        totals.add(&format!("faults: {fault:?}"), 1);
        self.log.push(format!(
            "tick {}, frame {frame}: {fault:?} at {address} for {length}",
            self.tick
        ));
        let calm = if self.is_harsh { 0 } else { length + 3 * SECOND };
        self.next_fault = self.tick + calm + self.dice.below(6 * SECOND);
    }

    /// Has a peer ask for a seat that no peer has, with its owner's key if it has an owner.
    fn send_newcomer(&mut self, test: &mut TestMatch, seated: &[usize]) -> bool {
        let is_at = |player, peer: &Peer| {
            !peer.netplay.is_finished() && peer.netplay.local_players() == [player]
        };
        let free: Vec<_> = (0..self.players)
            .map(Player)
            .filter(|&it| !test.peers.iter().any(|peer| is_at(it, peer)))
            .collect();
        if free.is_empty() {
            return false;
        }
        let player = self.dice.pick(&free);
        let mut contacts: Vec<_> = seated.iter().map(|&at| test.peers[at].address).collect();
        contacts.rotate_left(self.dice.below(seated.len() as u32) as usize);
        contacts.truncate(self.dice.pick(&[1, 8]));
        let key =
            self.owners.entry(player).or_insert_with(|| Identity::generate().unwrap()).clone();
        let session = self.configure(Session::joining([player], contacts).identity(key));
        test.arrive(self.new_address(), session);
        true
    }

    fn new_address(&mut self) -> u8 {
        self.next_address += 1;
        self.next_address
    }
}

/// Whether a peer has a player in a match that goes on.
fn is_seated(peer: &Peer) -> bool {
    let has_sat_down = peer.is_founder || peer.has_joined();
    has_sat_down && !peer.netplay.is_finished() && !peer.netplay.local_players().is_empty()
}

fn is_watching(peer: &Peer) -> bool {
    peer.netplay.local_players().is_empty() && !peer.events.is_empty()
}
