//! Baking levels.

use std::collections::BTreeMap;
use std::str::FromStr;

use super::baker::Baker;
use crate::base::ids::LevelId;
use crate::base::level::{Geometry, Solid};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::{Bounds, Tree};
use crate::data::catalog::{Level, MAX_LENGTH, Placement, Table, Volume};
use crate::data::rules::{self, Triple};

/// The most `walls`, and the most volumes and spawn points of one level.
const MAX_BOXES: usize = 4096;
/// The most triangles and walls in all of a game's levels.
const MAX_SOLIDS: usize = 1_000_000;
/// A body has fallen out of a level when it is this many metres below all of it.
const FALL_OUT_DEPTH: Num = Num::from_int(100);

impl<'r> Baker<'r> {
    /// Bakes the bare floor and the named levels.
    pub(super) fn levels(&mut self) -> (Level, Table<LevelId, Level>) {
        let combat = &self.rules.combat;
        let (arena, walls) = self.at("combat", |b| {
            b.at_most("walls", combat.walls.len(), MAX_BOXES);
            (
                b.optional("arena", &combat.arena, |b, it| b.region(it.min, it.max)),
                b.list("walls", &combat.walls, |b, it| b.region(it.min, it.max)),
            )
        });
        let floor = self.assemble(None, arena, walls.iter().copied().map(Solid::cuboid).collect());
        let levels = self.entries("levels", &self.rules.levels, |b, name, level| {
            let mut solids = b.solids(level);
            if b.count_solids(walls.len()) {
                solids.extend(walls.iter().copied().map(Solid::cuboid));
            }
            let mut baked = b.assemble(b.names.find(name), arena, solids);
            baked.volumes = b.volumes(&level.volumes);
            baked.volume_tree = Tree::new(baked.volumes.iter().map(Volume::bounds));
            b.at_most("spawn_points", level.spawn_points.len(), MAX_BOXES);
            baked.spawn_points = b.list("spawn_points", &level.spawn_points, |b, it| {
                Some(b.placement(it.position, it.facing, None)).filter(|_| it.name.is_empty())
            });
            Some(baked)
        });
        (floor, levels.into_iter().collect())
    }

    /// The spawn points of one name in the level that a mode plays on.
    pub(super) fn level_points(&self, mode: &rules::Mode, name: &str) -> Vec<Placement> {
        let points =
            self.level_of(mode).into_iter().flat_map(|it| it.spawn_points.iter().take(MAX_BOXES));
        let place = |it: &rules::LevelPoint| Placement {
            position: it.position.into(),
            facing: Angle::from_degrees(it.facing),
            team: None,
        };
        points.filter(|it| it.name == name).map(place).collect()
    }

    pub(super) fn level_of(&self, mode: &rules::Mode) -> Option<&'r rules::Level> {
        self.rules.levels.get(mode.level.as_ref().or(self.rules.combat.level.as_ref())?)
    }

    fn assemble(&self, id: Option<LevelId>, arena: Option<Bounds>, solids: Vec<Solid>) -> Level {
        let lowest = solids.iter().map(|it| it.bounds.min.y).min().unwrap_or_default();
        let (far, has_void) = (Num::from_int(100 * MAX_LENGTH), id.is_some() && arena.is_none());
        let bottom = if has_void { lowest - FALL_OUT_DEPTH } else { Num::ZERO };
        let open = Bounds { min: Vec3::new(-far, bottom, -far), max: Vec3::new(far, far, far) };
        let arena = arena.unwrap_or(open);
        let is_overhead = |it: &Solid| it.corners().is_some() || it.bounds.min.y > arena.min.y;
        Level {
            id,
            has_void,
            has_low_ceilings: self.rules.combat.crouch_tag.is_some()
                && solids.iter().any(is_overhead),
            geometry: Geometry::new(arena, solids),
            volumes: Vec::new(),
            volume_tree: Tree::default(),
            spawn_points: Vec::new(),
            navmeshes: Default::default(),
        }
    }

    /// Adds to the count of triangles and walls. Returns false once that is over the limit.
    fn count_solids(&mut self, more: usize) -> bool {
        let before = self.triangles;
        self.triangles += more;
        if (before..self.triangles).contains(&MAX_SOLIDS) {
            self.error(format!(
                "here the levels pass the limit of {MAX_SOLIDS} triangles and walls"
            ));
        }
        self.triangles <= MAX_SOLIDS
    }

    fn solids(&mut self, level: &'r rules::Level) -> Vec<Solid> {
        let is_length = |it: &Num| it.abs() <= MAX_LENGTH.into();
        let expected = format!("a number from -{MAX_LENGTH} to {MAX_LENGTH}");
        if !self.at_most("vertices", level.vertices.split(' ').count() / 3, 3 * MAX_SOLIDS) {
            return Vec::new();
        }
        let vertices =
            self.at("vertices", |b| b.triples(&level.vertices, "vertex", &expected, is_length));
        let meshes = self.list("meshes", &level.meshes, |b, mesh| {
            let (surface, open_tag) =
                (b.maybe_id("surface", &mesh.surface), b.maybe_id("open_tag", &mesh.open_tag));
            let vertices = vertices.as_ref()?;
            let expected = format!("one of the {} vertices, counted from 0", vertices.len());
            let triangles = b.at("triangles", |b| {
                b.count_solids(mesh.triangles.split(' ').count() / 3).then_some(())?;
                b.triples(&mesh.triangles, "triangle", &expected, |it: &usize| *it < vertices.len())
            })?;
            let solids = triangles
                .into_iter()
                .filter_map(|it| Solid::triangle(it.map(|it| vertices[it].into())));
            Some(solids.map(|it| it.tagged(surface, open_tag)).collect::<Vec<_>>())
        });
        self.count_solids(level.walls.len());
        let walls = self.list("walls", &level.walls, |b, wall| {
            let (surface, open_tag) =
                (b.maybe_id("surface", &wall.surface), b.maybe_id("open_tag", &wall.open_tag));
            Some(Solid::cuboid(b.region(wall.min, wall.max)?).tagged(surface, open_tag))
        });
        meshes.into_iter().flatten().chain(walls).collect()
    }

    /// Reads a text of numbers, three at a time.
    fn triples<T: FromStr + Copy>(
        &mut self,
        text: &str,
        item: &str,
        expected: &str,
        is_valid: impl Fn(&T) -> bool,
    ) -> Option<Vec<[T; 3]>> {
        let mut numbers = Vec::new();
        for word in text.split_terminator(' ') {
            let Some(number) = word.parse().ok().filter(&is_valid) else {
                let (place, word) = (numbers.len() / 3, &word[..word.floor_char_boundary(40)]);
                self.error(format!("{item} {place} has `{word}`, which is not {expected}"));
                return None;
            };
            numbers.push(number);
        }
        let (triples, rest) = numbers.as_chunks();
        if !rest.is_empty() {
            self.error(format!("the last {item} has {} of its three numbers", rest.len()));
        }
        Some(triples.to_vec())
    }

    fn volumes(&mut self, volumes: &'r [rules::Volume]) -> Vec<Volume> {
        self.at_most("volumes", volumes.len(), MAX_BOXES);
        let mut events = BTreeMap::new();
        self.list("volumes", volumes, |b, it| {
            let is_sized = it.size.iter().all(|it| *it > Num::ZERO);
            b.require(is_sized, "size", "a volume needs a `size` that is more than 0 on each axis");
            let given = (&it.enter_event, &it.leave_event);
            let fault = "boxes with the same `tag` are one volume, so they need the same \
                `enter_event` and `leave_event`";
            b.require(*events.entry(&it.tag).or_insert(given) == given, "tag", fault);
            Some(Volume {
                centre: b.vector("centre", it.centre),
                half: b.vector("size", it.size) * Num::HALF,
                facing: Angle::from_degrees(it.facing),
                enter_event: b.maybe_id("enter_event", &it.enter_event),
                leave_event: b.maybe_id("leave_event", &it.leave_event),
                tag: b.id_at("tag", &it.tag)?,
            })
        })
    }

    fn region(&mut self, min: Triple, max: Triple) -> Option<Bounds> {
        let (min, max) = (self.vector("min", min), self.vector("max", max));
        let in_order = min.x <= max.x && min.y <= max.y && min.z <= max.z;
        self.require(in_order, "max", "`max` must be at least `min` on each axis")
            .then_some(Bounds { min, max })
    }
}
