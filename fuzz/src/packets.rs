//! What peers send. An input is a byte that chooses the match, and then edits to its packets.

use std::sync::LazyLock;

use rollgas::Catalog;

use crate::Target;
use crate::dice::Dice;
use crate::forger::{self, Packet};

const EDIT_BYTES: usize = 10;

pub const PACKETS: Target = Target {
    seeds: || (0..32).map(|choice| vec![choice]).collect(),
    mutate: |input, dice| {
        let edit = [(); EDIT_BYTES].map(|()| {
            let bound = *dice.pick(&[4, 16, 64, 256]);
            dice.below(bound) as u8
        });
        let whole = input.len().checked_sub(1)? / EDIT_BYTES * EDIT_BYTES;
        Some([&input[..=whole], &edit].concat())
    },
    run: |input, _| {
        static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
            let rules = "game.buttons = ['A', 'B']\nlimits = { actors = 3, projectiles = 1 }";
            Catalog::parse(rules).unwrap()
        });
        let (&choice, edits) = input.split_first()?;
        let (edits, mut sent) = (edits.as_chunks().0.to_vec(), [[0; 4]; 4]);
        let tamper = move |packet: &mut Packet| {
            let count = &mut sent[usize::from(packet.from)][usize::from(packet.to)];
            edits.iter().for_each(|&edit| apply(edit, *count, packet));
            *count += 1;
        };
        forger::play(&CATALOG, &mut Dice::new(choice.into()), tamper).then_some(())
    },
};

/// Changes a run of the packets on one route. `count` of them went before this one.
fn apply(edit: [u8; EDIT_BYTES], count: usize, packet: &mut Packet) {
    let [route, first, more, how, place, length, bytes @ ..] = edit;
    let run = usize::from(first)..=usize::from(first) + usize::from(more);
    if [route % 4, route / 4 % 4] != [packet.from, packet.to] || !run.contains(&count) {
        return;
    }
    let body = &mut packet.body;
    // The fields' places vary, so some are best found from the end.
    let place = usize::from(place) % body.len().max(1);
    let at = if how & 8 == 0 { place } else { body.len().saturating_sub(place + 1) };
    let (end, one) = (body.len().min(at + usize::from(length)), body.len().min(at + 1));
    match how % 8 {
        0 => body[at..one].iter_mut().for_each(|it| *it = it.wrapping_add(bytes[0])),
        1 => body[at..one].iter_mut().for_each(|it| *it = it.wrapping_sub(bytes[0])),
        2 => body[at..one].fill(bytes[0]),
        3 => _ = body.splice(at..one, forger::varint(u32::from_le_bytes(bytes))),
        4 => _ = body.splice(at..one, forger::varint(!u32::from_le_bytes(bytes))),
        5 => _ = body.splice(at..end, bytes),
        6 => _ = body.drain(at..end),
        _ => packet.channel = bytes[0],
    }
}
