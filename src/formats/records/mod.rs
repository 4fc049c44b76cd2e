//! A state as named records, which is how snapshots and saves store it.
//!
//! A record holds no index into the rules and nothing of the state's layout in memory. Its table's
//! name and its fields' names come from the state's declarations.

mod read;
mod write;

pub(super) use self::{
    read::{Index, describe_fault, index, read_state},
    write::{subject, write_state},
};
use crate::formats::container::FileError;
use crate::formats::inspect::NamedField;

/// The subject of the records that belong to no actor.
pub(super) const MATCH: &str = "match";
pub(super) const ACTOR: &str = "actor";
pub(super) const HEADER: &str = "header";
/// The field that holds the slot of an actor whose id does not.
const SLOT: &str = "slot";

/// One of the game's own types, in the order of `Layout::game_sizes`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Own {
    State,
    ActorState,
    Input,
    PlayerSetup,
}

impl Own {
    /// The name of the records that hold values of the type.
    pub fn record(self) -> &'static str {
        match self {
            Self::State | Self::ActorState => "own state",
            Self::Input => "own input",
            Self::PlayerSetup => "own set-up",
        }
    }
}

/// The value of the named field; empty if there is no such field.
pub(super) fn text_of<'f>(facts: &'f [NamedField], field: &str) -> &'f str {
    facts.iter().find(|fact| fact.field == field).map_or("", |fact| &fact.value)
}

/// Reads what [`NamedField::of_bytes`] wrote. With no such field there are no bytes.
pub(super) fn bytes_in(facts: &[NamedField]) -> Result<Vec<u8>, FileError> {
    let pairs = text_of(facts, NamedField::BYTES).as_bytes().chunks(2);
    let bytes = pairs.map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok());
    bytes
        .collect::<Option<_>>()
        .ok_or_else(|| FileError::damaged("the game's own bytes are not hex"))
}
