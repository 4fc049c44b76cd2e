//! Levels: the ground and the walls, and the places in them.

use serde::{Deserialize, Serialize};

use super::Triple;
use crate::base::math::Num;

/// The ground and the walls that a match is played on. `rollgas import` writes one from a 3D model.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Level {
    /// The vertices of the level's meshes: the x, y and z of each in metres, separated by spaces or
    /// line breaks.
    pub vertices: String,
    /// The level's triangles, grouped into meshes.
    pub meshes: Vec<Mesh>,
    /// Solid boxes that are aligned with the world's axes.
    pub walls: Vec<Wall>,
    /// Where players start, and where modes can put other actors.
    pub spawn_points: Vec<LevelPoint>,
    /// Trigger boxes, which give a tag to the bodies inside them. They block nothing.
    pub volumes: Vec<Volume>,
}

impl Level {
    /// Puts exactly one space between numbers, so that layout does not affect the fingerprint.
    pub(crate) fn tidy(&mut self) {
        for text in self.meshes.iter_mut().map(|it| &mut it.triangles).chain([&mut self.vertices]) {
            *text = text.split_whitespace().collect::<Vec<_>>().join(" ");
        }
    }
}

/// A set of triangles that share a `surface` and an `open_tag`. Both sides of a triangle are solid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Mesh {
    /// Three indices into the level's `vertices` for each triangle, counted from 0, and separated
    /// by spaces or line breaks.
    pub triangles: String,
    /// The tag that a body is given while it stands on the mesh, as for footstep sounds.
    pub surface: Option<String>,
    /// Makes the mesh a door. It is open to everything while the game actor has this tag. A body
    /// that has the tag itself can always walk through.
    pub open_tag: Option<String>,
}

/// A solid box in a level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Wall {
    /// The box's lowest x, y and z, in metres.
    pub min: Triple,
    /// The box's highest x, y and z, in metres.
    pub max: Triple,
    /// The tag that a body is given while it stands on the box.
    pub surface: Option<String>,
    /// Makes the box a door. It is open to everything while the game actor has this tag. A body
    /// that has the tag itself can always walk through.
    pub open_tag: Option<String>,
}

/// A spawn point in a level.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct LevelPoint {
    /// The name by which an entry in a mode's `actors` refers to the point, with `at`. Several
    /// points may share a name. Players start at the points that have none.
    pub name: String,
    /// The position of the body's feet, as `[x, y, z]` in metres.
    pub position: Triple,
    /// The body's facing in degrees. 0 looks along +x, and 90 along +z.
    pub facing: Num,
}

/// A trigger box. A body is inside it while any part of the body's vertical centre line is inside.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct Volume {
    /// The box's centre, as `[x, y, z]` in metres.
    pub centre: Triple,
    /// The box's whole length, height and width, in metres.
    pub size: Triple,
    /// Turns the box about the vertical axis: the direction of its length, in degrees.
    pub facing: Num,
    /// The tag that a body is given while it is inside. Boxes with the same tag count as one
    /// volume.
    pub tag: String,
    /// The event sent to a body as it enters.
    pub enter_event: Option<String>,
    /// The event sent to a body as it leaves.
    pub leave_event: Option<String>,
}
