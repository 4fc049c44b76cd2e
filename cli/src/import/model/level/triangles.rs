//! A level's solid triangles, welded and sorted into meshes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};

use toml_writer::ToTomlValue;

use crate::import::model::decimal::Point;

const MAX_TRIANGLES: usize = 500_000;

/// Refuses a level that is too large. The importers ask before they read any geometry.
pub(super) fn check_count(triangles: usize) -> Result<(), String> {
    match triangles > MAX_TRIANGLES {
        true => Err(format!(
            "the file has at least {triangles} triangles, and a level may have {MAX_TRIANGLES}; \
             export a simpler mesh for collision"
        )),
        false => Ok(()),
    }
}

/// The tags that the triangles of one mesh share.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MeshTags {
    pub door: Option<String>,
    pub surface: Option<String>,
}

/// Stands for some [`MeshTags`], so that adding a triangle compares no text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MeshId {
    mesh: usize,
    door: usize,
}

#[derive(Default)]
pub(super) struct Triangles {
    vertices: Vec<Point>,
    vertex_indices: BTreeMap<Point, u32>,
    meshes: Vec<Vec<[u32; 3]>>,
    mesh_ids: BTreeMap<MeshTags, MeshId>,
    doors: BTreeMap<Option<String>, usize>,
    /// Each triangle and its door. A wall may repeat a door's triangle, since the wall stays when
    /// the door opens.
    kept: BTreeSet<([u32; 3], usize)>,
    pub degenerate: usize,
    pub doubled: usize,
}

impl Triangles {
    pub fn mesh(&mut self, tags: MeshTags) -> MeshId {
        *self.mesh_ids.entry(tags).or_insert_with_key(|tags| {
            let next_door = self.doors.len();
            let door = *self.doors.entry(tags.door.clone()).or_insert(next_door);
            self.meshes.push(Vec::new());
            MeshId { mesh: self.meshes.len() - 1, door }
        })
    }

    pub fn add(&mut self, id: MeshId, corners: [Point; 3]) {
        if !has_area(corners) {
            self.degenerate += 1;
            return;
        }
        let triangle = corners.map(|corner| {
            *self.vertex_indices.entry(corner).or_insert_with(|| {
                self.vertices.push(corner);
                self.vertices.len() as u32 - 1
            })
        });
        let mut sorted = triangle;
        sorted.sort_unstable();
        match self.kept.insert((sorted, id.door)) {
            true => self.meshes[id.mesh].push(triangle),
            false => self.doubled += 1,
        }
    }

    pub fn count(&self) -> usize {
        self.kept.len()
    }

    /// Each mesh that has a triangle.
    pub fn meshes(&self) -> impl Iterator<Item = (&MeshTags, &[[u32; 3]])> {
        let all = self.mesh_ids.iter().map(|(tags, id)| (tags, &self.meshes[id.mesh][..]));
        all.filter(|it| !it.1.is_empty())
    }

    /// Ends the table of the level whose quoted name is `key`.
    pub fn write(&self, text: &mut String, key: &str) -> fmt::Result {
        writeln!(text, "vertices = \"\"\"")?;
        for Point([x, y, z]) in &self.vertices {
            writeln!(text, "{x} {y} {z}")?;
        }
        writeln!(text, "\"\"\"")?;
        for (tags, triangles) in self.meshes() {
            writeln!(text, "\n[[levels.{key}.meshes]]")?;
            if let Some(surface) = &tags.surface {
                writeln!(text, "surface = {}", surface.to_toml_value())?;
            }
            if let Some(door) = &tags.door {
                writeln!(text, "open_tag = {}", door.to_toml_value())?;
            }
            writeln!(text, "triangles = \"\"\"")?;
            for [a, b, c] in triangles {
                writeln!(text, "{a} {b} {c}")?;
            }
            writeln!(text, "\"\"\"")?;
        }
        Ok(())
    }
}

/// The test is exact. It comes after rounding, which can flatten a thin triangle.
fn has_area([a, b, c]: [Point; 3]) -> bool {
    let [u, v] = [b, c].map(|corner| corner.since(a).map(i64::from));
    [(0, 1), (1, 2), (2, 0)].into_iter().any(|(i, j)| u[i] * v[j] != u[j] * v[i])
}
