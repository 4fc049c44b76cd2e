//! Updating a loaded state's indexes into definitions, where a patch has moved their parts.
//!
//! A row whose part is gone gets an index that no list has. It is then dropped with the other rows
//! that the rules no longer allow.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::outline::{List, Outlines, Paired};
use crate::base::ids::*;
use crate::data::catalog::Tables;
use crate::state::*;

const NOWHERE: u16 = u16::MAX;

/// What a save tells of the rules that it was written under.
pub(super) enum OldRules<'a> {
    Outlined(Outlines<'a>, std::cell::RefCell<BTreeMap<[List; 2], Rc<[Paired]>>>),
    /// A save of format 1 tells only which executions' abilities have kept their shape. Its
    /// modifiers have been given today's places already.
    Format1 {
        unchanged: BTreeSet<ExecutionHandle>,
    },
}

impl OldRules<'_> {
    /// Each saved part of a list, and what has become of it; `None` if the save does not say.
    pub fn parts(&self, list: List) -> Option<Rc<[Paired]>> {
        self.parts_between(list, list)
    }

    fn parts_between(&self, saved: List, today: List) -> Option<Rc<[Paired]>> {
        let Self::Outlined(outlines, known) = self else { return None };
        let mut known = known.borrow_mut();
        Some(
            known
                .entry([saved, today])
                .or_insert_with(|| outlines.pair(saved, today).into())
                .clone(),
        )
    }

    /// Today's place of the part that was at `place`.
    fn moved(&self, list: List, place: u16) -> u16 {
        self.parts(list).map_or(place, |parts| place_in(&parts, place.into()))
    }

    /// Whether an execution can go on from where it is: the ability lasts in the same way, and the
    /// section that is playing has the same length and windows.
    fn can_go_on(&self, state: &State, catalog: &Tables, slot: Slot, run: &Execution) -> bool {
        if let Self::Format1 { unchanged } = self {
            return unchanged
                .contains(&ExecutionHandle { actor: state.id(slot), serial: run.serial });
        }
        let [timing, sections] = [List::Timing, List::Sections]
            .map(|list| self.parts(list(run.ability)).unwrap_or_default());
        let ability = &catalog.abilities[run.ability];
        let playing = state.find(slot, |it: &Playback| it.execution == run.serial);
        let is_intact = |place: u16| {
            sections
                .get(usize::from(place))
                .is_some_and(|it| it.place.is_some() && it.is_detail_same)
        };
        place_in(&timing, 0) != NOWHERE
            && sections.is_empty() == ability.timeline.is_none()
            && playing.is_none_or(|it| is_intact(it.section))
    }
}

fn place_in(parts: &[Paired], place: usize) -> u16 {
    parts.get(place).and_then(|it| it.place).map_or(NOWHERE, |it| it as u16)
}

/// Realigns the whole state, and returns the executions that must start over.
pub(super) fn all(state: &mut State, catalog: &Tables, old: &OldRules<'_>) -> Vec<ExecutionHandle> {
    for game in state.write::<owner::Flow>().matches() {
        if let Some((mode, latest)) = game.mode.get().zip(game.next_phase.checked_sub(1)) {
            game.next_phase =
                old.moved(List::Phases(mode), latest).checked_add(1).unwrap_or(latest);
        }
    }
    let mut restarts = Vec::new();
    for slot in state.taken_slots().collect::<Vec<_>>() {
        let effects = state.rows::<ActiveEffect>(slot).to_vec();
        for held in state.rows_mut::<HeldModifier>(slot) {
            let effect = effects.iter().find(|it| it.serial == held.effect);
            let effect = effect.filter(|it| catalog.effects[it.effect].holds_modifiers());
            held.index =
                effect.map_or(NOWHERE, |it| old.moved(List::Modifiers(it.effect), held.index));
        }
        for grant in state.rows_mut::<Grant>(slot).iter_mut().filter(|it| it.next_section > 0) {
            let timeline = catalog.abilities[grant.ability].timeline;
            let sections = timeline.map_or(0, |it| catalog.timelines[it].sections.len());
            let moved = old.moved(List::Sections(grant.ability), grant.next_section);
            grant.next_section = if usize::from(moved) < sections { moved } else { 0 };
        }
        for run in state.rows::<Execution>(slot).to_vec() {
            if old.can_go_on(state, catalog, slot, &run) {
                realign_execution(state, old, slot, &run);
            } else {
                state.remove(slot, |it: &ActiveWait| it.execution == run.serial);
                state.remove(slot, |it: &Playback| it.execution == run.serial);
                restarts.push(ExecutionHandle { actor: state.id(slot), serial: run.serial });
            }
        }
    }
    restarts
}

fn realign_execution(state: &mut State, old: &OldRules<'_>, slot: Slot, run: &Execution) {
    for wait in
        state.rows_mut::<ActiveWait>(slot).iter_mut().filter(|it| it.execution == run.serial)
    {
        wait.index = old.moved(List::Waits(run.ability), wait.index);
    }
    let Some(playback) = state.find_mut(slot, |it: &Playback| it.execution == run.serial) else {
        return;
    };
    let (sections, was) = (List::Sections(run.ability), playback.section);
    playback.section = old.moved(sections, was);
    // A jump to a section that is gone is not made.
    playback.jump =
        playback.jump.checked_sub(1).map_or(0, |it| old.moved(sections, it).wrapping_add(1));
    let [saved, today] = [was, playback.section].map(|it| List::Hits(run.ability, it));
    let Some(hits) = old.parts_between(saved, today) else { return };
    for victim in state
        .rows_mut::<Victim>(slot)
        .iter_mut()
        .filter(|it| it.group.as_named().is_none() && !it.group.spans_sections())
    {
        victim.group = HitGroup(place_in(&hits, victim.group.0 as usize).into());
    }
}
