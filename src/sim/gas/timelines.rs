//! Plays timelines.
//!
//! On each frame a timeline advances through its section by its play rate, so it may cover several
//! of the section's frames, or part of one. That range is a *stretch*. A window, an action or a hit
//! is never skipped at any rate, because it counts in a stretch that touches its frames.

use bytemuck::Zeroable;

use crate::base::ids::{Slot, TimelineId};
use crate::base::math::{Num, Vec3};
use crate::data::catalog::{
    AbilityVerb, CombatVerb, FrameRange, PLAY_RATES, Section, SectionEnd, Tables, Verb,
};
use crate::data::rules::Signal;
use crate::sim::gas::{Call, Gas};
use crate::sim::outputs::{EndReason, Output};
use crate::state::{Execution, Flags, Grant, Playback, Victim};

/// How far root motion may carry a `hit` action from where it would be at a rate of 1.
const MAX_DRIFT: Num = Num::ratio(1, 4);

impl Tables {
    #[inline]
    pub fn section(&self, playback: &Playback) -> &Section {
        &self.timelines[playback.timeline].sections[usize::from(playback.section)]
    }
}

impl Section {
    /// The frame at which a stretch must stop early, if there is one. In a step, actions run before
    /// the body moves and before hits are collected, so a stretch of several frames could run them
    /// out of order.
    #[inline]
    fn cut(&self, stretch: FrameRange) -> Option<u16> {
        if stretch.first >= stretch.last {
            return None;
        }
        let mut due = self.actions.iter().filter(|(frame, _)| stretch.contains(*frame));
        due.find_map(|&(frame, ref action)| {
            let stops = match action.verb {
                // Hits and root motion that come before an `end` must still happen.
                Verb::Ability(AbilityVerb::End | AbilityVerb::Abort) => {
                    let earlier = FrameRange { last: frame - 1, ..stretch };
                    let matters = frame > stretch.first
                        && (self.moves.hits.iter().any(|it| it.0.overlaps(earlier))
                            || self.moves.root_over(earlier) != Vec3::ZERO);
                    return matters.then_some(earlier.last);
                }
                // Frames that come after a `jump` must not be played.
                Verb::Ability(AbilityVerb::Jump(_)) => true,
                // A named hit starts from where the body ends up.
                Verb::Combat(CombatVerb::Hit { .. }) => {
                    let later = FrameRange { first: frame + 1, ..stretch };
                    self.moves.root_over(later).length() > MAX_DRIFT
                }
                _ => false,
            };
            (stops && frame < stretch.last).then_some(frame)
        })
    }
}

impl Gas<'_> {
    /// Starts a timeline. Its first frame is played later in this step, with the other timelines'
    /// actions.
    pub fn start_timeline(
        &mut self,
        slot: Slot,
        execution: &Execution,
        timeline: TimelineId,
        section: u16,
    ) {
        if let Some(other) = self.state.row::<Playback>(slot, 0) {
            self.end(slot, other.execution, EndReason::Interrupted);
        }
        let playback = Playback {
            execution: execution.serial,
            timeline,
            section,
            jump: section + 1,
            ..Playback::zeroed()
        };
        self.write().push(slot, playback);
        self.set_next_section(slot, execution, self.catalog.section(&playback).combo);
    }

    /// Asks for a jump to another section. The jump waits for the next chance, so that this frame's
    /// hits still land.
    pub fn jump(&mut self, slot: Slot, execution: &Execution, section: u16) {
        let timeline = self.catalog.abilities[execution.ability].timeline;
        match (self.write().rows_mut::<Playback>(slot).first_mut(), timeline) {
            (Some(playback), _) if playback.execution == execution.serial => {
                playback.jump = section + 1
            }
            (None, Some(timeline)) => self.start_timeline(slot, execution, timeline, section),
            _ => {}
        }
    }

    pub fn stop_timeline(&mut self, slot: Slot, execution: &Execution, keeps_combo: bool) {
        if let Some(playback) =
            self.state.find(slot, |it: &Playback| it.execution == execution.serial)
        {
            self.write().clear::<Playback>(slot);
            self.switch_windows(slot, self.catalog.section(&playback), playback.windows, false);
        }
        if !keeps_combo {
            self.set_next_section(slot, execution, 0);
        }
    }

    fn set_next_section(&mut self, slot: Slot, execution: &Execution, next_section: u16) {
        if let Some(grant) = self.state.find(slot, |it: &Grant| it.serial == execution.grant)
            && grant.next_section != next_section
        {
            self.store_grant(slot, Grant { next_section, ..grant });
        }
    }

    /// Moves a running timeline to its next frame, or finishes its section.
    #[inline]
    pub fn advance_timeline(&mut self, slot: Slot) {
        let frozen = self.state.actor(slot).clock.is_frozen(self.state.now());
        let Some(playback) = self.write().rows_mut::<Playback>(slot).first_mut() else { return };
        playback.flags.set(Playback::MOVED, false);
        if frozen || playback.jump != 0 {
            return;
        }
        let playback = *playback;
        if playback.position < u32::from(self.catalog.section(&playback).length) * Playback::UNIT {
            self.move_on(slot, playback, 0);
        } else {
            self.finish_section(slot, playback);
        }
    }

    fn finish_section(&mut self, slot: Slot, playback: Playback) {
        if !playback.flags.has(Playback::FINISHED) {
            self.store_playback(
                slot,
                Playback { flags: playback.flags.with(Playback::FINISHED, true), ..playback },
            );
            self.wake_on_signal(slot, Some(playback.execution), Signal::TimelineEnd);
        }
        // A wait may have ended the ability, or chosen what comes next.
        let Some(playback) = self.state.find(slot, |it: &Playback| it.jump == 0) else { return };
        let Some(execution) = self.state.execution(slot, playback.execution) else { return };
        match self.catalog.section(&playback).then {
            SectionEnd::Hold => self.move_on(slot, playback, 0),
            SectionEnd::Play(section) => {
                // What the last stride had left over goes on, so that a loop keeps its rate.
                let used = playback.position.saturating_sub(playback.before);
                let spare = self.stride(slot, &playback).saturating_sub(used);
                self.enter_section(slot, playback, section, spare)
            }
            SectionEnd::End if self.catalog.abilities[execution.ability].duration.is_some() => {
                self.stop_timeline(slot, &execution, false);
                self.recompute(self.state.id(slot));
            }
            SectionEnd::End => self.end(slot, execution.serial, EndReason::Completed),
        }
    }

    /// Opens the first frame's windows of a timeline that has just started. Its actions wait.
    pub fn open_new_timeline(&mut self, slot: Slot) {
        if let Some(playback) =
            self.state.find(slot, |it: &Playback| it.jump != 0 && it.position == 0)
        {
            self.enter_section(slot, playback, playback.jump - 1, 0);
        }
    }

    /// Starts the section that is waiting to start, then runs this frame's actions.
    pub fn play_timeline(&mut self, slot: Slot) {
        let frozen = self.state.actor(slot).clock.is_frozen(self.state.now());
        // A jump waits for a freeze to end; a new timeline, such as a death, does not.
        if let Some(playback) =
            self.state.find(slot, |it: &Playback| it.jump != 0 && (!frozen || it.position == 0))
        {
            self.enter_section(slot, playback, playback.jump - 1, 0);
        }
        let Some(playback) = self.state.find(slot, |it: &Playback| it.flags.has(Playback::MOVED))
        else {
            return;
        };
        let entered = playback.entered();
        let due = self
            .catalog
            .section(&playback)
            .actions
            .iter()
            .filter(|(frame, _)| entered.contains(*frame));
        self.run_ability_actions(slot, playback.execution, due.map(|(_, action)| action));
    }

    fn enter_section(&mut self, slot: Slot, old: Playback, section: u16, spare: u32) {
        let Some(execution) = self.state.execution(slot, old.execution) else { return };
        let active = self.catalog.section(&old).moves.active;
        let was_active = old.flags.has(Playback::WAS_ACTIVE)
            || active.is_some_and(|it| old.position > 0 && it.first <= old.frame());
        let playback = Playback {
            section,
            jump: 0,
            before: 0,
            position: 0,
            windows: 0,
            flags: Flags::default().with(Playback::WAS_ACTIVE, was_active),
            ..old
        };
        if self.state.has::<Victim>(slot) {
            let timeline = &self.catalog.timelines[old.timeline];
            let goes_on = old.position > 0
                && self.scratch.allows(timeline.sections.len())
                && !timeline.is_loop(old.section, section);
            self.host.reset_victims(self, slot, goes_on);
        }
        let actor = self.state.id(slot);
        self.emit(Output::Section {
            actor,
            ability: execution.ability,
            timeline: old.timeline,
            section,
        });
        self.set_next_section(slot, &execution, self.catalog.section(&playback).combo);
        // The new windows open first, so that a tag which both sections give is never lost.
        self.move_on(slot, playback, spare);
        self.switch_windows(slot, self.catalog.section(&old), old.windows, false);
        self.recompute(actor);
    }

    /// How far the play rate takes a timeline on one frame.
    #[inline]
    fn stride(&self, slot: Slot, playback: &Playback) -> u32 {
        let rate = self.reader().play_rate(slot, playback);
        (rate * Num::from_count(Playback::UNIT)).share_at(self.state.local_time(slot))
    }

    fn move_on(&mut self, slot: Slot, mut playback: Playback, spare: u32) {
        let end = u32::from(self.catalog.section(&playback).length) * Playback::UNIT;
        let stride = self.stride(slot, &playback) + spare;
        playback.before = playback.position;
        playback.position = end.min(playback.position.saturating_add(stride));
        if let Some(frame) = self.catalog.section(&playback).cut(playback.entered()) {
            playback.position = u32::from(frame) * Playback::UNIT;
        }
        playback.flags.set(Playback::MOVED, true);
        self.update_windows(slot, playback);
    }

    /// Notes that the playing section has landed or been blocked, which can open its windows.
    pub fn note_contact(&mut self, slot: Slot, execution: crate::base::ids::Serial, blocked: bool) {
        if let Some(mut playback) =
            self.state.find(slot, |it: &Playback| it.execution == execution && it.position > 0)
        {
            playback.flags.set(if blocked { Playback::BLOCKED } else { Playback::HIT }, true);
            self.update_windows(slot, playback);
        }
    }

    fn update_windows(&mut self, slot: Slot, playback: Playback) {
        let section = self.catalog.section(&playback);
        let open = playback.open_windows(section);
        self.store_playback(slot, Playback { windows: open, ..playback });
        if open != playback.windows {
            self.switch_windows(slot, section, open & !playback.windows, true);
            self.switch_windows(slot, section, playback.windows & !open, false);
            self.recompute(self.state.id(slot));
        }
    }

    fn switch_windows(&mut self, slot: Slot, section: &Section, which: u32, open: bool) {
        for (_, window) in
            section.windows.iter().enumerate().filter(|(index, _)| which >> index & 1 == 1)
        {
            match open {
                true => self.add_tags(slot, &window.tags),
                false => self.remove_tags(slot, &window.tags),
            }
        }
    }

    fn store_playback(&mut self, slot: Slot, playback: Playback) {
        self.write().rows_mut(slot).fill(playback);
    }
}

impl crate::sim::gas::Reader<'_> {
    pub fn play_rate(self, slot: Slot, playback: &Playback) -> Num {
        let Some(formula) = &self.catalog.timelines[playback.timeline].play_rate else {
            return Num::ONE;
        };
        let context = self
            .state
            .execution(slot, playback.execution)
            .map(|it| self.execution_context(slot, &it));
        context.map_or(Num::ONE, |context| {
            self.finite(formula, &Call::of(&context))
                .unwrap_or(Num::ONE)
                .clamp(*PLAY_RATES.start(), *PLAY_RATES.end())
        })
    }
}
