//! Building a level out of triangles. Lengths are in millimetres.

use rollgas::math::{Angle, Num, Vec3};

pub type Point = [i32; 3];

pub fn mm(length: i32) -> Num {
    Num::ratio(length, 1000)
}

pub fn at(point: Point) -> Vec3 {
    point.map(mm).into()
}

/// The rise of a slope of so many degrees over a run.
pub fn rise(degrees: i32, run: i32) -> i32 {
    let angle = Angle::from_degrees(degrees.into());
    (Num::from(run) * angle.sin() / angle.cos()).round().to_int()
}

#[derive(Clone, Default)]
pub struct Model(pub Vec<[Point; 3]>);

impl Model {
    /// A floor at height 0 that reaches 15 m each way.
    pub fn floor() -> Self {
        Self::default().slab([-15_000; 2], [15_000; 2], 0)
    }

    pub fn quad(mut self, [a, b, c, d]: [Point; 4]) -> Self {
        self.0.extend([[a, b, c], [a, c, d]]);
        self
    }

    pub fn slab(self, [x0, z0]: [i32; 2], [x1, z1]: [i32; 2], y: i32) -> Self {
        self.quad([[x0, y, z0], [x1, y, z0], [x1, y, z1], [x0, y, z1]])
    }

    /// A wall with no thickness, between two heights.
    pub fn sheet(self, [x0, z0]: [i32; 2], [x1, z1]: [i32; 2], [low, high]: [i32; 2]) -> Self {
        self.quad([[x0, low, z0], [x1, low, z1], [x1, high, z1], [x0, high, z0]])
    }

    /// A box that has no bottom.
    pub fn block(self, [x0, low, z0]: Point, [x1, high, z1]: Point) -> Self {
        let corners = [[x0, z0], [x1, z0], [x1, z1], [x0, z1], [x0, z0]];
        let sides =
            corners.windows(2).fold(self, |model, it| model.sheet(it[0], it[1], [low, high]));
        sides.slab([x0, z0], [x1, z1], high)
    }

    /// A slope along x, between two `[x, y]`, that is `half` wide on each side of z = 0.
    pub fn ramp(self, [x0, y0]: [i32; 2], [x1, y1]: [i32; 2], half: i32) -> Self {
        self.quad([[x0, y0, -half], [x1, y1, -half], [x1, y1, half], [x0, y0, half]])
    }

    /// Stairs up along x from 0, whose risers lean back by `lean`.
    pub fn stairs(self, count: i32, [run, rise]: [i32; 2], lean: i32) -> Self {
        (0..count).fold(self, |model, step| {
            let (x, top) = (step * run, (step + 1) * rise);
            model.ramp([x, top - rise], [x + lean, top], 2000).ramp(
                [x + lean, top],
                [x + run, top],
                2000,
            )
        })
    }

    /// Cuts each triangle into four, so many times.
    pub fn cut(self, times: u32) -> Self {
        let middle = |a: Point, b: Point| [0, 1, 2].map(|it| (a[it] + b[it]) / 2);
        let quarters = |[a, b, c]: [Point; 3]| {
            let (ab, bc, ca) = (middle(a, b), middle(b, c), middle(c, a));
            [[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]
        };
        (0..times).fold(self, |model, _| Self(model.0.into_iter().flat_map(quarters).collect()))
    }

    pub fn with(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    /// The rules that play on this model. Keys that follow are the level's.
    pub fn rules(&self) -> String {
        let vertices: Vec<_> =
            self.0.iter().flatten().flatten().map(|&it| mm(it).to_string()).collect();
        let triangles: Vec<_> = (0..3 * self.0.len()).map(|it| it.to_string()).collect();
        format!(
            "combat.level = 'Test'\n[levels.Test]\nvertices = '{}'\nmeshes = [{{ triangles = '{}' }}]\n",
            vertices.join(" "),
            triangles.join(" ")
        )
    }
}
