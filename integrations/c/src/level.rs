//! Reading the level, and asking what is where.

use rollgas::bytemuck::{Pod, Zeroable};
use rollgas::math::Angle;
use rollgas::rules::Side;
use rollgas::views::Found;
use rollgas::{ActorId, Search};

use crate::actors::find;
use crate::boxes::RollgasShape;
use crate::calls::{RollgasFooting, RollgasStride};
use crate::host::{RollgasSim, view};
use crate::memory::{put, put_list, put_record, record, required};
use crate::status::{Fallible, RollgasStatus, guard};
use crate::values::*;

/// The most bodies that rollgas_nearest finds.
pub const ROLLGAS_MAX_NEAREST: u32 = 256;

/// Whose bodies a search finds: one of ROLLGAS_SIDE_*.
pub type RollgasSide = u32;

pub const ROLLGAS_SIDE_ANY: RollgasSide = 0;
pub const ROLLGAS_SIDE_OTHERS: RollgasSide = 1;
pub const ROLLGAS_SIDE_ENEMIES: RollgasSide = 2;
/// The actor itself and its team.
pub const ROLLGAS_SIDE_ALLIES: RollgasSide = 3;

/// One solid piece of the level, or one of the `walls`: a triangle, or else a box.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasSolid {
    /// The corners, if `is_triangle`.
    pub a: RollgasVec3,
    pub b: RollgasVec3,
    pub c: RollgasVec3,
    /// The lowest x, y and z of its box.
    pub min: RollgasVec3,
    pub max: RollgasVec3,
    /// The tag that a body holds while it stands on it.
    pub surface: RollgasId,
    /// For a door, the tag that opens it.
    pub open_tag: RollgasId,
    pub is_triangle: bool,
    /// Whether it is a door that is open to all.
    pub is_open: bool,
    pub reserved: [u8; 6],
}

/// A box that notices bodies.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasVolume {
    pub shape: RollgasShape,
    /// The tag that a body holds while it is inside.
    pub tag: RollgasId,
    pub reserved: u32,
}

/// A rectangle of a navmesh, with its corners in turn.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasNavPolygon {
    pub a: RollgasVec3,
    pub b: RollgasVec3,
    pub c: RollgasVec3,
    pub d: RollgasVec3,
    /// The `open_tag` of a door on it, or 0.
    pub door: RollgasId,
    /// Two polygons have the same number if there is a way between them with no door.
    pub island: u32,
}

/// Which bodies to look for, and from where. The dead are found too.
#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "rollgas::bytemuck")]
#[repr(C)]
pub struct RollgasSearch {
    pub from: RollgasVec3,
    pub range: RollgasNum,
    /// The width in degrees of an arc about `facing`, or 0 for all around.
    pub arc: RollgasNum,
    pub side: RollgasSide,
    /// The actor from whose point of view `side` is meant.
    pub actor: RollgasActorId,
    pub facing: RollgasAngle,
    pub reserved: [u8; 6],
}

/// A body that a search found.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasFound {
    /// From the centre of the search to the body's feet.
    pub distance: RollgasNum,
    pub actor: RollgasActorId,
    pub reserved: u32,
}

/// Where a ray stops.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasRayHit {
    pub point: RollgasVec3,
    pub distance: RollgasNum,
    /// The actor that stopped the ray, or 0 for a wall.
    pub actor: RollgasActorId,
    pub reserved: u32,
}

unsafe fn read_search(search: *const RollgasSearch, size: usize) -> Fallible<Search<'static>> {
    let given = unsafe { record(search, size, "search") }?;
    let mut search = Search::around(given.from.into(), num(given.range));
    if given.arc != 0 {
        search = search.arc(Angle::from_bits(given.facing), num(given.arc));
    }
    let side = match given.side {
        ROLLGAS_SIDE_ANY => return Ok(search),
        ROLLGAS_SIDE_OTHERS => Side::Others,
        ROLLGAS_SIDE_ENEMIES => Side::Enemies,
        ROLLGAS_SIDE_ALLIES => Side::Allies,
        side => {
            return Err(RollgasStatus::Argument
                .because(format_args!("`side` is {side}, which is no ROLLGAS_SIDE_*")));
        }
    };
    Ok(search.side(side, ActorId::from_bits(given.actor)))
}

/// The level that is played on; 0 on the bare floor.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_level(
    sim: Option<&RollgasSim>,
    out: *mut RollgasId,
) -> RollgasStatus {
    guard(|| unsafe { put(out, maybe_id(view(sim)?.level())) })
}

/// The level's triangles and boxes, and the `walls`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_solids(
    sim: Option<&RollgasSim>,
    out: *mut RollgasSolid,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = view(sim)?.solids().map(|it| {
            let [a, b, c] = it.triangle.unwrap_or_default().map(RollgasVec3::from);
            RollgasSolid {
                a,
                b,
                c,
                min: it.min.into(),
                max: it.max.into(),
                surface: maybe_id(it.surface),
                open_tag: maybe_id(it.open_tag),
                is_triangle: it.triangle.is_some(),
                is_open: it.is_open,
                reserved: [0; 6],
            }
        });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// The level's volumes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_volumes(
    sim: Option<&RollgasSim>,
    out: *mut RollgasVolume,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = view(sim)?.volumes().map(|it| RollgasVolume {
            shape: it.shape.into(),
            tag: id(it.tag),
            reserved: 0,
        });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// The navmesh for the size of an actor's body. Only a body that an `ai` may walk with has one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_navmesh(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasNavPolygon,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = find(sim, actor)?.navmesh().map(|it| {
            let [a, b, c, d] = it.corners.map(RollgasVec3::from);
            RollgasNavPolygon { a, b, c, d, door: maybe_id(it.door), island: it.island }
        });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// The next few corners of the path that an actor's AI is following.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_path(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    out: *mut RollgasVec3,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = find(sim, actor)?.path().map(RollgasVec3::from);
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Where our character controller would take an actor's body for a stride; ABSENT if it has none.
/// This changes nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_slide(
    sim: Option<&RollgasSim>,
    actor: RollgasActorId,
    stride: *const RollgasStride,
    stride_size: usize,
    out: *mut RollgasFooting,
    size: usize,
) -> RollgasStatus {
    guard(|| {
        let stride = unsafe { record(stride, stride_size, "stride") }?;
        let record = find(sim, actor)?.slide(&stride.into()).map(RollgasFooting::from);
        unsafe { put_record(out, size, record) }
    })
}

/// The first wall or wanted body along `direction`, within range; ABSENT if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_raycast(
    sim: Option<&RollgasSim>,
    search: *const RollgasSearch,
    search_size: usize,
    direction: Option<&RollgasVec3>,
    out: *mut RollgasRayHit,
    size: usize,
) -> RollgasStatus {
    guard(|| {
        let search = unsafe { read_search(search, search_size) }?;
        let record =
            view(sim)?.raycast(&search, (*required(direction, "direction")?).into()).map(|it| {
                RollgasRayHit {
                    point: it.point.into(),
                    distance: it.distance.to_bits(),
                    actor: maybe_actor(it.actor),
                    reserved: 0,
                }
            });
        unsafe { put_record(out, size, record) }
    })
}

/// The nearest bodies whose feet are in range, nearest first. It finds no more than fit, and so is
/// never TOO_SMALL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_nearest(
    sim: Option<&RollgasSim>,
    search: *const RollgasSearch,
    search_size: usize,
    out: *mut RollgasFound,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let search = unsafe { read_search(search, search_size) }?;
        let mut room = [Found::default(); ROLLGAS_MAX_NEAREST as usize];
        let wanted = if out.is_null() { room.len() } else { capacity.min(room.len()) };
        let found = view(sim)?.nearest(&search, &mut room[..wanted]).iter();
        let records = found.map(|it| RollgasFound {
            distance: it.distance.to_bits(),
            actor: it.actor.to_bits(),
            reserved: 0,
        });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}
