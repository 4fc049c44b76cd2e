//! Where the ability system's calls to the game's code arrive.

use super::{Game, Registry, SetupError, View, World};
use crate::catalog::Catalog;
use crate::engine::{Call, Engine, Host, Reader};
use crate::ids::ActorId;
use crate::math::{Num, Vec3};

/// The part of a simulation that never changes.
pub(crate) struct Hosted<G: Game> {
    pub catalog: Catalog,
    pub game: G,
    registry: Registry<G>,
}

impl<G: Game> Hosted<G> {
    pub fn new(catalog: Catalog) -> Result<Self, SetupError> {
        let registry = Registry::of_game();
        // Rules that were baked with no functions name none, and suit any game.
        if ![&registry.names, &Default::default()].contains(&&catalog.0.custom) {
            return Err(SetupError::OtherGame);
        }
        let game = G::new(&catalog).map_err(|error| SetupError::Game(error.to_string()))?;
        Ok(Self { catalog, game, registry })
    }
}

impl<G: Game> Host for Hosted<G> {
    fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    fn actor_words(&self) -> usize {
        size_of::<G::ActorState>().div_ceil(8)
    }

    fn action(&self, engine: &mut Engine<'_>, action: u16, call: &Call<'_>) {
        self.registry.actions[usize::from(action)](&self.game, &mut World::new(engine), call);
    }

    fn check(&self, reader: Reader<'_>, check: u16, call: &Call<'_>) -> bool {
        self.registry.checks[usize::from(check)](&self.game, View::new(reader), call)
    }

    fn can_pay(&self, reader: Reader<'_>, cost: u16, call: &Call<'_>) -> bool {
        self.registry.costs[usize::from(cost)].0(&self.game, View::new(reader), call)
    }

    fn pay(&self, engine: &mut Engine<'_>, cost: u16, call: &Call<'_>) {
        self.registry.costs[usize::from(cost)].1(&self.game, &mut World::new(engine), call);
    }

    fn calculate(
        &self,
        reader: Reader<'_>,
        calculation: u16,
        call: &Call<'_>,
        arguments: &[Num],
    ) -> Num {
        self.registry.calculations[usize::from(calculation)](
            &self.game,
            View::new(reader),
            call,
            arguments,
        )
    }

    fn position(&self, reader: Reader<'_>, actor: ActorId) -> Option<Vec3> {
        self.game.position(View::new(reader), actor)
    }

    fn wall_distance(&self, reader: Reader<'_>, from: Vec3, to: Vec3) -> Option<Num> {
        self.game.wall_distance(View::new(reader), from, to)
    }
}
