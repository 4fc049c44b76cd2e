//! Real peers, with a real signalling server. `check` installs the server and runs these.

mod example;
mod ice_servers;
mod matches;
mod refusals;

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rollgas::netplay::Session;
use rollgas_webrtc::{PeerId, Room, RoomError, RoomOptions};

struct Server {
    process: Child,
    url: String,
}

impl Server {
    fn start() -> Self {
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let program = std::env::var_os("MATCHBOX_SERVER").unwrap_or("matchbox_server".into());
        let process = Command::new(program).arg(address.to_string()).stdout(Stdio::null()).spawn();
        let process = process.expect("matchbox_server is on the path, or in $MATCHBOX_SERVER");
        let server = Self { process, url: format!("ws://{address}") };
        wait_for(|| TcpStream::connect(address).ok());
        server
    }

    fn room(&self, name: &str) -> RoomOptions {
        RoomOptions::new(&self.url, name)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

/// Calls `attempt` about once a tick until it gives something.
#[track_caller]
fn wait_for<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(value) = attempt() {
            return value;
        }
        assert!(start.elapsed() < Duration::from_secs(90), "timed out");
        sleep(Duration::from_millis(16));
    }
}

fn open(options: &RoomOptions, count: usize) -> Vec<Room> {
    (0..count).map(|_| Room::open(options.clone()).unwrap()).collect()
}

/// Polls every room until each has a session or an error.
#[track_caller]
fn outcomes(rooms: &mut [Room]) -> Vec<Result<Session<PeerId>, RoomError>> {
    wait_for(|| {
        let polled: Vec<_> = rooms.iter_mut().map(|it| it.poll().transpose()).collect();
        polled.into_iter().collect()
    })
}
