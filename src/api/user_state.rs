//! Reading and writing a game's own types, which the state stores as raw words.

use bytemuck::{cast_slice, cast_slice_mut, from_bytes, from_bytes_mut};

use super::Plain;
use crate::state::UserWord;

#[inline]
pub(super) fn read<T: Plain>(words: &[UserWord]) -> &T {
    const { assert!(align_of::<T>() <= 8, "a game's types may be aligned to at most 8 bytes") };
    from_bytes(&cast_slice(words)[..size_of::<T>()])
}

#[inline]
pub(super) fn edit<T: Plain>(words: &mut [UserWord]) -> &mut T {
    from_bytes_mut(&mut cast_slice_mut(words)[..size_of::<T>()])
}

/// How many bytes of `words` are in use. A game in another language has no Rust type for its state,
/// and uses them all.
fn used<T>(words: &[UserWord]) -> usize {
    if size_of::<T>() == 0 { size_of_val(words) } else { size_of::<T>() }
}

pub(super) fn bytes<T>(words: &[UserWord]) -> &[u8] {
    &cast_slice(words)[..used::<T>(words)]
}

pub(super) fn bytes_mut<T>(words: &mut [UserWord]) -> &mut [u8] {
    let used = used::<T>(words);
    &mut cast_slice_mut(words)[..used]
}
