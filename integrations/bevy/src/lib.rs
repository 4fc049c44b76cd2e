//! A rollgas simulation that [`bevy_ggrs`] steps, saves, restores and checksums.
//!
//! Add [`RollgasPlugin`] beside `GgrsPlugin`, and insert a [`Match`] together with the session.
//! Draw from the match in `Update`, and play sounds and sparks from [`Shown`] messages.
//! `examples/sync_test.rs` is a whole program.

mod game;

use std::marker::PhantomData;

use bevy::prelude::*;
use bevy_ggrs::ggrs::{Config, InputStatus};
use bevy_ggrs::{
    ChecksumFlag, ChecksumPart, ConfirmedFrameCount, GgrsSchedule, LoadWorld, LoadWorldSystems,
    PlayerInputs, RollbackFrameCount, RunGgrsSystems, SaveWorld, SaveWorldSystems,
};
use rollgas::ledger::Notice;
use rollgas::{Game, Input, Pad};

pub use bevy_ggrs;

pub use self::game::{Match, PlayerCountError};

/// Runs the [`Match`] resource, while there is one, in a session of the configuration `C`.
///
/// `C` may be `rollgas::netplay::GgrsConfig`, or your own whose input converts into ours.
pub struct RollgasPlugin<C, G = ()>(PhantomData<fn() -> (C, G)>);

impl<C, G> Default for RollgasPlugin<C, G> {
    fn default() -> Self {
        Self(PhantomData)
    }
}

/// The step, in `GgrsSchedule`. Order your own rollback systems after it to read its outputs.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct RollgasStep;

/// A cue or a message to start, move, cancel or confirm. A rollback never starts one twice.
#[derive(Message, Clone, Copy, Debug, Deref)]
pub struct Shown(pub Notice);

impl<C, G> Plugin for RollgasPlugin<C, G>
where
    C: Config<Input: Into<Input<G::Input>>>,
    G: Game,
{
    fn build(&self, app: &mut App) {
        app.world_mut().spawn((ChecksumPart(0), ChecksumFlag::<Match<G>>::default()));
        // Bevy skips the systems that take `If<…>` while there is no match.
        app.add_message::<Shown>()
            .add_systems(GgrsSchedule, step::<C, G>.in_set(RollgasStep))
            .add_systems(SaveWorld, checksum::<G>.in_set(SaveWorldSystems::Checksum))
            .add_systems(LoadWorld, load::<G>.in_set(LoadWorldSystems::Data))
            .add_systems(PreUpdate, show::<G>.after(RunGgrsSystems));
    }
}

fn step<C, G>(mut game: If<ResMut<Match<G>>>, inputs: Res<PlayerInputs<C>>)
where
    C: Config<Input: Into<Input<G::Input>>>,
    G: Game,
{
    game.step(inputs.iter().map(|&(input, status)| match status {
        InputStatus::Disconnected => Pad::disconnected().into(),
        InputStatus::Confirmed | InputStatus::Predicted => input.into(),
    }));
}

fn checksum<G: Game>(
    game: Option<Res<Match<G>>>,
    mut part: Single<&mut ChecksumPart, With<ChecksumFlag<Match<G>>>>,
) {
    part.0 = game.map_or(0, |game| game.checksum().0.into());
}

fn load<G: Game>(mut game: If<ResMut<Match<G>>>, frame: Res<RollbackFrameCount>) -> Result {
    game.load(frame.0)
}

/// Writes the ledger's notices as messages. It reads `ConfirmedFrameCount`, which dates from the
/// session's last advance. The session's own count may be later, and cover inputs that no rollback
/// has played yet.
fn show<G: Game>(
    mut game: If<ResMut<Match<G>>>,
    confirmed: Res<ConfirmedFrameCount>,
    mut shown: MessageWriter<Shown>,
) {
    shown.write_batch(game.settle(confirmed.0).iter().copied().map(Shown));
}
