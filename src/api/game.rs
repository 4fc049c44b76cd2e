//! The trait for a game's own Rust.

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

/// Data that can be saved, sent and hashed as its bytes. It starts as all zero.
///
/// Derive `bytemuck::Pod`, `Zeroable`, `Debug`, `serde::Serialize` and `Deserialize`. Saves and
/// desync reports name its fields as serde does. Use only fixed-width integers and this crate's
/// types: no float and no `usize`. An alignment above 8 does not compile.
pub trait Plain: Pod + Debug + Serialize + DeserializeOwned + Send + Sync {}

impl<T: Pod + Debug + Serialize + DeserializeOwned + Send + Sync> Plain for T {}

/// A game's own code and state. `()` is the game that has none.
///
/// The value itself never changes: it holds ids and other things known from the rules. All that
/// changes lives in the four plain types, which are saved, restored, hashed and sent with ours.
/// Its code runs again on every rollback, so it must depend on nothing but its arguments.
#[expect(unused_variables, reason = "the names document the default hooks")]
pub trait Game: Sized + Send + Sync + 'static {
    /// The game's own state for the whole match.
    type State: Plain;
    /// The game's own state for each actor.
    type ActorState: Plain;
    /// What each player adds to the pad on each frame.
    type Input: Plain;
    /// What each player chose before the match.
    type PlayerSetup: Plain;

    /// The version of the game's code. Raise it when the code or the types change, so that peers,
    /// replays and snapshots of another version are refused.
    const VERSION: u32 = 0;

    /// Looks up the ids that the code needs.
    ///
    /// # Errors
    /// The rules lack something that the code relies on.
    fn new(catalog: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>>;

    /// Names the functions that rules may call.
    fn register(registry: &mut Registry<Self>) {}

    /// Runs once, before frame 0, when the players have their actors.
    fn start(&self, world: &mut World<'_, Self>) {}

    /// Runs before input is read. What it asks for is served on this frame.
    fn before(&self, world: &mut World<'_, Self>) {}

    /// Runs when abilities have acted and bodies have moved, before hits are collected: the place
    /// for your own physics. Hits, effects and events that it asks for are served on this frame.
    fn physics(&self, world: &mut World<'_, Self>) {}

    /// Runs last, with the frame's outputs. What it asks for is served on the next frame.
    fn after(&self, world: &mut World<'_, Self>) {}

    /// Your own character controller: where a body ends up, or `None` to leave it to ours. It may
    /// be asked more than once a frame, as pushes between bodies go through it too.
    ///
    /// Your ground may move at any time, so no body falls asleep in a game that has this hook.
    fn move_body(&self, view: View<'_, Self>, actor: ActorId, stride: &Stride) -> Option<Footing> {
        view.reader.note_no_controller();
        None
    }

    /// Where an actor is, for an ability's `range` and sight. With `None` it is where its body is.
    fn position(&self, view: View<'_, Self>, actor: ActorId) -> Option<Vec3> {
        None
    }

    /// How far from `from` the first of your own walls on the way to `to` is, if there is one.
    /// It stops sight, rays and projectiles.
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

/// The functions that a game's rules may name. A name given twice keeps its first function.
///
/// Each gets the game, a [`World`] or a [`View`], and a [`Call`], in that order.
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

    /// For `{ custom = "Name" }` in a list of actions: `|game, world, call| { … }`.
    pub fn action(&mut self, name: &str, action: Action<G>) -> &mut Self {
        self.boxed_action(name, Box::new(action))
    }

    /// For `checks = ["Name"]` on an ability or an effect: `|game, view, call| true`.
    pub fn check(&mut self, name: &str, check: Check<G>) -> &mut Self {
        self.boxed_check(name, Box::new(check))
    }

    /// For `{ custom = "Name" }` in `costs`. `can_pay` is written as a check, and `pay` as an
    /// action, which runs only once every cost can be paid.
    pub fn cost(&mut self, name: &str, can_pay: Check<G>, pay: Action<G>) -> &mut Self {
        self.boxed_cost(name, Box::new(can_pay), Box::new(pay))
    }

    /// For `calc(Name, a, b)` in a formula: `|game, view, call, [a, b]| a * b`.
    ///
    /// The array's length `N` is how many values the rules must pass; any other count is an error
    /// when they are baked. More than 8 does not compile. A live modifier is worked out again only
    /// when one of the values changes.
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

/// The same with closures, which could hide state from a rollback.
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
