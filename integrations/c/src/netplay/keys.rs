//! The keys that seats belong to.

use rollgas::netplay::Identity;

use crate::memory::{put, required};
use crate::status::{RollgasStatus, guard};

/// A secret key or a public key. This record will never gain fields.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct RollgasKey {
    pub bytes: [u8; 32],
}

/// Generates a random secret, to use as a peer's identity or as a lobby key.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn rollgas_key_generate(out: *mut RollgasKey) -> RollgasStatus {
    guard(|| {
        let identity = Identity::generate().map_err(|why| RollgasStatus::Network.because(why))?;
        unsafe { put(out, RollgasKey { bytes: identity.secret() }) }
    })
}

/// Gets the public key of a secret. Other peers know the secret's holder by this key.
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
