//! `rollgas frames`

mod drawing;
mod measure;
mod print;
mod probes;
mod range;
mod stage;
mod trace;
mod trial;

use std::collections::BTreeMap;
use std::path::PathBuf;

use rollgas::math::Num;
use rollgas::replay::Comparison;
use rollgas::rules::Guard;
use rollgas::{Diagnostics, Game};
use serde::{Serialize, Serializer};

use self::drawing::Format;
use self::measure::Measured;
use crate::writer::{Content, Writer, write_files};
use crate::{Report, load_game};

/// The arguments of [`frames`].
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct FramesArgs {
    /// A rules file or folder, or the name of a built-in game
    pub game: String,
    /// Compare with this earlier version of the game, and show only the moves that changed
    #[arg(long, value_name = "OTHER")]
    pub against: Option<String>,
    /// The mode from which the fighters get their pawn and abilities [default: the game's default
    /// mode]
    #[arg(long)]
    pub mode: Option<String>,
    /// Print CSV, for a spreadsheet
    #[arg(long)]
    pub csv: bool,
    /// Draw each move's boxes frame by frame, as a picture (.svg) or a page (.html)
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Let --output overwrite a file that is not an earlier drawing
    #[arg(long, requires = "output")]
    pub force: bool,
}

/// A game's frame data.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FramesReport {
    /// Every move, grouped by kind of actor, in the order that the kind is granted its abilities.
    pub moves: Vec<MoveData>,
    /// The moves that differ from those of the `--against` game, if one was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<MoveChange>>,
    /// How many values of the rules differ from the `--against` game's. Frame data does not show
    /// them all, and `rollgas diff` does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule_changes: Option<usize>,
    #[serde(skip)]
    csv: bool,
    #[serde(skip)]
    drawing: Option<PathBuf>,
}

/// One move, as measured. A figure that the move does not have is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MoveData {
    /// The kind of actor that has the move. `None` if no kind starts with it.
    pub actor: Option<String>,
    /// The ability's name. A later step of a combo adds `/` and its section's name, and
    /// a move that differs when its button is held adds `/held`.
    #[serde(rename = "move")]
    pub name: String,
    /// The move's first active frame, counted from 1.
    pub startup: Option<u32>,
    /// The number of frames from the first active frame through the last.
    pub active: Option<u32>,
    /// The number of frames after the last active frame.
    pub recovery: Option<u32>,
    /// The move's length in frames when it whiffs.
    pub total: Option<u32>,
    /// Frame advantage on hit: how many frames before its victim the attacker can act.
    pub on_hit: Option<i64>,
    /// Frame advantage on block.
    pub on_block: Option<i64>,
    /// The health that the victim loses on hit.
    #[serde(serialize_with = "as_number")]
    pub damage: Option<Num>,
    /// The health that the victim loses on block.
    #[serde(serialize_with = "as_number")]
    pub chip: Option<Num>,
    /// The guard that blocks the move.
    pub guard: Option<Guard>,
    /// Remarks on the move, such as "knocks down".
    pub notes: Vec<String>,
    /// The greatest distance between the fighters' feet from which the move touches, in metres.
    #[serde(serialize_with = "as_number")]
    pub range: Option<Num>,
    /// The frames on which hits pass through the attacker.
    pub invulnerable: Vec<Invulnerability>,
    /// Frame advantage when the move knocks its victim down, and the victim stays down.
    pub on_knockdown: Option<i64>,
    /// Frame advantage when that victim gets up as early as its abilities allow.
    pub on_quick_rise: Option<i64>,
}

/// A run of a move's frames on which one kind of hit passes through the attacker.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Invulnerability {
    /// The kind of hit: `all`, `strikes`, `throws`, or a tag that hits have.
    pub to: String,
    /// The first and the last frame, counted from 1.
    pub frames: [u32; 2],
}

/// A move that a patch has changed, added or removed.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct MoveChange {
    /// The move in the earlier game. `None` if it was added.
    pub before: Option<MoveData>,
    /// The move in the later game. `None` if it was removed.
    pub after: Option<MoveData>,
}

impl Report for FramesReport {}

/// Measures each of a game's moves by playing it three ways: as a whiff, against a dummy, and
/// against a dummy that blocks.
///
/// # Errors
/// The rules of either game have errors or lack the mode, or the drawing cannot be written.
pub fn frames<G: Game>(args: &FramesArgs) -> Result<FramesReport, Diagnostics> {
    let measure = |game| measure::all::<G>(game, args.mode.as_deref());
    let game = load_game::<G>(&args.game)?;
    let earlier = args.against.as_deref().map(load_game::<G>).transpose()?;
    let mut writer =
        Writer::new(args.force).reading_game(Some(&game)).reading_game(earlier.as_ref());
    let drawing = match &args.output {
        Some(path) => Some((Format::of(path)?, writer.claim(path, Content::Drawing)?)),
        None => None,
    };
    let measured = measure(&game)?;
    let before = earlier.as_ref().map(measure).transpose()?;
    write_files(drawing.map(|(format, claim)| (claim, format.draw(&args.game, &measured))))?;

    let figures = |all: Vec<Measured>| all.into_iter().map(|it| it.data).collect::<Vec<_>>();
    let moves = figures(measured);
    let changes = before.map(|it| changes(&figures(it), &moves));
    let rule_changes =
        earlier.as_ref().map(|it| Comparison::of_rules(it.rules(), game.rules()).differences.len());
    Ok(FramesReport { moves, changes, rule_changes, csv: args.csv, drawing: args.output.clone() })
}

fn changes(earlier: &[MoveData], later: &[MoveData]) -> Vec<MoveChange> {
    let [before, after] = [earlier, later].map(|moves| {
        moves.iter().rev().map(|it| ((&it.actor, &it.name), it)).collect::<BTreeMap<_, _>>()
    });
    let kept = later
        .iter()
        .map(|it| (before.get(&(&it.actor, &it.name)).copied().cloned(), Some(it.clone())));
    let gone = earlier.iter().filter(|it| !after.contains_key(&(&it.actor, &it.name)));
    kept.chain(gone.map(|it| (Some(it.clone()), None)))
        .filter(|(before, after)| before != after)
        .map(|(before, after)| MoveChange { before, after })
        .collect()
}

/// Writes a `Num` as a JSON number. Its own `Serialize` writes text.
fn as_number<S: Serializer>(number: &Option<Num>, serializer: S) -> Result<S::Ok, S::Error> {
    number.and_then(|it| it.to_string().parse::<serde_json::Number>().ok()).serialize(serializer)
}
