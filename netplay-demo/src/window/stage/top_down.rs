//! Draws fighters and pickups from above.

use eframe::egui::{Align2, Color32, Pos2, Rect, Shape, Stroke, Vec2, vec2};
use rollgas::Game;
use rollgas::views::Stun;

use super::actors::DrawnActor;
use super::canvas::Canvas;
use super::{boxes, statuses};
use crate::window::theme;

pub fn paint<G: Game>(canvas: &Canvas, drawn: &DrawnActor<'_, G>) {
    let (centre, radius) = disc(canvas, drawn);
    if drawn.body.ghost {
        pickup(canvas, drawn, centre, radius * 0.75);
    } else if drawn.actor.is_dead() {
        let faded = drawn.colour.gamma_multiply(0.45);
        canvas.painter.circle_stroke(centre, radius, Stroke::new(1.5, faded));
        for way in [vec2(0.45, 0.45), vec2(0.45, -0.45)] {
            canvas
                .painter
                .line_segment([centre - way * radius, centre + way * radius], (2.0, faded));
        }
    } else {
        fighter(canvas, drawn, centre, radius);
    }
}

/// Draws the area that an attack covers.
pub fn swing<G: Game>(canvas: &Canvas, drawn: &DrawnActor<'_, G>) {
    for shape in drawn.actor.hit_shapes() {
        boxes::shape(canvas, shape, drawn.colour.lerp_to_gamma(Color32::WHITE, 0.5), 0.45);
    }
}

fn disc<G: Game>(canvas: &Canvas, drawn: &DrawnActor<'_, G>) -> (Pos2, f32) {
    (canvas.bounds(&drawn.body).center(), canvas.length(drawn.body.radius).max(7.0))
}

fn pickup<G: Game>(canvas: &Canvas, drawn: &DrawnActor<'_, G>, centre: Pos2, radius: f32) {
    let strength = if drawn.spent { 0.25 } else { 1.0 };
    let colour = theme::GOLD.gamma_multiply(strength);
    let corners = [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT].map(|way| centre + way * radius);
    canvas.glow(centre, radius * 2.2, colour.gamma_multiply(0.2));
    canvas.painter.add(Shape::convex_polygon(
        corners.to_vec(),
        colour.gamma_multiply(0.3),
        (1.5, colour),
    ));
    let name = drawn.name.strip_suffix(" Pickup").unwrap_or(&drawn.name);
    let below = centre + vec2(0.0, radius + 2.0);
    canvas.text(below, Align2::CENTER_TOP, name, 11.0, theme::FAINT.gamma_multiply(strength));
}

fn fighter<G: Game>(canvas: &Canvas, drawn: &DrawnActor<'_, G>, centre: Pos2, radius: f32) {
    let (painter, facing) = (&canvas.painter, canvas.angle(drawn.body.facing));
    let toward =
        |angle: f32, fraction: f32| centre + Vec2::angled(facing + angle) * radius * fraction;
    let colour =
        drawn.colour.lerp_to_gamma(theme::FLOOR, if drawn.invulnerable { 0.55 } else { 0.0 });
    painter.circle_filled(centre + vec2(0.1, 0.16) * radius, radius, Color32::from_black_alpha(90));

    if drawn.actor.equipped().is_some() {
        canvas.limb(&[toward(0.0, 0.5), toward(0.0, 1.9)], radius * 0.36, theme::TEXT);
    } else {
        // The weapon swings back during startup, and follows through during recovery.
        let angle = drawn.attack.map_or(0.55, |it| match it.extension {
            ..0.0 => 0.55 - it.extension * 1.5,
            1.0.. => 0.0,
            recovering => 0.55 - recovering * 1.7,
        });
        let is_winding = drawn.attack.is_some_and(|it| it.extension < 0.0);
        let length = if drawn.attack.is_some() { 2.5 } else { 1.9 };
        let hand = toward(angle * 0.6 + 0.6, 1.05);
        let steel = if is_winding { theme::GOLD } else { theme::TEXT };
        canvas.limb(&[hand, toward(angle, length)], (radius * 0.14).max(2.0), steel);
        painter.circle_filled(hand, radius * 0.24, colour);
    }
    painter.circle(
        centre,
        radius * 0.94,
        colour.lerp_to_gamma(theme::INK, 0.3),
        (radius * 0.12, colour),
    );
    let arrow = vec![toward(0.0, 0.72), toward(2.2, 0.5), toward(-2.2, 0.5)];
    painter.add(Shape::convex_polygon(
        arrow,
        colour.lerp_to_gamma(Color32::WHITE, 0.6),
        Stroke::NONE,
    ));

    if drawn.is_own {
        painter.circle_stroke(centre, radius + 2.0, Stroke::new(1.5, Color32::WHITE));
    }
    if drawn.guarding {
        canvas.arc(centre, radius * 1.3, facing, 1.1, Stroke::new(radius * 0.18, theme::TEXT));
    }
    if drawn.body.stun.is_some_and(|stun| stun != Stun::Block) {
        for star in [0.0, 2.1, 4.2] {
            painter.circle_filled(
                toward(drawn.seconds * 9.0 + star, 1.2),
                radius * 0.1,
                theme::GOLD,
            );
        }
    }
}

pub fn nameplate<G: Game>(canvas: &Canvas, drawn: &DrawnActor<'_, G>) {
    let (centre, radius) = disc(canvas, drawn);
    let above = centre - vec2(0.0, radius * 1.3 + 6.0);
    if let Some(health) = drawn.actor.bars().next() {
        let bar = Rect::from_center_size(above, vec2((radius * 2.0).max(24.0), 3.0));
        statuses::shielded_bar(canvas, bar, (&health, drawn.actor.shield()), true, drawn.colour);
    }
    if drawn.actor.player().is_some() || canvas.scale > 20.0 {
        let colour = if drawn.is_own { Color32::WHITE } else { theme::FAINT };
        canvas.text(above - vec2(0.0, 3.0), Align2::CENTER_BOTTOM, &drawn.name, 12.0, colour);
    }
}
