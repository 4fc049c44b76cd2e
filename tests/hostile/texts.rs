//! What people write: rules, formulas, scenarios, tables, sheets, logs and renames.

use rollgas::replay::Recorder;
use rollgas::save::{Renames, SaveGame};
use rollgas::scenario::Scenario;
use rollgas::*;
use toml::Table;

use crate::dice::Dice;
use crate::harness::{fuzz, show};
use crate::mutate::{self, NUMBERS, Pool};
use crate::play::{accepted, check_text, exercise, follow_log, start};
use crate::samples::{self, GROWTH, GROWTH_RULES, LOG, RENAMES, games, sample, scenarios};

fn spoil(document: &Table, pool: &Pool, dice: &mut Dice) -> String {
    let mut document = document.clone();
    pool.mutate(&mut document, dice);
    let text = document.to_string();
    let text = if dice.one_in(6) { mutate::text(&text, dice) } else { text };
    show(&text);
    text
}

/// Plays the rules, and checks that every format can then hold the match.
fn play_rules(text: &str, frames: u32, dice: &mut Dice) -> Option<Simulation> {
    let mut sim = start(accepted(Catalog::parse(text))?)?;
    exercise(&mut sim, frames, dice);
    sim.snapshot_from_bytes(&sim.snapshot().to_bytes().unwrap()).unwrap();
    if dice.one_in(4) {
        Recorder::new(Vec::new(), &sim).unwrap();
        let loaded = SaveGame::of(&sim).loader::<()>(sim.catalog().clone()).load();
        assert_eq!(loaded.unwrap().1, []);
    }
    Some(sim)
}

/// Mutated rules are also a balance patch, under which a match of the first rules must load.
fn fuzz_rules(count: u64, documents: &[Table], frames: u32) {
    let pool = Pool::of(&[scenarios(), games()].concat());
    let mut saves = vec![None; documents.len()];
    fuzz(count, |dice| {
        let chosen = dice.below(documents.len());
        let Some(sim) = play_rules(&spoil(&documents[chosen], &pool, dice), frames, dice) else {
            return false;
        };
        let save = saves[chosen].get_or_insert_with(|| {
            let sim = play_rules(&documents[chosen].to_string(), frames, &mut Dice::new(0));
            SaveGame::of(&sim.unwrap())
        });
        match save.loader::<()>(sim.catalog().clone()).load() {
            Ok((mut loaded, changes)) => {
                changes.iter().for_each(check_text);
                exercise(&mut loaded, frames / 4, dice);
            }
            Err(error) => {
                assert!(matches!(error, FileError::Request(_) | FileError::Setup(_)), "{error}")
            }
        }
        true
    });
}

#[test]
fn small_rules() {
    fuzz_rules(150, &samples::small_rules(), 120);
}

#[test]
fn whole_games() {
    fuzz_rules(20, &games(), 200);
}

#[test]
fn scenarios_with_their_rules() {
    let documents = scenarios();
    let pool = Pool::of(&documents);
    fuzz(150, |dice| {
        let file = SourceFile::new("case.toml", spoil(dice.pick(&documents), &pool, dice));
        let Some(scenario) = accepted(Scenario::<()>::parse(&file)) else { return false };
        match scenario.frames().0 {
            ..100 => _ = accepted(scenario.run()),
            100..2000 => check_text(scenario.trace()),
            _ => {}
        }
        true
    });
}

fn formula(depth: usize, dice: &mut Dice) -> String {
    const NAMES: [&str; 8] = [
        "source.Might",
        "target.Might",
        "level",
        "caller.Power",
        "has(target, Mark)",
        "held",
        "event.magnitude",
        "hit.distance",
    ];
    const FORMS: [&str; 16] = [
        "_ + _",
        "_ - _",
        "_ * _",
        "_ / _",
        "-_",
        "(_)",
        "(_ < _)",
        "(_ == _)",
        "min(_, _)",
        "clamp(_, _, _)",
        "floor(_)",
        "ceil(_)",
        "abs(_)",
        "if(_, _, _)",
        "random(_, _)",
        "curve(Steep, _)",
    ];
    match dice.below(5).min(depth) {
        0 if dice.one_in(2) => (*dice.pick(&NAMES)).to_owned(),
        0 => (*dice.pick(&NUMBERS[..22])).to_owned(),
        _ => {
            let mut parts = dice.pick(&FORMS).split('_').map(str::to_owned);
            let first = parts.next().unwrap();
            parts.fold(first, |text, part| text + &formula(depth - 1, dice) + &part)
        }
    }
}

#[test]
fn formulas() {
    fuzz(400, |dice| {
        let text = formula(dice.below(6), dice);
        let text = toml::Value::from(if dice.one_in(3) { mutate::text(&text, dice) } else { text });
        let op = dice.pick(&["add", "multiply", "divide", "compound", "override"]);
        let rules = format!(
            "tags = ['Mark']\nlimits.actors = 2\ncurves.Steep = [[-2000000000, 2000000000], [1, -2000000000]]
            attributes = {{ Might.base = 3, Health.base = 9 }}
            effects.Once.modifiers = [{{ attribute = 'Might', op = '{op}', value = {text} }}]
            effects.Held = {{ duration = {text}, modifiers = [{{ attribute = 'Health', op = '{op}', value = {text} }}] }}"
        );
        show(&rules);
        play_rules(&rules, 30, dice).is_some()
    });
}

/// Spoils a text, and sometimes its encoding too.
fn spoilt_file(name: &str, text: &str, dice: &mut Dice) -> Option<SourceFile> {
    let text = mutate::text(&text.replace(',', dice.pick::<&str>(&[",", ",", ";", "\t"])), dice);
    show(&text);
    let mut bytes = match dice.one_in(8) {
        true => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        false => text.into_bytes(),
    };
    if dice.one_in(4) {
        mutate::bytes(&mut bytes, dice);
    }
    accepted(SourceFile::from_bytes(name, &bytes))
}

#[test]
fn input_logs() {
    let start = samples::duel_with_commands();
    let catalog = start.catalog().clone();
    fuzz(2000, |dice| {
        let log = spoilt_file("log.csv", LOG, dice).map(|it| InputLog::parse(&it, &catalog));
        let Some(log) = log.and_then(accepted) else { return false };
        let again = InputLog::parse(&SourceFile::new("again.csv", log.to_csv(&catalog)), &catalog);
        assert_eq!(again.unwrap(), log);
        follow_log(&mut start.clone(), &log);
        true
    });
}

#[test]
fn attribute_tables() {
    fuzz(1000, |dice| {
        let Some(table) = spoilt_file("growth.csv", GROWTH, dice) else { return false };
        let catalog =
            Catalog::parse_for::<()>(&[SourceFile::new("rules.toml", GROWTH_RULES), table]);
        accepted(catalog).and_then(start).map(|mut sim| exercise(&mut sim, 2, dice)).is_some()
    });
}

#[test]
fn sheets() {
    let (rules, sheets) = samples::sheets();
    fuzz(1000, |dice| {
        let mut files = sheets.map(|(name, text)| SourceFile::new(name, text)).to_vec();
        let chosen = dice.below(files.len());
        let Some(sheet) = spoilt_file(sheets[chosen].0, sheets[chosen].1, dice) else {
            return false;
        };
        files[chosen] = sheet;
        files.push(SourceFile::new("rules.toml", rules));
        let catalog = accepted(Catalog::parse_for::<()>(&files));
        catalog.and_then(start).map(|mut sim| exercise(&mut sim, 2, dice)).is_some()
    });
}

#[test]
fn rename_tables() {
    let sim = sample(crate::brawl::MATCHES[0], 300);
    let save = SaveGame::of(&sim);
    fuzz(60, |dice| {
        let file = SourceFile::new("renames.toml", mutate::text(RENAMES, dice));
        let Some(renames) = accepted(Renames::parse(&file)) else { return false };
        let (mut loaded, _) = save.loader(sim.catalog().clone()).renames(renames).load().unwrap();
        exercise(&mut loaded, 10, dice);
        true
    });
}
