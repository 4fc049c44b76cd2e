//! What the window starts with.

use std::path::PathBuf;

use clap::{Parser, ValueEnum, value_parser};
use rollgas::InputLog;

/// Opens the window: play, watch two peers roll back, train, or scrub through a replay
#[derive(Parser, Clone, Debug)]
#[non_exhaustive]
pub struct WindowOptions {
    /// A replay to open
    #[arg(conflicts_with = "view")]
    pub replay: Option<PathBuf>,
    /// A rules file or folder, or the name of a built-in game
    #[arg(long, default_value = "duel")]
    pub game: String,
    /// The mode to play [default: the game's default mode]
    #[arg(long)]
    pub mode: Option<String>,
    /// The random seed for the game, the bots and the simulated link
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The view to start in
    #[arg(long, value_enum, default_value_t = Tab::Rollback)]
    pub view: Tab,
    /// Starts with the inspector open
    #[arg(long)]
    pub inspect: bool,
    /// Starts paused, with this many frames played
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=i64::from(InputLog::MAX_FRAMES.0)))]
    pub frame: Option<u32>,
}

impl Default for WindowOptions {
    fn default() -> Self {
        Self::parse_from(["window"])
    }
}

/// One of the window's views.
#[derive(ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tab {
    /// A match against a bot, a second player or a peer
    Play,
    /// Two peers side by side, over a simulated link
    Rollback,
    /// Practice against a dummy, with frame data and rules that reload when you save them
    Training,
    /// A replay, with a scrub bar
    Replay,
}
