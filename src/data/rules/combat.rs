//! The `[combat]` table: the stage, and the rules that every hit follows.

use serde::{Deserialize, Serialize};

use super::{Action, Query, Time, Triple};
use crate::base::math::Num;

/// The stage, and the rules that every hit follows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Combat {
    /// A fighting game's view: bodies walk along x, face the nearest enemy, crouch when the stick
    /// is down, and push their attacker back when they are cornered.
    pub side_on: bool,
    /// With `side_on`, makes a 3D fighter: the fighters face each other from anywhere on the floor,
    /// and walk along the line between them.
    pub free_axis: bool,
    /// With `side_on`: fighters get no farther apart than this. The limit stops them as a wall does.
    pub max_distance: Option<Num>,
    /// Gravity in metres per second squared. The default is 30.
    pub gravity: Option<Num>,
    /// The level that is played on, unless the mode names another. It replaces the floor at 0.
    pub level: Option<String>,
    /// No body leaves this box. Its bottom is a floor.
    pub arena: Option<Region>,
    /// Boxes that stop bodies, hits and sight. They are added to every level.
    pub walls: Vec<Region>,

    /// An actor with this tag neither walks nor turns.
    pub immobile_tag: Option<String>,
    /// An actor with this tag does not walk, but still turns.
    pub root_tag: Option<String>,
    /// An actor with this tag blocks hits from the front.
    pub guard_tag: Option<String>,
    /// The width of the arc that a guard covers, in degrees. The default is 180.
    pub guard_arc: Option<Num>,
    /// Holding the stick away from the attacker blocks, for a body that is free to act.
    pub hold_back_to_guard: bool,
    /// A body can block in the air, where neither `low` nor `overhead` counts.
    pub air_guard: bool,
    /// With `hold_back_to_guard`: a fighter that holds back stops walking while an enemy's attack or
    /// projectile is within this many metres.
    pub proximity_guard: Option<Num>,
    /// An actor with this tag is off the stage, like a partner who waits to be tagged in. It neither
    /// walks nor hits, and nothing hits, pushes or faces it.
    pub benched_tag: Option<String>,
    /// Enemies cannot see, target or lock on to an actor with this tag. Hits still land on it. In a fighter
    /// this makes an assist: nobody turns to it, guards away from it, or keeps a distance to it.
    pub hidden_tag: Option<String>,
    /// Gravity does not pull an actor with this tag, as in an air dash.
    pub weightless_tag: Option<String>,
    /// Hits pass through an actor with this tag.
    pub invulnerable_tag: Option<String>,
    /// An actor with this tag neither pushes other bodies nor is pushed by them. Hits still land on
    /// it.
    pub pass_through_tag: Option<String>,
    /// An actor with this tag is crouching.
    pub crouch_tag: Option<String>,
    /// The tag that a body holds while it is off the ground.
    pub airborne_tag: Option<String>,
    /// The tag that a body holds in hitstun.
    pub hitstun_tag: Option<String>,
    /// The tag that a body holds in blockstun.
    pub blockstun_tag: Option<String>,
    /// The tag that a body holds while it is knocked down.
    pub knockdown_tag: Option<String>,
    /// The tag that a launched or downed body holds once its hit's `untechable` time is over.
    pub recovery_tag: Option<String>,
    /// The tag that a body holds while it crumples.
    pub crumple_tag: Option<String>,
    /// The tag that a body holds while it sticks to a wall.
    pub wall_splat_tag: Option<String>,
    /// The tag that a body holds in proximity guard.
    pub proximity_guard_tag: Option<String>,
    /// The event sent to a body as it lands. Its magnitude is the height that it has fallen.
    pub landing_event: Option<String>,
    /// The event sent to a body that has fallen out of its level, as it is put back where it last stood.
    pub fall_out_event: Option<String>,
    /// The event sent to a body as it meets a wall. Its magnitude is the body's speed.
    pub wall_event: Option<String>,

    /// Hit reactions, such as parries and counter hits. The first that matches is used.
    pub reactions: Vec<Reaction>,
    /// Combo damage scaling: the value of `hit.scaling` for each move of a combo. The last value
    /// applies to all later moves.
    pub scaling: Vec<Num>,
    /// Hitstun decay: the time taken off a hit's hitstun for each earlier move of the combo.
    pub stun_decay: Option<Time>,
    /// The least hitstun that decay can leave.
    pub stun_floor: Option<Time>,
    /// What each attacker can spend on a launched victim. The default is 15.
    pub juggle_points: Option<u16>,
    /// The ground bounces that one combo can have. The default is 1.
    pub ground_bounces: Option<u16>,
    /// The wall bounces and wall splats that one combo can have. The default is 1.
    pub wall_bounces: Option<u16>,
    /// Teammates' hits make one combo, with one scaling and one store of juggle points.
    pub team_combos: bool,
    /// How long a launched body lies where it lands. The default is 30 frames.
    pub knockdown: Option<Time>,
    /// How long pushback takes. The default is 8 frames.
    pub pushback_time: Option<Time>,
    /// How long after a stun throws still miss.
    pub throw_protection: Option<Time>,
    /// Actions that both fighters run when their throws meet.
    pub on_throw_clash: Vec<Action>,
    /// The value of `hit.team` between allies. At 0, the default, hits pass through allies.
    pub friendly_fire: Num,

    /// Whom a `lock_on` action can choose.
    pub lock_on: LockOn,
    /// How far and how wide a body can reach to interact.
    pub interaction: Reach,
}

/// A box along the world's axes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Region {
    /// The box's lowest x, y and z.
    pub min: Triple,
    /// The box's highest x, y and z.
    pub max: Triple,
}

/// A rule that changes a hit's result: a parry, a counter hit, armour, a dodge.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Reaction {
    /// The tag that the hit's output carries.
    pub tag: Option<String>,
    /// The victim must match this query.
    pub victim: Option<Query>,
    /// The attacker must match this query.
    pub attacker: Option<Query>,
    /// The hit's `tags` must match this query.
    pub hit: Option<Query>,
    /// The victim's own move must be in one of these parts.
    pub during: Vec<MovePart>,
    /// The hit must come from this side.
    pub from: Option<Approach>,
    /// The tags of the hurtbox that was touched must match this query.
    pub part: Option<Query>,
    /// Makes this an instant block: it matches only a hit that is blocked, by a guard that went up
    /// no longer ago than this, counting the frame of contact.
    pub guard_within: Option<Time>,
    /// What becomes of the hit. A guard still blocks one that would land.
    pub outcome: Outcome,
    /// With `deflect`: a projectile flies back, and becomes the victim's.
    pub reflects: bool,
    /// The value of `hit.factor`. The default is 1.
    pub factor: Option<Num>,
    /// Time added to the hitstun.
    pub extra_stun: Option<Time>,
    /// Time taken off the blockstun.
    pub less_blockstun: Option<Time>,
    /// Multiplies the pushback. The default is 1.
    pub pushback_factor: Option<Num>,
    /// Actions that the victim runs, with the attacker as source.
    pub actions: Vec<Action>,
}

/// The parts of a section that has hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MovePart {
    /// Before the section's first hit.
    Startup,
    /// From the section's first hit to its last.
    Active,
    /// After the section's last hit.
    Recovery,
}

/// A side of the victim. Give one key: the arc's width in degrees.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Approach {
    /// An arc centred on the way that the victim faces.
    pub front: Option<Num>,
    /// An arc centred on the victim's back.
    pub behind: Option<Num>,
}

/// What becomes of a hit that touches a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// The hit lands.
    #[default]
    Hit,
    /// The hit lands, but neither stuns, interrupts nor moves the victim.
    Armor,
    /// The hit is blocked.
    Block,
    /// The hit is spent and does nothing, as when parried.
    Deflect,
    /// The hit passes through, and can still land on a later frame.
    Miss,
}

/// Whom a `lock_on` action can choose.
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

/// How far and how wide a body can reach to interact.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Reach {
    /// The reach in metres. The default is 2.
    pub radius: Option<Num>,
    /// The dot product of the aim and the direction to the interactable must be above this. The
    /// default is 0.5.
    pub min_dot: Option<Num>,
    /// The tag that a body holds while it has an interactable in focus.
    pub focus_tag: Option<String>,
}
