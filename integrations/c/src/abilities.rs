//! Reading an actor's abilities, and why one cannot start.

use rollgas::rules::MovePart;
use rollgas::{ActorId, Cause, Payload, Refusal};

use crate::actors::{find, named};
use crate::detail::RollgasDetail;
use crate::host::{RollgasSim, view};
use crate::memory::{put, put_bytes, put_list, put_record};
use crate::status::{Fallible, RollgasStatus, guard};
use crate::values::*;

/// An ability that an actor has.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasAbility {
    pub ability: RollgasId,
    pub level: u32,
    /// The button that starts it, or 0.
    pub button: RollgasId,
    /// The actor that granted it.
    pub source: RollgasActorId,
}

/// One run of an ability.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasExecution {
    pub handle: RollgasHandle,
    /// The point that the ability is aimed at, if `has_point`.
    pub point: RollgasVec3,
    pub ability: RollgasId,
    pub level: u32,
    pub target: RollgasActorId,
    pub instigator: RollgasActorId,
    /// The frame on which it started.
    pub started: u32,
    /// The frames left of its `duration`, or ROLLGAS_FOREVER.
    pub remaining: u32,
    pub has_point: bool,
    /// Whether it has paid its costs.
    pub committed: bool,
    pub cancellable: bool,
    pub reserved: [u8; 5],
}

/// Why an ability cannot start. The fields that do not apply are zero.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasRefusal {
    pub reason: RollgasDetail,
    /// The number of frames until the ability can start.
    pub wait: u32,
    /// The attribute that the actor does not have enough of.
    pub attribute: RollgasId,
    /// The tag that blocks the ability or is missing, the stat tag that is too low, or the tag of
    /// the window that is closed.
    pub tag: RollgasId,
    /// The actor that holds or lacks `tag`.
    pub actor: RollgasActorId,
    /// The running ability that blocks this one.
    pub ability: RollgasId,
    /// The failure tag of the cost that cannot be paid, as set in the rules.
    pub failure_tag: RollgasId,
    pub reserved: u32,
    /// The text to show the player, from the rules' `failures`. It is empty if they have none.
    pub text: RollgasText,
}

/// The part of an attack that an actor is in.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum RollgasMovePart {
    /// The actor is not playing a timeline section that has hits.
    None = 0,
    Startup = 1,
    Active = 2,
    Recovery = 3,
}

/// Lists an actor's abilities, in the order that they were granted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_abilities(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasAbility,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = find(sim, actor)?.abilities().map(|it| RollgasAbility {
            ability: id(it.ability),
            level: it.level.into(),
            button: maybe_id(it.input),
            source: it.source.to_bits(),
        });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Lists an actor's running abilities, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_executions(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasExecution,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = find(sim, actor)?.executions().map(|it| RollgasExecution {
            handle: handle(it.handle),
            point: it.point.unwrap_or_default().into(),
            ability: id(it.ability),
            level: it.level.into(),
            target: maybe_actor(it.target),
            instigator: maybe_actor(it.instigator),
            started: it.started.0,
            remaining: frames_or_forever(it.remaining),
            has_point: it.point.is_some(),
            committed: it.committed,
            cancellable: it.cancellable,
            reserved: [0; 5],
        });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Gets whether an actor's attack is in its startup, active or recovery frames.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_move_part(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasMovePart,
) -> RollgasStatus {
    guard(|| {
        let part = match find(sim, actor)?.move_part() {
            Some(MovePart::Startup) => RollgasMovePart::Startup,
            Some(MovePart::Active) => RollgasMovePart::Active,
            Some(MovePart::Recovery) => RollgasMovePart::Recovery,
            _ => RollgasMovePart::None,
        };
        unsafe { put(out, part) }
    })
}

fn why_not(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    ability: RollgasId,
    target: RollgasActorId,
) -> Fallible<Option<Refusal>> {
    let payload = Payload::default().target(ActorId::from_bits(target));
    Ok(find(sim, actor)?.why_not_with(named(sim, ability)?, &payload))
}

/// Gets the reason why an ability could not start now. Returns ABSENT if it could start. `target`
/// may be 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_why_not(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    ability: RollgasId,
    target: RollgasActorId,
    out: *mut RollgasRefusal,
    size: usize,
) -> RollgasStatus {
    guard(|| {
        let (catalog, asked) = (view(sim)?.catalog(), named(sim, ability)?);
        let record = why_not(sim, actor, ability, target)?.map(|refusal| {
            let plain = RollgasRefusal {
                reason: refusal.reason.into(),
                wait: 0,
                attribute: 0,
                tag: 0,
                actor: 0,
                ability: 0,
                failure_tag: maybe_id(refusal.failure_tag),
                reserved: 0,
                text: catalog.failure_text(asked, &refusal).unwrap_or_default().into(),
            };
            match refusal.cause {
                Cause::Wait(frames) => RollgasRefusal { wait: frames.0, ..plain },
                Cause::Attribute(it) => RollgasRefusal { attribute: id(it), ..plain },
                Cause::Stat(tag) | Cause::Window(tag) => RollgasRefusal { tag: id(tag), ..plain },
                Cause::Holds(actor, tag) | Cause::Lacks(actor, tag) => {
                    RollgasRefusal { actor: actor.to_bits(), tag: id(tag), ..plain }
                }
                Cause::Ability(it) => RollgasRefusal { ability: id(it), ..plain },
                _ => plain,
            }
        });
        unsafe { put_record(out, size, record) }
    })
}

/// Like rollgas_why_not, but gives the reason as text for a designer, such as "holds
/// State.Stunned". The text is a list of bytes with no NUL terminator. It is empty if the ability
/// could start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_explain(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    ability: RollgasId,
    target: RollgasActorId,
    out: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let (catalog, asked) = (view(sim)?.catalog(), named(sim, ability)?);
        let words = why_not(sim, actor, ability, target)?.map(|it| catalog.explain(asked, &it));
        unsafe { put_bytes((out, capacity, count), words.unwrap_or_default().as_bytes()) }
    })
}
