//! Laws that hold for any rules, tried on generated games. None needs an expected value.
//!
//! `GENERATED=100..400` tries those seeds, in place of the few that each test has.

#[path = "../hostile/dice.rs"]
mod dice;
mod laws;
mod patches;
mod play;
mod rules;
mod sleep;
mod symmetry;
mod world;
