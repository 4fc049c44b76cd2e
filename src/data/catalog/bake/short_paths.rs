//! Finding the attributes and effects that are simple enough for a step's fast paths.

use crate::base::ids::{AttributeId, EffectId};
use crate::base::math::Num;
use crate::data::catalog::{
    ActorRole, Attribute, Effect, Formula, PlainBound, Quantity, Query, StateRead, Table,
};

pub(super) fn find(
    attributes: &mut Table<AttributeId, Attribute>,
    effects: &mut Table<EffectId, Effect>,
) {
    for attribute in attributes.values_mut() {
        let Attribute { derived, meta, dependants, min, max, .. } = &*attribute;
        let stands_alone = derived.is_none() && meta.is_none() && dependants.is_empty();
        let bounds = plain_bound(min, Num::MIN).zip(plain_bound(max, Num::MAX));
        attribute.plain_bounds = bounds.filter(|_| stands_alone).map(Into::into);
    }
    for effect in effects.values_mut() {
        effect.is_plain = effect.executions.is_empty()
            && effect.cues.is_empty()
            && effect.modifiers.iter().all(|it| {
                it.value.constant().is_some()
                    && it.source_requires.is_none()
                    && it.target_requires == Query::Always
            });
    }
}

/// The bound, if it is a constant or one attribute. A missing bound becomes the constant `open`.
fn plain_bound(formula: &Option<Formula>, open: Num) -> Option<PlainBound> {
    match *formula {
        None => Some(PlainBound::Number(open)),
        Some(Formula::Constant(number)) => Some(PlainBound::Number(number)),
        Some(Formula::Read(StateRead {
            who: ActorRole::Source | ActorRole::Target,
            what: Quantity::Current(id),
        })) => Some(PlainBound::Attribute(id)),
        Some(_) => None,
    }
}
