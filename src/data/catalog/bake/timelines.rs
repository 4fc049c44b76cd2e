//! Baking timelines.

use super::actions::ActionSite;
use super::baker::Baker;
use super::formulas::Scope;
use crate::data::catalog::{MAX_WINDOWS, Section, SectionEnd, Timeline, Window};
use crate::data::rules;

const MAX_SECTIONS: usize = 255;
const MAX_LENGTH: u16 = 60_000;

impl<'r> Baker<'r> {
    pub(super) fn timeline(&mut self, timeline: &'r rules::Timeline) -> Timeline {
        self.require(!timeline.sections.is_empty(), "sections", "a timeline needs `sections`");
        self.find_spanning_groups(timeline);
        let mut index = 0;
        let sections = match self.at_most("sections", timeline.sections.len(), MAX_SECTIONS) {
            true => &timeline.sections[..],
            false => &[],
        };
        Timeline {
            play_rate: self.maybe_value("play_rate", &timeline.play_rate, Scope::Repeatable),
            sections: self.list("sections", sections, |baker, section| {
                index += 1;
                Some(baker.section(timeline, section, index - 1))
            }),
        }
    }

    fn section(
        &mut self,
        timeline: &'r rules::Timeline,
        section: &'r rules::Section,
        index: u16,
    ) -> Section {
        self.refuse_based_on(&section.based_on);
        let earlier = &timeline.sections[..index.into()];
        self.require(
            section.name.is_empty() || earlier.iter().all(|it| it.name != section.name),
            "name",
            &format!("two sections are named `{}`", section.name),
        );
        let length = self.at("length", |baker| baker.period(&section.length)).unwrap_or(1);
        self.at_most("length", length as usize, MAX_LENGTH.into());
        let length = length.min(MAX_LENGTH.into()) as u16;
        self.at_most("windows", section.windows.len(), MAX_WINDOWS);
        let mut actions = self.list("actions", &section.actions, |baker, action| {
            let frame = action.frame.filter(|frame| (1..=length).contains(frame));
            let message =
                format!("an action needs a `frame`, from 1 to the section's length of {length}");
            baker.require(frame.is_some(), "frame", &message);
            let action = baker.action(action, ActionSite::Frame(timeline));
            Some((frame?, action?))
        });
        actions.sort_by_key(|(frame, _)| *frame);
        let then = self.optional("then", &section.then, |baker, then| match then.as_str() {
            "end" => Some(SectionEnd::End),
            "hold" => Some(SectionEnd::Hold),
            "loop" => Some(SectionEnd::Play(index)),
            name => baker.section_index(timeline, name).map(SectionEnd::Play),
        });
        Section {
            name: section.name.clone(),
            animation: section.animation.as_ref().unwrap_or(&section.name).clone(),
            length,
            then: then.unwrap_or(SectionEnd::End),
            combo: self
                .optional("combo", &section.combo, |baker, name| {
                    baker.section_index(timeline, name)
                })
                .unwrap_or((index + 1) % timeline.sections.len() as u16),
            branches: self.entries("branches", &section.branches, |baker, button, name| {
                let (button, section) = (baker.id(button), baker.section_index(timeline, name));
                Some((button?, section?))
            }),
            windows: self.list("windows", &section.windows, |baker, window| {
                let tags = baker.ids("tags", &window.tags);
                Some(Window {
                    frames: baker.frame_range(window.frames)?,
                    tags,
                    on: window.on.clone(),
                })
            }),
            actions,
            moves: self.section_combat(timeline, section, length),
        }
    }
}
