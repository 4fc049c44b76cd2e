//! The plugin, its systems and its messages.

use std::marker::PhantomData;

use bevy::prelude::*;
use bevy_ggrs::ggrs::Config;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, ChecksumFlag, ChecksumPart, ConfirmedFrameCount,
    GgrsSchedule, LoadWorld, LoadWorldSystems, PlayerInputs, ReadInputs, RollbackFrameCount,
    RunGgrsSystems, SaveWorld, SaveWorldSystems,
};
use rollgas::ledger::Notice;
use rollgas::netplay::{Event, NetError};
use rollgas::{Game, Input};

use crate::game::Match;
use crate::session::{before_ticks, default_inputs, during_tick, hide_window, restore_window};

/// Runs the [`Match`] resource, while there is one, in a session of the configuration `C`.
///
/// `C` is `rollgas::netplay::GgrsConfig`. Except for [`Match::online`], it may also be your own
/// whose input converts into ours.
pub struct RollgasPlugin<C, G = ()>(PhantomData<fn() -> (C, G)>);

impl<C, G> Default for RollgasPlugin<C, G> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

/// The system set that steps the simulation, in `GgrsSchedule`. To read the step's outputs, order
/// your own rollback systems after it.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct RollgasStep;

/// A cue or a message to start, move, cancel or confirm. A rollback never starts one twice.
#[derive(Message, Clone, Copy, Debug, Deref)]
pub struct Shown(pub Notice);

/// An event of an online match, such as the connection, a result, a disconnect or a desync.
#[derive(Message, Clone, Copy, Debug, Deref)]
pub struct NetEvent(pub Event);

/// The match has stopped for this reason, such as a refused handshake.
#[derive(Message, Debug, Deref)]
pub struct NetFailed(pub NetError);

impl<C, G> Plugin for RollgasPlugin<C, G>
where
    C: Config<Input: Into<Input<G::Input>>>,
    G: Game,
{
    fn build(&self, app: &mut App) {
        app.world_mut().spawn((ChecksumPart(0), ChecksumFlag::<Match<G>>::default()));
        // Bevy skips the systems that take `If<…>` while there is no match.
        app.add_message::<Shown>()
            .add_message::<NetEvent>()
            .add_message::<NetFailed>()
            .add_systems(
                PreUpdate,
                (before_ticks::<C, G>.before(RunGgrsSystems), report::<G>.after(RunGgrsSystems)),
            )
            .add_systems(ReadInputs, default_inputs::<C>)
            .add_systems(AdvanceWorld, during_tick::<C, G>.before(AdvanceWorldSystems::First))
            .add_systems(GgrsSchedule, step::<C, G>.in_set(RollgasStep))
            .add_systems(
                SaveWorld,
                (
                    (during_tick::<C, G>, hide_window::<C>).before(SaveWorldSystems::Checksum),
                    checksum::<G>.in_set(SaveWorldSystems::Checksum),
                    restore_window.after(SaveWorldSystems::Snapshot),
                ),
            )
            .add_systems(LoadWorld, load::<G>.in_set(LoadWorldSystems::Data));
    }
}

fn step<C, G>(
    mut game: If<ResMut<Match<G>>>,
    inputs: Res<PlayerInputs<C>>,
    frame: Res<RollbackFrameCount>,
    confirmed: Res<ConfirmedFrameCount>,
) where
    C: Config<Input: Into<Input<G::Input>>>,
    G: Game,
{
    game.step(inputs.iter().map(|&(input, status)| (input.into(), status)), frame.0, confirmed.0);
}

fn checksum<G: Game>(
    game: Option<Res<Match<G>>>,
    mut part: Single<&mut ChecksumPart, With<ChecksumFlag<Match<G>>>>,
) {
    part.0 = game.map_or(0, |game| game.checksum().0.into());
}

fn load<G: Game>(mut game: If<ResMut<Match<G>>>, frame: Res<RollbackFrameCount>) {
    game.load(frame.0);
}

/// Writes the match's events and notices as messages. It reads `ConfirmedFrameCount`, which dates
/// from the session's last advance. The session's own count may be later, and cover inputs that no
/// rollback has played yet.
fn report<G: Game>(
    mut game: If<ResMut<Match<G>>>,
    confirmed: Res<ConfirmedFrameCount>,
    mut shown: MessageWriter<Shown>,
    mut news: MessageWriter<NetEvent>,
    mut failed: MessageWriter<NetFailed>,
) {
    let (notices, events, error) = game.report(confirmed.0);
    shown.write_batch(notices.map(Shown));
    for event in events {
        if let Event::Desync { frame, .. } = event {
            error!("the peers' states differ after frame {frame}");
        }
        news.write(NetEvent(event));
    }
    if let Some(error) = error {
        error!("the match has stopped: {error}");
        failed.write(NetFailed(error));
    }
}
