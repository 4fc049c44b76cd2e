//! What peers send. An input is a byte that chooses the match, and then edits to its packets.

use std::sync::LazyLock;

use rollgas::Catalog;

use crate::Target;
use crate::dice::Dice;
use crate::forger::{self, Packet};
use crate::samples::COMMAND_RULES;

pub const EDIT_BYTES: usize = 10;

pub static CATALOG: LazyLock<Catalog> = LazyLock::new(|| {
    let rules = "game.buttons = ['A', 'B']\nlimits = { actors = 5, projectiles = 1 }";
    Catalog::parse(&[COMMAND_RULES, rules].concat()).unwrap()
});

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
        let (&choice, edits) = input.split_first()?;
        let (edits, mut sent) = (edits.as_chunks().0.to_vec(), [0; 2 * forger::PEERS]);
        let tamper = move |Packet { from, is_datagram, body }: Packet<'_>| {
            let source = usize::from(2 * from + u8::from(is_datagram));
            edits.iter().for_each(|&edit| apply(edit, source, sent[source], body));
            sent[source] += 1;
        };
        forger::play(&CATALOG, &mut Dice::new(choice.into()), tamper).then_some(())
    },
};

/// Changes a run of one peer's plaintexts or datagrams. `count` of them went before this one.
pub fn apply(edit: [u8; EDIT_BYTES], source: usize, count: usize, body: &mut Vec<u8>) {
    let [target, first, more, how, place, length, bytes @ ..] = edit;
    let run = 2 * usize::from(first)..=2 * usize::from(first) + usize::from(more);
    if usize::from(target) % (2 * forger::PEERS) != source || !run.contains(&count) {
        return;
    }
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
        _ => body.truncate(at),
    }
}
