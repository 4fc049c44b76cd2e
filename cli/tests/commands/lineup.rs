//! `--kind` and `--team`.

use rollgas::{Catalog, Pad, Player, Setup, Simulation, Team};
use serde_json::json;

use crate::TestDir;

const RULES: &str = r#"
    game = { player = "Hero" }
    attributes.Mana = { base = 0 }
    actors = { Hero = {}, Mage = { attributes = { Mana = 50 } } }
    modes.Race.score_limit = 100
    commands.Score = { values.Points = [1, 9], actions = [{ add_score = true, amount = "caller.Points" }] }
"#;

const LOG: &str = "frame,player,move_x,move_y,buttons,player_command\n\
    0,0,0,0,,Score Points=1\n0,1,0,0,,Score Points=2\n0,2,0,0,,Score Points=4\n19,0,0,0,,\n";

fn dir() -> TestDir {
    TestDir::with(&[("rules.toml", RULES), ("log.csv", LOG)])
}

#[test]
fn a_log_plays_the_match_that_a_program_set_up_with_kinds_and_teams() {
    let setup = Setup::players(3).kind(Player(1), "Mage");
    let setup = setup.team(Player(0), Team(0)).team(Player(2), Team(0));
    let mut sim = Simulation::new(Catalog::parse(RULES).unwrap(), setup).unwrap();
    for (player, points) in [(0, 1), (1, 2), (2, 4)] {
        sim.command(Player(player), format!("Score Points={points}").parse().unwrap()).unwrap();
    }
    (0..20).for_each(|_| sim.step(&[Pad::default().into(); 3]));
    let checksum = json!(sim.checksum().to_string());

    let (dir, game, teams) = (dir(), "rules.toml --inputs log.csv", "--team 0=0 --team 2=0");
    let run = dir.json(&format!("run {game} --kind 1=Mage {teams} --record a.replay"), 0);
    assert_eq!(run["checksum"], checksum);
    assert_eq!(run["scores"], json!([{ "team": 0, "points": 1 + 4 }, { "team": 1, "points": 2 }]));
    let bench = dir.json(&format!("bench {game} {teams} --kind 1=Mage"), 0);
    assert_eq!(bench["checksum"], checksum);
    for half in ["--kind 1=Mage", teams] {
        assert_ne!(dir.json(&format!("run {game} {half}"), 0)["checksum"], checksum, "{half}");
    }
    let seats = &dir.json("replay a.replay", 0)["seats"];
    assert_eq!([&seats[1]["kind"], &seats[2]["team"]], [&json!("Mage"), &json!(0)]);
}

#[test]
fn a_bad_kind_or_team_is_refused_by_name() {
    let dir = dir();
    for (flags, words) in [
        ("--kind Mage", "as in `0=Mage`"),
        ("--kind 0=", "as in `0=Mage`"),
        ("--kind first=Mage", "`first` is not a player's number"),
        ("--kind 0=Mag", "`--kind 0=Mag`: unknown"),
        ("--kind 3=Mage", "`--kind` names player 3, but players count from 0 and the match has 3"),
        ("--team 255=0", "`--team` names player 255, but"),
        ("--kind 0=Mage --kind 0=Hero", "`--kind` names player 0 twice"),
        ("--team 0=red", "a team is a number from 0 to 254, not `red`"),
        ("--team 0=255", "a team is a number from 0 to 254, not `255`"),
    ] {
        for command in ["run", "bench"] {
            dir.fails(&format!("{command} rules.toml --inputs log.csv {flags}"), 2, words);
        }
    }
}
