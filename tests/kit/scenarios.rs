use std::fs;

use rollgas::scenario::{self, Scenario};
use rollgas::{Diagnostics, SourceFile};

const RULES: &str = r#"tags = ["State.Calm", "State.Wild"]
attributes.Health = { base = 100 }
attribute_sets.Magic.Mana = { base = 0 }
effects.Cut.modifiers = [{ attribute = "Health", value = -25 }]
abilities.Roll = { duration = 5 }
"#;

fn parse(text: &str) -> Result<Scenario, Diagnostics> {
    Scenario::parse(&SourceFile::new("test.toml", text))
}

/// The errors in a `[scenario]` table, with lines counted from the one after its heading.
fn faults(table: &str) -> Vec<(usize, String)> {
    let report = parse(&format!("{RULES}[scenario]\n{table}")).and_then(|it| it.run()).unwrap_err();
    report.iter().map(|it| (it.line().unwrap() - 6, it.message().to_owned())).collect()
}

fn assert_faults(table: &str, expected: &[(usize, &str)]) {
    let expected: Vec<_> = expected.iter().map(|&(line, text)| (line, text.to_owned())).collect();
    assert_eq!(faults(table), expected);
}

#[test]
fn every_step_and_expectation_works() {
    parse(include_str!("every_key.toml")).unwrap().run().unwrap();
}

#[test]
fn every_expectation_can_fail() {
    let (head, expectations) = include_str!("every_key.toml").split_once("expect = [\n").unwrap();
    // For an actor to which nothing happens, only the expectations that expect nothing pass.
    let bystander = ["player0", "player1", "bot", "hero"]
        .iter()
        .fold(expectations.to_owned(), |text, name| text.replace(&format!("\"{name}\""), "'game'"));
    let report = parse(&format!("{head}expect = [\n{bystander}")).unwrap().run().unwrap_err();
    let says_nothing = ["lacks", "Curse = 0", "Fire = []"];
    let lines = (head.lines().count() + 2..).zip(expectations.lines());
    let failing =
        lines.filter(|(_, it)| *it != "]" && !says_nothing.iter().any(|key| it.contains(key)));
    let found: Vec<_> = report.iter().map(|fault| fault.line().unwrap()).collect();
    assert_eq!(found, failing.map(|(line, _)| line).collect::<Vec<_>>());
}

#[test]
fn a_failure_says_line_frame_actor_expected_and_found() {
    assert_faults(
        r#"actors.hero = { abilities = ["Roll"], tags = ["State.Calm"] }
        steps = [{ frame = 1, actor = "hero", apply = "Cut", activate = "Roll" }, { frame = 1, actor = "hero", activate = "Roll" }]
        expect = [
          { frame = 1, actor = "hero", attributes = { Health = 75.0001 } },
          { frame = 0, actor = "hero", attributes = { Health = 100, Mana = 0 } },
          { frame = 1, actor = "hero", has = ["State.Wild"], lacks = ["State"] },
          { frame = 1, actor = "hero", results = { Roll = "ok" }, running = [] },
          { frame = 9, actor = "hero", results = { Roll = "ok" }, stacks = { Cut = 1 } },
        ]"#,
        &[
            (4, "frame 1, hero, attributes.Health: expected 75.0001, found 75"),
            (5, "frame 0, hero, attributes.Mana: expected 0, found none"),
            (6, "frame 1, hero, tags: expected State.Wild, found [State.Calm]"),
            (6, "frame 1, hero, tags: expected no State, found [State.Calm]"),
            (7, "frame 1, hero, results.Roll: expected ok, found ok then already_active"),
            (7, "frame 1, hero, running: expected [], found [Roll]"),
            (8, "frame 9, hero, results.Roll: expected ok, found none"),
            (8, "frame 9, hero, stacks.Cut: expected 1, found 0"),
        ],
    );
}

#[test]
fn all_faults_are_reported_in_one_run() {
    assert_faults(
        r#"actors.hero = { abilities = ["Rol"], attributes = { Mana = 1 } }
        steps = [
          { frame = 0, actor = "heor", apply = "Cut" },
          { frame = 0, actor = "hero", aply = "Cut" },
          { actor = "hero", press = "Jump" },
          { frame = 216001, actor = "hero", apply = "Cut" },
        ]
        expect = [{ frame = 0, actor = "hero", results = { Roll = "fine" } }]"#,
        &[
            (1, "unknown ability `Rol`"),
            (1, "this actor has no attribute `Mana`; give it a `kind` that has it"),
            (3, "unknown actor `heor`"),
            (4, "unknown key `aply`"),
            (5, "`frame` is missing"),
            (5, "unknown button `Jump`"),
            (6, "a scenario cannot go past frame 216000"),
            (8, "unknown result `fine`"),
        ],
    );
}

#[test]
fn what_could_not_fail_or_does_nothing_is_an_error() {
    assert_faults("actors.hero = {}", &[(0, "the scenario has no expectations")]);
    assert_faults(
        r#"steps = [{ frame = 0, actor = "game" }, { frame = 0, actor = "game", end = "Roll", level = 2 }]
        expect = [{ frame = 0, actor = "game", has = [] }]"#,
        &[
            (1, "this step does nothing"),
            (1, "nothing in this step takes `level`"),
            (2, "this expects nothing"),
        ],
    );
    let expect = "\nexpect = [{ frame = 0, actor = 'game', running = [] }]";
    assert_faults(&format!("players = 9{expect}"), &[(1, "this game takes 0 to 8 players, not 9")]);
}

#[test]
fn a_cast_that_does_not_fit_is_an_error() {
    assert_faults(
        r#"actors.a = { abilities = ["Roll"] }
        actors.b = { abilities = ["Roll"] }
        actors.c = {}
        expect = [{ frame = 0, actor = "c", running = [] }]
        [limits]
        actors = 2
        requests = 1"#,
        &[
            (2, "the actors' grants do not fit in one frame; raise `limits.requests`"),
            (3, "there is no room for this actor; raise `limits.actors`"),
        ],
    );
}

#[test]
fn rules_are_found_from_the_scenarios_folder_and_can_be_added_to() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    fs::create_dir(root.join("tests")).unwrap();
    fs::write(root.join("rules.toml"), RULES).unwrap();
    assert!(scenario::find(root).unwrap_err().to_string().contains("holds no scenarios"));

    let text = r#"effects.Heal.modifiers = [{ attribute = "Health", value = 5 }]
        [scenario]
        rules = ".."
        actors.hero = {}
        steps = [{ frame = 0, actor = "hero", apply = "Cut" }, { frame = 0, actor = "hero", apply = "Heal" }]
        expect = [{ frame = 0, actor = "hero", attributes = { Health = 80 } }]"#;
    let [good, lost, misspelt] = ["a", "b", "c"].map(|it| root.join(format!("tests/{it}.toml")));
    fs::write(&good, text).unwrap();
    fs::write(&lost, text.replace("..", "absent")).unwrap();
    Scenario::<()>::load(&good).unwrap().run().unwrap();
    let faults = Scenario::<()>::load(&lost).unwrap_err();
    assert_eq!(faults.iter().map(|fault| fault.line()).collect::<Vec<_>>(), [Some(3)]);

    fs::write(&misspelt, text.replace("[scenario]", "[Scenarios]")).unwrap();
    assert_eq!(scenario::find(root).unwrap(), [good, lost, misspelt]);
}

/// Runs `scenario`, beside a `new.toml` in which `Roll` is called `Dash` and has another number.
fn with_patch(scenario: &str) -> Result<Scenario, Diagnostics> {
    const OLD: &str = "game = { buttons = ['Roll'], player = 'Hero' }\n\
        abilities.Roll = { policy = 'while_held', cooldown = 10 }\n\
        ability_sets.Kit.abilities = [{ ability = 'Roll', input = 'Roll' }]\n\
        actors.Hero.ability_sets = ['Kit']\n";
    let folder = tempfile::tempdir().unwrap();
    let new =
        OLD.replace("Roll", "Dash").replace("['Dash']", "['Aim', 'Dash']") + "abilities.Aim = {}";
    fs::write(folder.path().join("new.toml"), new).unwrap();
    fs::write(folder.path().join("names.toml"), "abilities.Roll = 'Dash'\nbuttons.Roll = 'Dash'")
        .unwrap();
    let path = folder.path().join("test.toml");
    fs::write(&path, format!("{OLD}[scenario]\nplayers = 1\n{scenario}")).unwrap();
    Scenario::load(path)
}

#[test]
fn after_a_patch_names_are_the_new_rules_and_buttons_stay_held() {
    let scenario = with_patch(
        "steps = [{ frame = 0, actor = 'player0', press = 'Roll' }]
        patches = [{ frame = 5, rules = 'new.toml', renames = 'names.toml', changes = [] }]
        expect = [
          { frame = 4, actor = 'player0', cooldown = { Roll = 5 } },
          { frame = 10, actor = 'player0', results = { Dash = 'ok' } },
        ]",
    );
    let scenario = scenario.unwrap();
    scenario.run().unwrap();
    let trace = scenario.trace().to_string();
    let (before, after) = trace.split_once("other rules from frame 5\n").unwrap();
    assert!(before.contains("player0 starts Roll") && after.contains("player0 starts Dash"));
}

#[test]
fn a_patch_that_is_wrong_or_reports_other_changes_fails_at_its_line() {
    let faults = |patch: &str| {
        let report =
            with_patch(&format!("patches = [{patch}]")).and_then(|it| it.run()).unwrap_err();
        assert!(report.iter().all(|it| it.line() == Some(7)), "{report}");
        report.iter().map(|it| it.message().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(faults("{ rules = 'new.toml' }"), ["`frame` is missing"]);
    assert_eq!(faults("{ frame = 3 }"), ["`rules` is missing"]);
    assert_eq!(
        faults("{ frame = 0, rules = 'new.toml' }"),
        ["this patch's frame must be from 1 to 216000"]
    );
    assert!(faults("{ frame = 3, rules = 'absent.toml' }")[0].starts_with("cannot read"));
    let found = faults("{ frame = 3, rules = 'new.toml', changes = ['nothing'] }");
    for line in
        ["does not report: nothing", "also reports: player 0: ability `Roll` no longer exists"]
    {
        assert!(found.contains(&format!("frame 3, the load {line}")), "{found:?}");
    }
}
