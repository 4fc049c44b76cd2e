//! The sample's network code, over UDP on loopback.

#[path = "../../sample/src/net.rs"]
mod net;

use std::net::{SocketAddr, UdpSocket};

use bevy::prelude::*;

use self::net::Status;
use crate::harness::*;

fn run_until(apps: &mut [App], status: &str) {
    let says = |app: &App| app.world().resource::<Status>().0.contains(status);
    for _ in 0..20_000 {
        if apps.iter().all(says) {
            return;
        }
        apps.iter_mut().for_each(App::update);
        std::thread::sleep(TICK / 16);
    }
    panic!("`{status}` was never shown: {:?}", seen(&apps[0]).events);
}

#[test]
fn two_samples_connect_finish_a_match_and_part() {
    let free = [0, 1].map(|_| UdpSocket::bind("127.0.0.1:0").unwrap());
    let addresses = free.map(|it| it.local_addr().unwrap());
    let mut apps = [0, 1].map(|me| {
        let mut app = app_for::<SocketAddr>();
        app.insert_resource(Status(String::new())).add_systems(Update, net::follow_news);
        app.insert_resource(net::online(me, addresses).unwrap());
        app
    });
    run_until(&mut apps, "Fight!");
    run_until(&mut apps, "Game over: team 0");
    let [first, second] = apps;
    drop(second);
    run_until(&mut [first], "Player 1 has left");
}
