//! The speed tables, with the workload as a bevy_ggrs game among the peers.
//!
//! The schedules are run as bevy_ggrs runs them for a session's requests. Like the other peers it
//! pays for no session, and it pays for no `App::update` either.

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{AdvanceWorld, ConfirmedFrameCount, LoadWorld, RollbackFrameCount, SaveWorld};
use rollgas_bench::parts;
use rollgas_bench::peer::{DEPTH, Peer};
use rollgas_bench::workload::{Values, WorkloadPeer, button};

/// Which pad an actor has. It never changes, so it is not rolled back.
#[derive(Component, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Seat(u32);

#[derive(Component, Clone, Copy, Default, Hash, Deref, DerefMut)]
struct Attributes(parts::Attributes);

#[derive(Component, Clone, Default, Hash, Deref, DerefMut)]
struct Tags(parts::Tags);

#[derive(Component, Clone, Default, Hash, Deref, DerefMut)]
struct Effects(parts::Effects);

#[derive(Component, Clone, Default, Hash, Deref, DerefMut)]
struct Abilities(parts::Abilities);

type Actor<'a> = (&'a mut Attributes, &'a mut Tags, &'a mut Effects);

/// bevy_ggrs counts frames played, and the workload's first is frame 1.
fn use_abilities(
    frame: Res<RollbackFrameCount>,
    mut actors: Query<(&Seat, &mut Abilities, Actor)>,
) {
    let now = frame.0 as u32;
    for (seat, mut abilities, (mut attributes, mut tags, mut effects)) in &mut actors {
        if let Some(effect) = abilities.update(now, button(now, seat.0), &mut attributes, &mut tags)
        {
            effects.apply(effect, now, &mut attributes, &mut tags);
        }
    }
}

fn tick_effects(frame: Res<RollbackFrameCount>, mut actors: Query<Actor>) {
    for (mut attributes, mut tags, mut effects) in &mut actors {
        effects.tick(frame.0 as u32, &mut attributes, &mut tags);
    }
}

struct BevyGame {
    app: App,
    advance: Schedule,
    save: Schedule,
    load: Schedule,
}

fn new_peer(actors: u16) -> Box<dyn WorkloadPeer> {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, GgrsPlugin::<GgrsConfig<u8>>::default()))
        .init_resource::<RollbackFrameRate>()
        .rollback_component_with_copy::<Attributes>()
        .rollback_component_with_clone::<Tags>()
        .rollback_component_with_clone::<Effects>()
        .rollback_component_with_clone::<Abilities>()
        .checksum_component_with_hash::<Attributes>()
        .checksum_component_with_hash::<Tags>()
        .checksum_component_with_hash::<Effects>()
        .checksum_component_with_hash::<Abilities>()
        .add_systems(GgrsSchedule, (use_abilities, tick_effects).chain());
    app.finish();
    app.cleanup();
    let world = app.world_mut();
    // A session would set this. Without it, snapshots go as their frames are confirmed.
    world.remove_resource::<bevy_ggrs::MaxPredictionWindow>();
    for seat in 0..actors.into() {
        world.spawn((Rollback, Seat(seat), <(Attributes, Tags, Effects, Abilities)>::default()));
    }
    world.flush();
    let [advance, save, load] = [AdvanceWorld.intern(), SaveWorld.intern(), LoadWorld.intern()]
        .map(|label| world.resource_mut::<Schedules>().remove(label).expect("the plugin adds it"));
    Box::new(BevyGame { app, advance, save, load })
}

impl Peer for BevyGame {
    fn frame(&self) -> u32 {
        self.app.world().resource::<RollbackFrameCount>().0 as u32 + 1
    }

    fn step(&mut self) {
        let world = self.app.world_mut();
        world.resource_mut::<RollbackFrameCount>().0 += 1;
        self.advance.run(world);
    }

    fn save(&mut self) -> u64 {
        let world = self.app.world_mut();
        let played = world.resource::<RollbackFrameCount>().0;
        world.insert_resource(ConfirmedFrameCount(played - DEPTH as i32));
        self.save.run(world);
        world.resource::<Checksum>().0 as u64
    }

    fn load(&mut self, frame: u32) {
        let world = self.app.world_mut();
        world.resource_mut::<RollbackFrameCount>().0 = frame as i32 - 1;
        self.load.run(world);
    }
}

impl WorkloadPeer for BevyGame {
    fn values(&mut self) -> Vec<Values> {
        let world = self.app.world_mut();
        let mut actors = world.query::<(&Seat, &Attributes, &Tags)>();
        let in_order = actors.iter(world).sort::<&Seat>();
        in_order.map(|(_, attributes, tags)| attributes.values(tags)).collect()
    }
}

fn main() -> std::process::ExitCode {
    rollgas_bench::main(Some(new_peer))
}
