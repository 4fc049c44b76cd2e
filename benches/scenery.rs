//! Larger levels for the same matches.

use rollgas::math::{Num, Vec3};
use rollgas::rules::{Definition, Region, Rules};

type Triangle = [Vec3; 3];

/// Replaces each triangle of the keep with ten.
fn tenfold(rules: &mut Rules, replace: impl Fn(Triangle) -> Vec<Triangle>) {
    let level = rules.levels.get_mut("keep").expect("the game has it");
    let numbers: Vec<Num> =
        level.vertices.split_whitespace().map(|it| it.parse().expect("a number")).collect();
    let mut vertices = Vec::new();
    for mesh in &mut level.meshes {
        let corner = |index: &str| {
            Vec3::from(numbers.as_chunks().0[index.parse::<usize>().expect("an index")])
        };
        let corners: Vec<_> = mesh.triangles.split_whitespace().map(corner).collect();
        let first = vertices.len();
        vertices.extend(corners.as_chunks().0.iter().flat_map(|&it| replace(it)).flatten());
        assert_eq!(vertices.len() - first, 10 * corners.len());
        mesh.triangles = (first..vertices.len()).map(|it| format!("{it} ")).collect();
    }
    level.vertices = vertices.iter().map(|it| format!("{} {} {}\n", it.x, it.y, it.z)).collect();
}

/// Puts nine more keeps in a row beside the first.
pub fn wider_keep(rules: &mut Rules) {
    let copy = |triangle: Triangle, index: i32| {
        triangle.map(|it| Vec3 { x: it.x + (80 * index).into(), ..it })
    };
    tenfold(rules, |triangle| (0..10).map(|index| copy(triangle, index)).collect());
}

/// Cuts each triangle into nine like it, and the first of those in two.
pub fn finer_keep(rules: &mut Rules) {
    tenfold(rules, |[a, b, c]| {
        let at = |u: i32, v: i32| a + (b - a) * u.into() / 3.into() + (c - a) * v.into() / 3.into();
        let upright = [(1, 0), (2, 0), (0, 1), (1, 1), (0, 2)]
            .map(|(u, v)| [at(u, v), at(u + 1, v), at(u, v + 1)]);
        let inverted =
            [(0, 0), (1, 0), (0, 1)].map(|(u, v)| [at(u + 1, v), at(u + 1, v + 1), at(u, v + 1)]);
        let middle = at(1, 0).lerp(at(0, 1), Num::HALF);
        [&upright[..], &inverted, &[[a, at(1, 0), middle], [a, middle, at(0, 1)]]].concat()
    });
}

/// Widens the arena to 500 m, and fills its far side with `walls` in rows of 64.
pub fn far_walls(rules: &mut Rules, count: i32) {
    let region = |min: [i32; 3], max: [i32; 3]| {
        Region::with(|it| (it.min, it.max) = (min.map(Num::from), max.map(Num::from)))
    };
    rules.combat.arena = Some(region([-10, 0, -10], [500, 10, 500]));
    let corners = (0..count).map(|index| (200 + 3 * (index % 64), 200 + 3 * (index / 64)));
    rules.combat.walls = corners.map(|(x, z)| region([x, 0, z], [x + 1, 3, z + 1])).collect();
}
