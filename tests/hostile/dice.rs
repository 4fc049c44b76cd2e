//! Choices by seed.

use rollgas::math::RandomStream;

#[derive(Clone)]
pub struct Dice(RandomStream);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(RandomStream::new(seed, 0, 0))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.below(bound as u32) as usize
    }

    pub fn one_in(&mut self, chances: usize) -> bool {
        self.below(chances) == 0
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }
}
