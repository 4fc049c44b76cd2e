//! Reading what a HUD shows: bars, items, prompts, combos, lives, phases and the kill feed.

use crate::actors::find;
use crate::host::{RollgasSim, view};
use crate::memory::{put, put_list, put_record};
use crate::status::{RollgasStatus, guard};
use crate::values::*;

/// One of `game.bars`, for one actor.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasBar {
    pub value: RollgasNum,
    /// The attribute's upper bound, if `has_max`.
    pub max: RollgasNum,
    pub attribute: RollgasId,
    pub has_max: bool,
    pub reserved: [u8; 3],
}

/// An item that an actor carries.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasItem {
    /// The progress of a reload, from 0 to 1, if `reloading`.
    pub reload: RollgasNum,
    pub item: RollgasId,
    /// The rounds that are loaded, if `has_magazine`.
    pub magazine: u32,
    /// The spare rounds, if `has_reserve`.
    pub reserve: u32,
    pub equipped: bool,
    pub has_magazine: bool,
    pub has_reserve: bool,
    pub reloading: bool,
}

/// The prompt to show for the interactable that an actor would use now.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasPrompt {
    pub icon: RollgasText,
    pub name: RollgasText,
    pub description: RollgasText,
    /// The verb, such as "Open".
    pub action: RollgasText,
    pub thing: RollgasActorId,
    pub reserved: u32,
}

/// A combo: what one attacker has done to a body since that body could last act.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasCombo {
    pub attacker: RollgasActorId,
    pub hits: u32,
    /// The moves so far. One move may hit several times.
    pub moves: u32,
}

/// An actor's kills, deaths and respawn time.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasLife {
    /// The actor's number among the mode's players and bots, or -1.
    pub seat: i32,
    pub pawn: RollgasId,
    pub kills: u32,
    pub deaths: u32,
    /// The killer, while the actor is dead.
    pub killer: RollgasActorId,
    /// The frames until the actor respawns, or ROLLGAS_FOREVER if it is not waiting to.
    pub respawns_in: u32,
}

/// A line of the kill feed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasKill {
    pub frame: u32,
    pub killer: RollgasActorId,
    pub victim: RollgasActorId,
}

/// A running phase of the match.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasPhase {
    /// A different handle means that the phase has started again.
    pub execution: RollgasHandle,
    pub tag: RollgasId,
    pub ability: RollgasId,
    pub elapsed: u32,
    /// The frames left of its `duration`, or ROLLGAS_FOREVER.
    pub remaining: u32,
}

/// Lists the bars in `game.bars` whose attributes the actor has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_bars(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasBar,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = find(sim, actor)?.bars().map(|it| RollgasBar {
            value: it.value.to_bits(),
            max: it.max.unwrap_or_default().to_bits(),
            attribute: id(it.attribute),
            has_max: it.max.is_some(),
            reserved: [0; 3],
        });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Lists the items that an actor carries, in the order that they were given.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_items(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasItem,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = find(sim, actor)?.items().map(|it| RollgasItem {
            reload: it.reload.unwrap_or_default().to_bits(),
            item: id(it.item),
            magazine: it.magazine.unwrap_or(0),
            reserve: it.reserve.unwrap_or(0),
            equipped: it.equipped,
            has_magazine: it.magazine.is_some(),
            has_reserve: it.reserve.is_some(),
            reloading: it.reload.is_some(),
        });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Reads an actor's interaction prompt. Returns ABSENT if there is nothing for the actor to use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_prompt(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasPrompt,
    size: usize,
) -> RollgasStatus {
    guard(|| {
        let record = find(sim, actor)?.prompt().map(|it| RollgasPrompt {
            icon: it.icon.into(),
            name: it.name.into(),
            description: it.description.into(),
            action: it.action.into(),
            thing: it.thing.to_bits(),
            reserved: 0,
        });
        unsafe { put_record(out, size, record) }
    })
}

/// Lists the combos that an actor is being hit by.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_combos(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasCombo,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = find(sim, actor)?.combos().map(|it| RollgasCombo {
            attacker: it.attacker.to_bits(),
            hits: it.hits.into(),
            moves: it.moves.into(),
        });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Reads an actor's kills and deaths. Returns ABSENT unless the actor plays in the mode, has a pawn
/// or has died.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_life(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasLife,
    size: usize,
) -> RollgasStatus {
    guard(|| {
        let record = find(sim, actor)?.life().map(|it| RollgasLife {
            seat: it.seat.map_or(-1, i32::from),
            pawn: maybe_id(it.pawn),
            kills: it.kills.into(),
            deaths: it.deaths.into(),
            killer: maybe_actor(it.killer),
            respawns_in: frames_or_forever(it.respawns_in),
        });
        unsafe { put_record(out, size, record) }
    })
}

/// Reads the input that an actor's player or AI is holding.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_pad(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasPad,
    size: usize,
) -> RollgasStatus {
    guard(|| {
        let record = Some(find(sim, actor)?.pad().into());
        unsafe { put_record(out, size, record) }
    })
}

/// Gets the speed of an actor's clock: 1 normally, and less in slow motion.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_time_rate(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasNum,
) -> RollgasStatus {
    guard(|| unsafe { put(out, find(sim, actor)?.time_rate().to_bits()) })
}

/// Lists the last eight deaths, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_kill_feed(
    sim: Option<&RollgasSim>,
    out: *mut RollgasKill,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = view(sim)?.kill_feed().map(|it| RollgasKill {
            frame: it.frame.0,
            killer: maybe_actor(it.killer),
            victim: it.victim.to_bits(),
        });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Lists the match's running phases, outermost first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_phases(
    sim: Option<&RollgasSim>,
    out: *mut RollgasPhase,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = view(sim)?.phases().map(|it| RollgasPhase {
            execution: handle(it.execution),
            tag: id(it.tag),
            ability: id(it.ability),
            elapsed: it.elapsed.0,
            remaining: frames_or_forever(it.remaining),
        });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}
