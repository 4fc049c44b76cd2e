//! Writes the moves that were played in combo notation.

use super::move_names;
use super::perform::Done;
use super::scene::Scene;
use super::stage::Stage;
use crate::api::Game;

/// The most moves that are written out one by one, even if they repeat.
const LONGEST_PLAIN: usize = 12;

/// Writes a sequence of moves. In a long sequence, repeats are written once with a count.
pub(super) fn write_moves<G: Game>(stage: &Stage<G>, moves: &[Done]) -> String {
    let write = |done: &Done| {
        let name = move_names::of(stage, done.id);
        let name = if done.is_held { format!("[{name}]") } else { name.to_owned() };
        let whiff = if done.whiffs { "whiff " } else { "" };
        format!(
            "{}{}{whiff}{name}",
            write_walks(done.walks),
            if done.is_cancel { " xx " } else { ", " }
        )
    };
    let trimmed = |text: String| text.trim_start_matches([',', ' ']).to_owned();
    let (words, mut text): (Vec<_>, _) = (moves.iter().map(write).collect(), String::new());
    let mut rest = &words[..];
    while !rest.is_empty() {
        let repeats = |length| {
            (length, rest.chunks_exact(length).take_while(|it| **it == rest[..length]).count())
        };
        let run =
            (1..=LONGEST_PLAIN).map(repeats).find(|it| it.1 >= 3 && words.len() > LONGEST_PLAIN);
        let (length, count) = run.unwrap_or((1, 1));
        text += &run.map_or(rest[0].clone(), |_| {
            format!(", ({}) x{count}", trimmed(rest[..length].concat()))
        });
        rest = &rest[length * count..];
    }
    trimmed(text)
}

pub(super) fn write_walks(walks: [bool; 2]) -> String {
    [", walk", ", backwalk"].into_iter().zip(walks).filter(|it| it.1).map(|it| it.0).collect()
}

pub(super) fn with_scene<G: Game>(stage: &Stage<G>, scene: Scene, moves: &str) -> String {
    match scene.words(stage.catalog()) {
        words if words.is_empty() => moves.to_owned(),
        words => format!("{words}: {moves}"),
    }
}
