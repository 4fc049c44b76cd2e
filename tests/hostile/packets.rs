//! What peers send, damaged before it is sealed and after.

use rollgas::Catalog;

use crate::dice::Dice;
use crate::forger;
use crate::harness::fuzz;
use crate::mutate;
use crate::samples::{COMMAND_RULES, SMALL_RULES};

fn spoil(body: &mut Vec<u8>, dice: &mut Dice) {
    if dice.one_in(3) {
        let at = dice.below(body.len());
        let large = *dice.pick(&[u32::MAX, u32::MAX - 1, 1 << 31, 70_000]);
        body.splice(at..=at, forger::varint(large));
    } else {
        mutate::bytes(body, dice);
    }
}

#[test]
fn packets() {
    let catalog = Catalog::parse(&[COMMAND_RULES, SMALL_RULES].concat()).unwrap();
    fuzz(40, |dice| {
        let mut rarity = || *dice.pick(&[1, 3, 10, 30, 30, 100, 1000, 1000]);
        let rarities = [(); forger::PEERS].map(|()| [rarity(), 5 * rarity()]);
        let mut own = Dice::new(dice.below(1 << 30) as u64);
        forger::play(&catalog, dice, move |packet| {
            if own.one_in(rarities[usize::from(packet.from)][usize::from(packet.is_datagram)]) {
                spoil(packet.body, &mut own);
            }
        })
    });
}
