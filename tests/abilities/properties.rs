//! What must hold whatever is asked for: one result per request, one end per start, nothing left
//! behind, no allocation, and the same bytes after a misprediction.

use std::collections::{BTreeMap, BTreeSet};

use rollgas::math::{Num, RandomStream};
use rollgas::rules::Group;
use rollgas::testing::{Play, check_rollback};
use rollgas::*;

use crate::monkey::{COUNTED, Monkey, Whim};

const FRAMES: u32 = 400;

/// The match as its outputs tell it.
#[derive(Default)]
struct Books {
    running: BTreeSet<ExecutionHandle>,
    started: BTreeSet<ExecutionHandle>,
    lasting_cues: i64,
    activations: u32,
    grants: u32,
    /// Each kind of thing that happened, to show that the run reached it.
    seen: BTreeSet<String>,
}

impl Books {
    fn enter(&mut self, catalog: &Catalog, output: &Output) {
        match *output {
            Output::Activation { ability, result, .. } => {
                let name = catalog.name(ability);
                self.activations += u32::from(name == "?" || COUNTED.contains(&name));
                self.seen.insert(result.map_or_else(|it| it.reason.name(), |_| name).to_owned());
                if let Ok(execution) = result {
                    assert!(self.started.insert(execution), "{execution:?} was handed out twice");
                    self.running.insert(execution);
                }
            }
            Output::Ended { execution, reason, .. } => {
                assert!(self.running.remove(&execution), "{execution:?} was not running");
                self.seen.insert(format!("{reason:?}"));
            }
            Output::Granted { set, result, .. } => {
                self.grants += u32::from(set.is_none_or(|set| catalog.name(set) != "Loan"));
                self.seen.extend(result.err().map(|it| format!("Grant{it:?}")));
            }
            Output::Cue(Cue { kind: CueKind::Added, .. }) => self.lasting_cues += 1,
            Output::Cue(Cue { kind: CueKind::Removed, .. }) => self.lasting_cues -= 1,
            Output::Warning { warning, .. } => _ = self.seen.insert(format!("{warning:?}")),
            _ => {}
        }
    }

    fn audit(&mut self, sim: &Simulation<Monkey>) {
        let view = sim.view();
        assert_eq!(view.dropped_outputs(), 0);
        let ran_before = self.running.clone();
        sim.outputs().iter().for_each(|output| self.enter(sim.catalog(), output));
        let everyone = || view.actors().chain([view.game_actor()]);
        let running = everyone().flat_map(ActorView::executions).map(|it| it.handle).collect();
        assert_eq!(self.running, running);
        assert_eq!(self.lasting_cues, everyone().flat_map(ActorView::cues).count() as i64);
        for actor in everyone() {
            audit_actor(view, actor);
            let tie = *actor.state();
            let is_new =
                |it: &Output| matches!(it, Output::Spawned { actor: id, .. } if *id == actor.id());
            assert!(
                tie == ExecutionHandle::default()
                    || ran_before.contains(&tie)
                    || sim.outputs().iter().any(is_new),
                "a helper outlived its ability by more than a frame"
            );
        }
    }
}

/// An actor holds exactly what the things that are running on it should give it.
fn audit_actor(view: View<'_, Monkey>, actor: ActorView<'_, Monkey>) {
    let (catalog, rules) = (view.catalog(), view.catalog().rules());
    let owned =
        actor.executions().flat_map(|it| &rules.abilities[catalog.name(it.ability)].owned_tags);
    let in_force = actor.effects().filter(|it| it.in_force);
    let granted = in_force.flat_map(|it| &rules.effects[catalog.name(it.effect)].grants_tags);
    let window = actor.animation().filter(|it| it.section == "One" && it.frame >= 3);
    let mut expected = BTreeMap::new();
    for tag in owned.chain(granted).map(String::as_str).chain(window.map(|_| "Own.Window")) {
        *expected.entry(tag).or_insert(0) += 1;
    }
    let held = actor.tags().map(|it| (catalog.name(it.tag), it.count - u32::from(it.loose)));
    assert_eq!(held.filter(|it| it.1 > 0).collect::<BTreeMap<_, _>>(), expected);

    assert!(actor.executions().filter(|it| it.group != Group::Independent).count() <= 1);
    assert!(actor.waits().all(|wait| actor.executions().any(|it| it.handle == wait.execution)));
    for ward in actor.effects().filter(|it| catalog.name(it.effect) == "Ward") {
        assert!(view.actor(ward.source).unwrap().is_running(ward.ability.unwrap()));
    }
}

fn random_inputs(catalog: &Catalog, random: &mut RandomStream) -> [Input<Whim>; 2] {
    [(); 2].map(|()| {
        let mut pad = Pad::default();
        catalog.ids().for_each(|button| pad.buttons.set(button, random.below(5) == 0));
        Input { pad, extra: u64::from(random.next_u32()) + 1 }
    })
}

/// Ends and takes back all that the monkey can have left.
fn tidy_up(world: &mut World<'_, Monkey>, receipts: &mut Vec<Receipt>) {
    receipts.pop().into_iter().for_each(|receipt| world.revoke(receipt));
    let everyone = world.view().actors().chain([world.view().game_actor()]);
    let running: Vec<_> = everyone.flat_map(ActorView::executions).collect();
    running.iter().for_each(|it| world.end(it.handle));
    let minion = world.view().actors().nth(2).map(ActorView::id);
    minion.into_iter().for_each(|minion| world.despawn(minion));
}

fn play(catalog: &Catalog, seed: u64) -> BTreeSet<String> {
    let mut sim = Simulation::<Monkey>::with_game(catalog.clone(), Setup::players(2)).unwrap();
    let (mut twin, mut saved) = (sim.clone(), sim.snapshot());
    let (mut books, mut receipts) = (Books::default(), Vec::new());
    let mut random = RandomStream::new(seed, 0, 0);
    for frame in 0..FRAMES + 5 {
        let wrong = random_inputs(catalog, &mut random);
        let right = if frame < FRAMES { &random_inputs(catalog, &mut random)[..] } else { &[] };
        let allocations = allocation_counter::measure(|| {
            twin.save(&mut saved);
            (0..frame % 3).for_each(|_| twin.step(&wrong));
            twin.restore(&saved).unwrap();
            twin.step(right);
            sim.step(right);
            assert_eq!(sim.checksum(), twin.checksum());
        });
        assert_eq!(allocations.count_total, 0);
        assert_eq!(sim.outputs(), twin.outputs());
        books.audit(&sim);
        receipts.extend(sim.outputs().iter().filter_map(|output| match output {
            Output::Granted { receipt, result: Ok(()), .. } => Some(*receipt),
            _ => None,
        }));
    }
    let asked = sim.view().state();
    assert_eq!((books.activations, books.grants), (asked.activations, asked.grants));

    for _ in 0..receipts.len() + 30 {
        // Where the queues are short, a revoke must not be crowded out.
        sim.step(&[]);
        books.audit(&sim);
        sim.step_with(&[], |world| tidy_up(world, &mut receipts));
        books.audit(&sim);
    }
    assert_eq!(sim.view().actors().count(), 2);
    for actor in sim.view().players().chain([sim.view().game_actor()]) {
        assert_eq!(
            actor.abilities().count() + actor.executions().count() + actor.effects().count(),
            0
        );
        assert_eq!(actor.attribute(catalog.id("Armor").unwrap()), Num::ZERO);
        assert!(actor.attributes().all(|it| catalog.name(it.attribute) != "Rage"));
    }
    books.seen
}

/// `ROLLGAS_SEEDS=1000` searches further.
fn search(limits: &str, must_reach: &str) {
    let rules = format!("limits = {{ {limits} }}\n{}", include_str!("monkey.toml"));
    let catalog = Catalog::parse_for::<Monkey>(&[SourceFile::new("monkey.toml", rules)]).unwrap();
    let seeds = std::env::var("ROLLGAS_SEEDS").map_or(4, |it| it.parse().unwrap());
    let mut seen = BTreeSet::new();
    for seed in 0..seeds {
        println!("seed {seed}");
        seen.extend(play(&catalog, seed));
    }
    let mut sim = Simulation::<Monkey>::with_game(catalog.clone(), Setup::players(2)).unwrap();
    let inputs = |frame: Frame, player: Player| {
        random_inputs(&catalog, &mut RandomStream::new(0, frame.0.into(), 0))[usize::from(player.0)]
    };
    check_rollback(&mut sim, &Play::frames(150).inputs(inputs)).unwrap();

    let missed: Vec<_> = must_reach.split_whitespace().filter(|it| !seen.contains(*it)).collect();
    assert!(missed.is_empty(), "the search never reached {missed:?}");
}

#[test]
fn random_requests_are_each_answered_once_and_leave_nothing_behind() {
    search(
        "actors = 64",
        "Jab Gun Aim Aura Echo Death Beam Curse Roll Summon
         invalid_request stunned already_active cooldown cost tags blocked
         Completed Cancelled Replaced Retriggered Interrupted CommitFailed Revoked Despawned",
    );
}

#[test]
fn the_same_holds_when_every_table_is_full() {
    search(
        "actors = 4, effects = 2, executions = 2, grants = 7, requests = 2",
        "capacity GrantCapacity Full(Actors) Full(Requests) Despawned Revoked",
    );
}
