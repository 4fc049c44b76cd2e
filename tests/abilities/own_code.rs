//! A game's own state, hooks and named functions.

use std::error::Error;

use rollgas::math::Num;
use rollgas::testing::{Play, check_rollback};
use rollgas::*;

use crate::{player, scenario_for, simulation};

/// Its four types have sizes that are not whole words.
struct Odd;

impl Game for Odd {
    type State = [u8; 3];
    type ActorState = [u16; 5];
    type Input = u8;
    type PlayerSetup = [u32; 3];

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self)
    }
}

#[test]
fn each_of_a_games_four_types_is_hashed_saved_and_restored() {
    let fresh = || simulation::<Odd>("", 2);
    let make = |[state, actor, input, setup]: [u8; 4]| {
        let setup = Setup::players(2).extra(Player(1), [0, 0, setup.into()]);
        let mut sim = Simulation::<Odd>::with_game(fresh().catalog().clone(), setup).unwrap();
        let id = player(&sim, 1).id();
        sim.step_with(&[Input::default(), Input { extra: input, ..Input::default() }], |world| {
            world.state_mut()[2] = state;
            world.actor_state_mut(id).unwrap()[4] = actor.into();
        });
        sim
    };
    for changed in 0..4 {
        let values = std::array::from_fn(|index| if index == changed { 7 } else { 0 });
        let (sim, mut other) = (make(values), fresh());
        assert_ne!(sim.checksum(), make([0; 4]).checksum());

        other.restore(&sim.snapshot()).unwrap();
        let (view, second) = (other.view(), Player(1));
        let read = [
            view.state()[2].into(),
            player(&other, 1).state()[4].into(),
            view.input(second).unwrap().extra.into(),
            view.player_setup(second).unwrap()[2],
        ];
        assert_eq!((read, other.checksum()), (values.map(u32::from), sim.checksum()));
    }
    let refusal = fresh().restore(&simulation::<()>("", 2).snapshot());
    assert!(
        matches!(refusal, Err(RestoreError::GameType { name: "State", found: 0, .. })),
        "{refusal:?}"
    );
}

#[test]
fn a_match_can_move_to_another_thread() {
    let (mut here, mut there) = (simulation::<Odd>("", 1), simulation::<Odd>("", 1));
    let saved = std::thread::spawn(move || {
        there.step(&[]);
        there.snapshot()
    });
    here.step(&[]);
    assert_eq!(saved.join().unwrap().checksum(), here.checksum());
}

/// Each actor has a purse, which it fills by calling `Earn`.
struct Bank;

fn purse(view: View<'_, Bank>, call: &Call<'_>) -> Num {
    *view.actor(call.source()).unwrap().state()
}

impl Game for Bank {
    type State = ();
    type ActorState = Num;
    type Input = ();
    type PlayerSetup = ();

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self)
    }

    fn register(registry: &mut Registry<Self>) {
        registry
            .action("Earn", |_, world, call| {
                *world.actor_state_mut(call.target()).unwrap() += call.amount()
            })
            .action("Hit", |_, world, call| world.pay_for_hit(call.execution().unwrap()))
            .action("StrayHit", |_, world, call| {
                world.pay_for_hit((call.source(), call.ability().unwrap()))
            })
            .check("Rich", |_, view, call| purse(view, call) >= 20.into())
            .cost(
                "Gold",
                |_, view, call| purse(view, call) >= call.amount(),
                |_, world, call| *world.actor_state_mut(call.source()).unwrap() -= call.amount(),
            )
            .calculation("Wealth", |_, view, call, [factor]| purse(view, call) * factor);
    }
}

#[test]
fn rules_call_actions_checks_costs_and_calculations_by_name() {
    scenario_for::<Bank>(
        r#"
        tags = ["Worth", "Key"]
        [abilities]
        Tip = { on_activate = [{ custom = "Earn", to = "target", amount = 25 }] }
        Boast = { checks = ["Rich"] }
        Unlock = { costs = [{ custom = "Gold", amount = 1 }, { stat = "Key" }] }
        Buy = { costs = [{ custom = "Gold", amount = 6 }, { custom = "Gold", amount = 4 }], on_commit = [{ set_stat = "Worth", amount = "calc(Wealth, 2)" }] }
        [scenario]
        actors = { a.abilities = ["Tip"], b.abilities = ["Boast", "Unlock", "Buy"] }
        steps = [
          { frame = 0, actor = "a", activate = "Tip", target = "b" },
          { frame = 0, actor = "b", activate = "Boast" }, { frame = 0, actor = "b", activate = "Unlock" },
          { frame = 1, actor = "b", activate = "Buy" }, { frame = 1, actor = "b", activate = "Boast" },
          { frame = 2, actor = "a", activate = "Tip", target = "a" },
          { frame = 2, actor = "b", activate = "Buy" }, { frame = 2, actor = "b", activate = "Buy" },
        ]
        expect = [
          { frame = 0, actor = "b", results = { Boast = "ok", Unlock = "cost" } },
          { frame = 1, actor = "b", stats.Worth = 30, results.Boast = "check" },
          { frame = 2, actor = "b", stats.Worth = 10, results.Buy = ["ok", "cost"] },
        ]
    "#,
    );
}

#[test]
fn an_on_hit_cost_must_be_affordable_but_is_paid_only_by_the_first_hit() {
    scenario_for::<Bank>(
        r#"
        tags = ["Edge"]
        [abilities]
        Miss = { costs = [{ stat = "Edge", on_hit = true }] }
        Cleave = { costs = [{ stat = "Edge", on_hit = true }], on_commit = [{ custom = "Hit" }, { custom = "Hit" }] }
        Throw = { costs = [{ stat = "Edge", on_hit = true }], on_end = [{ custom = "StrayHit" }] }
        Saw = { costs = [{ stat = "Edge", on_hit = true }], duration = 4, channel = 2, waits = [{ delay = 1, repeat = true, actions = [{ custom = "Hit" }] }] }
        [scenario]
        actors.a = { abilities = ["Miss", "Cleave", "Throw", "Saw"], stats.Edge = 4 }
        steps = [
          { frame = 0, actor = "a", activate = "Miss" }, { frame = 1, actor = "a", activate = "Cleave" },
          { frame = 2, actor = "a", activate = "Throw" }, { frame = 3, actor = "a", activate = "Saw" },
          { frame = 8, actor = "a", activate = "Miss" },
        ]
        expect = [
          { frame = 0, actor = "a", stats.Edge = 4 }, { frame = 1, actor = "a", stats.Edge = 3 },
          { frame = 2, actor = "a", stats.Edge = 2 }, { frame = 4, actor = "a", stats.Edge = 1 },
          { frame = 5, actor = "a", stats.Edge = 0 }, { frame = 8, actor = "a", results.Miss = "cost" },
        ]
    "#,
    );
}

/// On frame 1, each hook asks for an effect and for an ability, which add its own power of ten.
struct Hooks(AbilityId, EffectId, CallerId);

impl Hooks {
    fn ask(&self, world: &mut World<'_, Self>, on_frame: u32, digit: i32) {
        if world.frame() == Frame(on_frame) {
            let (hero, payload) = (ActorId::GAME, Payload::default().caller(self.2, digit.into()));
            world.grant(hero, self.0);
            world.activate_with(hero, self.0, &payload);
            world.apply_with(hero, self.1, &payload);
        }
    }
}

impl Game for Hooks {
    type State = ();
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(catalog: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self(catalog.id("Count")?, catalog.id("Count")?, catalog.id("Digit")?))
    }

    fn start(&self, world: &mut World<'_, Self>) {
        self.ask(world, 0, 1);
    }

    fn before(&self, world: &mut World<'_, Self>) {
        self.ask(world, 1, 10);
    }

    fn physics(&self, world: &mut World<'_, Self>) {
        self.ask(world, 1, 100);
    }

    fn after(&self, world: &mut World<'_, Self>) {
        self.ask(world, 1, 1000);
    }
}

#[test]
fn what_a_hook_asks_for_is_served_in_its_phase_or_waits_in_the_state() {
    scenario_for::<Hooks>(
        r#"
        tags = ["Starts", "Effects"]
        abilities.Count.on_activate = [{ add_stat = "Starts", amount = "caller.Digit" }]
        effects.Count.on_apply = [{ add_stat = "Effects", amount = "caller.Digit" }]
        [scenario]
        expect = [
          { frame = 0, actor = "game", stats = { Starts = 1, Effects = 1 } },
          { frame = 1, actor = "game", stats = { Starts = 11, Effects = 111 } },
          { frame = 2, actor = "game", stats = { Starts = 1111, Effects = 1111 } },
        ]
    "#,
    );
}

#[test]
fn what_is_tied_to_an_execution_goes_with_it_even_when_the_queues_are_full() {
    let mut sim = simulation::<()>(
        r#"
        limits.requests = 1
        game.player = "Hero"
        actors.Hero.ability_sets = ["Kit"]
        ability_sets.Kit.abilities = [{ ability = "Summon" }]
        abilities = { Summon = { policy = "on_spawn", duration = 5 }, Order = {} }
        effects.Bond.duration = "infinite"
    "#,
        1,
    );
    sim.step(&[]);
    let (hero, tie) = (player(&sim, 0).id(), player(&sim, 0).executions().next().unwrap().handle);
    let (order, bond) = (sim.catalog().id("Order").unwrap(), sim.catalog().id("Bond").unwrap());
    let summon = |world: &mut World<'_>| {
        (0..3).for_each(|_| _ = world.spawn(Spawn::default().tied_to(tie)));
        world.grant(hero, Grant::ability(order).tied_to(tie));
        world.apply_with(hero, bond, &Payload::tied_to(tie));
    };
    let play = |frames| Play::frames(frames).at(1, summon).at(6, summon);
    let mut census_after = |frames| {
        check_rollback(&mut sim, &play(frames)).unwrap();
        let hero = player(&sim, 0);
        (sim.view().actors().count(), hero.abilities().count(), hero.effects().count())
    };
    assert_eq!(census_after(4), (4, 2, 1));
    assert_eq!(census_after(1), (1, 1, 0));
    // It is too late to tie anything now.
    assert_eq!(census_after(1), (1, 1, 0));
}

#[test]
fn a_spec_kept_from_earlier_can_grant_an_ability_to_a_later_target() {
    let mut sim = simulation::<()>(
        r#"
        abilities.Fly = {}
        effects.Wings = { duration = 60, grants_abilities = [{ ability = "Fly" }] }
    "#,
        2,
    );
    let (wings, [giver, taker]) =
        (sim.catalog().id("Wings").unwrap(), [0, 1].map(|it| player(&sim, it).id()));
    let mut spec = None;
    sim.step_with(&[], |world| spec = Some(world.spec(wings, &Payload::source(giver).level(4))));
    let play = Play::frames(10).at(10, |world| world.apply_spec(taker, &spec.unwrap()));
    check_rollback(&mut sim, &play).unwrap();
    let given: Vec<_> = player(&sim, 1).abilities().map(|it| (it.source, it.level)).collect();
    assert_eq!(given, [(giver, 4)]);
}

#[test]
fn a_catalog_that_was_baked_for_other_functions_is_refused_with_both_lists() {
    struct Flier;

    impl Game for Flier {
        type State = ();
        type ActorState = ();
        type Input = ();
        type PlayerSetup = ();

        fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
            Ok(Self)
        }

        fn register(registry: &mut Registry<Self>) {
            registry.check("CanFly", |_, _, _| true).action("Land", |_, _, _| {});
        }
    }

    let catalog = simulation::<Flier>("", 2).catalog().clone();
    let error = Simulation::new(catalog, Setup::players(2)).unwrap_err().to_string();
    assert!(error.ends_with("[action Land, check CanFly], and this one registers []"), "{error}");
}

/// Its `Digits` takes `N` values, and writes them side by side.
struct Scribe<const N: usize>;

impl<const N: usize> Game for Scribe<N> {
    type State = ();
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self)
    }

    fn register(registry: &mut Registry<Self>) {
        registry.calculation("Digits", |_, _, _, digits: [Num; N]| {
            digits.into_iter().fold(Num::ZERO, |number, digit| number * Num::from(10) + digit)
        });
    }
}

fn scribed<const N: usize>(values: &str) -> Result<Catalog, Diagnostics> {
    let rules = format!("[attributes]\nNumber = {{ derived = 'calc(Digits{values})' }}");
    Catalog::parse_for::<Scribe<N>>(&[SourceFile::new("scribe.toml", rules)])
}

#[test]
fn a_calculation_given_the_wrong_count_of_values_is_refused_with_its_place() {
    for (baked, why) in [
        (scribed::<2>(", 1"), "`Digits` takes 2 values, not 1"),
        (scribed::<2>(", 1, 2, 3"), "`Digits` takes 2 values, not 3"),
        (scribed::<1>(""), "`Digits` takes 1 value, not 0"),
        (scribed::<0>(", 1"), "`Digits` takes no values, not 1"),
    ] {
        let error = baked.unwrap_err().to_string();
        assert!(error.contains(why) && error.contains("scribe.toml:2"), "{error}");
    }
    let baked_for_two = scribed::<2>(", 1, 2").unwrap();
    let error = Simulation::<Scribe<3>>::with_game(baked_for_two, Setup::players(1)).unwrap_err();
    let both = "[calculation Digits of 2 values], and this one registers [calculation Digits of 3";
    assert!(error.to_string().contains(both), "{error}");
}

#[test]
fn a_calculation_gets_its_values_in_order_also_from_the_rules_in_a_replay() {
    let catalog = scribed::<8>(", 1, 2, 3, 4, 5, 6, 7, 8").unwrap();
    let number = catalog.id("Number").unwrap();
    let sim = Simulation::<Scribe<8>>::with_game(catalog, Setup::players(1)).unwrap();
    let value = sim.view().player(Player(0)).unwrap().attribute(number);
    assert_eq!(value, Num::from(12_345_678));

    let bytes = replay::Recorder::new(Vec::new(), &sim).unwrap().finish().unwrap();
    let replay = replay::Replay::from_bytes(&bytes).unwrap();
    assert_eq!(replay.play::<Scribe<8>>().unwrap().simulation().checksum(), sim.checksum());
    let Err(error) = replay.play::<Scribe<7>>() else { panic!("seven values cannot be eight") };
    assert!(error.to_string().contains("takes 7 values, not 8"), "{error}");
}
