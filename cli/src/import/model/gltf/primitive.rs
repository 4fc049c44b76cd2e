//! The triangles of a mesh.

use gltf_json::mesh::{Mode, Semantic};
use gltf_json::validation::Checked::Valid;

use super::document::item;
use super::model::Model;
use crate::import::model::geometry::Vector;

/// A part of a mesh that has triangles, in one material.
pub(in crate::import::model) struct Primitive {
    pub triangles: usize,
    pub material: Option<usize>,
    mode: Mode,
    positions: usize,
    indices: Option<usize>,
}

impl Primitive {
    /// Lists them without loading a buffer. Points and lines have no triangles.
    pub fn all_of(model: &Model, mesh: usize) -> Result<Vec<Self>, String> {
        let mut all = Vec::new();
        for json in &item(&model.document.meshes, "mesh", mesh)?.primitives {
            let Valid(mode) = json.mode else {
                return Err(format!("mesh {mesh} has a primitive whose `mode` is unknown"));
            };
            let Some(positions) = json.attributes.get(&Valid(Semantic::Positions)) else {
                continue;
            };
            let (positions, indices) = (positions.value(), json.indices.map(|it| it.value()));
            let corners = model.count(indices.unwrap_or(positions))?;
            let triangles = match mode {
                Mode::Triangles => corners / 3,
                Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
                Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => 0,
            };
            if triangles > 0 {
                let material = json.material.map(|it| it.value());
                all.push(Self { triangles, material, mode, positions, indices });
            }
        }
        Ok(all)
    }

    pub fn triangles_in(all: &[Self]) -> usize {
        all.iter().fold(0, |sum, it| sum.saturating_add(it.triangles))
    }

    /// Gives `visit` each triangle. `place` turns a vertex into a corner, or refuses it.
    pub fn for_each<T>(
        &self,
        model: &Model,
        place: impl Fn(Vector) -> Result<T, String>,
        mut visit: impl FnMut([T; 3]),
    ) -> Result<(), String> {
        let positions = model.accessor::<3>(self.positions)?;
        let indices = self.indices.map(|it| model.accessor::<1>(it)).transpose()?;
        let corner = |at: usize| {
            let vertex = indices.as_ref().map_or(at, |it| it.get(at).0[0] as usize);
            let placed = match vertex < positions.count {
                true => place(positions.get(vertex)),
                false => Err(format!("there are only {} vertices", positions.count)),
            };
            placed.map_err(|why| format!("vertex {vertex} of accessor {}: {why}", self.positions))
        };
        for at in 0..self.triangles {
            let [a, b, c] = match self.mode {
                Mode::TriangleStrip => [at, at + 1, at + 2],
                Mode::TriangleFan => [0, at + 1, at + 2],
                _ => [3 * at, 3 * at + 1, 3 * at + 2],
            };
            visit([corner(a)?, corner(b)?, corner(c)?]);
        }
        Ok(())
    }
}
