//! A list of definitions, indexed by their ids.

use std::marker::PhantomData;
use std::ops;

use crate::base::ids::Index;

/// A list that only its own kind of id can index.
///
/// Indexing panics on a foreign id, so ids are validated where they enter: from callers and from
/// saves.
pub(crate) struct Table<I, T>(Vec<T>, PhantomData<I>);

impl<I: Index, T> Table<I, T> {
    pub fn get(&self, id: I) -> Option<&T> {
        self.0.get(id.index())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (I, &T)> {
        self.0.iter().enumerate().map(|(index, item)| (I::at(index), item))
    }

    pub fn values(&self) -> std::slice::Iter<'_, T> {
        self.0.iter()
    }

    pub fn values_mut(&mut self) -> std::slice::IterMut<'_, T> {
        self.0.iter_mut()
    }
}

impl<I, T> FromIterator<T> for Table<I, T> {
    fn from_iter<Items: IntoIterator<Item = T>>(items: Items) -> Self {
        let mut items: Vec<_> = items.into_iter().collect();
        items.shrink_to_fit();
        Self(items, PhantomData)
    }
}

impl<I: Index, T> ops::Index<I> for Table<I, T> {
    type Output = T;

    #[inline]
    fn index(&self, id: I) -> &T {
        &self.0[id.index()]
    }
}

impl<I: Index, T> ops::IndexMut<I> for Table<I, T> {
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.index()]
    }
}
