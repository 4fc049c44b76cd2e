//! Attributes, tags and effects, and the rules that describe them.

mod aggregation;
mod arena;
mod attributes;
mod cycles;
mod damage;
mod follow_ups;
mod formulas;
mod magnitudes;
mod model;
mod periods;
mod requirements;
mod stacking;
mod tags;
