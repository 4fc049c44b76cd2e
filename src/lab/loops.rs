//! Finds infinites: it spots a combo that has come back to an earlier position, and proves that the
//! loop can go on by playing it.
//!
//! Positions are compared by their *outline* (see `situation.rs`). A *turn* is one pass through the
//! loop, and the *opening* is the part of the combo before the first turn.

use std::collections::BTreeSet;

use super::bout::{Choice, started};
use super::explore::{Explorer, stock};
use super::graph::{EdgeId, Graph, NodeId};
use super::moves::MoveId;
use super::notation::TURNS;
use super::results::Combo;
use super::scene::Pose;
use super::writing::{with_scene, write_moves};
use crate::api::Game;

/// A loop is proved by playing it for at least this many hits, and for two minutes at 60 Hz. That
/// outlasts the timers and counters that an outline leaves out.
pub(super) const PROOF_HITS: u32 = 300;
const PROOF_FRAMES: u32 = 7200;
/// After this many loops that real pads cannot play, the search treats combos as endless anyway.
const MOST_DOUBTS: usize = 64;

/// The loops against a victim who is hit, or those against one who guards.
#[derive(Default)]
pub(super) struct Loops {
    pub found: Vec<Combo>,
    /// The moves of each loop that has been found.
    known: Vec<BTreeSet<MoveId>>,
    /// How many loops work if their motions are assumed, but not with the pads that were tried.
    pub doubts: usize,
}

impl Loops {
    /// Whether combos have no end, so that a search must stop counting their hits.
    pub fn is_endless(&self) -> bool {
        !self.found.is_empty() || self.doubts >= MOST_DOUBTS
    }

    /// Looks for a new loop that ends at `node`.
    pub fn check<G: Game>(&mut self, explorer: &mut Explorer<'_, G>, graph: &Graph, node: NodeId) {
        let is_same = |edge: EdgeId| {
            let earlier = &graph[graph[edge].from];
            earlier.progress.hits > 0
                && earlier.outline == graph[node].outline
                && earlier.stock <= graph[node].stock
        };
        let Some(length) = graph.way_back(node).position(is_same) else { return };
        let way = graph.way_to(node);
        let (opening, turn) = way.split_at(way.len() - length - 1);
        let choices = || turn.iter().flat_map(|&it| graph.choices(it)).map(|it| it.choice);
        let moves: BTreeSet<_> = choices().filter_map(|it| started(Some(it))).collect();
        let is_new = !self.known.iter().any(|it| it.is_subset(&moves));
        if !is_new || self.doubts >= MOST_DOUBTS || !repeats(explorer, graph, opening, turn, true) {
            return;
        }
        if !repeats(explorer, graph, opening, turn, false) {
            self.doubts += 1;
            return;
        }
        let starts = |edges: &[EdgeId]| {
            graph
                .route(edges)
                .choices
                .iter()
                .filter(|it| matches!(it.choice, Choice::Start(_)))
                .count()
        };
        let before = starts(opening);
        let each = starts(&way) - before;
        let route = graph.route(&[opening, &turn.repeat(TURNS)].concat());
        let (stage, bout) = (explorer.bout.stage, &mut explorer.bout);
        let Ok(done) = bout.perform(&route, false, |_, _| {}) else { return };
        let mut text = write_moves(stage, &done.moves[..before]);
        // The second turn is written, since it follows the loop and not the opening.
        let again = write_moves(stage, &done.moves[before + each..before + 2 * each]);
        if each > 0 {
            text += &format!(", ({again}) xN");
        }
        let notation = with_scene(stage, route.start.scene, &text);
        let is_lethal =
            route.start.scene.pose != Pose::Guarding && done.damage > Default::default();
        self.found.push(Combo { kills: is_lethal, ..bout.result(&route, done, notation) });
        self.known.push(moves);
    }
}

/// Whether a turn can be played over and over, with nothing drifting or running out.
fn repeats<G: Game>(
    explorer: &mut Explorer<'_, G>,
    graph: &Graph,
    opening: &[EdgeId],
    turn: &[EdgeId],
    assumed: bool,
) -> bool {
    let frames: u32 = turn.iter().map(|&it| graph[it].frames).sum();
    let hits: u32 = turn.iter().map(|&it| u32::from(graph.hits(it))).sum();
    let turns =
        PROOF_HITS.div_ceil(hits.max(1)).max(PROOF_FRAMES.div_ceil(frames)).max(TURNS as u32);
    let route = graph.route(&[opening, &turn.repeat(turns as usize + 1)].concat());
    // The last turn has no motion after it to prepare, so it may differ from the rest.
    let marks = [2, 1, 0].map(|thirds| route.frames - (thirds * turns / 3 + 1) * frames);
    let (Explorer { bout, situations, .. }, mut seen) = (explorer, Vec::new());
    let played = bout.perform(&route, assumed, |bout, frame| {
        if marks.contains(&frame) {
            seen.push((
                situations.outline(bout.sim.reader()),
                stock(bout.stage, bout.sim.reader()),
            ));
        }
    });
    // Rounding can push a position into the next step of the hash once. A real drift changes the
    // outline between both pairs of samples.
    played.is_ok()
        && matches!(seen[..], [early, middle, late] if (early.0 == middle.0 || middle.0 == late.0) && early.1 <= late.1)
}
