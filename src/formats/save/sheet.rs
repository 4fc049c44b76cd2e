//! The tables that a save game holds: everything that cannot be derived again from the rules.

use std::fmt::Write;

use twox_hash::XxHash3_64;

use super::gifts::Gifts;
use super::port::Shelf;
use super::records::{Lasting, Magnitude, Recharge, Run};
use crate::base::ids::{ButtonId, Slot};
use crate::data::catalog::{Ability, Modifier, Span, Tables, Until};
use crate::data::rules::{Clock, Signal};
use crate::state::*;

macro_rules! sheet {
    ($(#[$doc:meta])* $sheet:ident { $($field:ident $name:literal: $row:ty,)* }) => {
        $(#[$doc])*
        #[derive(Default)]
        pub(super) struct $sheet {
            $(pub $field: Vec<$row>,)*
        }

        impl $sheet {
            pub fn shelve(&mut self, shelf: &mut impl Shelf) {
                $(shelf.table($name, &mut self.$field);)*
            }
        }
    };
}

sheet! {
    /// One actor's tables.
    Lists {
        attributes "attribute": AttributeValue,
        loose_tags "tag": TagCount,
        stats "stat": Stat,
        effects "effect": Lasting,
        magnitudes "modifier": Magnitude,
        values "value": KeptValue,
        receipts "receipt": SetGrant,
        grants "ability": Grant,
        cooldowns "cooldown": Recharge,
        runs "running": Run,
        playback "timeline": Playback,
        waits "wait": ActiveWait,
        presses "press": Press,
        stick_moves "stick move": StickMove,
        body "body": Body,
        struck "struck": Struck,
        combos "combo": Combo,
        life "life": Life,
        holdings "holding": Holding,
    }
}

sheet! {
    /// The tables that belong to no actor.
    Common {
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
pub(super) struct Sheet {
    pub subject: String,
    pub actor: Actor,
    pub lists: Lists,
    pub gifts: Gifts,
}

impl Sheet {
    pub fn slot(&self) -> Slot {
        Slot(self.actor.id.slot)
    }
}

impl Lists {
    pub fn of(catalog: &Tables, state: &State, slot: Slot) -> Self {
        let lasting = |&row: &ActiveEffect| {
            let on_actor_clock = (catalog.effects[row.effect].clock == Clock::Actor).into();
            Lasting { row, on_actor_clock }
        };
        let magnitude = |held: &HeldModifier| {
            let modifiers = &catalog.effects[state.effect(slot, held.effect)?.effect].modifiers;
            let (op, nth) = identity(modifiers, held.index.into());
            let HeldModifier { effect, attribute, value, .. } = *held;
            Some(Magnitude { effect, attribute, op, nth, value })
        };
        let recharges = |&row: &ActiveCooldown| {
            catalog.sharers(row.cooldown).map(move |ability| Recharge { ability, row })
        };
        let run =
            |&row: &Execution| Run { row, shape: shape(catalog, &catalog.abilities[row.ability]) };
        let buttons = catalog.names.count::<ButtonId>();
        let is_named = |it: &Press| (it.buttons.0.trailing_zeros() as usize) < buttons;
        let tags = state.rows::<TagCount>(slot).iter().copied();
        Self {
            attributes: state.rows(slot).to_vec(),
            loose_tags: tags.filter(|it| it.loose > 0).collect(),
            stats: state.rows(slot).to_vec(),
            effects: state.rows(slot).iter().map(lasting).collect(),
            magnitudes: state.rows(slot).iter().filter_map(magnitude).collect(),
            values: state.rows(slot).to_vec(),
            receipts: state.rows(slot).to_vec(),
            grants: state.grants(slot).collect(),
            cooldowns: state.rows(slot).iter().flat_map(recharges).collect(),
            runs: state.rows(slot).iter().map(run).collect(),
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

impl Common {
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
pub(super) fn identity(modifiers: &[Modifier], index: usize) -> (Ask, u16) {
    let Modifier { attribute, op, .. } = modifiers[index];
    let earlier = modifiers[..index].iter().filter(|it| (it.attribute, it.op) == (attribute, op));
    (Magnitude::op(op), earlier.count() as u16)
}

/// Hashes the structure of an ability's timeline and waits. While the hash is unchanged, a saved
/// execution's position in them stays valid.
///
/// Stored files depend on this hash: changing it would restart every saved execution.
pub(super) fn shape(catalog: &Tables, ability: &Ability) -> u64 {
    let mut text = match ability.duration {
        None => "timeline",
        Some(Span::Instant) => "instant",
        Some(Span::Frames(_)) => "timed",
        Some(Span::Infinite) => "infinite",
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
        Until::Delay(_) => " delay",
        Until::Event(_) => " event",
        Until::Tags(_) => " tags",
        Until::Attribute { .. } => " attribute",
        Until::Signal(Signal::TimelineEnd) => " end",
        Until::Signal(_) => " input",
    }));
    XxHash3_64::oneshot(text.as_bytes())
}
