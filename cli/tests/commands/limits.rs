//! The limits in `docs/limits.md`, each passed while the program's memory is capped.

use std::fs::File;
use std::process::{Command, Output};

use crate::forge::Forgery;
use crate::{TestDir, case};

const CAP_KIB: u32 = 400 << 10;
const RULES: &str = "game.buttons = ['A']";
const HEADER: &str = "frame,player,move_x,move_y,buttons\n";

fn test_dir() -> TestDir {
    TestDir::with(&[("rules.toml", RULES), ("log.csv", &format!("{HEADER}9,0,0,0,A"))])
}

#[track_caller]
fn capped(dir: &TestDir, line: &str, kib: u32) -> Output {
    let script = format!("ulimit -v {kib} && exec \"$0\" {line}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_rollgas")]).current_dir(dir.0.path());
    shell.output().unwrap()
}

#[track_caller]
fn assert_fits(dir: &TestDir, line: &str, mib: u32) {
    let output = capped(dir, line, mib << 10);
    assert!(
        output.status.success(),
        "{line}: {}, {:.1000}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
}

#[track_caller]
pub fn assert_refused(dir: &TestDir, line: &str, limit: &str) {
    assert_refused_under(dir, line, limit, CAP_KIB);
}

#[track_caller]
fn assert_refused_under(dir: &TestDir, line: &str, limit: &str, kib: u32) {
    let output = capped(dir, line, kib);
    let faults = String::from_utf8_lossy(&output.stderr);
    let is_refused = output.status.code() == Some(2) && faults.contains(limit);
    assert!(is_refused, "`{limit}`: {}, {faults:.1000}", output.status);
    assert!(faults.len() < 100_000, "`{limit}`: {} bytes of faults", faults.len());
}

pub fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

#[test]
fn a_huge_or_endless_file() {
    let dir = test_dir();
    dir.json("run rules.toml --inputs log.csv --record huge.replay", 0);
    let huge = File::options().append(true).open(dir.0.path().join("huge.replay")).unwrap();
    huge.set_len(20 << 30).unwrap();
    for file in ["huge.replay", "/dev/zero"] {
        for line in ["check", "test", "run rules.toml --inputs"] {
            assert_refused(&dir, &format!("{line} {file}"), "the limit is 64 MiB");
        }
    }
    assert_refused(&dir, "replay huge.replay", "at most 536870912 bytes, and this one reaches");
    assert_refused(&dir, "diff /dev/zero huge.replay", "not a rollgas replay");
}

#[test]
fn rules() {
    let list =
        |key: &str, item: &str, count| format!("{key} = [{}]", format!("{item},").repeat(count));
    let formula = |text: String| format!("attributes.A.base = '{text}'");
    let section = |keys: &str| format!("[[timelines.T.sections]]\nlength = 60000\n{keys}\n");
    let modifier = |value: String| {
        format!(
            "attributes.A = {{}}\neffects.E.modifiers = [{{ attribute = 'A', value = '{value}' }}]"
        )
    };
    let motion = "root_motion = [{ frames = [1, 60000], by = [1, 0, 0] }]";
    let dir = test_dir();
    for (rules, limit) in [
        (list("tags", "1", 2_100_000), "4000000 words"),
        (list("tags", "{a.a.a=1}", 70_000), "200000 tables"),
        (numbered(70_000, |it| format!("[a{it}.b.c]\n")), "200000 tables"),
        (format!("tags = {}", "[".repeat(100_000)), "error"),
        (format!("{}a = 1", "a.".repeat(70)), "64"),
        (
            "[effects]\n".to_owned() + &numbered(30_001, |it| format!("E{it} = {{}}\n")),
            "limit is 30000",
        ),
        (format!("tags = ['{}A']", "A.".repeat(16)), "16"),
        (format!("abilities.A.requires{} = []", ".all".repeat(33)), "32"),
        (formula("1".repeat(4097)), "4096"),
        (formula("(".repeat(1000) + "1" + &")".repeat(1000)), "128"),
        (formula("level + ".repeat(200) + "1"), "128"),
        ("effects.E.duration = 100000001".to_owned(), "100000000"),
        (modifier(numbered(13, |it| format!("caller.C{it} + ")) + "1"), "12"),
        (
            list("attributes.A = {}\neffects.E.modifiers", "{ attribute = 'A', value = 1 }", 33),
            "limit is 32",
        ),
        (
            list("attributes.A = {}\nabilities.B.costs", "{ attribute = 'A', amount = 1 }", 9),
            "limit is 8",
        ),
        (list("abilities.B.waits", "{ delay = 1 }", 33), "limit is 32"),
        (format!("game.buttons = [{}]", numbered(33, |it| format!("'B{it}',"))), "limit is 32"),
        ("game.players = [1, 65]".to_owned(), "at most 64"),
        (section("").repeat(256), "limit is 255"),
        (section("").replace("60000", "60001"), "limit is 60000"),
        (section(&list("windows", "{ frames = [1, 2] }", 33)), "limit is 32"),
        (section(motion).repeat(250), "1000000 frames of root motion"),
        ("actors.A.body.height = 10001".to_owned(), "limit is 10000"),
        ("limits.actors = 60001".to_owned(), "60000"),
        ("limits = { actors = 60000, effects = 1024 }".to_owned(), "2048 MiB"),
        ("limits.requests = 1000000".to_owned(), "2048 MiB"),
    ] {
        dir.put("case.toml", rules.as_bytes());
        assert_refused(&dir, "check case.toml", limit);
    }
}

#[test]
fn levels_and_templates() {
    let level = |vertices: usize, triangles: usize| {
        let (vertices, triangles) = ("0 0 0\n".repeat(vertices), "0 0 0\n".repeat(triangles));
        format!(
            "[levels.A]\nvertices = '''{vertices}'''\nmeshes = [{{ triangles = '''{triangles}''' }}]"
        )
    };
    let chain = numbered(9, |it| format!("templates.abilities.T{it}.based_on = 'T{}'\n", it + 1));
    let copied = format!("templates.abilities.T.tags = [{}]\n", "'A',".repeat(10_000));
    let dir = test_dir();
    for (rules, limit) in [
        (level(1, 1_000_001), "1000000 triangles and walls"),
        (level(3_000_001, 1), "limit is 3000000"),
        (format!("levels.A.spawn_points = [{}]", "{ position = [0, 0, 0] },".repeat(4097)), "4096"),
        (chain + "templates.abilities.T9 = {}\nabilities.A.based_on = 'T0'", "more than 8 deep"),
        (
            copied + &numbered(101, |it| format!("abilities.A{it}.based_on = 'T'\n")),
            "1000000 copied",
        ),
    ] {
        dir.put("case.toml", rules.as_bytes());
        assert_refused(&dir, "check case.toml", limit);
    }
}

#[test]
fn sheets() {
    let dir = test_dir();
    dir.put("case.toml", b"sheets = [{ file = 'a.csv', fills = 'abilities' }]\nabilities.A = {}");
    for (rows, limit) in [
        ("A,1\n".repeat(500_001), "1000000 values"),
        ("A,1\n".repeat(15 << 20), "1000000 rows"),
        (",".repeat(63 << 20), "at most 4 MiB"),
    ] {
        dir.put("a.csv", format!("name,cooldown\n{rows}").as_bytes());
        assert_refused(&dir, "check case.toml", limit);
    }
}

#[test]
fn combos() {
    let dir = test_dir();
    for (notation, limit) in [
        ("L".repeat(65_537), "65536 bytes"),
        ("5L x2001".to_owned(), "2000 moves"),
        ("(5L x2000) x99999999999".to_owned(), "2000 moves"),
        ("(".repeat(9), "8 deep"),
    ] {
        assert_refused(&dir, &format!("combo duel '{notation}'"), limit);
    }
}

#[test]
fn logs_and_scenarios() {
    let command = |text| format!("{},player_command\n0,0,0,0,,{text}", HEADER.trim_end());
    let dir = test_dir();
    for (log, limit) in [
        (format!("{HEADER}5184000,0,0,0,"), "5183999"),
        (format!("{HEADER}0,64,0,0,"), "63"),
        (format!("{}{HEADER}0,0,0,0,", "\n".repeat(1001)), "1000"),
        (
            format!("{}{}\n0,0,0,0,", HEADER.trim_end(), numbered(4096, |it| format!(",x{it}"))),
            "4096",
        ),
        (HEADER.to_owned() + &"x,0,0,0,\n".repeat(100_000), "100"),
        (HEADER.to_owned() + &",".repeat(63 << 20), "at most 4 MiB"),
        (command(format!("{{{}}}", " ".repeat(31_999))), "the limit is 32000"),
        (command("A".repeat(65)), "64 bytes"),
        (command("A".to_owned() + &numbered(9, |it| format!(" V{it}=1"))), "at most 8 values"),
    ] {
        dir.put("case.csv", log.as_bytes());
        assert_refused(&dir, "run rules.toml --inputs case.csv", limit);
    }
    assert_refused(&dir, "run rules.toml --inputs log.csv --rollback 1001", "1000");
    dir.put("case.toml", b"scenario.expect = [{ frame = 216001, actor = 'game', running = [] }]");
    assert_refused(&dir, "test case.toml", "216000");
}

#[test]
fn stored_files_that_unpack_to_too_much() {
    let dir = test_dir();
    // The forger tells the rules from the other parts by their length.
    let attributes = numbered(20, |it| format!("attributes.A{it} = {{}}\n"));
    dir.put("rules.toml", format!("{RULES}\n{attributes}").as_bytes());
    dir.json("run rules.toml --inputs log.csv --record a.replay", 0);
    dir.json("replay a.replay --export-save a.save", 0);
    let [replay, save] = ["a.replay", "a.save"].map(|name| Forgery::open(&dir.bytes(name)));
    let claiming =
        |size: u32| replay.seal_claiming(|it| if it.len() > 200 { size } else { it.len() as u32 });
    let (mut long, mut crowded) = (replay.clone(), save.clone());
    long.part(b'I')[..4].copy_from_slice(&5_184_001u32.to_le_bytes());
    // One record, with no name and this many fields.
    *crowded.part(b'G') = [0u32, 0, 1, 0, 0, 1 << 22].map(u32::to_le_bytes).concat();
    for (file, limit) in [
        (claiming((512 << 20) + 1), "536870912 unpacked bytes"),
        (claiming((64 << 20) + 1), "67108864 bytes of rules"),
        (long.seal(), "5184000 frames"),
        (crowded.seal(), "4194304 fields"),
    ] {
        dir.put("case", &file);
        assert_refused(&dir, "diff case case", limit);
    }
}

#[test]
fn baking_takes_memory_in_proportion_to_the_text() {
    let attributes = numbered(300, |it| format!("attributes.A{it} = {{}}\n"));
    let points = numbered(20, |it| format!("[{it}, 1],"));
    let table = numbered(300, |it| format!("tables.T.values.A{it} = [{points}]\n"));
    let kinds = numbered(10_000, |it| format!("actors.K{it}.table = 'T'\n"));
    let related = numbered(3000, |it| {
        format!(
            "abilities.A{it}.tags = ['A']\nrelationships.R{it} = [{{ ability = 'A', blocked_by = 'B' }}]\n"
        )
    });
    let phases = numbered(10_000, |it| format!("abilities.P{it}.phase = 'P{it}'\n"));
    let tags = numbered(10_000, |it| format!("'P{it}',"));
    let dir = test_dir();
    for rules in [
        attributes + &table + &kinds,
        format!("tags = ['A', 'B']\n{related}"),
        format!("tags = [{tags}]\n{phases}"),
    ] {
        dir.put("case.toml", rules.as_bytes());
        assert_fits(&dir, "check case.toml", 150);
    }
    let own_sets = numbered(5000, |it| {
        format!(
            "attributes.A{it} = {{}}\nattribute_sets.S{it} = {{}}\nactors.K{it}.attribute_sets = ['S{it}']\n"
        )
    });
    dir.put("case.toml", own_sets.as_bytes());
    assert_refused(&dir, "check case.toml", "20000000 links");
}

#[test]
fn ten_thousand_moves_can_be_recorded() {
    let moves = numbered(10_000, |it| {
        format!(
            "abilities.M{it} = {{ timeline = 'M{it}', owned_tags = ['Busy'], on_commit = [{{ cue = 'Busy' }}] }}\n\
             timelines.M{it}.sections = [{{ length = 20, hits = [{{ frames = [5, 8], sphere.radius = 1, hitstun = 9, \
             on_hit = [{{ cue = 'Busy' }}] }}] }}]\n"
        )
    });
    let dir = test_dir();
    dir.put("case.toml", format!("tags = ['Busy']\n{RULES}\n{moves}").as_bytes());
    assert_fits(&dir, "run case.toml --inputs log.csv --record a.replay", 400);
    assert_fits(&dir, "replay a.replay", 300);
}

#[test]
fn a_small_replay_cannot_take_much_memory_or_long() {
    let dir = test_dir();
    dir.put("log.csv", format!("{HEADER}0,0,0,0,").as_bytes());
    // Each is recorded for one frame of harmless rules, and then given other rules and more frames.
    dir.json("run rules.toml --inputs log.csv --record a.replay", 0);
    let forged = |rules: &str, frames: u32| {
        let mut file = Forgery::open(&dir.bytes("a.replay"));
        // Under another version of play, the header's fingerprint is not held against the rules.
        file.part(b'H')[0] = 1;
        *file.part(b'R') = rules.into();
        file.part(b'I')[..4].copy_from_slice(&frames.to_le_bytes());
        file.part(b'I').resize(20 + 12 * frames as usize, 0);
        dir.put("case", &file.seal());
    };
    forged(&case("small-replay-much-memory.toml"), 1);
    assert_eq!(
        capped(&dir, "replay case --json", CAP_KIB).status.code().map(|it| it < 2),
        Some(true)
    );
    dir.put("case.toml", case("small-replay-much-memory.toml").as_bytes());
    assert!(
        capped(&dir, "replay case --game case.toml", CAP_KIB)
            .status
            .code()
            .is_some_and(|it| it < 2)
    );

    let split = "ability_sets.S.abilities = [{ ability = 'Split' }]\ngame.player = 'M'\n\
        abilities.Split = { policy = 'on_spawn', on_activate = [{ spawn = 'M' }, { spawn = 'M' }] }\n";
    let attributes = numbered(2000, |it| format!("attributes.A{it} = {{}}\n"));
    for (rules, what) in [
        (case("small-replay-long-wait.toml"), "more work"),
        (format!("{split}actors.M = {{ ability_sets = ['S'], body.ghost = true }}"), "more work"),
        (format!("{split}actors.M.ability_sets = ['S']\n{attributes}"), "more memory"),
    ] {
        forged(&rules, 240);
        // The budget's 512 MiB, and the program itself.
        assert_refused_under(
            &dir,
            "replay case",
            &format!("{what} than the budget allows"),
            600 << 10,
        );
    }
}
