//! Trying a written combo: finding its timing, and counting the frames that each link allows.

use std::collections::BTreeSet;

use super::bout::{Bout, started};
use super::explore::{Explorer, Plan, Progress};
use super::graph::{EdgeId, Graph, NodeId, Ranking, Route};
use super::notation::{Notation, Step};
use super::perform::Performance;
use super::results::{Dropped, Trial, TrialStep};
use super::stage::Stage;
use super::{drops, move_names};
use crate::api::Game;
use crate::data::source::Diagnostics;

/// The most frames that one notation may take to try.
const BUDGET: u64 = 20_000_000;

pub(super) fn try_combo<G: Game>(
    stage: &Stage<G>,
    notation: &Notation,
    text: &str,
) -> Result<Trial, Diagnostics> {
    let (steps, count) = (&notation.steps[..], notation.steps.len() - 1);
    let mut explorer = Explorer::new(stage, Plan::Written(steps));
    let mut graph = Graph::new(notation.scene.starts().collect(), Progress::at_start(&stage.moves));
    let mut explored = 0;
    while let Some(node) = graph.nodes().nth(explored) {
        graph.go_to(&mut explorer.bout, node);
        let (links, _) =
            explorer.explore(graph[node].progress, BUDGET.saturating_sub(explorer.bout.frames));
        if explorer.bout.frames >= BUDGET {
            return Err(Diagnostics::single(format!(
                "the combo has too many timings to try in {BUDGET} frames; leave out a walk or a move that does not hit"
            )));
        }
        links.into_iter().for_each(|link| _ = graph.add(node, link));
        explored += 1;
    }

    let first: Vec<_> = graph.starts().flat_map(|it| graph.edges(it.0)).collect();
    let furthest = graph.nodes().map(|it| graph[it].progress.steps_done()).max().unwrap_or(0);
    let mut bout = Bout::new(stage);
    let best = (1..=furthest).rev().find_map(|done| {
        let mut ranking = Ranking::new(&graph, done);
        let (path, performance) = bout.perform_best(&graph, &mut ranking, &first)?;
        let windows = windows(&graph, &ranking, &path, &performance);
        Some((done, graph.route(&path), performance, windows))
    });
    let (done, route, performance, windows) = best.unwrap_or_else(|| {
        let start = graph.route(&[]).start;
        (
            0,
            Route { start, choices: Vec::new(), frames: 0, hits: 0 },
            Performance::default(),
            Vec::new(),
        )
    });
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
    Ok(Trial { connects: drop.is_none(), combo, steps: listed, drop })
}

/// The written steps, each with the move that it turned out to be.
fn list_steps<G: Game>(
    stage: &Stage<G>,
    steps: &[Step],
    performance: &Performance,
    windows: &[u32],
) -> Vec<TrialStep> {
    let mut moves = performance.moves.iter().zip(windows).peekable();
    let mut listed = Vec::new();
    for step in steps {
        let found = moves.next_if(|it| step.moves.contains(&it.0.id));
        let id = found.map_or(step.moves[0], |it| it.0.id);
        let listing = (!step.is_implied).then(|| TrialStep {
            name: move_names::of(stage, id).to_owned(),
            frame: found.map(|it| it.0.frame),
            window: found.filter(|_| !listed.is_empty()).map(|it| *it.1),
            is_cancel: found.map_or(step.is_cancel, |it| it.0.is_cancel),
        });
        listed.extend(listing);
    }
    listed
}

/// For each move, the number of frames on which it can start, with the earlier moves as they are
/// and the rest of the combo still possible.
fn windows(
    graph: &Graph,
    ranking: &Ranking<'_>,
    path: &[EdgeId],
    performance: &Performance,
) -> Vec<u32> {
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
    frames.iter().map(|it| it.len() as u32).collect()
}
