//! The manual's rules for effects, played the slow way: no marks, schedules or counted tags, and a
//! snapshot is a copy of the whole actor.

use rollgas::math::Num;

use super::dice::{ACTORS, Request};
use super::rules::*;

const LINKS: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub struct Captured {
    pub base: Vec<Num>,
    pub current: Vec<Num>,
    /// Sorted, and as many times as each is held.
    pub tags: Vec<Tag>,
}

#[derive(Clone)]
pub struct Spec {
    pub effect: usize,
    pub source: usize,
    pub target: usize,
    pub level: u16,
    pub caller: i32,
    pub source_then: Captured,
}

#[derive(Clone)]
pub struct Instance {
    id: usize,
    pub last_applied: usize,
    pub spec: Spec,
    pub target_then: Captured,
    pub stacks: u16,
    pub in_force: bool,
    ends: Option<u32>,
    next_run: Option<u32>,
}

#[derive(Clone)]
pub struct Actor {
    pub base: Vec<Num>,
    pub current: Vec<Num>,
    loose: Vec<Tag>,
    pub effects: Vec<Instance>,
}

enum Queued {
    Apply(Spec),
    Remove(usize, Query),
    RemoveEffect(usize, usize),
    RemoveStacks(usize, usize, u16),
}

pub struct Model<'a> {
    pub rules: &'a Rules,
    pub actors: Vec<Actor>,
    pub results: Vec<&'static str>,
    frame: u32,
    applications: usize,
    queue: Vec<Queued>,
}

impl<'a> Model<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        let base: Vec<Num> = rules.attributes.iter().map(|it| it.base.into()).collect();
        let actors =
            vec![Actor { current: base.clone(), base, loose: vec![], effects: vec![] }; ACTORS];
        let mut model =
            Self { rules, actors, results: vec![], frame: 0, applications: 0, queue: vec![] };
        model.settle();
        model
    }

    pub fn lasting(&self, instance: &Instance) -> &'a Lasting {
        self.rules.effects[instance.spec.effect].lasting.as_ref().unwrap()
    }

    pub fn captured(&self, actor: usize) -> Captured {
        let Actor { base, current, loose, effects } = &self.actors[actor];
        let granted =
            effects.iter().filter(|it| it.in_force).flat_map(|it| &self.lasting(it).grants);
        let mut tags: Vec<_> = granted.chain(loose).copied().collect();
        tags.sort_unstable();
        Captured { base: base.clone(), current: current.clone(), tags }
    }

    /// An effect's own and granted tags.
    fn identity(&self, effect: usize) -> Vec<Tag> {
        let effect = &self.rules.effects[effect];
        effect.lasting.iter().flat_map(|it| it.grants.clone()).chain([effect.tag]).collect()
    }

    pub fn step(&mut self, requests: &[(usize, Request)]) {
        self.results.clear();
        requests.iter().for_each(|&(target, request)| self.ask(target, request));
        self.serve();
        for _ in 0..LINKS {
            self.check_requirements();
            self.each_instance(Self::run_if_due);
            self.each_instance(Self::expire_if_due);
            self.check_requirements();
            self.serve();
        }
        self.check_requirements();
        self.frame += 1;
    }

    fn ask(&mut self, target: usize, request: Request) {
        let actor = &mut self.actors[target];
        match request {
            Request::Apply { effect, source, level, caller } => {
                let spec = Spec {
                    effect,
                    source,
                    target,
                    level,
                    caller,
                    source_then: self.captured(source),
                };
                self.queue.push(Queued::Apply(spec));
            }
            Request::Remove(effect) => self.queue.push(Queued::RemoveEffect(target, effect)),
            Request::RemoveTagged(tag) => self.queue.push(Queued::Remove(target, Query::Has(tag))),
            Request::RemoveStacksOfOldest(count) => {
                self.queue.extend(
                    actor.effects.first().map(|it| Queued::RemoveStacks(target, it.id, count)),
                );
            }
            Request::AddTag(tag) => actor.loose.push(tag),
            Request::RemoveTag(tag) => {
                _ = actor.loose.iter().position(|it| *it == tag).map(|it| actor.loose.remove(it));
            }
            Request::SetBase(attribute, base) => actor.base[attribute] = base.into(),
        }
        self.settle();
    }

    fn serve(&mut self) {
        let mut links = 0;
        while !self.queue.is_empty() {
            for request in std::mem::take(&mut self.queue) {
                match request {
                    Queued::Apply(_) if links >= LINKS => self.results.push("too_deep"),
                    Queued::Apply(spec) => {
                        let result = self.apply(&spec);
                        self.results.push(result);
                    }
                    Queued::Remove(actor, query) => self.remove_matching(actor, &query, None),
                    Queued::RemoveEffect(actor, effect) => {
                        self.remove(actor, |_, it| it.spec.effect == effect);
                    }
                    Queued::RemoveStacks(actor, id, count) => {
                        self.remove(actor, |_, it| it.id == id && it.stacks <= count);
                        let left = self.actors[actor].effects.iter_mut().filter(|it| it.id == id);
                        left.for_each(|it| it.stacks -= count);
                    }
                }
                self.settle();
            }
            links += 1;
        }
    }

    fn apply(&mut self, spec: &Spec) -> &'static str {
        let (effect, target) = (&self.rules.effects[spec.effect], self.captured(spec.target));
        let guards = self.actors[spec.target].effects.iter().filter(|it| it.in_force);
        if guards.map(|it| self.lasting(it)).any(|it| {
            it.immune_to.matches(&self.identity(spec.effect))
                || it.immune_to_sources.matches(&spec.source_then.tags)
        }) {
            return "immune";
        }
        if !effect.apply_requires.matches(&target.tags)
            || effect.lasting.as_ref().is_some_and(|it| it.remove_when.matches(&target.tags))
        {
            return "requirements";
        }
        let landed = match &effect.lasting {
            Some(lasting) => match self.land(spec, lasting, target) {
                Ok(id) => Some(id),
                Err(refusal) => return refusal,
            },
            None if self.is_vetoed(spec) => return "vetoed",
            None => {
                self.execute(spec, &target, 1);
                None
            }
        };
        self.remove_matching(spec.target, &effect.removes, landed);
        self.follow_up(effect.on_apply, spec);
        "ok"
    }

    fn land(&mut self, spec: &Spec, it: &Lasting, target: Captured) -> Result<usize, &'static str> {
        self.applications += 1;
        let (held, now) = (&self.actors[spec.target].effects, self.frame);
        let mut new = Instance {
            id: self.applications,
            last_applied: self.applications,
            spec: spec.clone(),
            stacks: 1,
            in_force: it.ongoing_requires.matches(&target.tags),
            target_then: target,
            ends: it.duration.map(|frames| now + frames),
            next_run: it
                .period
                .as_ref()
                .map(|it| if it.tick_on_apply { now } else { now + it.frames }),
        };
        let shares = |stacking: &Stacking, old: &Spec| {
            old.effect == spec.effect && (stacking.by == "target" || old.source == spec.source)
        };
        let stack = it.stacking.as_ref().and_then(|stacking| {
            Some((stacking, held.iter().find(|old| shares(stacking, &old.spec))?.clone()))
        });
        let Some((stacking, old)) = stack else {
            let removes = &self.rules.effects[spec.effect].removes;
            let makes_room =
                held.iter().any(|old| removes.matches(&self.identity(old.spec.effect)));
            if held.len() == MOST_EFFECTS && !makes_room {
                return Err("capacity");
            }
            self.actors[spec.target].effects.push(new);
            return Ok(self.applications);
        };
        if old.stacks == stacking.limit {
            self.follow_up(stacking.overflow, spec);
            if stacking.deny {
                self.remove(spec.target, |_, it| stacking.clear && it.id == old.id);
                return Err("overflow");
            }
        }
        (new.id, new.in_force) = (old.id, old.in_force);
        new.stacks = stacking.limit.min(old.stacks + 1);
        new.next_run = if stacking.reset_period { new.next_run } else { old.next_run };
        new.ends = match stacking.refresh {
            "true" => new.ends,
            "false" => old.ends,
            _ => old.ends.zip(it.duration).map(|(ends, frames)| ends + frames),
        };
        self.store(new);
        Ok(old.id)
    }

    fn store(&mut self, new: Instance) {
        let effects = &mut self.actors[new.spec.target].effects;
        let place = effects.iter().position(|it| it.id == new.id).unwrap();
        effects[place] = new;
    }

    fn follow_up(&mut self, effect: Option<usize>, leader: &Spec) {
        let Some(effect) = effect else { return };
        self.settle();
        let source_then = self.captured(leader.source);
        self.queue.push(Queued::Apply(Spec { effect, source_then, ..*leader }));
    }

    fn remove_matching(&mut self, actor: usize, query: &Query, but: Option<usize>) {
        self.remove(actor, |model, it| {
            Some(it.id) != but && query.matches(&model.identity(it.spec.effect))
        });
    }

    fn remove(&mut self, actor: usize, unwanted: impl Fn(&Self, &Instance) -> bool) {
        for it in self.actors[actor].effects.clone() {
            if unwanted(self, &it) {
                self.end(&it, self.lasting(&it).on_remove);
            }
        }
    }

    fn end(&mut self, instance: &Instance, follow_up: Option<usize>) {
        self.actors[instance.spec.target].effects.retain(|it| it.id != instance.id);
        self.follow_up(follow_up, &instance.spec);
    }

    fn each_instance(&mut self, mut visit: impl FnMut(&mut Self, Instance)) {
        let all: Vec<_> = self.actors.iter().flat_map(|it| it.effects.clone()).collect();
        all.into_iter().for_each(|instance| visit(self, instance));
    }

    fn check_requirements(&mut self) {
        for actor in 0..ACTORS {
            while self.actors[actor]
                .effects
                .clone()
                .into_iter()
                .filter(|it| self.check(it.clone()))
                .count()
                > 0
            {}
        }
        self.settle();
    }

    /// True if the instance had to change.
    fn check(&mut self, mut it: Instance) -> bool {
        let (lasting, tags) = (self.lasting(&it), self.captured(it.spec.target).tags);
        if lasting.remove_when.matches(&tags) {
            self.end(&it, lasting.on_remove);
            return true;
        }
        if lasting.ongoing_requires.matches(&tags) == it.in_force {
            return false;
        }
        it.in_force = !it.in_force;
        match lasting.period.as_ref().filter(|_| it.in_force).map(|it| (it.on_resume, it.frames)) {
            Some(("restart", frames)) => it.next_run = Some(self.frame + frames),
            Some(("run_and_restart", _)) => it.next_run = Some(self.frame),
            _ => {}
        }
        self.store(it);
        true
    }

    fn run_if_due(&mut self, mut it: Instance) {
        if it.next_run.is_some_and(|frame| frame <= self.frame) {
            if it.in_force && !self.is_vetoed(&it.spec) {
                self.execute(&it.spec, &it.target_then, it.stacks);
            }
            it.next_run =
                self.lasting(&it).period.as_ref().map(|period| self.frame + period.frames);
            self.store(it);
        }
    }

    fn expire_if_due(&mut self, mut it: Instance) {
        let lasting = self.lasting(&it);
        if it.ends.is_some_and(|frame| frame <= self.frame) {
            match lasting.stacking.as_ref().map(|it| it.on_expiry) {
                Some("refresh") => {}
                Some("remove_one") if it.stacks > 1 => it.stacks -= 1,
                _ => return self.end(&it, lasting.on_expire),
            }
            it.ends = lasting.duration.map(|frames| self.frame + frames.max(1));
            self.store(it);
        }
    }
}
