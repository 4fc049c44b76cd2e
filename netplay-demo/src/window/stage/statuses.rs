//! What effects show on the stage: their icons, their auras, and shields on health bars.

use eframe::egui::{Align2, Color32, Rect, Shape, Vec2, vec2};
use rollgas::math::Num;
use rollgas::views::{Bar, Effect};
use rollgas::{ActorView, Game, View};

use super::actors::DrawnActor;
use super::canvas::Canvas;
use super::labels;
use super::tile::Tile;
use crate::window::{sides, space, theme};

/// The most statuses shown for one actor.
const MAX_SHOWN: usize = 6;

/// The effects in force that the rules mean a player to see.
pub fn of<G: Game>(view: View<'_, G>, actor: ActorView<'_, G>) -> Vec<Effect> {
    let is_shown = |it: &Effect| it.in_force && labels::is_presented(view.catalog(), it.effect);
    actor.effects().filter(is_shown).take(MAX_SHOWN).collect()
}

/// Draws an effect: green if it is from the bearer's side and otherwise red, and darker as it ends.
pub fn paint<G: Game>(
    canvas: &Canvas,
    view: View<'_, G>,
    bearer: ActorView<'_, G>,
    effect: &Effect,
    rect: Rect,
) {
    let is_friendly =
        view.actor(effect.source).is_some_and(|source| !sides::are_enemies(bearer, source));
    let shadow = effect.remaining.zip(effect.duration);
    Tile {
        rect,
        icon: labels::icon(view.catalog(), effect.effect),
        colour: if is_friendly { theme::GREEN } else { theme::RED },
        shadow: shadow.map_or(0.0, |(left, whole)| 1.0 - left.0 as f32 / whole.0.max(1) as f32),
    }
    .paint(canvas);
    if effect.stacks > 1 {
        let (at, stacks) = (rect.right_bottom() + vec2(1.0, 4.0), effect.stacks.to_string());
        canvas.text(at, Align2::RIGHT_BOTTOM, &stacks, 11.0, theme::TEXT);
    }
}

/// Draws an actor's statuses in a row below its body.
pub fn below_body<G: Game>(canvas: &Canvas, view: View<'_, G>, drawn: &DrawnActor<'_, G>) {
    let (effects, side) = (of(view, drawn.actor), (canvas.scale * 0.5).clamp(15.0, 22.0));
    let (pitch, below) = (side + 2.0, canvas.bounds(&drawn.body).center_bottom());
    for (index, effect) in effects.iter().enumerate() {
        let aside = (index as f32 - effects.len() as f32 / 2.0) * pitch;
        let rect = Rect::from_min_size(below + vec2(aside, 6.0), Vec2::splat(side));
        paint(canvas, view, drawn.actor, effect, rect);
    }
}

/// Rings the reach of an actor's auras.
pub fn auras<G: Game>(canvas: &Canvas, drawn: &DrawnActor<'_, G>) {
    let [fill, edge] = [0.06, 0.5].map(|it| drawn.colour.gamma_multiply(it));
    for radius in drawn.actor.effects().filter(|it| it.in_force).filter_map(|it| it.aura_radius) {
        let ring = space::circle(drawn.body.position.into(), radius.to_f32());
        canvas.painter.add(Shape::convex_polygon(
            ring.map(|it| canvas.place(it)).into(),
            fill,
            (1.5, edge),
        ));
    }
}

/// Draws a health bar with a shield after the health. When the two exceed the bar's top, both are
/// scaled to fit, so that a shield shows at full health.
pub fn shielded_bar(
    canvas: &Canvas,
    rect: Rect,
    (health, shield): (&Bar, Num),
    from_left: bool,
    colour: Color32,
) {
    let Some(max) = health.max.filter(|&max| max > Num::ZERO) else { return };
    let [value, shield] = [health.value.max(Num::ZERO), shield].map(Num::to_f32);
    let whole = max.to_f32().max(value + shield);
    if shield > 0.0 {
        canvas.bar(rect, (value + shield) / whole, from_left, theme::TEXT);
        canvas.fill(rect, value / whole, from_left, colour);
    } else {
        canvas.bar(rect, value / whole, from_left, colour);
    }
}
