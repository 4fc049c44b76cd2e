//! Two fighters in a Bevy app with no window, under a sync test that rolls back on every frame.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use bevy_ggrs::ggrs::SessionBuilder;
use bevy_ggrs::{
    GgrsPlugin, LocalInputs, LocalPlayers, ReadInputs, RollbackFrameRate, Session, SyncTestMismatch,
};
use rollgas::ledger::Change;
use rollgas::netplay::{GgrsConfig as Config, GgrsInput};
use rollgas::{ActorId, ButtonId, Catalog, Frame, Pad, Player, Setup, Simulation};
use rollgas_bevy::{Match, RollgasPlugin, Shown};

const RULES: &str = r#"
tags = ["Cue.Hit"]
game = { buttons = ["Punch"], player = "Fighter" }
attributes.Health = { base = 100 }
actors.Fighter = { body = { speed = 6 }, ability_sets = ["Moves"] }
ability_sets.Moves.abilities = [{ ability = "Punch", input = "Punch" }]
abilities.Punch = { policy = "while_held", cooldown = 60, timeline = "Punch" }
effects.Bruise = { modifiers = [{ attribute = "Health", value = -8 }], cues = ["Cue.Hit"] }

[[timelines.Punch.sections]]
name = "Jab"
length = 12
hits = [{ frames = [4, 5], box = { offset = [1.5, 1, 0], size = [2, 1, 1] }, apply = "Bruise" }]

[modes.Bout]
fixed_spawns = true
spawn_points = [{ position = [-1, 0, 3], facing = 0 }, { position = [1, 0, 3], facing = 180 }]
"#;

/// What is drawn for an actor. It follows the match, so it is not rolled back itself.
#[derive(Component)]
struct Model(ActorId);

#[derive(Resource)]
struct Punch(ButtonId);

#[derive(Resource, Default)]
struct Sounds(u32);

fn read_inputs(mut commands: Commands, players: Res<LocalPlayers>, punch: Res<Punch>) {
    // A game reads its gamepads here. The first player holds the button, and the other waits.
    let pad = |player| if player == 0 { Pad::default().holding(punch.0) } else { Pad::default() };
    let inputs = players.0.iter().map(|&player| (player, GgrsInput(pad(player).into())));
    commands.insert_resource(LocalInputs::<Config>(inputs.collect()));
}

fn spawn_models(mut commands: Commands, game: Res<Match>) {
    for actor in game.view().players() {
        commands.spawn((Model(actor.id()), Transform::default()));
    }
}

fn place_models(game: Res<Match>, mut models: Query<(&Model, &mut Transform)>) {
    for (model, mut transform) in &mut models {
        if let Some(body) = game.view().actor(model.0).and_then(|actor| actor.body()) {
            *transform = rollgas_bevy::transform(&body);
        }
    }
}

fn play_sounds(mut shown: MessageReader<Shown>, mut sounds: ResMut<Sounds>) {
    for notice in shown.read() {
        if let Change::Started { .. } = notice.change {
            sounds.0 += 1;
        }
    }
}

fn main() -> Result {
    let catalog = Catalog::parse(RULES)?;
    let (punch, health) = (catalog.id("Punch")?, catalog.id("Health")?);
    let rate = catalog.ticks_per_second().0;
    let builder = SessionBuilder::<Config>::new().with_check_distance(7);
    let session = Session::SyncTest(builder.start_synctest_session()?);
    let game = Match::new(Simulation::new(catalog, Setup::players(2))?, &session)?;

    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GgrsPlugin::<Config>::default()))
        .add_plugins(RollgasPlugin::<Config>::default())
        .insert_resource(RollbackFrameRate(rate as usize))
        .insert_resource(session)
        .insert_resource(game)
        .insert_resource(Punch(punch))
        .init_resource::<Sounds>()
        .add_systems(Startup, spawn_models)
        .add_systems(ReadInputs, read_inputs)
        .add_systems(Update, (place_models, play_sounds))
        .add_observer(|mismatch: On<SyncTestMismatch>| panic!("{:?}", mismatch.event()));

    // With a window this would be `app.run()`.
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / rate));
    while app.world().resource::<Match>().frame() < Frame(600) {
        app.update();
    }

    // A punch a second for ten seconds, each heard once though each frame ran eight times.
    let world = app.world_mut();
    let mut places: Vec<_> =
        world.query::<&Transform>().iter(world).map(|it| it.translation).collect();
    places.sort_by(|a, b| a.x.total_cmp(&b.x));
    let (game, sounds) = (world.resource::<Match>(), world.resource::<Sounds>().0);
    let left = game.view().player(Player(1)).ok_or("no second player")?.attribute(health);
    println!("600 frames in sync: {sounds} sounds, {left} health, checksum {}", game.checksum());
    assert_eq!((sounds, left), (10, (100 - 10 * 8).into()));
    assert_eq!(places, [Vec3::new(-1.0, 0.0, -3.0), Vec3::new(1.0, 0.0, -3.0)]);
    Ok(())
}
