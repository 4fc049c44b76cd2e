//! Each player's part of the HUD: bars, items, combos and prompts.

use eframe::egui::{Align, Align2, Pos2, Rect, pos2, vec2};
use rollgas::math::Num;
use rollgas::{ActorView, Game, View};

use super::canvas::Canvas;
use super::{Stage, actors, labels, statuses};
use crate::window::theme;

/// A first bar narrower than this omits its value, which would overlap the name.
const MIN_WIDTH_FOR_VALUE: f32 = 150.0;

/// Whether two players have the match to themselves.
pub fn is_versus<G: Game>(view: View<'_, G>) -> bool {
    let is_seated = |it: &ActorView<'_, G>| it.life().is_some_and(|life| life.seat.is_some());
    view.players().count() == 2 && view.actors().filter(is_seated).count() <= 2
}

pub fn paint<G: Game>(canvas: &Canvas, stage: &Stage<'_, G>) {
    let (view, inner) = (stage.view(), canvas.rect.shrink(14.0 * canvas.zoom));
    let own = view.player(stage.own.unwrap_or_default());
    if is_versus(view) {
        let width = (inner.width() / 2.0 - 62.0 * canvas.zoom).min(520.0 * canvas.zoom);
        for (actor, (corner, left)) in
            view.players().zip([(inner.min, true), (inner.right_top(), false)])
        {
            card(canvas, view, actor, corner, width, left);
        }
    } else if let Some(own) = own {
        card(canvas, view, own, inner.min, (inner.width() * 0.24).min(240.0 * canvas.zoom), true);
    }
    for prompt in view.players().filter_map(|it| it.prompt()) {
        let Some(body) = view.actor(prompt.thing).and_then(|it| it.body()) else { continue };
        let at = canvas.bounds(&body).center_top() - vec2(0.0, 4.0);
        let text = format!("{}: {}", prompt.action, prompt.name);
        canvas.text(at, Align2::CENTER_BOTTOM, &text, 15.0, theme::GOLD);
    }
    let note = match own.and_then(|it| it.life()?.respawns_in) {
        Some(wait) => format!("Back in {}", wait.0.div_ceil(view.catalog().ticks_per_second().0)),
        None if view.mode().is_none() && view.actors().all(|it| it.body().is_none()) => {
            "Nobody has a body to draw. The inspector shows the rest.".to_owned()
        }
        None => return,
    };
    canvas.text(inner.lerp_inside([0.5, 0.8]), Align2::CENTER_CENTER, &note, 17.0, theme::TEXT);
}

/// Draws one player's panel below the top left or top right corner.
fn card<G: Game>(
    canvas: &Canvas,
    view: View<'_, G>,
    actor: ActorView<'_, G>,
    corner: Pos2,
    width: f32,
    left: bool,
) {
    let (zoom, catalog, colour) = (canvas.zoom, view.catalog(), actors::colour(actor));
    let (inward, side) = if left { (1.0, Align::Min) } else { (-1.0, Align::Max) };
    let mut y = corner.y - 6.0 * zoom;
    let line = |y: &mut f32, text: &str, size, colour| {
        *y = canvas
            .text(pos2(corner.x, *y), Align2([side, Align::Min]), text, size, colour)
            .bottom()
            + 3.0;
    };
    line(&mut y, &labels::name(view, actor.id()), 18.0, colour);

    for (index, bar) in actor.bars().enumerate() {
        let name = labels::title(catalog, bar.attribute);
        let Some(fraction) = actors::fraction(&bar) else {
            line(&mut y, &format!("{name} {}", bar.value), 13.0, theme::TEXT);
            continue;
        };
        let size =
            if index == 0 { vec2(width, 15.0 * zoom) } else { vec2(width * 0.45, 6.0 * zoom) };
        let rect =
            Rect::from_two_pos(pos2(corner.x, y), pos2(corner.x + size.x * inward, y + size.y));
        let (end, mut text) = (corner.x + size.x * inward, format!("{name} {}", bar.value.ceil()));
        let fill = theme::BARS[index % theme::BARS.len()];
        if index == 0 && actor.shield() > Num::ZERO {
            statuses::shielded_bar(canvas, rect, (&bar, actor.shield()), left, fill);
            text += &format!(" + {}", actor.shield().ceil());
        } else {
            canvas.bar(rect, fraction, left, fill);
        }
        match index {
            0 if width < MIN_WIDTH_FOR_VALUE * zoom => rect,
            0 => canvas.text(
                pos2(end, y - 4.0),
                Align2([side.flip(), Align::Max]),
                &text,
                12.0,
                theme::FAINT,
            ),
            _ => canvas.text(
                pos2(end + 6.0 * inward, rect.center().y),
                Align2([side, Align::Center]),
                &text,
                11.0,
                theme::FAINT,
            ),
        };
        y = rect.bottom() + 7.0;
    }
    if catalog.rules().game.bars.is_empty() {
        for it in actor.attributes().filter(|it| !catalog.is_meta(it.attribute)).take(6) {
            line(
                &mut y,
                &format!("{} {}", catalog.name(it.attribute), it.current),
                13.0,
                theme::TEXT,
            );
        }
    }

    if let Some(item) = actor.equipped() {
        let rounds = [item.magazine, item.reserve].into_iter().flatten().map(|it| it.to_string());
        let (name, rounds) = (labels::title(catalog, item.item), rounds.collect::<Vec<_>>());
        line(&mut y, &format!("{name}  {}", rounds.join(" / ")), 15.0, theme::TEXT);
        if let Some(progress) = item.reload {
            line(
                &mut y,
                &format!("Reloading {:.0}%", progress.to_f32() * 100.0),
                12.0,
                theme::GOLD,
            );
        }
    } else if !actor.is_dead() {
        for (tag, count) in actor.stats().take(4) {
            line(
                &mut y,
                &format!("{} {count}", labels::words(catalog.name(tag))),
                12.0,
                theme::FAINT,
            );
        }
    }

    let suffered = view.actors().flat_map(|victim| victim.combos());
    let combo = suffered.filter(|it| it.attacker == actor.id()).map(|it| it.hits).max();
    if let Some(hits) = combo.filter(|&hits| hits > 1) {
        line(&mut y, &format!("{hits} HITS"), 30.0, theme::GOLD);
    }
    if let Some(running) = actor.animation() {
        line(&mut y, &labels::title(catalog, running.ability), 14.0, theme::TEXT);
    }
}
