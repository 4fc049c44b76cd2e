//! Playing a simulation over a network with GGRS.
