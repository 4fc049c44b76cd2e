//! Finds how far away a move still touches the dummy.

use rollgas::Game;
use rollgas::math::Num;
use rollgas::views::Shape;

use super::trace::Trace;
use super::trial::{Dummy, Matchup, Move};

/// A move that still touches the dummy at this many centimetres is reported with no range.
const FARTHEST: i32 = 20_000;
const FIRST_STRIDE: i32 = 64;

/// The greatest distance between the fighters' feet from which a move touches the dummy, to the
/// nearest centimetre. `dummy` is one that it is known to touch.
pub(super) fn range<G: Game>(
    matchup: &mut Matchup<G>,
    played: Move,
    dummy: Dummy,
    trace: &Trace,
) -> Option<Num> {
    let closest = matchup.closest(dummy);
    let centimetres = |metres: Num| (metres * Num::from(100)).round().to_int();
    // Test half a centimetre short, so that rounding cannot decide an edge that lies on a whole
    // centimetre.
    let mut touches = |distance: i32| {
        let gap = Num::ratio(2 * distance - 1, 200) - closest;
        matchup.touches(played, Dummy { gap: Some(gap), ..dummy })
    };
    let mut near = centimetres(closest + dummy.gap?);
    // There may be a blind spot between the nearest hitbox and the farthest.
    if let Some(tip) = farthest_hitbox(trace).map(centimetres)
        && tip > near
        && touches(tip)
    {
        near = tip;
    }
    let mut stride = FIRST_STRIDE;
    let mut far = loop {
        let next = (near + stride).min(FARTHEST);
        if !touches(next) {
            break next;
        }
        if next == FARTHEST {
            return None;
        }
        (near, stride) = (next, 4 * stride);
    };
    while far - near > 1 {
        let middle = near.midpoint(far);
        *(if touches(middle) { &mut near } else { &mut far }) = middle;
    }
    Some(Num::ratio(near, 100))
}

/// How far ahead of the start the middle of the farthest hitbox is.
fn farthest_hitbox(trace: &Trace) -> Option<Num> {
    let middle = |shape: &Shape| match *shape {
        Shape::Cuboid { centre, .. } => Some(centre.x),
        Shape::Capsule { from, to, .. } => Some(from.x.max(to.x)),
        _ => None,
    };
    trace.poses.iter().flat_map(|it| &it.hitboxes).filter_map(middle).max()
}
