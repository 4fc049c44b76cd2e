//! A deterministic Gameplay Ability System for games with rollback netcode.
//!
//! You write abilities, effects, attributes and hitboxes as TOML *rules*. The library simulates
//! them one frame at a time, and can save and restore its whole state.
//!
//! 1. Load the rules into a [`Catalog`]. This *bakes* them: it checks and compiles them.
//! 2. Start a [`Simulation`] from the catalog and a [`Setup`].
//! 3. On each frame, call [`Simulation::step`] with one [`Input`] for each player.
//! 4. Read what happened from the step's [`Output`]s, and draw the state through a [`View`].
//!
//! This example presses a button to roll, which costs stamina, and then rolls the match back:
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
//!
//! # Adding your own code
//!
//! When the rules cannot express something, implement [`Game`]. Its hooks run inside the step, and
//! change the match through a [`World`]. Your own state then rolls back with the library's.
//!
//! # Where to find things
//!
//! | To | Use |
//! |---|---|
//! | Play online, with rollback or in lockstep | `netplay` (a cargo feature, on by default) |
//! | Write your own rollback loop | [`History`] or [`Snapshot`] |
//! | Play each sound and visual effect once, despite rollbacks | [`ledger`] |
//! | Draw actors, hitboxes and a HUD | [`View`], [`ActorView`] and the structs in [`views`] |
//! | Do deterministic maths, in place of floats | [`math`] |
//! | Build or read the rules as Rust values | [`rules`] |
//! | Record and play replays, and compare desync reports | [`replay`] |
//! | Save a game or a character | [`save`] |
//! | Print a state, or the differences between two | [`inspect`] |
//! | Test your game from Rust, and check that it rolls back | [`testing`] |
//! | Run tests that are written in TOML | [`scenario`] |
//! | Try combos, and search for infinites | [`lab`] |
//!
//! The manual is in the repository's `docs/` folder. `docs/own-code.md` is the guide to this API,
//! and `docs/glossary.md` explains the terms that these pages use.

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
