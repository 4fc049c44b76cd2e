//! The tree of nodes, and where each one rests.

use gltf_json::Node;

use crate::import::model::geometry::{Parts, Transform, Vector};

/// Placing a bone visits each of its ancestors on every frame, so their number is limited.
const MAX_DEPTH: usize = 256;

/// Nodes that are known to form trees.
pub(in crate::import::model) struct Hierarchy {
    pub parents: Vec<Option<usize>>,
    /// Every node, in depth-first order.
    pub order: Vec<usize>,
}

impl Hierarchy {
    pub(super) fn of(nodes: &[Node]) -> Result<Self, String> {
        let mut parents = vec![None; nodes.len()];
        for (parent, node) in nodes.iter().enumerate() {
            for child in children_of(node) {
                let missing = || format!("node {parent}: there is no node {child}");
                let slot = parents.get_mut(child).ok_or_else(missing)?;
                if let Some(other) = slot.replace(parent) {
                    return Err(format!("node {child} is a child of both {other} and {parent}"));
                }
            }
        }
        let tops = (0..nodes.len()).rev().filter(|&node| parents[node].is_none());
        let mut open: Vec<_> = tops.map(|node| (node, 1)).collect();
        let (mut order, mut is_reached) = (Vec::new(), vec![false; nodes.len()]);
        while let Some((node, depth)) = open.pop() {
            if depth > MAX_DEPTH {
                return Err(format!("node {node}: nodes may nest at most {MAX_DEPTH} deep"));
            }
            order.push(node);
            is_reached[node] = true;
            open.extend(children_of(&nodes[node]).rev().map(|child| (child, depth + 1)));
        }
        match is_reached.iter().position(|it| !it) {
            Some(node) => Err(format!("the ancestors of node {node} form a circle")),
            None => Ok(Self { parents, order }),
        }
    }

    /// The node, its parent, and so on.
    pub fn lineage(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }
}

pub(super) fn children_of(node: &Node) -> impl DoubleEndedIterator<Item = usize> {
    node.children.iter().flatten().map(|it| it.value())
}

fn widened<const N: usize>(numbers: [f32; N]) -> Vector<N> {
    Vector(numbers.map(f64::from))
}

pub(in crate::import::model) fn parts_of(node: &Node) -> Parts {
    Parts {
        translation: node.translation.map_or(Parts::IDENTITY.translation, widened),
        rotation: node.rotation.map_or(Parts::IDENTITY.rotation, |it| widened(it.0)),
        scale: node.scale.map_or(Parts::IDENTITY.scale, widened),
    }
}

pub(super) fn transform_of(node: &Node) -> Transform {
    let Some(matrix) = node.matrix else { return parts_of(node).into() };
    let column = |at: usize| widened([matrix[at], matrix[at + 1], matrix[at + 2]]);
    Transform { axes: [0, 4, 8].map(column), origin: column(12) }
}
