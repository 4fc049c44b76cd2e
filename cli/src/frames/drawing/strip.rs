//! One move as rows of SVG cells, with a cell for each run of frames that look the same.

use rollgas::math::{Angle, Num};
use rollgas::views::{BoxKind, Shape};

use super::outline::{Bounds, Outline, millimetres};
use crate::frames::trace::{Pose, Trace};

/// The drawing's width in pixels.
pub(super) const WIDTH: i64 = 1200;
const LARGEST_CELL: [i64; 2] = [380, 240];
/// It leaves room for a caption.
const NARROWEST_CELL: i64 = 110;
const MILLIMETRES_IN_A_PIXEL: i64 = 16;
const MARGIN_MILLIMETRES: i64 = 150;
const CAPTION_HEIGHT: i64 = 34;
const SPACING: i64 = 8;

/// What a shape is. Later ones are drawn over earlier ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layer {
    Push,
    Hurt,
    Throw,
    Projectile,
    Hit,
}

impl Layer {
    pub const ALL: [Self; 5] = [Self::Hurt, Self::Push, Self::Throw, Self::Hit, Self::Projectile];

    /// The layer's name and its colour. The colours stay apart for colour-blind readers.
    pub fn key(self) -> (&'static str, &'static str) {
        match self {
            Self::Push => ("pushbox", "#777777"),
            Self::Hurt => ("hurtbox", "#0072b2"),
            Self::Throw => ("throwbox", "#009e73"),
            Self::Projectile => ("projectile", "#cc79a7"),
            Self::Hit => ("hitbox", "#d55e00"),
        }
    }
}

struct Cell<'a> {
    frames: [u32; 2],
    shapes: Vec<(Layer, Outline)>,
    invulnerable: Vec<&'a str>,
    /// How far forward the attacker has gone by the last frame, in millimetres.
    moved: i64,
}

/// SVG elements that start at the origin, and the pixels that they take downward.
pub(super) struct Strip {
    pub elements: String,
    pub height: i64,
}

fn shapes(pose: &Pose) -> Vec<(Layer, Outline)> {
    let layer = |kind| match kind {
        BoxKind::Push => Layer::Push,
        BoxKind::Throw => Layer::Throw,
        _ => Layer::Hurt,
    };
    let outline = |(layer, shape): (Layer, Shape)| Some((layer, Outline::of(shape, pose.feet)?));
    let mut shapes: Vec<_> = (pose.boxes.iter().map(|&(kind, shape)| (layer(kind), shape)))
        .chain(pose.projectiles.iter().map(|&it| (Layer::Projectile, it)))
        .chain(pose.hitboxes.iter().map(|&it| (Layer::Hit, it)))
        .filter_map(outline)
        .collect();
    shapes.sort_by_key(|it| it.0);
    shapes
}

/// What every cell shows: the floor, the boxes, and projectiles where they first appear.
fn viewport(frames: &[Vec<(Layer, Outline)>]) -> Bounds {
    let flies = |it: &&(Layer, Outline)| it.0 == Layer::Projectile;
    let launch = frames.iter().find(|it| it.iter().any(|it| flies(&it)));
    let shown = frames.iter().flatten().filter(|it| !flies(it)).chain(launch.into_iter().flatten());
    shown.fold(Bounds::at([0, 0]), |all, it| all.with(it.1.bounds())).grown(MARGIN_MILLIMETRES)
}

fn cells(trace: &Trace, frames: Vec<Vec<(Layer, Outline)>>, viewport: Bounds) -> Vec<Cell<'_>> {
    let mut cells: Vec<Cell<'_>> = Vec::new();
    for ((mut shapes, pose), frame) in frames.into_iter().zip(&trace.poses).zip(1..) {
        shapes.retain(|it| it.1.bounds().meets(viewport));
        let runs = trace.invulnerable.iter();
        let runs = runs.filter(|it| (it.frames[0]..=it.frames[1]).contains(&frame));
        let invulnerable: Vec<_> = runs.map(|it| it.to.as_str()).collect();
        let moved = millimetres(pose.feet.x);
        match cells.last_mut() {
            Some(last) if last.shapes == shapes && last.invulnerable == invulnerable => {
                (last.frames[1], last.moved) = (frame, moved);
            }
            _ => cells.push(Cell { frames: [frame; 2], shapes, invulnerable, moved }),
        }
    }
    cells
}

impl Strip {
    pub fn of(trace: &Trace) -> Self {
        let frames: Vec<_> = trace.poses.iter().map(shapes).collect();
        let viewport = viewport(&frames);
        let size = viewport.size();
        let scale = (0..2).map(|it| size[it] / LARGEST_CELL[it] + 1);
        let scale = scale.fold(MILLIMETRES_IN_A_PIXEL, i64::max);
        let (width, height) = ((size[0] / scale).max(NARROWEST_CELL), size[1] / scale);
        let [across, down] = [width + SPACING, height + CAPTION_HEIGHT + SPACING];
        let columns = WIDTH / across;
        let left = viewport.low[0] - (width * scale - size[0]) / 2;

        let mut strip = Self { elements: String::new(), height: 0 };
        for (cell, index) in cells(trace, frames, viewport).iter().zip(0..) {
            let (x, y) = (index % columns * across, index / columns * down);
            let [top, right] = [-viewport.high[1], left + width * scale];
            let shapes: String = cell.shapes.iter().map(|&it| shape(it, scale)).collect();
            // Each inner `svg` clips: a projectile that leaves, and a caption that is too long.
            strip.elements += &format!(
                "<svg x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{down}\">\n\
                 <rect width=\"{width}\" height=\"{height}\" fill=\"#f4f4f4\"/>\n\
                 <svg width=\"{width}\" height=\"{height}\" viewBox=\"{left} {top} {} {}\">\n\
                 <path d=\"M{left} 0H{right}\" stroke=\"#000\" stroke-width=\"{scale}\"/>\n\
                 {shapes}</svg>\n{}</svg>\n",
                width * scale,
                height * scale,
                cell.caption(height),
            );
            strip.height = y + down;
        }
        strip
    }
}

impl Cell<'_> {
    fn caption(&self, top: i64) -> String {
        let [first, last] = self.frames;
        let mut frames = if first == last { first.to_string() } else { format!("{first}-{last}") };
        let centimetres = (self.moved + 5 * self.moved.signum()) / 10;
        if centimetres != 0 {
            frames += &format!(", at {} m", Num::ratio(centimetres as i32, 100));
        }
        let mut caption = format!("<text y=\"{}\">{frames}</text>\n", top + 14);
        if !self.invulnerable.is_empty() {
            let kinds = super::escaped(&self.invulnerable.join(", "));
            caption += &format!("<text y=\"{}\">invuln. {kinds}</text>\n", top + 28);
        }
        caption
    }
}

/// An element in millimetres. SVG's y points down.
fn shape((layer, outline): (Layer, Outline), pixel: i64) -> String {
    let (name, colour) = layer.key();
    let geometry = match outline {
        Outline::Rectangle(bounds) => {
            let [width, height] = bounds.size();
            let (x, y) = (bounds.low[0], -bounds.high[1]);
            format!("x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"")
        }
        // A rounded rectangle along x, turned about its first end.
        Outline::Capsule { from, to, radius } => {
            let [along, up] = [0, 1].map(|it| to[it] - from[it]);
            let length = (along * along + up * up).isqrt();
            let [along, up] = [along, up].map(|it| Num::ratio(it as i32, 1000));
            let turn = Angle::atan2(-up, along).signed_degrees().round();
            format!(
                "transform=\"translate({} {}) rotate({turn})\" x=\"-{radius}\" y=\"-{radius}\" \
                 width=\"{}\" height=\"{}\" rx=\"{radius}\"",
                from[0],
                -from[1],
                length + 2 * radius,
                2 * radius,
            )
        }
    };
    let (opacity, dashes) = match layer {
        Layer::Push => ("0", format!(" stroke-dasharray=\"{}\"", 4 * pixel)),
        _ => ("0.3", String::new()),
    };
    format!(
        "<rect class=\"{name}\" {geometry} fill=\"{colour}\" fill-opacity=\"{opacity}\" \
         stroke=\"{colour}\" stroke-width=\"{}\"{dashes}/>\n",
        pixel * 3 / 2,
    )
}
