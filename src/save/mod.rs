//! Carrying a state to another process.

mod snapshot;

pub(crate) use self::snapshot::SNAPSHOT;
