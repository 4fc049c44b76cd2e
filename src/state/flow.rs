//! The records of match flow.

use bytemuck::{Pod, Zeroable};

use super::{Flags, State};
use crate::base::ids::*;
use crate::data::catalog::{Mode, Tables};

/// There is one in a game that has modes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Match {
    /// The frame on which loading ends.
    pub loads_at: u32,
    /// The frames that have counted toward the time limit.
    pub clock: u32,
    pub mode: Maybe<ModeId>,
    /// The mode to change to, with `CHANGING`.
    pub next_mode: Maybe<ModeId>,
    pub flags: Flags,
    /// With `DECIDED`: one more than the winning team, or zero for a draw.
    pub winner: u16,
    /// The place, among the mode's phases, of the one to start next.
    pub next_phase: u16,
    pub spare: [u16; 3],
}

impl Match {
    pub const LOADED: Flags = Flags(1);
    pub const DECIDED: Flags = Flags(2);
    pub const CHANGING: Flags = Flags(4);
}

impl State {
    /// The mode, once it has loaded. The result borrows only the catalog, so a caller can keep it
    /// while the state changes.
    #[inline]
    pub fn loaded_mode<'a>(&self, catalog: &'a Tables) -> Option<&'a Mode> {
        let game = self.matches.first().filter(|it| it.flags.has(Match::LOADED))?;
        Some(&catalog.flow.modes[game.mode.get()?])
    }
}

/// There is room for the score of every number that a team can have.
pub(crate) const TEAMS: usize = 256;

/// In order of team.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Score {
    pub points: i32,
    pub team: Team,
    pub spare: [u8; 3],
}

/// The most kills that the feed keeps.
pub(crate) const FEED_LENGTH: usize = 8;

/// Oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Kill {
    pub frame: u32,
    pub killer: ActorId,
    pub victim: ActorId,
    pub spare: u32,
}

/// An actor has at most one: if it plays in the mode, has a pawn, or is dead.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Life {
    /// The execution of the death ability, and the frame on which that started.
    pub death: Serial,
    pub died: u32,
    pub kills: u16,
    pub deaths: u16,
    pub pawn: Maybe<PawnId>,
    /// Its place among the players and bots.
    pub seat: u16,
    pub flags: Flags,
    /// How far its pawn's chain has got, from 0 with no body to 4.
    pub stage: u16,
    pub killer: ActorId,
}

impl Life {
    /// It is a player or a bot.
    pub const SEATED: Flags = Flags(1);
    /// The mode spawned it, and takes it away again.
    pub const OF_MODE: Flags = Flags(2);
    pub const DEATH_FINISHED: Flags = Flags(4);
    /// It has been asked to come back: at a spawn point, or where it lies.
    pub const RESPAWNING: Flags = Flags(8);
    pub const REVIVING: Flags = Flags(16);
    /// The mode chose its team.
    pub const DEALT_TEAM: Flags = Flags(32);
}

/// An item that an actor carries, or the receipt for a set that match flow will take back.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Holding {
    pub receipt: Serial,
    /// Set only on a carried item.
    pub item: Maybe<ItemId>,
    pub flags: Flags,
}

impl Holding {
    pub const FROM_MODE: Flags = Flags(1);
    pub const FROM_PAWN: Flags = Flags(2);
    pub const FROM_ITEM: Flags = Flags(4);
    pub const EQUIPPED: Flags = Flags(8);
    /// It is to be equipped when match flow next runs.
    pub const WANTED: Flags = Flags(16);
}
