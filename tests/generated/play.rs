//! Playing a generated game, and telling what its players would see.

use std::panic::{AssertUnwindSafe, catch_unwind};

use rollgas::math::{Num, RandomStream, Vec3};
use rollgas::save::{Character, Renames};
use rollgas::testing::Narrator;
use rollgas::*;
use toml::Table;

use crate::rules::BUTTONS;

/// Runs `case` on each seed, and names those that fail.
pub fn for_seeds(usual: impl IntoIterator<Item = u64>, mut case: impl FnMut(u64)) {
    let seeds: Vec<u64> = std::env::var("GENERATED").map_or(usual.into_iter().collect(), |text| {
        let (first, end) = text.split_once("..").expect("GENERATED is a range");
        (first.parse().unwrap()..end.parse().unwrap()).collect()
    });
    let fails = |&seed: &u64| {
        let failed = catch_unwind(AssertUnwindSafe(|| case(seed))).is_err();
        failed.then(|| eprintln!("that was seed {seed}")).is_some()
    };
    assert_eq!(
        seeds.into_iter().filter(fails).take(8).collect::<Vec<_>>(),
        [0; 0],
        "these seeds fail"
    );
}

pub fn bake(rules: &Table) -> Catalog {
    Catalog::parse(&rules.to_string()).unwrap_or_else(|faults| panic!("{faults}"))
}

pub fn start(catalog: Catalog, seed: u64) -> Simulation {
    Simulation::new(catalog, Setup::players(2 + (seed % 3) as u8).seed(seed)).unwrap()
}

/// Each player makes for the nearest enemy and tries buttons, and now and then is away. `spell`
/// gives a button's name in these rules.
pub fn pads(sim: &Simulation, spell: impl Fn(&str) -> String) -> Vec<Input> {
    let view = sim.view();
    let pad = |(own, seat): (ActorView<'_>, u64)| {
        // The spans are no multiple of a death's times, so a leaving meets each part of one.
        if RandomStream::new(sim.setup().seed_value(), 64 + seat, view.frame().0 / 11).below(8) == 0
        {
            return Pad::disconnected().into();
        }
        let mut dice = RandomStream::new(sim.setup().seed_value(), seat, view.frame().0 / 5 * 8);
        let enemies = view.actors().filter(|it| it.team() != own.team() && !it.is_dead());
        let ways = enemies.filter_map(|it| {
            Some(it.body().filter(|it| !it.ghost)?.position - own.body()?.position)
        });
        let way = ways.min_by_key(|way| way.length_squared()).unwrap_or(Vec3::ZERO);
        let speed = Num::from(*[127, 127, 60, -127].get(dice.below(5) as usize).unwrap_or(&0));
        let way = Vec3::new(way.x, Num::ZERO, way.z).normalize_or_zero();
        let [x, y] = [way.x, way.z].map(|it| (it * speed).round().to_int() as i8);
        let held = BUTTONS.into_iter().filter(|_| dice.below(4) == 0);
        let held = held.map(|it| sim.catalog().id(&spell(it)).unwrap());
        held.fold(Pad::default().stick(x, y), Pad::holding).into()
    };
    view.players().zip(0..).map(pad).collect()
}

/// Queues the commands that players give on the next frame. They depend only on the seed and the
/// frame, and a character on the actor that it is made from.
pub fn give_commands(sim: &mut Simulation, spell: impl Fn(&str) -> String) {
    for player in (0..sim.setup().player_count()).map(Player) {
        let (seed, stream) = (sim.setup().seed_value(), 128 + u64::from(player.0));
        let mut dice = RandomStream::new(seed, stream, sim.frame().0 * 4);
        let command = match dice.below(200) {
            0..=2 => spell(&format!("Use Force={}", 1 + dice.below(9))).parse().unwrap(),
            3..=5 => spell("Buy").parse().unwrap(),
            6 => spell("Pick").parse().unwrap(),
            7 => {
                let own = Character::of(sim, player).unwrap();
                own.under::<()>(sim.catalog(), &Renames::new()).unwrap().0
            }
            _ => continue,
        };
        sim.command(player, command).unwrap();
    }
}

/// Plays a frame with the usual pads and commands.
pub fn step(sim: &mut Simulation, spell: impl Fn(&str) -> String) {
    give_commands(sim, &spell);
    sim.step(&pads(sim, spell));
}

/// Whether hits that deliver more hits have begun to multiply, which some generated rules allow.
/// Such a game soon reaches the ceilings, and is not played on.
pub fn has_run_away(sim: &Simulation) -> bool {
    sim.outputs().len() + sim.view().projectiles().count() > 300
}

/// The state and the last frame's outputs by name, one fact to a line, in no particular order.
pub fn facts(sim: &Simulation) -> Vec<String> {
    let (view, catalog, narrator) = (sim.view(), sim.catalog(), Narrator::new(sim));
    let mut all: Vec<_> = sim.outputs().iter().map(|it| narrator.describe(it)).collect();
    all.extend(view.scores().map(|(team, points)| format!("team {team} has {points}")));
    all.extend(view.projectiles().map(|it| format!("a projectile is at {}", it.position)));
    for actor in view.actors().chain([view.game_actor()]) {
        let mut own = Vec::new();
        own.extend(
            actor.attributes().map(|it| {
                format!("has {} {} on {}", catalog.name(it.attribute), it.current, it.base)
            }),
        );
        own.extend(actor.stats().map(|(tag, count)| format!("has {count} {}", catalog.name(tag))));
        own.extend(actor.tags().map(|it| format!("holds {} x{}", catalog.name(it.tag), it.count)));
        own.extend(actor.effects().map(|it| {
            let left = it.remaining.map_or(-1, |it| i64::from(it.0));
            format!("bears {} x{} for {left}", catalog.name(it.effect), it.stacks)
        }));
        own.extend(actor.executions().map(|it| format!("runs {}", catalog.name(it.ability))));
        own.extend(actor.items().map(|it| format!("carries {}", catalog.name(it.item))));
        own.extend(actor.body().map(|it| format!("is at {}", it.position)));
        own.extend(actor.abilities().map(|it| {
            let wait = actor.cooldown(it.ability).map(|it| (it.remaining.0, it.charges));
            format!("can use {} in {:?}", catalog.name(it.ability), wait.unwrap_or_default())
        }));
        all.extend(own.into_iter().map(|it| format!("{} {it}", narrator.actor(actor.id()))));
    }
    all
}

/// Panics with the facts that only one side has.
pub fn assert_same(mut expected: Vec<String>, mut found: Vec<String>, when: impl Fn() -> String) {
    expected.retain(|fact| {
        found.iter().position(|it| it == fact).map(|place| found.remove(place)).is_none()
    });
    assert!(
        expected.is_empty() && found.is_empty(),
        "{}\nmissing: {expected:#?}\nunexpected: {found:#?}",
        when()
    );
}

/// A law would hold for nothing if nothing happened in the games.
#[test]
fn the_generated_games_are_lively() {
    let mut story = String::new();
    for seed in 0..16 {
        let mut sim = start(bake(&crate::rules::generate(seed)), seed);
        let play = |_| {
            step(&mut sim, str::to_owned);
            facts(&sim).join("\n")
        };
        story.extend((0..160).map(play));
    }
    let wanted = [
        "is hit by",
        "blocked",
        "projectile",
        "State.Dead",
        "State.Air",
        "carries Rifle",
        "equips",
        "despawn",
        "Phase.Over",
        "interrupted",
        "retriggered",
        "x2",
        "Boon",
        "leaves",
        "joins",
        "chooses Pick",
        "chooses a character",
        "Buy, which is refused",
    ];
    let counts = wanted.map(|it| (it, story.matches(it).count()));
    assert!(counts.iter().all(|it| it.1 > 0), "{counts:?}");
}
