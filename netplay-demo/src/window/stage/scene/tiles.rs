//! The level as the camera sees it, drawn once in squares and kept while they are near the screen.

use std::collections::BTreeMap;

use eframe::egui::Color32;

use super::picture::{Picture, Viewport};
use super::raster;
use super::terrain::{Face, Terrain};
use crate::window::space::xyz;

/// A tile's side in pixels.
const SIDE: usize = 64;
/// How many tiles beyond the screen are kept.
const MARGIN: i32 = 6;

#[derive(Default)]
pub struct Tiles {
    scale: f32,
    tiles: BTreeMap<[i32; 2], Picture>,
}

impl Tiles {
    pub fn picture(&mut self, terrain: &Terrain, viewport: Viewport) -> Picture {
        let Viewport { corner, size, scale } = viewport;
        let [columns, rows] = [0, 1].map(|axis| {
            let tile = |pixel: i32| pixel.div_euclid(SIDE as i32);
            tile(corner[axis])..tile(corner[axis] + size[axis] as i32 - 1) + 1
        });
        let is_near = |[x, y]: [i32; 2]| {
            (columns.start - MARGIN..columns.end + MARGIN).contains(&x)
                && (rows.start - MARGIN..rows.end + MARGIN).contains(&y)
        };
        let is_same_scale = std::mem::replace(&mut self.scale, scale) == scale;
        self.tiles.retain(|&place, _| is_same_scale && is_near(place));

        let (mut picture, mut in_view) = (Picture::new(viewport), None);
        for place in rows.flat_map(|y| columns.clone().map(move |x| [x, y])) {
            picture.paste(self.tiles.entry(place).or_insert_with(|| {
                let faces = in_view.get_or_insert_with(|| {
                    let extent = viewport.extent().expand(SIDE as f32 / scale);
                    Vec::from_iter(terrain.faces.iter().filter(|it| it.extent.intersects(extent)))
                });
                let corner = place.map(|it| it * SIDE as i32);
                draw(terrain, faces, Viewport { corner, size: [SIDE; 2], scale })
            }));
        }
        picture
    }
}

/// Takes four samples for each pixel, which smooths the edges.
fn draw(terrain: &Terrain, faces: &[&Face], viewport: Viewport) -> Picture {
    const FINE: usize = 2 * SIDE;
    let (extent, mut samples) = (viewport.extent(), vec![(f32::INFINITY, usize::MAX); FINE * FINE]);
    for (index, face) in faces.iter().enumerate().filter(|it| it.1.extent.intersects(extent)) {
        let corners = face.corners.map(|it| viewport.project(it));
        let corners = corners.map(|it| xyz(it.x * 2.0, it.y * 2.0, it.z));
        raster::scan(corners, [FINE; 2], |column, row, depth| {
            let sample = &mut samples[row * FINE + column];
            if depth < sample.0 {
                *sample = (depth, index);
            }
        });
    }
    let fine = Viewport {
        corner: viewport.corner.map(|it| it * 2),
        size: [FINE; 2],
        scale: viewport.scale * 2.0,
    };
    let sample = |(column, row): (usize, usize)| samples[row * FINE + column];
    let shade = |place: (usize, usize)| {
        let (depth, face) = sample(place);
        faces.get(face).map_or(Color32::TRANSPARENT, |face| {
            terrain.shade(face, fine.world(place.0, place.1, depth), 1.0 / viewport.scale)
        })
    };
    let mut picture = Picture::new(viewport);
    for index in 0..SIDE * SIDE {
        let (x, y) = (index % SIDE * 2, index / SIDE * 2);
        let (first, (depth, face)) = (shade((x, y)), sample((x, y)));
        (picture.colours[index], picture.depths[index]) = (first, depth);
        let others = [(x + 1, y), (x, y + 1), (x + 1, y + 1)];
        if others.iter().any(|&it| sample(it).1 != face) {
            for (other, count) in others.into_iter().zip([2.0, 3.0, 4.0]) {
                picture.blend(index, shade(other), 1.0 / count);
            }
        }
    }
    picture
}
