//! The square picture of an ability or an effect.

use std::f32::consts::{FRAC_PI_2, TAU};

use eframe::egui::{Align2, Color32, FontId, Mesh, Rect, StrokeKind, Vec2};

use super::canvas::Canvas;
use crate::window::theme;

pub struct Tile {
    pub rect: Rect,
    pub icon: String,
    pub colour: Color32,
    /// How much of the square is in shadow, from 0 to 1.
    pub shadow: f32,
}

impl Tile {
    pub fn paint(&self, canvas: &Canvas) {
        let (rect, painter) = (self.rect, &canvas.painter);
        let round = rect.width() * 0.1;
        painter.rect_filled(rect, round, theme::RAISED.lerp_to_gamma(self.colour, 0.22));
        let font = FontId::proportional((rect.height() * 0.6).round());
        let ink = self.colour.lerp_to_gamma(Color32::WHITE, self.colour.intensity().min(0.6));
        painter.text(rect.center(), Align2::CENTER_CENTER, &self.icon, font, ink);
        self.sweep(canvas);
        painter.rect_stroke(rect, round, (1.0, self.colour), StrokeKind::Inside);
    }

    /// Draws the cooldown sweep. The shadow covers the part of a clock face that the hand has yet
    /// to pass.
    fn sweep(&self, canvas: &Canvas) {
        const STEPS: u32 = 8;
        if self.shadow <= 0.0 {
            return;
        }
        let (centre, shade) = (self.rect.center(), Color32::from_black_alpha(175));
        let mut mesh = Mesh::default();
        mesh.colored_vertex(centre, shade);
        for step in 0..=STEPS {
            let angle = -FRAC_PI_2 - TAU * self.shadow.min(1.0) * step as f32 / STEPS as f32;
            mesh.colored_vertex(centre + Vec2::angled(angle) * self.rect.width(), shade);
        }
        (1..=STEPS).for_each(|step| mesh.add_triangle(0, step, step + 1));
        canvas.painter.with_clip_rect(self.rect.shrink(1.0)).add(mesh);
    }
}
