//! The manual's Rust examples, run as doctests.

#[cfg(feature = "netplay")]
#[doc = include_str!("../docs/netcode.md")]
struct Netcode;

#[cfg(feature = "netplay")]
#[doc = include_str!("../docs/results.md")]
struct Results;

#[cfg(feature = "netplay")]
#[doc = include_str!("../docs/joining.md")]
struct Joining;

#[doc = include_str!("../docs/replays.md")]
struct Replays;

#[doc = include_str!("../docs/testing.md")]
struct Testing;

#[doc = include_str!("../docs/combo-lab.md")]
struct ComboLab;

#[doc = include_str!("../docs/abilities.md")]
struct Abilities;

#[doc = include_str!("../docs/own-code.md")]
struct OwnCode;

#[doc = include_str!("../docs/rules.md")]
struct Rules;

#[doc = include_str!("../docs/combat.md")]
struct Combat;

#[doc = include_str!("../docs/effects.md")]
struct Effects;

#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(feature = "netplay")]
#[doc = include_str!("../docs/tutorial.md")]
struct Tutorial;

#[doc = include_str!("../docs/flow.md")]
struct Flow;

#[doc = include_str!("../docs/hud.md")]
struct Hud;

#[doc = include_str!("../docs/levels.md")]
struct Levels;
