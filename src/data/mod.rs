//! A game's rules, from text to the tables that the simulation reads.
//!
//! `source` reads files and reports errors by line, `rules` holds the definitions as they were
//! written, and `catalog` bakes those into indexed tables.

pub(crate) mod catalog;
pub mod rules;
pub(crate) mod source;
