//! Timelines from Aseprite files.

use serde_json::json;

use super::aseprite_file::*;
use super::{Imported, refused};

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
