//! Checks that rolling back a misprediction undoes it completely.

use std::fmt;

use bytemuck::bytes_of_mut;

use super::{Laws, Narrator, Play, difference};
use crate::api::{Game, History, Simulation};
use crate::base::ids::{ButtonId, Frame, Frames};
use crate::base::math::{Angle, RandomStream};
use crate::base::pad::Pad;
use crate::data::catalog::Catalog;
use crate::sim::outputs::Output;
use crate::state::{Checksum, Snapshot};

/// GGRS's default prediction window.
const MAX_ROLLBACK_DEPTH: u32 = 8;

/// Checks that a match plays the same with rollbacks as without them.
///
/// The frames of `play` are run three times:
///
/// 1. `sim` plays them with no rollbacks, and the [`Laws`] are checked after each one. This is the
///    *straight run*.
/// 2. A second simulation mispredicts before each frame. It plays 1 to 8 frames with wrong buttons,
///    sticks, aim and [`Game::Input`], and sometimes skips the scripts. It is then rolled back as
///    in an online session, and plays the real frame.
/// 3. For each frame, a new simulation is restored from a snapshot, and plays only that frame.
///
/// On every frame, runs 2 and 3 must give the same checksum and outputs as the straight run.
///
/// This finds more than GGRS's sync test. That test repeats the *right* inputs, so it misses state
/// that a wrong prediction leaves behind.
///
/// # Errors
/// Returns the first frame that differs, and says how. If none differs, returns the first frame
/// that breaks a law. `sim` has played all of `play` whether or not there is an error.
pub fn check_rollback<G: Game>(
    sim: &mut Simulation<G>,
    play: &Play<'_, G>,
) -> Result<(), Divergence> {
    let start = sim.snapshot();
    // The straight run finishes first. If the runs took turns, both would see the same changes to a
    // global variable, and would agree.
    let (mut straight, mut laws, mut lawful) = (Vec::new(), Laws::new(sim), Ok(()));
    play.run(sim, |sim| {
        straight.push((sim.checksum(), sim.outputs().to_vec()));
        if lawful.is_ok() {
            lawful = laws.check(sim);
        }
    });

    let fresh = |snapshot: &Snapshot| {
        let failed = |cause| Divergence::new(snapshot.frame(), "in a new simulation", cause);
        independent_copy(sim, snapshot).map_err(failed)
    };
    let (mut rolled, mut saved) = (fresh(&start)?, start.clone());
    let mut history = History::new(&rolled, Frames(MAX_ROLLBACK_DEPTH));
    let mut random = RandomStream::new(sim.setup().seed_value(), u64::MAX, 0);
    for (checksum, outputs) in &straight {
        rolled.save(&mut saved);
        let frame = saved.frame();
        let replay_and_compare = |sim: &mut Simulation<G>, when: &str| {
            play.step(sim);
            let found = compare(sim, *checksum, outputs, &start, play);
            found.map_or(Ok(()), |difference| Err(Divergence::new(frame, when, difference)))
        };

        let depth = 1 + random.below(MAX_ROLLBACK_DEPTH);
        for _ in 0..depth {
            mispredict(&mut rolled, play, &mut random);
            history.save(&mut rolled);
        }
        let when = format!("after a rollback of depth {depth}");
        history
            .restore(&mut rolled, frame)
            .map_err(|error| Divergence::new(frame, &when, error.to_string()))?;
        if rolled.compact_snapshot() != saved {
            let difference = difference::of_states(&fresh(&saved)?, &rolled);
            return Err(Divergence::new(frame, &format!("as it starts {when}"), difference));
        }
        replay_and_compare(&mut rolled, &when)?;
        history.save(&mut rolled);
        replay_and_compare(&mut fresh(&saved)?, "after a restore into a new simulation")?;
    }
    lawful.map_err(|it| Divergence { frame: it.frame, message: it.to_string() })
}

/// Makes a simulation at `snapshot` that shares only its rules with `sim`. A clone would also share
/// the `Game` value, and any state hidden in it.
pub(crate) fn independent_copy<G: Game>(
    sim: &Simulation<G>,
    snapshot: &Snapshot,
) -> Result<Simulation<G>, String> {
    let made = Simulation::with_game(sim.catalog().clone(), sim.setup().clone());
    let mut copy = made.map_err(|error| error.to_string())?;
    copy.restore(snapshot).map_err(|error| error.to_string())?;
    Ok(copy)
}

fn compare<G: Game>(
    sim: &Simulation<G>,
    checksum: Checksum,
    outputs: &[Output],
    start: &Snapshot,
    play: &Play<'_, G>,
) -> Option<String> {
    if sim.outputs() != outputs {
        return Some(difference::of_outputs(&Narrator::new(sim), outputs, sim.outputs()));
    }
    (sim.checksum() != checksum).then(|| {
        // Only checksums were kept, so the straight run's state is made again.
        let again = independent_copy(sim, start).ok().map(|mut again| {
            (start.frame().0..sim.frame().0).for_each(|_| play.step(&mut again));
            again
        });
        match again.filter(|again| again.checksum() == checksum) {
            Some(straight) => difference::of_states(&straight, sim),
            None => "the checksum differs, even between two runs with no rollbacks: look for a \
                     global variable, a system clock or a hash map's order"
                .to_owned(),
        }
    })
}

fn mispredict<G: Game>(sim: &mut Simulation<G>, play: &Play<'_, G>, random: &mut RandomStream) {
    let mut inputs = play.next_inputs(sim);
    // Some players keep their real input, so that real moves interact with mispredicted ones.
    let surely_wrong = random.below(inputs.len() as u32) as usize;
    for (player, input) in inputs.iter_mut().enumerate() {
        if player == surely_wrong || random.below(2) == 0 {
            input.pad = wrong_pad(input.pad, sim.catalog(), random);
            bytes_of_mut(&mut input.extra).fill_with(|| random.next_u32() as u8);
        }
    }
    // A command is never guessed, so a mispredicted frame lacks those that have yet to arrive.
    let commands = play.commands.on(sim.frame()).filter(|it| usize::from(it.0.0) != surely_wrong);
    sim.step_exactly(&inputs, commands, |world| {
        if random.below(4) != 0 {
            play.run_scripts(world);
        }
        world.for_each_actor(|world, actor| {
            let bot = world.view().actor(actor).filter(|it| it.player().is_none());
            if let Some(pad) = bot.map(|it| it.pad()).filter(|_| random.below(2) == 0) {
                world.set_pad(actor, wrong_pad(pad, world.catalog(), random));
            }
        });
    });
}

fn wrong_pad(right: Pad, catalog: &Catalog, random: &mut RandomStream) -> Pad {
    if random.below(32) == 0 && !right.is_disconnected() {
        return Pad::disconnected();
    }
    let mut axis = || (random.below(255) as i32 - 127) as i8;
    let mut pad = Pad::default().stick(axis(), axis());
    let buttons = catalog.ids::<ButtonId>();
    let surely_wrong = random.below(buttons.len() as u32) as usize;
    for (place, button) in buttons.enumerate() {
        let flip = place == surely_wrong || random.below(8) == 0;
        pad.buttons.set(button, right.buttons.contains(button) != flip);
    }
    [pad.aim_yaw, pad.aim_pitch] = [(); 2].map(|()| Angle::from_bits(random.next_u32() as u16));
    if random.below(8) == 0 {
        pad.keys = random.below(16) as u8;
    }
    pad
}

/// The error of [`check_rollback`]: a frame that played differently after a restore, or broke a
/// law. `Debug` prints the same message as `Display`.
#[derive(Clone, PartialEq, Eq)]
pub struct Divergence {
    frame: Frame,
    message: String,
}

impl Divergence {
    fn new(frame: Frame, when: &str, difference: String) -> Self {
        Self { frame, message: format!("frame {frame} differs {when}: {difference}") }
    }

    /// The first frame that differs, or that breaks a law.
    pub fn frame(&self) -> Frame {
        self.frame
    }
}

impl fmt::Display for Divergence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl fmt::Debug for Divergence {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Divergence {}
