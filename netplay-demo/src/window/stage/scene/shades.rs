//! The colours of faces that are seen through the cutaway, kept since shading is slow.

use eframe::egui::Color32;

use super::picture::Viewport;
use super::terrain::Terrain;

#[derive(Clone, Copy)]
struct Shade {
    pixel: [i32; 2],
    face: usize,
    colour: Color32,
}

/// A square cache, indexed by pixel position modulo its size, so that entries stay put as the view
/// scrolls.
#[derive(Default)]
pub struct Shades {
    scale: f32,
    side: usize,
    shades: Vec<Option<Shade>>,
}

impl Shades {
    /// Makes room for a viewport, and forgets what was shaded at another scale.
    pub fn fit(&mut self, viewport: Viewport) {
        let side = viewport.size[0].max(viewport.size[1]).next_multiple_of(128);
        if side > self.side || viewport.scale != self.scale {
            *self = Self { scale: viewport.scale, side, shades: vec![None; side * side] };
        }
    }

    /// The colour of one of the terrain's faces, which is at `depth` in a pixel.
    pub fn get(
        &mut self,
        terrain: &Terrain,
        viewport: Viewport,
        [x, y]: [usize; 2],
        (depth, face): (f32, usize),
    ) -> Color32 {
        let pixel = [viewport.corner[0] + x as i32, viewport.corner[1] + y as i32];
        let [column, row] = pixel.map(|it| it.rem_euclid(self.side as i32) as usize);
        let kept = &mut self.shades[row * self.side + column];
        kept.take_if(|it| it.pixel != pixel || it.face != face);
        let shade = kept.get_or_insert_with(|| {
            let at = viewport.world(x, y, depth);
            Shade {
                pixel,
                face,
                colour: terrain.shade(&terrain.faces[face], at, 1.0 / viewport.scale),
            }
        });
        shade.colour
    }
}
