//! Play: against a bot, a second person, or a peer over UDP.

use eframe::egui::{Panel, TextEdit, Ui};
use rollgas::Game;

use super::rollback_graph;
use crate::window::app::Opponent;
use crate::window::sessions::Session;
use crate::window::{IS_IN_PAGE, Window, theme};

pub fn panels<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    Panel::top("opponent").frame(theme::panel()).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            opponent(window, ui);
            if window.opponent == Opponent::Peer && !IS_IN_PAGE {
                ui.separator();
                peer_form(window, ui);
            }
        });
    });
    if let Session::Remote(remote) = &window.session {
        super::bottom("link", ui, |ui| rollback_graph::show(&remote.peer, ui));
    }
}

fn opponent<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    ui.label(theme::heading("Against"));
    let before = window.opponent;
    ui.selectable_value(&mut window.opponent, Opponent::Bot, "A bot");
    ui.selectable_value(&mut window.opponent, Opponent::Person, "A second player");
    if !IS_IN_PAGE {
        ui.selectable_value(&mut window.opponent, Opponent::Peer, "A peer over UDP");
    } else if window.netplay().is_some() {
        ui.selectable_value(&mut window.opponent, Opponent::Peer, "A player online");
    }
    if window.opponent != before {
        window.hand_over_to_a_bot();
        window.start_new_session();
    }
}

fn peer_form<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    let (form, is_open) = (&mut window.peer_form, matches!(window.session, Session::Remote(_)));
    ui.add_enabled_ui(!is_open, |ui| {
        for (name, text, width) in
            [("My port", &mut form.port, 46.0), ("Peer", &mut form.address, 140.0)]
        {
            let label = ui.label(theme::faint(name));
            ui.add(TextEdit::singleline(text).desired_width(width)).labelled_by(label.id);
        }
        ui.radio_value(&mut form.is_first, true, "I am player 0");
        ui.radio_value(&mut form.is_first, false, "player 1");
    });
    if !ui.button(if is_open { "Leave" } else { "Connect" }).clicked() {
        return;
    }
    window.start_new_session();
    if !is_open {
        window.try_action(|it| {
            it.session = Session::Remote(Box::new(it.peer_form.connect(&it.source)?));
            Ok(())
        });
    }
}
