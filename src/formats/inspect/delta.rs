//! Storing a named state as its changes from the one before.
//!
//! A delta is a list of runs. Each run skips some old entries, keeps some, and then adds new ones.

use std::collections::BTreeMap;

use super::{Entry, NamedField, NamedState};
use crate::formats::container::{Fields, FileError, Put};

/// The most fields in one state: far above any real state, and low enough that a forged one cannot
/// fill the memory.
const MAX_FIELDS: u64 = 1 << 22;

impl NamedState {
    pub(crate) fn delta_from(&self, old: &Self) -> Vec<u8> {
        let places: BTreeMap<_, _> = old.entries.iter().zip(0..).collect();
        let (mut delta, mut passed, mut rest) = (Vec::new(), 0, &self.entries[..]);
        while let Some(first) = rest.first() {
            let place = |entry, from| places.get(entry).copied().filter(|&place| place >= from);
            let start = place(first, passed).unwrap_or(passed);
            let kept = rest.iter().zip(&old.entries[start..]).take_while(|(a, b)| a == b).count();
            let new =
                rest[kept..].iter().take_while(|it| place(it, start + kept).is_none()).count();
            delta.put([start - passed, kept, new].map(|count| count as u32));
            for Entry { subject, name, facts } in &rest[kept..kept + new] {
                delta.put_counted(subject).put_counted(name).put(facts.len() as u32);
                for NamedField { field, value, minor } in facts {
                    delta.put_counted(field).put_counted(value).put(u8::from(*minor));
                }
            }
            (passed, rest) = (start + kept, &rest[kept + new..]);
        }
        delta
    }

    /// Fails if the state is too large for [`after_delta`](Self::after_delta) to read back.
    pub(crate) fn check_size(&self) -> Result<(), FileError> {
        let count = self.entries.iter().map(|it| it.facts.len() as u64 + 1).sum();
        FileError::check_limit("fields in one state", count, MAX_FIELDS)
    }

    pub(crate) fn after_delta(self, delta: &[u8]) -> Result<Self, FileError> {
        let (mut old, mut delta) = (self.entries.into_iter(), Fields(delta));
        let (mut entries, mut count) = (Vec::new(), 0);
        let mut make_room = |facts: u64| {
            count += facts + 1;
            FileError::check_limit("fields in one state", count, MAX_FIELDS)
        };
        while !delta.0.is_empty() {
            let [skipped, kept, new] = delta.take::<[u32; 3]>()?;
            for entry in old.by_ref().skip(skipped as usize).take(kept as usize) {
                make_room(entry.facts.len() as u64)?;
                entries.push(entry);
            }
            for _ in 0..new {
                let (subject, name, facts) = (delta.text()?, delta.text()?, delta.take::<u32>()?);
                make_room(facts.into())?;
                let facts = (0..facts).map(|_| {
                    let fact = NamedField::new(delta.text()?, delta.text()?);
                    Ok(NamedField { minor: delta.take::<u8>()? != 0, ..fact })
                });
                entries.push(Entry::new(subject, name, facts.collect::<Result<_, FileError>>()?));
            }
        }
        Ok(Self { entries })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_delta_gives_back_the_new_state(old in "[a-h]{0,8}", new in "[a-h]{0,8}") {
            let entry = |it: char| Entry::new("game", &it.to_string(), vec![NamedField::minor("x", it)]);
            let [old, new] =
                [old, new].map(|text| NamedState { entries: text.chars().map(entry).collect() });
            let delta = new.delta_from(&old);
            prop_assert_eq!(old.after_delta(&delta).unwrap(), new);
        }
    }
}
