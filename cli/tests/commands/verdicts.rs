//! A command gives only verdicts that it can stand behind.

use rollgas::replay::{Recorder, Report};
use rollgas::{Catalog, Player, Setup, Simulation, Team};
use serde_json::json;

use crate::{TestDir, case};

fn duel(setup: Setup) -> Simulation {
    Simulation::new(
        Catalog::parse_for::<()>(&rollgas_games::files("duel").unwrap()).unwrap(),
        setup,
    )
    .unwrap()
}

#[test]
fn a_server_refuses_a_replay_that_brings_its_own_state() {
    let mut sim = duel(Setup::players(2));
    let (health, rival) =
        (sim.catalog().id("Health").unwrap(), sim.view().player(Player(1)).unwrap().id());
    sim.step_with(&[], |world| world.set_base(rival, health, 1.into()));
    let mut recorder = Recorder::new(Vec::new(), &sim).unwrap();
    sim.step(&[]);
    recorder.record(&[], &sim).unwrap();
    let dir = TestDir::with(&[]);
    dir.put("forged.replay", &recorder.finish().unwrap());

    dir.fails(
        "replay forged.replay --game duel --export-rules out.toml",
        2,
        "starts from a saved state",
    );
    assert!(!dir.0.path().join("out.toml").exists());
    assert_eq!(dir.json("replay . --game duel", 2)["failed"], 1);
    assert_eq!(dir.json("replay forged.replay --game duel --mid-match", 0)["mid_match"], true);
    assert!(dir.run("replay forged.replay").stdout.contains("taken on trust"));
}

#[test]
fn a_server_plays_under_its_own_limits() {
    // A cap of the usual size is no part of the fingerprint.
    let rules = "game = { buttons = ['A'], player = 'P' }\nattributes.Luck = {}\nactors.P.ability_sets = ['S']\n\
        effects.E.duration = 99\nability_sets.S.abilities = [{ ability = 'A', input = 'A' }]\n\
        abilities.A = { policy = 'while_held', on_activate = [{ apply = 'E' }] }\n";
    let log = "frame,player,move_x,move_y,buttons\n0,0,0,0,A\n50,0,0,0,A";
    let capped = format!("{rules}limits.effects = 32");
    let dir = TestDir::with(&[("ours.toml", rules), ("theirs.toml", &capped), ("log.csv", log)]);
    dir.json("run theirs.toml --inputs log.csv --record a.replay", 0);
    assert_eq!(dir.json("replay a.replay --game ours.toml", 1)["verified"], false);
}

#[test]
fn the_verdict_names_the_mode_each_seat_and_who_left() {
    let mut sim = duel(Setup::players(2).kind(Player(1), "Ember").team(Player(1), Team(7)));
    let mut recorder = Recorder::new(Vec::new(), &sim).unwrap();
    for frame in 0..40 {
        let second = if (10..30).contains(&frame) {
            rollgas::Pad::disconnected()
        } else {
            Default::default()
        };
        let inputs = [rollgas::Pad::default().into(), second.into()];
        sim.step(&inputs);
        recorder.record(&inputs, &sim).unwrap();
    }
    let dir = TestDir::with(&[]);
    dir.put("a.replay", &recorder.finish().unwrap());
    let verdict = dir.json("replay a.replay --game duel", 0);
    assert_eq!(
        (&verdict["mode"], &verdict["seats"][0]["absences"]),
        (&json!("Versus"), &json!([]))
    );
    let second = json!({ "player": 1, "kind": "Ember", "team": 7, "setup": null, "characters": [], "absences": [{ "left": 10, "returned": 30 }] });
    assert_eq!(verdict["seats"][1], second);
    for line in ["replay a.replay", "replay ."] {
        let text = dir.run(line).stdout;
        assert!(
            text.contains("Versus") && text.contains("Ember, team 7, left on frame 10"),
            "{text}"
        );
    }
}

#[test]
fn a_result_survives_full_outputs() {
    let dir = TestDir::with(&[
        ("a.toml", &case("result-with-full-outputs.toml")),
        ("a.csv", &case("result-with-full-outputs.csv")),
    ]);
    assert_eq!(dir.json("run a.toml --inputs a.csv --record a.replay", 0)["winner"], 0);
    // The shot lands on frame 5, and the death starts on the next.
    assert_eq!(dir.json("replay a.replay", 0)["decided_on"], 6);
    assert!(dir.run("replay a.replay --kind match").stdout.contains("wins"));
}

#[test]
fn diff_gives_no_verdict_on_a_report_that_is_cut_short() {
    let mut sim = duel(Setup::players(2));
    let mut report = Report::new(&sim, &sim.snapshot()).unwrap();
    for _ in 0..20 {
        sim.step(&[]);
        report.push(&[], &sim.snapshot()).unwrap();
    }
    let (dir, whole) = (TestDir::with(&[]), report.finish().unwrap());
    dir.put("whole", &whole);
    dir.put("cut", &whole[..whole.len() - 200]);
    assert_eq!(dir.json("diff whole whole", 0)["incomplete"], false);
    let cut = dir.json("diff whole cut", 1);
    assert_eq!([&cut["same"], &cut["incomplete"]], [false, true]);
    assert!(dir.run("diff cut whole").stdout.starts_with("no verdict"));
}

#[test]
fn strict_checking_fails_rules_that_cannot_work() {
    let base = "game = { buttons = ['A'], player = 'P' }\nattributes.H = {}\n\
        ability_sets.S.abilities = [{ ability = 'A', input = 'A' }]\n";
    let hero = "actors.P.ability_sets = ['S']\n";
    let wound = "effects.W.modifiers = [{ attribute = 'H', value = 'caller.Damage' }]\n";
    for (rules, words) in [
        (
            case("grants-never-fit.toml"),
            "needs 3 abilities on one actor, and `limits.grants` allows 2",
        ),
        (case("caller-never-set.toml"), "sets `caller.Dmg`, but its effect reads `caller.Damage`"),
        (
            case("hit-value-without-a-hit.toml"),
            "`hit.distance` is never given here, so it is always 0",
        ),
        (
            format!(
                "{base}{hero}abilities.A = {{}}\nlimits.grants = 1\nmodes.M.ability_sets = ['S']"
            ),
            "needs 2 abilities",
        ),
        (
            format!("{base}{hero}{wound}abilities.A.on_commit = [{{ apply = 'W' }}]"),
            "nothing sets `caller.Damage`",
        ),
        (
            format!(
                "{base}{hero}{wound}abilities.A.on_commit = [{{ remember = {{ Dmg = 1 }} }}, {{ apply = 'W' }}]"
            ),
            "`caller.Dmg` is set, and nothing reads it",
        ),
        (
            format!("{base}{hero}abilities.A.cooldown = '9 * hit.scaling'"),
            "`hit.scaling` is never given here, so it is always 1",
        ),
        (
            format!(
                "{base}abilities.A = {{}}\nactors.P = {{ ability_sets = ['S'], body.speed = 'caller.Pace' }}"
            ),
            "`caller.Pace` is never given",
        ),
    ] {
        TestDir::with(&[("a.toml", &rules)]).fails("check a.toml --strict", 1, words);
    }
    let crowd =
        "limits.actors = 1\nmodes.M.actors = [{ kind = 'P' }, { kind = 'P' }]\nactors.P = {}";
    TestDir::with(&[("a.toml", crowd)]).fails("check a.toml", 2, "needs 2 actors");
    // An effect may or may not have a hit, and the game's own code may be what applies it.
    let fine = format!(
        "{base}{hero}{}abilities.A = {{}}",
        wound.replace("caller.Damage", "caller.Damage * hit.distance")
    );
    TestDir::with(&[("a.toml", &fine)]).json("check a.toml --strict", 0);
}

#[test]
fn a_scenario_among_the_rule_files_cannot_take_rules_out_of_the_game() {
    let dir = TestDir::with(&[]);
    dir.json("new game", 0);
    dir.put("game/scenarios/walls.toml", case("scenario-drops-the-walls.toml").as_bytes());
    dir.put(
        "game/plain.toml",
        b"scenario = { rules = '.', expect = [{ frame = 0, actor = 'game', exists = true }] }",
    );
    dir.json("check game --strict", 0);
    dir.put("game/stage/walls.toml", case("scenario-drops-the-walls.toml").as_bytes());
    dir.fails("check game", 2, "walls.toml:4");
    dir.fails("check game", 2, "has rules and a `[scenario]`");
}

#[test]
fn a_player_who_came_back_and_left_again_is_shown_as_gone() {
    let log = "frame,player,move_x,move_y,buttons,disconnected\n3,1,0,0,,1\n6,1,0,0,,0\n9,1,0,0,,1\n20,0,0,0,,0";
    let dir = TestDir::with(&[("log.csv", log)]);
    dir.json("run duel --inputs log.csv --record a.replay", 0);
    let absences = json!([{ "left": 3, "returned": 6 }, { "left": 9, "returned": null }]);
    assert_eq!(dir.json("replay a.replay", 0)["seats"][1]["absences"], absences);
    for column in ["disconnect", "aim", "aim_x"] {
        dir.put("log.csv", log.replace("disconnected", column).as_bytes());
        dir.fails("run duel --inputs log.csv", 2, &format!("unknown column `{column}`"));
    }
    dir.fails("soak duel --frames 10 --replays log.csv/more", 2, "cannot write `log.csv/more`");
}
