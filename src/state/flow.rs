//! The records of match flow.

use bytemuck::{Pod, Zeroable};

use super::{Flags, State};
use crate::base::ids::*;
use crate::data::catalog::{Mode, Tables};

/// The state of the match, in a game that has modes.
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
    /// Once `DECIDED` is set: the winning team's number plus one, or zero for a draw.
    pub winner: u16,
    /// The index, among the mode's phases, of the one to start next.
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

/// The size of the score table, which has room for every possible team.
pub(crate) const TEAMS: usize = 256;

/// One team's score. The table is sorted by team.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Score {
    pub points: i32,
    pub team: Team,
    pub spare: [u8; 3],
}

/// The most kills that the feed keeps.
pub(crate) const FEED_LENGTH: usize = 8;

/// One entry of the kill feed, which is kept oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Kill {
    pub frame: u32,
    pub killer: ActorId,
    pub victim: ActorId,
    pub spare: u32,
}

/// Match flow's record of one actor. An actor has one if it plays in the mode, has a pawn, or is
/// dead.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Life {
    /// The execution of the death ability, and the frame on which that started.
    pub death: Serial,
    pub died: u32,
    pub kills: u16,
    pub deaths: u16,
    pub pawn: Maybe<PawnId>,
    /// The actor's number among the players and bots.
    pub seat: u16,
    pub flags: Flags,
    /// The `PawnStage` that the actor has reached, or 0 if it has no body.
    pub stage: u16,
    pub killer: ActorId,
}

impl Life {
    /// The actor is a player or a bot of the mode.
    pub const SEATED: Flags = Flags(1);
    /// The mode spawned the actor, and despawns it on unloading.
    pub const OF_MODE: Flags = Flags(2);
    pub const DEATH_FINISHED: Flags = Flags(4);
    /// The actor has been asked to come back: `RESPAWNING` at a spawn point, `REVIVING` where it
    /// lies.
    pub const RESPAWNING: Flags = Flags(8);
    pub const REVIVING: Flags = Flags(16);
    /// The mode chose the actor's team, and clears it on unloading.
    pub const DEALT_TEAM: Flags = Flags(32);
}

/// An item that an actor carries, or the receipt for a set that match flow will take back.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Holding {
    pub receipt: Serial,
    /// The item, if this row is a carried item and not a receipt.
    pub item: Maybe<ItemId>,
    pub flags: Flags,
}

impl Holding {
    pub const FROM_MODE: Flags = Flags(1);
    pub const FROM_PAWN: Flags = Flags(2);
    pub const FROM_ITEM: Flags = Flags(4);
    pub const EQUIPPED: Flags = Flags(8);
    /// The item is to be equipped when match flow next runs.
    pub const WANTED: Flags = Flags(16);
}
