//! Coverage-guided fuzzing of everything that rollgas reads. `.ci/slow/fuzz` runs it.
//!
//! One program holds every target, and `FUZZ_TARGET` chooses. It runs in the project's root.

#![no_main]

mod combos;
mod commands;
mod files;
mod guard;
mod imports;
mod key_files;
mod models;
mod moments;
mod oracle;
mod packets;
mod rooms;
mod scratch;
mod texts;

// The samples, forgers and mutations of `tests/hostile`.
#[path = "../../tests/formats/brawl.rs"]
mod brawl;
#[path = "../../tests/hostile/dice.rs"]
mod dice;
#[path = "../../tests/formats/forge.rs"]
mod forge;
#[path = "../../tests/hostile/forger.rs"]
mod forger;
#[path = "../../tests/hostile/meddle.rs"]
mod meddle;
#[path = "../../tests/hostile/mutate.rs"]
mod mutate;
#[path = "../../tests/hostile/play.rs"]
mod play;
#[path = "../../tests/hostile/records.rs"]
#[expect(dead_code, reason = "libFuzzer changes records as lines of text")]
mod records;
#[path = "../../tests/hostile/samples.rs"]
mod samples;

// The importers' tests make files with these.
#[path = "../../cli/tests/commands/import/aseprite_file.rs"]
mod aseprite_file;
#[path = "../../cli/tests/commands/import/gltf_file.rs"]
mod gltf_file;

// The demo's reader of key files is private, so it is compiled again here.
#[path = "../../netplay-demo/src/keys.rs"]
#[expect(dead_code, reason = "no key is written")]
mod keys;
type Error = Box<dyn std::error::Error>;

// So is the seating of a WebRTC room. `rooms` has stand-ins for what it imports.
#[path = "../../integrations/webrtc/src/seating.rs"]
mod seating;
extern crate self as matchbox_socket;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;
use std::{env, fs};

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use twox_hash::XxHash3_64;

use crate::dice::Dice;
use crate::rooms::{PeerId, RoomError, RoomOptions};

struct Target {
    seeds: fn() -> Vec<Vec<u8>>,
    /// A change that knows the format. With `None`, libFuzzer makes one of its own.
    mutate: fn(&[u8], &mut Dice) -> Option<Vec<u8>>,
    /// `None` if the input was refused.
    run: fn(&[u8], &mut Dice) -> Option<()>,
}

static TARGET: LazyLock<Target> = LazyLock::new(|| match &*env::var("FUZZ_TARGET").unwrap() {
    "formulas" => texts::FORMULAS,
    "rules" => texts::RULES,
    "templates" => texts::TEMPLATES,
    "levels" => texts::LEVELS,
    "sheets" => texts::SHEETS,
    "scenarios" => texts::SCENARIOS,
    "tables" => texts::TABLES,
    "logs" => texts::LOGS,
    "renames" => texts::RENAMES,
    "patches" => texts::PATCHES,
    "combos" => combos::COMBOS,
    "commands" => commands::COMMANDS,
    "characters" => commands::CHARACTERS,
    "keys" => key_files::KEYS,
    "packets" => packets::PACKETS,
    "guard" => guard::GUARD,
    "rooms" => rooms::ROOMS,
    "envelopes" => files::ENVELOPES,
    "replays" => files::REPLAYS,
    "snapshots" => files::SNAPSHOTS,
    "images" => files::IMAGES,
    "saves" => files::SAVES,
    "air" => imports::AIR,
    "aseprite" => imports::ASEPRITE,
    "csv" => imports::CSV,
    "ini" => imports::INI,
    "obj" => models::OBJ,
    "gltf" => models::GLTF,
    "clips" => models::CLIPS,
    other => panic!("there is no target `{other}`"),
});

/// Writes the seeds, and a dictionary of their words and of the schema's keys.
fn prepare(folder: &Path) {
    let schema = include_str!("../../cli/rules.schema.json").lines();
    let mut text: String = schema.filter(|line| !line.contains("\"description\"")).collect();
    let mut has_toml = false;
    let mut own = mutate::NUMBERS.join(" ");
    fs::create_dir_all(folder.join("corpus")).unwrap();
    let (seeds, mut loaded) = ((TARGET.seeds)(), 0);
    for (number, seed) in seeds.iter().enumerate() {
        fs::write(folder.join(format!("corpus/seed-{number}")), seed).unwrap();
        loaded += usize::from(run(seed).is_some());
        has_toml |= texts::toml(seed).is_some();
        own = own + " " + &String::from_utf8_lossy(seed);
    }
    assert!(loaded * 2 > seeds.len(), "only {loaded} of {} seeds load", seeds.len());
    text = if has_toml { text + &own } else { own };
    let words = text.split(|it: char| !it.is_ascii_alphanumeric() && !"_.-".contains(it));
    let words: BTreeSet<_> = words.filter(|it| (2..40).contains(&it.len())).collect();
    let lines: String = words.iter().map(|word| format!("\"{word}\"\n")).collect();
    fs::write(folder.join("dictionary"), lines).unwrap();
}

fn run(input: &[u8]) -> Option<()> {
    (TARGET.run)(input, &mut Dice::new(XxHash3_64::oneshot(input)))
}

fuzz_target!(
    init: env::var_os("FUZZ_PREPARE").iter().for_each(|folder| prepare(folder.as_ref())),
    |input: &[u8]| {
        run(input);
    }
);

fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    let dice = &mut Dice::new(seed.into());
    let changed = dice.one_in(2).then(|| (TARGET.mutate)(&buffer[..size], dice)).flatten();
    match changed.filter(|it| it.len() <= most) {
        Some(changed) => {
            buffer[..changed.len()].copy_from_slice(&changed);
            changed.len()
        }
        None => fuzzer_mutate(buffer, size, most),
    }
});
