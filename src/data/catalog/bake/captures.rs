//! Numbering the readings of the state that specs capture.

use std::collections::BTreeMap;

use crate::data::catalog::StateRead;

#[derive(Default)]
pub(super) struct Captures {
    pub all: Vec<StateRead>,
    indices: BTreeMap<StateRead, usize>,
}

impl Captures {
    /// The index of a reading, which is added if it is new.
    pub fn index(&mut self, reading: &StateRead) -> usize {
        *self.indices.entry(reading.clone()).or_insert_with(|| {
            self.all.push(reading.clone());
            self.all.len() - 1
        })
    }
}
