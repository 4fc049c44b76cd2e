//! Save games and characters, which outlive a change to the rules.

use rollgas::save::{Change, Character, Renames, SaveGame};

use crate::bytes::{RollgasBytes, file_error};
use crate::host::{Hooks, RollgasSim, outside_callback, owned, simulation};
use crate::memory::{array, create, put};
use crate::rules::{RollgasFile, RollgasRules, source_error};
use crate::sim::command_error;
use crate::status::{Fallible, RollgasStatus, guard};
use crate::values;

unsafe fn read_renames(file: Option<&RollgasFile>) -> Fallible<Renames> {
    let Some(file) = file else { return Ok(Renames::new()) };
    Renames::parse(&unsafe { file.read() }?).map_err(source_error)
}

/// Runs `load`, and gives its changes to a caller who has asked for them.
unsafe fn reporting<T>(
    out: *mut *mut RollgasBytes,
    load: impl FnOnce() -> Fallible<(T, Vec<Change>)>,
) -> Fallible<T> {
    if out.is_null() {
        return Ok(load()?.0);
    }
    unsafe { put(out, std::ptr::null_mut()) }?;
    let (loaded, changes) = load()?;
    let lines: String = changes.iter().map(|change| format!("{change}\n")).collect();
    unsafe { put(out, Box::into_raw(Box::new(RollgasBytes(lines.into_bytes())))) }?;
    Ok(loaded)
}

/// Writes a save game of the whole match. Unlike a snapshot, it still loads after the rules change.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_savegame_write(
    sim: Option<&RollgasSim>,
    out: *mut *mut RollgasBytes,
) -> RollgasStatus {
    let make = || SaveGame::of(simulation(sim)?).to_bytes().map(RollgasBytes).map_err(file_error);
    unsafe { create(out, make) }
}

/// Creates a match from a save game. `renames` is an optional TOML file that maps names in the save
/// to their names in the current rules. `changes` is optional too. It gets a line of text for each
/// thing that was changed to fit the current rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_savegame_load(
    rules: Option<&RollgasRules>,
    bytes: *const u8,
    length: usize,
    renames: Option<&RollgasFile>,
    changes: *mut *mut RollgasBytes,
    out: *mut *mut RollgasSim,
) -> RollgasStatus {
    let load = || {
        let catalog = outside_callback(rules, "rules")?.0.clone();
        let save =
            SaveGame::from_bytes(unsafe { array(bytes, length, "bytes") }?).map_err(file_error)?;
        let loader = save.loader::<Hooks>(catalog).renames(unsafe { read_renames(renames) }?);
        loader.load().map_err(file_error)
    };
    unsafe { create(out, || reporting(changes, load).map(RollgasSim::from)) }
}

/// Saves one player's actor as a character, to bring into another match. It is stored with names in
/// place of ids.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_character_write(
    sim: Option<&RollgasSim>,
    player: u32,
    out: *mut *mut RollgasBytes,
) -> RollgasStatus {
    let make = || {
        let character =
            Character::of(simulation(sim)?, values::player(player)?).ok_or_else(|| {
                RollgasStatus::Argument.because(format_args!("the match has no player {player}"))
            })?;
        character.to_bytes().map(RollgasBytes).map_err(file_error)
    };
    unsafe { create(out, make) }
}

/// Brings a saved character into the match, by queuing it as a player's command. The rules need
/// `seats.characters = true`. Online, call it before the first tick. `renames` and `changes` are as
/// for rollgas_savegame_load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_character_bring(
    sim: Option<&mut RollgasSim>,
    player: u32,
    bytes: *const u8,
    length: usize,
    renames: Option<&RollgasFile>,
    changes: *mut *mut RollgasBytes,
) -> RollgasStatus {
    let bring = || {
        let sim = &mut owned(sim)?.sim;
        let character =
            Character::from_bytes(unsafe { array(bytes, length, "bytes") }?).map_err(file_error)?;
        let (command, changes) = character
            .under::<Hooks>(sim.catalog(), &unsafe { read_renames(renames) }?)
            .map_err(file_error)?;
        Ok((sim.command(values::player(player)?, command).map_err(command_error)?, changes))
    };
    guard(|| unsafe { reporting(changes, bring) })
}
