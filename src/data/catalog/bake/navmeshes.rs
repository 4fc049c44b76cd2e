//! Choosing the sizes of body that get navmeshes.

use std::collections::BTreeSet;

use crate::base::ids::{BodyId, KindId};
use crate::base::level::Walker;
use crate::data::catalog::{Combat, Flow, Kind, MAX_NAVMESHES, NavmeshSize, Table};

/// Gives a navmesh to each body that an AI may walk with. A side-on fighter walks along a line, and
/// needs none.
pub(super) fn assign(combat: &mut Combat, kinds: &Table<KindId, Kind>, flow: &Flow) {
    let mut bodies = BTreeSet::new();
    let mut takes_any_pawn = false;
    for kind in kinds.values().filter(|it| it.ai.is_some() && !combat.side_on) {
        let own = kind.pawn.map(|it| flow.pawns[it].body).or(kind.body);
        bodies.insert(own.unwrap_or(BodyId(0)));
        takes_any_pawn |= own.is_none();
    }
    let of_modes = flow.modes.values().filter_map(|it| it.pawn).map(|it| flow.pawns[it].body);
    let of_pawns = flow.pawns.values().map(|it| it.body).filter(|_| takes_any_pawn);
    bodies.extend(of_modes.filter(|_| !bodies.is_empty()).chain(of_pawns).collect::<Vec<_>>());

    let walker = |combat: &Combat, id| combat.bodies[id].walker(combat.bodies[id].height);
    let sizes = Vec::from_iter(BTreeSet::from_iter(bodies.iter().map(|&id| walker(combat, id))));
    // With too many sizes, neighbours share a navmesh that all of them can walk.
    let group = sizes.len().div_ceil(MAX_NAVMESHES).max(1);
    let shared: Vec<_> =
        sizes.chunks(group).filter_map(|it| it.iter().copied().reduce(clumsier)).collect();
    for id in bodies {
        let index = sizes.partition_point(|it| *it < walker(combat, id)) / group;
        combat.bodies[id].navmesh = Some(NavmeshSize { index, walker: shared[index] });
    }
}

fn clumsier(a: Walker, b: Walker) -> Walker {
    Walker {
        radius: a.radius.max(b.radius),
        height: a.height.max(b.height),
        step_height: a.step_height.min(b.step_height),
        max_slope: a.max_slope.min(b.max_slope),
    }
}
