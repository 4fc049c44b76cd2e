//! The match's part of the HUD: clock, phase, scores, kill feed and result.

use eframe::egui::{Align2, Color32, Rect, vec2};
use rollgas::{Game, MatchResult, Team, View};

use super::canvas::Canvas;
use super::{Stage, actors, hud, labels};
use crate::window::theme;

const FEED_SECONDS: u32 = 6;

pub fn paint<G: Game>(canvas: &Canvas, stage: &Stage<'_, G>) {
    let view = stage.view();
    clock(canvas, view);
    scores(canvas, view);
    kill_feed(canvas, view);
    if let Some(result) = stage.result {
        announce(canvas, view, result);
    }
}

fn clock<G: Game>(canvas: &Canvas, view: View<'_, G>) {
    let top = canvas.rect.center_top();
    let left = view.time_left().or(view.phases().filter_map(|it| it.remaining).last());
    if let Some(left) = left {
        let text = match left.0.div_ceil(view.catalog().ticks_per_second().0) {
            seconds @ ..100 => seconds.to_string(),
            seconds => format!("{}:{:02}", seconds / 60, seconds % 60),
        };
        canvas.text(
            top + vec2(0.0, 24.0) * canvas.zoom,
            Align2::CENTER_CENTER,
            &text,
            30.0,
            theme::TEXT,
        );
    }
    if let Some(phase) = view.phases().last() {
        let tag = view.catalog().name(phase.tag);
        let parts = tag.split_once('.').map_or(tag, |it| it.1).split('.').map(labels::words);
        let mut text = parts.collect::<Vec<_>>().join(": ").to_uppercase();
        if let Some(own) = phase.remaining.filter(|_| view.time_left().is_some()) {
            text += &format!(" {}", own.0.div_ceil(view.catalog().ticks_per_second().0));
        }
        canvas.text(
            top + vec2(0.0, 50.0) * canvas.zoom,
            Align2::CENTER_CENTER,
            &text,
            11.0,
            theme::FAINT,
        );
    }
}

/// Draws the scores outward from the clock, alternating left and right.
fn scores<G: Game>(canvas: &Canvas, view: View<'_, G>) {
    let mode = view.mode().and_then(|it| view.catalog().rules().modes.get(view.catalog().name(it)));
    let is_unscored = mode.is_some_and(|it| it.kill_score == Some(0) && it.score_limit.is_none());
    if is_unscored && view.scores().all(|it| it.1 == 0) {
        return;
    }
    let seated = view.actors().filter(|it| it.life().is_some_and(|life| life.seat.is_some()));
    let teams = seated.filter_map(|it| it.team()).chain(view.scores().map(|it| it.0));
    let teams: std::collections::BTreeSet<Team> = teams.collect();
    for (index, team) in (0..8u8).zip(teams) {
        let points = view.scores().find(|it| it.0 == team).map_or(0, |it| it.1);
        let aside = (46.0 + 32.0 * f32::from(index / 2)) * if index % 2 == 0 { -1.0 } else { 1.0 };
        let at = canvas.rect.center_top() + vec2(aside, 25.0) * canvas.zoom;
        canvas.text(
            at,
            Align2::CENTER_CENTER,
            &points.to_string(),
            20.0,
            actors::team_colour(team),
        );
    }
}

fn kill_feed<G: Game>(canvas: &Canvas, view: View<'_, G>) {
    let shown = FEED_SECONDS * view.catalog().ticks_per_second().0;
    let inner = canvas.rect.shrink(12.0 * canvas.zoom);
    // The feed starts below the second player's bars.
    let (mut at, align, step) = match hud::is_versus(view) {
        true => (inner.right_bottom(), Align2::RIGHT_BOTTOM, -18.0),
        false => (inner.right_top(), Align2::RIGHT_TOP, 18.0),
    };
    for kill in view.kill_feed().rev().filter(|it| it.frame.0 + shown > view.frame().0).take(4) {
        let named = |actor| (labels::name(view, actor), actors::colour_of(view, actor));
        let mut parts = vec![named(kill.victim)];
        match kill.killer.filter(|&killer| killer != kill.victim) {
            Some(killer) => parts.extend([(" → ".to_owned(), theme::FAINT), named(killer)]),
            None => parts.insert(0, (" fell".to_owned(), theme::FAINT)),
        }
        parts.iter().fold(at.x, |x, (text, colour)| {
            canvas.text([x, at.y].into(), align, text, 13.0, *colour).left()
        });
        at.y += step * canvas.zoom;
    }
}

fn announce<G: Game>(canvas: &Canvas, view: View<'_, G>, result: MatchResult) {
    let (text, colour) = match result {
        MatchResult::Won(team) => {
            let mut members = view.actors().filter(|it| it.team() == Some(team));
            let winner = match (members.next(), members.next()) {
                (Some(only), None) => labels::name(view, only.id()),
                _ => format!("Team {team}"),
            };
            (format!("{winner} wins"), actors::team_colour(team))
        }
        _ => ("Draw".to_owned(), theme::TEXT),
    };
    let size = vec2(canvas.rect.width(), 60.0 * canvas.zoom);
    let band = Rect::from_center_size(canvas.rect.lerp_inside([0.5, 0.27]), size);
    canvas.painter.rect_filled(band, 0, Color32::from_black_alpha(190));
    canvas.text(band.center(), Align2::CENTER_CENTER, &text, 40.0, colour);
}
