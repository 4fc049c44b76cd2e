//! Converts values between rollgas and Godot.

use std::error::Error;
use std::fmt::Display;

use godot::prelude::*;
use rollgas::math::{Angle, Axes, Num, Vec3};
use rollgas::{ActorId, Catalog, Frames, MatchResult, Named, Player};

pub type Fallible<T = ()> = Result<T, Box<dyn Error>>;

const AXES: Axes = Axes::RightHanded;
pub const DRAW: i32 = -1;
pub const NO_RESULT: i32 = -2;

/// A `Dictionary` whose keys are the given words.
macro_rules! record {
    ($($key:ident: $value:expr),* $(,)?) => {{
        let mut record = VarDictionary::new();
        $(record.set(stringify!($key), &$value.to_variant());)*
        record
    }};
}
pub(crate) use record;

pub fn vector(point: Vec3) -> Vector3 {
    let Vec3 { x, y, z } = AXES.position(point);
    Vector3::new(x.to_f32(), y.to_f32(), z.to_f32())
}

/// Only pads and queries are converted in this direction, since a float must not reach the state.
pub fn from_vector(point: Vector3) -> Vec3 {
    let [x, y, z] = point.to_array().map(|it| num(it.into()));
    AXES.to_rollgas(Vec3::new(x, y, z))
}

/// The cast saturates, and turns NaN into zero.
pub fn num(value: f64) -> Num {
    Num::from_bits((value * Num::ONE.to_bits() as f64) as i64).max(Num::MIN)
}

/// The turn about y, in radians, of a model that faces +x.
pub fn yaw(heading: Angle) -> f32 {
    AXES.yaw(heading).signed_degrees().to_f32().to_radians()
}

pub fn seconds(catalog: &Catalog, time: Frames) -> f64 {
    f64::from(time.0) / f64::from(catalog.ticks_per_second().0)
}

/// A time that has no end is `INF`.
pub fn seconds_or_infinity(catalog: &Catalog, time: Option<Frames>) -> f64 {
    time.map_or(f64::INFINITY, |it| seconds(catalog, it))
}

/// No actor is 0.
pub fn actor_number(id: impl Into<Option<ActorId>>) -> i64 {
    id.into().unwrap_or(ActorId::NONE).to_bits().into()
}

/// No player is -1.
pub fn player_number(player: impl Into<Option<Player>>) -> i32 {
    player.into().map_or(-1, |it| it.0.into())
}

pub fn winner(result: Option<MatchResult>) -> i32 {
    match result {
        Some(MatchResult::Won(team)) => team.0.into(),
        Some(_) => DRAW,
        None => NO_RESULT,
    }
}

/// No id is the empty name.
pub fn name<I: Named>(catalog: &Catalog, id: Option<I>) -> StringName {
    id.map_or_else(StringName::default, |it| catalog.name(it).into())
}

/// Logs a name that the rules lack, with the nearest that they have.
pub fn id<I: Named>(catalog: &Catalog, name: &StringName) -> Option<I> {
    logged(catalog.id(&name.to_string()))
}

pub fn logged<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(|error| godot_error!("rollgas: {error}")).ok()
}

/// GDScript's integers have 64 bits, and a cast would turn port 70000 into port 4464.
pub fn narrowed<T: TryFrom<i64>>(what: &str, value: i64) -> Fallible<T> {
    T::try_from(value).map_err(|_| format!("{what} is {value}, which is out of range").into())
}

pub fn player(number: i64) -> Fallible<Player> {
    narrowed("the player", number).map(Player)
}

pub fn key(what: &str, bytes: &PackedByteArray) -> Fallible<[u8; 32]> {
    let wrong = |_| format!("{what} has {} bytes, and must have 32", bytes.len()).into();
    bytes.as_slice().try_into().map_err(wrong)
}
