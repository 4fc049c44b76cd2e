//! One of two peers of a duel with scripted input: `peer SERVER ROOM [ICE_SERVER...]`.

use std::error::Error;
use std::process::ExitCode;
use std::thread::sleep;
use std::time::{Duration, Instant};

use rollgas::netplay::{Event, Netplay};
use rollgas::{Catalog, Frame, Pad, Setup, Simulation};
use rollgas_webrtc::{Room, RoomOptions};

const END: Frame = Frame(600);

fn main() -> ExitCode {
    let Err(error) = play() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::FAILURE
}

fn play() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let (Some(server), Some(name)) = (arguments.next(), arguments.next()) else {
        return Err("usage: peer SERVER ROOM [ICE_SERVER...]".into());
    };
    let catalog = Catalog::parse_for::<()>(&rollgas_games::files("duel").ok_or("no such game")?)?;
    let (punch, tick) =
        (catalog.id("Light")?, Duration::from_secs(1) / catalog.ticks_per_second().0);

    let mut room =
        Room::open(arguments.fold(RoomOptions::new(server, name), RoomOptions::ice_server))?;
    println!("waiting for the other player");
    let session = loop {
        match room.poll()? {
            Some(session) => break session,
            None => sleep(tick),
        }
    };

    let mut sim = Simulation::new(catalog, Setup::players(2).seed(room.seed().unwrap_or(0)))?;
    let mut netplay = Netplay::new(&sim, session, room)?.until(|sim| sim.frame() >= END);
    let seat = netplay.local_players()[0].0;
    println!("player {seat}");
    let mut due = Instant::now();
    while !netplay.is_finished() {
        let forward = Pad::default().keys(seat == 1, seat == 0, false, false);
        let pad = if netplay.input_frame().0 % 30 < 3 { forward.holding(punch) } else { forward };
        for event in netplay.advance(&mut sim, &[pad.into()])? {
            if let Event::Desync { .. } | Event::Disconnected { .. } = event {
                return Err(format!("{event:?}").into());
            }
        }
        due = (due + tick).max(Instant::now());
        sleep(due.saturating_duration_since(Instant::now()));
    }
    println!("frame {}\nchecksum {}", sim.frame(), sim.checksum());
    Ok(())
}
