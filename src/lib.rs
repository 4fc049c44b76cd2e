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

// The layers, lowest first. Each imports only from those before it, which `tests/layers.rs` checks.
mod base;

mod data;

#[expect(clippy::exhaustive_structs, reason = "`Checksum` is a number with a name")]
mod state;

mod sim;

mod api;

mod formats;

#[cfg(feature = "netplay")]
pub mod netplay;

pub mod testing;

pub mod lab;

pub mod scenario;

#[cfg(doctest)]
mod manual;

pub use {bytemuck, serde};

pub use self::api::{
    ActorView, Game, Grant, History, Payload, PhaseChange, PhaseWatch, Plain, Registry,
    RestoreError, Running, SIMULATION_VERSION, Search, Setup, SetupError, Simulation, Spawn, Spec,
    TagQuery, View, World, ledger, views,
};
#[doc(hidden)] // For `rollgas-c`; no part of the API.
pub use self::api::{GameCode, StateOwner};
pub use self::base::command::{Command, CommandError};
pub use self::base::ids::{
    AbilityId, AbilitySetId, ActorId, AttributeId, AttributeSetId, ButtonId, CallerId, CommandId,
    CurveId, EffectHandle, EffectId, ExecutionHandle, Frame, Frames, HitId, ItemId, KindId,
    LevelId, ModeId, PawnId, Player, Receipt, TagId, Team, TimelineId,
};
pub use self::base::math;
pub use self::base::pad::{Buttons, Input, Pad};
pub use self::base::refusal::{Cause, EffectRefusal, GrantRefusal, Reason, Refusal};
pub use self::base::space::{Footing, Stride};
pub use self::data::catalog::{Catalog, Fingerprint, Named, UnknownName};
pub use self::data::rules;
#[doc(hidden)] // For `rollgas-cli`; no part of the API.
pub use self::data::source::is_unprintable;
pub use self::data::source::{Diagnostic, Diagnostics, SourceFile};
pub use self::formats::container::{FileError, FileKind};
pub use self::formats::input_log::InputLog;
pub use self::formats::{inspect, replay, save};
pub use self::sim::gas::Call;
pub use self::sim::outputs::{
    Cue, CueKind, DeathStage, EffectChange, EndReason, Hit, InteractionRefusal, Limit, LoadState,
    MatchResult, Message, Output, PawnStage, Warning,
};
pub use self::state::{Checksum, Snapshot};
