//! The laws that can be checked from one actor's state alone.

use std::collections::BTreeSet;

use super::Law;
use crate::api::{ActorView, Game, View};
use crate::base::ids::{AttributeId, ExecutionHandle, Receipt, Serial, Slot, TagId};
use crate::base::math::Num;
use crate::base::space::Cylinder;
use crate::data::catalog::{AbilityGrant, Formula, Function};
use crate::sim::combat::CombatReader;
use crate::sim::gas::Reader;
use crate::state::*;

pub(super) fn check<G: Game>(
    view: View<'_, G>,
    slot: Slot,
    revoked: &BTreeSet<Receipt>,
) -> Result<(), (Law, String)> {
    let reader = view.reader;
    let Some(actor) = view.actor(reader.state.id(slot)) else { return Ok(()) };
    let broken = (wrong_tag(actor, slot).map(|it| (Law::Tags, it)))
        .or_else(|| wrong_attribute(*reader, slot).map(|it| (Law::Attributes, it)))
        .or_else(|| wrong_effect(*reader, slot).map(|it| (Law::Effects, it)))
        .or_else(|| wrong_grant(*reader, slot, revoked).map(|it| (Law::Grants, it)))
        .or_else(|| wrong_body(reader, slot).map(|it| (Law::Bodies, it.to_owned())));
    broken.map_or(Ok(()), Err)
}

/// Finds an empty attribute whose `on_empty` event triggers the death ability. This tests the value
/// itself, not the flag that records that the event was sent.
pub(super) fn empty_attribute(reader: Reader<'_>, slot: Slot) -> Option<AttributeId> {
    let mut rows = reader.state.rows::<AttributeValue>(slot).iter();
    let empty = rows.find(|row| {
        let attribute = &reader.catalog.attributes[row.attribute];
        attribute.on_empty.is_some_and(|it| reader.catalog.is_lethal(it))
            && row.current <= reader.floor(slot, attribute)
    });
    empty.map(|it| it.attribute)
}

fn wrong_tag<G: Game>(actor: ActorView<'_, G>, slot: Slot) -> Option<String> {
    let Reader { catalog, state, .. } = *actor.reader;
    let of_effects = state
        .rows::<ActiveEffect>(slot)
        .iter()
        .flat_map(|it| &catalog.effects[it.effect].grants_tags);
    let of_abilities = state
        .rows::<Execution>(slot)
        .iter()
        .flat_map(|it| &catalog.abilities[it.ability].owned_tags);
    let windows = state.rows::<Playback>(slot).iter().flat_map(|it| &catalog.section(it).windows);
    let of_body = state.rows::<Body>(slot).iter().flat_map(|body| {
        let flags = catalog.combat.flag_tags.iter().zip(0..);
        flags.filter(|it| body.flags.0 >> it.1 & 1 == 1).flat_map(|it| it.0)
    });
    let held = state.tags(slot).iter().map(|it| &it.tag);
    let mut candidates = held
        .chain(of_effects)
        .chain(of_abilities)
        .chain(windows.flat_map(|it| &it.tags))
        .chain(state.rows::<Zone>(slot).iter().map(|it| &it.tag))
        .chain(of_body);
    candidates.find_map(|&tag: &TagId| {
        let count =
            state.find(slot, |it: &TagCount| it.tag == tag).map_or(0, |it| it.count as usize);
        let sources = actor.tag_sources(tag).count();
        (count != sources).then(|| {
            format!("holds {} {count} times, from {sources} sources", catalog.names.name(tag))
        })
    })
}

/// Whether a formula calls Rust code, whose dependencies the simulation cannot track.
fn calls_rust(formula: &Formula) -> bool {
    match formula {
        Formula::Binary(_, operands) => operands.iter().any(calls_rust),
        Formula::Call(function, operands) => {
            matches!(function, Function::Custom(_)) || operands.iter().any(calls_rust)
        }
        _ => false,
    }
}

fn wrong_attribute(reader: Reader<'_>, slot: Slot) -> Option<String> {
    let (state, names) = (reader.state, &reader.catalog.names);
    for held in state.rows::<HeldModifier>(slot) {
        let is_followed = state.attribute(slot, held.attribute).is_some()
            && reader.modifier_origin(slot, held).is_some_and(|(_, it)| !calls_rust(&it.value));
        if let Some(fresh) =
            reader.live_value(slot, held).filter(|it| is_followed && *it != held.value)
        {
            let (name, value) = (names.name(held.attribute), held.value);
            return Some(format!("has a live modifier of {name} at {value}, not {fresh}"));
        }
    }
    let is_mid_change = state.actor(slot).flags.has(Actor::AWAITS_PASSIVES);
    state.rows::<AttributeValue>(slot).iter().find_map(|row| {
        let attribute = &reader.catalog.attributes[row.attribute];
        if [&attribute.min, &attribute.max, &attribute.derived]
            .into_iter()
            .flatten()
            .any(calls_rust)
        {
            return None;
        }
        let (min, max) = reader.bounds(slot, attribute);
        let base = match attribute.derived.as_ref().and_then(|it| reader.own_formula(slot, it)) {
            None if is_mid_change => row.base,
            derived => derived.unwrap_or(row.base).clamp(min, max),
        };
        let modified = reader
            .is_modified(slot, row.attribute)
            .then(|| reader.aggregate(slot, row.attribute, base));
        let current = modified.flatten().unwrap_or(base).clamp(min, max);
        ((row.base, row.current) != (base, current)).then(|| {
            let name = names.name(row.attribute);
            format!("has {name} {} on a base of {}, not {current} on {base}", row.current, row.base)
        })
    })
}

fn wrong_effect(reader: Reader<'_>, slot: Slot) -> Option<String> {
    let (state, tags) = (reader.state, reader.state.tags(slot));
    state.rows::<ActiveEffect>(slot).iter().find_map(|row| {
        let effect = &reader.catalog.effects[row.effect];
        let has_its_tie = match row.flags.has(ActiveEffect::TIED_TO_SOURCE) {
            true => state.is_running(ExecutionHandle { actor: row.source, serial: row.tie }),
            false => {
                row.tie == Serial::NONE
                    || state.find(slot, |it: &SetGrant| it.serial == row.tie).is_some()
            }
        };
        let fault = if effect.remove_when.matches(tags)
            || (row.is_in_force() && !effect.ongoing_requires.matches(tags))
        {
            "although its requirements are not met"
        } else if row.is_of_aura() && state.slot(row.source).is_none() {
            "from the aura of an actor that has gone"
        } else if !has_its_tie {
            "after what it was tied to has gone"
        } else {
            return None;
        };
        Some(format!("has the effect {} {fault}", reader.catalog.names.name(row.effect)))
    })
}

fn wrong_grant(reader: Reader<'_>, slot: Slot, revoked: &BTreeSet<Receipt>) -> Option<String> {
    let Reader { catalog, state, .. } = reader;
    let (actor, sets) = (state.actor(slot), state.rows::<SetGrant>(slot));
    let effects = state.rows::<ActiveEffect>(slot).iter().filter(|it| it.is_in_force());
    let is_giver = |serial| {
        sets.iter().any(|it| it.serial == serial) || effects.clone().any(|it| it.serial == serial)
    };
    let is_orphan = |it: &Grant| {
        it.is_usable()
            && it.giver != Serial::NONE
            && !it.flags.has(Grant::KEEP_ON_REMOVAL)
            && !is_giver(it.giver)
    };
    if let Some(orphan) = state.find(slot, is_orphan) {
        return Some(format!(
            "still has {} after the set or effect that granted it has gone",
            catalog.names.name(orphan.ability)
        ));
    }
    if sets.iter().any(|it| it.tie != ExecutionHandle::default() && !state.is_running(it.tie)) {
        return Some("has a grant after what it was tied to has ended".to_owned());
    }
    let is_lost = |it: &Holding| {
        it.receipt != Serial::NONE
            && !is_giver(it.receipt)
            && !revoked.contains(&Receipt { actor: actor.id, serial: it.receipt })
            && state.find(slot, |deferred: &DeferredSet| deferred.receipt == it.receipt).is_none()
    };
    if state.find(slot, is_lost).is_some() {
        return Some(
            "was never granted an ability set of its mode, its pawn or its item".to_owned(),
        );
    }
    let of_sets = sets
        .iter()
        .filter_map(|it| Some((it.serial, &catalog.ability_sets[it.set.get()?].abilities)));
    let of_effects = effects.clone().filter(|_| !actor.flags.has(Actor::DEFERRED));
    let mut givers = of_sets
        .chain(of_effects.map(|it| (it.serial, &catalog.effects[it.effect].grants_abilities)));
    givers.find_map(|(giver, given)| {
        let is_missing =
            |it: &&AbilityGrant| reader.left_over(slot, it, giver).is_none_or(|it| !it.is_usable());
        let missing = given.iter().find(is_missing)?;
        Some(format!(
            "lacks {}, which a set or an effect grants it",
            catalog.names.name(missing.ability)
        ))
    })
}

fn wrong_body(reader: CombatReader<'_>, slot: Slot) -> Option<&'static str> {
    let (body, doors) = (reader.body(slot)?, reader.doors(Some(slot)));
    if body.flags.has(Body::STUNNED) && reader.state.actor(slot).barred_until == 0 {
        return Some("has a body that is marked as stunned, but is free to act");
    }
    if body.flags.has(Body::LAUNCHED) && body.flags.has(Body::DOWN) {
        return Some("is both launched and down");
    }
    let definition = reader.definition(body);
    // A fighter may stand up under a low ceiling, so only what it takes up crouching counts.
    let shape = Cylinder {
        height: definition.crouch_height.max(Num::from_bits(1)),
        ..reader.cylinder(slot, body)
    };
    let fault = if reader.level().geometry.inside_arena(shape) != body.position {
        "is out of the arena"
    } else if doors.terrain().is_blocked(shape) {
        "is inside a wall"
    } else {
        return None;
    };
    (!definition.ghost && !reader.has_own_controller(slot, body)).then_some(fault)
}
