//! With every table and every queue full, nothing allocates.

use std::error::Error;

use rollgas::math::Vec3;
use rollgas::*;

use crate::simulation;

const RULES: &str = r#"
    tags = ["Busy", "Ping", "Count"]
    game = { buttons = ["A"], input_buffer = 9 }
    limits = { actors = 6, effects = 3, executions = 3, grants = 4, requests = 24, outputs = 16 }
    attributes.Power = { base = 1 }
    attributes.Gift = { base = 1 }
    [effects.Boon]
    duration = "infinite"
    modifiers = [{ attribute = "Power", value = "source.Gift + caller.N", snapshot = false }]
    [abilities.Hold]
    duration = "infinite"
    instancing = "per_execution"
    owned_tags = ["Busy"]
    cooldown = 1
    triggers = [{ event = "Ping" }]
    waits = [{ event = "Ping", repeat = true, actions = [{ event = "Ping" }, { add_stat = "Count" }] }]
"#;

/// Asks for more of everything than there is room for, so late that it all waits in the state.
struct Glutton(AbilityId, EffectId, TagId, CallerId, ButtonId);

impl Game for Glutton {
    type State = ();
    type ActorState = [u64; 3];
    type Input = ();
    type PlayerSetup = ();

    fn new(it: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self(it.id("Hold")?, it.id("Boon")?, it.id("Ping")?, it.id("N")?, it.id("A")?))
    }

    fn after(&self, world: &mut World<'_, Self>) {
        let Self(hold, boon, ping, name, button) = *self;
        let payload = Payload::source(ActorId::GAME).caller(name, 2.into()).point(Vec3::ZERO);
        let pad = Pad::default();
        let pad = if world.frame().0.is_multiple_of(2) { pad.holding(button) } else { pad };
        world.spawn(Spawn::default());
        for _ in 0..5 {
            world.for_each_actor(|world, actor| {
                world.set_pad(actor, pad);
                world.grant(actor, Grant::ability(hold).input(button));
                world.end(ExecutionHandle::default());
                world.activate_with(actor, hold, &payload);
                world.aim_at(actor, ActorId::GAME);
                world.commit((actor, hold));
                world.apply_with(actor, boon, &payload);
                world.send_event(actor, ping, &payload);
            });
        }
    }
}

#[test]
fn step_save_restore_and_checksum_never_allocate() {
    let (mut sim, mut other) = (simulation::<Glutton>(RULES, 0), simulation::<Glutton>(RULES, 0));
    let mut saved = sim.snapshot();
    let allocations = allocation_counter::measure(|| {
        for _ in 0..20 {
            sim.step(&[]);
            sim.save(&mut saved);
            other.restore(&saved).unwrap();
            assert_eq!([saved.checksum(), other.checksum()], [sim.checksum(); 2]);
        }
    });
    assert_eq!(allocations.count_total, 0);

    let sizes = |it: ActorView<'_, Glutton>| {
        [it.effects().count(), it.executions().count(), it.abilities().count()]
    };
    assert_eq!(sim.view().actors().map(sizes).collect::<Vec<_>>(), [[3, 3, 4]; 6]);
    assert!(sim.outputs().len() == 16 && sim.view().dropped_outputs() > 0);
}

#[test]
fn each_limit_of_an_actor_can_be_at_its_most() {
    for limit in ["effects = 1024", "executions = 256", "grants = 4096", "victims = 1024"] {
        let catalog = Catalog::parse(&format!("limits.{limit}")).expect("it bakes");
        assert_eq!(Simulation::new(catalog, Setup::players(1)).map(drop), Ok(()), "{limit}");
    }
}

#[test]
fn limits_that_one_actor_could_not_hold_are_refused_at_the_start() {
    let start = |tags: u16| {
        let tags: Vec<_> = (0..tags).map(|number| format!("T{number}")).collect();
        let catalog = Catalog::parse(&format!("tags = {tags:?}\nlimits.effects = 1024"));
        Simulation::new(catalog.expect("it bakes"), Setup::players(1)).map(drop)
    };
    // The effects take 304 KiB with their values, and a tag 16 bytes: 460 KiB, and then 538.
    assert_eq!(start(10_000), Ok(()));
    let error = start(15_000).expect_err("it is too large");
    assert!(matches!(error, SetupError::ActorTooLarge { limit: 524_288, .. }));
    assert!(error.to_string().contains("the limit is 524288; lower the `[limits]`"), "{error}");
}
