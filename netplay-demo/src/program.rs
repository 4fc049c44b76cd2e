//! The command line, the two output streams and the exit status.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use rollgas::Game;
use serde::Serialize;

use crate::{Error, MatchOptions, PeerOptions, Summary, play_match, play_peer, text};

/// Plays rollgas games over GGRS. With no command, two bots play `viking` over a bad link.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 the peers agree, 1 a desync or a disconnect, 2 bad input."
)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Prints the report as one JSON object
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    Match(MatchOptions),
    Peer(PeerOptions),
}

/// The whole program, for rules that may name what `G` registers.
pub fn main<G: Game>() -> ExitCode {
    let Arguments { command, json } = Arguments::parse();
    match run::<G>(command.unwrap_or_else(|| Command::Match(MatchOptions::default())), json) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        Err(error) => {
            let message = error.to_string();
            let message = message.strip_prefix("error: ").unwrap_or(&message).trim_end();
            say(format_args!("error: {message}"));
            if json {
                // The error is already on the other stream, if this one is broken too.
                let _ = print(serde_json::json!({ "error": message }));
            }
            ExitCode::from(2)
        }
    }
}

/// Whether the command's checks passed.
fn run<G: Game>(command: Command, json: bool) -> Result<bool, Error> {
    match command {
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
