//! Each limit of `docs/limits.md`, passed by a program that may have only so much memory.

use std::fs::File;
use std::process::Command;

use crate::TestDir;
use crate::forge::Forgery;

const CAP_KIB: u32 = 400 << 10;
const RULES: &str = "game.buttons = ['A']";
const HEADER: &str = "frame,player,move_x,move_y,buttons\n";

fn test_dir() -> TestDir {
    TestDir::with(&[("rules.toml", RULES), ("log.csv", &format!("{HEADER}9,0,0,0,A"))])
}

#[track_caller]
fn assert_refused(dir: &TestDir, line: &str, limit: &str) {
    let script = format!("ulimit -v {CAP_KIB} && exec \"$0\" {line}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_rollgas")]).current_dir(dir.0.path());
    let output = shell.output().unwrap();
    let faults = String::from_utf8_lossy(&output.stderr);
    let is_refused = output.status.code() == Some(2) && faults.contains(limit);
    assert!(is_refused, "`{limit}`: {}, {faults:.1000}", output.status);
    assert!(faults.len() < 100_000, "`{limit}`: {} bytes of faults", faults.len());
}

fn numbered(count: usize, item: impl Fn(usize) -> String) -> String {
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
fn logs_and_scenarios() {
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
