//! The A* heuristic: path lengths from a few landmark polygons to all the others.
//!
//! The path between two places is at least as long as the difference between their distances from a
//! landmark. Unlike a straight line, this bound accounts for walls. So a search visits fewer
//! polygons, and one that is cut short still ends nearer to its goal.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{Navmesh, Point, PolygonId, distance};

const LANDMARKS: usize = 8;
const UNREACHED: u32 = u32::MAX;

/// Each polygon's distance from each landmark of its own island.
#[derive(Default)]
pub(super) struct Landmarks(Vec<[u32; LANDMARKS]>);

impl Landmarks {
    /// Each landmark is the polygon of its island that is farthest from the earlier ones.
    pub fn of(navmesh: &Navmesh) -> Self {
        let mut distances = vec![[UNREACHED; LANDMARKS]; navmesh.polygons.len()];
        let mut by_island: Vec<_> = (0..distances.len() as u32).map(PolygonId).collect();
        by_island.sort_by_key(|&it| navmesh.polygon(it).island);
        for island in
            by_island.chunk_by(|a, b| navmesh.polygon(*a).island == navmesh.polygon(*b).island)
        {
            for landmark in 0..LANDMARKS {
                let farthest =
                    island.iter().max_by_key(|it| distances[it.0 as usize].into_iter().min());
                farthest.into_iter().for_each(|&it| flood(navmesh, it, landmark, &mut distances));
            }
        }
        Self(distances)
    }

    /// About the least distance between two polygons of one island.
    #[inline]
    pub fn between(&self, a: PolygonId, b: PolygonId) -> u32 {
        let (a, b) = (&self.0[a.0 as usize], &self.0[b.0 as usize]);
        a.iter().zip(b).map(|(a, b)| a.abs_diff(*b)).max().unwrap_or(0)
    }
}

fn flood(navmesh: &Navmesh, from: PolygonId, landmark: usize, distances: &mut [[u32; LANDMARKS]]) {
    let mut open = BinaryHeap::from([Reverse((0_u32, from, navmesh.polygon(from).min))]);
    while let Some(Reverse((far, id, entry))) = open.pop() {
        if distances[id.0 as usize][landmark] != UNREACHED {
            continue;
        }
        distances[id.0 as usize][landmark] = far;
        for portal in navmesh
            .portals_of(id)
            .iter()
            .filter(|it| distances[it.to.0 as usize][landmark] == UNREACHED)
        {
            let point: Point = portal.nearest(entry);
            let far = far.saturating_add(distance(entry, point)).min(UNREACHED - 1);
            open.push(Reverse((far, portal.to, point)));
        }
    }
}
