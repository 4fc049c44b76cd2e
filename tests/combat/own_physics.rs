//! A game that finds its own hits gets the same resolution.

use std::error::Error;

use rollgas::math::{Angle, Num, Vec3};
use rollgas::testing::{Play, check_rollback};
use rollgas::*;

use crate::{at, players, run_scenario, simulation};

/// While an actor's blade is out it touches every player but its owner, twice on each frame.
/// Walls stand where x is 5.
struct Blades {
    out: TagId,
    cut: HitId,
}

impl Game for Blades {
    type State = ();
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(catalog: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self { out: catalog.id("State.BladeOut")?, cut: catalog.id("Cut")? })
    }

    fn physics(&self, world: &mut World<'_, Self>) {
        let [a, b] = players(world.view());
        for (attacker, victim) in [(a, b), (b, a), (a, b), (b, a)] {
            let swinging = world.view().actor(attacker).filter(|it| it.has(self.out));
            if let Some(execution) = swinging.and_then(|it| Some(it.animation()?.execution)) {
                world.hit(victim, self.cut, &Payload::tied_to(execution));
            }
        }
    }

    fn wall_distance(&self, _: View<'_, Self>, from: Vec3, to: Vec3) -> Option<Num> {
        let wall = Num::from_int(5);
        (from.x < wall && wall <= to.x)
            .then(|| from.distance(to) * (wall - from.x) / (to.x - from.x))
    }
}

const BLADE: &str = r#"
    apply = "Wound", hitstop = 3, hitstun = 12, blockstop = 2, blockstun = 6, pushback = 0.5"#;

fn rules(hits: &str) -> String {
    format!(
        r#"
        tags = ["State.BladeOut", "State.Guarding", "State.Parrying", "State.Dodging", "State.Confirmed"]
        game = {{ players = [2, 2], player = "Hero", buttons = ["Cut", "Guard", "Parry", "Dodge"] }}
        actors.Hero.ability_sets = ["Moves"]
        attributes.Health.base = 1000
        effects.Wound.modifiers = [{{ attribute = "Health", value = "-caller.Edge" }}]
        hits.Cut = {{ {BLADE} }}
        hits.Shot.ray = {{ offset = [0, 1, 0], range = 20 }}

        [combat]
        guard_tag = "State.Guarding"
        invulnerable_tag = "State.Dodging"
        reactions = [{{ victim = "State.Parrying", outcome = "deflect" }}]

        [abilities]
        Cut = {{ timeline = "Cut", on_activate = [{{ remember = {{ Edge = 7 }} }}] }}
        Guard = {{ duration = 9, owned_tags = ["State.Guarding"] }}
        Parry = {{ duration = 3, owned_tags = ["State.Parrying"] }}
        Dodge = {{ duration = 3, owned_tags = ["State.Dodging"] }}
        Shoot.on_activate = [{{ hit = "Shot" }}]

        [[timelines.Cut.sections]]
        length = 10
        hits = [{hits}]
        windows = [
          {{ frames = [4, 7], tags = ["State.BladeOut"] }},
          {{ frames = [4, 10], tags = ["State.Confirmed"], on = ["hit"] }},
        ]

        [ability_sets.Moves]
        abilities = [
          {{ ability = "Cut", input = "Cut" }},
          {{ ability = "Guard", input = "Guard" }},
          {{ ability = "Parry", input = "Parry" }},
          {{ ability = "Dodge", input = "Dodge" }},
          {{ ability = "Shoot" }},
        ]
        "#
    )
}

/// Two players mash for a while. Gives all that the hits did, frame by frame.
fn fight<G: Game>(hits: &str) -> Vec<String> {
    let catalog = Catalog::parse_for::<G>(&[SourceFile::new("rules.toml", rules(hits))]).unwrap();
    let mut sim = Simulation::<G>::with_game(catalog.clone(), Setup::players(2)).unwrap();
    let (buttons, [a, b]) = (catalog.ids::<ButtonId>().collect::<Vec<_>>(), players(sim.view()));
    let (cut, health) = (catalog.id("Cut").unwrap(), catalog.id("Health").unwrap());
    let confirmed = catalog.id("State.Confirmed").unwrap();
    let play = Play::frames(1500)
        .at(0, |world| world.place(a, at(0, 0, 0), Angle::ZERO))
        .at(0, |world| world.place(b, at(1, 0, 0), Angle::HALF))
        .inputs(|frame, player| {
            let stream = u64::from(frame.0) << 1 | u64::from(player.0);
            let roll = math::RandomStream::new(1, stream, 0).below(30) as usize;
            let button = buttons.get(roll).copied().or((roll < 8).then_some(cut));
            button.into_iter().fold(Pad::default(), Pad::holding)
        });
    check_rollback(&mut sim.clone(), &play).unwrap();
    let mut lines = Vec::new();
    play.run(&mut sim, |sim| {
        lines.extend(sim.outputs().iter().filter_map(|it| match it {
            Output::Hit(hit) => {
                Some(format!("{:?}", (hit.outcome, hit.victim, hit.ability, hit.combo)))
            }
            _ => None,
        }));
        lines.extend(sim.view().players().map(|it| {
            let flags = [it.is_frozen(), it.is_stunned(), it.has(confirmed)];
            format!("{:?}", (sim.frame(), it.attribute(health), it.body().unwrap().position, flags))
        }));
    });
    lines
}

#[test]
fn a_fight_with_handed_hits_is_the_same_as_one_with_ours() {
    let ours = fight::<()>(&format!("{{ frames = [4, 7], sphere.radius = 500, {BLADE} }}"));
    for outcome in ["(Hit", "(Block", "(Deflect"] {
        assert!(ours.iter().any(|it| it.starts_with(outcome)), "no {outcome}");
    }
    let handed = fight::<Blades>("");
    ours.iter().zip(&handed).for_each(|(ours, handed)| assert_eq!(ours, handed));
}

#[test]
fn it_needs_no_bodies() {
    run_scenario::<Blades>(
        &(rules("")
            + r#"
        [scenario]
        steps = [
          { frame = 0, actor = "player0", activate = "Cut" },
          { frame = 20, actor = "player0", activate = "Cut" },
          { frame = 20, actor = "player1", activate = "Guard" },
        ]
        expect = [
          { frame = 3, actor = "player0", hits = ["player1"], frozen = true },
          { frame = 16, actor = "player1", attributes = { Health = 993 }, stunned = true },
          { frame = 17, actor = "player1", stunned = false },
          { frame = 23, actor = "player1", outcomes = ["block"] },
        ]
    "#),
    );
}

#[test]
fn its_own_walls_stop_a_ray() {
    run_scenario::<Blades>(
        &(rules("")
            + r#"
        [scenario]
        actors = { player0.position = [0, 0, 0], player1.position = [5.3, 0, 0] }
        steps = [
          { frame = 0, actor = "player0", activate = "Shoot" },
          { frame = 1, actor = "player1", position = [5.5, 0, 0] },
          { frame = 1, actor = "player0", activate = "Shoot" },
        ]
        expect = [{ frame = 0, actor = "player0", hits = ["player1"] }, { frame = 1, actor = "player0", hits = [] }]
    "#),
    );
}

#[test]
fn a_handed_shot_keeps_its_distance_and_material_and_does_not_freeze_its_owner() {
    let rules = r#"
        curves.Fade = [[0, 1], [100, 0]]
        attributes.Health.base = 100
        effects.Wound.modifiers = [{ attribute = "Health", value = "-20 * hit.falloff * hit.material" }]
        hits.Bullet = { apply = "Wound", falloff = "Fade", hitstop = 5 }
    "#;
    let mut sim = simulation(rules, 2);
    let ([shooter, victim], bullet) = (players(sim.view()), sim.catalog().id("Bullet").unwrap());
    let headshot = Payload::source(shooter).hit(25.into(), Num::ONE, 3.into(), Num::ONE);
    check_rollback(&mut sim, &Play::frames(2).at(0, |world| world.hit(victim, bullet, &headshot)))
        .unwrap();

    let [shooter, victim] = [shooter, victim].map(|it| sim.view().actor(it).unwrap());
    assert_eq!(victim.attribute(sim.catalog().id("Health").unwrap()), 55.into());
    assert_eq!((shooter.is_frozen(), victim.is_frozen()), (false, true));
}

/// Finds its hits when the frame is over, so they wait in the state for the next.
struct LateBlades(Blades);

impl Game for LateBlades {
    type State = ();
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(catalog: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Blades::new(catalog).map(Self)
    }

    fn after(&self, world: &mut World<'_, Self>) {
        let [a, b] = players(world.view());
        if let Some(animation) = world.view().actor(a).and_then(|it| it.animation()) {
            world.hit(b, self.0.cut, &Payload::tied_to(animation.execution));
        }
    }
}

#[test]
fn a_swing_that_is_still_waiting_is_saved_as_a_swing() {
    let catalog = Catalog::parse(&rules("")).unwrap();
    let mut sim = Simulation::<LateBlades>::with_game(catalog.clone(), Setup::players(2)).unwrap();
    let [a, b] = players(sim.view());
    sim.step_with(&[], |world| {
        world.place(a, at(0, 0, 0), Angle::ZERO);
        world.place(b, at(1, 0, 0), Angle::HALF);
        world.activate(a, catalog.id("Cut").unwrap());
    });
    let save = save::SaveGame::of(&sim);
    let (mut loaded, _) = save.loader::<LateBlades>(catalog.clone()).load().unwrap();
    loaded.step(&[]);
    // Only a swing has the execution's `Edge`.
    let health = loaded.view().actor(b).unwrap().attribute(catalog.id("Health").unwrap());
    assert_eq!(health, 993.into());
    let text = inspect::NamedState::of(&sim).to_string();
    assert!(text.contains("ask swing"), "{text}");
}
