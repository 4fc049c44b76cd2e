//! What a match starts from, besides its rules.

use std::fmt;

use bytemuck::{bytes_of, pod_read_unaligned};

use super::Plain;
use crate::base::ids::{KindId, ModeId, Player, Team};
use crate::data::catalog::{Catalog, UnknownName};

/// How a match starts: its players, its random seed and its mode. Every peer must use the same
/// set-up.
///
/// `S` is the game's [`PlayerSetup`](crate::Game::PlayerSetup). If you configure a player beyond
/// the current count, the set-up grows to include that player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup<S = ()> {
    seed: u64,
    mode: Option<String>,
    pub(crate) seats: Vec<Seat<S>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Seat<S> {
    pub kind: Option<String>,
    pub team: Option<Team>,
    pub extra: S,
}

/// A set-up with its names resolved to ids.
pub(crate) struct Lineup {
    pub kinds: Vec<Option<KindId>>,
    pub mode: Option<ModeId>,
}

impl<S: Plain> Setup<S> {
    /// Creates a set-up for this many players, with seed 0.
    pub fn players(count: u8) -> Self {
        let seat = Seat { kind: None, team: None, extra: S::zeroed() };
        Self { seed: 0, mode: None, seats: vec![seat; count.into()] }
    }

    /// Sets the seed of every random stream.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Chooses a mode in place of the game's default.
    #[must_use]
    pub fn mode(self, name: &str) -> Self {
        Self { mode: Some(name.to_owned()), ..self }
    }

    /// Chooses a player's kind of actor, such as a character.
    #[must_use]
    pub fn kind(self, player: Player, name: &str) -> Self {
        self.edit(player, |seat| seat.kind = Some(name.to_owned()))
    }

    /// Chooses a player's team.
    #[must_use]
    pub fn team(self, player: Player, team: Team) -> Self {
        self.edit(player, |seat| seat.team = Some(team))
    }

    /// Sets a player's [`PlayerSetup`](crate::Game::PlayerSetup), which is your game's own data for
    /// that player.
    #[must_use]
    pub fn extra(self, player: Player, extra: S) -> Self {
        self.edit(player, |seat| seat.extra = extra)
    }

    fn edit(mut self, player: Player, edit: impl FnOnce(&mut Seat<S>)) -> Self {
        let missing = player.0.saturating_add(1).saturating_sub(self.player_count());
        self.seats.extend(Self::players(missing).seats);
        self.seats.get_mut(usize::from(player.0)).map(edit);
        self
    }

    /// How many players there are.
    pub fn player_count(&self) -> u8 {
        self.seats.len() as u8
    }

    /// The random seed.
    pub fn seed_value(&self) -> u64 {
        self.seed
    }

    /// The name of the chosen mode. `None` means the game's default.
    pub fn mode_name(&self) -> Option<&str> {
        self.mode.as_deref()
    }

    /// Encodes the set-up as bytes, so that a lobby can send it to the other peers.
    pub fn to_bytes(&self) -> Vec<u8> {
        let name = |name: &Option<String>| {
            let name = name.as_deref().unwrap_or_default();
            [&(name.len() as u32).to_le_bytes(), name.as_bytes()].concat()
        };
        let mut bytes =
            [&self.seed.to_le_bytes()[..], &name(&self.mode), &[self.player_count()]].concat();
        for seat in &self.seats {
            let team = seat.team.map_or(0, |team| team.0.wrapping_add(1));
            bytes.extend([&name(&seat.kind), &[team][..], bytes_of(&seat.extra)].concat());
        }
        bytes
    }

    /// Decodes a set-up that [`to_bytes`](Self::to_bytes) wrote.
    ///
    /// # Errors
    /// Fails if there are too few or too many bytes, or if a name is not valid UTF-8.
    pub fn from_bytes(mut bytes: &[u8]) -> Result<Self, SetupError> {
        fn take<T: Plain>(bytes: &mut &[u8]) -> Option<T> {
            bytes.split_off(..size_of::<T>()).map(pod_read_unaligned)
        }
        fn name(bytes: &mut &[u8]) -> Option<Option<String>> {
            let len = take::<u32>(bytes)? as usize;
            let name = str::from_utf8(bytes.split_off(..len)?).ok()?;
            Some((len > 0).then(|| name.to_owned()))
        }
        let mut read = || {
            let bytes = &mut bytes;
            let (seed, mode, count) = (take(bytes)?, name(bytes)?, take::<u8>(bytes)?);
            let seat = |_| {
                Some(Seat {
                    kind: name(bytes)?,
                    team: take::<u8>(bytes)?.checked_sub(1).map(Team),
                    extra: take(bytes)?,
                })
            };
            Some(Self { seed, mode, seats: (0..count).map(seat).collect::<Option<_>>()? })
        };
        read().filter(|_| bytes.is_empty()).ok_or(SetupError::Damaged)
    }

    pub(crate) fn resolve(&self, catalog: &Catalog) -> Result<Lineup, SetupError> {
        let settings = &catalog.0.settings;
        let (given, fewest) = (self.player_count(), *settings.players.start());
        let most = u16::from(*settings.players.end()).min(catalog.0.limits.actors) as u8;
        if !(fewest..=most).contains(&given) {
            return Err(SetupError::Players { given, fewest, most });
        }
        for (seat, player) in self.seats.iter().zip((0..given).map(Player)) {
            if let Some(given) = seat.team.filter(|&team| team > Team::MAX) {
                return Err(SetupError::Team { player, given });
            }
        }
        let chosen = self.mode.as_ref().map(|name| catalog.id(name)).transpose()?;
        let mode = chosen.or(catalog.0.flow.default_mode);
        let mut dealt = settings.player_kinds.iter().copied().cycle();
        let kinds = self.seats.iter().map(|seat| {
            let default = dealt.next();
            seat.kind.as_ref().map_or(Ok(default), |name| catalog.id(name).map(Some))
        });
        Ok(Lineup { kinds: kinds.collect::<Result<_, _>>()?, mode })
    }
}

/// Why a match could not be set up.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SetupError {
    /// The rules do not allow this number of players.
    #[non_exhaustive]
    Players {
        /// The number in the set-up.
        given: u8,
        /// The fewest players that the rules take.
        fewest: u8,
        /// The most players that the rules take.
        most: u8,
    },
    /// A player's team is above [`Team::MAX`].
    #[non_exhaustive]
    Team {
        /// The player whose team it is.
        player: Player,
        /// The team in the set-up.
        given: Team,
    },
    /// The rules have no such mode or kind of actor.
    Unknown(UnknownName),
    /// The rules' `[limits]` would reserve too much memory.
    #[non_exhaustive]
    TooLarge {
        /// The bytes that the limits would need.
        bytes: u64,
        /// The most bytes that a match may reserve.
        limit: u64,
    },
    /// The rules' `[limits]` would let one actor use too much memory.
    #[non_exhaustive]
    ActorTooLarge {
        /// The bytes that one actor would need with every table full.
        bytes: u64,
        /// The most bytes that one actor may have.
        limit: u64,
    },
    /// The catalog was baked for a different `Game` type, which registers different functions. Bake
    /// it with `Catalog::load_for`, `parse_for` or `bake_for`, and the type that you run it with.
    #[non_exhaustive]
    OtherGame {
        /// The functions that the catalog was baked for, in order, such as `check CanFly`.
        baked: Vec<String>,
        /// The functions that this game registers.
        registered: Vec<String>,
    },
    /// [`Game::new`](crate::Game::new) failed, with this message.
    Game(String),
    /// The bytes given to [`Setup::from_bytes`] are damaged, or come from a different game.
    Damaged,
}

impl From<UnknownName> for SetupError {
    fn from(name: UnknownName) -> Self {
        Self::Unknown(name)
    }
}

impl fmt::Display for SetupError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Players { given, fewest, most } if fewest == most => {
                write!(f, "this game takes {most} players, not {given}")
            }
            Self::Players { given, fewest, most } => {
                write!(f, "this game takes {fewest} to {most} players, not {given}")
            }
            Self::Team { player, given } => {
                write!(f, "player {player} is on team {given}, and the highest is {}", Team::MAX)
            }
            Self::Unknown(name) => name.fmt(f),
            Self::TooLarge { bytes, limit } => write!(
                f,
                "`[limits]` would reserve {} MiB, and the limit is {} MiB; lower `actors`, `effects`, `grants`, `requests` or `outputs`",
                bytes >> 20,
                limit >> 20
            ),
            Self::ActorTooLarge { bytes, limit } => write!(
                f,
                "one actor could grow to {bytes} bytes, and the limit is {limit}; lower the `[limits]`, or use fewer attributes, tags or bytes of `ActorState`",
            ),
            Self::OtherGame { baked, registered } => write!(
                f,
                "the catalog was baked for a game that registers [{}], and this one registers [{}]",
                baked.join(", "),
                registered.join(", ")
            ),
            Self::Game(message) => write!(f, "the game's code cannot use these rules: {message}"),
            Self::Damaged => f.write_str("the bytes are not a set-up of this game"),
        }
    }
}

impl std::error::Error for SetupError {}
