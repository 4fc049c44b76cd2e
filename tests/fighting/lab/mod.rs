//! The combo lab, on small games whose results can be worked out by hand.

mod brute_force;
mod infinites;
mod notation;

use std::ops::ControlFlow;

use rollgas::Catalog;
use rollgas::lab::{Combo, Findings, Lab, Matchup, SearchOptions};

/// One attack of the test's fighter.
///
/// A hit `gap` frames after another combos if the first one's hitstun is more than `gap`. An attack
/// that follows itself does so after `length` frames.
#[derive(Clone, Copy)]
struct Attack<'a> {
    name: &'a str,
    startup: u32,
    length: u32,
    /// More keys of its hit, its section and its ability.
    hit: &'a str,
    section: &'a str,
    ability: &'a str,
}

const JAB: Attack<'_> =
    Attack { name: "Jab", startup: 4, length: 10, hit: "hitstun = 11", section: "", ability: "" };

impl Attack<'_> {
    /// The same attack with one more frame of startup.
    fn slower(self) -> Self {
        Self { startup: self.startup + 1, length: self.length + 1, ..self }
    }
}

/// Two fighters who are 0.8 m wide. Each attack does 10 damage, has a button of its own, and reaches
/// 0.1 m past a victim who is touching. `more` starts inside the `[combat]` table.
fn rules(attacks: &[Attack<'_>], speed: u32, more: &str) -> String {
    let buttons = ["Light", "Medium", "Heavy"];
    let grants = attacks
        .iter()
        .zip(buttons)
        .map(|(it, button)| format!("{{ ability = '{}', input = '{button}' }},", it.name));
    let mut text = format!(
        "tags = ['Busy', 'Cancel', 'Broken', 'Reeling']
        game = {{ players = [2, 2], player = 'Fighter', buttons = {buttons:?} }}
        attributes.Health = {{ base = 1000, min = 0, max = 1000 }}
        attributes.Meter = {{ min = 0, max = 100 }}
        effects.Hurt.modifiers = [{{ attribute = 'Health', value = -10 }}]
        effects.Gain.modifiers = [{{ attribute = 'Meter', value = 10 }}]
        actors.Fighter = {{ ability_sets = ['Moves'], body = {{ width = 0.8, speed = {speed} }} }}
        ability_sets.Moves.abilities = [{}]
        [combat]
        side_on = true
        gravity = 36
        immobile_tag = 'Busy'
        {more}\n",
        grants.collect::<String>()
    );
    for Attack { name, startup, length, hit, section, ability } in attacks {
        let swing = format!(
            "hits = [{{ frames = [{startup}, {startup}], box = {{ offset = [0.25, 2, 0], size = [0.5, 4, 1] }}, apply = 'Hurt', {hit} }}]"
        );
        text += &format!(
            "[abilities.{name}]
            timeline = '{name}'
            owned_tags = ['Busy']
            cancel_window = {{ during = 'Busy', needs = 'Cancel' }}
            {ability}
            [[timelines.{name}.sections]]
            name = '{name}'
            length = {length}
            {section}
            {}\n",
            if hit.is_empty() { "" } else { &swing }
        );
    }
    text
}

fn lab_with(rules: &str, edit: impl FnOnce(&mut Matchup)) -> Lab {
    let mut matchup = Matchup::default();
    edit(&mut matchup);
    Lab::new(&Catalog::parse(rules).unwrap_or_else(|faults| panic!("{faults}")), &matchup).unwrap()
}

fn lab(rules: &str) -> Lab {
    lab_with(rules, |_| {})
}

fn search_with(lab: &Lab, edit: impl FnOnce(&mut SearchOptions)) -> Findings {
    let mut options = SearchOptions::default();
    options.threads = 1;
    edit(&mut options);
    lab.search(&options, |_| ControlFlow::Continue(()))
}

/// A search that must be complete.
#[track_caller]
fn search(lab: &Lab) -> Findings {
    let findings = search_with(lab, |_| {});
    assert!(findings.complete, "{:?}", findings.cut_short);
    findings
}

fn notations(combos: &[Combo]) -> Vec<&str> {
    combos.iter().map(|it| &it.notation[..]).collect()
}
