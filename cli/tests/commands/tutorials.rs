//! The manual's step-by-step pages, followed as a reader follows them.
//!
//! | A block marked | Is |
//! |---|---|
//! | `toml,file` or `text,file` | Saved under the name in its first line, which is a comment |
//! | `csv` | Saved under the last name that the text before it gives |
//! | `diff` | An edit of the file that its first line names |
//! | `sh` | Commands. Each `rollgas` must succeed. `netplay-demo` is another crate, and is not run |
//! | `console` | One `rollgas` command, and exactly what it prints |

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::TestDir;

fn read(path: &str) -> String {
    fs::read_to_string(Path::new("..").join(path)).unwrap()
}

/// The language and text of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

/// The text of the first block that starts with `start`.
fn block(page: &str, start: &str) -> String {
    let page = read(page);
    let found = blocks(&page).find(|(_, text)| text.starts_with(start));
    found.unwrap_or_else(|| panic!("no block starts with `{start}`")).1.to_owned()
}

struct Reader {
    folder: PathBuf,
}

impl Reader {
    fn save(&self, text: &str) {
        let name = text.lines().next().unwrap().strip_prefix("# ").expect("a file's name");
        fs::write(self.folder.join(name), text).unwrap();
    }

    fn edit(&self, diff: &str) {
        let (header, lines) = diff.split_once('\n').unwrap();
        let path = self.folder.join(header.strip_prefix("--- ").expect("a file's name"));
        let [old, new] = ['+', '-'].map(|other| {
            let kept = lines.split_inclusive('\n').filter(|line| !line.starts_with(other));
            kept.map(|line| &line[1..]).collect::<String>()
        });
        let text = fs::read_to_string(&path).unwrap();
        assert_eq!(text.matches(&old).count(), 1, "this must fit in one place:\n{diff}");
        fs::write(path, text.replace(&old, &new)).unwrap();
    }

    /// Runs a line, and returns what it printed.
    fn run(&mut self, line: &str) -> String {
        // Every second piece was between quotes.
        let pieces = line.split('"').zip([false, true].into_iter().cycle());
        let words = pieces.flat_map(|(piece, is_quoted)| match is_quoted {
            true => vec![piece],
            false => piece.split_whitespace().collect(),
        });
        match words.collect::<Vec<_>>()[..] {
            ["cd", folder] => self.folder.push(folder),
            ["netplay-demo", ..] => {}
            // The page may let its `netplay-demo` record this.
            ["rollgas", "replay", _] => {}
            ["rollgas", ref arguments @ ..] => {
                let mut command = Command::new(env!("CARGO_BIN_EXE_rollgas"));
                let output = command.current_dir(&self.folder).args(arguments).output().unwrap();
                assert!(
                    output.status.success(),
                    "{line}\n{}",
                    String::from_utf8_lossy(&output.stderr)
                );
                return String::from_utf8(output.stdout).unwrap();
            }
            _ => panic!("cannot follow `{line}`"),
        }
        String::new()
    }
}

/// Follows a page in a folder that starts with `files`.
fn follow(page: &str, files: &[(&str, &str)]) {
    let dir = TestDir::with(files);
    let mut reader = Reader { folder: dir.0.path().to_owned() };
    let mut saved = 0;
    let page_text = read(page);
    for ((language, text), prose) in blocks(&page_text).zip(page_text.split("```").step_by(2)) {
        match language {
            "toml,file" | "text,file" => reader.save(text),
            "diff" => reader.edit(text),
            "csv" => {
                let name = prose.rsplit('`').nth(1).expect("a file's name");
                fs::write(reader.folder.join(name), text).unwrap();
            }
            "sh" => text.lines().for_each(|line| drop(reader.run(line))),
            "console" => {
                let (line, printed) = text.split_once('\n').unwrap();
                assert_eq!(reader.run(line.strip_prefix("$ ").unwrap()), printed);
            }
            // rustdoc compiles it.
            "rust,no_run" => {}
            _ => panic!("cannot follow a block of `{language}`"),
        }
        saved += usize::from(language.ends_with(",file"));
    }
    assert!(saved > 0, "{page} adds nothing to its game");
}

#[test]
fn the_tutorial_can_be_followed() {
    follow("docs/tutorial.md", &[]);
}

#[test]
fn a_fighter_gets_a_kick_with_a_hurtbox_and_a_cancel() {
    follow("docs/first-fighter.md", &[]);
}

#[test]
fn a_souls_like_gets_a_boss_on_an_imported_level() {
    follow("docs/first-boss.md", &[]);
}

#[test]
fn an_unreal_ability_is_ported() {
    follow("docs/unreal.md", &[]);
}

#[test]
fn the_godot_and_unity_examples_get_an_uppercut() {
    let page = "docs/first-engine-move.md";
    let sample = |name| read(&format!("integrations/csharp/package/Samples~/TwoPlayers/{name}"));
    let files = [
        ("rules/game.toml", block("docs/godot.md", "# rules/game.toml")),
        ("main.gd", block("docs/godot.md", "# main.gd")),
        ("Fight.toml.txt", sample("Fight.toml.txt") + &block(page, "# rules/uppercut.toml")),
        ("TwoPlayers.cs", sample("TwoPlayers.cs")),
    ];
    follow(page, &files.each_ref().map(|(name, text)| (*name, text.as_str())));
}
