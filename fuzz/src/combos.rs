//! Combos as players write them.

use std::sync::LazyLock;

use rollgas::Catalog;
use rollgas::lab::{Lab, Matchup};

use crate::Target;
use crate::play::{accepted, check_text};
use crate::texts::mutate_text;

const SAMPLES: [&str; 8] = [
    "2M xx 236L",
    "corner: j.H, 5M xx 214M",
    "CH 5H > dl.2L ~ whiff 5L",
    "crouching, midscreen: cr.L → st.L; walk Jab",
    "(5L, microwalk)x2",
    "airborne: 2H jc j.L, land [5H]",
    "guarding: 5Lxx623H",
    "4, 6, 5L*2",
];

pub const COMBOS: Target = Target {
    seeds: || SAMPLES.map(Vec::from).into(),
    mutate: mutate_text,
    run: |input, dice| {
        static LAB: LazyLock<Lab> = LazyLock::new(|| {
            Lab::new(&Catalog::load("games/duel").unwrap(), &Matchup::default()).unwrap()
        });
        // Playing a combo takes a thousand times as long as reading it. A bracket that is left open
        // makes the lab read every word and then stop, with the same error as a lone bracket.
        let text = str::from_utf8(input).ok()?;
        let [fault, lone] =
            [&format!("{text} ("), "("].map(|it| LAB.try_combo(it).unwrap_err().to_string());
        check_text(&fault);
        (fault == lone).then_some(())?;
        if text.len() < 40 && dice.one_in(100) {
            let trial = accepted(LAB.try_combo(text))?;
            assert_eq!(trial.connects, trial.drop.is_none());
            trial.drop.iter().for_each(|it| check_text(&it.reason));
        }
        Some(())
    },
};
