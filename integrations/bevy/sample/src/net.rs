//! Starting the match, and following its news.

use std::net::SocketAddr;

use bevy::prelude::*;
use rollgas::netplay::{Event, Seat, Session, Udp};
use rollgas::{Catalog, Frames, Setup, Simulation};
use rollgas_bevy::{Match, NetEvent, NetFailed};

/// Starts the match at player `me`'s peer, given each player's address.
pub fn online(me: usize, addresses: [SocketAddr; 2]) -> Result<Match> {
    let seats = [0, 1].map(|it| if it == me { Seat::Local } else { Seat::Remote(addresses[it]) });
    let session = Session::players(seats).input_delay(Frames(2));
    let udp = Udp::bind(addresses[me].port(), &[addresses[1 - me]])?;
    Ok(Match::online(simulation()?, session, udp)?)
}

pub fn simulation() -> Result<Simulation> {
    let catalog = Catalog::parse(include_str!("rules.toml"))?;
    Ok(Simulation::new(catalog, Setup::players(2).seed(7))?)
}

/// What the window's title says.
#[derive(Resource)]
pub struct Status(pub String);

pub fn follow_news(
    mut events: MessageReader<NetEvent>,
    mut failures: MessageReader<NetFailed>,
    mut status: ResMut<Status>,
) {
    for event in events.read() {
        status.0 = match event.0 {
            Event::Connected | Event::Resumed { .. } => "Fight!".to_owned(),
            Event::Interrupted { .. } => "Waiting for the other player".to_owned(),
            Event::Disconnected { player, .. } => format!("Player {player} has left"),
            Event::Desync { frame, .. } => format!("The games differ after frame {frame}"),
            Event::Decided { result, .. } => format!("Game over: {result}"),
            Event::Abandoned { .. } => "The connection is lost".to_owned(),
            _ => continue,
        };
    }
    for failure in failures.read() {
        status.0 = failure.to_string();
    }
}
