//! Draws what moves into the picture of a level: models, their shadows and light, and doors.

use eframe::egui::{Color32, Vec2, vec2};

use super::cutaway::Cutaway;
use super::light::{self, SUN};
use super::materials::noise;
use super::model::{Lamp, Limb, Model};
use super::picture::{Picture, channels, pixel};
use super::raster;
use super::terrain::{Face, Terrain};
use crate::window::space::{CAMERA, Point, UP, xyz};

/// How much light a shadow takes away.
const SHADOW: f32 = 0.38;
/// A model is lit more brightly than the level, so that it stands out.
const MODEL_SKY: f32 = 1.3;

/// What has been done to a pixel, so that limbs which overlap do it only once.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    /// The level shows, with this much shadow, out of 255.
    Level(u8),
    Silhouette,
    Model,
}

pub struct Brush<'a> {
    pub picture: Picture,
    terrain: &'a Terrain,
    marks: Vec<Mark>,
}

/// A pixel of a limb.
struct Dot {
    index: usize,
    depth: f32,
    /// How much of the pixel is covered.
    cover: f32,
    /// Right and down from the limb's axis, as a share of its radius.
    offset: Vec2,
}

impl<'a> Brush<'a> {
    pub fn new(picture: Picture, terrain: &'a Terrain) -> Self {
        Self { marks: vec![Mark::Level(0); picture.colours.len()], picture, terrain }
    }

    /// Casts a model's shadow on the plane of its ground, where the level lies in that plane.
    pub fn shadow(&mut self, model: &Model) {
        let (viewport, floor) = (self.picture.viewport, model.ground.y);
        // Out of the sun, and in the air, a shadow lies straight below.
        let sun = self.terrain.light.sun(model.ground + UP * 0.5, UP);
        let lowest = model.limbs.iter().map(|it| it.ends[0].y - floor).fold(f32::MAX, f32::min);
        let slant = xyz(SUN.x, 0.0, SUN.z) * (sun / SUN.y);
        let cast = |at: Point| Point { y: floor, ..at } - slant * (at.y - floor - lowest).max(0.0);
        for limb in model.limbs.iter().filter(|it| !it.glows) {
            let radii = limb.radii.map(|it| it + 0.02);
            self.dots(&Limb { ends: limb.ends.map(cast), radii, ..*limb }, |this, dot| {
                let width = viewport.size[0];
                let depth = this.picture.depths[dot.index];
                let height = viewport.world(dot.index % width, dot.index / width, depth).y;
                let amount = ((1.0 - dot.offset.length_sq()) * 600.0) as u8;
                if let Mark::Level(before) = this.marks[dot.index]
                    && amount > before
                    && (height - floor).abs() < 0.35
                {
                    let left = |it: u8| 1.0 - SHADOW * f32::from(it) / 255.0;
                    this.picture.blend(
                        dot.index,
                        Color32::BLACK,
                        1.0 - left(amount) / left(before),
                    );
                    this.marks[dot.index] = Mark::Level(amount);
                }
            });
        }
    }

    /// Draws all of a model but what glows.
    pub fn model(&mut self, model: &Model) {
        let sun = 0.35 + 0.65 * self.terrain.light.sun(model.ground + UP, UP);
        for limb in model.limbs.iter().filter(|it| !it.glows) {
            self.limb(limb, sun, model.silhouette);
        }
        for &(corners, colour) in &model.plates {
            let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).unit();
            let normal = if normal.dot(CAMERA.ahead) > 0.0 { -normal } else { normal };
            let colour = pixel(light::lit(channels(colour), normal, sun, MODEL_SKY));
            self.triangle(corners, |this, index, at| {
                (this.picture.colours[index], this.marks[index]) = (colour, Mark::Model);
                this.picture.depths[index] = at.dot(CAMERA.ahead);
            });
        }
    }

    pub fn limb(&mut self, limb: &Limb, sun: f32, silhouette: Option<Color32>) {
        self.dots(limb, |this, Dot { index, depth, cover, offset }| {
            let gap = depth - this.picture.depths[index];
            if gap < 0.0 {
                let facing = (1.0 - offset.length_sq()).max(0.0).sqrt();
                let normal = CAMERA.world(xyz(offset.x, -offset.y, -facing));
                let lit = light::lit(channels(limb.colour), normal, sun, MODEL_SKY);
                // The dark rim parts a limb from what is behind it.
                let colour =
                    if limb.glows { limb.colour } else { pixel(lit * (0.62 + 0.45 * facing)) };
                this.picture.blend(index, colour, cover);
                if cover > 0.5 {
                    (this.picture.depths[index], this.marks[index]) = (depth, Mark::Model);
                }
            } else if let (Some(colour), Mark::Level(_)) = (silhouette, this.marks[index])
                && gap > 0.4
                && cover > 0.5
            {
                this.picture.blend(index, colour, 0.4);
                this.marks[index] = Mark::Silhouette;
            }
        });
    }

    /// Brightens what is drawn already, near a lamp.
    pub fn lamp(&mut self, Lamp { at, colour, reach }: Lamp) {
        let (picture, colour) = (&mut self.picture, channels(colour) * (1.7 / 255.0));
        for (column, row) in picture.viewport.around(at, reach) {
            let index = picture.index(column, row);
            let distance =
                (picture.viewport.world(column, row, picture.depths[index]) - at).length();
            if distance < reach && picture.colours[index].is_opaque() {
                let gain = colour * (1.0 - distance / reach).powi(2);
                let old = channels(picture.colours[index]);
                picture.colours[index] =
                    pixel(old + xyz(old.x * gain.x, old.y * gain.y, old.z * gain.z));
            }
        }
    }

    /// Draws a face of a door that is shut. Mist drifts, and anything else is as solid as a wall.
    pub fn door(&mut self, face: &Face, cutaway: &Cutaway, seconds: f32) {
        let width = 1.0 / self.picture.viewport.scale;
        self.triangle(face.corners, |this, index, at| {
            if face.material.is_mist() {
                let (u, v) = (at.x + at.z, at.y - seconds * 0.5);
                let swirl = noise(u * 1.1 + seconds * 0.3, v * 0.9);
                let density = 0.2 + 0.4 * noise(u * 2.6 + swirl * 2.0, v * 0.8 + swirl);
                this.picture.blend(index, pixel(face.material.colour(at, UP, width)), density);
            } else if cutaway.holds(at) {
                this.picture.blend(index, this.terrain.shade(face, at, width), 0.25);
            } else {
                this.picture.colours[index] = this.terrain.shade(face, at, width);
                this.picture.depths[index] = at.dot(CAMERA.ahead);
            }
        });
    }

    /// Visits each pixel of a triangle that nothing hides, with the point that it shows.
    pub fn triangle(
        &mut self,
        corners: [Point; 3],
        mut visit: impl FnMut(&mut Self, usize, Point),
    ) {
        let viewport = self.picture.viewport;
        raster::scan(
            corners.map(|it| viewport.project(it)),
            viewport.size,
            |column, row, depth| {
                let index = self.picture.index(column, row);
                if depth < self.picture.depths[index] {
                    visit(self, index, viewport.world(column, row, depth));
                }
            },
        );
    }

    fn dots(&mut self, limb: &Limb, mut visit: impl FnMut(&mut Self, Dot)) {
        let viewport = self.picture.viewport;
        let [from, to] = limb.ends.map(|it| viewport.project(it));
        let [near, far] = limb.radii.map(|it| (it * viewport.scale).max(0.5));
        let (along, margin) = ((to - from).xy(), near.max(far) + 1.0);
        let [_, rows] = viewport.clip(raster::bounds([from, to]).expand(margin));
        let span = along.length_sq().max(1e-6);
        for row in rows {
            // Only the stretch of the axis that is near this row can reach it.
            let y = row as f32 + 0.5;
            let share = |edge: f32, level: f32| match along.y.abs() < 1e-3 {
                true => level,
                false => ((edge - from.y) / along.y).clamp(0.0, 1.0),
            };
            let ends = [share(y - margin, 0.0), share(y + margin, 1.0)].map(|it| from.lerp(to, it));
            let stretch = raster::bounds(ends).expand(margin);
            for column in raster::between(stretch.left(), stretch.right(), viewport.size[0]) {
                let (x, y) = (column as f32 + 0.5 - from.x, y - from.y);
                let share = ((x * along.x + y * along.y) / span).clamp(0.0, 1.0);
                let (x, y) = (x - along.x * share, y - along.y * share);
                let (radius, out) = (near + (far - near) * share, (x * x + y * y).sqrt());
                if out < radius + 0.5 {
                    let bulge = (radius * radius - out * out).max(0.0).sqrt() / viewport.scale;
                    let dot = Dot {
                        index: self.picture.index(column, row),
                        depth: from.z + (to.z - from.z) * share - bulge,
                        cover: radius + 0.5 - out,
                        offset: vec2(x, y) / radius.max(out),
                    };
                    visit(self, dot);
                }
            }
        }
    }
}
