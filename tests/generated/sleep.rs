//! Sleep never changes play, whatever is rolled back.

use rollgas::*;
use toml::Table;

use crate::dice::Dice;
use crate::play::{bake, for_seeds, give_commands, has_run_away, pads, start};
use crate::rules::generate;
use crate::world::merge;

const FRAMES: u32 = 240;

/// Adds crates and short-sighted sentries, which have the beast's abilities and mostly stand still.
fn with_sleepers(mut rules: Table, seed: u64) -> Table {
    let (dice, sets) = (&mut Dice::new(seed), &rules["actors"]["Beast"]["ability_sets"]);
    let mut text = format!(
        "actors.Crate.body.weight = 0.5
         actors.Sentry.ability_sets = {sets}
         actors.Sentry.body = {{ speed = 2, turn_rate = 300 }}
         actors.Sentry.ai = {{ sight = 1.5, sight_arc = 200, think = 7, moves = [{{ button = 'KeyA', within = 1 }}] }}\n"
    );
    for _ in 0..8 {
        let [x, z] = [dice.below(11), dice.below(9)].map(|it| it as i32 - 5);
        let (kind, team) = (dice.pick(&["Crate", "Sentry"]), 9 - dice.below(5) / 4);
        text += &format!(
            "[[modes.Melee.actors]]\nkind = '{kind}'\nposition = [{x}, 0, {z}]\nteam = {team}\n"
        );
    }
    merge(&mut rules, text.parse().unwrap());
    rules
}

#[test]
fn a_match_that_sleeps_and_mispredicts_is_the_one_in_which_nobody_sleeps() {
    let (mut slept, mut woken) = (0, 0);
    for_seeds(0..10, |seed| {
        let mut dozing = start(bake(&with_sleepers(generate(seed), seed)), seed);
        let (mut awake, mut history) = (dozing.clone(), History::new(&dozing, Frames(4)));
        while awake.frame().0 < FRAMES && !has_run_away(&awake) {
            let (frame, inputs) = (awake.frame(), pads(&awake, str::to_owned));
            // A state that comes from a snapshot has nobody asleep.
            awake.restore(&awake.snapshot()).unwrap();
            assert_eq!(awake.sleeping_bodies(), 0);
            if frame.0 % 5 == 0 {
                for _ in 0..4 {
                    dozing.step(&[]);
                    history.save(&mut dozing);
                }
                history.restore(&mut dozing, frame).unwrap();
            }
            let before = dozing.sleeping_bodies();
            for sim in [&mut awake, &mut dozing] {
                give_commands(sim, str::to_owned);
                sim.step(&inputs);
            }
            assert_eq!(dozing.outputs(), awake.outputs(), "frame {frame}");
            assert_eq!(history.save(&mut dozing), awake.checksum(), "frame {frame}");
            slept += before;
            woken += before.saturating_sub(dozing.sleeping_bodies());
        }
    });
    assert!(slept > 2000 && woken > 50, "{slept} frames of sleep, and {woken} wakings");
}
