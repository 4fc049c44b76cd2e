//! How each surface looks. A word in its tag picks the colour and the pattern.

use crate::window::space::{Point, xyz};

#[derive(Clone, Copy, PartialEq)]
enum Pattern {
    /// Rows of blocks of this width and height.
    Blocks(f32, f32),
    /// Patches, with a grain of this strength.
    Mottled(f32),
    Mist,
}

#[derive(Clone, Copy)]
pub struct Material {
    /// Red, green and blue, from 0 to 255.
    colour: Point,
    pattern: Pattern,
}

/// A tag gets the first material that has a word which the tag contains.
const MATERIALS: [(&[&str], Point, Pattern); 13] = [
    (&["fog", "mist"], xyz(214.0, 228.0, 245.0), Pattern::Mist),
    (&["grass", "moss"], xyz(88.0, 118.0, 70.0), Pattern::Mottled(0.3)),
    (&["leaves", "leaf"], xyz(52.0, 98.0, 76.0), Pattern::Mottled(0.4)),
    (&["dirt", "earth", "mud", "sand"], xyz(122.0, 104.0, 84.0), Pattern::Mottled(0.16)),
    (&["rock", "cliff"], xyz(112.0, 110.0, 116.0), Pattern::Mottled(0.25)),
    (&["water", "ice"], xyz(52.0, 104.0, 140.0), Pattern::Mottled(0.05)),
    (&["carpet", "cloth", "lava"], xyz(150.0, 44.0, 48.0), Pattern::Mottled(0.06)),
    (&["wood", "plank"], xyz(140.0, 98.0, 62.0), Pattern::Blocks(2.3, 0.25)),
    (&["roof"], xyz(132.0, 70.0, 60.0), Pattern::Blocks(0.35, 0.3)),
    (&["paving", "floor"], xyz(150.0, 146.0, 138.0), Pattern::Blocks(1.0, 0.75)),
    (&["tile", "metal"], xyz(104.0, 112.0, 130.0), Pattern::Blocks(1.5, 1.5)),
    (&["brick"], xyz(156.0, 104.0, 86.0), Pattern::Blocks(0.5, 0.25)),
    (&["stone", "wall"], xyz(146.0, 146.0, 152.0), Pattern::Blocks(0.95, 0.5)),
];

impl Material {
    /// Any other surface is plain blocks, with a tint that comes from its name.
    pub fn named(name: &str) -> Self {
        let name = name.to_lowercase();
        let known = MATERIALS.iter().find(|it| it.0.iter().any(|word| name.contains(word)));
        let seed =
            name.bytes().fold(0, |sum: i32, it| sum.wrapping_mul(31).wrapping_add(it.into()));
        let tint = xyz(random(seed, 1), random(seed, 2), random(seed, 3)) * 36.0;
        let other = (xyz(126.0, 126.0, 128.0) + tint, Pattern::Blocks(1.0, 1.0));
        let (colour, pattern) = known.map_or(other, |it| (it.1, it.2));
        Self { colour, pattern }
    }

    pub fn is_mist(&self) -> bool {
        self.pattern == Pattern::Mist
    }

    /// The colour at a point of a face, where a pixel is `pixel` metres wide.
    pub fn colour(&self, at: Point, normal: Point, pixel: f32) -> Point {
        let (u, v) =
            if normal.y.abs() > 0.8 { (at.x, at.z) } else { (at.dot(normal.across()), at.y) };
        let patches = 0.86 + 0.28 * noise(u * 0.45, v * 0.45);
        let shade = match self.pattern {
            Pattern::Blocks(width, height) => {
                // Levels are built on round numbers, and a joint along an edge would flicker.
                let row = ((v + 0.01) / height).floor();
                let along = u / width + row * 0.43;
                let inside = |share: f32, size: f32| (0.5 - (share - 0.5).abs()) * size;
                let joint = inside(along - along.floor(), width)
                    .min(inside((v + 0.01) / height - row, height));
                let block = 0.88 + 0.2 * random(along.floor() as i32, row as i32);
                block * (0.66 + 0.34 * (joint / (0.012 + pixel)).min(1.0))
                    + 0.08 * (noise(u * 6.0, v * 6.0) - 0.5)
            }
            Pattern::Mottled(grain) => {
                1.0 + grain * (noise(u * 9.0, v * 9.0) + noise(u * 2.1, v * 2.1) - 1.0)
            }
            Pattern::Mist => 1.0,
        };
        self.colour * (shade * patches)
    }
}

/// Whether a surface only stops bodies, and is not drawn.
pub fn is_invisible(name: &str) -> bool {
    let name = name.to_lowercase();
    ["invisible", "clip", "nodraw"].iter().any(|word| name.contains(word))
}

/// A number from 0 to 1 that depends only on these two.
pub fn random(a: i32, b: i32) -> f32 {
    let mixed = (a as u32).wrapping_mul(0x9e37_79b1) ^ (b as u32).wrapping_mul(0x85eb_ca6b);
    ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 16) as f32 / 65536.0
}

/// Smooth noise from 0 to 1, which changes about once in a unit.
pub fn noise(u: f32, v: f32) -> f32 {
    let (left, low) = (u.floor(), v.floor());
    let ease = |it: f32| it * it * (3.0 - 2.0 * it);
    let (across, up, left) = (ease(u - left), ease(v - low), left as i32);
    let row = |row| random(left, row) * (1.0 - across) + random(left.wrapping_add(1), row) * across;
    row(low as i32) * (1.0 - up) + row((low as i32).wrapping_add(1)) * up
}
