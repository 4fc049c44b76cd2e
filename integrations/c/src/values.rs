//! The small types that records are made of.

use std::ffi::c_char;

use rollgas::bytemuck::{self, Pod, Zeroable};
use rollgas::math::{Num, Vec3};
use rollgas::{ActorId, Catalog, Frames, Named, Pad, Player, Team};

use crate::status::{Fallible, RollgasStatus};

/// A fixed-point number with 32 fractional bits.
pub type RollgasNum = i64;

/// An angle in 65,536ths of a circle. A heading of 0 is along x, and a quarter turn is along z.
pub type RollgasAngle = u16;

/// The id of a definition in the rules. Ids count from 1 within each kind, and 0 is none. They
/// change when the rules do.
pub type RollgasId = u32;

/// The id of an actor, or 0 for none. If a rollback undoes an actor's spawn, another actor may get
/// its id.
pub type RollgasActorId = u32;

/// Identifies one run of an ability, one lasting effect or one grant. 0 is none.
pub type RollgasHandle = u64;

/// The number of frames left of something that never ends.
pub const ROLLGAS_FOREVER: u32 = 0xFFFF_FFFF;

/// A position or a velocity, in metres, with y up.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[bytemuck(crate = "rollgas::bytemuck")]
#[repr(C)]
pub struct RollgasVec3 {
    pub x: RollgasNum,
    pub y: RollgasNum,
    pub z: RollgasNum,
}

impl From<Vec3> for RollgasVec3 {
    fn from(Vec3 { x, y, z }: Vec3) -> Self {
        Self { x: x.to_bits(), y: y.to_bits(), z: z.to_bits() }
    }
}

impl From<RollgasVec3> for Vec3 {
    fn from(RollgasVec3 { x, y, z }: RollgasVec3) -> Self {
        [x, y, z].map(num).into()
    }
}

/// UTF-8 text with no NUL terminator. It stays valid as long as the rules or the match that it was
/// read from.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasText {
    pub data: *const c_char,
    pub length: usize,
}

impl From<&str> for RollgasText {
    fn from(text: &str) -> Self {
        // An empty `str` may point nowhere, which C's functions do not allow.
        let data = if text.is_empty() { c"".as_ptr() } else { text.as_ptr().cast() };
        Self { data, length: text.len() }
    }
}

/// One player's input for one frame. All zeros is neutral. Peers need to exchange only this.
#[derive(Clone, Copy, Pod, Zeroable)]
#[bytemuck(crate = "rollgas::bytemuck")]
#[repr(C)]
pub struct RollgasPad {
    /// The buttons that are held, as ROLLGAS_BUTTON_BIT bits. The simulation works out the presses.
    pub buttons: u32,
    pub aim_yaw: RollgasAngle,
    pub aim_pitch: RollgasAngle,
    /// The stick, from -127 (left) to 127.
    pub move_x: i8,
    /// The stick, from -127 (down) to 127.
    pub move_y: i8,
    /// Direction keys in place of the stick: 1 left, 2 right, 4 down and 8 up.
    pub keys: u8,
    /// 1 for a player who has left, in which case every other field is zero.
    pub disconnected: u8,
}

impl From<RollgasPad> for Pad {
    fn from(pad: RollgasPad) -> Self {
        bytemuck::must_cast(pad)
    }
}

impl From<Pad> for RollgasPad {
    fn from(pad: Pad) -> Self {
        bytemuck::must_cast(pad)
    }
}

pub(crate) fn id<I: Named + Pod>(id: I) -> RollgasId {
    u32::from(bytemuck::must_cast::<I, u16>(id)) + 1
}

pub(crate) fn maybe_id<I: Named + Pod>(maybe: Option<I>) -> RollgasId {
    maybe.map_or(0, id)
}

/// Converts a C id to the library's, or fails if `catalog` has no such id.
pub(crate) fn known<I: Named + Pod>(catalog: &Catalog, id: RollgasId) -> Fallible<I> {
    let count = catalog.ids::<I>().len();
    let index = u16::try_from(id.wrapping_sub(1)).ok().filter(|&it| usize::from(it) < count);
    index.map(bytemuck::must_cast).ok_or_else(|| {
        let why = format_args!("there is no id {id}; the rules have {count} of this kind");
        RollgasStatus::UnknownName.because(why)
    })
}

/// As [`known`], where 0 is none.
pub(crate) fn maybe_known<I: Named + Pod>(catalog: &Catalog, id: RollgasId) -> Fallible<Option<I>> {
    (id != 0).then(|| known(catalog, id)).transpose()
}

/// INT64_MIN is one step below the lowest number, and no file could hold it.
pub(crate) fn num(bits: RollgasNum) -> Num {
    Num::from_bits(bits).max(Num::MIN)
}

pub(crate) fn player(player: u32) -> Fallible<Player> {
    byte(player, 254, "player").map(Player)
}

pub(crate) fn team(team: u32) -> Fallible<Team> {
    byte(team, Team::MAX.0, "team").map(Team)
}

/// A team, or none for a negative number.
pub(crate) fn maybe_team(team: i32) -> Fallible<Option<Team>> {
    u32::try_from(team).ok().map(self::team).transpose()
}

/// Narrows a level or a number of stacks.
pub(crate) fn short(value: u32, name: &str) -> Fallible<u16> {
    u16::try_from(value).map_err(|_| {
        RollgasStatus::Argument.because(format_args!("`{name}` is {value}, and the most is 65535"))
    })
}

pub(crate) fn maybe_actor(actor: Option<ActorId>) -> RollgasActorId {
    actor.unwrap_or_default().to_bits()
}

pub(crate) fn handle(handle: impl Pod) -> RollgasHandle {
    bytemuck::must_cast(handle)
}

pub(crate) fn frames_or_forever(frames: Option<Frames>) -> u32 {
    frames.map_or(ROLLGAS_FOREVER, |frames| frames.0)
}

/// Narrows a player count, a player or a team to a byte, or fails if it is above `most`.
pub(crate) fn byte(value: u32, most: u8, name: &str) -> Fallible<u8> {
    u8::try_from(value).ok().filter(|&value| value <= most).ok_or_else(|| {
        RollgasStatus::Argument.because(format_args!("`{name}` is {value}, and the most is {most}"))
    })
}
