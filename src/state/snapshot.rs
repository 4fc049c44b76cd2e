//! Saving, restoring and hashing.
//!
//! A snapshot is the length of each section, the header, and then the sections' live words.

use std::fmt;

use bytemuck::{Pod, cast_slice, cast_slice_mut, pod_read_unaligned};
use twox_hash::XxHash3_64;
use twox_hash::xxhash3_64::{RawHasher, SecretBuffer};

use super::{Header, Queue, State};
use crate::base::ids::Frame;
use crate::data::catalog::Fingerprint;

#[cfg(target_endian = "big")]
compile_error!("the state is little-endian, and is saved and hashed as it lies in memory");

/// A hash of the whole state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Checksum(pub u64);

impl fmt::Display for Checksum {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:016x}", self.0)
    }
}

/// All that must agree for one simulation to read another's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub rules: Fingerprint,
    pub game_version: u32,
    /// The sizes, in bytes, of the game's state, actor state, input and player set-up.
    pub game_sizes: [u32; 4],
    pub players: u8,
}

/// A saved state. It has room for the largest state of its game, so saving into it never
/// allocates; room that is never used is never touched.
#[derive(PartialEq, Eq)]
pub struct Snapshot {
    pub(crate) layout: Layout,
    pub(crate) words: Vec<u64>,
}

impl Snapshot {
    /// The frame that would be stepped next.
    pub fn frame(&self) -> Frame {
        Frame(self.header().frame)
    }

    /// What [`Simulation::checksum`](crate::Simulation::checksum) gave when this was saved.
    pub fn checksum(&self) -> Checksum {
        Checksum(XxHash3_64::oneshot(self.state_bytes()))
    }

    /// The bytes that were copied and that are hashed.
    pub fn state_bytes(&self) -> &[u8] {
        cast_slice(&self.words)
    }

    fn header(&self) -> Header {
        pod_read_unaligned(cast_slice(&self.words[LENGTH_WORDS..HEAD_WORDS]))
    }
}

impl Clone for Snapshot {
    fn clone(&self) -> Self {
        let mut words = Vec::with_capacity(self.words.capacity());
        words.extend_from_slice(&self.words);
        Self { layout: self.layout, words }
    }

    fn clone_from(&mut self, source: &Self) {
        self.layout = source.layout;
        self.words.clone_from(&source.words);
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.state_bytes().len();
        write!(formatter, "Snapshot(frame {}, {bytes} bytes, {})", self.frame(), self.checksum())
    }
}

trait Section {
    fn words(&self) -> &[u64];
    fn len_in_words(&self) -> usize;
    fn replace(&mut self, words: &[u64]);
    /// The section's capacity in words.
    fn most_words(&self) -> usize;
    /// Whether `words` words make whole records, and fit in the section's capacity.
    fn can_hold(&self, words: usize) -> bool;
}

impl<T: Pod> Section for Vec<T> {
    #[inline]
    fn words(&self) -> &[u64] {
        cast_slice(self)
    }

    #[inline]
    fn len_in_words(&self) -> usize {
        self.len() * (size_of::<T>() / 8)
    }

    #[inline]
    fn replace(&mut self, words: &[u64]) {
        self.clear();
        if !words.is_empty() {
            self.extend_from_slice(cast_slice(words));
        }
    }

    fn most_words(&self) -> usize {
        self.capacity() * size_of::<T>() / 8
    }

    fn can_hold(&self, words: usize) -> bool {
        let record = size_of::<T>() / 8;
        words.is_multiple_of(record) && words / record <= self.capacity()
    }
}

impl<T: Pod> Section for Queue<T> {
    #[inline]
    fn words(&self) -> &[u64] {
        self.items.words()
    }

    #[inline]
    fn len_in_words(&self) -> usize {
        self.items.len_in_words()
    }

    #[inline]
    fn replace(&mut self, words: &[u64]) {
        self.items.replace(words);
    }

    fn can_hold(&self, words: usize) -> bool {
        words <= self.most_words() && self.items.can_hold(words)
    }

    fn most_words(&self) -> usize {
        self.room * size_of::<T>() / 8
    }
}

macro_rules! sections {
    (tables: $($table:ident),*; queues: $($queue:ident),* $(,)?) => {
        const SECTIONS: usize = [$(stringify!($table),)* $(stringify!($queue),)*].len();

        impl State {
            /// Passes on each part of a snapshot in order. Most sections are empty on most frames.
            #[inline(always)]
            fn write(&self, mut out: impl FnMut(&[u64])) {
                let lengths = [$(self.$table.len_in_words(),)* $(self.$queue.len_in_words(),)*];
                out(&head(lengths, self.header));
                $(if self.$table.len_in_words() > 0 { out(self.$table.words()) })*
                $(if self.$queue.len_in_words() > 0 { out(self.$queue.words()) })*
            }

            #[inline]
            fn replace_sections<'w>(&mut self, mut next: impl FnMut() -> &'w [u64]) {
                $(self.$table.replace(next());)*
                $(self.$queue.replace(next());)*
            }

            fn can_hold(&self, lengths: &[u32]) -> bool {
                let mut lengths = lengths.iter().map(|&length| length as usize);
                $(lengths.next().is_some_and(|it| self.$table.can_hold(it)) &&)*
                $(lengths.next().is_some_and(|it| self.$queue.can_hold(it)) &&)*
                lengths.all(|padding| padding == 0)
            }

            fn most_words(&self) -> usize {
                HEAD_WORDS $(+ self.$table.most_words())* $(+ self.$queue.most_words())*
            }
        }
    };
}

sections! {
    tables: actors, rosters, heap, user, projectiles, matches, scores, kills;
    queues: changes, ends, triggers, activations, signals, commits, hits, effects, events,
}

const LENGTH_WORDS: usize = SECTIONS.div_ceil(2);
const HEAD_WORDS: usize = LENGTH_WORDS + size_of::<Header>() / 8;

#[inline(always)]
fn head(lengths: [usize; SECTIONS], header: Header) -> [u64; HEAD_WORDS] {
    let mut head = [0; HEAD_WORDS];
    let (front, back) = head.split_at_mut(LENGTH_WORDS);
    cast_slice_mut(front)[..SECTIONS].copy_from_slice(&lengths.map(|length| length as u32));
    back.copy_from_slice(cast_slice(&[header]));
    head
}

impl State {
    pub fn snapshot(&self, layout: Layout) -> Snapshot {
        let mut words = Vec::with_capacity(self.most_words());
        self.save(&mut words);
        Snapshot { layout, words }
    }

    pub fn save(&self, words: &mut Vec<u64>) {
        words.clear();
        self.write(|part| words.extend_from_slice(part));
    }

    /// Whether `words` from outside can be restored with no panic and no allocation.
    pub(super) fn has_room_for(&self, words: &[u64]) -> bool {
        let Some((head, rest)) = words.split_at_checked(HEAD_WORDS) else { return false };
        let lengths = cast_slice::<_, u32>(&head[..LENGTH_WORDS]);
        self.can_hold(lengths)
            && lengths.iter().copied().map(u64::from).sum::<u64>() == rest.len() as u64
    }

    /// Copies a snapshot into the state. The snapshot must have this state's layout.
    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.header = snapshot.header();
        let mut lengths = cast_slice::<_, u32>(&snapshot.words[..LENGTH_WORDS]).iter();
        let mut rest = &snapshot.words[HEAD_WORDS..];
        self.replace_sections(|| {
            let length = lengths.next().map_or(0, |&length| length as usize);
            rest.split_off(..length).unwrap_or_default()
        });
    }

    pub fn checksum(&self) -> Checksum {
        let mut hasher = RawHasher::new(SecretBuffer::default());
        self.write(|part| std::hash::Hasher::write(&mut hasher, cast_slice(part)));
        Checksum(std::hash::Hasher::finish(&hasher))
    }
}
