//! MUGEN's and Ikemen's `.air` files.

use serde_json::json;

use super::{Imported, refused, ways_to_save};

const JAB: &str = "\
; A jab
[Begin Action 200]
Clsn2Default: 1
 Clsn2[0] = -10, 0, 15, -80
200,0, 0,0, 3
Clsn1: 1
 Clsn1[0] = 20,-70, 65,-60
200,1, 0,0, 4
200,2, 0,0, 5
";
const JAB_SECTION: &str = r#"length = 12
hurtboxes = [
  { frames = [1, 12], box = { offset = [0.05, 0.8, 0], size = [0.5, 1.6, 1] } },
]
hits = [
  { frames = [4, 7], box = { offset = [0.85, 1.3, 0], size = [0.9, 0.2, 1] }, group = "1" },
]"#;

/// Imports action 0 with these lines, which `/` parts. `A` and `B` stand for two boxes.
fn action(lines: &str) -> Imported {
    let lines = lines.split('/').map(|line| match line.trim() {
        "A" => "Clsn2[0] = 0,0, 2,-2",
        "B" => "Clsn2[0] = 0,0, -4,4",
        line => line,
    });
    let lines = lines.collect::<Vec<_>>().join("\n");
    Imported::new("a.air --scale 1", format!("[Begin Action 0]\n{lines}"))
}

#[test]
fn an_action_gives_a_section_however_it_was_saved() {
    let shift_jis = [b"; \x83\x57\x83\x83\x83\x75\x94\x5C\r\n", JAB.as_bytes(), b"\x1a"].concat();
    for bytes in ways_to_save(JAB).into_iter().chain([shift_jis]) {
        let imported = Imported::new("a.air", bytes);
        assert_eq!(imported.section("Action200"), JAB_SECTION);
        assert_eq!(imported.report["left_out"], json!([]));
    }
}

#[test]
fn case_comments_flips_and_the_order_of_corners_change_nothing() {
    let text = "[ begin  ACTION 0200 ] ; jab\nCLSN2DEFAULT:1;one\n\n\tclsn1[7]=15,-80,-10,0\n\
                -1,0, 9,9, 3, HV\nInterpolate Offset\nClsn1: 1\nClsn2[0] = 20,-60, 65,-70\n\
                200,1, 0,0, 4,, A1\n200,2, 0,0, 5, , , 2,2, 45;";
    let imported = Imported::new("a.air", text);
    assert_eq!(imported.section("Action200"), JAB_SECTION);
    assert_eq!(imported.report["left_out"], json!([]));
}

#[test]
fn the_scale_is_exact() {
    let section = Imported::new("a.air --scale 0.0001", JAB).section("Action200");
    assert!(section.contains("offset = [0.00425, 0.0065, 0], size = [0.0045, 0.001, 1]"));
    refused("a.air --scale 0", JAB, &["above 0"]);
    refused("a.air --scale 1000", JAB, &["a.air:2", "past 10000 m"]);
}

#[test]
fn a_default_holds_until_another_or_the_actions_end() {
    let imported = action(
        "Clsn2Default: 1/A/0,0,0,0,1 / Clsn2: 1/B/0,0,0,0,2 / 0,0,0,0,1 / Clsn2: 0/0,0,0,0,1 / \
         Clsn2Default: 1/B/0,0,0,0,1 / 0,0,0,0,1 / [Begin Action 1]/0,0,0,0,2",
    );
    let expected = "length = 7
hurtboxes = [
  { frames = [1, 1], box = { offset = [1, 1, 0], size = [2, 2, 1] } },
  { frames = [2, 3], box = { offset = [-2, -2, 0], size = [4, 4, 1] } },
  { frames = [4, 4], box = { offset = [1, 1, 0], size = [2, 2, 1] } },
  { frames = [5, 5] },
  { frames = [6, 7], box = { offset = [-2, -2, 0], size = [4, 4, 1] } },
]";
    assert_eq!(imported.section("Action0"), expected);
    assert_eq!(imported.section("Action1"), "length = 2\nhurtboxes = [\n  { frames = [1, 2] },\n]");
}

#[test]
fn a_frame_with_no_hitbox_parts_two_blows() {
    let imported = action(
        "Clsn1Default: 1/A/0,0,0,0,1 / Clsn1: 2/A/B/0,0,0,0,1 / 0,0,0,0,2 / Clsn1: 1/B/0,0,0,0,1 / \
         Clsn1: 0/0,0,0,0,1 / 0,0,0,0,2",
    );
    assert_eq!(imported.frames("Action0", "hits"), "1-4 2-2 5-5 7-8");
    let section = imported.section("Action0");
    let groups: Vec<_> = section.split("group = ").skip(1).map(|it| &it[1..2]).collect();
    assert_eq!(groups, ["1", "1", "1", "2"]);
}

#[test]
fn durations_and_loopstart_decide_the_length_and_what_follows() {
    for (lines, start, left_out) in [
        ("0,0,0,0,3/0,0,0,0,-1", "length = 4\nthen = \"hold\"", &[][..]),
        ("0,0,0,0,-1/0,0,0,0,3", "length = 1\nthen = \"hold\"", &["3: an element"]),
        ("Loopstart/0,0,0,0,3/0,0,0,0,2", "length = 5\nthen = \"loop\"", &[]),
        ("Loopstart/0,0,0,0,3/Loopstart", "length = 3\nthen = \"loop\"", &[]),
        ("0,0,0,0,3/Loopstart", "length = 3", &[]),
        (
            "0,0,0,0,3/Loopstart/0,0,0,0,2",
            "length = 5\nthen = \"hold\"",
            &["3: the loop of `Action0` from frame 4"],
        ),
        ("Clsn1: 1/A/0,0,0,0,0/0,0,0,0,2", "length = 2", &["4: an element"]),
        ("0,0,0,0,5/0,0,0,0,99999", "length = 60000", &["1: the end of `Action0`"]),
    ] {
        let imported = action(lines);
        assert!(imported.section("Action0").starts_with(&format!("{start}\nhurt")), "{lines}");
        assert_eq!(imported.frames("Action0", "hits"), "");
        assert_eq!(imported.left_out(), left_out);
    }
}

#[test]
fn an_empty_or_repeated_action_is_listed_and_leaves_the_others_whole() {
    let imported = action(
        "[Begin Action 1]/0,0,0,0,2/[Begin Action 001]/0,0,0,0,9/[Begin Action -2]/0,0,0,0,3",
    );
    assert_eq!(imported.report["names"], json!(["Action1", "Action-2"]));
    assert_eq!(imported.frames("Action1", "hurtboxes"), "1-2");
    assert_eq!(imported.left_out(), ["1: `Action0`", "4: a second `Action1`"]);
}

#[test]
fn stray_lines_and_miscounted_boxes_are_listed() {
    let imported = action("Clsn1: 1/A/B/Clsn2: 3/A/Clsn2[1] = 5,0,5,9/To do/0,0,0,0,2/[Info]");
    assert_eq!(imported.frames("Action0", "hits"), "1-2");
    assert_eq!(imported.frames("Action0", "hurtboxes"), "1-2");
    let left_out = ["4: a box", "5: 1 of 3 boxes", "7: a box", "8: `To do`", "10: `[Info]`"];
    assert_eq!(imported.left_out(), left_out);

    let junk = action(&format!("{}0,0,0,0,1", "x/".repeat(1005)));
    assert_eq!((junk.left_out().len(), &junk.report["more_left_out"]), (1000, &json!(5)));
}

#[test]
fn a_broken_line_gets_its_number_and_the_cause() {
    for (good, bad, line, cause) in [
        ("Action 200]", "Action two]", 2, "not `two`"),
        ("Action 200]", "Action 200", 2, "expected a heading"),
        ("Default: 1", "Default 1", 3, "expected `Clsn1: N`"),
        ("15, -80", "15", 4, "four numbers"),
        ("65,-60", "6S,-60", 7, "not `6S`"),
        ("0,0, 4", "0,0", 8, "five numbers"),
    ] {
        refused("a.air", JAB.replace(good, bad), &[&format!("a.air:{line}"), cause]);
    }
    refused("a.air", "; nothing\n", &["no `[Begin Action N]`"]);
}

#[test]
fn a_small_file_cannot_ask_for_endless_boxes() {
    let boxes: String = (1..=1000).map(|x| format!("Clsn2[0] = 0,0,{x},1\n")).collect();
    let start = format!("[Begin Action 0]\nClsn2Default: 1000\n{boxes}");
    let flicker = "0,0,0,0,1\nClsn2: 0\n0,0,0,0,1\n".repeat(50);
    refused("a.air", start + &flicker, &["30000 timelines and boxes"]);
}
