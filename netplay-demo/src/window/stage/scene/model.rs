//! What figures and things are made of: rounded limbs and flat plates.

use eframe::egui::Color32;

use super::terrain::halves;
use crate::window::space::{BOX_SIDES, Point, UP, box_corners};

pub const STEEL: Color32 = Color32::from_rgb(205, 214, 226);
pub const IRON: Color32 = Color32::from_rgb(112, 118, 132);
pub const BRONZE: Color32 = Color32::from_rgb(226, 172, 84);
pub const WOOD: Color32 = Color32::from_rgb(138, 94, 56);
pub const BONE: Color32 = Color32::from_rgb(240, 230, 204);

/// A capsule whose two ends may differ in radius.
#[derive(Clone, Copy)]
pub struct Limb {
    pub ends: [Point; 2],
    pub radii: [f32; 2],
    pub colour: Color32,
    /// It gives its own light, and casts no shadow.
    pub glows: bool,
}

#[derive(Default)]
pub struct Model {
    pub limbs: Vec<Limb>,
    pub plates: Vec<([Point; 3], Color32)>,
    /// The point on the ground below it.
    pub ground: Point,
    /// The colour in which it shows through walls, if it does.
    pub silhouette: Option<Color32>,
    /// The place and colour of the light that it casts.
    pub lamp: Option<Lamp>,
}

#[derive(Clone, Copy)]
pub struct Lamp {
    pub at: Point,
    pub colour: Color32,
    pub reach: f32,
}

impl Model {
    pub fn on(ground: Point) -> Self {
        Self { ground, ..Self::default() }
    }

    pub fn limb(&mut self, ends: [Point; 2], radii: [f32; 2], colour: Color32) {
        self.limbs.push(Limb { ends, radii, colour, glows: false });
    }

    pub fn ball(&mut self, centre: Point, radius: f32, colour: Color32) {
        self.limb([centre; 2], [radius; 2], colour);
    }

    pub fn glow(&mut self, ends: [Point; 2], radii: [f32; 2], colour: Color32) {
        self.limbs.push(Limb { ends, radii, colour, glows: true });
    }

    pub fn quad(&mut self, corners: [Point; 4], colour: Color32) {
        self.plates.extend(halves(corners).map(|it| (it, colour)));
    }

    pub fn cuboid(&mut self, min: Point, max: Point, colour: Color32) {
        let corners = box_corners(min, max);
        BOX_SIDES.iter().for_each(|side| self.quad(side.map(|it| corners[it]), colour));
    }

    /// A disc whose quarters take two colours in turn. Returns the points of its rim.
    pub fn disc(
        &mut self,
        centre: Point,
        normal: Point,
        radius: f32,
        colours: [Color32; 2],
    ) -> [Point; 13] {
        let (across, up) = (normal.across(), normal.across().cross(normal));
        let rim: [Point; 13] = std::array::from_fn(|step| {
            let (sin, cos) = (step as f32 / 12.0 * std::f32::consts::TAU).sin_cos();
            centre + (across * cos + up * sin) * radius
        });
        let slice = |step: usize| ([centre, rim[step], rim[step + 1]], colours[step / 3 % 2]);
        self.plates.extend((0..12).map(slice));
        rim
    }

    /// An upright drum with a lid.
    pub fn drum(&mut self, feet: Point, radius: f32, height: f32, colour: Color32) {
        for pair in self.disc(feet + UP * height, UP, radius, [colour; 2]).windows(2) {
            self.quad([pair[0], pair[1], pair[1] - UP * height, pair[0] - UP * height], colour);
        }
    }

    /// Moves every point, and multiplies every radius by `size`.
    pub fn place(&mut self, size: f32, to_world: impl Fn(Point) -> Point) {
        for limb in &mut self.limbs {
            (limb.ends, limb.radii) = (limb.ends.map(&to_world), limb.radii.map(|it| it * size));
        }
        self.plates.iter_mut().for_each(|it| it.0 = it.0.map(&to_world));
        self.lamp.iter_mut().for_each(|it| it.at = to_world(it.at));
    }

    /// Blends every colour toward another.
    pub fn tint(&mut self, colour: Color32, share: f32) {
        let colours = self.limbs.iter_mut().map(|it| &mut it.colour);
        for it in colours.chain(self.plates.iter_mut().map(|it| &mut it.1)) {
            *it = it.lerp_to_gamma(colour, share);
        }
    }
}
