//! Making small glTF files.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    pub fn with_nodes(nodes: Value) -> Self {
        Self { json: json!({ "asset": { "version": "2.0" }, "nodes": nodes }), buffer: Vec::new() }
    }

    /// Adds to one of the document's lists, and gives the index.
    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([]));
        let list = list.as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.buffer.len(), "byteLength": bytes.len() });
        self.buffer.extend(bytes);
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    /// An accessor of floats. Commas part its elements, and spaces their numbers.
    #[expect(clippy::disallowed_types, reason = "glTF stores floats")]
    pub fn floats(&mut self, text: &str) -> usize {
        let numbers: Vec<f32> =
            text.replace(',', " ").split_whitespace().map(|it| it.parse().unwrap()).collect();
        let view = self.view(&numbers.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>());
        let count = text.split(',').count();
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][numbers.len() / count - 1];
        let json =
            json!({ "bufferView": view, "componentType": 5126, "count": count, "type": kind });
        self.push("accessors", json)
    }

    pub fn indices(&mut self, indices: &[u8]) -> usize {
        let (view, count) = (self.view(indices), indices.len());
        let json =
            json!({ "bufferView": view, "componentType": 5121, "count": count, "type": "SCALAR" });
        self.push("accessors", json)
    }

    /// Adds a mesh of one primitive, which has the keys of `primitive` and these vertices.
    pub fn mesh(&mut self, vertices: &str, mut primitive: Value) {
        primitive["attributes"] = json!({ "POSITION": self.floats(vertices) });
        self.push("meshes", json!({ "primitives": [primitive] }));
    }

    /// Adds a clip. Each channel is a node, a property, an interpolation, times and values.
    pub fn clip(&mut self, name: Option<&str>, channels: &[(usize, &str, &str, &str, &str)]) {
        let (mut samplers, mut targets) = (Vec::new(), Vec::new());
        for &(node, path, interpolation, times, values) in channels {
            targets.push(
                json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }),
            );
            let (input, output) = (self.floats(times), self.floats(values));
            samplers
                .push(json!({ "input": input, "output": output, "interpolation": interpolation }));
        }
        self.push("animations", json!({ "name": name, "samplers": samplers, "channels": targets }));
    }

    /// As a `.gltf` file whose buffer is at `uri`.
    pub fn pointing_to(&self, uri: Option<&str>) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.buffer.len(), "uri": uri }]);
        serde_json::to_string_pretty(&json).unwrap()
    }

    /// As a `.gltf` file with a data URI.
    pub fn text(&self) -> String {
        let data = STANDARD.encode(&self.buffer);
        self.pointing_to(Some(&format!("data:application/octet-stream;base64,{data}")))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.pointing_to(None).into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let [version, whole, first, second] =
            [2, 28 + json.len() + self.buffer.len(), json.len(), self.buffer.len()]
                .map(|it| (it as u32).to_le_bytes());
        [b"glTF", &version[..], &whole, &first, b"JSON", &json, &second, b"BIN\0", &self.buffer]
            .concat()
    }
}

/// The JSON of a quarter turn about one axis.
pub fn quarter_turn(axis: usize) -> Value {
    let mut parts = ["0", "0", "0", "0.70710678"];
    parts[axis] = parts[3];
    serde_json::from_str(&format!("[{}]", parts.join(","))).unwrap()
}
