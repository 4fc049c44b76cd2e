//! Starts and stops bevy_ggrs's session with the match, and avoids the cases in which bevy_ggrs
//! panics.

use std::any::type_name;

use bevy::prelude::*;
use bevy_ggrs::ggrs::{Config, SessionBuilder};
use bevy_ggrs::{
    ConfirmedFrameCount, GgrsSnapshots, LocalInputs, LocalPlayers, MaxPredictionWindow,
    RollbackFrameCount, RollbackFrameRate, Session,
};
use rollgas::Game;
use rollgas::netplay::NetError;

use crate::game::{Match, SessionSource, Stage};

/// Present while the session is one that the plugin inserted, and so must remove.
#[derive(Resource)]
struct OwnSession;

/// Starts a new match, or ends the session of one that is gone.
pub(crate) fn before_ticks<C: Config, G: Game>(world: &mut World) {
    match stage::<G>(world) {
        Some(Stage::Playing) => {}
        Some(Stage::New(SessionSource::Game)) => start_with_games_session::<C, G>(world, 0),
        Some(Stage::New(_)) => {
            end_session::<C>(world);
            start::<C, G>(world);
        }
        _ if world.contains_resource::<OwnSession>() => end_session::<C>(world),
        _ => {}
    }
}

/// Notices a match that was inserted from one of bevy_ggrs's schedules, with ticks still to run.
pub(crate) fn during_tick<C: Config, G: Game>(world: &mut World) {
    match stage::<G>(world) {
        Some(Stage::New(SessionSource::Game)) => start_with_games_session::<C, G>(world, 1),
        // The match starts on the next update. Until then a sync test would find its checksum wrong.
        Some(Stage::New(_)) => end_session::<C>(world),
        _ => {}
    }
}

fn stage<G: Game>(world: &World) -> Option<&Stage> {
    world.get_resource::<Match<G>>().map(|it| &it.stage)
}

fn end_session<C: Config>(world: &mut World) {
    world.remove_resource::<OwnSession>();
    world.remove_resource::<Session<C>>();
}

/// `due` is the number of frames that a new session has counted by now. If the count is lower, this
/// tick still belongs to the previous session.
fn start_with_games_session<C: Config, G: Game>(world: &mut World, due: i32) {
    match frames_played::<C>(world) {
        Some(played) if played == due => {
            world.remove_resource::<OwnSession>();
            start::<C, G>(world);
        }
        // bevy_ggrs holds its session while `ReadInputs` runs, and then puts it back over any other.
        Some(played) if played > due => {
            end_session::<C>(world);
            world.resource_mut::<Match<G>>().fail(NetError::Ggrs(format!(
                "the session has played {played} frames without this match; \
                 insert the two together, and not from `ReadInputs`"
            )));
        }
        _ => {}
    }
}

fn frames_played<C: Config>(world: &World) -> Option<i32> {
    world.get_resource::<Session<C>>().map(|session| match session {
        Session::SyncTest(it) => it.current_frame(),
        Session::P2P(it) => it.current_frame(),
        Session::Spectator(it) => it.current_frame() + 1,
    })
}

fn start<C: Config, G: Game>(world: &mut World) {
    let mut game = world.resource_mut::<Match<G>>();
    let Stage::New(source) = std::mem::replace(&mut game.stage, Stage::Playing) else { return };
    let rate = game.catalog().ticks_per_second().0;
    match session_from::<C>(source, game.setup().player_count()) {
        Ok(None) => {}
        Ok(Some(session)) => {
            world.insert_resource(session);
            world.insert_resource(OwnSession);
            world.insert_resource(RollbackFrameRate(rate as usize));
        }
        Err(why) => return game.fail(NetError::Ggrs(why)),
    }
    // bevy_ggrs resets these only on a tick with no session. With the last match's counts, it
    // would file its snapshots under the wrong frames and panic at the first rollback.
    world.insert_resource(RollbackFrameCount(0));
    world.insert_resource(ConfirmedFrameCount(-1));
}

fn session_from<C: Config>(
    source: SessionSource,
    players: u8,
) -> Result<Option<Session<C>>, String> {
    match source {
        SessionSource::Game => Ok(None),
        // A sync test of no distance never saves or rolls back.
        SessionSource::Offline => SessionBuilder::new()
            .with_num_players(players.into())
            .and_then(|it| it.with_check_distance(0).start_synctest_session())
            .map(|it| Some(Session::SyncTest(it)))
            .map_err(|error| error.to_string()),
        SessionSource::Online(session) => session.downcast().map(|it| Some(*it)).map_err(|_| {
            let found = type_name::<C>();
            format!(
                "`Match::online` needs `rollgas::netplay::GgrsConfig` of its game and its \
                 transport's address, and the plugin has `{found}`"
            )
        }),
    }
}

/// Gives the local players neutral input unless the game gives another. bevy_ggrs panics on a tick
/// with none, as when a system that needs the match has just lost it.
pub(crate) fn default_inputs<C: Config>(world: &mut World) {
    if !world.contains_resource::<LocalInputs<C>>() {
        let neutral = world.resource::<LocalPlayers>().0.iter().map(|&it| (it, default()));
        world.insert_resource(LocalInputs::<C>(neutral.collect()));
    }
}

/// bevy_ggrs keeps as many snapshots as its window has frames, which is one too few for a rollback
/// to frame 0. With no window to read it keeps its default of 60, less those that are confirmed.
pub(crate) fn hide_window<C: Config>(world: &mut World) {
    let window = match world.get_resource::<Session<C>>() {
        Some(Session::P2P(it)) => it.max_prediction(),
        Some(Session::SyncTest(it)) => it.max_prediction(),
        _ => 0,
    };
    if window < GgrsSnapshots::<()>::default().depth()
        && let Some(window) = world.remove_resource::<MaxPredictionWindow>()
    {
        world.insert_resource(HiddenWindow(window));
    }
}

pub(crate) fn restore_window(world: &mut World) {
    if let Some(HiddenWindow(window)) = world.remove_resource() {
        world.insert_resource(window);
    }
}

#[derive(Resource)]
struct HiddenWindow(MaxPredictionWindow);
