//! The wrapper around every function that changes the world.

use rollgas::World;

use crate::host::{Hooks, RollgasWorld, world_of};
use crate::status::{Fallible, RollgasStatus, guard};

pub(super) fn request(
    world: Option<&mut RollgasWorld>,
    body: impl FnOnce(&mut World<'static, Hooks>) -> Fallible,
) -> RollgasStatus {
    guard(|| body(world_of(world)?))
}
