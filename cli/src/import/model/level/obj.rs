//! A level from a Wavefront OBJ file. Materials are known by name, so no `.mtl` file is read.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use earcut::Earcut;
use earcut::utils3d::project3d_to_2d;
use rollgas::Diagnostics;

use super::markers::Volume;
use super::roles::{Role, surface};
use super::triangles::{MeshId, MeshTags, check_count};
use super::whole::{Level, check_marker_count, to_level};
use crate::import::model::decimal::Point;
use crate::import::model::geometry::{Bounds, Transform, Vector};
use crate::import::progress::Progress;
use crate::import::report::{Omissions, shortened};
use crate::import::rules_text::RulesText;
use crate::import::scale::Scale;
use crate::import::source::Text;

const MAX_MIB: u64 = 128;
const MAX_VERTICES: usize = 2_000_000;
/// Cutting a face into triangles takes more than linear time.
const MAX_CORNERS: usize = 1000;
/// These statements affect only rendering.
const IGNORED: [&str; 6] = ["vt", "vn", "vp", "s", "mtllib", ""];
/// The most unknown keywords that are reported. A file that is not OBJ has one on every line.
const MAX_UNKNOWN_KINDS: usize = 100;

pub(in crate::import) fn obj_level(
    path: &Path,
    scale: Scale,
    omissions: &mut Omissions,
    progress: &Progress,
) -> Result<RulesText, Diagnostics> {
    let text = Text::load_up_to(path, MAX_MIB)?;
    let triangles = count_triangles(&text)?;
    let to_level = to_level(scale);
    // A face may name a vertex that comes later.
    let mut reader = Reader { vertices: vertices(&text, &to_level)?, ..Reader::default() };
    progress.count(triangles, "triangles");
    let mut unknown = BTreeSet::new();
    for_each_statement(&text, |line, keyword, rest| {
        if keyword == "usemtl" || matches!(keyword, "o" | "g") && has_role(rest) {
            text.check_name(line, rest)?;
        }
        let is_read =
            reader.read(line, keyword, rest, progress).map_err(|why| text.fault_at(line, why))?;
        if !is_read && unknown.len() < MAX_UNKNOWN_KINDS && unknown.insert(keyword.to_owned()) {
            omissions.note(line, format!("each `{keyword}`"), "only faces are solid");
        }
        Ok(())
    })?;
    let Reader { mut level, markers, vertices, .. } = reader;
    let mut whole = Bounds::default();
    vertices.into_iter().for_each(|it| whole.add(it));
    let [middle, _] = whole.centre_and_size().unwrap_or([Vector::ZERO; 2]);
    for marker in markers {
        let line = marker.line;
        marker
            .add_to(&mut level, to_level, middle, omissions)
            .map_err(|why| text.fault_at(line, why))?;
    }
    level.rules(path, omissions).map_err(|why| text.fault(why))
}

fn has_role(names: &str) -> bool {
    names.split_whitespace().any(|it| Role::of(it).is_some())
}

/// Gives `visit` each statement's first line, its keyword in lower case, and the rest of it.
fn for_each_statement(
    text: &Text,
    mut visit: impl FnMut(usize, &str, &str) -> Result<(), Diagnostics>,
) -> Result<(), Diagnostics> {
    let mut lines = text.lines().map(|(number, line)| (number, without_comment(line)));
    while let Some((number, line)) = lines.next() {
        let mut statement = Cow::Borrowed(line);
        while statement.ends_with('\\') {
            let joined = statement.to_mut();
            joined.pop();
            joined.extend([" ", lines.next().map_or("", |it| it.1)]);
        }
        let (keyword, rest) = statement.split_once(char::is_whitespace).unwrap_or((&statement, ""));
        visit(number, &keyword.to_ascii_lowercase(), rest.trim())?;
    }
    Ok(())
}

/// In a name, a `#` is part of it: 3ds Max writes `Material #25`.
fn without_comment(line: &str) -> &str {
    let has_name = matches!(line.split_whitespace().next(), Some("usemtl" | "o" | "g"));
    let comment = if has_name { line.find("# ") } else { line.find('#') };
    comment.map_or(line, |at| line[..at].trim_end())
}

fn count_triangles(text: &Text) -> Result<usize, Diagnostics> {
    let mut triangles = 0;
    for_each_statement(text, |_, keyword, rest| {
        if keyword == "f" {
            triangles += rest.split_whitespace().count().saturating_sub(2);
        }
        check_count(triangles).map_err(|why| text.fault(why))
    })?;
    Ok(triangles)
}

fn vertices(text: &Text, to_level: &Transform) -> Result<Vec<Vector>, Diagnostics> {
    let mut vertices = Vec::new();
    for_each_statement(text, |line, keyword, rest| {
        if keyword == "v" {
            let fault = |why| text.fault_at(line, why);
            if vertices.len() == MAX_VERTICES {
                return Err(fault(format!("a file may have at most {MAX_VERTICES} vertices")));
            }
            let vertex = to_level.point(coordinates(rest).map_err(fault)?);
            Point::nearest(vertex).map_err(fault)?;
            vertices.push(vertex);
        }
        Ok(())
    })?;
    Ok(vertices)
}

/// A weight or a colour may follow the three. Some exporters use their locale's decimal comma.
fn coordinates(text: &str) -> Result<Vector, String> {
    let mut words = text.split_whitespace();
    let mut next = || {
        let word = words.next().ok_or("a vertex needs three coordinates")?;
        let number = word.parse().or_else(|_| word.replace(',', ".").parse());
        number.map_err(|_| format!("`{}` is not a number", shortened(word.into())))
    };
    Ok(Vector([next()?, next()?, next()?]))
}

/// An object or a group that has a role.
struct Marker {
    role: Role,
    line: usize,
    /// The bounds of the vertices that its faces, lines and points use.
    used: Bounds,
    /// The bounds of the vertices that follow its name. A marker with no faces has only these.
    declared: Bounds,
}

impl Marker {
    /// OBJ stores no rotations, so a spawn point faces the `middle` of the model, as in an arena.
    fn add_to(
        self,
        level: &mut Level,
        to_level: Transform,
        middle: Vector,
        omissions: &mut Omissions,
    ) -> Result<(), String> {
        let Some([centre, size]) = self.used.centre_and_size().or(self.declared.centre_and_size())
        else {
            omissions.note(
                self.line,
                "a named object",
                "it has no vertices, so it has no position",
            );
            return Ok(());
        };
        match self.role {
            Role::Spawn(name) => {
                let origin = centre - Vector([0.0, size.0[1] / 2.0, 0.0]);
                let [x, y, _] = to_level.axes;
                let [east, _, north] = (middle - origin).0;
                let forward = Vector([east, 0.0, north]);
                let axes = if forward.length() < 0.001 { to_level.axes } else { [x, y, forward] };
                level.add_spawn_point(name.as_deref(), &Transform { origin, axes })
            }
            Role::Volume(name) => {
                let mut volume = Volume::new(name, to_level);
                volume.add(centre - size * 0.5);
                volume.add(centre + size * 0.5);
                level.add_volume(volume)
            }
            Role::Door(_) => Ok(()),
        }
    }
}

#[derive(Default)]
struct Reader {
    level: Level,
    vertices: Vec<Vector>,
    /// How many vertices lie above the current line.
    declared: usize,
    markers: Vec<Marker>,
    /// The markers of the current object and group.
    object: Option<usize>,
    group: Option<usize>,
    /// The markers of the current object's groups, since a group may be taken up again.
    groups: BTreeMap<String, usize>,
    surface: Option<String>,
    /// Where faces go, until a name changes.
    mesh: Option<MeshId>,
    earcut: Earcut<f64>,
}

impl Reader {
    /// Reads one statement. Returns false if it should be reported as left out.
    fn read(
        &mut self,
        line: usize,
        keyword: &str,
        rest: &str,
        progress: &Progress,
    ) -> Result<bool, String> {
        match keyword {
            "v" => {
                if let Some(marker) = self.marker() {
                    self.markers[marker].declared.add(self.vertices[self.declared]);
                }
                self.declared += 1;
            }
            "f" => {
                let corners = self.corners(rest)?;
                if self.is_solid() {
                    self.add_face(&corners)?;
                }
                progress.advance(corners.len().saturating_sub(2));
            }
            "l" | "p" if !self.is_solid() => _ = self.corners(rest)?,
            "o" => {
                self.object = Role::of(rest).map(|it| self.add_marker(it, line)).transpose()?;
                (self.group, self.mesh) = (None, None);
                self.groups.clear();
            }
            "g" => (self.group, self.mesh) = (self.find_group(line, rest)?, None),
            "usemtl" => (self.surface, self.mesh) = (surface(rest), None),
            _ => return Ok(IGNORED.contains(&keyword)),
        }
        Ok(true)
    }

    fn marker(&self) -> Option<usize> {
        self.object.or(self.group)
    }

    fn role(&self) -> Option<&Role> {
        self.marker().map(|it| &self.markers[it].role)
    }

    fn is_solid(&self) -> bool {
        matches!(self.role(), None | Some(Role::Door(_)))
    }

    fn add_marker(&mut self, role: Role, line: usize) -> Result<usize, String> {
        let (used, declared) = Default::default();
        self.markers.push(Marker { role, line, used, declared });
        check_marker_count(self.markers.len())?;
        Ok(self.markers.len() - 1)
    }

    /// A line may name several groups. Within an object that has a role, they only repeat it.
    fn find_group(&mut self, line: usize, names: &str) -> Result<Option<usize>, String> {
        let found = names.split_whitespace().find_map(|name| Some((name, Role::of(name)?)));
        let Some((name, role)) = found.filter(|_| self.object.is_none()) else { return Ok(None) };
        if !self.groups.contains_key(name) {
            let marker = self.add_marker(role, line)?;
            self.groups.insert(name.into(), marker);
        }
        Ok(Some(self.groups[name]))
    }

    /// The vertices of an element, which the current marker grows to hold.
    fn corners(&mut self, text: &str) -> Result<Vec<Vector>, String> {
        let words = text.split_whitespace().take(MAX_CORNERS + 1);
        let corners: Vec<_> = words.map(|it| self.vertex(it)).collect::<Result<_, _>>()?;
        if corners.len() > MAX_CORNERS {
            return Err(format!("a face may have at most {MAX_CORNERS} corners"));
        }
        if let Some(marker) = self.marker() {
            corners.iter().for_each(|&it| self.markers[marker].used.add(it));
        }
        Ok(corners)
    }

    /// A corner is written as `vertex/texture/normal`. A negative index counts back.
    fn vertex(&self, corner: &str) -> Result<Vector, String> {
        let word = corner.split('/').next().unwrap_or_default();
        let not_an_index = |_| format!("`{}` is not a vertex index", shortened(corner.into()));
        let (index, count) = match word.parse::<isize>().map_err(not_an_index)? {
            0 => return Err("there is no vertex 0: they are counted from 1".into()),
            back @ ..0 => (self.declared.checked_add_signed(back), self.declared),
            number => (Some(number.unsigned_abs() - 1), self.vertices.len()),
        };
        let vertex = index.and_then(|it| self.vertices.get(it).copied());
        vertex.ok_or_else(|| format!("there is no vertex {word}, among {count}"))
    }

    fn add_face(&mut self, corners: &[Vector]) -> Result<(), String> {
        if corners.len() < 3 {
            self.level.triangles.degenerate += 1;
            return Ok(());
        }
        let mesh = self.mesh.unwrap_or_else(|| {
            let door = match self.role() {
                Some(Role::Door(name)) => Some(format!("Door.{name}")),
                _ => None,
            };
            self.level.triangles.mesh(MeshTags { door, surface: self.surface.clone() })
        });
        self.mesh = Some(mesh);
        for triangle in triangulate(&mut self.earcut, corners).as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|it| Point::nearest(corners[it]));
            self.level.triangles.add(mesh, [a?, b?, c?]);
        }
        Ok(())
    }
}

/// Three indices for each triangle of a face, which may be concave.
fn triangulate(earcut: &mut Earcut<f64>, corners: &[Vector]) -> Vec<usize> {
    let (mut flat, mut indices) = (Vec::new(), Vec::new());
    let points: Vec<_> = corners.iter().map(|it| it.0).collect();
    if points.len() > 3 && project3d_to_2d(&points, points.len(), &mut flat) {
        earcut.earcut(flat, &[], &mut indices);
    }
    // A face with no plane of its own becomes a fan, whose triangles are judged one by one.
    if indices.is_empty() {
        indices.extend((2..corners.len()).flat_map(|it| [0, it - 1, it]));
    }
    indices
}
