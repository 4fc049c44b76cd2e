//! Playing each cue once, however often its frame is simulated.

use rollgas::ledger::{Change, Ledger, Notice};
use rollgas::{Frame, Player};

use crate::detail::RollgasDetail;
use crate::host::{RollgasSim, simulation};
use crate::memory::{array, create, put, put_list, required};
use crate::outputs::{RollgasOutput, RollgasOutputType};
use crate::reentry::free;
use crate::status::{Fallible, RollgasStatus, guard};
use crate::values::*;

/// The largest `capacity` that rollgas_ledger_new accepts.
pub const ROLLGAS_LEDGER_MAX_CAPACITY: u32 = 1_048_576;

/// Tracks the cues and messages already shown, so that a rollback does not play them twice.
pub struct RollgasLedger {
    ledger: Ledger,
    /// Kept so that a caller whose list was too small can ask again.
    notices: Vec<RollgasNotice>,
}

/// A change to a cue or a message. Each is STARTED once, UPDATED any number of times, and then
/// either CONFIRMED or CANCELLED.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum RollgasChange {
    /// Start playing the cue or message, `late` frames in.
    Started = 1,
    /// A rollback changed the frame, position or value of the cue or message. Do not play it again.
    Updated = 2,
    /// The cue or message was mispredicted. Stop or undo it.
    Cancelled = 3,
    /// The cue or message can no longer be rolled back.
    Confirmed = 4,
}

/// One change to one cue or message. From `type` on, the fields are those of its RollgasOutput.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct RollgasNotice {
    /// Identifies the cue or message across its notices. Use it as the key of the sound or particle
    /// effect.
    pub id: u64,
    pub change: RollgasChange,
    /// The frame on which the cue or message was raised, according to the latest simulation.
    pub frame: u32,
    pub late: u32,
    /// CUE or MESSAGE.
    pub r#type: RollgasOutputType,
    pub detail: RollgasDetail,
    pub actor: RollgasActorId,
    pub source: RollgasActorId,
    pub ability: RollgasId,
    pub tag: RollgasId,
    /// The effect that a message comes from.
    pub effect: RollgasId,
    pub value: RollgasNum,
    pub point: RollgasVec3,
    pub has_point: bool,
    pub reserved: [u8; 7],
}

impl From<&Notice> for RollgasNotice {
    fn from(notice: &Notice) -> Self {
        let RollgasOutput {
            r#type,
            detail,
            actor,
            source,
            ability,
            tag,
            id: effect,
            value,
            point,
            has_point,
            ..
        } = notice.output.into();
        let (change, late) = match notice.change {
            Change::Started { late } => (RollgasChange::Started, late.0),
            Change::Updated => (RollgasChange::Updated, 0),
            Change::Cancelled => (RollgasChange::Cancelled, 0),
            Change::Confirmed => (RollgasChange::Confirmed, 0),
        };
        Self {
            id: notice.id.0,
            change,
            frame: notice.frame.0,
            late,
            r#type,
            detail,
            actor,
            source,
            ability,
            tag,
            effect,
            value,
            point,
            has_point,
            reserved: [0; 7],
        }
    }
}

fn report(
    ledger: Option<&mut RollgasLedger>,
    settle: impl FnOnce(&mut Ledger) -> &[Notice],
) -> Fallible {
    let RollgasLedger { ledger, notices } = required(ledger, "ledger")?;
    notices.clear();
    notices.extend(settle(ledger).iter().map(RollgasNotice::from));
    Ok(())
}

/// Creates a ledger for one match. `local` lists the players at this peer. The ledger reserves
/// memory for `capacity` unconfirmed cues and messages, and grows past that as needed. One settle
/// gives at most two notices for each cue or message.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_ledger_new(
    local: *const u32,
    count: usize,
    capacity: u32,
    out: *mut *mut RollgasLedger,
) -> RollgasStatus {
    let make = || {
        if capacity > ROLLGAS_LEDGER_MAX_CAPACITY {
            let most = ROLLGAS_LEDGER_MAX_CAPACITY;
            let why = format_args!("`capacity` is {capacity}, and the most is {most}");
            return Err(RollgasStatus::Argument.because(why));
        }
        let local = unsafe { array(local, count, "local") }?.iter();
        let local = local.map(|&player| byte(player, 254, "local").map(Player));
        let ledger = Ledger::new(local.collect::<Fallible<Vec<_>>>()?, capacity as usize);
        Ok(RollgasLedger { ledger, notices: Vec::with_capacity(2 * capacity as usize) })
    };
    unsafe { create(out, make) }
}

#[unsafe(no_mangle)]
pub extern "C" fn rollgas_ledger_free(ledger: Option<Box<RollgasLedger>>) {
    free(ledger);
}

/// Records the cues and messages of the last step. Call it after every step, including those that
/// re-simulate a frame. A restore needs no call.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_ledger_record(
    ledger: Option<&mut RollgasLedger>,
    sim: Option<&RollgasSim>,
) -> RollgasStatus {
    guard(|| {
        required(ledger, "ledger")?.ledger.record(simulation(sim)?);
        Ok(())
    })
}

/// Works out the notices. Call it once per tick, after any rollback has caught up with the present,
/// and then read them with rollgas_ledger_notices. `unconfirmed` is the first frame that can still
/// be rolled back. Offline, pass the value of rollgas_frame.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_ledger_settle(
    ledger: Option<&mut RollgasLedger>,
    unconfirmed: u32,
) -> RollgasStatus {
    guard(|| report(ledger, |ledger| ledger.settle(Frame(unconfirmed))))
}

/// Settles the ledger at the end of a match, treating every recorded frame as final.
#[unsafe(no_mangle)]
pub extern "C" fn rollgas_ledger_finish(ledger: Option<&mut RollgasLedger>) -> RollgasStatus {
    guard(|| report(ledger, Ledger::finish))
}

/// Lists the notices from the last settle: cancellations first, then the rest in the order raised.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_ledger_notices(
    ledger: Option<&RollgasLedger>,
    out: *mut RollgasNotice,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> RollgasStatus {
    guard(|| {
        let records = required(ledger, "ledger")?.notices.iter().copied();
        unsafe { put_list((out, size, capacity, count), records) }
    })
}

/// Gets how many times a cue or a message was dropped because over a million were unconfirmed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_ledger_overflowed(
    ledger: Option<&RollgasLedger>,
    out: *mut u64,
) -> RollgasStatus {
    guard(|| unsafe { put(out, required(ledger, "ledger")?.ledger.overflowed()) })
}
