//! Random rule sets and requests.

use rollgas::math::RandomStream;

use super::rules::*;
use crate::arena::num;

pub const ACTORS: usize = 3;

#[derive(Clone, Copy, Debug)]
pub enum Request {
    Apply { effect: usize, source: usize, level: u16, caller: i32 },
    Remove(usize),
    RemoveTagged(Tag),
    RemoveStacksOfOldest(u16),
    AddTag(Tag),
    RemoveTag(Tag),
    SetBase(usize, i32),
}

pub struct Dice(RandomStream);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(RandomStream::new(seed, 0, 0))
    }

    fn below(&mut self, count: usize) -> usize {
        self.0.below(count as u32) as usize
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn maybe<T>(&mut self, one_in: usize, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(one_in).then(|| make(self))
    }

    fn several<T>(&mut self, most: usize, mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.below(most + 1)).map(|_| make(self)).collect()
    }

    /// Unless `tangled`, no effect's requirements can come to depend on the tags that it grants.
    pub fn rules(&mut self, tangled: bool) -> Rules {
        let attributes: Vec<_> = (0..ATTRIBUTES).map(|index| self.attribute(index)).collect();
        let plain: Vec<_> =
            (0..ATTRIBUTES).filter(|&it| attributes[it].derived.is_none()).collect();
        Rules {
            drains: [self.pick(&plain), self.pick(&plain)],
            veto: self.selection(1, &TAGS),
            effects: (0..EFFECTS).map(|_| self.effect(&plain, tangled)).collect(),
            attributes,
        }
    }

    fn attribute(&mut self, index: usize) -> Attribute {
        let earlier = |dice: &mut Self| match index {
            0 => Value(num(300), Term::One),
            _ => Value(
                num(dice.pick(&["1", "2", "0.3"])),
                Term::Current("target", dice.below(index)),
            ),
        };
        Attribute {
            base: self.pick(&[10, 50, 100]),
            derived: self.maybe(4, earlier).filter(|_| index > 0),
            min: self.maybe(2, |dice| dice.pick(&[0, 5, -200])),
            max: self.maybe(2, earlier),
            strongest_penalty_only: self.one_in(3),
        }
    }

    fn query(&mut self, tags: &[Tag], depth: u8) -> Query {
        let parts = |dice: &mut Self| [(); 2].map(|()| dice.query(tags, depth + 1)).into();
        match self.below(if depth < 2 { 6 } else { 3 }) {
            0 => Query::Exact(self.pick(tags)),
            1 | 2 => Query::Has(self.pick(tags)),
            3 => Query::All(parts(self)),
            4 => Query::Any(parts(self)),
            _ => Query::None(parts(self)),
        }
    }

    /// Usually a query that everything matches.
    fn requirement(&mut self, one_in: usize, tags: &[Tag]) -> Query {
        Query::None(vec![self.selection(one_in, tags)])
    }

    /// Usually a query that nothing matches.
    fn selection(&mut self, one_in: usize, tags: &[Tag]) -> Query {
        let wanted = !tags.is_empty() && self.one_in(one_in);
        Query::Any(wanted.then(|| self.query(tags, 0)).into_iter().collect())
    }

    fn effect(&mut self, plain: &[usize], tangled: bool) -> Effect {
        let lasting = (!self.one_in(4)).then(|| self.lasting(tangled));
        let held = lasting.as_ref().is_some_and(|it| it.period.is_none());
        Effect {
            tag: self.pick(&TAGS),
            modifiers: self.several(3, |dice| dice.modifier(plain, held)),
            apply_requires: self.requirement(5, &TAGS),
            removes: self.selection(6, &TAGS),
            on_apply: self.follow_up(),
            lasting,
        }
    }

    fn follow_up(&mut self) -> Option<usize> {
        self.maybe(6, |dice| dice.below(EFFECTS))
    }

    fn lasting(&mut self, tangled: bool) -> Lasting {
        let (read, granted) = match tangled {
            true => (&TAGS[..], &TAGS[..]),
            false => TAGS.split_at(self.pick(&[0, 3, 5])),
        };
        Lasting {
            duration: (!self.one_in(5)).then(|| self.pick(&[0, 1, 3, 4, 6, 12])),
            period: self.maybe(3, |dice| Period {
                frames: dice.pick(&[1, 2, 3]),
                tick_on_apply: dice.one_in(2),
                on_resume: dice.pick(&["keep", "restart", "run_and_restart"]),
            }),
            grants: self.several(2, |dice| dice.pick(granted)),
            ongoing_requires: self.requirement(1, read),
            remove_when: self.selection(4, read),
            immune_to: self.selection(6, &TAGS),
            immune_to_sources: self.selection(8, &TAGS),
            stacking: self.maybe(2, |dice| Stacking {
                by: dice.pick(&["source", "target"]),
                limit: dice.pick(&[1, 2, 3]),
                refresh: dice.pick(&["true", "false", "'extend'"]),
                reset_period: dice.one_in(2),
                on_expiry: dice.pick(&["clear", "remove_one", "refresh"]),
                overflow: dice.follow_up(),
                deny: dice.one_in(2),
                clear: dice.one_in(2),
            }),
            on_expire: self.follow_up(),
            on_remove: self.follow_up(),
        }
    }

    fn modifier(&mut self, plain: &[usize], held: bool) -> Modifier {
        let attribute = match held {
            true => self.below(ATTRIBUTES),
            false if self.one_in(4) => DAMAGE,
            false => self.pick(plain),
        };
        let snapshot = self.one_in(2);
        let readable = if held && !snapshot { attribute } else { ATTRIBUTES };
        let op =
            self.pick(&["add", "add", "multiply", "divide", "compound", "add_final", "override"]);
        let value = match op {
            "multiply" | "divide" | "compound" => {
                Value(num(self.pick(&["0.5", "0.75", "1.5", "2", "0"])), Term::One)
            }
            _ => Value(num(self.pick(&["-7", "-0.1", "0.5", "3"])), self.term(readable)),
        };
        let (source_requires, target_requires) =
            (self.requirement(4, &TAGS), self.requirement(4, &TAGS));
        Modifier { attribute, op, value, snapshot, source_requires, target_requires }
    }

    fn term(&mut self, readable: usize) -> Term {
        let who = self.pick(&["source", "target"]);
        match self.below(if readable == 0 { 4 } else { 8 }) {
            0 => Term::One,
            1 => Term::Level,
            2 => Term::Caller,
            3 => Term::Has(who, self.pick(&TAGS)),
            4 => Term::Base(who, self.below(readable)),
            5 => Term::Bonus(who, self.below(readable)),
            _ => Term::Current(who, self.below(readable)),
        }
    }

    /// One frame's requests, each with its target.
    pub fn requests(&mut self) -> Vec<(usize, Request)> {
        self.several(5, |dice| (dice.below(ACTORS), dice.request()))
    }

    fn request(&mut self) -> Request {
        match self.below(18) {
            0 => Request::Remove(self.below(EFFECTS)),
            1 => Request::RemoveTagged(self.pick(&TAGS)),
            2 => Request::RemoveStacksOfOldest(self.pick(&[1, 2])),
            3 => Request::AddTag(self.pick(&TAGS)),
            4..7 => Request::RemoveTag(self.pick(&TAGS)),
            7 => Request::SetBase(self.below(ATTRIBUTES), self.pick(&[0, 20, 150])),
            _ => Request::Apply {
                effect: self.below(EFFECTS),
                source: self.below(ACTORS),
                level: self.pick(&[1, 4]),
                caller: self.pick(&[-3, 9]),
            },
        }
    }
}
