//! A session of the game's own, under mispredictions and with a game that is not deterministic.

use std::collections::VecDeque;
use std::error::Error;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::ggrs::{self, DesyncDetection, GgrsEvent, PlayerType, SessionBuilder};
use bevy_ggrs::{
    GgrsPlugin, LocalInputs, LocalPlayers, ReadInputs, RollbackFrameCount, Session,
    SyncTestMismatch,
};
use rollgas::ledger::{Change, Notice};
use rollgas::netplay::{GgrsConfig, GgrsInput};
use rollgas::{Catalog, Frame, Game, Input, Output, Pad, Setup, Simulation};
use rollgas_bevy::{Match, RollgasPlugin, Shown};

type Config = GgrsConfig<(), usize>;

const PATIENT: Duration = Duration::from_secs(600);

const RULES: &str = r#"
tags = ["Cue.Shot"]
game = { buttons = ["Fire"], player = "Gunner" }
attributes.Heat = { base = 0 }
actors.Gunner.ability_sets = ["Gun"]
ability_sets.Gun.abilities = [{ ability = "Fire", input = "Fire" }]
abilities.Fire = { policy = "while_held", cooldown = 5, on_activate = [{ apply = "Warm" }] }
effects.Warm = { modifiers = [{ attribute = "Heat", value = "random(1, 9)" }], cues = ["Cue.Shot"] }
"#;

fn simulation<G: Game>(players: u8) -> Simulation<G> {
    Simulation::with_game(Catalog::parse(RULES).unwrap(), Setup::players(players)).unwrap()
}

/// Bursts that end just before a shot, which the other peer will have predicted; then quiet.
fn input(catalog: &Catalog, frame: u32, player: usize) -> Input {
    let fires = (1..200).contains(&frame) && (frame + 7 * player as u32) % 30 < 9;
    if fires { Pad::default().holding(catalog.id("Fire").unwrap()) } else { Pad::default() }.into()
}

#[derive(Resource, Default)]
struct Seen {
    notices: Vec<Notice>,
    mismatches: u32,
}

fn app<G: Game<Input = ()>>(session: Session<Config>) -> App {
    let read_inputs = |mut commands: Commands,
                       players: Res<LocalPlayers>,
                       game: Res<Match<G>>,
                       frame: Res<RollbackFrameCount>| {
        let input =
            |&player| (player, GgrsInput(input(game.catalog(), frame.0 as u32 + 1, player)));
        commands.insert_resource(LocalInputs::<Config>(players.0.iter().map(input).collect()));
    };
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GgrsPlugin::<Config>::default()))
        .add_plugins(RollgasPlugin::<Config, G>::default())
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 60))
        .init_resource::<Seen>()
        .add_systems(ReadInputs, read_inputs)
        .add_systems(Update, |mut shown: MessageReader<Shown>, mut seen: ResMut<Seen>| {
            seen.notices.extend(shown.read().map(|it| it.0));
        })
        .add_observer(|_: On<SyncTestMismatch>, mut seen: ResMut<Seen>| seen.mismatches += 1);
    // Menus come before a match.
    (0..3).for_each(|_| app.update());
    app.insert_resource(Match::new(simulation::<G>(2), &session).unwrap()).insert_resource(session);
    app
}

/// Messages in flight to each address, with the tick on which they arrive.
#[derive(Default)]
struct Wire {
    tick: u32,
    flying: [VecDeque<(u32, ggrs::Message)>; 2],
}

struct Socket(usize, Arc<Mutex<Wire>>);

impl ggrs::NonBlockingSocket<usize> for Socket {
    fn send_to(&mut self, message: &ggrs::Message, &to: &usize) {
        let mut wire = self.1.lock().unwrap();
        let arrives = wire.tick + 5;
        wire.flying[to].push_back((arrives, message.clone()));
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, ggrs::Message)> {
        let Wire { tick, flying } = &mut *self.1.lock().unwrap();
        let arrived = flying[self.0].partition_point(|(arrives, _)| arrives <= tick);
        flying[self.0].drain(..arrived).map(|(_, message)| (1 - self.0, message)).collect()
    }
}

#[test]
fn peers_that_mispredict_end_where_a_straight_run_does_and_confirm_its_cues() {
    let wire = Arc::new(Mutex::new(Wire::default()));
    let mut peers = [0, 1].map(|me| {
        let session = SessionBuilder::<Config>::new()
            .with_input_delay(1)
            .with_desync_detection_mode(DesyncDetection::On { interval: 1 })
            .with_disconnect_timeout(PATIENT)
            .add_player(PlayerType::Local, me)
            .and_then(|it| it.add_player(PlayerType::Remote(1 - me), 1 - me))
            .and_then(|it| it.start_p2p_session(Socket(me, wire.clone())));
        app::<()>(Session::P2P(session.unwrap()))
    });
    // GGRS resends on real time, so a fast machine spends more ticks on the same stall.
    let is_behind = |peer: &App| peer.world().resource::<Match>().unconfirmed() <= Frame(220);
    while peers.iter().any(is_behind) {
        assert!(wire.lock().unwrap().tick < 100_000, "the peers are stuck");
        wire.lock().unwrap().tick += 1;
        peers.iter_mut().for_each(App::update);
    }

    for peer in &mut peers {
        let game = peer.world().resource::<Match>();
        let (mut straight, mut cues) = (simulation::<()>(2), Vec::new());
        for frame in 0..game.frame().0 {
            straight.step(&[0, 1].map(|player| input(game.catalog(), frame, player)));
            let raised = straight.outputs().iter().filter(|it| matches!(it, Output::Cue(_)));
            cues.extend(raised.map(|&cue| (Frame(frame), cue)));
        }
        assert_eq!(game.checksum(), straight.checksum());

        let notices = &peer.world().resource::<Seen>().notices;
        let that = |change: fn(Change) -> bool| notices.iter().filter(move |it| change(it.change));
        let confirmed = that(|it| it == Change::Confirmed).map(|it| (it.frame, it.output));
        assert_eq!(confirmed.collect::<Vec<_>>(), cues);
        let cancelled = that(|it| it == Change::Cancelled).count();
        assert!(cancelled > 0, "nothing was mispredicted");
        assert_eq!(that(|it| matches!(it, Change::Started { .. })).count(), cues.len() + cancelled);

        let mut session = peer.world_mut().resource_mut::<Session<Config>>();
        let Session::P2P(session) = &mut *session else { unreachable!() };
        assert!(!session.events().any(|it| matches!(it, GgrsEvent::DesyncDetected { .. })));
    }
}

/// Keeps a count outside the state, which a rollback does not undo.
struct Leaky(AtomicU32);

impl Game for Leaky {
    type State = u32;
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self(AtomicU32::new(0)))
    }

    fn after(&self, world: &mut rollgas::World<'_, Self>) {
        *world.state_mut() = self.0.fetch_add(1, Ordering::Relaxed);
    }
}

fn sync_test() -> Session<Config> {
    Session::SyncTest(
        SessionBuilder::new().with_check_distance(7).start_synctest_session().unwrap(),
    )
}

#[test]
fn a_sync_test_fails_only_the_game_that_is_not_deterministic() {
    let mismatches = |mut app: App| {
        (0..60).for_each(|_| app.update());
        app.world().resource::<Seen>().mismatches
    };
    assert_eq!(mismatches(app::<()>(sync_test())), 0);
    assert!(mismatches(app::<Leaky>(sync_test())) > 0);
}

#[test]
fn a_session_of_other_players_is_refused() {
    let error = Match::new(simulation::<()>(3), &sync_test()).err().unwrap();
    assert_eq!(error.to_string(), "the session has 2 players, and the set-up 3");
}

#[test]
fn a_spectator_and_its_host_play_the_same_frames() {
    let wire = Arc::new(Mutex::new(Wire::default()));
    let host = SessionBuilder::<Config>::new()
        .add_player(PlayerType::Local, 0)
        .and_then(|it| it.add_player(PlayerType::Local, 1))
        .and_then(|it| it.add_player(PlayerType::Spectator(1), 2))
        .and_then(|it| {
            it.with_disconnect_timeout(PATIENT).start_p2p_session(Socket(0, wire.clone()))
        });
    let watching = SessionBuilder::<Config>::new()
        .with_disconnect_timeout(PATIENT)
        .start_spectator_session(0, Socket(1, wire.clone()));
    let mut apps = [Session::P2P(host.unwrap()), Session::Spectator(watching)].map(app::<()>);
    while apps[1].world().resource::<Match>().unconfirmed() < Frame(40) {
        assert!(wire.lock().unwrap().tick < 100_000, "the spectator is stuck");
        wire.lock().unwrap().tick += 1;
        apps.iter_mut().for_each(App::update);
    }
    let (game, mut straight) = (apps[1].world().resource::<Match>(), simulation::<()>(2));
    // The script reads a frame ahead, for an input delay that this host does not have.
    for frame in 0..game.frame().0 {
        straight.step(&[0, 1].map(|player| input(game.catalog(), frame + 1, player)));
    }
    assert_eq!(game.checksum(), straight.checksum());
}
