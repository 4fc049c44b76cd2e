//! Lists the values that each hit and effect will read from its source after it is requested. If
//! the source leaves the match before then, those values are saved as it leaves.

use super::captures::Captures;
use crate::base::ids::{EffectId, HitId, Index, ValueKey};
use crate::data::catalog::{
    Action, CombatVerb, Delivery, Effect, Formula, Hit, MAX_VALUES, Table, Verb,
};

/// One hit or effect. The effects are numbered first, and then the hits.
#[derive(Clone, Default)]
struct Node {
    readings: Vec<ValueKey>,
    /// The hits and effects that lead to this one, and so must keep its readings too.
    causes: Vec<usize>,
}

impl Node {
    /// Adds a reading if it is new and a context could hold it.
    fn add(&mut self, key: ValueKey) -> bool {
        let is_new = self.readings.len() < MAX_VALUES && !self.readings.contains(&key);
        self.readings.extend(is_new.then_some(key));
        is_new
    }
}

struct Graph<'a> {
    nodes: Vec<Node>,
    effects: &'a Table<EffectId, Effect>,
    captures: &'a mut Captures,
}

impl Graph<'_> {
    fn formula(&mut self, node: usize, formula: &Formula) {
        match formula {
            Formula::Read(reading) if reading.is_of_source() => {
                let index = self.captures.index(reading);
                self.nodes[node].add(ValueKey::capture(index));
            }
            Formula::Binary(_, operands) => operands.iter().for_each(|it| self.formula(node, it)),
            Formula::Call(_, operands) => operands.iter().for_each(|it| self.formula(node, it)),
            _ => {}
        }
    }

    fn applies(&mut self, node: usize, effect: EffectId) {
        self.nodes[effect.index()].causes.push(node);
        for &key in &self.effects[effect].carries {
            if key.as_capture().is_some_and(|it| self.captures.all[it].is_of_source()) {
                self.nodes[node].add(key);
            }
        }
    }

    fn delivers(&mut self, node: usize, hit: HitId) {
        self.nodes[self.effects.len() + hit.index()].causes.push(node);
    }

    fn action(&mut self, node: usize, action: &Action) {
        let formulas = action.condition.iter().chain(&action.amount).chain(&action.level);
        formulas.chain(action.caller.iter().map(|it| &it.1)).for_each(|it| self.formula(node, it));
        match action.verb {
            Verb::ShortenCooldown { by: ref formula, .. }
            | Verb::RemoveTagged { at_random: Some(ref formula), .. }
            | Verb::Combat(CombatVerb::Push(ref formula) | CombatVerb::Recover(ref formula)) => {
                self.formula(node, formula)
            }
            Verb::Combat(CombatVerb::Launch(ref parts)) => {
                parts.iter().for_each(|it| self.formula(node, it))
            }
            Verb::Apply(effect) => self.applies(node, effect),
            Verb::Combat(CombatVerb::Hit { hit, .. }) => self.delivers(node, hit),
            _ => {}
        }
    }

    fn hit(&mut self, node: usize, hit: &Hit) {
        hit.effects().for_each(|effect| self.applies(node, effect));
        hit.actions().for_each(|action| self.action(node, action));
        hit.all_layers().flat_map(|it| it.formulas()).for_each(|it| self.formula(node, it));
        let conditions = hit.cases.iter().flat_map(|it| &it.condition);
        conditions.chain(&hit.radius).for_each(|it| self.formula(node, it));
        match &hit.delivery {
            Delivery::Ray(ray) => {
                [&ray.spread, &ray.range].into_iter().for_each(|it| self.formula(node, it))
            }
            Delivery::Area { lifetime, period, .. } => {
                [lifetime, period].into_iter().for_each(|it| self.formula(node, it))
            }
            Delivery::Projectile(flight) => {
                [&flight.speed, &flight.lifetime, &flight.bounce_range]
                    .into_iter()
                    .chain(&flight.bounces)
                    .for_each(|it| self.formula(node, it));
                flight.splash.into_iter().for_each(|splash| self.delivers(node, splash));
            }
            _ => {}
        }
    }
}

/// Fills in every `source_readings`, and gives a key in `captures` to each that has none.
pub(super) fn gather(
    effects: &mut Table<EffectId, Effect>,
    hits: &mut Table<HitId, Hit>,
    captures: &mut Captures,
) {
    let nodes = vec![Node::default(); effects.len() + hits.len()];
    let mut graph = Graph { nodes, effects, captures };
    for (id, effect) in graph.effects.iter() {
        effect.actions().for_each(|action| graph.action(id.index(), action));
        effect.later_formulas().for_each(|formula| graph.formula(id.index(), formula));
    }
    hits.iter().for_each(|(id, hit)| graph.hit(graph.effects.len() + id.index(), hit));

    let mut nodes = graph.nodes;
    let mut pending: Vec<_> = (0..nodes.len()).collect();
    while let Some(next) = pending.pop() {
        let Node { readings, causes } = nodes[next].clone();
        for cause in causes {
            let gained = readings.iter().filter(|&&key| nodes[cause].add(key)).count();
            pending.extend((gained > 0).then_some(cause));
        }
    }
    let of_effects = effects.values_mut().map(|it| &mut it.source_readings);
    let all = of_effects.chain(hits.values_mut().map(|it| &mut it.source_readings));
    all.zip(nodes).for_each(|(readings, node)| *readings = node.readings);
}
