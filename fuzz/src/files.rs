//! What programs write: replays, reports, snapshots and saves.
//!
//! An input is a file's content, which is packed and sealed here so that it passes the checksums.

use std::sync::LazyLock;

use rollgas::replay::Replay;
use rollgas::save::SaveGame;
use rollgas::*;
use twox_hash::XxHash3_64;

use crate::dice::Dice;
use crate::forge::Forgery;
use crate::play::{accepted, check_text};
use crate::records::{Record, part_of, records, snapshot_records, snapshot_with};
use crate::{Target, moments, mutate, oracle, samples};

const FORMAT: u8 = 2;

pub fn seal(kind: u8, parts: impl IntoIterator<Item = (u8, Vec<u8>)>) -> Vec<u8> {
    let opening = [&b"\x89RGS\r\n\x1a\n"[..], &[kind, FORMAT, 0]].concat();
    Forgery { opening, parts: parts.into_iter().chain([(b'E', Vec::new())]).collect() }.seal()
}

/// Files as they are stored, packing and all. Only their checksums are put right.
pub const ENVELOPES: Target = Target {
    seeds: || {
        let save = SaveGame::of(&samples::small_match()).to_bytes().unwrap();
        [samples::recordings(), vec![save]].concat()
    },
    mutate: |_, _| None,
    run: |input, dice| {
        let mut file = input.to_vec();
        _ = dice.one_in(8) || mend_checksums(&mut file).is_none();
        accepted(Replay::from_bytes(&file))
            .map(drop)
            .or(accepted(SaveGame::from_bytes(&file)).map(drop))
    },
};

fn mend_checksums(file: &mut [u8]) -> Option<()> {
    let (opening, mut rest) = file.split_at_mut_checked(11)?;
    let mut checksum = XxHash3_64::oneshot(opening);
    while !rest.is_empty() {
        let stored = u32::from_le_bytes(*rest.get(5..)?.first_chunk()?) as usize;
        checksum = XxHash3_64::oneshot_with_seed(checksum, rest.split_off_mut(..9 + stored)?);
        rest.split_off_mut(..8)?.copy_from_slice(&checksum.to_le_bytes());
    }
    Some(())
}

/// The file's kind, and then each part after this mark: its tag and its content.
const NEXT_PART: u8 = 0xF5;

pub const REPLAYS: Target = Target {
    seeds: || {
        let flat = |file: &Vec<u8>| {
            let Forgery { opening, parts } = Forgery::open(file);
            let parts = parts.into_iter().filter(|part| part.0 != b'E');
            let parts = parts.map(|(tag, content)| [vec![NEXT_PART; 4], vec![tag], content]);
            [opening[8]].into_iter().chain(parts.flatten().flatten()).collect()
        };
        samples::recordings().iter().map(flat).collect()
    },
    // Most bytes are rules and names, so the other parts need a share of their own.
    mutate: |input, dice| {
        let mut parts = split_parts(input);
        let chosen = dice.below(parts.len());
        mutate::bytes(&mut parts[chosen], dice);
        Some(parts.join(&[NEXT_PART; 4][..]))
    },
    run: |input, dice| {
        static HONEST: LazyLock<Vec<Replay>> = LazyLock::new(|| {
            samples::recordings().iter().map(|it| Replay::from_bytes(it).unwrap()).collect()
        });
        let parts = split_parts(input).into_iter().skip(1);
        let parts = parts.filter_map(|part| Some((*part.first()?, part[1..].to_vec())));
        let replay = accepted(Replay::from_bytes(&seal(*input.first()?, parts)))?;
        let frames = replay.frames();
        let middle = Frame(frames.start.0.midpoint(frames.end.0));
        accepted(replay.recorded_state(middle)).flatten().into_iter().for_each(check_text);
        let catalog = accepted(replay.catalog::<()>()).filter(oracle::is_modest)?;
        check_text(replay.input_log().to_csv(&catalog));
        if dice.one_in(4) {
            accepted(replay.compare::<()>(dice.pick(&HONEST))).into_iter().for_each(check_text);
        }

        let mut playback = accepted(replay.play::<()>())?;
        playback.seek(middle);
        let checksum = playback.simulation().checksum();
        while playback.step() {}
        playback.deviation().into_iter().for_each(check_text);
        playback.seek(middle);
        assert_eq!(playback.simulation().checksum(), checksum);
        Some(())
    },
};

fn split_parts(mut input: &[u8]) -> Vec<Vec<u8>> {
    let mut parts = Vec::new();
    while let Some(end) = input.windows(4).position(|it| it == [NEXT_PART; 4]) {
        parts.push(input[..end].to_vec());
        input = &input[end + 4..];
    }
    parts.push(input.to_vec());
    parts
}

/// A record to a line, as `subject=table;field=value;…`, so that a text can change its length.
pub fn as_lines(records: &[Record]) -> Vec<u8> {
    let line = |record: &Record| {
        record.iter().map(|pair| pair.join("=")).collect::<Vec<_>>().join(";") + "\n"
    };
    records.iter().map(line).collect::<String>().into()
}

pub fn from_lines(text: &[u8]) -> Option<Vec<Record>> {
    let pair =
        |text: &str| <[_; 2]>::from(text.split_once('=').unwrap_or((text, ""))).map(String::from);
    let lines = str::from_utf8(text).ok()?.lines();
    Some(lines.map(|line| line.split(';').map(pair).collect()).collect())
}

fn snapshot_part(sim: &Simulation) -> Vec<u8> {
    Forgery::open(&sim.snapshot().to_bytes().unwrap()).part(b'S').clone()
}

fn play_snapshot(sim: &Simulation, file: &[u8], dice: &mut Dice) -> Option<()> {
    let snapshot = accepted(sim.snapshot_from_bytes(file))?;
    let mut sim = sim.clone();
    sim.restore(&snapshot).unwrap();
    oracle::plays_forged(&mut sim, 8, dice);
    if dice.one_in(8) {
        let save = SaveGame::of(&sim);
        accepted(save.loader::<()>(sim.catalog().clone()).load());
        check_text(save);
    }
    Some(())
}

pub const SNAPSHOTS: Target = Target {
    seeds: || moments::each(|sim| as_lines(&snapshot_records(&snapshot_part(sim)))),
    mutate: |input, dice| moments::keep_choice(input, |text| mutate_records(text, dice)),
    run: |input, dice| {
        let (sim, text) = moments::chosen(input)?;
        let part = snapshot_with(&snapshot_part(sim), &from_lines(text)?);
        play_snapshot(sim, &seal(b'S', [(b'S', part)]), dice)
    },
};

static IMAGES_OF_RELEASE_1: LazyLock<Vec<(Forgery, Simulation)>> =
    LazyLock::new(|| samples::of_release_1("snapshot"));

/// The memory images in release 1's snapshots, after a byte that chooses the game.
pub const IMAGES: Target = Target {
    seeds: || {
        let files = (0..).zip(&*IMAGES_OF_RELEASE_1);
        files.map(|(choice, it)| [&[choice], &it.0.clone().part(b'S')[..]].concat()).collect()
    },
    mutate: |input, dice| {
        let mut changed = input.to_vec();
        mutate::words(changed.get_mut(1..).filter(|it| it.len() >= 8)?, dice);
        Some(changed)
    },
    run: |input, dice| {
        let (file, sim) = IMAGES_OF_RELEASE_1.get(usize::from(*input.first()?))?;
        let mut file = file.clone();
        *file.part(b'S') = input[1..].to_vec();
        play_snapshot(sim, &file.seal(), dice)
    },
};

pub const SAVES: Target = Target {
    seeds: || {
        moments::each(|sim| {
            as_lines(&records(Forgery::open(&SaveGame::of(sim).to_bytes().unwrap()).part(b'G')))
        })
    },
    mutate: |input, dice| moments::keep_choice(input, |text| mutate_records(text, dice)),
    run: |input, dice| {
        let (sim, text) = moments::chosen(input)?;
        let file = seal(b'G', [(b'G', part_of(&from_lines(text)?))]);
        let save = accepted(SaveGame::from_bytes(&file))?;
        let (mut loaded, changes) = accepted(save.loader(sim.catalog().clone()).load())?;
        changes.iter().for_each(check_text);
        oracle::plays_forged(&mut loaded, 8, dice);
        if dice.one_in(4) {
            check_text(save.compare(&SaveGame::of(&loaded)));
            oracle::saves(&loaded);
        }
        Some(())
    },
};

/// Drops or repeats a record, or gives one of its fields a number or a namesake's value.
pub fn mutate_records(input: &[u8], dice: &mut Dice) -> Option<Vec<u8>> {
    let text = str::from_utf8(input).ok()?;
    let mut lines: Vec<_> = text.split('\n').map(String::from).collect();
    let at = dice.below(lines.len());
    let mut fields: Vec<_> = lines[at].split(';').map(String::from).collect();
    let chosen = dice.below(fields.len());
    let name = fields[chosen].split_inclusive('=').next()?.to_owned();
    let namesakes: Vec<_> = text.split([';', '\n']).filter(|it| it.starts_with(&name)).collect();
    match dice.below(8) {
        0 => fields.clear(),
        1 => lines.insert(at, lines[at].clone()),
        2..5 => fields[chosen] = name + *dice.pick(&mutate::NUMBERS),
        _ => fields[chosen] = (*dice.pick(&namesakes)).to_owned(),
    }
    lines[at] = fields.join(";");
    Some(lines.join("\n").into())
}
