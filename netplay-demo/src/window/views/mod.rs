//! The panels: a file for each view, and for each part that views share.

mod frame_meter;
mod inspector;
mod legend;
mod play;
mod replay;
mod rollback;
mod rollback_graph;
mod top_bar;
mod training;

use eframe::egui::{self, CentralPanel, Panel, Rect, RichText, ScrollArea, Ui};
use rollgas::netplay::Ending;
use rollgas::{Game, Limit, Player};

use super::controls::KEYS;
use super::sessions::{Peer, Session};
use super::stage::{AbilityBar, Stage, StageInput};
use super::{IS_IN_PAGE, Tab, Window, theme};

pub(super) fn show<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    Panel::top("top").frame(theme::panel()).show(ui, |ui| top_bar::show(window, ui));
    if !window.people().is_empty() {
        bottom("legend", ui, |ui| legend::show(window, ui));
    }
    if window.inspecting {
        let panel = Panel::right("inspector").frame(theme::panel()).default_size(350.0);
        panel.size_range(280.0..=460.0).show(ui, |ui| inspector::show(window, ui));
    }
    match window.tab {
        Tab::Play => play::panels(window, ui),
        Tab::Rollback => rollback::panels(window, ui),
        Tab::Training => training::panels(window, ui),
        Tab::Replay => replay::panels(window, ui),
    }
    notice(window, ui);
    troubles(window, ui);
    CentralPanel::no_frame().show(ui, |ui| {
        ui.painter().rect_filled(ui.max_rect(), 0, theme::INK);
        let mouse = centre(window, ui);
        window.controls.pointer = mouse.pointer;
        if mouse.picked.is_some() {
            (window.inspecting, window.inspected) = (true, mouse.picked);
        }
    });
}

fn bottom(id: &'static str, ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    Panel::bottom(id).frame(theme::panel()).resizable(false).show(ui, contents);
}

fn centre<G: Game>(window: &Window<G>, ui: &mut Ui) -> StageInput {
    let rect = ui.max_rect();
    match (&window.session, window.session.history()) {
        (Session::Pair(pair), _) => rollback::both_peers(window, pair, ui),
        (Session::Remote(remote), _) => peer_stage(window, &remote.peer, ui, rect),
        (_, Some(history)) => {
            let (sim, own) = (history.simulation(), window.people().first().copied());
            let is_agreed = history.ending.is_none_or(|it| it == Ending::Agreed);
            let result = sim.view().result().filter(|_| is_agreed);
            let bars = &ability_bars(window, &window.people());
            Stage { sim, sparks: &history.sparks, own, result, overlays: window.overlays, bars }
                .show(ui, rect)
        }
        (_, None) => {
            let hint = match window.tab {
                Tab::Replay if IS_IN_PAGE => "Open a replay, or drop one here.",
                Tab::Play if IS_IN_PAGE => "No match. Choose an opponent above, or create a room.",
                Tab::Replay => "Give a replay's path below.",
                Tab::Play => "No match yet. To play over UDP, both sides fill in the line above.",
                _ => "No match.",
            };
            ui.centered_and_justified(|ui| ui.label(theme::faint(hint).size(17.0)));
            StageInput::default()
        }
    }
}

fn peer_stage<G: Game>(window: &Window<G>, peer: &Peer<G>, ui: &mut Ui, rect: Rect) -> StageInput {
    let stage = Stage {
        sim: peer.simulation(),
        sparks: &peer.sparks,
        own: peer.netplay().local_players().first().copied(),
        result: peer.netplay().result(),
        overlays: window.overlays,
        bars: &ability_bars(window, peer.netplay().local_players()),
    };
    stage.show(ui, rect)
}

/// A bar for each of `players` that a person here has. A stage with none shows its first player's.
fn ability_bars<G: Game>(window: &Window<G>, players: &[Player]) -> Vec<AbilityBar> {
    let people = window.people();
    let bar = |player| AbilityBar {
        player,
        keys: people.iter().position(|&it| it == player).and_then(|seat| KEYS.get(seat)),
        open: window.tooltip.filter(|_| player == window.first_person()),
    };
    let bars: Vec<_> = players.iter().filter(|it| people.contains(it)).map(|&it| bar(it)).collect();
    if bars.is_empty() { vec![bar(players.first().copied().unwrap_or_default())] } else { bars }
}

fn notice<G: Game>(window: &mut Window<G>, ui: &mut Ui) {
    let (text, colour) = match &window.notice {
        Some(Ok(message)) => (RichText::new(message), theme::GREEN),
        Some(Err(error)) => (RichText::new(error.trim_end()).monospace(), theme::RED),
        None => return,
    };
    let frame = theme::panel().fill(theme::PANEL.lerp_to_gamma(colour, 0.16));
    Panel::top("notice").frame(frame).show(ui, |ui| {
        ui.horizontal_top(|ui| {
            if ui.button("Dismiss").clicked() {
                window.notice = None;
            }
            let area = ScrollArea::vertical().min_scrolled_height(170.0).max_height(170.0);
            area.show(ui, |ui| ui.add(egui::Label::new(text).wrap().selectable(true)));
        });
    });
}

/// What has gone wrong in a match: tables that filled, a recording that stopped, or a bad ending.
fn troubles<G: Game>(window: &Window<G>, ui: &mut Ui) {
    let full = window.session.history().into_iter().flat_map(|it| &it.full_tables);
    let mut lines: Vec<_> = full
        .map(|table| match table {
            Limit::Values => {
                "A request was refused, as it carried more than 16 numbers.".to_owned()
            }
            _ => format!("A table is full: raise limits.{}.", table.name()),
        })
        .collect();
    if let Session::Remote(remote) = &window.session {
        lines.extend(remote.record_error());
    }
    let ending = window.session.history().and_then(|it| it.ending);
    let ending = ending.filter(|it| !matches!(it, Ending::Agreed | Ending::NoResult));
    lines.extend(ending.map(|it| format!("Nobody wins: {it}.")));
    if !lines.is_empty() {
        let text = RichText::new(lines.join(" ")).color(theme::GOLD);
        Panel::top("troubles").frame(theme::panel()).show(ui, |ui| ui.label(text));
    }
}

/// A coloured square, and what it stands for.
fn colour_key(ui: &mut Ui, colour: egui::Color32, meaning: &str) {
    ui.label(RichText::new("■").monospace().color(colour));
    ui.add_space(-4.0);
    ui.label(theme::faint(meaning).small());
}
