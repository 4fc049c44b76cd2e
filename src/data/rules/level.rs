//! Levels: the ground and the walls, and the places in them.

use serde::{Deserialize, Serialize};

use super::Triple;
use crate::base::math::Num;

/// A place to play in. `rollgas import` writes one from a model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Level {
    /// The corners of the triangles: the x, y and z of each in metres, with spaces or lines between.
    pub vertices: String,
    /// The triangles, in groups.
    pub meshes: Vec<Mesh>,
    /// Solid boxes along the world's axes.
    pub walls: Vec<Wall>,
    /// Where players start, and where modes can put other actors.
    pub spawn_points: Vec<LevelPoint>,
    /// Boxes that notice bodies, and stop nothing.
    pub volumes: Vec<Volume>,
}

impl Level {
    /// Leaves one space between numbers, so that the layout of the text is no part of the fingerprint.
    pub(crate) fn tidy(&mut self) {
        for text in self.meshes.iter_mut().map(|it| &mut it.triangles).chain([&mut self.vertices]) {
            *text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        }
    }
}

/// Triangles that have one surface. Both of their sides are solid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Mesh {
    /// Three of the level's `vertices` for each triangle, counted from 0.
    pub triangles: String,
    /// The tag that a body holds while it stands on one of the triangles.
    pub surface: Option<String>,
    /// Makes the mesh a door. It is open to all while the game actor has this tag, and to a body
    /// that has the tag itself.
    pub open_tag: Option<String>,
}

/// A solid box in a level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Wall {
    /// The box's lowest x, y and z.
    pub min: Triple,
    /// The box's highest x, y and z.
    pub max: Triple,
    /// The tag that a body holds while it stands on the box.
    pub surface: Option<String>,
    /// Makes the box a door, as for a mesh.
    pub open_tag: Option<String>,
}

/// A place in a level to start from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct LevelPoint {
    /// What a mode's `at` calls the point. Several may share a name. Players start at those with none.
    pub name: String,
    /// Where the feet go.
    pub position: Triple,
    /// The facing to spawn with, in degrees.
    pub facing: Num,
}

/// A box that a body is in while any part of its axis is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Volume {
    /// The middle of the box.
    pub centre: Triple,
    /// The box's whole length, height and width.
    pub size: Triple,
    /// The heading that the box's length lies along, in degrees.
    pub facing: Num,
    /// The tag that a body holds while it is inside. Boxes that have one tag are one volume.
    pub tag: String,
    /// The event sent to a body as it enters.
    pub enter_event: Option<String>,
    /// The event sent to a body as it leaves.
    pub leave_event: Option<String>,
}
