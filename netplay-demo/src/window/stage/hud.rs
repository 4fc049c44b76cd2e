//! Each player's part of the HUD: bars, items, combos and prompts.

use eframe::egui::{Align, Align2, Color32, Pos2, Rect, Vec2, pos2, vec2};
use rollgas::math::Num;
use rollgas::views::Item;
use rollgas::{ActorView, Catalog, Game, View};

use super::canvas::Canvas;
use super::{Stage, actors, labels, statuses};
use crate::window::{sides, space, theme};

/// A first bar narrower than this omits its value, which would overlap the name.
const MIN_WIDTH_FOR_VALUE: f32 = 150.0;

/// Whether two players have the match to themselves. Allies on a level each have their own screen.
pub fn is_versus<G: Game>(view: View<'_, G>) -> bool {
    let is_seated = |it: &ActorView<'_, G>| it.life().is_some_and(|life| life.seat.is_some());
    let mut players = view.players();
    let are_allies =
        players.next().zip(players.next()).is_some_and(|(a, b)| !sides::are_enemies(a, b));
    let is_shared = are_allies && space::is_isometric(view);
    view.players().count() == 2 && view.actors().filter(is_seated).count() <= 2 && !is_shared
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

/// Draws one player's panel below the top left or top right corner. The fighter in play comes first,
/// and its partners follow in small.
fn card<'a, G: Game>(
    canvas: &Canvas,
    view: View<'a, G>,
    player: ActorView<'a, G>,
    corner: Pos2,
    width: f32,
    left: bool,
) {
    let (catalog, actor) = (view.catalog(), sides::in_play(view, player));
    let team: Vec<_> = std::iter::once(player).chain(sides::partners(view, player.id())).collect();
    let mut column = Column { canvas, at: corner - vec2(0.0, 6.0 * canvas.zoom), left };
    column.line(&labels::name(view, actor.id()), 18.0, actors::colour(actor));
    column.bars(catalog, actor, vec2(width, 15.0 * canvas.zoom));
    for &partner in team.iter().filter(|it| it.id() != actor.id()) {
        let colour = if partner.is_dead() { theme::FAINT } else { actors::colour(partner) };
        column.line(&labels::name(view, partner.id()), 13.0, colour);
        column.bars(catalog, partner, vec2(width * 0.6, 8.0 * canvas.zoom));
    }
    if catalog.rules().game.bars.is_empty() {
        for it in actor.attributes().filter(|it| !catalog.is_meta(it.attribute)).take(6) {
            let text = format!("{} {}", catalog.name(it.attribute), it.current);
            column.line(&text, 13.0, theme::TEXT);
        }
    }

    let has_slots = |it: &Item| {
        catalog.rules().items.get(catalog.name(it.item)).is_some_and(|it| !it.slots.0.is_empty())
    };
    let worn = actor.items().filter(|it| it.equipped && has_slots(it));
    let worn: Vec<_> = worn.map(|it| labels::title(catalog, it.item)).collect();
    if !worn.is_empty() {
        column.line(&worn.join(", "), 12.0, theme::TEXT);
    }
    if let Some(item) = actor.equipped().filter(|it| !has_slots(it)) {
        let rounds = [item.magazine, item.reserve].into_iter().flatten().map(|it| it.to_string());
        let (name, rounds) = (labels::title(catalog, item.item), rounds.collect::<Vec<_>>());
        column.line(&format!("{name}  {}", rounds.join(" / ")), 15.0, theme::TEXT);
        if let Some(progress) = item.reload {
            column.line(&format!("Reloading {:.0}%", progress.to_f32() * 100.0), 12.0, theme::GOLD);
        }
    } else if !actor.is_dead() {
        let is_of_item =
            |name| catalog.rules().items.values().any(|it| it.stats.contains_key(name));
        for (tag, count) in actor.stats().filter(|it| !is_of_item(catalog.name(it.0))).take(4) {
            column.line(
                &format!("{} {count}", labels::words(catalog.name(tag))),
                12.0,
                theme::FAINT,
            );
        }
    }

    let suffered = view.actors().flat_map(|victim| victim.combos());
    let dealt = suffered.filter(|combo| team.iter().any(|it| it.id() == combo.attacker));
    if let Some(hits) = dealt.map(|it| it.hits).max().filter(|&hits| hits > 1) {
        column.line(&format!("{hits} HITS"), 30.0, theme::GOLD);
    }
    if let Some(running) = actor.animation() {
        column.line(&labels::title(catalog, running.ability), 14.0, theme::TEXT);
    }
}

/// Rows that go down one side of the stage.
struct Column<'a> {
    canvas: &'a Canvas,
    /// The outer top corner of the next row.
    at: Pos2,
    left: bool,
}

impl Column<'_> {
    fn side(&self) -> Align {
        if self.left { Align::Min } else { Align::Max }
    }

    fn line(&mut self, text: &str, size: f32, colour: Color32) {
        let anchor = Align2([self.side(), Align::Min]);
        self.at.y = self.canvas.text(self.at, anchor, text, size, colour).bottom() + 3.0;
    }

    /// Draws an actor's bars: the first at this size, and the others smaller.
    fn bars<G: Game>(&mut self, catalog: &Catalog, actor: ActorView<'_, G>, first: Vec2) {
        let (canvas, left, side) = (self.canvas, self.left, self.side());
        let inward = if left { 1.0 } else { -1.0 };
        for (index, bar) in actor.bars().enumerate() {
            let name = labels::title(catalog, bar.attribute);
            let Some(fraction) = actors::fraction(&bar) else {
                self.line(&format!("{name} {}", bar.value), 13.0, theme::TEXT);
                continue;
            };
            let size = if index == 0 { first } else { vec2(first.x * 0.45, 6.0 * canvas.zoom) };
            let end = self.at.x + size.x * inward;
            let rect = Rect::from_two_pos(self.at, pos2(end, self.at.y + size.y));
            let mut text = format!("{name} {}", bar.value.ceil());
            let fill = theme::BARS[index % theme::BARS.len()];
            if index == 0 && actor.shield() > Num::ZERO {
                statuses::shielded_bar(canvas, rect, (&bar, actor.shield()), left, fill);
                text += &format!(" + {}", actor.shield().ceil());
            } else {
                canvas.bar(rect, fraction, left, fill);
            }
            if index > 0 {
                let beside = pos2(end + 6.0 * inward, rect.center().y);
                canvas.text(beside, Align2([side, Align::Center]), &text, 11.0, theme::FAINT);
            } else if size.x >= MIN_WIDTH_FOR_VALUE * canvas.zoom {
                let above = pos2(end, rect.top() - 4.0);
                canvas.text(above, Align2([side.flip(), Align::Max]), &text, 12.0, theme::FAINT);
            }
            self.at.y = rect.bottom() + 7.0;
        }
    }
}
