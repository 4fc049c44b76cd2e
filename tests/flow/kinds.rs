//! The action `change_kind`.

use rollgas::save::{Renames, SaveGame};

use crate::*;

const TANK: &str = r#"
    [abilities.Ram]
    policy = "on_spawn"
    duration = "infinite"
    [ability_sets.Hull]
    abilities = [{ ability = "Ram" }, { ability = "Death" }]
    [pawns.Hull]
    body = { speed = 1 }
    ability_sets = ["Hull"]
    [actors.Tank]
    level = 3
    pawn = "Hull"
    attributes = { Coins = 7 }
    [commands]
    Tank.actions = [{ change_kind = "Tank" }]
    Soldier.actions = [{ change_kind = "Soldier" }]
    World.actions = [{ change_kind = "Tank", to = "game" }]
"#;

#[test]
fn all_is_new_but_the_place_the_team_and_the_score() {
    scenario(&[
        DUEL,
        TANK,
        r#"
        [scenario]
        players = 2
        steps = [
          { frame = 0, actor = "player1", apply = "Slay", source = "player0" },
          { frame = 0, actor = "player0", position = [4, 0, 2], facing = 90, press = "Wave", apply = "Protect" },
          { frame = 1, actor = "player0", set_base = { Health = 30, Coins = 50 }, add_tag = "Phase.Over" },
          { frame = 3, actor = "player0", command = "Tank" },
          { frame = 6, actor = "player0", command = "Soldier" },
          { frame = 8, actor = "player0", command = "World" },
        ]
        expect = [
          { frame = 3, actor = "player0", kind = "Tank", level = 3, team = 0, score = 1, position = [4, 0, 2], facing = 90 },
          { frame = 3, actor = "player0", attributes = { Health = 100, Coins = 7 }, lacks = ["State", "Phase"] },
          { frame = 3, actor = "player0", abilities = ["Ram", "Death"], ended = { Wave = "despawned" } },
          { frame = 4, actor = "player0", running = ["Ram"], dead = false },
          { frame = 7, actor = "player0", level = 1, running = [], abilities = ["Wave", "Radio", "Fire", "Death"] },
          { frame = 8, actor = "game", warnings = ["invalid_request"] },
        ]"#,
    ]);
}

#[test]
fn the_dying_change_on_coming_back() {
    for frame in [2, 3, 15] {
        let steps = format!(
            r#"
            [scenario]
            players = 2
            steps = [
              {{ frame = 2, actor = "player1", apply = "Slay", source = "player0" }},
              {{ frame = {frame}, actor = "player1", command = "Tank" }},
            ]
            expect = [
              {{ frame = 22, actor = "player1", kind = "Soldier", dead = true }},
              {{ frame = 23, actor = "player1", kind = "Tank", dead = false, position = [10, 0, 0] }},
              {{ frame = 30, actor = "player0", score = 1 }},
            ]"#
        );
        scenario(&[DUEL, "respawn_time = 20\nspawn_effects = ['Reset']", TANK, &steps]);
    }
}

#[test]
fn a_choice_that_is_made_while_the_mode_loads_has_its_own_pawn() {
    scenario(&[
        DUEL,
        "load_time = 5",
        TANK,
        r#"
        [scenario]
        players = 2
        steps = [{ frame = 1, actor = "player1", command = "Tank" }]
        expect = [
          { frame = 4, actor = "player1", kind = "Tank", abilities = [] },
          { frame = 6, actor = "player1", position = [10, 0, 0], running = ["Ram"] },
        ]"#,
    ]);
}

#[test]
fn a_monster_changes_in_a_game_with_no_match_flow() {
    let text = r#"
        attributes.Size = { base = 1 }
        abilities.Hatch = { policy = "on_spawn", duration = 4, on_end = [{ change_kind = "Bird" }] }
        ability_sets.Shell.abilities = [{ ability = "Hatch" }]
        actors.Egg = { body = {}, ability_sets = ["Shell"] }
        actors.Bird = { body = {}, attributes = { Size = 9 } }
        [scenario]
        actors.egg = { kind = "Egg", position = [3, 0, 1], team = 4 }
        expect = [
          { frame = 3, actor = "egg", kind = "Egg" },
          { frame = 4, actor = "egg", kind = "Bird", attributes = { Size = 9 }, position = [3, 0, 1], team = 4, abilities = [] },
        ]"#;
    let file = SourceFile::new("scenario.toml", text);
    Scenario::<()>::parse(&file).and_then(|it| it.run()).unwrap_or_else(|it| panic!("{it}"));
}

#[test]
fn a_save_keeps_a_change_that_is_made_and_one_that_waits() {
    let rules = [DUEL, "respawn_time = 20\nspawn_effects = ['Reset']", TANK];
    let mut sim = simulation(&rules, Setup::players(2));
    let (victim, slay) = (player(&sim, 1).id(), id::<EffectId>(&sim, "Slay"));
    let choose = |play: Play<'static>, seat| play.command(2, Player(seat), "Tank".parse().unwrap());
    let script = [0, 1].into_iter().fold(Play::frames(5), choose);
    play(&mut sim, &script.at(0, move |it| it.apply(victim, slay)));

    let patched = catalog(&[&rules.join("\n").replace("Tank", "Armour")]);
    let renames = Renames::new().rename::<KindId>("Tank", "Armour");
    let (mut sim, changes) =
        SaveGame::of(&sim).loader::<()>(patched).renames(renames).load().unwrap();
    assert_eq!(changes, []);
    let kinds = |sim: &Simulation| [0, 1].map(|it| player(sim, it).kind().unwrap());
    assert_eq!(kinds(&sim), [id(&sim, "Armour"), id(&sim, "Soldier")]);
    play(&mut sim, &Play::frames(20));
    assert_eq!(kinds(&sim), [id(&sim, "Armour"); 2]);
}
