//! Where the game's own types lie in the state: its `State`, then each player's set-up and input.

use bytemuck::{cast_slice, cast_slice_mut, from_bytes, from_bytes_mut};

use super::{Game, Plain};
use crate::base::ids::{Player, Slot};
use crate::state::{State, UserWord, UserWords};

const fn words<T>() -> usize {
    const { assert!(align_of::<T>() <= 8, "a game's types may be aligned to at most 8 bytes") };
    size_of::<T>().div_ceil(8)
}

pub(crate) fn user_words<G: Game>(players: u8) -> UserWords {
    UserWords { global: setup_at::<G>(Player(players)), per_actor: words::<G::ActorState>() }
}

pub(super) fn setup_at<G: Game>(player: Player) -> usize {
    words::<G::State>() + usize::from(player.0) * (words::<G::PlayerSetup>() + words::<G::Input>())
}

pub(super) fn input_at<G: Game>(player: Player) -> usize {
    setup_at::<G>(player) + words::<G::PlayerSetup>()
}

impl State {
    pub(super) fn user<T: Plain>(&self, at: usize) -> &T {
        from_bytes(&cast_slice(&self.user[at..])[..size_of::<T>()])
    }

    pub(super) fn user_mut<T: Plain>(&mut self, at: usize) -> &mut T {
        from_bytes_mut(&mut cast_slice_mut(&mut self.user[at..])[..size_of::<T>()])
    }

    pub(super) fn actor_user<T: Plain>(&self, slot: Slot) -> &T {
        from_bytes(&cast_slice(self.rows::<UserWord>(slot))[..size_of::<T>()])
    }

    pub(super) fn actor_user_mut<T: Plain>(&mut self, slot: Slot) -> &mut T {
        from_bytes_mut(&mut cast_slice_mut(self.rows_mut::<UserWord>(slot))[..size_of::<T>()])
    }
}
