//! The ground, the walls and the sky.

use eframe::egui::{Color32, Rect, Shape, Stroke, StrokeKind, Vec2, pos2, vec2};
use rollgas::rules::{Combat, Region};

use super::canvas::{Canvas, point};
use crate::window::theme;

pub fn paint(canvas: &Canvas, combat: &Combat) {
    let on_screen = |region: &Region| {
        Rect::from_two_pos(canvas.place(point(region.min)), canvas.place(point(region.max)))
    };
    let arena = combat.arena.as_ref().map(on_screen);
    match canvas.side_on {
        true => landscape(canvas, arena),
        false => floor(canvas, arena.unwrap_or(canvas.rect.expand(4.0))),
    }
    for wall in combat.walls.iter().map(on_screen) {
        canvas.painter.rect_filled(
            wall.translate(vec2(3.0, 4.0)),
            3,
            Color32::from_black_alpha(90),
        );
        let edge = Stroke::new(1.0, theme::FAINT.gamma_multiply(0.5));
        canvas.painter.rect(wall, 3, theme::LINE, edge, StrokeKind::Inside);
    }
}

/// Grid positions at whole metres from `from` to `to`, thinned out if they would be too dense.
fn marks(canvas: &Canvas, from: f32, to: f32) -> impl Iterator<Item = f32> {
    let step = (24.0 / canvas.scale).ceil();
    ((from / step).ceil() as i32..=(to / step).floor() as i32)
        .take(512)
        .map(move |it| it as f32 * step)
}

fn floor(canvas: &Canvas, arena: Rect) {
    let painter = &canvas.painter;
    painter.rect_filled(arena, 6, theme::FLOOR);
    canvas.glow(arena.center(), arena.size().min_elem() * 0.5, theme::ACCENT.gamma_multiply(0.1));
    let seen = arena.intersect(canvas.rect);
    let (min, max) = (canvas.unproject(seen.left_bottom()), canvas.unproject(seen.right_top()));
    let line = Stroke::new(1.0, theme::LINE.gamma_multiply(0.3));
    for x in marks(canvas, min.x, max.x) {
        painter.vline(canvas.project(vec2(x, 0.0)).x, seen.y_range(), line);
    }
    for z in marks(canvas, min.y, max.y) {
        painter.hline(seen.x_range(), canvas.project(vec2(0.0, z)).y, line);
    }
    painter.rect_stroke(arena, 6, Stroke::new(2.0, theme::LINE), StrokeKind::Outside);
}

fn landscape(canvas: &Canvas, arena: Option<Rect>) {
    let (painter, rect) = (&canvas.painter, canvas.rect);
    let origin = canvas.project(Vec2::ZERO);
    let ground = arena.map_or(origin.y, |it| it.bottom());
    let horizon = ground - rect.height() * 0.07;
    canvas.gradient(rect.with_max_y(horizon), theme::SKY);
    let drift = |depth: f32| rect.center().x + (origin.x - rect.center().x) * depth;
    let moon = pos2(drift(0.03) + rect.width() * 0.27, rect.top() + rect.height() * 0.4);
    canvas.glow(moon, rect.height() * 0.3, theme::GOLD.gamma_multiply(0.14));
    painter.circle_filled(
        moon,
        rect.height() * 0.05,
        theme::SKY[1].lerp_to_gamma(theme::GOLD, 0.55),
    );

    for (colour, (depth, height)) in theme::HILLS.into_iter().zip([(0.15, 0.3), (0.35, 0.17)]) {
        let width = rect.height() * height * 1.7;
        let first = ((rect.left() - drift(depth)) / width).floor() - 1.0;
        for index in (0..(rect.width() / width) as i16 + 4).map(|it| first + f32::from(it)) {
            let x = drift(depth) + index * width;
            let peak = rect.height() * height * (0.72 + 0.28 * (index * 2.4 + depth * 9.0).sin());
            let corners = [(-width, 0.0), (0.0, peak), (width, 0.0)];
            let corners = corners.map(|(along, up)| pos2(x + along, horizon - up));
            painter.add(Shape::convex_polygon(corners.to_vec(), colour, Stroke::NONE));
        }
    }

    canvas.gradient(rect.with_min_y(horizon), [theme::RAISED, theme::PANEL]);
    let line = Stroke::new(1.0, theme::LINE.gamma_multiply(0.7));
    painter.hline(rect.x_range(), horizon, line);
    let [left, right] = [rect.left_top(), rect.right_top()].map(|it| canvas.unproject(it).x);
    for x in marks(canvas, left - 3.0, right + 3.0) {
        let aside = canvas.project(vec2(x, 0.0)).x - rect.center().x;
        let at =
            |y: f32| pos2(rect.center().x + aside * (1.0 + (y - ground) / rect.height() * 2.5), y);
        painter.line_segment([at(horizon), at(rect.bottom().max(horizon))], line);
    }
    for (edge, beyond) in
        arena.iter().flat_map(|it| [(it.left(), rect.left()), (it.right(), rect.right())])
    {
        if rect.x_range().contains(edge) {
            let outside = Rect::from_two_pos(pos2(edge, rect.top()), pos2(beyond, rect.bottom()));
            painter.rect_filled(outside, 0, Color32::from_black_alpha(110));
            painter.vline(edge, rect.y_range(), line);
        }
    }
}
