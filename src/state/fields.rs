//! One field of a record, whatever its type: how it reads, and whether the rules allow it.

use super::{Flags, Op, Values};
use crate::base::ids::*;
use crate::base::math::{Angle, Num, Vec3};
use crate::base::pad::Buttons;
use crate::data::catalog::{Named, Tables};

/// What is needed to print a state's ids as names.
#[derive(Clone, Copy)]
pub(crate) struct Naming<'a> {
    pub catalog: &'a Tables,
    pub players: u16,
}

pub(crate) trait Field {
    fn show(&self, naming: Naming<'_>) -> String;

    /// Whether the value is allowed. An index past its table is not, nor is a number that
    /// arithmetic never gives.
    fn is_valid(&self, _: &Tables) -> bool {
        true
    }
}

/// What is shown for an absent id, an empty set and the like.
pub(crate) const NONE: &str = "none";

fn list(items: impl Iterator<Item = String>) -> String {
    let items: Vec<_> = items.collect();
    if items.is_empty() { NONE.to_owned() } else { items.join("|") }
}

macro_rules! plain_fields {
    ($($type:ty),*) => {$(
        impl Field for $type {
            fn show(&self, _: Naming<'_>) -> String {
                self.to_string()
            }
        }
    )*};
}

plain_fields!(u8, u16, u64, i8, i32, Team);

impl Field for u32 {
    fn show(&self, _: Naming<'_>) -> String {
        if *self == super::NEVER { "never".to_owned() } else { self.to_string() }
    }
}

impl<T: Field, const N: usize> Field for [T; N] {
    fn show(&self, naming: Naming<'_>) -> String {
        format!("[{}]", self.each_ref().map(|it| it.show(naming)).join(", "))
    }

    fn is_valid(&self, catalog: &Tables) -> bool {
        self.iter().all(|it| it.is_valid(catalog))
    }
}

impl Field for Num {
    fn show(&self, _: Naming<'_>) -> String {
        self.to_string()
    }

    fn is_valid(&self, _: &Tables) -> bool {
        *self >= Num::MIN
    }
}

impl Field for Vec3 {
    fn show(&self, _: Naming<'_>) -> String {
        self.to_string()
    }

    fn is_valid(&self, catalog: &Tables) -> bool {
        [self.x, self.y, self.z].is_valid(catalog)
    }
}

impl Field for Angle {
    fn show(&self, _: Naming<'_>) -> String {
        self.degrees().snap().to_string()
    }
}

impl<I: Named> Field for I {
    fn show(&self, naming: Naming<'_>) -> String {
        match self.is_valid(naming.catalog) {
            true => naming.catalog.names.name(*self).to_owned(),
            false => format!("number {}", self.index()),
        }
    }

    fn is_valid(&self, catalog: &Tables) -> bool {
        self.index() < catalog.names.count::<I>()
    }
}

impl<I: Field + Index> Field for Maybe<I> {
    fn show(&self, naming: Naming<'_>) -> String {
        self.get().map_or(NONE.to_owned(), |id| id.show(naming))
    }

    fn is_valid(&self, catalog: &Tables) -> bool {
        self.get().is_none_or(|id| id.is_valid(catalog))
    }
}

/// A cooldown is shown as the names of the abilities that share it.
impl Field for CooldownId {
    fn show(&self, naming: Naming<'_>) -> String {
        list(naming.catalog.sharers(*self).map(|ability| ability.show(naming)))
    }

    fn is_valid(&self, catalog: &Tables) -> bool {
        catalog.cooldowns.get(*self).is_some()
    }
}

impl Field for BodyId {
    fn show(&self, _: Naming<'_>) -> String {
        self.0.to_string()
    }

    fn is_valid(&self, catalog: &Tables) -> bool {
        catalog.combat.bodies.get(*self).is_some()
    }
}

impl Tables {
    pub fn sharers(&self, cooldown: CooldownId) -> impl Iterator<Item = AbilityId> {
        let abilities = self.abilities.iter();
        abilities.filter_map(move |(id, it)| (it.cooldown.as_ref()?.id == cooldown).then_some(id))
    }
}

/// Actors are numbered as in a trace.
impl Field for ActorId {
    fn show(&self, Naming { players, .. }: Naming<'_>) -> String {
        let Self { slot, generation } = *self;
        match *self {
            Self::NONE => NONE.to_owned(),
            Self::GAME => "game".to_owned(),
            _ if slot <= players && generation.checked_sub(1) == Some(slot) => {
                format!("player {}", slot - 1)
            }
            _ => format!("actor {} (slot {slot})", generation.wrapping_sub(players + 1)),
        }
    }
}

impl Field for Serial {
    fn show(&self, _: Naming<'_>) -> String {
        if *self == Self::NONE { NONE.to_owned() } else { format!("#{}", self.0) }
    }
}

impl Field for ExecutionHandle {
    fn show(&self, naming: Naming<'_>) -> String {
        match *self == Self::default() {
            true => NONE.to_owned(),
            false => format!("{} of {}", self.serial.show(naming), self.actor.show(naming)),
        }
    }
}

impl Field for Buttons {
    fn show(&self, naming: Naming<'_>) -> String {
        list(self.each().map(|one| ButtonId::at(one.0.trailing_zeros() as usize).show(naming)))
    }
}

impl Field for ValueKey {
    fn show(&self, naming: Naming<'_>) -> String {
        let axis = Self::POINT.iter().position(|key| key == self);
        let built_in = Self::BUILT_IN.iter().find(|(_, key)| key == self);
        match (built_in, axis, self.as_caller(), self.as_capture()) {
            (Some((name, _)), ..) => (*name).to_owned(),
            (_, Some(axis), ..) => ["point.x", "point.y", "point.z"][axis].to_owned(),
            (_, _, Some(caller), _) => format!("caller.{}", caller.show(naming)),
            (.., Some(capture)) => format!("capture {capture}"),
            _ if *self == Self::PAID => "paid for a hit".to_owned(),
            _ => format!("key {}", self.0),
        }
    }
}

impl Field for Values {
    fn show(&self, naming: Naming<'_>) -> String {
        list(self.iter().map(|(key, number)| format!("{} = {number}", key.show(naming))))
    }

    fn is_valid(&self, catalog: &Tables) -> bool {
        self.numbers.is_valid(catalog)
    }
}

/// Flags or a choice, with the names that their record gives.
pub(super) struct Labelled<'a, T>(pub T, pub &'a [(&'static str, T)]);

impl Field for Labelled<'_, Flags> {
    fn show(&self, _: Naming<'_>) -> String {
        let Self(flags, labels) = *self;
        let set = (0..16).filter(|bit| flags.has(Flags(1 << bit)));
        list(set.map(|bit| match labels.iter().find(|(_, flag)| *flag == Flags(1 << bit)) {
            Some((label, _)) => label.to_lowercase(),
            None => format!("bit {bit}"),
        }))
    }
}

impl Field for Labelled<'_, Op> {
    fn show(&self, _: Naming<'_>) -> String {
        let label = self.1.iter().find(|(_, op)| *op == self.0);
        label.map_or_else(|| self.0.0.to_string(), |(label, _)| label.to_lowercase())
    }
}

/// A number that is stored plus one, so that zero can mean none.
pub(super) struct PlusOne(pub u32);

impl Field for PlusOne {
    fn show(&self, _: Naming<'_>) -> String {
        self.0.checked_sub(1).map_or(NONE.to_owned(), |number| number.to_string())
    }
}

/// A field for which every value is valid.
pub(super) struct Any<'a>(pub &'a dyn Field);

impl Field for Any<'_> {
    fn show(&self, naming: Naming<'_>) -> String {
        self.0.show(naming)
    }
}
