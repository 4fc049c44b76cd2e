//! Apps that play the sample's rules from a script, and keep every message.

use std::hash::Hash;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::{
    GgrsPlugin, LocalInputs, LocalPlayers, ReadInputs, RollbackFrameCount, SyncTestMismatch,
};
use rollgas::ledger::Notice;
use rollgas::netplay::{Conditions, Event, GgrsConfig, GgrsInput, Seat, Session, SimulatedNetwork};
use rollgas::{Catalog, Frame, Pad, Setup, Simulation};
use rollgas_bevy::{Match, NetEvent, NetFailed, RollgasPlugin, Shown};

pub type Config = GgrsConfig<(), u8>;

pub const RULES: &str = include_str!("../../sample/src/rules.toml");
pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub fn simulation(rules: &str, seed: u64) -> Simulation {
    Simulation::new(Catalog::parse(rules).unwrap(), Setup::players(2).seed(seed)).unwrap()
}

/// Player 0 walks over to where player 1 spawns, and punches. Player 1 twitches, from frame 0 on,
/// so that the other peer keeps mispredicting.
pub fn pad(catalog: &Catalog, frame: u32, player: usize) -> Pad {
    match player {
        0 if frame < 45 => Pad::default().stick(0, 127),
        0 if frame < 100 => Pad::default().stick(127, 0),
        0 if frame % 30 < 3 => Pad::default().holding(catalog.id("Punch").unwrap()),
        0 => Pad::default(),
        _ => Pad::default().stick(0, [40, 0, -40, 0][frame as usize / 3 % 4]),
    }
}

/// Plays the script with no session, up to `end`.
pub fn straight(mut sim: Simulation, end: Frame) -> Simulation {
    while sim.frame() < end {
        let inputs = [0, 1].map(|player| pad(sim.catalog(), sim.frame().0, player).into());
        sim.step(&inputs);
    }
    sim
}

#[derive(Resource, Default)]
pub struct Seen {
    pub notices: Vec<Notice>,
    pub events: Vec<Event>,
    pub failures: Vec<String>,
}

pub fn app_for<A: Clone + Eq + Hash + std::fmt::Debug + Send + Sync + 'static>() -> App {
    let read_inputs = |mut commands: Commands, players: Res<LocalPlayers>, game: If<Res<Match>>| {
        let input = |&it| (it, GgrsInput(pad(game.catalog(), game.frame().0, it).into()));
        let inputs = players.0.iter().map(input).collect();
        commands.insert_resource(LocalInputs::<GgrsConfig<(), A>>(inputs));
    };
    let keep = |mut shown: MessageReader<Shown>,
                mut events: MessageReader<NetEvent>,
                mut failures: MessageReader<NetFailed>,
                mut seen: ResMut<Seen>| {
        seen.notices.extend(shown.read().map(|it| it.0));
        seen.events.extend(events.read().map(|it| it.0));
        seen.failures.extend(failures.read().map(|it| it.to_string()));
    };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GgrsPlugin::<GgrsConfig<(), A>>::default()))
        .add_plugins(RollgasPlugin::<GgrsConfig<(), A>>::default())
        .insert_resource(TimeUpdateStrategy::ManualDuration(TICK))
        .init_resource::<Seen>()
        .add_systems(ReadInputs, read_inputs)
        .add_systems(Update, keep)
        .add_observer(|it: On<SyncTestMismatch>| panic!("{:?}", it.event()));
    app.update();
    app
}

pub fn app() -> App {
    app_for::<u8>()
}

pub fn game(app: &App) -> &Match {
    app.world().resource()
}

pub fn seen(app: &App) -> &Seen {
    app.world().resource()
}

/// Checks that the app's newest final state is that of the script with no session, and that
/// bevy_ggrs counts the same frames.
#[track_caller]
pub fn assert_straight(app: &App, start: Simulation) {
    let (game, origin) = (game(app), start.frame());
    assert_eq!(seen(app).failures, [""; 0]);
    let last = game.driver().confirmed_frame(Frame(game.unconfirmed().0 - 1)).unwrap();
    assert_eq!(last.checksum, straight(start, game.unconfirmed()).checksum());
    assert_eq!(app.world().resource::<RollbackFrameCount>().0 as u32, game.frame().0 - origin.0);
}

pub fn seats(me: u8) -> Session<u8> {
    Session::players([0, 1].map(|it| if it == me { Seat::Local } else { Seat::Remote(it) }))
}

pub fn bad_network() -> SimulatedNetwork {
    let link = Conditions::default().latency(TICK * 4).jitter(TICK).loss_percent(5);
    SimulatedNetwork::new(link, 1)
}

pub fn peer(network: &SimulatedNetwork, me: u8, sim: Simulation, session: Session<u8>) -> App {
    let mut app = app();
    app.insert_resource(Match::online(sim, session, network.transport(me)).unwrap());
    app
}

pub fn peers(network: &SimulatedNetwork) -> [App; 2] {
    [0, 1].map(|me| peer(network, me, simulation(RULES, 7), seats(me)))
}

/// Updates the apps until each is `done`.
#[track_caller]
pub fn run(network: &SimulatedNetwork, apps: &mut [App], done: impl Fn(&App) -> bool) {
    for _ in 0..5000 {
        if apps.iter().all(&done) {
            return;
        }
        apps.iter_mut().for_each(App::update);
        network.advance(TICK);
    }
    let states = apps.iter().map(|it| (game(it).frame(), &seen(it).events, &seen(it).failures));
    panic!("the apps are stuck: {:?}", states.collect::<Vec<_>>());
}

pub fn is_past(frame: u32) -> impl Fn(&App) -> bool {
    move |app| game(app).unconfirmed() > Frame(frame)
}
