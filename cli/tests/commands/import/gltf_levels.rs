//! Levels from glTF files.

use std::fs;

use serde_json::{Value, json};

use super::gltf_file::{Gltf, quarter_turn};
use super::{Imported, refused, ways_to_save};
use crate::TestDir;

const PLAIN: &str = "0 0 0, 1 0 0, 0 0 -1";

/// Mesh 0 is one triangle, from the origin along +x and +z.
fn scene(nodes: Value) -> Gltf {
    let mut file = Gltf::with_nodes(nodes);
    file.mesh("0 0 0, 1 0 0, 0 0 1", json!({}));
    file
}

fn import(file: &Gltf) -> Imported {
    Imported::new("a.glb", file.glb())
}

#[test]
fn every_container_gives_the_same_level() {
    let file = scene(json!([{ "mesh": 0 }]));
    let expected = import(&file);
    assert_eq!(expected.triangles(), [PLAIN]);
    for bytes in ways_to_save(&file.text()) {
        assert_eq!(Imported::new("a.gltf", bytes).rules(), expected.rules());
    }
    let dir = TestDir::with(&[("art/a.gltf", &file.pointing_to(Some("my%20data.bin")))]);
    fs::write(dir.0.path().join("art/my data.bin"), &file.buffer).unwrap();
    let report = dir.json("import art/a.gltf -o out.toml", 0);
    assert_eq!(Imported { dir, report }.rules(), expected.rules());
}

#[test]
fn a_buffer_is_read_only_from_the_files_folder() {
    let file = scene(json!([{ "mesh": 0 }]));
    let dir = TestDir::with(&[("art/inner/keep", "")]);
    let outside = dir.0.path().join("data.bin");
    fs::write(&outside, &file.buffer).unwrap();
    let mut uris = vec!["../data.bin", "%2e%2e/data.bin", "..\\data.bin", "http://127.0.0.1/a.bin"];
    uris.push(outside.to_str().unwrap());
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, dir.0.path().join("art/link.bin")).unwrap();
        uris.push("link.bin");
    }
    let faults = uris.into_iter().map(|uri| (uri, "is outside the file's folder"));
    for (uri, cause) in faults.chain([("absent.bin", "cannot be read"), ("inner", "not a file")]) {
        fs::write(dir.0.path().join("art/a.gltf"), file.pointing_to(Some(uri))).unwrap();
        dir.fails("import art/a.gltf -o out.toml", 2, cause);
    }
}

#[test]
fn each_node_places_its_mesh_within_its_parent() {
    let file = scene(json!([
        { "children": [1], "translation": [10, 0, 0], "rotation": quarter_turn(1) },
        { "mesh": 0, "translation": [0, 1, 2], "scale": [3, 1, 1] },
        { "mesh": 0, "scale": [-1, 1, 1] },
        { "mesh": 0, "matrix": [2, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 5, 0, 1] },
    ]));
    // A quarter turn about y takes +x to -z and +z to +x. Then z is negated.
    let turned = "12 1 0, 12 1 3, 13 1 0";
    assert_eq!(
        import(&file).triangles(),
        [turned, "0 0 0, -1 0 0, 0 0 -1", "0 5 0, 2 5 0, 0 6 -1"]
    );
}

#[test]
fn only_the_default_scene_is_read() {
    let mut file = scene(json!([{ "mesh": 0, "translation": [0, 9, 0] }, { "mesh": 0 }]));
    file.json["scenes"] = json!([{ "nodes": [0] }, { "nodes": [1] }, { "name": "Empty" }]);
    file.json["scene"] = json!(1);
    let imported = import(&file);
    assert_eq!(imported.triangles(), [PLAIN]);
    assert_eq!(imported.left_out(), ["0: 2 other scenes"]);
}

#[test]
fn strips_fans_and_indices_choose_their_corners() {
    let [a, b, c, d] = ["0 0 0", "1 0 0", "1 1 0", "0 1 0"];
    for (mode, indices, expected) in [
        (5, None, [[a, b, c], [b, c, d]]),
        (6, None, [[a, b, c], [a, c, d]]),
        (4, Some(&[3, 2, 1, 0, 1, 3][..]), [[d, c, b], [a, b, d]]),
        (5, Some(&[1, 2, 0, 3]), [[b, c, a], [c, a, d]]),
    ] {
        let mut file = Gltf::with_nodes(json!([{ "mesh": 0 }, { "name": "Rope", "mesh": 1 }]));
        let indices = indices.map(|it| file.indices(it));
        file.mesh(&[a, b, c, d].join(","), json!({ "mode": mode, "indices": indices }));
        file.mesh("0 0 0, 5 0 0, 0 5 0", json!({ "mode": 3 }));
        let imported = import(&file);
        assert_eq!(imported.triangles(), expected.map(|it| it.join(", ")));
        assert_eq!(imported.left_out(), ["0: node 1 (`Rope`)"]);
    }
}

#[test]
fn quantized_interleaved_and_sparse_vertices_are_read() {
    let mut file = scene(json!([{ "mesh": 0 }]));
    let vertices = file.view(&[0, 0, 0, 99, 127, 0, 0, 99, 9, 9, 9, 99]);
    let (index, value) = (file.view(&[2]), file.view(&[0, (-127_i8).cast_unsigned(), 0]));
    file.json["bufferViews"][vertices]["byteStride"] = json!(4);
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization", "KHR_texture_basisu"]);
    file.json["accessors"][0] = json!({
        "bufferView": vertices, "componentType": 5120, "normalized": true, "count": 3, "type": "VEC3",
        "sparse": {
            "count": 1,
            "indices": { "bufferView": index, "componentType": 5121 },
            "values": { "bufferView": value },
        },
    });
    assert_eq!(import(&file).triangles(), ["0 0 0, 1 0 0, 0 -1 0"]);
}

#[test]
fn gpu_instances_are_placed_and_counted() {
    let mut file = scene(json!([{ "mesh": 0, "scale": [2, 2, 2] }]));
    let places = file.floats("0 0 0, 0 3 0");
    file.json["extensionsUsed"] = json!(["EXT_mesh_gpu_instancing"]);
    file.json["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    assert_eq!(import(&file).triangles(), ["0 0 0, 2 0 0, 0 0 -2", "0 6 0, 2 6 0, 0 6 -2"]);
    file.json["accessors"][places]["count"] = json!(500_001);
    refused("a.glb", file.glb(), &["500001 triangles"]);
}

#[test]
fn copies_of_a_mesh_count_toward_the_limit_before_any_buffer_is_read() {
    let mut file = scene(json!(vec![json!({ "mesh": 0 }); 501]));
    file.json["accessors"][0]["count"] = json!(3000);
    let text = file.pointing_to(Some("absent.bin"));
    refused("a.gltf", text, &["501000 triangles", "may have 500000"]);
}

#[test]
fn a_spawn_point_faces_along_its_nodes_z() {
    let imported = import(&scene(json!([
        { "mesh": 0 },
        { "name": "Spawn", "translation": [1, 2, 3], "mesh": 0, "children": [2] },
        { "name": "Arrow", "mesh": 0 },
        { "name": "Spawn_Draugr", "rotation": quarter_turn(1) },
        { "name": "Spawn.001", "rotation": [0, 1, 0, 0] },
        { "name": "Spawn.002", "rotation": quarter_turn(0) },
    ])));
    let expected = [
        "{ position = [1, 2, -3], facing = 270 }",
        "{ name = \"Draugr\", position = [0, 0, 0], facing = 0 }",
        "{ position = [0, 0, 0], facing = 90 }",
        "{ position = [0, 0, 0], facing = 270 }",
    ];
    assert_eq!(imported.entries("spawn_points"), expected);
    assert_eq!(imported.triangles(), [PLAIN]);
}

#[test]
fn a_volume_is_a_box_round_its_meshes_and_turns_with_its_node() {
    let imported = import(&scene(json!([
        { "mesh": 0 },
        { "name": "Volume_Fog", "mesh": 0, "rotation": quarter_turn(1), "scale": [4, 1, 2] },
        { "name": "Volume_Fog.001", "translation": [0, 1, 5], "scale": [1, 2, 3] },
        { "name": "Volume_Fog.002", "children": [4, 5] },
        { "mesh": 0 },
        { "mesh": 0, "translation": [2, 2, 0] },
    ])));
    let tags = "tag = \"Volume.Fog\", enter_event = \"Event.Enter.Fog\", \
                leave_event = \"Event.Leave.Fog\"";
    let expected = [
        "centre = [1, 0, 2], size = [4, 0.1, 2], facing = 90",
        "centre = [0, 1, -5], size = [2, 4, 6], facing = 0",
        "centre = [1.5, 1, -0.5], size = [3, 2, 1], facing = 0",
    ];
    assert_eq!(imported.entries("volumes"), expected.map(|it| format!("{{ {it}, {tags} }}")));
    assert_eq!(imported.triangles(), [PLAIN]);
}

#[test]
fn a_door_holds_its_children_and_keeps_their_materials() {
    let mut file = scene(json!([{ "name": "Door_Iron gate", "children": [1] }, { "mesh": 0 }]));
    file.json["materials"] = json!([{ "name": "Old oak" }]);
    file.json["meshes"][0]["primitives"][0]["material"] = json!(0);
    let rules = import(&file).rules();
    assert!(rules.contains("surface = \"Surface.Old_oak\"\nopen_tag = \"Door.Iron_gate\"\n"));
}
