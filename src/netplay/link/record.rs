//! One frame of a stream: some seats' inputs, and whatever else belongs to that frame.

use serde::{Deserialize, Serialize};

use super::roster::{MemberId, Seats};
use crate::base::command::Command;
use crate::base::ids::Player;
use crate::netplay::limits::MAX_PLAYERS;
use crate::netplay::run_length::{pack, unpack};
use crate::netplay::secure::PeerId;
use crate::netplay::wire;
use crate::state::Checksum;

/// The most notes in a record: a command for each player, and as many others.
pub(super) const MAX_NOTES: usize = 2 * MAX_PLAYERS as usize;
pub(super) const MAX_RECORD_BYTES: usize = (MAX_PLAYERS as usize + 1) * Command::MAX_BYTES;

/// The low bytes of a state's checksum.
pub(super) type ShortChecksum = [u8; 4];

pub(super) fn shorten(checksum: Checksum) -> ShortChecksum {
    (checksum.0 as u32).to_le_bytes()
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Note {
    /// In a stream of confirmed frames: the state after this one.
    Checksum(ShortChecksum),
    Command(Player, Command),
    /// Gives empty seats to a peer, from `lead` frames after this one.
    Seat {
        peer: PeerId,
        seats: Seats,
        lead: u32,
    },
    /// A vote to throw a member out.
    Kick(MemberId),
}

#[derive(Clone, Debug)]
pub(in crate::netplay) struct Record {
    /// Each seat's input, in order of player.
    pub row: Vec<u8>,
    pub(super) notes: Vec<Note>,
}

impl Record {
    pub fn new(row: Vec<u8>, commands: impl IntoIterator<Item = (Player, Command)>) -> Self {
        Self {
            row,
            notes: commands.into_iter().map(|(player, it)| Note::Command(player, it)).collect(),
        }
    }

    pub fn command(&self, of: Player) -> Option<Command> {
        self.notes.iter().find_map(|note| match note {
            Note::Command(player, command) if *player == of => Some(command.clone()),
            _ => None,
        })
    }

    pub fn commands(&self, players: u8) -> impl Iterator<Item = (Player, Command)> {
        (0..players).map(Player).filter_map(|it| Some((it, self.command(it)?)))
    }

    /// Whether a confirmed frame led to this state at the peer that sent it.
    pub fn leads_to(&self, checksum: Checksum) -> bool {
        self.notes.contains(&Note::Checksum(shorten(checksum)))
    }
}

pub(super) enum Decoded {
    /// A record, and how many bytes it took.
    Whole(Record, usize),
    Partial,
    Malformed,
}

/// One end of a stream of records. Each row is sent as its difference from the one before.
#[derive(Clone)]
pub(super) struct Codec {
    previous: Vec<u8>,
}

impl Codec {
    pub fn new(width: usize) -> Self {
        Self::after(vec![0; width])
    }

    pub fn after(previous: Vec<u8>) -> Self {
        Self { previous }
    }

    pub fn encode(&mut self, record: &Record) -> Vec<u8> {
        let mut changes: Vec<_> =
            record.row.iter().zip(&self.previous).map(|(new, old)| new ^ old).collect();
        changes.truncate(changes.iter().rposition(|&it| it != 0).map_or(0, |last| last + 1));
        self.previous.clone_from(&record.row);
        wire::encode(&(pack(&changes), &record.notes))
    }

    /// Reads the record at the front of `bytes`.
    pub fn decode(&mut self, bytes: &[u8]) -> Decoded {
        let bytes = &bytes[..bytes.len().min(MAX_RECORD_BYTES)];
        let ((packed, notes), rest) = match postcard::take_from_bytes::<(&[u8], Vec<Note>)>(bytes) {
            Ok(read) => read,
            Err(postcard::Error::DeserializeUnexpectedEnd) if bytes.len() < MAX_RECORD_BYTES => {
                return Decoded::Partial;
            }
            Err(_) => return Decoded::Malformed,
        };
        let Some(changes) =
            unpack(packed, self.previous.len()).filter(|_| notes.len() <= MAX_NOTES)
        else {
            return Decoded::Malformed;
        };
        self.previous.iter_mut().zip(changes).for_each(|(byte, change)| *byte ^= change);
        Decoded::Whole(Record { row: self.previous.clone(), notes }, bytes.len() - rest.len())
    }
}
