//! Telling whether a file is of the kind that a command writes.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use rollgas::FileKind;

use super::seal::Seal;

/// The first line of exported rules. It tells them from rules that someone wrote.
pub(crate) const EXPORTED_RULES: &str = "# Exported from a replay. Another export may replace this file, unless you remove this line.\n";
/// The first line of a drawing, in SVG and in HTML.
pub(crate) const DRAWING_MARK: &str = "<!-- Drawn by `rollgas frames`. Another drawing may replace this file, unless you remove this line. -->";
/// The first line of each file that a search for combos writes.
pub(crate) const COMBO_MARK: &str = "# Written by `rollgas combos`. Another export may replace this file, unless you remove this line.";
/// The columns that `InputLog::to_csv` can write.
const LOG_COLUMNS: [&str; 11] = [
    "frame",
    "player",
    "move_x",
    "move_y",
    "buttons",
    "aim_yaw",
    "aim_pitch",
    "keys",
    "disconnected",
    "raw",
    "player_command",
];
const OPENING_BYTES: u64 = 1 << 20;

/// What a command writes. It may replace only a file of the same kind.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Content {
    /// A replay, a report, a save or a character.
    Stored(FileKind),
    /// The JSON Schema of rule files.
    Schema,
    /// Rules from a replay.
    Rules,
    /// An input log. One with columns of a person's own, such as notes, is another kind.
    InputLog,
    /// Rules from `import`. Once a person has edited them they are another kind.
    Imported,
    /// A picture or a page of moves' boxes.
    Drawing,
    /// A scenario of a combo that a search found, or a copy of the rules that it runs on.
    Combo,
}

impl Content {
    /// Why the file at `path` must not be replaced with this content, if it must not.
    pub(super) fn objection(self, path: &Path) -> Option<String> {
        (!self.is_in(path)).then(|| match self {
            Self::Imported if Seal::of(path) == Seal::Broken => {
                "it has been edited since it was imported; move your changes to another file and \
                 delete this one, or give another `--output`"
                    .into()
            }
            Self::Imported => {
                "no import wrote it, and an import never replaces a person's work; give another \
                 `--output`"
                    .into()
            }
            _ => format!("it holds something other than {self}; give `--force` to replace it"),
        })
    }

    fn is_in(self, path: &Path) -> bool {
        let mut bytes = Vec::new();
        if File::open(path).and_then(|it| it.take(OPENING_BYTES).read_to_end(&mut bytes)).is_err() {
            return false;
        }
        let text = String::from_utf8_lossy(&bytes);
        let first_line = text.lines().next().unwrap_or_default();
        match self {
            Self::Stored(kind) => FileKind::of(&bytes).is_ok_and(|it| it == kind),
            Self::Schema => serde_json::from_slice::<serde_json::Value>(&bytes).is_ok_and(|it| {
                it["$schema"].is_string() && it["properties"]["ability_sets"].is_object()
            }),
            Self::Rules => first_line == EXPORTED_RULES.trim_end(),
            Self::InputLog => first_line.split(',').all(|it| LOG_COLUMNS.contains(&it)),
            Self::Imported => Seal::of(path) == Seal::Whole,
            Self::Drawing => first_line == DRAWING_MARK,
            Self::Combo => first_line == COMBO_MARK,
        }
    }
}

impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stored(kind) => write!(f, "a {kind}"),
            Self::Schema => f.write_str("the schema"),
            Self::Rules => f.write_str("exported rules"),
            Self::InputLog => f.write_str("a plain input log"),
            Self::Imported => f.write_str("imported rules"),
            Self::Drawing => f.write_str("a drawing of moves"),
            Self::Combo => f.write_str("an exported combo"),
        }
    }
}
