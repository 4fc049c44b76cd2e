//! A request's context: its source and target, and the numbers that it carries.

use bytemuck::{Pod, Zeroable};

use super::schema::records;
use super::{KeptValue, State};
use crate::base::ids::*;
use crate::base::math::{Num, Vec3};

/// How many values a context holds: those that an effect may read, and the three of a point.
pub(crate) const VALUE_SLOTS: usize = 16;

records! {
    #[repr(align(8))]
    struct Context {
        values: Values = "values",
        /// The actor whose attributes `source.X` reads: an ability's owner, or whoever applied an
        /// effect.
        source: ActorId = "source",
        target: ActorId = "target",
        /// The sender of the event that led to this request.
        instigator: ActorId = "instigator",
        /// The actor that delivered the effect, such as a turret, if that was not the source.
        causer: ActorId = "causer",
        /// The source's execution that the request comes from.
        execution: Serial = "run",
        ability: Maybe<AbilityId> = "from ability",
        level: u16 = "level",
    }
}

impl Context {
    #[inline]
    pub fn between(source: ActorId, target: ActorId) -> Self {
        Self { source, target, level: 1, ..Self::zeroed() }
    }

    pub fn execution_handle(&self) -> ExecutionHandle {
        ExecutionHandle { actor: self.source, serial: self.execution }
    }
}

/// A few numbers by key, packed at the front.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C, align(8))]
pub(crate) struct Values {
    keys: [ValueKey; VALUE_SLOTS],
    pub(super) numbers: [Num; VALUE_SLOTS],
}

impl Values {
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (ValueKey, Num)> {
        self.keys.iter().copied().take_while(|key| key.0 != 0).zip(self.numbers.iter().copied())
    }

    pub fn get(&self, key: ValueKey) -> Option<Num> {
        self.iter().find(|it| it.0 == key).map(|it| it.1)
    }

    /// Sets a value. Returns false if there is no room.
    #[must_use]
    pub fn set(&mut self, key: ValueKey, number: Num) -> bool {
        let place = self.keys.iter().position(|it| *it == key || it.0 == 0);
        place.map(|place| (self.keys[place], self.numbers[place]) = (key, number)).is_some()
    }

    /// Those of the values whose keys are `wanted`.
    pub fn only(&self, wanted: impl Fn(ValueKey) -> bool) -> Self {
        let mut some = Self::zeroed();
        let places = some.keys.iter_mut().zip(&mut some.numbers);
        for ((key, number), value) in places.zip(self.iter().filter(|it| wanted(it.0))) {
            (*key, *number) = value;
        }
        some
    }

    pub fn of_callers(&self) -> Self {
        self.only(|key| key.as_caller().is_some())
    }

    pub fn point(&self) -> Option<Vec3> {
        let [x, y, z] = ValueKey::POINT;
        Some(Vec3::new(self.get(x)?, self.get(y)?, self.get(z)?))
    }

    #[must_use]
    pub fn set_point(&mut self, point: Vec3) -> bool {
        let mut parts = ValueKey::POINT.into_iter().zip([point.x, point.y, point.z]);
        parts.all(|(key, number)| self.set(key, number))
    }
}

impl State {
    /// Copies into `values` the numbers that an effect or an execution keeps.
    #[inline]
    pub fn load_values(&self, slot: Slot, keeper: Serial, values: &mut Values) {
        let kept = self.rows::<KeptValue>(slot).iter().filter(|it| it.keeper == keeper);
        for ((key, number), row) in values.keys.iter_mut().zip(&mut values.numbers).zip(kept) {
            (*key, *number) = (row.key, row.value);
        }
    }

    /// One of the numbers that an effect or an execution keeps.
    pub fn kept_value(&self, slot: Slot, keeper: Serial, key: ValueKey) -> Option<Num> {
        self.find(slot, |it: &KeptValue| (it.keeper, it.key) == (keeper, key)).map(|it| it.value)
    }

    /// Replaces the numbers that an effect or an execution keeps.
    #[inline]
    pub fn keep_values(
        &mut self,
        slot: Slot,
        keeper: Serial,
        values: impl Iterator<Item = (ValueKey, Num)>,
    ) {
        self.drop_values(slot, keeper);
        for (key, value) in values {
            self.push(slot, KeptValue { value, keeper, key, spare: 0 });
        }
    }

    #[inline]
    pub fn drop_values(&mut self, slot: Slot, keeper: Serial) {
        self.remove(slot, |kept: &KeptValue| kept.keeper == keeper);
    }
}
