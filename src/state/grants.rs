//! The abilities that an actor has been granted. This is an actor's longest list, and the grants of
//! one set have most fields in common, so each grant takes one word and the shared fields are
//! stored once.

use bytemuck::{Pod, Zeroable};

use super::{Flags, State};
use crate::base::ids::*;

/// An ability that an actor has: its [`Binding`] and its [`GrantRun`] put together.
#[derive(Clone, Copy, Debug, PartialEq, Zeroable)]
pub(crate) struct Grant {
    pub serial: Serial,
    pub ability: AbilityId,
    pub input: Maybe<ButtonId>,
    pub flags: Flags,
    /// The receipt or effect that gave the ability, and whose removal revokes it.
    pub giver: Serial,
    pub source: ActorId,
    pub level: u16,
    /// The timeline section that the next activation plays, which is how a combo advances.
    pub next_section: u16,
}

impl Grant {
    /// The grant has been revoked, and stays only until its executions end.
    pub const RETIRED: Flags = Flags(1);
    pub const FINISH_ON_REMOVAL: Flags = Flags(2);
    pub const KEEP_ON_REMOVAL: Flags = Flags(4);
    /// The ability may be used once in a chain of cancels, and the current chain has used it.
    pub const CHAINED: Flags = Flags(8);

    pub fn is_usable(&self) -> bool {
        !self.flags.has(Self::RETIRED)
    }

    #[inline]
    fn join(binding: Binding, terms: GrantRun) -> Self {
        let Binding { serial, ability, .. } = binding;
        let GrantRun { giver, source, level, next_section, .. } = terms;
        let (input, flags) = (binding.input().into(), Flags(binding.flags.into()));
        Self { serial, ability, input, flags, giver, source, level, next_section }
    }

    fn split(self) -> (Binding, GrantRun) {
        let Self { serial, ability, input, flags, giver, source, level, next_section } = self;
        let button = input.get().map_or(0, |button| button.0 as u8 + 1);
        (
            Binding { serial, ability, button, flags: flags.0 as u8 },
            GrantRun { giver, source, level, next_section, grants: 1 },
        )
    }
}

/// The part of a grant that input and triggers search. The list is in order of granting.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Binding {
    pub serial: Serial,
    pub ability: AbilityId,
    /// The bound button's number plus one, or zero for none.
    button: u8,
    flags: u8,
}

impl Binding {
    #[inline]
    pub fn input(&self) -> Option<ButtonId> {
        self.button.checked_sub(1).map(|number| ButtonId(number.into()))
    }

    #[inline]
    pub fn is_usable(&self) -> bool {
        !Flags(self.flags.into()).has(Grant::RETIRED)
    }
}

/// Fields shared by a run of consecutive grants, stored once to keep snapshots small.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(super) struct GrantRun {
    giver: Serial,
    source: ActorId,
    level: u16,
    next_section: u16,
    pub grants: u32,
}

impl GrantRun {
    fn over(self, grants: usize) -> Self {
        Self { grants: grants as u32, ..self }
    }
}

impl State {
    pub fn grants(&self, slot: Slot) -> impl Iterator<Item = Grant> + Clone {
        let runs = self.rows::<GrantRun>(slot).iter();
        let terms = runs.flat_map(|&run| std::iter::repeat_n(run, run.grants as usize));
        self.rows(slot).iter().zip(terms).map(|(&binding, terms)| Grant::join(binding, terms))
    }

    pub fn find_grant(&self, slot: Slot, wanted: impl Fn(&Grant) -> bool) -> Option<Grant> {
        self.grants(slot).find(wanted)
    }

    /// The oldest grant whose binding is `wanted`.
    #[inline]
    pub fn grant(&self, slot: Slot, wanted: impl Fn(&Binding) -> bool) -> Option<Grant> {
        let (place, &binding) = self.rows(slot).iter().enumerate().find(|it| wanted(it.1))?;
        Some(Grant::join(binding, self.run_at(slot, place)?.1))
    }

    /// The run that holds the grant at `place`: the run's index, the run, and the grant's offset in
    /// it.
    #[inline]
    fn run_at(&self, slot: Slot, mut place: usize) -> Option<(usize, GrantRun, usize)> {
        for (index, &run) in self.rows::<GrantRun>(slot).iter().enumerate() {
            match place.checked_sub(run.grants as usize) {
                Some(later) => place = later,
                None => return Some((index, run, place)),
            }
        }
        None
    }

    pub fn add_grant(&mut self, slot: Slot, grant: Grant) {
        let (binding, terms) = grant.split();
        self.push(slot, binding);
        match self.rows_mut::<GrantRun>(slot).last_mut() {
            Some(last) if last.over(1) == terms => last.grants += 1,
            _ => self.push(slot, terms),
        }
    }

    /// Replaces the grant that has this one's serial.
    pub fn store_grant(&mut self, slot: Slot, grant: Grant) {
        let (binding, terms) = grant.split();
        let Some(place) = self.grant_place(slot, grant.serial) else { return };
        self.rows_mut(slot)[place] = binding;
        if let Some((index, run, before)) = self.run_at(slot, place)
            && run.over(1) != terms
        {
            self.rows_mut(slot)[index] = run.over(before);
            self.insert(slot, index + 1, terms);
            self.insert(slot, index + 2, run.over(run.grants as usize - before - 1));
            self.merge_runs(slot);
        }
    }

    pub fn remove_grant(&mut self, slot: Slot, serial: Serial) {
        let Some(place) = self.grant_place(slot, serial) else { return };
        if let Some((index, ..)) = self.run_at(slot, place) {
            self.rows_mut::<GrantRun>(slot)[index].grants -= 1;
        }
        self.remove_at::<Binding>(slot, place);
        self.merge_runs(slot);
    }

    fn grant_place(&self, slot: Slot, serial: Serial) -> Option<usize> {
        self.rows::<Binding>(slot).iter().position(|it| it.serial == serial)
    }

    /// Removes empty runs, and joins neighbouring runs whose fields are equal.
    fn merge_runs(&mut self, slot: Slot) {
        self.remove(slot, |run: &GrantRun| run.grants == 0);
        let runs = self.rows_mut::<GrantRun>(slot);
        for index in 1..runs.len() {
            if runs[index].over(0) == runs[index - 1].over(0) {
                runs[index].grants += std::mem::take(&mut runs[index - 1].grants);
            }
        }
        self.remove(slot, |run: &GrantRun| run.grants == 0);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::state::UserWords;

    proptest! {
        #[test]
        fn runs_behave_as_a_plain_list_and_are_as_few_as_can_be(
            edits in prop::collection::vec((0..4u8, 0..8usize, 1..3u16, 0..33u16), 0..60),
        ) {
            let catalog = crate::data::catalog::Catalog::parse("").expect("no rules are sound");
            let mut state = State::new(&catalog.0, UserWords { global: 0, per_actor: 0 });
            state.ensure_slot(Slot::GAME);
            let mut plain: Vec<Grant> = Vec::new();
            for (serial, (edit, place, level, button)) in (1..).map(Serial).zip(edits) {
                let input = (button < 32).then_some(ButtonId(button)).into();
                let grant = Grant { serial, level, input, ..Grant::zeroed() };
                match (edit, plain.get(place).map(|it| it.serial)) {
                    (0, Some(serial)) => {
                        plain.remove(place);
                        state.remove_grant(Slot::GAME, serial);
                    }
                    (1, Some(serial)) => {
                        plain[place] = Grant { serial, flags: Grant::CHAINED, ..grant };
                        state.store_grant(Slot::GAME, plain[place]);
                    }
                    _ => {
                        plain.push(grant);
                        state.add_grant(Slot::GAME, grant);
                    }
                }
                prop_assert_eq!(&state.grants(Slot::GAME).collect::<Vec<_>>(), &plain);
                for &grant in &plain {
                    let found = state.grant(Slot::GAME, |it| it.serial == grant.serial);
                    prop_assert_eq!(found, Some(grant));
                }
                let runs = plain.chunk_by(|a, b| a.level == b.level).count();
                prop_assert_eq!(state.count::<GrantRun>(Slot::GAME), runs);
            }
        }
    }
}
