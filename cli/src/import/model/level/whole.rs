//! A whole level, and its rules.

use std::collections::BTreeSet;
use std::path::Path;

use toml_writer::{ToTomlKey, ToTomlValue};

use super::markers::{Volume, spawn_point};
use super::triangles::Triangles;
use crate::import::model::decimal::metres_in_a_unit;
use crate::import::model::geometry::Transform;
use crate::import::report::{Omissions, counted};
use crate::import::rules_text::RulesText;
use crate::import::scale::Scale;

/// The most spawn points, volumes and doors together. It keeps a level within the limits of rules.
const MAX_MARKERS: usize = 4096;

/// From a model's right-handed axes and units to the level's.
pub(super) fn to_level(scale: Scale) -> Transform {
    let unit = metres_in_a_unit(scale);
    Transform::linear([[unit, 0.0, 0.0], [0.0, unit, 0.0], [0.0, 0.0, -unit]])
}

pub(super) fn check_marker_count(count: usize) -> Result<(), String> {
    match count > MAX_MARKERS {
        true => {
            Err(format!("a level may have at most {MAX_MARKERS} spawn points, volumes and doors"))
        }
        false => Ok(()),
    }
}

#[derive(Default)]
pub(super) struct Level {
    pub triangles: Triangles,
    spawn_points: Vec<String>,
    volumes: Vec<String>,
    volume_tags: BTreeSet<String>,
}

impl Level {
    pub fn add_spawn_point(&mut self, name: Option<&str>, node: &Transform) -> Result<(), String> {
        self.spawn_points.push(spawn_point(name, node)?);
        Ok(())
    }

    pub fn add_volume(&mut self, volume: Volume) -> Result<(), String> {
        self.volume_tags.extend(volume.tags());
        self.volumes.push(volume.entry()?);
        Ok(())
    }

    /// The level is named after the file at `path`.
    pub fn rules(self, path: &Path, omissions: &mut Omissions) -> Result<RulesText, String> {
        let Self { triangles, spawn_points, volumes, volume_tags } = self;
        if triangles.count() == 0 {
            return Err(match triangles.degenerate {
                0 => "it has no solid triangle to stand on".into(),
                _ => "none of its triangles has an area at 0.1 mm; check `--scale`".into(),
            });
        }
        for (count, what, why) in [
            (triangles.degenerate, "degenerate triangles", "no area at a precision of 0.1 mm"),
            (triangles.doubled, "doubled triangles", "an earlier one has the same corners"),
        ] {
            if count > 0 {
                omissions.note(None, counted(count, what), why);
            }
        }

        let doors: BTreeSet<_> = triangles.meshes().filter_map(|it| it.0.door.as_ref()).collect();
        let surfaces = triangles.meshes().filter_map(|it| it.0.surface.as_ref());
        let tags: BTreeSet<_> = surfaces.chain(doors.clone()).chain(&volume_tags).collect();
        let tags: Vec<_> = tags.into_iter().map(|it| it.to_toml_value()).collect();
        let mut rules = RulesText::new("levels", &list("tags", &tags));
        rules.counts = vec![
            ("triangles", triangles.count()),
            ("spawn_points", spawn_points.len()),
            ("volumes", volumes.len()),
            ("doors", doors.len()),
        ];

        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let key = name.as_ref().to_toml_key();
        let mut text = format!("\n[levels.{key}]\n");
        text += &list("spawn_points", &spawn_points);
        text += &list("volumes", &volumes);
        triangles.write(&mut text, &key).expect("a string takes any text");
        rules.define(&name, &text);
        Ok(rules)
    }
}

fn list(key: &str, entries: &[String]) -> String {
    match entries.is_empty() {
        true => String::new(),
        false => format!("{key} = [\n  {},\n]\n", entries.join(",\n  ")),
    }
}
