//! Abilities, and the sets and tables that go with them.

use serde::{Deserialize, Serialize};

use super::{AbilityGrant, Action, ByName, Clock, Command, Query, Time, Value};
use crate::base::math::Num;

/// Something that an actor can do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Ability {
    /// What the ability is.
    pub tags: Vec<String>,
    /// What its owner holds while it runs.
    pub owned_tags: Vec<String>,
    /// The owner must match this.
    pub requires: Option<Query>,
    /// The owner must hold none of these.
    pub blocked_by: Option<Query>,
    /// The sender of the event that starts it must match this.
    pub source_requires: Option<Query>,
    /// That sender must hold none of these.
    pub source_blocked_by: Option<Query>,
    /// Its target, when it has one, must match this.
    pub target_requires: Option<Query>,
    /// That target must hold none of these.
    pub target_blocked_by: Option<Query>,
    /// Running abilities whose tags match are cancelled when it starts.
    pub cancels: Option<Query>,
    /// Abilities whose tags match are refused while it runs.
    pub blocks: Option<Query>,
    /// It may cut into other abilities only inside their window.
    pub cancel_window: Option<CancelWindow>,
    /// What makes a target valid.
    pub target: Option<Targeting>,
    /// Names of Rust checks that must pass.
    pub checks: Vec<String>,

    /// What a commit pays: all of them or none.
    pub costs: Vec<Cost>,
    /// A time, a formula or a rate, counted from the commit.
    pub cooldown: Option<Time>,
    /// Abilities with the same tag here share one cooldown.
    pub cooldown_tag: Option<String>,
    /// The clock that the cooldown runs on.
    pub cooldown_clock: Clock,
    /// Uses that can be saved up; one returns each cooldown. The default is 1.
    pub charges: Option<u8>,
    /// When it commits.
    pub commit: Commit,
    /// After the commit it pays its costs again this often, and is cancelled when it cannot.
    pub channel: Option<Time>,

    /// A time, a formula or `"infinite"`. With a timeline too, this decides when it ends.
    pub duration: Option<Time>,
    /// The timeline that it plays.
    pub timeline: Option<String>,
    /// How it gets along with other exclusive abilities.
    pub group: Group,
    /// Whether hits, requests and other abilities can cancel it. The default is true.
    pub cancellable: Option<bool>,
    /// How many of it can run at once.
    pub instancing: Instancing,
    /// Activating it while it runs restarts it, on its timeline's next section.
    pub retrigger: bool,
    /// How its button starts it.
    pub policy: Policy,
    /// What else the player must enter with its button.
    pub command: Option<Command>,
    /// Events and tag changes that start it.
    pub triggers: Vec<Trigger>,
    /// Whether it starts in hitstop and stun. By default only a trigger or `on_spawn` does.
    pub ignores_stun: Option<bool>,
    /// Who may start it, and when it is shown.
    pub net: NetPolicy,
    /// Makes it a match phase.
    pub phase: Option<String>,

    /// Cues that last while it runs.
    pub cues: Vec<String>,
    /// Things that it waits for.
    pub waits: Vec<Wait>,
    /// Actions when it starts.
    pub on_activate: Vec<Action>,
    /// Actions when it commits.
    pub on_commit: Vec<Action>,
    /// Actions each time a channel pays again.
    pub on_channel: Vec<Action>,
    /// Actions when it is cancelled, before `on_end`.
    pub on_cancel: Vec<Action>,
    /// Actions when it ends, for whatever reason.
    pub on_end: Vec<Action>,
    /// What to show for a refusal, in place of the game's `failures`.
    pub failures: ByName<Failure>,
}

/// One price. Give one of `attribute`, `stat` and `custom`.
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
    /// How much. The default is 1.
    pub amount: Option<Value>,
    /// The tag that a refusal reports.
    pub failure_tag: Option<String>,
    /// It must be affordable at the commit, but is paid only when the ability first hits.
    pub on_hit: bool,
    /// Any amount above zero is enough; the attribute goes as low as its `min` allows.
    pub overdraw: bool,
}

/// When an ability pays and starts its cooldown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Commit {
    /// As it starts.
    #[default]
    OnActivate,
    /// When its owner confirms; a cancel before that ends it for free.
    OnConfirm,
    /// On a commit request or a `commit` action.
    Manual,
}

/// How an ability gets along with other exclusive ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Group {
    /// It ignores them.
    #[default]
    Independent,
    /// Another exclusive ability cancels it.
    Replaceable,
    /// It refuses other exclusive abilities.
    Blocking,
}

/// How many of an ability can run at once on one actor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Instancing {
    /// Any number, with nothing of their own to remember: no timeline, waits or channel.
    None,
    /// One.
    #[default]
    PerActor,
    /// Any number.
    PerExecution,
}

/// How input, or the lack of it, starts an ability.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Policy {
    /// Once for each press.
    #[default]
    OnPress,
    /// Whenever it can, while the button is down.
    WhileHeld,
    /// As soon as the actor has it and is ready.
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
    /// Player input cannot start it. Shown at once.
    ServerInitiated,
    /// Shown once its frame is confirmed.
    ServerOnly,
    /// Shown on its owner's peer alone. It may only raise cues.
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
    /// The abilities that own this tag are cancelled.
    pub during: String,
    /// The tag of the window.
    pub needs: String,
    /// It cannot cut in if it has been used since the owner was last without `during`.
    pub once: bool,
}

/// What makes a target valid. It is checked on activation, on new target data and at the commit.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Targeting {
    /// It cannot commit without a target actor.
    pub required: bool,
    /// It cannot commit without a place: a point, or else a target actor to stand for one.
    pub point: bool,
    /// The greatest distance, in metres.
    pub range: Option<Num>,
    /// Whose side the target must be on.
    pub team: Side,
    /// The target must not hold the game's `dead_tag`.
    pub alive: bool,
    /// No wall may stand between.
    pub line_of_sight: bool,
}

/// Actors, by how they stand to another. One without a team is everyone's enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Side {
    /// Anyone.
    #[default]
    Any,
    /// Anyone but itself.
    Others,
    /// Those on other teams.
    Enemies,
    /// Itself and its team.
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
    /// This much of the actor's time has passed.
    pub delay: Option<Time>,
    /// An event with this tag, or one below it, is sent to the owner.
    pub event: Option<String>,
    /// The owner matches this.
    pub tags: Option<Query>,
    /// This attribute of the owner is within `at_least` and `at_most`.
    pub attribute: Option<String>,
    /// The lower threshold.
    pub at_least: Option<Value>,
    /// The upper threshold.
    pub at_most: Option<Value>,
    /// A signal arrives.
    pub on: Option<Signal>,
    /// The button to watch, in place of the ability's own.
    pub button: Option<String>,
    /// It fires each time, not only the first.
    pub repeat: bool,
    /// What to do then.
    pub actions: Vec<Action>,
}

/// Something that happens to a running ability.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Signal {
    /// Its button is pressed again.
    Press,
    /// Its button is up; `held` then gives the frames since the wait began.
    Release,
    /// Its owner confirms.
    Confirm,
    /// Its owner backs out.
    Cancel,
    /// It is given a valid target.
    Target,
    /// Its section has played its last frame.
    TimelineEnd,
}

/// A bundle that is granted in this order, and revoked whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct AbilitySet {
    /// Attribute sets.
    pub attribute_sets: Vec<String>,
    /// Abilities, with their buttons.
    pub abilities: Vec<AbilityGrant>,
    /// Effects.
    pub effects: Vec<String>,
}

/// Tag rules added to each ability whose tags match.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Relationship {
    /// The abilities that it is about.
    pub ability: Option<Query>,
    /// Added to their `requires`.
    pub requires: Option<Query>,
    /// Added to their `blocked_by`.
    pub blocked_by: Option<Query>,
    /// Added to their `cancels`.
    pub cancels: Option<Query>,
    /// Added to their `blocks`.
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
