//! Resolving the names in a formula.

use super::baker::{Baker, MAX_DEFINITIONS, MAX_SUGGESTIONS};
use crate::base::ids::{AttributeId, CallerId, ValueKey};
use crate::base::math::Num;
use crate::data::catalog::names::describe_value_count;
use crate::data::catalog::{
    ActorRole, DurationPolicy, Formula, Function, MAX_ARGUMENTS, Quantity, Query, StateRead,
};
use crate::data::rules::{Count, Time, Value};
use crate::data::source::{Operator, Syntax, parse_formula};

/// Where in the rules a formula is written, which decides what it may read and when it is
/// evaluated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// An attribute's starting value.
    Start,
    /// A starting value set by a kind of actor. It may read only `level`, curves and the summoner.
    Level,
    /// An attribute's bound or derived value, which is kept up to date.
    Bound,
    /// A held modifier that is kept up to date.
    Live,
    /// Evaluated when the effect is applied. The source's values are captured when the spec is
    /// made.
    Spec,
    /// Evaluated on each period. The source's values are captured when the spec is made, and the
    /// target's when it is applied.
    Periodic,
    /// Evaluated once, against the current state.
    Now,
    /// Evaluated against the current state, perhaps several times, so it may not draw random
    /// numbers.
    Repeatable,
}

impl Scope {
    fn has_bare_names(self) -> bool {
        matches!(self, Self::Start | Self::Bound)
    }

    fn is_live(self) -> bool {
        matches!(self, Self::Bound | Self::Live)
    }

    fn captures(self, reading: &StateRead) -> bool {
        self == Self::Periodic || (self == Self::Spec && reading.is_of_source())
    }

    /// The error message, if a formula in this scope is not allowed to read `reading`.
    fn objection(self, reading: &StateRead) -> Option<String> {
        let unfollowed = |what: &str| {
            format!(
                "a live value (`min`, `max`, `derived` or `snapshot = false`) cannot read {what}"
            )
        };
        let outsider =
            reading.roles().find(|it| !matches!(it, ActorRole::Source | ActorRole::Target));
        match (self, &reading.what, outsider) {
            (Self::Level, ..) if reading.who != ActorRole::Summoner => Some(
                "a starting value here may read only `level`, curves and `summoner`".to_owned(),
            ),
            (Self::Start, _, Some(ActorRole::Instigator)) => {
                Some("a starting value has no `instigator`".to_owned())
            }
            _ if !self.is_live() => None,
            (_, _, Some(ActorRole::Game)) => Some(unfollowed("the game actor")),
            (_, _, Some(role)) => Some(unfollowed(&format!("the {}", role.name()))),
            (
                _,
                Quantity::TimeLeft(_)
                | Quantity::DistanceTo(_)
                | Quantity::ComboHits
                | Quantity::StunLeft
                | Quantity::Moved,
                _,
            ) => Some(unfollowed("`time_left`, `distance`, `combo`, `stun_left` or `moved`")),
            _ => None,
        }
    }
}

#[rustfmt::skip]
const FUNCTIONS: [&str; 21] = [
    "abs", "base", "bonus", "calc", "ceil", "clamp", "combo", "curve", "distance", "floor", "has", "if",
    "max", "min", "moved", "random", "round", "stacks", "stat", "stun_left", "time_left",
];

impl<'r> Baker<'r> {
    pub(super) fn value(&mut self, value: &Value, scope: Scope) -> Option<Formula> {
        match value {
            Value::Number(number) => Some(Formula::Constant(*number)),
            Value::Formula(text) => self.formula(text, scope),
        }
    }

    pub(super) fn maybe_value(
        &mut self,
        key: &str,
        value: &'r Option<Value>,
        scope: Scope,
    ) -> Option<Formula> {
        self.optional(key, value, |baker, value| baker.value(value, scope))
    }

    pub(super) fn formula(&mut self, text: &str, scope: Scope) -> Option<Formula> {
        let syntax = parse_formula(text).map_err(|message| self.error(message)).ok()?;
        self.resolve(&syntax, scope)
    }

    /// Bakes a formula that gives 1 if the source matched `query` when the spec was made.
    pub(super) fn source_condition(&mut self, query: Query) -> Option<Formula> {
        let reading = StateRead { who: ActorRole::Source, what: Quantity::Matches(query) };
        self.read(reading, Scope::Spec)
    }

    pub(super) fn caller_key(&mut self, name: &str) -> ValueKey {
        if self.names.count::<CallerId>() == MAX_DEFINITIONS {
            self.error(format!("there are more than {MAX_DEFINITIONS} caller values"));
        }
        ValueKey::caller(self.names.intern(name))
    }

    fn resolve(&mut self, syntax: &Syntax, scope: Scope) -> Option<Formula> {
        match syntax {
            Syntax::Number(number) => Some(Formula::Constant(*number)),
            Syntax::Seconds(seconds) => self.timer(&Time::Seconds(*seconds), scope),
            Syntax::Name(name) => self.variable(name, scope),
            Syntax::Negate(inner) => Some(match self.resolve(inner, scope)? {
                Formula::Constant(number) => Formula::Constant(-number),
                inner => Formula::Binary(Operator::Subtract, Box::new([Formula::default(), inner])),
            }),
            Syntax::Binary(operator, left, right) => {
                let (left, right) = (self.resolve(left, scope), self.resolve(right, scope));
                Some(Formula::Binary(*operator, Box::new([left?, right?])))
            }
            Syntax::Call(name, arguments) => self.call(name, arguments, scope),
        }
    }

    fn variable(&mut self, name: &str, scope: Scope) -> Option<Formula> {
        if name == "level" {
            return Some(Formula::Level);
        }
        let built_in = ValueKey::BUILT_IN.iter().find(|it| it.0 == name).map(|it| it.1);
        let given = built_in.or_else(|| Some(self.caller_key(name.strip_prefix("caller.")?)));
        let Some(key) = given else {
            return self.attribute_reading(name, Quantity::Current, scope);
        };
        if matches!(scope, Scope::Start | Scope::Level | Scope::Bound) {
            self.error(format!("`{name}` has no value in an attribute's formula"));
        }
        if key == ValueKey::AMOUNT && !self.path.keys().any(|it| it == "adjust") {
            self.error("only a meta attribute's `adjust` has an `amount`");
        }
        self.carried.insert(key);
        self.value_uses.note_read(key, &self.path);
        Some(Formula::Carried(key))
    }

    fn attribute_reading(
        &mut self,
        name: &str,
        part: fn(AttributeId) -> Quantity,
        scope: Scope,
    ) -> Option<Formula> {
        let prefixed = name.split_once('.').and_then(|(who, rest)| Some((parse_who(who)?, rest)));
        let Some((who, attribute)) =
            prefixed.or(scope.has_bare_names().then_some((ActorRole::Target, name)))
        else {
            self.unknown_variable(name);
            return None;
        };
        let what = part(self.id(attribute)?);
        self.read(StateRead { who, what }, scope)
    }

    fn unknown_variable(&mut self, name: &str) {
        let wants_help = self.problems.len() < MAX_SUGGESTIONS;
        let attributes = self.names.known::<AttributeId>().take_while(|_| wants_help);
        let mut known: Vec<String> =
            attributes.flat_map(|it| [format!("source.{it}"), format!("target.{it}")]).collect();
        if self.names.find::<AttributeId>(name).is_some() {
            return self.error(format!("whose `{name}`? Write `source.{name}` or `target.{name}`"));
        }
        known.extend(ValueKey::BUILT_IN.iter().map(|it| it.0.to_owned()));
        known.extend(["level", "infinite"].map(str::to_owned));
        self.unknown("name", name, known.iter().map(String::as_str));
    }

    fn read(&mut self, mut reading: StateRead, scope: Scope) -> Option<Formula> {
        if let Some(objection) = scope.objection(&reading) {
            self.error(objection);
            return None;
        }
        if reading.roles().any(|it| it == ActorRole::Recipient) {
            if self.reads_recipient.is_none() {
                self.error("only an action's `if` can read `recipient`");
                return None;
            }
            self.reads_recipient = Some(true);
        }
        if scope.has_bare_names() && reading.who == ActorRole::Source {
            reading.who = ActorRole::Target;
        }
        if !scope.captures(&reading) {
            self.readings.push(reading.clone());
            return Some(Formula::Read(reading));
        }
        let index = self.captures.index(&reading);
        if index == MAX_DEFINITIONS {
            self.error(format!("effects capture more than {MAX_DEFINITIONS} different values"));
        }
        self.carried.insert(ValueKey::capture(index));
        Some(Formula::Carried(ValueKey::capture(index)))
    }

    fn call(&mut self, name: &str, arguments: &[Syntax], scope: Scope) -> Option<Formula> {
        use Syntax::Name;
        let (function, operands) = match (name, arguments) {
            ("base", [Name(of)]) => return self.attribute_reading(of, Quantity::Base, scope),
            ("bonus", [Name(of)]) => return self.attribute_reading(of, Quantity::Bonus, scope),
            ("has" | "stat", [Name(who), Name(tag)]) => {
                let who = self.role(who)?;
                let what = match name {
                    "has" => Quantity::Matches(Query::Has(self.subtree(tag)?)),
                    _ => Quantity::Stat(self.id(tag)?),
                };
                return self.read(StateRead { who, what }, scope);
            }
            ("stacks", [Name(who), Name(effect)]) => return self.stacks(who, effect, None, scope),
            ("stacks", [Name(who), Name(effect), Name(from)]) => {
                let from = self.role(from)?;
                return self.stacks(who, effect, Some(from), scope);
            }
            ("time_left", [Name(who), Name(effect)]) => {
                let (who, what) = (self.role(who)?, Quantity::TimeLeft(self.id(effect)?));
                return self.read(StateRead { who, what }, scope);
            }
            ("combo" | "stun_left" | "moved", [Name(who)]) => {
                let what = match name {
                    "combo" => Quantity::ComboHits,
                    "moved" => Quantity::Moved,
                    _ => Quantity::StunLeft,
                };
                let who = self.role(who)?;
                return self.read(StateRead { who, what }, scope);
            }
            ("distance", [Name(who), Name(other)]) => {
                let (who, what) = (self.role(who)?, Quantity::DistanceTo(self.role(other)?));
                return self.read(StateRead { who, what }, scope);
            }
            ("curve", [Name(curve), _]) => (self.id(curve).map(Function::Curve), &arguments[1..]),
            ("calc", [Name(calculation), rest @ ..]) if rest.len() <= MAX_ARGUMENTS => {
                (self.calculation(calculation, rest.len()).map(Function::Custom), rest)
            }
            ("random", [_, _]) => {
                if scope.is_live() || scope == Scope::Repeatable {
                    self.error(
                        "`random` cannot be used here: this value is calculated more than once",
                    );
                }
                (Some(Function::Random), arguments)
            }
            ("min", [_, _, ..]) => (Some(Function::Min), arguments),
            ("max", [_, _, ..]) => (Some(Function::Max), arguments),
            ("clamp", [_, _, _]) => (Some(Function::Clamp), arguments),
            ("if", [_, _, _]) => (Some(Function::If), arguments),
            ("floor", [_]) => (Some(Function::Floor), arguments),
            ("ceil", [_]) => (Some(Function::Ceil), arguments),
            ("round", [_]) => (Some(Function::Round), arguments),
            ("abs", [_]) => (Some(Function::Abs), arguments),
            _ => {
                self.wrong_call(name);
                return None;
            }
        };
        let operands: Vec<_> = operands.iter().map(|it| self.resolve(it, scope)).collect();
        Some(Formula::Call(function?, operands.into_iter().collect::<Option<_>>()?))
    }

    fn role(&mut self, name: &str) -> Option<ActorRole> {
        let role = parse_who(name);
        if role.is_none() {
            self.unknown("actor", name, ActorRole::NAMES.iter().map(|it| it.0));
        }
        role
    }

    /// Bakes `stacks(...)`. An effect's `on_expire` and `on_remove` run after it has been removed,
    /// so there its own last stack count is added back.
    fn stacks(
        &mut self,
        who: &str,
        effect: &str,
        from: Option<ActorRole>,
        scope: Scope,
    ) -> Option<Formula> {
        let (who, what) = (self.role(who)?, Quantity::Stacks(self.id(effect)?, from));
        let present = self.read(StateRead { who, what }, scope)?;
        let is_ending = matches!(
            self.path.keys().take(3).collect::<Vec<_>>()[..],
            ["effects", own, "on_expire" | "on_remove"] if own == effect
        );
        if !(is_ending
            && who == ActorRole::Target
            && matches!(from, None | Some(ActorRole::Source)))
        {
            return Some(present);
        }
        self.reads_last_stacks = true;
        let last = Formula::Carried(ValueKey::LAST_STACKS);
        Some(Formula::Binary(Operator::Add, Box::new([present, last])))
    }

    fn calculation(&mut self, name: &str, given: usize) -> Option<u16> {
        let index = self.registered("calculation", &self.custom.calculations, name)?;
        let takes = self.custom.value_counts[usize::from(index)];
        if given != takes {
            self.error(format!(
                "the calculation `{name}` takes {}, not {given}",
                describe_value_count(takes)
            ));
        }
        (given == takes).then_some(index)
    }

    fn wrong_call(&mut self, name: &str) {
        let arguments = match name {
            "base" | "bonus" => "source.Attribute",
            "has" | "stat" => "target, Some.Tag",
            "stacks" | "time_left" => "target, Effect",
            "combo" | "stun_left" | "moved" => "target",
            "distance" => "source, target",
            "curve" => "Name, x",
            "calc" => "Name, up to 8 values",
            "min" | "max" => "a, b, ...",
            "random" => "low, high",
            "clamp" => "x, low, high",
            "if" => "condition, then, otherwise",
            "floor" | "ceil" | "round" | "abs" => "x",
            _ => return self.unknown("function", name, FUNCTIONS.into_iter()),
        };
        self.error(format!("wrong arguments: write `{name}({arguments})`"));
    }

    pub(super) fn value_or(
        &mut self,
        key: &str,
        value: &'r Option<Value>,
        scope: Scope,
        default: Num,
    ) -> Formula {
        self.maybe_value(key, value, scope).unwrap_or(Formula::Constant(default))
    }

    /// Bakes a time that may be a constant or a formula, as a formula that gives frames.
    pub(super) fn timer(&mut self, time: &Time, scope: Scope) -> Option<Formula> {
        match time {
            Time::Formula(text) => self.formula(text, scope),
            fixed => self.frames(fixed).map(|frames| Formula::Constant(Num::from_count(frames))),
        }
    }

    /// As [`timer`](Self::timer), for a time of at least one frame.
    pub(super) fn interval(&mut self, time: &Time, scope: Scope) -> Option<Formula> {
        match time {
            Time::Formula(text) => self.formula(text, scope),
            fixed => self.period(fixed).map(|frames| Formula::Constant(Num::from_count(frames))),
        }
    }

    pub(super) fn count(&mut self, count: &Count, scope: Scope) -> Option<Formula> {
        match count {
            Count::Whole(count) => Some(Formula::Constant((*count).into())),
            Count::Formula(text) => self.formula(text, scope),
        }
    }

    pub(super) fn maybe_count(
        &mut self,
        key: &str,
        count: &'r Option<Count>,
        scope: Scope,
    ) -> Option<Formula> {
        self.optional(key, count, |baker, count| baker.count(count, scope))
    }

    /// Bakes a key that must be given.
    pub(super) fn needed_value(
        &mut self,
        key: &str,
        value: &'r Option<Value>,
        scope: Scope,
    ) -> Option<Formula> {
        if value.is_none() {
            self.error(format!("`{key}` must be given"));
        }
        let formula = self.maybe_value(key, value, scope)?;
        let is_negative = formula.constant().is_some_and(|it| it < Num::ZERO);
        self.require(!is_negative, key, &format!("`{key}` cannot be negative")).then_some(formula)
    }

    pub(super) fn span(&mut self, time: &Time, scope: Scope) -> DurationPolicy {
        match time {
            Time::Infinite => DurationPolicy::Infinite,
            finite => {
                self.timer(finite, scope).map_or(DurationPolicy::Infinite, DurationPolicy::Frames)
            }
        }
    }
}

fn parse_who(name: &str) -> Option<ActorRole> {
    ActorRole::NAMES.iter().find(|it| it.0 == name).map(|it| it.1)
}
