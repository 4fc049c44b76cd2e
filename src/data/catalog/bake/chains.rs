//! Finds the cycles among effects that apply and remove each other, and measures the other chains.

use crate::base::ids::{EffectId, Index};
use crate::data::catalog::{Action, Effect, Table, Verb};

/// The number of the link that an action causes. A link is one effect's application or removal.
fn link(action: &Action) -> Option<usize> {
    match action.verb {
        Verb::Apply(effect) => Some(2 * effect.index()),
        Verb::Remove(effect) => Some(2 * effect.index() + 1),
        _ => None,
    }
}

/// Marks the effects that lead to a cycle, and returns the length of the longest other chain.
pub(super) fn measure(effects: &mut Table<EffectId, Effect>) -> usize {
    let links = 2 * effects.len();
    let (mut causes, mut unmeasured) = (vec![Vec::new(); links], vec![0_usize; links]);
    for (id, effect) in effects.iter() {
        let overflow = effect.stacking.iter().flat_map(|it| &it.overflow_effects);
        let of_landing =
            effect.on_apply.iter().filter_map(link).chain(overflow.map(|it| 2 * it.index()));
        let of_removal = effect.on_remove.iter().filter_map(link);
        let landing = 2 * id.index();
        for (from, to) in
            of_landing.map(|it| (landing, it)).chain(of_removal.map(|it| (landing + 1, it)))
        {
            causes[to].push(from);
            unmeasured[from] += 1;
        }
    }
    // Chains are measured from their ends, so the links that are never reached lead to a cycle.
    let mut lengths = vec![1; links];
    let mut measured: Vec<_> = (0..links).filter(|&it| unmeasured[it] == 0).collect();
    while let Some(next) = measured.pop() {
        for &cause in &causes[next] {
            lengths[cause] = lengths[cause].max(lengths[next] + 1);
            unmeasured[cause] -= 1;
            measured.extend((unmeasured[cause] == 0).then_some(cause));
        }
    }
    for (effect, left) in effects.values_mut().zip(unmeasured.iter().step_by(2)) {
        effect.may_loop = *left > 0;
    }
    lengths.into_iter().max().unwrap_or(0)
}
