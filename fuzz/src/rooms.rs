//! What peers tell each other in a WebRTC room, before their match starts.
//!
//! A real room needs a signalling server, so only the integration's `seating.rs` is compiled here.
//! The types below stand in for those that it takes from its own crate and from `matchbox_socket`.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::Target;
use crate::seating::{Others, Seating, Status};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct PeerId(pub Uuid);

pub struct RoomOptions {
    pub name: String,
    pub players: u8,
    pub empty: u8,
}

#[expect(dead_code, reason = "no error is shown")]
pub enum RoomError {
    Full(String),
    OtherSize { ours: (u8, u8), theirs: (u8, u8) },
}

/// An input is a list of messages, with this mark between them. Two peers send them in turn.
const NEXT: u8 = 0xF5;

fn id(number: u128) -> PeerId {
    PeerId(Uuid::from_u128(number))
}

pub const ROOMS: Target = Target {
    seeds: || {
        let waiting = |leader| Status::Waiting { size: (3, 0), leader: id(leader), term: 0 };
        let playing = Status::Playing([0, 1, 2].map(id).into());
        let talks = [[waiting(1), waiting(1), Status::Aside], [waiting(0), waiting(0), playing]];
        talks.map(|talk| talk.map(|it| it.to_bytes()).join(&NEXT)).into()
    },
    mutate: |_, _| None,
    run: |input, _| {
        let options = RoomOptions { name: "room".into(), players: 3, empty: 0 };
        let (mut seating, mut others) = (Seating::new(&options, id(1)), Others::new());
        for (message, from) in input.split(|&it| it == NEXT).zip([0, 2].into_iter().cycle()) {
            let status = Status::from_bytes(message)?;
            assert_eq!(Status::from_bytes(&status.to_bytes()).as_ref(), Some(&status));
            others.insert(id(from), status);
            if let Status::Playing(seats) = seating.update(&others).ok()? {
                assert!(seats.len() == 3 && seats.contains(&id(1)), "{seats:?}");
                break;
            }
        }
        Some(())
    },
};
