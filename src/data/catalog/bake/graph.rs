//! The dependency graph of attributes: the order in which to recompute them, and any cycles.

use super::baker::Baker;
use super::edge::{Edge, EdgeKind};
use crate::base::ids::{AttributeId, EffectId, Index, TagId};
use crate::data::catalog::{
    ActorRole, Attribute, Dependants, Effect, Quantity, StateRead, Table, Tag,
};
use crate::data::source::{KeyPath, Problem};

impl Baker<'_> {
    /// Runs `bake`, and records everything that its formulas read as a dependency of `reader`.
    pub(super) fn record_dependencies<T>(
        &mut self,
        reader: AttributeId,
        kind: EdgeKind,
        bake: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.readings.clear();
        let baked = bake(self);
        let edge = |reads: &StateRead| Edge {
            reads: reads.clone(),
            reader,
            kind,
            path: self.path.clone(),
        };
        self.edges.extend(self.readings.iter().map(edge));
        baked
    }

    pub(super) fn link_attributes(
        &mut self,
        attributes: &mut Table<AttributeId, Attribute>,
        tags: &mut Table<TagId, Tag>,
        effects: &mut Table<EffectId, Effect>,
    ) {
        let faults = self.problems.len();
        let ranks = self.rank(attributes.len(), EdgeKind::Start);
        // A cycle of bounds is in both graphs, and should be reported only once.
        let start_ranks = if self.problems.len() == faults {
            self.rank(attributes.len(), EdgeKind::Modifier)
        } else {
            ranks.clone()
        };
        for (index, attribute) in attributes.values_mut().enumerate() {
            (attribute.rank, attribute.start_rank) = (ranks[index], start_ranks[index]);
        }
        // Sorting by reader keeps each list of dependants sorted, and makes duplicates adjacent.
        let mut edges = std::mem::take(&mut self.edges);
        edges.retain(|edge| edge.kind != EdgeKind::Start);
        edges.sort_by(|a, b| (a.reader, &a.reads).cmp(&(b.reader, &b.reads)));
        edges.dedup_by(|a, b| (a.reader, &a.reads) == (b.reader, &b.reads));
        for edge in edges {
            let note = |dependants: &mut Dependants| {
                let list = match edge.reads.who {
                    ActorRole::Source => &mut dependants.followers,
                    _ => &mut dependants.same_actor,
                };
                list.extend((list.last() != Some(&edge.reader)).then_some(edge.reader));
            };
            match &edge.reads.what {
                Quantity::Current(it) | Quantity::Base(it) | Quantity::Bonus(it) => {
                    note(&mut attributes[*it].dependants);
                }
                Quantity::Stat(tag) => note(&mut tags[*tag].dependants),
                Quantity::Stacks(effect, _) => note(&mut effects[*effect].dependants),

                Quantity::Matches(query) => {
                    self.path = edge.path;
                    for range in query.ranges().into_iter().filter(|it| self.derive(it.len.into()))
                    {
                        range.tags().for_each(|tag| note(&mut tags[tag].dependants));
                    }
                    self.path = KeyPath::default();
                }
                // A live value that reads any other quantity has already been reported as an error.
                _ => {}
            }
        }
    }

    /// Sorts the attributes topologically, ignoring edges of one kind, and returns each one's
    /// depth. Reports any cycle.
    fn rank(&mut self, count: usize, ignored: EdgeKind) -> Vec<u16> {
        let edges = self.edges.iter().filter(|edge| edge.kind != ignored);
        let edges: Vec<_> = edges.filter_map(|edge| Some((edge.attribute_read()?, edge))).collect();
        let mut readers = vec![Vec::new(); count];
        let mut unranked_inputs = vec![0_usize; count];
        for (read, edge) in &edges {
            readers[read.index()].push(edge.reader.index());
            unranked_inputs[edge.reader.index()] += 1;
        }
        let mut ranks = vec![0_u16; count];
        let mut ready: Vec<_> = (0..count).filter(|&it| unranked_inputs[it] == 0).collect();
        while let Some(done) = ready.pop() {
            for &reader in &readers[done] {
                ranks[reader] = ranks[reader].max(ranks[done] + 1);
                unranked_inputs[reader] -= 1;
                if unranked_inputs[reader] == 0 {
                    ready.push(reader);
                }
            }
        }

        // Every unranked attribute reads another unranked one, so following those edges finds a
        // cycle.
        let mut next = vec![None; count];
        for (read, edge) in edges.iter().filter(|(read, _)| unranked_inputs[read.index()] > 0) {
            next[edge.reader.index()] = Some((read.index(), *edge));
        }
        for start in 0..count {
            let mut walk = Vec::new();
            let mut at = start;
            while let Some((read, edge)) = next[at].take() {
                walk.push(edge);
                at = read;
            }
            if let Some(first) = walk.iter().position(|edge| edge.reader.index() == at) {
                let problem = self.cycle(&walk[first..]);
                self.problems.push(problem);
            }
        }
        ranks
    }

    fn cycle(&self, edges: &[&Edge]) -> Problem {
        let names = edges.iter().chain(&edges[..1]).map(|edge| self.names.name(edge.reader));
        let modifier = edges.iter().find(|edge| edge.kind == EdgeKind::Modifier);
        Problem {
            path: modifier.unwrap_or(&edges[0]).path.clone(),
            message: format!(
                "attributes depend on each other in a cycle: {}",
                names.collect::<Vec<_>>().join(" -> ")
            ),
            help: modifier.map(|_| {
                "remove `snapshot = false`, or read the modified attribute's own `base(...)`"
                    .to_owned()
            }),
        }
    }
}
