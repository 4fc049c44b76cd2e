//! Abilities, and the sets and tables that go with them.

use serde::{Deserialize, Serialize};

use super::{AbilityGrant, Action, ByName, Clock, Command, Count, Group, Query, Time, Value};

/// Something that an actor can do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Ability {
    /// A template that gives the keys which are left out here.
    pub based_on: Option<String>,
    /// Tags that describe the ability. Other abilities' `cancels` and `blocks` match these.
    pub tags: Vec<String>,
    /// Tags that the owner holds while the ability runs.
    pub owned_tags: Vec<String>,
    /// The ability starts only if its owner matches this query.
    pub requires: Option<Query>,
    /// The ability is refused while its owner holds any of these tags.
    pub blocked_by: Option<Query>,
    /// The sender of the event that starts the ability must match this query.
    pub source_requires: Option<Query>,
    /// The sender of the event that starts the ability must hold none of these tags.
    pub source_blocked_by: Option<Query>,
    /// The ability's target, if it has one, must match this query.
    pub target_requires: Option<Query>,
    /// The ability's target must hold none of these tags.
    pub target_blocked_by: Option<Query>,
    /// Running abilities whose tags match are cancelled when this ability starts.
    pub cancels: Option<Query>,
    /// Abilities whose tags match are refused while this ability runs.
    pub blocks: Option<Query>,
    /// Lets the ability cancel other abilities, but only during their cancel window.
    pub cancel_window: Option<CancelWindow>,
    /// What makes a target valid.
    pub target: Option<Targeting>,
    /// The ability is refused if this formula gives 0.
    #[serde(rename = "if")]
    pub condition: Option<Value>,
    /// Names of Rust checks that must pass.
    pub checks: Vec<String>,
    /// The level that the ability starts at, worked out each time. In this formula, `level` is that
    /// of the grant, which is also the default.
    pub level: Option<Count>,

    /// The costs that a commit pays: all of them or none.
    pub costs: Vec<Cost>,
    /// The cooldown: a time, a formula or a rate, counted from the commit.
    pub cooldown: Option<Time>,
    /// Abilities with the same tag here share one cooldown.
    pub cooldown_tag: Option<String>,
    /// The clock that the cooldown runs on.
    pub cooldown_clock: Clock,
    /// How fast the cooldown runs, followed as it changes. The default is 1.
    pub cooldown_rate: Option<Value>,
    /// How many uses can be saved up. One returns after each cooldown. The default is 1.
    pub charges: Option<Count>,
    /// When the ability commits, which pays its costs and starts its cooldown.
    pub commit: Commit,
    /// After the commit the ability pays its costs again this often, and is cancelled when it
    /// cannot. A hit that stuns the owner interrupts it, unless it has `ignores_stun`.
    pub channel: Option<Time>,

    /// How long the ability lasts: a time, a formula or `"infinite"`. If it also has a timeline,
    /// this decides when it ends.
    pub duration: Option<Time>,
    /// The timeline that the ability plays.
    pub timeline: Option<String>,
    /// The activation group: how the ability interacts with other exclusive abilities.
    pub group: Group,
    /// Whether hits, requests and other abilities can cancel the ability. The default is true.
    pub cancellable: Option<bool>,
    /// How many executions of the ability can run at once.
    pub instancing: Instancing,
    /// Activating the ability while it runs restarts it, on its timeline's next section.
    pub retrigger: bool,
    /// How the ability's button starts it.
    pub policy: Policy,
    /// What else the player must enter with the ability's button.
    pub command: Option<Command>,
    /// Events and tag changes that start the ability.
    pub triggers: Vec<Trigger>,
    /// An event starts the ability only if it comes from an effect whose tags match, as those of a
    /// meta attribute and of a shield do.
    pub effect_requires: Option<Query>,
    /// Whether the ability can start during hitstop and stun. By default it can only if a trigger
    /// or `on_spawn` starts it.
    pub ignores_stun: Option<bool>,
    /// Who may start the ability, and when it is shown.
    pub net: NetPolicy,
    /// Makes the ability a match phase, with this tag.
    pub phase: Option<String>,

    /// Cues that last while the ability runs.
    pub cues: Vec<String>,
    /// Things that the ability waits for.
    pub waits: Vec<Wait>,
    /// Actions when the ability starts.
    pub on_activate: Vec<Action>,
    /// Actions when the ability commits.
    pub on_commit: Vec<Action>,
    /// Actions each time a channel pays again.
    pub on_channel: Vec<Action>,
    /// Actions at the end of each period of a channel, the last one included.
    pub on_pulse: Vec<Action>,
    /// Actions when the ability is cancelled, before `on_end`.
    pub on_cancel: Vec<Action>,
    /// Actions when the ability ends, for whatever reason.
    pub on_end: Vec<Action>,
    /// What to show for a refusal, in place of the game's `failures`.
    pub failures: ByName<Failure>,
    /// The game's own data, such as a name and an icon. Play ignores it.
    pub data: super::Data,
}

/// One cost of an ability. Give one of `attribute`, `stat` and `custom`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Cost {
    /// The attribute that pays.
    pub attribute: Option<String>,
    /// The stat tag that pays.
    pub stat: Option<String>,
    /// The name of a Rust cost.
    pub custom: Option<String>,
    /// The amount to pay. The default is 1.
    pub amount: Option<Value>,
    /// The tag that a refusal reports.
    pub failure_tag: Option<String>,
    /// The cost must be affordable at the commit, but is paid only when the ability first hits.
    pub on_hit: bool,
    /// The cost can be paid while anything above zero is left. The attribute then goes as low as
    /// its `min` allows.
    pub overdraw: bool,
}

/// When an ability pays and starts its cooldown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Commit {
    /// As the ability starts.
    #[default]
    OnActivate,
    /// When the owner confirms. A cancel before that ends the ability for free.
    OnConfirm,
    /// On a commit request or a `commit` action.
    Manual,
}

/// How many executions of an ability can run at once on one actor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Instancing {
    /// Any number of executions, without state: the ability has no timeline, waits or channel.
    None,
    /// One execution at a time.
    #[default]
    PerActor,
    /// Any number of executions, each with its own state.
    PerExecution,
}

/// How input, or the lack of it, starts an ability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Policy {
    /// The ability starts once for each press.
    #[default]
    OnPress,
    /// The ability starts whenever it can while the button is down.
    WhileHeld,
    /// The ability starts as soon as the actor has it and is ready.
    OnSpawn,
}

/// Who may start an ability, and when what it does is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NetPolicy {
    /// Shown at once, and cancelled if it was mispredicted.
    #[default]
    LocalPredicted,
    /// Player input cannot start the ability. It is shown at once.
    ServerInitiated,
    /// Shown once its frame is confirmed.
    ServerOnly,
    /// Shown on its owner's peer alone. The ability may only raise cues.
    LocalOnly,
}

/// One thing that starts an ability on the next frame. Give one key.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Trigger {
    /// An event with this tag, or one below it, is sent to the owner.
    pub event: Option<String>,
    /// The owner gains this tag.
    pub tag_added: Option<String>,
    /// The owner loses this tag.
    pub tag_removed: Option<String>,
}

/// While the owner holds `during`, the ability starts only if it holds `needs` too.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct CancelWindow {
    /// The tag of the moves to cancel. Running abilities that own it are cancelled.
    pub during: String,
    /// The tag that an open cancel window gives the owner.
    pub needs: String,
    /// Allows the ability once in each chain of cancels. A chain ends when the owner loses
    /// `during`.
    pub once: bool,
}

/// What makes a target valid. The target is checked on activation, on new target data and at the
/// commit.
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
    /// Whose side the target must be on.
    pub team: Side,
    /// The target must not hold the game's `dead_tag`.
    pub alive: bool,
    /// No wall may stand between the owner and the target.
    pub line_of_sight: bool,
    /// An ability that is given no target takes its owner's lock-on target if that is valid, or else
    /// the nearest valid body. The owner itself comes last.
    pub auto: bool,
    /// Makes `auto` take the valid target for which this formula is least, such as the most hurt.
    pub least: Option<Value>,
}

/// A filter on actors by their team, relative to one actor. An actor without a team is everyone's
/// enemy.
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
    /// The actor itself and its team.
    Allies,
}

/// Something that a running ability waits for. Give one of `delay`, `event`, `tags`,
/// `attribute` and `on`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Wait {
    /// A wait with a name starts only when a `wait` action names it.
    pub name: Option<String>,
    /// Fires when this much of the actor's time has passed.
    pub delay: Option<Time>,
    /// Fires when an event with this tag, or one below it, is sent to the owner.
    pub event: Option<String>,
    /// Fires when the owner matches this query.
    pub tags: Option<Query>,
    /// Fires when this attribute of the owner is within `at_least` and `at_most`.
    pub attribute: Option<String>,
    /// The lower threshold.
    pub at_least: Option<Value>,
    /// The upper threshold.
    pub at_most: Option<Value>,
    /// Fires when this signal arrives.
    pub on: Option<Signal>,
    /// The button to watch, in place of the ability's own.
    pub button: Option<String>,
    /// The wait fires each time, not only the first.
    pub repeat: bool,
    /// The actions to run when the wait fires.
    pub actions: Vec<Action>,
}

/// Something that happens to a running ability.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Signal {
    /// The ability's button is pressed again.
    Press,
    /// The ability's button is up; `held` then gives the frames since the wait began.
    Release,
    /// The ability's owner confirms.
    Confirm,
    /// The ability's owner backs out.
    Cancel,
    /// The ability is given a valid target.
    Target,
    /// The ability's section has played its last frame.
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

/// Tag rules added to each ability whose tags match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Relationship {
    /// Selects the abilities that this relationship applies to, by their tags.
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

/// What the player is shown when an activation is refused.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Failure {
    /// Text for the HUD.
    pub text: Option<String>,
    /// A cue to raise, such as an animation.
    pub cue: Option<String>,
}
