//! A level and all on it, in an isometric view.
//!
//! egui has no depth buffer, and OpenGL's needs unsafe code, so the scene is drawn here into a
//! texture. The level is drawn once into `tiles`. Each frame copies those, and draws what moves on top.

mod brush;
mod cutaway;
mod figure;
mod light;
mod markers;
mod materials;
mod model;
mod outfit;
mod picture;
mod pose;
mod props;
mod raster;
mod routes;
mod shades;
mod swing;
mod terrain;
mod tiles;

use std::sync::Arc;

use eframe::egui::mutex::Mutex;
use eframe::egui::{
    Color32, ColorImage, Context, Id, Rect, TextureHandle, TextureOptions, pos2, vec2,
};

use rollgas::{ActorView, Fingerprint, Frame, Game, LevelId, View};

use self::brush::Brush;
use self::cutaway::Cutaway;
use self::model::Model;
use self::outfit::Outfit;
use self::picture::{Picture, Viewport};
use self::pose::Pose;
use self::shades::Shades;
use self::terrain::Terrain;
use self::tiles::Tiles;
use super::actors::DrawnActor;
use super::canvas::Canvas;
use super::{Stage, statuses};
use crate::window::space::{Point, UP};
use crate::window::{sides, theme};

/// The most pixels that are drawn. A larger stage stretches them.
const MAX_PIXELS: f32 = 2.4e6;
/// Enemies within this many metres of the player show through walls.
const SENSED: f32 = 7.0;

/// What one stage keeps from frame to frame.
pub struct Scene {
    level: (Fingerprint, Option<LevelId>),
    terrain: Terrain,
    tiles: Tiles,
    shades: Shades,
    texture: Option<TextureHandle>,
    /// The frame that was last shown.
    frame: Option<Frame>,
    /// How far eased values move on this frame.
    easing: f32,
    focus: Point,
    cutaway: Cutaway,
}

impl Scene {
    /// The scene that was last shown under this id, or a new one if the level has changed.
    pub fn of<G: Game>(ctx: &Context, id: Id, view: View<'_, G>) -> Arc<Mutex<Self>> {
        let level = (view.catalog().fingerprint(), view.level());
        let kept = ctx.data(|it| it.get_temp::<Arc<Mutex<Self>>>(id));
        kept.filter(|it| it.lock().level == level).unwrap_or_else(|| {
            let scene = Arc::new(Mutex::new(Self {
                level,
                terrain: Terrain::of(view),
                tiles: Tiles::default(),
                shades: Shades::default(),
                texture: None,
                frame: None,
                easing: 1.0,
                focus: Point::default(),
                cutaway: Cutaway::default(),
            }));
            ctx.data_mut(|it| it.insert_temp(id, scene.clone()));
            scene
        })
    }

    /// Where the camera sees the whole level, in metres.
    pub fn extent(&self) -> Rect {
        self.terrain.extent
    }

    /// The point to look at. It stays put while the player has no body. Only its height is eased, for
    /// stairs, so a rollback's corrections still show.
    pub fn follow<G: Game>(&mut self, stage: &Stage<'_, G>) -> Point {
        let now = stage.view().frame();
        let passed = self.frame.replace(now).and_then(|before| now.0.checked_sub(before.0));
        self.easing = passed.map_or(1.0, |frames| 1.0 - 0.8_f32.powf(frames as f32));
        if let Some(body) = followed(stage).and_then(|it| it.body()) {
            let feet = Point::from(body.position);
            let lag = (self.focus.y - feet.y).clamp(-1.5, 1.5) * (1.0 - self.easing);
            self.focus = feet + UP * lag;
        }
        self.focus
    }

    pub fn paint<G: Game>(
        &mut self,
        canvas: &Canvas,
        stage: &Stage<'_, G>,
        all: &[DrawnActor<'_, G>],
        footer: f32,
    ) {
        let (view, own) = (stage.view(), followed(stage));
        let (viewport, area) = viewport(canvas);
        let near = viewport.extent();
        let in_view = all.iter().filter(|it| {
            near.expand(2.0 * it.body.height.to_f32() + 4.0)
                .contains(canvas.flatten(it.body.position).to_pos2())
        });
        let (mut models, mut swings) = (Vec::new(), Vec::new());
        for drawn in in_view {
            if drawn.body.ghost {
                models.push(props::thing(view, drawn));
                continue;
            }
            let pose = Pose::of(view, drawn, figure::height(drawn));
            let outfit = Outfit::of(view.catalog(), drawn.actor);
            let feet = Point::from(drawn.body.position);
            let ground = drawn.body.airborne.then(|| self.terrain.floor_below(feet)).flatten();
            let mut model = figure::model(drawn, &pose, &outfit, ground.unwrap_or(feet));
            let is_sensed =
                drawn.actor.player().is_some() || (model.ground - self.focus).length() < SENSED;
            model.silhouette = is_sensed.then_some(drawn.colour);
            models.push(model);
            swings.extend(pose.swing.filter(|it| it.trail() > 0.0).map(|it| (drawn, it)));
        }
        models.extend(view.projectiles().map(|it| props::projectile(view, &it)));

        canvas.gradient(canvas.rect, theme::NIGHT);
        let picture = self.draw(stage, viewport, &models);
        self.show(canvas, picture, area);
        for lamp in models.iter().filter_map(|it| it.lamp) {
            canvas.glow(
                canvas.place(lamp.at),
                lamp.reach * 0.3 * canvas.scale,
                lamp.colour.gamma_multiply(0.2).additive(),
            );
        }
        all.iter().for_each(|drawn| statuses::auras(canvas, drawn));
        swings.iter().for_each(|(drawn, swing)| markers::trail(canvas, drawn, swing));
        all.iter().filter(|_| stage.overlays.paths).for_each(|drawn| routes::path(canvas, drawn));
        // The HUD is white text, and a level may be pale.
        let top = canvas.rect.with_max_y(canvas.rect.top() + 150.0 * canvas.zoom);
        canvas.gradient(top, [Color32::from_black_alpha(170), Color32::TRANSPARENT]);
        markers::bars(canvas, view, all, own, footer);
        if let Some(point) = own.and_then(|it| it.body()?.lock_point) {
            markers::reticle(canvas, point.into());
        }
    }

    fn draw<G: Game>(
        &mut self,
        stage: &Stage<'_, G>,
        viewport: Viewport,
        models: &[Model],
    ) -> Picture {
        let (view, terrain) = (stage.view(), &self.terrain);
        let mut picture = self.tiles.picture(terrain, viewport);
        let wanted = followed(stage).and_then(|it| it.body()).map_or(Cutaway::default(), |body| {
            Cutaway::wanted(&picture, terrain, body.position.into(), body.height.to_f32())
        });
        let ease = |from: f32, to: f32| {
            if (to - from).abs() < 0.05 { to } else { from + (to - from) * self.easing }
        };
        self.cutaway = Cutaway {
            opening: ease(self.cutaway.opening, wanted.opening),
            indoors: ease(self.cutaway.indoors, wanted.indoors),
            ..wanted
        };
        self.cutaway.apply(&mut picture, terrain, &mut self.shades);

        let mut brush = Brush::new(picture, terrain);
        models.iter().for_each(|it| brush.shadow(it));
        if stage.overlays.navmesh {
            routes::navmesh(&mut brush, view, self.focus);
        }
        models.iter().for_each(|it| brush.model(it));
        let seconds = view.frame().0 as f32 / view.catalog().ticks_per_second().0 as f32;
        for (_, face) in terrain.doors.iter().filter(|it| !view.game_actor().has(it.0)) {
            brush.door(face, &self.cutaway, seconds);
        }
        models.iter().filter_map(|it| it.lamp).for_each(|it| brush.lamp(it));
        let limbs = models.iter().flat_map(|it| &it.limbs);
        limbs.filter(|it| it.glows).for_each(|it| brush.limb(it, 0.0, None));
        brush.picture
    }

    fn show(&mut self, canvas: &Canvas, picture: Picture, area: Rect) {
        let (image, options) =
            (ColorImage::new(picture.viewport.size, picture.colours), TextureOptions::LINEAR);
        let texture = match self.texture.take() {
            Some(mut texture) => {
                texture.set(image, options);
                texture
            }
            None => canvas.painter.ctx().load_texture("scene", image, options),
        };
        let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        canvas.painter.image(texture.id(), area, whole, Color32::WHITE);
        self.texture = Some(texture);
    }
}

/// The fighter whose screen this is.
fn followed<'a, G: Game>(stage: &Stage<'a, G>) -> Option<ActorView<'a, G>> {
    let view = stage.view();
    let player = view.player(stage.own.unwrap_or_default()).map(|it| sides::in_play(view, it));
    player.or_else(|| view.actors().find(|it| it.body().is_some()))
}

/// The pixels that cover a canvas, and where on the screen they go.
fn viewport(canvas: &Canvas) -> (Viewport, Rect) {
    let ctx = canvas.painter.ctx();
    let (size, most) =
        (canvas.rect.size().max(vec2(1.0, 1.0)), ctx.input(|it| it.max_texture_side) as f32);
    let density = ctx.pixels_per_point().min((MAX_PIXELS / (size.x * size.y)).sqrt());
    let density = density.min((most - 2.0) / size.max_elem());
    let origin = canvas.place(Point::default());
    let corner = ((canvas.rect.min - origin) * density).round();
    let pixels = (size * density).ceil();
    let viewport = Viewport {
        corner: [corner.x as i32, corner.y as i32],
        size: [pixels.x as usize, pixels.y as usize],
        scale: canvas.scale * density,
    };
    (viewport, Rect::from_min_size(canvas.rect.min, pixels / density))
}
