//! Mistakes in a move or an enemy that bake, and that `check` must point out.

use rollgas::Catalog;

const SOUND: &str = r#"
tags = ["Dead", "Death", "Angry"]
game = { buttons = ["Light", "Heavy"], dead_tag = "Dead" }
attributes.Health = { base = 100, min = 0, on_empty = "Death" }
effects.Wound.modifiers = [{ attribute = "Health", value = "-caller.Damage" }]
death.ability = "Die"

[abilities]
Die.triggers = [{ event = "Death" }]
Club = { timeline = "Club" }
Enrage = { policy = "on_spawn", duration = "infinite", waits = [{ attribute = "Health", at_most = 50, actions = [{ add_tag = "Angry" }] }] }

[[timelines.Club.sections]]
length = 9
hits = [
  { frames = [1, 2], sphere.radius = 1, apply = "Wound", caller.Damage = 5 },
  { frames = [3, 4], sphere.radius = 1, apply = "Wound", caller.Damage = 7 },
]

[ability_sets]
Moves.abilities = [{ ability = "Club", input = "Light" }, { ability = "Enrage" }]
Mortal.abilities = [{ ability = "Die" }]

[actors]
Crate.ability_sets = ["Mortal"]
Ogre.body = { width = 1, speed = 2 }
Ogre.ability_sets = ["Moves", "Mortal"]
Ogre.ai = { approach = 2, moves = [{ button = "Light" }] }

[levels.Hall]
walls = [{ min = [-5, -1, -5], max = [5, 0, 5] }]
spawn_points = [{ position = [-4, 0, 0] }]

[modes.Fight]
level = "Hall"
actors = [{ kind = "Ogre", position = [4, 0, 0] }]
"#;

#[track_caller]
fn warnings(edits: &[(&str, &str)]) -> Vec<String> {
    let rules = edits.iter().fold(SOUND.to_owned(), |rules, (old, new)| {
        assert_eq!(rules.matches(old).count(), 1, "{old}");
        rules.replace(old, new)
    });
    let catalog = Catalog::parse(&rules).unwrap();
    catalog.warnings().into_iter().flat_map(|it| it.iter()).map(|it| it.message().into()).collect()
}

#[test]
fn each_forgotten_key_has_one_warning() {
    assert_eq!(warnings(&[]), [""; 0]);
    for (old, new, warning) in [
        (
            ", caller.Damage = 7",
            "",
            "this hit does not set `caller.Damage`, which its effect reads",
        ),
        (r#"timeline = "Club""#, "", "nothing plays the timeline `Club`"),
        (r#"policy = "on_spawn","#, "", "nothing starts the ability `Enrage`"),
        (
            r#"button = "Light""#,
            r#"button = "Heavy""#,
            "this AI presses `Heavy`, but has no ability on that button",
        ),
        (", speed = 2", "", "this AI cannot approach, since it has no speed"),
        (
            r#""Moves", "Mortal""#,
            r#""Moves""#,
            "this enemy cannot die, since it lacks the death ability",
        ),
        ("[4, 0, 0]", "[6, 0, 0]", "there is no floor under [6, 0, 0]"),
        ("[-4, 0, 0]", "[-4, -3, 0]", "there is no floor under [-4, -3, 0]"),
    ] {
        assert_eq!(warnings(&[(old, new)]), [warning]);
    }
}

#[test]
fn what_comes_from_elsewhere_or_is_meant_has_no_warning() {
    let turret = [(", speed = 2", ""), ("approach = 2,", "")];
    let from_the_mode = [
        (r#""Moves", "Mortal""#, ""),
        ("[modes.Fight]", "[modes.Fight]\nability_sets = ['Moves', 'Mortal']"),
    ];
    let inherited = [
        (", caller.Damage = 7", ""),
        (r#"{ add_tag = "Angry" }"#, "{ activate = 'Club', caller.Damage = 9 }"),
    ];
    let confirms = [
        (r#"button = "Light""#, r#"button = "Heavy""#),
        ("dead_tag =", "confirm_button = 'Heavy', dead_tag ="),
    ];
    let trap = [
        (r#""Moves", "Mortal"]"#, "'Moves']\nOgre.tags = ['Angry']"),
        ("death.ability", "combat.invulnerable_tag = 'Angry'\ndeath.ability"),
    ];
    for edits in [turret, from_the_mode, inherited, confirms, trap] {
        assert_eq!(warnings(&edits), [""; 0], "{edits:?}");
    }
}
