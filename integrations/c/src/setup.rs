//! What a match starts from.

use std::ffi::c_char;

use rollgas::{Player, Setup};

use crate::memory::{create, required, text};
use crate::reentry::free;
use crate::status::{Fallible, RollgasStatus, guard};
use crate::values::{self, byte};

/// A match's set-up: its players, seed and mode. Every peer must start from the same one. The names
/// in it are checked when a match is created from it.
pub struct RollgasSetup(pub(crate) Setup);

impl RollgasSetup {
    fn seat(&self, player: u32) -> Fallible<Player> {
        let players = self.0.player_count();
        u8::try_from(player).ok().filter(|&it| it < players).map(Player).ok_or_else(|| {
            let why = format_args!("there is no player {player} among {players}, counted from 0");
            RollgasStatus::Argument.because(why)
        })
    }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_setup_new(
    players: u32,
    seed: u64,
    out: *mut *mut RollgasSetup,
) -> RollgasStatus {
    let make = || Ok(RollgasSetup(Setup::players(byte(players, u8::MAX, "players")?).seed(seed)));
    unsafe { create(out, make) }
}

#[unsafe(no_mangle)]
pub extern "C" fn rollgas_setup_free(setup: Option<Box<RollgasSetup>>) {
    free(setup);
}

/// Chooses a mode in place of the game's default.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_setup_mode(
    setup: Option<&mut RollgasSetup>,
    mode: *const c_char,
) -> RollgasStatus {
    guard(|| {
        let setup = required(setup, "setup")?;
        setup.0 = setup.0.clone().mode(unsafe { text(mode, "mode") }?);
        Ok(())
    })
}

/// Chooses a player's kind of actor, such as a character. Players count from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_setup_kind(
    setup: Option<&mut RollgasSetup>,
    player: u32,
    kind: *const c_char,
) -> RollgasStatus {
    guard(|| {
        let setup = required(setup, "setup")?;
        setup.0 = setup.0.clone().kind(setup.seat(player)?, unsafe { text(kind, "kind") }?);
        Ok(())
    })
}

/// Chooses a player's team, from 0 to 254.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_setup_team(
    setup: Option<&mut RollgasSetup>,
    player: u32,
    team: u32,
) -> RollgasStatus {
    guard(|| {
        let setup = required(setup, "setup")?;
        setup.0 = setup.0.clone().team(setup.seat(player)?, values::team(team)?);
        Ok(())
    })
}
