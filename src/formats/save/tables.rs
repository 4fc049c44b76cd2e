//! The tables that a save game holds: everything that cannot be derived again from the rules.

use std::fmt::Write;

use twox_hash::XxHash3_64;

use super::archive::TableArchive;
use super::records::{SavedCooldown, SavedEffect, SavedExecution, SavedModifier};
use super::rule_grants::RuleGrants;
use crate::base::ids::{ButtonId, Slot};
use crate::data::catalog::{Ability, DurationPolicy, Modifier, Tables, WaitCondition};
use crate::data::rules::{Clock, Signal};
use crate::state::*;

macro_rules! saved_tables {
    ($(#[$doc:meta])* $tables:ident { $($field:ident $name:literal: $row:ty,)* }) => {
        $(#[$doc])*
        #[derive(Default)]
        pub(super) struct $tables {
            $(pub $field: Vec<$row>,)*
        }

        impl $tables {
            pub fn serialize(&mut self, archive: &mut impl TableArchive) {
                $(archive.table($name, &mut self.$field);)*
            }
        }
    };
}

saved_tables! {
    /// One actor's tables.
    ActorTables {
        attributes "attribute": AttributeValue,
        loose_tags "tag": TagCount,
        stats "stat": Stat,
        effects "effect": SavedEffect,
        modifiers "modifier": SavedModifier,
        values "value": KeptValue,
        receipts "receipt": SetGrant,
        grants "ability": Grant,
        cooldowns "cooldown": SavedCooldown,
        executions "running": SavedExecution,
        playback "timeline": Playback,
        waits "wait": ActiveWait,
        presses "press": Press,
        stick_moves "stick move": StickMove,
        body "body": Body,
        struck "struck": Victim,
        combos "combo": Combo,
        life "life": Life,
        holdings "holding": Holding,
    }
}

saved_tables! {
    /// The tables that belong to no actor.
    MatchTables {
        matches "mode": Match,
        scores "score": Score,
        kills "kill": Kill,
        projectiles "projectile": Projectile,
        changes "waiting change": ChangeRequest,
        ends "waiting end": EndRequest,
        triggers "waiting trigger": ActivationRequest,
        activations "waiting activation": ActivationRequest,
        signals "waiting signal": SignalRequest,
        commits "waiting commit": CommitRequest,
        hits "waiting hit": HitRequest,
        effects "waiting effect": EffectRequest,
        events "waiting event": EventRequest,
    }
}

/// One actor's records, as read from a save game.
pub(super) struct SavedActor {
    pub subject: String,
    pub actor: Actor,
    pub tables: ActorTables,
    pub rule_grants: RuleGrants,
}

impl SavedActor {
    pub fn slot(&self) -> Slot {
        Slot(self.actor.id.slot)
    }
}

impl ActorTables {
    pub fn of(catalog: &Tables, state: &State, slot: Slot) -> Self {
        let lasting = |&row: &ActiveEffect| {
            let on_actor_clock = (catalog.effects[row.effect].clock == Clock::Actor).into();
            SavedEffect { row, on_actor_clock }
        };
        let magnitude = |held: &HeldModifier| {
            let modifiers = &catalog.effects[state.effect(slot, held.effect)?.effect].modifiers;
            let (op, nth) = modifier_key(modifiers, held.index.into());
            let HeldModifier { effect, attribute, value, .. } = *held;
            Some(SavedModifier { effect, attribute, op, nth, value })
        };
        let recharges = |&row: &ActiveCooldown| {
            catalog.sharers(row.cooldown).map(move |ability| SavedCooldown { ability, row })
        };
        let run = |&row: &Execution| SavedExecution {
            row,
            structure_hash: structure_hash(catalog, &catalog.abilities[row.ability]),
        };
        let buttons = catalog.names.count::<ButtonId>();
        let is_named = |it: &Press| (it.buttons.0.trailing_zeros() as usize) < buttons;
        let tags = state.rows::<TagCount>(slot).iter().copied();
        Self {
            attributes: state.rows(slot).to_vec(),
            loose_tags: tags.filter(|it| it.loose > 0).collect(),
            stats: state.rows(slot).to_vec(),
            effects: state.rows(slot).iter().map(lasting).collect(),
            modifiers: state.rows(slot).iter().filter_map(magnitude).collect(),
            values: state.rows(slot).to_vec(),
            receipts: state.rows(slot).to_vec(),
            grants: state.grants(slot).collect(),
            cooldowns: state.rows(slot).iter().flat_map(recharges).collect(),
            executions: state.rows(slot).iter().map(run).collect(),
            playback: state.rows(slot).to_vec(),
            waits: state.rows(slot).to_vec(),
            presses: state.rows(slot).iter().copied().filter(is_named).collect(),
            stick_moves: state.rows(slot).to_vec(),
            body: state.rows(slot).to_vec(),
            struck: state.rows(slot).to_vec(),
            combos: state.rows(slot).to_vec(),
            life: state.rows(slot).to_vec(),
            holdings: state.rows(slot).to_vec(),
        }
    }
}

impl MatchTables {
    pub fn of(state: &State) -> Self {
        Self {
            matches: state.matches.clone(),
            scores: state.scores.clone(),
            kills: state.kills.clone(),
            projectiles: state.projectiles.clone(),
            changes: state.changes.waiting().to_vec(),
            ends: state.ends.waiting().to_vec(),
            triggers: state.triggers.waiting().to_vec(),
            activations: state.activations.waiting().to_vec(),
            signals: state.signals.waiting().to_vec(),
            commits: state.commits.waiting().to_vec(),
            hits: state.hits.waiting().to_vec(),
            effects: state.effects.waiting().to_vec(),
            events: state.events.waiting().to_vec(),
        }
    }
}

/// Identifies a modifier across patches: its operation, and how many earlier modifiers have the
/// same attribute and operation.
pub(super) fn modifier_key(modifiers: &[Modifier], index: usize) -> (Op, u16) {
    let Modifier { attribute, op, .. } = modifiers[index];
    let earlier = modifiers[..index].iter().filter(|it| (it.attribute, it.op) == (attribute, op));
    (SavedModifier::op(op), earlier.count() as u16)
}

/// Hashes the structure of an ability's timeline and waits. While the hash is unchanged, a saved
/// execution's position in them stays valid.
///
/// Stored files depend on this hash: changing it would restart every saved execution.
pub(super) fn structure_hash(catalog: &Tables, ability: &Ability) -> u64 {
    let mut text = match ability.duration {
        None => "timeline",
        Some(DurationPolicy::Instant) => "instant",
        Some(DurationPolicy::Frames(_)) => "timed",
        Some(DurationPolicy::Infinite) => "infinite",
    }
    .to_owned();
    text.extend(ability.channel.map(|_| " channel"));
    for section in ability.timeline.iter().flat_map(|&it| &catalog.timelines[it].sections) {
        _ = write!(text, " section {}", section.length);
        for window in &section.windows {
            _ = write!(text, " {}-{}", window.frames.first, window.frames.last);
        }
    }
    text.extend(ability.waits.iter().map(|wait| match wait.until {
        WaitCondition::Delay(_) => " delay",
        WaitCondition::Event(_) => " event",
        WaitCondition::Tags(_) => " tags",
        WaitCondition::Attribute { .. } => " attribute",
        WaitCondition::Signal(Signal::TimelineEnd) => " end",
        WaitCondition::Signal(_) => " input",
    }));
    XxHash3_64::oneshot(text.as_bytes())
}
