//! Baking actions.

use super::baker::{Baker, Choice};
use super::formulas::Scope;
use crate::base::ids::ValueKey;
use crate::base::math::{Num, Vec3};
use crate::data::catalog::{AbilityVerb, Action, CombatVerb, FlowVerb, Formula, MAX_VALUES, Verb};
use crate::data::rules::{self, ByName, Recipient};

/// Where in the rules an action is written, which decides what it may do.
#[derive(Clone, Copy)]
pub(super) enum ActionSite<'r> {
    /// In an ability. Holds the ability's timeline, if it has one.
    Ability(Option<&'r rules::Timeline>),
    /// On a frame of a timeline.
    Frame(&'r rules::Timeline),
    /// In a named hit, which belongs to an ability but may outlive it.
    NamedHit,
    /// Where no ability is running, as in an effect.
    Elsewhere,
}

impl<'r> Baker<'r> {
    pub(super) fn actions(
        &mut self,
        key: &str,
        actions: &'r [rules::Action],
        site: ActionSite<'r>,
    ) -> Vec<Action> {
        self.list(key, actions, |baker, action| baker.action(action, site))
    }

    pub(super) fn action(
        &mut self,
        action: &'r rules::Action,
        site: ActionSite<'r>,
    ) -> Option<Action> {
        let in_ability = matches!(site, ActionSite::Ability(_) | ActionSite::Frame(_));
        let on_frame = matches!(site, ActionSite::Frame(_));
        self.require(
            on_frame || action.frame.is_none(),
            "frame",
            "only an action in a timeline has a `frame`",
        );
        self.require(
            in_ability || !action.tied,
            "tied",
            "only a running ability's action can be `tied`",
        );
        self.require(
            action.by.is_some() == action.shorten_cooldown.is_some(),
            "by",
            "`shorten_cooldown` and `by` go together: give both, or neither",
        );
        let mut choices = self.verbs(action, site);
        choices.extend(widen(self.combat_verbs(action), Verb::Combat));
        choices.extend(widen(self.flow_verbs(action), Verb::Flow));
        choices.extend(widen(self.ability_verbs(action, site), Verb::Ability));
        let verb = self.one_of("an action", choices);
        if let Some(Verb::Ability(_)) = verb {
            if !in_ability {
                self.error("this action works on a running ability, and there is none here");
            }
            self.require(
                action.to == Recipient::Owner,
                "to",
                "this action works on its own ability, so it takes no `to`",
            );
        }
        verb.iter().for_each(|verb| self.check_qualifiers(action, verb));
        let mut caller = self.caller_values("caller", &action.caller);
        caller.extend(self.caller_values("remember", &action.remember));
        let applied = if let Some(Verb::Apply(effect)) = verb { vec![effect] } else { Vec::new() };
        self.value_uses.note_setter(&self.path, &caller, applied);
        self.reads_recipient = Some(false);
        let condition = self.maybe_value("if", &action.condition, Scope::Now);
        let asks_each = self.reads_recipient.take() == Some(true);
        let amount = self.maybe_value("amount", &action.amount, Scope::Now);
        let matching = self.requirement("matching", &action.matching);
        let level = self.maybe_count("level", &action.level, Scope::Now);
        Some(Action {
            verb: verb?,
            to: action.to,
            matching,
            condition,
            asks_each,
            amount,
            level,
            caller,
            tied: action.tied,
        })
    }

    /// Reports qualifiers, such as `amount`, that the action's verb would ignore.
    fn check_qualifiers(&mut self, action: &rules::Action, verb: &Verb) {
        let gives =
            matches!(verb, Verb::Apply(_) | Verb::Grant(_) | Verb::Flow(FlowVerb::Spawn { .. }));
        self.require(
            gives || !action.tied,
            "tied",
            "`tied` goes with `apply`, `grant` or `spawn`; for a tag, use `owned_tags` or an \
             effect",
        );
        let has_level =
            gives || matches!(verb, Verb::Custom(_) | Verb::Combat(CombatVerb::Hit { .. }));
        self.require(
            has_level || action.level.is_none(),
            "level",
            "this action takes no `level`; to set an ability's level, give it where the ability \
             is granted",
        );
        let has_amount = matches!(
            verb,
            Verb::Remove(_)
                | Verb::RemoveTagged { .. }
                | Verb::Event(_)
                | Verb::Cue(_)
                | Verb::Message(_)
                | Verb::AddStat(_)
                | Verb::SetStat(_)
                | Verb::Custom(_)
                | Verb::Combat(
                    CombatVerb::LockOn | CombatVerb::AimAt(_) | CombatVerb::Teleport(..)
                )
                | Verb::Flow(FlowVerb::AddScore | FlowVerb::ScoreBest(_))
        );
        self.require(
            has_amount || action.amount.is_none(),
            "amount",
            "this action takes no `amount`; to pass a value, use `caller`",
        );
    }

    pub(super) fn caller_values(
        &mut self,
        key: &str,
        values: &'r ByName<rules::Value>,
    ) -> Vec<(ValueKey, Formula)> {
        self.at_most(key, values.len(), MAX_VALUES);
        self.entries(key, values, |baker, name, value| {
            Some((baker.caller_key(name), baker.value(value, Scope::Now)?))
        })
    }

    fn verbs(&mut self, action: &'r rules::Action, site: ActionSite<'r>) -> Vec<Choice<Verb>> {
        let by = self.optional("by", &action.by, |b, time| b.timer(time, Scope::Now));
        let at_random = self.maybe_count("at_random", &action.at_random, Scope::Now);
        self.require(
            at_random.is_none() || action.remove_tagged.is_some(),
            "at_random",
            "`at_random` goes with `remove_tagged`",
        );
        vec![
            self.choice("apply", &action.apply, |b, name| b.id(name).map(Verb::Apply)),
            self.choice("remove", &action.remove, |b, name| b.id(name).map(Verb::Remove)),
            self.choice("remove_tagged", &action.remove_tagged, |b, it| {
                Some(Verb::RemoveTagged { tags: b.any_of(it), at_random })
            }),
            self.choice("event", &action.event, |b, name| b.id(name).map(Verb::Event)),
            self.choice("cue", &action.cue, |b, name| b.id(name).map(Verb::Cue)),
            self.choice("message", &action.message, |b, name| b.id(name).map(Verb::Message)),
            self.choice("add_tag", &action.add_tag, |b, name| b.id(name).map(Verb::AddTag)),
            self.choice("remove_tag", &action.remove_tag, |b, name| {
                b.id(name).map(Verb::RemoveTag)
            }),
            self.choice("add_stat", &action.add_stat, |b, name| b.id(name).map(Verb::AddStat)),
            self.choice("set_stat", &action.set_stat, |b, name| b.id(name).map(Verb::SetStat)),
            self.choice("activate", &action.activate, |b, name| b.id(name).map(Verb::Activate)),
            self.choice("cancel", &action.cancel, |b, it| {
                Some(Verb::Cancel {
                    tags: b.any_of(it),
                    excludes_self: !matches!(site, ActionSite::Elsewhere),
                })
            }),
            self.choice("grant", &action.grant, |b, name| b.id(name).map(Verb::Grant)),
            self.choice("revoke", &action.revoke, |b, name| b.id(name).map(Verb::Revoke)),
            self.choice("shorten_cooldown", &action.shorten_cooldown, |b, it| {
                Some(Verb::ShortenCooldown { tags: b.any_of(it), by: by? })
            }),
            self.choice("clear_cooldown", &action.clear_cooldown, |b, it| {
                Some(Verb::ShortenCooldown { tags: b.any_of(it), by: Formula::Constant(Num::MAX) })
            }),
            flag("despawn", action.despawn, Verb::Despawn),
            self.choice("custom", &action.custom, |b, name| {
                b.registered("action", &b.custom.actions, name).map(Verb::Custom)
            }),
        ]
    }

    fn combat_verbs(&mut self, action: &'r rules::Action) -> Vec<Choice<CombatVerb>> {
        let at_point = action.at_point;
        self.require(
            !at_point || action.hit.is_some() || action.spawn.is_some(),
            "at_point",
            "`at_point` goes with `hit` or `spawn`",
        );
        vec![
            self.choice("hit", &action.hit, |b, name| {
                Some(CombatVerb::Hit { hit: b.id(name)?, at_point })
            }),
            (
                "launch",
                action.launch.as_ref().map(|it| {
                    self.lengths("launch", it, Scope::Now).map(Box::new).map(CombatVerb::Launch)
                }),
            ),
            (
                "push",
                action
                    .push
                    .as_ref()
                    .map(|it| self.signed_value("push", it, Scope::Now).map(CombatVerb::Push)),
            ),
            (
                "teleport",
                action.teleport.map(|to| {
                    Some(CombatVerb::Teleport(to, self.vector("at", action.at.unwrap_or_default())))
                }),
            ),
            flag("recover", action.recover, CombatVerb::Recover(Formula::default())),
            self.choice("recover_in", &action.recover_in, |b, it| {
                b.timer(it, Scope::Now).map(CombatVerb::Recover)
            }),
            flag("clear_projectiles", action.clear_projectiles, CombatVerb::ClearProjectiles),
            self.choice("face", &action.face, |_, toward| Some(CombatVerb::Face(*toward))),
            flag("lock_on", action.lock_on, CombatVerb::LockOn),
            self.choice("switch_lock", &action.switch_lock, |_, it| {
                Some(CombatVerb::SwitchLock(*it))
            }),
            self.choice("aim_at", &action.aim_at, |_, at| Some(CombatVerb::AimAt(*at))),
            flag("interact", action.interact, CombatVerb::Interact),
        ]
    }

    fn flow_verbs(&mut self, action: &'r rules::Action) -> Vec<Choice<FlowVerb>> {
        self.unequips |= action.unequip.is_some();
        let has_use = action.at.is_none() || action.spawn.is_some() || action.teleport.is_some();
        self.require(has_use, "at", "`at` goes with `spawn` or `teleport`");
        let offset = action
            .at
            .filter(|_| action.spawn.is_some())
            .map_or(Vec3::ZERO, |at| self.vector("at", at));
        vec![
            self.choice("spawn", &action.spawn, |b, name| {
                Some(FlowVerb::Spawn {
                    kind: b.id(name)?,
                    has_level: action.level.is_some(),
                    offset,
                    at_point: action.at_point,
                })
            }),
            self.choice("give", &action.give, |b, name| b.id(name).map(FlowVerb::Give)),
            self.choice("equip", &action.equip, |b, name| match name.as_str() {
                "next" => Some(FlowVerb::Equip(None)),
                _ => b.id(name).map(Some).map(FlowVerb::Equip),
            }),
            self.choice("unequip", &action.unequip, |b, name| b.id(name).map(FlowVerb::Unequip)),
            self.choice("reset_group", &action.reset_group, |b, name| {
                b.id(name).map(FlowVerb::ResetGroup)
            }),
            flag("add_score", action.add_score, FlowVerb::AddScore),
            self.choice("score_best", &action.score_best, |b, measure| {
                b.value(measure, Scope::Repeatable).map(FlowVerb::ScoreBest)
            }),
            flag("respawn", action.respawn, FlowVerb::Respawn),
            flag("revive", action.revive, FlowVerb::Revive),
            self.choice("change_kind", &action.change_kind, |b, name| {
                b.id(name).map(FlowVerb::ChangeKind)
            }),
            self.choice("load_mode", &action.load_mode, |b, name| {
                b.id(name).inspect(|&it| _ = b.loadable_modes.insert(it)).map(FlowVerb::LoadMode)
            }),
        ]
    }

    fn ability_verbs(
        &mut self,
        action: &'r rules::Action,
        site: ActionSite<'r>,
    ) -> Vec<Choice<AbilityVerb>> {
        let timeline = match site {
            ActionSite::Ability(timeline) => timeline,
            ActionSite::Frame(timeline) => Some(timeline),
            ActionSite::NamedHit | ActionSite::Elsewhere => None,
        };
        vec![
            flag("commit", action.commit, AbilityVerb::Commit),
            flag("end", action.end, AbilityVerb::End),
            flag("abort", action.abort, AbilityVerb::Abort),
            self.choice("jump", &action.jump, |b, name| {
                if timeline.is_none() {
                    b.error("`jump` needs a `timeline`");
                }
                b.section_index(timeline?, name).map(AbilityVerb::Jump)
            }),
            self.choice("wait", &action.wait, |b, name| b.wait_name(name).map(AbilityVerb::Wait)),
            self.choice("group", &action.group, |_, group| Some(AbilityVerb::Group(*group))),
            self.choice("cancellable", &action.cancellable, |_, it| {
                Some(AbilityVerb::Cancellable(*it))
            }),
            flag("mark", action.mark, AbilityVerb::Mark),
            flag("remember", !action.remember.is_empty(), AbilityVerb::Remember),
        ]
    }

    pub(super) fn wait_name(&mut self, name: &str) -> Option<u16> {
        let id = self.wait_names.get(name).copied();
        if id.is_none() {
            let known: Vec<_> = self.wait_names.keys().copied().collect();
            self.unknown("wait", name, known.into_iter());
        }
        id
    }

    pub(super) fn section_index(&mut self, timeline: &rules::Timeline, name: &str) -> Option<u16> {
        let names = timeline.sections.iter().map(|section| section.name.as_str());
        let index = names.clone().position(|it| it == name);
        if index.is_none() {
            self.unknown("section", name, names);
        }
        index.map(|index| index as u16)
    }
}

pub(super) fn flag<T>(key: &'static str, given: bool, verb: T) -> Choice<T> {
    (key, given.then_some(Some(verb)))
}

fn widen<T>(choices: Vec<Choice<T>>, verb: fn(T) -> Verb) -> impl Iterator<Item = Choice<Verb>> {
    choices.into_iter().map(move |(key, given)| (key, given.map(|baked| baked.map(verb))))
}
