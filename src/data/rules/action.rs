//! Actions: what abilities, effects, waits, timelines and hits do.

use serde::{Deserialize, Serialize};

use super::{ByName, Count, Query, Time, Triple, Value};

/// One thing to do, such as `{ apply = "Burn", to = "target" }`. Give exactly one verb, such as
/// `apply`. The other keys, such as `to` and `if`, qualify it. The actor that the action is done to
/// is its recipient.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Action {
    /// In a timeline: the frame of the section on which the action runs, counted from 1.
    pub frame: Option<u16>,
    /// Who the action is done to: its recipients. The default is `"owner"`.
    pub to: Recipient,
    /// The action is done only to recipients whose tags match this query.
    pub matching: Option<Query>,
    /// The action is skipped if this formula gives 0.
    #[serde(rename = "if")]
    pub condition: Option<Value>,
    /// The number that the verb uses: the magnitude of an event, cue, message or custom action, the
    /// change to a stat, or the number of stacks to remove.
    pub amount: Option<Value>,
    /// The level of what the action applies, grants or spawns. The default is the level of the
    /// ability or effect that runs the action.
    pub level: Option<Count>,
    /// Named numbers to pass to what the action applies or starts. Its formulas read them as
    /// `caller.Name`.
    pub caller: ByName<Value>,
    /// What the action applies, grants or spawns is removed when the ability ends.
    pub tied: bool,
    /// With `shorten_cooldown`: the time to take off.
    pub by: Option<Time>,
    /// With `remove_tagged`: removes only this many of the effects that match, chosen at random.
    pub at_random: Option<Count>,
    /// An offset in metres, as `[forward, up, sideways]`. With `spawn`, it is measured from the
    /// recipient's feet. With `teleport`, it is measured from the destination.
    pub at: Option<Triple>,
    /// With `hit` or `spawn`: starts from the point that the ability is aimed at, or that was hit.
    /// If there is no point, it starts from the target's feet. If there is no target either,
    /// nothing happens.
    pub at_point: bool,

    /// Applies the effect with this name.
    pub apply: Option<String>,
    /// Removes the effect with this name.
    pub remove: Option<String>,
    /// Removes the effects whose `tags` or `grants_tags` match.
    pub remove_tagged: Option<Query>,
    /// Sends an event with this tag, which can trigger abilities and fire waits.
    pub event: Option<String>,
    /// Raises a cue with this tag, which tells your engine to play a sound or a visual effect.
    pub cue: Option<String>,
    /// Sends a message with this tag to your engine, such as for the HUD.
    pub message: Option<String>,
    /// Gives the recipient this tag as a loose tag, which stays until you remove it.
    pub add_tag: Option<String>,
    /// Removes a loose tag. It does not remove a tag that an effect or an ability grants.
    pub remove_tag: Option<String>,
    /// Adds `amount` (default 1) to this stat tag, which is a counter such as ammunition.
    pub add_stat: Option<String>,
    /// Sets this stat tag to `amount`.
    pub set_stat: Option<String>,
    /// Tries to start the recipient's ability with this name.
    pub activate: Option<String>,
    /// Cancels the recipient's running abilities whose `tags` match.
    pub cancel: Option<Query>,
    /// Grants the ability set with this name.
    pub grant: Option<String>,
    /// Takes back every grant of the ability set with this name.
    pub revoke: Option<String>,
    /// Takes the time in `by` off the cooldown of each ability whose `tags` or `cooldown_tag`
    /// match.
    pub shorten_cooldown: Option<Query>,
    /// Ends the cooldown of each ability whose `tags` or `cooldown_tag` match.
    pub clear_cooldown: Option<Query>,
    /// Removes the recipient from the match, unless it is a player's actor.
    pub despawn: bool,
    /// Calls the action with this name in your Rust code.
    pub custom: Option<String>,

    /// Delivers the hit with this name from `[hits]`, starting at the recipient. A hit with no
    /// shape lands on the recipient itself.
    pub hit: Option<String>,
    /// Sets the recipient's velocity, as a jump does: `[forward, up, sideways]` in metres a second.
    pub launch: Option<[Value; 3]>,
    /// Slides the recipient this many metres away from the action's source, as pushback does. A
    /// negative distance pulls it closer.
    pub push: Option<Value>,
    /// Moves the recipient to this destination at once, past walls and other bodies. An `amount`
    /// limits how many metres it moves.
    pub teleport: Option<Destination>,
    /// Ends the recipient's hitstun, blockstun, launch or knockdown, and ends the combos against
    /// it.
    pub recover: bool,
    /// Makes the recipient's stun end after this long, whether that is sooner or later than it
    /// would have.
    pub recover_in: Option<Time>,
    /// Removes the recipient's projectiles and areas. If the recipient is the game actor, it
    /// removes everyone's.
    pub clear_projectiles: bool,
    /// Turns the recipient at once to face this.
    pub face: Option<Toward>,
    /// Locks on to the best enemy, or drops the lock if there is one. With an `amount` of 1 it
    /// always locks, and with 0 it always drops.
    pub lock_on: bool,
    /// Moves the lock-on to the next enemy, or lockable part, on the left or the right.
    pub switch_lock: Option<Sideways>,
    /// Offers this target to the recipient's abilities.
    pub aim_at: Option<AimAt>,
    /// Uses the thing that the recipient has in focus, such as a lever or a pickup.
    pub interact: bool,

    /// Spawns an actor of this kind, on the recipient's team.
    pub spawn: Option<String>,
    /// Gives the recipient this item, or refills the item if it is already carried.
    pub give: Option<String>,
    /// Equips this item, which must be carried. `"next"` cycles through the carried items that have
    /// no `slots`.
    pub equip: Option<String>,
    /// Takes off this item. The recipient still carries it.
    pub unequip: Option<String>,
    /// Resets the mode's `actors` whose `group` is this tag or a child of it, so that they are as
    /// they were at the start.
    pub reset_group: Option<String>,
    /// Adds `amount` (default 1) to the score of the recipient's team.
    pub add_score: bool,
    /// Adds `amount` to the score of the team whose player or bot gives the highest value for this
    /// formula. If teams tie, nobody scores.
    pub score_best: Option<Value>,
    /// Gives the recipient, dead or alive, a new body at a spawn point.
    pub respawn: bool,
    /// Brings a dead recipient back to life where its body lies.
    pub revive: bool,
    /// Turns the recipient into a fresh actor of this kind, in the same place. A dead actor changes
    /// when it comes back to life.
    pub change_kind: Option<String>,
    /// Changes to this game mode as the next frame begins.
    pub load_mode: Option<String>,

    /// Commits this ability: pays its costs and starts its cooldown. If that fails, the ability is
    /// cancelled, and the later actions do not run.
    pub commit: bool,
    /// Ends this ability as completed.
    pub end: bool,
    /// Ends this ability as cancelled.
    pub abort: bool,
    /// Moves this ability's timeline to the section with this name.
    pub jump: Option<String>,
    /// Starts, or restarts, this ability's waits with this name.
    pub wait: Option<String>,
    /// Changes this ability's `group` while it runs.
    pub group: Option<Group>,
    /// Sets whether this ability can be cancelled from now on.
    pub cancellable: Option<bool>,
    /// Stores the owner's position as this ability's point, for a later `teleport` or `at_point`.
    pub mark: bool,
    /// Stores named numbers. Everything that this ability does from now on can read them as
    /// `caller.Name`.
    pub remember: ByName<Value>,
}

/// Who an action is done to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Recipient {
    /// The actor that runs the ability or carries the effect. This is the default.
    #[default]
    Owner,
    /// The ability's target, or the victim of the hit.
    Target,
    /// The actor that applied the effect. In an ability, the ability's owner.
    Source,
    /// The sender of the event that started the ability, or that the ability waited for.
    Instigator,
    /// The game actor, which stands for the match itself.
    Game,
    /// Every player, and each of the mode's bots.
    Players,
    /// The actor that spawned the owner, or the owner itself if no actor spawned it.
    Summoner,
    /// Every actor that the owner has spawned.
    Summons,
    /// The owner and every actor on its team.
    Allies,
    /// Every actor that is on another team, or has no team.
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
    /// The point that the ability is aimed at, or that was hit. If there is none, the target's
    /// feet.
    Point,
    /// The ability's target, or the victim of the hit.
    Target,
    /// The ability's owner, or the effect's source.
    Source,
    /// The recipient and the source swap places.
    Swap,
}

/// Whether an ability is exclusive, like an activation group in Unreal's Lyra sample. An actor runs
/// at most one exclusive ability at a time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Group {
    /// The ability is not exclusive, and runs alongside any other. This is the default.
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
    /// The sender of the event that started the ability, or that the ability waited for.
    Instigator,
    /// The nearest enemy.
    Enemy,
}

/// The side to which `switch_lock` moves the lock-on, as the recipient looks at its present target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Sideways {
    /// The next target on the left. After the last, it wraps round to the rightmost.
    Left,
    /// The next target on the right. After the last, it wraps round to the leftmost.
    Right,
}

/// The target that an `aim_at` action offers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum AimAt {
    /// The actor that the owner is locked on to.
    Lock,
    /// The usable thing that the owner has in focus.
    Focus,
    /// The point on the ground `amount` metres ahead, or at the first wall if that is nearer.
    Ground,
}
