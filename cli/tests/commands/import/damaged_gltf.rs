//! A glTF file that cannot be read is refused, with the cause and the place.

use std::fs;

use rollgas_cli::{ImportArgs, import};
use serde_json::{Value, json};

use super::gltf_file::Gltf;
use super::refused;
use crate::TestDir;

/// A level of one triangle, and a clip that moves it.
fn sound() -> Gltf {
    let nodes = json!([{ "children": [1] }, { "name": "Floor", "mesh": 0, "scale": [1, 1, 1] }]);
    let mut file = Gltf::with_nodes(nodes);
    let indices = file.indices(&[0, 1, 2]);
    file.mesh("0 0 0, 1 0 0, 0 0 1", json!({ "indices": indices, "material": 0, "mode": 4 }));
    file.clip(Some("Rise"), &[(0, "translation", "LINEAR", "0, 0.1", "0 0 0, 0 1 0")]);
    file.json["bufferViews"][1]["byteStride"] = json!(12);
    file.json["materials"] = json!([{ "name": "Stone" }]);
    file.json["scenes"] = json!([{ "nodes": [0] }]);
    file.json["skins"] = json!([{ "joints": [0] }]);
    file.json["extensionsRequired"] = json!([]);
    file
}

fn with(pointer: &str, value: Value) -> Vec<u8> {
    let mut file = sound();
    *file.json.pointer_mut(pointer).unwrap() = value;
    file.glb()
}

#[test]
fn a_fault_in_a_level_names_its_place() {
    for (pointer, value, message) in [
        ("/asset/version", json!("1.0"), "it is glTF 1.0"),
        ("/extensionsRequired", json!(["KHR_draco_mesh_compression"]), "without compression"),
        ("/extensionsRequired", json!(["EXT_meshopt_compression"]), "without compression"),
        ("/extensionsRequired", json!(["ACME_voxels"]), "it needs `ACME_voxels`"),
        ("/nodes/0/children", json!([0]), "the ancestors of node 0 form a circle"),
        ("/nodes/0/children", json!([1, 1]), "node 1 is a child of both"),
        ("/nodes/0/children", json!([7]), "node 0: there is no node 7"),
        ("/nodes/1/mesh", json!(3), "node 1 (`Floor`): there is no mesh 3"),
        ("/nodes/1/scale/0", json!(20_000), "vertex 1 of accessor 1: a coordinate comes to 20000"),
        ("/accessors/1/count", json!(2), "vertex 2 of accessor 1: there are only 2 vertices"),
        ("/accessors/1/count", json!(4), "accessor 1: its 4 elements reach past their buffer view"),
        ("/accessors/1/type", json!("VEC2"), "accessor 1: its `type` must be VEC3"),
        ("/bufferViews/1/byteOffset", json!(9000), "buffer view 1 reaches past the"),
    ] {
        refused("a.glb", with(pointer, value), &["`a.glb`", message]);
    }
    let mut file = Gltf::with_nodes(json!([{ "name": "Floor", "mesh": 0 }]));
    file.mesh("0 0 0, 1 0 0, 0 NaN 1", json!({}));
    refused("a.glb", file.glb(), &["node 0 (`Floor`): vertex 2", "not a number"]);
}

#[test]
fn a_fault_in_a_clip_names_the_clip() {
    for (pointer, value, message) in [
        ("/accessors/3/count", json!(1), "channel 0, of node 0: its keys need 2 values"),
        ("/accessors/2/count", json!(0), "sampler 0 has no last key"),
        ("/animations/0/samplers/0/interpolation", json!("BEZIER"), "`interpolation` is unknown"),
    ] {
        refused("a.glb --animations", with(pointer, value), &["clip `Rise`", message]);
    }
    for (times, values, message) in [
        ("1, 0", "0 0 0, 0 0 1", "in order"),
        ("0, 1", "0 0 0, 0 0 inf", "frame 1 of the root: a coordinate is infinite"),
    ] {
        let mut file = Gltf::with_nodes(json!([{}]));
        file.clip(Some("Walk"), &[(0, "translation", "LINEAR", times, values)]);
        refused("a.glb --animations", file.glb(), &["clip `Walk`", message]);
    }
}

#[test]
fn a_file_that_is_not_gltf_says_so() {
    refused("a.glb", &sound().glb()[..40], &["cut short", "byte 12"]);
    refused("a.glb", "", &["neither a .glb file nor JSON"]);
    refused("a.glb", "version https://git-lfs.github.com/spec/v1\n", &["git lfs pull"]);
    refused("a.gltf", "{\n\"asset\": {},\n}", &["a.gltf:2", "missing field `version`"]);
}

/// The pointer to each number in `json`.
fn numbers(json: &Value, pointer: &str) -> Vec<String> {
    let under = |key: String, json| numbers(json, &format!("{pointer}/{key}"));
    match json {
        Value::Number(_) => vec![pointer.into()],
        Value::Array(list) => {
            (0..).zip(list).flat_map(|it| under(it.0.to_string(), it.1)).collect()
        }
        Value::Object(keys) => keys.iter().flat_map(|it| under(it.0.clone(), it.1)).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn no_wrong_number_and_no_cut_panics() {
    let wrong = [0, 1, 2, 5125, u32::MAX.into(), u64::MAX];
    let (pointers, whole) = (numbers(&sound().json, ""), sound().glb());
    let changed = pointers.iter().flat_map(|at| wrong.map(|it| (with(at, json!(it)), false)));
    let ends = (0..32).chain(whole.len() - sound().buffer.len() - 12..whole.len());
    let cut = ends.map(|end| (whole[..end].to_vec(), true));

    let dir = TestDir::with(&[]);
    let mut args = ImportArgs::default();
    (args.file, args.output) = (dir.0.path().join("a.glb"), dir.0.path().join("out.toml"));
    for (bytes, is_cut) in changed.chain(cut) {
        fs::write(&args.file, bytes).unwrap();
        for bones in [vec![], vec!["Floor".to_owned()]] {
            (args.animations, args.bones) = (!bones.is_empty(), bones);
            match import(&args) {
                Ok(report) => assert!(!is_cut && report.names.len() == 1),
                Err(faults) => assert!(faults.to_string().contains("a.glb"), "{faults}"),
            }
        }
    }
}
