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

/// The state of a session, and its statistics for this match.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasNetplayInfo {
    pub rollbacks: u64,
    /// The number of frames that rollbacks have re-simulated.
    pub resimulated: u64,
    /// The number of ticks on which no frame was played, because remote input had not arrived.
    pub stalls: u64,
    /// The number of ticks that were skipped to let a slower peer catch up.
    pub paced: u64,
    pub bytes_sent: u64,
    pub bytes_received: u64,
    /// The number of packets that were rejected as damaged, forged or from another match.
    pub rejected: u64,
    /// The first frame that can still be rolled back.
    pub unconfirmed: u32,
    /// The frame on which the next tick's input is played.
    pub input_frame: u32,
    pub input_delay: u32,
    /// If `decided`: the team that has won, or -1 for a draw.
    pub winner: i32,
    pub ending: RollgasEnding,
    /// The UDP port, or 0 on another transport.
    pub port: u16,
    /// Whether the match has a result that a majority of the seats agree on.
    pub decided: bool,
    pub finished: bool,
}

/// The state of the connection to one peer.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasPeerInfo {
    /// The smoothed round-trip time in milliseconds, or -1 until it is known.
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

/// Reads the state of the connection to a remote player's peer. Returns ABSENT for a local player
/// or an empty seat.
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

/// Lists the players at this peer, in order.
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

/// Gets this peer's secret. To rejoin its seats later, pass that to rollgas_session_identity.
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

/// Gets the public key of the peer that has a seat, or that the seat is kept for. Returns ABSENT if
/// there is none.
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

/// Gets the checksum after a confirmed frame, which is the same at every peer. If the frame is not
/// confirmed or is no longer in the history, this gives 0 and returns ABSENT.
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

/// Makes a replay of every confirmed frame, which `rollgas replay` can verify. To do so, it
/// simulates the whole match again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_netplay_replay(
    netplay: Option<&RollgasNetplay>,
    sim: Option<&RollgasSim>,
    out: *mut *mut RollgasBytes,
) -> RollgasStatus {
    let make = || peer(netplay)?.replay(simulation(sim)?).map(RollgasBytes).map_err(file_error);
    unsafe { create(out, make) }
}

/// Makes a report on the frames around a desync, for `rollgas diff`. Call it on the tick that
/// reports the desync.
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
