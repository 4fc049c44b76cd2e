//! A deterministic Gameplay Ability System whose whole state rolls back.
//!
//! Rules are baked into a [`Catalog`]. A [`Simulation`] steps them with one [`Input`] for each
//! player, and reports what happened as [`Output`]s. A [`View`] reads the state; a [`World`],
//! which exists only inside a step, asks for changes to it. Your own Rust joins through [`Game`].
//!
//! ```
//! use rollgas::{Catalog, Pad, Player, Setup, Simulation};
//!
//! let catalog = Catalog::parse(r#"
//!     game = { buttons = ["Roll"], player = "Hero" }
//!     attributes.Stamina = { base = 100 }
//!     abilities.Roll = { duration = 20, costs = [{ attribute = "Stamina", amount = 30 }] }
//!     ability_sets.Moves.abilities = [{ ability = "Roll", input = "Roll" }]
//!     actors.Hero.ability_sets = ["Moves"]
//! "#)?;
//! let (roll, stamina) = (catalog.id("Roll")?, catalog.id("Stamina")?);
//! let mut sim = Simulation::new(catalog, Setup::players(1).seed(7))?;
//! let before = sim.snapshot();
//!
//! sim.step(&[Pad::default().holding(roll).into()]);
//! assert_eq!(sim.view().player(Player(0)).unwrap().attribute(stamina), 70.into());
//!
//! sim.restore(&before)?;
//! assert_eq!(sim.view().player(Player(0)).unwrap().attribute(stamina), 100.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_debug_implementations, clippy::return_self_not_must_use)]
#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs, clippy::missing_errors_doc)]

// What goes in.
mod catalog;
mod ids;
mod input_log;
pub mod math;
mod pad;
pub mod rules;
mod source;
mod space;

// The state, and the ability system that steps it.
mod abilities;
mod attributes;
mod effects;
mod engine;
mod input;
mod outputs;
#[expect(clippy::exhaustive_structs, reason = "`Checksum` is a number with a name")]
mod state;
mod tags;
mod timelines;

// Built on the ability system, which reaches them only through its `Host`.
mod combat;
mod flow;

// The doors to it.
mod api;
mod simulation;
mod step;

// Built on those doors.
mod container;
pub mod inspect;
pub mod ledger;
#[cfg(feature = "netplay")]
pub mod netplay;
pub mod replay;
pub mod save;
pub mod scenario;
pub mod testing;

#[cfg(doctest)]
mod manual;

pub use {bytemuck, serde};

pub use self::api::{
    ActorView, Game, Grant, Payload, PhaseChange, PhaseWatch, Plain, Registry, Running, Search,
    Setup, SetupError, Spawn, Spec, TagQuery, View, World, views,
};
pub use self::catalog::{Catalog, Fingerprint, Named, UnknownName};
pub use self::container::{FileError, FileKind};
pub use self::engine::Call;
pub use self::ids::{
    AbilityId, AbilitySetId, ActorId, AttributeId, AttributeSetId, ButtonId, CallerId, CurveId,
    EffectHandle, EffectId, ExecutionHandle, Frame, Frames, HitId, ItemId, KindId, ModeId, PawnId,
    Player, Receipt, TagId, Team, TimelineId,
};
pub use self::input_log::InputLog;
pub use self::outputs::{
    Cause, Cue, CueKind, DeathStage, EffectChange, EffectRefusal, EndReason, GrantRefusal, Hit,
    InteractionRefusal, Limit, LoadState, MatchResult, Message, Output, PawnStage, Reason, Refusal,
    Warning,
};
pub use self::pad::{Buttons, Input, Pad};
pub use self::simulation::{RestoreError, SIMULATION_VERSION, Simulation};
pub use self::source::{Diagnostic, Diagnostics, SourceFile};
pub use self::space::{Footing, Stride};
pub use self::state::{Checksum, Snapshot};
