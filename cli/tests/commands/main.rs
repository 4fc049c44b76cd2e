//! The `rollgas` program, run as a user runs it.

mod authoring;
mod basics;
mod bench;
mod combos;
#[path = "../../../tests/formats/forge.rs"]
mod forge;
mod frames;
mod frames_of_fighters;
mod import;
mod inspector;
#[cfg(target_os = "linux")]
mod limits;
mod lineup;
mod own_rust;
mod patch_notes;
mod players;
mod reading;
mod replays;
mod soak;
mod tutorials;
mod verdicts;
#[cfg(unix)]
mod writing;

use std::fs;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

/// The text of one of the small cases in `tests/programs`.
fn case(name: &str) -> String {
    fs::read_to_string(format!("{}/../tests/programs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A folder of files to run the program in.
struct TestDir(TempDir);

struct Outcome {
    code: i32,
    stdout: String,
    stderr: String,
}

impl TestDir {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        Self(folder)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rollgas"));
        command.current_dir(self.0.path()).args(line.split(' '));
        command
    }

    fn run(&self, line: &str) -> Outcome {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        Outcome { code: output.status.code().unwrap(), stdout, stderr }
    }

    /// Checks that `line` exits with `code`, and says `words` on standard error.
    #[track_caller]
    fn fails(&self, line: &str, code: i32, words: &str) {
        let Outcome { code: found, stdout, stderr } = self.run(line);
        assert!(found == code && stderr.contains(words), "{line}: {found}\n{stdout}{stderr}");
    }

    /// The object that `line` prints with `--json`, when it exits with `code`.
    fn json(&self, line: &str, code: i32) -> Value {
        let outcome = self.run(&format!("{line} --json"));
        assert_eq!(outcome.code, code, "{}{}", outcome.stdout, outcome.stderr);
        serde_json::from_str(&outcome.stdout).unwrap()
    }
}
