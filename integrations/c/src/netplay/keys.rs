//! The keys that seats belong to.

use rollgas::netplay::Identity;

use crate::memory::{put, required};
use crate::status::{RollgasStatus, guard};

/// A secret, or the public key that goes with one. This record will never grow.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct RollgasKey {
    pub bytes: [u8; 32],
}

/// Makes a random secret, for a peer's identity or a lobby.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_key_generate(out: *mut RollgasKey) -> RollgasStatus {
    guard(|| {
        let identity = Identity::generate().map_err(|why| RollgasStatus::Network.because(why))?;
        unsafe { put(out, RollgasKey { bytes: identity.secret() }) }
    })
}

/// The key by which others know the holder of a secret.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_key_public(
    secret: Option<&RollgasKey>,
    out: *mut RollgasKey,
) -> RollgasStatus {
    guard(|| {
        let identity = Identity::from_secret(required(secret, "secret")?.bytes);
        unsafe { put(out, RollgasKey { bytes: identity.public_key().0 }) }
    })
}
