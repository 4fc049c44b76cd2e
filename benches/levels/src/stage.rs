//! A level with our walkers on it, and places to put them.

use std::time::Instant;

use rollgas::math::{Angle, Num, RandomStream, Vec3};
use rollgas::views::NavPolygon;
use rollgas::{Catalog, Setup, Simulation, SourceFile, Spawn};

/// The default body.
pub const RADIUS: f64 = 0.4;
pub const HEIGHT: f64 = 1.8;

pub struct Stage {
    pub catalog: Catalog,
}

impl Stage {
    /// Loads a file of one level, and prints how long that takes with one size of AI.
    pub fn load(path: &str) -> Self {
        let file = || SourceFile::load(path).unwrap_or_else(|fault| panic!("{fault}"));
        let bake = |files: &[SourceFile]| {
            Catalog::parse_for::<()>(files).unwrap_or_else(|fault| panic!("{fault}"))
        };
        let name =
            bake(&[file()]).rules().levels.keys().next().expect("the file has a level").clone();
        let choice = SourceFile::new("choice.toml", format!("combat.level = {name:?}"));

        let start = Instant::now();
        let catalog =
            bake(&[file(), choice.clone(), SourceFile::new("ai.toml", "actors.Enemy.ai = {}")]);
        let baked = start.elapsed();
        let sim = Simulation::new(catalog, Setup::players(0)).expect("the set-up suits the rules");
        let (triangles, all) = (sim.view().solids().len(), start.elapsed());
        println!(
            "{name}: {triangles} triangles load in {all:.0?}, of which {:.0?} for a navmesh",
            all - baked
        );

        Self {
            catalog: bake(&[
                file(),
                choice,
                SourceFile::new("rules.toml", include_str!("../rules.toml")),
            ]),
        }
    }

    /// The vertices and the triangles, from the text of the rules and not from what we baked.
    pub fn mesh(&self) -> (Vec<[f64; 3]>, Vec<[u32; 3]>) {
        let level = self.catalog.rules().levels.values().next().expect("there is a level");
        let numbers: Vec<_> =
            level.vertices.split_whitespace().map(|it| it.parse().unwrap()).collect();
        let corners = level.meshes.iter().flat_map(|it| it.triangles.split_whitespace());
        let corners: Vec<_> = corners.map(|it| it.parse().unwrap()).collect();
        (numbers.as_chunks().0.to_vec(), corners.as_chunks().0.to_vec())
    }

    pub fn start(&self, players: u8) -> Simulation {
        Simulation::new(self.catalog.clone(), Setup::players(players))
            .expect("the set-up suits the rules")
    }

    pub fn spawn(&self, kind: &str) -> Spawn<'static> {
        Spawn::kind(self.catalog.id(kind).expect("the rules have the kind"))
    }

    pub fn navmesh(&self, kind: &str) -> Vec<NavPolygon> {
        let mut sim = self.start(0);
        sim.step_with(&[], |world| _ = world.spawn(self.spawn(kind).at(Vec3::ZERO, Angle::ZERO)));
        sim.view().actors().last().expect("it was spawned").navmesh().collect()
    }
}

/// A corner cell of a random polygon, where its height is known exactly, and its island.
pub fn random_place(navmesh: &[NavPolygon], random: &mut RandomStream) -> (Vec3, u32) {
    let polygon = &navmesh[random.below(navmesh.len() as u32) as usize];
    let corner = random.below(4) as usize;
    let (place, inward) =
        (polygon.corners[corner], polygon.corners[(corner + 2) % 4] - polygon.corners[corner]);
    (
        place + Vec3::new(inward.x.signum(), Num::ZERO, inward.z.signum()) * Num::ratio(1, 10),
        polygon.island,
    )
}
