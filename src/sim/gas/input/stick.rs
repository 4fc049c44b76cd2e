//! The stick: direction keys, numpad directions and motions.

use crate::base::ids::Slot;
use crate::base::pad::{Buttons, Pad};
use crate::data::catalog::{Command, Motion};
use crate::data::rules::Socd;
use crate::sim::gas::{Gas, Reader};
use crate::state::{Actor, Press, STICK_HISTORY, StickMove};

impl Gas<'_> {
    #[inline(always)]
    pub fn set_pad(&mut self, slot: Slot, mut pad: Pad) {
        let (settings, actor) = (&self.catalog.settings, self.state.actor(slot));
        if pad.keys != 0 {
            [pad.move_x, pad.move_y] = stick_of_keys(settings.socd, pad.keys, actor);
        }
        if actor.pad != pad {
            self.write().actor_mut(slot).pad = pad;
        }
    }

    /// Adds this frame to the stick history. Directions are kept as on screen and mirrored when
    /// read, so that a motion survives a turn.
    pub(super) fn record_stick(&mut self, slot: Slot, pressed: Buttons) {
        let direction = self.reader().screen_direction(slot).into();
        let new = StickMove { since: self.state.local_time(slot), held_for: 1, direction, pressed };
        match self.write().rows_mut::<StickMove>(slot) {
            [.., last] if last.direction == direction => {
                last.held_for = last.held_for.saturating_add(1);
                last.pressed = last.pressed.union(pressed);
            }
            history if history.len() >= STICK_HISTORY => {
                history[0] = new;
                history.rotate_left(1);
            }
            _ => self.write().push(slot, new),
        }
    }
}

#[inline(never)]
fn stick_of_keys(socd: Socd, keys: u8, actor: &Actor) -> [i8; 2] {
    let (old, forward) = (actor.pad, if actor.flags.has(Actor::FACES_LEFT) { -127 } else { 127 });
    [
        resolve_socd(socd, keys, (old.keys, old.move_x), forward),
        resolve_socd(socd, keys >> 2, (old.keys >> 2, old.move_y), 127),
    ]
}

/// One axis from its two keys, which are the low bits of `keys`: negative, then positive.
fn resolve_socd(socd: Socd, keys: u8, (old_keys, old_value): (u8, i8), favoured: i8) -> i8 {
    match (keys & 3, socd) {
        (0, _) | (3, Socd::Neutral) => 0,
        (1, _) => -127,
        (2, _) => 127,
        (_, Socd::ForwardUp) => favoured,
        (_, Socd::Last) if old_keys & 3 != 3 => old_value.saturating_neg(),
        _ => old_value,
    }
}

impl<'a> Reader<'a> {
    /// The stick in numpad notation, with 6 to the right.
    fn screen_direction(self, slot: Slot) -> u8 {
        let pad = self.state.actor(slot).pad;
        let side = |axis: i8| match axis.unsigned_abs() >= self.catalog.settings.stick_threshold {
            true => axis.signum(),
            false => 0,
        };
        (5 + side(pad.move_x) + 3 * side(pad.move_y)).unsigned_abs()
    }

    fn relative_to_facing(self, slot: Slot, direction: u8) -> u8 {
        match (self.state.actor(slot).flags.has(Actor::FACES_LEFT), direction) {
            (true, 1 | 4 | 7) => direction + 2,
            (true, 3 | 6 | 9) => direction - 2,
            _ => direction,
        }
    }

    /// The stick's history up to the latest buffered press of `buttons`, and the time of that
    /// press. With none, up to now.
    fn stick_at_press(self, slot: Slot, buttons: Buttons) -> (&'a [StickMove], u32) {
        let history = self.state.rows::<StickMove>(slot);
        if buttons.is_empty() {
            return (history, self.state.local_time(slot));
        }
        let press =
            self.state.rows::<Press>(slot).iter().rfind(|it| it.buttons.intersects(buttons));
        let place = || history.iter().rposition(|it| it.pressed.intersects(buttons));
        match press.and_then(|press| Some((press, place()?))) {
            Some((press, place)) => (&history[..=place], press.time),
            None => (history, self.state.local_time(slot)),
        }
    }

    /// Whether the stick matches a command, judged at the time of the buffered press. A motion with
    /// no button to end it counts only for as long as a press would be buffered.
    pub(super) fn stick_matches(self, slot: Slot, command: &Command, buttons: Buttons) -> bool {
        let (history, time) = self.stick_at_press(slot, buttons);
        let direction =
            history.last().map_or(5, |it| self.relative_to_facing(slot, it.direction as u8));
        command.direction.contains(direction)
            && command.motion.is_none_or(|motion| {
                let motion = &self.catalog.motions[motion];
                let buffer = self.catalog.settings.input_buffer;
                let last_step_window = if buttons.is_empty() { buffer } else { motion.window };
                self.matches_motion(slot, motion, (history, time), last_step_window)
            })
    }

    /// Finds the motion's steps in the history, last to first, each as late as it can be.
    fn matches_motion(
        self,
        slot: Slot,
        motion: &Motion,
        (mut history, now): (&[StickMove], u32),
        last_step_window: u32,
    ) -> bool {
        // When the step after this one was entered, and when the latest move in `history` ended.
        let (mut next_entered, mut history_ends) = (now, now);
        for (index, step) in motion.steps.iter().enumerate().rev() {
            let fits =
                |it: &StickMove| step.contains(self.relative_to_facing(slot, it.direction as u8));
            let (is_first, is_last) = (index == 0, index + 1 == motion.steps.len());
            let window = if is_last { last_step_window } else { motion.window };
            let is_recent =
                |it: &&StickMove| is_first || next_entered.saturating_sub(it.since) <= window;
            let Some(later) = history.iter().rev().take_while(is_recent).position(fits) else {
                return false;
            };
            let place = history.len() - 1 - later;
            let left = history.get(place + 1).map_or(history_ends, |it| it.since);
            let entered = history[place].since;
            // The first step may have been held for any time, unless the motion is strict.
            let from = if is_first && !is_last && !motion.strict { left } else { entered };
            let charged = || {
                history[..=place]
                    .iter()
                    .rev()
                    .take_while(|it| fits(it))
                    .map(|it| it.held_for)
                    .fold(0, u32::saturating_add)
            };
            if next_entered.saturating_sub(from) > window
                || (motion.strict && place + 1 != history.len())
                || (is_first && charged() < motion.charge)
            {
                return false;
            }
            (history, next_entered, history_ends) = (&history[..place], entered, entered);
        }
        true
    }
}
