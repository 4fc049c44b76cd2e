//! The attacker's moves, and what a player enters for each.

use std::collections::BTreeSet;

use super::can_hit::can_hit;
use crate::base::ids::{AbilityId, ButtonId, Index, Slot};
use crate::base::pad::Buttons;
use crate::base::refusal::{Cause, Refusal};
use crate::data::catalog::{
    Ability, AbilityVerb, Action, CombatVerb, Command, Directions, Query, Tables, Verb,
    WaitCondition,
};
use crate::data::rules::{Policy, Recipient, Signal};
use crate::sim::combat::CombatReader;
use crate::state::{ActivationRequest, ActiveWait, Body, Grant, Playback};

/// The most kinds of charge, such as back and down, that a search keeps count of.
pub(super) const MAX_CHARGES: usize = 4;
const DOWNWARD: Directions = Directions(0b1110);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MoveId(pub u16);

/// What a press does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    Starts,
    /// It takes a branch of the ability's timeline.
    Branches,
    /// The ability is waiting for it.
    Answers,
}

pub(super) struct Move {
    pub ability: AbilityId,
    pub role: Role,
    /// The button of the grant, branch or wait. `buttons` adds the rest of a chord.
    pub button: Option<ButtonId>,
    pub buttons: Buttons,
    /// Where the stick may be as the buttons go down, without entering another move.
    pub directions: Directions,
    /// The steps of the motion that come before that.
    pub motion: Vec<Directions>,
    /// Which charge the motion's first step needs, and for how many frames.
    pub charge: Option<(usize, u16)>,
    /// How long the press waits to see whether it becomes a chord.
    pub delay: u32,
    pub needs_crouch: bool,
    pub needs_air: bool,
    /// Whether the rules show a way for it to hit.
    pub is_attack: bool,
    /// Whether it runs the game's own code, which may hit too.
    pub has_own_code: bool,
    /// How many sections of its timeline hit.
    pub swings: usize,
    /// The frames from its start to the first on which it can hit. It is zero unless that is
    /// certain.
    pub startup: u32,
    /// `launches` says that it launches the attacker. `travels` says that it launches the attacker
    /// or has root motion.
    pub launches: bool,
    pub travels: bool,
    /// Whether it takes more input while it runs.
    pub takes_input: bool,
}

pub(super) struct Moves {
    all: Vec<Move>,
    /// The directions that hold each charge, and the longest that any move needs it for.
    pub charges: Vec<(Directions, u16)>,
}

impl Directions {
    pub(super) const fn only(direction: u8) -> Self {
        Self(1 << direction)
    }

    /// The directions in both sets, if there are any.
    pub(super) fn and(self, other: Self) -> Option<Self> {
        Some(Self(self.0 & other.0 & 0b11_1111_1110)).filter(|it| it.0 != 0)
    }

    /// The direction with the fewest side effects: neutral, or else one that does not walk or jump.
    pub(super) fn quietest(self) -> u8 {
        [5, 2, 1, 3, 4, 6, 8, 7, 9].into_iter().find(|&it| self.contains(it)).unwrap_or(5)
    }
}

impl Moves {
    /// Every move that the actor has, or that the rules could grant it.
    pub fn of(reader: CombatReader<'_>, slot: Slot) -> Self {
        let catalog = reader.catalog;
        let own = reader.state.rows::<Grant>(slot).iter().map(|it| (it.ability, it.input.get()));
        let of_sets = catalog.ability_sets.values().flat_map(|it| &it.abilities);
        let of_effects = catalog.effects.values().flat_map(|it| &it.grants_abilities);
        let mut entries = BTreeSet::new();
        for (id, button) in own.chain(of_sets.chain(of_effects).map(|it| (it.ability, it.input))) {
            let ability = &catalog.abilities[id];
            let has_input =
                button.is_some() || ability.command.as_ref().is_some_and(Command::is_enough);
            if has_input && ability.policy != Policy::OnSpawn {
                entries.insert((id, Role::Starts, button));
            }
            let sections = ability.timeline.iter().flat_map(|&it| &catalog.timelines[it].sections);
            let branches = sections.flat_map(|it| &it.branches);
            entries.extend(branches.map(|it| (id, Role::Branches, Some(it.0))));
            let awaited = (0..ability.waits.len()).filter_map(|it| awaited(reader, id, it, button));
            entries.extend(awaited.map(|it| (id, Role::Answers, Some(it))));
        }
        let mut moves = Self { all: Vec::new(), charges: Vec::new() };
        for (ability, role, button) in entries.into_iter().take(u16::MAX.into()) {
            moves.add(reader, slot, ability, role, button);
        }
        moves
    }

    fn add(
        &mut self,
        reader: CombatReader<'_>,
        slot: Slot,
        id: AbilityId,
        role: Role,
        button: Option<ButtonId>,
    ) {
        let (catalog, ability) = (reader.catalog, &reader.catalog.abilities[id]);
        let command = ability.command.as_ref().filter(|_| role == Role::Starts);
        let buttons = buttons_of(command, button);
        let lacks = |query: &Query| {
            let refusal = reader.why_not(ActivationRequest::new(reader.state.id(slot), id));
            role == Role::Starts && refusal.is_some_and(|it| it.lacks(query))
        };
        let airborne = catalog.combat.flag_tags[Body::AIRBORNE.0.trailing_zeros() as usize];
        let needs_air = airborne.is_some_and(|it| lacks(&Query::Has(catalog.subtree(it))));
        let needs_crouch = lacks(&catalog.combat.crouching);

        let mut directions = command.map_or(Directions::ANY, |it| it.direction);
        directions = directions.and(DOWNWARD).filter(|_| needs_crouch).unwrap_or(directions);
        let motion = command.and_then(|it| it.motion).map(|it| &catalog.motions[it]);
        let mut steps = motion.and_then(|it| it.ways.first()).cloned().unwrap_or_default();
        if let Some(both) = steps.last().and_then(|it| it.and(directions)) {
            directions = both;
            steps.pop();
        }
        let mut delay = 0;
        for grant in reader.state.rows::<Grant>(slot).iter().filter(|it| it.ability != id) {
            let Some(other) = &catalog.abilities[grant.ability].command else { continue };
            let theirs = buttons_of(Some(other), grant.input.get());
            if theirs.intersects(buttons) && command.is_none_or(|it| it.window == 0) {
                delay = delay.max(other.window);
            }
            let is_rival = theirs.without(buttons).is_empty() && other.motion.is_none();
            let comes_first =
                theirs.is_empty() || command.is_none_or(|it| it.priority <= other.priority);
            if is_rival && comes_first && motion.is_none() {
                directions = directions.and(Directions(!other.direction.0)).unwrap_or(directions);
            }
        }

        let charge = motion.map(|it| it.charge.min(u16::MAX.into()) as u16).filter(|&it| it > 0);
        let charge =
            charge.zip(steps.first()).and_then(|(frames, &held)| self.charge(held, frames));
        let sections = || ability.timeline.iter().flat_map(|&it| &catalog.timelines[it].sections);
        let swings = sections().filter(|it| it.moves.active.is_some()).count();
        let actions =
            || ability.actions().chain(sections().flat_map(|it| &it.actions).map(|it| &it.1));
        let launches = actions().any(|it| matches!(it.verb, Verb::Combat(CombatVerb::Launch(_))));
        let hits = swings > 0 || can_hit(&catalog.rules, reader.host.catalog().name(id));
        self.all.push(Move {
            ability: id,
            role,
            button,
            buttons,
            directions,
            motion: steps,
            charge,
            delay,
            needs_crouch,
            needs_air,
            is_attack: hits && role != Role::Answers,
            launches,
            travels: launches || sections().any(|it| !it.moves.root.is_empty()),
            has_own_code: actions().any(|it| matches!(it.verb, Verb::Custom(_))),
            swings,
            startup: fixed_startup(catalog, ability).filter(|_| role == Role::Starts).unwrap_or(0),
            takes_input: sections().any(|it| !it.branches.is_empty())
                || ability.waits.iter().any(|it| matches!(it.until, WaitCondition::Signal(_))),
        });
    }

    fn charge(&mut self, held: Directions, frames: u16) -> Option<(usize, u16)> {
        if self.charges.len() < MAX_CHARGES && self.charges.iter().all(|it| it.0 != held) {
            self.charges.push((held, frames));
        }
        let index = self.charges.iter().position(|it| it.0 == held)?;
        self.charges[index].1 = self.charges[index].1.max(frames);
        Some((index, frames))
    }

    pub fn iter(&self) -> impl Iterator<Item = (MoveId, &Move)> + Clone {
        (0..=u16::MAX).map(MoveId).zip(&self.all)
    }

    fn find(&self, ability: AbilityId, role: Role, button: Option<ButtonId>) -> Option<MoveId> {
        let key = |it: &Move| (it.ability, it.role, it.button);
        self.all
            .binary_search_by_key(&(ability, role, button), key)
            .ok()
            .map(|it| MoveId(it as u16))
    }

    /// Visits the moves that are `wanted` and that the actor has now, each with what would refuse
    /// it.
    pub fn for_each_at_hand(
        &self,
        reader: CombatReader<'_>,
        slot: Slot,
        wanted: impl Fn(MoveId) -> bool,
        mut visit: impl FnMut(MoveId, Option<Refusal>),
    ) {
        let state = reader.state;
        let find =
            |ability, role, button| self.find(ability, role, button).filter(|&it| wanted(it));
        let playback = state.first::<Playback>(slot);
        let playing = playback.and_then(|it| state.execution(slot, it.execution));
        for grant in state.rows::<Grant>(slot).iter().filter(|it| it.is_usable()) {
            let why_not = |section| {
                let request = ActivationRequest::from_input(state.id(slot), grant);
                reader.why_not(ActivationRequest { section, ..request })
            };
            if let Some(id) = find(grant.ability, Role::Starts, grant.input.get()) {
                let crouching = &reader.catalog.combat.crouching;
                visit(id, why_not(0).filter(|it| !(self[id].needs_crouch && it.lacks(crouching))));
            }
            if let Some(playback) =
                playback.filter(|_| playing.is_some_and(|it| it.grant == grant.serial))
            {
                for &(button, section) in &reader.catalog.section(playback).branches {
                    let found = find(grant.ability, Role::Branches, Some(button));
                    found.into_iter().for_each(|id| visit(id, why_not(section + 1)));
                }
            }
        }
        for wait in state.rows::<ActiveWait>(slot) {
            let answer = || {
                let running = state.execution(slot, wait.execution)?;
                let own = state.find(slot, |it: &Grant| it.serial == running.grant)?.input.get();
                let button = awaited(reader, running.ability, wait.index.into(), own)?;
                find(running.ability, Role::Answers, Some(button))
            };
            answer().into_iter().for_each(|id| visit(id, None));
        }
    }
}

impl std::ops::Index<MoveId> for Moves {
    type Output = Move;

    fn index(&self, id: MoveId) -> &Move {
        &self.all[usize::from(id.0)]
    }
}

impl Command {
    /// Whether the command starts its ability even if the grant has no button.
    fn is_enough(&self) -> bool {
        self.needs_stick() || !self.with.is_empty()
    }
}

impl Refusal {
    fn lacks(&self, wanted: &Query) -> bool {
        matches!(self.cause, Cause::Lacks(_, tag) if wanted.matches(&[tag][..]))
    }
}

/// The frames before an ability's first active frame, if nothing that it does could bring a hit
/// sooner or hold its victim for longer.
fn fixed_startup(catalog: &Tables, ability: &Ability) -> Option<u32> {
    let timeline = &catalog.timelines[ability.timeline?];
    let section = timeline.sections.first()?;
    let first = section.moves.active?.first;
    let is_harmless = |it: &Action| {
        matches!(
            it.verb,
            Verb::Cue(_) | Verb::Ability(AbilityVerb::End) | Verb::Combat(CombatVerb::Launch(_))
        ) && it.to == Recipient::Owner
    };
    let early = section.actions.iter().filter(|it| it.0 < first).map(|it| &it.1);
    let is_fixed = timeline.play_rate.is_none()
        && section.branches.is_empty()
        && (timeline.sections.len() == 1 || !ability.retrigger)
        && ability.actions().chain(early).all(is_harmless);
    is_fixed.then(|| first.saturating_sub(1).into())
}

fn buttons_of(command: Option<&Command>, button: Option<ButtonId>) -> Buttons {
    let own = button.map(Buttons::from).unwrap_or_default();
    command.map_or(own, |it| it.with.union(own))
}

/// The button whose press one of an ability's waits is for.
fn awaited(
    reader: CombatReader<'_>,
    ability: AbilityId,
    index: usize,
    own: Option<ButtonId>,
) -> Option<ButtonId> {
    let wait = reader.catalog.abilities[ability].waits.get(index)?;
    match wait.until {
        WaitCondition::Signal(Signal::Press) => wait.button.or(own),
        WaitCondition::Signal(Signal::Confirm) => {
            let first = reader.catalog.settings.confirm.each().next()?;
            Some(ButtonId::at(first.0.trailing_zeros() as usize))
        }
        _ => None,
    }
}
