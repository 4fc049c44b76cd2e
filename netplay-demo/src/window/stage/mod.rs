//! Paints one simulation. It knows no game: all that it shows is in the rules and the views.

mod ability_bar;
mod actors;
mod boxes;
mod canvas;
mod figure;
mod hud;
mod labels;
mod scene;
mod scenery;
mod scoreboard;
mod sparks;
mod statuses;
mod tile;
mod tooltip;
mod top_down;

use eframe::egui::{Id, Rect, Sense, Ui};
use rollgas::{ActorId, Game, MatchResult, Player, Simulation, View};

pub use self::ability_bar::{AbilityBar, places};
use self::canvas::Canvas;
pub use self::labels::{name, words};
use self::scene::Scene;
use super::controls::Pointer;
use super::sessions::Sparks;
use super::space::is_isometric;
use super::theme;

/// A simulation to paint, with the display options.
pub struct Stage<'a, G: Game> {
    pub sim: &'a Simulation<G>,
    pub sparks: &'a Sparks,
    /// The player whose screen this is.
    pub own: Option<Player>,
    /// The match's result, which must come from a confirmed frame.
    pub result: Option<MatchResult>,
    pub overlays: Overlays,
    pub bars: &'a [AbilityBar],
}

/// Debug overlays. Only an isometric stage has the last two.
#[derive(Clone, Copy, Default)]
pub struct Overlays {
    pub boxes: bool,
    pub navmesh: bool,
    pub paths: bool,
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
        let (view, painter) = (self.view(), ui.painter_at(rect));
        let drawn_actors = actors::of(self);
        let canvas = if is_isometric(view) {
            let scene = Scene::of(ui.ctx(), Id::new(("scene", self.own)), view);
            let mut scene = scene.lock();
            let canvas = Canvas::isometric(painter, rect, scene.follow(self), scene.extent());
            scene.paint(&canvas, self, &drawn_actors, footer);
            canvas
        } else {
            let canvas = Canvas::flat(painter, rect, view, self.own, footer);
            self.paint_flat(&canvas, &drawn_actors);
            canvas
        };
        if self.overlays.boxes {
            boxes::overlay(&canvas, view);
        }
        sparks::paint(&canvas, self.view(), self.sparks);
        hud::paint(&canvas, self);
        scoreboard::paint(&canvas, self);
        ability_bar::show_all(ui, &canvas, self.sim, self.bars);

        let Some(at) = response.hover_pos() else { return StageInput::default() };
        let is_under =
            |drawn: &actors::DrawnActor<'_, G>| canvas.bounds(&drawn.body).expand(6.0).contains(at);
        let picked = response.secondary_clicked().then(|| drawn_actors.into_iter().rfind(is_under));
        let ground = canvas.ground(at);
        StageInput {
            pointer: (!canvas.side_on).then(|| Pointer {
                ground,
                down: response.is_pointer_button_down_on()
                    && ui.input(|it| it.pointer.primary_down()),
            }),
            picked: picked.flatten().map(|drawn| drawn.actor.id()),
        }
    }

    /// Paints the match from the side or from above.
    fn paint_flat(&self, canvas: &Canvas, drawn_actors: &[actors::DrawnActor<'_, G>]) {
        let side_on = canvas.side_on;
        canvas.painter.rect_filled(canvas.rect, 0, theme::INK);
        scenery::paint(canvas, &self.sim.catalog().rules().combat);
        if !side_on {
            drawn_actors.iter().for_each(|drawn| statuses::auras(canvas, drawn));
        }
        if !side_on && !self.overlays.boxes {
            drawn_actors.iter().for_each(|drawn| top_down::swing(canvas, drawn));
        }
        for drawn in drawn_actors {
            match side_on && !drawn.body.ghost {
                true => figure::paint(canvas, drawn),
                false => top_down::paint(canvas, drawn),
            }
        }
        let is_versus = hud::is_versus(self.view());
        for drawn in
            drawn_actors.iter().filter(|it| !side_on && !it.body.ghost && !it.actor.is_dead())
        {
            if !is_versus || drawn.actor.player().is_none() {
                top_down::nameplate(canvas, drawn);
            }
            statuses::below_body(canvas, self.view(), drawn);
        }
        boxes::projectiles(canvas, self.view());
    }

    fn view(&self) -> View<'a, G> {
        self.sim.view()
    }
}
