//! The commands of the `rollgas` program.
