//! One peer's last few seconds: each rollback's depth, its waits and its cancelled cues.

use eframe::egui::{Align2, FontId, Rect, RichText, Sense, Stroke, Ui, pos2, vec2};
use rollgas::{Game, Player};

use super::colour_key;
use crate::window::sessions::Peer;
use crate::window::theme;

const HEIGHT: f32 = 76.0;
/// Room for the scale on the left, and for the marks on top.
const GUTTER: f32 = 16.0;

pub fn show<G: Game>(peer: &Peer<G>, ui: &mut Ui) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.horizontal(|ui| status(peer, ui));
    plot(peer, ui);
    let stats = peer.netplay().stats();
    ui.horizontal(|ui| {
        colour_key(ui, theme::BLUE, &format!("Rollbacks, by depth: {}", stats.rollbacks()));
        colour_key(ui, theme::GOLD, &format!("Waits: {}", stats.stalls));
        colour_key(ui, theme::RED, &format!("Cancelled cues: {}", peer.cancelled_cues));
    });
}

fn status<G: Game>(peer: &Peer<G>, ui: &mut Ui) {
    let mut players = (0..peer.simulation().setup().player_count()).map(Player);
    let link = players.find_map(|player| peer.netplay().peer_stats(player));
    let (text, colour) = match link {
        _ if peer.desync => ("Desync".to_owned(), theme::RED),
        _ if !peer.connected => ("Waiting for the other peer".to_owned(), theme::GOLD),
        Some(link) => (format!("Checksums agree on {} frames", link.frames_compared), theme::GREEN),
        None => ("Alone".to_owned(), theme::FAINT),
    };
    ui.label(RichText::new(text).small().color(colour));
    if let Some(ping) = link.and_then(|it| it.ping) {
        ui.label(theme::faint(format!("ping {} ms", ping.as_millis())).small());
    }
    if let Some(last_event) = &peer.last_event {
        ui.label(theme::faint(last_event).small());
    }
}

fn plot<G: Game>(peer: &Peer<G>, ui: &mut Ui) {
    let (response, painter) =
        ui.allocate_painter(vec2(ui.available_width(), HEIGHT), Sense::hover());
    painter.rect_filled(response.rect, 4, theme::INK);
    let area = Rect::from_min_max(
        response.rect.min + vec2(GUTTER + 4.0, GUTTER),
        response.rect.max - vec2(6.0, 8.0),
    );
    let top = peer.ticks.iter().map(|tick| tick.depth).fold(8, u64::max);
    let level = |depth: u64| area.bottom() - area.height() * depth as f32 / top as f32;
    for depth in [0, top / 2, top] {
        painter.hline(area.x_range(), level(depth), Stroke::new(1.0, theme::RAISED));
        let at = pos2(area.left() - 5.0, level(depth));
        painter.text(at, Align2::RIGHT_CENTER, depth, FontId::monospace(10.0), theme::FAINT);
    }
    let step = area.width() / Peer::<G>::HISTORY as f32;
    for (age, tick) in peer.ticks.iter().rev().enumerate() {
        let right = area.right() - step * age as f32;
        let column = |top, bottom| Rect::from_x_y_ranges(right - step..=right, top..=bottom);
        if tick.depth > 0 {
            painter.rect_filled(column(level(tick.depth), area.bottom()), 0, theme::BLUE);
        }
        if tick.stalled {
            painter.rect_filled(column(area.bottom() + 1.0, area.bottom() + 5.0), 0, theme::GOLD);
        }
        if tick.cancelled_a_cue {
            let at = pos2(right - step / 2.0, area.top() - GUTTER / 2.0);
            for way in [vec2(3.5, 3.5), vec2(3.5, -3.5)] {
                painter.line_segment([at - way, at + way], (2.0, theme::RED));
            }
        }
    }
}
