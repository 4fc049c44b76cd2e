//! What the player sees. It follows the match, so none of it is rolled back.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use rollgas::ledger::Change;
use rollgas::{Output, Player};
use rollgas_bevy::{Match, Shown};

use crate::net::Status;

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, build_scene)
        .add_systems(Update, (place_fighters, start_sparks, end_sparks, show_status));
}

#[derive(Component)]
struct Fighter(Player);

#[derive(Component)]
struct Spark(Timer);

#[derive(Resource)]
struct SparkModel((Mesh3d, MeshMaterial3d<StandardMaterial>));

fn build_scene(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let mut model =
        |mesh: Mesh, color: Color| (Mesh3d(meshes.add(mesh)), MeshMaterial3d(materials.add(color)));
    // The camera looks along -z, so up on the stick is up the screen.
    let eye = Transform::from_xyz(0.0, 9.0, 10.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((Camera3d::default(), Tonemapping::Reinhard, eye));
    commands.spawn((DirectionalLight::default(), eye));
    commands.spawn(model(Cuboid::new(12.0, 0.02, 8.0).into(), Color::srgb(0.3, 0.35, 0.3)));
    commands
        .insert_resource(SparkModel(model(Sphere::new(0.5).into(), Color::srgb(1.0, 0.9, 0.2))));
    for (player, color) in [(0, Color::srgb(0.9, 0.2, 0.2)), (1, Color::srgb(0.2, 0.4, 0.9))] {
        let trunk =
            (model(Capsule3d::new(0.4, 1.0).into(), color), Transform::from_xyz(0.0, 0.9, 0.0));
        let arm =
            (model(Cuboid::new(0.8, 0.2, 0.2).into(), color), Transform::from_xyz(0.6, 1.2, 0.0));
        let fighter = (Fighter(Player(player)), Transform::default(), Visibility::Hidden);
        commands.spawn((fighter, children![trunk, arm]));
    }
}

fn place_fighters(
    game: If<Res<Match>>,
    mut fighters: Query<(&Fighter, &mut Transform, &mut Visibility)>,
) {
    for (fighter, mut transform, mut visibility) in &mut fighters {
        let body = game.view().player(fighter.0).and_then(|actor| actor.body());
        *visibility = if body.is_some() { Visibility::Visible } else { Visibility::Hidden };
        if let Some(body) = body {
            *transform = rollgas_bevy::transform(&body);
        }
    }
}

fn start_sparks(mut commands: Commands, mut shown: MessageReader<Shown>, model: Res<SparkModel>) {
    for notice in shown.read() {
        if let (Change::Started { .. }, Output::Cue(cue)) = (notice.change, notice.output)
            && let Some(point) = cue.point
        {
            let place = Transform::from_translation(rollgas_bevy::position(point));
            commands.spawn((
                Spark(Timer::from_seconds(0.2, TimerMode::Once)),
                model.0.clone(),
                place,
            ));
        }
    }
}

fn end_sparks(mut commands: Commands, time: Res<Time>, mut sparks: Query<(Entity, &mut Spark)>) {
    for (entity, mut spark) in &mut sparks {
        if spark.0.tick(time.delta()).is_finished() {
            commands.entity(entity).despawn();
        }
    }
}

fn show_status(
    game: If<Res<Match>>,
    status: Res<Status>,
    mut window: Single<&mut Window>,
) -> Result {
    let health = game.catalog().id("Health")?;
    let left: Vec<_> = game.view().players().map(|it| it.attribute(health).to_string()).collect();
    let title = format!("{} | {}", status.0, left.join(" : "));
    if window.title != title {
        window.title = title;
    }
    Ok(())
}
