//! The part of signal-hook that `rollgas-cli` names. A page has no signals, so none can be caught.

pub mod consts {
    pub const SIGINT: i32 = 2;
    pub const SIGTERM: i32 = 15;
}

pub mod flag {
    use std::io::{ErrorKind, Result};
    use std::sync::{Arc, atomic::AtomicBool};

    pub fn register(_: i32, _: Arc<AtomicBool>) -> Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    pub fn register_conditional_shutdown(_: i32, _: i32, _: Arc<AtomicBool>) -> Result<()> {
        Err(ErrorKind::Unsupported.into())
    }
}
