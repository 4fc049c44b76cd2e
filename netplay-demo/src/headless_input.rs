//! The input of a peer that has no window: an input log, or bots.
//!
//! Bots replay a precomputed match for as long as every player's confirmed input follows it. Peers
//! that all use bots therefore play the same match as the `match` command. Once any input diverges,
//! the bots react to the live state.

use std::collections::BTreeMap;

use rollgas::netplay::Event;
use rollgas::{Frame, Game, InputLog, Player, Simulation};
use rollgas_cli::Bot;

use crate::node::Node;
use crate::prepared_match::PreparedMatch;
use crate::{Error, PlayOptions};

pub(crate) struct HeadlessInput<'a> {
    log: &'a InputLog,
    /// The bots' seed, or none if the user gave an input log.
    seed: Option<u64>,
    bots: BTreeMap<Player, Bot>,
    has_diverged: bool,
    /// The first frame whose logged commands have not been given.
    next_commands: u32,
}

impl<'a> HeadlessInput<'a> {
    pub fn new<G: Game>(prepared: &'a PreparedMatch<G>, options: &PlayOptions) -> Self {
        let seed = options.inputs.is_none().then_some(options.seed);
        let bots = BTreeMap::new();
        Self { log: &prepared.log, seed, bots, has_diverged: false, next_commands: 0 }
    }

    /// Plays one tick of `node`, with its players' pads and commands.
    pub fn tick<G: Game>(&mut self, node: &mut Node<G>) -> Result<Vec<Event>, Error> {
        self.give_commands(node)?;
        let frame = node.netplay.input_frame();
        let events = node.tick(|sim, player| match self.seed.filter(|_| self.has_diverged) {
            Some(seed) => {
                self.bots.entry(player).or_insert_with(|| Bot::new(seed, player)).pad(sim.view())
            }
            None => self.log.pad(frame, player),
        })?;
        self.has_diverged |= node.netplay.just_confirmed().any(|played| {
            let precomputed = self.log.inputs::<G::Input>(played.frame).map(|it| it.pad);
            !precomputed.eq(played.inputs.iter().map(|it| it.pad))
                || !self.log.commands(played.frame).eq(played.commands.iter().cloned())
        });
        Ok(events)
    }

    /// Queues the commands up to the frame of the next input, which the session sends them with.
    /// Those from before a newcomer's first frame are left out, as its pads are.
    fn give_commands<G: Game>(&mut self, node: &mut Node<G>) -> Result<(), Error> {
        let Some(first) = node.first_frame() else { return Ok(()) };
        let end = node.netplay.input_frame().0 + 1;
        for frame in (self.next_commands.max(first.0)..end).map(Frame) {
            for (player, command) in self.log.commands(frame) {
                if node.netplay.local_players().contains(&player) {
                    node.sim.command(player, command)?;
                }
            }
        }
        self.next_commands = self.next_commands.max(end);
        Ok(())
    }
}

/// The end condition for bots: the end of the precomputed match if that was played, or else any
/// result. It reads only the simulation, so that all peers and spectators stop on the same frame,
/// even one that joined and has precomputed nothing.
pub(crate) fn end_condition<G: Game>(
    prepared: &PreparedMatch<G>,
) -> impl Fn(&Simulation<G>) -> bool + use<G> {
    let (mut sim, end) = (prepared.start.clone(), Frame(prepared.log.frames().0));
    // The precomputed match continues briefly after its result.
    let mut aftermath = BTreeMap::new();
    while sim.frame() < end {
        sim.step(&prepared.log.inputs(sim.frame()).collect::<Vec<_>>());
        if sim.view().result().is_some() {
            aftermath.insert(sim.frame(), sim.checksum());
        }
    }
    let precomputed = (end.0 > 0).then(|| sim.checksum());
    move |sim| {
        let now = sim.frame();
        (now == end && Some(sim.checksum()) == precomputed)
            || (sim.view().result().is_some() && aftermath.get(&now) != Some(&sim.checksum()))
            || now.0 >= InputLog::MAX_FRAMES.0
    }
}
