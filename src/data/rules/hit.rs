//! Hits: where they reach, whom they touch, and what they do.

use serde::{Deserialize, Serialize};

use super::{Action, Approach, Query, Side, Time, Triple, Value};
use crate::base::math::Num;

/// A hit in a timeline, or a named one that a `hit` action delivers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Hit {
    /// In a timeline: its first and last frame.
    pub frames: Option<[u16; 2]>,
    /// In a timeline: hits of one group land once between them.
    pub group: Option<String>,
    /// A box that turns with its owner.
    #[serde(rename = "box")]
    pub cuboid: Option<Cuboid>,
    /// A sphere.
    pub sphere: Option<Sphere>,
    /// A capsule.
    pub capsule: Option<Capsule>,
    /// In a timeline: a shape for each of its frames. The way between them is swept.
    pub track: Vec<Shape>,
    /// Named: it is fired along the aim, and lands at once.
    pub ray: Option<Ray>,
    /// Named: it flies along the aim.
    pub projectile: Option<Projectile>,
    /// Named: its shape stays where it was put.
    pub area: Option<Area>,

    /// What the hit is, for reactions.
    pub tags: Vec<String>,
    /// Whom it touches. The default is enemies, and allies too under friendly fire.
    pub team: Option<Side>,
    /// The victim must match this.
    pub target_requires: Option<Query>,
    /// The victim must be within this many degrees, about the way that the hit faces.
    pub arc: Option<Num>,
    /// The attacker must be on this side of the victim.
    pub from: Option<Approach>,
    /// On one frame it touches only this many, nearest first. A grab takes this many in all, or one.
    pub nearest: Option<u16>,
    /// Its shape reaches those whom walls would shelter.
    pub through_walls: bool,
    /// What blocks it.
    pub guard: Guard,
    /// When two bodies hit each other on one frame, only the higher priority lands.
    pub priority: i16,
    /// It cannot be blocked, loses to strikes, and misses the airborne and the stunned.
    pub throw: bool,
    /// It takes hold of the victim, who becomes the ability's target.
    pub grab: Option<Grab>,

    /// The effect on a victim, with the attacker as source.
    pub apply: Option<String>,
    /// The effect on one who blocks it.
    pub chip: Option<String>,
    /// Values for `caller.Name` in those effects, so that one effect serves many hits.
    pub caller: super::ByName<Value>,
    /// A curve from metres to `hit.falloff`.
    pub falloff: Option<String>,
    /// Both are frozen this long; the owner of a named hit is not.
    pub hitstop: Option<Time>,
    /// The same on a block. The default is `hitstop`.
    pub blockstop: Option<Time>,
    /// The victim can act this long after the freeze, counting the frame of contact.
    pub hitstun: Option<Time>,
    /// The same on a block.
    pub blockstun: Option<Time>,
    /// How far the victim slides.
    pub pushback: Num,
    /// The same on a block. The default is `pushback`.
    pub block_pushback: Option<Num>,
    /// The victim flies at this velocity, away and up, and is knocked down where it lands.
    pub launch: Option<[Num; 2]>,
    /// The victim lies this long, and cannot be hit meanwhile.
    pub knockdown: Option<Time>,
    /// The juggle points that it takes on a launched victim. The default is 1.
    pub juggle_cost: Option<u16>,
    /// If it starts a combo, this much comes off the later moves' scaling.
    pub starter_penalty: Num,
    /// Its own scaling is at least this.
    pub min_scaling: Num,
    /// The attacker's actions when it lands, with the victim as target.
    pub on_hit: Vec<Action>,
    /// The same when it is blocked.
    pub on_block: Vec<Action>,
}

/// One shape. Give one key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Shape {
    /// A box.
    #[serde(rename = "box")]
    pub cuboid: Option<Cuboid>,
    /// A sphere.
    pub sphere: Option<Sphere>,
    /// A capsule.
    pub capsule: Option<Capsule>,
}

/// A box.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Cuboid {
    /// From the owner's feet to its centre.
    pub offset: Triple,
    /// Its whole length, height and width.
    pub size: Triple,
}

/// A sphere.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Sphere {
    /// From the owner's feet to its centre.
    pub offset: Triple,
    /// Its radius.
    pub radius: Num,
}

/// All within a radius of a line, such as a blade.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Capsule {
    /// From the owner's feet to one end.
    pub from: Triple,
    /// To the other.
    pub to: Triple,
    /// Its radius.
    pub radius: Num,
}

/// Hitscan: each pellet stops at the first body or wall.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Ray {
    /// From the owner's feet to the muzzle.
    pub offset: Triple,
    /// In metres.
    pub range: Num,
    /// The default is 1.
    pub pellets: Option<u8>,
    /// The most that a pellet strays from the aim, in degrees.
    pub spread: Option<Value>,
    /// A cue raised where each pellet stops.
    pub cue: Option<String>,
}

/// A flying sphere. It carries its effect as it was at launch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Projectile {
    /// From the owner's feet to where it starts.
    pub offset: Triple,
    /// Its radius.
    pub radius: Num,
    /// In metres a second.
    pub speed: Value,
    /// In metres a second, each second.
    pub gravity: Num,
    /// How long it flies.
    pub lifetime: Time,
    /// How many bodies it passes through, up to 7.
    pub pierce: u8,
    /// It and an enemy's projectile that also clashes destroy each other.
    pub clashes: bool,
    /// A named hit with a shape, delivered where it stops.
    pub splash: Option<String>,
    /// A cue raised where it stops.
    pub cue: Option<String>,
}

/// A shape that lingers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Area {
    /// How long it stays.
    pub lifetime: Time,
    /// It hits all inside it at once, and again this often.
    pub period: Time,
}

/// What blocks a hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Guard {
    /// Any guard.
    #[default]
    Any,
    /// A crouching one.
    Low,
    /// A standing one.
    Overhead,
    /// Nothing.
    None,
}

/// Where a grabbed victim is put. Of several who grab it on one frame, the nearest does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Grab {
    /// From the attacker's feet.
    pub offset: Triple,
    /// It faces the same way as the attacker, as in a backstab, and not toward it.
    pub faces_away: bool,
}
