//! Levels from OBJ files.

use serde_json::json;

use super::{Imported, refused, ways_to_save};
use crate::TestDir;

const CORNERS: &str = "v 0 0 0\nv 1 0 0\nv 0 0 1\n";
const TRIANGLE: &str = "v 0 0 0\nv 1 0 0\nv 0 0 1\nf -3 -2 -1\n";

#[test]
fn vertices_are_scaled_rounded_and_mirrored_in_z() {
    let text = "v 0 -0.00001 0\nv 2.5 1.23456 7 1 0.5 0.5\nv -1e1 0,5 -0.0202\nf 1 2 3";
    assert_eq!(Imported::new("a.obj", text).triangles(), ["0 0 0, 2.5 1.2346 -7, -10 0.5 0.0202"]);
    let halved = Imported::new("a.obj --scale 0.5", text);
    assert_eq!(halved.triangles(), ["0 0 0, 1.25 0.6173 -3.5, -5 0.25 0.0101"]);
}

#[test]
fn every_way_to_write_a_face_gives_the_same_level() {
    let expected = Imported::new("a.obj", TRIANGLE).rules();
    let texts = [
        format!("mtllib absent.mtl\n{CORNERS}vt 0 0\nvn 0 1 0\ns off\nf 1/1/1 2//1 3/1 # floor"),
        format!("f 1 2 3\n{CORNERS}"),
        format!("{CORNERS}F\t1 \\\n 2\\\n3\nv 5 5 5"),
        format!("v 9 9 9\n{TRIANGLE}v 5 5 5"),
    ];
    for bytes in texts.map(String::into_bytes).into_iter().chain(ways_to_save(TRIANGLE)) {
        let imported = Imported::new("a.obj", bytes);
        assert_eq!((imported.rules(), imported.left_out()), (expected.clone(), vec![]));
    }
}

#[test]
fn a_concave_face_keeps_its_area_from_any_corner_and_in_any_plane() {
    // A square of 3 by 3 with a notch of 1 by 2. Triangles that bridge the notch have more area.
    let outline = [(0, 0), (3, 0), (3, 3), (2, 3), (2, 1), (1, 1), (1, 3), (0, 3)];
    for (first, flat_axis) in (0..8).zip([0, 1, 2].into_iter().cycle()) {
        let mut text = String::new();
        for (u, v) in outline.iter().cycle().skip(first).take(8) {
            let mut coordinates = vec![u.to_string(), v.to_string()];
            coordinates.insert(flat_axis, "4".into());
            text += &format!("v {}\n", coordinates.join(" "));
        }
        text += ["f 1 2 3 4 5 6 7 8", "f 8 7 6 5 4 3 2 1"][first % 2];
        let twice_area = |triangle: &String| {
            let numbers = triangle.replace(',', "");
            let numbers = numbers.split(' ').enumerate().filter(|it| it.0 % 3 != flat_axis);
            let n: Vec<i32> = numbers.map(|it| it.1.parse().unwrap()).collect();
            ((n[2] - n[0]) * (n[5] - n[1]) - (n[3] - n[1]) * (n[4] - n[0])).abs()
        };
        let triangles = Imported::new("a.obj", text).triangles();
        assert_eq!(triangles.iter().map(twice_area).sum::<i32>(), 2 * (9 - 2), "{triangles:?}");
    }
}

#[test]
fn flat_and_doubled_triangles_are_dropped_and_counted() {
    let more = "v 2 0 0\nv 1.00002 0 0\nf 1 2 4\nf 1 1 3\nf 2 5 3\nf 1 2\nf 3 2 1\nf 1 5 3\nl 1 2";
    let imported = Imported::new("a.obj", format!("{TRIANGLE}{more}"));
    assert_eq!(imported.triangles(), ["0 0 0, 1 0 0, 0 0 -1"]);
    let left_out = ["0: 4 degenerate triangles", "0: 2 doubled triangles", "13: each `l`"];
    assert_eq!(imported.left_out(), left_out);
}

#[test]
fn a_wall_that_doubles_a_door_is_kept() {
    let imported = Imported::new("a.obj", format!("o Door_Gate\n{TRIANGLE}o Wall\n{TRIANGLE}"));
    let counts = json!({ "triangles": 2, "doors": 1, "volumes": 0, "spawn_points": 0 });
    assert_eq!(imported.report["counts"], counts);
    assert_eq!(imported.rules().matches("open_tag = \"Door.Gate\"").count(), 1);
}

#[test]
fn any_material_gives_a_valid_tag() {
    let deep = "a.".repeat(20);
    for (material, tag) in [
        ("Stone.001", Some("Stone")),
        ("Stone.Wet", Some("Stone.Wet")),
        ("Material #25", Some("Material_25")),
        ("\"\"\" ice-2 ]] ..x", Some("ice_2.x")),
        ("Gre\u{300}s", Some("Gr\u{e8}s")),
        (&deep, Some("a.a.a.a.a.a.a.a.a.a.a.a.a.a_a_a_a_a_a_a")),
        ("(null)", None),
        ("?!", None),
    ] {
        let tags = Imported::new("a.obj", format!("usemtl {material}\n{TRIANGLE}")).entries("tags");
        assert_eq!(tags, Vec::from_iter(tag.map(|it| format!("\"Surface.{it}\""))));
    }
}

#[test]
fn only_a_first_word_makes_a_spawn_point() {
    for (object, name) in [
        ("Spawn", Some("")),
        ("Spawn.001", Some("")),
        ("spawn_2", Some("")),
        ("SpawnPoint", Some("")),
        ("Spawn Point (3)", Some("")),
        ("PlayerStart2", Some("")),
        ("Spawn_Draugr", Some("name = \"Draugr\", ")),
        ("Spawn.Draugr.002", Some("name = \"Draugr\", ")),
        ("Spawn_Old \"Tom\"", Some("name = 'Old \"Tom\"', ")),
        ("Spawner", None),
        ("Wall_Spawn", None),
    ] {
        let text = format!("{TRIANGLE}o {object}\nv 3 1 1\nv 5 1 3\nv 4 3 2\nf 4 5 6");
        let imported = Imported::new("a.obj", text);
        // The model's middle is 1.5 m back along x and 0.5 m along z: 180 - atan(1/3) degrees.
        let entry = name.map(|it| format!("{{ {it}position = [4, 1, -2], facing = 161.57 }}"));
        assert_eq!(imported.entries("spawn_points"), Vec::from_iter(entry), "{object}");
        assert_eq!(imported.triangles().len(), if name.is_some() { 1 } else { 2 }, "{object}");
    }
}

#[test]
fn spawn_points_face_each_other_across_the_middle() {
    let points = "o Spawn\nv -4 0 0.5\no Spawn\nv 4 0 0.5\no Spawn\nv 0 3 0.5";
    let imported = Imported::new("a.obj", format!("{TRIANGLE}{points}"));
    let entry = |(x, y, facing)| format!("{{ position = [{x}, {y}, -0.5], facing = {facing} }}");
    assert_eq!(imported.entries("spawn_points"), [(-4, 0, 0), (4, 0, 180), (0, 3, 270)].map(entry));
}

#[test]
fn a_group_that_is_taken_up_again_is_one_volume() {
    let groups = "g fx Volume_Fog\nf 1 2 3\ng Floor\nf 1 2 3\ng Volume_Fog\nf 1 2 4\ng Volume_None";
    let imported = Imported::new("a.obj", format!("{CORNERS}v 4 2 0\n{groups}"));
    let [volume] = &imported.entries("volumes")[..] else { panic!("one volume") };
    assert!(volume.starts_with("{ centre = [2, 1, -0.5], size = [4, 2, 1], facing = 0, "));
    assert_eq!(imported.triangles().len(), 1);
    assert_eq!(imported.left_out(), ["11: a named object"]);
}

#[test]
fn the_level_is_named_after_the_file() {
    let imported = Imported::new("old.keep.OBJ", TRIANGLE);
    assert_eq!(imported.report["names"], json!(["old.keep"]));
    assert!(imported.rules().starts_with("[levels.\"old.keep\"]\n"));
}

#[test]
fn a_fault_names_its_line() {
    let many_corners = format!("f{}", " 1".repeat(1001));
    for (line, cause) in [
        ("v 0 nan 0", "not a number"),
        ("v 0 0 -inf", "infinite"),
        ("v 10001 0 0", "10001.0 m, and the limit is 10000 m"),
        ("v 1 2", "three coordinates"),
        ("v 1 2 x", "`x` is not a number"),
        ("f 1 2 4", "no vertex 4, among 3"),
        ("f 1 2 -4", "no vertex -4, among 3"),
        ("f 0 1 2", "counted from 1"),
        ("f 1 2 /3", "`/3` is not a vertex index"),
        (&many_corners, "1000 corners"),
    ] {
        refused("a.obj", format!("{TRIANGLE}{line}"), &["a.obj:5", cause]);
    }
    refused("a.obj", CORNERS, &["no solid triangle"]);
    refused("a.obj --scale 0.00001", TRIANGLE, &["check `--scale`"]);
    refused(
        "a.obj --animations",
        TRIANGLE,
        &["`--animations` does not apply to this kind of file"],
    );
}

#[test]
fn a_level_past_the_limits_is_refused_before_its_vertices_are_read() {
    let faces = format!("f{}\n", " 1".repeat(502)).repeat(1000);
    refused("a.obj", format!("v nan\n{faces}f 1 1 1"), &["500001 triangles", "may have 500000"]);
    let dir = TestDir::with(&[]);
    for (name, limit) in [("huge.obj", "128 MiB"), ("huge.glb", "256 MiB")] {
        std::fs::File::create(dir.0.path().join(name)).unwrap().set_len(1 << 30).unwrap();
        dir.fails(&format!("import {name} -o out.toml"), 2, limit);
    }
}

#[test]
fn a_body_stands_on_an_imported_floor_and_holds_its_tags() {
    let floor = "usemtl Stone\nv 0 2 0\nv 9 2 0\nv 9 2 9\nv 0 2 9\nf 1 2 3 4\n";
    let imported = Imported::new("keep.obj", format!("{floor}o Volume_Fog\nv 5 2 5\nv 7 4 7"));
    let scenario = r#"[scenario]
rules = "game"
actors = { near.position = [2, 3, -2], far.position = [6, 3, -6] }
expect = [
  { frame = 60, actor = "near", position = [2, 2, -2], has = ["Surface.Stone"] },
  { frame = 60, actor = "near", lacks = ["Volume.Fog"] },
  { frame = 60, actor = "far", position = [6, 2, -6], has = ["Volume.Fog"] },
]
"#;
    imported.passes_with("combat.level = \"keep\"\ntags = [\"Surface.Stone\"]", scenario);
}
