//! The command line, the two output streams and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use rollgas::Game;
use serde::Serialize;

#[cfg(feature = "window")]
use crate::window;
use crate::{Error, MatchOptions, PeerOptions, Summary, play_match, play_peer, text};

/// Plays rollgas games over GGRS. With no command it opens the window; with no display, two bots
/// play `viking` over a bad link.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 the peers agree, 1 a desync or a disconnect, 2 bad input."
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// With no command, the game to play: a built-in one, or a rules file or folder
    #[arg(long)]
    game: Option<String>,
    /// Prints the report as one JSON object
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Match(MatchOptions),
    Peer(PeerOptions),
    #[cfg(feature = "window")]
    Window(window::WindowOptions),
}

/// The whole program, for rules that may name what `G` registers.
pub fn main<G: Game>() -> ExitCode {
    let Arguments { command, game, json } = Arguments::parse();
    match run::<G>(command, game, json) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            let message = error.to_string();
            let message = message.strip_prefix("error: ").unwrap_or(&message).trim_end();
            say(format_args!("error: {message}"));
            if json {
                // The error is already on the other stream, if this one is broken too.
                let _ = print(serde_json::json!({ "errors": [{ "message": message }] }));
            }
            ExitCode::from(2)
        }
    }
}

/// Whether the command's checks passed.
fn run<G: Game>(command: Option<Command>, game: Option<String>, json: bool) -> Result<bool, Error> {
    if command.is_some() && game.is_some() {
        return Err("write --game after the command".into());
    }
    #[cfg(feature = "window")]
    if command.is_none() && !json && window::has_display() {
        let mut options = window::WindowOptions::default();
        options.game = game.clone().unwrap_or(options.game);
        match window::Window::<G>::new(&options)?.run() {
            Ok(()) => return Ok(true),
            Err(error) => say(format_args!("warning: {error}\nPlaying without one.")),
        }
    }
    let mut usual = MatchOptions::default();
    usual.play.game = game.unwrap_or(usual.play.game);
    match command.unwrap_or(Command::Match(usual)) {
        #[cfg(feature = "window")]
        Command::Window(options) => window::open_window::<G>(&options).map(|()| true),
        #[cfg(feature = "window")]
        Command::Peer(options)
            if !(options.headless || json || options.play.inputs.is_some())
                && window::has_display() =>
        {
            window::open_peer_window::<G>(&options).map(|()| true)
        }
        Command::Match(options) => {
            let report = play_match::<G>(&options)?;
            show(&report, &report.summary, json)?;
            Ok(report.passed())
        }
        Command::Peer(options) => {
            let report =
                play_peer::<G>(&options, |event| text::news(event).into_iter().for_each(say))?;
            show(&report, &report.summary, json)?;
            Ok(report.passed())
        }
    }
}

fn show(report: &(impl Display + Serialize), summary: &Summary, json: bool) -> Result<(), Error> {
    summary.warnings.iter().for_each(|warning| say(format_args!("warning: {warning}")));
    if json { print(serde_json::to_string(report)?) } else { print(report) }
}

/// A reader that has gone, such as `head`, is no error.
fn print(text: impl Display) -> Result<(), Error> {
    match writeln!(io::stdout(), "{text}") {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot print the report: {cause}").into())
        }
        _ => Ok(()),
    }
}

fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}
