//! The `Game` trait, through which a game adds its own code and state.

use std::error::Error;
use std::fmt::{self, Debug};
use std::panic::{RefUnwindSafe, UnwindSafe};

use bytemuck::Pod;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{View, World};
use crate::base::ids::ActorId;
use crate::base::math::{Num, Vec3};
use crate::base::space::{Footing, Stride};
use crate::data::catalog::{Catalog, CustomNames, MAX_ARGUMENTS};
use crate::sim::gas::Call;

/// Plain data that can be saved, sent and hashed as raw bytes. A [`Game`]'s state and input types
/// must be `Plain`, and they start as all zeros.
///
/// To make a type `Plain`, derive `bytemuck::Pod`, `Zeroable`, `Debug`, `serde::Serialize` and
/// `Deserialize`. Use only fixed-width integers and this crate's types, and never a float or a
/// `usize`. An alignment above 8 does not compile. Saves and desync reports name the fields as
/// serde does.
pub trait Plain: Pod + Debug + Serialize + DeserializeOwned + Send + Sync {}

impl<T: Pod + Debug + Serialize + DeserializeOwned + Send + Sync> Plain for T {}

/// Your game's own code and state, which run and roll back inside the simulation. A game that needs
/// only rules uses `()`.
///
/// The value that implements `Game` never changes during a match. Use it for ids, and for other
/// things that you look up in the rules. Keep everything that changes in the four associated types.
/// The library saves, restores, checksums and sends those along with its own data.
///
/// The hooks run again on every rollback, so they must depend only on their arguments. Do not use
/// floats, clocks, hash maps or globals. `docs/own-code.md` has examples.
#[expect(unused_variables, reason = "the names document the default hooks")]
pub trait Game: Sized + Send + Sync + 'static {
    /// Your state for the whole match. Read it with [`View::state`], and change it with
    /// [`World::state_mut`].
    type State: Plain;
    /// Your state for each actor. Read it with `ActorView::state`, and change it with
    /// [`World::actor_state_mut`].
    type ActorState: Plain;
    /// Extra input that each player sends with the pad on every frame. Read it with
    /// [`View::input`].
    type Input: Plain;
    /// What each player chose before the match. Set it with `Setup::extra`, and read it with
    /// [`View::player_setup`].
    type PlayerSetup: Plain;

    /// The version of your code. Raise it whenever the code or the associated types change. Peers,
    /// replays and snapshots with a different version are then refused.
    const VERSION: u32 = 0;

    /// Creates the game for these rules. Look up the ids that your code needs here.
    ///
    /// # Errors
    /// Return an error if the rules lack something that your code relies on.
    fn new(catalog: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>>;

    /// Registers the Rust functions that the rules can call by name.
    fn register(registry: &mut Registry<Self>) {}

    /// Runs once, before frame 0, when the players have their actors.
    fn start(&self, world: &mut World<'_, Self>) {}

    /// Runs on every frame, before input is read. Its requests are carried out on the same frame.
    fn before(&self, world: &mut World<'_, Self>) {}

    /// Runs on every frame, after abilities have acted and bodies have moved, and before hits are
    /// collected. Put your own physics here.
    ///
    /// The hits, effects and events that it requests are carried out on the same frame.
    fn physics(&self, world: &mut World<'_, Self>) {}

    /// Runs at the end of every frame, and can read the frame's outputs. Its requests are carried
    /// out on the next frame.
    fn after(&self, world: &mut World<'_, Self>) {}

    /// Your own character controller. Return where the body ends up after `stride`, or `None` to
    /// use the built-in controller.
    ///
    /// It may be called more than once for a body on one frame, because pushes between bodies also
    /// go through it.
    ///
    /// In a game that implements this hook, bodies never sleep, because the library cannot tell
    /// when your ground moves.
    fn move_body(&self, view: View<'_, Self>, actor: ActorId, stride: &Stride) -> Option<Footing> {
        view.reader.note_no_controller();
        None
    }

    /// Returns an actor's position, for an ability's `range` and line-of-sight checks. Return
    /// `None` to use the position of the actor's body.
    fn position(&self, view: View<'_, Self>, actor: ActorId) -> Option<Vec3> {
        None
    }

    /// Casts a ray from `from` to `to` against your own walls. Return the distance in metres to the
    /// first wall, or `None` if the line is clear.
    ///
    /// Your walls then block line of sight, rays and projectiles.
    fn wall_distance(&self, view: View<'_, Self>, from: Vec3, to: Vec3) -> Option<Num> {
        None
    }
}

impl Game for () {
    type State = ();
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(())
    }
}

type Action<G> = fn(&G, &mut World<'_, G>, &Call<'_>);
type Check<G> = fn(&G, View<'_, G>, &Call<'_>) -> bool;

type BoxedAction<G> =
    Box<dyn Fn(&G, &mut World<'_, G>, &Call<'_>) + Send + Sync + UnwindSafe + RefUnwindSafe>;
type BoxedCheck<G> =
    Box<dyn Fn(&G, View<'_, G>, &Call<'_>) -> bool + Send + Sync + UnwindSafe + RefUnwindSafe>;
type BoxedCalculation<G> = Box<
    dyn Fn(&G, View<'_, G>, &Call<'_>, &[Num; MAX_ARGUMENTS]) -> Num
        + Send
        + Sync
        + UnwindSafe
        + RefUnwindSafe,
>;

/// The Rust functions that a game's rules can call by name. Fill it in [`Game::register`].
///
/// Each function receives the game, a [`World`] or a [`View`], and a [`Call`], in that order. If a
/// name is registered twice, the first function is used.
pub struct Registry<G: Game> {
    pub(super) names: CustomNames,
    pub(super) actions: Vec<BoxedAction<G>>,
    pub(super) checks: Vec<BoxedCheck<G>>,
    pub(super) costs: Vec<(BoxedCheck<G>, BoxedAction<G>)>,
    pub(super) calculations: Vec<BoxedCalculation<G>>,
}

impl<G: Game> Registry<G> {
    pub(super) fn empty() -> Self {
        let (names, actions, checks, costs, calculations) = Default::default();
        Self { names, actions, checks, costs, calculations }
    }

    pub(super) fn of_game() -> Self {
        let mut registry = Self::empty();
        G::register(&mut registry);
        registry
    }

    /// Registers an action, which the rules run with `{ custom = "Name" }` in a list of actions.
    /// Write it as `|game, world, call| { … }`.
    pub fn action(&mut self, name: &str, action: Action<G>) -> &mut Self {
        self.boxed_action(name, Box::new(action))
    }

    /// Registers a check, which an ability or an effect uses with `checks = ["Name"]`. Write it as
    /// `|game, view, call| true`.
    pub fn check(&mut self, name: &str, check: Check<G>) -> &mut Self {
        self.boxed_check(name, Box::new(check))
    }

    /// Registers a cost, which an ability uses with `{ custom = "Name" }` in its `costs`.
    ///
    /// Write `can_pay` like a check, and `pay` like an action. `pay` runs only when all of the
    /// ability's costs can be paid.
    pub fn cost(&mut self, name: &str, can_pay: Check<G>, pay: Action<G>) -> &mut Self {
        self.boxed_cost(name, Box::new(can_pay), Box::new(pay))
    }

    /// Registers a calculation, which a formula calls with `calc(Name, a, b)`. Write it as
    /// `|game, view, call, [a, b]| a * b`.
    ///
    /// The array's length `N` is the number of values that the formula must pass. Rules that pass
    /// another number do not bake, and an `N` above 8 does not compile.
    ///
    /// A live modifier (`snapshot = false`) calls the function again only when one of those values
    /// changes, so pass in everything that the result depends on.
    pub fn calculation<const N: usize>(
        &mut self,
        name: &str,
        calculation: fn(&G, View<'_, G>, &Call<'_>, [Num; N]) -> Num,
    ) -> &mut Self {
        const { assert!(N <= MAX_ARGUMENTS, "a calculation takes at most 8 values") };
        let boxed: BoxedCalculation<G> = Box::new(move |game, view, call, values| {
            calculation(game, view, call, std::array::from_fn(|at| values[at]))
        });
        self.boxed_calculation(name, N, boxed)
    }
}

/// The same methods for boxed closures. They are hidden because a closure could capture state that
/// does not roll back.
#[doc(hidden)] // For `rollgas-c`; no part of the API.
impl<G: Game> Registry<G> {
    /// The most values that a calculation takes.
    pub const MAX_VALUES: usize = MAX_ARGUMENTS;

    pub fn boxed_action(&mut self, name: &str, action: BoxedAction<G>) -> &mut Self {
        self.names.actions.push(name.to_owned());
        self.actions.push(action);
        self
    }

    pub fn boxed_check(&mut self, name: &str, check: BoxedCheck<G>) -> &mut Self {
        self.names.checks.push(name.to_owned());
        self.checks.push(check);
        self
    }

    pub fn boxed_cost(
        &mut self,
        name: &str,
        can_pay: BoxedCheck<G>,
        pay: BoxedAction<G>,
    ) -> &mut Self {
        self.names.costs.push(name.to_owned());
        self.costs.push((can_pay, pay));
        self
    }

    pub fn boxed_calculation(
        &mut self,
        name: &str,
        values: usize,
        calculation: BoxedCalculation<G>,
    ) -> &mut Self {
        self.names.calculations.push(name.to_owned());
        self.names.value_counts.push(values);
        self.calculations.push(calculation);
        self
    }
}

impl<G: Game> Debug for Registry<G> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Registry({})", self.names.list().join(", "))
    }
}
