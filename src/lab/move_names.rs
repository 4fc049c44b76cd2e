//! Which of the attacker's moves a word means: an ability's name, or an input such as `236L`.

use super::moves::{Move, MoveId, Role};
use super::stage::Stage;
use crate::api::Game;
use crate::base::ids::ButtonId;
use crate::base::pad::Buttons;
use crate::data::catalog::{Catalog, Directions};

/// The name by which a move is written. A follow-up has its button's.
pub(super) fn of<G: Game>(stage: &Stage<G>, id: MoveId) -> &str {
    let it = &stage.moves[id];
    match it.button.filter(|_| it.role != Role::Starts) {
        Some(button) => stage.catalog().name(button),
        None => stage.catalog().name(it.ability),
    }
}

pub(super) fn all<G: Game>(stage: &Stage<G>) -> Vec<&str> {
    let mut names: Vec<_> = stage.own_moves().map(|it| of(stage, it.0)).collect();
    names.dedup();
    names
}

/// The moves of the ability with this name, and the follow-ups on a button of the same name.
pub(super) fn by_name<G: Game>(
    stage: &Stage<G>,
    word: &str,
    any_case: bool,
) -> Option<Vec<MoveId>> {
    let is_named =
        |name: &str| name == word || (any_case && name.to_lowercase() == word.to_lowercase());
    let named = stage.moves.iter().filter(|it| is_named(of(stage, it.0)));
    named.clone().any(|it| it.1.role == Role::Starts).then(|| named.map(|it| it.0).collect())
}

/// The moves that launch the attacker and cannot hit.
pub(super) fn jumps<G: Game>(stage: &Stage<G>) -> Vec<MoveId> {
    let is_escape = |it: &Move| stage.catalog().0.abilities[it.ability].ignores_stun == Some(true);
    stage
        .own_moves()
        .filter(|(_, it)| it.launches && !it.is_attack && !it.needs_air && !is_escape(it))
        .map(|it| it.0)
        .collect()
}

/// The moves that match an input such as `236L`: numpad directions, then buttons.
pub(super) fn by_input<G: Game>(stage: &Stage<G>, word: &str) -> Vec<MoveId> {
    let catalog = stage.catalog();
    let (stick, names) =
        word.split_at(word.find(|it| !matches!(it, '1'..='9' | '[' | ']')).unwrap_or(word.len()));
    let Some(buttons) = buttons(catalog, names) else { return Vec::new() };
    let mut digits = Vec::new();
    for digit in stick.bytes().filter(u8::is_ascii_digit).map(|it| it - b'0') {
        // A direction that is entered twice has neutral between.
        digits.extend((digits.last() == Some(&digit)).then_some(5).into_iter().chain([digit]));
    }
    let last = digits.last().copied().unwrap_or(5);
    let steps_entered = |it: &Move| {
        let command =
            catalog.0.abilities[it.ability].command.as_ref().filter(|_| it.role == Role::Starts);
        match command.and_then(|it| it.motion) {
            Some(motion) => catalog.0.motions[motion]
                .ways
                .iter()
                .filter(|way| is_in(way, &digits))
                .map(Vec::len)
                .max(),
            None => (digits.len() <= 1 && it.directions.contains(last)).then_some(0),
        }
    };
    let entered = |moves: &mut dyn Iterator<Item = (MoveId, &Move)>| {
        let found: Vec<_> = moves
            .filter(|it| it.1.buttons == buttons)
            .filter_map(|it| Some((it.0, steps_entered(it.1)?)))
            .collect();
        let most = found.iter().map(|it| it.1).max();
        found.into_iter().filter(|it| Some(it.1) == most).map(|it| it.0).collect::<Vec<_>>()
    };
    Some(entered(&mut stage.own_moves()))
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| entered(&mut stage.moves.iter()))
}

/// Whether the digits go through a motion's steps in order, and end on its last.
fn is_in(steps: &[Directions], digits: &[u8]) -> bool {
    let mut rest = digits.iter();
    steps.last().zip(digits.last()).is_some_and(|(step, &digit)| step.contains(digit))
        && steps.iter().all(|step| rest.any(|&it| step.contains(it)))
}

/// Buttons joined by `+`, or letters that each stand for one.
fn buttons(catalog: &Catalog, names: &str) -> Option<Buttons> {
    let one = |name: &str| match button(catalog, name) {
        Some(button) => Some(button.into()),
        None if name.len() > 4 => None,
        None => name
            .split_inclusive(|_| true)
            .try_fold(Buttons::default(), |all, it| Some(all.union(button(catalog, it)?.into()))),
    };
    names
        .split('+')
        .filter(|it| !it.is_empty())
        .try_fold(Buttons::default(), |all, it| Some(all.union(one(it)?)))
}

/// The only button with this name, or else with these initials, or else whose name starts with
/// `word`.
fn button(catalog: &Catalog, word: &str) -> Option<ButtonId> {
    let lower = word.to_lowercase();
    let only = |fits: &dyn Fn(&str) -> bool| {
        let mut found = catalog.ids::<ButtonId>().filter(|&it| fits(catalog.name(it)));
        found.next().filter(|_| found.next().is_none())
    };
    let capitals =
        |name: &str| name.chars().filter(|it| it.is_uppercase()).collect::<String>().to_lowercase();
    catalog
        .id(word)
        .ok()
        .or_else(|| only(&|name| name.to_lowercase() == lower))
        .or_else(|| only(&|name| capitals(name) == lower))
        .or_else(|| only(&|name| name.to_lowercase().starts_with(&lower)))
}
