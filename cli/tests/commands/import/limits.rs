//! The limits in `docs/import.md`, each passed while the program's memory is capped.

use std::fs::File;

use serde_json::json;

use super::aseprite_file::{slice, sprite};
use super::folder_with;
use super::gltf_file::Gltf;
use crate::TestDir;
use crate::limits::{assert_refused, numbered};

/// `line` is the file's name, and then any flags.
#[track_caller]
fn refused(line: &str, bytes: impl AsRef<[u8]>, limit: &str) {
    let dir = folder_with(line, bytes.as_ref());
    assert_refused(&dir, &format!("import {line} -o out.toml"), limit);
}

#[test]
fn a_file_just_past_its_size_or_far_past_it() {
    let dir = TestDir::with(&[]);
    for (name, mib) in [
        ("a.air", 16),
        ("a.csv", 16),
        ("a.ini", 16),
        ("a.obj", 128),
        ("a.glb", 256),
        ("a.ase", 256),
    ] {
        for size in [(mib << 20) + 1, 20 << 30] {
            File::create(dir.0.path().join(name)).unwrap().set_len(size).unwrap();
            let limit = format!("the limit is {mib} MiB");
            assert_refused(&dir, &format!("import {name} -o out.toml"), &limit);
        }
    }
}

#[test]
fn tables_and_tag_lists() {
    refused("a.csv", "a,1\n".repeat(250_001), "500000 cells");
    refused("a.csv", ",".repeat(16 << 20), "at most 4 MiB");
    refused("a.csv", format!("Name,{}\nA,1", "B".repeat(129)), "128 bytes");
    refused("a.ini", "+GameplayTagList=(Tag=A)\n".repeat(30_001), "30000 entries");
    refused("a.ini", format!("GameplayTagList=({})", "=,".repeat(8_000_000)), "expected an entry");
}

#[test]
fn sprites() {
    let actions = numbered(15_001, |it| format!("[Begin Action {it}]\n0,0,0,0,1\n"));
    refused("a.air", actions, "30000 timelines and boxes");
    let slices = vec![slice(&"a".repeat(65_535), &[[0; 5]]); 256];
    refused("a.ase", sprite(&[1], &slices), "16 MiB");
}

#[test]
fn obj_files() {
    refused("a.obj", "f 1 2 3\n".repeat(1_000_000), "at least 500001 triangles");
    refused("a.obj", "v 0 0 0\n".repeat(2_000_001), "2000000 vertices");
    refused("a.obj", "o Spawn\n".repeat(4097), "4096 spawn points");
    // The largest file that is read fits in memory, so it is refused for what it holds.
    refused("a.obj", vec![0; 128 << 20], "not UTF-8");
}

#[test]
fn gltf_files() {
    refused("a.gltf", format!("{{\"nodes\":[{}", "{},".repeat(1_000_000)), "1000000 objects");
    refused("a.gltf", format!("{{\"nodes\":[{}", "0,".repeat(8_000_000)), "8000000 values");
    let chain = (1..=256).map(|child| json!({ "children": [child] })).chain([json!({})]);
    refused("a.glb", Gltf::with_nodes(chain.collect()).glb(), "256 deep");

    // An accessor with no buffer view is all zeros, so a small file can have any number of them.
    let zeros = |count, kind| json!({ "componentType": 5126, "count": count, "type": kind });
    let mut file = Gltf::with_nodes(json!([{ "name": "Sword", "mesh": 0 }]));
    file.mesh("0 0 0", json!({}));
    file.clip(Some("Walk"), &[(0, "scale", "STEP", "0", "1 1 1")]);
    file.json["accessors"][0] = zeros(1_500_003, "VEC3");
    file.json["accessors"][1] = zeros(20_000_001, "SCALAR");
    refused("a.glb", file.glb(), "500001 triangles");
    refused("a.glb --animations --bone Sword", file.glb(), "500000 triangles");
    refused("a.glb --animations", file.glb(), "20000000 keyframes");
}
