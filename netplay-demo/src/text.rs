//! Formats reports as text for the terminal.

use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};
use std::slice;

use comfy_table::{CellAlignment, Table, presets};
use rollgas::Player;
use rollgas::netplay::{Ending, Event};
use rollgas_cli::printable;

use crate::report::reports_to_compare;
use crate::{
    Decision, Incident, JoinReport, MatchReport, NodeReport, PeerReport, Standing, Summary,
};

const BAR_WIDTH: u64 = 40;

impl Display for MatchReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        heading(f, &self.summary)?;
        writeln!(f, "Link: {}; it lost {} of {} datagrams", self.link, self.lost, self.datagrams)?;
        self.joins.iter().try_for_each(|it| join(f, it))?;
        body(f, &self.summary, self.ending, &self.peers)?;
        verdict(f, &self.summary, &self.peers, &self.differences, self.passed())
    }
}

impl Display for PeerReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        heading(f, &self.summary)?;
        self.link
            .iter()
            .try_for_each(|link| writeln!(f, "Link: UDP, with simulated conditions: {link}"))?;
        let peers = slice::from_ref(&self.peer);
        body(f, &self.summary, self.peer.ending, peers)?;
        verdict(f, &self.summary, peers, &[], self.passed())
    }
}

/// The line to print for an event during a match, if it needs one.
pub(crate) fn describe_event(event: &Event) -> Option<String> {
    let peer = |player: Option<Player>| other_peer(player.map(|it| it.0));
    Some(match *event {
        Event::Connected => "connected".to_owned(),
        Event::Decided { result, frame, .. } => format!("decided on frame {frame}: {result}"),
        Event::Disputed { frame, .. } => format!("the result on frame {frame} is disputed"),
        Event::Abandoned { ending, .. } => format!("cannot play on: {ending}"),
        Event::JoinRequested { player: None, .. } => "a peer asks to watch".to_owned(),
        Event::JoinRequested { player: Some(player), is_returning, .. } => match is_returning {
            true => format!("player {player} asks to come back"),
            false => format!("a peer asks for seat {player}"),
        },
        Event::Joined { player, frame, .. } => format!("player {player} joined on frame {frame}"),
        Event::HostLeft => "the host left".to_owned(),
        Event::Interrupted { player, .. } => format!("waiting for {}", peer(player)),
        Event::Resumed { player, .. } => format!("{} is back", peer(player)),
        Event::Disconnected { player, frame, .. } => {
            format!("player {player} left on frame {frame}")
        }
        Event::Desync { player, frame, .. } => {
            format!("desync with {} on frame {frame}", peer(player))
        }
        Event::SpectatorJoined { spectator, .. } => format!("spectator {spectator} is watching"),
        Event::SpectatorLeft { spectator, .. } => format!("spectator {spectator} left"),
        Event::SpectatorRefused { spectator, mismatch, .. } => {
            format!("spectator {spectator} was refused: {mismatch}")
        }
        _ => return None,
    })
}

fn other_peer(player: Option<u8>) -> String {
    player.map_or_else(|| "the host".to_owned(), |player| format!("player {player}"))
}

fn heading(f: &mut Formatter<'_>, summary: &Summary) -> fmt::Result {
    let Summary { players, seed, frames, activations, hits, .. } = summary;
    let (game, seconds) = (printable(&summary.game), frames / summary.tick_rate.max(1));
    let (minutes, seconds) = (seconds / 60, seconds % 60);
    let plural = if *players == 1 { "" } else { "s" };
    let mode = summary.mode.as_ref().map(|it| format!(" ({})", printable(it)));
    let game = game + &mode.unwrap_or_default();
    writeln!(f, "{game}, {players} player{plural}, seed {seed}")?;
    writeln!(
        f,
        "Played: {frames} frames ({minutes}:{seconds:02}), {activations} activations, {hits} hits"
    )?;
    rollgas_cli::write_refusals(f, &summary.refusals)
}

fn join(f: &mut Formatter<'_>, join: &JoinReport) -> fmt::Result {
    write!(f, "Join: player {} asked on frame {}, ", join.player, join.asked_on)?;
    match join.frame.zip(join.took_ms) {
        Some((frame, took)) => writeln!(f, "and plays from frame {frame}; it took {took} ms"),
        None => writeln!(f, "and the match ended first"),
    }
}

fn body(
    f: &mut Formatter<'_>,
    summary: &Summary,
    ending: Option<Ending>,
    peers: &[NodeReport],
) -> fmt::Result {
    ending.iter().try_for_each(|ending| writeln!(f, "Ending: {ending}"))?;
    scoreboard(f, summary)?;
    sessions(f, peers)?;
    depths(f, peers)?;
    cues(f, peers)
}

/// Prints a table with the first column aligned left and the others right.
fn table<const N: usize>(
    f: &mut Formatter<'_>,
    titles: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> fmt::Result {
    let indent = |mut row: [String; N]| {
        row[0].insert_str(0, "  ");
        row
    };
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_header(titles).add_rows(rows.map(indent));
    for (index, column) in table.column_iter_mut().enumerate() {
        if index == 0 {
            column.set_padding((0, 0));
        } else {
            column.set_padding((2, 0)).set_cell_alignment(CellAlignment::Right);
        }
    }
    writeln!(f, "\n{table}")
}

fn scoreboard(f: &mut Formatter<'_>, summary: &Summary) -> fmt::Result {
    match &summary.result {
        Some(Decision { frame, team: None, .. }) => writeln!(f, "Result: a draw on frame {frame}"),
        Some(Decision { frame, team: Some(team), winners }) => match &winners[..] {
            [winner] => writeln!(f, "Result: {winner} wins on frame {frame}"),
            _ => writeln!(f, "Result: team {team} wins on frame {frame}"),
        },
        None => match &summary.disputed_result {
            Some(Decision { frame, .. }) => writeln!(f, "Result: disputed, on frame {frame}"),
            None if summary.mode.is_some() => writeln!(f, "Result: undecided"),
            None => Ok(()),
        },
    }?;
    if summary.standings.is_empty() {
        return Ok(());
    }
    let row = |Standing { name, team, score, kills, deaths }: &Standing| {
        [name as &dyn Display, team, score, kills, deaths].map(ToString::to_string)
    };
    let titles = ["Standings", "team", "score", "kills", "deaths"];
    table(f, titles, summary.standings.iter().map(row))
}

fn sessions(f: &mut Formatter<'_>, peers: &[NodeReport]) -> fmt::Result {
    let titles = ["Sessions", "rollbacks", "frames redone", "deepest", "stalls", "ping"];
    let row = |peer: &NodeReport| {
        [
            peer.name.clone(),
            peer.rollbacks.to_string(),
            peer.resimulated.to_string(),
            peer.depths.len().saturating_sub(1).to_string(),
            peer.stalls.to_string(),
            peer.ping_ms.map_or_else(|| "-".to_owned(), |ping| format!("{ping} ms")),
        ]
    };
    table(f, titles, peers.iter().map(row))
}

/// The suffix for a title over figures that are summed across peers.
fn summed(peers: &[NodeReport]) -> String {
    if peers.len() > 1 { format!(", summed over {} peers", peers.len()) } else { String::new() }
}

fn depths(f: &mut Formatter<'_>, peers: &[NodeReport]) -> fmt::Result {
    let deepest = peers.iter().map(|peer| peer.depths.len()).max().unwrap_or(0);
    let count = |depth: usize| peers.iter().filter_map(|peer| peer.depths.get(depth)).sum::<u64>();
    let Some(most) = (1..deepest).map(count).max() else { return Ok(()) };
    writeln!(f, "\nRollbacks by depth in frames{}", summed(peers))?;
    (1..deepest).skip_while(|&depth| count(depth) == 0).try_for_each(|depth| {
        let bar = "#".repeat((count(depth) * BAR_WIDTH).div_ceil(most.max(1)) as usize);
        writeln!(f, "{}", format!("  {depth:2} {:6} {bar}", count(depth)).trim_end())
    })
}

fn cues(f: &mut Formatter<'_>, peers: &[NodeReport]) -> fmt::Result {
    let mut totals = BTreeMap::<&str, [u64; 5]>::new();
    for (tag, it) in peers.iter().flat_map(|peer| &peer.cues) {
        let counts = [it.started, it.late, it.updated, it.cancelled, it.confirmed];
        totals
            .entry(tag)
            .or_default()
            .iter_mut()
            .zip(counts)
            .for_each(|(sum, count)| *sum += count);
    }
    if totals.is_empty() {
        return Ok(());
    }
    let row = |(tag, counts): (&str, [u64; 5])| {
        std::array::from_fn(|at| if at == 0 { tag.to_owned() } else { counts[at - 1].to_string() })
    };
    let title = format!("Predicted and undone{}", summed(peers));
    let titles = [&title, "shown", "late", "moved", "undone", "confirmed"];
    table(f, titles, totals.into_iter().map(row))?;
    writeln!(f, "  (late: revealed by a rollback; moved: corrected without playing again)")
}

fn verdict(
    f: &mut Formatter<'_>,
    summary: &Summary,
    peers: &[NodeReport],
    differences: &[String],
    passed: bool,
) -> fmt::Result {
    let sums = peers.iter().map(|peer| [peer.name.clone(), peer.checksum.clone()]);
    let straight = ["no network".to_owned(), summary.straight_checksum.clone()];
    if summary.interrupted {
        return write!(f, "\nINTERRUPTED after {} confirmed frames.", summary.frames);
    }
    table(f, ["Checksums", "after the last frame"], sums.chain([straight]))?;
    writeln!(f)?;
    for NodeReport { name, incidents, .. } in peers {
        for incident in incidents {
            match *incident {
                Incident::Desync { frame, player, ref report_error, .. } => {
                    writeln!(
                        f,
                        "Desync: {name} differs from {} on frame {frame}",
                        other_peer(player)
                    )?;
                    report_error
                        .iter()
                        .try_for_each(|cause| writeln!(f, "  It has no report: {cause}"))
                }
                Incident::Disconnect { frame, player, asked_for } => {
                    let why = if asked_for { ", as asked" } else { "" };
                    writeln!(f, "Disconnect: {name} lost player {player} on frame {frame}{why}")
                }
                Incident::Join { frame, player } => {
                    writeln!(f, "Join: {name} has player {player} from frame {frame}")
                }
                Incident::HostLeft { frame } => {
                    writeln!(f, "Disconnect: {name} lost its host on frame {frame}")
                }
            }?;
        }
    }
    differences.iter().try_for_each(|line| writeln!(f, "  {line}"))?;
    if let Some((ours, theirs)) = reports_to_compare(peers) {
        let theirs = theirs.unwrap_or("THEIR_REPORT_OR_REPLAY");
        writeln!(f, "To see what differs: rollgas diff {ours} {theirs}")?;
        if rollgas_cli::program_name() != "netplay-demo" {
            writeln!(f, "  (for `rollgas`, use your program that calls `rollgas_cli::main`)")?;
        }
    }
    let is_in_sync =
        |peer: &NodeReport| peer.desyncs() == 0 && peer.checksum == summary.straight_checksum;
    f.write_str(if !peers.iter().all(is_in_sync) {
        "FAILED: the states differ."
    } else if !passed {
        "FAILED: not everyone played to the end."
    } else {
        "The peers agreed on every frame."
    })
}
