//! Pixels with depths, and where in the world they are.

use std::ops::Range;

use eframe::egui::{Color32, Rect, Vec2, pos2};

use super::raster;
use crate::window::space::{CAMERA, Point, xyz};

/// A rectangle of the camera's endless plane of pixels, whose origin is the world's.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewport {
    pub corner: [i32; 2],
    pub size: [usize; 2],
    /// Pixels in a metre.
    pub scale: f32,
}

impl Viewport {
    /// A point's column, row and depth.
    pub fn project(&self, at: Point) -> Point {
        let (seen, [left, top]) = (CAMERA.of(at), self.corner);
        xyz(seen.x * self.scale - left as f32, -seen.y * self.scale - top as f32, seen.z)
    }

    /// The point that a pixel shows, at a depth.
    pub fn world(&self, column: usize, row: usize, depth: f32) -> Point {
        let x = (self.corner[0] as f32 + column as f32 + 0.5) / self.scale;
        let y = (self.corner[1] as f32 + row as f32 + 0.5) / self.scale;
        CAMERA.world(xyz(x, -y, depth))
    }

    /// What it shows, in metres right and up.
    pub fn extent(&self) -> Rect {
        let [left, top] = self.corner.map(|it| it as f32);
        let [width, height] = self.size.map(|it| it as f32);
        Rect::from_two_pos(pos2(left, -top), pos2(left + width, -top - height)) / self.scale
    }

    /// The columns and rows of a rectangle that are in view.
    pub fn clip(&self, rect: Rect) -> [Range<usize>; 2] {
        [0, 1].map(|axis| raster::between(rect.min[axis], rect.max[axis], self.size[axis]))
    }

    /// The column and row of each pixel that is in view of the square round a point.
    pub fn around(&self, at: Point, metres: f32) -> impl Iterator<Item = (usize, usize)> + use<> {
        let (centre, size) = (self.project(at).xy().to_pos2(), 2.0 * metres * self.scale);
        let [columns, rows] = self.clip(Rect::from_center_size(centre, Vec2::splat(size)));
        rows.flat_map(move |row| columns.clone().map(move |column| (column, row)))
    }
}

pub struct Picture {
    pub viewport: Viewport,
    pub colours: Vec<Color32>,
    /// Infinite where there is only sky.
    pub depths: Vec<f32>,
}

impl Picture {
    pub fn new(viewport: Viewport) -> Self {
        let count = viewport.size[0] * viewport.size[1];
        let colours = vec![Color32::TRANSPARENT; count];
        Self { viewport, colours, depths: vec![f32::INFINITY; count] }
    }

    pub fn index(&self, column: usize, row: usize) -> usize {
        row * self.viewport.size[0] + column
    }

    pub fn blend(&mut self, index: usize, colour: Color32, share: f32) {
        let under = &mut self.colours[index];
        *under = if share < 1.0 { under.lerp_to_gamma(colour, share.max(0.0)) } else { colour };
    }

    /// Whether something is drawn more than `margin` metres in front of a point.
    pub fn hides(&self, at: Point, margin: f32) -> bool {
        let depth = self.viewport.project(at).z - margin;
        let mut pixels = self.viewport.around(at, 0.5 / self.viewport.scale);
        pixels.any(|(column, row)| self.depths[self.index(column, row)] < depth)
    }

    /// Copies in what another picture of the same scale has of this one.
    pub fn paste(&mut self, other: &Self) {
        let (ours, theirs) = (self.viewport, other.viewport);
        let offset = [0, 1].map(|axis| theirs.corner[axis] - ours.corner[axis]);
        let [columns, rows] = [0, 1].map(|axis| {
            let clamp = |it: i32| it.clamp(0, ours.size[axis] as i32) as usize;
            clamp(offset[axis])..clamp(offset[axis] + theirs.size[axis] as i32)
        });
        for row in rows.filter(|_| !columns.is_empty()) {
            let (to, count) = (self.index(columns.start, row), columns.len());
            let [left, top] = [columns.start as i32 - offset[0], row as i32 - offset[1]];
            let from = other.index(left as usize, top as usize);
            self.colours[to..][..count].copy_from_slice(&other.colours[from..][..count]);
            self.depths[to..][..count].copy_from_slice(&other.depths[from..][..count]);
        }
    }
}

/// An opaque pixel, from red, green and blue of up to 255.
pub fn pixel(colour: Point) -> Color32 {
    Color32::from_rgb(colour.x as u8, colour.y as u8, colour.z as u8)
}

pub fn channels(colour: Color32) -> Point {
    xyz(colour.r().into(), colour.g().into(), colour.b().into())
}
