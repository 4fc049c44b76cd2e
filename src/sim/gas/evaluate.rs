//! Evaluates formulas.

use super::{Call, Gas, Reader};
use crate::base::ids::{ActorId, Slot, ValueKey};
use crate::base::math::{Num, RandomStream, Wide};
use crate::data::catalog::{
    ActorRole, DurationPolicy, Formula, Function, MAX_ARGUMENTS, MAX_LENGTH, Quantity, StateRead,
};
use crate::data::source::Operator;
use crate::sim::outputs::Warning;
use crate::state::{ActiveEffect, Body, Combo, NEVER};

impl Reader<'_> {
    /// Evaluates a formula that baking has shown to draw no random numbers. A result that is
    /// infinite or too large is `Num::MAX` or `Num::MIN`, which suits a bound or a comparison.
    #[inline]
    pub fn evaluate(self, formula: &Formula, call: &Call<'_>) -> Num {
        match formula {
            Formula::Constant(number) => *number,
            Formula::Read(reading) => self.read(reading, call),
            _ => self.compute(formula, call, &mut RandomStream::new(0, 0, 0)).saturate(),
        }
    }

    /// As [`evaluate`](Self::evaluate), for a value to apply: `None` if it is infinite or too
    /// large.
    #[inline]
    pub fn finite(self, formula: &Formula, call: &Call<'_>) -> Option<Num> {
        match formula {
            Formula::Constant(number) => Some(*number),
            Formula::Read(reading) => Some(self.read(reading, call)),
            _ => self.compute(formula, call, &mut RandomStream::new(0, 0, 0)).narrow(),
        }
    }

    /// A speed, which is never negative. An infinite one is zero.
    #[inline]
    pub fn speed(self, formula: &Formula, call: &Call<'_>) -> Num {
        self.finite(formula, call).unwrap_or_default().max(Num::ZERO)
    }

    /// Reads an attribute, a stat or a tag query. A missing attribute reads as zero, and so does an
    /// actor that has gone, unless the call has kept the reading.
    pub fn read(self, reading: &StateRead, call: &Call<'_>) -> Num {
        let actor = self.actor_in(reading.who, call);
        let slot = self.state.slot(actor);
        if reading.who != ActorRole::Target
            && call.context.values.get(ValueKey::SOURCE_TEAM).is_some()
            && reading.is_of_source()
            && let Some(value) = self.captured(reading, call)
        {
            return value;
        }
        let attribute = |id| self.state.attribute(slot?, id);
        let value = match &reading.what {
            Quantity::Current(id) => attribute(*id).map(|it| it.current),
            Quantity::Base(id) => attribute(*id).map(|it| it.base),
            Quantity::Bonus(id) => attribute(*id).map(|it| it.current.minus(it.base)),
            Quantity::Stat(tag) => slot.map(|slot| Num::from_count(self.state.stat(slot, *tag))),
            Quantity::Matches(query) => Some(query.matches(self.state.tags_of(actor)).into()),
            _ => slot.and_then(|slot| self.measure(slot, &reading.what, call)),
        };
        value.unwrap_or_default()
    }

    #[inline(always)]
    fn actor_in(self, role: ActorRole, call: &Call<'_>) -> ActorId {
        match role {
            ActorRole::Source => call.source,
            ActorRole::Target => call.target,
            ActorRole::Game => ActorId::GAME,
            ActorRole::Instigator => call.context.instigator,
            ActorRole::Recipient => call.recipient,
            ActorRole::Summoner => self.state.summoner_of(call.source),
        }
    }

    /// Reads an effect's stacks or its time left, a distance, a combo or a stun.
    #[inline(never)]
    fn measure(self, slot: Slot, what: &Quantity, call: &Call<'_>) -> Option<Num> {
        let copies =
            |id| self.state.rows::<ActiveEffect>(slot).iter().filter(move |it| it.effect == id);
        match *what {
            Quantity::Stacks(effect, from) => {
                let from = from.map(|role| self.actor_in(role, call));
                let counted = copies(effect).filter(|it| from.is_none_or(|from| it.source == from));
                Some(counted.map(|it| Num::from(it.stacks)).sum())
            }
            Quantity::TimeLeft(effect) => {
                copies(effect).map(|it| self.state.time_left(slot, it)).max().map(Num::from_count)
            }
            Quantity::DistanceTo(other) => {
                let [a, b] = [self.state.id(slot), self.actor_in(other, call)];
                Some(self.host.position(self, a)?.distance(self.host.position(self, b)?).tidy())
            }
            Quantity::ComboHits => {
                self.state.rows::<Combo>(slot).iter().map(|it| it.hits.into()).max()
            }
            Quantity::Moved => {
                self.state.first::<Body>(slot).map(|it| it.position.distance(it.previous).tidy())
            }
            Quantity::StunLeft => {
                let until = self.state.actor(slot).barred_until;
                (until != NEVER)
                    .then(|| Num::from_count(until.saturating_sub(self.state.local_time(slot))))
            }
            _ => None,
        }
    }

    /// A length or a speed that may be negative. An infinite one is zero.
    #[inline]
    pub fn signed_length(self, formula: &Formula, call: &Call<'_>) -> Num {
        self.finite(formula, call)
            .unwrap_or_default()
            .clamp((-MAX_LENGTH).into(), MAX_LENGTH.into())
    }

    /// A count or a time: the nearest whole number, and at least `least`.
    #[inline]
    pub fn whole(self, formula: &Formula, call: &Call<'_>, least: u32) -> u32 {
        self.evaluate(formula, call).round().to_int().max(0).unsigned_abs().max(least)
    }

    /// A level or a number of stacks.
    #[inline]
    pub fn count(self, formula: &Formula, call: &Call<'_>, least: u32) -> u16 {
        self.whole(formula, call, least).try_into().unwrap_or(u16::MAX)
    }

    /// A radius or a range, clamped so that squaring it cannot overflow.
    pub fn length(self, formula: &Formula, call: &Call<'_>) -> Num {
        self.evaluate(formula, call).clamp(Num::ZERO, MAX_LENGTH.into())
    }

    #[cold]
    fn captured(self, reading: &StateRead, call: &Call<'_>) -> Option<Num> {
        let is_of_reading = |key: ValueKey| {
            key.as_capture().and_then(|index| self.catalog.captures.get(index)) == Some(reading)
        };
        call.context.values.iter().find(|it| is_of_reading(it.0)).map(|it| it.1)
    }

    fn compute(self, formula: &Formula, call: &Call<'_>, random: &mut RandomStream) -> Wide {
        let number = match formula {
            Formula::Constant(number) => *number,
            Formula::Level => call.level.into(),
            Formula::Read(reading) => self.read(reading, call),
            Formula::Carried(key) => call.context.values.get(*key).unwrap_or(key.fallback()),
            Formula::Binary(operator, operands) => {
                let left = self.compute(&operands[0], call, random);
                return operate(*operator, left, self.compute(&operands[1], call, random));
            }
            Formula::Call(function, operands) => {
                return self.call(*function, operands, call, random);
            }
        };
        number.into()
    }

    fn call(
        self,
        function: Function,
        operands: &[Formula],
        call: &Call<'_>,
        random: &mut RandomStream,
    ) -> Wide {
        let mut operand = |index: usize| {
            operands.get(index).map_or(Wide::ZERO, |it| self.compute(it, call, random))
        };
        let lower = |a, b| std::cmp::min_by_key(a, b, |it: &Wide| it.order());
        let higher = |a, b| std::cmp::max_by_key(a, b, |it: &Wide| it.order());
        // A number too large for a `Num` has no fraction that matters.
        let whole = |it: Wide, round: fn(Num) -> Num| it.narrow().map_or(it, |it| round(it).into());
        match function {
            Function::Min => (0..operands.len()).map(operand).reduce(lower).unwrap_or(Wide::ZERO),
            Function::Max => (0..operands.len()).map(operand).reduce(higher).unwrap_or(Wide::ZERO),
            Function::Clamp => {
                let [value, low, high] = [0, 1, 2].map(operand);
                higher(lower(value, high), low)
            }
            Function::Floor => whole(operand(0), Num::floor),
            Function::Ceil => whole(operand(0), Num::ceil),
            Function::Round => whole(operand(0), Num::round),
            Function::Abs => operand(0).abs(),
            Function::If => match operand(0).saturate() {
                Num::ZERO => operand(2),
                _ => operand(1),
            },
            Function::Random => match [0, 1].map(operand).map(Wide::narrow) {
                // A preview must not give the next draw away.
                [Some(low), Some(high)] if self.scratch.preview.is_some() => {
                    low.lerp(high, Num::HALF).into()
                }
                [Some(low), Some(high)] => random.range(low, high).into(),
                _ => Wide::ONE / Wide::ZERO,
            },
            Function::Curve(id) => {
                let curve = self.catalog.curves[id].as_ref();
                curve.map_or(Num::ZERO, |it| it.at(operand(0).saturate()).tidy_product()).into()
            }
            Function::Custom(calculation) => {
                let arguments =
                    std::array::from_fn::<_, MAX_ARGUMENTS, _>(|it| operand(it).saturate());
                self.host.calculate(self, calculation, call, &arguments).tidy_product().into()
            }
        }
    }
}

fn operate(operator: Operator, left: Wide, right: Wide) -> Wide {
    let order = || left.order().cmp(&right.order());
    let is_true = |number: Wide| number.saturate() != Num::ZERO;
    let holds = match operator {
        Operator::Add => return left + right,
        Operator::Subtract => return left - right,
        Operator::Multiply => return left * right,
        Operator::Divide => return left / right,
        Operator::Less => order().is_lt(),
        Operator::LessOrEqual => order().is_le(),
        Operator::Greater => order().is_gt(),
        Operator::GreaterOrEqual => order().is_ge(),
        Operator::Equal => order().is_eq(),
        Operator::NotEqual => order().is_ne(),
        Operator::And => is_true(left) && is_true(right),
        Operator::Or => is_true(left) || is_true(right),
    };
    if holds { Wide::ONE } else { Wide::ZERO }
}

impl Gas<'_> {
    /// A formula's value. One that is infinite or too large is reported, and is `None`.
    #[inline]
    pub fn finite(&mut self, formula: &Formula, call: &Call<'_>) -> Option<Num> {
        match formula {
            Formula::Constant(number) => Some(*number),
            _ => self.work_out(formula, call),
        }
    }

    fn work_out(&mut self, formula: &Formula, call: &Call<'_>) -> Option<Num> {
        self.recompute(call.source);
        let roller = self.random_owner(call);
        let value = self.draw(roller, |reader, random| reader.compute(formula, call, random));
        self.expect_finite(value.narrow(), call.target)
    }

    /// Reports a value that is missing because it came out infinite or too large.
    #[inline]
    pub fn expect_finite(&mut self, value: Option<Num>, actor: ActorId) -> Option<Num> {
        if value.is_none() {
            self.warn(actor, Warning::InfiniteValue);
        }
        value
    }

    /// As [`finite`](Self::finite), with zero for an infinite value.
    #[inline]
    pub fn evaluate(&mut self, formula: &Formula, call: &Call<'_>) -> Num {
        self.finite(formula, call).unwrap_or_default()
    }

    /// The actor whose random stream a formula draws from: the source, or else the target, or else
    /// the game.
    pub fn random_owner(&self, call: &Call<'_>) -> Slot {
        self.state.slot(call.source).or(self.state.slot(call.target)).unwrap_or(Slot::GAME)
    }

    /// Draws from one actor's own stream, so that its draws never shift another's.
    pub fn draw<T>(
        &mut self,
        slot: Slot,
        draw: impl FnOnce(Reader<'_>, &mut RandomStream) -> T,
    ) -> T {
        let actor = self.state.actor(slot);
        let mut random =
            RandomStream::new(self.state.header.seed, actor.id.to_bits().into(), actor.draws);
        let drawn = draw(self.reader(), &mut random);
        if random.position() != self.state.actor(slot).draws {
            self.write().actor_mut(slot).draws = random.position();
        }
        drawn
    }

    /// A formula's result as a time: the nearest whole number of frames, and not negative.
    #[inline]
    pub fn evaluate_frames(&mut self, formula: &Formula, call: &Call<'_>) -> u32 {
        self.evaluate(formula, call).round().to_int().max(0).unsigned_abs()
    }

    /// A period or a lifetime, which is at least one frame.
    #[inline]
    pub fn evaluate_interval(&mut self, formula: &Formula, call: &Call<'_>) -> u32 {
        self.evaluate_frames(formula, call).max(1)
    }

    #[inline]
    pub fn evaluate_span(&mut self, span: &DurationPolicy, call: &Call<'_>) -> u32 {
        match span {
            DurationPolicy::Instant => 0,
            DurationPolicy::Frames(formula) => self.evaluate_frames(formula, call),
            DurationPolicy::Infinite => NEVER,
        }
    }
}
