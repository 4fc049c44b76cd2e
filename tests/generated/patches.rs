//! A save that is loaded under a patch which only reorders, renames or adds unused things plays on
//! exactly as the original does.

use rollgas::save::{Renames, SaveGame};
use rollgas::*;
use toml::{Table, Value};

use crate::dice::Dice;
use crate::play::{assert_same, bake, facts, for_seeds, start, step};
use crate::rules::generate;

const FRAMES: u32 = 160;

/// The lists whose order has no meaning in the generated games.
const UNORDERED: [&str; 8] =
    ["tags", "buttons", "modifiers", "waits", "windows", "hits", "grants_tags", "sections"];

const UNUSED: &str = r#"
    abilities.Absent = { cooldown = 5, timeline = "Absent", on_commit = [{ apply = "Absent", caller.Absent = 1 }] }
    ability_sets.Absent.abilities = [{ ability = "Absent" }]
    actors.Absent.body.height = 3
    attribute_sets.Absent.Absent = { base = 1 }
    effects.Absent = { duration = 9, modifiers = [{ attribute = "Absent", value = "source.Absent + caller.Absent" }] }
    hits.Absent.sphere.radius = 1
    items.Absent = {}
    modes.Absent = {}
    pawns.Absent.body.height = 4
    timelines.Absent.sections = [{ length = 3, hits = [{ frames = [1, 2], sphere.radius = 1 }] }]
"#;

/// Puts a letter before each name, which also changes the order of the ids.
fn respell(text: &str) -> String {
    let words = text.split_inclusive(|it: char| !it.is_alphanumeric());
    let respelt = words.map(|word| match word.starts_with(char::is_uppercase) {
        true => {
            let letters = word.bytes().filter(u8::is_ascii_alphanumeric);
            let letter = letters.fold(0, |hash, it| (hash * 7 + u32::from(it)) % 26) as u8;
            format!("{}{word}", char::from(b'A' + letter))
        }
        false => word.to_owned(),
    });
    respelt.collect()
}

fn shuffle(value: &mut Value, key: &str, dice: &mut Dice) {
    match value {
        Value::Table(table) => table.iter_mut().for_each(|(key, it)| shuffle(it, key, dice)),
        Value::Array(items) => {
            items.iter_mut().for_each(|it| shuffle(it, "", dice));
            if UNORDERED.contains(&key) {
                // A timeline starts with its first section.
                let items = &mut items[usize::from(key == "sections")..];
                (1..items.len()).for_each(|last| items.swap(last, dice.below(last + 1)));
            }
        }
        _ => {}
    }
}

fn patched(rules: &Table, seed: u64) -> Table {
    let mut rules: Table = respell(&rules.to_string()).parse().unwrap();
    for (kind, unused) in UNUSED.parse::<Table>().unwrap() {
        rules[&kind].as_table_mut().unwrap().extend(unused.as_table().unwrap().clone());
    }
    rules["tags"].as_array_mut().unwrap().push("Absent".into());
    rules["game"]["buttons"].as_array_mut().unwrap().push("Absent".into());
    let dice = &mut Dice::new(seed);
    rules.iter_mut().for_each(|(key, it)| shuffle(it, key, dice));
    rules
}

fn renames(catalog: &Catalog) -> Renames {
    let mut all = Renames::new();
    macro_rules! rename {
        ($($id:ty),*) => {$(
            for name in catalog.ids::<$id>().map(|it| catalog.name(it)) {
                all = all.rename::<$id>(name, &respell(name));
            }
        )*};
    }
    rename!(AbilityId, AbilitySetId, AttributeId, ButtonId, CallerId, EffectId);
    rename!(HitId, ItemId, KindId, LevelId, ModeId, PawnId, TagId);
    all
}

#[test]
fn a_patch_that_means_nothing_changes_nothing_on_any_frame() {
    for_seeds(0..4, |seed| {
        let rules = generate(seed);
        let (old, new) = (bake(&rules), bake(&patched(&rules, seed)));
        let (renames, mut sim) = (renames(&old), start(old, seed));
        let (mut saves, mut seen) = (Vec::new(), Vec::new());
        for _ in 0..FRAMES {
            saves.push(SaveGame::of(&sim));
            step(&mut sim, str::to_owned);
            seen.push(facts(&sim).iter().map(|it| respell(it)).collect::<Vec<_>>());
        }
        for (first, save) in saves.iter().enumerate() {
            let (mut sim, changes) =
                save.loader(new.clone()).renames(renames.clone()).load().unwrap();
            assert_eq!(changes, [], "saved before frame {first}");
            // Each load plays a few frames, and some play long enough for every timer to run out.
            let frames = if first % 16 == 0 { 70 } else { 3 };
            for (expected, frame) in seen[first..].iter().take(frames).zip(first..) {
                step(&mut sim, respell);
                let when = || format!("frame {frame}, saved before frame {first}");
                assert_same(expected.clone(), facts(&sim), when);
            }
        }
    });
}
