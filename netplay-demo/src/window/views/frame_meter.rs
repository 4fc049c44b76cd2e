//! The frame meter: a cell for each frame of the last exchange, for each of two players.

use eframe::egui::{Align2, Color32, FontId, Rect, RichText, Sense, Ui, vec2};

use super::colour_key;
use crate::window::sessions::{FrameMeter, FrameState};
use crate::window::theme;

const ROW_HEIGHT: f32 = 20.0;
const STATES: [(FrameState, &str, Color32); 6] = [
    (FrameState::Startup, "startup", theme::GREEN),
    (FrameState::Active, "active", theme::RED),
    (FrameState::Recovery, "recovery", theme::BLUE),
    (FrameState::Busy, "other move", theme::FAINT),
    (FrameState::Hitstun, "hitstun", theme::GOLD),
    (FrameState::Blockstun, "blockstun", theme::VIOLET),
];

pub fn show(meter: &FrameMeter, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.horizontal(|ui| {
        ui.label(theme::heading("Frame meter"));
        if let Some([startup, active, recovery]) = meter.last_attack(0) {
            ui.label(format!("Startup {startup}, active {active}, recovery {recovery}"));
        }
        if let Some(advantage) = meter.advantage() {
            let colour = if advantage < 0 { theme::RED } else { theme::GREEN };
            ui.label(RichText::new(format!("Advantage {advantage:+}")).color(colour));
        }
    });
    (0..2).for_each(|side| row(meter, side, ui));
    ui.horizontal_wrapped(|ui| {
        ui.label(theme::faint("Top: you. Bottom: the dummy.").small());
        STATES.into_iter().for_each(|(_, name, colour)| colour_key(ui, colour, name));
    });
}

fn row(meter: &FrameMeter, side: usize, ui: &mut Ui) {
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    let (response, painter) = ui.allocate_painter(size, Sense::hover());
    let step = size.x / FrameMeter::LENGTH as f32;
    let cell = |at: usize| {
        Rect::from_min_size(
            response.rect.min + vec2(step * at as f32, 0.0),
            vec2(step - 1.0, size.y),
        )
    };
    let states: Vec<_> = meter.cells.iter().map(|cell| cell[side]).collect();
    for at in 0..FrameMeter::LENGTH {
        let state = STATES.iter().find(|it| Some(&it.0) == states.get(at));
        painter.rect_filled(cell(at), 1, state.map_or(theme::INK, |it| it.2));
    }
    let mut end = 0;
    for run in states.chunk_by(|a, b| a == b) {
        end += run.len();
        if run[0] != FrameState::Free {
            let label =
                painter.layout_no_wrap(run.len().to_string(), FontId::monospace(11.0), theme::INK);
            let place =
                Align2::RIGHT_CENTER.anchor_size(cell(end - 1).right_center(), label.size());
            let colour = STATES.iter().find(|it| it.0 == run[0]).map_or(theme::INK, |it| it.2);
            painter.rect_filled(
                Rect::from_x_y_ranges(place.x_range(), cell(0).y_range()),
                1,
                colour,
            );
            painter.galley(place.min, label, theme::INK);
        }
    }
}
