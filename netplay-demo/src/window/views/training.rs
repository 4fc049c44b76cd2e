//! Training: the dummy, saved states, found combos, the rules' files and the input history.

use eframe::egui::{Button, Panel, RichText, ScrollArea, Ui};
use rollgas::Game;

use super::{frame_meter, legend};
use crate::window::sessions::{ComboList, DummyMode, Session, Training};
use crate::window::{IS_IN_PAGE, Window, controls, theme};

const DUMMY_MODES: [(DummyMode, &str, &str); 6] = [
    (DummyMode::Stand, "Stand", "It does nothing"),
    (DummyMode::Crouch, "Crouch", "It holds down"),
    (DummyMode::Guard, "Guard", "It blocks, and crouches for lows"),
    (DummyMode::Fight, "Fight", "A bot plays it"),
    (DummyMode::Record, "Record", "You play it, for up to ten seconds"),
    (DummyMode::PlayBack, "Play back", "It repeats what you recorded"),
];

pub fn panels<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    Panel::left("training").frame(theme::panel()).resizable(false).exact_size(208.0).show(
        ui,
        |ui| {
            ScrollArea::vertical().show(ui, |ui| {
                if !IS_IN_PAGE {
                    rules(window, ui);
                }
                if let Session::Training(training) = &mut window.session {
                    dummy(training, ui);
                    state(training, ui);
                    window.paused &= IS_IN_PAGE || !combos(training, ui);
                    inputs(training, ui);
                }
            });
        },
    );
    if let Session::Training(training) = &window.session {
        super::bottom("meter", ui, |ui| frame_meter::show(&training.history.meter, ui));
    }
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(8.0);
    ui.label(theme::heading(text));
}

fn rules<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    ui.label(theme::heading("Rules"));
    if !window.source.is_built_in() {
        ui.label(theme::faint("Save a file to reload the rules").small());
        return;
    }
    let hint =
        format!("Copies them to ./{}-rules, and reloads them when you save", window.source.game);
    if ui.button("Edit a copy").on_hover_text(hint).clicked() {
        window.try_action(Window::edit_a_copy);
    }
}

fn dummy<G: Game>(training: &mut Training<G>, ui: &mut Ui) {
    heading(ui, "Dummy");
    let combat = &training.history.simulation().catalog().rules().combat;
    let (can_crouch, can_guard) =
        (combat.side_on, combat.guard_tag.is_some() || combat.hold_back_to_guard);
    let is_in_game = |mode| match mode {
        DummyMode::Crouch => can_crouch,
        DummyMode::Guard => can_guard,
        _ => true,
    };
    let recorded = training.dummy.recording.len();
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = [4.0, 4.0].into();
        for (mode, name, hint) in DUMMY_MODES.into_iter().filter(|it| is_in_game(it.0)) {
            let button = Button::new(name).selected(training.dummy.mode == mode);
            let is_possible = mode != DummyMode::PlayBack || recorded > 0;
            if ui.add_enabled(is_possible, button).on_hover_text(hint).clicked() {
                training.set_dummy_mode(mode);
            }
        }
    });
    if recorded > 0 {
        ui.label(theme::faint(format!("{recorded} frames recorded")).small());
    }
}

fn state<G: Game>(training: &mut Training<G>, ui: &mut Ui) {
    heading(ui, "State");
    ui.horizontal(|ui| {
        if ui.button("Save").on_hover_text("F5").clicked() {
            training.save();
        }
        if ui
            .add_enabled(training.saved.is_some(), Button::new("Load"))
            .on_hover_text("F9")
            .clicked()
        {
            training.load();
        }
        if let Some(saved) = &training.saved {
            ui.label(theme::faint(format!("at {}", saved.len())).small());
        }
    });
}

/// Returns whether a combo has been started.
fn combos<G: Game>(training: &mut Training<G>, ui: &mut Ui) -> bool {
    heading(ui, "Combos");
    training.combos.poll();
    let note = match &training.combos {
        ComboList::Unsearched => {
            if ui.button("Find combos").on_hover_text("Searches as `rollgas combos` does").clicked()
            {
                training.find_combos();
            }
            return false;
        }
        ComboList::Searching(_, it) => {
            format!("Searching: {} of {} situations", it.explored, it.found)
        }
        ComboList::Found(_, it) => match &it.cut_short {
            Some(why) => format!("The search is not complete: {why}"),
            None => "Click one to watch it. Restart goes back.".to_owned(),
        },
        ComboList::Failed(why) => why.clone(),
    };
    ui.label(theme::faint(note).small());
    let mut chosen = None;
    ScrollArea::vertical().id_salt("combos").max_height(220.0).show(ui, |ui| {
        for (index, (combo, is_infinite)) in training.combos.combos().into_iter().enumerate() {
            let worth =
                if is_infinite { "Infinite".to_owned() } else { combo.damage.snap().to_string() };
            let label = RichText::new(format!("{worth}: {}", combo.notation)).small();
            if ui.add(Button::new(label).wrap()).clicked() {
                chosen = Some(index);
            }
        }
    });
    chosen.inspect(|&index| training.play_combo(index)).is_some()
}

fn inputs<G: Game>(training: &Training<G>, ui: &mut Ui) {
    heading(ui, "Inputs");
    let catalog = training.history.simulation().catalog();
    ui.spacing_mut().item_spacing.y = 1.0;
    for entry in &training.history.meter.inputs {
        let held = controls::buttons(catalog).filter(|&it| entry.buttons.contains(it));
        let names: Vec<_> = held.map(|it| catalog.name(it)).collect();
        let (frames, arrow) = (entry.frames.min(999), legend::arrow(entry.direction));
        let colour = if names.is_empty() { theme::FAINT } else { theme::GOLD };
        let line = format!("{frames:>3} {arrow} {}", names.join("+"));
        ui.label(RichText::new(line).monospace().size(13.0).color(colour));
    }
}
