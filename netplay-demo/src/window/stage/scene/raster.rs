//! Finds the pixels that a triangle covers.

use std::ops::Range;

use eframe::egui::Rect;

use crate::window::space::Point;

/// The pixels of a row or a column whose centres lie between two edges.
pub fn between(from: f32, to: f32, size: usize) -> Range<usize> {
    let first = |edge: f32| ((edge - 0.5).ceil() as usize).min(size);
    first(from)..first(to)
}

/// The rectangle round some points, by their x and y.
pub fn bounds(points: impl IntoIterator<Item = Point>) -> Rect {
    points.into_iter().fold(Rect::NOTHING, |rect, it| rect | Rect::from_pos(it.xy().to_pos2()))
}

/// Visits the column, row and depth of each pixel in a triangle, whose x and y are in pixels.
/// Triangles that share an edge leave no gap, and share no pixel.
pub fn scan(
    mut corners: [Point; 3],
    [width, height]: [usize; 2],
    mut visit: impl FnMut(usize, usize, f32),
) {
    corners.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
    let [top, middle, bottom] = corners;
    let normal = (middle - top).cross(bottom - top);
    if normal.z == 0.0 {
        return;
    }
    let (by_column, by_row) = (-normal.x / normal.z, -normal.y / normal.z);
    for row in between(top.y, bottom.y, height) {
        let y = row as f32 + 0.5;
        let edge = |a: Point, b: Point| a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y);
        let long = edge(top, bottom);
        let short = if y < middle.y { edge(top, middle) } else { edge(middle, bottom) };
        let start = top.z + by_row * (y - top.y) + by_column * (0.5 - top.x);
        for column in between(long.min(short), long.max(short), width) {
            visit(column, row, start + by_column * column as f32);
        }
    }
}
