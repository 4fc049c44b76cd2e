//! The top bar: view tabs, game and mode selectors, and playback controls.

use eframe::egui::{
    Align, Button, ComboBox, Key, Layout, PopupCloseBehavior, RichText, TextEdit, Ui,
};
use rollgas::Game;

use crate::window::sessions::Session;
use crate::window::{IS_IN_PAGE, Tab, Window, space, theme};

/// In a narrower window the bar takes two lines.
const ONE_LINE: f32 = 1220.0;
/// What the switches of an isometric view add to that, without and with the Back button.
const SCENE_SWITCHES: [f32; 2] = [30.0, 100.0];
const TABS: [(Tab, &str); 4] = [
    (Tab::Play, "Play"),
    (Tab::Rollback, "Rollback"),
    (Tab::Training, "Training"),
    (Tab::Replay, "Replay"),
];

pub fn show<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    let extra = SCENE_SWITCHES[usize::from(window.session.can_step_back())];
    let is_wide = ui.available_width() >= ONE_LINE + if has_scene(window) { extra } else { 0.0 };
    ui.horizontal(|ui| {
        ui.label(RichText::new(&window.title).monospace().size(16.0).color(theme::ORANGE));
        ui.add_space(6.0);
        for (tab, name) in TABS {
            if ui.selectable_label(window.tab == tab, name).clicked() && window.tab != tab {
                window.switch_to(tab);
            }
        }
        if window.tab != Tab::Replay {
            ui.separator();
            game(window, ui);
            mode(window, ui);
        }
        if is_wide {
            switches(window, ui);
        }
    });
    if !is_wide {
        ui.horizontal(|ui| switches(window, ui));
    }
}

fn has_scene<G: Game>(window: &Window<G>) -> bool {
    window.simulation().is_some_and(|it| space::is_isometric(it.view()))
}

fn switches<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.toggle_value(&mut window.inspecting, "Inspector").on_hover_text("F1");
        ui.toggle_value(&mut window.overlays.boxes, "Boxes")
            .on_hover_text("Hitboxes and hurtboxes (B)");
        if has_scene(window) {
            ui.toggle_value(&mut window.overlays.paths, "Paths")
                .on_hover_text("Where each AI is going (F4)");
            ui.toggle_value(&mut window.overlays.navmesh, "Navmesh")
                .on_hover_text("Where the nearest AI can walk (F3)");
        }
        if window.session.can_pause() {
            ui.separator();
            time(window, ui);
        }
    });
}

fn game<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    // A game that is given as `.` is shown by its folder's name.
    let path =
        std::path::absolute(&window.source.game).unwrap_or(window.source.game.clone().into());
    let shown = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
    let menu = ComboBox::from_id_salt("game").selected_text(shown).truncate();
    menu.close_behavior(PopupCloseBehavior::CloseOnClickOutside).show_ui(ui, |ui| {
        for name in rollgas_games::names() {
            if ui.selectable_label(window.source.game == name, name).clicked() {
                window.try_action(|it| it.change_game(name));
                ui.close();
            }
        }
        if IS_IN_PAGE {
            return;
        }
        let label = ui.label(theme::faint("Rules file or folder").small());
        let field = ui
            .add(TextEdit::singleline(&mut window.rules_path).desired_width(220.0))
            .labelled_by(label.id);
        let is_entered = field.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter));
        let path = window.rules_path.trim().to_owned();
        if (ui.button("Open rules").clicked() || is_entered) && !path.is_empty() {
            window.try_action(|it| it.change_game(&path));
            ui.close();
        }
    });
}

fn mode<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    let catalog = window.source.catalog.clone();
    if catalog.rules().modes.len() < 2 {
        return;
    }
    let playing = window.simulation().and_then(|sim| Some(sim.catalog().name(sim.view().mode()?)));
    let playing = playing.or(window.source.mode.as_deref()).unwrap_or("default mode").to_owned();
    ComboBox::from_id_salt("mode").selected_text(&playing).show_ui(ui, |ui| {
        for name in catalog.rules().modes.keys() {
            if ui.selectable_label(*name == playing, name).clicked() {
                window.source.mode = Some(name.clone());
                window.start_new_session();
            }
        }
    });
}

/// Draws the playback controls, from right to left.
fn time<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    let mut slow = window.speed < 1.0;
    if ui.toggle_value(&mut slow, "Slow").on_hover_text("A quarter of the speed").changed() {
        window.speed = if slow { 0.25 } else { 1.0 };
    }
    if ui.button("Step").on_hover_text("Next frame (.)").clicked() {
        window.step_forward();
    }
    let pause = Button::new(if window.paused { "Resume" } else { "Pause" });
    if ui.add_sized([68.0, 22.0], pause).on_hover_text("Space").clicked() {
        window.toggle_pause();
    }
    if window.session.can_step_back()
        && ui.button("Back").on_hover_text("Previous frame (,)").clicked()
    {
        window.step_back();
    }
    if ui.button("Restart").on_hover_text("Backspace").clicked() {
        window.restart();
    }
    // The Rollback view shows each peer's frame above its stage instead.
    if let Some(sim) = window.simulation().filter(|_| !matches!(window.session, Session::Pair(_))) {
        ui.label(theme::faint(format!("frame {}", sim.frame())).monospace());
    }
}
