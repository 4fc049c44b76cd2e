//! Matches under way. An input that needs one starts with two bytes that choose it.

use std::sync::LazyLock;

use rollgas::{Catalog, Simulation};

use crate::dice::Dice;
use crate::play::{exercise, start};
use crate::samples;

/// The sample games are busy. The small rules have what those lack, and play much faster.
static MOMENTS: LazyLock<Vec<Simulation>> = LazyLock::new(|| {
    let small = samples::small_rules().into_iter().filter_map(|rules| {
        let mut sim = start(Catalog::parse(&rules.to_string()).ok()?)?;
        exercise(&mut sim, 50, &mut Dice::new(1));
        Some(sim)
    });
    samples::moments().into_iter().chain(small).collect()
});

pub fn each(content: impl Fn(&Simulation) -> Vec<u8>) -> Vec<Vec<u8>> {
    let seed = |(choice, sim): (u16, _)| [&choice.to_le_bytes(), &content(sim)[..]].concat();
    (0..).zip(&*MOMENTS).map(seed).collect()
}

/// The match, and the rest of the input.
pub fn chosen(input: &[u8]) -> Option<(&Simulation, &[u8])> {
    let (&choice, content) = input.split_first_chunk()?;
    Some((MOMENTS.get(usize::from(u16::from_le_bytes(choice)))?, content))
}

/// Mutates the rest of the input.
pub fn keep_choice(input: &[u8], mutate: impl FnOnce(&[u8]) -> Option<Vec<u8>>) -> Option<Vec<u8>> {
    let (choice, content) = input.split_at_checked(2)?;
    Some([choice, &mutate(content)?].concat())
}
