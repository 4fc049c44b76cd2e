//! What is drawn over the scene: a weapon's trail, bars, and the lock's reticle.

use eframe::egui::{Align2, Color32, Mesh, Rect, Vec2, vec2};
use rollgas::{ActorView, Game, View};

use super::swing::Swing;
use crate::window::space::{Point, UP, radians};
use crate::window::stage::actors::{self, DrawnActor};
use crate::window::stage::canvas::Canvas;
use crate::window::stage::{hud, labels, statuses};
use crate::window::theme;

/// An enemy of at least this height has its bars at the bottom of the stage while it fights.
const BOSS_HEIGHT: f32 = 2.5;

/// A ribbon behind the weapon's tip, which is as long as the hit reaches.
pub fn trail<G: Game>(canvas: &Canvas, drawn: &DrawnActor<'_, G>, swing: &Swing) {
    const STEPS: u32 = 20;
    let (body, mut mesh) = (&drawn.body, Mesh::default());
    let place =
        |at: Point| canvas.place(Point::from(body.position) + at.turned(radians(body.facing)));
    let chest = UP * (body.height.to_f32() * 0.62);
    for step in 0..=STEPS {
        let share = step as f32 / STEPS as f32;
        let tip = swing.tip(-0.15 + (swing.progress() + 0.15) * share);
        mesh.colored_vertex(
            place(tip),
            Color32::WHITE.gamma_multiply(swing.trail() * share * 0.75),
        );
        mesh.colored_vertex(place(tip.lerp(chest, 0.45 * share)), Color32::TRANSPARENT);
    }
    (0..2 * STEPS).for_each(|it| mesh.add_triangle(it, it + 1, it + 2));
    canvas.painter.add(mesh);
}

/// Draws the bars of actors that have none in the HUD. An enemy's bars appear once it is hurt or
/// locked on to.
pub fn bars<G: Game>(
    canvas: &Canvas,
    view: View<'_, G>,
    all: &[DrawnActor<'_, G>],
    own: Option<ActorView<'_, G>>,
    footer: f32,
) {
    let lock = own.and_then(|it| it.body()?.lock);
    let fighters = all.iter().filter(|it| !it.body.ghost && !it.actor.is_dead());
    let is_engaged = |it: &DrawnActor<'_, G>| it.body.lock.is_some() || lock == Some(it.actor.id());
    let boss = fighters.clone().find(|it| {
        it.actor.player().is_none() && it.body.height.to_f32() >= BOSS_HEIGHT && is_engaged(it)
    });
    for drawn in fighters {
        let id = Some(drawn.actor.id());
        statuses::below_body(canvas, view, drawn);
        let is_in_hud =
            id == own.map(|it| it.id()) || drawn.actor.player().is_some() && hud::is_versus(view);
        if is_in_hud || id == boss.map(|it| it.actor.id()) {
            continue;
        }
        let above = canvas.bounds(&drawn.body).center_top() - vec2(0.0, 10.0);
        let is_player = drawn.actor.player().is_some();
        let is_hurt = |it: &_| actors::fraction(it).is_some_and(|it| it < 1.0);
        if let Some(health) =
            drawn.actor.bars().next().filter(|it| is_player || id == lock || is_hurt(it))
        {
            let (rect, colour) = (
                Rect::from_center_size(above, vec2(38.0, 4.0)),
                if is_player { drawn.colour } else { theme::RED },
            );
            statuses::shielded_bar(canvas, rect, (&health, drawn.actor.shield()), true, colour);
        }
        if is_player || id == lock {
            canvas.text(
                above - vec2(0.0, 4.0),
                Align2::CENTER_BOTTOM,
                &drawn.name,
                11.0,
                theme::TEXT,
            );
        }
    }
    boss.into_iter().for_each(|it| boss_bars(canvas, view, it, footer));
}

/// The first bar is wide, and the others share a row below it.
fn boss_bars<G: Game>(canvas: &Canvas, view: View<'_, G>, boss: &DrawnActor<'_, G>, footer: f32) {
    let centre = canvas.rect.center_bottom() - vec2(0.0, (footer + 38.0) * canvas.zoom);
    let wide = Rect::from_center_size(centre, vec2(canvas.rect.width() * 0.5, 9.0 * canvas.zoom));
    let mut bars = boss.actor.bars();
    let Some(health) = bars.next() else { return };
    canvas.text(
        wide.left_top() - vec2(0.0, 3.0),
        Align2::LEFT_BOTTOM,
        &boss.name,
        16.0,
        theme::TEXT,
    );
    statuses::shielded_bar(canvas, wide, (&health, boss.actor.shield()), true, theme::RED);
    let mut at = wide.left_bottom() + vec2(0.0, 12.0 * canvas.zoom);
    for (bar, fraction) in bars.filter_map(|it| Some((it, actors::fraction(&it)?))).take(4) {
        let name = labels::title(view.catalog(), bar.attribute);
        let label = canvas.text(at, Align2::LEFT_CENTER, &name, 11.0, theme::TEXT);
        let rect = Rect::from_min_size(
            label.right_center() + vec2(5.0, -2.0),
            vec2(wide.width() * 0.13, 5.0),
        );
        canvas.bar(rect, fraction, true, theme::GOLD);
        at.x = rect.right() + 12.0;
    }
}

pub fn reticle(canvas: &Canvas, at: Point) {
    let centre = canvas.place(at);
    canvas.glow(centre, 16.0, Color32::from_black_alpha(130));
    canvas.painter.circle_filled(centre, 2.5, Color32::WHITE);
    canvas.painter.circle_stroke(centre, 8.0, (1.5, Color32::WHITE));
    for way in [Vec2::UP, Vec2::RIGHT, Vec2::DOWN, Vec2::LEFT] {
        canvas
            .painter
            .line_segment([centre + way * 8.0, centre + way * 13.0], (1.5, Color32::WHITE));
    }
}
