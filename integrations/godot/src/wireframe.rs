//! Outlines of boxes, paths and the level, for debugging.

use std::f32::consts::TAU;

use godot::prelude::*;
use rollgas::View;
use rollgas::views::{BoxKind, Shape};

use crate::convert::{vector, yaw};

const CIRCLE_SIDES: u8 = 20;
/// Lines that lie on the ground are raised, or it would hide them.
const LIFT: Vector3 = Vector3::new(0.0, 0.05, 0.0);

/// The two ends of each line.
#[derive(Default)]
pub struct Wireframe(pub Vec<Vector3>);

impl Wireframe {
    pub fn of_layer(view: View<'_>, layer: &str) -> Result<Self, String> {
        let mut lines = Self::default();
        match layer {
            "hurtboxes" => lines.boxes(view, BoxKind::Hurt),
            "pushboxes" => lines.boxes(view, BoxKind::Push),
            "throwboxes" => lines.boxes(view, BoxKind::Throw),
            "hitboxes" => {
                view.actors().flat_map(|it| it.hit_shapes()).for_each(|it| lines.shape(it));
                view.projectiles().for_each(|it| lines.shape(it.shape));
            }
            "paths" => lines.paths(view),
            "navmesh" => lines.navmesh(view),
            "level" => lines.level(view),
            "volumes" => view.volumes().for_each(|it| lines.shape(it.shape)),
            _ => return Err(format!("there is no debug layer named `{layer}`")),
        }
        Ok(lines)
    }

    fn boxes(&mut self, view: View<'_>, kind: BoxKind) {
        let boxes = view.actors().flat_map(|it| it.boxes()).filter(|it| it.kind == kind);
        boxes.for_each(|it| self.shape(it.shape));
    }

    fn paths(&mut self, view: View<'_>) {
        for actor in view.actors() {
            let feet = actor.body().map(|it| it.position).into_iter();
            self.strip(&feet.chain(actor.path()).map(|it| vector(it) + LIFT).collect::<Vec<_>>());
        }
    }

    /// Each size of body has its own navmesh, and this is the first walker's.
    fn navmesh(&mut self, view: View<'_>) {
        let walker = view.actors().find(|it| it.navmesh().next().is_some());
        for polygon in walker.into_iter().flat_map(|it| it.navmesh()) {
            self.ring(&polygon.corners.map(|it| vector(it) + LIFT));
        }
    }

    fn level(&mut self, view: View<'_>) {
        for solid in view.solids().filter(|it| !it.is_open) {
            let (min, max) = (vector(solid.min), vector(solid.max));
            match solid.triangle {
                Some(corners) => self.ring(&corners.map(vector)),
                None => self.cuboid((min + max) / 2.0, max - min, 0.0),
            }
        }
    }

    fn shape(&mut self, shape: Shape) {
        match shape {
            Shape::Cuboid { centre, size, facing, .. } => {
                self.cuboid(vector(centre), vector(size), yaw(facing));
            }
            Shape::Capsule { from, to, radius, .. } => {
                self.tube(vector(from), vector(to), radius.to_f32(), true);
            }
            Shape::Cylinder { feet, radius, height, .. } => {
                let top = vector(feet) + Vector3::UP * height.to_f32();
                self.tube(vector(feet), top, radius.to_f32(), false);
            }
            _ => {}
        }
    }

    fn cuboid(&mut self, centre: Vector3, size: Vector3, yaw: f32) {
        let corner = |bits: u8| {
            let signs = [1, 2, 4].map(|bit| if bits & bit == 0 { -0.5 } else { 0.5 });
            centre + (size * Vector3::from_array(signs)).rotated(Vector3::UP, yaw)
        };
        for from in 0..8 {
            for bit in [1, 2, 4].into_iter().filter(|bit| from & bit == 0) {
                self.0.extend([corner(from), corner(from | bit)]);
            }
        }
    }

    fn tube(&mut self, from: Vector3, to: Vector3, radius: f32, has_round_ends: bool) {
        let axis = (to - from).try_normalized().unwrap_or(Vector3::UP);
        let across = if axis.y.abs() < 0.9 { Vector3::UP } else { Vector3::BACK };
        let first = axis.cross(across).normalized() * radius;
        let sides = [first, axis.cross(first)];
        for (end, outward) in [(from, -axis), (to, axis)] {
            self.arc(end, sides, CIRCLE_SIDES);
            for side in sides.into_iter().filter(|_| has_round_ends) {
                self.arc(end, [side, outward * radius], CIRCLE_SIDES / 2);
            }
        }
        for side in sides.into_iter().flat_map(|it| [it, -it]) {
            self.0.extend([from + side, to + side]);
        }
    }

    fn arc(&mut self, centre: Vector3, [start, toward]: [Vector3; 2], sides: u8) {
        let angles = (0..=sides).map(|it| TAU * f32::from(it) / f32::from(CIRCLE_SIDES));
        let points = angles.map(|it| centre + start * it.cos() + toward * it.sin());
        self.strip(&points.collect::<Vec<_>>());
    }

    fn ring(&mut self, points: &[Vector3]) {
        self.strip(&[points, &points[..1]].concat());
    }

    fn strip(&mut self, points: &[Vector3]) {
        self.0.extend(points.windows(2).flatten());
    }
}
