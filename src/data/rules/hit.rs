//! Hits: where they reach, whom they touch, and what they do.

use serde::{Deserialize, Serialize};

use super::{Action, Approach, ByName, Count, OneOrMany, Query, Side, Time, Triple, Value};
use crate::base::math::Num;

/// A hitbox, and what it does to a victim. Write one in a timeline section's `hits`, or under
/// `[hits.Name]` for a `hit` action to deliver.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Hit {
    /// The name of a template in `templates.hits`. It supplies each key that you leave out.
    pub based_on: Option<String>,
    /// In a timeline: the hit's first and last active frame.
    pub frames: Option<[u16; 2]>,
    /// In a timeline: hits with the same group count as one hit, so only one of them lands on each
    /// victim. This also works across sections.
    pub group: Option<String>,
    /// A hitbox shaped as a box, which turns with its owner.
    #[serde(rename = "box")]
    pub cuboid: Option<Cuboid>,
    /// A hitbox shaped as a sphere.
    pub sphere: Option<Sphere>,
    /// A hitbox shaped as a capsule.
    pub capsule: Option<Capsule>,
    /// In a timeline: a separate shape for each active frame. The space between one shape and the
    /// next is swept, so a fast blade misses nothing between frames.
    pub track: Vec<Shape>,
    /// Under `[hits]`: makes the hit a hitscan shot, fired along the aim.
    pub ray: Option<Ray>,
    /// Under `[hits]`: makes the hit a projectile, fired along the aim.
    pub projectile: Option<Projectile>,
    /// Under `[hits]`: makes the hit's shape stay where it was put, and hit everyone inside it at
    /// intervals.
    pub area: Option<Area>,
    /// A ray or a projectile is fired at its owner's lock-on target, if there is one.
    pub aims_at_lock: bool,

    /// Tags that describe the hit. A reaction's `hit` and a hurtbox's `immune_to` match these.
    pub tags: Vec<String>,
    /// Whom the hit can touch. The default is enemies, and allies too if `friendly_fire` is
    /// above 0.
    pub team: Option<Side>,
    /// The victim's tags must match this query.
    pub target_requires: Option<Query>,
    /// The victim must be within an arc this many degrees wide, centred on the way that the hit
    /// faces.
    pub arc: Option<Num>,
    /// The attacker must be on this side of the victim.
    pub from: Option<Approach>,
    /// The most victims that the hit touches on one frame, nearest first. For a `grab` in a
    /// timeline, it counts the victims over all the active frames, and the default is 1.
    pub nearest: Option<u16>,
    /// The hit's shape also reaches victims who are behind walls.
    pub through_walls: bool,
    /// Makes this an OTG hit, which also lands on a victim who is knocked down. That costs its
    /// `juggle_cost`.
    pub hits_downed: bool,
    /// Which guards can block the hit, as for a low or an overhead. The default is `"any"`.
    pub guard: Guard,
    /// When two bodies hit each other on the same frame, only the hit with the higher priority
    /// lands. Strikes of equal priority both land.
    pub priority: i16,
    /// Makes the hit a throw. It cannot be blocked, and loses to strikes. It misses a victim who is
    /// airborne or stunned, unless that victim is crumpling.
    pub throw: bool,
    /// Makes the hit grab its victim, who is moved into position and becomes the ability's target.
    pub grab: Option<Grab>,

    /// The effect applied to a victim, with the attacker as its source. This is what deals the
    /// damage.
    pub apply: Option<String>,
    /// The effect applied instead to a victim who blocks, such as chip damage.
    pub chip: Option<String>,
    /// Named numbers that the `apply` and `chip` effects read as `caller.Name`, so that one effect
    /// can serve many hits.
    pub caller: ByName<Value>,
    /// The name of a curve for damage falloff. It maps the distance in metres to the factor that
    /// formulas read as `hit.falloff`.
    pub falloff: Option<String>,
    /// How long the attacker and the victim are frozen when the hit lands. A hit under `[hits]`
    /// freezes only the victim.
    pub hitstop: Option<Time>,
    /// The hitstop when the hit is blocked. The default is `hitstop`.
    pub blockstop: Option<Time>,
    /// How long the attacker is frozen, if that should differ from the victim's freeze.
    pub attacker_hitstop: Option<Time>,
    /// How long the victim cannot act. The frame of contact counts as the first frame, and the
    /// hitstop does not count.
    pub hitstun: Option<Time>,
    /// How long a victim who blocks cannot act. It is counted as `hitstun` is.
    pub blockstun: Option<Time>,
    /// How far the victim slides, in metres.
    pub pushback: Value,
    /// The pushback when the hit is blocked. The default is `pushback`.
    pub block_pushback: Option<Value>,
    /// Launches the victim at this velocity, as `[away, up]` in metres a second. The victim is
    /// knocked down where it lands.
    pub launch: Option<[Value; 2]>,
    /// How long the victim lies on the ground. Only a hit with `hits_downed` can land on it
    /// meanwhile. After a launch, the default is `combat.knockdown`.
    pub knockdown: Option<Time>,
    /// How long a launched or downed victim must wait before it can tech. It then gets
    /// `combat.recovery_tag`. Without this key it never gets the tag, which makes a hard knockdown.
    pub untechable: Option<Time>,
    /// The gravity on the launched victim, in metres per second squared. It replaces
    /// `combat.gravity`.
    pub gravity: Option<Value>,
    /// The launched victim bounces off the ground, rising at this many metres a second.
    pub ground_bounce: Option<Value>,
    /// The launched victim bounces off a wall at this velocity, as `[away, up]` in metres a second.
    pub wall_bounce: Option<[Value; 2]>,
    /// The launched victim sticks to a wall for this long, and then drops.
    pub wall_splat: Option<Time>,
    /// A victim on the ground is stunned for this long, and is then knocked down.
    pub crumple: Option<Time>,
    /// Cases that change the hit for some victims, such as on a counter hit. Every case that
    /// matches applies. If two set the same key, the later one wins.
    pub when: Vec<HitCase>,
    /// The juggle points that the hit costs against a launched victim. The default is 1.
    pub juggle_cost: Option<u16>,
    /// If the hit starts a combo, this is subtracted from `hit.scaling` for the combo's later
    /// moves.
    pub starter_penalty: Num,
    /// If the hit starts a combo, the later moves skip this many entries of `combat.scaling`.
    pub starter_skip: u16,
    /// The lowest that this hit's `hit.scaling` can be, however long the combo is.
    pub min_scaling: Num,
    /// Actions that the attacker runs when the hit lands, with the victim as their target.
    pub on_hit: Vec<Action>,
    /// Actions that the attacker runs when the hit is blocked, with the victim as their target.
    pub on_block: Vec<Action>,
    /// For a projectile or an area: a tag that its owner has for as long as it exists. Use it to
    /// allow one fireball at a time.
    pub owner_tag: Option<String>,
    /// For a projectile or an area: actions that its owner runs when it ends. An action with
    /// `at_point` starts from its last position.
    pub on_end: Vec<Action>,
}

/// An entry in a hit's `when`: what the hit does differently to some victims. It applies if all its
/// conditions hold (`against`, `victim`, `part` and `if`). A key that you leave out keeps the hit's
/// value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct HitCase {
    /// The victim must be in one of these situations, such as `"crouching"` or `"counter_hit"`.
    pub against: OneOrMany<Situation>,
    /// The victim's tags must match this query.
    pub victim: Option<Query>,
    /// The tags of the hurtbox that was touched must match this query.
    pub part: Option<Query>,
    /// The case applies only if this formula is not 0. Its `target` is the victim, as it was before
    /// the hit.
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
    /// Replaces the hit's `caller` values of the same names. The others are kept.
    pub caller: ByName<Value>,
    /// Actions that run after the hit's own `on_hit`.
    pub on_hit: Vec<Action>,
    /// Actions that run after the hit's own `on_block`.
    pub on_block: Vec<Action>,
}

/// What a victim is doing when a hit touches it.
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

/// One shape in a `track`. Give exactly one key.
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

/// A box shape, for a hitbox or one of a body's boxes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Cuboid {
    /// The box's centre, as `[forward, up, sideways]` in metres from the owner's feet.
    pub offset: Triple,
    /// The box's whole length, height and width, in metres.
    pub size: Triple,
}

/// A sphere shape, for a hitbox or one of a body's boxes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Sphere {
    /// The sphere's centre, as `[forward, up, sideways]` in metres from the owner's feet.
    pub offset: Triple,
    /// The radius in metres.
    pub radius: Value,
}

/// A capsule shape: a line segment with a radius, as for a blade.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Capsule {
    /// One end, as `[forward, up, sideways]` in metres from the owner's feet.
    pub from: Triple,
    /// The other end, as `[forward, up, sideways]` in metres from the owner's feet.
    pub to: Triple,
    /// In a timeline: the name of one of the section's `bones`. The capsule follows that bone, in
    /// place of `from` and `to`.
    pub bone: Option<String>,
    /// The radius in metres.
    pub radius: Value,
}

/// A hitscan shot. Each pellet stops at the first body or wall.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Ray {
    /// The muzzle, as `[forward, up, sideways]` in metres from the owner's feet.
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

/// A sphere or a box that flies along the aim. Its effect reads the shooter's values as they were
/// at launch.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Projectile {
    /// The launch point, as `[forward, up, sideways]` in metres from the owner's feet.
    pub offset: Triple,
    /// The radius in metres.
    pub radius: Value,
    /// Makes the projectile a box of this length, height and width in metres, in place of a
    /// `radius`.
    pub size: Option<Triple>,
    /// The launch speed in metres a second.
    pub speed: Value,
    /// The projectile's gravity in metres per second squared.
    pub gravity: Num,
    /// How long the projectile flies.
    pub lifetime: Time,
    /// How many bodies the projectile passes through, up to 7.
    pub pierce: u8,
    /// Makes the projectile homing: it follows the ability's target, and touches nobody else.
    pub homes: bool,
    /// Steers the projectile by at most this many degrees a second, toward the ability's target or
    /// else the owner's lock-on target. Unlike with `homes`, it can be dodged, and hits whoever is
    /// in its way.
    pub turn_rate: Option<Num>,
    /// How many times the projectile bounces. After a hit, it flies on to the nearest body that it
    /// has not hit yet.
    pub bounces: Option<Count>,
    /// Lets a bounce go to a body that was hit earlier, though not to the one that was just hit.
    pub bounces_back: bool,
    /// How far a bounce can go, in metres. The default is 5.
    pub bounce_range: Option<Value>,
    /// The projectile flies back to its owner like a boomerang, after its `lifetime` or at a wall.
    /// It can hit each body once more on the way back.
    pub returns: bool,
    /// Makes a multi-hit projectile: how many times it hits a body that it does not pierce. The
    /// default is 1.
    pub hits: Option<u8>,
    /// With `hits`: the time between one hit and the next. The default is the hit's `hitstop`.
    pub hit_interval: Option<Time>,
    /// The projectile collides with enemy projectiles that also have this key. Their `durability`
    /// decides which survives.
    pub clashes: bool,
    /// The projectile's strength in a clash. Each projectile loses the other's durability, and is
    /// destroyed at 0. With `hits`, each hit costs a point, and each point lost in a clash costs a
    /// hit. The default is 1.
    pub durability: Option<u8>,
    /// The name of a hit in `[hits]` to deliver where the projectile stops, such as an explosion.
    /// That hit needs a shape.
    pub splash: Option<String>,
    /// A cue raised where the projectile stops.
    pub cue: Option<String>,
}

/// Makes a hit stay where it was put, like a pool of fire.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Area {
    /// How long the area stays.
    pub lifetime: Time,
    /// The time between hits. The area hits everyone inside it as it appears, and again after each
    /// period.
    pub period: Time,
}

/// Which guards block a hit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Guard {
    /// Any guard blocks the hit. This is the default.
    #[default]
    Any,
    /// A low: on the ground, only a crouching guard blocks it.
    Low,
    /// An overhead: on the ground, only a standing guard blocks it.
    Overhead,
    /// The hit is unblockable.
    None,
    /// Any guard on the ground blocks the hit, but an air guard does not.
    Ground,
}

/// Where a grabbed victim is put. If several attackers grab one victim on the same frame, the
/// nearest wins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Grab {
    /// The victim's position, as `[forward, up, sideways]` in metres from the attacker's feet.
    pub offset: Triple,
    /// Turns the victim's back to the attacker, as in a backstab. By default the victim faces the
    /// attacker.
    pub faces_away: bool,
    /// The victim is stunned, and carried along at the `offset`. That lasts until the ability ends,
    /// a hit launches or knocks down the victim, or a `recover` action frees it.
    pub holds: bool,
}
