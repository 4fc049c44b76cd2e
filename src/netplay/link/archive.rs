//! Every confirmed frame of the match, for its replay, its late spectators and its newcomers.

use serde::{Deserialize, Serialize};

use super::message::Past;
use super::record::{Codec, Decoded, Record};
use super::transfer::MAX_TRANSFER;
use crate::netplay::wire;
use crate::state::Snapshot;

/// The records of the frames from `first` on. One that came from another peer may run on into the
/// next segment.
#[derive(Clone, Serialize, Deserialize)]
struct Segment {
    first: u32,
    records: Vec<u8>,
}

/// The match as one peer sends it to a newcomer.
#[derive(Serialize, Deserialize)]
struct Earlier {
    /// The file of the state that the match started from.
    start: Vec<u8>,
    segments: Vec<Segment>,
}

pub(in crate::netplay) struct Archive {
    /// The state that this peer started from, and the frames since.
    start: Snapshot,
    own: Segment,
    codec: Codec,
    width: usize,
    earlier: Option<Earlier>,
    pub(super) past: Past,
    /// The first frame that is not confirmed.
    pub(super) end: u32,
    has_overflowed: bool,
}

/// Where an archive's frames begin.
pub(in crate::netplay) enum Start<'a> {
    Own(&'a Snapshot),
    /// A snapshot's file from another peer, which has not been checked.
    Received(&'a [u8]),
}

impl Archive {
    pub(super) fn new(start: Snapshot, width: usize, past: Past) -> Self {
        let first = start.frame().0;
        let own = Segment { first, records: Vec::new() };
        Self {
            start,
            own,
            codec: Codec::new(width),
            width,
            earlier: None,
            past,
            end: first,
            has_overflowed: false,
        }
    }

    pub(super) fn push(&mut self, record: &Record) {
        self.end += 1;
        let bytes = self.codec.encode(record);
        if self.own.records.len() + bytes.len() > MAX_TRANSFER {
            (self.own.records, self.earlier, self.past, self.has_overflowed) =
                (Vec::new(), None, Past::Lost, true);
        } else if !self.has_overflowed {
            self.own.records.extend(bytes);
        }
    }

    pub(super) fn first_frame(&self) -> u32 {
        self.own.first
    }

    pub(super) fn new_codec(&self) -> Codec {
        Codec::new(self.width)
    }

    /// The encoded stream of every frame so far, and the codec that continues it. `None` unless
    /// this peer saw them all.
    pub(super) fn since_start(&self) -> Option<(&[u8], Codec)> {
        (self.past == Past::Held && self.earlier.is_none())
            .then(|| (&self.own.records[..], self.codec.clone()))
    }

    /// The whole match, for a newcomer.
    pub(super) fn export(&self) -> Option<Vec<u8>> {
        let (start, mut segments) = match &self.earlier {
            Some(earlier) => (earlier.start.clone(), earlier.segments.clone()),
            None => (self.start.to_bytes().ok()?, Vec::new()),
        };
        segments.push(self.own.clone());
        Some(wire::encode(&Earlier { start, segments }))
            .filter(|it| self.past == Past::Held && it.len() <= MAX_TRANSFER)
    }

    pub(super) fn import(&mut self, bytes: &[u8]) {
        self.earlier = wire::decode(bytes).filter(|_| !self.has_overflowed);
        self.past = if self.earlier.is_some() { Past::Held } else { Past::Lost };
    }

    /// The first state, and each frame after it in order; `None` if the match has outgrown the
    /// archive. With `is_whole`, it begins with what another peer has sent, if any has.
    pub fn frames(
        &self,
        is_whole: bool,
    ) -> Option<(Start<'_>, impl Iterator<Item = (u32, Record)>)> {
        let earlier = self.earlier.as_ref().filter(|_| is_whole);
        let segments = earlier.into_iter().flat_map(|it| &it.segments).chain([&self.own]);
        // If two peers joined at once, the one that started later may have sent the other its past.
        let firsts = segments.clone().map(|it| it.first).chain([self.end]);
        let ends = (1..).map_while(move |later| firsts.clone().skip(later).min());
        let frames = segments.zip(ends).flat_map(|(segment, end)| {
            let (mut codec, mut rest) = (self.new_codec(), &segment.records[..]);
            (segment.first..end).map_while(move |frame| {
                let Decoded::Whole(record, length) = codec.decode(rest) else { return None };
                rest = &rest[length..];
                Some((frame, record))
            })
        });
        let start = earlier.map_or(Start::Own(&self.start), |it| Start::Received(&it.start));
        (!self.has_overflowed).then_some((start, frames))
    }
}
