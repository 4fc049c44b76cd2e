//! Abilities, and the sets and tables that go with them.

use serde::{Deserialize, Serialize};

use super::{AbilityGrant, Action, ByName, Clock, Command, Count, Group, Query, Time, Value};

/// Something that an actor can do, such as an attack, a spell, a dodge or a passive. The actor that
/// has the ability is its owner.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Ability {
    /// The name of a template in `templates.abilities`. It supplies each key that you leave out.
    pub based_on: Option<String>,
    /// Tags that describe the ability. Other abilities' `cancels` and `blocks` match these.
    pub tags: Vec<String>,
    /// Tags that the owner has while the ability runs.
    pub owned_tags: Vec<String>,
    /// The ability starts only if its owner's tags match this query.
    pub requires: Option<Query>,
    /// The ability cannot start while its owner has any of these tags. They do not stop it once it
    /// is running.
    pub blocked_by: Option<Query>,
    /// If an event starts the ability, the event's sender must match this query.
    pub source_requires: Option<Query>,
    /// If an event starts the ability, the event's sender must have none of these tags.
    pub source_blocked_by: Option<Query>,
    /// The ability's target, if it has one, must match this query.
    pub target_requires: Option<Query>,
    /// The ability's target, if it has one, must have none of these tags.
    pub target_blocked_by: Option<Query>,
    /// When this ability starts, it cancels its owner's running abilities whose `tags` match.
    pub cancels: Option<Query>,
    /// While this ability runs, its owner cannot start abilities whose `tags` match.
    pub blocks: Option<Query>,
    /// Lets the ability cancel another move, but only while that move's cancel window is open.
    pub cancel_window: Option<CancelWindow>,
    /// Which targets are valid, and whether the ability needs one.
    pub target: Option<Targeting>,
    /// A condition, such as `"target.Health < 50"`. The ability is refused if it gives 0.
    #[serde(rename = "if")]
    pub condition: Option<Value>,
    /// The names of checks in your Rust code. All must pass for the ability to start.
    pub checks: Vec<String>,
    /// The ability's level, evaluated each time that it starts. The default is the level at which
    /// it was granted. Inside this formula, `level` reads that granted level.
    pub level: Option<Count>,

    /// What the ability pays when it commits. If any cost cannot be paid, the ability is refused
    /// and pays nothing.
    pub costs: Vec<Cost>,
    /// The time from the commit until the ability can be used again. It may be a time, a formula,
    /// or a rate of fire such as `"700/min"`.
    pub cooldown: Option<Time>,
    /// Abilities that name the same tag here share one cooldown.
    pub cooldown_tag: Option<String>,
    /// The clock that the cooldown runs on. With `"actor"`, it pauses during hitstop.
    pub cooldown_clock: Clock,
    /// Haste: how fast the cooldown runs. A formula is read on every frame, so it also affects a
    /// cooldown that has already begun. The default is 1.
    pub cooldown_rate: Option<Value>,
    /// How many uses can be saved up. Spent uses return one at a time, each after one `cooldown`.
    /// The default is 1.
    pub charges: Option<Count>,
    /// When the ability commits, which means paying its costs and starting its cooldown. By default
    /// it commits as it starts.
    pub commit: Commit,
    /// Makes the ability a channel: after the commit, it pays its costs again each time this period
    /// passes. It is cancelled when it cannot pay. A hit that stuns the owner interrupts it, unless
    /// it has `ignores_stun`.
    pub channel: Option<Time>,

    /// How long the ability runs: a time, a formula or `"infinite"`. Without this key it ends with
    /// its `timeline`, or at once if it has none.
    pub duration: Option<Time>,
    /// The name of the timeline that the ability plays, which gives the move's frames and hitboxes.
    pub timeline: Option<String>,
    /// Makes the ability exclusive. An actor runs at most one `"replaceable"` or `"blocking"`
    /// ability at a time.
    pub group: Group,
    /// Whether hits, cancel requests and other abilities can cancel the ability. The default is
    /// true.
    pub cancellable: Option<bool>,
    /// How many copies of the ability can run at once on one actor. The default is one.
    pub instancing: Instancing,
    /// Lets the ability be activated again while it runs. It then restarts on its timeline's next
    /// section, as in a combo.
    pub retrigger: bool,
    /// How the ability starts: on a press of its button, while the button is held, or when its
    /// owner spawns.
    pub policy: Policy,
    /// The motion, stick direction or extra buttons that the player must enter with the ability's
    /// button.
    pub command: Option<Command>,
    /// Events and tag changes that start the ability without a button.
    pub triggers: Vec<Trigger>,
    /// Filters the events in `triggers`: the event must be caused by an effect whose `tags` match,
    /// such as fire damage. The events of meta attributes and shields are caused by effects. Other
    /// events count as having no tags.
    pub effect_requires: Option<Query>,
    /// Whether the ability can start during hitstop and stun. By default it can only if a trigger
    /// or the `on_spawn` policy starts it.
    pub ignores_stun: Option<bool>,
    /// Whether player input may start the ability, and when its outputs are shown in an online
    /// match.
    pub net: NetPolicy,
    /// Makes the ability a phase of the match, such as a round. The game actor runs it, and has
    /// this tag meanwhile.
    pub phase: Option<String>,

    /// Cues (sounds or visual effects) that are added when the ability starts, and removed when it
    /// ends.
    pub cues: Vec<String>,
    /// Things that the running ability waits for, such as a delay or its button's release, each
    /// with actions to run then.
    pub waits: Vec<Wait>,
    /// Actions to run when the ability starts.
    pub on_activate: Vec<Action>,
    /// Actions to run when the ability commits.
    pub on_commit: Vec<Action>,
    /// With `channel`: actions to run after each payment but the first.
    pub on_channel: Vec<Action>,
    /// With `channel`: actions to run at the end of each period, including the last.
    pub on_pulse: Vec<Action>,
    /// Actions to run when the ability is cancelled or interrupted. They run before `on_end`.
    pub on_cancel: Vec<Action>,
    /// Actions to run when the ability ends, for any reason.
    pub on_end: Vec<Action>,
    /// What to show the player when this ability is refused. These entries win over the top-level
    /// `failures`.
    pub failures: ByName<Failure>,
    /// Your own data, such as a name and an icon. It has no effect on play.
    pub data: super::Data,
}

/// One cost of an ability. Give exactly one of `attribute`, `stat` and `custom`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Cost {
    /// The attribute to pay from, such as `Mana`.
    pub attribute: Option<String>,
    /// The stat tag (a counter) to pay from, such as ammunition.
    pub stat: Option<String>,
    /// The name of a cost that your Rust code checks and pays.
    pub custom: Option<String>,
    /// The amount to pay. The default is 1.
    pub amount: Option<Value>,
    /// A tag that the refusal carries if this cost cannot be paid. Use it as a key in `failures`,
    /// to show a text such as "Out of ammo".
    pub failure_tag: Option<String>,
    /// The cost must be affordable at the commit, but is paid only when the ability first hits.
    pub on_hit: bool,
    /// Any value above zero is enough to pay, even if it is less than `amount`. The attribute then
    /// goes as low as its `min` allows.
    pub overdraw: bool,
}

/// When an ability commits, which means paying its costs and starting its cooldown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Commit {
    /// As the ability starts. This is the default.
    #[default]
    OnActivate,
    /// When the owner confirms, as with `game.confirm_button`. Cancelling before that ends the
    /// ability for free.
    OnConfirm,
    /// On a `commit` action, or on a commit request from your code.
    Manual,
}

/// How many executions of an ability can run at once on one actor. An execution is one run of the
/// ability, from its start to its end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Instancing {
    /// Any number of executions, but the ability cannot have a timeline, waits or a channel.
    None,
    /// One execution at a time. This is the default.
    #[default]
    PerActor,
    /// Any number of executions, each with its own state.
    PerExecution,
}

/// How an ability starts: from its button, or by itself.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Policy {
    /// The ability starts once for each press. This is the default.
    #[default]
    OnPress,
    /// The ability starts whenever it can while the button is down.
    WhileHeld,
    /// The ability starts with no button, as soon as the actor has it and is ready. Use it for
    /// passives.
    OnSpawn,
}

/// Whether player input may start an ability, and when its outputs are shown in an online match.
/// Every peer simulates the ability, whatever its policy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NetPolicy {
    /// The outputs are shown at once, and cancelled if they were mispredicted. This is the default.
    #[default]
    LocalPredicted,
    /// Player input cannot start the ability. Its outputs are shown at once.
    ServerInitiated,
    /// The outputs are shown only once their frame is confirmed, so a rollback never takes them
    /// back.
    ServerOnly,
    /// The outputs are shown only on the owner's peer. The ability may do nothing but raise cues.
    LocalOnly,
}

/// An event or a tag change that starts an ability on the next frame. Give exactly one key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Trigger {
    /// Fires when the owner gets an event with this tag, or a child of it.
    pub event: Option<String>,
    /// Fires when the owner gains this tag.
    pub tag_added: Option<String>,
    /// Fires when the owner loses this tag.
    pub tag_removed: Option<String>,
}

/// Lets an ability cancel another move. While the owner has the `during` tag, the ability starts
/// only if the owner has the `needs` tag too. At other times it starts as usual.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct CancelWindow {
    /// The tag that marks the moves to cancel, such as `State.Attacking`. Running abilities that
    /// have it in their `owned_tags` are cancelled.
    pub during: String,
    /// The tag that the owner has while the cancel window is open. A window in the other move's
    /// timeline usually gives it.
    pub needs: String,
    /// The ability can be used only once in each chain of cancels. A chain ends when the owner
    /// loses the `during` tag.
    pub once: bool,
}

/// Which targets are valid for an ability. The target is checked when the ability starts, when it
/// is offered a new target, and when it commits.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Targeting {
    /// The ability cannot commit without a target actor.
    pub required: bool,
    /// The ability cannot commit without a location: a point, or else a target actor's position.
    pub point: bool,
    /// The greatest distance to the target, in metres.
    pub range: Option<Value>,
    /// Which actors can be targeted, by their team. The default is `"any"`.
    pub team: Side,
    /// The target must not have `game.dead_tag`.
    pub alive: bool,
    /// No wall may stand between the owner and the target.
    pub line_of_sight: bool,
    /// If the ability is given no target, it finds one: its owner's lock-on target if that is
    /// valid, or else the nearest valid body. The owner itself is the last choice.
    pub auto: bool,
    /// With `auto`: picks the valid target for which this formula is lowest. `"target.Health"`
    /// picks whoever has the least health.
    pub least: Option<Value>,
}

/// Selects actors by their team, as seen from one actor, such as an ability's owner. An actor with
/// no team is everyone else's enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Side {
    /// Anyone.
    #[default]
    Any,
    /// Anyone but the actor itself.
    Others,
    /// Actors on other teams.
    Enemies,
    /// The actor itself and its teammates.
    Allies,
}

/// Something that a running ability waits for, like an ability task in Unreal. Give exactly one of
/// `delay`, `event`, `tags`, `attribute` and `on`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Wait {
    /// A wait with a name starts only when a `wait` action names it. A wait with no name starts
    /// with the ability.
    pub name: Option<String>,
    /// Fires when this much time has passed on the owner's clock, which stops during hitstop.
    pub delay: Option<Time>,
    /// Fires when the owner gets an event with this tag, or a child of it.
    pub event: Option<String>,
    /// Fires when the owner's tags match this query.
    pub tags: Option<Query>,
    /// Fires when this attribute of the owner is within the bounds `at_least` and `at_most`.
    pub attribute: Option<String>,
    /// With `attribute`: the lowest value at which the wait fires.
    pub at_least: Option<Value>,
    /// With `attribute`: the highest value at which the wait fires.
    pub at_most: Option<Value>,
    /// Fires when this happens to the ability, such as the release of its button.
    pub on: Option<Signal>,
    /// With `on = "press"` or `"release"`: the button to watch, in place of the ability's own.
    pub button: Option<String>,
    /// The wait fires each time, not only the first.
    pub repeat: bool,
    /// The actions to run when the wait fires.
    pub actions: Vec<Action>,
}

/// Something that happens to a running ability, which a wait can name in `on`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Signal {
    /// The ability's button is pressed again.
    Press,
    /// The ability's button is up. Formulas can then read `held`, the number of frames since the
    /// wait began.
    Release,
    /// The owner presses `game.confirm_button`, or your code confirms.
    Confirm,
    /// The owner presses `game.cancel_button`, or your code cancels.
    Cancel,
    /// The ability is given a valid target.
    Target,
    /// The current section of the ability's timeline has played its last frame.
    TimelineEnd,
}

/// A bundle of attributes, abilities and effects. They are granted in that order, and revoked
/// together.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct AbilitySet {
    /// The attribute sets to grant.
    pub attribute_sets: Vec<String>,
    /// The abilities to grant, with their buttons.
    pub abilities: Vec<AbilityGrant>,
    /// The effects to apply.
    pub effects: Vec<String>,
}

/// One row of a relationship table. It adds tag rules to every ability that it selects.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Relationship {
    /// Selects the abilities that this row applies to, by their `tags`.
    pub ability: Option<Query>,
    /// Added to those abilities' `requires`.
    pub requires: Option<Query>,
    /// Added to those abilities' `blocked_by`.
    pub blocked_by: Option<Query>,
    /// Added to those abilities' `cancels`.
    pub cancels: Option<Query>,
    /// Added to those abilities' `blocks`.
    pub blocks: Option<Query>,
}

/// What the player is shown when an ability is refused.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Failure {
    /// Text for the HUD, such as "Out of ammo".
    pub text: Option<String>,
    /// A cue to raise, such as a sound or an animation.
    pub cue: Option<String>,
}
