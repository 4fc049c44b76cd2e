//! Rules that would go on for ever cannot hang a frame, overflow the stack or lock a player out.

use rollgas::*;

use crate::{scenario, simulation};

#[test]
fn abilities_that_start_and_cancel_each_other_take_turns() {
    scenario(
        r#"
        tags = ["Ping", "Pong", "Turns"]
        [abilities]
        Ping = { tags = ["Ping"], cancels = ["Pong"], duration = "infinite", on_activate = [{ activate = "Pong" }], on_end = [{ add_stat = "Turns" }, { cancel = ["Pong"] }] }
        Pong = { tags = ["Pong"], cancels = ["Ping"], duration = "infinite", on_activate = [{ activate = "Ping" }], on_end = [{ add_stat = "Turns" }, { cancel = ["Ping"] }] }
        [scenario]
        actors.a.abilities = ["Ping", "Pong"]
        steps = [{ frame = 0, actor = "a", activate = "Ping" }]
        expect = [{ frame = 21, actor = "a", running = ["Pong"], stats.Turns = 21 }]
    "#,
    );
}

#[test]
fn triggers_that_multiply_fill_their_queues_and_input_still_gets_through() {
    scenario(
        r#"
        tags = ["Echo", "Flash"]
        game.buttons = ["A"]
        limits.requests = 8
        ability_sets.Kit.abilities = [{ ability = "Jab", input = "A" }, { ability = "Split" }, { ability = "Listen" }]
        abilities.Jab = {}
        [abilities.Split]
        owned_tags = ["Flash"]
        triggers = [{ event = "Echo" }, { tag_added = "Flash" }, { tag_removed = "Flash" }]
        on_end = [{ activate = "Split" }, { activate = "Split" }, { event = "Echo" }]
        [abilities.Listen]
        policy = "on_spawn"
        duration = "infinite"
        on_activate = [{ event = "Echo" }]
        waits = [
          { event = "Echo", repeat = true, actions = [{ event = "Echo" }, { event = "Echo" }, { wait = "Spin" }] },
          { name = "Spin", delay = 0, repeat = true, actions = [{ wait = "Spin" }] },
        ]
        [scenario]
        actors.a.ability_sets = ["Kit"]
        steps = [{ frame = 12, actor = "a", press = "A" }, { frame = 13, actor = "a", activate = "Listen" }]
        expect = [{ frame = 12, actor = "a", results.Jab = "ok" }, { frame = 13, actor = "a", results.Listen = "capacity" }]
    "#,
    );
}

/// Every actor's link ends the next actor's, round a ring, on a stack that is far too small for
/// a call per link.
fn break_a_ring(rules: &str) {
    const LINKS: usize = 1000;
    let mut sim = simulation::<()>(&format!("limits.actors = {LINKS}\n{rules}"), 0);
    let (kind, link): (KindId, _) =
        (sim.catalog().id("Node").unwrap(), sim.catalog().id("Link").unwrap());
    let mut ring = Vec::new();
    sim.step_with(&[], |world| ring.extend((0..LINKS).map(|_| world.spawn(kind).unwrap())));
    sim.step(&[]);
    sim.step_with(&[], |world| {
        for (&actor, &next) in ring.iter().zip(ring.iter().cycle().skip(1)) {
            world.activate_with(actor, link, &Payload::default().target(next));
        }
    });
    sim.step(&[]);
    let linked = |sim: &Simulation| sim.view().actors().filter(|it| it.is_running(link)).count();
    assert_eq!(linked(&sim), LINKS);

    let cut = || {
        let step = || sim.step_with(&[], |world| world.cancel((ring[0], link)));
        assert_eq!(allocation_counter::measure(step).count_total, 0);
    };
    let small_stack = std::thread::Builder::new().stack_size(256 << 10);
    std::thread::scope(|scope| small_stack.spawn_scoped(scope, cut).unwrap().join().unwrap());
    assert_eq!(linked(&sim), 0);
    assert_eq!(sim.outputs().iter().filter(|it| matches!(it, Output::Ended { .. })).count(), LINKS);
}

#[test]
fn a_chain_of_cancels_through_every_actor_ends_within_the_frame() {
    break_a_ring(
        r#"
        tags = ["Link"]
        actors.Node.ability_sets = ["Kit"]
        ability_sets.Kit.abilities = [{ ability = "Link" }]
        abilities.Link = { tags = ["Link"], duration = "infinite", on_end = [{ cancel = ["Link"], to = "target" }] }
    "#,
    );
}

#[test]
fn so_does_a_chain_of_tied_effects() {
    break_a_ring(
        r#"
        tags = ["Link"]
        actors.Node.ability_sets = ["Kit"]
        ability_sets.Kit.abilities = [{ ability = "Link" }]
        effects.Bond = { duration = "infinite", on_remove = [{ cancel = ["Link"] }] }
        abilities.Link = { tags = ["Link"], duration = "infinite", on_activate = [{ apply = "Bond", to = "target", tied = true }] }
    "#,
    );
}

struct Slimes;

impl Game for Slimes {
    type State = ();
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(_: &Catalog) -> Result<Self, Box<dyn std::error::Error + Send + Sync>> {
        Ok(Self)
    }

    fn register(registry: &mut Registry<Self>) {
        registry.action("Split", |_, world, call| {
            world.spawn(world.view().actor(call.source()).unwrap().kind().unwrap());
        });
    }
}

#[test]
fn an_actor_whose_starting_effect_spawns_its_own_kind_stops_at_eight() {
    let mut sim = simulation::<Slimes>(
        r#"
        limits.actors = 1000
        actors.Slime.ability_sets = ["Birth"]
        ability_sets.Birth.effects = ["Split"]
        effects.Split.on_apply = [{ custom = "Split" }]
    "#,
        0,
    );
    let slime: KindId = sim.catalog().id("Slime").unwrap();
    sim.step_with(&[], |world| _ = world.spawn(slime));
    assert_eq!(sim.view().actors().count(), 8);
}
