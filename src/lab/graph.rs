//! The search graph. A node is the situation after a hit, and an edge is a link to the next hit.
//!
//! A situation includes the hit count, so the graph has no cycles. A node keeps its state only
//! until it is explored, and only while there is memory to spare. A node with no state is reached
//! again by replaying the links that first led to it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use super::bout::{Bout, Entry, Timed, Victim};
use super::explore::{Effort, Link, Progress};
use super::scene::Start;
use super::situation::Fingerprint;
use crate::api::Game;
use crate::base::math::Num;
use crate::state::Snapshot;

/// No combo is followed past this many hits.
pub(super) const MOST_HITS: u16 = 2000;
const MOST_STATE_BYTES: usize = 128 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NodeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct EdgeId(u32);

pub(super) struct Node {
    /// The link that first led here. A start has none.
    pub reached_by: Option<EdgeId>,
    pub progress: Progress,
    pub outline: Fingerprint,
    pub stock: Num,
    /// The damage of the first way here.
    pub damage: Num,
    edges: Range<u32>,
}

pub(super) struct Edge {
    pub from: NodeId,
    pub to: NodeId,
    pub frames: u32,
    pub damage: Num,
    effort: Effort,
    choices: Range<u32>,
}

/// Some way of playing from a start, with each choice's frame counted from there.
#[derive(Clone)]
pub(super) struct Route {
    pub start: Start,
    pub choices: Vec<Timed>,
    pub frames: u32,
    pub hits: u16,
}

/// How good the rest of a combo is.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Score {
    damage: Num,
    hits: u16,
    ease: Reverse<Effort>,
}

#[derive(Default)]
pub(super) struct Graph {
    starts: Vec<Start>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
    choices: Vec<Timed>,
    known: BTreeMap<Fingerprint, NodeId>,
    states: BTreeMap<NodeId, Snapshot>,
    state_bytes: usize,
}

impl Graph {
    /// A graph of nothing but these starts.
    pub fn new(starts: Vec<Start>, progress: Progress) -> Self {
        let (outline, stock, damage) = Default::default();
        let node = |_| Node { reached_by: None, progress, outline, stock, damage, edges: 0..0 };
        Self { nodes: starts.iter().map(node).collect(), starts, ..Self::default() }
    }

    pub fn starts(&self) -> impl Iterator<Item = (NodeId, Start)> + '_ {
        (0..).map(NodeId).zip(self.starts.iter().copied())
    }

    pub fn nodes(&self) -> impl DoubleEndedIterator<Item = NodeId> + ExactSizeIterator + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    pub fn edges(&self, node: NodeId) -> impl Iterator<Item = EdgeId> + Clone + use<> {
        self[node].edges.clone().map(EdgeId)
    }

    pub fn choices(&self, edge: EdgeId) -> &[Timed] {
        let Range { start, end } = self[edge].choices;
        &self.choices[start as usize..end as usize]
    }

    /// The memory that the graph takes, near enough and the same on every platform.
    pub fn bytes(&self) -> u64 {
        112 * self.nodes.len() as u64 + 40 * self.edges.len() as u64 + 8 * self.choices.len() as u64
    }

    /// Adds a link from a node. All of a node's links must be added in a row. Returns the node that
    /// the link leads to, if that is new.
    pub fn add(&mut self, from: NodeId, link: Link) -> Option<NodeId> {
        let (edge, fresh) = (EdgeId(self.edges.len() as u32), NodeId(self.nodes.len() as u32));
        let to = *self.known.entry(link.situation).or_insert(fresh);
        let first = self.choices.len() as u32;
        self.choices.extend(&link.choices);
        let Link { frames, damage, effort, progress, outline, stock, state, .. } = link;
        self.edges.push(Edge {
            from,
            to,
            frames,
            damage,
            effort,
            choices: first..self.choices.len() as u32,
        });
        let edges = &mut self.nodes[from.0 as usize].edges;
        *edges = if edges.start == edges.end { edge.0 } else { edges.start }..edge.0 + 1;
        let damage = self[from].damage + damage;
        (to == fresh).then(|| {
            if self.state_bytes < MOST_STATE_BYTES {
                self.state_bytes += state.state_bytes().len();
                self.states.insert(fresh, state);
            }
            self.nodes.push(Node {
                reached_by: Some(edge),
                progress,
                outline,
                stock,
                damage,
                edges: 0..0,
            });
            fresh
        })
    }

    pub fn forget_state(&mut self, node: NodeId) {
        self.state_bytes -= self.states.remove(&node).map_or(0, |it| it.state_bytes().len());
    }

    /// The links that first led to a node, the last first.
    pub fn way_back(&self, node: NodeId) -> impl Iterator<Item = EdgeId> + '_ {
        std::iter::successors(self[node].reached_by, |&it| self[self[it].from].reached_by)
    }

    pub fn way_to(&self, node: NodeId) -> Vec<EdgeId> {
        let mut edges: Vec<_> = self.way_back(node).collect();
        edges.reverse();
        edges
    }

    pub fn hits(&self, edge: EdgeId) -> u16 {
        self[self[edge].to].progress.hits - self[self[edge].from].progress.hits
    }

    /// The route that plays these links in order. The first must leave a start node.
    pub fn route(&self, edges: &[EdgeId]) -> Route {
        let start = self.starts[edges.first().map_or(0, |&it| self[it].from.0 as usize)];
        let mut route = Route { start, choices: Vec::new(), frames: 0, hits: 0 };
        for &edge in edges {
            let later = |it: &Timed| Timed { frame: route.frames + it.frame, ..*it };
            route.choices.extend(self.choices(edge).iter().map(later));
            route.frames += self[edge].frames;
            route.hits = route.hits.saturating_add(self.hits(edge));
        }
        route
    }

    /// Brings a bout to a node's situation.
    pub fn go_to<G: Game>(&self, bout: &mut Bout<'_, G>, node: NodeId) {
        let edges = self.way_to(node);
        let root = edges.first().map_or(node, |&it| self[it].from);
        let start = self.starts[root.0 as usize];
        if let Some(state) = self.states.get(&node) {
            bout.pose = start.scene.pose;
            return bout.sim.state.restore(state);
        }
        bout.begin(start, &[]);
        for edge in edges {
            let victim = if self[self[edge].from].progress.hits == 0 {
                Victim::Waits
            } else {
                Victim::Resists
            };
            let mut choices = self.choices(edge).iter().peekable();
            for frame in 0..self[edge].frames {
                let choice = choices.next_if(|it| it.frame == frame).map(|it| it.choice);
                bout.step(Entry::Assumed(choice), victim, |_| {});
            }
        }
    }
}

impl std::ops::Index<NodeId> for Graph {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl std::ops::Index<EdgeId> for Graph {
    type Output = Edge;

    fn index(&self, id: EdgeId) -> &Edge {
        &self.edges[id.0 as usize]
    }
}

/// For each node, the best that a combo can still do from there.
pub(super) struct Ranking<'a> {
    graph: &'a Graph,
    /// The steps that a combo must have done before it may end.
    steps: usize,
    scores: Vec<Option<Score>>,
    banned: Vec<EdgeId>,
    /// The scores that the bans have replaced.
    replaced: Vec<(NodeId, Option<Score>)>,
}

impl<'a> Ranking<'a> {
    pub fn new(graph: &'a Graph, steps: usize) -> Self {
        let scores = vec![None; graph.nodes.len()];
        let mut ranking = Self { graph, steps, scores, banned: Vec::new(), replaced: Vec::new() };
        let mut order: Vec<_> = graph.nodes().collect();
        order.sort_by_key(|&it| Reverse((graph[it].progress.hits, graph[it].progress.step)));
        for node in order {
            ranking.scores[node.0 as usize] = ranking.best_from(node).map(|it| it.0);
        }
        ranking
    }

    pub fn score(&self, id: EdgeId) -> Option<Score> {
        let edge = &self.graph[id];
        let rest = self.scores[edge.to.0 as usize].filter(|_| !self.banned.contains(&id))?;
        Some(Score {
            damage: rest.damage + edge.damage,
            hits: rest.hits.saturating_add(self.graph.hits(id)),
            ease: Reverse(Effort(rest.ease.0.0.saturating_add(edge.effort.0))),
        })
    }

    /// The best of these links, or the first of them if they tie.
    fn best_of(&self, edges: impl Iterator<Item = EdgeId>) -> Option<(Score, EdgeId)> {
        let scored = edges.filter_map(|it| Some((self.score(it)?, it)));
        scored.max_by_key(|&(score, edge)| (score, Reverse(edge)))
    }

    /// The best link from a node, or `None` for ending there.
    fn best_from(&self, node: NodeId) -> Option<(Score, Option<EdgeId>)> {
        let may_end = self.graph[node].progress.steps_done() >= self.steps;
        let going_on =
            self.best_of(self.graph.edges(node)).map(|(score, edge)| (score, Some(edge)));
        going_on.or(may_end.then_some((Score::default(), None)))
    }

    /// The best combo that starts with one of these links.
    pub fn best_path(&self, first: &[EdgeId]) -> Option<Vec<EdgeId>> {
        let first = self.best_of(first.iter().copied())?.1;
        Some(
            std::iter::successors(Some(first), |&it| self.best_from(self.graph[it].to)?.1)
                .collect(),
        )
    }

    /// Leaves out the last link of a path, until [`lift_bans`](Self::lift_bans).
    pub fn ban(&mut self, path: &[EdgeId]) {
        self.banned.extend(path.last());
        for node in path.iter().rev().map(|&it| self.graph[it].from) {
            let score = self.best_from(node).map(|it| it.0);
            self.replaced.push((node, std::mem::replace(&mut self.scores[node.0 as usize], score)));
        }
    }

    pub fn lift_bans(&mut self) {
        self.banned.clear();
        for (node, score) in self.replaced.drain(..).rev() {
            self.scores[node.0 as usize] = score;
        }
    }
}
