//! Random numbers that can be rolled back.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::Num;

/// A deterministic random number generator. Inside a step, get an actor's own from `World::random`.
///
/// Each seed has many independent ChaCha8 streams, and this is a position in one of them. Only the
/// [`position`](Self::position) changes, so that is all that needs saving. Creating a stream costs
/// nothing. Each draw rebuilds the generator, and advances the position by one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RandomStream {
    seed: u64,
    stream: u64,
    position: u32,
}

impl RandomStream {
    /// The given stream of `seed`, after `position` draws.
    #[inline]
    pub const fn new(seed: u64, stream: u64, position: u32) -> Self {
        Self { seed, stream, position }
    }

    /// How many draws have been made. After 2³² it wraps, and the stream repeats.
    #[inline]
    pub const fn position(&self) -> u32 {
        self.position
    }

    /// Draws 32 random bits.
    pub fn next_u32(&mut self) -> u32 {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.seed.to_le_bytes());
        let mut generator = ChaCha8Rng::from_seed(key);
        generator.set_stream(self.stream);
        generator.set_word_pos(self.position.into());
        self.position = self.position.wrapping_add(1);
        generator.next_u32()
    }

    /// Draws a number from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> Num {
        Num::from_bits(self.next_u32().into())
    }

    /// Draws a number from `from` toward, but not including, `to`. Either may be the larger.
    #[inline]
    pub fn range(&mut self, from: Num, to: Num) -> Num {
        from.lerp(to, self.unit())
    }

    /// Draws a whole number below `count`, or 0 when `count` is 0.
    ///
    /// This always takes exactly one draw. Each result's probability is within 2⁻³² of `1 / count`.
    #[inline]
    pub fn below(&mut self, count: u32) -> u32 {
        ((u64::from(self.next_u32()) * u64::from(count)) >> 32) as u32
    }

    /// Returns true with this probability. If the outcome is certain (0 or less, or 1 or more), the
    /// stream does not advance.
    #[inline]
    pub fn chance(&mut self, probability: Num) -> bool {
        probability >= Num::ONE || (probability > Num::ZERO && self.unit() < probability)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seed_zero_gives_the_published_chacha8_keystream() {
        let mut stream = RandomStream::new(0, 0, 0);
        let bytes = [stream.next_u32(), stream.next_u32()].map(u32::to_le_bytes);
        assert_eq!(bytes, [[0x3e, 0x00, 0xef, 0x2f], [0x89, 0x5f, 0x40, 0xd6]]);
    }

    #[test]
    fn a_stream_resumes_from_its_position_and_differs_from_its_neighbours() {
        let mut running = RandomStream::new(7, 3, 0);
        for position in 0..200 {
            let at = |seed, stream| RandomStream::new(seed, stream, position).next_u32();
            assert_eq!(running.next_u32(), at(7, 3));
            assert!(at(7, 3) != at(7, 4) && at(7, 3) != at(8, 3));
        }
        let mut last = RandomStream::new(7, 3, u32::MAX);
        last.next_u32();
        assert_eq!(last.position(), 0);
    }

    #[test]
    fn draws_stay_in_range_and_spread_evenly() {
        let mut stream = RandomStream::new(1, 0, 0);
        let (mut faces, mut hits) = ([0; 6], 0);
        for _ in 0..6000 {
            faces[stream.below(6) as usize] += 1;
            hits += i32::from(stream.chance(Num::ratio(1, 6)));
            assert!((Num::from(-2)..Num::from(3)).contains(&stream.range((-2).into(), 3.into())));
        }
        assert!(faces.iter().chain([&hits]).all(|count| (880..1120).contains(count)));
    }

    #[test]
    fn a_certain_outcome_takes_no_draw() {
        let mut stream = RandomStream::new(1, 0, 5);
        assert!(stream.chance(Num::ONE) && !stream.chance(Num::ZERO));
        assert_eq!(stream.position(), 5);
    }
}
