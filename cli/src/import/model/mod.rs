//! 3D models: levels from OBJ and glTF, and timelines from glTF's clips.

mod clips;
mod decimal;
mod geometry;
mod gltf;
mod level;
mod name;

pub(super) use self::clips::{ClipOptions, clips};
pub(super) use self::level::{gltf_level, obj_level};
