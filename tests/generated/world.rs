//! What a souls-like adds to a generated game: a level, enemies with minds, parts, holds and equipment.

use toml::{Table, Value};

use crate::dice::Dice;

/// The floor has a pit in one corner. A ramp, a steep face and a step stand where the fighting is.
const LEVEL: &str = r#"
    tags = ["Door.Gate", "Ground.Mud", "Zone.Shrine", "Part.Tail", "Group.Beasts"]
    game.equipment = { Hand = 2 }
    effects.Sore.modifiers = [{ attribute = "Mana", value = "-caller.Force / 2" }]
    modes.Melee.level = "Ruin"

    [items]
    Charm = { slots = "Hand", ability_sets = ["Boon"], kept = true }
    Totem = { slots = ["Hand", "Hand"], stats = { "Ammo.Round" = 3 } }

    [levels.Ruin]
    vertices = "-1 0 -2  2 1.2 -2  2 1.2 -1  -1 0 -1   -3 0 1  -3 2 2  0 2 2  0 0 1"
    meshes = [{ triangles = "0 1 2  0 2 3", surface = "Ground.Mud" }, { triangles = "4 5 6  4 6 7" }]
    walls = [
      { min = [-6, -1, -5], max = [6, 0, 3] },
      { min = [-2, -1, 3], max = [6, 0, 5], surface = "Mark.Red" },
      { min = [0.5, 0, -0.2], max = [1, 0.3, 1] },
      { min = [-0.6, 0, -1], max = [-0.4, 3, 1], open_tag = "Door.Gate" },
      { min = [2.4, 0, -3], max = [2.6, 3, 0], open_tag = "Mark.Blue" },
    ]
    volumes = [{ centre = [0, 1, 0], size = [3, 2, 2], facing = 30, tag = "Zone.Shrine", enter_event = "Event.Ping", leave_event = "Event.Pong" }]
    spawn_points = [{ name = "Lair", position = [4.5, 0, 3.5], facing = 200 }]
"#;

const ACTIONS: [&str; 11] = [
    "{ add_tag = 'Door.Gate', to = 'game' }",
    "{ remove_tag = 'Door.Gate', to = 'game' }",
    "{ reset_group = 'Group' }",
    "{ switch_lock = 'left' }",
    "{ lock_on = true, amount = 1 }",
    "{ give = 'Charm' }",
    "{ give = 'Totem' }",
    "{ equip = 'Totem' }",
    "{ equip = 'Charm' }",
    "{ unequip = 'Charm' }",
    "{ unequip = 'Sword' }",
];

const MINDS: [&str; 5] = [
    "sight_arc = 140\nhearing = 1.5\nmemory = 20",
    "leash = 3\nhome_event = 'Event.Pong'\nwanders = true",
    "strafe = 0.5\nretreat = 1",
    "moves = [{ button = 'KeyA', within = 3, weight = 2, then = ['KeyB', 'KeyA'] }, { button = 'KeyB', beyond = 1, weight = 1 }]",
    "phases = [{ requires = 'Mark.Red', think = 3, approach = 3, retreat = 2, moves = [{ button = 'KeyB' }] }]",
];

/// Joins tables key by key, and lists end to end.
pub fn merge(into: &mut Table, from: Table) {
    for (key, value) in from {
        match (into.get_mut(&key), value) {
            (Some(Value::Table(ours)), Value::Table(theirs)) => merge(ours, theirs),
            (Some(Value::Array(ours)), Value::Array(theirs)) => ours.extend(theirs),
            (_, value) => _ = into.insert(key, value),
        }
    }
}

pub fn add_to(mut rules: Table, seed: u64) -> Table {
    let (dice, mut parts) = (&mut Dice::new(!seed), vec![LEVEL.to_owned()]);
    parts.push(
        "[[modes.Melee.actors]]\nkind = 'Beast'\nat = 'Lair'\nteam = 9\ngroup = 'Group.Beasts'\nstays_dead = ".to_owned()
            + *dice.pick(&["true", "false"]),
    );
    parts.push(
        "actors.Beast.body.hurtboxes = [{ sphere = { offset = [-0.8, 0.8, 0], radius = 0.5 }, adds = true, \
         tags = ['Part.Tail'], apply = 'Sore', lockable = true, requires.none = 'Mark.Green' }]".to_owned(),
    );
    for kind in ["Beast", "Bot", "Hero"] {
        parts.push(format!("[actors.{kind}.ai]\n{}", dice.pick(&MINDS)));
    }
    for ability in 0..8 {
        parts.push(format!("abilities.Act{ability}.on_commit = [{}]", dice.pick(&ACTIONS)));
    }
    let sometimes = [
        "combat.level = 'Ruin'\ncombat.fall_out_event = 'Event.Death'",
        "hits.Beam.aims_at_lock = true\nhits.Rocket = { aims_at_lock = true, projectile.turn_rate = 200 }",
        "pawns.Fighter.items = ['Charm']",
        "pawns.Fighter.body = { step_height = 0.2, max_slope = 20 }",
    ];
    parts.extend(sometimes.into_iter().filter(|_| dice.one_in(2)).map(str::to_owned));
    parts.into_iter().for_each(|it| merge(&mut rules, it.parse().unwrap()));
    if rules["combat"].get("level").is_some() {
        // With no arena, the pit leads out of the world.
        rules["combat"].as_table_mut().unwrap().remove("arena");
    }
    for (_, timeline) in
        rules["timelines"].as_table_mut().unwrap().iter_mut().filter(|_| dice.one_in(2))
    {
        let swing = timeline["sections"][0]["hits"][0].as_table_mut().unwrap();
        merge(swing, "grab = { offset = [0.9, 0.3, 0], holds = true }".parse().unwrap());
    }
    rules
}
