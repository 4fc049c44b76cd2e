//! The overlays of the AI: where it can walk, and where it is going.

use eframe::egui::Color32;
use rollgas::{ActorView, Game, View};

use super::brush::Brush;
use super::model::Limb;
use super::raster;
use super::terrain::halves;
use crate::window::space::{CAMERA, Point, UP};
use crate::window::stage::actors::DrawnActor;
use crate::window::stage::canvas::Canvas;
use crate::window::theme;

/// A navmesh is drawn this far above its polygons, which only roughly follow stairs.
const LIFT: f32 = 0.22;
const ISLANDS: [Color32; 4] = [theme::BLUE, theme::GREEN, theme::VIOLET, theme::ORANGE];

/// Draws the navmesh of the AI that is nearest to a point. Each island has its colour, and doors are red.
pub fn navmesh<G: Game>(brush: &mut Brush<'_>, view: View<'_, G>, near: Point) {
    let distance = |it: &ActorView<'_, G>| {
        it.body().map_or(f32::MAX, |it| (Point::from(it.position) - near).length())
    };
    let walkers = view.actors().filter(|it| it.navmesh().next().is_some());
    let Some(walker) = walkers.min_by(|a, b| distance(a).total_cmp(&distance(b))) else { return };
    let extent = brush.picture.viewport.extent();
    for polygon in walker.navmesh() {
        let corners = polygon.corners.map(|it| Point::from(it) + UP * LIFT);
        if !raster::bounds(corners.map(|it| CAMERA.of(it))).intersects(extent) {
            continue;
        }
        let colour =
            polygon.door.map_or(ISLANDS[polygon.island as usize % ISLANDS.len()], |_| theme::RED);
        for half in halves(corners) {
            brush.triangle(half, |brush, index, _| brush.picture.blend(index, colour, 0.25));
        }
        for side in 0..4 {
            let ends = [corners[side], corners[(side + 1) % 4]];
            brush.limb(&Limb { ends, radii: [0.0; 2], colour, glows: true }, 0.0, None);
        }
    }
}

/// Draws the corners that an AI will walk to, through any walls.
pub fn path<G: Game>(canvas: &Canvas, drawn: &DrawnActor<'_, G>) {
    let mut from = canvas.place(drawn.body.position);
    for corner in drawn.actor.path().map(|it| canvas.place(it)) {
        canvas.painter.line_segment([from, corner], (2.0, theme::GOLD));
        canvas.painter.circle(corner, 3.5, theme::INK, (1.5, theme::GOLD));
        from = corner;
    }
}
