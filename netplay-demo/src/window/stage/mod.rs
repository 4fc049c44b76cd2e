//! Paints one simulation. It knows no game: all that it shows is in the rules and the views.

mod ability_bar;
mod actors;
mod boxes;
mod canvas;
mod figure;
mod hud;
mod labels;
mod scenery;
mod scoreboard;
mod sparks;
mod statuses;
mod tile;
mod tooltip;
mod top_down;

use eframe::egui::{Rect, Sense, Ui};
use rollgas::{ActorId, Game, MatchResult, Player, Simulation, View};

pub use self::ability_bar::{AbilityBar, places};
use self::canvas::Canvas;
pub use self::labels::{name, words};
use super::controls::Pointer;
use super::sessions::Sparks;
use super::theme;

/// A simulation to paint, with the display options.
pub struct Stage<'a, G: Game> {
    pub sim: &'a Simulation<G>,
    pub sparks: &'a Sparks,
    /// The player whose screen this is.
    pub own: Option<Player>,
    /// The match's result, which must come from a confirmed frame.
    pub result: Option<MatchResult>,
    pub boxes: bool,
    pub bars: &'a [AbilityBar],
}

/// What the mouse did on a stage.
#[derive(Default)]
pub struct StageInput {
    pub pointer: Option<Pointer>,
    pub picked: Option<ActorId>,
}

impl<'a, G: Game> Stage<'a, G> {
    pub fn show(&self, ui: &mut Ui, rect: Rect) -> StageInput {
        let response = ui.allocate_rect(rect, Sense::click_and_drag());
        let footer = ability_bar::height(self.sim.catalog());
        let canvas = Canvas::new(ui.painter_at(rect), rect, self.view(), self.own, footer);
        canvas.painter.rect_filled(rect, 0, theme::INK);
        let side_on = self.sim.catalog().rules().combat.side_on;
        scenery::paint(&canvas, &self.sim.catalog().rules().combat);
        let drawn_actors = actors::of(self);
        if !side_on {
            drawn_actors.iter().for_each(|drawn| statuses::auras(&canvas, drawn));
        }
        if !side_on && !self.boxes {
            drawn_actors.iter().for_each(|drawn| top_down::swing(&canvas, drawn));
        }
        for drawn in &drawn_actors {
            match side_on && !drawn.body.ghost {
                true => figure::paint(&canvas, drawn),
                false => top_down::paint(&canvas, drawn),
            }
        }
        let is_versus = hud::is_versus(self.view());
        for drawn in
            drawn_actors.iter().filter(|it| !side_on && !it.body.ghost && !it.actor.is_dead())
        {
            if !is_versus || drawn.actor.player().is_none() {
                top_down::nameplate(&canvas, drawn);
            }
            statuses::below_body(&canvas, self.view(), drawn);
        }
        boxes::projectiles(&canvas, self.view());
        if self.boxes {
            boxes::overlay(&canvas, self.view());
        }
        sparks::paint(&canvas, self.view(), self.sparks);
        hud::paint(&canvas, self);
        scoreboard::paint(&canvas, self);
        ability_bar::show_all(ui, &canvas, self.sim, self.bars);

        let Some(at) = response.hover_pos() else { return StageInput::default() };
        let is_under =
            |drawn: &actors::DrawnActor<'_, G>| canvas.bounds(&drawn.body).expand(6.0).contains(at);
        let picked = response.secondary_clicked().then(|| drawn_actors.into_iter().rfind(is_under));
        let ground = canvas.unproject(at);
        StageInput {
            pointer: (!side_on).then(|| Pointer {
                ground,
                down: response.is_pointer_button_down_on()
                    && ui.input(|it| it.pointer.primary_down()),
            }),
            picked: picked.flatten().map(|drawn| drawn.actor.id()),
        }
    }

    fn view(&self) -> View<'a, G> {
        self.sim.view()
    }
}
