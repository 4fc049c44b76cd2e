//! Sprite animations. Each importer reads its format into poses, and `timelines` writes those.

mod air;
mod aseprite;
mod aseprite_file;
mod pose;
mod timelines;

pub(super) use self::air::air;
pub(super) use self::aseprite::aseprite;
