//! Where a scene lies, which way it faces, how its actors are numbered and who stands far from it
//! change nothing else.

use rollgas::math::{Num, Vec3};
use rollgas::testing::Narrator;
use rollgas::*;
use toml::{Table, Value};

use crate::play::{assert_same, bake, facts, for_seeds, give_commands, has_run_away, pads, start};
use crate::rules::on_the_floor;

const FRAMES: u32 = 240;

/// A rigid change of the scene, seen from above: a mirroring of z, quarter turns, and a shift.
#[derive(Clone, Copy, Default)]
struct Move {
    mirrors: bool,
    quarter_turns: i64,
    shift: [i32; 3],
}

impl Move {
    fn direction<T: std::ops::Neg<Output = T>>(self, [x, z]: [T; 2]) -> [T; 2] {
        (0..self.quarter_turns).fold([x, if self.mirrors { -z } else { z }], |[x, z], _| [-z, x])
    }

    fn point(self, point: Vec3) -> Vec3 {
        let ([x, z], [dx, dy, dz]) =
            (self.direction([point.x, point.z]), self.shift.map(Num::from));
        Vec3::new(x + dx, point.y + dy, z + dz)
    }

    fn point_in_rules(self, value: &Value) -> [Num; 3] {
        let [x, y, z] = [0, 1, 2].map(|it| value[it].to_string().parse().unwrap());
        let moved = self.point(Vec3::new(x, y, z));
        [moved.x, moved.y, moved.z]
    }

    fn rules(self, mut rules: Table) -> Table {
        let triple = |[x, y, z]: [Num; 3]| format!("[{x}, {y}, {z}]").parse::<Value>().unwrap();
        for (_, mode) in rules["modes"].as_table_mut().unwrap() {
            for list in ["spawn_points", "actors"] {
                for place in
                    mode[list].as_array_mut().unwrap().iter_mut().flat_map(Value::as_table_mut)
                {
                    let facing = place.get("facing").and_then(Value::as_integer).unwrap_or(0);
                    let facing =
                        if self.mirrors { 360 - facing } else { facing } + 90 * self.quarter_turns;
                    place.insert("facing".into(), (facing % 360).into());
                    place["position"] = triple(self.point_in_rules(&place["position"]));
                }
            }
        }
        let move_box = |bounds: &mut Value| {
            let [a, b] = ["min", "max"].map(|it| self.point_in_rules(&bounds[it]));
            bounds["min"] = triple([0, 1, 2].map(|it| a[it].min(b[it])));
            bounds["max"] = triple([0, 1, 2].map(|it| a[it].max(b[it])));
        };
        move_box(&mut rules["combat"]["arena"]);
        rules["combat"]["walls"].as_array_mut().unwrap().iter_mut().for_each(move_box);
        rules
    }

    fn input(self, input: &Input) -> Input {
        let [x, y] = self.direction([input.pad.move_x, input.pad.move_y]);
        if input.pad.is_disconnected() { *input } else { input.pad.stick(x, y).into() }
    }
}

/// A generated game in which no actor's number shows, as it does in its luck and in the frames on
/// which its AI decides. A wall closes its stage off from a wide, empty field.
fn scene(seed: u64) -> Table {
    let text = on_the_floor(seed).to_string();
    let text = text.replace("chance = 0.5", "chance = 1").replace("chance = 0.4", "chance = 1");
    let text = text.replace("at_random = 1", "amount = 1");
    // A motion reads the stick, which turns with the scene.
    let text = text.replace(r#"motion = "Round""#, "priority = 0");
    // These reach actors at any distance, a bystander too.
    let text = ["enemies", "others"]
        .iter()
        .fold(text, |text, all| text.replace(&format!("to = \"{all}\""), "to = \"allies\""));
    let text = text.replace(r#"face = "enemy""#, r#"face = "target""#);
    // A navmesh is a grid, which does not turn with the scene, so these AIs fight from where they stand.
    let mut rules: Table =
        text.replace("think = 6", "think = 1\napproach = 100\nhearing = 100").parse().unwrap();
    rules["actors"]
        .as_table_mut()
        .unwrap()
        .insert("Bystander".into(), "{ body = {} }".parse().unwrap());
    let combat = rules["combat"].as_table_mut().unwrap();
    // A side-on stage has an axis of its own, which does not turn with the scene.
    for key in [
        "side_on",
        "hold_back_to_guard",
        "max_distance",
        "proximity_guard",
        "proximity_guard_tag",
        "free_axis",
    ] {
        combat.remove(key);
    }
    combat["arena"]["max"][0] = 300.into();
    let walls = combat.entry("walls").or_insert(Value::Array(Vec::new())).as_array_mut().unwrap();
    walls.push("{ min = [6, 0, -5], max = [7, 9, 5] }".parse().unwrap());
    rules
}

fn edit_placed(mut rules: Table, edit: impl Fn(&mut Vec<Value>)) -> Table {
    let modes = rules["modes"].as_table_mut().unwrap().iter_mut();
    modes.for_each(|(_, mode)| edit(mode["actors"].as_array_mut().unwrap()));
    rules
}

/// The facts of a frame with every place moved, and with no number of a spawned actor.
fn moved_facts(sim: &Simulation, by: Move) -> Vec<String> {
    let (view, narrator) = (sim.view(), Narrator::new(sim));
    let placeless = facts(sim).into_iter().filter(|it| !it.contains("is at"));
    let placeless = placeless.map(|it| it.split(" at [").next().unwrap().to_owned());
    let bodies =
        view.actors().filter_map(|it| Some((narrator.actor(it.id()), it.body()?.position)));
    let places =
        bodies.chain(view.projectiles().map(|it| ("a projectile".to_owned(), it.position)));
    let all = placeless.chain(places.map(|(name, at)| format!("{name} is at {}", by.point(at))));
    let is_bystander =
        |it: &ActorView<'_>| it.kind().is_some_and(|it| sim.catalog().name(it) == "Bystander");
    let bystander = view.actors().find(is_bystander).map(|it| narrator.actor(it.id()) + " ");
    let unnumbered = |fact: String| {
        let parts: Vec<_> = fact
            .split("actor")
            .map(|it| it.trim_start_matches(|it: char| it.is_ascii_digit()))
            .collect();
        parts.join("actor")
    };
    all.filter(|it| bystander.as_ref().is_none_or(|name| !it.starts_with(name)))
        .map(unnumbered)
        .collect()
}

/// Whether an AI is walking round a wall, to an enemy that it hears. The navmesh's grid does not
/// turn with the scene, so nor does that path.
fn has_found_a_path(sim: &Simulation) -> bool {
    sim.view().actors().any(|it| it.path().count() > 1)
}

/// Plays a scene and its `changed` twin, which `by` has moved, and compares each frame.
fn assert_alike(seeds: std::ops::Range<u64>, by: Move, changed: impl Fn(Table) -> Table) {
    for_seeds(seeds, |seed| {
        let [mut first, mut twin] =
            [scene(seed), by.rules(changed(scene(seed)))].map(|it| start(bake(&it), seed));
        for frame in 0..FRAMES {
            let inputs = pads(&first, str::to_owned);
            [&mut first, &mut twin].into_iter().for_each(|it| give_commands(it, str::to_owned));
            first.step(&inputs);
            if has_run_away(&first) {
                break;
            }
            twin.step(&inputs.iter().map(|it| by.input(it)).collect::<Vec<_>>());
            // A bystander has no name left once it has gone with its mode.
            let has_new_mode = first.outputs().iter().any(|it| matches!(it, Output::Mode { .. }));
            let [expected, found] = [moved_facts(&first, by), moved_facts(&twin, Move::default())]
                .map(|mut all| {
                    all.retain(|it| !(has_new_mode && it.contains("despawns")));
                    all
                });
            assert_same(expected, found, || format!("frame {frame}"));
            if (by.mirrors || by.quarter_turns != 0) && has_found_a_path(&first) {
                break;
            }
        }
    });
}

#[test]
fn moving_the_scene_changes_nothing() {
    assert_alike(0..6, Move { shift: [-703, 41, 118], ..Move::default() }, |it| it);
}

#[test]
fn turning_the_scene_changes_nothing() {
    for (quarter_turns, seeds) in [(1, 6..10), (2, 10..13), (3, 13..16)] {
        assert_alike(seeds, Move { quarter_turns, ..Move::default() }, |it| it);
    }
}

#[test]
fn mirroring_the_scene_changes_nothing() {
    for (quarter_turns, seeds) in [(0, 16..19), (2, 19..22)] {
        assert_alike(seeds, Move { mirrors: true, quarter_turns, ..Move::default() }, |it| it);
    }
}

#[test]
fn renumbering_the_actors_changes_nothing() {
    // In game 127 an AI is slowed to a stop. It is not stuck, so it must not turn at random.
    for seeds in [22..28, 127..128] {
        assert_alike(seeds, Move::default(), |rules| edit_placed(rules, |placed| placed.reverse()));
    }
}

#[test]
fn a_far_bystander_changes_nothing() {
    let bystander: Value =
        "{ kind = 'Bystander', position = [250, 0, 0], team = 7 }".parse().unwrap();
    assert_alike(28..34, Move::default(), |rules| {
        edit_placed(rules, |it| it.insert(0, bystander.clone()))
    });
}

/// Players 0 and 1 change places and pads, as do seats 2 and 3.
#[test]
fn renumbering_the_players_changes_nothing() {
    let exchange = |fact: String| {
        let pairs = [
            ["player0", "player1"],
            ["player2", "player3"],
            ["team 0", "team 1"],
            ["team 2", "team 3"],
        ];
        pairs
            .into_iter()
            .fold(fact, |it, [a, b]| it.replace(a, "\0").replace(b, a).replace('\0', b))
    };
    for_seeds(34..43, |seed| {
        let mut swapped = scene(seed);
        for (_, mode) in swapped["modes"].as_table_mut().unwrap() {
            mode["spawn_points"].as_array_mut().unwrap().chunks_mut(2).for_each(<[_]>::reverse);
        }
        let setup = Setup::players(2 + 2 * (seed % 2) as u8);
        let [mut first, mut twin] =
            [scene(seed), swapped].map(|it| Simulation::new(bake(&it), setup.clone()).unwrap());
        for frame in 0..FRAMES {
            let mut inputs = pads(&first, str::to_owned);
            first.step(&inputs);
            // A new mode deals its teams in the order of the seats, around what the old one left.
            let unloads =
                |it: &Output| matches!(it, Output::Mode { state: LoadState::Unloaded, .. });
            if has_run_away(&first) || first.outputs().iter().any(unloads) {
                break;
            }
            inputs.chunks_mut(2).for_each(<[_]>::reverse);
            twin.step(&inputs);
            // Two changes to one attribute are reported in order of slot, so only the result counts.
            let results =
                |it| moved_facts(it, Move::default()).into_iter().filter(|it| !it.contains(" -> "));
            let [expected, found] = [&first, &twin].map(|it| results(it).collect::<Vec<_>>());
            assert_same(expected.into_iter().map(exchange).collect(), found, || {
                format!("frame {frame}")
            });
        }
    });
}
