//! Reading a session: its state, its links, and its files.

use rollgas::Frame;

use super::keys::RollgasKey;
use super::peer::{RollgasNetplay, peer};
use crate::bytes::{RollgasBytes, file_error};
use crate::host::{RollgasSim, simulation};
use crate::memory::{create, put, put_list, put_record, required};
use crate::replay::RollgasEnding;
use crate::standing::winner;
use crate::status::{RollgasStatus, guard};
use crate::values;

/// The state of a session, and what it has counted in this match.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasNetplayInfo {
    pub rollbacks: u64,
    /// The frames that were simulated again.
    pub resimulated: u64,
    /// The ticks on which no frame was played, because remote input had not arrived.
    pub stalls: u64,
    /// The ticks that were skipped to let a slower peer catch up.
    pub paced: u64,
    pub bytes_sent: u64,
    pub bytes_received: u64,
    /// The datagrams that were damaged, forged or from another match.
    pub rejected: u64,
    /// The first frame that is not final.
    pub unconfirmed: u32,
    /// The frame on which the next tick's input is played.
    pub input_frame: u32,
    pub input_delay: u32,
    /// If `decided`: the team that has won, or -1 for a draw.
    pub winner: i32,
    pub ending: RollgasEnding,
    /// The UDP port, or 0 on another transport.
    pub port: u16,
    /// Whether the match has a result that a majority stands behind.
    pub decided: bool,
    pub finished: bool,
}

/// The state of the link to one peer.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasPeerInfo {
    /// The smoothed round trip, or -1 until it is known.
    pub ping_ms: i32,
    /// How many frames this peer is ahead of that one; negative when behind.
    pub frames_ahead: i32,
    /// How many frames' checksums have been compared.
    pub frames_compared: u32,
    pub connected: bool,
    pub reserved: [u8; 3],
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_netplay_info(
    netplay: Option<&RollgasNetplay>,
    out: *mut RollgasNetplayInfo,
    size: usize,
) -> RollgasStatus {
    guard(|| {
        let peer = peer(netplay)?;
        let (stats, traffic) = (peer.stats(), peer.traffic());
        let record = Some(RollgasNetplayInfo {
            rollbacks: stats.rollbacks(),
            resimulated: stats.resimulated(),
            stalls: stats.stalls,
            paced: stats.paced,
            bytes_sent: traffic.bytes_sent,
            bytes_received: traffic.bytes_received,
            rejected: traffic.rejected,
            unconfirmed: peer.unconfirmed().0,
            input_frame: peer.input_frame().0,
            input_delay: peer.input_delay().0,
            winner: peer.result().map_or(-1, winner),
            ending: peer.ending().into(),
            port: required(netplay, "netplay")?.port,
            decided: peer.result().is_some(),
            finished: peer.is_finished(),
        });
        unsafe { put_record(out, size, record) }
    })
}

/// The link to a remote player's peer; ABSENT for a local player or an empty seat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_netplay_peer(
    netplay: Option<&RollgasNetplay>,
    player: u32,
    out: *mut RollgasPeerInfo,
    size: usize,
) -> RollgasStatus {
    guard(|| {
        let record = peer(netplay)?.peer_stats(values::player(player)?).map(|it| RollgasPeerInfo {
            ping_ms: it.ping.map_or(-1, |ping| ping.as_millis().try_into().unwrap_or(i32::MAX)),
            frames_ahead: it.frames_ahead,
            frames_compared: it.frames_compared,
            connected: it.connected,
            reserved: [0; 3],
        });
        unsafe { put_record(out, size, record) }
    })
}

/// The players at this peer, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_netplay_local_players(
    netplay: Option<&RollgasNetplay>,
    out: *mut u32,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = peer(netplay)?.local_players().iter().map(|it| u32::from(it.0));
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// This peer's secret. Give it to rollgas_session_identity to come back to its seats.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_netplay_identity(
    netplay: Option<&RollgasNetplay>,
    out: *mut RollgasKey,
) -> RollgasStatus {
    guard(|| {
        let record = peer(netplay)?.identity().map(|it| RollgasKey { bytes: it.secret() });
        unsafe { put_record(out, size_of::<RollgasKey>(), record) }
    })
}

/// The public key that has a seat, or that it is kept for; ABSENT if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_netplay_seat_owner(
    netplay: Option<&RollgasNetplay>,
    player: u32,
    out: *mut RollgasKey,
) -> RollgasStatus {
    guard(|| {
        let record =
            peer(netplay)?.seat_owner(values::player(player)?).map(|it| RollgasKey { bytes: it.0 });
        unsafe { put_record(out, size_of::<RollgasKey>(), record) }
    })
}

/// The checksum after a final frame, which is the same at every peer; ABSENT, and 0, if the frame is
/// not final or has left the history.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_netplay_checksum(
    netplay: Option<&RollgasNetplay>,
    frame: u32,
    out: *mut u64,
) -> RollgasStatus {
    guard(|| {
        let checksum = peer(netplay)?.confirmed_frame(Frame(frame)).map(|it| it.checksum.0);
        unsafe { put(out, checksum.unwrap_or(0)) }?;
        checksum.map(drop).ok_or(RollgasStatus::Absent)
    })
}

/// A replay of every final frame, which `rollgas replay` verifies. It plays the match again to make it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_netplay_replay(
    netplay: Option<&RollgasNetplay>,
    sim: Option<&RollgasSim>,
    out: *mut *mut RollgasBytes,
) -> RollgasStatus {
    let make = || peer(netplay)?.replay(simulation(sim)?).map(RollgasBytes).map_err(file_error);
    unsafe { create(out, make) }
}

/// A report on the frames around a desync, for `rollgas diff`. Ask for it on the tick of that event.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_netplay_desync_report(
    netplay: Option<&RollgasNetplay>,
    sim: Option<&RollgasSim>,
    frame: u32,
    out: *mut *mut RollgasBytes,
) -> RollgasStatus {
    let make = || {
        peer(netplay)?
            .desync_report(simulation(sim)?, Frame(frame))
            .map(RollgasBytes)
            .map_err(file_error)
    };
    unsafe { create(out, make) }
}
