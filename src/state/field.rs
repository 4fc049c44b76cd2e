//! The kinds of field that a record can have. Validation, reports and files all see a record as a
//! row of these, so a new record needs no code in any of them.

use super::Values;
use crate::base::ids::*;
use crate::base::math::{Angle, Num, Vec3};
use crate::base::pad::{Buttons, Pad};
use crate::data::catalog::{FIRST_SPANNING_GROUP, NameList, Named, Tables};
use bytemuck::{Pod, Zeroable};

/// The name of each flag or choice of a field, with its bits.
pub(crate) type Labels = &'static [(&'static str, u16)];

/// One field of a record, to read or to set.
pub(crate) enum Value<'a> {
    U8(&'a mut u8),
    U16(&'a mut u16),
    U32(&'a mut u32),
    U64(&'a mut u64),
    I8(&'a mut i8),
    I32(&'a mut i32),
    /// A time on some clock, or `NEVER`.
    Deadline(&'a mut u32),
    Num(&'a mut Num),
    /// A vector, or another short array of numbers.
    Nums(&'a mut [Num]),
    Angle(&'a mut Angle),
    Actors(&'a mut [ActorId]),
    Serial(&'a mut Serial),
    Buttons(&'a mut Buttons),
    /// A player's or a team's number plus one, or zero for none.
    PlusOne(&'a mut u8),
    /// The index of a definition in the catalog.
    Id(NameList, &'a mut u16),
    /// The index of a definition plus one, or zero for none.
    MaybeId(NameList, &'a mut u16),
    Cooldown(&'a mut CooldownId),
    Body(&'a mut BodyId),
    HitGroup(&'a mut HitGroup),
    Immunities(&'a mut Immunities),
    Key(&'a mut ValueKey),
    Values(&'a mut Values),
    Flags(&'a mut Flags, Labels),
    Choice(&'a mut Op, Labels),
}

impl Value<'_> {
    /// Whether the simulation can work with the value. It cannot with an index past its table, nor
    /// with a number that arithmetic never gives.
    pub fn is_valid(&self, catalog: &Tables) -> bool {
        let in_range = |numbers: &[Num]| numbers.iter().all(|it| *it >= Num::MIN);
        match self {
            Self::Num(number) => in_range(&[**number]),
            Self::Nums(numbers) => in_range(numbers),
            Self::Values(values) => in_range(&values.numbers),
            Self::Id(list, index) => usize::from(**index) < catalog.names.all(*list).len(),
            Self::MaybeId(list, index) => usize::from(**index) <= catalog.names.all(*list).len(),
            Self::Cooldown(id) => catalog.cooldowns.get(**id).is_some(),
            Self::Body(id) => catalog.combat.bodies.get(**id).is_some(),
            _ => true,
        }
    }

    /// The value as a number, for the kinds of field that a key can be made of.
    pub(super) fn key(&self) -> u32 {
        match self {
            Self::U8(it) => (**it).into(),
            Self::U16(it) | Self::Id(_, it) | Self::MaybeId(_, it) => (**it).into(),
            Self::Actors([it]) => it.to_bits(),
            Self::Serial(it) => it.0,
            Self::Buttons(it) => it.0,
            Self::Cooldown(it) => it.0.into(),
            Self::HitGroup(it) => it.0,
            Self::Key(it) => it.0.into(),
            _ => unreachable!("a declaration's key names a field that cannot be one"),
        }
    }
}

/// What a declaration says of one field.
#[derive(Clone, Copy)]
pub(crate) struct FieldName {
    /// The name in files and reports. Stored files depend on it, so it never changes. A record's
    /// main value has the empty name.
    pub name: &'static str,
    /// Whether a load under other rules works the field out again, and does not read it.
    pub is_derived: bool,
}

impl FieldName {
    pub const fn new(name: &'static str) -> Self {
        Self { name, is_derived: false }
    }
}

pub(crate) type Visit<'v> = dyn FnMut(FieldName, Value<'_>) + 'v;

/// Plain data whose fields have names.
pub(crate) trait Record: Pod {
    fn fields(&mut self, visit: &mut Visit<'_>);
}

/// A type that is one field.
pub(super) trait Field {
    fn value(&mut self, labels: Labels) -> Value<'_>;
}

/// What follows a field's `=` in a declaration: its name as text, or one of the types below.
pub(super) trait Naming<T> {
    fn visit(self, field: &mut T, labels: Labels, visit: &mut Visit<'_>);
}

/// The field only fills a gap, and is always zero.
pub(super) struct Padding;
/// The field is a record, whose own fields count as this record's.
pub(super) struct Nested;
/// The field can be recomputed from other fields and the rules.
pub(super) struct Derived(pub &'static str);
/// The field is a time on a clock, so it moves when its record moves to another clock.
pub(super) struct Deadline(pub &'static str);
/// The field is a number plus one, so that zero can mean none.
pub(super) struct PlusOne(pub &'static str);

impl<T: Field> Naming<T> for &'static str {
    fn visit(self, field: &mut T, labels: Labels, visit: &mut Visit<'_>) {
        visit(FieldName::new(self), field.value(labels));
    }
}

impl<T> Naming<T> for Padding {
    fn visit(self, _: &mut T, _: Labels, _: &mut Visit<'_>) {}
}

impl<T: Record> Naming<T> for Nested {
    fn visit(self, field: &mut T, _: Labels, visit: &mut Visit<'_>) {
        field.fields(visit);
    }
}

impl<T: Field> Naming<T> for Derived {
    fn visit(self, field: &mut T, labels: Labels, visit: &mut Visit<'_>) {
        visit(FieldName { is_derived: true, ..FieldName::new(self.0) }, field.value(labels));
    }
}

impl Naming<u32> for Deadline {
    fn visit(self, field: &mut u32, _: Labels, visit: &mut Visit<'_>) {
        visit(FieldName::new(self.0), Value::Deadline(field));
    }
}

impl Naming<u8> for PlusOne {
    fn visit(self, field: &mut u8, _: Labels, visit: &mut Visit<'_>) {
        visit(FieldName::new(self.0), Value::PlusOne(field));
    }
}

/// A handle is two fields: its actor and its serial.
impl Naming<ExecutionHandle> for [&'static str; 2] {
    fn visit(self, field: &mut ExecutionHandle, _: Labels, visit: &mut Visit<'_>) {
        self[0].visit(&mut field.actor, &[], visit);
        self[1].visit(&mut field.serial, &[], visit);
    }
}

macro_rules! fields {
    ($($type:ty: |$it:ident| $value:expr,)*) => {$(
        impl Field for $type {
            fn value(&mut self, _: Labels) -> Value<'_> {
                let $it = self;
                $value
            }
        }
    )*};
}

fields! {
    u8: |it| Value::U8(it),
    u16: |it| Value::U16(it),
    u32: |it| Value::U32(it),
    u64: |it| Value::U64(it),
    i8: |it| Value::I8(it),
    i32: |it| Value::I32(it),
    Team: |it| Value::U8(&mut it.0),
    Num: |it| Value::Num(it),
    [Num; 2]: |it| Value::Nums(it),
    [Num; 8]: |it| Value::Nums(it),
    Vec3: |it| Value::Nums(bytemuck::must_cast_mut::<_, [Num; 3]>(it)),
    Angle: |it| Value::Angle(it),
    ActorId: |it| Value::Actors(std::slice::from_mut(it)),
    Serial: |it| Value::Serial(it),
    Buttons: |it| Value::Buttons(it),
    CooldownId: |it| Value::Cooldown(it),
    BodyId: |it| Value::Body(it),
    HitGroup: |it| Value::HitGroup(it),
    Immunities: |it| Value::Immunities(it),
    ValueKey: |it| Value::Key(it),
    Values: |it| Value::Values(it),
}

impl<const N: usize> Field for [ActorId; N] {
    fn value(&mut self, _: Labels) -> Value<'_> {
        Value::Actors(self)
    }
}

impl<I: Named + Pod> Field for I {
    fn value(&mut self, _: Labels) -> Value<'_> {
        Value::Id(I::LIST, bytemuck::must_cast_mut(self))
    }
}

impl<I: Named + Pod> Field for Maybe<I> {
    fn value(&mut self, _: Labels) -> Value<'_> {
        Value::MaybeId(I::LIST, bytemuck::must_cast_mut(self))
    }
}

impl Field for Flags {
    fn value(&mut self, labels: Labels) -> Value<'_> {
        Value::Flags(self, labels)
    }
}

impl Field for Op {
    fn value(&mut self, labels: Labels) -> Value<'_> {
        Value::Choice(self, labels)
    }
}

impl Record for Pad {
    fn fields(&mut self, visit: &mut Visit<'_>) {
        let Self { buttons, aim_yaw, aim_pitch, move_x, move_y, keys, disconnected } = self;
        "buttons".visit(buttons, &[], visit);
        "aim yaw".visit(aim_yaw, &[], visit);
        "aim pitch".visit(aim_pitch, &[], visit);
        "move x".visit(move_x, &[], visit);
        "move y".visit(move_y, &[], visit);
        "keys".visit(keys, &[], visit);
        "disconnected".visit(disconnected, &[], visit);
    }
}

/// Up to sixteen booleans; each record names its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Flags(pub u16);

impl Flags {
    #[inline]
    pub fn has(self, flag: Self) -> bool {
        self.0 & flag.0 != 0
    }

    #[inline]
    pub fn set(&mut self, flag: Self, on: bool) {
        self.0 = if on { self.0 | flag.0 } else { self.0 & !flag.0 };
    }

    #[inline]
    pub fn with(mut self, flag: Self, on: bool) -> Self {
        self.set(flag, on);
        self
    }
}

/// The operation that a request asks for. Each kind of request names its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Op(pub u16);

/// The hits of a section that together strike each victim once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct HitGroup(pub u32);

impl HitGroup {
    /// A section's own groups are numbered by their first hit. Those of named hits come after.
    const FIRST_NAMED: u32 = 1 << 16;

    pub fn of_named(hit: HitId) -> Self {
        Self(Self::FIRST_NAMED + u32::from(hit.0))
    }

    /// Whether the group goes on from one section into another.
    pub fn spans_sections(self) -> bool {
        (FIRST_SPANNING_GROUP..Self::FIRST_NAMED).contains(&self.0)
    }

    pub fn as_named(self) -> Option<HitId> {
        u16::try_from(self.0.checked_sub(Self::FIRST_NAMED)?).ok().map(HitId)
    }
}

/// One bit for each of the catalog's `source_immunities` that an effect's source matched.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Immunities(pub u32);
