//! The `[combat]` table: the stage, and the rules that every hit follows.

use serde::{Deserialize, Serialize};

use super::{Action, Query, Time};
use crate::base::math::Num;

/// Metres, or metres a second. On an actor they are forward, up and sideways.
pub type Triple = [Num; 3];

/// The stage, and the rules that every hit follows.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Combat {
    /// A fighting game's view: bodies walk along x, face the nearest enemy, crouch when the stick
    /// is down, and push their attacker back when they are cornered.
    pub side_on: bool,
    /// In metres a second, each second. The default is 30.
    pub gravity: Option<Num>,
    /// No body leaves this box. Its bottom is the floor, which is otherwise at 0.
    pub arena: Option<Region>,
    /// Boxes that stop bodies, hits and sight.
    pub walls: Vec<Region>,

    /// Its holder neither walks nor turns.
    pub immobile_tag: Option<String>,
    /// Its holder blocks hits from the front.
    pub guard_tag: Option<String>,
    /// How wide that front is, in degrees. The default is 180.
    pub guard_arc: Option<Num>,
    /// Holding the stick away from the attacker blocks, for a body that is free to act.
    pub hold_back_to_guard: bool,
    /// Hits pass through its holder.
    pub invulnerable_tag: Option<String>,
    /// Its holder neither pushes other bodies nor is pushed by them. Hits still land on it.
    pub pass_through_tag: Option<String>,
    /// Its holder is crouching.
    pub crouch_tag: Option<String>,
    /// Given to a body that is off the ground.
    pub airborne_tag: Option<String>,
    /// Given to a body in hitstun.
    pub hitstun_tag: Option<String>,
    /// Given to a body in blockstun.
    pub blockstun_tag: Option<String>,
    /// Given to a body that is knocked down.
    pub knockdown_tag: Option<String>,

    /// Ways of meeting a hit. The first that matches counts.
    pub reactions: Vec<Reaction>,
    /// `hit.scaling` for each move of a combo; the last goes on.
    pub scaling: Vec<Num>,
    /// Taken off a hit's hitstun for each earlier move of the combo.
    pub stun_decay: Option<Time>,
    /// Decay leaves at least this much.
    pub stun_floor: Option<Time>,
    /// What each attacker can spend on a launched victim. The default is 15.
    pub juggle_points: Option<u16>,
    /// How long a launched body lies where it lands. The default is 30 frames.
    pub knockdown: Option<Time>,
    /// How long pushback takes. The default is 8 frames.
    pub pushback_time: Option<Time>,
    /// How long after a stun throws still miss.
    pub throw_protection: Option<Time>,
    /// What both sides do when two throws meet.
    pub on_throw_clash: Vec<Action>,
    /// `hit.team` between allies. At 0, the default, hits pass through them.
    pub friendly_fire: Num,

    /// Whom a `lock_on` action can choose.
    pub lock_on: LockOn,
    /// What a body can reach.
    pub interaction: Reach,
}

/// A box along the world's axes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Region {
    /// Its lowest x, y and z.
    pub min: Triple,
    /// Its highest.
    pub max: Triple,
}

/// One way of meeting a hit: a parry, a counter hit, armour, a dodge.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Reaction {
    /// The tag that the hit's output carries.
    pub tag: Option<String>,
    /// The victim must match this.
    pub victim: Option<Query>,
    /// The attacker must match this.
    pub attacker: Option<Query>,
    /// The hit's `tags` must match this.
    pub hit: Option<Query>,
    /// The victim's own move must be in one of these parts.
    pub during: Vec<MovePart>,
    /// The hit must come from this side.
    pub from: Option<Approach>,
    /// What becomes of the hit. A guard still blocks one that would land.
    pub outcome: Outcome,
    /// `hit.factor`. The default is 1.
    pub factor: Option<Num>,
    /// Added to the hitstun.
    pub extra_stun: Option<Time>,
    /// Actions of the victim's, with the attacker as source.
    pub actions: Vec<Action>,
}

/// The parts of a section that has hits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum MovePart {
    /// Before its first hit.
    Startup,
    /// From its first hit to its last.
    Active,
    /// After that.
    Recovery,
}

/// A side of the victim. Give one key: the arc's width in degrees.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Approach {
    /// About the way that it faces.
    pub front: Option<Num>,
    /// About its back.
    pub behind: Option<Num>,
}

/// What becomes of a hit that touches a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Outcome {
    /// It lands.
    #[default]
    Hit,
    /// It lands, but neither stuns, interrupts nor moves the victim.
    Armor,
    /// It is blocked.
    Block,
    /// It is spent and does nothing, as when parried.
    Deflect,
    /// It passes through, and can still land on a later frame.
    Miss,
}

/// Whom a `lock_on` action can choose.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct LockOn {
    /// In metres; a lock is dropped past it. The default is 15.
    pub range: Option<Num>,
    /// In degrees, about the aim. The default is 360.
    pub arc: Option<Num>,
}

/// What a body can reach.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Reach {
    /// In metres. The default is 2.
    pub radius: Option<Num>,
    /// The dot of the aim with the way to the thing must be above this. The default is 0.5.
    pub min_dot: Option<Num>,
    /// Given to a body that has something in focus.
    pub focus_tag: Option<String>,
}
