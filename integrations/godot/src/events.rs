//! Turns a session's events into the signals of `RollgasMatch`: a name, and then its arguments.

use godot::prelude::*;
use rollgas::View;
use rollgas::ledger::{Change, Notice};
use rollgas::netplay::{Ending, Event};

use crate::convert::{player_number, winner};
use crate::cue::RollgasCue;

macro_rules! signal {
    ($name:expr $(, $argument:expr)*) => {
        VarArray::from(&[StringName::from($name).to_variant() $(, $argument.to_variant())*])
    };
}

pub fn failed(message: &str) -> VarArray {
    signal!("failed", message)
}

pub fn started() -> VarArray {
    signal!("started")
}

pub fn verdict(winner: i32, is_disputed: bool) -> VarArray {
    signal!(if is_disputed { "disputed" } else { "decided" }, winner)
}

pub fn finished(ending: Option<Ending>) -> VarArray {
    signal!("finished", ending.unwrap_or(Ending::NoResult).name())
}

pub fn of_notice(notice: &Notice, view: View<'_>) -> Option<VarArray> {
    let name = match notice.change {
        Change::Started { .. } => "cue_started",
        Change::Updated => "cue_updated",
        Change::Cancelled => "cue_cancelled",
        Change::Confirmed => "cue_confirmed",
    };
    Some(signal!(name, RollgasCue::of(notice, view)?))
}

/// `Abandoned` and `HostLeft` have no signals, since `finished` follows them and names the ending.
pub fn of_event(event: Event, view: View<'_>, ending: Option<Ending>) -> Option<VarArray> {
    Some(match event {
        Event::Connected => started(),
        Event::Notice(notice) => of_notice(&notice, view)?,
        Event::Decided { result, .. } => verdict(winner(Some(result)), false),
        Event::Disputed { result, .. } => verdict(winner(Some(result)), true),
        Event::JoinRequested { key, player, is_returning, .. } => {
            let key = PackedByteArray::from(key.0);
            signal!("join_requested", key, player_number(player), is_returning)
        }
        Event::Joined { player, .. } => signal!("player_joined", player_number(player)),
        Event::Disconnected { player, .. } => signal!("player_left", player_number(player)),
        Event::Interrupted { player, .. } => signal!("interrupted", player_number(player)),
        Event::Resumed { player, .. } => signal!("resumed", player_number(player)),
        Event::Desync { player, frame, .. } => signal!("desynced", player_number(player), frame.0),
        Event::SpectatorJoined { spectator, .. } => signal!("spectator_joined", spectator as i64),
        Event::SpectatorLeft { spectator, .. } => signal!("spectator_left", spectator as i64),
        Event::Finished => finished(ending),
        _ => return None,
    })
}
