//! Who takes part in a session, and its settings.

use std::ffi::c_char;
use std::fmt::Debug;
use std::time::Duration;

use rollgas::math::Num;
use rollgas::netplay::{Conditions, Identity, PublicKey, Seat, Session, Sticks};
use rollgas::{Frames, Player};

use super::keys::RollgasKey;
use crate::memory::{array, create, required, text};
use crate::reentry::free;
use crate::status::{Fallible, RollgasStatus, guard};
use crate::values::{self, byte};

/// One of a session's settings: one of ROLLGAS_SETTING_*. Each peer chooses its own.
pub type RollgasSetting = u32;

/// The number of frames by which local input is delayed. The default is 0.
pub const ROLLGAS_SETTING_INPUT_DELAY: RollgasSetting = 1;
/// Makes the input delay follow the ping, from INPUT_DELAY up to this many frames.
pub const ROLLGAS_SETTING_MAX_INPUT_DELAY: RollgasSetting = 2;
/// The most frames to run on predicted input before stalling. The default is 8, and 0 is lockstep.
pub const ROLLGAS_SETTING_MAX_PREDICTION: RollgasSetting = 3;
/// The number of confirmed states to keep for desync reports. The default is 120.
pub const ROLLGAS_SETTING_HISTORY: RollgasSetting = 4;
/// Rounds the stick to this many steps each way. The default is 127, and 1 gives eight directions.
pub const ROLLGAS_SETTING_STICK_STEPS: RollgasSetting = 5;
/// With 1, the default, this peer skips an occasional tick while it is ahead of another. 0 turns
/// that off.
pub const ROLLGAS_SETTING_PACING: RollgasSetting = 6;
/// How long to wait for every peer to answer, in milliseconds. The default is 30,000.
pub const ROLLGAS_SETTING_HANDSHAKE_TIMEOUT_MS: RollgasSetting = 7;
/// How long a peer must be silent to raise INTERRUPTED, in milliseconds. The default is 500.
pub const ROLLGAS_SETTING_INTERRUPT_TIMEOUT_MS: RollgasSetting = 8;
/// How long a peer must be silent before this one votes to drop it, in milliseconds. The default is
/// 15,000.
pub const ROLLGAS_SETTING_DISCONNECT_TIMEOUT_MS: RollgasSetting = 9;
/// For co-op: drops any peer that is silent for this many milliseconds and plays on, even if only a
/// minority of the seats remain. It replaces the disconnect timeout.
pub const ROLLGAS_SETTING_PLAY_ON_AFTER_MS: RollgasSetting = 10;
/// For testing: delays every packet that this peer sends by this many milliseconds.
pub const ROLLGAS_SETTING_LATENCY_MS: RollgasSetting = 11;
/// For testing: sends each of this peer's packets up to this many milliseconds sooner or later.
pub const ROLLGAS_SETTING_JITTER_MS: RollgasSetting = 12;
/// For testing: drops this percentage of the packets that this peer sends.
pub const ROLLGAS_SETTING_LOSS_PERCENT: RollgasSetting = 13;

enum Role {
    Players(Vec<String>),
    Joining(Vec<Player>, Vec<String>),
    Watching { host: String, live: bool },
}

/// The seats and settings of an online match. An address is text. Over UDP it is "host:port".
/// Over a RollgasTransport it is that transport's number for the peer, in decimal.
pub struct RollgasSession {
    role: Role,
    spectators: Vec<String>,
    reserved: Vec<(Player, PublicKey)>,
    identity: Option<Identity>,
    lobby_key: Option<[u8; 32]>,
    settings: Vec<(RollgasSetting, u32)>,
}

impl RollgasSession {
    fn of(role: Role) -> Self {
        let (spectators, reserved, identity, lobby_key, settings) = Default::default();
        Self { role, spectators, reserved, identity, lobby_key, settings }
    }

    fn setting(&self, setting: RollgasSetting) -> Option<u32> {
        self.settings.iter().rfind(|it| it.0 == setting).map(|it| it.1)
    }

    /// The library's session, with each address as `resolve` reads it.
    pub(super) fn build<A: Clone + PartialEq + Debug>(
        &self,
        mut resolve: impl FnMut(&str) -> Fallible<A>,
    ) -> Fallible<Session<A>> {
        let mut session = match &self.role {
            Role::Players(seats) => {
                let seats = seats.iter().map(|seat| match &seat[..] {
                    "local" => Ok(Seat::Local),
                    "empty" => Ok(Seat::Empty),
                    address => resolve(address).map(Seat::Remote),
                });
                Session::players(seats.collect::<Fallible<Vec<_>>>()?)
            }
            Role::Joining(players, peers) => {
                let peers = peers.iter().map(|it| resolve(it)).collect::<Fallible<Vec<_>>>()?;
                Session::joining(players.iter().copied(), peers)
            }
            Role::Watching { host, live: true } => Session::watching_live(resolve(host)?),
            Role::Watching { host, live: false } => Session::watching(resolve(host)?),
        };
        for address in &self.spectators {
            session = session.spectator(resolve(address)?);
        }
        let session = self.reserved.iter().fold(session, |all, it| all.reserve(it.0, it.1));
        let session = self.identity.iter().cloned().fold(session, Session::identity);
        let session = self.lobby_key.into_iter().fold(session, Session::lobby_key);
        let least = self.setting(ROLLGAS_SETTING_INPUT_DELAY).unwrap_or(0);
        let most = self.setting(ROLLGAS_SETTING_MAX_INPUT_DELAY).unwrap_or(least);
        let session = session.input_delay_by_ping(Frames(least)..=Frames(most));
        Ok(self.settings.iter().fold(session, |session, &(setting, value)| {
            let time = Duration::from_millis(value.into());
            match setting {
                ROLLGAS_SETTING_MAX_PREDICTION => session.max_prediction(Frames(value)),
                ROLLGAS_SETTING_HISTORY => session.history(Frames(value)),
                ROLLGAS_SETTING_STICK_STEPS => session.sticks(Sticks::steps(value as u8)),
                ROLLGAS_SETTING_PACING => session.pacing(value != 0),
                ROLLGAS_SETTING_HANDSHAKE_TIMEOUT_MS => session.handshake_timeout(time),
                ROLLGAS_SETTING_INTERRUPT_TIMEOUT_MS => session.interrupt_timeout(time),
                ROLLGAS_SETTING_DISCONNECT_TIMEOUT_MS => session.disconnect_timeout(time),
                ROLLGAS_SETTING_PLAY_ON_AFTER_MS => session.play_on_after(time),
                _ => session,
            }
        }))
    }

    /// The latency, jitter and packet loss that the caller has asked to simulate.
    pub(super) fn conditions(&self) -> Conditions {
        let value = |setting| self.setting(setting).unwrap_or(0);
        Conditions::default()
            .latency(Duration::from_millis(value(ROLLGAS_SETTING_LATENCY_MS).into()))
            .jitter(Duration::from_millis(value(ROLLGAS_SETTING_JITTER_MS).into()))
            .loss_percent(Num::from_count(value(ROLLGAS_SETTING_LOSS_PERCENT)))
    }
}

unsafe fn texts(first: *const *const c_char, count: usize, name: &str) -> Fallible<Vec<String>> {
    unsafe {
        array(first, count, name)?.iter().map(|&it| text(it, name).map(str::to_owned)).collect()
    }
}

/// Creates a session for a new match, with a seat for each player, in order. A seat is "local", the
/// address of a remote peer, or "empty" if it may be joined later. Peers must agree on who has each
/// seat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_session_players(
    seats: *const *const c_char,
    count: usize,
    out: *mut *mut RollgasSession,
) -> RollgasStatus {
    let make = || Ok(RollgasSession::of(Role::Players(unsafe { texts(seats, count, "seats") }?)));
    unsafe { create(out, make) }
}

/// Creates a session that asks for seats in a running match, through the first of `peers` that
/// answers. The RollgasSim needs only the right rules, since the session replaces its contents with
/// the match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_session_joining(
    players: *const u32,
    player_count: usize,
    peers: *const *const c_char,
    peer_count: usize,
    out: *mut *mut RollgasSession,
) -> RollgasStatus {
    let make = || {
        let players = unsafe { array(players, player_count, "players") }?.iter();
        let players = players.copied().map(values::player).collect::<Fallible<_>>()?;
        Ok(RollgasSession::of(Role::Joining(players, unsafe {
            texts(peers, peer_count, "peers")
        }?)))
    };
    unsafe { create(out, make) }
}

/// Creates a session that watches the match at `host`: from the present if `live`, and otherwise
/// from its start. To watch from the start, the RollgasSim must have the same set-up as the match.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_session_watching(
    host: *const c_char,
    live: bool,
    out: *mut *mut RollgasSession,
) -> RollgasStatus {
    let make = || {
        let host = unsafe { text(host, "host") }?.to_owned();
        Ok(RollgasSession::of(Role::Watching { host, live }))
    };
    unsafe { create(out, make) }
}

#[unsafe(no_mangle)]
pub extern "C" fn rollgas_session_free(session: Option<Box<RollgasSession>>) {
    free(session);
}

/// Changes a setting. Its limits are checked when a RollgasNetplay is made.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_session_set(
    session: Option<&mut RollgasSession>,
    setting: RollgasSetting,
    value: u32,
) -> RollgasStatus {
    guard(|| {
        match setting {
            ROLLGAS_SETTING_STICK_STEPS => _ = byte(value, 127, "value")?,
            ROLLGAS_SETTING_LOSS_PERCENT => _ = byte(value, 100, "value")?,
            ROLLGAS_SETTING_INPUT_DELAY..=ROLLGAS_SETTING_JITTER_MS => {}
            _ => {
                let why = format_args!("`setting` is {setting}, which is not a ROLLGAS_SETTING_*");
                return Err(RollgasStatus::Argument.because(why));
            }
        }
        required(session, "session")?.settings.push((setting, value));
        Ok(())
    })
}

/// Sets this peer's secret. A peer needs the same secret to rejoin its seats. By default a new one
/// is generated.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_session_identity(
    session: Option<&mut RollgasSession>,
    secret: Option<&RollgasKey>,
) -> RollgasStatus {
    guard(|| {
        required(session, "session")?.identity =
            Some(Identity::from_secret(required(secret, "secret")?.bytes));
        Ok(())
    })
}

/// Sets the lobby key, a secret that your lobby gives to every peer. The session then answers only
/// peers that have it.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_session_lobby_key(
    session: Option<&mut RollgasSession>,
    secret: Option<&RollgasKey>,
) -> RollgasStatus {
    guard(|| {
        required(session, "session")?.lobby_key = Some(required(secret, "secret")?.bytes);
        Ok(())
    })
}

/// Reserves a remote or empty seat, so that only the peer with this public key can take it.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_session_reserve(
    session: Option<&mut RollgasSession>,
    player: u32,
    key: Option<&RollgasKey>,
) -> RollgasStatus {
    guard(|| {
        let seat = (values::player(player)?, PublicKey(required(key, "key")?.bytes));
        required(session, "session")?.reserved.push(seat);
        Ok(())
    })
}

/// Adds a spectator, to which this peer sends the confirmed frames. It does not need to be
/// admitted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_session_spectator(
    session: Option<&mut RollgasSession>,
    address: *const c_char,
) -> RollgasStatus {
    guard(|| {
        let address = unsafe { text(address, "address") }?;
        required(session, "session")?.spectators.push(address.to_owned());
        Ok(())
    })
}
