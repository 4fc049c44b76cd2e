//! Replay: the scrub bar, and opening and saving files.

use std::path::PathBuf;

use eframe::egui::{Button, RichText, Slider, TextEdit, Ui};
use rollgas::Game;

use crate::Error;
use crate::window::sessions::{Session, Viewer};
use crate::window::{IS_IN_PAGE, Window, theme};

pub fn panels<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    super::bottom("replay", ui, |ui| {
        if let Session::Viewer(viewer) = &mut window.session {
            window.paused |= scrub_bar(viewer, ui);
        }
        if IS_IN_PAGE {
            verification(window, ui);
        } else {
            ui.horizontal_wrapped(|ui| file(window, ui));
        }
    });
}

/// Draws the scrub bar, and returns whether the user moved it.
fn scrub_bar<G: Game>(viewer: &mut Viewer<G>, ui: &mut Ui) -> bool {
    let history = &mut viewer.history;
    let (mut position, rate) =
        (history.position(), history.simulation().catalog().ticks_per_second());
    let clock = |frames: usize| {
        let seconds = frames / rate.0 as usize;
        format!("{}:{:02}", seconds / 60, seconds % 60)
    };
    ui.horizontal(|ui| {
        let time = format!("{} / {}", clock(position), clock(history.len()));
        let label = ui.label(RichText::new(time).monospace());
        ui.spacing_mut().slider_width = ui.available_width();
        let slider =
            Slider::new(&mut position, 0..=history.len()).show_value(false).smart_aim(false);
        ui.add(slider).labelled_by(label.id);
    });
    let moved = position != history.position();
    if moved {
        history.seek(position);
    }
    moved
}

fn file<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    let label = ui.label(theme::faint("File"));
    let field = TextEdit::singleline(&mut window.replay_path).hint_text("match.replay");
    ui.add(field.desired_width(260.0)).labelled_by(label.id);
    let path = PathBuf::from(window.replay_path.trim());
    let has_path = !path.as_os_str().is_empty();
    if ui.add_enabled(has_path, Button::new("Open")).clicked() {
        window.try_action(|it| it.open_replay(&path));
    }
    if let Session::Viewer(viewer) = &window.session
        && viewer.verification.is_none()
        && ui.add_enabled(has_path, Button::new("Save")).clicked()
    {
        let saved = save(viewer, &path).map(|()| format!("Saved {}", path.display()));
        window.notice = Some(saved.map_err(|why| why.to_string()));
    }
    verification(window, ui);
}

fn verification<G: Game>(window: &Window<G>, ui: &mut Ui) {
    let Session::Viewer(viewer) = &window.session else { return };
    ui.label(match &viewer.verification {
        Some(Ok(verdict)) => RichText::new(*verdict).color(theme::GREEN),
        Some(Err(why)) => RichText::new(why).color(theme::RED),
        None => theme::faint("This is the match that you just left."),
    });
}

/// Saves the replay to a new file. It never overwrites, because the same field is used to open
/// files.
fn save<G: Game>(viewer: &Viewer<G>, path: &std::path::Path) -> Result<(), Error> {
    let bytes = viewer.history.to_replay()?;
    Ok(rollgas_cli::writer::write_new_file(path, &bytes)?)
}
