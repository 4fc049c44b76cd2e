//! Sunlight and skylight, and which parts of a level they reach.

use eframe::egui::{Pos2, Rect};

use super::materials::random;
use super::raster;
use crate::window::space::{Axes, Point, UP, xyz};

/// The direction to the sun. It is to the camera's right, so shadows fall where they can be seen.
pub const SUN: Point = xyz(0.42, 0.7, -0.5776);
const SUNLIGHT: Point = xyz(0.72, 0.56, 0.34);
const SKYLIGHT: Point = xyz(0.47, 0.53, 0.7);
/// The most cells along one side of a depth map.
const MAX_CELLS: f32 = 2048.0;

/// A colour as it looks on a face that gets these shares of the sun and of the sky.
pub fn lit(colour: Point, normal: Point, sun: f32, sky: f32) -> Point {
    let light = SUNLIGHT * (sun * normal.dot(SUN).max(0.0))
        + SKYLIGHT * (sky * (0.86 + 0.14 * normal.y - 0.08 * normal.z));
    xyz(colour.x * light.x, colour.y * light.y, colour.z * light.z)
}

pub struct Light {
    sun: DepthMap,
    sky: DepthMap,
}

impl Light {
    pub fn on(triangles: impl Iterator<Item = [Point; 3]> + Clone) -> Self {
        Self {
            sun: DepthMap::new(-SUN, 24.0, triangles.clone()),
            sky: DepthMap::new(-UP, 12.0, triangles),
        }
    }

    /// The share of the sun that reaches a point on a face.
    pub fn sun(&self, at: Point, normal: Point) -> f32 {
        // Stepping off the face keeps it from shading itself.
        self.sun.reach(at + normal * (2.0 / self.sun.density))
    }

    /// The share of the sky that reaches a point on a face, which is less in a corner.
    pub fn sky(&self, at: Point, normal: Point) -> f32 {
        let grain = random((at.x * 97.0 + at.y * 61.0) as i32, (at.z * 97.0) as i32);
        let (from, reach) = (at + normal * 0.4, 0.15 + 0.5 * grain);
        let ways = [(reach, 0.0), (-reach, 0.0), (0.0, reach), (0.0, -reach)];
        let open = ways.iter().filter(|(x, z)| self.is_open(from + xyz(*x, 0.0, *z))).count();
        0.76 + 0.06 * open as f32
    }

    /// Whether nothing is above a point.
    pub fn is_open(&self, at: Point) -> bool {
        let cell = self.sky.cell(at);
        self.sky.is_clear(cell.x, cell.y, cell.z)
    }
}

/// How far light from one direction goes before it meets the level.
struct DepthMap {
    axes: Axes,
    corner: Pos2,
    /// Cells in a metre.
    density: f32,
    size: [usize; 2],
    depths: Vec<f32>,
}

impl DepthMap {
    fn new(way: Point, density: f32, triangles: impl Iterator<Item = [Point; 3]> + Clone) -> Self {
        let axes = Axes::looking(way);
        let area = raster::bounds(triangles.clone().flatten().map(|it| axes.of(it)));
        let area = if area.is_finite() { area } else { Rect::ZERO };
        let density = density.min(MAX_CELLS / area.size().max_elem());
        let size = [area.width(), area.height()].map(|it| (it * density) as usize + 1);
        let depths = vec![f32::INFINITY; size[0] * size[1]];
        let mut map = Self { axes, corner: area.min, density, size, depths };
        for triangle in triangles {
            raster::scan(triangle.map(|it| map.cell(it)), size, |column, row, depth| {
                let nearest = &mut map.depths[row * size[0] + column];
                *nearest = nearest.min(depth);
            });
        }
        map
    }

    fn cell(&self, at: Point) -> Point {
        let at = self.axes.of(at);
        xyz((at.x - self.corner.x) * self.density, (at.y - self.corner.y) * self.density, at.z)
    }

    fn is_clear(&self, x: f32, y: f32, depth: f32) -> bool {
        let (column, row) = (x as usize, y as usize);
        let is_outside = x < 0.0 || y < 0.0 || column >= self.size[0] || row >= self.size[1];
        is_outside || depth <= self.depths[row * self.size[0] + column]
    }

    /// The share of the light that reaches a point, blended from the four nearest cells.
    fn reach(&self, at: Point) -> f32 {
        let Point { x, y, z } = self.cell(at) - xyz(0.5, 0.5, 0.0);
        let (across, down) = (x - x.floor(), y - y.floor());
        let clear = |x, y| f32::from(u8::from(self.is_clear(x, y, z)));
        let row = |y| clear(x, y) * (1.0 - across) + clear(x + 1.0, y) * across;
        row(y) * (1.0 - down) + row(y + 1.0) * down
    }
}
