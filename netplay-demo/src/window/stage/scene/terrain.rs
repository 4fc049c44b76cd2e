//! A level's solids, made ready to draw.

use std::collections::BTreeMap;

use eframe::egui::{Color32, Rect};
use rollgas::views::Solid;
use rollgas::{Game, TagId, View};

use super::light::{self, Light};
use super::materials::{self, Material};
use super::picture::pixel;
use super::raster;
use crate::window::space::{BOX_SIDES, CAMERA, Point, box_corners, xyz};

/// Cliffs fade out over this many metres below the lowest floor.
const ABYSS: f32 = 5.0;

pub struct Face {
    pub corners: [Point; 3],
    /// On the side that the camera sees.
    pub normal: Point,
    pub material: Material,
    /// Where the camera sees it, in metres.
    pub extent: Rect,
}

pub struct Terrain {
    pub faces: Vec<Face>,
    /// The faces of doors, each with the tag that opens it.
    pub doors: Vec<(TagId, Face)>,
    pub light: Light,
    /// Where the camera sees the whole level, in metres.
    pub extent: Rect,
    lowest_floor: f32,
}

impl Terrain {
    pub fn of<G: Game>(view: View<'_, G>) -> Self {
        let (mut faces, mut doors, mut looks) = (Vec::new(), Vec::new(), BTreeMap::new());
        let name = |tag: Option<TagId>| tag.map_or("", |it| view.catalog().name(it));
        for solid in view.solids() {
            let material = *looks.entry((solid.surface, solid.open_tag)).or_insert_with(|| {
                let door = if solid.open_tag.is_some() { "wood" } else { "" };
                let words = [name(solid.surface), name(solid.open_tag), door].join(" ");
                (!materials::is_invisible(name(solid.surface))).then(|| Material::named(&words))
            });
            let Some(material) = material else { continue };
            let own = triangles(&solid).into_iter().map(|it| Face::new(it, material));
            match solid.open_tag {
                Some(tag) => doors.extend(own.map(|it| (tag, it))),
                None => faces.extend(own),
            }
        }
        if let Some(arena) = &view.catalog().rules().combat.arena {
            // Just under its bottom, so that the level's own floor shows.
            let corners = box_corners(arena.min.into(), arena.max.into());
            let floor = halves(BOX_SIDES[2].map(|it| corners[it] - xyz(0.0, 0.01, 0.0)));
            faces.extend(floor.map(|it| Face::new(it, Material::named("floor"))));
        }
        let floors = faces.iter().filter(|it| it.normal.y > 0.7).flat_map(|it| it.corners);
        Self {
            lowest_floor: floors.map(|it| it.y).reduce(f32::min).unwrap_or(f32::MIN),
            light: Light::on(faces.iter().map(|it| it.corners)),
            extent: faces.iter().fold(Rect::NOTHING, |all, it| all | it.extent),
            faces,
            doors,
        }
    }

    /// The highest point of the level that is straight below another.
    pub fn floor_below(&self, at: Point) -> Option<Point> {
        let across = CAMERA.of(at).x;
        let near = self.faces.iter().filter(|it| it.extent.x_range().contains(across));
        let heights = near.filter_map(|it| it.height_at(at)).filter(|&it| it <= at.y);
        heights.reduce(f32::max).map(|y| Point { y, ..at })
    }

    /// The colour of a point on a face, where a pixel is `width` metres wide.
    pub fn shade(&self, face: &Face, at: Point, width: f32) -> Color32 {
        let (normal, colour) = (face.normal, face.material.colour(at, face.normal, width));
        let colour =
            light::lit(colour, normal, self.light.sun(at, normal), self.light.sky(at, normal));
        match self.lowest_floor - at.y {
            ..=0.0 => pixel(colour),
            below => pixel(colour).gamma_multiply((1.0 - below / ABYSS).max(0.0)),
        }
    }
}

impl Face {
    fn new(corners: [Point; 3], material: Material) -> Self {
        let normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]).unit();
        let normal = if normal.dot(CAMERA.ahead) > 0.0 { -normal } else { normal };
        Self { corners, normal, material, extent: raster::bounds(corners.map(|it| CAMERA.of(it))) }
    }

    /// Where the upright line through a point meets the face.
    fn height_at(&self, at: Point) -> Option<f32> {
        let [a, b, c] = self.corners;
        let turns = [(a, b), (b, c), (c, a)].map(|(from, to)| (to - from).cross(at - from).y);
        let is_inside = turns.iter().all(|&it| it >= 0.0) || turns.iter().all(|&it| it <= 0.0);
        (is_inside && self.normal.y.abs() > 0.01)
            .then(|| at.y + (a - at).dot(self.normal) / self.normal.y)
    }
}

fn triangles(solid: &Solid) -> Vec<[Point; 3]> {
    if let Some(corners) = solid.triangle {
        return vec![corners.map(Point::from)];
    }
    let corners = box_corners(solid.min.into(), solid.max.into());
    BOX_SIDES.iter().flat_map(|side| halves(side.map(|it| corners[it]))).collect()
}

pub fn halves([a, b, c, d]: [Point; 4]) -> [[Point; 3]; 2] {
    [[a, b, c], [a, c, d]]
}
