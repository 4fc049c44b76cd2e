//! The GGRS configuration and input type for a rollgas game.

use std::{fmt, hash::Hash, marker::PhantomData, net::SocketAddr};

use bytemuck::{Pod, Zeroable, bytes_of, bytes_of_mut, pod_read_unaligned};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, SeqAccess, Visitor},
    ser::SerializeTuple,
};

use crate::api::Game;
use crate::base::pad::{Input, Pad};

/// The `ggrs::Config` for a game `G` with addresses of type `A`, for use with a
/// [`Driver`](super::Driver). The driver keeps the saved states, so GGRS's `State` is `()`.
pub struct GgrsConfig<G = (), A = SocketAddr>(PhantomData<fn() -> (G, A)>);

impl<G, A> fmt::Debug for GgrsConfig<G, A> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("GgrsConfig")
    }
}

impl<G: Game, A> ggrs::Config for GgrsConfig<G, A>
where
    A: Clone + Eq + Hash + fmt::Debug + Send + Sync + 'static,
{
    type Input = GgrsInput<G::Input>;
    type InputPredictor = RepeatPad;
    type State = ();
    type Address = A;
}

/// The input predictor for GGRS. It predicts that a player repeats their last input, and gives no
/// command.
#[derive(Debug)]
#[non_exhaustive]
pub struct RepeatPad;

impl<X> ggrs::InputPredictor<GgrsInput<X>> for RepeatPad {
    fn predict(GgrsInput(previous): GgrsInput<X>) -> GgrsInput<X> {
        GgrsInput(unmarked(previous))
    }
}

/// A bit in the `disconnected` byte of a [`Pad`], which is set on a frame that has a command. Only
/// GGRS sees it. No prediction has this bit, so a command that arrives late always causes a
/// rollback.
const COMMAND_MARK: u8 = 0x80;

/// Sets or clears the mark in an input's bytes.
pub(super) fn mark(input: &mut [u8], has_command: bool) {
    let byte = &mut input[std::mem::offset_of!(Pad, disconnected)];
    *byte = *byte & !COMMAND_MARK | if has_command { COMMAND_MARK } else { 0 };
}

pub(super) fn unmarked<X>(mut input: Input<X>) -> Input<X> {
    input.pad.disconnected &= !COMMAND_MARK;
    input
}

/// An [`Input`] in the form that GGRS needs. It is compared and serialised as raw bytes, so that
/// its size never varies.
#[derive(Clone, Copy, Debug)]
#[expect(clippy::exhaustive_structs, reason = "only a wrapper")]
pub struct GgrsInput<X = ()>(pub Input<X>);

pub(super) const fn input_size<X>() -> usize {
    size_of::<Pad>() + size_of::<X>()
}

pub(super) fn input_bytes<X: Pod>(input: &Input<X>) -> impl Iterator<Item = u8> {
    bytes_of(&input.pad).iter().chain(bytes_of(&input.extra)).copied()
}

/// Decodes an input. `bytes` must be [`input_size`] long.
pub(super) fn read_input<X: Pod>(bytes: &[u8]) -> Input<X> {
    let (pad, extra) = bytes.split_at(size_of::<Pad>());
    Input { pad: pod_read_unaligned(pad), extra: pod_read_unaligned(extra) }
}

impl<X> From<GgrsInput<X>> for Input<X> {
    fn from(input: GgrsInput<X>) -> Self {
        input.0
    }
}

impl<X: Zeroable> Default for GgrsInput<X> {
    fn default() -> Self {
        Self(Pad::default().into())
    }
}

impl<X: Pod> PartialEq for GgrsInput<X> {
    fn eq(&self, other: &Self) -> bool {
        input_bytes(&self.0).eq(input_bytes(&other.0))
    }
}

impl<X: Pod> Serialize for GgrsInput<X> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut bytes = serializer.serialize_tuple(input_size::<X>())?;
        input_bytes(&self.0).try_for_each(|byte| bytes.serialize_element(&byte))?;
        bytes.end()
    }
}

impl<'de, X: Pod> Deserialize<'de> for GgrsInput<X> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(input_size::<X>(), InputVisitor(PhantomData))
    }
}

struct InputVisitor<X>(PhantomData<X>);

impl<'de, X: Pod> Visitor<'de> for InputVisitor<X> {
    type Value = GgrsInput<X>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes of input", input_size::<X>())
    }

    fn visit_seq<S: SeqAccess<'de>>(self, mut bytes: S) -> Result<Self::Value, S::Error> {
        let GgrsInput(mut input) = GgrsInput::<X>::default();
        let places = bytes_of_mut(&mut input.pad).iter_mut().chain(bytes_of_mut(&mut input.extra));
        for (read, place) in places.enumerate() {
            *place = bytes.next_element()?.ok_or_else(|| de::Error::invalid_length(read, &self))?;
        }
        Ok(GgrsInput(input))
    }
}
