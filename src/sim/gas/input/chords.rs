//! Chords, which are several buttons pressed together, and negative edge, where a release counts as
//! a press.

use bytemuck::Zeroable;

use crate::base::ids::Slot;
use crate::base::pad::Buttons;
use crate::data::catalog::Command;
use crate::sim::gas::{Gas, Reader};
use crate::state::{Grant, Press, StickMove};

/// All the buttons of an actor's chords, and the longest of their windows.
#[derive(Clone, Copy, Default)]
pub(super) struct Chords {
    pub buttons: Buttons,
    pub window: u32,
}

impl Command {
    pub(super) fn buttons(&self, grant: &Grant) -> Buttons {
        grant.input.get().map_or(self.with, |button| self.with.union(button.into()))
    }
}

impl<'a> Reader<'a> {
    /// Each command that an actor has, with its buttons.
    fn commands(self, slot: Slot) -> impl Iterator<Item = (&'a Command, Buttons)> {
        self.state.rows::<Grant>(slot).iter().filter(|it| it.is_usable()).filter_map(move |grant| {
            let command = self.catalog.abilities[grant.ability].command.as_ref()?;
            Some((command, command.buttons(grant)))
        })
    }

    #[inline]
    pub(super) fn chords(self, slot: Slot) -> Chords {
        let is_pressing =
            || !self.state.actor(slot).pressed.is_empty() || self.state.has::<Press>(slot);
        if !(self.catalog.uses.chords && is_pressing()) {
            return Chords::default();
        }
        self.commands(slot).filter(|it| it.0.window > 0).fold(
            Chords::default(),
            |all, (command, buttons)| Chords {
                buttons: all.buttons.union(buttons),
                window: all.window.max(command.window),
            },
        )
    }

    fn presses_of(self, slot: Slot, buttons: Buttons) -> impl Iterator<Item = &'a Press> + Clone {
        let presses = self.state.rows::<Press>(slot).iter();
        presses.filter(move |it| it.buttons.intersects(buttons) && !it.flags.has(Press::RELEASE))
    }

    /// Whether all of these buttons are in the buffer, and went down within `window` of each other.
    pub(super) fn is_chord_entered(self, slot: Slot, buttons: Buttons, window: u32) -> bool {
        let times = self.presses_of(slot, buttons).map(|it| u32::from(it.age));
        times.clone().count() == buttons.each().count()
            && times
                .clone()
                .max()
                .zip(times.min())
                .is_some_and(|(last, first)| last - first <= window)
    }

    /// The presses that may yet become a chord, and so start nothing for now.
    #[inline(never)]
    pub(super) fn awaiting_chord(self, slot: Slot) -> Buttons {
        let (mut waiting, mut entered) = (Buttons::default(), Buttons::default());
        for (command, buttons) in self.commands(slot).filter(|it| it.0.window > 0) {
            if self.is_chord_entered(slot, buttons, command.window) {
                entered = entered.union(buttons);
            }
            let is_young = |it: &&Press| u32::from(it.age) < command.window;
            waiting = self
                .presses_of(slot, buttons)
                .filter(is_young)
                .fold(waiting, |all, it| all.union(it.buttons));
        }
        waiting.without(entered)
    }
}

impl Gas<'_> {
    /// Buffers the releases that some command takes for a press, and gives all that are in the
    /// buffer. A press that is still there stays as it is.
    pub(super) fn buffer_releases(&mut self, slot: Slot, let_go: Buttons) -> Buttons {
        let time = self.state.local_time(slot);
        for buttons in let_go.each() {
            let is_wanted = self
                .reader()
                .commands(slot)
                .any(|it| it.0.negative_edge && it.1.intersects(buttons));
            if is_wanted && self.state.find(slot, |it: &Press| it.buttons == buttons).is_none() {
                self.write()
                    .push(slot, Press { time, buttons, flags: Press::RELEASE, ..Press::zeroed() });
                if let Some(stick) = self.write().rows_mut::<StickMove>(slot).last_mut() {
                    stick.pressed = stick.pressed.union(buttons);
                }
            }
        }
        let releases =
            self.state.rows::<Press>(slot).iter().filter(|it| it.flags.has(Press::RELEASE));
        releases.fold(Buttons::default(), |all, it| all.union(it.buttons))
    }
}
