//! Baking buttons, commands and motions.

use super::baker::Baker;
use crate::base::ids::ButtonId;
use crate::base::pad::Buttons;
use crate::data::catalog::{Command, Directions, MAX_STEPS, Motion};
use crate::data::rules::{self, OneOrMany};

const MAX_ALTERNATIVES: usize = 8;
const MAX_CHORD_WINDOW: usize = 30;

/// Every order in which a circle motion can be entered: from each step, in both directions.
fn turns(steps: &[Directions]) -> impl Iterator<Item = Vec<Directions>> {
    (0..steps.len()).flat_map(|start| {
        let forward = [&steps[start..], &steps[..start]].concat();
        [forward.iter().rev().copied().collect(), forward]
    })
}

impl<'r> Baker<'r> {
    /// Buttons keep the order written, since their positions are their bits in a pad.
    pub(super) fn declare_buttons(&mut self) {
        let game = &self.rules.game;
        self.at("game", |baker| {
            baker.too_many_definitions |=
                !baker.at_most("buttons", game.buttons.len(), Buttons::MAX);
            baker.list("buttons", &game.buttons, |baker, name| {
                baker.is_new_button(name).then(|| baker.names.intern::<ButtonId>(name))
            });
            baker.entries("aliases", &game.aliases, |baker, alias, name| {
                let button: ButtonId = baker.id(name)?;
                baker.is_new_button(alias).then(|| baker.names.alias(alias, button))
            });
        });
    }

    /// Checks a button's name. Input logs ignore letter case and join names with `|`, so names must
    /// be distinct under those rules.
    fn is_new_button(&mut self, name: &str) -> bool {
        let taken =
            self.names.known::<ButtonId>().any(|it| it.to_lowercase() == name.to_lowercase());
        if taken {
            self.error(format!("the button `{name}` is named twice"));
        } else if name.is_empty() || name.contains('|') || name.trim() != name {
            self.error(format!(
                "`{name}` cannot name a button: a name must not be empty, contain `|`, or start \
                 or end with a space"
            ));
        }
        !taken
    }

    pub(super) fn button(&mut self, key: &str, name: &'r Option<String>) -> Buttons {
        self.maybe_id::<ButtonId>(key, name).map(Buttons::from).unwrap_or_default()
    }

    pub(super) fn command(&mut self, command: &'r rules::Command) -> Command {
        let with = self.ids::<ButtonId>("with", &command.with).into_iter().map(Buttons::from);
        let window = self.frames_or("window", &command.window, 0);
        self.require(window == 0 || !command.with.is_empty(), "window", "`window` needs `with`");
        self.at_most("window", window as usize, MAX_CHORD_WINDOW);
        Command {
            window,
            negative_edge: command.negative_edge,
            priority: command.priority,
            motion: self.maybe_id("motion", &command.motion),
            direction: match command.direction.0.is_empty() {
                true => Directions::ANY,
                false => self.at("direction", |baker| baker.directions(&command.direction)),
            },
            with: with.fold(Buttons::default(), Buttons::union),
        }
    }

    pub(super) fn motion(&mut self, motion: &'r rules::Motion) -> Motion {
        self.at_most("alternatives", motion.alternatives.len(), MAX_ALTERNATIVES);
        let mut ways = vec![self.at("steps", |baker| baker.steps(&motion.steps))];
        ways.extend(
            self.list("alternatives", &motion.alternatives, |baker, it| Some(baker.steps(it))),
        );
        self.require(
            !motion.circle || motion.charge.is_none(),
            "circle",
            "a `circle` has no first step to `charge`, since it can start on any step",
        );
        if motion.circle {
            ways = ways.iter().take(MAX_ALTERNATIVES + 1).flat_map(|it| turns(it)).collect();
        }
        Motion {
            ways,
            window: self.frames_or("window", &motion.window, 11),
            strict: motion.strict,
            charge: self.frames_or("charge", &motion.charge, 0),
        }
    }

    fn steps(&mut self, steps: &'r [OneOrMany<u8>]) -> Vec<Directions> {
        if !(1..=MAX_STEPS).contains(&steps.len()) {
            self.error(format!("a motion needs from 1 to {MAX_STEPS} `steps`"));
        }
        let steps = &steps[..steps.len().min(MAX_STEPS)];
        self.items(steps, |baker, step| Some(baker.directions(step)))
    }

    fn directions(&mut self, directions: &OneOrMany<u8>) -> Directions {
        let on_numpad = |direction: &u8| (1..=9).contains(direction);
        if directions.0.is_empty() || !directions.0.iter().all(on_numpad) {
            self.error("directions are 1 to 9, as on a numpad: 2 is down and 6 is forward");
            return Directions::ANY;
        }
        Directions(directions.0.iter().fold(0, |bits, direction| bits | 1 << direction))
    }
}
