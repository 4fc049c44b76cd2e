//! The bar at the foot of the stage: a player's abilities, and beside them its statuses.

use eframe::egui::{Align2, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2};
use rollgas::views::{Ability, Cooldown};
use rollgas::{AbilityId, ActorView, Catalog, Frames, Game, Player, Reason, Simulation, View};

use super::canvas::Canvas;
use super::tile::Tile;
use super::{actors, labels, statuses, tooltip};
use crate::window::controls::{self, Keys};
use crate::window::theme;

/// Sizes in points, at a zoom of 1.
const HEIGHT: f32 = 72.0;
const TILE: f32 = 46.0;
const PITCH: f32 = 70.0;
const STATUS: f32 = 26.0;

/// One player's bar.
#[derive(Clone, Copy)]
pub struct AbilityBar {
    pub player: Player,
    /// The player's keys, if a person at this keyboard has the player.
    pub keys: Option<&'static Keys>,
    /// The place whose tooltip is open without the mouse.
    pub open: Option<usize>,
}

/// An ability on the bar.
pub struct Place {
    grant: Ability,
    /// The index of its button in `game.buttons`.
    button: usize,
}

/// The room that bars need. It depends on the rules alone, so that the camera does not jump when a
/// player dies.
pub fn height(catalog: &Catalog) -> f32 {
    let is_used = catalog.ids::<AbilityId>().any(|it| labels::is_presented(catalog, it));
    if is_used { HEIGHT } else { 0.0 }
}

/// The abilities that are on a button and that the rules mean a player to see, in order of button.
pub fn places<G: Game>(view: View<'_, G>, player: Player) -> Vec<Place> {
    let catalog = view.catalog();
    let place = |grant: Ability| {
        let button = controls::buttons(catalog).position(|it| Some(it) == grant.input)?;
        labels::is_presented(catalog, grant.ability).then_some(Place { grant, button })
    };
    let grants = view.player(player).into_iter().flat_map(|it| it.abilities());
    let mut places: Vec<_> = grants.filter_map(place).collect();
    // If an ability is granted twice, the grant with the higher level is the one that starts.
    places.sort_by_key(|it| (it.button, it.grant.ability, std::cmp::Reverse(it.grant.level)));
    places.dedup_by_key(|it| (it.button, it.grant.ability));
    places
}

/// Draws the bars side by side.
pub fn show_all<G: Game>(ui: &Ui, canvas: &Canvas, sim: &Simulation<G>, bars: &[AbilityBar]) {
    let width = canvas.rect.width() / bars.len() as f32;
    for (index, bar) in bars.iter().enumerate() {
        let corner = canvas.rect.left_bottom() + vec2(width * index as f32, -HEIGHT * canvas.zoom);
        bar.show(ui, canvas, sim, Rect::from_min_size(corner, vec2(width, HEIGHT * canvas.zoom)));
    }
}

impl AbilityBar {
    fn show<G: Game>(&self, ui: &Ui, canvas: &Canvas, sim: &Simulation<G>, room: Rect) {
        let (view, zoom) = (sim.view(), canvas.zoom);
        let Some(actor) = view.player(self.player) else { return };
        let places = places(view, self.player);
        let pitch = (PITCH * zoom).min(room.width() / places.len().max(1) as f32);
        let side = (TILE * zoom).min(pitch * 0.9);
        let at = |index: usize| {
            let aside = (index as f32 + 0.5 - places.len() as f32 / 2.0) * pitch;
            pos2(room.center().x + aside, room.top() + 4.0 + side / 2.0)
        };
        for (index, place) in places.iter().enumerate() {
            let rect = Rect::from_center_size(at(index), Vec2::splat(side));
            let summary = self.paint(canvas, view, actor, place, rect);
            let response = self.sense(ui, ("ability", index), rect, &summary);
            if response.hovered() || self.open == Some(index) {
                tooltip::show(&response, |ui| {
                    tooltip::ability(ui, sim, actor, place.grant.ability)
                });
            }
        }
        let (first, side) = (at(places.len()) - vec2(pitch / 2.0, side / 2.0), STATUS * zoom);
        for (index, effect) in statuses::of(view, actor).iter().enumerate() {
            let offset = vec2((index / 2) as f32, (index % 2) as f32) * (side + 4.0);
            let rect = Rect::from_min_size(first + offset, Vec2::splat(side));
            statuses::paint(canvas, view, actor, effect, rect);
            let summary = format!("Status: {}", labels::title(view.catalog(), effect.effect));
            let response = self.sense(ui, ("status", index), rect, &summary);
            if response.hovered() {
                tooltip::show(&response, |ui| tooltip::effect(ui, view, effect));
            }
        }
    }

    /// Makes a painted square answer to the mouse, and to a screen reader.
    fn sense(&self, ui: &Ui, place: (&str, usize), rect: Rect, summary: &str) -> Response {
        let response = ui.interact(rect, ui.id().with((self.player.0, place)), Sense::hover());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Image, true, summary));
        response
    }

    /// Draws one ability, and returns the same in words.
    fn paint<G: Game>(
        &self,
        canvas: &Canvas,
        view: View<'_, G>,
        actor: ActorView<'_, G>,
        place: &Place,
        rect: Rect,
    ) -> String {
        let (catalog, Ability { ability, level, .. }) = (view.catalog(), place.grant);
        let recharging = actor.cooldown(ability).filter(|it| it.remaining > Frames(0));
        let colour = match actor.why_not(ability).map(|it| it.reason) {
            _ if actor.is_running(ability) => theme::GOLD,
            None => actors::colour(actor),
            Some(Reason::Cost) => theme::RED,
            Some(_) => theme::LINE,
        };
        let shadow = |it: Cooldown| it.remaining.0 as f32 / it.length.0.max(1) as f32;
        Tile {
            rect,
            icon: labels::icon(catalog, ability),
            colour,
            shadow: recharging.map_or(0.0, shadow),
        }
        .paint(canvas);

        let name = labels::title(catalog, ability);
        let below = rect.center_bottom() + vec2(0.0, 2.0);
        canvas.text(below, Align2::CENTER_TOP, &name, 12.0, theme::FAINT);
        let mut summary = vec![name];
        let corner = |align: Align2, text: &str, colour| {
            canvas.text(align.pos_in_rect(&rect.shrink2(vec2(3.0, 1.0))), align, text, 12.0, colour)
        };
        if let Some(key) = self.keys.and_then(|it| it.buttons.get(place.button)) {
            corner(Align2::LEFT_TOP, key.symbol_or_name(), theme::TEXT);
            summary.push(format!("key {}", key.symbol_or_name()));
        }
        let rules = catalog.rules().abilities.get(catalog.name(ability));
        if level > 1 || rules.is_some_and(|it| it.level.is_some()) {
            corner(Align2::RIGHT_TOP, &level.to_string(), theme::GOLD);
            summary.push(format!("level {level}"));
        }
        let saves_up = rules.is_some_and(|it| it.charges.is_some());
        if let Some(Cooldown { charges, .. }) = actor.cooldown(ability).filter(|_| saves_up) {
            corner(Align2::RIGHT_BOTTOM, &format!("×{charges}"), theme::TEXT);
            summary.push(format!("charges {charges}"));
        }
        // The sweep is enough for a cooldown as short as an attack's.
        let second = catalog.ticks_per_second();
        if let Some(wait) = recharging.filter(|it| it.charges == 0 && it.length > second) {
            let seconds = wait.remaining.0.div_ceil(second.0);
            canvas.text(
                rect.center(),
                Align2::CENTER_CENTER,
                &seconds.to_string(),
                20.0,
                theme::TEXT,
            );
            summary.push(format!("ready in {seconds} s"));
        }
        summary.join(", ")
    }
}
