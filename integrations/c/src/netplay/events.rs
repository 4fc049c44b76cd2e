//! What a session tells the game.

use rollgas::netplay::Event;
use rollgas::{Frame, Player};

use super::keys::RollgasKey;
use crate::replay::RollgasEnding;
use crate::standing::winner;

/// The type of a session's event, which decides the fields that it uses.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum RollgasEventType {
    /// A value that this version of the header does not define.
    #[default]
    Other = 0,
    /// The match begins. If this peer is joining, its simulation has just been replaced by the
    /// running match.
    Connected = 1,
    /// `winner` has won on `frame`, and a majority of the seats agree on that result. Announce it
    /// now.
    Decided = 2,
    /// Like DECIDED, but no majority agrees on the result. Other peers may have a different one, so
    /// award nothing.
    Disputed = 3,
    /// This peer cannot play on, because of `ending`. FINISHED follows.
    Abandoned = 4,
    /// The peer with `key` asks for `seats` seats, starting at `player`. If it asks for no seats,
    /// it wants to watch. Admit or refuse it. `is_returning` means that the seat is being kept for
    /// it.
    JoinRequested = 5,
    /// `player` has taken an empty seat, from `frame` on.
    Joined = 6,
    /// Packets have stopped arriving from the peer of `player`.
    Interrupted = 7,
    /// Packets are arriving again from the peer of `player`.
    Resumed = 8,
    /// `player` has left or was dropped, from `frame` on.
    Disconnected = 9,
    /// The state at the peer of `player` differs from ours after `frame`. Play goes on.
    Desync = 10,
    /// `spectator` has begun to watch.
    SpectatorJoined = 11,
    /// `spectator` has gone.
    SpectatorLeft = 12,
    /// `spectator` was refused, because it was set up for a different match.
    SpectatorRefused = 13,
    /// This spectator's host has left. FINISHED follows.
    HostLeft = 14,
    /// The match is over at this peer.
    Finished = 15,
}

/// One thing that happened to a session.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct RollgasEvent {
    pub r#type: RollgasEventType,
    /// The player that the event is about, or -1. At a spectator, -1 means its host.
    pub player: i32,
    pub frame: u32,
    /// The team that has won, or -1 for a draw.
    pub winner: i32,
    pub ending: RollgasEnding,
    pub seats: u32,
    /// The spectator's number, counted from 0.
    pub spectator: u32,
    pub is_returning: bool,
    pub reserved: [u8; 3],
    pub key: RollgasKey,
}

impl RollgasEvent {
    fn new(r#type: RollgasEventType) -> Self {
        Self { r#type, player: -1, winner: -1, ..Self::default() }
    }

    fn of(self, player: impl Into<Option<Player>>) -> Self {
        Self { player: player.into().map_or(-1, |it| it.0.into()), ..self }
    }

    fn on(self, frame: Frame) -> Self {
        Self { frame: frame.0, ..self }
    }
}

impl From<Event> for RollgasEvent {
    fn from(event: Event) -> Self {
        use RollgasEventType as Type;
        let new = Self::new;
        let watcher =
            |r#type, spectator: usize| Self { spectator: spectator as u32, ..new(r#type) };
        match event {
            Event::Connected => new(Type::Connected),
            Event::Decided { result, frame, .. } => {
                Self { winner: winner(result), ..new(Type::Decided).on(frame) }
            }
            Event::Disputed { result, frame, .. } => {
                Self { winner: winner(result), ..new(Type::Disputed).on(frame) }
            }
            Event::Abandoned { ending, .. } => {
                Self { ending: Some(ending).into(), ..new(Type::Abandoned) }
            }
            Event::JoinRequested { key, player, seats, is_returning, .. } => Self {
                key: RollgasKey { bytes: key.0 },
                seats: seats.into(),
                is_returning,
                ..new(Type::JoinRequested).of(player)
            },
            Event::Joined { player, frame, .. } => new(Type::Joined).of(player).on(frame),
            Event::Interrupted { player, .. } => new(Type::Interrupted).of(player),
            Event::Resumed { player, .. } => new(Type::Resumed).of(player),
            Event::Disconnected { player, frame, .. } => {
                new(Type::Disconnected).of(player).on(frame)
            }
            Event::Desync { player, frame, .. } => new(Type::Desync).of(player).on(frame),
            Event::SpectatorJoined { spectator, .. } => watcher(Type::SpectatorJoined, spectator),
            Event::SpectatorLeft { spectator, .. } => watcher(Type::SpectatorLeft, spectator),
            Event::SpectatorRefused { spectator, .. } => watcher(Type::SpectatorRefused, spectator),
            Event::HostLeft => new(Type::HostLeft),
            Event::Finished => new(Type::Finished),
            _ => new(Type::Other),
        }
    }
}
