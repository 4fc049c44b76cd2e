//! The parts of glTF's JSON that an import uses.
//!
//! `gltf_json::Root` refuses valid files, such as one with an empty scene or an animated material.
//! So the outer tables are declared here.

use gltf_json::animation::{Property, Sampler};
use gltf_json::validation::Checked;
use gltf_json::{Accessor, Buffer, Mesh, Node, Skin, buffer};
use serde::Deserialize;

use crate::import::report::shortened;

/// A parsed object or value takes up to a hundred times the memory of its text.
const MAX_OBJECTS: usize = 1_000_000;
const MAX_VALUES: usize = 8_000_000;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";
/// Name prefixes of the extensions that are supported, or that affect only rendering.
const HARMLESS: [&str; 8] = [
    INSTANCING,
    "KHR_mesh_quantization",
    "KHR_animation_pointer",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_",
    "EXT_lights_",
];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(in crate::import::model) struct Document {
    pub accessors: Vec<Accessor>,
    pub animations: Vec<Animation>,
    pub buffers: Vec<Buffer>,
    pub buffer_views: Vec<buffer::View>,
    pub materials: Vec<Material>,
    pub meshes: Vec<Mesh>,
    pub nodes: Vec<Node>,
    pub scene: usize,
    pub scenes: Vec<Scene>,
    pub skins: Vec<Skin>,
    /// For each node, if the file uses `EXT_mesh_gpu_instancing`.
    #[serde(skip)]
    instances: Vec<Option<Instances>>,
}

#[derive(Deserialize)]
pub(in crate::import::model) struct Material {
    pub name: Option<String>,
}

#[derive(Deserialize)]
pub(in crate::import::model) struct Scene {
    #[serde(default)]
    pub nodes: Vec<usize>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(in crate::import::model) struct Animation {
    pub name: Option<String>,
    pub channels: Vec<Channel>,
    pub samplers: Vec<Sampler>,
}

#[derive(Deserialize)]
pub(in crate::import::model) struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize)]
pub(in crate::import::model) struct Target {
    pub node: Option<usize>,
    pub path: Checked<Property>,
}

/// The accessors that place each copy of a node's mesh.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) struct Instances {
    pub translation: Option<usize>,
    pub rotation: Option<usize>,
    pub scale: Option<usize>,
}

/// The version and the extensions, which say whether the rest can be read.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Preamble {
    asset: Asset,
    #[serde(default)]
    extensions_required: Vec<String>,
    #[serde(default)]
    extensions_used: Vec<String>,
}

#[derive(Deserialize)]
struct Asset {
    version: String,
}

#[derive(Deserialize)]
struct ExtendedNodes {
    #[serde(default)]
    nodes: Vec<ExtendedNode>,
}

#[derive(Deserialize)]
struct ExtendedNode {
    extensions: Option<NodeExtensions>,
}

#[derive(Deserialize)]
struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    instancing: Option<Instancing>,
}

#[derive(Deserialize)]
struct Instancing {
    attributes: Instances,
}

/// Why JSON was refused, and the line if one is at fault.
pub(super) struct Unreadable(pub String, pub Option<usize>);

impl From<serde_json::Error> for Unreadable {
    fn from(error: serde_json::Error) -> Self {
        let why = format!("this is not valid glTF: {}", shortened(error.to_string()));
        Self(why, Some(error.line()))
    }
}

impl Document {
    pub(super) fn parse(json: &str) -> Result<Self, Unreadable> {
        check_size(json).map_err(|why| Unreadable(why, None))?;
        // Some writers pad a chunk with zeros.
        let json = json.trim_end_matches(['\0', '\u{1a}']);
        let preamble: Preamble = serde_json::from_str(json)?;
        preamble.check().map_err(|why| Unreadable(why, None))?;
        let mut document: Self = serde_json::from_str(json)?;
        if preamble.extensions_used.iter().any(|it| it == INSTANCING) {
            let nodes = serde_json::from_str::<ExtendedNodes>(json)?.nodes.into_iter();
            document.instances =
                nodes.map(|it| Some(it.extensions?.instancing?.attributes)).collect();
        }
        Ok(document)
    }

    pub(super) fn instances_of(&self, node: usize) -> Option<Instances> {
        *self.instances.get(node)?
    }
}

impl Preamble {
    fn check(&self) -> Result<(), String> {
        if self.asset.version.split('.').next() != Some("2") {
            let version = shortened(self.asset.version.clone());
            return Err(format!("it is glTF {version}; export it as glTF 2"));
        }
        let is_harmless = |name: &&String| HARMLESS.iter().any(|it| name.starts_with(it));
        match self.extensions_required.iter().find(|it| !is_harmless(it)).cloned().map(shortened) {
            Some(name) if name.ends_with("_compression") => Err(format!(
                "it is compressed with the unsupported `{name}`; export it without compression"
            )),
            Some(name) => {
                Err(format!("it needs `{name}`, an unsupported extension; export it without that"))
            }
            None => Ok(()),
        }
    }
}

fn check_size(json: &str) -> Result<(), String> {
    let count = |mark: char| json.matches(mark).count();
    match count('{') > MAX_OBJECTS || count(',') + count('[') > MAX_VALUES {
        true => Err(format!("its JSON may have {MAX_OBJECTS} objects and {MAX_VALUES} values")),
        false => Ok(()),
    }
}

/// Follows an index into one of the document's lists.
pub(in crate::import::model) fn item<'a, T>(
    list: &'a [T],
    kind: &str,
    index: usize,
) -> Result<&'a T, String> {
    list.get(index).ok_or_else(|| format!("there is no {kind} {index}"))
}
