//! Confirmed frames, from a player's peer to its spectators.
//!
//! GGRS's own spectator session carries no checksums, holds the players up until every spectator
//! is there, and gives up on one that falls a second behind.

use std::{io, ops::Range};

use super::{
    News,
    post::{Post, Standing},
    rows::Rows,
    wire::{Body, ShortSum, Span},
};
use crate::netplay::MAX_SPECTATOR_LAG;

const FRAMES_PER_PACKET: u32 = 128;
const PACKETS_PER_TICK: usize = 3;
const BUDGET: usize = 1100;

fn rows_for(players: usize, input_size: usize) -> Rows {
    Rows::new(players * input_size + size_of::<ShortSum>())
}

/// The host's end. Spectators follow the players among the post's contacts.
pub(super) struct Feed {
    rows: Rows,
    contacts: Range<usize>,
    spectators: Vec<Spectator>,
}

#[derive(Clone)]
struct Spectator {
    frames: u32,
    announced: Standing,
}

impl Feed {
    pub fn new(contacts: Range<usize>, players: usize, input_size: usize) -> Self {
        let spectators =
            vec![Spectator { frames: 0, announced: Standing::Unknown }; contacts.len()];
        Self { rows: rows_for(players, input_size), contacts, spectators }
    }

    pub fn confirm(&mut self, inputs: &[u8], sum: ShortSum) {
        if !self.spectators.is_empty() {
            self.rows.push(&[inputs, &sum].concat());
        }
    }

    pub fn read(&mut self, from: usize, frames: u32) {
        let spectator = &mut self.spectators[from - self.contacts.start];
        spectator.frames = spectator.frames.max(frames).min(self.rows.end());
    }

    /// Whether every spectator that is watching has every frame.
    pub fn is_settled(&self, post: &Post) -> bool {
        let mut spectators = self.contacts.clone().zip(&self.spectators);
        spectators.all(|(at, it)| !post.contacts[at].is_open() || it.frames == self.rows.end())
    }

    pub fn send(&mut self, post: &mut Post, news: &mut Vec<News>) -> io::Result<()> {
        let mut oldest_needed = self.rows.end();
        for (index, (contact, spectator)) in
            self.contacts.clone().zip(&mut self.spectators).enumerate()
        {
            if self.rows.end() - spectator.frames > MAX_SPECTATOR_LAG.0 {
                post.close(contact);
            }
            let standing = post.contacts[contact].standing;
            match (std::mem::replace(&mut spectator.announced, standing), standing) {
                (before, after) if before == after => {}
                (_, Standing::Agreed { .. }) => news.push(News::SpectatorJoined(index)),
                (_, Standing::Refused(why)) => news.push(News::SpectatorRefused(index, why)),
                (Standing::Agreed { .. }, _) => news.push(News::SpectatorLeft(index)),
                _ => {}
            }
            if standing != Standing::Closed {
                oldest_needed = oldest_needed.min(spectator.frames);
            }
            let mut start = spectator.frames;
            for _ in (0..PACKETS_PER_TICK).filter(|_| matches!(standing, Standing::Agreed { .. })) {
                let (span, count) = self.rows.encode(start, FRAMES_PER_PACKET, BUDGET);
                post.send(contact, Body::Feed(span))?;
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

/// The spectator's end.
pub(super) struct Watch {
    rows: Rows,
    played: u32,
}

impl Watch {
    pub fn new(players: usize, input_size: usize) -> Self {
        Self { rows: rows_for(players, input_size), played: 0 }
    }

    pub fn received(&self) -> u32 {
        self.rows.end()
    }

    pub fn waiting(&self) -> u32 {
        self.rows.end() - self.played
    }

    /// `None` if the rows are malformed.
    pub fn read(&mut self, span: &Span) -> Option<()> {
        if self.waiting() > MAX_SPECTATOR_LAG.0 {
            return Some(());
        }
        self.rows.merge(span, FRAMES_PER_PACKET)
    }

    /// The next frame's inputs, and the host's checksum after it.
    pub fn take(&mut self) -> Option<(Vec<u8>, ShortSum)> {
        let row = self.rows.copy(self.played, 1);
        let (inputs, sum) = row.split_last_chunk()?;
        self.played += 1;
        self.rows.forget_before(self.played);
        Some((inputs.to_vec(), *sum))
    }
}
