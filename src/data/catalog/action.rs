//! Actions, baked.

use super::{Formula, Query};
use crate::base::ids::*;
use crate::base::math::Vec3;
use crate::data::rules::{AimAt, Destination, Group, Recipient, Sideways, Toward};

pub(crate) struct Action {
    pub verb: Verb,
    pub to: Recipient,
    pub matching: Query,
    pub condition: Option<Formula>,
    /// Whether `condition` reads `recipient`, and so is evaluated once for each recipient.
    pub asks_each: bool,
    pub amount: Option<Formula>,
    pub level: Option<Formula>,
    pub caller: Vec<(ValueKey, Formula)>,
    pub tied: bool,
}

pub(crate) enum Verb {
    Apply(EffectId),
    Remove(EffectId),
    RemoveTagged {
        tags: Query,
        at_random: Option<Formula>,
    },
    Event(TagId),
    Cue(TagId),
    Message(TagId),
    AddTag(TagId),
    RemoveTag(TagId),
    AddStat(TagId),
    SetStat(TagId),
    Activate(AbilityId),
    Cancel {
        tags: Query,
        /// Whether the execution that runs this action is left running. True in an ability or a
        /// hit; false in an effect or a reaction.
        excludes_self: bool,
    },
    Grant(AbilitySetId),
    Revoke(AbilitySetId),
    ShortenCooldown {
        tags: Query,
        by: Formula,
    },
    Despawn,
    Custom(u16),
    Ability(AbilityVerb),
    Combat(CombatVerb),
    Flow(FlowVerb),
}

pub(crate) enum CombatVerb {
    Hit {
        hit: HitId,
        at_point: bool,
    },
    /// Sets the body's velocity, in metres a second.
    Launch(Box<[Formula; 3]>),
    Push(Formula),
    Teleport(Destination, Vec3),
    /// Ends the body's stun after this many frames.
    Recover(Formula),
    ClearProjectiles,
    Face(Toward),
    LockOn,
    SwitchLock(Sideways),
    AimAt(AimAt),
    Interact,
}

pub(crate) enum FlowVerb {
    Spawn {
        kind: KindId,
        /// Whether the action gives a level, in place of the kind's.
        has_level: bool,
        offset: Vec3,
        at_point: bool,
    },
    Give(ItemId),
    /// Equips an item. `None` equips the next one that is carried.
    Equip(Option<ItemId>),
    Unequip(ItemId),
    ResetGroup(TagId),
    AddScore,
    ScoreBest(Formula),
    Respawn,
    Revive,
    ChangeKind(KindId),
    LoadMode(ModeId),
}

/// An action that a running ability performs on itself.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum AbilityVerb {
    Commit,
    End,
    Abort,
    Jump(u16),
    /// Starts a named wait. Wait names are numbered across the whole game, since a timeline that
    /// several abilities share may start one.
    Wait(u16),
    Group(Group),
    Cancellable(bool),
    /// Stores the action's `caller` values on the execution.
    Remember,
    Mark,
}

impl From<Verb> for Action {
    fn from(verb: Verb) -> Self {
        Self {
            verb,
            to: Recipient::Owner,
            matching: Query::Always,
            condition: None,
            asks_each: false,
            amount: None,
            level: None,
            caller: Vec::new(),
            tied: false,
        }
    }
}

impl Verb {
    /// Whether the action happens at the context's point, and not at its recipient.
    pub fn is_at_point(&self) -> bool {
        matches!(
            self,
            Self::Combat(CombatVerb::Hit { at_point: true, .. })
                | Self::Flow(FlowVerb::Spawn { at_point: true, .. })
        )
    }
}
