//! Levels. Each importer reads its format into a `Level`, which writes the rules.

mod gltf;
mod markers;
mod obj;
mod roles;
mod triangles;
mod whole;

pub(in crate::import) use self::gltf::gltf_level;
pub(in crate::import) use self::obj::obj_level;
