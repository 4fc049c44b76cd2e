//! Working out formulas.

use super::{Call, Gas, Reader};
use crate::base::ids::{ActorId, Slot};
use crate::base::math::{Num, RandomStream};
use crate::data::catalog::{
    ActorRole, DurationPolicy, Formula, Function, MAX_ARGUMENTS, Quantity, StateRead,
};
use crate::data::source::Operator;
use crate::state::NEVER;

impl Reader<'_> {
    /// Evaluates a formula that baking has shown to draw no random numbers.
    #[inline]
    pub fn evaluate(self, formula: &Formula, call: &Call<'_>) -> Num {
        match formula {
            Formula::Constant(number) => *number,
            _ => self.compute(formula, call, &mut RandomStream::new(0, 0, 0)).snap(),
        }
    }

    /// Reads an attribute, a stat or a tag query. A missing actor or attribute reads as zero.
    pub fn read(self, reading: &StateRead, call: &Call<'_>) -> Num {
        let actor = match reading.who {
            ActorRole::Source => call.source,
            ActorRole::Target => call.target,
            ActorRole::Game => ActorId::GAME,
        };
        let slot = self.state.slot(actor);
        let attribute = |id| self.state.attribute(slot?, id);
        let value = match &reading.what {
            Quantity::Current(id) => attribute(*id).map(|it| it.current),
            Quantity::Base(id) => attribute(*id).map(|it| it.base),
            Quantity::Bonus(id) => attribute(*id).map(|it| it.current - it.base),
            Quantity::Stat(tag) => slot.map(|slot| Num::from_count(self.state.stat(slot, *tag))),
            Quantity::Matches(query) => Some(query.matches(self.state.tags_of(actor)).into()),
        };
        value.unwrap_or_default()
    }

    fn compute(self, formula: &Formula, call: &Call<'_>, random: &mut RandomStream) -> Num {
        match formula {
            Formula::Constant(number) => *number,
            Formula::Level => call.level.into(),
            Formula::Read(reading) => self.read(reading, call),
            Formula::Carried(key) => call.context.values.get(*key).unwrap_or(key.fallback()),
            Formula::Binary(operator, operands) => {
                let left = self.compute(&operands[0], call, random);
                operate(*operator, left, self.compute(&operands[1], call, random))
            }
            Formula::Call(function, operands) => self.call(*function, operands, call, random),
        }
    }

    /// Calls a built-in function. Operands are snapped, so that `floor(100 * 0.29)` is 29.
    fn call(
        self,
        function: Function,
        operands: &[Formula],
        call: &Call<'_>,
        random: &mut RandomStream,
    ) -> Num {
        let mut operand = |index: usize| {
            operands.get(index).map_or(Num::ZERO, |it| self.compute(it, call, random).snap())
        };
        match function {
            Function::Min => (0..operands.len()).map(operand).min().unwrap_or_default(),
            Function::Max => (0..operands.len()).map(operand).max().unwrap_or_default(),
            Function::Clamp => operand(0).clamp(operand(1), operand(2)),
            Function::Floor => operand(0).floor(),
            Function::Ceil => operand(0).ceil(),
            Function::Round => operand(0).round(),
            Function::Abs => operand(0).abs(),
            Function::If => match operand(0) {
                Num::ZERO => operand(2),
                _ => operand(1),
            },
            Function::Random => {
                let (low, high) = (operand(0), operand(1));
                random.range(low, high)
            }
            Function::Curve(id) => {
                self.catalog.curves[id].as_ref().map_or(Num::ZERO, |it| it.at(operand(0)))
            }
            Function::Custom(calculation) => {
                let arguments: [Num; MAX_ARGUMENTS] = std::array::from_fn(operand);
                self.host.calculate(self, calculation, call, &arguments)
            }
        }
    }
}

fn operate(operator: Operator, left: Num, right: Num) -> Num {
    let order = || left.snap().cmp(&right.snap());
    let is_true = |number: Num| number.snap() != Num::ZERO;
    match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::Less => order().is_lt().into(),
        Operator::LessOrEqual => order().is_le().into(),
        Operator::Greater => order().is_gt().into(),
        Operator::GreaterOrEqual => order().is_ge().into(),
        Operator::Equal => order().is_eq().into(),
        Operator::NotEqual => order().is_ne().into(),
        Operator::And => (is_true(left) && is_true(right)).into(),
        Operator::Or => (is_true(left) || is_true(right)).into(),
    }
}

impl Gas<'_> {
    #[inline]
    pub fn evaluate(&mut self, formula: &Formula, call: &Call<'_>) -> Num {
        match formula {
            Formula::Constant(number) => *number,
            _ => {
                self.recompute(call.source);
                let roller = self.random_owner(call);
                self.draw(roller, |reader, random| reader.compute(formula, call, random).snap())
            }
        }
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

    #[inline]
    pub fn evaluate_span(&mut self, span: &DurationPolicy, call: &Call<'_>) -> u32 {
        match span {
            DurationPolicy::Instant => 0,
            DurationPolicy::Frames(formula) => self.evaluate_frames(formula, call),
            DurationPolicy::Infinite => NEVER,
        }
    }
}
