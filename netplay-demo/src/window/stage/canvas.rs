//! The camera, and a few strokes that every part of the stage uses.

use eframe::egui::{
    Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Shape, Stroke, Vec2, pos2, vec2,
};
use rollgas::math::{Angle, Num, Vec3};
use rollgas::views::Body;
use rollgas::{Game, Player, View};

use crate::window::space::{self, CAMERA, Point, UP};
use crate::window::theme;

/// An arena that would be drawn smaller than this, in points a metre, scrolls instead.
const MIN_SCALE: f32 = 12.0;

/// How many metres an isometric view shows, across and up, unless the whole level fits in less.
const FIELD: Vec2 = vec2(14.0, 12.0);

pub struct Canvas {
    pub painter: Painter,
    pub rect: Rect,
    pub side_on: bool,
    /// In an isometric view, the height of the ground that the mouse points at.
    pub isometric: Option<f32>,
    /// Screen points per metre.
    pub scale: f32,
    /// The size of the HUD, where 1 suits a whole window.
    pub zoom: f32,
    /// Where the world's origin is on screen.
    origin: Pos2,
}

impl Canvas {
    fn new(painter: Painter, rect: Rect) -> Self {
        let zoom = (rect.width() / 1100.0).min(rect.height() / 480.0).clamp(0.78, 1.4);
        Self {
            painter,
            rect,
            side_on: false,
            isometric: None,
            scale: 1.0,
            zoom,
            origin: Pos2::ZERO,
        }
    }

    /// Looks at `focus`, or at all of a small level, whose `extent` is in metres right and up.
    pub fn isometric(painter: Painter, rect: Rect, focus: Point, extent: Rect) -> Self {
        let whole = extent.expand(0.6);
        let is_small = whole.is_positive() && (whole.size() / FIELD).max_elem() <= 1.0;
        let (shown, centre) = match is_small {
            true => (whole.size(), whole.center().to_vec2()),
            false => (FIELD, CAMERA.of(focus + UP * 1.2).xy()),
        };
        // A new scale draws the level anew, so it changes in steps.
        let scale = ((rect.size() / shown).min_elem() / 2.0).floor().max(1.0) * 2.0;
        let origin = rect.center() - vec2(centre.x, -centre.y) * scale;
        Self { isometric: Some(focus.y), scale, origin, ..Self::new(painter, rect) }
    }

    /// Frames the scene from the current state alone. Camera smoothing would hide rollback
    /// corrections. A view from above leaves `footer` points free at the bottom, at a zoom of 1.
    pub fn flat<G: Game>(
        painter: Painter,
        rect: Rect,
        view: View<'_, G>,
        own: Option<Player>,
        footer: f32,
    ) -> Self {
        let combat = &view.catalog().rules().combat;
        let mut canvas = Self { side_on: combat.side_on, ..Self::new(painter, rect) };
        let zoom = canvas.zoom;
        let bodies = view.actors().filter_map(|it| it.body()).filter(|it| !it.benched);
        let feet: Vec<_> = bodies.map(|it| canvas.flatten(it.position).to_pos2()).collect();
        let crowd = Rect::from_points(if feet.is_empty() { &[Pos2::ZERO] } else { &feet });
        let arena = combat.arena.as_ref().map(|it| {
            let [min, max] = [it.min, it.max].map(|at| canvas.flatten(point(at)).to_pos2());
            Rect::from_two_pos(min, max)
        });

        let (anchor, mut focus);
        if combat.side_on {
            canvas.scale = (rect.height() / 4.3).min(rect.width() / (crowd.width() + 2.4).max(4.6));
            anchor = pos2(rect.center().x, rect.bottom() - rect.height() * 0.13);
            // The camera rises to follow a fighter who would leave the top of the screen.
            let floor = arena.map_or(0.0, |it| it.min.y);
            let headroom = (anchor.y - rect.top()) / canvas.scale - 2.1;
            focus = vec2(crowd.center().x, floor.max(crowd.max.y - headroom));
            if let Some(arena) = arena {
                let slack =
                    (arena.width() / 2.0 + 0.5 - rect.width() / canvas.scale / 2.0).max(0.0);
                focus.x = focus.x.clamp(arena.center().x - slack, arena.center().x + slack);
            }
        } else {
            let rules = view.catalog().rules();
            let lines = rules.game.bars.len() + if rules.items.is_empty() { 0 } else { 2 };
            let hud = (44.0 * zoom + lines as f32 * (6.0 * zoom + 7.0)).max(72.0 * zoom);
            let room = rect.shrink(8.0).with_min_y(rect.top() + hud.min(rect.height() / 3.0));
            let room = room.with_max_y(room.bottom() - (footer * zoom).min(rect.height() / 3.0));
            let shown = arena.unwrap_or(crowd.expand(4.0)).expand(0.15);
            canvas.scale = (room.size() / shown.size()).min_elem();
            (anchor, focus) = (room.center(), shown.center().to_vec2());
            if canvas.scale < MIN_SCALE {
                canvas.scale = 2.0 * MIN_SCALE;
                let body = view.player(own.unwrap_or_default()).and_then(|it| it.body());
                focus = body.map_or(focus, |it| canvas.flatten(it.position));
            }
        }
        canvas.scale = canvas.scale.max(f32::EPSILON);
        canvas.origin = anchor - vec2(focus.x, -focus.y) * canvas.scale;
        canvas
    }

    /// Projects a position onto the two visible axes, in metres.
    pub fn flatten(&self, at: impl Into<Point>) -> Vec2 {
        let at = at.into();
        match self.isometric {
            Some(_) => CAMERA.of(at).xy(),
            None => vec2(at.x, if self.side_on { at.y } else { at.z }),
        }
    }

    pub fn project(&self, metres: Vec2) -> Pos2 {
        self.origin + vec2(metres.x, -metres.y) * self.scale
    }

    pub fn unproject(&self, at: Pos2) -> Vec2 {
        vec2(at.x - self.origin.x, self.origin.y - at.y) / self.scale
    }

    /// The x and z of the ground that is drawn at a point of the screen.
    pub fn ground(&self, at: Pos2) -> Vec2 {
        let seen = self.unproject(at);
        let Some(height) = self.isometric else { return seen };
        let away = (seen.y - height * CAMERA.up.y) / CAMERA.up.dot(space::AWAY);
        space::along_ground(vec2(seen.x, away))
    }

    /// A facing as an angle on screen, where y is down.
    pub fn angle(&self, facing: Angle) -> f32 {
        -self.flatten(facing.direction()).angle()
    }

    pub fn place(&self, at: impl Into<Point>) -> Pos2 {
        self.project(self.flatten(at))
    }

    pub fn length(&self, metres: Num) -> f32 {
        metres.to_f32() * self.scale
    }

    pub fn bounds(&self, body: &Body) -> Rect {
        let (feet, radius) = (self.place(body.position), self.length(body.radius));
        let bounds = Rect::from_center_size(feet, Vec2::splat(2.0 * radius));
        match self.side_on {
            _ if self.isometric.is_some() => {
                bounds.with_min_y(feet.y - self.length(body.height) * CAMERA.up.y - radius / 2.0)
            }
            true => bounds.with_min_y(feet.y - self.length(body.height)).with_max_y(feet.y),
            false => bounds,
        }
    }

    /// A line with round ends.
    pub fn limb(&self, points: &[Pos2], width: f32, colour: Color32) {
        for pair in points.windows(2) {
            self.painter.line_segment([pair[0], pair[1]], Stroke::new(width, colour));
        }
        for &joint in points {
            self.painter.circle_filled(joint, width / 2.0, colour);
        }
    }

    /// Draws an arc `spread` radians to each side of the screen angle `middle`.
    pub fn arc(&self, centre: Pos2, radius: f32, middle: f32, spread: f32, stroke: Stroke) {
        let at =
            |step: i8| centre + Vec2::angled(middle + spread * f32::from(step) / 10.0) * radius;
        self.painter.add(Shape::line((-10..=10).map(at).collect(), stroke));
    }

    pub fn glow(&self, centre: Pos2, radius: f32, colour: Color32) {
        const SIDES: u32 = 24;
        let mut mesh = Mesh::default();
        mesh.colored_vertex(centre, colour);
        for side in 0..SIDES {
            let way = Vec2::angled(side as f32 / SIDES as f32 * std::f32::consts::TAU);
            mesh.colored_vertex(centre + way * radius, Color32::TRANSPARENT);
            mesh.add_triangle(0, side + 1, (side + 1) % SIDES + 1);
        }
        self.painter.add(mesh);
    }

    /// Fills `rect` with a vertical gradient.
    pub fn gradient(&self, rect: Rect, [top, bottom]: [Color32; 2]) {
        let mut mesh = Mesh::default();
        mesh.colored_vertex(rect.left_top(), top);
        mesh.colored_vertex(rect.right_top(), top);
        mesh.colored_vertex(rect.left_bottom(), bottom);
        mesh.colored_vertex(rect.right_bottom(), bottom);
        mesh.add_triangle(0, 1, 2);
        mesh.add_triangle(1, 2, 3);
        self.painter.add(mesh);
    }

    /// Draws text with a shadow. The font has no bold, so large text is drawn twice.
    pub fn text(&self, at: Pos2, align: Align2, text: &str, size: f32, colour: Color32) -> Rect {
        let font = FontId::proportional((size * self.zoom).round().max(11.0));
        let attack = |offset: Vec2, colour| {
            self.painter.text(at + offset, align, text, font.clone(), colour)
        };
        attack(vec2(1.0, 1.0), Color32::from_black_alpha(colour.a() / 4 * 3));
        if size >= 18.0 {
            attack(vec2(1.0, 0.0), colour);
        }
        attack(Vec2::ZERO, colour)
    }

    /// Draws a bar filled to `fraction`, from the left or the right.
    pub fn bar(&self, rect: Rect, fraction: f32, from_left: bool, colour: Color32) {
        self.painter.rect_filled(rect.expand(1.0), rounding(rect), theme::LINE.gamma_multiply(0.7));
        self.painter.rect_filled(rect, rounding(rect), theme::INK);
        self.fill(rect, fraction, from_left, colour);
    }

    /// Draws only the filled part of a bar.
    pub fn fill(&self, rect: Rect, fraction: f32, from_left: bool, colour: Color32) {
        let width = rect.width() * fraction.clamp(0.0, 1.0);
        let filled = match from_left {
            true => rect.with_max_x(rect.left() + width),
            false => rect.with_min_x(rect.right() - width),
        };
        if width > 0.0 {
            self.painter.rect_filled(filled, rounding(rect), colour);
        }
    }
}

fn rounding(bar: Rect) -> f32 {
    (bar.height() / 3.0).min(3.0)
}

pub fn point([x, y, z]: [Num; 3]) -> Vec3 {
    Vec3::new(x, y, z)
}
