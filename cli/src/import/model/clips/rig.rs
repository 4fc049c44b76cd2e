//! Choosing the root, and the two ends of each bone.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use rollgas::Diagnostics;

use super::clip::Clip;
use crate::import::model::geometry::{Bounds, Vector};
use crate::import::model::gltf::{Model, Primitive};
use crate::import::model::name::tidy;

/// The most triangles in the mesh of one bone.
const MAX_TRIANGLES: usize = 500_000;

/// A point that moves with a node.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    pub node: usize,
    pub point: Vector,
}

impl Anchor {
    fn origin_of(node: usize) -> Self {
        Self { node, point: Vector::ZERO }
    }
}

pub(super) struct Rig<'a> {
    model: &'a Model,
    names: Vec<String>,
    joints: BTreeSet<usize>,
}

impl<'a> Rig<'a> {
    pub fn of(model: &'a Model) -> Self {
        let names = (0..model.document.nodes.len()).map(|node| model.name(node)).collect();
        let joints = model.document.skins.iter().flat_map(|it| &it.joints).map(|it| it.value());
        Self { model, names, joints: joints.collect() }
    }

    /// The node of this name. A joint comes before a mesh that shares its name.
    pub fn find(&self, kind: &str, name: &str) -> Result<usize, Diagnostics> {
        let name = tidy(name);
        let named = || (0..).zip(&self.names).filter(|it| !it.1.is_empty());
        let (joints, others): (Vec<usize>, _) = named()
            .filter_map(|(node, its_name)| (*its_name == name).then_some(node))
            .partition(|it| self.joints.contains(it));
        match (if joints.is_empty() { others } else { joints })[..] {
            [node] => Ok(node),
            [] => Err(Diagnostics::unknown(kind, &name, named().map(|it| it.1.as_str()))),
            [first, second, ..] => Err(Diagnostics::single(format!(
                "nodes {first} and {second} are both named `{name}`; rename one in the model"
            ))),
        }
    }

    /// The joint with the most joints under it, since a skin may have loose handles beside its
    /// skeleton. Without a skin it is a node named `root`, or the top of what is first animated.
    pub fn default_root(&self) -> Option<usize> {
        let (document, hierarchy) = (&self.model.document, &self.model.hierarchy);
        let mut sizes = vec![0; self.names.len()];
        for &node in hierarchy.order.iter().rev() {
            sizes[node] += usize::from(self.joints.contains(&node));
            if let Some(parent) = hierarchy.parents[node] {
                sizes[parent] += sizes[node];
            }
        }
        let joints = self.joints.iter().copied().filter(|&it| it < sizes.len());
        let named = || self.names.iter().position(|it| it.eq_ignore_ascii_case("root"));
        joints.min_by_key(|&it| Reverse(sizes[it])).or_else(named).or_else(|| {
            let channels = document.animations.iter().flat_map(|it| &it.channels);
            let animated = channels.filter_map(|it| it.target.node).find(|&it| it < sizes.len())?;
            hierarchy.lineage(animated).last()
        })
    }

    pub fn ends(&self, node: usize) -> Result<[Anchor; 2], String> {
        let json = &self.model.document.nodes[node];
        match json.mesh {
            Some(_) if json.skin.is_some() => {
                Err("a skinned mesh bends, so it cannot be a bone; name one of its joints".into())
            }
            Some(mesh) => {
                Ok(self.long_axis(node, mesh.value())?.map(|point| Anchor { node, point }))
            }
            None => Ok([node, self.next_joint(node).unwrap_or(node)].map(Anchor::origin_of)),
        }
    }

    /// The child at which a bone ends. Of several it is the middle one, so that a chest leads to
    /// the neck and not to an arm.
    fn next_joint(&self, node: usize) -> Option<usize> {
        let is_joint = |node: usize| self.joints.contains(&node);
        let children = self.model.children(node).filter(|&it| is_joint(it) || !is_joint(node));
        let children: Vec<_> = children.map(|it| (it, self.model.rest(it).origin)).collect();
        let sum = children.iter().fold(Vector::ZERO, |sum, it| sum + it.1);
        let distance = |place: Vector| (place * children.len() as f64 - sum).length();
        children.iter().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1))).map(|it| it.0)
    }

    /// The longest axis of the mesh's bounds. It starts at the end nearer the node, as at a hilt.
    fn long_axis(&self, node: usize, mesh: usize) -> Result<[Vector; 2], String> {
        let primitives = Primitive::all_of(self.model, mesh)?;
        if Primitive::triangles_in(&primitives) > MAX_TRIANGLES {
            return Err(format!("the mesh of a bone may have at most {MAX_TRIANGLES} triangles"));
        }
        let finite = |vertex: Vector| match vertex.length().is_finite() {
            true => Ok(vertex),
            false => Err("a coordinate is infinite or not a number".to_owned()),
        };
        let mut bounds = Bounds::default();
        for primitive in primitives {
            primitive.for_each(self.model, finite, |corners| {
                corners.into_iter().for_each(|it| bounds.add(it));
            })?;
        }
        let [centre, size] = bounds.centre_and_size().ok_or("its mesh has no triangles")?;
        // A blade may be a cube that its node stretches.
        let stretch = Clip::rest(self.model).pose(node, 0.0).axes.map(Vector::length);
        let length = |axis: usize| size.0[axis] * stretch[axis];
        let axis = (1..3).fold(0, |best, it| if length(it) > length(best) { it } else { best });
        let mut half = Vector::ZERO;
        half.0[axis] = size.0[axis] * if centre.0[axis] < 0.0 { -0.5 } else { 0.5 };
        Ok([centre - half, centre + half])
    }
}
