//! `check`, `test` and `run`.

use std::error::Error;
use std::sync::atomic::{AtomicU32, Ordering};

use rollgas::{Catalog, Game, World};
use rollgas_cli::{Report, RunArgs, Status};

use crate::TestDir;

const RULES: &str = r#"game = { buttons = ["Roll"], player = "Hero", players = [1, 2] }
attributes.Stamina = { base = 100 }
abilities.Roll = { cooldown = 10, costs = [{ attribute = "Stamina", amount = 30 }] }
ability_sets.Moves.abilities = [{ ability = "Roll", input = "Roll" }]
actors.Hero.ability_sets = ["Moves"]
"#;

/// Player 0's second press meets the cooldown.
const LOG: &str = "frame,player,move_x,move_y,buttons\n\
    0,0,0,0,Roll\n1,0,0,0,\n5,0,0,0,Roll\n6,0,0,0,\n10,0,0,0,Roll\n29,1,0,0,Roll\n";

fn scenario(stamina: u32) -> String {
    format!(
        "[scenario]\nrules = '../rules.toml'\n\
         steps = [{{ frame = 2, actor = 'player0', press = 'Roll' }}]\n\
         expect = [{{ frame = 2, actor = 'player0', attributes.Stamina = {stamina} }}]"
    )
}

fn test_dir() -> TestDir {
    TestDir::with(&[
        ("game/rules.toml", RULES),
        ("game/tests/good.toml", &scenario(70)),
        ("game/tests/wrong.toml", &scenario(71)),
        ("broken.toml", "[abilities.Roll]\ncooldwn = 3\nowned_tags = ['Busy']"),
        ("log.csv", LOG),
        ("three.csv", &LOG.replace("29,1", "29,2")),
        ("typo.csv", &LOG.replace("29,1,0,0,Roll", "29,1,0,0,Rol")),
    ])
}

#[test]
fn check_gives_the_fingerprint_or_every_fault() {
    let dir = test_dir();
    let fingerprint = Catalog::parse(RULES).unwrap().fingerprint().to_string();
    assert_eq!(dir.json("check game", 0)["fingerprint"], fingerprint);
    assert!(dir.run("check game/rules.toml").stdout.contains(&fingerprint));

    let errors = &dir.json("check broken.toml", 2)["errors"];
    assert_eq!([&errors[0]["line"], &errors[1]["line"]], [2, 3]);
    assert_eq!(errors[0]["help"], "did you mean `cooldown`?");
}

#[test]
fn test_exits_with_the_worst_result() {
    let dir = test_dir();
    for (paths, code, counts) in
        [("game/tests/good.toml", 0, [1, 0]), ("game", 1, [1, 1]), ("broken.toml game", 2, [1, 2])]
    {
        let report = dir.json(&format!("test {paths}"), code);
        assert_eq!([&report["passed"], &report["failed"]], counts);
    }
    assert!(dir.run("test game/rules.toml").stderr.contains("no `[scenario]`"));
    let outcome = dir.run("test game --trace");
    assert!(outcome.stdout.contains("frame 2\n    player0 starts Roll"), "{}", outcome.stdout);
    assert!(
        outcome.stderr.contains("expected 71, found 70") && outcome.stderr.contains("wrong.toml:4")
    );
}

#[test]
fn run_gives_one_result_however_it_rolls_back() {
    let dir = test_dir();
    let plain = dir.json("run game --inputs log.csv", 0);
    assert_eq!([&plain["frames"], &plain["activations"], &plain["players"]], [30, 3, 2]);
    for (depth, resimulated) in [(1, 30), (8, 28 + 23 * 8), (100, 30 * 31 / 2)] {
        let mut rolled = dir.json(&format!("run game --inputs log.csv --rollback {depth}"), 0);
        assert_eq!(std::mem::replace(&mut rolled["resimulated"], 0.into()), resimulated);
        assert_eq!(rolled, plain);
    }
    assert_ne!(dir.json("run game --inputs log.csv --seed 1", 0)["checksum"], plain["checksum"]);
}

#[test]
fn run_gives_the_scores_and_the_result() {
    let rules = RULES.replace("cooldown = 10,", "on_activate = [{ add_score = true }],")
        + "modes = { ToTwo.score_limit = 2, ToNine.score_limit = 9 }";
    let dir = TestDir::with(&[("rules.toml", &rules), ("log.csv", LOG)]);
    let text = dir.run("run rules.toml --inputs log.csv --mode ToTwo").stdout;
    assert!(text.contains("team 0       2\nteam 1       0\nresult       team 0 wins\n"), "{text}");
    let open = dir.json("run rules.toml --inputs log.csv --mode ToNine", 0);
    assert!(open["result"].is_null() && open.get("winner").unwrap().is_null());
    assert_eq!(dir.json("run rules.toml --inputs log.csv --mode ToTwo", 0)["winner"], 0);
    assert_eq!([&open["scores"][0]["points"], &open["scores"][1]["points"]], [3, 1]);
}

#[test]
fn run_reports_a_game_that_does_not_repeat() {
    struct Counting(AtomicU32);

    impl Game for Counting {
        type State = u32;
        type ActorState = ();
        type Input = ();
        type PlayerSetup = ();

        fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
            Ok(Self(0.into()))
        }

        fn after(&self, world: &mut World<'_, Self>) {
            if world.frame().0 == 12 {
                *world.state_mut() = self.0.fetch_add(1, Ordering::Relaxed);
            }
        }
    }

    let (dir, mut args) = (test_dir(), RunArgs::default());
    args.game = dir.0.path().join("game").display().to_string();
    (args.inputs, args.rollback) = (dir.0.path().join("log.csv"), 4);
    let report = rollgas_cli::run::<Counting>(&args).unwrap();
    assert_eq!((report.status(), report.desync), (Status::Failed, Some(12)));
}

#[test]
fn bad_input_exits_with_2_and_names_its_cause() {
    let dir = test_dir();
    for (line, cause) in [
        ("check absent/", "cannot read `absent/`"),
        ("check vikng", "unknown game or path `vikng`"),
        ("check game --mode Chess", "unknown mode `Chess`"),
        ("test absent", "cannot read `absent`"),
        ("run game", "--inputs"),
        ("run game --inputs absent.csv", "cannot read `absent.csv`"),
        ("run game --inputs typo.csv", "typo.csv:7"),
        ("run game --inputs three.csv", "1 to 2 players, not 3"),
        ("run game --inputs log.csv --rollback 1001", "1000"),
    ] {
        let outcome = dir.run(line);
        assert_eq!((outcome.code, outcome.stdout.as_str()), (2, ""), "{line}");
        assert!(outcome.stderr.contains(cause), "{line}: {}", outcome.stderr);
    }
}

#[test]
fn a_closed_pipe_changes_no_exit_status() {
    let dir = test_dir();
    for (line, code) in [("check game", 0), ("test game --json", 1), ("check broken.toml", 2)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let status = dir.command(line).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(status.unwrap().code(), Some(code), "{line}");
    }
}

#[test]
#[cfg(unix)]
fn control_characters_in_names_never_reach_the_terminal() {
    let text = r#"abilities."a\u001b[2J\u009b" = { duration = 5 }
        [scenario]
        actors."h\u001b\u202e" = { abilities = ["a\u001b[2J\u009b"] }
        steps = [{ frame = 0, actor = "h\u001b\u202e", activate = "a\u001b[2J\u009b" }]
        expect = [{ frame = 0, actor = "h\u001b\u202e", running = [] }]"#;
    let name = "\u{1b}\u{9b}.toml";
    let dir = TestDir::with(&[(name, text)]);
    for line in ["test . --trace", "test . --trace --json", &format!("check {name}")] {
        let outcome = dir.run(line);
        let printed = outcome.stdout + &outcome.stderr;
        assert!(
            outcome.code < 2 && !printed.contains(['\u{1b}', '\u{9b}', '\u{202e}']),
            "{printed}"
        );
    }
    assert_eq!(dir.json(&format!("check {name}"), 0)["game"], name);
}
