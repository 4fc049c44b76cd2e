//! Reading the match as a whole.

use rollgas::MatchResult;

use crate::boxes::RollgasShape;
use crate::host::{RollgasSim, view};
use crate::memory::{put_list, put_record};
use crate::status::{RollgasStatus, guard};
use crate::values::*;

/// The match's phase, clock and result. Online this is a prediction, so announce a result only once
/// its frame is confirmed.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasStanding {
    /// The actor that represents the match itself, and holds the tags of its phases.
    pub game_actor: RollgasActorId,
    pub mode: RollgasId,
    /// The tag of the innermost running phase.
    pub phase: RollgasId,
    /// The frames left of the mode's `time_limit`, or ROLLGAS_FOREVER.
    pub time_left: u32,
    /// The number of outputs that the last step dropped because it reached `limits.outputs`.
    pub dropped_outputs: u32,
    /// The team that has won, or -1.
    pub winner: i32,
    /// Whether the match is over. If it is and there is no winner, it is a draw.
    pub decided: bool,
    pub reserved: [u8; 3],
}

/// One team's score.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasScore {
    pub team: i32,
    pub score: i32,
}

/// A projectile or a lingering area.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasProjectile {
    pub position: RollgasVec3,
    /// The position one step ago.
    pub previous: RollgasVec3,
    pub owner: RollgasActorId,
    /// A number that, together with `owner`, identifies the projectile.
    pub serial: u32,
    pub hit: RollgasId,
    /// The number of frames since the projectile was spawned.
    pub age: u32,
    /// The projectile's hitbox.
    pub shape: RollgasShape,
}

pub(crate) fn winner(result: MatchResult) -> i32 {
    if let MatchResult::Won(team) = result { team.0.into() } else { -1 }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_standing(
    sim: Option<&RollgasSim>,
    out: *mut RollgasStanding,
    size: usize,
) -> RollgasStatus {
    guard(|| {
        let view = view(sim)?;
        let standing = RollgasStanding {
            game_actor: view.game_actor().id().to_bits(),
            mode: maybe_id(view.mode()),
            phase: maybe_id(view.phases().last().map(|it| it.tag)),
            time_left: frames_or_forever(view.time_left()),
            dropped_outputs: view.dropped_outputs(),
            winner: view.result().map_or(-1, winner),
            decided: view.result().is_some(),
            reserved: [0; 3],
        };
        unsafe { put_record(out, size, Some(standing)) }
    })
}

/// Lists each team's score, in team order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_scores(
    sim: Option<&RollgasSim>,
    out: *mut RollgasScore,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records =
            view(sim)?.scores().map(|(team, score)| RollgasScore { team: team.0.into(), score });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Lists the projectiles and areas, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_projectiles(
    sim: Option<&RollgasSim>,
    out: *mut RollgasProjectile,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = view(sim)?.projectiles().map(|it| RollgasProjectile {
            position: it.position.into(),
            previous: it.previous.into(),
            owner: it.owner.to_bits(),
            serial: it.serial,
            hit: id(it.hit),
            age: it.age.0,
            shape: it.shape.into(),
        });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}
