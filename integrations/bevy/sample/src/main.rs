//! Two fighters. The arrow keys walk, and the space bar punches.

mod draw;
mod net;

use bevy::prelude::*;
use rollgas::Pad;
use rollgas::netplay::{GgrsConfig, GgrsInput};
use rollgas_bevy::bevy_ggrs::{GgrsPlugin, LocalInputs, LocalPlayers, ReadInputs};
use rollgas_bevy::{Match, RollgasPlugin};

use self::net::Status;

const USAGE: &str = "give no arguments to play offline, or your player (0 or 1) and both addresses";

fn main() -> Result<AppExit> {
    let (game, status) = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => (Match::offline(net::simulation()?), "Practice"),
        [me, first, second] if me == "0" || me == "1" => {
            (net::online(me.parse()?, [first.parse()?, second.parse()?])?, "Connecting")
        }
        _ => return Err(USAGE.into()),
    };
    let mut app = App::new();
    app.add_plugins(DefaultPlugins)
        .add_plugins((GgrsPlugin::<GgrsConfig>::default(), RollgasPlugin::<GgrsConfig>::default()))
        .insert_resource(game)
        .add_systems(ReadInputs, read_inputs);
    app.insert_resource(Status(status.to_owned()))
        .add_plugins(draw::plugin)
        .add_systems(Update, net::follow_news);
    Ok(app.run())
}

fn read_inputs(
    mut commands: Commands,
    keys: Res<ButtonInput<KeyCode>>,
    players: Res<LocalPlayers>,
    game: If<Res<Match>>,
) -> Result {
    let [left, right, down, up] =
        [KeyCode::ArrowLeft, KeyCode::ArrowRight, KeyCode::ArrowDown, KeyCode::ArrowUp]
            .map(|key| keys.pressed(key));
    let mut pad = Pad::default().keys(left, right, down, up);
    pad.buttons.set(game.catalog().id("Punch")?, keys.pressed(KeyCode::Space));
    // The keyboard is the first local player's. Any others stand still.
    let pads = [pad].into_iter().chain(std::iter::repeat(Pad::default()));
    let inputs = players.0.iter().zip(pads).map(|(&player, pad)| (player, GgrsInput(pad.into())));
    commands.insert_resource(LocalInputs::<GgrsConfig>(inputs.collect()));
    Ok(())
}
