//! The input of a peer that has no window: an input log, or bots.
//!
//! Bots replay a precomputed match for as long as every player's confirmed input follows it. Peers
//! that all use bots therefore play the same match as the `match` command. Once any input diverges,
//! the bots react to the live state.

use rollgas::{Frame, Game, InputLog, Pad, Player, Simulation};
use rollgas_cli::Bot;

use crate::PlayOptions;
use crate::node::Node;
use crate::prepared_match::PreparedMatch;

pub(crate) struct HeadlessInput<'a> {
    log: &'a InputLog,
    /// One bot for each player, or none if the user gave an input log.
    bots: Vec<Bot>,
    has_diverged: bool,
}

impl<'a> HeadlessInput<'a> {
    pub fn new<G: Game>(prepared: &'a PreparedMatch<G>, options: &PlayOptions) -> Self {
        let players = if options.inputs.is_none() { prepared.log.players() } else { 0 };
        let bots = (0..players).map(|at| Bot::new(options.seed, Player(at))).collect();
        Self { log: &prepared.log, bots, has_diverged: false }
    }

    /// Each player's pad for the next tick.
    pub fn pads<G: Game>(&mut self, node: &Node<G>) -> Vec<Pad> {
        let pad = |at| match self.bots.get_mut(usize::from(at)).filter(|_| self.has_diverged) {
            Some(bot) => bot.pad(node.sim.view()),
            None => self.log.pad(node.netplay.input_frame(), Player(at)),
        };
        (0..node.sim.setup().player_count()).map(pad).collect()
    }

    /// Checks whether the confirmed inputs still follow the log. Call it after each tick.
    pub fn follow<G: Game>(&mut self, node: &Node<G>) {
        self.has_diverged |= node.netplay.just_confirmed().any(|played| {
            let precomputed = self.log.inputs::<G::Input>(played.frame).map(|it| it.pad);
            !precomputed.eq(played.inputs.iter().map(|it| it.pad))
        });
    }
}

/// The end condition for bots: the end of the precomputed match if that was played, or else any
/// result. It reads only the simulation, so that all peers and spectators stop on the same frame.
pub(crate) fn end_condition<G: Game>(
    prepared: &PreparedMatch<G>,
) -> impl Fn(&Simulation<G>) -> bool + use<G> {
    let (mut sim, end) = (prepared.start.clone(), Frame(prepared.frames.0));
    // The precomputed match continues briefly after its result.
    let mut decided = end;
    while sim.frame() < end {
        sim.step(&prepared.log.inputs(sim.frame()).collect::<Vec<_>>());
        if sim.view().result().is_some() {
            decided = decided.min(sim.frame());
        }
    }
    let precomputed = sim.checksum();
    move |sim| {
        let now = sim.frame();
        (now == end && sim.checksum() == precomputed)
            || (sim.view().result().is_some() && !(decided..end).contains(&now))
            || now.0 >= InputLog::MAX_FRAMES.0
    }
}
