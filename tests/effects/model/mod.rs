//! Random rule sets and requests, against a slow model and under the rollback checker.
//!
//! `ROLLGAS_SEEDS=5000 cargo test --test effects model` tries more than the usual number.

mod dice;
mod reference;
mod rules;
mod values;

use std::collections::BTreeSet;

use rollgas::math::Num;
use rollgas::testing::{Play, check_rollback};
use rollgas::{ActorId, Catalog, Output, Payload, Player, Setup, Simulation, World};

use self::dice::{ACTORS, Dice, Request};
use self::reference::{Captured, Model};
use self::rules::{ATTRIBUTES, EFFECTS, Naming, Rules, TAGS};

const FRAMES: u32 = 40;

/// What the two are compared on at the end of each frame.
#[derive(Debug, PartialEq)]
struct Observation {
    results: Vec<&'static str>,
    actors: Vec<(Captured, Vec<Lasting>)>,
}

impl Observation {
    /// The model rounds after every operation and the library only once, so numbers may differ by
    /// one part in 100,000.
    fn is_like(&self, other: &Self) -> bool {
        let is_near =
            |(a, b): (&Num, &Num)| (*a - *b).abs() <= (a.abs() + Num::ONE) / Num::from(100_000);
        let mut actors = self.actors.iter().zip(&other.actors);
        self.results == other.results
            && actors.all(|((a, a_effects), (b, b_effects))| {
                let mut numbers =
                    a.base.iter().chain(&a.current).zip(b.base.iter().chain(&b.current));
                (&a.tags, a_effects) == (&b.tags, b_effects) && numbers.all(is_near)
            })
    }
}

/// An effect's number, its source, its stacks and whether it is in force.
type Lasting = (usize, usize, u16, bool);

struct Case {
    seed: u64,
    rules: Rules,
    requests: Vec<Vec<(usize, Request)>>,
}

fn cases(usual: u64, tangled: bool) -> impl Iterator<Item = Case> {
    let count = std::env::var("ROLLGAS_SEEDS").map_or(usual, |count| count.parse().unwrap());
    (0..count).map(move |seed| {
        let mut dice = Dice::new(seed);
        let rules = dice.rules(tangled);
        Case { seed, rules, requests: (0..FRAMES).map(|_| dice.requests()).collect() }
    })
}

impl Case {
    fn simulation(&self, naming: Naming) -> Simulation {
        let toml = naming.toml(&self.rules);
        let catalog = Catalog::parse(&toml).unwrap_or_else(|errors| panic!("{errors}"));
        Simulation::new(catalog, Setup::players(ACTORS as u8).seed(self.seed)).unwrap()
    }

    fn play(&self, naming: Naming) -> Play<'_> {
        Play::frames(FRAMES).script(move |world| {
            for &(target, request) in
                self.requests.get(world.frame().0 as usize).into_iter().flatten()
            {
                ask(world, naming, target, request);
            }
        })
    }

    fn observe(&self, naming: Naming) -> Vec<Observation> {
        let mut seen = Vec::new();
        self.play(naming).run(&mut self.simulation(naming), |sim| seen.push(observe(sim, naming)));
        seen
    }

    #[track_caller]
    fn compare(&self, frame: usize, found: &Observation, expected: &Observation) {
        assert!(
            found.is_like(expected),
            "{}\n\n{:?}\n\nseed {}, frame {frame}\n   found {found:?}\nexpected {expected:?}",
            Naming::Forwards.toml(&self.rules),
            self.requests[frame],
            self.seed,
        );
    }
}

fn ask(world: &mut World<'_>, naming: Naming, target: usize, request: Request) {
    let catalog = world.catalog();
    let player = |index: usize| world.view().player(Player(index as u8)).unwrap();
    let (actor, oldest) = (player(target).id(), player(target).effects().next());
    let effect = |index| catalog.id(&naming.of(index)).unwrap();
    let tag = |name| catalog.id(name).unwrap();
    match request {
        Request::Apply { effect: index, source, level, caller } => {
            let payload = Payload::source(player(source).id()).level(level);
            world.apply_with(
                actor,
                effect(index),
                &payload.caller(catalog.id("X").unwrap(), caller.into()),
            );
        }
        Request::Remove(index) => world.remove_effects(actor, effect(index)),
        Request::RemoveTagged(name) => world.remove_effects_tagged(actor, tag(name)),
        Request::RemoveStacksOfOldest(count) => {
            oldest.into_iter().for_each(|it| world.remove_stacks(it.handle, count));
        }
        Request::AddTag(name) => world.add_tag(actor, tag(name)),
        Request::RemoveTag(name) => world.remove_tag(actor, tag(name)),
        Request::SetBase(index, base) => {
            world.set_base(actor, catalog.id(&naming.of(index)).unwrap(), base.into());
        }
    }
}

fn observe(sim: &Simulation, naming: Naming) -> Observation {
    let (catalog, view) = (sim.catalog(), sim.view());
    let attributes = || (0..ATTRIBUTES).map(|index| catalog.id(&naming.of(index)).unwrap());
    let effect_number = |id| (0..EFFECTS).find(|&it| naming.of(it) == catalog.name(id)).unwrap();
    let actor_number = |id: ActorId| view.players().position(|it| it.id() == id).unwrap();
    let actors = view.players().map(|actor| {
        // The catalog numbers these tags in the order in which they are listed.
        let tags = actor.tags().flat_map(|held| {
            let name = TAGS.into_iter().find(|it| *it == catalog.name(held.tag)).unwrap();
            vec![name; held.count as usize]
        });
        let captured = Captured {
            base: attributes().map(|it| actor.base(it)).collect(),
            current: attributes().map(|it| actor.attribute(it)).collect(),
            tags: tags.collect(),
        };
        let effects = actor.effects();
        let effects = effects
            .map(|it| (effect_number(it.effect), actor_number(it.source), it.stacks, it.in_force));
        (captured, effects.collect())
    });
    let results = sim.outputs().iter().filter_map(|output| match output {
        Output::Effect { result, .. } => Some(result.map_or_else(|it| it.name(), |_| "ok")),
        _ => None,
    });
    Observation { results: results.collect(), actors: actors.collect() }
}

fn observe_model(model: &Model<'_>) -> Observation {
    let actors = model.actors.iter().enumerate().map(|(index, actor)| {
        let effects = actor.effects.iter();
        let effects = effects.map(|it| (it.spec.effect, it.spec.source, it.stacks, it.in_force));
        (model.captured(index), effects.collect())
    });
    Observation { results: model.results.clone(), actors: actors.collect() }
}

#[test]
fn random_rules_play_as_the_model_does() {
    let mut met = BTreeSet::new();
    for case in cases(60, false) {
        let mut model = Model::new(&case.rules);
        for (frame, found) in case.observe(Naming::Backwards).iter().enumerate() {
            model.step(&case.requests[frame]);
            case.compare(frame, found, &observe_model(&model));
            met.extend(&found.results);
            for &(_, _, stacks, in_force) in found.actors.iter().flat_map(|it| &it.1) {
                met.extend(
                    [(stacks > 2).then_some("stacked"), (!in_force).then_some("inhibited")]
                        .into_iter()
                        .flatten(),
                );
            }
        }
    }
    let all = "capacity immune inhibited ok overflow requirements stacked too_deep vetoed";
    assert_eq!(met, all.split(' ').collect(), "the cases must reach every outcome");
}

#[test]
fn tangled_rules_play_alike_whatever_their_definitions_are_called() {
    for case in cases(60, true) {
        let (forwards, backwards) =
            (case.observe(Naming::Forwards), case.observe(Naming::Backwards));
        for (frame, (found, expected)) in backwards.iter().zip(&forwards).enumerate() {
            case.compare(frame, found, expected);
        }
    }
}

#[test]
fn random_rules_survive_rollback() {
    for case in cases(12, false).chain(cases(12, true)) {
        let naming = Naming::Forwards;
        let checked = check_rollback(&mut case.simulation(naming), &case.play(naming));
        checked.unwrap_or_else(|divergence| panic!("seed {}: {divergence}", case.seed));
    }
}

#[test]
fn random_rules_step_without_allocating() {
    for case in cases(20, true) {
        let mut sim = case.simulation(Naming::Forwards);
        for requests in &case.requests {
            // Looking names up allocates, so the requests are made uncounted.
            let counted = allocation_counter::measure(|| {
                sim.step_with(&[], |world| {
                    allocation_counter::opt_out(|| {
                        requests.iter().for_each(|it| ask(world, Naming::Forwards, it.0, it.1));
                    });
                });
            });
            assert_eq!(counted.count_total, 0, "seed {}", case.seed);
        }
    }
}
