//! A match that is ready to play: its starting state and every player's input.

use std::any::TypeId;
use std::fmt::Display;

use rollgas::{
    Catalog, Diagnostics, Frame, Frames, Game, InputLog, Pad, Player, Setup, Simulation,
};

use crate::{Error, PlayOptions};

pub(crate) struct PreparedMatch<G: Game> {
    pub start: Simulation<G>,
    pub log: InputLog,
    pub frames: Frames,
    pub warnings: Vec<String>,
}

impl<G: Game> PreparedMatch<G> {
    /// Loads the game and its input log, or has bots play one. `players` is the count that the user
    /// gave, if any.
    pub fn load(options: &PlayOptions, players: Option<u8>) -> Result<Self, Error> {
        Self::load_for(options, players, &[])
    }

    /// Like [`load`](Self::load), for a peer that may ask for the `wanted` seats in a running
    /// match. Such a peer starts from a placeholder state, so its bots have nothing to precompute.
    pub fn load_for(
        options: &PlayOptions,
        players: Option<u8>,
        wanted: &[u8],
    ) -> Result<Self, Error> {
        let catalog = rollgas_cli::load_game::<G>(&options.game)?;
        let log = options.inputs.as_ref().map(|path| InputLog::load(path, &catalog));
        let log = log.transpose().map_err(|faults| {
            let mut all = game_error(&options.game, "the log cannot be used");
            all.extend(faults);
            all
        })?;
        let players = match (log.as_ref().map(InputLog::players), players) {
            (Some(logged), Some(asked)) if logged != asked => {
                return Err(
                    format!("the log has {logged} players, but the command gives {asked}").into()
                );
            }
            (Some(players), _) | (None, Some(players)) => players,
            (None, None) => usual_players(&catalog, wanted),
        };
        let mut setup = Setup::players(players).seed(options.seed);
        if let Some(mode) = &options.mode {
            setup = setup.mode(mode);
        }
        let start = Simulation::<G>::with_game(catalog, setup)
            .map_err(|why| game_error(&options.game, why))?;
        let limit = options.frames.map(Frames);
        if log.is_none() && !wanted.is_empty() {
            return Ok(Self {
                frames: limit.unwrap_or(InputLog::MAX_FRAMES),
                ..Self::endless(start)
            });
        }
        let log =
            log.unwrap_or_else(|| rollgas_cli::bot_match_with(&start, limit, options.sticks()));
        let frames = limit.unwrap_or(log.frames()).min(log.frames());
        let warnings = input_delay_warning(&log, options.input_delay).into_iter().collect();
        Ok(Self { start, log, frames, warnings })
    }

    /// A match with no input log, for live input.
    pub fn endless(start: Simulation<G>) -> Self {
        let log = InputLog::new(start.setup().player_count());
        Self { start, log, frames: InputLog::MAX_FRAMES, warnings: Vec::new() }
    }
}

/// Two players, or enough to have the `wanted` seats; or the nearest count that the game allows.
pub(crate) fn usual_players(catalog: &Catalog, wanted: &[u8]) -> u8 {
    let count = wanted.iter().map(|seat| seat.saturating_add(1)).fold(2, u8::max);
    catalog.rules().game.players.map_or(count, |[fewest, most]| most.min(count).max(fewest))
}

/// Whether this is the stock program, built without a studio's `Game`.
pub(crate) fn has_no_game_code<G: Game>() -> bool {
    TypeId::of::<G>() == TypeId::of::<()>()
}

/// An error that names the game, since the game may be a default that the user never chose.
pub(crate) fn game_error(game: &str, why: impl Display) -> Diagnostics {
    Diagnostics::single(format!("in the game `{game}`, {why}"))
}

/// Warns if the log has input on a frame before `delay`. The log is read ahead by the input delay
/// so that it gives the same match, but those first frames are always neutral.
fn input_delay_warning(log: &InputLog, delay: u32) -> Option<String> {
    let is_used = |&frame: &Frame| {
        // The session plays a character on the very first frame, whatever the delay.
        log.commands(frame).any(|it| frame.0 > 0 || it.1.name().is_some())
            || (0..log.players()).any(|at| log.pad(frame, Player(at)) != Pad::default())
    };
    let frame = (0..delay).map(Frame).find(is_used)?;
    Some(format!(
        "the log has input on frame {frame}, but with an input delay of {delay} the frames before \
         {delay} are neutral, so this match may differ from one without delay"
    ))
}
