//! Who has which seats. It changes only as frames are completed, so it is the same on every peer.

use serde::{Deserialize, Serialize};

use crate::base::ids::Player;
use crate::netplay::identity::PublicKey;
use crate::netplay::limits::MAX_PLAYERS;
use crate::netplay::secure::PeerId;

/// The most frames between a seat's being granted and its first input.
pub(super) const MAX_LEAD: u32 = 240;

/// A set of players, with one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(in crate::netplay) struct Seats(pub u8);

impl Seats {
    pub fn all(players: u8) -> Self {
        Self(u8::MAX.checked_shr(8_u32.saturating_sub(players.into())).unwrap_or(0))
    }

    pub fn with(self, player: Player) -> Self {
        Self(self.0 | 1_u8.checked_shl(player.0.into()).unwrap_or(0))
    }

    pub fn players(self) -> impl Iterator<Item = Player> + Clone {
        (0..MAX_PLAYERS).map(Player).filter(move |&it| self.contains(it))
    }

    pub fn first(self) -> Option<Player> {
        self.players().next()
    }

    pub fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub fn contains(self, player: Player) -> bool {
        self.overlaps(Self::default().with(player))
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether these are some of the seats of a match of `players`, and at least one.
    pub fn fit(self, players: u8) -> bool {
        self.0 != 0 && self.0 & !Self::all(players).0 == 0
    }
}

/// Identifies a member from when it joins until it leaves. A peer that rejoins gets a new id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct MemberId(pub u32);

/// The key that each seat is kept for.
pub(in crate::netplay) type Owners = [Option<PublicKey>; MAX_PLAYERS as usize];

pub(in crate::netplay) type Missing = Vec<(PublicKey, Seats)>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Member {
    pub id: MemberId,
    pub peer: PeerId,
    pub seats: Seats,
    /// The first frame with its input, and the first without, once that is settled.
    pub from: u32,
    pub until: Option<u32>,
    pub is_founder: bool,
    /// Whether its seats count towards a result. A newcomer's count once a majority has seen it
    /// take them, so that one side of a split cannot make itself a majority by letting people in.
    pub counts: bool,
    /// Whether it is dropped without a majority, and so is `missing` afterwards.
    pub is_contested: bool,
    pub kicked_by: Seats,
    /// The offset in its stream of the record for the roster's frame, and the row before that
    /// record.
    pub offset: u64,
    pub row: Vec<u8>,
}

impl Member {
    pub fn plays_on(&self, frame: u32) -> bool {
        self.from <= frame && self.until.is_none_or(|until| frame < until)
    }

    /// Whether it was there from the start, or its input has been played before `frame`.
    pub fn has_sat_down(&self, frame: u32) -> bool {
        self.is_founder || self.from < frame
    }

    /// Its votes on a result.
    pub fn weight(&self) -> u32 {
        if self.counts { self.seats.count() } else { 0 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Roster {
    /// The first frame for which some seat's input is not yet known.
    pub frame: u32,
    pub members: Vec<Member>,
    pub owners: Owners,
    /// Those that were lost without a majority. They may be playing on elsewhere, so their seats
    /// count against every result until they come back.
    pub missing: Missing,
    /// How many members have been cut. Peers with different counts may have different states.
    pub cuts: u32,
    next_id: u32,
}

impl Roster {
    /// The roster of a match that starts on `frame`. Every peer must list the founders in one order.
    pub fn founded(
        frame: u32,
        founders: &[(PeerId, Seats)],
        owners: Owners,
        missing: Missing,
        input_size: usize,
    ) -> Self {
        let mut roster = Self { frame, members: Vec::new(), owners, missing, cuts: 0, next_id: 0 };
        founders.iter().for_each(|&(peer, seats)| _ = roster.add(peer, seats, frame, input_size));
        roster.members.iter_mut().for_each(|it| (it.is_founder, it.counts) = (true, true));
        for &(peer, seats) in founders {
            seats.players().for_each(|it| roster.owners[usize::from(it.0)] = Some(peer.key));
        }
        roster
    }

    pub fn add(&mut self, peer: PeerId, seats: Seats, from: u32, input_size: usize) -> &Member {
        self.members.push(Member {
            id: MemberId(self.next_id),
            peer,
            seats,
            from,
            until: None,
            is_founder: false,
            counts: false,
            is_contested: false,
            kicked_by: Seats::default(),
            offset: 0,
            row: vec![0; seats.count() as usize * input_size],
        });
        self.next_id = self.next_id.wrapping_add(1);
        &self.members[self.members.len() - 1]
    }

    pub fn member(&self, id: MemberId) -> Option<&Member> {
        self.members.iter().find(|it| it.id == id)
    }

    pub fn member_mut(&mut self, id: MemberId) -> Option<&mut Member> {
        self.members.iter_mut().find(|it| it.id == id)
    }

    pub fn member_of(&self, peer: PeerId) -> Option<&Member> {
        self.members.iter().find(|it| it.peer == peer)
    }

    /// The members that have, or are about to have, any of these seats.
    pub fn holders(&self, seats: Seats) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(move |it| it.seats.overlaps(seats))
    }

    pub fn missing_weight(&self) -> u32 {
        self.missing.iter().map(|it| it.1.count()).sum()
    }

    /// Whether a roster that another peer has sent is one that a match could have on `frame`.
    pub fn is_valid(&self, frame: u32, players: u8, input_size: usize) -> bool {
        let is_valid = |it: &Member| {
            let clashes = |other: &&Member| {
                other.id == it.id || other.peer == it.peer || other.seats.overlaps(it.seats)
            };
            it.seats.fit(players)
                && self.members.iter().filter(clashes).count() == 1
                && it.id.0 < self.next_id
                && it.row.len() == it.seats.count() as usize * input_size
                && it.from <= frame + MAX_LEAD
                && it.until.is_none_or(|until| until >= frame)
                && it.offset < 1 << 48
        };
        self.frame == frame
            && (1..=players.into()).contains(&self.members.len())
            && self.missing.len() <= 2 * usize::from(MAX_PLAYERS)
            && self.members.iter().all(is_valid)
    }
}
