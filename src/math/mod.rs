//! Fixed-point numbers, vectors, angles, curves and random streams.
