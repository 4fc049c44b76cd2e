//! The state that all baking shares: the names, the current key path, and the errors so far.

use std::collections::{BTreeMap, BTreeSet};

use super::captures::Captures;
use super::edge::Edge;
use crate::base::ids::{EffectId, ModeId, ValueKey};
use crate::base::math::{Curve, Num};
use crate::data::catalog::names::{CustomNames, Names};
use crate::data::catalog::{Body, Hit, Named, Query, StateRead, Table, ValueUses};
use crate::data::rules::{self, ByName, Rules, Time};
use crate::data::source::{KeyPath, Problem, did_you_mean};

/// One of several mutually exclusive keys. The value is `None` if the key is absent, and
/// `Some(None)` if it is present but failed to bake.
pub(super) type Choice<T> = (&'static str, Option<Option<T>>);

/// The most definitions of one kind.
pub(super) const MAX_DEFINITIONS: usize = 30_000;
/// The longest time: 19 days at 60 frames a second.
const MAX_FRAMES: u32 = 100_000_000;
/// The most entries in all the lists that baking derives, such as each kind's attributes. Their
/// size is a product (kinds times attributes), so a short text could otherwise fill the memory.
const MAX_DERIVED: usize = 20_000_000;
/// Errors past this many are not kept, since they would not be shown.
const MAX_PROBLEMS: usize = 2000;
/// After this many errors, "did you mean" suggestions are skipped, since they would not be shown.
pub(super) const MAX_SUGGESTIONS: usize = 200;

pub(super) struct Baker<'r> {
    pub rules: &'r Rules,
    pub custom: &'r CustomNames,
    pub names: Names,
    pub path: KeyPath,
    pub problems: Vec<Problem>,
    /// Set when one kind has more definitions than ids can number, which stops the bake.
    pub too_many_definitions: bool,
    /// While an action's `if` is baked: whether it has read `recipient`.
    pub reads_recipient: Option<bool>,
    pub subtree_lens: Vec<u16>,
    pub wait_names: BTreeMap<&'r str, u16>,
    /// Each attribute's definition, by id.
    pub attributes: Vec<&'r rules::Attribute>,
    /// The readings that specs capture, each with its index.
    pub captures: Captures,
    pub source_immunities: Vec<Query>,
    /// The spec values that formulas have read since this set was last cleared.
    pub carried: BTreeSet<ValueKey>,
    /// The state that formulas have read since this list was last cleared.
    pub readings: Vec<StateRead>,
    /// Whether the effect that is being baked reads its own stacks as it ends.
    pub reads_last_stacks: bool,
    pub edges: Vec<Edge>,
    /// Bodies and hits, collected from every table that defines one inline.
    pub bodies: Vec<Body>,
    pub hits: Vec<Hit>,
    /// The numbers of the groups that span sections, in the timeline that is being baked.
    pub spanning_groups: BTreeMap<&'r str, u32>,
    /// How far the boxes baked so far reach, if there are any.
    pub hurtbox_reach: Option<Num>,
    pub pushbox_reach: Option<Num>,
    /// The section whose hits and boxes are being baked, for its bones and its length.
    pub section: Option<(&'r rules::Section, u16)>,
    /// The effects that hurtboxes apply, and whether any can be locked on to.
    pub part_effects: BTreeSet<EffectId>,
    pub has_lockable_parts: bool,
    /// The modes that actions change to, and whether any action takes an item off.
    pub loadable_modes: BTreeSet<ModeId>,
    pub unequips: bool,
    /// The triangles of all the levels baked so far.
    pub triangles: usize,
    /// The total frames of root motion baked so far, which is limited.
    pub root_frames: usize,
    derived: usize,
    pub longest_scan: usize,
    pub value_uses: ValueUses,
}

impl<'r> Baker<'r> {
    pub fn new(rules: &'r Rules, custom: &'r CustomNames) -> Self {
        Self {
            rules,
            custom,
            names: Names::default(),
            path: KeyPath::default(),
            problems: Vec::new(),
            too_many_definitions: false,
            reads_recipient: None,
            subtree_lens: Vec::new(),
            wait_names: BTreeMap::new(),
            attributes: Vec::new(),
            captures: Captures::default(),
            source_immunities: Vec::new(),
            carried: BTreeSet::new(),
            readings: Vec::new(),
            reads_last_stacks: false,
            edges: Vec::new(),
            bodies: Vec::new(),
            hits: Vec::new(),
            spanning_groups: BTreeMap::new(),
            hurtbox_reach: None,
            pushbox_reach: None,
            section: None,
            part_effects: BTreeSet::new(),
            has_lockable_parts: false,
            loadable_modes: BTreeSet::new(),
            unequips: false,
            triangles: 0,
            root_frames: 0,
            derived: 0,
            longest_scan: 0,
            value_uses: ValueUses::default(),
        }
    }

    /// Counts the entries that a derived list will take. Returns false if it must not be made.
    pub fn derive(&mut self, entries: usize) -> bool {
        let before = self.derived;
        self.derived = before.saturating_add(entries);
        if (before..self.derived).contains(&MAX_DERIVED) {
            self.error(format!(
                "the rules are too large: here they pass the limit of {MAX_DERIVED} links between \
                 definitions, such as from a kind of actor to an attribute"
            ));
        }
        self.derived <= MAX_DERIVED
    }

    fn report(&mut self, problem: Problem) {
        self.problems.extend((self.problems.len() < MAX_PROBLEMS).then_some(problem));
    }

    pub fn declare<I: Named, T>(&mut self, key: &str, definitions: &ByName<T>) {
        self.too_many_definitions |= !self.at_most(key, definitions.len(), MAX_DEFINITIONS);
        for name in definitions.keys() {
            self.names.intern::<I>(name);
        }
    }

    /// Runs `bake` with `key` appended to the path at which errors are reported.
    pub fn at<T>(&mut self, key: &str, bake: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push_key(key);
        let baked = bake(self);
        self.path.pop();
        baked
    }

    /// Bakes each item of a list, with its index on the error path. Items that fail are left out.
    pub fn items<T, U>(
        &mut self,
        items: &'r [T],
        mut bake: impl FnMut(&mut Self, &'r T) -> Option<U>,
    ) -> Vec<U> {
        // A step either never scans these lists in full, or charges for that work separately.
        let is_exempt = |key| matches!(key, "ability_sets" | "levels" | "walls");
        if items.len() > self.longest_scan
            && !self.path.keys().take(2).any(is_exempt)
            && self.path.keys().count() > 1
        {
            self.longest_scan = items.len();
        }
        let mut baked = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            self.path.push_index(index);
            baked.extend(bake(self, item));
            self.path.pop();
        }
        baked
    }

    pub fn list<T, U>(
        &mut self,
        key: &str,
        items: &'r [T],
        bake: impl FnMut(&mut Self, &'r T) -> Option<U>,
    ) -> Vec<U> {
        self.at(key, |baker| baker.items(items, bake))
    }

    /// Bakes each entry of a table, passing its key to `bake`. Entries that fail are left out.
    pub fn entries<T, U>(
        &mut self,
        key: &str,
        entries: &'r ByName<T>,
        mut bake: impl FnMut(&mut Self, &'r str, &'r T) -> Option<U>,
    ) -> Vec<U> {
        self.at(key, |baker| {
            let baked = entries.iter().map(|(name, it)| baker.at(name, |b| bake(b, name, it)));
            baked.flatten().collect()
        })
    }

    pub fn named<I, T, U>(
        &mut self,
        key: &str,
        definitions: &'r ByName<T>,
        mut bake: impl FnMut(&mut Self, &'r T) -> U,
    ) -> Table<I, U> {
        self.entries(key, definitions, |baker, _, it| Some(bake(baker, it))).into_iter().collect()
    }

    pub fn optional<T, U>(
        &mut self,
        key: &str,
        item: &'r Option<T>,
        bake: impl FnOnce(&mut Self, &'r T) -> Option<U>,
    ) -> Option<U> {
        item.as_ref().and_then(|item| self.at(key, |baker| bake(baker, item)))
    }

    pub fn error(&mut self, message: impl Into<String>) {
        self.report(Problem { path: self.path.clone(), message: message.into(), help: None });
    }

    /// Reports `message` at `key` unless `holds` is true. Returns `holds`.
    pub fn require(&mut self, holds: bool, key: &str, message: &str) -> bool {
        if !holds {
            self.at(key, |baker| baker.error(message));
        }
        holds
    }

    /// Only loading follows `based_on`, so rules that are built in Rust must not have it.
    pub fn refuse_based_on(&mut self, base: &Option<String>) {
        self.require(
            base.is_none(),
            "based_on",
            "`based_on` works only in rule files; in Rust, clone the definition",
        );
    }

    pub fn at_most(&mut self, key: &str, count: usize, limit: usize) -> bool {
        count <= limit
            || self.require(false, key, &format!("`{key}` has {count}; the limit is {limit}"))
    }

    /// Returns the one choice that was given, and reports an error if none or several were.
    pub fn one_of<T>(&mut self, what: &str, choices: Vec<Choice<T>>) -> Option<T> {
        let keys = |keys: Vec<&str>| format!("`{}`", keys.join("`, `"));
        let (mut given, absent): (Vec<_>, Vec<_>) =
            choices.into_iter().partition(|it| it.1.is_some());
        match given.len() {
            1 => return given.pop()?.1?,
            0 => self.error(format!(
                "{what} needs one of {}",
                keys(absent.iter().map(|it| it.0).collect())
            )),
            _ => self.error(format!(
                "{what} takes only one of {}",
                keys(given.iter().map(|it| it.0).collect())
            )),
        }
        None
    }

    /// Bakes an optional key as a candidate for [`one_of`](Self::one_of).
    pub fn choice<T, U>(
        &mut self,
        key: &'static str,
        item: &'r Option<T>,
        bake: impl FnOnce(&mut Self, &'r T) -> Option<U>,
    ) -> Choice<U> {
        (key, item.is_some().then(|| self.optional(key, item, bake)))
    }

    pub fn unknown<'n>(&mut self, kind: &str, name: &str, known: impl Iterator<Item = &'n str>) {
        let problem = self.unknown_name(kind, name, known);
        self.report(problem);
    }

    fn unknown_name<'n>(
        &self,
        kind: &str,
        name: &str,
        known: impl Iterator<Item = &'n str>,
    ) -> Problem {
        let (message, help) = if name.is_empty() {
            (format!("the name of the {kind} is missing"), None)
        } else {
            let help = (self.problems.len() < MAX_SUGGESTIONS).then(|| did_you_mean(name, known));
            (format!("unknown {kind} `{name}`"), help.flatten())
        };
        Problem { path: self.path.clone(), message, help }
    }

    pub fn id<I: Named>(&mut self, name: impl AsRef<str>) -> Option<I> {
        let name = name.as_ref();
        let id = self.names.find(name);
        if id.is_none() {
            let mut problem = self.unknown_name(I::KIND, name, self.names.known::<I>());
            if I::KIND == "tag" {
                problem.message.push_str("; tags are declared in `tags`");
            }
            self.report(problem);
        }
        id
    }

    pub fn id_at<I: Named>(&mut self, key: &str, name: &str) -> Option<I> {
        self.at(key, |baker| baker.id(name))
    }

    pub fn maybe_id<I: Named>(&mut self, key: &str, name: &'r Option<String>) -> Option<I> {
        self.optional(key, name, Self::id)
    }

    pub fn ids<I: Named>(&mut self, key: &str, names: &'r [String]) -> Vec<I> {
        self.list(key, names, Self::id)
    }

    /// Finds a registered Rust function by name, and returns its index among those of its kind.
    pub fn registered(&mut self, kind: &str, known: &[String], name: &str) -> Option<u16> {
        let position = known.iter().position(|it| it == name);
        if position.is_none() {
            let mut problem = self.unknown_name(kind, name, known.iter().map(String::as_str));
            problem.message.push_str("; no Rust code registers it");
            self.report(problem);
        }
        position.map(|position| position as u16)
    }

    pub fn checks(&mut self, names: &'r [String]) -> Vec<u16> {
        self.list("checks", names, |baker, name| {
            baker.registered("check", &baker.custom.checks, name)
        })
    }

    pub fn tick_rate(&self) -> u16 {
        self.rules.game.tick_rate.unwrap_or(60)
    }

    /// Converts a constant time to frames. A formula, a rate or `"infinite"` is an error.
    pub fn frames(&mut self, time: &Time) -> Option<u32> {
        let frames = match time {
            Time::Frames(frames) => *frames,
            Time::Seconds(seconds) => {
                let frames = (*seconds * self.tick_rate().into()).snap().round().to_int();
                // A time above zero never rounds down to no frames.
                frames.max((*seconds > Num::ZERO).into()).unsigned_abs()
            }
            Time::PerMinute(_) | Time::Infinite | Time::Formula(_) => {
                self.error(
                    "expected a whole number of frames, or a time such as \"0.5s\" or \"250ms\"",
                );
                return None;
            }
        };
        if frames > MAX_FRAMES {
            self.error(format!("{frames} frames is longer than the limit of {MAX_FRAMES}"));
        }
        Some(frames.min(MAX_FRAMES))
    }

    pub fn frames_or(&mut self, key: &str, time: &'r Option<Time>, default: u32) -> u32 {
        self.optional(key, time, Self::frames).unwrap_or(default)
    }

    pub fn period(&mut self, time: &Time) -> Option<u32> {
        let frames = self.frames(time)?;
        if frames == 0 {
            self.error("this time must be at least one frame");
        }
        Some(frames.max(1))
    }

    pub fn curve(&mut self, points: &(impl AsRef<[[Num; 2]]> + ?Sized)) -> Option<Curve> {
        Curve::new(points.as_ref().to_vec()).map_err(|error| self.error(error.to_string())).ok()
    }
}
