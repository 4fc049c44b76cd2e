//! The edges of the attributes' dependency graph.

use crate::base::ids::AttributeId;
use crate::data::catalog::{ActorRole, Quantity, StateRead};
use crate::data::source::KeyPath;

/// One dependency: the formula at `path`, which belongs to the attribute `reader`, reads `reads`.
pub(super) struct Edge {
    pub reads: StateRead,
    pub reader: AttributeId,
    pub kind: EdgeKind,
    pub path: KeyPath,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum EdgeKind {
    /// A starting value, which is read once.
    Start,
    /// A bound or derived value, which is kept up to date.
    Bound,
    /// A held modifier, which is kept up to date while its effect lasts.
    Modifier,
}

impl Edge {
    pub fn attribute_read(&self) -> Option<AttributeId> {
        match self.reads.what {
            _ if self.reads.who == ActorRole::Summoner => None,
            // A held modifier cannot change a base, so reading its own attribute's is no cycle.
            Quantity::Base(it) if it == self.reader && self.kind == EdgeKind::Modifier => None,
            Quantity::Current(it) | Quantity::Base(it) | Quantity::Bonus(it) => Some(it),
            _ => None,
        }
    }
}
