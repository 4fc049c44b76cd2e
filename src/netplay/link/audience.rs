//! Streams confirmed frames from a player's peer to its spectators.
//!
//! GGRS's own spectator session carries no checksums, holds the players up until every spectator
//! is there, and gives up on one that falls a second behind.

use std::time::Duration;

use super::connections::Connections;
use super::message::{Message, Verdict};
use super::record::{Codec, Record};
use super::transfer::{MAX_TRANSFER, Upload};
use crate::netplay::event::Event;
use crate::netplay::limits::MAX_SPECTATOR_LAG;
use crate::netplay::secure::PeerId;

/// How long a host whose match is over waits for a silent spectator.
const LAST_WAIT: Duration = Duration::from_secs(2);
const BURST: u64 = 4;
const VERDICTS_PER_MESSAGE: usize = 32;

struct Spectator {
    index: usize,
    upload: Upload,
    codec: Codec,
    /// The frame that it plays next, and how many verdicts it has.
    frame: u32,
    verdicts: u32,
    has_left: bool,
}

#[derive(Default)]
pub(super) struct Audience(Vec<Spectator>);

impl Audience {
    pub fn peers(&self) -> impl Iterator<Item = PeerId> {
        self.0.iter().map(|it| it.upload.to)
    }

    /// Adds a spectator that starts on `frame`, in place of any earlier one with its index.
    pub fn add(
        &mut self,
        index: usize,
        upload: Upload,
        codec: Codec,
        frame: u32,
        net: &mut Connections,
    ) {
        if self.0.extract_if(.., |it| it.index == index).count() > 0 {
            net.events.push(Event::SpectatorLeft { spectator: index });
        }
        self.0.push(Spectator { index, upload, codec, frame, verdicts: 0, has_left: false });
        net.events.push(Event::SpectatorJoined { spectator: index });
    }

    pub fn push(&mut self, record: &Record) {
        self.0.iter_mut().for_each(|it| it.upload.append(&it.codec.encode(record)));
    }

    pub fn read(&mut self, from: PeerId, message: &Message) {
        let Some(spectator) = self.0.iter_mut().find(|it| it.upload.to == from) else { return };
        match message {
            Message::Receipt(receipt) => {
                spectator.upload.read(receipt);
                spectator.frame = spectator.frame.max(receipt.frame);
                spectator.verdicts = spectator.verdicts.max(receipt.verdicts);
            }
            Message::Goodbye(_) => spectator.has_left = true,
            _ => {}
        }
    }

    /// Whether every spectator that is still heard has every frame and verdict.
    pub fn is_acknowledged(&self, verdicts: &[Verdict], net: &Connections) -> bool {
        let mut heard =
            self.0.iter().filter(|it| net.silence(it.upload.to, Duration::ZERO) < LAST_WAIT);
        heard.all(|it| it.upload.backlog() == 0 && it.verdicts as usize >= verdicts.len())
    }

    /// Posts this tick's messages. `confirmed` is the first frame that is not.
    pub fn send(&mut self, confirmed: u32, verdicts: &[Verdict], net: &mut Connections) {
        self.0.retain_mut(|it| {
            let stays = !it.has_left
                && net.silence(it.upload.to, Duration::ZERO) < net.timeouts.disconnected
                && confirmed.saturating_sub(it.frame) <= MAX_SPECTATOR_LAG.0
                && it.upload.backlog() <= 2 * MAX_TRANSFER as u64;
            if stays {
                it.upload.send(BURST, Message::Piece, net);
                let new = verdicts.iter().skip(it.verdicts as usize).take(VERDICTS_PER_MESSAGE);
                net.post(
                    it.upload.to,
                    &Message::Verdicts { first: it.verdicts, verdicts: new.copied().collect() },
                );
            } else {
                net.post(it.upload.to, &Message::Goodbye(None));
                net.events.push(Event::SpectatorLeft { spectator: it.index });
            }
            stays
        });
    }
}
