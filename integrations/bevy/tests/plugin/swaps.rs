//! One match in place of another, with no tick between them.

use std::net::{SocketAddr, UdpSocket};

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::ggrs::SessionBuilder;
use bevy_ggrs::{GgrsSchedule, LoadWorld, ReadInputs, SaveWorld, Session};
use rollgas::netplay::{self, Seat, Udp};
use rollgas::{Frame, Simulation};
use rollgas_bevy::{Match, RollgasStep};

use crate::harness::*;

fn insert_sync_test(world: &mut World, sim: Simulation) {
    let builder = SessionBuilder::<Config>::new().with_check_distance(7);
    let session = Session::SyncTest(builder.start_synctest_session().unwrap());
    world.insert_resource(Match::new(sim, &session).unwrap());
    world.insert_resource(session);
}

fn insert_offline(world: &mut World, sim: Simulation) {
    world.insert_resource(Match::offline(sim));
}

type Insert = fn(&mut World, Simulation);

/// The second match goes on from a saved state, so that its frames are not the session's.
fn second() -> Simulation {
    straight(simulation(RULES, 8), Frame(5))
}

/// Plays a first match, and has a system in `schedule` put the second in its place.
fn swap(first: Insert, then: Insert, schedule: impl ScheduleLabel, ticks_per_update: u32) -> App {
    let mut app = app();
    app.insert_resource(TimeUpdateStrategy::ManualDuration(TICK * ticks_per_update));
    let system = move |mut commands: Commands, game: If<Res<Match>>, mut done: Local<bool>| {
        if game.frame() > Frame(20) && !std::mem::replace(&mut *done, true) {
            commands.remove_resource::<Match>();
            commands.queue(move |world: &mut World| then(world, second()));
        }
    };
    app.add_systems(schedule, system.after(RollgasStep));
    first(app.world_mut(), simulation(RULES, 7));
    (0..70 / ticks_per_update).for_each(|_| app.update());
    app
}

#[test]
fn a_match_can_be_replaced_from_any_schedule() {
    let schedules =
        [Update.intern(), GgrsSchedule.intern(), SaveWorld.intern(), LoadWorld.intern()];
    let (sync_test, offline): (Insert, Insert) = (insert_sync_test, insert_offline);
    for ticks in [1, 4] {
        let after_sync_test = schedules
            .into_iter()
            .flat_map(|it| [(sync_test, sync_test, it), (sync_test, offline, it)]);
        for (first, then, schedule) in after_sync_test.chain([
            (offline, sync_test, Update.intern()),
            (offline, sync_test, GgrsSchedule.intern()),
            (offline, offline, Update.intern()),
            (offline, offline, ReadInputs.intern()),
            (sync_test, offline, ReadInputs.intern()),
        ]) {
            println!("{schedule:?}, {ticks} ticks to an update");
            let app = swap(first, then, schedule, ticks);
            assert!(game(&app).frame() > Frame(30));
            assert_straight(&app, second());
        }
    }
}

#[test]
fn a_session_that_bevy_ggrs_overwrote_is_reported() {
    let app = swap(insert_sync_test, insert_sync_test, ReadInputs, 4);
    assert!(seen(&app).failures[0].contains("not from `ReadInputs`"));
    assert_eq!(game(&app).frame(), second().frame());
}

#[test]
fn peers_start_a_rematch_in_one_update_and_need_not_do_so_together() {
    let network = bad_network();
    let mut apps = peers(&network);
    for (seed, wait) in [(8, 0), (9, 2), (10, 90)] {
        run(&network, &mut apps, is_past(40));
        for me in [0, 1] {
            let next = Match::online(simulation(RULES, seed), seats(me), network.transport(me));
            apps[usize::from(me)].insert_resource(next.unwrap());
            for _ in 0..wait {
                apps.iter_mut().for_each(App::update);
                network.advance(TICK);
            }
        }
        run(&network, &mut apps, is_past(40));
        apps.iter().for_each(|it| assert_straight(it, simulation(RULES, seed)));
    }
}

#[test]
fn a_port_is_free_as_soon_as_its_match_is_left_or_removed() {
    let other = UdpSocket::bind("127.0.0.1:0").unwrap();
    let peer = other.local_addr().unwrap();
    let (mut app, mut port) = (app_for::<SocketAddr>(), 0);
    let ends: [fn(&mut World); 3] =
        [|it| it.resource_mut::<Match>().leave(), |it| _ = it.remove_resource::<Match>(), |_| {}];
    for end in ends {
        let udp = Udp::bind(port, &[peer]).unwrap();
        port = udp.local_address().unwrap().port();
        let session = netplay::Session::players([Seat::Local, Seat::Remote(peer)]);
        app.insert_resource(Match::online(simulation(RULES, 7), session, udp).unwrap());
        (0..3).for_each(|_| app.update());
        assert!(Udp::bind(port, &[peer]).is_err());
        end(app.world_mut());
    }
}
