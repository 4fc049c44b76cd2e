//! Baking what abilities wait for, and what triggers them.

use super::actions::ActionSite;
use super::baker::{Baker, MAX_DEFINITIONS};
use super::formulas::Scope;
use crate::base::math::Num;
use crate::data::catalog::{
    Ability, AbilityVerb, DurationPolicy, Formula, MAX_WAITS, Trigger, Verb, Wait, WaitCondition,
};
use crate::data::rules::{self, Commit, Signal};

impl<'r> Baker<'r> {
    pub(super) fn declare_waits(&mut self) {
        let waits = self.rules.abilities.values().flat_map(|ability| &ability.waits);
        for name in waits.filter_map(|wait| wait.name.as_deref()) {
            let next = self.wait_names.len() as u16;
            self.wait_names.entry(name).or_insert(next);
        }
        self.too_many_definitions |= !self.at_most("waits", self.wait_names.len(), MAX_DEFINITIONS);
    }

    pub(super) fn waits(&mut self, ability: &'r rules::Ability, site: ActionSite<'r>) -> Vec<Wait> {
        let on_confirm = |signal, verb| {
            (ability.commit == Commit::OnConfirm).then(|| Wait {
                name: None,
                until: WaitCondition::Signal(signal),
                button: None,
                repeat: false,
                until_commit: true,
                actions: vec![Verb::Ability(verb).into()],
            })
        };
        self.at_most("waits", ability.waits.len(), MAX_WAITS);
        let own = self.list("waits", &ability.waits, |baker, wait| {
            baker.require(
                wait.on != Some(Signal::TimelineEnd) || ability.timeline.is_some(),
                "on",
                "`timeline_end` needs a `timeline`",
            );
            baker.wait(wait, site)
        });
        // The commit comes first and the abort last, so that the ability's authored confirm waits
        // run after it has paid, and its cancel waits while it is still running.
        let commit = on_confirm(Signal::Confirm, AbilityVerb::Commit);
        commit
            .into_iter()
            .chain(own)
            .chain(on_confirm(Signal::Cancel, AbilityVerb::Abort))
            .collect()
    }

    /// Reports a `wait` action that names another ability's wait.
    pub(super) fn check_wait_names(&mut self, ability: &Ability) {
        for action in ability.actions() {
            if let Verb::Ability(AbilityVerb::Wait(id)) = action.verb
                && !ability.waits.iter().any(|wait| wait.name == Some(id))
                && let Some((name, _)) = self.wait_names.iter().find(|it| *it.1 == id)
            {
                self.error(format!(
                    "the wait `{name}` belongs to another ability; an ability can start only its \
                     own waits"
                ));
            }
        }
    }

    /// Reports a delay that could never fire because the ability ends first.
    pub(super) fn check_delays(&mut self, ability: &Ability) {
        let Some(DurationPolicy::Frames(Formula::Constant(duration))) = ability.duration else {
            return;
        };
        for wait in &ability.waits {
            if let WaitCondition::Delay(Formula::Constant(delay)) = wait.until {
                let message = format!(
                    "a `delay` of {delay} frames never fires, because the ability's `duration` is \
                     {duration}; shorten the delay, or use `on_end`"
                );
                self.require(delay < duration, "waits", &message);
            }
        }
    }

    fn wait(&mut self, wait: &'r rules::Wait, site: ActionSite<'r>) -> Option<Wait> {
        let has_threshold = wait.at_least.is_some() || wait.at_most.is_some();
        if has_threshold != wait.attribute.is_some() {
            self.error("`attribute` goes with `at_least`, `at_most` or both");
        }
        let on_button = matches!(wait.on, Some(Signal::Press | Signal::Release));
        self.require(
            on_button || wait.button.is_none(),
            "button",
            "`button` needs `on = \"press\"` or `\"release\"`",
        );
        let at_least = self.value_or("at_least", &wait.at_least, Scope::Repeatable, Num::MIN);
        let at_most = self.value_or("at_most", &wait.at_most, Scope::Repeatable, Num::MAX);
        if let (Formula::Constant(low), Formula::Constant(high)) = (&at_least, &at_most) {
            self.require(low <= high, "at_most", "`at_most` is below `at_least`");
        }
        let choices = vec![
            self.choice("delay", &wait.delay, |b, it| {
                b.timer(it, Scope::Now).map(WaitCondition::Delay)
            }),
            self.choice("event", &wait.event, |b, it| b.subtree(it).map(WaitCondition::Event)),
            self.choice("tags", &wait.tags, |b, it| Some(WaitCondition::Tags(b.all_of(it)))),
            self.choice("attribute", &wait.attribute, |b, it| {
                let attribute = b.id(it)?;
                if b.is_meta(attribute) {
                    b.error(format!(
                        "`{it}` is a meta attribute, and keeps no value; wait for its `event`"
                    ));
                }
                Some(WaitCondition::Attribute { attribute, at_least, at_most })
            }),
            self.choice("on", &wait.on, |_, signal| Some(WaitCondition::Signal(*signal))),
        ];
        let until = self.one_of("a wait", choices);
        let actions = self.actions("actions", &wait.actions, site);
        Some(Wait {
            name: self.optional("name", &wait.name, |baker, name| baker.wait_name(name)),
            button: self.maybe_id("button", &wait.button),
            until: until?,
            repeat: wait.repeat,
            until_commit: false,
            actions,
        })
    }

    pub(super) fn trigger(&mut self, trigger: &'r rules::Trigger) -> Option<Trigger> {
        let choices = vec![
            self.choice("event", &trigger.event, |b, it| b.subtree(it).map(Trigger::Event)),
            self.choice("tag_added", &trigger.tag_added, |b, it| b.id(it).map(Trigger::TagAdded)),
            self.choice("tag_removed", &trigger.tag_removed, |b, it| {
                b.id(it).map(Trigger::TagRemoved)
            }),
        ];
        self.one_of("a trigger", choices)
    }
}
