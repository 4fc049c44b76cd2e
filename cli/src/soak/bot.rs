//! A bot that tries to reach every ability: it fights as the demo's bots do, and now and then enters
//! one of the rules' motions, holds a button, or mashes.

use std::collections::VecDeque;

use rollgas::math::{Num, RandomStream};
use rollgas::{ButtonId, Game, Pad, Player, View};

use crate::Bot;

/// The first bot's random stream, chosen to be far from those of the actors and the demo's bots.
const FIRST_STREAM: u64 = 0x50AC << 48;
/// Longer than any usual charge.
const CHARGE_FRAMES: usize = 70;

pub(super) struct SoakBot {
    player: Player,
    fighter: Bot,
    random: RandomStream,
    /// The pads of the next frames.
    plan: VecDeque<Pad>,
}

impl SoakBot {
    pub fn new(seed: u64, player: Player) -> Self {
        let random = RandomStream::new(seed, FIRST_STREAM + u64::from(player.0), 0);
        Self { player, fighter: Bot::new(seed, player), random, plan: VecDeque::new() }
    }

    pub fn pad<G: Game>(&mut self, view: View<'_, G>) -> Pad {
        let fighting = self.fighter.pad(view);
        if self.plan.is_empty() {
            match self.random.below(120) {
                0..=2 => self.enter_motion(view, fighting),
                3..=6 => self.mash(view, fighting, 1..8),
                7 => self.mash(view, fighting, 20..90),
                _ => {}
            }
        }
        self.plan.pop_front().unwrap_or(fighting)
    }

    fn pick<T: Clone>(&mut self, options: impl Iterator<Item = T>) -> Option<T> {
        let options: Vec<_> = options.collect();
        options.get(self.random.below(options.len() as u32) as usize).cloned()
    }

    fn with_any_button<G: Game>(&mut self, view: View<'_, G>, pad: Pad) -> Pad {
        self.pick(view.catalog().ids::<ButtonId>()).map_or(pad, |it| pad.holding(it))
    }

    /// Holds any direction, and one button or two.
    fn mash<G: Game>(&mut self, view: View<'_, G>, aim: Pad, frames: std::ops::Range<u32>) {
        let mut pad = toward(aim, 1 + self.random.below(9) as u8, false);
        for _ in 0..=self.random.below(4) / 3 {
            pad = self.with_any_button(view, pad);
        }
        let frames = frames.start + self.random.below(frames.end - frames.start);
        self.plan.extend(std::iter::repeat_n(pad, frames as usize));
    }

    fn enter_motion<G: Game>(&mut self, view: View<'_, G>, aim: Pad) {
        let Some(motion) = self.pick(view.catalog().rules().motions.values()) else { return };
        let body = view.player(self.player).and_then(|it| it.body());
        let faces_left = body.is_some_and(|it| it.facing.cos() < Num::ZERO);
        for (index, step) in motion.steps.iter().enumerate() {
            let direction = self.pick(step.0.iter().copied()).unwrap_or(5);
            let frames = if index == 0 && motion.charge.is_some() { CHARGE_FRAMES } else { 2 };
            self.plan.extend(std::iter::repeat_n(toward(aim, direction, faces_left), frames));
        }
        let last = self.plan.back().copied().unwrap_or(aim);
        let pressed = self.with_any_button(view, last);
        self.plan.extend([pressed; 2]);
    }
}

/// A pad with no buttons, and its stick in a direction of the numpad.
fn toward(mut pad: Pad, direction: u8, faces_left: bool) -> Pad {
    let [x, y] = [(direction - 1) % 3, (direction - 1) / 3].map(|it| 127 * (it as i8 - 1));
    pad.buttons = Default::default();
    pad.stick(if faces_left { -x } else { x }, y)
}
