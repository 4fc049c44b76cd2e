//! A spectator's end of its host's stream.

use std::collections::VecDeque;
use std::time::Duration;

use super::connections::Connections;
use super::message::{Message, Receipt, Verdict};
use super::record::{Codec, Decoded, Record};
use super::transfer::Download;
use crate::netplay::event::Event;
use crate::netplay::secure::PeerId;
use crate::netplay::stats::PeerStats;

/// The most frames that are decoded ahead of being played. A longer queue would not make the
/// spectator catch up any faster.
const MAX_DECODED: usize = 256;
const MAX_VERDICTS: usize = 1 << 16;

pub(super) struct Viewer {
    download: Download,
    codec: Codec,
    frames: VecDeque<Record>,
    played: u32,
    pub verdicts: Vec<Verdict>,
    is_interrupted: bool,
    pub has_lost_host: bool,
    pub differs_from_host: bool,
}

impl Viewer {
    pub fn new(download: Download, codec: Codec) -> Self {
        let (frames, verdicts) = Default::default();
        Self {
            download,
            codec,
            frames,
            played: 0,
            verdicts,
            is_interrupted: false,
            has_lost_host: false,
            differs_from_host: false,
        }
    }

    pub fn host(&self) -> PeerId {
        self.download.from
    }

    pub fn read(&mut self, message: Message) {
        match message {
            Message::Piece(piece) => _ = self.download.read(piece),
            Message::Verdicts { first, verdicts } if self.verdicts.len() < MAX_VERDICTS => {
                let known = self.verdicts.len().checked_sub(first as usize);
                self.verdicts.extend(verdicts.into_iter().skip(known.unwrap_or(usize::MAX)));
            }
            Message::Goodbye(_) => self.has_lost_host = true,
            _ => {}
        }
    }

    /// Decodes what has come, and watches for the host's silence.
    pub fn update(&mut self, has_ended: bool, net: &mut Connections) {
        while self.frames.len() < MAX_DECODED {
            match self.codec.decode(self.download.waiting()) {
                Decoded::Whole(record, length) => {
                    self.download.take(length);
                    self.frames.push_back(record);
                }
                Decoded::Partial => break,
                Decoded::Malformed => return self.has_lost_host = true,
            }
        }
        let silence = net.silence(self.host(), Duration::ZERO);
        self.has_lost_host |= silence >= net.timeouts.disconnected;
        let is_interrupted = silence >= net.timeouts.interrupted;
        if !(has_ended || self.has_lost_host)
            && std::mem::replace(&mut self.is_interrupted, is_interrupted) != is_interrupted
        {
            net.events.push(if is_interrupted {
                Event::Interrupted { player: None }
            } else {
                Event::Resumed { player: None }
            });
        }
    }

    pub fn waiting(&self) -> u32 {
        self.frames.len() as u32
    }

    pub fn take(&mut self) -> Option<Record> {
        self.frames.pop_front().inspect(|_| self.played += 1)
    }

    pub fn send(&self, frame: u32, net: &mut Connections) {
        if !self.has_lost_host {
            let receipt =
                Receipt { frame, verdicts: self.verdicts.len() as u32, ..self.download.receipt() };
            net.post(self.host(), &Message::Receipt(receipt));
        }
    }

    pub fn stats(&self, net: &Connections) -> PeerStats {
        PeerStats {
            ping: net.ping(self.host()),
            frames_ahead: -(self.waiting() as i32),
            frames_compared: self.played,
            connected: !self.has_lost_host,
        }
    }
}
