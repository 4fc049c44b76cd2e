//! Shapes exactly as the simulation has them: hits, bodies and projectiles.

use std::f32::consts::PI;

use eframe::egui::{self, Color32, Rect, Stroke, StrokeKind, Vec2};
use rollgas::math::{Num, Vec3};
use rollgas::views::Shape;
use rollgas::{Game, View};

use super::actors;
use super::canvas::Canvas;
use crate::window::theme;

pub fn shape(canvas: &Canvas, shape: Shape, colour: Color32, opacity: f32) {
    let outline = match shape {
        Shape::Cuboid { centre, size, facing, .. } => {
            let half = size * Num::HALF;
            let corners = [(1, 1), (1, -1), (-1, -1), (-1, 1)].map(|(x, other): (i32, i32)| {
                let [x, other] = [x, other].map(Num::from);
                let corner = Vec3::new(half.x * x, half.y * other, half.z * other);
                canvas.place(centre + corner.rotated(facing))
            });
            let bounds = Rect::from_points(&corners);
            match canvas.side_on {
                true => {
                    vec![bounds.left_top(), bounds.right_top(), bounds.max, bounds.left_bottom()]
                }
                false => corners.to_vec(),
            }
        }
        Shape::Capsule { from, to, radius, .. } => {
            let (from, to, radius) = (canvas.place(from), canvas.place(to), canvas.length(radius));
            let cap = |end: egui::Pos2, start: f32| {
                (0..16u8).map(move |it| {
                    end + Vec2::angled(start + (f32::from(it) + 0.5) / 16.0 * PI) * radius
                })
            };
            let along = (to - from).angle();
            cap(to, along - PI / 2.0).chain(cap(from, along + PI / 2.0)).collect()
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
            shape(canvas, it.shape, colour.gamma_multiply(0.7), 0.3);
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

/// Draws hurtboxes in green and hitboxes in red.
pub fn hit_and_hurt<G: Game>(canvas: &Canvas, view: View<'_, G>) {
    let (fill, edge) = (theme::GREEN.gamma_multiply(0.08), Stroke::new(1.0, theme::GREEN));
    for body in view.actors().filter_map(|it| it.body()).filter(|it| !it.ghost) {
        let bounds = canvas.bounds(&body);
        match canvas.side_on {
            true => canvas.painter.rect(bounds, 0, fill, edge, StrokeKind::Inside),
            false => canvas.painter.circle(bounds.center(), bounds.width() / 2.0, fill, edge),
        };
    }
    let hits = view.actors().flat_map(|it| it.hit_shapes());
    for hit in hits.chain(view.projectiles().map(|it| it.shape)) {
        shape(canvas, hit, theme::RED, 0.25);
    }
}
