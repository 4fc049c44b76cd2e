//! What a player brings to a match: a command as text, and a character's file.

use std::sync::LazyLock;

use rollgas::save::{Character, Renames};
use rollgas::*;

use crate::dice::Dice;
use crate::files::{as_lines, from_lines, mutate_records, seal};
use crate::forge::Forgery;
use crate::play::{accepted, check_text, exercise};
use crate::records::{part_of, records};
use crate::texts::mutate_text;
use crate::{Target, brawl, oracle, samples};

/// Two matches that take characters, played until their players hold all sorts of things.
static MATCHES: LazyLock<[Simulation; 2]> = LazyLock::new(|| {
    [samples::small_match(), samples::sample(brawl::MATCHES[2], 200)].map(|mut sim| {
        exercise(&mut sim, 150, &mut Dice::new(1));
        sim
    })
});

fn of_each_player<T>(make: impl Fn(&Simulation, Player) -> Option<T>) -> Vec<T> {
    MATCHES.iter().flat_map(|sim| [0, 1].map(|it| make(sim, Player(it)).unwrap())).collect()
}

/// Its text reads back the same, and each match that takes it still plays and saves.
fn carry_out(command: &Command, sim: &Simulation, dice: &mut Dice) -> Option<()> {
    assert_eq!(command.to_string().parse().as_ref(), Ok(command));
    let mut sim = sim.clone();
    accepted(sim.command(Player(1), command.clone()))?;
    sim.step(&brawl::pads(&sim));
    oracle::plays(&mut sim, 2, dice);
    let home = Character::of(&sim, Player(1))?;
    assert_eq!(Character::from_bytes(&home.to_bytes().unwrap()).unwrap(), home);
    Some(())
}

pub const COMMANDS: Target = Target {
    seeds: || {
        let characters = of_each_player(samples::character).into_iter().map(String::from);
        characters.chain(["Mark Number=3".into()]).map(String::into_bytes).collect()
    },
    mutate: mutate_text,
    run: |input, dice| {
        let command = accepted(str::from_utf8(input).ok()?.parse())?;
        MATCHES.iter().filter_map(|sim| carry_out(&command, sim, dice)).reduce(|(), ()| ())
    },
};

/// The records in a character's file.
pub const CHARACTERS: Target = Target {
    seeds: || {
        of_each_player(|sim, player| {
            let file = Character::of(sim, player)?.to_bytes().ok()?;
            Some(as_lines(&records(Forgery::open(&file).part(b'P'))))
        })
    },
    mutate: |input, dice| match dice.one_in(4) {
        true => mutate_records(input, dice),
        false => mutate_text(input, dice),
    },
    run: |input, dice| {
        static RENAMES: LazyLock<Renames> =
            LazyLock::new(|| Renames::parse(&SourceFile::new("", samples::RENAMES)).unwrap());
        let file = seal(b'C', [(b'P', part_of(&from_lines(input)?))]);
        let (character, sim) = (accepted(Character::from_bytes(&file))?, dice.pick(&*MATCHES));
        let (command, changes) = accepted(character.under::<()>(sim.catalog(), &RENAMES))?;
        changes.iter().for_each(check_text);
        carry_out(&command, sim, dice)
    },
};
