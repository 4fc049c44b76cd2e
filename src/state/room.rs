//! How much memory a state sets aside at the start.
//!
//! With no `[limits]` it is none, and tables grow as they fill. With them it is enough for the
//! fullest state that they allow, so that no step allocates.

use super::{Follower, Globals, LISTS, Row, Schema, Sizes, TABLES};
use crate::base::ids::Player;
use crate::data::catalog::Tables;
use crate::data::rules::Limits;

/// The sizes, in words, of the game's own types.
#[derive(Clone, Copy, Default)]
pub(crate) struct UserWords {
    pub global: usize,
    pub per_actor: usize,
    pub input: usize,
    pub setup: usize,
    pub players: u8,
}

impl UserWords {
    /// The words of every player's set-up and input.
    pub fn seats(self) -> usize {
        self.setup_at(Player(self.players))
    }

    /// Where a player's set-up starts in the table of seats.
    #[inline]
    pub fn setup_at(self, player: Player) -> usize {
        usize::from(player.0) * (self.setup + self.input)
    }

    /// Where a player's input starts in the table of seats.
    #[inline]
    pub fn input_at(self, player: Player) -> usize {
        self.setup_at(player) + self.setup
    }
}

pub(crate) struct Reservation<'a> {
    limits: Sizes<'a>,
    reserved: Option<Sizes<'a>>,
    pub slots: usize,
    /// The most words in all actors' lists.
    pub heap_words: usize,
    /// The most words in one actor's lists.
    pub block_words: usize,
}

impl<'a> Reservation<'a> {
    pub(super) fn none(catalog: &'a Tables, user: UserWords) -> Self {
        let limits = Sizes::new(catalog, catalog.limits, user);
        Self { limits, reserved: None, slots: 0, heap_words: 0, block_words: 0 }
    }

    pub fn of(catalog: &'a Tables, user: UserWords) -> Self {
        let Some(room) = catalog.reserved else { return Self::none(catalog, user) };
        let limits = Sizes::new(catalog, catalog.limits, user);
        // An effect or an execution can start before the one that it replaces has gone.
        let (effects, executions) = (room.effects + 1, room.executions + 1);
        let reserved = Sizes { limits: Limits { effects, executions, ..room }, ..limits };
        let words = |list: &Schema| (list.limit.1)(&reserved) * list.row_words;
        let most_followers = words(&LISTS[Follower::LIST]);
        let own = LISTS.iter().map(words).sum::<usize>() - most_followers;
        // One actor can be followed by all, but there is only one follower for each effect.
        let mut modifiers = catalog.effects.values().flat_map(|effect| &effect.modifiers);
        let follows = usize::from(modifiers.any(|modifier| modifier.follows_source));
        let slots = usize::from(room.actors) + 1;
        Self {
            heap_words: slots
                .saturating_mul(own + follows * usize::from(effects) * Follower::WORDS),
            block_words: own + follows * most_followers,
            limits,
            reserved: Some(reserved),
            slots,
        }
    }

    fn reserved_rows(&self, table: &Schema) -> usize {
        self.reserved.as_ref().map_or(0, table.limit.1)
    }

    pub(super) fn tables(&self) -> Globals {
        Globals::new(|table| [(table.limit.1)(&self.limits), self.reserved_rows(table)])
    }

    /// An estimate of the bytes that are set aside. The heap has two buffers, and a queue holds
    /// three times its limit while it is served.
    pub fn bytes(&self) -> u64 {
        let words = TABLES.iter().map(|it| self.reserved_rows(it) as u64 * it.row_words as u64);
        8 * (2 * (self.heap_words as u64 + self.block_words as u64) + 3 * words.sum::<u64>())
    }
}
