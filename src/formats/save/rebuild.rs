//! Rebuilding the derived data of a state that was read without it, and making the state valid.
//!
//! No gameplay runs here, since nothing has been validated yet.

use std::collections::BTreeMap;

use crate::base::ids::*;
use crate::base::math::Num;
use crate::data::catalog::{DurationPolicy, Formula, Tables};
use crate::data::rules::Clock;
use crate::state::*;

/// Replaces anything that the match needs but the rules no longer have, as a `fresh` match would.
/// Fits each effect and cooldown to its new definition.
pub(super) fn adapt(state: &mut State, catalog: &Tables, fresh: &State) {
    for game in state.write::<owner::Flow>().matches() {
        if game.mode.get().is_none() && game.flags.has(Match::LOADED) {
            game.mode = catalog.flow.default_mode.into();
        }
    }
    let mode = state.matches.first().and_then(|it| it.mode.get());
    let mode_pawn = mode.and_then(|it| catalog.flow.modes[it].pawn);
    for slot in state.taken_slots().collect::<Vec<_>>() {
        if slot.0 <= fresh.header.players && state.actor(slot).kind.get().is_none() {
            state.actor_mut(slot).kind = fresh.actor(slot).kind;
        }
        let kind = state.actor(slot).kind.get().map(|kind| &catalog.kinds[kind]);
        for life in state.rows_mut::<Life>(slot).iter_mut().filter(|it| it.flags.has(Life::SEATED))
        {
            life.pawn = life.pawn.get().or(kind.and_then(|it| it.pawn)).or(mode_pawn).into();
        }
        let pawn = state.first::<Life>(slot).and_then(|it| it.pawn.get());
        let default = pawn.map(|it| catalog.flow.pawns[it].body).or(kind.and_then(|it| it.body));
        state.edit_body(slot, |body| {
            let own = Some(body.definition).filter(|it| it.index() != 0);
            body.definition = own.or(default).unwrap_or(body.definition);
        });
        for row in state.rows_mut::<AttributeValue>(slot) {
            row.base =
                if catalog.attributes[row.attribute].meta.is_some() { Num::ZERO } else { row.base };
        }
        state.remove(slot, |it: &ActiveEffect| {
            catalog.effects[it.effect].duration == DurationPolicy::Instant
        });
        let clocks = [state.now(), state.local_time(slot)];
        state.rows_mut(slot).iter_mut().for_each(|it| adapt_effect(it, catalog, clocks));
        state.rows_mut(slot).iter_mut().for_each(|it| adapt_cooldown(it, catalog, clocks));
    }
}

/// An effect keeps the time that it has left, on whichever clock it now runs. `clocks` are the
/// world's time and the actor's.
fn adapt_effect(row: &mut ActiveEffect, catalog: &Tables, clocks: [u32; 2]) {
    let effect = &catalog.effects[row.effect];
    let [was, now] = [row.flags.has(ActiveEffect::ON_ACTOR_CLOCK), effect.clock == Clock::Actor]
        .map(|it| clocks[usize::from(it)]);
    row.fields(&mut |_, value| match value {
        Value::Deadline(time) if *time != NEVER && was != now => {
            *time = now.saturating_add(time.saturating_sub(was))
        }
        _ => {}
    });
    row.next_run = match effect.period.as_ref().map(Formula::whole) {
        None => NEVER,
        Some(Some(period)) => row.next_run.min(now.saturating_add(period)),
        // A formula gives the period after the next run, which must be due if it had none.
        Some(None) if row.next_run == NEVER => now,
        Some(None) => row.next_run,
    };
    row.stacks = row.stacks.min(effect.stacking.as_ref().map_or(1, |it| it.most()));
}

/// A cooldown keeps the time that it has left, on whichever clock it now runs.
fn adapt_cooldown(row: &mut ActiveCooldown, catalog: &Tables, clocks: [u32; 2]) {
    let sharers =
        catalog.sharers(row.cooldown).filter_map(|it| catalog.abilities[it].cooldown.as_ref());
    let is_own_clock = sharers.last().is_some_and(|it| it.clock == Clock::Actor);
    let [was, now] = [row.flags.has(ActiveCooldown::ON_ACTOR_CLOCK), is_own_clock]
        .map(|it| Num::from_count(clocks[usize::from(it)]));
    row.flags.set(ActiveCooldown::ON_ACTOR_CLOCK, is_own_clock);
    row.recharged += now - was;
}

/// Works out every derived field and table. With `drops_misfits`, rows that the rules no longer
/// allow are dropped on the way; without, they stay for validation to find.
pub(super) fn derive(state: &mut State, catalog: &Tables, drops_misfits: bool) {
    let slots: Vec<_> = state.taken_slots().collect();
    slots.iter().for_each(|&slot| state.list_if_late(slot));
    for &slot in &slots {
        let actor = state.actor_mut(slot);
        actor.relationships =
            actor.kind.get().and_then(|it| catalog.kinds[it].relationships).into();
        // A deadline of zero makes the next frame visit the actor, which sets the real deadline.
        (actor.effects_due, actor.abilities_due) = (0, 0);
        for effect in state.rows_mut::<ActiveEffect>(slot) {
            effect.flags.set(
                ActiveEffect::ON_ACTOR_CLOCK,
                catalog.effects[effect.effect].clock == Clock::Actor,
            );
        }
        derive_playback(state, catalog, slot);
        derive_tags(state, catalog, slot);
        if drops_misfits {
            // A row may belong to one that is in a later list, and is dropped after it.
            while Unit::lists(slot)
                .fold(false, |any, unit| drop_misfits(state, catalog, unit) | any)
            {}
            derive_tags(state, catalog, slot);
        }
    }
    if drops_misfits {
        Unit::tables()
            .filter(|it| it.schema().name != crate::formats::records::HEADER)
            .for_each(|unit| _ = drop_misfits(state, catalog, unit));
    }
    for ((source, actor), effects) in state.followers(catalog) {
        state.push(source, Follower { actor, effects });
    }
}

/// Drops the rows that fail their declaration's check, and says whether there were any.
fn drop_misfits(state: &mut State, catalog: &Tables, unit: Unit) -> bool {
    let place = Place { state, catalog, slot: unit.slot() };
    let kept: Vec<Word> = state
        .rows_of(unit)
        .filter(|row| (unit.schema().check)(row, place))
        .flatten()
        .copied()
        .collect();
    let any = kept.len() < state.words(unit).len();
    if any {
        state.replace(unit, &kept);
    }
    any
}

fn derive_playback(state: &mut State, catalog: &Tables, slot: Slot) {
    let Some(mut playback) = state.row::<Playback>(slot, 0) else { return };
    state.clear::<Playback>(slot);
    let ability =
        state.execution(slot, playback.execution).map(|it| &catalog.abilities[it.ability]);
    let Some(timeline) = ability.and_then(|it| it.timeline) else { return };
    let section = catalog.timelines[timeline].sections.get(usize::from(playback.section));
    // A timeline opens no window before its first frame is played.
    let section = section.filter(|it| {
        (1..=u32::from(it.length) * Playback::UNIT).contains(&playback.position)
            && playback.before <= playback.position
    });
    (playback.timeline, playback.windows) =
        (timeline, section.map_or(0, |it| playback.open_windows(it)));
    state.push(slot, playback);
}

fn derive_tags(state: &mut State, catalog: &Tables, slot: Slot) {
    let loose = state.rows::<TagCount>(slot).iter().filter(|it| it.loose > 0);
    let mut rows: BTreeMap<_, _> =
        loose.map(|it| (it.tag, TagCount { count: it.loose.into(), ..*it })).collect();
    for tag in state.granted_tags(catalog, slot) {
        rows.entry(tag).or_insert(TagCount { tag, loose: 0, count: 0 }).count += 1;
    }
    state.clear::<TagCount>(slot);
    rows.into_values().for_each(|row| state.push(slot, row));
}
