//! Running a session.

use std::ffi::c_void;

use rollgas::netplay::{Event, MAX_PLAYERS, NetError, Netplay, PublicKey};
use rollgas::{Frames, Input, Player};

use super::events::RollgasEvent;
use super::keys::RollgasKey;
use crate::host::{Hooks, RollgasSim, User, outside_callback, owned, simulation};
use crate::ledger::RollgasNotice;
use crate::memory::{put_list, required};
use crate::reentry::free;
use crate::sim::read_pads;
use crate::status::{Fallible, RollgasStatus, guard};
use crate::values::{RollgasPad, byte};

/// A callback that returns whether the match is over. It must read nothing but `sim`, and every
/// peer must use the same condition.
pub type RollgasEndCondition =
    Option<unsafe extern "C" fn(user: *mut c_void, sim: *const RollgasSim) -> bool>;

/// One peer's side of a running session. It steps and restores its RollgasSim, so do not do either
/// yourself. Freeing it tells the other peers that this one has left.
pub struct RollgasNetplay {
    /// It is missing only after a panic.
    netplay: Option<Netplay<Hooks>>,
    pub(super) port: u16,
    inputs: Vec<Input>,
    events: Vec<Event>,
}

pub(super) fn net_error(error: NetError) -> RollgasStatus {
    let status = match error {
        NetError::Refused { .. } => RollgasStatus::Refused,
        NetError::NotAdmitted { .. } => RollgasStatus::NotAdmitted,
        NetError::NoAnswer { .. } => RollgasStatus::NoAnswer,
        NetError::NotDeterministic { .. } => RollgasStatus::NotDeterministic,
        NetError::OutOfRange { .. }
        | NetError::WrongCount { .. }
        | NetError::AddressInUse { .. }
        | NetError::NotLocal { .. }
        | NetError::WrongSimulation { .. } => RollgasStatus::Argument,
        _ => RollgasStatus::Network,
    };
    status.because(error)
}

impl RollgasNetplay {
    pub(super) fn new(made: Result<Netplay<Hooks>, NetError>) -> Fallible<Self> {
        Ok(Self {
            netplay: Some(made.map_err(net_error)?),
            port: 0,
            inputs: Vec::new(),
            events: Vec::new(),
        })
    }

    fn replace(&mut self, with: impl FnOnce(Netplay<Hooks>) -> Netplay<Hooks>) {
        self.netplay = self.netplay.take().map(with);
    }
}

pub(super) fn peer(netplay: Option<&RollgasNetplay>) -> Fallible<&Netplay<Hooks>> {
    required(outside_callback(netplay, "netplay")?.netplay.as_ref(), "netplay")
}

fn peer_mut(netplay: Option<&mut RollgasNetplay>) -> Fallible<&mut Netplay<Hooks>> {
    required(outside_callback(netplay, "netplay")?.netplay.as_mut(), "netplay")
}

fn seat(player: u32) -> Fallible<Player> {
    byte(player, MAX_PLAYERS - 1, "player").map(Player)
}

fn public(key: Option<&RollgasKey>) -> Fallible<PublicKey> {
    Ok(PublicKey(required(key, "key")?.bytes))
}

#[unsafe(no_mangle)]
pub extern "C" fn rollgas_netplay_free(netplay: Option<Box<RollgasNetplay>>) {
    free(netplay);
}

/// Ends the match after the first frame for which `condition` returns true. With no end condition,
/// the session runs until you free it. `user` must stay valid as long as the session.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_netplay_until(
    netplay: Option<&mut RollgasNetplay>,
    condition: RollgasEndCondition,
    user: *mut c_void,
) -> RollgasStatus {
    guard(|| {
        let (condition, user) = (required(condition, "condition")?, User::new(user));
        outside_callback(netplay, "netplay")?.replace(|it| {
            it.until(move |sim| user.look(sim.view(), |user, sim| unsafe { condition(user, sim) }))
        });
        Ok(())
    })
}

/// Ends the match once it has played this many frames. This replaces any earlier end condition.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_netplay_until_frame(
    netplay: Option<&mut RollgasNetplay>,
    frame: u32,
) -> RollgasStatus {
    guard(|| {
        outside_callback(netplay, "netplay")?
            .replace(|it| it.until(move |sim| sim.frame().0 >= frame));
        Ok(())
    })
}

/// Plays one tick: receives packets, rolls back any misprediction, steps if it can, and sends
/// packets. Pass one pad for each local player, in order. Then read the tick's events and notices.
///
/// After any error but ARGUMENT, the session cannot go on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_netplay_advance(
    netplay: Option<&mut RollgasNetplay>,
    sim: Option<&mut RollgasSim>,
    pads: *const RollgasPad,
    size: usize,
    count: usize,
) -> RollgasStatus {
    guard(|| {
        let RollgasNetplay { netplay, inputs, events, .. } = outside_callback(netplay, "netplay")?;
        events.clear();
        unsafe { read_pads(inputs, pads, size, count) }?;
        let sim = owned(sim)?;
        // A recorder must not take these frames for ones that `rollgas_step` played.
        sim.inputs.clear();
        *events = required(netplay.as_mut(), "netplay")?
            .advance(&mut sim.sim, inputs)
            .map_err(net_error)?;
        Ok(())
    })
}

/// Keeps the connections alive without stepping, such as during a pause. The other peers stall.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_netplay_wait(
    netplay: Option<&mut RollgasNetplay>,
    sim: Option<&mut RollgasSim>,
) -> RollgasStatus {
    guard(|| {
        let RollgasNetplay { netplay, events, .. } = outside_callback(netplay, "netplay")?;
        events.clear();
        *events =
            required(netplay.as_mut(), "netplay")?.wait(&mut owned(sim)?.sim).map_err(net_error)?;
        Ok(())
    })
}

/// Lists the last tick's events, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_netplay_events(
    netplay: Option<&RollgasNetplay>,
    out: *mut RollgasEvent,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = outside_callback(netplay, "netplay")?
            .events
            .iter()
            .filter(|it| !matches!(it, Event::Notice(_)))
            .map(|&it| RollgasEvent::from(it));
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Lists the last tick's changes to cues and messages. Play sounds and visual effects from these.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_netplay_notices(
    netplay: Option<&RollgasNetplay>,
    out: *mut RollgasNotice,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records =
            outside_callback(netplay, "netplay")?.events.iter().filter_map(|it| match it {
                Event::Notice(notice) => Some(RollgasNotice::from(notice)),
                _ => None,
            });
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Leaves this match and starts a new one from `sim`, with the peers that are still connected.
/// Every peer must call it.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_netplay_rematch(
    netplay: Option<&mut RollgasNetplay>,
    sim: Option<&RollgasSim>,
) -> RollgasStatus {
    guard(|| peer_mut(netplay)?.rematch(simulation(sim)?).map_err(net_error))
}

/// Makes the input delay follow the ping, between `least` and `most` frames. For a fixed delay,
/// pass the same number twice.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_netplay_set_input_delay(
    netplay: Option<&mut RollgasNetplay>,
    least: u32,
    most: u32,
) -> RollgasStatus {
    guard(|| {
        peer_mut(netplay)?.set_input_delay_by_ping(Frames(least)..=Frames(most)).map_err(net_error)
    })
}

/// Lets the peer with this public key join or watch. Call it in answer to a request, or beforehand
/// to invite the peer.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_netplay_admit(
    netplay: Option<&mut RollgasNetplay>,
    key: Option<&RollgasKey>,
) -> RollgasStatus {
    guard(|| {
        peer_mut(netplay)?.admit(public(key)?);
        Ok(())
    })
}

/// Refuses the peer with this public key.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_netplay_refuse(
    netplay: Option<&mut RollgasNetplay>,
    key: Option<&RollgasKey>,
) -> RollgasStatus {
    guard(|| {
        peer_mut(netplay)?.refuse(public(key)?);
        Ok(())
    })
}

/// Frees the seat of a player who has left, so that someone else can be admitted to it. Until then,
/// the seat is kept for that player's key.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_netplay_release_seat(
    netplay: Option<&mut RollgasNetplay>,
    player: u32,
) -> RollgasStatus {
    guard(|| {
        peer_mut(netplay)?.release_seat(seat(player)?);
        Ok(())
    })
}

/// Votes to kick a remote player's peer.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_netplay_disconnect(
    netplay: Option<&mut RollgasNetplay>,
    player: u32,
) -> RollgasStatus {
    guard(|| {
        peer_mut(netplay)?.disconnect(seat(player)?);
        Ok(())
    })
}
