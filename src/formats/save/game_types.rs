//! The game's own types in a save game.
//!
//! A value is stored as its bytes, which give it back exactly while its type is unchanged, and as
//! JSON, which serde reads by field name once the type has changed.

use std::collections::BTreeSet;

use bytemuck::try_pod_read_unaligned;

use super::{Change, Fate};
use crate::api::{Game, GameCode, Plain, StateOwner};
use crate::base::math::Num;
use crate::data::catalog::Tables;
use crate::formats::container::FileError;
use crate::formats::inspect::{NamedField, leaves};
use crate::formats::records::{bytes_in, text_of};

const JSON: &str = "(json)";

/// A value larger than this has no record field for each of its own.
const MAX_LISTED_BYTES: usize = 4096;

/// A value of one of the game's own types, as an earlier version of its code saved it.
#[derive(Clone, Debug)]
pub struct OldValue<'a> {
    game_version: u32,
    bytes: Vec<u8>,
    /// The value as JSON. It is empty in a save of format 1.
    json: &'a str,
    fields: Vec<NamedField>,
}

/// An optional function that turns an old value into the current type. It returns `None` to refuse
/// the save.
pub(super) type Convert<'a, T> = Option<Box<dyn Fn(&OldValue<'_>) -> Option<T> + 'a>>;

/// A value's bytes as they are today, and how it differs from the one that was saved.
type Loaded = (Vec<u8>, Vec<Change>);

/// The fields to save for a value, given as its bytes.
pub(super) fn facts<T: Plain>(bytes: &[u8]) -> Vec<NamedField> {
    // A binding's state has no type.
    let Ok(value) = try_pod_read_unaligned::<T>(bytes) else {
        return vec![NamedField::of_bytes(bytes)];
    };
    let mut facts = if bytes.len() <= MAX_LISTED_BYTES { leaves(&value) } else { Vec::new() };
    facts.extend([
        NamedField::minor(JSON, serde_json::to_string(&value).unwrap_or_default()),
        NamedField::of_bytes(bytes),
    ]);
    facts
}

impl<'a> OldValue<'a> {
    pub(super) fn new(game_version: u32, facts: &'a [NamedField]) -> Result<Self, FileError> {
        let json = text_of(facts, JSON);
        let fields = match serde_json::from_str::<serde_json::Value>(json) {
            Ok(value) => leaves(&value),
            Err(_) => facts
                .iter()
                .filter(|it| ![NamedField::BYTES, JSON].contains(&&it.field[..]))
                .cloned()
                .collect(),
        };
        Ok(Self { game_version, bytes: bytes_in(facts)?, json, fields })
    }

    /// The [`Game::VERSION`](crate::Game::VERSION) that saved the value.
    pub fn game_version(&self) -> u32 {
        self.game_version
    }

    /// The value's bytes as a `T`, such as the old struct; `None` if that has another size.
    pub fn cast<T: bytemuck::Pod>(&self) -> Option<T> {
        try_pod_read_unaligned(&self.bytes).ok()
    }

    /// One field by its path, such as `"guns[0].ammo"`. Release 1 saved a value of more than 4 KiB
    /// without its fields.
    pub fn field<T: std::str::FromStr>(&self, path: &str) -> Option<T> {
        self.fields.iter().find(|fact| fact.field == path)?.value.parse().ok()
    }

    /// The value as today's bytes of a `T`, and the fields that changed on the way.
    pub(super) fn load<T: Plain>(
        &self,
        with: &Convert<'_, T>,
        what: &str,
        subject: &str,
        kind: &'static str,
    ) -> Result<Loaded, FileError> {
        let value = self.convert(with, what)?;
        Ok((bytemuck::bytes_of(&value).to_vec(), self.changes_to(&value, subject, kind)))
    }

    /// As [`load`](Self::load), for the game's state. That has no type if a binding baked `catalog`.
    pub(super) fn load_state<G: Game, T: Plain>(
        &self,
        catalog: &Tables,
        owner: StateOwner,
        with: &Convert<'_, T>,
        subject: &str,
        kind: &'static str,
    ) -> Result<Loaded, FileError> {
        match (GameCode::<G>::carried_by(&catalog.custom), owner) {
            (Some(code), _) => Ok((self.upgrade(&code, owner)?, Vec::new())),
            (None, StateOwner::Match) => self.load(with, "State", subject, kind),
            (None, StateOwner::Actor) => self.load(with, "ActorState", subject, kind),
        }
    }

    /// Converts the value to `T`: by the game's function if there is one, and otherwise by the names
    /// of its fields.
    pub(super) fn convert<T: Plain>(
        &self,
        with: &Convert<'_, T>,
        what: &str,
    ) -> Result<T, FileError> {
        let (version, there, here) = (self.game_version, self.bytes.len(), size_of::<T>());
        let other_fields = |detail: String| {
            format!(
                "the `{what}` of version {version} ({there} bytes) has other fields than this one \
                 ({here} bytes){detail}; give the loader a conversion"
            )
        };
        let unchanged = self.cast::<T>().filter(|value| match self.json {
            "" => self.could_be(&leaves(value)),
            _ => leaves(value) == self.fields,
        });
        let converted = match (with, unchanged) {
            (Some(convert), _) => convert(self)
                .ok_or_else(|| format!("the conversion refused the `{what}` of version {version}")),
            _ if self.bytes.is_empty() || here == 0 => Ok(T::zeroed()),
            (_, Some(value)) => Ok(value),
            _ if self.json.is_empty() => Err(other_fields(String::new())),
            _ => serde_json::from_str(self.json).map_err(|error| {
                other_fields(format!(
                    ": {}",
                    crate::formats::inspect::Printable(&error.to_string())
                ))
            }),
        };
        converted.map_err(FileError::Game)
    }

    /// Converts the value to a binding's bytes. They have no names to go by, so only the binding
    /// can read those of another version.
    fn upgrade<G: Game>(
        &self,
        code: &GameCode<G>,
        owner: StateOwner,
    ) -> Result<Vec<u8>, FileError> {
        let mut bytes = vec![0; code.state_sizes[owner as usize]];
        let (version, there, here) = (self.game_version, self.bytes.len(), bytes.len());
        if (version, there) == (code.version, here) {
            return Ok(self.bytes.clone());
        }
        let why = match &code.upgrade {
            _ if there == 0 || here == 0 => return Ok(bytes),
            Some(upgrade) if upgrade(owner, version, &self.bytes, &mut bytes) => return Ok(bytes),
            Some(_) => "the upgrade refused it",
            None => "the code has no upgrade",
        };
        Err(FileError::Game(format!(
            "the game's own state is of version {version} ({there} bytes), not {} ({here} bytes), and {why}",
            code.version
        )))
    }

    /// Whether the fields of a save of format 1, which were named by `Debug`, could be these. Either
    /// side may leave fields out or spell a value its own way, but they must not contradict each other.
    fn could_be(&self, today: &[NamedField]) -> bool {
        let plain = |path: &str| path.to_lowercase().replace(['_', '-'], "");
        let names = |fields: &[NamedField]| -> BTreeSet<_> {
            let firsts = fields.iter().filter_map(|it| it.field.split(['.', '[']).next());
            firsts.filter(|it| it.starts_with(char::is_alphabetic)).map(plain).collect()
        };
        let (old, new) = (names(&self.fields), names(today));
        let contradicts = |it: &NamedField| {
            let then = self.fields.iter().find(|old| plain(&old.field) == plain(&it.field));
            let numbers = then
                .and_then(|then| then.value.parse::<Num>().ok().zip(it.value.parse::<Num>().ok()));
            numbers.is_some_and(|(then, now)| then != now)
        };
        (old.is_subset(&new) || new.is_subset(&old)) && !today.iter().any(contradicts)
    }

    /// The fields of this value that `loaded` has lost or holds with another value.
    fn changes_to<T: Plain>(&self, loaded: &T, subject: &str, kind: &'static str) -> Vec<Change> {
        if self.bytes == bytemuck::bytes_of(loaded) && self.json.is_empty() {
            return Vec::new();
        }
        let today: std::collections::BTreeMap<_, _> =
            leaves(loaded).into_iter().map(|it| (it.field, it.value)).collect();
        let change = |old: &NamedField| match today.get(&old.field) {
            None => Some(Change::new(subject, Fate::Removed, kind, &old.field)),
            Some(new) if *new == old.value => None,
            Some(new) => Some(
                Change::new(subject, Fate::Changed, kind, &old.field).of_field("", &old.value, new),
            ),
        };
        self.fields.iter().filter_map(change).collect()
    }
}
