//! The game's own types in a save game.

use bytemuck::{bytes_of, try_pod_read_unaligned};

use super::archive::text_of;
use crate::api::Plain;
use crate::formats::container::FileError;
use crate::formats::inspect::{NamedField, game_type_fields};

const BYTES: &str = "(bytes)";

/// A value larger than this is saved as bytes alone, without field names.
const MAX_NAMED_BYTES: usize = 4096;

/// A value of one of the game's own types, as an earlier version of its code saved it.
#[derive(Clone, Debug)]
pub struct OldValue<'a> {
    game_version: u32,
    bytes: Vec<u8>,
    facts: &'a [NamedField],
}

/// An optional function that turns an old value into the current type. It returns `None` to refuse
/// the save.
pub(super) type Convert<'a, T> = Option<Box<dyn Fn(&OldValue<'_>) -> Option<T> + 'a>>;

/// The fields to save for a value; `None` for a zero-sized type.
pub(super) fn facts<T: Plain>(value: &T) -> Option<Vec<NamedField>> {
    if size_of::<T>() <= MAX_NAMED_BYTES {
        return game_type_fields(value);
    }
    let hex: String = bytes_of(value).iter().map(|byte| format!("{byte:02x}")).collect();
    Some(vec![NamedField::new(BYTES, hex)])
}

impl<'a> OldValue<'a> {
    pub(super) fn new(game_version: u32, facts: &'a [NamedField]) -> Result<Self, FileError> {
        let pairs = text_of(facts, BYTES).as_bytes().chunks(2);
        let bytes = pairs.map(|pair| u8::from_str_radix(str::from_utf8(pair).ok()?, 16).ok());
        let bytes = bytes.collect::<Option<_>>();
        let bytes = bytes.ok_or_else(|| FileError::damaged("the game's own bytes are not hex"))?;
        Ok(Self { game_version, bytes, facts })
    }

    /// The [`Game::VERSION`](crate::Game::VERSION) that saved the value.
    pub fn game_version(&self) -> u32 {
        self.game_version
    }

    /// The value's bytes as a `T`, such as the old struct; `None` if that has another size.
    pub fn cast<T: Plain>(&self) -> Option<T> {
        try_pod_read_unaligned(&self.bytes).ok()
    }

    /// One field by its path, such as `"guns[0].ammo"`, parsed from what `Debug` printed. Values of
    /// more than 4 KiB are saved without their fields.
    pub fn field<T: std::str::FromStr>(&self, path: &str) -> Option<T> {
        self.facts.iter().find(|fact| fact.field == path)?.value.parse().ok()
    }

    /// Converts the value to `T`. Without a conversion function, the bytes are accepted only if
    /// every field has the same name and text as when saved.
    pub(super) fn convert<T: Plain>(
        &self,
        with: &Convert<'_, T>,
        what: &str,
    ) -> Result<T, FileError> {
        let converted = match with {
            Some(convert) => convert(self),
            None if self.bytes.is_empty() => Some(T::zeroed()),
            None => self.cast().filter(|value| facts(value).is_some_and(|it| it == self.facts)),
        };
        converted.ok_or_else(|| {
            let (version, there, here) = (self.game_version, self.bytes.len(), size_of::<T>());
            FileError::Game(match with {
                Some(_) => format!("the conversion refused the `{what}` of version {version}"),
                None => format!(
                    "the `{what}` of version {version} ({there} bytes) has other fields than this \
                     one ({here} bytes); give the loader a conversion"
                ),
            })
        })
    }
}
