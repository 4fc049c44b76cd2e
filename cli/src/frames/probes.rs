//! Hits that cover a whole fighter, to find out which kinds of hit pass through it.

use std::collections::BTreeMap;

use rollgas::math::{Num, Vec3};
use rollgas::rules::{Hit, Rules, Side, Sphere};
use rollgas::{ActorId, Catalog, Game, HitId, Output, Payload, World};

use super::Invulnerability;

const RADIUS: i32 = 20;
/// The most tags that get a probe. It bounds the work on each frame.
const MAX_TAGS: usize = 62;

/// A plain strike, a plain throw if the game has throws, and a hit for each tag that its hits have.
#[derive(Clone)]
pub(super) struct Probes(Vec<Probe>);

#[derive(Clone)]
struct Probe {
    tag: Option<String>,
    is_throw: bool,
}

/// The probes that passed through a fighter on one frame, as a bit for each.
#[derive(Clone, Copy, Default)]
pub(super) struct Missed(u64);

fn name(index: usize) -> String {
    format!("FrameDataProbe{index}")
}

impl Probes {
    /// Chooses the probes for a game, and adds them to its named hits.
    pub fn add_to(rules: &mut Rules) -> Self {
        let sections = rules.timelines.values().flat_map(|it| &it.sections);
        let hits = sections.flat_map(|it| &it.hits).chain(rules.hits.values());
        let mut probes = vec![Probe { tag: None, is_throw: false }];
        probes
            .extend(hits.clone().any(|it| it.throw).then_some(Probe { tag: None, is_throw: true }));
        let mut only_on_throws = BTreeMap::new();
        for hit in hits {
            for tag in &hit.tags {
                *only_on_throws.entry(tag.clone()).or_insert(true) &= hit.throw;
            }
        }
        let tagged = only_on_throws.into_iter().take(MAX_TAGS);
        probes.extend(tagged.map(|(tag, is_throw)| Probe { tag: Some(tag), is_throw }));

        for (index, probe) in probes.iter().enumerate() {
            let (mut hit, mut sphere) = (Hit::default(), Sphere::default());
            sphere.radius = RADIUS.into();
            (hit.sphere, hit.team) = (Some(sphere), Some(Side::Any));
            (hit.tags, hit.throw) = (Vec::from_iter(probe.tag.clone()), probe.is_throw);
            rules.hits.insert(name(index), hit);
        }
        // The game's own caps may leave the probes no room.
        (rules.limits.requests, rules.limits.outputs) = (None, None);
        Self(probes)
    }

    fn ids(&self, catalog: &Catalog) -> impl Iterator<Item = HitId> {
        (0..self.0.len()).map(|it| catalog.id(&name(it)).expect("the stage has every probe"))
    }

    /// Delivers every probe from in front of `target`. Their source is the game actor, which has no
    /// body, so no probe can lose a trade.
    pub fn deliver<G: Game>(&self, world: &mut World<'_, G>, target: ActorId) {
        let Some(body) = world.view().actor(target).and_then(|it| it.body()) else { return };
        let ahead = Vec3::new(Num::ONE, Num::ZERO, Num::ZERO).rotated(body.facing);
        let source = world.view().game_actor().id();
        let payload = Payload::source(source).point(body.position + ahead);
        self.ids(world.catalog()).for_each(|hit| world.deliver(hit, &payload));
    }

    /// Reads the outputs of a frame on which the probes were delivered.
    pub fn missed(&self, catalog: &Catalog, outputs: &[Output], target: ActorId) -> Missed {
        let touched = |probe| {
            let is_probe = |it: &Output| matches!(it, Output::Hit(hit) if (hit.victim, hit.hit) == (target, Some(probe)));
            outputs.iter().any(is_probe)
        };
        Missed(self.ids(catalog).zip(0..).map(|(id, bit)| u64::from(!touched(id)) << bit).sum())
    }

    /// The runs of frames on which each kind of hit misses, in order of their first frame.
    pub fn runs(&self, frames: impl Iterator<Item = Missed>) -> Vec<Invulnerability> {
        let mut runs: Vec<Invulnerability> = Vec::new();
        for (missed, frame) in frames.zip(1..) {
            for to in self.kinds(missed) {
                match runs.iter_mut().rfind(|it| it.to == to && it.frames[1] + 1 == frame) {
                    Some(run) => run.frames[1] = frame,
                    None => runs.push(Invulnerability { to: to.to_owned(), frames: [frame; 2] }),
                }
            }
        }
        runs
    }

    /// Names what missed. A tag is named only if the same hit without it would have touched.
    fn kinds(&self, Missed(bits): Missed) -> Vec<&str> {
        if bits.count_ones() as usize == self.0.len() {
            return vec!["all"];
        }
        let missed = self.0.iter().zip(0..).filter(|(_, bit)| bits >> bit & 1 == 1).map(|it| it.0);
        let is_plain =
            |is_throw| missed.clone().any(|it| it.tag.is_none() && it.is_throw == is_throw);
        let kinds = missed.clone().filter_map(|probe| match &probe.tag {
            None => Some(if probe.is_throw { "throws" } else { "strikes" }),
            Some(tag) => (!is_plain(probe.is_throw)).then_some(tag.as_str()),
        });
        kinds.collect()
    }
}
