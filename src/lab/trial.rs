//! Trying a written combo: finding its timing, and counting the frames that each link allows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::bout::{Bout, started};
use super::explore::{Explorer, Plan, Progress};
use super::graph::{EdgeId, Graph, MOST_HITS, NodeId, Ranking};
use super::notation::Notation;
use super::perform::Performance;
use super::results::{Dropped, Trial, TrialStep};
use super::stage::Stage;
use super::step::Step;
use super::{drops, move_names};
use crate::api::Game;

/// Roughly how many frames may be simulated for one notation. Past that, only its most damaging
/// timings are explored further.
const BUDGET: u64 = 2_000_000;
/// The frames that one situation may always use, however little of `BUDGET` is left.
const LEAST_BUDGET: u64 = 20_000;

pub(super) fn try_combo<G: Game>(stage: &Stage<G>, notation: &Notation, text: &str) -> Trial {
    let (steps, count) = (&notation.steps[..], notation.steps.len() - 1);
    let (graph, is_exhaustive) = grow(stage, notation);
    let first: Vec<_> = graph.starts().flat_map(|it| graph.edges(it.0)).collect();
    let furthest = graph.nodes().map(|it| graph[it].progress.steps_done()).max().unwrap_or(0);
    let mut bout = Bout::new(stage);
    let best = (1..=furthest).rev().find_map(|done| {
        let mut ranking = Ranking::new(&graph, done);
        let (path, performance) = bout.perform_best(&graph, &mut ranking, &first)?;
        let windows = windows(&graph, &ranking, &path, &performance);
        Some((done, graph.route(&path), performance, windows))
    });
    let (done, route, performance, windows) =
        best.unwrap_or_else(|| (0, graph.route(&[]), Performance::default(), Vec::new()));
    let drop = (done < count).then(|| match done < furthest {
        true => (done, "cannot be entered in time after the moves before it".to_owned(), None),
        false => drops::explain(stage, steps, &graph, done),
    });
    let written = |index: usize| steps[..index].iter().filter(|it| !it.is_implied).count();
    let drop = drop.map(|(step, reason, late_by)| Dropped { step: written(step), reason, late_by });
    let mut listed = list_steps(stage, &steps[..count], &performance, &windows);
    for (index, step) in
        listed.iter_mut().enumerate().skip(drop.as_ref().map_or(count, |it| it.step))
    {
        (step.frame, step.window) = (None, drop.as_ref().filter(|it| it.step == index).map(|_| 0));
    }
    let combo = bout.result(&route, performance, text.trim().to_owned());
    Trial { connects: drop.is_none(), combo, steps: listed, drop, is_exhaustive }
}

/// The graph of a notation's timings, and whether it has them all. Each hit gets a share of the
/// budget.
fn grow<G: Game>(stage: &Stage<G>, Notation { scene, steps }: &Notation) -> (Graph, bool) {
    let mut explorer = Explorer::new(stage, Plan::Written(steps));
    let mut graph = Graph::new(stage.starts(*scene).collect(), Progress::at_start(&stage.moves));
    let (mut layers, mut is_exhaustive) =
        (BTreeMap::from([((0, 0), graph.nodes().collect::<Vec<_>>())]), true);
    while let Some(((hits, step), mut nodes)) = layers.pop_first() {
        nodes.sort_by_key(|&it| Reverse(graph[it].damage));
        let steps_left = (steps.len() - usize::from(step)) as u64;
        let share = BUDGET.saturating_sub(explorer.bout.frames) / steps_left.max(2);
        let end = explorer.bout.frames + share.max(1);
        for node in nodes {
            let is_tried = explorer.bout.frames < end && hits < MOST_HITS;
            if is_tried {
                graph.go_to(&mut explorer.bout, node);
                let (links, is_cut) =
                    explorer.explore(graph[node].progress, share.max(LEAST_BUDGET));
                is_exhaustive &= !is_cut;
                for link in links {
                    let layer = (link.progress.hits, link.progress.step);
                    layers.entry(layer).or_default().extend(graph.add(node, link));
                }
            }
            is_exhaustive &= is_tried;
            graph.forget_state(node);
        }
    }
    (graph, is_exhaustive)
}

/// The written steps, each with the move that it turned out to be.
fn list_steps<G: Game>(
    stage: &Stage<G>,
    steps: &[Step],
    performance: &Performance,
    windows: &[Option<u32>],
) -> Vec<TrialStep> {
    let mut moves = performance.moves.iter().zip(windows).peekable();
    let mut listed = Vec::new();
    for step in steps {
        let found = moves.next_if(|it| step.moves.contains(&it.0.id));
        let id = found.map_or(step.moves[0], |it| it.0.id);
        let listing = (!step.is_implied).then(|| TrialStep {
            name: move_names::of(stage, id).to_owned(),
            frame: found.map(|it| it.0.frame),
            window: found.and_then(|it| *it.1),
            is_cancel: found.map_or(step.is_cancel, |it| it.0.is_cancel),
        });
        listed.extend(listing);
    }
    listed
}

/// For each move, the number of frames on which it can start, with the earlier moves as they are
/// and the rest of the combo still possible. The moves that lead to the first hit have none.
fn windows(
    graph: &Graph,
    ranking: &Ranking<'_>,
    path: &[EdgeId],
    performance: &Performance,
) -> Vec<Option<u32>> {
    let chosen: Vec<_> = performance.moves.iter().map(|it| (it.frame, it.id)).collect();
    let mut frames = vec![BTreeSet::new(); chosen.len()];
    // Each entry is a node, its frame, and how many of the chosen moves have started by then.
    let mut waiting: BTreeSet<(u32, NodeId, usize)> =
        path.first().map(|&it| (0, graph[it].from, 0)).into_iter().collect();
    while let Some((time, node, matched)) = waiting.pop_first() {
        for edge in graph.edges(node).filter(|&it| ranking.score(it).is_some()) {
            let starts = graph
                .choices(edge)
                .iter()
                .filter_map(|it| Some((time + it.frame, started(Some(it.choice))?)));
            let mut next = Some(matched);
            for start in starts {
                let Some(index) = next.filter(|&it| it < chosen.len()) else { break };
                if start.1 == chosen[index].1 {
                    frames[index].insert(start.0);
                }
                next = (start == chosen[index]).then_some(index + 1);
            }
            waiting.extend(next.map(|next| (time + graph[edge].frames, graph[edge].to, next)));
        }
    }
    let first_hit = path.first().map_or(0, |&it| graph[it].frames);
    chosen
        .iter()
        .zip(frames)
        .map(|(start, all)| (start.0 >= first_hit).then_some(all.len() as u32))
        .collect()
}
