//! The cryptographic keys that identify peers.

use std::{fmt, io};

use serde::{Deserialize, Serialize};
use snow::params::DHChoice;
use snow::resolvers::{CryptoResolver, DefaultResolver};

use super::error::NetError;

/// A peer's secret key. Seats belong to a key and not to an address, so keep it to rejoin after a
/// disconnect or a crash.
#[derive(Clone, PartialEq, Eq)]
pub struct Identity([u8; 32]);

/// The public half of an [`Identity`], by which other peers know it. It is safe to share, and
/// prints as hexadecimal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[expect(clippy::exhaustive_structs, reason = "bytes with a name")]
pub struct PublicKey(pub [u8; 32]);

pub(super) fn random<const N: usize>() -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)
        .map_err(|cause| io::Error::other(format!("no randomness: {cause}")))?;
    Ok(bytes)
}

impl Identity {
    /// Generates a new key from the operating system's random numbers.
    ///
    /// # Errors
    /// The system has no source of randomness.
    pub fn generate() -> Result<Self, NetError> {
        Ok(Self(random()?))
    }

    /// Restores a key from the bytes that [`secret`](Self::secret) returned.
    pub fn from_secret(secret: [u8; 32]) -> Self {
        Self(secret)
    }

    /// The key's bytes, for storing it. Keep them private, since whoever has them can take this
    /// key's seats.
    pub fn secret(&self) -> [u8; 32] {
        self.0
    }

    /// The public key, by which other peers know this identity.
    pub fn public_key(&self) -> PublicKey {
        let mut key = PublicKey([0; 32]);
        if let Some(mut curve) = DefaultResolver.resolve_dh(&DHChoice::Curve25519) {
            curve.set(&self.0);
            key.0.copy_from_slice(curve.pubkey());
        }
        key
    }
}

impl fmt::Debug for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Identity({})", self.public_key())
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

impl fmt::Debug for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The secret that a lobby shares with every peer that may take part. It is all zeros if none is
/// set.
#[derive(Clone, Copy, Default)]
pub(super) struct LobbyKey(pub [u8; 32]);

impl fmt::Debug for LobbyKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("LobbyKey")
    }
}
