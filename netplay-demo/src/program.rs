//! The command line, the two output streams and the exit status.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};
use rollgas::Game;
use rollgas_cli::{Status, print_json, print_text, printable};
use serde::Serialize;

use crate::prepared_match::has_no_game_code;
#[cfg(feature = "window")]
use crate::window;
use crate::{Error, MatchOptions, PeerOptions, Summary, play_match, play_peer, text};

const ABOUT: &str = if cfg!(feature = "window") {
    "Plays rollgas games with GGRS rollback. With no command, it opens the window. If there is no \
     display, two bots play over a simulated bad connection"
} else {
    "Plays rollgas games with GGRS rollback. With no command, two bots play over a simulated bad \
     connection. This build lacks the `window` feature, so it has no `window` command"
};

#[derive(Parser)]
#[command(
    about = ABOUT,
    version,
    after_help = "Exit status: 0 the peers agree, 1 a desync or an unexpected disconnect, 2 bad input."
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// The game to play when no command is given: a rules file or folder, or the name of a built-in
    /// game
    #[arg(long)]
    game: Option<String>,
    /// Prints the report as one JSON object
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Match(Box<MatchOptions>),
    Peer(Box<PeerOptions>),
    #[cfg(feature = "window")]
    Window(window::WindowOptions),
}

/// The game to play when `--game` is not given.
#[derive(Clone, Copy)]
enum DefaultGame {
    Sample,
    Game(&'static str),
    Required,
}

/// Runs the whole `netplay-demo` program with `G` as the game's code, and returns its exit status.
///
/// Unless `G` is `()`, the program has no default game, and its user must give `--game`.
pub fn main<G: Game>() -> ExitCode {
    program::<G>(DefaultGame::of::<G>())
}

/// Like [`main`], but with a default for `--game`: a rules file or folder, such as `"./rules"`.
pub fn main_with_game<G: Game>(game: &'static str) -> ExitCode {
    program::<G>(DefaultGame::Game(game))
}

impl DefaultGame {
    fn of<G: Game>() -> Self {
        if has_no_game_code::<G>() { Self::Sample } else { Self::Required }
    }

    fn parse(self, words: impl Iterator<Item = OsString>) -> Result<Arguments, clap::Error> {
        let adjust = |game: Arg| match self {
            Self::Sample => game,
            Self::Game(default) => game.default_value(default),
            Self::Required => game.default_value(None).required(true),
        };
        let mut parser = Arguments::command().mut_subcommands(|it| it.mut_arg("game", adjust));
        let mut arguments = Arguments::from_arg_matches(&parser.try_get_matches_from_mut(words)?)?;
        match (self, &arguments.command, &arguments.game) {
            (Self::Game(default), None, None) => arguments.game = Some(default.to_owned()),
            (Self::Required, None, None) => {
                let why = "give --game, with the file or folder of this program's rules";
                return Err(parser.error(ErrorKind::MissingRequiredArgument, why));
            }
            _ => {}
        }
        Ok(arguments)
    }
}

fn program<G: Game>(default: DefaultGame) -> ExitCode {
    let Arguments { command, game, json } =
        default.parse(std::env::args_os()).unwrap_or_else(|error| error.exit());
    match run::<G>(command, game, json) {
        Ok(status) => ExitCode::from(status as u8),
        Err(error) => {
            let message = error.to_string();
            let message = message.strip_prefix("error: ").unwrap_or(&message).trim_end();
            print_to_stderr(format_args!("error: {message}"));
            if json {
                // The error has gone to stderr, so a failure to print it here is ignored.
                _ = print_json(&serde_json::json!({ "errors": [{ "message": message }] }));
            }
            ExitCode::from(Status::BadInput as u8)
        }
    }
}

fn run<G: Game>(
    command: Option<Command>,
    game: Option<String>,
    json: bool,
) -> Result<Status, Error> {
    if command.is_some() && game.is_some() {
        return Err("write --game after the command".into());
    }
    #[cfg(feature = "window")]
    if command.is_none() && !json && window::has_display() {
        let mut options = window::WindowOptions::default();
        options.game = game.clone().unwrap_or(options.game);
        match window::Window::<G>::new(&options)?.run() {
            Ok(()) => return Ok(Status::Success),
            Err(error) => print_to_stderr(format_args!("warning: {error}\nPlaying headless.")),
        }
    }
    let has_files_to_finish = match &command {
        Some(Command::Match(it)) => it.play.record.is_some(),
        Some(Command::Peer(it)) => it.play.record.is_some() || !it.save_characters.is_empty(),
        _ => false,
    };
    if has_files_to_finish {
        rollgas_cli::catch_interrupts();
    }
    let mut defaults = MatchOptions::default();
    defaults.play.game = game.unwrap_or(defaults.play.game);
    match command.unwrap_or(Command::Match(Box::new(defaults))) {
        #[cfg(feature = "window")]
        Command::Window(options) => window::open_window::<G>(&options).map(|()| Status::Success),
        #[cfg(feature = "window")]
        Command::Peer(options)
            if !(options.headless || json || options.play.inputs.is_some())
                && window::has_display() =>
        {
            window::open_peer_window::<G>(&options)?;
            Ok(if rollgas_cli::is_interrupted() { Status::Interrupted } else { Status::Success })
        }
        Command::Match(options) => {
            let report = play_match::<G>(&options)?;
            show(&report, &report.summary, report.passed(), json)
        }
        Command::Peer(options) => {
            let report = play_peer::<G>(&options, |event| {
                text::describe_event(event).into_iter().for_each(print_to_stderr)
            })?;
            show(&report, &report.summary, report.passed(), json)
        }
    }
}

/// Prints a report, and gives the exit status. A closed pipe, as with `head`, is not an error.
fn show(
    report: &(impl Display + Serialize),
    summary: &Summary,
    passed: bool,
    json: bool,
) -> Result<Status, Error> {
    summary.warnings.iter().for_each(|warning| print_to_stderr(format_args!("warning: {warning}")));
    let errors = summary.record_error.iter().chain(&summary.character_error);
    errors.for_each(|error| print_to_stderr(format_args!("error: {error}")));
    let printed = if json { print_json(report) } else { print_text(printable_lines(report)) };
    if let Some(cause) = printed.err().filter(|it| it.kind() != io::ErrorKind::BrokenPipe) {
        return Err(format!("cannot print the report: {cause}").into());
    }
    Ok(match summary {
        Summary { record_error: Some(_), .. } | Summary { character_error: Some(_), .. } => {
            Status::BadInput
        }
        Summary { interrupted: true, .. } => Status::Interrupted,
        _ if passed => Status::Success,
        _ => Status::Failed,
    })
}

/// Escapes control characters line by line, since paths and names from a peer are untrusted text.
fn printable_lines(text: impl Display) -> String {
    text.to_string().split('\n').map(printable).collect::<Vec<_>>().join("\n")
}

fn print_to_stderr(message: impl Display) {
    _ = writeln!(io::stderr(), "{}", printable_lines(message));
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Own;

    impl Game for Own {
        type State = ();
        type ActorState = ();
        type Input = ();
        type PlayerSetup = ();

        fn new(_: &rollgas::Catalog) -> Result<Self, Error> {
            Ok(Self)
        }
    }

    fn game(default: DefaultGame, line: &str) -> Result<Option<String>, String> {
        let words = ["program"].into_iter().chain(line.split_whitespace()).map(OsString::from);
        let arguments = default.parse(words).map_err(|error| error.to_string())?;
        Ok(match arguments.command {
            Some(Command::Match(options)) => Some(options.play.game),
            Some(Command::Peer(options)) => Some(options.play.game),
            #[cfg(feature = "window")]
            Some(Command::Window(options)) => Some(options.game),
            None => arguments.game,
        })
    }

    #[test]
    fn only_the_stock_program_falls_back_on_a_sample_game() {
        assert_eq!(game(DefaultGame::of::<()>(), "match").unwrap().unwrap(), "viking");
        let lines = ["", "match", "peer --local-port 1 --players localhost"];
        for line in lines.into_iter().chain(cfg!(feature = "window").then_some("window")) {
            assert!(game(DefaultGame::of::<Own>(), line).unwrap_err().contains("--game"), "{line}");
            assert_eq!(game(DefaultGame::Game("rules"), line).unwrap().unwrap(), "rules");
            for default in [DefaultGame::of::<Own>(), DefaultGame::Game("rules")] {
                assert_eq!(game(default, &format!("{line} --game mine")).unwrap().unwrap(), "mine");
            }
        }
    }
}
