//! Timelines from glTF's clips.

use serde_json::json;

use super::gltf_file::{Gltf, quarter_turn};
use super::{Imported, refused};

const ROOT: usize = 1;
const HIPS: usize = 2;
const HAND: usize = 4;

/// It faces +z, so its right hand is toward -x. The sword points ahead, from 0 to 1 m past the hand.
fn figure() -> Gltf {
    let mut file = Gltf::with_nodes(json!([
        { "name": "handle" },
        { "name": "base", "children": [HIPS] },
        { "name": "hips", "translation": [0, 1, 0], "children": [HAND, 3, 5] },
        { "name": "head", "translation": [0, 0.5, 0] },
        { "name": "hand.r", "translation": [-0.5, 0, 0], "children": [6] },
        { "name": "hand.l", "translation": [0.5, 0, 0] },
        { "name": "Sword", "mesh": 0, "rotation": quarter_turn(0), "scale": [1, 10, 1] },
        { "name": "Body", "mesh": 0, "skin": 0 },
    ]));
    file.mesh("-0.1 0 0, 0.1 0 0, 0 0.1 0", json!({}));
    file.json["skins"] = json!([{ "joints": [0, HIPS, ROOT, 3, HAND, 5] }]);
    file
}

/// Imports one clip, named `Move`, at 4 frames a second.
fn import(flags: &str, channels: &[(usize, &str, &str, &str, &str)]) -> Imported {
    let mut file = figure();
    file.clip(Some("Move"), channels);
    Imported::new(format!("a.glb --animations --tick-rate 4 {flags}").trim_end(), file.glb())
}

fn root_motion(imported: &Imported) -> Vec<String> {
    let length = imported.section("Move").lines().next().unwrap().replace("length = ", "");
    imported.entries(&format!("root_motion = [{{ frames = [1, {length}], track"))
}

#[test]
fn a_bone_is_a_mesh_end_to_end_or_a_joint_to_its_child_or_a_point() {
    let flags = "--bone Sword --bone hips --bone hand.r --bone hips";
    let imported = import(flags, &[(HIPS, "scale", "LINEAR", "0", "1 1 1")]);
    // Sideways is an actor's left.
    assert_eq!(imported.entries("bones.Sword"), ["[[0, 1, -0.5], [1, 1, -0.5]]"]);
    assert_eq!(imported.entries("bones.hips"), ["[[0, 1, 0], [0, 1.5, 0]]"]);
    assert_eq!(imported.entries("bones.\"hand.r\""), ["[[0, 1, -0.5], [0, 1, -0.5]]"]);
    assert!(imported.section("Move").starts_with("length = 1\nbones."));
}

#[test]
fn root_motion_is_taken_out_of_the_bones() {
    let walk = [(ROOT, "translation", "LINEAR", "0, 0.5", "0 0 1, -1 0.5 3")];
    let imported = import("--bone head", &walk);
    assert_eq!(root_motion(&imported), ["[1, 0.25, -0.5]"; 2]);
    assert_eq!(imported.entries("bones.head"), ["[[1, 1.5, 0], [1, 1.5, 0]]"; 2]);
    assert_eq!(root_motion(&import("--scale 2", &walk)), ["[2, 0.5, -1]"; 2]);
}

#[test]
fn hips_as_the_root_carry_the_body_along_and_never_down() {
    let crouch = [(HIPS, "translation", "LINEAR", "0, 0.25", "0 1 0, 0 0.5 2")];
    assert!(root_motion(&import("", &crouch)).is_empty());
    let imported = import("--root hips --bone head", &crouch);
    assert_eq!(root_motion(&imported), ["[2, 0, 0]"]);
    assert_eq!(imported.entries("bones.head"), ["[[0, 1, 0], [0, 1, 0]]"]);
}

#[test]
fn rounded_steps_add_up_to_the_whole_way() {
    let imported = import("", &[(ROOT, "translation", "LINEAR", "0, 0.75", "0 0 0, 0 0 1")]);
    assert_eq!(root_motion(&imported), ["[0.3333, 0, 0]", "[0.3334, 0, 0]", "[0.3333, 0, 0]"]);
}

#[test]
fn each_interpolation_follows_its_formula() {
    // The spline is t^3 over 2 s, whose slope is 0 at the start and 12 at the end.
    let cube = "9 9 9, 0 0 0, 0 0 0, 0 0 12, 0 0 8, 9 9 9";
    for (interpolation, times, values, steps) in [
        ("STEP", "0, 1, 1.75", "0 0 0, 0 0 1, 0 0 3", ["0", "1", "0", "2"]),
        ("LINEAR", "1, 2", "0 0 5, 0 0 6", ["0", "0", "0.5", "0.5"]),
        ("CUBICSPLINE", "0, 2", cube, ["0.125", "0.875", "2.375", "4.625"]),
    ] {
        let mut file = figure();
        file.clip(Some("Move"), &[(ROOT, "translation", interpolation, times, values)]);
        let imported = Imported::new("a.glb --animations --tick-rate 2", file.glb());
        assert_eq!(root_motion(&imported), steps.map(|it| format!("[{it}, 0, 0]")));
    }
}

#[test]
fn a_rotation_turns_evenly_and_the_short_way() {
    // A quarter turn to the left in three frames: 30, 60 and 90 degrees.
    for end in ["0 0.70710678 0 0.70710678", "0 -0.70710678 0 -0.70710678"] {
        let values = format!("0 0 0 1, {end}");
        let imported = import("--bone Sword", &[(HAND, "rotation", "LINEAR", "0, 0.75", &values)]);
        let tips = ["[0.866, 1, 0]", "[0.5, 1, 0.366]", "[0, 1, 0.5]"];
        assert_eq!(imported.entries("bones.Sword"), tips.map(|it| format!("[[0, 1, -0.5], {it}]")));
    }
}

#[test]
fn times_that_floats_cannot_hold_still_meet_their_frames() {
    let mut file = figure();
    file.clip(
        Some("Move"),
        &[(ROOT, "translation", "STEP", "0, 0.05, 0.1", "0 0 0, 0 0 1, 0 0 1")],
    );
    let steps = root_motion(&Imported::new("a.glb --animations", file.glb()));
    assert_eq!(steps, [0, 0, 1, 0, 0, 0].map(|it| format!("[{it}, 0, 0]")));
}

#[test]
fn every_clip_gets_a_name_of_its_own() {
    let mut file = figure();
    for name in [Some("Walk"), None, Some("Walk"), Some("Walk_3"), Some("Rig|\"Run\"")] {
        file.clip(name, &[]);
    }
    let all = Imported::new("a.glb --animations", file.glb());
    assert_eq!(all.report["names"], json!(["Walk", "Clip_2", "Walk_3_", "Walk_3", "Rig|\"Run\""]));
    let some = Imported::new("a.glb --animations --clip Clip_2 --clip Walk", file.glb());
    assert_eq!(some.report["names"], json!(["Walk", "Clip_2"]));
}

#[test]
fn what_cannot_be_followed_is_refused() {
    let mut file = figure();
    refused("a.glb --animations", file.glb(), &["no animation clips"]);
    file.clip(Some("Walk"), &[(ROOT, "scale", "STEP", "700", "1 1 1")]);
    file.push("nodes", json!({ "name": "Sword" }));
    for (flags, words) in [
        ("--bone hed", &["unknown bone `hed`", "`head`"][..]),
        ("--root hip", &["unknown node `hip`", "`hips`"]),
        ("--clip wlak", &["unknown clip `wlak`", "`Walk`"]),
        ("--bone Body", &["node 7 (`Body`)", "name one of its joints"]),
        ("--bone Sword", &["nodes 6 and 8 are both named `Sword`"]),
        ("--bone head", &["42000 frames", "84000 samples", "`--clip`"]),
    ] {
        refused(&format!("a.glb --animations {flags}"), file.glb(), words);
    }
    refused("a.glb --bone head", file.glb(), &["--animations"]);
}

#[test]
fn a_clip_longer_than_a_section_is_cut_off() {
    let imported = import("", &[(3, "scale", "STEP", "1e30", "1 1 1")]);
    assert_eq!(imported.section("Move"), "length = 60000");
    assert_eq!(imported.left_out(), ["0: the end of `Move`"]);
}

#[test]
fn a_blade_in_the_right_hand_hits_on_the_right_and_keeps_its_damage() {
    let imported = import("--bone Sword", &[(HIPS, "scale", "STEP", "1", "1 1 1")]);
    let own = r#"attributes.Health.base = 100
effects.Wound.modifiers = [{ attribute = "Health", value = -10 }]
abilities.Stab.timeline = "Stab"
[[timelines.Stab.sections]]
based_on = "Move"
hits = [{ frames = [2, 3], capsule = { bone = "Sword", radius = 0.1 }, apply = "Wound" }]
"#;
    // To one who faces +z, with y up in left-handed axes, +x is on the right.
    let scenario = r#"[scenario]
rules = "game"
actors.a = { position = [0, 0, 0], facing = 90, abilities = ["Stab"] }
actors.right.position = [0.5, 0, 1.3]
actors.left.position = [-0.5, 0, 1.3]
steps = [{ frame = 1, actor = "a", activate = "Stab" }]
expect = [
  { frame = 1, actor = "right", attributes.Health = 100 },
  { frame = 4, actor = "right", attributes.Health = 90 },
  { frame = 4, actor = "left", attributes.Health = 100 },
]
"#;
    imported.passes_with(own, scenario);
}
