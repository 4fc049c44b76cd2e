//! How each kind of field is written as text in files, and read back. Stored files depend on every
//! spelling here.

use std::str::FromStr;

use crate::base::ids::*;
use crate::base::math::{Angle, Num};
use crate::base::pad::Buttons;
use crate::data::catalog::{NameList, Named, Quantity, Query, StateRead, Tables};
use crate::state::{HitGroup, Labels, NEVER, Value};

/// The start of the name of each field that holds one of a context's values.
pub(super) const VALUE_OF: &str = "value of ";

const AXES: [&str; 3] = ["point.x", "point.y", "point.z"];

fn fixed_keys() -> impl Iterator<Item = (&'static str, ValueKey)> {
    let point = AXES.into_iter().zip(ValueKey::POINT);
    ValueKey::BUILT_IN
        .into_iter()
        .chain(point)
        .chain([("paid for a hit", ValueKey::PAID), ("team of the source", ValueKey::SOURCE_TEAM)])
        .chain([("team of the killer", ValueKey::KILLER_TEAM)])
        .chain([("resisted", ValueKey::RESISTED), ("last stacks", ValueKey::LAST_STACKS)])
        .chain([("reactions to the source", ValueKey::SOURCE_REACTIONS)])
}

fn joined<T>(items: impl IntoIterator<Item = T>, by: &str, text: impl Fn(T) -> String) -> String {
    items.into_iter().map(text).collect::<Vec<_>>().join(by)
}

/// A field's text. Each of a context's values is stored as a field of its own, so for those this
/// gives only a summary.
pub(super) fn write(value: &Value<'_>, catalog: &Tables) -> String {
    let name = |list, index: u16| {
        catalog.names.all(list).get(usize::from(index)).map_or("?", String::as_str).to_owned()
    };
    match value {
        Value::U32(it) | Value::Deadline(it) if **it == NEVER => "never".to_owned(),
        Value::U8(it) => it.to_string(),
        Value::U16(it) => it.to_string(),
        Value::U32(it) | Value::Deadline(it) => it.to_string(),
        Value::U64(it) => it.to_string(),
        Value::I8(it) => it.to_string(),
        Value::I32(it) => it.to_string(),
        Value::Num(it) => it.to_string(),
        Value::Nums(all) => joined(all.iter(), ", ", Num::to_string),
        Value::Angle(it) => it.degrees().to_string(),
        // An actor keeps its id, so that ids in the game's own state stay valid.
        Value::Actors(all) => {
            joined(all.iter(), ", ", |it| it.some().map(|it| format!("{it:?}")).unwrap_or_default())
        }
        Value::Serial(it) => format!("#{}", it.0),
        Value::Buttons(it) => joined(it.each(), "|", |button| {
            let bit = button.0.trailing_zeros();
            let known = catalog.names.all(NameList::ButtonId).get(bit as usize);
            known.cloned().unwrap_or_else(|| format!("#{bit}"))
        }),
        Value::PlusOne(it) => it.checked_sub(1).map(|it| it.to_string()).unwrap_or_default(),
        Value::Id(list, index) => name(*list, **index),
        Value::MaybeId(list, it) => it.checked_sub(1).map(|it| name(*list, it)).unwrap_or_default(),
        Value::Cooldown(it) => {
            joined(catalog.sharers(**it), "|", |it| catalog.names.name(it).into())
        }
        Value::Body(it) => body_text(**it, catalog),
        Value::HitGroup(it) => match it.as_named() {
            Some(hit) => format!("hit {}", catalog.names.name(hit)),
            None => it.0.to_string(),
        },
        // A query has no name, so each is identified by the effects that use it.
        Value::Immunities(bits) => {
            let matched = catalog.effects.iter().filter(|it| it.1.immune_to_sources & bits.0 != 0);
            joined(matched, "|", |it| catalog.names.name(it.0).into())
        }
        Value::Key(it) => key_text(**it, catalog),
        Value::Values(values) => {
            joined(values.iter(), "|", |(key, it)| format!("{} = {it}", key_text(key, catalog)))
        }
        Value::Flags(flags, labels) => {
            joined(labels.iter().filter(|it| flags.0 & it.1 != 0), "|", |it| it.0.to_owned())
        }
        Value::Choice(op, labels) => {
            labels.iter().find(|it| it.1 == op.0).map_or("?", |it| it.0).to_owned()
        }
    }
}

/// A body's definition is identified by the pawn or the kind of actor that has it.
fn body_text(body: BodyId, catalog: &Tables) -> String {
    let pawn = catalog.flow.pawns.iter().find(|(_, pawn)| pawn.body == body);
    let kind = catalog.kinds.iter().find(|(_, kind)| kind.body == Some(body));
    match (pawn, kind) {
        _ if body.index() == 0 => String::new(),
        (Some((pawn, _)), _) => format!("pawn {}", catalog.names.name(pawn)),
        (_, kind) => {
            kind.map(|it| format!("kind {}", catalog.names.name(it.0))).unwrap_or_default()
        }
    }
}

/// A captured value is identified by what it read, such as `source current Strength`.
pub(super) fn key_text(key: ValueKey, catalog: &Tables) -> String {
    let caller = key.as_caller().filter(|it| it.index() < catalog.names.count::<CallerId>());
    let capture = key.as_capture().and_then(|index| catalog.captures.get(index));
    match (fixed_keys().find(|it| it.1 == key), caller, capture) {
        (Some((name, _)), ..) => name.to_owned(),
        (_, Some(caller), _) => format!("caller value {}", catalog.names.name(caller)),
        (.., Some(capture)) => capture_text(capture, catalog),
        _ => format!("#{}", key.0),
    }
}

fn capture_text(capture: &StateRead, catalog: &Tables) -> String {
    let names = &catalog.names;
    let what = match &capture.what {
        Quantity::Current(id) => format!("current {}", names.name(*id)),
        Quantity::Base(id) => format!("base {}", names.name(*id)),
        Quantity::Bonus(id) => format!("bonus {}", names.name(*id)),
        Quantity::Stat(id) => format!("stat {}", names.name(*id)),
        Quantity::Matches(query) => query_text(query, catalog),
        Quantity::Stacks(id, None) => format!("stacks {}", names.name(*id)),
        Quantity::Stacks(id, Some(from)) => {
            format!("stacks {} from {}", names.name(*id), from.name())
        }
        Quantity::TimeLeft(id) => format!("time_left {}", names.name(*id)),
        Quantity::Moved => "moved".to_owned(),
        Quantity::ComboHits => "combo".to_owned(),
        Quantity::StunLeft => "stun_left".to_owned(),
        Quantity::DistanceTo(other) => format!("distance to {}", other.name()),
    };
    format!("{} {what}", capture.who.name())
}

fn query_text(query: &Query, catalog: &Tables) -> String {
    let list = |parts: &[Query]| joined(parts, " ", |it| query_text(it, catalog));
    match query {
        Query::Always => "always".to_owned(),
        Query::Never => "never".to_owned(),
        Query::Has(range) => {
            let how = if *range == catalog.subtree(range.first) { "has" } else { "exactly" };
            format!("{how} {}", catalog.names.name(range.first))
        }
        Query::All(parts) => format!("all ( {} )", list(parts)),
        Query::Any(parts) => format!("any ( {} )", list(parts)),
        Query::Not(part) => format!("not {}", query_text(part, catalog)),
    }
}

/// Why a field's text could not be read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FieldError {
    /// The text names something that the rules no longer have.
    Gone,
    Malformed,
}

/// Finds a file's names in the rules that it is loaded under.
pub(super) struct Resolver<'a> {
    pub catalog: &'a Tables,
    /// Gives a name of the file as today's rules would spell it.
    pub rename: &'a dyn Fn(NameList, &str) -> String,
    /// Whether the file was written under these rules.
    pub same_rules: bool,
    /// The owner of the records that are being read: an actor, or `match`.
    pub subject: String,
    /// The subject, kind and name of everything that was left out because the rules lack its name.
    pub missing: Vec<(String, &'static str, String)>,
    /// The same for everything else that was left out.
    pub dropped: Vec<(String, &'static str, String)>,
}

impl<'a> Resolver<'a> {
    pub fn new(
        catalog: &'a Tables,
        rename: &'a dyn Fn(NameList, &str) -> String,
        same_rules: bool,
    ) -> Self {
        Self {
            catalog,
            rename,
            same_rules,
            subject: String::new(),
            missing: vec![],
            dropped: vec![],
        }
    }

    /// Finds a name without reporting it if it is missing.
    pub fn look_up(&self, list: NameList, name: &str) -> Option<usize> {
        self.catalog.names.index_of(list, &(self.rename)(list, name))
    }

    fn index(&mut self, list: NameList, name: &str) -> Result<usize, FieldError> {
        if name.is_empty() {
            return Err(FieldError::Malformed);
        }
        self.look_up(list, name).ok_or_else(|| {
            self.missing.push((self.subject.clone(), list.kind(), (self.rename)(list, name)));
            FieldError::Gone
        })
    }

    pub fn find<I: Named>(&mut self, name: &str) -> Result<I, FieldError> {
        self.index(I::LIST, name).map(I::at)
    }

    /// Sets a field from its text. An optional field is left empty if the rules lack its name.
    pub fn read(&mut self, value: Value<'_>, text: &str) -> Result<(), FieldError> {
        let catalog = self.catalog;
        match value {
            Value::U32(it) | Value::Deadline(it) if text == "never" => *it = NEVER,
            Value::U8(it) => *it = number(text)?,
            Value::U16(it) => *it = number(text)?,
            Value::U32(it) | Value::Deadline(it) => *it = number(text)?,
            Value::U64(it) => *it = number(text)?,
            Value::I8(it) => *it = number(text)?,
            Value::I32(it) => *it = number(text)?,
            Value::Num(it) => *it = number(text)?,
            Value::Nums(all) => each(all, text, number)?,
            Value::Angle(it) => *it = Angle::from_degrees(number(text)?),
            Value::Actors(all) => each(all, text, actor_id)?,
            Value::Serial(it) => *it = Serial(number(text.trim_start_matches('#'))?),
            Value::Buttons(it) => *it = self.buttons(text),
            Value::PlusOne(_) | Value::MaybeId(..) if text.is_empty() => {}
            Value::PlusOne(it) => *it = number::<u8>(text)?.wrapping_add(1),
            Value::Id(list, it) => *it = self.index(list, text)? as u16,
            Value::MaybeId(list, it) => *it = self.index(list, text).map_or(0, |it| it as u16 + 1),
            Value::Cooldown(it) => *it = self.cooldown(text)?,
            Value::Body(it) => *it = self.body(text).unwrap_or(BodyId(0)),
            Value::HitGroup(it) => match text.strip_prefix("hit ") {
                Some(name) => *it = HitGroup::of_named(self.find(name)?),
                None => it.0 = number(text)?,
            },
            Value::Immunities(bits) => {
                let effects = text.split('|').filter_map(|it| self.look_up(NameList::EffectId, it));
                effects
                    .for_each(|it| bits.0 |= catalog.effects[EffectId::at(it)].immune_to_sources);
            }
            Value::Key(it) => *it = self.key(text)?,
            Value::Values(_) => {}
            Value::Flags(it, labels) => {
                it.0 = text.split('|').filter_map(|it| label(labels, it)).fold(0, |a, b| a | b);
            }
            Value::Choice(it, labels) => it.0 = label(labels, text).ok_or(FieldError::Malformed)?,
        }
        Ok(())
    }

    fn buttons(&mut self, text: &str) -> Buttons {
        let bits = text.split('|').filter_map(|name| match name.strip_prefix('#') {
            // A button with no name is stored as its bit, which could be a different button under
            // other rules.
            Some(bit) => bit.parse().ok().filter(|_| self.same_rules),
            None => self.index(NameList::ButtonId, name).ok().map(|it| it as u32),
        });
        Buttons(bits.filter_map(|bit| 1_u32.checked_shl(bit)).fold(0, |a, b| a | b))
    }

    /// The cooldown of the first of the abilities that are listed.
    fn cooldown(&mut self, sharers: &str) -> Result<CooldownId, FieldError> {
        let ability: AbilityId = self.find(sharers.split('|').next().unwrap_or_default())?;
        self.catalog.abilities[ability].cooldown.as_ref().map(|it| it.id).ok_or_else(|| {
            let name = self.catalog.names.name(ability).to_owned();
            self.dropped.push((self.subject.clone(), "cooldown", name));
            FieldError::Gone
        })
    }

    fn body(&mut self, text: &str) -> Option<BodyId> {
        match text.split_once(' ')? {
            ("pawn", name) => Some(self.catalog.flow.pawns[self.find(name).ok()?].body),
            ("kind", name) => self.catalog.kinds[self.find(name).ok()?].body,
            _ => None,
        }
    }

    /// Reads a value's key. A capture that no formula uses any more is `Gone`, which is harmless.
    pub fn key(&mut self, text: &str) -> Result<ValueKey, FieldError> {
        if let Some(name) = text.strip_prefix("caller value ") {
            return self.find(name).map(ValueKey::caller);
        }
        if let Some(bits) = text.strip_prefix('#').filter(|_| self.same_rules) {
            return number(bits).map(ValueKey).and_then(|it| match it.0 {
                0 => Err(FieldError::Malformed),
                _ => Ok(it),
            });
        }
        if let Some((_, key)) = fixed_keys().find(|it| it.0 == text) {
            return Ok(key);
        }
        let mut before = "";
        let words = text.split(' ').map(|word| match std::mem::replace(&mut before, word) {
            "current" | "base" | "bonus" => (self.rename)(NameList::AttributeId, word),
            "stat" | "has" | "exactly" => (self.rename)(NameList::TagId, word),
            "stacks" | "time_left" => (self.rename)(NameList::EffectId, word),
            _ => word.to_owned(),
        });
        let renamed = words.collect::<Vec<_>>().join(" ");
        let place =
            self.catalog.captures.iter().position(|it| capture_text(it, self.catalog) == renamed);
        place.map(ValueKey::capture).ok_or(FieldError::Gone)
    }
}

pub(super) fn number<T: FromStr>(text: &str) -> Result<T, FieldError> {
    if text.is_empty() { "0" } else { text }.parse().map_err(|_| FieldError::Malformed)
}

pub(super) fn actor_id(text: &str) -> Result<ActorId, FieldError> {
    let (slot, generation) = text.split_once('v').unwrap_or((text, ""));
    Ok(ActorId { slot: number(slot)?, generation: number(generation)? })
}

fn each<T>(
    items: &mut [T],
    text: &str,
    read: impl Fn(&str) -> Result<T, FieldError>,
) -> Result<(), FieldError> {
    items
        .iter_mut()
        .zip(text.split(", "))
        .try_for_each(|(item, text)| read(text).map(|it| *item = it))
}

fn label(labels: Labels, text: &str) -> Option<u16> {
    labels.iter().find(|it| it.0 == text).map(|it| it.1)
}
