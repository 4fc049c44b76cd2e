//! Shapes exactly as the simulation has them: hits, bodies and projectiles.

use std::f32::consts::PI;

use eframe::egui::{self, Color32, Pos2, Rect, Stroke, Vec2, vec2};
use rollgas::math::{Num, Vec3};
use rollgas::views::{BoxKind, Shape};
use rollgas::{Game, View};

use super::actors;
use super::canvas::Canvas;
use crate::window::space::{self, Point, UP};
use crate::window::theme;

pub fn shape(canvas: &Canvas, shape: Shape, colour: Color32, opacity: f32) {
    let outline = match shape {
        Shape::Cuboid { centre, size, facing, .. } if canvas.isometric.is_some() => {
            let half = Point::from(size) * 0.5;
            let corners = space::box_corners(-half, half)
                .map(|it| canvas.place(Point::from(centre) + it.turned(space::radians(facing))));
            let sides = space::BOX_SIDES.map(|side| side.map(|it| corners[it]).to_vec());
            return wireframe(canvas, sides, colour, opacity / 2.0);
        }
        Shape::Cylinder { feet, radius, height, .. } if canvas.isometric.is_some() => {
            let ends = [Point::from(feet), Point::from(feet) + UP * height.to_f32()];
            let ring = |at| space::circle(at, radius.to_f32()).map(|it| canvas.place(it)).to_vec();
            let side = Rect::from_points(&ends.map(|it| canvas.place(it)));
            let side = side.expand2(vec2(canvas.length(radius), 0.0));
            canvas.painter.rect_filled(side, 0, colour.gamma_multiply(opacity));
            for x in [side.left(), side.right()] {
                canvas.painter.vline(x, side.y_range(), (1.0, colour));
            }
            return wireframe(canvas, ends.map(ring), colour, 0.0);
        }
        Shape::Cuboid { centre, size, facing, .. } => {
            let half = size * Num::HALF;
            let corners = [(1, 1), (1, -1), (-1, -1), (-1, 1)].map(|(x, other): (i32, i32)| {
                let [x, other] = [x, other].map(Num::from);
                let corner = Vec3::new(half.x * x, half.y * other, half.z * other);
                canvas.place(centre + corner.rotated(facing))
            });
            if canvas.side_on { corners_of(Rect::from_points(&corners)) } else { corners.to_vec() }
        }
        Shape::Capsule { from, to, radius, .. } => {
            stadium(canvas.place(from), canvas.place(to), canvas.length(radius))
        }
        Shape::Cylinder { feet, radius, height, .. } => {
            let (feet, radius) = (canvas.place(feet), canvas.length(radius));
            let (least, size) = (
                feet - vec2(radius, canvas.length(height)),
                vec2(2.0 * radius, canvas.length(height)),
            );
            match canvas.side_on {
                true => corners_of(Rect::from_min_size(least, size)),
                false => stadium(feet, feet, radius),
            }
        }
        _ => return,
    };
    canvas.painter.add(egui::Shape::convex_polygon(
        outline,
        colour.gamma_multiply(opacity),
        (1.5, colour),
    ));
}

pub fn projectiles<G: Game>(canvas: &Canvas, view: View<'_, G>) {
    for it in view.projectiles() {
        let (at, colour) = (canvas.place(it.position), actors::colour_of(view, it.owner));
        let is_area = (view.catalog().rules().hits.get(view.catalog().name(it.hit)))
            .is_some_and(|hit| hit.area.is_some());
        let (Shape::Capsule { radius, .. }, false) = (it.shape, is_area) else {
            shape(canvas, it.shape, colour.gamma_multiply(0.7), if is_area { 0.3 } else { 0.9 });
            continue;
        };
        let (radius, step) = (canvas.length(radius).max(3.0), at - canvas.place(it.previous));
        for behind in (1..=it.age.0.min(6)).map(|it| it as f32) {
            let fade = 1.0 - behind / 7.0;
            canvas.painter.circle_filled(
                at - step * behind,
                radius * fade,
                colour.gamma_multiply(fade * 0.4),
            );
        }
        canvas.glow(at, radius * 2.6, colour.gamma_multiply(0.6));
        canvas.painter.circle_filled(at, radius, colour);
        canvas.painter.circle_filled(at, radius * 0.6, Color32::WHITE);
    }
}

/// Draws pushboxes in gold, throw boxes in blue, hurtboxes in green and hitboxes in red. A hurtbox
/// that some hits pass through is violet.
pub fn overlay<G: Game>(canvas: &Canvas, view: View<'_, G>) {
    let mut boxes: Vec<_> = view.actors().flat_map(|it| it.boxes()).collect();
    // Boxes often share an edge, and the hurtbox's matters most.
    boxes.sort_by_key(|it| it.kind == BoxKind::Hurt);
    for it in boxes {
        let (colour, opacity) = match it.kind {
            BoxKind::Hurt if it.has_immunity => (theme::VIOLET, 0.12),
            BoxKind::Hurt => (theme::GREEN, 0.12),
            BoxKind::Throw => (theme::BLUE, 0.0),
            _ => (theme::GOLD, 0.0),
        };
        shape(canvas, it.shape, colour, opacity);
    }
    let hits = view.actors().flat_map(|it| it.hit_shapes());
    for hit in hits.chain(view.projectiles().map(|it| it.shape)) {
        shape(canvas, hit, theme::RED, 0.25);
    }
}

fn wireframe<const N: usize>(
    canvas: &Canvas,
    faces: [Vec<Pos2>; N],
    colour: Color32,
    opacity: f32,
) {
    for face in faces {
        canvas.painter.add(egui::Shape::convex_polygon(
            face.clone(),
            colour.gamma_multiply(opacity),
            Stroke::NONE,
        ));
        // A face that is seen edge on has corners too sharp for one closed line.
        for (from, to) in face.iter().zip(face.iter().cycle().skip(1)) {
            canvas.painter.line_segment([*from, *to], (1.0, colour));
        }
    }
}

fn corners_of(rect: Rect) -> Vec<Pos2> {
    vec![rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom()]
}

/// The outline of all that is within `radius` of a line.
fn stadium(from: Pos2, to: Pos2, radius: f32) -> Vec<Pos2> {
    let cap = |end: Pos2, start: f32| {
        (0..16u8)
            .map(move |it| end + Vec2::angled(start + (f32::from(it) + 0.5) / 16.0 * PI) * radius)
    };
    let along = (to - from).angle();
    cap(to, along - PI / 2.0).chain(cap(from, along + PI / 2.0)).collect()
}
