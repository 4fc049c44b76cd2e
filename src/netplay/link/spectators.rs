//! Streams confirmed frames from a player's peer to its spectators.
//!
//! GGRS's own spectator session carries no checksums, holds the players up until every spectator
//! is there, and gives up on one that falls a second behind.

use std::{io, ops::Range};

use super::{
    LinkEvent,
    connections::{ConnectionState, Connections},
    frame_queue::FrameQueue,
    wire::{EncodedFrames, PacketBody, ShortChecksum},
};
use crate::netplay::MAX_SPECTATOR_LAG;

const FRAMES_PER_PACKET: u32 = 128;
const PACKETS_PER_TICK: usize = 3;
const BYTES_PER_PACKET: usize = 1100;

fn queue_for(players: usize, input_size: usize) -> FrameQueue {
    FrameQueue::new(players * input_size + size_of::<ShortChecksum>())
}

/// The host's end of the stream. In [`Connections`], spectators' endpoints follow the players'.
pub(super) struct SpectatorHost {
    rows: FrameQueue,
    endpoints: Range<usize>,
    spectators: Vec<Spectator>,
}

#[derive(Clone)]
struct Spectator {
    frames: u32,
    announced: ConnectionState,
}

impl SpectatorHost {
    pub fn new(endpoints: Range<usize>, players: usize, input_size: usize) -> Self {
        let spectators =
            vec![Spectator { frames: 0, announced: ConnectionState::Pending }; endpoints.len()];
        Self { rows: queue_for(players, input_size), endpoints, spectators }
    }

    pub fn confirm(&mut self, inputs: &[u8], checksum: ShortChecksum) {
        if !self.spectators.is_empty() {
            self.rows.push(&[inputs, &checksum].concat());
        }
    }

    pub fn read(&mut self, from: usize, frames: u32) {
        let spectator = &mut self.spectators[from - self.endpoints.start];
        spectator.frames = spectator.frames.max(frames).min(self.rows.end());
    }

    /// Whether every spectator that is watching has every frame.
    pub fn is_acknowledged(&self, connections: &Connections) -> bool {
        let mut spectators = self.endpoints.clone().zip(&self.spectators);
        spectators
            .all(|(at, it)| !connections.endpoints[at].is_open() || it.frames == self.rows.end())
    }

    pub fn send(
        &mut self,
        connections: &mut Connections,
        events: &mut Vec<LinkEvent>,
    ) -> io::Result<()> {
        let mut oldest_needed = self.rows.end();
        for (index, (endpoint, spectator)) in
            self.endpoints.clone().zip(&mut self.spectators).enumerate()
        {
            if self.rows.end() - spectator.frames > MAX_SPECTATOR_LAG.0 {
                connections.close(endpoint);
            }
            let state = connections.endpoints[endpoint].state;
            match (std::mem::replace(&mut spectator.announced, state), state) {
                (before, after) if before == after => {}
                (_, ConnectionState::Accepted { .. }) => {
                    events.push(LinkEvent::SpectatorJoined(index))
                }
                (_, ConnectionState::Refused(why)) => {
                    events.push(LinkEvent::SpectatorRefused(index, why))
                }
                (ConnectionState::Accepted { .. }, _) => {
                    events.push(LinkEvent::SpectatorLeft(index))
                }
                _ => {}
            }
            if state != ConnectionState::Closed {
                oldest_needed = oldest_needed.min(spectator.frames);
            }
            let mut start = spectator.frames;
            for _ in
                (0..PACKETS_PER_TICK).filter(|_| matches!(state, ConnectionState::Accepted { .. }))
            {
                let (encoded, count) = self.rows.encode(start, FRAMES_PER_PACKET, BYTES_PER_PACKET);
                connections.send(endpoint, PacketBody::SpectatorFrames(encoded))?;
                start += count;
                if start == self.rows.end() {
                    break;
                }
            }
        }
        self.rows.forget_before(oldest_needed);
        Ok(())
    }
}

/// The spectator's end of the stream.
pub(super) struct SpectatorClient {
    rows: FrameQueue,
    played: u32,
}

impl SpectatorClient {
    pub fn new(players: usize, input_size: usize) -> Self {
        Self { rows: queue_for(players, input_size), played: 0 }
    }

    pub fn received(&self) -> u32 {
        self.rows.end()
    }

    pub fn waiting(&self) -> u32 {
        self.rows.end() - self.played
    }

    /// Queues frames from the host. Returns `None` if they are malformed.
    pub fn read(&mut self, encoded: &EncodedFrames) -> Option<()> {
        if self.waiting() > MAX_SPECTATOR_LAG.0 {
            return Some(());
        }
        self.rows.merge(encoded, FRAMES_PER_PACKET)
    }

    /// The next frame's inputs, and the host's checksum after it.
    pub fn take(&mut self) -> Option<(Vec<u8>, ShortChecksum)> {
        let row = self.rows.copy(self.played, 1);
        let (inputs, checksum) = row.split_last_chunk()?;
        self.played += 1;
        self.rows.forget_before(self.played);
        Some((inputs.to_vec(), *checksum))
    }
}
