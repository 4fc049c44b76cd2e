//! A deterministic Gameplay Ability System whose whole state rolls back.

pub mod math;
#[cfg(feature = "netplay")]
pub mod netplay;
mod source;
