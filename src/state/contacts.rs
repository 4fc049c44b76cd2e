//! What combat works with during one step. None of it reaches a later frame.

use super::Context;
use crate::base::ids::{HitId, Slot};
use crate::base::math::{Angle, Num, Vec3};
use crate::base::space::Grid;
use crate::data::catalog::Tables;
use crate::data::rules::Outcome;

/// How a victim meets a hit.
#[derive(Clone, Copy)]
pub(crate) struct Meeting {
    pub outcome: Outcome,
    /// Its place among `combat.reactions`.
    pub reaction: Option<usize>,
    /// `hit.team`
    pub team: Num,
}

/// A body that one shape or ray has reached.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    pub distance: Num,
    pub victim: Slot,
    pub point: Vec3,
    pub meeting: Meeting,
    /// The point is exact, so weak spots count.
    pub aimed: bool,
}

/// A hit that has been collected and is yet to be resolved.
#[derive(Clone, Copy)]
pub(crate) struct Contact {
    pub context: Context,
    pub hit: HitId,
    pub victim: Slot,
    pub meeting: Meeting,
    /// Its group, if it is a timeline's.
    pub swing: Option<u32>,
    pub distance: Num,
    pub material: Num,
    /// The way that it pushes.
    pub away: Vec3,
    pub origin: (Vec3, Angle),
    /// Its place in the order of collecting.
    pub order: u32,
    pub stun: u32,
}

/// One actor's reach for one thing.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub thing: Slot,
    pub score: Num,
    pub user: Slot,
}

pub(crate) struct Fray {
    pub grid: Grid,
    /// False if no actor has a body, and then combat's passes are skipped.
    pub has_bodies: bool,
    pub contacts: Vec<Contact>,
    pub touches: Vec<Touch>,
    /// By slot, the sum of the pushes on each body.
    pub pushes: Vec<Vec3>,
    pub shoves: Vec<(Slot, Vec3)>,
    /// Those that have moved far enough to have passed through another body.
    pub dashes: Vec<Slot>,
    pub claims: Vec<Claim>,
}

impl Fray {
    pub fn new(catalog: &Tables) -> Self {
        let actors = usize::from(catalog.limits.actors) + 1;
        Self {
            grid: Grid::new(actors),
            has_bodies: false,
            contacts: Vec::with_capacity(catalog.limits.request_capacity()),
            touches: Vec::with_capacity(actors),
            pushes: Vec::with_capacity(actors),
            shoves: Vec::with_capacity(actors),
            dashes: Vec::with_capacity(actors),
            claims: Vec::with_capacity(2 * actors),
        }
    }
}
