//! Actions: what abilities, effects, waits, timelines and hits do.

use serde::{Deserialize, Serialize};

use super::{ByName, Count, Query, Time, Triple, Value};

/// One thing to do. Give exactly one verb, such as `apply`. Other keys, such as `to` and `if`,
/// qualify it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Action {
    /// In a timeline: the frame of the section, from 1.
    pub frame: Option<u16>,
    /// Who the action is done to.
    pub to: Recipient,
    /// The action is done only to recipients that match this query.
    pub matching: Option<Query>,
    /// The action is skipped if this formula gives 0.
    #[serde(rename = "if")]
    pub condition: Option<Value>,
    /// The magnitude of an event, cue, message or custom action, the change to a stat, or the
    /// stacks to remove.
    pub amount: Option<Value>,
    /// The level of what the action applies. The default is the level that the action runs at.
    pub level: Option<Count>,
    /// Values for `caller.Name` in what the action applies or starts.
    pub caller: ByName<Value>,
    /// What the action applies, grants or spawns is taken back when the ability ends.
    pub tied: bool,
    /// The time that `shorten_cooldown` takes off.
    pub by: Option<Time>,
    /// Makes `remove_tagged` take only this many of the effects that match, chosen at random.
    pub at_random: Option<Count>,
    /// The offset of what `spawn` makes from the recipient's feet, or of where `teleport` goes.
    pub at: Option<Triple>,
    /// Makes `hit` and `spawn` start from the point that the ability is aimed at, or that was hit.
    /// Without a point they start from the target's feet, and without a target nothing happens.
    pub at_point: bool,

    /// Applies an effect.
    pub apply: Option<String>,
    /// Removes an effect, by name.
    pub remove: Option<String>,
    /// Removes the effects whose own or granted tags match.
    pub remove_tagged: Option<Query>,
    /// Sends an event.
    pub event: Option<String>,
    /// Raises a cue.
    pub cue: Option<String>,
    /// Sends a message to the presentation.
    pub message: Option<String>,
    /// Adds a loose tag.
    pub add_tag: Option<String>,
    /// Removes a loose tag.
    pub remove_tag: Option<String>,
    /// Adds `amount` to a stat tag.
    pub add_stat: Option<String>,
    /// Sets a stat tag to `amount`.
    pub set_stat: Option<String>,
    /// Asks for an ability to start.
    pub activate: Option<String>,
    /// Cancels the running abilities whose tags match.
    pub cancel: Option<Query>,
    /// Grants an ability set.
    pub grant: Option<String>,
    /// Revokes every grant of an ability set.
    pub revoke: Option<String>,
    /// Takes `by` off the cooldown of each ability whose tags match.
    pub shorten_cooldown: Option<Query>,
    /// Ends the cooldown of each ability whose tags match.
    pub clear_cooldown: Option<Query>,
    /// Removes an actor from the match.
    pub despawn: bool,
    /// Calls a Rust action.
    pub custom: Option<String>,

    /// Delivers a named hit from the recipient. A hit with no shape lands on the recipient itself.
    pub hit: Option<String>,
    /// Sets a body's velocity, as a jump does: forward, up and sideways, in metres a second.
    pub launch: Option<[Value; 3]>,
    /// Slides a body this many metres away from the source, as pushback does. Below 0 it pulls.
    pub push: Option<Value>,
    /// Moves a body at once, past walls and other bodies. With an `amount` it goes no farther than that.
    pub teleport: Option<Destination>,
    /// Ends a body's hitstun, blockstun, launch or knockdown, and the combos on it.
    pub recover: bool,
    /// Makes a body's stun end after this long, sooner or later than it would have.
    pub recover_in: Option<Time>,
    /// Removes the recipient's projectiles and areas, or for the game actor everyone's.
    pub clear_projectiles: bool,
    /// Turns a body at once.
    pub face: Option<Toward>,
    /// Locks on to the best enemy, or drops the lock if there is one. With an `amount` of 1 it
    /// always locks, and with 0 it always drops.
    pub lock_on: bool,
    /// Moves the lock to the next enemy, or lockable part, on one side.
    pub switch_lock: Option<Sideways>,
    /// Gives the recipient's abilities target data.
    pub aim_at: Option<AimAt>,
    /// Uses the interactable actor that the recipient has in focus.
    pub interact: bool,

    /// Adds an actor of this kind, on the recipient's team.
    pub spawn: Option<String>,
    /// Gives an item, or refills one that is carried.
    pub give: Option<String>,
    /// Equips a carried item: this one, or `"next"`.
    pub equip: Option<String>,
    /// Takes off an item, which is still carried.
    pub unequip: Option<String>,
    /// Puts the mode's actors whose `group` is this tag, or lies below it, back as they began.
    pub reset_group: Option<String>,
    /// Adds `amount` to the score of the recipient's team.
    pub add_score: bool,
    /// Adds `amount` to the score of the one team whose player gives the highest value for this
    /// formula.
    pub score_best: Option<Value>,
    /// Gives an actor, dead or alive, a new body at a spawn point.
    pub respawn: bool,
    /// Ends an actor's death where it lies.
    pub revive: bool,
    /// Makes an actor a new one of this kind, in the same place. One who is dead changes on coming
    /// back.
    pub change_kind: Option<String>,
    /// Changes to a mode as the next frame begins.
    pub load_mode: Option<String>,

    /// Commits this ability. If that fails it is cancelled, and the later actions do not run.
    pub commit: bool,
    /// Ends this ability.
    pub end: bool,
    /// Ends this ability as cancelled.
    pub abort: bool,
    /// Moves this ability's timeline to a section.
    pub jump: Option<String>,
    /// Starts one of this ability's waits, by name.
    pub wait: Option<String>,
    /// Moves this ability to another group.
    pub group: Option<Group>,
    /// Says whether this ability can be cancelled from now on.
    pub cancellable: Option<bool>,
    /// Makes the place where the owner stands this ability's point.
    pub mark: bool,
    /// Stores values that `caller.Name` reads in everything this ability does from now on.
    pub remember: ByName<Value>,
}

/// Who an action is done to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Recipient {
    /// The actor that runs the ability or carries the effect.
    #[default]
    Owner,
    /// The ability's target, or the victim of the hit.
    Target,
    /// The effect's source; in an ability, its owner.
    Source,
    /// The sender of the event that started the ability or that it waited for.
    Instigator,
    /// The game actor.
    Game,
    /// Every player, and each of the mode's bots.
    Players,
    /// The actor that spawned the owner, or the owner itself if it is no summon.
    Summoner,
    /// Every actor that the owner has spawned.
    Summons,
    /// The owner and every actor on its team.
    Allies,
    /// Every actor on another team, or on none.
    Enemies,
    /// Every actor but the owner.
    Others,
}

/// Where a `teleport` action puts a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Destination {
    /// The point that the ability is aimed at or that was hit, or else the target's feet.
    Point,
    /// The ability's target, or the victim of the hit.
    Target,
    /// The ability's owner, or the effect's source.
    Source,
    /// The source's place, while the source takes the recipient's.
    Swap,
}

/// An activation group: how an ability interacts with other exclusive abilities.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Group {
    /// The ability is not exclusive, and runs alongside any other.
    #[default]
    Independent,
    /// The ability is exclusive, and is cancelled when another exclusive ability starts.
    Replaceable,
    /// The ability is exclusive, and blocks other exclusive abilities while it runs.
    Blocking,
}

/// What a `face` action turns a body toward. If there is no such thing, the body does not turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Toward {
    /// The way that the stick points.
    Stick,
    /// The ability's target, or else the owner's lock-on target.
    Target,
    /// The sender of the event behind the ability.
    Instigator,
    /// The nearest enemy.
    Enemy,
}

/// A side, as the recipient looks at what it is locked on to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sideways {
    /// To the left. Past the last, the lock goes round to the rightmost.
    Left,
    /// To the right. Past the last, the lock goes round to the leftmost.
    Right,
}

/// What an `aim_at` action gives its ability as a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AimAt {
    /// The actor that the owner is locked on to.
    Lock,
    /// The interactable actor that the owner has in focus.
    Focus,
    /// The ground `amount` metres ahead, or at the first wall.
    Ground,
}
