//! Hits: where they reach, whom they touch, and what they do.

use serde::{Deserialize, Serialize};

use super::{Action, Approach, ByName, Count, OneOrMany, Query, Side, Time, Triple, Value};
use crate::base::math::Num;

/// A hit in a timeline, or a named one that a `hit` action delivers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Hit {
    /// A template that gives the keys which are left out here.
    pub based_on: Option<String>,
    /// In a timeline: the hit's first and last active frame.
    pub frames: Option<[u16; 2]>,
    /// In a timeline: hits with the same group land only once on a victim, between them. A group
    /// goes on into later sections that name it.
    pub group: Option<String>,
    /// A hitbox shaped as a box, which turns with its owner.
    #[serde(rename = "box")]
    pub cuboid: Option<Cuboid>,
    /// A hitbox shaped as a sphere.
    pub sphere: Option<Sphere>,
    /// A hitbox shaped as a capsule.
    pub capsule: Option<Capsule>,
    /// In a timeline: a shape for each active frame. The space between consecutive shapes is swept.
    pub track: Vec<Shape>,
    /// Under `[hits]`: makes the hit a hitscan shot, fired along the aim.
    pub ray: Option<Ray>,
    /// Under `[hits]`: makes the hit a projectile, fired along the aim.
    pub projectile: Option<Projectile>,
    /// Under `[hits]`: makes the hit's shape linger where it was put.
    pub area: Option<Area>,
    /// A ray or a projectile is fired at what its owner is locked on to, if there is anything.
    pub aims_at_lock: bool,

    /// Tags that describe the hit. A reaction's `hit` query matches these.
    pub tags: Vec<String>,
    /// Whom the hit touches. The default is enemies, and allies too under friendly fire.
    pub team: Option<Side>,
    /// The victim must match this query.
    pub target_requires: Option<Query>,
    /// The victim must be within an arc of this many degrees, centred on the way that the hit
    /// faces.
    pub arc: Option<Num>,
    /// The attacker must be on this side of the victim.
    pub from: Option<Approach>,
    /// On one frame the hit touches only this many, nearest first. A grab takes this many in all,
    /// or one.
    pub nearest: Option<u16>,
    /// The hit's shape reaches victims behind walls.
    pub through_walls: bool,
    /// The hit also lands on a victim who is knocked down, for its `juggle_cost`.
    pub hits_downed: bool,
    /// Which guards block the hit.
    pub guard: Guard,
    /// When two bodies hit each other on one frame, only the higher priority lands.
    pub priority: i16,
    /// Makes the hit a throw. It cannot be blocked, loses to strikes, and misses airborne and
    /// stunned victims.
    pub throw: bool,
    /// The hit takes hold of the victim, who becomes the ability's target.
    pub grab: Option<Grab>,

    /// The effect applied to a victim, with the attacker as source.
    pub apply: Option<String>,
    /// The effect applied to a victim who blocks, such as chip damage.
    pub chip: Option<String>,
    /// Values for `caller.Name` in the `apply` and `chip` effects, so that one effect serves many
    /// hits.
    pub caller: ByName<Value>,
    /// A curve from the distance in metres to `hit.falloff`.
    pub falloff: Option<String>,
    /// How long attacker and victim are frozen. A hit under `[hits]` freezes only the victim.
    pub hitstop: Option<Time>,
    /// The hitstop when the hit is blocked. The default is `hitstop`.
    pub blockstop: Option<Time>,
    /// How long the attacker is frozen, if not for as long as the victim.
    pub attacker_hitstop: Option<Time>,
    /// How long after the hitstop the victim can act again, counting the frame of contact.
    pub hitstun: Option<Time>,
    /// The stun when the hit is blocked, counted like `hitstun`.
    pub blockstun: Option<Time>,
    /// How far the victim slides, in metres.
    pub pushback: Value,
    /// The pushback when the hit is blocked. The default is `pushback`.
    pub block_pushback: Option<Value>,
    /// The victim flies at this velocity, away and up, and is knocked down where it lands.
    pub launch: Option<[Value; 2]>,
    /// How long the victim stays knocked down. Only a hit with `hits_downed` lands meanwhile.
    pub knockdown: Option<Time>,
    /// After this long, a victim who is launched or down holds `combat.recovery_tag`. Without this
    /// key it never does.
    pub untechable: Option<Time>,
    /// The gravity on the launched victim, in place of the stage's.
    pub gravity: Option<Value>,
    /// The launched victim bounces off the ground, rising at this speed.
    pub ground_bounce: Option<Value>,
    /// The launched victim bounces off a wall at this velocity, away from it and up.
    pub wall_bounce: Option<[Value; 2]>,
    /// The launched victim sticks to a wall for this long, and then drops.
    pub wall_splat: Option<Time>,
    /// A victim on the ground is stunned for this long, and is then knocked down.
    pub crumple: Option<Time>,
    /// Other values for some victims. Each case that matches counts, later ones over earlier.
    pub when: Vec<HitCase>,
    /// The juggle points that the hit costs against a launched victim. The default is 1.
    pub juggle_cost: Option<u16>,
    /// If the hit starts a combo, this much comes off the later moves' scaling.
    pub starter_penalty: Num,
    /// If the hit starts a combo, later moves read `combat.scaling` this many places further on.
    pub starter_skip: u16,
    /// The least that combo scaling can make this hit's `hit.scaling`.
    pub min_scaling: Num,
    /// Actions that the attacker runs when the hit lands, with the victim as target.
    pub on_hit: Vec<Action>,
    /// Actions that the attacker runs when the hit is blocked, with the victim as target.
    pub on_block: Vec<Action>,
    /// A tag that the owner of a projectile or an area holds for as long as that lives.
    pub owner_tag: Option<String>,
    /// Actions that the owner of a projectile or an area runs when it ends. Their point is where it was.
    pub on_end: Vec<Action>,
}

/// What a hit does differently to some victims. A key that is left out keeps the hit's value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct HitCase {
    /// The victim must be in one of these situations.
    pub against: OneOrMany<Situation>,
    /// The victim must match this query.
    pub victim: Option<Query>,
    /// The tags of the hurtbox that was touched must match this query.
    pub part: Option<Query>,
    /// This formula must not give 0. It sees the victim, as `target`, before the hit.
    #[serde(rename = "if")]
    pub condition: Option<Value>,
    /// Replaces the hit's `apply`.
    pub apply: Option<String>,
    /// Replaces the hit's `chip`.
    pub chip: Option<String>,
    /// Replaces the hit's `hitstop`.
    pub hitstop: Option<Time>,
    /// Replaces the hit's `blockstop`.
    pub blockstop: Option<Time>,
    /// Replaces the hit's `attacker_hitstop`.
    pub attacker_hitstop: Option<Time>,
    /// Replaces the hit's `hitstun`.
    pub hitstun: Option<Time>,
    /// Replaces the hit's `blockstun`.
    pub blockstun: Option<Time>,
    /// Replaces the hit's `pushback`.
    pub pushback: Option<Value>,
    /// Replaces the hit's `block_pushback`.
    pub block_pushback: Option<Value>,
    /// Replaces the hit's `launch`.
    pub launch: Option<[Value; 2]>,
    /// Replaces the hit's `knockdown`.
    pub knockdown: Option<Time>,
    /// Replaces the hit's `untechable`.
    pub untechable: Option<Time>,
    /// Replaces the hit's `gravity`.
    pub gravity: Option<Value>,
    /// Replaces the hit's `ground_bounce`.
    pub ground_bounce: Option<Value>,
    /// Replaces the hit's `wall_bounce`.
    pub wall_bounce: Option<[Value; 2]>,
    /// Replaces the hit's `wall_splat`.
    pub wall_splat: Option<Time>,
    /// Replaces the hit's `crumple`.
    pub crumple: Option<Time>,
    /// Replaces those of the hit's `caller` values that it names.
    pub caller: ByName<Value>,
    /// Actions that run after the hit's own `on_hit`.
    pub on_hit: Vec<Action>,
    /// Actions that run after the hit's own `on_block`.
    pub on_block: Vec<Action>,
}

/// How a hit finds its victim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Situation {
    /// On its feet.
    Standing,
    /// Crouching.
    Crouching,
    /// In the air, by a jump or a launch.
    Airborne,
    /// Knocked down.
    Downed,
    /// In the startup or the active frames of its own attack.
    CounterHit,
    /// In the recovery of its own attack.
    Punished,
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
    /// The offset of the box's centre from the owner's feet.
    pub offset: Triple,
    /// The box's whole length, height and width.
    pub size: Triple,
}

/// A sphere.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Sphere {
    /// The offset of the sphere's centre from the owner's feet.
    pub offset: Triple,
    /// The radius in metres.
    pub radius: Value,
}

/// A line segment with a radius, such as a blade.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Capsule {
    /// The offset of one end from the owner's feet.
    pub from: Triple,
    /// The offset of the other end from the owner's feet.
    pub to: Triple,
    /// In a timeline: one of the section's `bones`, whose ends the capsule has on each frame.
    pub bone: Option<String>,
    /// The radius in metres.
    pub radius: Value,
}

/// Hitscan: each pellet stops at the first body or wall.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Ray {
    /// The offset of the muzzle from the owner's feet.
    pub offset: Triple,
    /// The range in metres.
    pub range: Value,
    /// How many pellets one shot fires. The default is 1.
    pub pellets: Option<u8>,
    /// The most that a pellet strays from the aim, in degrees.
    pub spread: Option<Value>,
    /// A cue raised where each pellet stops.
    pub cue: Option<String>,
}

/// A flying sphere or box. Its effect uses the source's values as they were at launch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Projectile {
    /// The offset of the launch point from the owner's feet.
    pub offset: Triple,
    /// The radius in metres.
    pub radius: Value,
    /// Makes the projectile a box of this length, height and width, in place of a `radius`.
    pub size: Option<Triple>,
    /// The launch speed in metres a second.
    pub speed: Value,
    /// The projectile's gravity in metres per second squared.
    pub gravity: Num,
    /// How long the projectile flies.
    pub lifetime: Time,
    /// How many bodies the projectile passes through, up to 7.
    pub pierce: u8,
    /// The projectile follows the ability's target, and touches nobody else.
    pub homes: bool,
    /// The projectile turns toward the ability's target, or else its owner's lock, by at most this
    /// many degrees a second. It can be dodged, and hits whoever is in its way.
    pub turn_rate: Option<Num>,
    /// When it has hit, the projectile flies on to the nearest body that it has not, this many times.
    pub bounces: Option<Count>,
    /// A bounce may go back to any body but the one that it has just hit.
    pub bounces_back: bool,
    /// How far a bounce can go, in metres. The default is 5.
    pub bounce_range: Option<Value>,
    /// After its `lifetime` or at a wall the projectile flies back to its owner, and can hit each
    /// body once more.
    pub returns: bool,
    /// How many times the projectile hits a body that would stop it. The default is 1.
    pub hits: Option<u8>,
    /// How long the projectile waits between those hits. The default is the hit's `hitstop`.
    pub hit_interval: Option<Time>,
    /// Two opposing projectiles that both have this key wear each other down when they meet.
    pub clashes: bool,
    /// In a clash each loses the other's durability, and is destroyed at 0. With `hits`, each hit
    /// costs a point, and each point lost costs a hit. The default is 1.
    pub durability: Option<u8>,
    /// A named hit with a shape, delivered where the projectile stops.
    pub splash: Option<String>,
    /// A cue raised where the projectile stops.
    pub cue: Option<String>,
}

/// A shape that lingers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Area {
    /// How long the area stays.
    pub lifetime: Time,
    /// The area hits all inside it at once, and again this often.
    pub period: Time,
}

/// Which guards block a hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Guard {
    /// Any guard.
    #[default]
    Any,
    /// Only a crouching guard.
    Low,
    /// Only a standing guard.
    Overhead,
    /// No guard: the hit is unblockable.
    None,
    /// Any guard on the ground, but none in the air.
    Ground,
}

/// Where a grabbed victim is put. If several attackers grab it on one frame, the nearest wins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Grab {
    /// The victim's offset from the attacker's feet.
    pub offset: Triple,
    /// The victim faces the same way as the attacker, as in a backstab, and not toward the
    /// attacker.
    pub faces_away: bool,
    /// The victim is stunned and carried at the `offset` until the ability ends, a hit launches it or
    /// knocks it down, or a `recover` action frees it.
    pub holds: bool,
}
