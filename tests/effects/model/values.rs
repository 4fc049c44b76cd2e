//! The model's attributes: every one is worked out again from scratch whenever anything changes.

use rollgas::math::Num;

use super::reference::{Captured, Instance, Model, Spec};
use super::rules::*;

fn is_under(tag: Tag, parent: Tag) -> bool {
    tag == parent || tag.starts_with(&format!("{parent}."))
}

impl Query {
    pub fn matches(&self, tags: &[Tag]) -> bool {
        match self {
            Self::Has(parent) => tags.iter().any(|tag| is_under(tag, parent)),
            Self::Exact(tag) => tags.contains(tag),
            Self::All(parts) => parts.iter().all(|part| part.matches(tags)),
            Self::Any(parts) => parts.iter().any(|part| part.matches(tags)),
            Self::None(parts) => !parts.iter().any(|part| part.matches(tags)),
        }
    }
}

impl Value {
    fn of(&self, source: &Captured, target: &Captured, level: u16, caller: i32) -> Num {
        let captured = |who| if who == "source" { source } else { target };
        let term = match self.1 {
            Term::One => Num::ONE,
            Term::Level => level.into(),
            Term::Caller => caller.into(),
            Term::Current(who, it) => captured(who).current[it],
            Term::Base(who, it) => captured(who).base[it],
            Term::Bonus(who, it) => captured(who).current[it] - captured(who).base[it],
            Term::Has(who, tag) => Query::Has(tag).matches(&captured(who).tags).into(),
        };
        self.0 * term
    }
}

/// An operation, its magnitude and its stacks.
type Held = (&'static str, Num, u16);

fn aggregate(base: Num, held: &[Held]) -> Num {
    let of = |wanted| held.iter().filter(move |it| it.0 == wanted);
    let sum = |op, bias: Num| bias + of(op).map(|it| (it.1 - bias) * it.2.into()).sum::<Num>();
    let divisor = Some(sum("divide", Num::ONE)).filter(|it| *it != Num::ZERO).unwrap_or(Num::ONE);
    let compound = of("compound").fold(Num::ONE, |product, it| product * it.1.powi(it.2.into()));
    let scaled = (base + sum("add", Num::ZERO)) * sum("multiply", Num::ONE) / divisor;
    let result = scaled * compound + sum("add_final", Num::ZERO);
    of("override").next_back().map_or(result, |it| it.1)
}

fn is_penalty(&(op, value, _): &Held) -> bool {
    match op {
        "add" | "add_final" => value < Num::ZERO,
        "multiply" | "compound" => value < Num::ONE,
        "divide" => value > Num::ONE,
        _ => false,
    }
}

impl Model<'_> {
    /// `None` if the modifier's conditions are not met.
    fn magnitude(&self, it: &Modifier, spec: &Spec, target_then: &Captured) -> Option<Num> {
        let (source_now, target_now) = (self.captured(spec.source), self.captured(spec.target));
        let counts = it.source_requires.matches(&spec.source_then.tags)
            && it.target_requires.matches(&target_now.tags);
        counts.then(|| match it.snapshot {
            true => it.value.of(&spec.source_then, target_then, spec.level, spec.caller),
            false => it.value.of(&source_now, &target_now, spec.level, spec.caller),
        })
    }

    fn held(&self, actor: usize, attribute: usize) -> Vec<Held> {
        let is_held = |it: &&Instance| it.in_force && self.lasting(it).period.is_none();
        let mut instances: Vec<_> = self.actors[actor].effects.iter().filter(is_held).collect();
        instances.sort_by_key(|it| it.last_applied);
        let mut held = Vec::new();
        for instance in instances {
            let modifiers = &self.rules.effects[instance.spec.effect].modifiers;
            for it in modifiers.iter().filter(|it| it.attribute == attribute) {
                let value = self.magnitude(it, &instance.spec, &instance.target_then);
                held.extend(value.map(|value| (it.op, value, instance.stacks)));
            }
        }
        held
    }

    pub fn settle(&mut self) {
        for (index, attribute) in self.rules.attributes.iter().enumerate() {
            for actor in 0..self.actors.len() {
                let captured = self.captured(actor);
                let own = |value: &Value| value.of(&captured, &captured, 1, 0);
                let min = attribute.min.map_or(Num::MIN, Num::from);
                let max = attribute.max.as_ref().map_or(Num::MAX, own);
                let base = attribute.derived.as_ref().map_or(captured.base[index], own);
                let base = base.min(max).max(min);
                let held = self.held(actor, index);
                let (penalties, others): (Vec<_>, Vec<_>) =
                    held.iter().partition(|it| is_penalty(it));
                let each_alone =
                    penalties.iter().map(|&it| aggregate(base, &[&others[..], &[it]].concat()));
                let strongest = each_alone.min().filter(|_| attribute.strongest_penalty_only);
                let current = strongest.unwrap_or_else(|| aggregate(base, &held));
                self.actors[actor].base[index] = base;
                self.actors[actor].current[index] = current.min(max).max(min);
            }
        }
    }

    pub fn set_base(&mut self, actor: usize, attribute: usize, base: Num) {
        self.actors[actor].base[attribute] = base;
        self.settle();
    }

    pub fn is_vetoed(&self, spec: &Spec) -> bool {
        self.rules.effects[spec.effect].modifiers.iter().any(|it| it.attribute == DAMAGE)
            && self.rules.veto.matches(&self.captured(spec.target).tags)
    }

    /// One run of an instant or periodic effect.
    pub fn execute(&mut self, spec: &Spec, target_then: &Captured, stacks: u16) {
        let modifiers = &self.rules.effects[spec.effect].modifiers;
        let values: Vec<_> =
            modifiers.iter().map(|it| self.magnitude(it, spec, target_then)).collect();
        for (it, value) in modifiers.iter().zip(values) {
            let Some(value) = value else { continue };
            let base = self.actors[spec.target].base.get(it.attribute).copied().unwrap_or_default();
            let result = match it.op {
                "add" | "add_final" => base + value * stacks.into(),
                "multiply" | "compound" => base * value.powi(stacks.into()),
                "divide" if value == Num::ZERO => base,
                "divide" => base / value.powi(stacks.into()),
                _ => value,
            };
            match it.attribute {
                DAMAGE => self.drain(spec.target, result.max(Num::ZERO)),
                attribute => self.set_base(spec.target, attribute, result),
            }
        }
    }

    fn drain(&mut self, actor: usize, damage: Num) {
        let [shield, health] = self.rules.drains;
        let floor = Num::from(self.rules.attributes[shield].min.unwrap_or(0));
        let absorbed = (self.actors[actor].base[shield] - floor).min(damage).max(Num::ZERO);
        self.set_base(actor, shield, self.actors[actor].base[shield] - absorbed);
        self.set_base(actor, health, self.actors[actor].base[health] - (damage - absorbed));
    }
}
