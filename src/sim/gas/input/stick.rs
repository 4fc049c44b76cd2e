//! The stick: direction keys, numpad directions and motions.

use bytemuck::must_cast;

use crate::base::ids::Slot;
use crate::base::pad::{Buttons, Pad};
use crate::data::catalog::{Command, Directions, Motion};
use crate::data::rules::Socd;
use crate::sim::gas::{Gas, Reader};
use crate::state::{Actor, Flags, Press, STICK_HISTORY, StickMove};

impl Gas<'_> {
    #[inline(always)]
    pub fn set_pad(&mut self, slot: Slot, mut pad: Pad) {
        let (settings, actor) = (&self.catalog.settings, self.state.actor(slot));
        if pad.keys != 0 {
            [pad.move_x, pad.move_y] = stick_of_keys(settings.socd, pad.keys, actor);
        }
        // This runs for every actor on every frame, and takes one branch where `!=` takes seven.
        let (old, new): ([u32; 3], [u32; 3]) = (must_cast(actor.pad), must_cast(pad));
        if (old[0] ^ new[0]) | (old[1] ^ new[1]) | (old[2] ^ new[2]) != 0 {
            self.write().actor_mut(slot).pad = pad;
        }
    }

    /// Adds this frame to the stick history. Directions are kept as on screen and mirrored when
    /// read, so that a motion survives a turn.
    pub(super) fn record_stick(&mut self, slot: Slot, pressed: Buttons) {
        let direction = self.reader().screen_direction(slot).into();
        let new = StickMove {
            since: self.state.local_time(slot),
            held_for: 1,
            direction,
            pressed,
            flags: Flags::default(),
        };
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

    /// Uses up what a command that has started took from the stick.
    pub(super) fn spend_stick(&mut self, slot: Slot, command: &Command, buttons: Buttons) {
        let entered = self.reader().stick_at_press(slot, buttons);
        let (count, mirrored) = (entered.history.len(), entered.mirrored);
        let motion = command.motion.map(|it| &self.catalog.motions[it]);
        let spent = match (buttons.is_empty(), motion) {
            (true, _) => StickMove::SPENT_ALONE,
            (false, Some(_)) => StickMove::SPENT,
            (false, None) => return,
        };
        let charged = motion.filter(|it| it.charge > 0).into_iter();
        let charged = charged.flat_map(|it| &it.ways).filter_map(|it| it.first());
        for entry in &mut self.write().rows_mut::<StickMove>(slot)[..count] {
            entry.flags.set(spent, true);
            if charged.clone().any(|&step| entry.fits(step, mirrored)) {
                entry.held_for = 0;
            }
        }
    }

    /// Lets a direction that is still held start a command again, as when a jump has landed.
    pub fn renew_stick(&mut self, slot: Slot) {
        if self.state.has::<StickMove>(slot) {
            let history = self.write().rows_mut::<StickMove>(slot);
            history
                .last_mut()
                .into_iter()
                .for_each(|it| it.flags.set(StickMove::SPENT_ALONE, false));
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
    /// Which way one axis of a stick is held: -1, 0 or 1.
    #[inline]
    pub fn axis_sign(self, axis: i8) -> i8 {
        if axis.unsigned_abs() >= self.catalog.settings.stick_threshold { axis.signum() } else { 0 }
    }

    /// The stick in numpad notation, with 6 to the right.
    fn screen_direction(self, slot: Slot) -> u8 {
        let pad = self.state.actor(slot).pad;
        (5 + self.axis_sign(pad.move_x) + 3 * self.axis_sign(pad.move_y)).unsigned_abs()
    }

    /// The stick as it was at the latest buffered press of `buttons`; with none, as it is now.
    #[inline]
    fn stick_at_press(self, slot: Slot, buttons: Buttons) -> EnteredStick<'a> {
        let history = self.state.rows::<StickMove>(slot);
        let mirrored = self.state.actor(slot).flags.has(Actor::FACES_LEFT);
        let now = EnteredStick { history, time: self.state.local_time(slot), mirrored };
        if buttons.is_empty() {
            return now;
        }
        let press =
            self.state.rows::<Press>(slot).iter().rfind(|it| it.buttons.intersects(buttons));
        let place = || history.iter().rposition(|it| it.pressed.intersects(buttons));
        press.and_then(|press| Some((press, place()?))).map_or(now, |(press, place)| EnteredStick {
            history: &history[..=place],
            time: press.time,
            mirrored: mirrored != press.flags.has(Press::TURNED),
        })
    }

    /// Whether the stick matches a command, judged at the time of the buffered press. A motion with
    /// no button to end it counts only for as long as a press would be buffered. A command that
    /// `repeats` while it is held takes no notice of what has been spent.
    pub(super) fn stick_matches(
        self,
        slot: Slot,
        command: &Command,
        buttons: Buttons,
        repeats: bool,
    ) -> bool {
        let stick = self.stick_at_press(slot, buttons);
        let spent = Flags::default().with(StickMove::SPENT_ALONE, buttons.is_empty() && !repeats);
        let points_right_way = match stick.history.last() {
            Some(last) => last.fits(command.direction, stick.mirrored) && !last.flags.has(spent),
            None => command.direction.contains(5),
        };
        points_right_way
            && command.motion.is_none_or(|motion| {
                let motion = &self.catalog.motions[motion];
                let buffer =
                    self.catalog.settings.input_buffer.max(self.has_just_thawed(slot).into());
                let last_step_window = if buttons.is_empty() { buffer } else { motion.window };
                let spent = spent.with(StickMove::SPENT, !repeats);
                motion
                    .ways
                    .iter()
                    .any(|steps| stick.has_made(motion, steps, last_step_window, spent))
            })
    }
}

impl StickMove {
    #[inline]
    fn fits(&self, directions: Directions, mirrored: bool) -> bool {
        directions.contains(Directions::mirror_if(self.direction as u8, mirrored))
    }
}

/// The stick's history up to some time, and whether its actor faced left then.
#[derive(Clone, Copy)]
struct EnteredStick<'a> {
    history: &'a [StickMove],
    time: u32,
    mirrored: bool,
}

impl EnteredStick<'_> {
    /// The entries up to `place`, latest first, for as long as the stick stayed within one step.
    fn slide(&self, place: usize, step: Directions) -> impl Iterator<Item = &StickMove> {
        self.history[..=place].iter().rev().take_while(move |it| it.fits(step, self.mirrored))
    }

    /// Whether the history holds the motion's steps in time, ending on an entry that is not
    /// `spent`. It may start with the end of a spent motion, as a super does after a fireball.
    ///
    /// This goes from the last step to the first. For each it finds every entry that could be that
    /// step, given the entries that could be the next.
    fn has_made(
        &self,
        motion: &Motion,
        steps: &[Directions],
        last_step_window: u32,
        spent: Flags,
    ) -> bool {
        let history = self.history;
        // One bit for each entry. The bit after the last stands for the press.
        let mut later = 1_u32 << history.len();
        let is_spent = |place: usize| history.get(place).is_some_and(|it| it.flags.has(spent));
        let spent_end = (0..history.len()).rfind(|&it| is_spent(it) && history[it].direction != 5);
        for (index, &step) in steps.iter().enumerate().rev() {
            let (is_first, is_last) = (index == 0, index + 1 == steps.len());
            let window = if is_last { last_step_window } else { motion.window };
            let since = |place: usize| history.get(place).map_or(self.time, |it| it.since);
            let (mut found, mut next, mut goes_on_spent) = (0, None, false);
            for place in (0..later.ilog2() as usize).rev() {
                if later >> (place + 1) & 1 == 1 {
                    next = Some(since(place + 1));
                    goes_on_spent = is_spent(place + 1);
                }
                // The first step may have been held for any time, unless the motion is strict.
                let from = since(place + usize::from(is_first && !is_last && !motion.strict));
                let fits = history[place].fits(step, self.mirrored);
                if (motion.strict && !fits)
                    || next.is_none_or(|it| it.saturating_sub(from) > window)
                {
                    if later.trailing_zeros() as usize > place {
                        break;
                    }
                    next = None;
                    continue;
                }
                let charge =
                    || self.slide(place, step).map(|it| it.held_for).fold(0, u32::saturating_add);
                let is_possible = fits
                    && (goes_on_spent || Some(place) >= spent_end)
                    && !(is_last && self.slide(place, step).any(|it| it.flags.has(spent)))
                    && !(is_first && charge() < motion.charge);
                found |= u32::from(is_possible) << place;
            }
            if found == 0 {
                return false;
            }
            later = found;
        }
        true
    }
}
