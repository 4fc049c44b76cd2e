//! The importers of 3D files: levels from OBJ and glTF, and timelines from glTF's clips.

use rollgas_cli::ImportArgs;
use serde_json::{Value, json};

use crate::dice::Dice;
use crate::gltf_file::{Gltf, quarter_turn};
use crate::imports::{example, imports};
use crate::texts::mutate_text;
use crate::{Target, mutate};

pub const OBJ: Target = Target {
    seeds: || {
        let concave = "mtllib a.mtl\ng Wall Door_A.001\nusemtl Material #25\nv 0 0 0\nv 2 0 0 1\n\
            v 1 0,5 1\nv 2 0 2\nv 0 0 \\\n2\nf 1/1/1 2//1 3/1 -2 -1 # a floor\nl 1 2\ng Spawn (1)\np 3\n";
        vec![example("\n## Levels\n").into(), concave.into()]
    },
    mutate: mutate_text,
    run: |input, dice| imports("a.obj", input, ImportArgs::default(), dice),
};

/// A figure with a sword, on a floor with one marker of each kind.
fn scene() -> Gltf {
    let instancing = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": 0 } } });
    let mut file = Gltf::with_nodes(json!([
        { "name": "root", "children": [1] },
        { "name": "hand", "translation": [0, 1, 0], "children": [2] },
        { "name": "Sword", "mesh": 0, "rotation": quarter_turn(0), "scale": [1, 10, 1] },
        { "name": "Door_Gate", "mesh": 1, "extensions": instancing },
        { "name": "Volume_Fog", "mesh": 0, "children": [5] },
        { "name": "Spawn_Boss", "matrix": [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 3, 0, 2, 1] },
        { "name": "Volume", "rotation": quarter_turn(1) },
    ]));
    file.mesh("0 0 0, 1 0 0, 0 0 1", json!({}));
    let indices = file.indices(&[0, 1, 2, 3]);
    file.mesh(
        "0 0 0, 1 0 0, 0 2 0, 1 2 0",
        json!({ "indices": indices, "material": 0, "mode": 5 }),
    );
    file.clip(
        Some("Swing"),
        &[
            (0, "translation", "CUBICSPLINE", "0, 0.1", "0 0 0, 0 0 0, 0 0 1, 0 0 2, 0 1 1, 0 0 0"),
            (1, "rotation", "LINEAR", "0, 0.05", "0 0 0 1, 0 1 0 0"),
            (2, "scale", "STEP", "0.02", "1 2 1"),
        ],
    );
    file.clip(None, &[]);
    file.json["accessors"][0]["normalized"] = json!(false);
    file.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": { "bufferView": 1, "byteOffset": 2, "componentType": 5121 },
        "values": { "bufferView": 2, "byteOffset": 24 },
    });
    file.json["bufferViews"][0]["byteStride"] = json!(12);
    file.json["extensionsUsed"] = json!(["EXT_mesh_gpu_instancing"]);
    file.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    file.json["materials"] = json!([{ "name": "Stone" }]);
    file.json["scenes"] = json!([{ "nodes": [0, 3, 4, 6] }]);
    file.json["skins"] = json!([{ "joints": [0, 1] }]);
    file
}

/// An input with this mark is JSON and a buffer, which can change in length and still make a `.glb`
/// file. Any other input is a whole file.
const BUFFER: &[u8] = b"\n#buffer\n";

fn join(file: &Gltf) -> Vec<u8> {
    [file.json.to_string().as_bytes(), BUFFER, &file.buffer].concat()
}

fn split(input: &[u8]) -> Option<Gltf> {
    let at = input.windows(BUFFER.len()).position(|it| it == BUFFER)?;
    let json = serde_json::from_slice(&input[..at]).ok().filter(Value::is_object)?;
    Some(Gltf { json, buffer: input[at + BUFFER.len()..].into() })
}

/// Changes or drops one value somewhere in the JSON.
fn change(json: &mut Value, dice: &mut Dice) -> Option<()> {
    const NUMBERS: &str =
        "3 4 5 6 5120 5121 5122 5123 5125 5126 1e38 -1e38 1e-40 18446744073709551615";
    match json {
        Value::Object(keys) => {
            let key = keys.keys().nth(dice.below(keys.len()))?.clone();
            match dice.one_in(12) {
                true => _ = keys.remove(&key),
                false => change(&mut keys[&key], dice)?,
            }
        }
        Value::Array(items) if !items.is_empty() => {
            let at = dice.below(items.len());
            match dice.below(16) {
                0 => _ = items.remove(at),
                1 => items.push(items[at].clone()),
                _ => change(&mut items[at], dice)?,
            }
        }
        Value::String(text) => *text = mutate::text(text, dice),
        Value::Bool(it) => *it = !*it,
        _ => {
            let numbers: Vec<_> = NUMBERS.split(' ').chain(mutate::NUMBERS).collect();
            *json = dice.pick(&numbers).parse().ok()?;
        }
    }
    Some(())
}

fn imports_gltf(input: &[u8], args: ImportArgs, dice: &mut Dice) -> Option<()> {
    imports("a.glb", &split(input).map_or_else(|| input.into(), |it| it.glb()), args, dice)
}

pub const GLTF: Target = Target {
    seeds: || vec![join(&scene()), scene().glb(), scene().text().into()],
    mutate: |input, dice| {
        let mut file = split(input)?;
        match dice.one_in(4) && file.buffer.len() >= 8 {
            true => mutate::words(&mut file.buffer, dice),
            false => change(&mut file.json, dice)?,
        }
        Some(join(&file))
    },
    run: |input, dice| imports_gltf(input, ImportArgs::default(), dice),
};

pub const CLIPS: Target = Target {
    run: |input, dice| {
        let mut args = ImportArgs::default();
        args.animations = true;
        args.bones = ["hand", "Sword"][..dice.below(3)].iter().map(|&it| it.into()).collect();
        args.tick_rate = dice.one_in(4).then(|| *dice.pick(&[1, 1000]));
        imports_gltf(input, args, dice)
    },
    ..GLTF
};
