//! `rollgas import`

mod air;
mod aseprite;
mod aseprite_file;
mod clips;
mod damaged_gltf;
mod gltf_file;
mod gltf_levels;
mod level_text;
#[cfg(target_os = "linux")]
mod limits;
mod manual;
mod obj;
mod own_damage;
mod rectangles;
mod replacing;
mod unreal;

use std::fs;

use serde_json::Value;

use crate::TestDir;

/// A folder in which one file has been imported to `out.toml`.
struct Imported {
    dir: TestDir,
    report: Value,
}

impl Imported {
    /// `line` is the file's name, and then any flags.
    #[track_caller]
    fn new(line: &str, bytes: impl AsRef<[u8]>) -> Self {
        let dir = folder_with(line, bytes.as_ref());
        let report = dir.json(&format!("import {line} --output out.toml"), 0);
        Self { dir, report }
    }

    /// What was written below the opening comment.
    fn rules(&self) -> String {
        let text = fs::read_to_string(self.dir.0.path().join("out.toml")).unwrap();
        text.split_once("\n\n").unwrap().1.to_owned()
    }

    /// The section of one timeline.
    fn section(&self, name: &str) -> String {
        let rules = self.rules();
        let (_, rest) = rules.split_once(&format!("[[timelines.{name}.sections]]\n")).unwrap();
        rest.split("\n\n").next().unwrap().trim_end().to_owned()
    }

    /// The `frames` of each entry in a section's list, as `1-3 4-4`.
    fn frames(&self, name: &str, list: &str) -> String {
        let section = self.section(name);
        let lines = section.lines().skip_while(|it| *it != format!("{list} = [")).skip(1);
        let frames = lines.map_while(|it| it.strip_prefix("  { frames = [")?.split_once(']'));
        frames.map(|it| it.0.replace(", ", "-")).collect::<Vec<_>>().join(" ")
    }

    /// Each entry as `line: what`, with 0 where there is no line.
    fn left_out(&self) -> Vec<String> {
        let entry = |it: &Value| {
            format!("{}: {}", it["line"].as_u64().unwrap_or(0), it["what"].as_str().unwrap())
        };
        self.report["left_out"].as_array().unwrap().iter().map(entry).collect()
    }

    /// Checks that a scenario passes with the imported rules.
    #[track_caller]
    fn passes(&self, scenario: &str) {
        let text = format!("[scenario]\nrules = \"out.toml\"\n{scenario}");
        fs::write(self.dir.0.path().join("scenario.toml"), text).unwrap();
        self.dir.json("test scenario.toml", 0);
    }

    /// Checks that a scenario passes with the folder `game`, of the imported rules and `own`.
    #[track_caller]
    fn passes_with(&self, own: &str, scenario: &str) {
        let folder = self.dir.0.path();
        fs::create_dir(folder.join("game")).unwrap();
        fs::copy(folder.join("out.toml"), folder.join("game/art.toml")).unwrap();
        fs::write(folder.join("game/own.toml"), own).unwrap();
        fs::write(folder.join("scenario.toml"), scenario).unwrap();
        self.dir.json("test scenario.toml", 0);
    }
}

fn folder_with(line: &str, bytes: &[u8]) -> TestDir {
    let dir = TestDir::with(&[]);
    fs::write(dir.0.path().join(line.split(' ').next().unwrap()), bytes).unwrap();
    dir
}

/// Checks that an import fails with these words, and writes nothing.
#[track_caller]
fn refused(line: &str, bytes: impl AsRef<[u8]>, words: &[&str]) {
    let dir = folder_with(line, bytes.as_ref());
    let outcome = dir.run(&format!("import {line} --output out.toml"));
    assert_eq!(outcome.code, 2, "{}{}", outcome.stdout, outcome.stderr);
    assert!(words.iter().all(|it| outcome.stderr.contains(it)), "{}", outcome.stderr);
    assert!(!dir.0.path().join("out.toml").exists());
}

/// The text as editors on several systems save it.
fn ways_to_save(text: &str) -> [Vec<u8>; 5] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
    [
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        marked.clone().into(),
        text.replace('\n', "\r").into(),
        text.trim_end().into(),
    ]
}

#[test]
fn an_error_in_json_has_its_file_and_line() {
    for (file, text, line) in [
        ("a.air", "[Begin Action 0]\r\n\r\n0,0, 0,0, x", 3),
        ("a.csv", "---,Health\nImp,30\nOgre,400\nImp,5", 4),
        ("a.ini", "; Tags\n+GameplayTagList=(DevComment=\"\")", 2),
    ] {
        let report =
            folder_with(file, text.as_bytes()).json(&format!("import {file} -o out.toml"), 2);
        let error = &report["errors"][0];
        assert!(error["file"] == file && error["line"] == line, "{report}");
    }
}

#[test]
fn a_file_of_another_kind_or_an_absent_one_is_refused() {
    refused("hero.fbx", "", &["hero.fbx", ".csv, .ini"]);
    refused("book.csv", b"PK\x03\x04\x14\0", &["book.csv:1", "not UTF-8"]);
    refused("a.air --tick-rate 30", "", &["`--tick-rate` does not apply to this kind of file"]);
    let dir = TestDir::with(&[]);
    dir.fails("import absent.csv -o out.toml", 2, "cannot read `absent.csv`");
}

#[test]
fn a_file_to_import_that_is_given_as_rules_is_pointed_here() {
    for name in ["Stats.csv", "Tags.INI", "hero.air", "keep.obj", "keep.glb"] {
        TestDir::with(&[(name, "a,b\n")]).fails(&format!("check {name}"), 2, "rollgas import");
    }
}
