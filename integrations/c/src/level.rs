//! Reading the level, and searching it with rays and range queries.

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

/// One solid piece of the level, or one of the rules' `walls`. It is either a triangle or a box.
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
    /// The tag that a body has while it stands on this solid.
    pub surface: RollgasId,
    /// For a door, the tag that opens it.
    pub open_tag: RollgasId,
    pub is_triangle: bool,
    /// Whether this is a door that is open for every body.
    pub is_open: bool,
    pub reserved: [u8; 6],
}

/// A trigger box in the level, which gives a tag to the bodies inside it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasVolume {
    pub shape: RollgasShape,
    /// The tag that a body holds while it is inside.
    pub tag: RollgasId,
    pub reserved: u32,
}

/// One rectangle of a navmesh. Its corners are in order around its edge.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasNavPolygon {
    pub a: RollgasVec3,
    pub b: RollgasVec3,
    pub c: RollgasVec3,
    pub d: RollgasVec3,
    /// The `open_tag` of a door on this polygon, or 0.
    pub door: RollgasId,
    /// Two polygons have the same number if a path with no door connects them.
    pub island: u32,
}

/// Which bodies to search for, and from where. Dead bodies are found too.
#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "rollgas::bytemuck")]
#[repr(C)]
pub struct RollgasSearch {
    pub from: RollgasVec3,
    pub range: RollgasNum,
    /// The width in degrees of an arc centred on `facing`, or 0 to search all around.
    pub arc: RollgasNum,
    pub side: RollgasSide,
    /// The actor that `side` is relative to.
    pub actor: RollgasActorId,
    pub facing: RollgasAngle,
    pub reserved: [u8; 6],
}

/// A body that a search found.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasFound {
    /// The distance in metres from the centre of the search to the body's feet.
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
                .because(format_args!("`side` is {side}, which is not a ROLLGAS_SIDE_*")));
        }
    };
    Ok(search.side(side, ActorId::from_bits(given.actor)))
}

/// Gets the id of the match's level, or 0 if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_level(
    sim: Option<&RollgasSim>,
    out: *mut RollgasId,
) -> RollgasStatus {
    guard(|| unsafe { put(out, maybe_id(view(sim)?.level())) })
}

/// Lists the level's triangles and boxes, and the rules' `walls`.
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

/// Lists the level's trigger volumes.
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

/// Lists the polygons of the navmesh for the size of an actor's body. There is a navmesh only for a
/// body that an `ai` can walk with.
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

/// Lists the next few corners of the path that an actor's AI is following.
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

/// Runs the built-in character controller, and gives where an actor's body would end up after a
/// stride. Nothing is moved. Returns ABSENT if the actor has no body.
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

/// Casts a ray along `direction`, and gives the first wall or matching body within the search's
/// range. Returns ABSENT if it hits nothing.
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

/// Lists the nearest bodies whose feet are in range, nearest first. It stops when your list is
/// full, so it never returns TOO_SMALL.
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
