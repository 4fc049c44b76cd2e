//! The combo search. It grows the graph within a budget of frames, and gives the same results on
//! any number of threads.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::bout::{Bout, started};
use super::explore::{Explorer, LONGEST_WAIT, Link, MOVES_BETWEEN_HITS, Plan, Progress};
use super::graph::{EdgeId, Graph, MOST_HITS, NodeId, Ranking};
use super::loops::{Loops, PROOF_HITS};
use super::move_names;
use super::moves::MoveId;
use super::results::{Combo, Findings};
use super::scene::{Pose, Scene};
use super::situation::{Fingerprint, Grain, ROUGH_STEP};
use super::stage::{ATTACKER, Stage};
use super::writing::{with_scene, write_moves, write_walks};
use crate::api::Game;
use crate::base::math::Num;

/// The most nodes that are explored before their results are merged. It does not depend on the
/// number of threads, so neither do the results.
const BATCH: usize = 128;
/// A search that is not thorough restarts with `Grain::Rough` if the exact search takes more frames
/// than this.
const EXACT_FRAMES: u64 = 1_000_000;
const MOST_BYTES: u64 = 400 << 20;
const OUT_OF_BUDGET: &str = "its budget ran out";

/// How far a search goes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SearchOptions {
    /// The most frames to play. Unlike a time, this gives the same results on every machine.
    pub budget: u64,
    /// The number of threads, which never changes the results. The default is one for each core.
    pub threads: usize,
    /// Whether to try whiffed moves, walking back, and any number of moves between two hits.
    pub thorough: bool,
}

impl Default for SearchOptions {
    fn default() -> Self {
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        Self { budget: 200_000_000, threads, thorough: false }
    }
}

/// How far a search has got.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SearchProgress {
    /// The number of situations whose follow-ups have been tried.
    pub explored: usize,
    /// The number of situations that are known. It grows as the search goes on.
    pub found: usize,
    /// The number of frames that have been played.
    pub frames: u64,
}

/// A scene, and the move that hits first in it.
type Starter = (Scene, Option<MoveId>);

struct Explored {
    links: Vec<Link>,
    is_cut: bool,
    frames: u64,
}

struct Search<'a, G: Game> {
    stage: &'a Stage<G>,
    graph: Graph,
    /// The links that each starter begins with.
    openings: BTreeMap<Starter, Vec<EdgeId>>,
    /// The nodes that are yet to be explored, by the starter that led to them. Each starter takes
    /// its turn, with its most damaging node, so that a search which is cut short has good combos
    /// for all.
    waiting: BTreeMap<Starter, BinaryHeap<(Num, Reverse<NodeId>)>>,
    last_served: Option<Starter>,
    /// For hits, and for blocks.
    loops: [Loops; 2],
    /// The outlines that have been queued. Once combos are known to be endless, each is explored
    /// once.
    queued: BTreeSet<(Fingerprint, [u8; 2], Num)>,
    /// The moves that have been played on the way to some hit.
    used: BTreeSet<MoveId>,
    frames: u64,
    cut_short: Option<String>,
}

pub(super) fn search<G: Game>(
    stage: &Stage<G>,
    options: &SearchOptions,
    mut progress: impl FnMut(SearchProgress) -> ControlFlow<()>,
) -> Findings {
    let mut run = |plan, spent, budget| {
        let mut explorers: Vec<_> =
            (0..options.threads.clamp(1, BATCH)).map(|_| Explorer::new(stage, plan)).collect();
        grow(stage, &mut explorers, spent..budget, &mut progress)
    };
    if options.thorough {
        return run(Plan::Thorough, 0, options.budget).findings(Plan::Thorough);
    }
    let exact = run(Plan::Usual(Grain::Exact), 0, EXACT_FRAMES.min(options.budget));
    match exact.cut_short.as_deref() == Some(OUT_OF_BUDGET) && 2 * exact.frames < options.budget {
        true => run(Plan::Usual(Grain::Rough), exact.frames, options.budget)
            .findings(Plan::Usual(Grain::Rough)),
        false => exact.findings(Plan::Usual(Grain::Exact)),
    }
}

/// Explores until no node is left, or the count of frames played reaches the end of `frames`.
fn grow<'a, G: Game>(
    stage: &'a Stage<G>,
    explorers: &mut [Explorer<'a, G>],
    frames: Range<u64>,
    mut progress: impl FnMut(SearchProgress) -> ControlFlow<()>,
) -> Search<'a, G> {
    let starts = stage.scenes().into_iter().flat_map(|it| stage.starts(it)).collect();
    let mut search = Search {
        stage,
        graph: Graph::new(starts, Progress::at_start(&stage.moves)),
        openings: BTreeMap::new(),
        waiting: BTreeMap::new(),
        last_served: None,
        loops: Default::default(),
        queued: BTreeSet::new(),
        used: BTreeSet::new(),
        frames: frames.start,
        cut_short: None,
    };
    for (node, start) in search.graph.starts() {
        search.waiting.entry((start.scene, None)).or_default().push((Num::ZERO, Reverse(node)));
    }
    let mut explored = 0;
    while !search.waiting.is_empty() {
        let status =
            SearchProgress { explored, found: search.graph.nodes().len(), frames: search.frames };
        let obstacle = [
            (search.frames >= frames.end, OUT_OF_BUDGET),
            (search.graph.bytes() > MOST_BYTES, "it reached its limit of memory"),
            (progress(status).is_break(), "it was stopped"),
        ];
        if let Some((_, why)) = obstacle.into_iter().find(|it| it.0) {
            search.cut_short = Some(why.to_owned());
            break;
        }
        let (batch, budget) = (search.next_batch(explored), frames.end - search.frames);
        let mut results = explore_all(explorers, &search.graph, &batch, budget).into_iter();
        for (starter, node) in batch {
            match results.next().filter(|_| search.frames < frames.end) {
                Some(result) => search.take(&mut explorers[0], starter, node, result),
                None => search.queue(starter, node),
            }
            explored += 1;
        }
    }
    if search.cut_short.is_some() && search.frames >= frames.end {
        search.cut_short = Some(OUT_OF_BUDGET.to_owned());
    }
    search
}

/// Explores nodes in order until they have used the budget, and perhaps a few more.
fn explore_all<G: Game>(
    explorers: &mut [Explorer<'_, G>],
    graph: &Graph,
    batch: &[(Starter, NodeId)],
    budget: u64,
) -> Vec<Explored> {
    let (next, spent) = (AtomicUsize::new(0), AtomicU64::new(0));
    let work = |explorer: &mut Explorer<'_, G>| {
        let mut results = Vec::new();
        while spent.load(Relaxed) < budget
            && let index = next.fetch_add(1, Relaxed)
            && let Some(&(_, node)) = batch.get(index)
        {
            let before = explorer.bout.frames;
            graph.go_to(&mut explorer.bout, node);
            let (links, is_cut) = explorer.explore(graph[node].progress, budget);
            let frames = explorer.bout.frames - before;
            spent.fetch_add(frames, Relaxed);
            results.push((index, Explored { links, is_cut, frames }));
        }
        results
    };
    let mut results = std::thread::scope(|scope| {
        let mut explorers = explorers.iter_mut().take(batch.len());
        let own = explorers.next();
        let others: Vec<_> = explorers.map(|it| scope.spawn(|| work(it))).collect();
        let own = own.map(work).unwrap_or_default();
        let joined = others
            .into_iter()
            .flat_map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        joined.chain(own).collect::<Vec<_>>()
    });
    results.sort_by_key(|it| it.0);
    results.into_iter().map(|it| it.1).collect()
}

impl<G: Game> Search<'_, G> {
    fn queue(&mut self, starter: Starter, node: NodeId) {
        self.waiting.entry(starter).or_default().push((self.graph[node].damage, Reverse(node)));
    }

    /// The first batches are small, so that a small budget goes deep as well as wide.
    fn next_batch(&mut self, explored: usize) -> Vec<(Starter, NodeId)> {
        let mut batch = Vec::new();
        while batch.len() < (explored / 8).clamp(2, BATCH) {
            let later = self.waiting.keys().find(|&&it| Some(it) > self.last_served);
            let in_turn = later.or(self.waiting.keys().next());
            let best = self.waiting.iter().max_by_key(|it| it.1.peek()).map(|it| it.0);
            let is_turn = batch.len() % 2 == 0;
            let Some(&starter) = (if is_turn { in_turn } else { best }) else { break };
            self.last_served = if is_turn { Some(starter) } else { self.last_served };
            let nodes = self.waiting.entry(starter).or_default();
            batch.extend(nodes.pop().map(|(_, Reverse(node))| (starter, node)));
            if nodes.is_empty() {
                self.waiting.remove(&starter);
            }
        }
        batch
    }

    fn take(
        &mut self,
        explorer: &mut Explorer<'_, G>,
        (scene, first): Starter,
        node: NodeId,
        result: Explored,
    ) {
        self.frames += result.frames;
        if result.is_cut {
            self.cut_short = Some(format!(
                "the victim was held for {LONGEST_WAIT} frames with no hit, or one link had too many timings"
            ));
        }
        let (is_start, guards) =
            (self.graph[node].reached_by.is_none(), usize::from(scene.pose == Pose::Guarding));
        self.graph.forget_state(node);
        for link in result.links {
            let moves = link.choices.iter().filter_map(|it| started(Some(it.choice)));
            self.used.extend(moves.clone());
            let starter = (scene, first.or(moves.max_by_key(|&it| self.stage.moves[it].is_attack)));
            let (hits, outline) =
                (link.progress.hits, (link.outline, link.room, self.stage.uses_in(link.stock)));
            let fresh = self.graph.add(node, link);
            if is_start {
                self.openings.entry(starter).or_default().extend(self.graph.edges(node).last());
            }
            let Some(fresh) = fresh else { continue };
            let before = explorer.bout.frames;
            self.loops[guards].check(explorer, &self.graph, fresh);
            self.frames += explorer.bout.frames - before;
            let is_new = !self.loops[guards].is_endless() || self.queued.insert(outline);
            if hits >= MOST_HITS {
                self.cut_short =
                    Some(format!("a combo that does not loop went on for {MOST_HITS} hits"));
            } else if is_new {
                self.queue(starter, fresh);
            }
        }
    }

    fn findings(self, plan: Plan<'_>) -> Findings {
        let (stage, graph, bout) = (self.stage, &self.graph, &mut Bout::new(self.stage));
        let (mut ranking, mut seen) = (Ranking::new(graph, 0), BTreeSet::new());
        let [mut combos, mut best]: [Vec<Combo>; 2] = Default::default();
        for (&(scene, _), first) in self.openings.iter().filter(|it| it.0.0.pose != Pose::Guarding)
        {
            let Some((path, done)) = bout.perform_best(graph, &mut ranking, first) else {
                continue;
            };
            let moves = write_moves(stage, &done.moves) + &write_walks(done.walks);
            let combo = bout.result(&graph.route(&path), done, with_scene(stage, scene, &moves));
            combos.extend(seen.insert((moves, combo.hits, combo.damage)).then(|| combo.clone()));
            best.push(combo);
        }
        combos.sort_by_key(|it| Reverse((it.damage, it.hits)));
        let has_doubts = self.loops.iter().any(|it| it.doubts > 0 && it.found.is_empty());
        let doubts = has_doubts.then(|| "a loop works if its motions are entered in time, but no way to enter them was found".to_owned());
        let no_hits =
            self.openings.is_empty().then(|| "none of the attacker's moves ever hit".to_owned());
        let (cut_short, [hits, blocks]) = (self.cut_short.or(doubts).or(no_hits), self.loops);
        let unused = stage.own_moves().filter(|(id, it)| it.is_attack && !self.used.contains(id));
        let unused: Vec<_> = unused.map(|it| move_names::of(stage, it.0)).collect();
        let mut bounds = bounds(stage, plan, hits.is_endless());
        bounds.extend(
            (!unused.is_empty()).then(|| format!("these attacks never hit: {}", unused.join(", "))),
        );
        Findings {
            combos,
            best,
            bounds,
            infinites: hits.found,
            block_infinites: blocks.found,
            complete: cut_short.is_none(),
            cut_short,
            situations: graph.nodes().len() - graph.starts().count(),
            frames: self.frames,
        }
    }
}

fn bounds<G: Game>(stage: &Stage<G>, plan: Plan<'_>, is_endless: bool) -> Vec<String> {
    let (catalog, is_rough) = (stage.catalog(), matches!(plan, Plan::Usual(Grain::Rough)));
    let name = |it: &Scene| {
        Some(it.words(catalog)).filter(|it| !it.is_empty()).unwrap_or("midscreen".into())
    };
    let scenes: Vec<_> = stage.scenes().iter().map(name).collect();
    let between = match plan {
        Plan::Usual(Grain::Exact) => {
            "any attack on any frame, after a walk forward or one other move"
        }
        Plan::Usual(Grain::Rough) => {
            "any attack on any frame, after one other move, or straight out of a walk forward that starts at once"
        }
        _ => "any moves on any frames, and walking forward or back",
    };
    let escapes = if stage.allows_bursts { ", with full meters," } else { " that costs nothing" };
    let mut bounds = vec![
        format!("scenes: {}", scenes.join(", ")),
        format!(
            "starters: up to {MOVES_BETWEEN_HITS} moves, from gaps of {} m",
            stage.gaps.iter().map(Num::to_string).collect::<Vec<_>>().join(", ")
        ),
        format!("between hits: {between}"),
        format!("the victim takes every escape{escapes} as early as it can"),
        format!("a loop is proved by playing it for {PROOF_HITS} hits or more"),
    ];
    for &(meter, cheapest) in &stage.meters {
        let rounding = if is_rough {
            format!(", and is compared in steps of {cheapest}")
        } else {
            String::new()
        };
        bounds.push(format!(
            "{} starts at {}{rounding}",
            catalog.name(meter),
            stage.idle.state.current(ATTACKER, meter)
        ));
    }
    bounds.extend(is_rough.then(|| format!("the fighters' distance is compared in steps of {ROUGH_STEP} m, and the distance to a wall in larger ones")));
    bounds.extend(is_endless.then(|| {
        "with an infinite there is no best combo, so each situation was searched only once"
            .to_owned()
    }));
    bounds
}
