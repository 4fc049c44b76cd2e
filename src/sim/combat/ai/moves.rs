//! Which button an AI presses.

use super::Agent;
use crate::base::ids::{ActorId, ButtonId, Slot};
use crate::base::math::{Num, Vec3};
use crate::base::pad::Pad;
use crate::sim::combat::Combat;
use crate::sim::gas::Call;
use crate::state::{Body, Context, Mind, Playback};

/// How many seconds an idle AI waits to press the next button of a string before it gives up.
const STRING_PATIENCE: u32 = 2;

impl Combat<'_> {
    /// Presses the first usable move whose `chance` roll succeeds, or else picks one of those that
    /// have weights. Returns its index among the AI's moves.
    pub(super) fn press_move(
        &mut self,
        Agent { slot, ai, tactics }: Agent<'_>,
        enemy: ActorId,
        apart: Option<Vec3>,
        pad: &mut Pad,
    ) -> Option<usize> {
        let (context, distance) =
            (Context::between(self.state.id(slot), enemy), apart.map(Vec3::length_squared));
        let (mut chosen, mut total) = (None, Num::ZERO);
        for (index, choice) in tactics.moves.clone().map(|it| (it, &ai.moves[it])) {
            let fits = choice
                .within
                .is_none_or(|most| distance.is_some_and(|it| it <= most * most))
                && choice.beyond.is_none_or(|least| distance.is_some_and(|it| it >= least * least))
                && self.state.matches(slot, &choice.requires);
            if !fits {
                continue;
            }
            let chance = self.evaluate(&choice.chance, &Call::of(&context));
            if !self.comes_up(slot, chance)
                || self.reader().would_refuse(slot, choice.button, choice.hold)
            {
                continue;
            }
            let Some(weight) = &choice.weight else {
                chosen = Some(index);
                break;
            };
            // Reservoir sampling: each move replaces the choice with a probability of its weight
            // over the total so far.
            let weight = self.evaluate(weight, &Call::of(&context)).max(Num::ZERO);
            total += weight;
            if self.comes_up(slot, weight / total) {
                chosen = Some(index);
            }
        }
        chosen.inspect(|&it| self.press(slot, ai.moves[it].button, ai.moves[it].hold, pad))
    }

    pub(super) fn comes_up(&mut self, slot: Slot, chance: Num) -> bool {
        chance >= Num::ONE
            || (chance > Num::ZERO && self.draw(slot, |_, random| random.chance(chance)))
    }

    fn press(&mut self, slot: Slot, button: ButtonId, hold: u16, pad: &mut Pad) {
        *pad = pad.holding(button);
        self.edit_body(slot, |body| body.hold = hold);
    }

    fn patience(&self, slot: Slot) -> u32 {
        self.state
            .local_time(slot)
            .saturating_add(STRING_PATIENCE * u32::from(self.catalog.settings.tick_rate))
    }

    pub(super) fn start_string(
        &mut self,
        agent: Agent<'_>,
        mind: &mut Mind,
        chosen: Option<usize>,
    ) {
        if let Some(index) = chosen.filter(|&it| !agent.ai.moves[it].then.is_empty()) {
            (mind.string, mind.pressed, mind.string_ends) =
                (index as u16 + 1, 0, self.patience(agent.slot));
        }
    }

    /// Presses the next button of a string, once its ability can start.
    pub(super) fn continue_string(
        &mut self,
        Agent { slot, ai, .. }: Agent<'_>,
        mind: &mut Mind,
        pad: &mut Pad,
        may_press: bool,
    ) {
        let reader = self.reader();
        let buttons = ai.moves.get(usize::from(mind.string - 1)).map_or(&[][..], |it| &it.then);
        let is_busy = !may_press || self.state.has::<Playback>(slot);
        let goes_on = mind.enemy != ActorId::NONE
            && reader.body(slot).is_some_and(|it| !it.flags.has(Body::STUNNED))
            && (is_busy || self.state.local_time(slot) < mind.string_ends);
        let Some(&button) = buttons.get(usize::from(mind.pressed)).filter(|_| goes_on) else {
            (mind.string, mind.pressed, mind.string_ends) = (0, 0, 0);
            return;
        };
        let presses = may_press && !reader.would_refuse(slot, button, 1);
        if presses || is_busy {
            mind.string_ends = self.patience(slot);
        }
        if presses {
            mind.pressed += 1;
            self.press(slot, button, 1, pad);
        }
    }
}
