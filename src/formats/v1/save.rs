//! Save games of format 1. They hold named records already, and only a few fields differ.

use std::collections::BTreeMap;
use std::fmt::Write;

use twox_hash::XxHash3_64;

use super::number_actors;
use crate::base::ids::{HitId, Index, ValueKey};
use crate::data::catalog::{Ability, DurationPolicy, Tables, WaitCondition};
use crate::data::rules::Signal;
use crate::formats::field_text::{self, Resolver, VALUE_OF};
use crate::formats::inspect::{Entry, NamedField};
use crate::formats::records::text_of;
use crate::state::{Immunities, Value};

/// The field of a running ability that holds [`shape_of`] it.
pub(in crate::formats) const SHAPE: &str = "shape";

/// Brings a save's records to today's format, for the rules that it is being loaded under.
pub(in crate::formats) fn migrate_save(entries: &mut [Entry], resolver: &Resolver<'_>) {
    number_actors(entries);
    let effects: BTreeMap<_, _> = (entries.iter().filter(|it| it.name == "effect"))
        .map(|it| {
            (
                (it.subject.clone(), text_of(&it.facts, "serial").to_owned()),
                text_of(&it.facts, "effect").to_owned(),
            )
        })
        .collect();
    for Entry { subject, name, facts } in entries {
        let field = |name| text_of(facts, name).to_owned();
        let changes = match &name[..] {
            "tag" => vec![("loose", field("count"))],
            "running" => vec![("flags", format!("{}|{}", field("flags"), field("group")))],
            "effect" if field("on actor clock") == "1" => {
                vec![("flags", field("flags") + "|on actor clock")]
            }
            "modifier" => {
                let effect = effects.get(&(subject.clone(), field("keeper")));
                let index = effect.and_then(|effect| modifier_index(effect, facts, resolver));
                vec![("index", index.unwrap_or(u16::MAX.into()).to_string())]
            }
            "value" => vec![("key", key(&field("key"), resolver))],
            "struck" => vec![("group", hit_group(&field("group"), resolver))],
            "waiting effect" => {
                vec![("source matches", immunities(&field("source matches"), resolver))]
            }
            _ => Vec::new(),
        };
        for (field, value) in changes {
            facts.retain(|it| it.field != field);
            facts.push(NamedField::new(field, value));
        }
        for fact in facts {
            if let Some(old) = fact.field.strip_prefix(VALUE_OF) {
                fact.field = format!("{VALUE_OF}{}", key(old, resolver));
            }
        }
    }
}

/// A modifier was known by its attribute, its operation, and how many before it had the same two.
/// If a patch has changed the operation, the attribute alone must do.
fn modifier_index(effect: &str, facts: &[NamedField], resolver: &Resolver<'_>) -> Option<usize> {
    use crate::data::catalog::NameList::{AttributeId, EffectId};
    let effect = &resolver.catalog.effects[Index::at(resolver.look_up(EffectId, effect)?)];
    let attribute = resolver.look_up(AttributeId, text_of(facts, "attribute"))?;
    let (op, nth) = (text_of(facts, "op").replace(' ', "_"), text_of(facts, "nth").parse().ok()?);
    let mut on_attribute =
        effect.modifiers.iter().enumerate().filter(|it| it.1.attribute.index() == attribute);
    let mut alike =
        on_attribute.clone().filter(|it| crate::data::catalog::describe(&it.1.op) == op);
    let only_one = on_attribute.next().filter(|_| on_attribute.next().is_none());
    alike.nth(nth).or(only_one).map(|it| it.0)
}

/// The mark of a paid hit had no name, and a captured query was known by its index.
fn key(old: &str, resolver: &Resolver<'_>) -> String {
    let index =
        old.split_once(" query ").and_then(|it| it.1.parse().ok()).filter(|_| resolver.same_rules);
    match index {
        Some(index) => field_text::key_text(ValueKey::capture(index), resolver.catalog),
        None if old.is_empty() => field_text::key_text(ValueKey::PAID, resolver.catalog),
        None => old.to_owned(),
    }
}

/// A named hit's group was its index plus 65,536.
fn hit_group(old: &str, resolver: &Resolver<'_>) -> String {
    let hit = old.parse::<usize>().ok().and_then(|it| it.checked_sub(1 << 16));
    match hit.filter(|&it| it < resolver.catalog.names.count::<HitId>()) {
        Some(hit) => format!("hit {}", resolver.catalog.names.name(HitId::at(hit))),
        None => old.to_owned(),
    }
}

/// The queries that a source matched were a mask. Under other rules it means nothing.
fn immunities(old: &str, resolver: &Resolver<'_>) -> String {
    let bits = old.parse().ok().filter(|_| resolver.same_rules).unwrap_or(0);
    field_text::write(&Value::Immunities(&mut Immunities(bits)), resolver.catalog)
}

/// A hash of the structure of an ability's timeline and waits. While it is the one in the save, a
/// running ability's place in them is good.
pub(in crate::formats) fn shape_of(catalog: &Tables, ability: &Ability) -> u64 {
    let mut text = match ability.duration {
        None => "timeline",
        Some(DurationPolicy::Instant) => "instant",
        Some(DurationPolicy::Frames(_)) => "timed",
        Some(DurationPolicy::Infinite) => "infinite",
    }
    .to_owned();
    text.extend(ability.channel.as_ref().map(|_| " channel"));
    for section in ability.timeline.iter().flat_map(|&it| &catalog.timelines[it].sections) {
        _ = write!(text, " section {}", section.length);
        for window in &section.windows {
            _ = write!(text, " {}-{}", window.frames.first, window.frames.last);
        }
    }
    text.extend(ability.waits.iter().map(|wait| match wait.until {
        WaitCondition::Delay(_) => " delay",
        WaitCondition::Event(_) => " event",
        WaitCondition::Tags(_) => " tags",
        WaitCondition::Attribute { .. } => " attribute",
        WaitCondition::Signal(Signal::TimelineEnd) => " end",
        WaitCondition::Signal(_) => " input",
    }));
    XxHash3_64::oneshot(text.as_bytes())
}
