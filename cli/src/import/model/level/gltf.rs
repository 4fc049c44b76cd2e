//! A level from a glTF scene.

use std::collections::btree_map::{BTreeMap, Entry};
use std::path::Path;

use rollgas::Diagnostics;

use super::markers::Volume;
use super::roles::{Role, surface};
use super::triangles::{MeshTags, check_count};
use super::whole::{Level, check_marker_count, to_level};
use crate::import::model::decimal::Point;
use crate::import::model::geometry::Transform;
use crate::import::model::gltf::{Model, Primitive, item};
use crate::import::progress::Progress;
use crate::import::report::{Omissions, counted};
use crate::import::rules_text::RulesText;
use crate::import::scale::Scale;
use crate::import::source::fault_in;

pub(in crate::import) fn gltf_level(
    path: &Path,
    scale: Scale,
    omissions: &mut Omissions,
    progress: &Progress,
) -> Result<RulesText, Diagnostics> {
    let model = Model::load(path)?;
    if let clips @ 1.. = model.document.animations.len() {
        let why = "a level has no animation; import them with `--animations`";
        omissions.note(None, counted(clips, "clips"), why);
    }
    if let scenes @ 2.. = model.document.scenes.len() {
        omissions.note(
            None,
            counted(scenes - 1, "other scenes"),
            "only the default scene is imported",
        );
    }
    let rules = Scene::survey(&model, to_level(scale), omissions)
        .and_then(|scene| scene.build(progress))
        .and_then(|level| level.rules(path, omissions));
    rules.map_err(|why| fault_in(path, why))
}

/// A node, and where it is in the level.
#[derive(Clone, Copy)]
struct Placed {
    node: usize,
    transform: Transform,
    /// Among the scene's markers, the nearest that is this node or an ancestor.
    marker: Option<usize>,
}

/// A level's layout, found from the JSON before any buffer is read.
struct Scene<'a> {
    model: &'a Model,
    markers: Vec<(Role, Placed)>,
    /// Each node that has triangles to read, and its mesh.
    shapes: Vec<(Placed, usize)>,
    meshes: BTreeMap<usize, Vec<Primitive>>,
    triangles: usize,
}

impl<'a> Scene<'a> {
    fn survey(
        model: &'a Model,
        to_level: Transform,
        omissions: &mut Omissions,
    ) -> Result<Self, String> {
        let (markers, shapes, meshes) = Default::default();
        let mut scene = Self { model, markers, shapes, meshes, triangles: 0 };
        let is_listed = listed_nodes(model)?;
        let mut placed: Vec<Option<Placed>> = vec![None; is_listed.len()];
        for &node in &model.hierarchy.order {
            let (outer, marker) = match model.hierarchy.parents[node].and_then(|it| placed[it]) {
                Some(parent) => (parent.transform, parent.marker),
                None if is_listed[node] => (to_level, None),
                None => continue,
            };
            let mut here = Placed { node, transform: outer * model.rest(node), marker };
            if let Some(role) = Role::of(&model.name(node)) {
                here.marker = Some(scene.markers.len());
                scene.markers.push((role, here));
                check_marker_count(scene.markers.len())?;
            }
            scene.add_shape(here, omissions).map_err(at(model, node))?;
            placed[node] = Some(here);
        }
        Ok(scene)
    }

    fn role(&self, placed: &Placed) -> Option<&Role> {
        placed.marker.map(|it| &self.markers[it].0)
    }

    fn add_shape(&mut self, placed: Placed, omissions: &mut Omissions) -> Result<(), String> {
        let model = self.model;
        let Some(mesh) = model.document.nodes[placed.node].mesh.map(|it| it.value()) else {
            return Ok(());
        };
        if matches!(self.role(&placed), Some(Role::Spawn(_))) {
            return Ok(());
        }
        let primitives = match self.meshes.entry(mesh) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Primitive::all_of(model, mesh)?),
        };
        let copies = model.instance_count(placed.node)?;
        if primitives.is_empty() || copies == 0 {
            omissions.note(None, model.place(placed.node), "its mesh has no triangles");
            return Ok(());
        }
        let triangles = Primitive::triangles_in(primitives).saturating_mul(copies);
        self.triangles = self.triangles.saturating_add(triangles);
        self.shapes.push((placed, mesh));
        check_count(self.triangles)
    }

    fn build(&self, progress: &Progress) -> Result<Level, String> {
        let mut level = Level::default();
        let mut volumes = BTreeMap::new();
        for (index, (role, placed)) in self.markers.iter().enumerate() {
            match role {
                Role::Spawn(name) => level
                    .add_spawn_point(name.as_deref(), &placed.transform)
                    .map_err(at(self.model, placed.node))?,
                Role::Volume(name) => {
                    volumes.insert(index, Volume::new(name.clone(), placed.transform));
                }
                Role::Door(_) => {}
            }
        }
        progress.count(self.triangles, "triangles");
        for (placed, mesh) in &self.shapes {
            let primitives = &self.meshes[mesh];
            match placed.marker.and_then(|it| volumes.get_mut(&it)) {
                Some(volume) => self.enclose(placed, primitives, volume, progress),
                None => self.add_solid(placed, primitives, &mut level, progress),
            }
            .map_err(at(self.model, placed.node))?;
        }
        for (index, volume) in volumes {
            level.add_volume(volume).map_err(at(self.model, self.markers[index].1.node))?;
        }
        Ok(level)
    }

    fn enclose(
        &self,
        placed: &Placed,
        primitives: &[Primitive],
        volume: &mut Volume,
        progress: &Progress,
    ) -> Result<(), String> {
        for instance in self.model.instances(placed.node)? {
            let transform = placed.transform * instance;
            let place = |vertex| {
                let point = transform.point(vertex);
                Point::nearest(point).map(|_| point)
            };
            for primitive in primitives {
                primitive.for_each(self.model, place, |corners| {
                    corners.into_iter().for_each(|it| volume.add(it));
                })?;
                progress.advance(primitive.triangles);
            }
        }
        Ok(())
    }

    fn add_solid(
        &self,
        placed: &Placed,
        primitives: &[Primitive],
        level: &mut Level,
        progress: &Progress,
    ) -> Result<(), String> {
        let door = match self.role(placed) {
            Some(Role::Door(name)) => Some(format!("Door.{name}")),
            _ => None,
        };
        for primitive in primitives {
            let materials = &self.model.document.materials;
            let material = primitive.material.map(|it| item(materials, "material", it));
            let surface = material.transpose()?.and_then(|it| surface(it.name.as_ref()?));
            let mesh = level.triangles.mesh(MeshTags { door: door.clone(), surface });
            for instance in self.model.instances(placed.node)? {
                let transform = placed.transform * instance;
                let place = |vertex| Point::nearest(transform.point(vertex));
                primitive.for_each(self.model, place, |corners| {
                    level.triangles.add(mesh, corners);
                    progress.advance(1);
                })?;
            }
        }
        Ok(())
    }
}

/// For each node, whether the default scene lists it. A file with no scenes shows them all.
fn listed_nodes(model: &Model) -> Result<Vec<bool>, String> {
    let document = &model.document;
    let mut is_listed = vec![document.scenes.is_empty(); document.nodes.len()];
    if !document.scenes.is_empty() {
        for &node in &item(&document.scenes, "scene", document.scene)?.nodes {
            let missing = || format!("scene {}: there is no node {node}", document.scene);
            *is_listed.get_mut(node).ok_or_else(missing)? = true;
        }
    }
    Ok(is_listed)
}

fn at(model: &Model, node: usize) -> impl Fn(String) -> String {
    move |why| format!("{}: {why}", model.place(node))
}
