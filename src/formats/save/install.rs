//! Putting a save game's records into an empty state.
//!
//! No gameplay runs here, since nothing has been validated yet. Records whose owner is gone are
//! dropped, and derived data, such as tag counts, is rebuilt.

use std::collections::{BTreeMap, BTreeSet};

use bytemuck::Zeroable;

use super::Fate;
use super::field_text::NameResolver;
use super::records::{SavedCooldown, SavedEffect, SavedModifier};
use super::tables::{ActorTables, MatchTables, SavedActor, modifier_key, structure_hash};
use crate::base::ids::*;
use crate::base::math::Num;
use crate::data::catalog::{CooldownLength, DurationPolicy, Formula, Tables};
use crate::data::rules::Clock;
use crate::formats::container::FileError;
use crate::formats::inspect::Printable;
use crate::sim::step::Engine;
use crate::state::*;

/// The game actor and the players cannot be left out. If one has lost its kind, it takes the kind
/// that it has in the `fresh` match.
pub(super) fn restore_missing_kinds(saved_actors: &mut [SavedActor], fresh: &State) {
    for saved in saved_actors.iter_mut().filter(|it| it.slot().0 <= fresh.header.players) {
        if saved.actor.kind.get().is_none() {
            saved.actor.kind = fresh.actor(saved.slot()).kind;
        }
    }
}

/// Installs every record, and returns the executions that must restart.
pub(super) fn all(
    engine: &mut Engine<'_>,
    saved_actors: &mut [SavedActor],
    match_tables: MatchTables,
    resolver: &mut NameResolver<'_>,
) -> Result<Vec<ExecutionHandle>, FileError> {
    let (catalog, mut restarts) = (engine.catalog, Vec::new());
    let mode = fall_back_on_default_mode(catalog, &match_tables);
    let mode_pawn = mode.and_then(|it| it.mode.get()).and_then(|it| catalog.flow.modes[it].pawn);
    for saved in saved_actors {
        resolver.subject.clone_from(&saved.subject);
        install_actor(engine, saved)?;
        let (slot, actor) = (saved.slot(), saved.actor.id);
        let mut tables = std::mem::take(&mut saved.tables);
        let clocks = [engine.state.now(), engine.state.local_time(slot)];
        tables.merge_duplicates();
        tables.drop_orphans(catalog, resolver);
        let changed = tables.match_timelines(catalog);
        restarts.extend(changed.into_iter().map(|serial| ExecutionHandle { actor, serial }));
        if !resolver.same_rules {
            tables.adapt_to_new_rules(catalog, &saved.actor, mode_pawn, clocks);
        }
        tables.install(engine, slot, &saved.subject)?;
    }
    for slot in engine.state.slots() {
        for row in engine.state.rows::<ActiveEffect>(slot).to_vec() {
            if catalog.effects[row.effect].holds_modifiers() {
                engine.follow_source(slot, &row, 1);
            }
        }
    }
    match_tables.install(engine, mode, resolver.same_rules)?;
    Ok(restarts)
}

fn fall_back_on_default_mode(catalog: &Tables, match_tables: &MatchTables) -> Option<Match> {
    let mut game = *match_tables.matches.first()?;
    if game.mode.get().is_none() && game.flags.has(Match::LOADED) {
        game.mode = catalog.flow.default_mode.into();
    }
    Some(game)
}

fn install_actor(engine: &mut Engine<'_>, saved: &SavedActor) -> Result<(), FileError> {
    let (catalog, slot, mut actor) = (engine.catalog, saved.slot(), saved.actor);
    if slot.index() < engine.state.actors.len() || actor.is_free() {
        return Err(FileError::damaged("two actors share a slot"));
    }
    check_capacity("the match", slot.index(), catalog.limits.actors, "actors")?;
    if (1..=engine.state.header.players).contains(&slot.0) {
        actor.set_player(Player((slot.0 - 1) as u8));
    }
    actor.relationships = actor.kind.get().and_then(|it| catalog.kinds[it].relationships).into();
    engine.state_mut().ensure_slot(slot);
    engine.state_mut().put_actor(slot, actor);
    (0..engine.host.actor_words()).for_each(|_| engine.state_mut().push(slot, UserWord(0)));
    Ok(())
}

fn check_capacity(
    who: &str,
    count: usize,
    most: impl Into<usize>,
    limit: &str,
) -> Result<(), FileError> {
    match most.into() {
        most if count > most => Err(FileError::Request(format!(
            "{} needs room for {count} {limit} in the save, and the rules allow {most}",
            Printable(who)
        ))),
        _ => Ok(()),
    }
}

/// Removes duplicates, keeping the first row with each key.
fn unique<T, K: Ord>(rows: &mut Vec<T>, key: impl Fn(&T) -> K) {
    let mut seen = BTreeSet::new();
    rows.retain(|row| seen.insert(key(row)));
}

impl ActorTables {
    /// Sorts and merges rows by id, since renames can reorder ids or give two things the same name.
    fn merge_duplicates(&mut self) {
        unique(&mut self.attributes, |it| it.attribute);
        self.attributes.sort_by_key(|it| it.attribute);
        self.stats.sort_by_key(|it| it.tag);
        self.stats.dedup_by(|next, kept| {
            let same = next.tag == kept.tag;
            kept.count = kept.count.saturating_add(if same { next.count } else { 0 });
            same
        });
        unique(&mut self.holdings, |it| (it.item.get(), it.receipt));
        unique(&mut self.values, |it| (it.keeper, it.key));
        unique(&mut self.presses, |it| it.buttons.0);
    }

    fn drop_orphans(&mut self, catalog: &Tables, resolver: &mut NameResolver<'_>) {
        let is_instant = |it: &mut SavedEffect| {
            catalog.effects[it.row.effect].duration == DurationPolicy::Instant
        };
        self.effects
            .extract_if(.., is_instant)
            .for_each(|it| resolver.note(Fate::Removed, it.row.effect));
        let grants: BTreeSet<_> = self.grants.iter().map(|it| (it.serial, it.ability)).collect();
        self.executions.retain(|it| grants.contains(&(it.row.grant, it.row.ability)));
        let executions = self.executions.iter().map(|it| it.row.serial);
        let keepers: BTreeSet<_> =
            executions.chain(self.effects.iter().map(|it| it.row.serial)).collect();
        self.values.retain(|it| keepers.contains(&it.keeper));
        self.holdings.retain(|it| it.item.get().is_some() || it.receipt != Serial::NONE);
        self.presses.retain(|it| !it.buttons.is_empty());
    }

    /// Drops the waits and the timeline of each execution whose structure has changed, and returns
    /// those executions.
    fn match_timelines(&mut self, catalog: &Tables) -> Vec<Serial> {
        let (mut kept, mut changed) = (BTreeMap::new(), Vec::new());
        for run in &self.executions {
            let ability = &catalog.abilities[run.row.ability];
            match run.structure_hash == structure_hash(catalog, ability) {
                true => _ = kept.insert(run.row.serial, ability.timeline),
                false => changed.push(run.row.serial),
            }
        }
        self.waits.retain(|it| kept.contains_key(&it.execution));
        self.playback.retain_mut(|playback| {
            let timeline = kept.get(&playback.execution).copied().flatten();
            timeline.map(|timeline| playback.timeline = timeline).is_some()
        });
        changed
    }

    fn adapt_to_new_rules(
        &mut self,
        catalog: &Tables,
        actor: &Actor,
        mode_pawn: Option<PawnId>,
        clocks: [u32; 2],
    ) {
        let kind = actor.kind.get().map(|kind| &catalog.kinds[kind]);
        for row in
            self.attributes.iter_mut().filter(|it| catalog.attributes[it.attribute].meta.is_some())
        {
            row.base = Num::ZERO;
        }
        for grant in &mut self.grants {
            let timeline = catalog.abilities[grant.ability].timeline;
            let sections = timeline.map_or(1, |it| catalog.timelines[it].sections.len());
            if usize::from(grant.next_section) >= sections {
                grant.next_section = 0;
            }
        }
        for life in self.life.iter_mut().filter(|it| it.flags.has(Life::SEATED)) {
            life.pawn = life.pawn.get().or(kind.and_then(|it| it.pawn)).or(mode_pawn).into();
        }
        let pawn = self.life.first().and_then(|it| it.pawn.get());
        let default = pawn.map(|it| catalog.flow.pawns[it].body).or(kind.and_then(|it| it.body));
        for body in self.body.iter_mut().filter(|it| it.definition.index() == 0) {
            body.definition = default.unwrap_or(body.definition);
        }
        self.effects.iter_mut().for_each(|it| it.adapt(catalog, clocks));
        self.cooldowns.iter_mut().for_each(|it| it.adapt(catalog, clocks));
    }

    fn install(self, engine: &mut Engine<'_>, slot: Slot, who: &str) -> Result<(), FileError> {
        fn put<T: Row>(state: &mut State, slot: Slot, rows: impl IntoIterator<Item = T>) {
            rows.into_iter().for_each(|row| state.push(slot, row));
        }
        let (catalog, state) = (engine.catalog, engine.state_mut());
        let cooldowns = self.cooldown_rows(catalog);
        self.check_counts(catalog, cooldowns.len(), who)?;
        put(state, slot, self.tag_rows(catalog));
        put(state, slot, self.modifier_rows(catalog));
        put(state, slot, cooldowns);
        put(state, slot, self.effects.iter().map(|it| it.row));
        put(state, slot, self.executions.iter().map(|it| it.row));
        self.grants.iter().for_each(|&grant| state.add_grant(slot, grant));
        macro_rules! as_they_are {
            ($($list:ident),*) => { $(put(state, slot, self.$list);)* };
        }
        as_they_are!(
            attributes,
            stats,
            values,
            receipts,
            playback,
            waits,
            presses,
            stick_moves,
            body,
            struck,
            combos,
            life,
            holdings
        );
        Ok(())
    }

    /// Fails if a table has more rows than the state's heap reserves for one actor.
    fn check_counts(&self, catalog: &Tables, cooldowns: usize, who: &str) -> Result<(), FileError> {
        let limits = catalog.limits;
        let held_sets = self.holdings.iter().filter(|it| it.receipt != Serial::NONE).count();
        let grants = self.grants.len().max(self.receipts.len()).max(cooldowns).max(held_sets);
        check_capacity(who, self.effects.len(), limits.effects, "effects")?;
        check_capacity(who, self.executions.len(), limits.executions, "executions")?;
        check_capacity(who, grants, limits.grants, "grants")?;
        check_capacity(who, self.struck.len().max(self.combos.len()), limits.victims, "victims")?;
        let waits: usize =
            self.executions.iter().map(|it| catalog.abilities[it.row.ability].waits.len()).sum();
        let fits = self.waits.len() <= waits
            && self.values.len() <= (self.effects.len() + self.executions.len()) * VALUE_SLOTS
            && self.presses.len() <= crate::base::pad::Buttons::MAX
            && self.stick_moves.len() <= STICK_HISTORY
            && self.playback.len().max(self.body.len()).max(self.life.len()) <= 1;
        match fits {
            true => Ok(()),
            false => {
                Err(FileError::damaged(format_args!("{} has too many records", Printable(who))))
            }
        }
    }

    fn tag_rows(&self, catalog: &Tables) -> impl Iterator<Item = TagCount> + use<> {
        let in_force = self.effects.iter().filter(|it| it.row.is_in_force());
        let of_effects = in_force.flat_map(|it| &catalog.effects[it.row.effect].grants_tags);
        let of_runs =
            self.executions.iter().flat_map(|it| &catalog.abilities[it.row.ability].owned_tags);
        let of_windows = self.playback.iter().flat_map(|playback| {
            let section =
                catalog.timelines[playback.timeline].sections.get(usize::from(playback.section));
            let windows = section.into_iter().flat_map(|it| it.windows.iter().zip(0..));
            windows.filter(|(_, bit)| playback.windows >> bit & 1 == 1).flat_map(|it| &it.0.tags)
        });
        let of_body = self.body.iter().flat_map(|body| {
            let tags = catalog.combat.flag_tags.iter().zip(0..);
            tags.filter(|(_, bit)| body.flags.has(Flags(1 << bit))).flat_map(|it| it.0)
        });
        let granted =
            of_effects.chain(of_runs).chain(of_windows).chain(of_body).map(|&tag| (tag, 0));
        let mut rows = BTreeMap::new();
        for (tag, loose) in self.loose_tags.iter().map(|it| (it.tag, it.loose)).chain(granted) {
            let row = rows.entry(tag).or_insert(TagCount { tag, ..TagCount::zeroed() });
            row.loose = row.loose.saturating_add(loose);
            row.count = row.count.saturating_add(loose.max(1).into());
        }
        rows.into_values()
    }

    /// Rebuilds the held modifiers, leaving out those that their effect no longer has.
    fn modifier_rows(&self, catalog: &Tables) -> Vec<HeldModifier> {
        let effects: BTreeMap<_, _> =
            self.effects.iter().map(|it| (it.row.serial, it.row.effect)).collect();
        let row = |&SavedModifier { effect, attribute, op, nth, value }: &SavedModifier| {
            let definition =
                Some(&catalog.effects[*effects.get(&effect)?]).filter(|it| it.holds_modifiers());
            let all = &definition?.modifiers;
            let is_it = |&index: &usize| {
                all[index].attribute == attribute && modifier_key(all, index) == (op, nth)
            };
            let index = (0..all.len()).find(is_it)? as u16;
            Some(HeldModifier { value, effect, attribute, index })
        };
        let mut rows = self.modifiers.iter().filter_map(row).collect();
        unique(&mut rows, |it| (it.effect, it.index));
        rows
    }

    /// Rebuilds the cooldowns. Where abilities now share one, the one that ends last is kept.
    fn cooldown_rows(&self, catalog: &Tables) -> Vec<ActiveCooldown> {
        let (mut rows, mut places) = (Vec::<ActiveCooldown>::new(), BTreeMap::new());
        for SavedCooldown { ability, row } in &self.cooldowns {
            let Some(cooldown) = &catalog.abilities[*ability].cooldown else { continue };
            let row = ActiveCooldown { cooldown: cooldown.id, ..*row };
            let place = *places.entry(cooldown.id).or_insert(rows.len());
            match rows.get_mut(place) {
                Some(other) if other.recharged < row.recharged => *other = row,
                Some(_) => {}
                None => rows.push(row),
            }
        }
        rows
    }
}

impl SavedEffect {
    /// Adapts the effect to new rules. Its remaining time is kept, on whichever clock it now runs.
    fn adapt(&mut self, catalog: &Tables, clocks: [u32; 2]) {
        let (effect, row) = (&catalog.effects[self.row.effect], &mut self.row);
        let [was, now] = [self.on_actor_clock != 0, effect.clock == Clock::Actor]
            .map(|it| clocks[usize::from(it)]);
        for time in [&mut row.ends, &mut row.next_run].into_iter().filter(|it| **it != NEVER) {
            *time = now.saturating_add(time.saturating_sub(was));
        }
        row.next_run = effect.period.map_or(NEVER, |it| row.next_run.min(now.saturating_add(it)));
        row.stacks = row.stacks.min(effect.stacking.as_ref().map_or(1, |it| it.limit));
    }
}

impl SavedCooldown {
    /// Adapts the cooldown to new rules. Its remaining time is kept, up to the new length.
    fn adapt(&mut self, catalog: &Tables, clocks: [u32; 2]) {
        let Some(cooldown) = &catalog.abilities[self.ability].cooldown else { return };
        let (row, own_clock) = (&mut self.row, cooldown.clock == Clock::Actor);
        let [was, now] = [row.flags.has(ActiveCooldown::ON_ACTOR_CLOCK), own_clock]
            .map(|it| Num::from_count(clocks[usize::from(it)]));
        row.flags.set(ActiveCooldown::ON_ACTOR_CLOCK, own_clock);
        let length = match cooldown.length {
            CooldownLength::Frames(Formula::Constant(length)) => length.round(),
            CooldownLength::Interval(length) => length,
            CooldownLength::Frames(_) => Num::from_count(row.length),
        };
        row.length = length.ceil().to_int().max(0).unsigned_abs();
        row.recharged =
            now + (row.recharged - was).min(length * u16::from(cooldown.charges).into());
    }
}

impl MatchTables {
    fn install(
        mut self,
        engine: &mut Engine<'_>,
        mode: Option<Match>,
        same_rules: bool,
    ) -> Result<(), FileError> {
        let (catalog, state) = (engine.catalog, engine.state_mut());
        check_capacity(
            "the match",
            self.projectiles.len(),
            catalog.limits.projectiles,
            "projectiles",
        )?;
        state.projectiles.extend(self.projectiles);
        state.matches.extend(mode);
        state.scores.extend(self.scores.into_iter().take(TEAMS));
        state.kills.extend(self.kills.into_iter().take(FEED_LENGTH));

        self.changes.retain(|it| {
            it.op != ChangeRequest::GRANT || it.set.get().is_some() || it.ability.get().is_some()
        });
        for request in self.effects.iter_mut().filter(|_| !same_rules) {
            let tags = state.tags_of(request.context.source);
            let bits = catalog.source_immunities.iter().zip(0..);
            request.source_matches =
                bits.map(|(query, bit)| u32::from(query.matches(tags)) << bit).sum();
        }
        macro_rules! queues {
            ($($queue:ident),*) => {$(
                check_capacity("the match", self.$queue.len(), catalog.limits.request_capacity(), "requests")?;
                self.$queue.into_iter().for_each(|request| _ = state.$queue.push(request));
            )*};
        }
        queues!(changes, ends, triggers, activations, signals, commits, hits, effects, events);
        Ok(())
    }
}
