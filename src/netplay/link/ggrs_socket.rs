//! The socket that GGRS is given: two queues that the link empties and fills.
//!
//! GGRS sees only messages written here, from inputs that have been validated. Its handshake is
//! answered at once, since ours has already run. Its outgoing inputs are acknowledged at once, and
//! the link resends them on every tick. GGRS itself would resend only after 200 ms, on a clock that
//! we cannot set.
//!
//! A payload is run-length coded records, one a frame: the row's length in two bytes, then the
//! row XORed with the one before.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ggrs::{Message, NonBlockingSocket};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::frame_queue::{FrameQueue, pack, unpack};

/// GGRS requires a constant, non-zero magic number from each peer.
const MAGIC: u16 = 1;
const LENGTH_PREFIX: usize = 2;

/// The layout of [`ggrs::Message`], whose fields are private, up to the last kind that we read.
#[derive(Serialize, Deserialize)]
struct RawMessage {
    magic: u16,
    body: RawMessageBody,
}

#[derive(Serialize, Deserialize)]
enum RawMessageBody {
    SyncRequest(u32),
    SyncReply(u32),
    Input { statuses: Vec<(bool, i32)>, leaving: bool, start: i32, ack: i32, payload: Vec<u8> },
}

/// Converts between two types with the same serde layout.
fn convert<T: DeserializeOwned>(value: &impl Serialize) -> Option<T> {
    postcard::from_bytes(&postcard::to_stdvec(value).ok()?).ok()
}

/// An in-memory socket for GGRS. Its addresses are indices into the link's peers.
#[derive(Clone, Default)]
pub(in crate::netplay) struct GgrsSocket(Arc<Mutex<Queues>>);

#[derive(Default)]
struct Queues {
    for_ggrs: Vec<(usize, Message)>,
    /// The first frame and the payload of each input message.
    from_ggrs: Vec<(u32, Vec<u8>)>,
}

impl GgrsSocket {
    /// Hands GGRS a peer's `inputs` from frame `start` on, and acknowledges `sent` of its own.
    pub(super) fn deliver(
        &self,
        from: usize,
        players: usize,
        inputs: &FrameQueue,
        start: u32,
        sent: u32,
    ) {
        let (mut records, mut previous) = (Vec::new(), inputs.before(start));
        for row in inputs.copy(start, inputs.end() - start).chunks(inputs.width()) {
            records.extend((inputs.width() as u16).to_le_bytes());
            records.extend(row.iter().zip(&previous).map(|(byte, old)| byte ^ old));
            previous.copy_from_slice(row);
        }
        let statuses = vec![(false, ggrs::NULL_FRAME); players];
        let (start, ack, payload) = (start as i32, sent as i32 - 1, pack(&records));
        self.put(from, RawMessageBody::Input { statuses, leaving: false, start, ack, payload });
    }

    /// Appends the local input that GGRS has sent since the last call.
    pub(super) fn collect(&self, inputs: &mut FrameQueue) {
        for (start, payload) in self.lock().from_ggrs.drain(..) {
            let mut row = inputs.before(inputs.end());
            // With input delay, the frames before the first input are neutral and never sent.
            (inputs.end()..start).for_each(|_| inputs.push(&row));
            let records = unpack(&payload, usize::MAX).unwrap_or_default();
            let known = (inputs.end() - start) as usize;
            for record in records.chunks_exact(LENGTH_PREFIX + row.len()).skip(known) {
                row.iter_mut()
                    .zip(&record[LENGTH_PREFIX..])
                    .for_each(|(byte, change)| *byte ^= change);
                inputs.push(&row);
            }
        }
    }

    fn put(&self, from: usize, body: RawMessageBody) {
        let message = convert(&RawMessage { magic: MAGIC, body });
        self.lock().for_ggrs.extend(message.map(|message| (from, message)));
    }

    fn lock(&self) -> MutexGuard<'_, Queues> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl NonBlockingSocket<usize> for GgrsSocket {
    fn send_to(&mut self, message: &Message, &to: &usize) {
        match convert(message).map(|raw: RawMessage| raw.body) {
            Some(RawMessageBody::SyncRequest(nonce)) => {
                self.put(to, RawMessageBody::SyncReply(nonce))
            }
            Some(RawMessageBody::Input { start, payload, .. }) => {
                self.lock().from_ggrs.push((start as u32, payload));
            }
            Some(RawMessageBody::SyncReply(_)) | None => {}
        }
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, Message)> {
        std::mem::take(&mut self.lock().for_ggrs)
    }
}
