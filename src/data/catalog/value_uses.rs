//! Where the rules set and read the values that travel with a request, for the warnings.

use std::collections::BTreeMap;

use crate::base::ids::{EffectId, ValueKey};
use crate::data::source::KeyPath;

#[derive(Default)]
pub(crate) struct ValueUses {
    /// The places that read each value. A read in an effect or a hit is listed only if it is the
    /// value's first.
    pub reads: BTreeMap<ValueKey, Vec<KeyPath>>,
    pub setters: Vec<Setter>,
}

/// An action or a hit that sets caller values, or applies an effect that may need some.
pub(crate) struct Setter {
    pub path: KeyPath,
    pub keys: Vec<ValueKey>,
    /// The effects that get the values, if nothing else does.
    pub effects: Vec<EffectId>,
}

impl ValueUses {
    pub fn note_read(&mut self, key: ValueKey, path: &KeyPath) {
        let places = self.reads.entry(key).or_default();
        let has_hit =
            || path.keys().next() == Some("effects") || path.keys().any(|it| it == "hits");
        if places.is_empty() || (places.last() != Some(path) && !has_hit()) {
            places.push(path.clone());
        }
    }

    pub fn note_setter<T>(
        &mut self,
        path: &KeyPath,
        values: &[(ValueKey, T)],
        effects: Vec<EffectId>,
    ) {
        if !values.is_empty() || !effects.is_empty() {
            let keys = values.iter().map(|it| it.0).collect();
            self.setters.push(Setter { path: path.clone(), keys, effects });
        }
    }
}
