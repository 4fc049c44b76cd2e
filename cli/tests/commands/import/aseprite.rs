//! Aseprite files, built here byte by byte from the format's specification.

use serde_json::json;

use super::{Imported, refused};

const FORWARD: u8 = 0;
const REVERSE: u8 = 1;
const PING_PONG: u8 = 2;
const PING_PONG_REVERSE: u8 = 3;

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn longs(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|it| it.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

/// Puts the size of the whole before these parts.
fn sized(parts: &[Vec<u8>]) -> Vec<u8> {
    let body = parts.concat();
    [longs(&[body.len() as i32 + 4]), body].concat()
}

/// Each tag is a name, its first and last picture, a direction and a count of repeats.
fn tags(tags: &[(&str, [u16; 2], u8, u16)]) -> Vec<u8> {
    let tag = |&(name, range, direction, repeat): &(&str, [u16; 2], u8, u16)| {
        [words(&range), vec![direction], words(&[repeat]), vec![0; 10], string(name)].concat()
    };
    sized(&[words(&[0x2018, tags.len() as u16]), vec![0; 8], tags.iter().flat_map(tag).collect()])
}

/// Each key is a picture, x, y, a width and a height, and then perhaps a pivot.
fn slice<const N: usize>(name: &str, keys: &[[i32; N]]) -> Vec<u8> {
    let head = longs(&[keys.len() as i32, if N == 7 { 2 } else { 0 }, 0]);
    sized(&[words(&[0x2022]), head, string(name), longs(keys.as_flattened())])
}

/// A canvas 33 pixels wide and 40 tall, so the feet are at 16.5, 40.
fn sprite(milliseconds: &[u16], chunks: &[Vec<u8>]) -> Vec<u8> {
    let frame = |(picture, &duration): (usize, &u16)| {
        let chunks = if picture == 0 { chunks } else { &[] };
        sized(&[words(&[0xF1FA, chunks.len() as u16, duration, 0, 0, 0]), chunks.concat()])
    };
    let header = words(&[0xA5E0, milliseconds.len() as u16, 33, 40, 32]);
    sized(&[header, vec![0; 114], milliseconds.iter().enumerate().flat_map(frame).collect()])
}

fn jab() -> Vec<u8> {
    let chunks = [
        tags(&[("Idle", [0, 0], FORWARD, 0), ("Jab 1", [1, 3], FORWARD, 0)]),
        slice("Hurt", &[[0, 10, 10, 13, 30], [3, 0, 0, 0, 0]]),
        slice("hitbox", &[[2, 20, 12, 10, 4], [3, 0, 0, 0, 0]]),
        slice("push", &[[0, 12, 20, 9, 20]]),
        slice("muzzle", &[[0, 1, 1, 1, 1]]),
    ];
    sprite(&[100, 50, 100, 50], &chunks)
}

#[test]
fn each_tag_gives_a_timeline_with_the_boxes_of_its_slices() {
    let imported = Imported::new("a.aseprite --scale 0.1", jab());
    let expected = r#"length = 12
hurtboxes = [
  { frames = [1, 9], box = { offset = [0, 1.5, 0], size = [1.3, 3, 1] } },
  { frames = [10, 12] },
]
pushboxes = [
  { frames = [1, 12], box = { offset = [0, 1, 0], size = [0.9, 2, 1] } },
]
hits = [
  { frames = [4, 9], box = { offset = [0.85, 2.6, 0], size = [1, 0.4, 1] }, group = "1" },
]"#;
    assert_eq!(imported.section("\"Jab 1\""), expected);
    assert_eq!(imported.frames("Idle", "hurtboxes"), "1-6");
    assert_eq!(imported.frames("Idle", "hits"), "");
    assert_eq!(imported.left_out(), ["0: slice `muzzle`"]);
}

#[test]
fn a_file_with_no_tags_or_hurtboxes_is_one_timeline_that_bakes() {
    let file = sprite(&[100, 100], &[slice("hit", &[[1, 0, 0, 4, 4]])]);
    let imported = Imported::new("Swipe.ase", file);
    assert_eq!(imported.frames("Swipe", "hits"), "7-12");
    assert_eq!(imported.dir.json("check out.toml", 0)["timelines"], 1);
}

#[test]
fn an_origin_slice_marks_the_feet() {
    for (origin, offset) in [
        (slice("Origin", &[[0, 4, 20, 4, 10]]), "[5, 19, 0]"),
        (slice("origin", &[[0, 4, 20, 4, 10, 1, 2]]), "[6, 11, 0]"),
    ] {
        let file = sprite(&[100], &[slice("Slice 1", &[[0, 10, 10, 2, 2]]), origin]);
        let section = Imported::new("a.ase --scale 1", file).section("a");
        assert!(section.contains("hurtboxes") && section.contains(offset), "{section}");
    }
}

#[test]
fn a_tag_plays_in_its_direction_as_often_as_it_says() {
    // The pictures last 1, 2 and 4 frames, and only the first hits.
    for (direction, repeat, length, hits) in [
        (FORWARD, 2, 14, "1-1 8-8"),
        (REVERSE, 0, 7, "7-7"),
        (PING_PONG, 0, 10, "1-1 10-10"),
        (PING_PONG, 1, 7, "1-1"),
        (PING_PONG_REVERSE, 3, 16, "7-7 16-16"),
    ] {
        let hit = slice("hit", &[[0, 0, 0, 4, 4], [1, 0, 0, 0, 0]]);
        let file = sprite(&[100, 200, 400], &[tags(&[("A", [0, 2], direction, repeat)]), hit]);
        let imported = Imported::new("a.ase --tick-rate 10", file);
        assert!(imported.section("A").starts_with(&format!("length = {length}\nhits")));
        assert_eq!(imported.frames("A", "hits"), hits);
    }
}

#[test]
fn rounding_does_not_add_up_and_drops_no_picture() {
    // Each 40 ms is 2.4 frames.
    assert_eq!(Imported::new("a.ase", sprite(&[40; 10], &[])).section("a"), "length = 24");
    assert_eq!(Imported::new("a.ase", sprite(&[1; 3], &[])).section("a"), "length = 3");
}

#[test]
fn of_two_tags_with_one_name_the_first_is_kept() {
    let twice = tags(&[("é", [0, 0], FORWARD, 0), ("e\u{301}", [0, 1], FORWARD, 0)]);
    let imported = Imported::new("a.ase", sprite(&[100, 100], &[twice]));
    assert_eq!(imported.report["names"], json!(["é"]));
    assert_eq!(imported.section("\"é\""), "length = 6");
    assert_eq!(imported.left_out(), ["0: tag `é` from frame 1"]);
}

#[test]
fn a_damaged_file_gets_its_place_and_the_cause() {
    let whole = jab();
    let last_frame = format!("frame 4, from byte {}", whole.len() - 16);
    refused("a.ase", &whole[..whole.len() - 1], &[&last_frame, "cut short"]);
    refused("a.ase", "ASEF", &["does not start as an Aseprite file"]);
    refused("a.ase", sprite(&[1], &[longs(&[0, 0])]), &["frame 1", "wrong size"]);
    refused("a.ase", sprite(&[1], &[sized(&[words(&[0x2022])])]), &["a slice is damaged"]);
    refused("a.ase", sprite(&[1], &[tags(&[("A", [0, 1], FORWARD, 0)])]), &["`A` runs past"]);
    let crowd = vec![slice("hit", &[[0, 0, 0, 1, 1]]); 2001];
    refused("a.ase", sprite(&[1; 1000], &crowd), &["2000000 pictures and boxes"]);
}

#[test]
fn no_damaged_byte_causes_a_panic() {
    let folder = tempfile::tempdir().unwrap();
    let mut args = rollgas_cli::ImportArgs::default();
    (args.file, args.output) = (folder.path().join("a.ase"), folder.path().join("out.toml"));
    let (whole, mut refusals) = (jab(), 0);
    for at in 128..whole.len() {
        let mut damaged = whole.clone();
        damaged[at] = 0xFF;
        std::fs::write(&args.file, damaged).unwrap();
        refusals += usize::from(rollgas_cli::import(&args).is_err());
    }
    // At the least, each byte of the four frames' magic numbers.
    assert!(refusals >= 8);
}
