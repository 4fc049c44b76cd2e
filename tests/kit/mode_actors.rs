//! Scenarios that name the actors which a mode spawns, and positions with a tolerance.

use rollgas::SourceFile;
use rollgas::scenario::Scenario;

const RULES: &str = r#"
abilities.Summon.on_activate = [{ spawn = "Rat" }]
actors = { Rat.body = {}, Ogre.body = {} }
modes.Cave.load_time = 5
modes.Cave.actors = [
  { kind = "Rat", position = [10, 0, 0] },
  { kind = "Ogre", position = [20, 0, 0] },
  { kind = "Rat", position = [30, 0, 0] },
]
[scenario]
actors.witch = { abilities = ["Summon"], position = [0, 0, 0] }
"#;

fn faults(table: &str) -> Vec<String> {
    let scenario = Scenario::<()>::parse(&SourceFile::new("test.toml", format!("{RULES}{table}")));
    let faults = scenario.and_then(|it| it.run()).err();
    faults.iter().flat_map(|it| it.iter()).map(|it| it.message().to_owned()).collect()
}

#[test]
fn names_go_to_the_modes_actors_in_order_though_a_step_spawns_another_first() {
    let found = faults(
        "actors.a.from_mode = 'Rat'
         actors.b.from_mode = 'Rat'
         actors.boss.from_mode = 'Ogre'
         steps = [
           { frame = 1, actor = 'witch', activate = 'Summon' },
           { frame = 7, actor = 'a', despawn = true },
         ]
         expect = [
           { frame = 4, actor = 'boss', exists = false },
           { frame = 5, actor = 'a', position = [10, 0, 0] },
           { frame = 5, actor = 'boss', kind = 'Ogre', position = [20, 0, 0] },
           { frame = 8, actor = 'a', exists = false },
           { frame = 8, actor = 'b', position = [30, 0, 0] },
         ]",
    );
    assert_eq!(found, [""; 0]);
}

#[test]
fn a_name_that_cannot_be_given_is_an_error() {
    for (entries, fault) in [
        ("actors.a.from_mode = 'Ogre'\nactors.b.from_mode = 'Ogre'", "no `Ogre` left to name"),
        ("actors.a = { from_mode = 'Ogre', team = 1 }", "goes with no other key"),
        ("actors.game.from_mode = 'Ogre'", "belongs to a player or the game"),
        ("actors.a.from_mode = 'Orge'", "unknown"),
        (
            "actors.a.from_mode = 'Ogre'\nsteps = [{ frame = 4, actor = 'a', despawn = true }]",
            "does not exist until the mode loads, on frame 5",
        ),
    ] {
        let found = faults(&format!(
            "{entries}\nexpect = [{{ frame = 0, actor = 'witch', exists = true }}]"
        ));
        assert!(matches!(&found[..], [it] if it.contains(fault)), "{entries}: {found:?}");
    }
}

#[test]
fn a_position_may_be_off_by_what_within_allows() {
    let expect =
        |keys: &str| faults(&format!("expect = [{{ frame = 0, actor = 'witch', {keys} }}]"));
    assert_eq!(expect("position = [3, 0, 4], within = 5"), [""; 0]);
    assert_eq!(
        expect("position = [3, 0, 4], within = 4.9"),
        ["frame 0, witch, position: expected within 4.9 m of [3, 0, 4], found [0, 0, 0]"]
    );
    assert_eq!(expect("within = 1"), ["`within` goes with `position`, and is 0 or more"]);
}
