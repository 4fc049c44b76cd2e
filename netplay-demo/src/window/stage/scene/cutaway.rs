//! A hole in whatever hides the player.

use eframe::egui::{Color32, Rect};

use super::picture::{Picture, Viewport};
use super::raster;
use super::shades::Shades;
use super::terrain::Terrain;
use crate::window::space::{AWAY, CAMERA, Point, UP, xyz};

/// The hole's radius in metres, and what is added to it indoors.
const RADIUS: [f32; 2] = [3.6, 3.4];
/// Anything less than this many metres above the feet is not cut away, so the base of a wall stays
/// visible.
const STUMP: f32 = 0.45;
/// A body that is hidden by something this many metres in front of it counts as indoors.
const DEEP: f32 = 8.0;
/// How much of a wall still shows in the hole.
const VEIL: f32 = 0.16;

#[derive(Clone, Copy, Default)]
pub struct Cutaway {
    pub feet: Point,
    pub height: f32,
    /// How far the hole has opened, from 0 to 1.
    pub opening: f32,
    /// How far it has widened because the body is indoors, from 0 to 1.
    pub indoors: f32,
}

impl Cutaway {
    /// The hole that a body needs: fully open, or shut.
    pub fn wanted(picture: &Picture, terrain: &Terrain, feet: Point, height: f32) -> Self {
        let is_hidden = [0.45, 0.9].iter().any(|it| picture.hides(feet + UP * height * *it, 0.3));
        let head = feet + UP * height;
        let is_indoors = is_hidden && (!terrain.light.is_open(head) || picture.hides(head, DEEP));
        let [opening, indoors] = [is_hidden, is_indoors].map(|it| f32::from(u8::from(it)));
        Self { feet, height, opening, indoors }
    }

    fn radius(&self) -> f32 {
        RADIUS[0] + RADIUS[1] * self.indoors
    }

    /// Whether a point is in front of the body, or is part of its roof.
    fn removes(&self, at: Point) -> bool {
        let (beyond, above) = ((at - self.feet).dot(AWAY), at.y - self.feet.y);
        let reach =
            if above > self.height + 0.5 { 2.0 * self.radius() * self.indoors } else { 0.0 };
        self.opening > 0.0 && above > STUMP && beyond < reach + 0.3
    }

    /// Whether a point is both in the hole and in the way.
    pub fn holds(&self, at: Point) -> bool {
        let from_centre = CAMERA.of(at - self.feet - UP * (self.height / 2.0)).xy();
        self.removes(at) && from_centre.length() < self.radius()
    }

    pub fn apply(&self, picture: &mut Picture, terrain: &Terrain, shades: &mut Shades) {
        if self.opening == 0.0 {
            return;
        }
        let (whole, chest) = (picture.viewport, self.feet + UP * (self.height / 2.0));
        let (centre, radius) = (whole.project(chest).xy(), self.radius() * whole.scale);
        let square = Rect::from_pos(centre.to_pos2()).expand(radius);
        let [columns, rows] = whole.clip(square);
        let hole = Viewport {
            corner: [whole.corner[0] + columns.start as i32, whole.corner[1] + rows.start as i32],
            size: [columns.len(), rows.len()],
            ..whole
        };
        let (extent, width) = (hole.extent(), hole.size[0]);
        let mut behind = vec![(f32::INFINITY, None); width * hole.size[1]];
        for (index, face) in
            terrain.faces.iter().enumerate().filter(|it| it.1.extent.intersects(extent))
        {
            raster::scan(face.corners.map(|it| hole.project(it)), hole.size, |x, y, depth| {
                let nearest = &mut behind[y * width + x];
                if depth < nearest.0 && !self.removes(hole.world(x, y, depth)) {
                    *nearest = (depth, Some(index));
                }
            });
        }
        shades.fit(hole);
        for (place, (depth, face)) in behind.into_iter().enumerate() {
            let (x, y) = (columns.start + place % width, rows.start + place / width);
            let out = xyz(x as f32 - centre.x, y as f32 - centre.y, 0.0).length() / radius;
            let (index, share) = (picture.index(x, y), ((1.0 - out) * 3.5).min(1.0) * self.opening);
            if share > 0.0 && self.removes(whole.world(x, y, picture.depths[index])) {
                let colour = face.map_or(Color32::TRANSPARENT, |face| {
                    shades.get(terrain, whole, [x, y], (depth, face))
                });
                picture.blend(index, colour, share * (1.0 - VEIL));
                if share > 0.5 {
                    picture.depths[index] = depth;
                }
            }
        }
    }
}
