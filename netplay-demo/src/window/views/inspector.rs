//! The inspector's pages, which `rollgas replay --inspect` prints as text.

use eframe::egui::{
    Align, CollapsingHeader, ComboBox, Label, Layout, RichText, ScrollArea, Sense, Ui, vec2,
};
use rollgas::{ActorId, Game};
use rollgas_cli::inspector::{Row, Section, Tone};

use crate::window::{Window, stage, theme};

pub fn show<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    // Over a network this is the confirmed state, so that no result is a misprediction.
    let Some(history) = window.session.history() else {
        ui.label(theme::faint("No match to inspect."));
        return;
    };
    let (sim, inspector, chosen) =
        (history.simulation(), &history.inspector, &mut window.inspected);
    let page = chosen.and_then(|actor| inspector.actor(sim, actor));
    ui.horizontal(|ui| {
        if ui.selectable_label(page.is_none(), "Dashboard").clicked() {
            *chosen = None;
        }
        let shown = page.as_ref().map_or("Choose an actor", |page| &page.title);
        ComboBox::from_id_salt("actor").selected_text(shown).truncate().show_ui(ui, |ui| {
            for actor in [sim.view().game_actor()].into_iter().chain(sim.view().actors()) {
                let mut name = inspector.name(actor.id());
                if actor.kind().is_some() {
                    name += &format!(", {}", stage::name(sim.view(), actor.id()));
                }
                ui.selectable_value(chosen, Some(actor.id()), name);
            }
        });
    });
    ui.label(
        theme::faint(format!("frame {}, checksum {}", sim.frame(), sim.checksum()))
            .monospace()
            .size(11.0),
    );
    let page = page.unwrap_or_else(|| inspector.dashboard(sim));
    ScrollArea::vertical().id_salt(&page.title).auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.spacing_mut().interact_size.y = 16.0;
        ui.spacing_mut().indent = 14.0;
        ui.visuals_mut().indent_has_left_vline = false;
        page.sections.iter().for_each(|it| section(it, chosen, ui));
    });
}

fn section(section: &Section, chosen: &mut Option<ActorId>, ui: &mut Ui) {
    let title = theme::heading(section.title).color(theme::GOLD);
    CollapsingHeader::new(title).default_open(true).show(ui, |ui| {
        if section.rows.is_empty() {
            ui.label(theme::faint("none").small());
        }
        let longest = section.rows.iter().map(|it| it.name.chars().count()).max().unwrap_or(0);
        let column = (longest as f32 * 7.3 + 4.0).min(ui.available_width() * 0.55);
        section.rows.iter().for_each(|it| row(it, column, chosen, ui));
    });
    ui.add_space(3.0);
}

fn row(row: &Row, column: f32, chosen: &mut Option<ActorId>, ui: &mut Ui) {
    let colour = match row.tone {
        Tone::Warning => theme::ORANGE,
        Tone::Faint => theme::FAINT,
        _ => theme::TEXT,
    };
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(
            vec2(column, 15.0),
            Layout::left_to_right(Align::Center),
            |ui| {
                ui.set_min_width(column);
                let name = RichText::new(&row.name).monospace();
                if row.actor.is_none() {
                    ui.add(Label::new(name.color(colour)).truncate());
                } else if ui.link(name).clicked() {
                    *chosen = row.actor;
                }
            },
        );
        if let Some([part, whole]) = row.gauge {
            let (rect, _) = ui.allocate_exact_size(vec2(56.0, 15.0), Sense::hover());
            let rect = rect.shrink2(vec2(0.0, 4.5));
            let end =
                rect.left() + (rect.width() * part as f32 / whole.max(1) as f32).min(rect.width());
            let fill = if row.tone == Tone::Warning { theme::ORANGE } else { theme::BLUE };
            ui.painter().rect_filled(rect, 2, theme::RAISED);
            ui.painter().rect_filled(rect.with_max_x(end.ceil()), 2, fill);
        }
        ui.vertical(|ui| {
            ui.add(Label::new(RichText::new(&row.value).size(13.0).color(colour)).wrap());
            for detail in &row.details {
                ui.add(Label::new(theme::faint(detail).small()).wrap());
            }
        });
    });
}
