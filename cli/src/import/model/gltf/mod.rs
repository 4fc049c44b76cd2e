//! Reading glTF 2. Every index and range is checked where it is used, so a fault in a part that an
//! import has no use for, such as a texture, does no harm.

mod accessor;
mod buffers;
mod container;
mod document;
mod model;
mod nodes;
mod primitive;

pub(super) use self::accessor::Accessor;
pub(super) use self::document::{Animation, item};
pub(super) use self::model::Model;
pub(super) use self::nodes::parts_of;
pub(super) use self::primitive::Primitive;
