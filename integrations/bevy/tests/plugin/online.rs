//! `Match::online`: the handshake, the guards and their messages.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::{GgrsSchedule, RollbackApp};
use rollgas::ledger::Change;
use rollgas::netplay::{
    Conditions, Ending, Event, Netplay, Seat, Session, SimulatedNetwork, SimulatedTransport,
    Transport,
};
use rollgas::{Frame, Frames, MatchResult, Player, Team};
use rollgas_bevy::{Match, RollgasStep};

use crate::harness::*;

fn has(is_it: impl Fn(&Event) -> bool) -> impl Fn(&App) -> bool {
    move |app| seen(app).events.iter().any(&is_it)
}

fn has_failed(app: &App) -> bool {
    !seen(app).failures.is_empty()
}

#[derive(Resource, Clone, Default)]
struct Steps(u32);

#[test]
fn peers_on_a_bad_link_play_through_two_knockouts_to_one_result() {
    let network = bad_network();
    let mut apps = peers(&network);
    for app in &mut apps {
        let count = |mut steps: ResMut<Steps>| steps.0 += 1;
        app.init_resource::<Steps>().rollback_resource_with_clone::<Steps>();
        app.add_systems(GgrsSchedule, count.after(RollgasStep));
    }
    run(&network, &mut apps, has(|it| matches!(it, Event::Decided { .. })));
    assert!(game(&apps[0]).driver().stats().rollbacks() > 20);
    for app in &apps {
        assert_straight(app, simulation(RULES, 7));
        let [Event::Connected, Event::Decided { result, .. }] = seen(app).events[..] else {
            panic!("{:?}", seen(app).events)
        };
        assert_eq!(result, MatchResult::Won(Team(0)));
        // Two lives of 100 health, at 25 a punch.
        let hits = seen(app).notices.iter().filter(|it| it.change == Change::Confirmed);
        assert_eq!(hits.filter(|it| matches!(it.output, rollgas::Output::Cue(_))).count(), 8);
        assert_eq!(app.world().resource::<Steps>().0, game(app).frame().0);
    }
}

#[test]
fn other_rules_or_another_seed_are_refused_by_name() {
    let version = |it| RULES.replace("[game]", &format!("[game]\nversion = \"{it}\""));
    let patched = version("1.3").replace("-25", "-26");
    for (rules, seed, words) in [
        (&patched, 7, "the rules are version 1.2 here and version 1.3 there"),
        (&version("1.2"), 8, "the seed is 7 here and 8 there"),
    ] {
        let network = bad_network();
        let mut apps = [
            peer(&network, 0, simulation(&version("1.2"), 7), seats(0)),
            peer(&network, 1, simulation(rules, seed), seats(1)),
        ];
        run(&network, &mut apps, has_failed);
        (0..20).for_each(|_| apps[0].update());
        assert_eq!(seen(&apps[0]).failures, [format!("cannot play with 1: {words}")]);
        for game in apps.iter().map(game) {
            assert!(game.is_stopped() && game.frame() == Frame(0));
        }
    }
}

#[test]
fn a_peer_with_another_lobby_key_gets_no_answer() {
    let network = bad_network();
    let mut apps = [0, 1].map(|me| {
        let session = seats(me).lobby_key([me; 32]).handshake_timeout(Duration::from_secs(2));
        peer(&network, me, simulation(RULES, 7), session)
    });
    run(&network, &mut apps, has_failed);
    assert!(seen(&apps[0]).failures[0].contains("answer"), "{:?}", seen(&apps[0]).failures);
    assert_eq!(seen(&apps[0]).events, []);
}

/// Keeps a copy of what it sends, and sends each datagram again cut short and with a bit changed.
struct Noisy(SimulatedTransport, Arc<Mutex<Vec<u8>>>);

impl Transport for Noisy {
    type Address = u8;

    fn send(&mut self, to: &u8, datagram: &[u8]) -> std::io::Result<()> {
        self.1.lock().unwrap().extend(datagram);
        let mut changed = datagram.to_vec();
        changed.last_mut().into_iter().for_each(|it| *it ^= 1);
        let copies = [datagram, &datagram[..datagram.len() / 2], &changed];
        copies.into_iter().try_for_each(|it| self.0.send(to, it))
    }

    fn receive(&mut self, buffer: &mut [u8]) -> std::io::Result<Option<(u8, usize)>> {
        self.0.receive(buffer)
    }

    fn now(&self) -> Option<Duration> {
        self.0.now()
    }
}

#[test]
fn a_command_crosses_encrypted_and_damaged_datagrams_change_nothing() {
    let rules =
        format!("{RULES}\n[commands.Surrender]\nactions = [{{ add_score = true, amount = 1 }}]");
    let (network, wire) = (SimulatedNetwork::new(Conditions::default(), 1), Arc::default());
    let mut apps = [peer(&network, 0, simulation(&rules, 7), seats(0)), app()];
    let noisy = Noisy(network.transport(1), Arc::clone(&wire));
    apps[1].insert_resource(Match::online(simulation(&rules, 7), seats(1), noisy).unwrap());
    run(&network, &mut apps, is_past(10));

    let mut sender = apps[1].world_mut().resource_mut::<Match>();
    let refusal = sender.command(Player(0), "Surrender".parse().unwrap()).unwrap_err();
    assert!(refusal.to_string().contains("player 0 is not at this peer"));
    sender.command(Player(1), "Surrender".parse().unwrap()).unwrap();
    run(&network, &mut apps, is_past(60));
    for app in &apps {
        assert!(game(app).view().scores().eq([(Team(0), 0), (Team(1), 1)]));
        assert_eq!(seen(app).events, [Event::Connected]);
    }
    assert!(!wire.lock().unwrap().windows(9).any(|it| it == b"Surrender"));
}

#[test]
fn a_netplay_peer_can_be_the_opponent_and_its_desync_is_reported() {
    let network = bad_network();
    let mut app = peer(&network, 0, simulation(RULES, 7), seats(0));
    let mut sim = simulation(RULES, 7);
    let mut other =
        Netplay::new(&sim, seats(1), network.transport(1)).unwrap().with_fault(|world| {
            if world.frame() == Frame(50) {
                let actor = world.view().player(Player(1)).unwrap().id();
                world.random(actor, |stream| stream.next_u32());
            }
        });
    for _ in 0..200 {
        app.update();
        let input = pad(sim.catalog(), other.input_frame().0, 1).into();
        other.advance(&mut sim, &[input]).unwrap();
        network.advance(TICK);
    }
    let events = &seen(&app).events;
    let is_desync = |it: &&Event| matches!(it, Event::Desync { .. });
    let desyncs: Vec<_> = events.iter().filter(is_desync).collect();
    assert!(
        matches!(desyncs[..], [Event::Desync { player: Some(Player(1)), frame: Frame(50), .. }]),
        "{events:?}"
    );
}

#[test]
fn removing_a_match_says_goodbye_and_the_other_peer_plays_on() {
    let network = SimulatedNetwork::new(Conditions::default(), 1);
    let mut apps = peers(&network);
    run(&network, &mut apps, is_past(30));
    apps[1].world_mut().remove_resource::<Match>();
    let asked = network.now();
    run(&network, &mut apps[..1], is_past(90));
    assert!(has(|it| matches!(it, Event::Disconnected { player: Player(1), .. }))(&apps[0]));
    assert!(network.now() - asked < Duration::from_secs(2), "that took a timeout");
    assert!(game(&apps[0]).view().input(Player(1)).unwrap().pad.is_disconnected());
    apps[1].update();
    assert!(!apps[1].world().contains_resource::<bevy_ggrs::Session<Config>>());
}

#[test]
fn a_peer_that_was_dropped_goes_back_to_its_last_final_frame() {
    let network = bad_network();
    let impatient = seats(0).play_on_after(Duration::from_secs(1));
    let mut apps = [(0, impatient), (1, seats(1))]
        .map(|(me, session)| peer(&network, me, simulation(RULES, 7), session));
    run(&network, &mut apps, is_past(30));
    network.set_route(1, 0, Conditions::default().loss_percent(100));
    run(
        &network,
        &mut apps,
        has(|it| matches!(it, Event::Disconnected { .. } | Event::Abandoned { .. })),
    );
    assert!(has(|it| matches!(it, Event::Interrupted { .. }))(&apps[0]));
    assert!(has(|it| matches!(it, Event::Abandoned { ending: Ending::Dropped, .. }))(&apps[1]));
    (0..20).for_each(|_| apps[1].update());
    let dropped = game(&apps[1]);
    assert!(dropped.is_stopped() && dropped.frame() == dropped.unconfirmed());
    assert_eq!(seen(&apps[1]).failures, [""; 0]);
}

#[test]
fn frame_0_can_be_corrected_a_whole_window_late() {
    for window in [1, 8, 32] {
        let network = SimulatedNetwork::new(Conditions::default().latency(TICK * 40), 1);
        let mut apps = [0, 1].map(|me| {
            peer(&network, me, simulation(RULES, 7), seats(me).max_prediction(Frames(window)))
        });
        run(&network, &mut apps, is_past(3));
        let depths = game(&apps[0]).driver().stats().depths();
        assert_eq!(depths.len() - 1, window as usize, "{depths:?}");
        apps.iter().for_each(|it| assert_straight(it, simulation(RULES, 7)));
    }
}

#[test]
fn slow_updates_and_lockstep_lose_no_frame() {
    for session in [seats, |me| seats(me).lockstep()] {
        let network = SimulatedNetwork::new(Conditions::default(), 1);
        let mut apps = [0, 1].map(|me| peer(&network, me, simulation(RULES, 7), session(me)));
        apps[0].insert_resource(TimeUpdateStrategy::ManualDuration(TICK * 14));
        run(&network, &mut apps, is_past(150));
        for app in &apps {
            assert_straight(app, simulation(RULES, 7));
            assert_eq!(seen(app).events, [Event::Connected]);
        }
    }
}

#[test]
fn a_set_up_that_cannot_work_is_an_error() {
    let network = bad_network();
    let start = |session| Match::online(simulation(RULES, 7), session, network.transport(0));
    for (session, words) in [
        (Session::players([Seat::Local, Seat::Empty]), "use a `Netplay`"),
        (Session::watching(1), "use a `Netplay`"),
        (Session::players([Seat::Local, Seat::Remote(1), Seat::Remote(2)]), "seats"),
        (seats(0).max_prediction(Frames(u32::MAX)), "the prediction window"),
        (seats(0).input_delay(Frames(1000)), "the input delay"),
    ] {
        let error = start(session).err().unwrap().to_string();
        assert!(error.contains(words), "{error}");
    }
    let mut app = app_for::<u16>();
    app.insert_resource(start(seats(0)).unwrap()).update();
    assert!(seen(&app).failures[0].contains("GgrsConfig<(), u16>"), "{:?}", seen(&app).failures);
}
