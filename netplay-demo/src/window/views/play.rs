//! Play: against a bot, a second person, or a peer over UDP.

use clap::Parser;
use eframe::egui::{Panel, TextEdit, Ui};
use rollgas::Game;

use super::strip;
use crate::window::app::Opponent;
use crate::window::sessions::{Remote, Session, Source};
use crate::window::{Window, theme};
use crate::{Error, PeerOptions, Place};

/// What a person types to reach a peer.
pub struct PeerForm {
    port: String,
    address: String,
    is_first: bool,
}

impl Default for PeerForm {
    fn default() -> Self {
        Self { port: "7000".to_owned(), address: "127.0.0.1:7001".to_owned(), is_first: true }
    }
}

impl PeerForm {
    pub fn of(options: &PeerOptions) -> Self {
        let other = options.players.iter().find_map(|place| match place {
            Place::Here => None,
            Place::At(address) => Some(address.to_string()),
        });
        Self {
            port: options.local_port.to_string(),
            address: other.unwrap_or_default(),
            is_first: options.players.first() == Some(&Place::Here),
        }
    }

    fn connect<G: Game>(&self, source: &Source) -> Result<Remote<G>, Error> {
        let (port, address) = (self.port.trim(), self.address.trim());
        let other: Place = address.parse().map_err(|why| format!("the peer `{address}`: {why}"))?;
        let mut options =
            PeerOptions::try_parse_from(["peer", "--local-port", port, "--players", "localhost"])
                .map_err(|_| format!("the port `{port}`: give a number from 1 to 65535"))?;
        options.players.insert(self.is_first.into(), other);
        Remote::open(source, &options)
    }
}

pub fn panels<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    Panel::top("opponent").frame(theme::panel()).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            opponent(window, ui);
            if window.opponent == Opponent::Peer {
                ui.separator();
                peer_form(window, ui);
            }
        });
    });
    if let Session::Remote(remote) = &window.session {
        super::bottom("link", ui, |ui| strip::show(&remote.peer, ui));
    }
}

fn opponent<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    ui.label(theme::heading("Against"));
    let before = window.opponent;
    ui.selectable_value(&mut window.opponent, Opponent::Bot, "A bot");
    ui.selectable_value(&mut window.opponent, Opponent::Person, "A second player");
    ui.selectable_value(&mut window.opponent, Opponent::Peer, "A peer over UDP");
    if window.opponent != before {
        window.hand_over_to_a_bot();
        window.start_afresh();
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
    window.start_afresh();
    if !is_open {
        window.attempt(|it| {
            it.session = Session::Remote(Box::new(it.peer_form.connect(&it.source)?));
            Ok(())
        });
    }
}
