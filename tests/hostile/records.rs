//! The records in a save or a snapshot, read and written a second time, to make files that no
//! writer would.

use crate::dice::Dice;

/// The versions and sizes that a snapshot's part starts with, before its counted records.
const SNAPSHOT_TERMS: usize = 33;

const EXTREMES: [&str; 14] = [
    "",
    "never",
    "0",
    "1",
    "2",
    "-1",
    "255",
    "65535",
    "2147483647",
    "-2147483647",
    "4294967295",
    "#0",
    "#4000000000",
    "0.0001",
];

/// A record: its subject and table, then each field's name and value.
pub type Record = Vec<[String; 2]>;

pub fn records(mut part: &[u8]) -> Vec<Record> {
    fn count(bytes: &mut &[u8]) -> usize {
        u32::from_le_bytes(bytes.split_off(..4).unwrap().try_into().unwrap()) as usize
    }
    fn pair(bytes: &mut &[u8]) -> [String; 2] {
        [(); 2].map(|()| {
            let length = count(bytes);
            String::from_utf8(bytes.split_off(..length).unwrap().to_vec()).unwrap()
        })
    }
    let bytes = &mut part;
    let [_, _, records] = [(); 3].map(|()| count(bytes));
    let record = |_| {
        let mut record = vec![pair(bytes)];
        for _ in 0..count(bytes) {
            record.push(pair(bytes));
            bytes.split_off_first();
        }
        record
    };
    (0..records).map(record).collect()
}

pub fn part_of(records: &[Record]) -> Vec<u8> {
    let count = |count: usize| (count as u32).to_le_bytes().to_vec();
    let pair = |pair: &[String; 2]| {
        pair.each_ref().map(|it| [count(it.len()), it.clone().into()].concat()).concat()
    };
    let mut part = [0, 0, records.len()].map(count).concat();
    for record in records {
        part.extend([pair(&record[0]), count(record.len() - 1)].concat());
        record[1..].iter().for_each(|field| part.extend([pair(field), vec![0]].concat()));
    }
    part
}

pub fn snapshot_records(part: &[u8]) -> Vec<Record> {
    records(&part[SNAPSHOT_TERMS + 4..])
}

/// A snapshot's part with other records in it.
pub fn snapshot_with(part: &[u8], records: &[Record]) -> Vec<u8> {
    let records = part_of(records);
    [&part[..SNAPSHOT_TERMS], &(records.len() as u32).to_le_bytes(), &records].concat()
}

/// Drops, repeats or moves a few records, or gives their fields extreme values or those of others.
pub fn spoil(honest: &[Record], dice: &mut Dice) -> Vec<Record> {
    let mut records = honest.to_vec();
    for _ in 0..=dice.below(3) {
        // By table, so that the rare ones get their share.
        let table = &dice.pick(&honest.chunk_by(|a, b| a[0] == b[0]).collect::<Vec<_>>())[0][0];
        let places: Vec<_> = (0..records.len()).filter(|&it| records[it][0] == *table).collect();
        let at = if places.is_empty() { 0 } else { *dice.pick(&places) };
        let field = (1 + dice.below(records[at].len() - 1)).min(records[at].len() - 1);
        let namesakes = honest.iter().flatten().filter(|it| it[0] == records[at][field][0]);
        let values: Vec<_> = namesakes.map(|it| it[1].as_str()).chain([""]).collect();
        match dice.below(10) {
            0 => _ = records.remove(at),
            1 => records.extend(vec![records[at].clone(); *dice.pick(&[1, 40, 400])]),
            2 => records[at][0][0].clone_from(&dice.pick(honest)[0][0]),
            3 => records[at][field][1] += *dice.pick::<&str>(&["0", "|", "|x", " 1", "\u{1b}"]),
            4..=6 => records[at][field][1] = (*dice.pick(&EXTREMES)).to_owned(),
            _ => records[at][field][1] = (*dice.pick(&values)).to_owned(),
        }
    }
    records
}
