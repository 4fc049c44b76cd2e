//! Attributes, tags and effects, and the rules that describe them.

mod aggregation;
mod arena;
mod attributes;
mod cycles;
mod damage;
mod edges;
mod errors;
mod follow_ups;
mod formulas;
mod loading;
mod magnitudes;
mod model;
mod periods;
mod prediction;
mod requirements;
mod sheets;
mod stacking;
mod tags;
