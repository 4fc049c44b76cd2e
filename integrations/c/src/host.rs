//! The `Game` that calls C, and the two objects through which C sees a match.

use std::cell::Cell;
use std::error::Error;
use std::ffi::c_void;
use std::mem::transmute;
use std::sync::Arc;

use rollgas::math::{Num, Vec3};
use rollgas::replay::{Playback, Replay};
use rollgas::{ActorId, Catalog, Footing, Game, Input, Simulation, Stride, View, World};

use crate::calls::{RollgasFooting, RollgasStride};
use crate::memory::required;
use crate::reentry::{MAX_DEPTH, as_callback, depth};
use crate::status::{Fallible, RollgasStatus};
use crate::values::*;

/// A simulation of one match. Stepping, saving and restoring allocate memory only when one of its
/// tables has to grow.
pub struct RollgasSim(pub(crate) Source);

/// Write access to the match during a step, for your game code. It is valid only during the
/// callback that receives it.
pub struct RollgasWorld(pub(crate) RollgasSim);

/// A callback that runs at a fixed point in the frame. See ROLLGAS_HOOK_*.
pub type RollgasHook = Option<unsafe extern "C" fn(user: *mut c_void, world: *mut RollgasWorld)>;

/// Your own character controller. Fill `out` and return true, or return false to use the built-in
/// controller for this move. On entry, `out` describes a body that stays where it is, on the
/// ground. The callback may run more than once in a frame, because pushes between bodies go through
/// it too.
pub type RollgasController = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        sim: *const RollgasSim,
        actor: RollgasActorId,
        stride: *const RollgasStride,
        out: *mut RollgasFooting,
    ) -> bool,
>;

/// A callback that gives an actor's position, for an ability's `range` and for sight. Return false
/// to use the position of the actor's body.
pub type RollgasLocator = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        sim: *const RollgasSim,
        actor: RollgasActorId,
        out: *mut RollgasVec3,
    ) -> bool,
>;

/// A callback that gives the distance from `from` to the first of your own walls on the line to
/// `to`. Return false if there is no such wall. A ray cast from inside this callback sees only the
/// level's walls.
pub type RollgasWalls = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        sim: *const RollgasSim,
        from: *const RollgasVec3,
        to: *const RollgasVec3,
        out: *mut RollgasNum,
    ) -> bool,
>;

/// A callback that tells you that the library will never use this `user` pointer again.
pub type RollgasRelease = Option<unsafe extern "C" fn(user: *mut c_void)>;

/// The caller's `user` pointer. The header makes the caller responsible for its thread safety.
#[derive(Clone, Copy, Default)]
pub(crate) struct User(*mut c_void);

unsafe impl Send for User {}
unsafe impl Sync for User {}

impl User {
    pub fn new(pointer: *mut c_void) -> Self {
        Self(pointer)
    }

    /// Runs a callback. Until it returns, the objects that led to it cannot be used.
    pub fn call<T>(self, callback: impl FnOnce(*mut c_void) -> T) -> T {
        as_callback(|| callback(self.0))
    }

    pub fn look<T>(
        self,
        view: View<'_, Hooks>,
        callback: impl FnOnce(*mut c_void, &RollgasSim) -> T,
    ) -> T {
        // The header forbids keeping the pointer past the callback.
        let view = unsafe { transmute::<View<'_, Hooks>, View<'static, Hooks>>(view) };
        self.call(|user| callback(user, &RollgasSim(Source::View(view))))
    }

    pub fn act(
        self,
        world: &mut World<'_, Hooks>,
        callback: impl FnOnce(*mut c_void, &mut RollgasWorld),
    ) {
        let world = std::ptr::from_mut(world).cast();
        self.call(|user| callback(user, &mut RollgasWorld(RollgasSim(Source::World(world)))));
    }
}

/// Calls its function when it is dropped.
pub(crate) struct Release(pub RollgasRelease, pub User);

impl Drop for Release {
    fn drop(&mut self) {
        self.0.into_iter().for_each(|release| unsafe { release(self.1.0) });
    }
}

thread_local! {
    static IS_IN_WALLS: Cell<bool> = const { Cell::new(false) };
}

/// Refuses an object inside a callback, where it could be halfway through a change.
pub(crate) fn outside_callback<T>(object: Option<T>, name: &str) -> Fallible<T> {
    if depth() > 0 {
        let why = format_args!(
            "a callback cannot use this `{name}`; it may only read the match that it is given"
        );
        return Err(RollgasStatus::Argument.because(why));
    }
    required(object, name)
}

/// A game's hooks. With none, and no state, a match has the same bytes as one with no game code.
#[derive(Clone, Default)]
pub(crate) struct Hooks {
    /// Start, before, physics and after.
    pub phases: [(RollgasHook, User); 4],
    pub controller: (RollgasController, User),
    pub locator: (RollgasLocator, User),
    pub walls: (RollgasWalls, User),
    pub releases: Vec<Arc<Release>>,
}

impl Hooks {
    fn run(&self, phase: usize, world: &mut World<'_, Self>) {
        if let (Some(hook), user) = self.phases[phase] {
            user.act(world, |user, world| unsafe { hook(user, world) });
        }
    }
}

impl Game for Hooks {
    type State = ();
    type ActorState = ();
    type Input = ();
    type PlayerSetup = ();

    fn new(_: &Catalog) -> Result<Self, Box<dyn Error + Send + Sync>> {
        Ok(Self::default())
    }

    fn start(&self, world: &mut World<'_, Self>) {
        self.run(0, world);
    }

    fn before(&self, world: &mut World<'_, Self>) {
        self.run(1, world);
    }

    fn physics(&self, world: &mut World<'_, Self>) {
        self.run(2, world);
    }

    fn after(&self, world: &mut World<'_, Self>) {
        self.run(3, world);
    }

    fn move_body(&self, view: View<'_, Self>, actor: ActorId, stride: &Stride) -> Option<Footing> {
        let (Some(controller), user) = self.controller else {
            view.note_no_controller();
            return None;
        };
        let mut out = Footing::new(stride.position, stride.facing, true).into();
        user.look(view, |user, sim| unsafe {
            controller(user, sim, actor.to_bits(), &stride.into(), &mut out)
        })
        .then(|| out.read(view.catalog()))
    }

    fn position(&self, view: View<'_, Self>, actor: ActorId) -> Option<Vec3> {
        let (locator, user, mut out) = (self.locator.0?, self.locator.1, RollgasVec3::default());
        user.look(view, |user, sim| unsafe { locator(user, sim, actor.to_bits(), &mut out) })
            .then(|| out.into())
    }

    fn wall_distance(&self, view: View<'_, Self>, from: Vec3, to: Vec3) -> Option<Num> {
        let (walls, user, mut out) = (self.walls.0?, self.walls.1, 0);
        if IS_IN_WALLS.replace(true) {
            return None;
        }
        let has_wall = user.look(view, |user, sim| unsafe {
            walls(user, sim, &from.into(), &to.into(), &mut out)
        });
        IS_IN_WALLS.set(false);
        has_wall.then(|| num(out))
    }
}

/// A match that the caller steps.
pub(crate) struct Owned {
    pub sim: Simulation<Hooks>,
    /// The last step's inputs.
    pub inputs: Vec<Input>,
}

/// A replay that is being played. `playback` borrows the replay, and so is dropped first.
pub(crate) struct Played {
    pub playback: Playback<'static, Hooks>,
    pub replay: Arc<Replay>,
}

/// Where a `RollgasSim` gets its state, so that one set of functions reads them all.
pub(crate) enum Source {
    Owned(Box<Owned>),
    Played(Box<Played>),
    View(View<'static, Hooks>),
    World(*mut World<'static, Hooks>),
}

impl From<Simulation<Hooks>> for RollgasSim {
    fn from(sim: Simulation<Hooks>) -> Self {
        let inputs = Vec::with_capacity(sim.setup().player_count().into());
        Self(Source::Owned(Box::new(Owned { sim, inputs })))
    }
}

/// A match between two steps.
pub(crate) fn simulation(sim: Option<&RollgasSim>) -> Fallible<&Simulation<Hooks>> {
    if depth() > 0 {
        return Err(RollgasStatus::Argument.because(
            "a callback may only read the match that it is given, and cannot save or hash it",
        ));
    }
    match &required(sim, "sim")?.0 {
        Source::Owned(owned) => Ok(&owned.sim),
        Source::Played(played) => Ok(played.playback.simulation()),
        _ => Err(RollgasStatus::Argument.because("`sim` was used after its callback returned")),
    }
}

pub(crate) fn owned(sim: Option<&mut RollgasSim>) -> Fallible<&mut Owned> {
    match &mut outside_callback(sim, "sim")?.0 {
        Source::Owned(owned) => Ok(owned),
        _ => Err(RollgasStatus::Argument.because("`sim` can only be read")),
    }
}

pub(crate) fn view(sim: Option<&RollgasSim>) -> Fallible<View<'_, Hooks>> {
    if depth() > MAX_DEPTH {
        let why = format_args!(
            "callbacks are nested over {MAX_DEPTH} deep; one makes a query that calls it again"
        );
        return Err(RollgasStatus::Argument.because(why));
    }
    match required(sim, "sim")?.0 {
        Source::View(view) => Ok(view),
        Source::World(world) => Ok(unsafe { &*world }.view()),
        _ => Ok(simulation(sim)?.view()),
    }
}

pub(crate) fn world_of(world: Option<&mut RollgasWorld>) -> Fallible<&mut World<'static, Hooks>> {
    match required(world, "world")?.0.0 {
        Source::World(world) => Ok(unsafe { &mut *world }),
        _ => Err(RollgasStatus::Argument.because("`world` was not given to a running callback")),
    }
}
