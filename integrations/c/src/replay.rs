//! Reading and playing replays.

use std::ffi::c_char;
use std::sync::Arc;

use rollgas::replay::{Deviation, Ending, Playback, Replay};
use rollgas::{FileError, Frame};

use crate::bytes::file_error;
use crate::code::RollgasCode;
use crate::host::{Hooks, Played, RollgasSim, Source, outside_callback};
use crate::log::RollgasLog;
use crate::memory::{array, create, put, put_record, required, text};
use crate::reentry::free;
use crate::rules::RollgasRules;
use crate::status::{Fallible, RollgasStatus, guard};

/// A recorded match, with its rules and set-up. The file is validated, so it may come from an
/// untrusted source.
pub struct RollgasReplay(Arc<Replay>);

/// A replay that is being played.
pub struct RollgasPlayback(RollgasSim);

/// How an online match ended at one peer.
#[derive(Clone, Copy, Default)]
#[repr(u32)]
pub enum RollgasEnding {
    /// The match has not ended, or was not played online.
    #[default]
    None = 0,
    /// A value that this version of the header does not define.
    Other = 1,
    /// More than half of the occupied seats agree on the result.
    Agreed = 2,
    /// This peer reached a result that no majority agrees on. Other peers may have a different one.
    Disputed = 3,
    /// The match was played to its end, and has no result.
    NoResult = 4,
    /// The other players dropped this peer, and play on.
    Dropped = 5,
    /// This peer lost contact with most of the seats.
    Isolated = 6,
    /// This peer's state differs from that of at least half of the seats.
    Desynced = 7,
    /// This spectator's host left.
    HostLeft = 8,
}

impl From<Option<Ending>> for RollgasEnding {
    fn from(ending: Option<Ending>) -> Self {
        match ending {
            None => Self::None,
            Some(Ending::Agreed) => Self::Agreed,
            Some(Ending::Disputed) => Self::Disputed,
            Some(Ending::NoResult) => Self::NoResult,
            Some(Ending::Dropped) => Self::Dropped,
            Some(Ending::Isolated) => Self::Isolated,
            Some(Ending::Desynced) => Self::Desynced,
            Some(Ending::HostLeft) => Self::HostLeft,
            Some(_) => Self::Other,
        }
    }
}

/// Summary information from a replay's file.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasReplayInfo {
    pub fingerprint: u64,
    pub first_frame: u32,
    /// The number of the frame after the last recorded one.
    pub end_frame: u32,
    pub players: u32,
    pub simulation_version: u32,
    pub game_version: u32,
    pub ending: RollgasEnding,
    /// Whether the replay starts from a saved state. Such a replay cannot prove a result.
    pub starts_mid_match: bool,
    /// Whether the file was truncated or damaged. It plays up to the damage.
    pub damaged: bool,
    pub reserved: [u8; 6],
}

/// How playback compares with what was recorded.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasPlaybackInfo {
    /// If `deviated`: the earliest frame on which playback may have first differed from the
    /// recording.
    pub first_suspect: u32,
    /// If `deviated`: the latest frame on which playback may have first differed. The exact frame
    /// is not known, because a replay stores only one checksum per second.
    pub last_suspect: u32,
    /// Whether a recorded checksum did not match, or playback went `over_budget`.
    pub deviated: bool,
    /// Whether playback took too much work or memory, and has stopped permanently.
    pub over_budget: bool,
    /// Whether every frame played so far has been compared with a checksum.
    pub checked: bool,
    /// Whether the replay was recorded with the versions that are playing it. If not, only what
    /// players can see is compared.
    pub same_version: bool,
    /// Whether the file is whole, has been played to its end, and matched every checksum.
    pub verified: bool,
    pub reserved: [u8; 3],
}

fn start(
    replay: Option<&RollgasReplay>,
    play: impl FnOnce(&'static Replay) -> Result<Playback<'static, Hooks>, FileError>,
) -> Fallible<RollgasPlayback> {
    let replay = Arc::clone(&outside_callback(replay, "replay")?.0);
    // `Played` keeps the replay alive for as long as the playback that borrows it.
    let playback = play(unsafe { &*Arc::as_ptr(&replay) }).map_err(file_error)?;
    Ok(RollgasPlayback(RollgasSim(Source::Played(Box::new(Played { playback, replay })))))
}

fn playing(playback: Option<&mut RollgasPlayback>) -> Fallible<&mut Played> {
    match &mut outside_callback(playback, "playback")?.0.0 {
        Source::Played(played) => Ok(played),
        _ => Err(RollgasStatus::Argument.because("`playback` is not a playback")),
    }
}

/// Loads a replay from a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_replay_load(
    path: *const c_char,
    out: *mut *mut RollgasReplay,
) -> RollgasStatus {
    let make = || {
        let replay = Replay::load(unsafe { text(path, "path") }?).map_err(file_error)?;
        Ok(RollgasReplay(Arc::new(replay)))
    };
    unsafe { create(out, make) }
}

/// Loads a replay from the bytes of a file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_replay_from_bytes(
    bytes: *const u8,
    length: usize,
    out: *mut *mut RollgasReplay,
) -> RollgasStatus {
    let make = || {
        let replay =
            Replay::from_bytes(unsafe { array(bytes, length, "bytes") }?).map_err(file_error)?;
        Ok(RollgasReplay(Arc::new(replay)))
    };
    unsafe { create(out, make) }
}

#[unsafe(no_mangle)]
pub extern "C" fn rollgas_replay_free(replay: Option<Box<RollgasReplay>>) {
    free(replay);
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_replay_info(
    replay: Option<&RollgasReplay>,
    out: *mut RollgasReplayInfo,
    size: usize,
) -> RollgasStatus {
    guard(|| {
        let replay = &required(replay, "replay")?.0;
        let record = Some(RollgasReplayInfo {
            fingerprint: replay.fingerprint().0,
            first_frame: replay.frames().start.0,
            end_frame: replay.frames().end.0,
            players: replay.players().into(),
            simulation_version: replay.simulation_version(),
            game_version: replay.game_version(),
            ending: replay.ending().into(),
            starts_mid_match: replay.starts_mid_match(),
            damaged: replay.damage().is_some(),
            reserved: [0; 6],
        });
        unsafe { put_record(out, size, record) }
    })
}

/// Makes an input log of the replay's pads and commands. Its frame 0 is the replay's first frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_replay_log(
    replay: Option<&RollgasReplay>,
    out: *mut *mut RollgasLog,
) -> RollgasStatus {
    let make = || Ok(RollgasLog(required(replay, "replay")?.0.input_log()));
    unsafe { create(out, make) }
}

/// Starts playback with the rules that are stored in the replay. `code` is optional: pass it if
/// your game has code of its own. Look ids up in rollgas_sim_rules, since they may differ from the
/// ids in your current rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_replay_play(
    replay: Option<&RollgasReplay>,
    code: Option<&RollgasCode>,
    out: *mut *mut RollgasPlayback,
) -> RollgasStatus {
    let make = || {
        start(replay, |replay| match code {
            Some(code) => replay.play_with(&code.build()),
            None => replay.play(),
        })
    };
    unsafe { create(out, make) }
}

/// Starts playback with your own copy of the rules, as a server must before it accepts a result. It
/// fails if the match was played with other rules, or if the replay starts from a saved state.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_replay_play_under(
    replay: Option<&RollgasReplay>,
    rules: Option<&RollgasRules>,
    out: *mut *mut RollgasPlayback,
) -> RollgasStatus {
    let make = || {
        let rules = &required(rules, "rules")?.0;
        start(replay, |replay| replay.play_under(rules))
    };
    unsafe { create(out, make) }
}

#[unsafe(no_mangle)]
pub extern "C" fn rollgas_playback_free(playback: Option<Box<RollgasPlayback>>) {
    free(playback);
}

/// Gets the playback's simulation, which you can pass to any function that reads a match. The
/// playback owns it, so do not step or free it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_playback_sim(
    playback: Option<&RollgasPlayback>,
    out: *mut *const RollgasSim,
) -> RollgasStatus {
    guard(|| unsafe { put(out, &raw const required(playback, "playback")?.0) })
}

/// Plays the next frame. Returns ABSENT at the end of the replay.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_playback_step(playback: Option<&mut RollgasPlayback>) -> RollgasStatus {
    guard(|| playing(playback)?.playback.step().then_some(()).ok_or(RollgasStatus::Absent))
}

/// Seeks back or forward so that `frame` is the next to play, or as near to it as the replay
/// allows.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_playback_seek(
    playback: Option<&mut RollgasPlayback>,
    frame: u32,
) -> RollgasStatus {
    guard(|| playing(playback).map(|it| it.playback.seek(Frame(frame))))
}

/// Reads how playback compares with the recording. Accept a result only once `verified` is true.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_playback_info(
    playback: Option<&mut RollgasPlayback>,
    out: *mut RollgasPlaybackInfo,
    size: usize,
) -> RollgasStatus {
    guard(|| {
        let Played { playback, replay } = playing(playback)?;
        let is_at_end = playback.simulation().frame() == replay.frames().end;
        let deviation = playback.deviation();
        let (first_suspect, last_suspect) = match deviation {
            Some(Deviation::Within { first, last, .. }) => (first.0, last.0),
            Some(Deviation::OverBudget { frame, .. }) => (frame.0, frame.0),
            _ => (0, 0),
        };
        let record = Some(RollgasPlaybackInfo {
            first_suspect,
            last_suspect,
            deviated: deviation.is_some(),
            over_budget: matches!(deviation, Some(Deviation::OverBudget { .. })),
            checked: playback.is_checked(),
            same_version: playback.is_same_version(),
            verified: is_at_end
                && replay.damage().is_none()
                && playback.is_checked()
                && deviation.is_none(),
            reserved: [0; 3],
        });
        unsafe { put_record(out, size, record) }
    })
}
