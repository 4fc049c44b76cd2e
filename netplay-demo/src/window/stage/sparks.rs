//! Draws cues and messages. A word in the tag picks the style, and any other tag gets a ring.

use eframe::egui::{Align2, Color32, Pos2, Stroke, Vec2, vec2};
use rollgas::math::Num;
use rollgas::{ActorId, Game, View};

use super::canvas::Canvas;
use super::labels;
use crate::window::sessions::{Spark, Sparks};
use crate::window::theme;

#[derive(Clone, Copy, PartialEq)]
enum SparkStyle {
    /// A hit spark, with its size in metres. It also flashes its target.
    Hit(f32),
    Burst(Color32, f32),
    /// A line from the cue's source.
    Tracer,
    /// A muzzle flash in front of the cue's target.
    Muzzle,
    /// A ring, unless an isometric figure shows the movement itself.
    Motion,
    Ring,
}

/// Styles by keyword. A tag gets the first whose keyword it contains.
const STYLES: [(&str, SparkStyle); 16] = [
    ("Block", SparkStyle::Burst(theme::BLUE, 0.4)),
    ("Parry", SparkStyle::Burst(Color32::WHITE, 0.8)),
    ("Tech", SparkStyle::Burst(Color32::WHITE, 0.6)),
    ("Shot", SparkStyle::Muzzle),
    ("Explosion", SparkStyle::Burst(theme::ORANGE, 3.0)),
    ("Slam", SparkStyle::Burst(theme::ORANGE, 1.6)),
    ("Super", SparkStyle::Burst(theme::VIOLET, 1.8)),
    ("Counter", SparkStyle::Burst(theme::RED, 0.9)),
    ("Impact", SparkStyle::Tracer),
    ("Critical", SparkStyle::Hit(1.0)),
    ("Heavy", SparkStyle::Hit(0.75)),
    ("Hit", SparkStyle::Hit(0.5)),
    ("Hurt", SparkStyle::Hit(0.8)),
    ("Swing", SparkStyle::Motion),
    ("Roll", SparkStyle::Motion),
    ("Stagger", SparkStyle::Motion),
];

fn style<G: Game>(view: View<'_, G>, spark: &Spark) -> SparkStyle {
    let tag = view.catalog().name(spark.tag);
    STYLES.iter().find(|it| tag.contains(it.0)).map_or(SparkStyle::Ring, |it| it.1)
}

/// An animation's progress, from 0 to 1 over `seconds` from `since`. `None` once it is over.
fn progress<G: Game>(view: View<'_, G>, since: rollgas::Frame, seconds: f32) -> Option<f32> {
    let frames = view.frame().0.saturating_sub(since.0) as f32;
    Some(frames / view.catalog().ticks_per_second().0 as f32 / seconds).filter(|&it| it < 1.0)
}

/// The strength of an actor's white hit flash, from 0 to 1.
pub fn flash<G: Game>(view: View<'_, G>, sparks: &Sparks, actor: ActorId) -> f32 {
    let own = sparks.iter().filter(|it| it.target == actor && it.cancelled.is_none());
    let hits = own.filter(|it| !it.is_message && matches!(style(view, it), SparkStyle::Hit(_)));
    hits.filter_map(|it| progress(view, it.frame, 0.15))
        .fold(0.0, |most, it| most.max(0.8 - it * 0.8))
}

pub fn paint<G: Game>(canvas: &Canvas, view: View<'_, G>, sparks: &Sparks) {
    let live = sparks.iter().filter(|it| it.cancelled.is_none());
    if let Some(spark) = live.filter(|it| it.target == ActorId::GAME).last() {
        announce(canvas, view, spark);
    }
    for spark in sparks.iter() {
        let Some(at) = spark.at.map(|at| canvas.place(at)) else { continue };
        if let Some(frame) = spark.cancelled {
            cross(canvas, at, progress(view, frame, 0.5).map_or(0.0, |it| 1.0 - it * it));
        } else if spark.is_message {
            amount(canvas, view, sparks, spark, at);
        } else if let Some(progress) = progress(view, spark.frame, 0.33) {
            cue(canvas, view, spark, at, progress);
        }
    }
}

fn announce<G: Game>(canvas: &Canvas, view: View<'_, G>, spark: &Spark) {
    let Some(progress) = progress(view, spark.frame, 1.0) else { return };
    let text = labels::words(view.catalog().name(spark.tag)).to_uppercase();
    let at = canvas.rect.lerp_inside([0.5, 0.42]);
    canvas.text(
        at,
        Align2::CENTER_CENTER,
        &text,
        52.0,
        theme::GOLD.gamma_multiply(1.0 - progress.powi(4)),
    );
}

fn cross(canvas: &Canvas, at: Pos2, strength: f32) {
    for way in [vec2(6.0, 6.0), vec2(6.0, -6.0)] {
        canvas
            .painter
            .line_segment([at - way, at + way], (2.5, theme::RED.gamma_multiply(strength)));
    }
}

/// A target's latest message shows the sum of its recent ones, so that a burst is one number.
fn amount<G: Game>(canvas: &Canvas, view: View<'_, G>, sparks: &Sparks, spark: &Spark, at: Pos2) {
    let Some(progress) = progress(view, spark.frame, 0.7) else { return };
    let alike = sparks.iter().filter(|it| {
        (it.tag, it.target, it.is_message, it.cancelled) == (spark.tag, spark.target, true, None)
    });
    let (sum, latest) =
        alike.fold((Num::ZERO, spark.id), |(sum, _), it| (sum + it.magnitude, it.id));
    if latest == spark.id && sum != Num::ZERO {
        let colour = theme::GOLD.gamma_multiply(1.0 - progress * progress);
        let at = at + vec2(16.0, -16.0 * progress);
        canvas.text(at, Align2::LEFT_CENTER, &sum.round().to_string(), 18.0, colour);
    }
}

fn cue<G: Game>(canvas: &Canvas, view: View<'_, G>, spark: &Spark, at: Pos2, progress: f32) {
    let (fade, spread) = (1.0 - progress, 1.0 - (1.0 - progress).powi(3));
    let burst = |colour: Color32, metres: f32| {
        let size = metres * canvas.scale;
        canvas.glow(at, size * (0.6 + 0.4 * spread), colour.gamma_multiply(fade * 0.75));
        canvas.glow(at, size * 0.35 * fade, Color32::WHITE);
        for ray in (0..9u8).map(f32::from) {
            // The angle depends on the frame and not the id, so that both peers draw the same rays.
            let way =
                Vec2::angled(ray * 2.4 + (spark.frame.0 % 7) as f32) * size * (1.0 - ray * 0.05);
            let ends = [at + way * spread * 0.85, at + way * (0.35 + 0.65 * spread)];
            canvas
                .painter
                .line_segment(ends, ((size * 0.05).clamp(1.0, 3.5), colour.gamma_multiply(fade)));
        }
    };
    match style(view, spark) {
        SparkStyle::Hit(size) => burst(theme::GOLD, size),
        SparkStyle::Burst(colour, size) => burst(colour, size),
        SparkStyle::Tracer => {
            let from = spark.from.map_or(at, |from| canvas.place(from));
            canvas
                .painter
                .line_segment([from, at], (1.5, theme::GOLD.gamma_multiply(fade.powi(3))));
            canvas.glow(at, 8.0, theme::GOLD.gamma_multiply(fade));
        }
        SparkStyle::Muzzle => {
            let Some(body) = view.actor(spark.target).and_then(|it| it.body()) else { return };
            let radius = canvas.length(body.radius).max(7.0);
            let at = at + Vec2::angled(canvas.angle(body.facing)) * radius * 2.3;
            canvas.glow(at, radius * 1.3, theme::GOLD.gamma_multiply(fade.powi(4)));
        }
        SparkStyle::Motion if canvas.isometric.is_some() => {}
        SparkStyle::Motion | SparkStyle::Ring => {
            let (radius, colour) =
                (canvas.scale * (0.45 + 0.3 * spread), theme::TEXT.gamma_multiply(fade * 0.7));
            canvas.painter.circle_stroke(at, radius, Stroke::new(1.5, colour));
            let name = labels::words(view.catalog().name(spark.tag));
            canvas.text(at + vec2(0.0, radius), Align2::CENTER_TOP, &name, 12.0, colour);
        }
    }
}
