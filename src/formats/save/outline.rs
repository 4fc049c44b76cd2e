//! Recognising the parts of a definition after a patch.
//!
//! The state refers to a modifier, a wait, a section or a hit by its index in a list, and a patch
//! may change that index. So a save also holds an *outline* of each such list, which is the text of
//! each part in the old rules. On loading, each saved part is paired with the current part whose
//! text is most like it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use crate::base::ids::*;
use crate::data::catalog::{
    Action, DurationPolicy, FlowVerb, NameList, Named, Tables, Verb, WaitCondition, describe,
};
use crate::data::rules::{self, Policy, Signal};
use crate::formats::field_text::Resolver;
use crate::formats::inspect::{Entry, NamedField};
use crate::formats::records::text_of;
use crate::state::{ActiveCooldown, ActiveEffect, Execution, Grant, Playback, State};

/// The subject of the records that describe the rules, and not the match.
pub(super) const RULES: &str = "rules";

/// No list has more parts than this, and no more of a part's words are compared.
const MOST: usize = 256;

/// One list of a definition.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum List {
    Modifiers(EffectId),
    /// The effect's duration, as the only part.
    Duration(EffectId),
    /// How the ability lasts, as the only part.
    Timing(AbilityId),
    /// One part if the ability is a passive, which tells whether it lasts; otherwise none.
    Passive(AbilityId),
    Waits(AbilityId),
    Sections(AbilityId),
    /// The hits of one section of the ability's timeline.
    Hits(AbilityId, u16),
    /// The actions of `on_activate` that tie something to the ability.
    TiedOnActivate(AbilityId),
    TiedOnCommit(AbilityId),
    /// The ability's other actions that tie something to it, such as those of its waits.
    TiedLater(AbilityId),
    /// The ability's charges and cooldown, as the only part.
    Cooldown(AbilityId),
    Phases(ModeId),
}

#[derive(Clone, Default)]
pub(super) struct Part {
    /// What two parts must share to be the same one, such as a modifier's attribute.
    pub class: String,
    /// The part's own name, if it has one. No table of renames covers it.
    pub name: String,
    pub text: String,
    /// What the running state depends on, such as a modifier's formula.
    pub detail: String,
}

impl Part {
    fn new(class: &str, text: String, detail: String) -> Self {
        Self { class: class.to_owned(), name: String::new(), text, detail }
    }
}

/// What a tied action makes, as a kind of definition and its index.
pub(super) fn made_by(action: &Action) -> Option<(NameList, usize)> {
    match action.verb {
        _ if !action.tied => None,
        Verb::Apply(effect) => Some((NameList::EffectId, effect.index())),
        Verb::Grant(set) => Some((NameList::AbilitySetId, set.index())),
        Verb::Flow(FlowVerb::Spawn { kind, .. }) => Some((NameList::KindId, kind.index())),
        _ => None,
    }
}

/// The actions of an ability's waits, channel and timeline.
pub(super) fn later_actions(catalog: &Tables, id: AbilityId) -> impl Iterator<Item = &Action> {
    let ability = &catalog.abilities[id];
    let sections = ability.timeline.iter().flat_map(|&it| &catalog.timelines[it].sections);
    let of_waits = ability.waits.iter().flat_map(|it| &it.actions);
    of_waits
        .chain(&ability.on_channel)
        .chain(&ability.on_pulse)
        .chain(sections.flat_map(|it| &it.actions).map(|it| &it.1))
}

impl List {
    /// The name of the list's records, and the definition that has it.
    fn place(self) -> (String, NameList, usize) {
        fn of<I: Named>(list: &str, id: I) -> (String, NameList, usize) {
            (list.to_owned(), I::LIST, id.index())
        }
        match self {
            Self::Modifiers(id) => of("modifier", id),
            Self::Duration(id) => of("duration", id),
            Self::Timing(id) => of("timing", id),
            Self::Passive(id) => of("passive", id),
            Self::Waits(id) => of("wait", id),
            Self::Sections(id) => of("section", id),
            Self::Hits(id, section) => of(&format!("hit of section {section}"), id),
            Self::TiedOnActivate(id) => of("tied on activate", id),
            Self::TiedOnCommit(id) => of("tied on commit", id),
            Self::TiedLater(id) => of("tied later", id),
            Self::Cooldown(id) => of("recharge", id),
            Self::Phases(id) => of("phase", id),
        }
    }

    /// The list's parts under these rules, in the order that the state numbers them.
    pub fn parts(self, catalog: &Tables) -> Vec<Part> {
        let (rules, names) = (&catalog.rules, &catalog.names);
        let effect = |id: EffectId| &rules.effects[names.name(id)];
        let ability = |id: AbilityId| &rules.abilities[names.name(id)];
        let sections = |id: AbilityId| {
            let timeline = catalog.abilities[id].timeline;
            timeline.map_or(&[][..], |it| &rules.timelines[names.name(it)].sections)
        };
        let tied = |baked: &[Action], written: &[rules::Action]| {
            let made =
                baked.iter().zip(written).filter_map(|(baked, it)| Some((made_by(baked)?, it)));
            made.map(|((list, index), it)| {
                Part::new(&names.all(list)[index], describe(it), list.kind().to_owned())
            })
            .collect()
        };
        match self {
            Self::Modifiers(id) => {
                (catalog.effects[id].modifiers.iter().zip(&effect(id).modifiers))
                    .map(|(baked, it)| {
                        Part::new(
                            names.name(baked.attribute),
                            describe(it),
                            describe(&(&it.value, &it.source_requires)),
                        )
                    })
                    .collect()
            }
            Self::Duration(id) => {
                vec![Part::new("", String::new(), describe(&effect(id).duration))]
            }
            Self::Timing(id) => {
                let baked = &catalog.abilities[id];
                let lasts = match baked.duration {
                    None => "timeline",
                    Some(DurationPolicy::Instant) => "instant",
                    Some(DurationPolicy::Frames(_)) => "timed",
                    Some(DurationPolicy::Infinite) => "infinite",
                };
                let class =
                    format!("{lasts}{}", if baked.channel.is_some() { " channel" } else { "" });
                vec![Part::new(&class, String::new(), describe(&ability(id).duration))]
            }
            Self::Passive(id) => {
                let baked = &catalog.abilities[id];
                let lasts = (baked.duration == Some(DurationPolicy::Infinite)).to_string();
                vec![Part::new("", String::new(), lasts); (baked.policy == Policy::OnSpawn).into()]
            }
            Self::Waits(id) => {
                // The waits that `commit = "on_confirm"` adds are not written in the rules.
                let mut written = ability(id).waits.iter();
                let part = |baked: &crate::data::catalog::Wait| {
                    let class = match baked.until {
                        WaitCondition::Signal(Signal::Confirm) if baked.until_commit => "commit",
                        _ if baked.until_commit => "abort",
                        WaitCondition::Delay(_) => "delay",
                        WaitCondition::Event(_) => "event",
                        WaitCondition::Tags(_) => "tags",
                        WaitCondition::Attribute { .. } => "attribute",
                        WaitCondition::Signal(Signal::TimelineEnd) => "end",
                        WaitCondition::Signal(_) => "input",
                    };
                    let it = if baked.until_commit { None } else { written.next() };
                    let untimed = it.map(|it| rules::Wait { delay: None, ..it.clone() });
                    Part::new(class, describe(&untimed), describe(&it.map(|it| &it.delay)))
                };
                catalog.abilities[id].waits.iter().map(part).collect()
            }
            Self::Sections(id) => {
                let baked = catalog.abilities[id]
                    .timeline
                    .iter()
                    .flat_map(|&it| &catalog.timelines[it].sections);
                let part = |(baked, it): (&crate::data::catalog::Section, &rules::Section)| {
                    let mut windows: Vec<_> = it.windows.iter().map(|it| it.frames).collect();
                    windows.sort_unstable();
                    let played = describe(&(&it.actions, &it.hits, &it.root_motion));
                    let part = Part::new("", played, describe(&(baked.length, windows)));
                    Part { name: it.name.clone(), ..part }
                };
                baked.zip(sections(id)).map(part).collect()
            }
            Self::Hits(id, section) => {
                let hits =
                    sections(id).get(usize::from(section)).into_iter().flat_map(|it| &it.hits);
                hits.map(|it| Part::new("", describe(it), String::new())).collect()
            }
            Self::TiedOnActivate(id) => {
                tied(&catalog.abilities[id].on_activate, &ability(id).on_activate)
            }
            Self::TiedOnCommit(id) => {
                tied(&catalog.abilities[id].on_commit, &ability(id).on_commit)
            }
            Self::TiedLater(id) => {
                let made = later_actions(catalog, id).filter_map(made_by);
                made.map(|(list, index)| {
                    Part::new(&names.all(list)[index], String::new(), list.kind().to_owned())
                })
                .collect()
            }
            Self::Cooldown(id) => {
                let charges = catalog.abilities[id]
                    .cooldown
                    .as_ref()
                    .map_or(Some(1), |it| it.charges.whole());
                let charges = charges.map(|it| it.to_string()).unwrap_or_default();
                vec![Part::new("", charges, describe(&ability(id).cooldown))]
            }
            Self::Phases(id) => {
                let phases = catalog.flow.modes[id].phases.iter();
                phases.map(|&it| Part::new(names.name(it), String::new(), String::new())).collect()
            }
        }
    }
}

/// The records that outline every list which the state refers to.
pub(super) fn write(state: &State, catalog: &Tables) -> Vec<Entry> {
    let mut lists: BTreeSet<_> =
        state.matches.iter().filter_map(|it| it.mode.get()).map(List::Phases).collect();
    for slot in state.taken_slots() {
        for &ActiveEffect { effect, .. } in state.rows(slot) {
            lists.extend([List::Modifiers(effect), List::Duration(effect)]);
        }
        for &Grant { ability, next_section, .. } in state.rows(slot) {
            lists.insert(List::Passive(ability));
            lists.extend((next_section > 0).then_some(List::Sections(ability)));
        }
        for &ActiveCooldown { cooldown, .. } in state.rows(slot) {
            lists.extend(catalog.sharers(cooldown).map(List::Cooldown));
        }
        for &Execution { ability, serial, .. } in state.rows(slot) {
            let of_ability = [
                List::Timing,
                List::Waits,
                List::Sections,
                List::TiedOnActivate,
                List::TiedOnCommit,
                List::TiedLater,
            ];
            lists.extend(of_ability.map(|list| list(ability)));
            let playing = state.find(slot, |it: &Playback| it.execution == serial);
            lists.extend(playing.map(|it| List::Hits(ability, it.section)));
        }
    }
    let records = lists.into_iter().flat_map(|list| {
        let (name, kind, index) = list.place();
        list.parts(catalog).into_iter().map(move |Part { class, name: own_name, text, detail }| {
            let of = catalog.names.all(kind)[index].clone();
            let fields = [
                ("kind", kind.kind().to_owned()),
                ("of", of),
                ("class", class),
                ("name", own_name),
                ("text", text),
                ("detail", detail),
            ];
            Entry::new(
                RULES,
                &name,
                fields.map(|(field, value)| NamedField::new(field, value)).into(),
            )
        })
    });
    records.collect()
}

/// A saved part, and what has become of it.
#[derive(Clone)]
pub(super) struct Paired {
    pub old: Part,
    /// The part's place in today's list; `None` if it is gone.
    pub place: Option<usize>,
    pub is_text_same: bool,
    pub is_detail_same: bool,
}

/// The outlines in a save, by today's ids.
pub(super) struct Outlines<'a> {
    catalog: &'a Tables,
    rename: &'a dyn Fn(NameList, &str) -> String,
    saved: BTreeMap<(String, NameList, usize), Vec<Part>>,
}

impl<'a> Outlines<'a> {
    pub fn read(entries: &[Entry], resolver: &Resolver<'a>) -> Self {
        // Two definitions may have been renamed to one. The first one's outline then stands.
        let mut lists = BTreeMap::<_, (&str, Vec<Part>)>::new();
        for Entry { name, facts, .. } in entries.iter().filter(|it| it.subject == RULES) {
            let [kind, of, class, own_name, text, detail] =
                ["kind", "of", "class", "name", "text", "detail"].map(|it| text_of(facts, it));
            let Some(kind) = NameList::ALL.into_iter().find(|it| it.kind() == kind) else {
                continue;
            };
            let Some(index) = resolver.look_up(kind, of) else { continue };
            let (owner, parts) =
                lists.entry((name.clone(), kind, index)).or_insert((of, Vec::new()));
            if *owner == of && parts.len() < MOST {
                let part = Part::new(class, text.to_owned(), detail.to_owned());
                parts.push(Part { name: own_name.to_owned(), ..part });
            }
        }
        let saved = lists.into_iter().map(|(place, (_, parts))| (place, parts)).collect();
        Self { catalog: resolver.catalog, rename: resolver.rename, saved }
    }

    /// Pairs each part of a saved list with one of today's, if there is one like it. A section's
    /// hits are saved under its old place, so `saved` and `today` may differ.
    pub fn pair(&self, saved: List, today: List) -> Vec<Paired> {
        let (old, new) =
            (self.saved.get(&saved.place()).map_or(&[][..], |it| it), today.parts(self.catalog));
        let mut paired: Vec<_> = (old.iter().cloned())
            .map(|old| Paired { old, place: None, is_text_same: false, is_detail_same: false })
            .collect();
        let mut candidates = Vec::new();
        for (from, old) in old.iter().enumerate() {
            let [class, text, detail] =
                [&old.class, &old.text, &old.detail].map(|it| self.spellings(it));
            for (to, new) in new.iter().enumerate().filter(|it| reads_as(&class, &it.1.class)) {
                let known: BTreeSet<_> = words(&new.text).collect();
                let shared =
                    text.iter().filter(|all| all.iter().any(|it| known.contains(&it[..]))).count();
                let are_same = [reads_as(&text, &new.text), reads_as(&detail, &new.detail)];
                // A part that has only been renamed is a better match than a different part with
                // the same name.
                let likeness =
                    (are_same == [true; 2], old.name == new.name, are_same[0], shared, are_same[1]);
                candidates.push((Reverse(likeness), from, to, are_same));
            }
        }
        candidates.sort_unstable();
        let mut taken = BTreeSet::new();
        for (_, from, to, [is_text_same, is_detail_same]) in candidates {
            if paired[from].place.is_none() && taken.insert(to) {
                let part = &mut paired[from];
                (part.place, part.is_text_same, part.is_detail_same) =
                    (Some(to), is_text_same, is_detail_same);
            }
        }
        paired
    }

    /// For each word of a saved text, every way that today's rules might spell it. A name can stand
    /// alone, or between dots as in `source.Power.base`.
    fn spellings(&self, text: &str) -> Vec<BTreeSet<String>> {
        let of_word = |word: &str| {
            let starts = [Some(0), word.find('.').map(|it| it + 1)].into_iter().flatten();
            let ends = [Some(word.len()), word.rfind('.')].into_iter().flatten();
            let spans = starts.flat_map(|start| {
                ends.clone().filter(move |&end| start < end).map(move |end| (start, end))
            });
            let renamed = spans.flat_map(|(start, end)| {
                NameList::ALL.map(|list| {
                    format!(
                        "{}{}{}",
                        &word[..start],
                        (self.rename)(list, &word[start..end]),
                        &word[end..]
                    )
                })
            });
            renamed.chain([word.to_owned()]).collect()
        };
        words(text).map(of_word).collect()
    }
}

/// A text's names, numbers and signs.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_sign = |it: char| it.is_ascii_punctuation() && !matches!(it, '.' | '_');
    let pieces = text.split_whitespace().flat_map(move |it| it.split_inclusive(is_sign));
    let parts =
        pieces.flat_map(move |it| <[_; 2]>::from(it.split_at(it.trim_end_matches(is_sign).len())));
    parts.filter(|it| !it.is_empty()).take(MOST)
}

fn reads_as(spellings: &[BTreeSet<String>], text: &str) -> bool {
    words(text).count() == spellings.len()
        && words(text).zip(spellings).all(|(word, all)| all.contains(word))
}
