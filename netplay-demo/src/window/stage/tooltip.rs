//! Tooltips: the words of a definition's `data`, and the numbers of a preview.

use eframe::egui::{Align2, Area, Frame, Order, Response, RichText, Ui, vec2};
use rollgas::math::Num;
use rollgas::rules::Side;
use rollgas::views::{Effect, Preview};
use rollgas::{
    AbilityId, ActorView, Catalog, Frames, Game, Named, Payload, Reason, Simulation, View,
};

use super::labels;
use crate::window::{sides, theme};

const WIDTH: f32 = 270.0;

/// Shows a tooltip above a square at once. egui's own waits for the mouse to rest, and needs a mouse.
pub fn show(square: &Response, contents: impl FnOnce(&mut Ui)) {
    Area::new(square.id.with("tooltip"))
        .order(Order::Tooltip)
        .interactable(false)
        .fade_in(false)
        .pivot(Align2::CENTER_BOTTOM)
        .fixed_pos(square.rect.center_top() - vec2(0.0, 8.0))
        .show(&square.ctx, |ui| {
            Frame::popup(ui.style()).inner_margin(10).show(ui, |ui| {
                ui.set_width(WIDTH);
                ui.spacing_mut().item_spacing.y = 3.0;
                contents(ui);
            });
        });
}

pub fn ability<G: Game>(
    ui: &mut Ui,
    sim: &Simulation<G>,
    actor: ActorView<'_, G>,
    ability: AbilityId,
) {
    let (view, catalog) = (sim.view(), sim.catalog());
    heading(ui, catalog, ability);
    let Some(preview) = preview(sim, actor, ability) else { return };
    ui.separator();
    ui.label(RichText::new(price(catalog, &preview)).color(theme::BLUE));
    for line in outcomes(view, &preview) {
        ui.label(line);
    }
    // The bar already shows a cooldown.
    if let Some(refusal) = preview.refusal.filter(|it| it.reason != Reason::Cooldown) {
        let why = format!("Not now: {}", catalog.explain(ability, &refusal));
        ui.label(RichText::new(why).color(theme::RED));
    }
}

pub fn effect<G: Game>(ui: &mut Ui, view: View<'_, G>, effect: &Effect) {
    heading(ui, view.catalog(), effect.effect);
    ui.separator();
    let source = labels::name(view, effect.source);
    ui.label(format!("From {source}{}", particulars(view.catalog(), effect)));
}

fn heading<I: Named>(ui: &mut Ui, catalog: &Catalog, id: I) {
    ui.label(RichText::new(labels::title(catalog, id)).size(17.0).color(theme::GOLD));
    if let Some(description) = catalog.data(id, "description") {
        ui.label(theme::faint(description));
    }
}

/// Previews an ability on the target that it would choose. If it chooses none, the nearest enemy
/// stands in, so that a skillshot has numbers too.
fn preview<G: Game>(
    sim: &Simulation<G>,
    actor: ActorView<'_, G>,
    ability: AbilityId,
) -> Option<Preview> {
    let catalog = sim.catalog();
    let unaimed = sim.preview(actor.id(), ability, &Payload::default())?;
    let targeting = catalog.rules().abilities.get(catalog.name(ability))?.target.as_ref();
    let is_settled =
        unaimed.target.is_some() || targeting.is_some_and(|it| it.team == Side::Allies);
    match sides::nearest_enemy(sim.view(), actor).filter(|_| !is_settled) {
        Some(enemy) => sim.preview(actor.id(), ability, &Payload::default().target(enemy.id())),
        None => Some(unaimed),
    }
}

/// "Level 2, 40 Mana, cooldown 9 s".
fn price(catalog: &Catalog, preview: &Preview) -> String {
    let mut parts = vec![format!("Level {}", preview.level)];
    parts.extend(preview.costs.iter().filter_map(|cost| {
        let attribute = cost.attribute.map(|it| labels::title(catalog, it));
        let resource = attribute.or(cost.stat.map(|it| labels::title(catalog, it)))?;
        Some(format!("{} {resource}", number(cost.amount)))
    }));
    parts.extend(preview.cooldown.map(|it| format!("cooldown {}", seconds(catalog, it))));
    parts.join(", ")
}

/// A line for each amount that would be dealt, effect that would be left and attribute that would
/// change.
fn outcomes<G: Game>(view: View<'_, G>, preview: &Preview) -> Vec<String> {
    let (catalog, name) = (view.catalog(), |actor| labels::name(view, actor));
    let amounts = preview.amounts.iter().map(|it| {
        let kind = labels::title(catalog, it.attribute);
        let line = format!("{} {kind} to {}", number(it.amount), name(it.actor));
        match it.absorbed > Num::ZERO {
            true => format!("{line}, {} absorbed", number(it.absorbed)),
            false => line,
        }
    });
    let effects = preview.effects.iter().filter(|it| labels::is_presented(catalog, it.effect));
    let effects = effects.map(|it| {
        let (title, bearer) = (labels::title(catalog, it.effect), name(it.handle.actor()));
        format!("{title} on {bearer}{}", particulars(catalog, it))
    });
    let is_cost = |attribute| preview.costs.iter().any(|it| it.attribute == Some(attribute));
    let changes = preview.changes.iter().filter(|it| !is_cost(it.attribute)).map(|it| {
        let (owner, attribute) = (name(it.actor), labels::title(catalog, it.attribute));
        format!("{owner}: {attribute} {} → {}", number(it.old), number(it.new))
    });
    amounts.chain(effects).chain(changes).collect()
}

/// ", 2 stacks, absorbs 100, 4 s", of which an effect may have any part.
fn particulars(catalog: &Catalog, effect: &Effect) -> String {
    let stacks = (effect.stacks > 1).then(|| format!(", {} stacks", effect.stacks));
    let shield = effect.shield.map(|it| format!(", absorbs {}", number(it)));
    let time = effect.remaining.map(|it| format!(", {}", seconds(catalog, it)));
    [stacks, shield, time].into_iter().flatten().collect()
}

fn seconds(catalog: &Catalog, frames: Frames) -> String {
    format!("{} s", tenths(frames.0 as f32 / catalog.ticks_per_second().0 as f32))
}

fn number(value: Num) -> f32 {
    tenths(value.to_f32())
}

fn tenths(value: f32) -> f32 {
    (value * 10.0).round() / 10.0
}
