//! The `[combat]` table: the stage, and the rules that every hit follows.

use serde::{Deserialize, Serialize};

use super::{Action, Query, Time, Triple};
use crate::base::math::Num;

/// The `[combat]` table: the stage, and the rules that every hit follows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Combat {
    /// Makes the game a 2D fighter. Bodies walk along x, face the nearest enemy, and crouch when
    /// the stick is held down. Hitting a cornered fighter pushes the attacker back.
    pub side_on: bool,
    /// With `side_on`: makes the game a 3D fighter. The fighters face each other from anywhere on
    /// the floor, and walk along the line between them.
    pub free_axis: bool,
    /// With `side_on`: the greatest distance between the fighters, in metres. It stops them as a
    /// wall does.
    pub max_distance: Option<Num>,
    /// Gravity in metres per second squared. The default is 30.
    pub gravity: Option<Num>,
    /// The name of the level to play on, unless the mode names another. With no level, bodies stand
    /// on a floor at height 0.
    pub level: Option<String>,
    /// A box that no body can leave. Its bottom is a floor.
    pub arena: Option<Region>,
    /// Solid boxes that stop bodies, hits and sight. They are added to every level.
    pub walls: Vec<Region>,

    /// An actor with this tag neither walks nor turns.
    pub immobile_tag: Option<String>,
    /// An actor with this tag does not walk, but still turns.
    pub root_tag: Option<String>,
    /// An actor with this tag blocks hits from the front.
    pub guard_tag: Option<String>,
    /// The width in degrees of the arc in front of a body that its guard covers. The default
    /// is 180.
    pub guard_arc: Option<Num>,
    /// With `side_on`: a body that is free to act blocks by holding the stick away from the
    /// attacker.
    pub hold_back_to_guard: bool,
    /// Lets a body block in the air. An air guard stops both lows and overheads.
    pub air_guard: bool,
    /// With `hold_back_to_guard`: a fighter who holds back stops walking while an enemy's attack or
    /// projectile is within this many metres.
    pub proximity_guard: Option<Num>,
    /// An actor with this tag is off the stage, like a tag-team partner who is waiting to come in.
    /// It neither walks nor hits, and nothing hits, pushes or faces it.
    pub benched_tag: Option<String>,
    /// Stealth: enemies cannot see, target or lock on to an actor with this tag, but hits still
    /// land on it. In a fighting game it marks an assist: nobody turns to face it or blocks away
    /// from it, and `max_distance` ignores it.
    pub hidden_tag: Option<String>,
    /// Gravity does not pull an actor with this tag, as in an air dash, unless a hit has launched
    /// it.
    pub weightless_tag: Option<String>,
    /// Hits pass through an actor with this tag.
    pub invulnerable_tag: Option<String>,
    /// An actor with this tag neither pushes other bodies nor is pushed by them. Hits still land on
    /// it.
    pub pass_through_tag: Option<String>,
    /// An actor with this tag is crouching. Without this key nobody crouches.
    pub crouch_tag: Option<String>,
    /// The tag that a body is given while it is off the ground.
    pub airborne_tag: Option<String>,
    /// The tag that a body is given during hitstun.
    pub hitstun_tag: Option<String>,
    /// The tag that a body is given during blockstun.
    pub blockstun_tag: Option<String>,
    /// The tag that a body is given while it is knocked down.
    pub knockdown_tag: Option<String>,
    /// The tag that a launched or downed body is given once the hit's `untechable` time is over.
    /// Make an air tech or a quick rise require it.
    pub recovery_tag: Option<String>,
    /// The tag that a body is given while it crumples.
    pub crumple_tag: Option<String>,
    /// The tag that a body is given while it is stuck to a wall.
    pub wall_splat_tag: Option<String>,
    /// The tag that a body is given while it is in proximity guard.
    pub proximity_guard_tag: Option<String>,
    /// The event sent to a body as it lands. Its magnitude is the height that it has fallen.
    pub landing_event: Option<String>,
    /// The event sent to a body that has fallen out of the level. The body is put back where it
    /// last stood.
    pub fall_out_event: Option<String>,
    /// The event sent to a body when a wall stops it. Its magnitude is the body's speed.
    pub wall_event: Option<String>,

    /// Rules that change a hit's result, such as parries, armour and counter hits. Only the first
    /// that matches a hit applies.
    pub reactions: Vec<Reaction>,
    /// Combo damage scaling: the factor for each move of a combo, which damage formulas read as
    /// `hit.scaling`. The last entry applies to all later moves.
    pub scaling: Vec<Num>,
    /// Hitstun decay: the time taken off a hit's hitstun for each earlier move of the combo.
    pub stun_decay: Option<Time>,
    /// The shortest hitstun that `stun_decay` can leave.
    pub stun_floor: Option<Time>,
    /// The points that each attacker can spend on hitting a launched victim. A hit misses if its
    /// `juggle_cost` is more than is left. The default is 15.
    pub juggle_points: Option<u16>,
    /// How many ground bounces one combo can have. The default is 1.
    pub ground_bounces: Option<u16>,
    /// How many wall bounces and wall splats one combo can have in all. The default is 1.
    pub wall_bounces: Option<u16>,
    /// Teammates' hits count as one combo, and share its damage scaling and juggle points.
    pub team_combos: bool,
    /// How long a launched body lies on the ground after it lands, unless the hit has its own
    /// `knockdown`. The default is 30 frames.
    pub knockdown: Option<Time>,
    /// How long the slide of a pushback takes. The default is 8 frames.
    pub pushback_time: Option<Time>,
    /// How long throws still miss a body after its stun has ended.
    pub throw_protection: Option<Time>,
    /// Actions that both fighters run when they throw each other on the same frame.
    pub on_throw_clash: Vec<Action>,
    /// The factor that damage formulas read as `hit.team` when an ally is hit. At 0, the default,
    /// hits pass through allies.
    pub friendly_fire: Num,

    /// The range and the arc in which a `lock_on` action looks for enemies.
    pub lock_on: LockOn,
    /// The range and the angle within which a body can use things.
    pub interaction: Reach,
}

/// A box that is aligned with the world's axes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Region {
    /// The box's lowest x, y and z, in metres.
    pub min: Triple,
    /// The box's highest x, y and z, in metres.
    pub max: Triple,
}

/// A rule that changes a hit's result, such as a parry, a counter hit, armour or a dodge. It
/// applies to every hit in the game that meets its conditions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Reaction {
    /// The tag under which `Output::Hit` reports this reaction.
    pub tag: Option<String>,
    /// The victim's tags must match this query.
    pub victim: Option<Query>,
    /// The attacker's tags must match this query.
    pub attacker: Option<Query>,
    /// The hit's `tags` must match this query.
    pub hit: Option<Query>,
    /// The victim must be in one of these phases of its own move, such as startup for a counter
    /// hit.
    pub during: Vec<MovePart>,
    /// The attacker must be on this side of the victim.
    pub from: Option<Approach>,
    /// The tags of the hurtbox that was touched must match this query.
    pub part: Option<Query>,
    /// Makes this an instant block. It matches only a blocked hit, and only if the guard went up
    /// within this time. The frame of contact counts as part of the time.
    pub guard_within: Option<Time>,
    /// What happens to the hit. The default is `"hit"`. If the hit would still land and the victim
    /// is guarding, it is blocked.
    pub outcome: Outcome,
    /// With `outcome = "deflect"`: a projectile flies back, and the victim becomes its owner.
    pub reflects: bool,
    /// The number that damage formulas read as `hit.factor`. The default is 1.
    pub factor: Option<Num>,
    /// Time added to the hitstun.
    pub extra_stun: Option<Time>,
    /// Time taken off the blockstun.
    pub less_blockstun: Option<Time>,
    /// Multiplies the pushback. The default is 1.
    pub pushback_factor: Option<Num>,
    /// Actions that the victim runs, with the attacker as their source.
    pub actions: Vec<Action>,
}

/// A phase of an attack, which is a timeline section that has hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MovePart {
    /// Before the section's first active frame.
    Startup,
    /// From the section's first active frame to its last.
    Active,
    /// After the section's last active frame.
    Recovery,
}

/// The side of the victim that an attacker must be on, such as `{ behind = 90 }`. Give exactly one
/// key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Approach {
    /// The width in degrees of an arc that is centred on the victim's front.
    pub front: Option<Num>,
    /// The width in degrees of an arc that is centred on the victim's back.
    pub behind: Option<Num>,
}

/// What happens to a hit that touches a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// The hit lands as usual. This is the default.
    #[default]
    Hit,
    /// Super armour: the hit applies its effect, but does not stun, interrupt or move the victim.
    Armor,
    /// The hit is blocked.
    Block,
    /// The hit is parried. It is used up, and causes only the freeze of its blockstop.
    Deflect,
    /// The hit passes through, and can still land on a later frame.
    Miss,
}

impl Outcome {
    /// Whether the hit got through to its victim, and so applies its effect.
    #[inline]
    pub(crate) fn lands(self) -> bool {
        matches!(self, Self::Hit | Self::Armor)
    }
}

/// The range and the arc in which a `lock_on` action looks for enemies.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct LockOn {
    /// The lock-on range in metres. A lock is dropped beyond it. The default is 15.
    pub range: Option<Num>,
    /// The width in degrees of the arc that is searched, centred on the aim. The default is 360.
    pub arc: Option<Num>,
}

/// The range and the angle within which a body can use things.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Reach {
    /// The reach in metres. The default is 2.
    pub radius: Option<Num>,
    /// How nearly the body must aim at a thing. The dot product of its aim and the direction to the
    /// thing must be above this. The default is 0.5, which is 60 degrees to either side.
    pub min_dot: Option<Num>,
    /// The tag that a body is given while it has something in focus that it could use.
    pub focus_tag: Option<String>,
}
