//! rollgas as a peer.

use std::error::Error;
use std::hint::black_box;

use rollgas::rules::Rules;
use rollgas::{
    ButtonId, Catalog, Frame, Frames, Game, History, KindId, Pad, Player, Setup, Simulation,
    Snapshot, World,
};
use twox_hash::XxHash3_64;

use crate::peer::{DEPTH, Peer};
use crate::workload::{ABILITIES, ATTRIBUTES, TAGS, Values, WorkloadPeer, button};

/// A simulation that saves and restores as a session does.
pub struct RollgasPeer<G: Game> {
    pub sim: Simulation<G>,
    history: History,
    snapshot: Snapshot,
    /// Each frame's input from `first` on; none after the last.
    inputs: Vec<Vec<rollgas::Input<G::Input>>>,
    first: u32,
    copy: Vec<u8>,
}

impl<G: Game> RollgasPeer<G> {
    pub fn new(sim: Simulation<G>, inputs: Vec<Vec<rollgas::Input<G::Input>>>) -> Self {
        let (history, snapshot) = (History::new(&sim, Frames(DEPTH)), sim.snapshot());
        Self { first: sim.frame().0, sim, history, snapshot, inputs, copy: Vec::new() }
    }

    /// Takes a whole snapshot with its checksum, and returns its size in bytes.
    pub fn take_snapshot(&mut self) -> usize {
        self.sim.save(&mut self.snapshot);
        self.snapshot.state_bytes().len()
    }

    /// Restores the latest whole snapshot.
    #[allow(dead_code, reason = "only `cargo bench` times it")]
    pub fn restore_snapshot(&mut self) {
        self.sim.restore(&self.snapshot).expect("the snapshot is of this match");
    }

    /// Copies and hashes the latest snapshot's bytes, which is the least that a save and checksum
    /// can cost without knowing what has changed.
    pub fn copy_and_hash(&mut self) {
        self.snapshot.state_bytes().clone_into(&mut self.copy);
        black_box(XxHash3_64::oneshot(&self.copy));
    }
}

impl<G: Game> Peer for RollgasPeer<G> {
    fn frame(&self) -> u32 {
        self.sim.frame().0
    }

    fn step(&mut self) {
        let inputs = self.inputs.get((self.frame() - self.first) as usize);
        self.sim.step(inputs.map_or(&[], Vec::as_slice));
    }

    fn save(&mut self) -> u64 {
        self.history.save(&mut self.sim).0
    }

    fn load(&mut self, frame: u32) {
        self.history.restore(&mut self.sim, Frame(frame)).expect("the history holds the frame");
    }
}

/// A game that sets every actor's pad, since there are more actors than a match can have players.
pub struct ScriptedPads([ButtonId; 8]);

impl Game for ScriptedPads {
    type State = ();
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(catalog: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self(ABILITIES.map(|it| catalog.id(it.name).expect("each ability has its button"))))
    }

    fn before(&self, world: &mut World<'_, Self>) {
        let (frame, mut index) = (world.frame().0, 0);
        world.for_each_actor(|world, actor| {
            let held = button(frame, index).map(|it| self.0[usize::from(it)]);
            world.set_pad(actor, held.map_or(Pad::default(), |it| Pad::default().holding(it)));
            index += 1;
        });
    }
}

/// The workload's rules, with room for `actors` actors.
pub fn rules(actors: u16) -> Rules {
    rules_from(include_str!("workload.toml"), actors)
}

pub fn rules_from(text: &str, actors: u16) -> Rules {
    let catalog = Catalog::parse(text).expect("the rules are sound");
    let mut rules = catalog.rules().clone();
    rules.limits.actors = actors;
    rules
}

/// Starts the workload under `rules`, which may have extra definitions.
pub fn busy(rules: Rules, actors: u16) -> RollgasPeer<ScriptedPads> {
    RollgasPeer::new(crowd(rules, "Busy", 0, actors), Vec::new())
}

/// Actors with the workload's attributes and abilities, to whom nothing happens.
pub fn idle(actors: u16) -> RollgasPeer<()> {
    RollgasPeer::new(crowd(rules(actors), "Idle", 0, actors), Vec::new())
}

/// So many actors of one kind, of which the first are the `players`.
pub fn crowd<G: Game>(rules: Rules, kind: &str, players: u8, actors: u16) -> Simulation<G> {
    let catalog = Catalog::bake_for::<G>(rules).expect("the workload is sound");
    let setup = (0..players).fold(Setup::players(players), |it, seat| it.kind(Player(seat), kind));
    let kind: KindId = catalog.id(kind).expect("the workload has the kind");
    let mut sim = Simulation::with_game(catalog, setup).expect("the limits fit");
    sim.step_with(&[], |world| (players.into()..actors).for_each(|_| _ = world.spawn(kind)));
    sim
}

impl WorkloadPeer for RollgasPeer<ScriptedPads> {
    fn values(&mut self) -> Vec<Values> {
        let catalog = self.sim.catalog();
        let attributes = ATTRIBUTES.map(|(name, _)| catalog.id(name).expect("it is declared"));
        let tags = TAGS.map(|name| catalog.id(name).expect("it is declared"));
        let values = self.sim.view().actors().map(|actor| {
            let bits = tags.iter().rev().fold(0, |bits, &tag| bits << 1 | u8::from(actor.has(tag)));
            (attributes.map(|id| actor.attribute(id).to_bits()), bits)
        });
        values.collect()
    }
}
