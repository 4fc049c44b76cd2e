//! Spawn points and volumes. Everything here is in the level's axes, in metres.

use toml_writer::ToTomlValue;

use crate::import::model::decimal::{Decimal, Point};
use crate::import::model::geometry::{Bounds, Transform, Vector};

/// A fog gate is often drawn as a plane.
const LEAST_THICKNESS: f64 = 0.1;

/// A spawn point's entry. It faces along the +z of its `node`, as a glTF model does.
pub(super) fn spawn_point(name: Option<&str>, node: &Transform) -> Result<String, String> {
    let [x, _, z] = node.axes;
    let facing = heading(z).or(heading(x).map(|it| it - 90.0)).unwrap_or(0.0);
    let name = name.map(|it| format!("name = {}, ", it.to_toml_value())).unwrap_or_default();
    let position = Point::nearest(node.origin)?;
    Ok(format!("{{ {name}position = {position}, facing = {} }}", degrees(facing)))
}

/// A box that turns about y with its node, and grows to hold the points that it is given.
pub(super) struct Volume {
    name: String,
    node: Transform,
    facing: f64,
    to_own_axes: Transform,
    bounds: Bounds,
}

impl Volume {
    pub fn new(name: String, node: Transform) -> Self {
        let [x, _, z] = node.axes;
        let facing = heading(x).or(heading(z).map(|it| it + 90.0)).unwrap_or(0.0);
        let to_own_axes = Transform::facing(-facing);
        Self { name, node, facing, to_own_axes, bounds: Bounds::default() }
    }

    pub fn add(&mut self, point: Vector) {
        self.bounds.add(self.to_own_axes.point(point));
    }

    /// Its own tag, and the events of entering and leaving.
    pub fn tags(&self) -> [String; 3] {
        ["Volume", "Event.Enter", "Event.Leave"].map(|parent| format!("{parent}.{}", self.name))
    }

    /// With no points it is the cube that Blender draws for an empty, from -1 to 1 in its node.
    pub fn entry(mut self) -> Result<String, String> {
        let Some([centre, size]) = self.bounds.centre_and_size() else {
            for corner in 0..8 {
                let signs = [1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 });
                let corner = self.node.point(Vector(signs));
                Point::nearest(corner)?;
                self.add(corner);
            }
            return self.entry();
        };
        let centre = Point::nearest(Transform::facing(self.facing).point(centre))?;
        let size = Point::nearest(Vector(size.0.map(|it| it.max(LEAST_THICKNESS))))?;
        let [tag, enter, leave] = self.tags().map(|it| it.to_toml_value());
        Ok(format!(
            "{{ centre = {centre}, size = {size}, facing = {}, tag = {tag}, \
             enter_event = {enter}, leave_event = {leave} }}",
            degrees(self.facing)
        ))
    }
}

/// A direction's heading in degrees; `None` if it points straight up or down.
fn heading(direction: Vector) -> Option<f64> {
    let [x, _, z] = direction.unit().0;
    (x.hypot(z) > 1e-3).then(|| z.atan2(x).to_degrees())
}

/// An angle from 0 up to 360, rounded to two places to hide the error of an `f32` quaternion.
fn degrees(angle: f64) -> Decimal {
    Decimal::nearest((angle * 100.0).round().rem_euclid(36_000.0) / 100.0)
}
