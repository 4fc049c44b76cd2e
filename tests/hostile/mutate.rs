//! Ways to spoil bytes, text and TOML.

use std::collections::BTreeMap;

use toml::{Table, Value};

use crate::dice::Dice;

pub const NUMBERS: [&str; 24] = [
    "0",
    "1",
    "2",
    "3",
    "-1",
    "0.0001",
    "-0.5",
    "0.5",
    "7",
    "32",
    "127",
    "180",
    "255",
    "256",
    "1000",
    "10000",
    "-10000",
    "60000",
    "65535",
    "100000000",
    "2147483647",
    "-2147483647",
    "4294967295",
    "9223372036854775807",
];

const SCRAPS: [&str; 30] = [
    "\n",
    "\r",
    ",",
    ";",
    "\t",
    "\"",
    "'",
    "[",
    "]",
    "{",
    "}",
    "(",
    ")",
    "=",
    ".",
    "|",
    "-",
    "e9",
    "#",
    " ",
    "\\u0000",
    "\u{feff}",
    "\u{1b}[2J",
    "\u{202e}",
    "é",
    "e\u{301}",
    "𝄞",
    "−",
    "%",
    "\0",
];

pub fn bytes(bytes: &mut Vec<u8>, dice: &mut Dice) {
    for _ in 0..=dice.below(3) {
        let [at, from] = [(); 2].map(|()| dice.below(bytes.len() + 1));
        let end = (at + [1, 1, 2, 4, 8][dice.below(5)]).min(bytes.len());
        match dice.below(12) {
            0 => _ = bytes.drain(at..end),
            1 => {
                let piece: Vec<_> = bytes[from..].iter().copied().take(dice.below(24)).collect();
                bytes.splice(at..at, piece);
            }
            2 if dice.one_in(3) => bytes.truncate(at),
            2..=5 => bytes[at..end].fill(*dice.pick(&[0, 0x7f, 0x80, 0xff])),
            6..=8 => bytes[at..end].iter_mut().take(1).for_each(|it| *it ^= 1 << dice.below(8)),
            _ => {
                let change = *dice.pick(&[1, 2, 40, 254, 255]);
                bytes[at..end].iter_mut().take(1).for_each(|it| *it = it.wrapping_add(change));
            }
        }
    }
}

/// Puts numbers of a field's width in a field's place. The state's words end the part.
pub fn words(part: &mut [u8], dice: &mut Dice) {
    for _ in 0..=dice.below(4) {
        let width = *dice.pick(&[1, 2, 2, 4, 4, 8]);
        let [at, from] =
            [(); 2].map(|()| part.len() - (1 + dice.below(part.len() / width)) * width);
        let extreme = *dice.pick(&[0, 1, 2, 3, -1, -2, i64::MAX, -i64::MAX, i64::MIN]);
        match dice.below(4) {
            0 => part.copy_within(from..from + width, at),
            1 => part[at..at + width].copy_from_slice(&extreme.to_le_bytes()[..width]),
            2 => part[at..at + width].copy_from_slice(&extreme.to_le_bytes()[8 - width..]),
            _ => part[at] ^= 1 << dice.below(8),
        }
    }
}

/// Swaps, drops and repeats words, numbers and punctuation.
pub fn text(text: &str, dice: &mut Dice) -> String {
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let characters: Vec<_> = text.chars().collect();
    let words = characters.chunk_by(|&a, &b| is_word(a) && is_word(b));
    let mut words: Vec<String> = words.map(String::from_iter).chain([String::new()]).collect();
    for _ in 0..=dice.below(2) {
        let at = dice.below(words.len());
        words[at] = match dice.below(8) {
            _ if words[at].parse::<u64>().is_ok() => (*dice.pick(&NUMBERS)).to_owned(),
            0 => String::new(),
            1 => words[at].repeat(*dice.pick(&[2, 70, 300])),
            2 => words[at].to_uppercase(),
            3 | 4 => words[at].clone() + *dice.pick(&SCRAPS),
            _ => dice.pick(&words).clone(),
        };
    }
    words.concat()
}

/// The tables of some TOML by where they stand, such as `timelines.*.sections.hits`. Moving an
/// entry between two of a kind gives rules that nobody wrote, and that often bake.
#[derive(Default)]
pub struct Pool(BTreeMap<String, Vec<Table>>);

fn each_table(table: &mut Table, place: &str, visit: &mut impl FnMut(&str, &mut Table)) {
    fn within(value: &mut Value, place: &str, visit: &mut impl FnMut(&str, &mut Table)) {
        match value {
            Value::Table(table) => each_table(table, place, visit),
            Value::Array(items) => items.iter_mut().for_each(|it| within(it, place, visit)),
            _ => {}
        }
    }
    visit(place, table);
    for (key, value) in table {
        let key = if key.starts_with(char::is_lowercase) { key } else { "*" };
        within(value, &format!("{place}.{key}"), visit);
    }
}

impl Pool {
    pub fn of(documents: &[Table]) -> Self {
        let mut pool = Self::default();
        documents.iter().for_each(|document| pool.add(document));
        pool
    }

    fn add(&mut self, document: &Table) {
        let mut keep = |place: &str, table: &mut Table| {
            self.0.entry(place.to_owned()).or_default().push(table.clone());
        };
        each_table(&mut document.clone(), "", &mut keep);
    }

    pub fn mutate(&self, document: &mut Table, dice: &mut Dice) {
        let mut own = Self::default();
        own.add(document);
        let tables = own.0.values().map(Vec::len).sum();
        let chosen: Vec<_> =
            (0..=dice.below(3) + tables / 100).map(|_| dice.below(tables)).collect();
        let mut count = 0;
        each_table(document, "", &mut |place, table| {
            if chosen.contains(&count) {
                let donors = if dice.one_in(2) { self } else { &own };
                change(table, donors.0.get(place).map(|it| dice.pick(it)), dice);
            }
            count += 1;
        });
    }
}

fn change(table: &mut Table, donor: Option<&Table>, dice: &mut Dice) {
    let key = |table: &Table, dice: &mut Dice| table.keys().nth(dice.below(table.len())).cloned();
    match (dice.below(8), donor.and_then(|it| Some((key(it, dice)?, it))), key(table, dice)) {
        (0..=2, Some((key, donor)), _) => _ = table.insert(key.clone(), donor[&key].clone()),
        (3, _, Some(key)) => _ = table.remove(&key),
        (.., Some(key)) => stretch(&mut table[&key], dice),
        _ => {}
    }
}

fn stretch(value: &mut Value, dice: &mut Dice) {
    match value {
        Value::Integer(_) | Value::Float(_) => *value = dice.pick(&NUMBERS).parse().unwrap(),
        Value::Boolean(it) => *it = !*it,
        Value::String(it) if dice.one_in(2) => *it = text(it, dice),
        Value::String(_) => *value = dice.pick(&NUMBERS).parse().unwrap(),
        Value::Table(table) => change(table, None, dice),
        Value::Array(items) if !items.is_empty() => {
            let at = dice.below(items.len());
            match dice.below(6) {
                0 => _ = items.remove(at),
                1 => items.extend(vec![items[at].clone(); *dice.pick(&[1, 9, 40])]),
                2 => items.reverse(),
                _ => stretch(&mut items[at], dice),
            }
        }
        _ => {}
    }
}
