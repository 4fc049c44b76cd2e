//! Rollback: two peers side by side, and the link between them.

use eframe::egui::{Rect, RichText, Slider, Ui, UiBuilder};
use rollgas::Game;
use rollgas::netplay::MAX_INPUT_DELAY;

use super::rollback_graph;
use crate::window::sessions::{Pair, Peer};
use crate::window::stage::{self, StageInput};
use crate::window::{Window, theme};

const TITLE_HEIGHT: f32 = 30.0;
/// A narrower title has no room for names.
const FULL_TITLE_WIDTH: f32 = 340.0;
const GRAPH_HEIGHT: f32 = 136.0;

pub fn panels<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    let link = &mut window.link;
    super::bottom("sliders", ui, |ui| {
        ui.spacing_mut().slider_width = ((ui.available_width() - 680.0) / 4.0).clamp(30.0, 150.0);
        ui.horizontal_wrapped(|ui| {
            let mut add = |name: &str, hint: &str, slider: Slider<'_>| {
                let label = ui.label(name).on_hover_text(hint);
                ui.add(slider).labelled_by(label.id);
                ui.add_space(8.0);
            };
            add("Latency", "One way", Slider::new(&mut link.latency_ms, 0..=300).suffix(" ms"));
            let hint = "How much earlier or later each packet may arrive";
            add("Jitter", hint, Slider::new(&mut link.jitter_ms, 0..=100).suffix(" ms"));
            add("Loss", "Packets lost", Slider::new(&mut link.loss_percent, 0..=50).suffix("%"));
            add(
                "Input delay",
                "In frames",
                Slider::new(&mut link.input_delay, 0..=MAX_INPUT_DELAY.0),
            );
            let hint = "Never predict. It runs at full speed only if the delay covers the latency.";
            ui.checkbox(&mut link.lockstep, "Lockstep").on_hover_text(hint);
        });
    });
}

/// Draws both peers side by side. The mouse aims on the first peer's stage.
pub fn both_peers<G: Game>(window: &Window<G>, pair: &Pair<G>, ui: &mut Ui) -> StageInput {
    let (left, right) = ui.max_rect().split_left_right_at_fraction(0.5);
    let halves = [left.with_max_x(left.right() - 1.0), right.with_min_x(right.left() + 1.0)];
    let [first, second] = [0, 1].map(|index| {
        let (peer, half) = (&pair.peers[index], halves[index]);
        let (above, rest) = half.split_top_bottom_at_y(half.top() + TITLE_HEIGHT);
        let (middle, below) = rest.split_top_bottom_at_y(half.bottom() - GRAPH_HEIGHT);
        panel(ui, above, |ui| title(index, peer, ui));
        panel(ui, below.with_min_y(below.top() + 1.0), |ui| rollback_graph::show(peer, ui));
        super::peer_stage(window, peer, ui, middle)
    });
    StageInput { picked: first.picked.or(second.picked), ..first }
}

fn panel(ui: &mut Ui, rect: Rect, contents: impl FnOnce(&mut Ui)) {
    ui.painter().rect_filled(rect, 0, theme::PANEL);
    let mut inner = ui.new_child(UiBuilder::new().max_rect(rect.shrink2([12.0, 4.0].into())));
    inner.shrink_clip_rect(rect);
    contents(&mut inner);
}

fn title<G: Game>(index: usize, peer: &Peer<G>, ui: &mut Ui) {
    let view = peer.simulation().view();
    let local = peer.netplay().local_players().iter().filter_map(|&it| view.player(it));
    let names: Vec<_> = local.map(|it| stage::name(view, it.id())).collect();
    let predicted = view.frame().0.saturating_sub(peer.netplay().unconfirmed().0);
    let is_wide = ui.available_width() >= FULL_TITLE_WIDTH;
    ui.horizontal(|ui| {
        ui.label(RichText::new(format!("Peer {index}")).size(16.0).color(theme::SIDES[index]));
        if is_wide {
            ui.label(theme::faint(format!("plays {}", names.join(", "))));
        }
        ui.with_layout(eframe::egui::Layout::right_to_left(eframe::egui::Align::Center), |ui| {
            ui.label(
                theme::faint(format!("frame {}, {predicted} predicted", view.frame())).monospace(),
            );
        });
    });
}
