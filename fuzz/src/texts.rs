//! What people write: formulas, rules, sheets, scenarios, tables, logs and renames.

use std::sync::LazyLock;

use rollgas::replay::Recorder;
use rollgas::save::{Renames, SaveGame};
use rollgas::scenario::Scenario;
use rollgas::*;
use toml::{Table, Value};

use crate::dice::Dice;
use crate::mutate::{self, Pool};
use crate::play::{accepted, check_text, exercise, follow_log, start};
use crate::{Target, brawl, moments, oracle, samples};

pub fn toml(input: &[u8]) -> Option<Table> {
    str::from_utf8(input).ok()?.parse().ok()
}

pub fn mutate_text(input: &[u8], dice: &mut Dice) -> Option<Vec<u8>> {
    Some(mutate::text(str::from_utf8(input).ok()?, dice).into())
}

fn mutate_toml(input: &[u8], dice: &mut Dice) -> Option<Vec<u8>> {
    static POOL: LazyLock<Pool> =
        LazyLock::new(|| Pool::of(&[samples::scenarios(), samples::games()].concat()));
    let mut document = toml(input)?;
    POOL.mutate(&mut document, dice);
    Some(document.to_string().into())
}

/// The text as it is, and as a spreadsheet might save it.
pub fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let continental = text.replace(',', ";").replace('.', ",").replace('\n', "\r\n");
    let wide = format!("\u{feff}{}", text.replace(',', "\t"));
    let wide = wide.encode_utf16().flat_map(u16::to_le_bytes).collect();
    vec![text.into(), continental.into(), wide]
}

fn file(name: &str, input: &[u8]) -> Option<SourceFile> {
    accepted(SourceFile::from_bytes(name, input))
}

fn bake(files: &[SourceFile]) -> Option<Simulation> {
    let catalog = accepted(Catalog::parse_for::<()>(files))?;
    start(Some(catalog).filter(oracle::is_modest)?)
}

/// The first byte chooses where the formula stands. The names are those of the manual's examples.
pub const FORMULAS: Target = Target {
    seeds: || {
        let (_, manual) = include_str!("../../docs/rules.md").split_once("## Formulas").unwrap();
        let rows = manual.lines().take_while(|line| !line.starts_with("```"));
        let cells = rows.filter_map(|row| row.strip_prefix("| `")?.split('|').next());
        let examples =
            cells.flat_map(|cell| cell.split('`').step_by(2)).filter(|it| !it.is_empty());
        let seed = |(place, example): (u8, &str)| {
            let is_argument = |word: &str| word.starts_with(char::is_lowercase) || word == "…";
            let example = match example.split_once('(') {
                Some((name, rest)) if !rest.contains(['T', 'X']) => {
                    let words = rest.trim_end_matches(')').split(", ");
                    let words = words.map(|it| if is_argument(it) { "level" } else { it });
                    format!("{name}({})", words.collect::<Vec<_>>().join(", "))
                }
                _ => example.to_owned(),
            };
            format!("{place}-1.5e3 * {example} / (2 + !(level <= 1 && 3 != 4 || 0))").into()
        };
        examples.flat_map(|it| [0, 1].map(|place| seed((place, it)))).collect()
    },
    mutate: mutate_text,
    run: |input, dice| {
        const PLACES: [&str; 10] = [
            "effects.A.modifiers = [{ attribute = 'X', value = $ }]",
            "effects.A = { duration = $, period = 2, modifiers = [{ attribute = 'X', op = 'divide', value = $ }] }",
            "effects.A = { duration = 9, modifiers = [{ attribute = 'Y', op = 'compound', value = $ }] }",
            "effects.A = { duration = 9, modifiers = [{ attribute = 'Y', op = 'multiply', value = $ }] }",
            "abilities.A.costs = [{ attribute = 'X', amount = $ }]",
            "abilities.A = { duration = 3, cooldown = $ }",
            "attributes.Z.base = $",
            "attributes.Z = { base = 5, min = $ }",
            "attributes.Z.derived = $",
            "actors.A.attributes.X = $",
        ];
        const COMMON: &str = "tags = ['Tag']\nlimits = { actors = 3, projectiles = 1 }\n\
            curves.Name = [[-2000000000, 2000000000], [1, -2000000000]]\n\
            attributes.X.base = 3\nattributes.Y.base = -2000000000\n";
        let (&place, formula) = input.split_first()?;
        let place = PLACES[usize::from(place.wrapping_sub(b'0')) % PLACES.len()];
        let formula = Value::from(str::from_utf8(formula).ok()?).to_string();
        let rules = COMMON.to_owned() + &place.replace('$', &formula);
        exercise(&mut bake(&[SourceFile::new("rules.toml", rules)])?, 24, dice);
        Some(())
    },
};

pub const RULES: Target = Target {
    seeds: || {
        let documents = [samples::small_rules(), samples::games()].concat();
        documents.iter().map(|document| document.to_string().into()).collect()
    },
    mutate: mutate_toml,
    run: |input, dice| {
        let mut sim = bake(&[file("rules.toml", input)?])?;
        oracle::plays(&mut sim, 60, dice);
        if dice.one_in(4) {
            oracle::saves(&sim);
            // This writes the rules out, and checks that they bake to the same fingerprint.
            Recorder::new(Vec::new(), &sim).unwrap();
        }
        Some(())
    },
};

/// The seeds of `RULES` that have this text, so that a short run spends its time on one feature.
fn rules_with(text: &str) -> Vec<Vec<u8>> {
    let documents = samples::small_rules().into_iter().map(|it| it.to_string());
    documents.filter(|it| it.contains(text)).map(String::into_bytes).collect()
}

pub const TEMPLATES: Target = Target { seeds: || rules_with("based_on"), ..RULES };

pub const LEVELS: Target = Target { seeds: || rules_with("[levels."), ..RULES };

/// The first byte chooses which of the manual's three sheets the input replaces.
pub const SHEETS: Target = Target {
    seeds: || {
        let (_, sheets) = samples::sheets();
        let texts = (0..).zip(sheets.map(|it| it.1)).chain([(2, "level,Power\n1,10\n5,\n9,2.5\n")]);
        let forms = |(choice, text)| {
            saved_forms(text).into_iter().map(move |it| [vec![choice], it].concat())
        };
        texts.flat_map(forms).collect()
    },
    mutate: |input, dice| moments::keep_choice(input, |text| mutate_text(text, dice)),
    run: |input, dice| {
        let ((rules, sheets), (&choice, sheet)) = (samples::sheets(), input.split_first()?);
        let mut files = sheets.map(|(name, text)| SourceFile::new(name, text)).to_vec();
        let chosen = usize::from(choice) % files.len();
        files[chosen] = file(sheets[chosen].0, sheet)?;
        files.push(SourceFile::new("rules.toml", rules));
        exercise(&mut bake(&files)?, 12, dice);
        Some(())
    },
};

/// Changed rules, under which a save of the first rules must load.
pub const PATCHES: Target = Target {
    seeds: || moments::each(|sim| toml::to_string(sim.catalog().rules()).unwrap().into()),
    mutate: |input, dice| moments::keep_choice(input, |rules| mutate_toml(rules, dice)),
    run: |input, dice| {
        let (saved, rules) = moments::chosen(input)?;
        let catalog = bake(&[file("rules.toml", rules)?])?.catalog().clone();
        let loaded = SaveGame::of(saved).loader(catalog).load().inspect_err(|error| {
            assert!(matches!(error, FileError::Request(_) | FileError::Setup(_)), "{error}");
        });
        let (mut sim, changes) = accepted(loaded)?;
        changes.iter().for_each(check_text);
        oracle::plays(&mut sim, 12, dice);
        Some(())
    },
};

pub const SCENARIOS: Target = Target {
    seeds: || samples::scenarios().iter().map(|document| document.to_string().into()).collect(),
    mutate: mutate_toml,
    run: |input, dice| {
        let file = file("scenario.toml", input)?;
        // Those keys would have it read whatever path the fuzzer makes up.
        if ["rules", "file", "\\"].iter().any(|it| file.text().contains(it)) {
            return None;
        }
        Catalog::parse(file.text()).as_ref().map_or(true, oracle::is_modest).then_some(())?;
        let scenario = accepted(Scenario::<()>::parse(&file))?;
        if scenario.frames() <= Frames(1000) {
            check_text(scenario.trace());
            // A run takes ten times as long as a trace.
            if let Some(Err(failures)) = dice.one_in(10).then(|| scenario.run()) {
                check_text(&failures);
                assert!(failures.iter().all(|it| it.key() != Some("scenario")), "{failures}");
            }
        }
        Some(())
    },
};

pub const TABLES: Target = Target {
    seeds: || saved_forms(samples::GROWTH),
    mutate: mutate_text,
    run: |input, dice| {
        let rules = SourceFile::new("rules.toml", samples::GROWTH_RULES);
        exercise(&mut bake(&[rules, file("growth.csv", input)?])?, 1, dice);
        Some(())
    },
};

pub const LOGS: Target = Target {
    seeds: || saved_forms(samples::LOG),
    mutate: mutate_text,
    run: |input, _| {
        static DUEL: LazyLock<Simulation> = LazyLock::new(samples::duel_with_commands);
        let catalog = DUEL.catalog();
        let log = accepted(InputLog::parse(&file("log.csv", input)?, catalog))?;
        let again = InputLog::parse(&SourceFile::new("again.csv", log.to_csv(catalog)), catalog);
        assert_eq!(again.unwrap(), log);
        follow_log(&mut DUEL.clone(), &log);
        Some(())
    },
};

pub const RENAMES: Target = Target {
    seeds: || vec![samples::RENAMES.into()],
    mutate: mutate_text,
    run: |input, dice| {
        static SAVED: LazyLock<(SaveGame, Catalog)> = LazyLock::new(|| {
            let sim = samples::sample(brawl::MATCHES[0], 300);
            (SaveGame::of(&sim), sim.catalog().clone())
        });
        let renames = accepted(Renames::parse(&file("renames.toml", input)?))?;
        let (mut sim, changes) = accepted(SAVED.0.loader(SAVED.1.clone()).renames(renames).load())?;
        changes.iter().for_each(check_text);
        oracle::plays(&mut sim, 4, dice);
        Some(())
    },
};
